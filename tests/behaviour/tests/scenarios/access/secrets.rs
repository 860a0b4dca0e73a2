//! No result, condition, status or finding repeats a secret.

use function_emr_behaviour::*;

const SECRET: &str = "hunter2";

/// A job's parameters with a password in them, and the key that a warning names.
#[rustfmt::skip]
fn passwords() -> Vec<(Value, &'static str)> {
    let line = |line: &str| json!({"sparkSubmitParameters": line});
    let defaults = json!([{"classification": "spark-defaults", "properties": {"spark.ldap.bind_password": SECRET}}]);
    vec![
        (line("--conf spark.hadoop.javax.jdo.option.ConnectionPassword=hunter2"), "ConnectionPassword"),
        (line("--conf \"spark.hadoop.fs.s3a.secret.key=a hunter2\""), "secret.key"),
        (line("--conf spark.driver.extraJavaOptions='-Xss4m -Ddb.password=hunter2'"), "extraJavaOptions"),
        (line("--repositories https://me:hunter2@repo.example.org/maven"), "--repositories"),
        (json!({"sparkConf": {"spark.db.url": "jdbc:mysql://db/a?user=me&password=hunter2"}}), "spark.db.url"),
        (json!({"sparkConf": {"spark.executorEnv.API_TOKEN": "a\"hunter2"}}), "API_TOKEN"),
        (json!({"configurationOverrides": defaults}), "bind_password"),
        (json!({"passOutputUri": true, "sparkEntryPointArgs": ["--password", SECRET]}), "--password"),
        (json!({"passOutputUri": true, "sparkEntryPointArgs": ["--user me --db-password=hunter2"]}), "--db-password"),
        (json!({"passOutputUri": true, "sparkEntryPointArgs": ["--password hunter2 --token=abc"]}), "--password"),
        (json!({"sparkEntryPoint": "https://me:hunter2@example.org/job.jar"}), "the URL"),
        (json!({"sparkEntryPoint": "https://ghp_hunter2hunter2hunter2@example.org/job.jar"}), "the URL"),
        (json!({"sparkConf": {"a.url": "jdbc:oracle:thin:scott/hunter2@db:1521/a"}}), "a.url"),
        (json!({"sparkConf": {"a.header": "Authorization: Bearer hunter2"}}), "a.header"),
        (json!({"sparkConf": {"spark.sql.catalog.a.credential": "id:hunter2"}}), "a.credential"),
        (json!({"sparkConf": {"fs.azure.account.key.a.example.org": SECRET}}), "account.key"),
        (line("--jars https://example.org/a.jar?X-Amz-Expires=60&X-Amz-Signature=hunter2"), "--jars"),
    ]
}

#[test]
fn a_password_is_named_by_its_key_even_when_aws_repeats_it() {
    let mut leaks = Vec::new();
    let providers: [fn(Rig) -> Rig; 2] = [|rig| rig, Rig::on_contrib];
    for ((params, key), on) in passwords().iter().flat_map(|it| providers.map(|on| (it, on))) {
        let spec = json!({"jobParams": params});
        let mut accepted = on(Rig::governed(&spec, &json!({})));
        accepted.settle();
        let warnings =
            accepted.explained_findings().iter().filter(|it| it.check == "plain-password");
        assert_eq!(warnings.filter(|it| it.message.contains(key)).count(), 1, "{params}");

        let driver = &accepted.for_provider("job-run")["jobDriver"]["sparkSubmitJobDriver"];
        let overrides = &accepted.for_provider("job-run")["configurationOverrides"];
        let defaults = overrides["applicationConfiguration"][0].entries(&["properties"]);
        let values = driver.entries(&[]).chain(defaults).map(|(_, value)| value);
        let values = values.flat_map(|it| it.as_array().cloned().unwrap_or(vec![it.clone()]));
        let values: Vec<_> = values.map(|it| it.as_str().unwrap().to_owned()).collect();
        let error = format!("ValidationException: Value '{}' failed", values.join("', '"));
        assert!(error.contains(SECRET), "the job itself gets it");
        let mut refused = on(Rig::governed(&spec, &json!({})));
        refused.world.aws.refusals.insert("job-run".into(), Refusal::Writes(error));
        refused.settle();
        assert!(refused.pipeline.transcript.contains("ValidationException"));

        if accepted.pipeline.transcript.contains(SECRET)
            || refused.pipeline.transcript.contains(SECRET)
        {
            leaks.push(params.to_string());
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn a_typo_around_a_password_does_not_repeat_it() {
    let job = |params| json!({"jobParams": params});
    let overrides = |text: &str| job(json!({"configurationOverrides": text}));
    let typos = [
        job(json!({"sparkConf": "spark.db.password=hunter2"})),
        job(json!({"sparkConf": ["spark.db.password=hunter2"]})),
        job(json!({"sparkConf": {"spark.db.password=hunter2": ""}})),
        job(json!({"sparkConf": {"spark.db.password\thunter2": ""}})),
        job(json!({"sparkConf": {"spark.db.password": [SECRET]}})),
        job(json!({"passOutputUri": true, "sparkEntryPointArgs": "--password hunter2"})),
        job(
            json!({"passOutputUri": true, "sparkEntryPointArgs": ["s3://lake/in?password=hunter2"]}),
        ),
        job(json!({"sparkSubmitParameters": "--conf \"spark.db.password=hunter2"})),
        job(json!({"sparkSubmitParameters": "--jars s3a://AKIA:a/hunter2@lib/a.jar"})),
        job(json!({"sparkEntryPoint": "s3n://AKIA:hunter2@jobs/job.py"})),
        json!({"outputUri": "s3a://AKIA:hunter2@lake/out"}),
        overrides(r#"[{"classification": "hive-site", "properties": {"password": "hunter2"}}]"#),
        overrides(r#"[{"classification": "hive-site", "properties": {"password": "hunter2"]"#),
        overrides(r#"[{"classification": "hive-site", "properties": "password=hunter2"}]"#),
        overrides("- classification: hive-site\n  properties:\n    password: *hunter2\n"),
        overrides("- classification: hive-site\n  properties:\n    password: !hunter2\n"),
        overrides("- {classification: hive-site, password=hunter2}"),
    ];
    let mut leaks = Vec::new();
    for spec in typos {
        let rig = Rig::governed_settled(&spec, &json!({}));
        assert_ne!(rig.explained_findings(), [], "{spec}");
        if rig.pipeline.transcript.contains(SECRET) {
            leaks.push(format!("{spec}: {:?}", rig.explained_findings()));
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn editing_a_password_does_not_repeat_either_value() {
    let conf = |value: &str| json!({"jobParams": {"sparkConf": {"spark.db.password": value}}});
    let mut rig = Rig::governed_running(&conf("old-hunter2"), &json!({}));
    rig.patch(conf("new-hunter2"));
    rig.complete_jobs();
    assert!(rig.explained_findings().iter().any(|it| it.check == "job-edited"));
    assert!(!rig.pipeline.transcript.contains(SECRET));
    assert!(rig.world.resources().all(|it| !it["metadata"].to_string().contains(SECRET)));
}

#[test]
fn a_reference_to_a_kubernetes_secret_is_not_a_password() {
    let conf = json!({"spark.kubernetes.driver.secretKeyRef.DB_PASSWORD": "db:password"});
    assert_eq!(
        Rig::governed_settled(&json!({"jobParams": {"sparkConf": conf}}), &json!({}))
            .explained_findings(),
        []
    );
}
