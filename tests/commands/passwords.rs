//! A plan shows no password, in any format. `render` shows the real manifests.

use function_emr_core::yaml;
use function_emr_preview::Object;
use serde_json::{Value, json};

use crate::examples::observed;
use crate::{CLAIM, File, plan_of, run};

/// What every password here begins with.
const PASSWORD: &str = "hunter2";

/// The plan in every format, none of which has a password.
#[track_caller]
fn printed(arguments: &[&str], stdin: &str) -> String {
    let outputs = ["text", "json", "yaml"].map(|format| {
        let output = run(&[&["plan", "--details", "-o", format], arguments].concat(), stdin);
        assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
        output.stdout + &output.stderr
    });
    let all = outputs.concat();
    assert_eq!(Vec::from_iter(all.lines().filter(|line| line.contains(PASSWORD))), [""; 0]);
    all
}

fn job(parameters: &Value) -> Value {
    let mut claim = yaml::documents(CLAIM).unwrap().remove(0);
    for (name, value) in parameters.entries(&[]) {
        claim.set(&["spec", "jobParams", name], value.clone());
    }
    claim
}

fn job_with_passwords() -> Value {
    job(&json!({
        "sparkEntryPoint": "https://ci:hunter2a@repo.example.com/count.py",
        "sparkSubmitParameters": "--jars s3://libs/a.jar,https://ci:hunter2b@repo.example.com/b.jar \
                                  --conf spark.db.password=hunter2c --conf spark.executor.cores=3",
        "sparkConf": {"spark.executorEnv.DB_PASS": "hunter2d \"x\""},
        "passOutputUri": false,
        "sparkEntryPointArgs": [
            "--password", "hunter2e", "--api-key=hunter2f", "jdbc:mysql://db/x?password=hunter2g",
            r#"{"token": "hunter2h"}"#, "--day", "monday",
        ],
    }))
}

#[test]
fn a_jobs_passwords_are_hidden_and_the_rest_is_not() {
    let all = printed(&["-"], &job_with_passwords().to_string());
    for kept in [
        "entry point: https://[hidden]@repo.example.com/count.py",
        "--conf spark.db.password=[hidden] --conf spark.executor.cores=3",
        "monday",
    ] {
        assert!(all.contains(kept), "{kept}: {all}");
    }
}

#[test]
fn those_in_the_overrides_and_in_a_sql_files_options_are_too() {
    let overrides = json!([
        {"classification": "spark-defaults", "properties": {
            "spark.db.password": "hunter2a",
            "spark.driver.extraJavaOptions": "-Dday=monday -Ddb.secret=hunter2b",
        }},
        {"classification": "spark-env", "configurations": [
            {"classification": "export", "properties": {"DB_URL": "mysql://app:hunter2c@db/x"}},
        ]},
    ]);
    for overrides in [json!(overrides.to_string()), overrides] {
        let claim = job(&json!({
            "sparkEntryPoint": "s3://jobs/count.sql",
            "sparkSubmitParameters": "-hivevar token=hunter2d --hiveconf db.password=hunter2e",
            "configurationOverrides": overrides,
        }));
        let all = printed(&["-"], &claim.to_string());
        for kept in
            ["overrides: spark-defaults, spark-env", "-Dday=monday", "-hivevar token=[hidden]"]
        {
            assert!(all.contains(kept), "{kept}: {all}");
        }
    }
}

