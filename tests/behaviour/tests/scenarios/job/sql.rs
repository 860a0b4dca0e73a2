//! A `.sql` entry point, which goes to EMR's SQL driver.

use function_emr_behaviour::*;

const FILE: &str = "s3://acme-code/orders.sql";

fn sql(params: Value) -> Value {
    json!({"jobParams": and(json!({"sparkEntryPoint": FILE}), params)})
}

#[test]
fn a_sql_file_is_sent_without_the_output_uri_wherever_it_is() {
    for file in [FILE, "s3a://acme-code/A.SQL", "local:///opt/a.sql"] {
        let job = Rig::running(sql(json!({"sparkEntryPoint": file})));
        let expected = json!({"sparkSqlJobDriver": {"entryPoint": file}});
        assert_eq!(
            (&job.for_provider("job-run")["jobDriver"], job.findings()),
            (&expected, vec![])
        );
    }
}

#[test]
fn it_takes_the_options_of_spark_sql_which_a_script_does_not() {
    let line = "-hivevar day=1 --hivevar a=b --hiveconf c=d --database orders";
    let params = json!({"sparkSubmitParameters": line, "sparkConf": {"e": 1}});
    let job = Rig::running(sql(params.clone()));
    let driver = &job.for_provider("job-run")["jobDriver"]["sparkSqlJobDriver"];
    assert_eq!(driver["sparkSqlParameters"], format!("{line} --conf e=1"));
    assert_eq!(job.findings(), NOTHING);

    Rig::job(json!({"jobParams": params})).assert_refused("submit-syntax", "sparkSubmitParameters");
}

#[test]
fn what_the_sql_driver_cannot_take_is_refused_at_its_own_field() {
    for (params, check, field) in [
        (json!({"sparkEntryPointArgs": ["a"]}), "invalid-field", "sparkEntryPointArgs"),
        (json!({"passOutputUri": true}), "output-argument", "passOutputUri"),
        (json!({"release": "emr-6.6.0-latest"}), "unsupported-release", "sparkEntryPoint"),
        (json!({"sparkSubmitParameters": "-hivevar a"}), "submit-syntax", "sparkSubmitParameters"),
        (json!({"sparkSubmitParameters": "-hivevar"}), "submit-syntax", "sparkSubmitParameters"),
    ] {
        let mut job = Rig::job(sql(json!({"suspend": true})));
        job.settle().params(params).params(json!({"suspend": false}));
        assert_eq!(job.findings(), [format!("Block {check} spec.jobParams.{field}")]);
        assert_eq!(job.starts(), 0);
    }
    let oldest = json!({"release": "emr-6.7.0-latest", "passOutputUri": false});
    assert_eq!(Rig::running(sql(oldest)).findings(), NOTHING);
}

#[test]
fn its_file_is_granted_until_the_run_has_ended() {
    let mut job = Rig::running(and(sql(json!({})), json!({"access": {"read": []}})));
    job.params(json!({"sparkEntryPoint": "s3://acme-code/next.sql"}));
    assert_says(&job.granted(), "acme-code/orders.sql");
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams.sparkEntryPoint"]);
    assert!(!job.end(JobState::Completed).granted().contains("orders.sql"));
}
