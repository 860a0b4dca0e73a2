//! Glue, KMS, roles, secrets and DynamoDB: noticing that a job needs them, and granting them.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const OTHER: &str = "444455556666";
const KEY_ID: &str = "7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843";
const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/7d3f1c52-8a64-4b09-9e27-c5a0f6b1d843";
const ROLE: &str = "arn:aws:iam::444455556666:role/lake-writer";
const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:sales/db-Ab12Cd";
const CLIENT: &str = "spark.hadoop.hive.metastore.client.factory.class";
const GLUE_CLIENT: &str =
    "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory";
const GLUE_CATALOG: &str = "org.apache.iceberg.aws.glue.GlueCatalog";
const SSE: &str = "spark.hadoop.fs.s3.serverSideEncryption.kms.keyId";

/// An allow-list with `lists`, and with all else that the job needs.
fn allowing(mut lists: Value) -> Value {
    lists["namespaces"] = json!(["sales"]);
    lists["mode"] = "ReadWrite".into();
    json!({"allow": [lists, {"namespaces": ["*"], "mode": "ReadWrite", "s3": ["*"], "virtualClusterIds": [CLUSTER]}]})
}

fn with(conf: &Value, access: &Value) -> Rig {
    let all = ["*"];
    let lists = json!({"glueDatabases": ["*", "*:*"], "kmsKeyArns": all, "policyArns": all,
        "assumeRoleArns": all, "readSecretArns": all});
    Rig::governed_settled(
        &json!({"jobParams": {"sparkConf": conf}, "access": access}),
        &allowing(lists),
    )
}

#[test]
#[rustfmt::skip]
fn a_service_that_a_property_names_is_warned_of_with_the_field_that_covers_it() {
    let own = ("`spec.access.glue.read`", json!({"glue": {"read": ["orders"]}}));
    let other = ("`444455556666:NAME`", json!({"glue": {"write": ["444455556666:orders"]}}));
    let key = ("`spec.access.kmsKeyArns`", json!({"kmsKeyArns": [KEY]}));
    let role = ("`spec.access.assumeRoleArns`", json!({"assumeRoleArns": [ROLE]}));
    let secret = ("`spec.access.secretArns`", json!({"secretArns": [SECRET]}));
    let table = ("`spec.access.policyArns`", json!({"policyArns": [POLICY]}));
    let jaas = format!("software.amazon.msk.auth.iam.IAMLoginModule required awsRoleArn=\"{ROLE}\";");
    for (name, value, (fix, access)) in [
        (CLIENT, GLUE_CLIENT, &own),
        ("spark.hive.imetastoreclient.factory.class", GLUE_CLIENT, &own),
        ("spark.sql.catalog.lake.catalog-impl", GLUE_CATALOG, &own),
        ("spark.sql.catalog.lake.type", "glue", &own),
        ("spark.hadoop.hive.metastore.glue.catalogid", OTHER, &other),
        ("spark.sql.catalog.lake.glue.id", OTHER, &other),
        (SSE, KEY, &key),
        (SSE, KEY_ID, &key),
        ("spark.hadoop.fs.s3.cse.kms.keyId", KEY, &key),
        ("spark.hadoop.fs.s3a.server-side-encryption.key", KEY, &key),
        ("spark.hadoop.fs.s3a.bucket.lake.encryption.key", KEY, &key),
        ("spark.sql.catalog.lake.s3.sse.key", KEY, &key),
        ("spark.driver.extraJavaOptions", &format!("-Dkey={KEY}"), &key),
        ("spark.hadoop.fs.s3a.assumed.role.arn", ROLE, &role),
        ("spark.sql.catalog.lake.client.assume-role.arn", ROLE, &role),
        ("spark.executorEnv.ASSUME_ROLE_CREDENTIALS_ROLE_ARN", ROLE, &role),
        ("spark.kafka.sasl.jaas.config", &jaas, &role),
        ("spark.db.secret", SECRET, &secret),
        ("spark.db.password", SECRET.strip_suffix("-Ab12Cd").unwrap(), &secret),
        ("spark.sql.catalog.lake.lock.table", "locks", &table),
        ("spark.delta.logStore.s3a.impl", "io.delta.storage.S3DynamoDBLogStore", &table),
        ("spark.driver.extraJavaOptions", "-Xss4m -Dhoodie.write.lock.dynamodb.table=locks", &table),
        ("spark.driver.extraJavaOptions", &format!("-Dfs.s3a.encryption.key={KEY}"), &key),
        ("spark.driver.extraJavaOptions", "-Dhive.metastore.glue.catalogid=444455556666", &other),
        ("spark.sql.catalog.lake.uri", "https://glue.eu-west-1.amazonaws.com/iceberg", &own),
        ("spark.sql.catalog.lake.warehouse", "arn:aws:s3tables:eu-west-1:111122223333:bucket/a", &table),
        ("spark.hadoop.fs.s3a.bucket.a.accesspoint.arn", "arn:aws:s3:eu-west-1:111122223333:accesspoint/a", &table),
        ("spark.hoodie.write.lock.dynamodb.table", "locks", &table),
    ] {
        let conf = json!({name: value});
        let rig = with(&conf, &json!({}));
        assert_eq!(rig.explained_checks(), [format!("ungranted-service spec.jobParams.sparkConf[{name}]")]);
        assert!(rig.explained_findings()[0].message.contains(fix), "{:?}", rig.explained_findings());
        assert_eq!(with(&conf, access).explained_findings(), [], "{name}");
        assert_eq!(with(&conf, &table.1).explained_findings(), [], "an existing policy may grant {name}");
    }
}

