//! The grants that follow from a job's own text, in each way that people spell it.

use function_emr_behaviour::*;

/// With an `access` block, even an empty one, a job reads only what it names.
fn job(params: &Value) -> Rig {
    let mut rig = Rig::governed(&json!({"access": {}}), &json!({}));
    rig.patch(json!({"jobParams": {"sparkEntryPoint": "local:///job.py"}}));
    rig.patch(json!({"jobParams": params}));
    rig.settle();
    assert_eq!(rig.starts(), 1, "{params}: {:?}", rig.explained_findings());
    rig
}

fn reads(rig: &Rig) -> Vec<String> {
    rig.granted_objects("s3:GetObject").into_iter().collect()
}

fn driver(rig: &Rig) -> &Value {
    &rig.for_provider("job-run")["jobDriver"]["sparkSubmitJobDriver"]
}

#[test]
fn an_entry_point_is_read_under_any_s3_scheme() {
    let table: [(&str, &[&str]); 8] = [
        ("s3://jobs/a/job.py", &["jobs/a/job.py"]),
        ("s3a://jobs/job.py", &["jobs/job.py"]),
        ("s3n://jobs/job.py", &["jobs/job.py"]),
        ("s3://jobs.example.org/job.jar", &["jobs.example.org/job.jar"]),
        ("s3://jobs/my job.py", &["jobs/my job.py"]),
        ("s3://eu-west-1.elasticmapreduce/samples/job.py", &["eu-west-1.elasticmapreduce/*"]),
        ("local:///usr/lib/spark/examples/pi.py", &[]),
        ("https://example.org/job.jar", &[]),
    ];
    for (entry_point, expected) in table {
        let rig = job(&json!({"sparkEntryPoint": entry_point}));
        assert_eq!(reads(&rig), expected, "{entry_point}");
        assert_eq!(driver(&rig)["entryPoint"], entry_point);
    }
}

#[test]
fn only_a_claim_without_access_or_an_allow_list_reads_its_entry_points_bucket() {
    let allow = json!({"allow": [{"namespaces": ["*"], "mode": "ReadWrite", "s3": ["*"], "virtualClusterIds": ["*"]}]});
    for (spec, guardrails, expected) in [
        (json!({}), json!({}), "sales-jobs/*"),
        (json!({"access": {}}), json!({}), "sales-jobs/job.py"),
        (json!({}), allow, "sales-jobs/job.py"),
    ] {
        assert_eq!(
            reads(&Rig::governed_settled(&spec, &guardrails)),
            [expected],
            "{spec} {guardrails}"
        );
    }
}