#[test]
fn a_password_that_quotes_split_takes_its_whole_line_along() {
    let claim =
        job(&json!({"sparkSubmitParameters": r"--conf 'spark.db.password'=hunter2'a b'\ c"}));
    assert!(printed(&["-"], &claim.to_string()).contains(r#""sparkSubmitParameters": "[hidden]""#));
}

#[test]
fn one_that_has_slipped_into_a_fields_name_is_hidden() {
    let output = run(&["plan", "-"], job(&json!({"password=hunter2": 1})).to_string()).stdout;
    assert!(output.contains("field `password=[hidden]`") && !output.contains(PASSWORD), "{output}");
}

#[test]
fn render_keeps_them() {
    let claim = include_str!("../../examples/wordcount/claim.yaml");
    let stage = observed("wordcount", "wave-4");
    let observed = stage.path();
    let claim = format!("{claim}      spark.db.password: hunter2a\n");
    let output = run(&["render", "-", "--observed", observed], claim);
    assert!(output.stdout.contains("spark.db.password=hunter2a"), "{output:?}");
    assert!(!output.stdout.contains("[hidden]") && !output.stderr.contains(PASSWORD), "{output:?}");
}

#[test]
fn a_password_cannot_hide_a_grant() {
    let claim = job(&json!({"sparkConf": {"spark.db.password": "jobs"}}));
    let (_, plan) = plan_of(&claim.to_string(), &[]);
    assert!(plan["grants"].to_string().contains("s3://jobs/"), "{plan:#}");
    assert!(plan["waves"].to_string().contains("arn:aws:s3:::jobs/"), "{plan:#}");
}

#[test]
fn the_objects_that_a_job_brings_are_covered_when_made_and_when_changed() {
    let topic = json!({"apiVersion": "kafka.strimzi.io/v1beta2", "kind": "KafkaTopic", "spec": {
        "apiKey": 73_519_046,
        "env": [{"name": "DB_PASSWORD", "value": "hunter2a"}, {"name": "DAY", "value": "monday"}],
    }});
    let config = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {
        "app.yaml": "user: app\npassword: hunter2b\ndb.token = hunter2c\n",
        "db.password": "hunter2d",
    }});
    let mut claim = yaml::documents(include_str!("../../examples/kafka/claim.yaml")).unwrap();
    claim[0]["spec"]["resources"] =
        json!([{"name": "topic", "manifest": topic}, {"name": "config", "manifest": config}]);
    let (claim, flags) =
        (claim[0].to_string(), ["-", "--settings", "examples/kafka/settings.yaml"]);
    let all = printed(&flags, &claim);
    assert!(all.contains("monday") && all.contains("user: app") && !all.contains("73519046"));

    let rendered = run(&[&["render"], &flags[..]].concat(), &claim).stdout;
    assert_eq!(rendered.matches(PASSWORD).count(), 4, "{rendered}");
    let objects = yaml::documents(&rendered).unwrap().split_off(1);
    let observed = File::new(&json!({"kind": "List", "items": objects}).to_string());
    let edited = claim.replace(PASSWORD, &format!("{PASSWORD}new"));
    let all = printed(&[&flags[..], &["--observed", observed.path()]].concat(), &edited);
    assert!(all.contains("manifest.data.app.yaml") && all.contains("data.db.password"), "{all}");
}

#[test]
fn a_clusters_template_and_steps_are_covered() {
    let claim = include_str!("../../examples/cluster-hive/claim.yaml")
        .replace("ConnectionUserName: hive", "ConnectionPassword: hunter2a")
        .replace("mysql://", "mysql://hive:hunter2b@")
        .replace("--args,", "--args, --password, hunter2c, -d, DB_PASS=hunter2d,");
    let all = printed(&["-", "--settings", "examples/cluster-hive/settings.yaml"], &claim);
    assert!(all.contains("org.mariadb.jdbc.Driver") && all.contains("secret:sales/metastore"));
}

#[test]
fn a_whole_cluster_is_covered() {
    let mut composite = job_with_passwords();
    composite["kind"] = "XEMRContainer".into();
    composite["metadata"] = json!({"name": "wordcount-x7k2p"});
    composite["spec"]["claimRef"] =
        json!({"kind": "EMRContainer", "name": "wordcount", "namespace": "analytics"});
    composite["spec"]["compositionRef"] =
        json!({"name": "job-run.emr-containers.awsblueprints.io"});
    let all = printed(&["--observed", "-"], &composite.to_string());
    assert!(all.contains("entry point: https://[hidden]@"), "{all}");
}