#[test]
fn what_needs_no_grant_of_the_roles_gets_no_warning() {
    let delegated = json!({
        "spark.sql.catalog.lake.catalog-impl": GLUE_CATALOG,
        "spark.sql.catalog.lake.warehouse": "s3://their-lake/tables/",
        "spark.sql.catalog.lake.client.factory": "org.apache.iceberg.aws.AssumeRoleAwsClientFactory",
        "spark.sql.catalog.lake.client.assume-role.arn": ROLE,
    });
    assert_eq!(with(&delegated, &json!({"assumeRoleArns": [ROLE]})).explained_findings(), []);
    for conf in [
        json!({SSE: "alias/aws/s3"}),
        json!({"spark.output": "s3a://theirs/a", "spark.hadoop.fs.s3a.aws.credentials.provider":
            "org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider"}),
        json!({"spark.redshift.aws_iam_role": ROLE}),
        json!({"spark.app.name": "GlueCatalog to DynamoDB"}),
        json!({"spark.jars.packages": "com.example:spark-dynamodb_2.12:1.1"}),
        json!({"spark.sql.catalog.lake.type": "hadoop"}),
    ] {
        assert_eq!(with(&conf, &json!({})).explained_findings(), [], "{conf}");
    }
}

#[test]
fn a_place_needs_no_grant_only_if_the_client_that_serves_it_assumes_a_role() {
    let s3a = ("fs.s3a.aws.credentials.provider", "a.AssumedRoleCredentialProvider");
    let emrfs = ("fs.s3.customAWSCredentialsProvider", "a.AssumeRoleAWSCredentialsProvider");
    for (release, file_system, (name, provider), is_granted) in [
        ("7.9.0", None, emrfs, false),
        ("7.9.0", None, s3a, true),
        ("7.9.0", Some("org.apache.hadoop.fs.s3a.S3AFileSystem"), s3a, false),
        ("7.10.0", None, emrfs, true),
        ("7.10.0", None, s3a, false),
        ("7.10.0", Some("com.amazon.ws.emr.hadoop.fs.EmrFileSystem"), emrfs, false),
    ] {
        let conf = json!({"spark.checkpoint.dir": "s3://state/a/",
            "spark.hadoop.fs.s3.impl": file_system, format!("spark.hadoop.{name}"): provider});
        let params = json!({"release": format!("emr-{release}-latest"), "sparkConf": conf});
        let rig = Rig::governed_settled(&json!({"jobParams": params}), &json!({}));
        let found =
            (rig.granted_objects("s3:PutObject").contains("state/a/*"), rig.explained_checks());
        assert_eq!(found, (is_granted, vec![]), "{params}");
    }
}

