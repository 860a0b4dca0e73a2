//! The grants and warnings that follow from a cluster's steps, configurations and `access`.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const ASSUMED: &str = "arn:aws:iam::444455556666:role/lake-writer";

/// A cluster with one step. `|` parts its arguments, and `@` stands for `s3://lake/`.
fn running(arguments: &str) -> Rig {
    let arguments = arguments.replace('@', "s3://lake/");
    let step = json!({"name": "a", "args": arguments.split('|').collect::<Vec<_>>()});
    let mut claim = Rig::prepared();
    claim.edit(json!({"steps": [step]}));
    claim
}

fn document(claim: &Rig) -> &str {
    claim.for_provider(LEDGER_KEY).text(&["policy"])
}

/// What follows `lake/` in each ARN of the instance role's policy.
fn granted(claim: &Rig) -> Vec<&str> {
    let rests = document(claim).split("arn:aws:s3:::lake/").skip(1);
    rests.map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
#[rustfmt::skip]
fn a_step_is_granted_its_program_and_dependencies_and_warned_of_the_rest() {
    let table: [(&str, &[&str], &[usize]); 23] = [
        ("spark-submit|@main", &["main"], &[]),
        ("spark-submit|--verbose|--deploy-mode|cluster|@a.py|@in.csv|@b.py", &["a.py"], &[5, 6]),
        ("spark-submit|--output=@out|@a.py", &["a.py"], &[1]),
        ("spark-submit|--output=@out|--files|@b.conf#c,@d|@a.py", &["a.py", "b.conf", "d"], &[1]),
        ("spark-submit|--conf|spark.jars=@b.jar|--conf=spark.files=@c|@a.py", &["a.py", "b.jar", "c"], &[]),
        ("spark-submit|--jars|@*.jar|@a.py|--files|@b.conf", &["a.py"], &[2, 5]),
        ("sudo|/usr/bin/spark-submit|@a.py|@b.py", &["a.py"], &[3]),
        ("s3-dist-cp|--src|@orders.parquet|--dest|@sales.db", &[], &[2, 4]),
        ("s3-dist-cp|--src=@a.csv|--dest=@b.jar", &[], &[1, 2]),
        ("hive-script|--run-hive-script|--args|-f|@query|-d|INPUT=@in.csv", &["query"], &[6]),
        ("hadoop-streaming|-files|@map,@reduce|-input|@in.txt", &["map", "reduce"], &[4]),
        ("hadoop|jar|@a.jar|@in.txt", &["a.jar"], &[3]),
        ("aws|s3|cp|@a.jar|@b.jar", &["a.jar"], &[4]),
        ("bash|-c|spark-submit --files @b.conf @a.py --output @out.py", &["a.py", "b.conf"], &[2]),
        ("aws|s3|cp|/tmp/a.sql|@a.sql|--sse|AES256", &[], &[4]),
        ("s3-dist-cp|--src|@a.jar|--dest|hdfs:///lib", &[], &[2]),
        ("spark-submit|--conf|spark.yarn.dist.archives=@env.tar.gz#env|@a.py", &["a.py", "env.tar.gz"], &[]),
        ("@script", &["script"], &[]),
        ("@script|rm|@old", &["script"], &[2]),
        ("spark-submit|-c|spark.a=@old|-c|spark.a=@new|@a.py|-c|spark.a=@own", &["a.py"], &[4, 7]),
        ("spark-submit|-c|spark.checkpoint.dir=@|-c|spark.checkpoint.dir=/tmp|@a.py", &["a.py"], &[]),
        ("hadoop|distcp|-D|fs.s3.customAWSCredentialsProvider=a.AssumeRole|@in|@out", &[], &[]),
        ("spark-submit|@a.py|-c|fs.s3.customAWSCredentialsProvider=a.AssumeRole|@in", &["a.py"], &[4]),
    ];
    for (arguments, files, warned) in table {
        let claim = running(arguments);
        assert_eq!(granted(&claim), files, "{arguments}");
        let warning = |n| format!("Warn ungranted-argument spec.steps[0].args[{n}]");
        assert_eq!(claim.findings(), Vec::from_iter(warned.iter().map(warning)), "{arguments}");
    }
}

#[test]
fn a_steps_target_needs_a_write_and_not_a_read() {
    let mut claim = running("s3-dist-cp|--src|@in|--dest|@out");
    claim.edit(json!({"access": {"read": ["s3://lake"]}}));
    assert_eq!(claim.findings(), ["Warn ungranted-argument spec.steps[0].args[4]"]);
    assert_eq!(claim.edit(json!({"access": {"write": ["s3://lake/out"]}})).findings(), NOTHING);
}

#[test]
fn a_step_that_deletes_needs_a_write_and_not_a_read() {
    for arguments in [
        "aws|s3|rm|@in/|--recursive",
        "aws|s3|mv|@in/|/tmp/in|--recursive",
        "hadoop|fs|-rm|@in/",
        "s3-dist-cp|--deleteOnSuccess|--src|@in/|--dest|hdfs:///in",
    ] {
        let mut claim = running(arguments);
        claim.edit(json!({"access": {"read": ["s3://lake"]}}));
        assert_eq!(claim.findings(), ["Warn ungranted-argument spec.steps[0].args[3]"]);
    }
}

#[test]
fn a_role_that_a_configuration_assumes_counts_only_for_the_steps_that_read_it() {
    let provider = json!({"fs.s3a.aws.credentials.provider": "a.AssumedRoleCredentialProvider"});
    let commands = ["spark-submit /a.py", "hive-script", "s3-dist-cp", "aws s3 cp"];
    let steps = commands
        .map(|it| json!({"name": it, "args": ["sh", "-c", format!("{it} $0"), "s3a://lake/in/"]}));
    for (classification, warned) in [
        ("core-site", &[3][..]),
        ("spark-defaults", &[1, 2, 3]),
        ("hive-site", &[0, 2, 3]),
        ("trino-connector-hive", &[0, 1, 2, 3]),
    ] {
        let configurations = json!([{"classification": classification, "properties": provider}]);
        let claim = Rig::launched(json!({"steps": steps, "configurations": configurations}));
        let warning = |n| format!("Warn ungranted-argument spec.steps[{n}].args[3]");
        assert_eq!(
            claim.findings(),
            Vec::from_iter(warned.iter().map(warning)),
            "{classification}"
        );
    }
}

#[test]
fn what_spark_always_writes_is_granted_for_as_long_as_the_cluster_has_it() {
    let writes = |claim: &Rig| claim.may("instance", "s3:PutObject", "arn:aws:s3:::lake/state/*");
    assert!(writes(&running("spark-submit|--conf|spark.checkpoint.dir=@state/|local:///a.py")));

    let properties = json!({"spark.eventLog.dir": "s3://lake/state/"});
    let defaults =
        json!({"configurations": [{"classification": "spark-defaults", "properties": properties}]});
    let mut claim = Rig::launched(defaults.clone());
    assert!(writes(claim.edit(json!({"configurations": null}))));
    assert!(!writes(claim.edit(json!({"launch": 2}))));

    let outside = Rig::launched_with_allow_list(defaults);
    let field = "spec.configurations[0].properties[spark.eventLog.dir]";
    assert_eq!(
        (writes(&outside), outside.findings()),
        (false, vec![format!("Warn ungranted-argument {field}")])
    );
}

#[test]
fn a_folder_opens_and_the_folder_for_logs_is_listed_only_below_itself() {
    let claim =
        Rig::launched(json!({"logUri": "s3://logs/emr/", "access": {"read": ["s3://lake/in/"]}}));
    assert_says(document(&claim), r#""s3:prefix":["in","in/*","in_$folder$"]"#);
    assert_says(document(&claim), r#""s3:prefix":["emr/*"]"#);
    assert!(!document(&claim).contains("ListBucketMultipartUploads"));

    let allow = json!([{"namespaces": ["*"], "mode": "ReadWrite", "s3": ["s3://logs/emr/"], "awsAccountIDs": ["*"], "subnetIds": ["*"], "securityGroupIds": ["*"]}]);
    let limited = Rig::cluster(json!({"logUri": "s3://logs/emr/"}));
    assert_eq!(
        limited.under(&json!({"guardrails": {"allow": allow}})).launch().findings(),
        NOTHING
    );
}

#[test]
fn a_service_in_a_configuration_is_warned_of() {
    let name = "hive.metastore.client.factory.class";
    let client = "com.amazonaws.glue.catalog.metastore.AWSGlueDataCatalogHiveClientFactory";
    let mut claim = Rig::launched(hive_site(json!({name: client})));
    let field = format!("spec.configurations[0].properties[{name}]");
    assert_eq!(claim.findings(), [format!("Warn ungranted-service {field}")]);
    assert_eq!(claim.edit(json!({"access": {"glue": {"read": ["orders"]}}})).findings(), NOTHING);
}

#[test]
fn the_lists_for_access_admit_a_role_or_secret_for_the_nodes_and_never_for_emr() {
    let entry = json!({"namespaces": ["sales"], "awsAccountIDs": [ACCOUNT],
        "subnetIds": ["*"], "securityGroupIds": ["*"], "assumeRoleArns": [ASSUMED], "readSecretArns": [SECRET]});
    let access = json!({"access": {"assumeRoleArns": [ASSUMED], "secretArns": [SECRET]}});
    let prepared = || {
        Rig::prepared().under(&json!({"guardrails": {"allow": [entry]}})).patched(access.clone())
    };

    let named = hive_site(json!({"fs.s3a.assumed.role.arn": ASSUMED, "db.secret": SECRET}));
    let mut undeclared = prepared().patched(named.clone());
    undeclared.edit(json!({"access": {"assumeRoleArns": null}}));
    assert_says(
        undeclared.message("Valid"),
        "does not ask to; add it to `spec.access.assumeRoleArns`",
    );
    let claim = prepared().patched(named).launch();
    assert_eq!(claim.findings(), NOTHING);
    let both = |action, arn| ["instance", "service"].map(|role| claim.may(role, action, arn));
    assert_eq!(both("sts:AssumeRole", ASSUMED), [true, false]);
    assert_eq!(both("secretsmanager:GetSecretValue", SECRET), [true, false]);

    for (spec, check) in [
        (json!({"roles": {"serviceRoleArn": ASSUMED}}), "role-not-allowed"),
        (json!({"securityConfiguration": {"Role": ASSUMED}}), "role-not-allowed"),
        (hive_site(json!({"EMR.secret@a": SECRET})), "secret-not-allowed"),
        (kerberos(), "secret-not-allowed"),
    ] {
        assert_says(&prepared().edit(spec).findings()[0], &format!("Block {check}"));
    }
}

#[test]
fn a_check_that_the_platform_raises_holds_only_what_is_not_submitted() {
    let mut claim = running("s3-dist-cp|--dest|@sales.db");
    claim.settings(json!({"guardrails": {"checks": {"ungranted-argument": "Block"}}}));
    let finding = |level| vec![format!("{level} ungranted-argument spec.steps[0].args[2]")];
    assert_eq!((claim.findings(), claim.is_ready()), (finding("Warn"), true));
    assert_eq!(claim.edit(json!({"launch": 2})).findings(), finding("Warn"));
    claim.world.edit_spec(|spec| spec["steps"][0]["everyLaunch"] = true.into());
    assert_eq!(claim.settle().findings(), finding("Block"));
}

#[test]
fn a_file_outside_the_allow_list_holds_only_a_step_that_is_not_submitted() {
    let mut claim = running("spark-submit|@main");
    claim.settings(allow_list());
    let finding = |level| vec![format!("{level} not-allowed spec.steps[0].args[1]")];
    assert_eq!((claim.findings(), claim.is_ready()), (finding("Warn"), true));

    claim.edit(json!({"steps": [{"name": "a", "args": ["spark-submit", "s3://lake/other"]}]}));
    assert_eq!(granted(&claim), NOTHING, "the step loses what it had, and gains nothing");
    claim.world.edit_spec(|spec| spec["steps"][0]["everyLaunch"] = true.into());
    assert_says(&claim.edit(json!({"launch": 2})).findings()[0], &finding("Block")[0]);
}

#[test]
fn a_problem_in_what_was_submitted_does_not_hold_the_next_step() {
    let first = json!({"name": "a", "args": ["spark-submit", "s3://lake/main"]});
    let action = json!({"name": "a", "path": "file:///a", "args": ["s3://lake/a.conf"]});
    let mut claim = Rig::launched(json!({"steps": [first], "bootstrapActions": [action]}));
    claim.settings(allow_list());
    let then = |script| json!({"steps": [first, {"name": "b", "args": ["spark-submit", script]}]});

    assert_eq!(
        claim.edit(then("s3://lake/b.py")).findings(),
        [
            "Block not-allowed spec.steps[1].args[1]",
            "Warn not-allowed spec.bootstrapActions[0].args[0]",
            "Warn not-allowed spec.steps[0].args[1]",
        ]
    );
    assert_eq!(claim.edit(then("s3://sales-jobs/b.py")).steps(), ["a Submitted", "b Submitted"]);
}

#[test]
fn a_role_that_a_step_assumes_is_that_steps_alone_and_a_configurations_is_every_steps() {
    let step = |name: &str, provider: Option<&str>| {
        let checkpoints = format!("--conf=spark.checkpoint.dir=s3a://lake/{name}/");
        let provider = provider
            .map(|it| format!("--conf=spark.hadoop.fs.s3a.aws.credentials.provider=a.{it}"));
        let arguments = ["spark-submit".into(), checkpoints].into_iter().chain(provider);
        json!({"name": name, "args": Vec::from_iter(arguments)})
    };
    let steps = json!({"steps": [
        step("assumes", Some("AssumedRoleCredentialProvider")),
        step("silent", None),
        step("own", Some("InstanceProfileCredentialsProvider")),
    ]});
    let writes = |spec| {
        let claim = Rig::launched(spec);
        ["assumes", "silent", "own"].map(|name| {
            claim.may("instance", "s3:PutObject", &format!("arn:aws:s3:::lake/{name}/*"))
        })
    };
    assert_eq!(writes(steps.clone()), [false, true, true]);
    let all = json!({"fs.s3a.aws.credentials.provider": "a.AssumedRoleCredentialProvider"});
    let core_site = json!({"configurations": [{"classification": "core-site", "properties": all}]});
    assert_eq!(writes(and(steps, core_site)), [false, false, true]);
}

#[test]
fn the_folder_for_logs_opens_once_spark_writes_its_event_log_there() {
    let prefixes = |folder: &str| {
        let properties = json!({"spark.eventLog.dir": folder});
        let defaults = json!([{"classification": "spark-defaults", "properties": properties}]);
        let claim = Rig::launched(json!({"logUri": "s3://logs/emr/", "configurations": defaults}));
        let (_, rest) = document(&claim).split_once(r#""s3:prefix":"#).unwrap();
        rest.split('}').next().unwrap().to_owned()
    };
    assert_eq!(prefixes("s3://logs/emr/"), r#"["emr","emr/*","emr_$folder$"]"#);
    assert_eq!(prefixes("s3://logs/emr/spark/"), r#"["emr/*"]"#);
}

#[test]
fn a_bootstrap_action_is_granted_the_file_that_holds_its_secret() {
    for args in [json!(["--secret", "s3://lake/db.json"]), json!(["-v --token s3://lake/db.json"])]
    {
        let action = json!({"name": "a", "path": "file:///a", "args": args});
        let claim = Rig::launched(json!({"bootstrapActions": [action]}));
        assert_eq!((granted(&claim), claim.findings()), (vec!["db.json"], vec![]), "{args}");
    }
}
