//! The platform's `defaults` for the new kinds.

use super::*;

fn refused_for(defaults: Value) -> Vec<String> {
    refusals(Rig::spark_job(json!({})).configure(json!({"defaults": defaults})))
}

#[test]
fn the_claims_region_wins_and_one_of_the_two_is_needed() {
    let job = Rig::spark_running(json!({"region": "us-east-1", "virtualClusterId": "vc2"}));
    assert_eq!(sent(&job)["region"], "us-east-1");
    assert_eq!(refused_for(json!({"region": null})), ["invalid-field spec.region"]);
}

#[test]
fn the_platforms_properties_go_below_all_of_the_jobs_own() {
    let own =
        json!([{"classification": "spark-defaults", "properties": {"spark.executor.cores": "4"}}]);
    let mut job = Rig::spark_job(json!({
        "configurationOverrides": {"applicationConfiguration": own},
        "sparkConf": {"spark.executor.memory": "8G"},
    }));
    let conf = json!({"spark.executor.cores": 1, "spark.executor.memory": "1G", "spark.app.name": "of-$(namespace)"});
    job.configure(json!({"defaults": {"sparkConf": conf}})).start();
    let [sent_defaults] = sent(&job).list(&["configurationOverrides", "applicationConfiguration"])
    else {
        panic!("{}", sent(&job));
    };
    let properties = &sent_defaults["properties"];
    assert_eq!(
        (&properties["spark.app.name"], &properties["spark.executor.cores"]),
        (&json!("of-sales"), &json!("4"))
    );
    assert_eq!(job.driver("run-1")["sparkSubmitParameters"], "--conf spark.executor.memory=8G");
    assert_eq!(job.findings(), NOTHING);
}

#[test]
fn the_places_that_they_name_need_no_entry_but_only_for_that_namespace() {
    let conf = json!({"spark.eventLog.enabled": true, "spark.eventLog.dir": "s3://acme-logs/$(namespace)/events/"});
    let mut job = Rig::spark_job(json!({"access": {"read": ["s3://acme-logs/sales/old/"]}}));
    job.configure(and(default_logs(), json!({"defaults": {"sparkConf": conf}}))).start();
    assert_says(&job.granted(), "acme-logs/sales/");
    for place in ["s3://acme-logs/hr/", "s3://acme-logs/sales-eu/", "s3://acme-logs/"] {
        let findings = job.clone().edit(json!({"access": {"read": [place]}})).findings();
        assert_eq!(findings, ["Block not-allowed spec.access.read[0]"], "{place}");
    }
}

#[test]
fn a_place_that_all_would_write_to_needs_the_namespace_in_it_unless_unrestricted() {
    let events =
        json!({"spark.eventLog.enabled": true, "spark.eventLog.dir": "s3://acme-logs/events/"});
    for (defaults, field) in [
        (json!({"logs": {"s3": "s3://acme-logs/"}}), "logs.s3"),
        (json!({"logs": {"cloudWatch": {"group": "/emr"}}}), "logs.cloudWatch.group"),
        (json!({"sparkConf": events}), "sparkConf[spark.eventLog.dir]"),
    ] {
        assert_eq!(
            refused_for(defaults.clone()),
            [format!("invalid-field settings.defaults.{field}")]
        );
        let one_team =
            json!({"defaults": defaults, "guardrails": {"allow": null, "unrestricted": true}});
        assert_eq!(Rig::spark_job(json!({})).configure(one_team).settle().starts(), 1);
    }
}

#[test]
fn a_mistake_in_them_holds_the_claim_and_names_its_field() {
    for (defaults, field) in [
        (json!({"region": "Ireland"}), "region"),
        (json!({"timeout": "soon"}), "timeout"),
        (json!({"logs": {"s3": "acme-logs/$(namespace)/"}}), "logs.s3"),
        (json!({"logs": {"s3": "s3://acme-logs/$(namespace)/$(name)/"}}), "logs.s3"),
        (json!({"logs": {"s3": "s3://acme-logs/$(namespace)*"}}), "logs.s3"),
    ] {
        let mut found = refused_for(defaults);
        found.dedup();
        assert_eq!(found, [format!("invalid-field settings.defaults.{field}")]);
    }
}

#[test]
fn a_running_job_keeps_the_places_of_defaults_that_have_changed() {
    let jar = json!({"defaults": {"sparkConf": {"spark.jars": "s3://acme-libs/a.jar"}}});
    let mut job = Rig::spark_job(json!({}));
    job.configure(and(default_logs(), jar)).start().configure(json!({})).settle();
    let has =
        |job: &Rig| ["acme-logs/sales/", "acme-libs/a.jar"].map(|it| job.granted().contains(it));
    assert_eq!((has(&job), job.findings()), ([true; 2], vec![]));
    assert_eq!(has(job.end(Completed)), [false; 2]);
}

#[test]
fn a_namespaces_name_does_not_make_it_the_writer_of_what_all_only_read() {
    let logs = json!({"defaults": {"logs": {"s3": "s3://acme-$(namespace)/logs/"}}});
    let own = &settings()["guardrails"]["allow"][0];
    let read_only = |namespace| {
        let entry =
            json!({"namespaces": [namespace], "mode": "ReadOnly", "s3": ["s3://acme-sales/libs/"]});
        json!({"guardrails": {"allow": [own, entry]}})
    };
    let jar = json!({"defaults": {"sparkConf": {"spark.jars": "s3://acme-sales/a.jar"}}});
    for (more, starts) in [(json!({}), 1), (read_only("sales"), 1), (read_only("*"), 0), (jar, 0)] {
        let mut job = Rig::spark_job(json!({}));
        job.configure(and(logs.clone(), more.clone())).settle();
        assert_eq!(
            (job.starts(), job.message("Valid").contains("is not allowed")),
            (starts, starts == 0),
            "{more}"
        );
    }
}