#[test]
fn a_buckets_own_credentials_provider_wins_over_the_general_one() {
    let (assumes, own) =
        ("a.AssumedRoleCredentialProvider", "a.WebIdentityTokenCredentialsProvider");
    for (general, for_lake, warned) in [(assumes, own, 0), (own, assumes, 1)] {
        let conf = json!({"spark.hadoop.fs.s3a.aws.credentials.provider": general,
            "spark.hadoop.fs.s3a.bucket.lake.aws.credentials.provider": for_lake});
        let params = json!({"sparkConf": conf, "passOutputUri": true, "sparkEntryPointArgs": ["s3a://lake/a", "s3a://lake2/a"]});
        let rig = Rig::governed_settled(&json!({"jobParams": params}), &json!({}));
        let field = format!("spec.jobParams.sparkEntryPointArgs[{warned}]");
        assert_eq!(rig.explained_checks(), [format!("ungranted-argument {field}")]);
    }
}

#[test]
fn a_catalog_with_an_account_needs_that_accounts_databases_and_not_the_jobs_own() {
    let id = "spark.hadoop.hive.metastore.glue.catalogid";
    for (account, database, covered) in [
        (OTHER, "orders", false),
        (OTHER, "999988887777:orders", false),
        (OTHER, "444455556666:orders", true),
        (ACCOUNT, "orders", true),
    ] {
        let rig = with(
            &json!({CLIENT: GLUE_CLIENT, id: account}),
            &json!({"glue": {"read": [database]}}),
        );
        let expected =
            (!covered).then(|| format!("ungranted-service spec.jobParams.sparkConf[{id}]"));
        assert_eq!(rig.explained_checks(), Vec::from_iter(expected), "{account} {database}");
    }
}

#[test]
fn a_glue_grant_has_sparks_own_lookups_in_the_databases_catalog() {
    for (database, account) in [("orders", ACCOUNT), ("444455556666:Orders", OTHER)] {
        let rig = with(&json!({}), &json!({"glue": {"read": [database]}}));
        let found = |action| -> Vec<_> {
            let catalog = format!("arn:aws:glue:eu-west-1:{account}:");
            rig.granted_arns(action)
                .iter()
                .map(|it| it.replace(&catalog, "").replace("database/", ""))
                .collect()
        };
        let databases =
            "avro binaryfile csv default delta global_temp json orc orders parquet text";
        let tables = "table/orders/* userDefinedFunction/orders/*";
        assert_eq!(found("glue:GetDatabase").join(" "), format!("catalog {databases} {tables}"));
        assert_eq!(found("glue:GetTable").join(" "), format!("catalog orders {tables}"));
    }
}

#[test]
fn a_pattern_without_an_account_reaches_only_the_jobs_own() {
    for (pattern, database, allowed) in [
        ("*", "444455556666:orders", false),
        ("orders", "444455556666:orders", false),
        ("orders", "111122223333:orders", true),
        ("111122223333:orders", "orders", true),
        ("444455556666:orders", "orders", false),
        ("444455556666:ord*", "444455556666:orders", true),
        ("444455556666:*", "999988887777:orders", false),
        ("*:orders", "999988887777:orders", true),
    ] {
        let spec = json!({"access": {"glue": {"read": [database]}}});
        let rig = Rig::governed_settled(&spec, &allowing(json!({"glueDatabases": [pattern]})));
        assert_eq!(rig.starts(), usize::from(allowed), "{pattern} {database}");
        assert_eq!(
            rig.pipeline.transcript.contains("without an account means the claim's own"),
            !allowed
        );
    }
}