#[test]
fn files_on_the_submit_line_are_read_and_the_line_is_sent_unchanged() {
    let table: [(&str, &[&str]); 20] = [
        ("--jars s3://lib/a.jar,s3://lib/b.jar", &["lib/a.jar", "lib/b.jar"]),
        ("--jars=s3://lib/a.jar", &["lib/a.jar"]),
        ("--conf spark.jars=s3a://lib/a.jar", &["lib/a.jar"]),
        ("--conf=spark.jars=s3n://lib/a.jar", &["lib/a.jar"]),
        ("--jars local:///x.jar,s3://lib/a.jar,https://example.org/y.jar", &["lib/a.jar"]),
        ("--jars s3://lib/v=1/a.jar", &["lib/v=1/a.jar"]),
        ("--packages org.example:lib:1.0", &[]),
        ("--py-files s3://lib/a.zip --files s3://etc/b.conf", &["etc/b.conf", "lib/a.zip"]),
        ("--conf spark.submit.pyFiles=s3://lib/a.zip", &["lib/a.zip"]),
        ("--conf spark.files=s3://lib/a.conf#app.conf", &["lib/a.conf"]),
        ("--archives s3://lib/x.tar.gz#env", &["lib/x.tar.gz"]),
        ("--conf spark.archives=s3://lib/x.zip#a,s3://lib/y.zip#b", &["lib/x.zip", "lib/y.zip"]),
        ("--verbose --jars s3://lib/a.jar --verbose", &["lib/a.jar"]),
        (r#"--conf "spark.files=s3://lib/a b.conf""#, &["lib/a b.conf"]),
        ("--conf spark.files='s3://lib/a.conf'", &["lib/a.conf"]),
        (r#"--conf "spark.app.name=--jars s3://lib/a.jar""#, &[]),
        (" --class a.B  --jars\ts3://lib/a.jar ", &["lib/a.jar"]),
        (r#"--conf 'k=%{x} $VAR * "q"' --jars s3://lib/a.jar"#, &["lib/a.jar"]),
        ("--conf spark.kubernetes.driver.podTemplateFile=s3://pod/d.yaml", &["pod/d.yaml"]),
        ("--conf spark.kubernetes.executor.podTemplateFile=s3://pod/e.yaml", &["pod/e.yaml"]),
    ];
    for (line, expected) in table {
        let rig = job(&json!({"sparkSubmitParameters": line}));
        assert_eq!(reads(&rig), expected, "{line}");
        assert_eq!(driver(&rig)["sparkSubmitParameters"], line);
        let is_only_named = expected.is_empty() && line.contains("s3://");
        assert_eq!(rig.explained_findings().len(), usize::from(is_only_named), "{line}");
    }
}

#[test]
fn spark_defaults_are_read_in_the_spelling_of_each_tool() {
    let set = json!({"spark.kubernetes.driver.podTemplateFile": "s3://pod/d.yaml"});
    let camel = json!({"classification": "spark-defaults", "properties": set});
    let pascal = json!({"Classification": "spark-defaults", "Properties": set});
    let empty = json!({"classification": "emrfs-site", "Properties": {}, "configurations": []});
    let overrides = [
        json!({"applicationConfiguration": [camel]}),
        json!({"ApplicationConfiguration": [pascal]}),
        json!([{"Classification": "spark-defaults", "ConfigurationProperties": set}]),
        json!([{"Classification": "spark-defaults", "properties": set}, empty]),
        json!({"Configurations": [pascal]}),
        json!({"applicationConfiguration": [camel]}).to_string().into(),
        format!("Configurations:\n- Classification: spark-defaults\n  Properties: {set}\n").into(),
    ];
    let overrides = overrides.map(|it| json!({"configurationOverrides": it}));
    for params in overrides.into_iter().chain([json!({"sparkConf": set})]) {
        let rig = job(&params);
        assert_eq!(reads(&rig), ["pod/d.yaml"], "{params}");
        let line = "--conf spark.kubernetes.driver.podTemplateFile=s3://pod/d.yaml";
        let overrides = &rig.for_provider("job-run")["configurationOverrides"];
        let expected = match params.get("sparkConf") {
            Some(_) => json!([line, null]),
            None => json!([null, {"applicationConfiguration": [camel]}]),
        };
        assert_eq!(json!([driver(&rig)["sparkSubmitParameters"], overrides]), expected, "{params}");
    }
}

#[test]
fn the_event_log_is_written_under_any_s3_scheme() {
    for (folder, expected) in [
        ("s3://logs/spark/", &["logs/spark/*", "logs/spark_$folder$"][..]),
        ("s3a://logs/spark", &["logs/spark", "logs/spark/*", "logs/spark_$folder$"]),
        ("s3n://logs", &["logs/*"]),
        ("file:///var/log/spark", &[]),
    ] {
        let rig = job(&json!({"sparkConf": {"spark.eventLog.dir": folder}}));
        assert_eq!(Vec::from_iter(rig.granted_objects("s3:PutObject")), expected, "{folder}");
    }
}

#[test]
fn an_argument_grants_nothing_and_is_named_unless_a_grant_covers_it() {
    let table: [(&[&str], &[usize]); 7] = [
        (&["--input", "s3://data/in/"], &[1]),
        (&["--input=s3a://data/in/"], &[0]),
        (&["s3://data"], &[0]),
        (&["-v", "--input s3://data/in/ --rows 5"], &[1]),
        (&["data", "true", "true"], &[]),
        (&["s3://lake/orders/2026/", "s3a://lake/orders"], &[]),
        (&["s3://lake/orders-private/"], &[0]),
    ];
    for (arguments, ungranted) in table {
        let params = json!({"sparkEntryPointArgs": arguments, "passOutputUri": false});
        let spec = json!({"jobParams": params, "access": {"read": ["s3://lake/orders/"]}});
        let rig = Rig::governed_settled(&spec, &json!({}));
        let finding = |n| format!("ungranted-argument spec.jobParams.sparkEntryPointArgs[{n}]");
        assert_eq!(
            rig.explained_checks(),
            Vec::from_iter(ungranted.iter().map(finding)),
            "{arguments:?}"
        );
        let granted = ["lake/orders", "lake/orders/*", "lake/orders_$folder$", "sales-jobs/job.py"];
        assert_eq!(reads(&rig), granted, "{arguments:?}");
        assert_eq!(driver(&rig)["entryPointArguments"], json!(arguments));
    }
}

#[test]
fn a_pattern_of_jars_needs_its_folder_declared() {
    let rig = job(&json!({"sparkSubmitParameters": "--jars s3://lib/jars/*.jar"}));
    assert_eq!(reads(&rig), [""; 0]);
    assert_eq!(rig.explained_checks(), ["ungranted-argument spec.jobParams.sparkSubmitParameters"]);
}