#[test]
fn an_account_that_is_learnt_late_is_checked_before_glue_is_granted() {
    for (pattern, database, allowed) in [
        ("111122223333:orders", "orders", true),
        ("444455556666:orders", "orders", false),
        ("orders", "111122223333:orders", true),
        ("orders", "444455556666:orders", false),
    ] {
        let mut rig = Rig::governed(&json!({"access": {"glue": {"read": [database]}}}), &json!({}));
        let guardrails = allowing(json!({"glueDatabases": [pattern]}));
        rig.world.set_settings(Some(
            &json!({"defaults": {"eksOIDC": ISSUER}, "guardrails": guardrails}),
        ));
        rig.settle();
        let documents = rig.world.aws.policies.values().map(|it| it.to_string());
        assert_eq!(
            documents.collect::<String>().contains("glue:"),
            allowed,
            "{pattern} {database}"
        );
        assert_eq!(rig.starts(), usize::from(allowed), "{pattern} {database}");
    }
}

#[test]
fn a_declared_key_encrypts_if_something_is_written_with_it() {
    let second = "arn:aws:kms:eu-west-1:111122223333:key/second";
    let table: [(Value, &[&str]); 5] = [
        (json!({}), &[]),
        (json!({"spark.a": KEY}), &[]),
        (json!({SSE: KEY}), &[KEY]),
        (json!({SSE: KEY_ID}), &[KEY]),
        (json!({"spark.checkpoint.dir": "s3://state/"}), &[KEY, second]),
    ];
    for (conf, encrypting) in table {
        let rig = with(&conf, &json!({"kmsKeyArns": [KEY, second]}));
        assert_eq!(rig.granted_arns("kms:GenerateDataKey"), encrypting, "{conf}");
        assert_eq!(
            rig.pipeline.explanation.grants.iter().filter(|it| it.resource == KEY).count(),
            1
        );
    }
}

#[test]
fn an_active_run_goes_on_encrypting_for_as_long_as_its_key_is_declared() {
    let spec = json!({"jobParams": {"sparkConf": {SSE: KEY}}, "access": {"kmsKeyArns": [KEY]}});
    let mut rig = Rig::governed_running(&spec, &json!({}));
    rig.patch(json!({"jobParams": {"sparkConf": null}}));
    rig.settle();
    assert_eq!(rig.granted_arns("kms:GenerateDataKey"), [KEY]);
    rig.patch(json!({"access": {"kmsKeyArns": []}}));
    rig.settle();
    assert!(rig.attached_documents().values().all(|it| !it.contains("kms:")));
}

#[test]
fn a_role_to_assume_always_needs_an_entry_and_a_secret_does_under_an_allow_list() {
    let (role, secret) = (json!({"assumeRoleArns": [ROLE]}), json!({"secretArns": [SECRET]}));
    let clusters_lists = allowing(json!({"roleArns": ["*"], "secretArns": ["*"]}));
    for (access, guardrails, granted) in [
        (&role, &json!({}), None),
        (&role, &clusters_lists, None),
        (&role, &allowing(role.clone()), Some(("sts:AssumeRole", ROLE))),
        (&secret, &json!({}), Some(("secretsmanager:GetSecretValue", SECRET))),
        (&secret, &clusters_lists, None),
        (
            &secret,
            &allowing(json!({"readSecretArns": ["*:secret:sales/*"]})),
            Some(("secretsmanager:GetSecretValue", SECRET)),
        ),
    ] {
        let rig = Rig::governed_settled(&json!({"access": access}), guardrails);
        match granted {
            Some((action, arn)) => assert_eq!(rig.granted_arns(action), [arn]),
            None => {
                assert!(
                    matches!(rig.explained_findings(), [it] if it.check == "not-allowed"),
                    "{access}"
                );
                assert!(rig.world.aws.calls.is_empty());
            }
        }
    }
}
