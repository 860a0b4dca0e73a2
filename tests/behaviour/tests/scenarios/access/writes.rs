//! Places that a job writes: those that are granted unasked, and those that get a warning.

use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::*;

const ALWAYS_WRITTEN: [&str; 5] = [
    "spark.sql.streaming.checkpointLocation",
    "spark.checkpoint.dir",
    "spark.kubernetes.file.upload.path",
    "spark.yarn.stagingDir",
    "spark.driver.log.dfsDir",
];

fn writes(rig: &Rig) -> Vec<String> {
    rig.granted_objects("s3:PutObject").into_iter().filter(|it| it.ends_with('*')).collect()
}

fn conf(name: &str, value: &str) -> Value {
    job(json!({"sparkConf": {name: value}}))
}

#[test]
fn a_place_that_spark_always_writes_is_granted_wherever_it_is_set() {
    for name in ALWAYS_WRITTEN {
        let set = json!({name: "s3a://state/job/"});
        for params in [
            json!({"sparkConf": set}),
            json!({"sparkSubmitParameters": format!("--conf {name}=s3://state/job")}),
            json!({"configurationOverrides": [{"classification": "spark-defaults", "properties": set}]}),
        ] {
            let rig = Rig::governed_settled(&job(params.clone()), &json!({}));
            assert_eq!(
                (writes(&rig), rig.explained_checks()),
                (vec!["state/job/*".into()], vec![]),
                "{params}"
            );
        }
    }
}

#[test]
fn outside_the_allow_list_it_is_a_warning_and_no_grant() {
    let entry = json!({"namespaces": ["*"], "mode": "ReadWrite", "s3": ["s3://sales-*"], "virtualClusterIds": [CLUSTER]});
    for name in ALWAYS_WRITTEN {
        let rig = Rig::governed_running(&conf(name, "s3://state/job/"), &json!({"allow": [entry]}));
        assert_eq!(
            rig.explained_checks(),
            [format!("ungranted-argument spec.jobParams.sparkConf[{name}]")]
        );
        assert!(
            rig.explained_findings()[0]
                .message
                .contains(r#"mode: ReadWrite, s3: ["s3://state/job/"]"#)
        );
        assert_eq!(writes(&rig), [""; 0]);
    }
}

#[test]
fn a_place_that_spark_fills_in_is_not_granted_as_it_is_spelt() {
    let rig = Rig::governed_settled(&conf(ALWAYS_WRITTEN[0], "s3://state/${env:DAY}/"), &json!({}));
    assert_eq!((writes(&rig), rig.explained_findings().len()), (vec![], 1));
}

#[test]
fn a_value_that_another_replaces_gets_no_write_and_no_warning() {
    let line = "--conf spark.checkpoint.dir=s3://prod/ --conf spark.sql.warehouse.dir=s3://prod/";
    let conf = json!({"spark.checkpoint.dir": "s3://state/", "spark.sql.warehouse.dir": "/tmp"});
    let rig = Rig::governed_settled(
        &job(json!({"sparkSubmitParameters": line, "sparkConf": conf})),
        &json!({}),
    );
    assert_eq!((writes(&rig), rig.explained_checks()), (vec!["state/*".into()], vec![]));
}

#[test]
fn a_granted_place_with_a_space_or_a_choice_in_it_gets_no_warning() {
    let arguments = ["s3://lake/my data/", "s3://lake/{a,b}/"];
    let access = json!({"read": ["s3://lake/my data/", "s3://lake/a/", "s3://lake/b/"]});
    let spec = json!({"jobParams": {"passOutputUri": true, "sparkEntryPointArgs": arguments}, "access": access});
    assert_eq!(Rig::governed_settled(&spec, &json!({})).explained_findings(), []);
}

#[test]
fn a_warning_of_a_place_shows_no_secret() {
    for (name, value) in [
        ("spark.a", "s3://lake/a?token=hunter2"),
        ("spark.a", "-Din=s3://lake/a?b=c&apikey=hunter2"),
        ("spark.a", "-Dtoken=s3://lake/hunter2"),
        ("spark.jars", "s3://lake/a.jar?X-Amz-Security-Token=hunter2"),
        ("spark.token", "s3://lake/hunter2"),
        ("spark.a", "-Dtoken=s3://lake/hunter2.a,b"),
        ("spark.password", "out-hunter2=s3://lake/a"),
        ("spark.password", "${env:A}hunter2${env:B}"),
    ] {
        let rig = Rig::governed_settled(&conf(name, value), &json!({}));
        assert!(rig.explained_findings().iter().any(|it| it.check == "plain-password"), "{value}");
        assert!(
            !rig.pipeline.transcript.contains("hunter2"),
            "{value}: {:?}",
            rig.explained_findings()
        );
    }
}

#[test]
fn thousands_of_inputs_cost_no_write_its_grant_or_its_warning() {
    let list = |n| Vec::from_iter((0..500).map(|m| format!("s3://lake/{n}/{m}"))).join(",");
    let arguments: Vec<_> = (0..5).map(list).chain(["--output=s3://marts/a".into()]).collect();
    let mut rig = Rig::governed(&conf(ALWAYS_WRITTEN[0], "s3://state/"), &json!({}));
    rig.patch(json!({"jobParams": {"passOutputUri": true, "sparkEntryPointArgs": arguments}}));
    rig.patch(json!({"access": {"read": ["s3://lake"]}}));
    rig.settle();
    assert_eq!(writes(&rig), ["state/*"]);
    let warning = |n| format!("ungranted-argument spec.jobParams.sparkEntryPointArgs[{n}]");
    assert_eq!(rig.explained_checks(), [warning(4), warning(5)]);
    assert!(rig.explained_findings()[0].message.contains("more than 2000 places"));
}

#[test]
fn a_write_that_does_not_fit_whole_is_left_out_and_named() {
    let policies = Vec::from_iter((0..9).map(|n| format!("{POLICY}-{n}")));
    let folder = "x".repeat(900);
    let mut rig =
        Rig::governed(&conf(ALWAYS_WRITTEN[0], &format!("s3://state/{folder}/")), &json!({}));
    rig.patch(json!({"access": {"policyArns": policies}}));
    rig.settle();
    assert_eq!(
        (rig.explained_checks(), rig.starts()),
        (vec!["policies-full spec.access".into()], 1)
    );
    assert!(rig.explained_findings()[0].message.contains("`arn:aws:s3:::state/xxx"));
    assert!(rig.attached_documents().values().all(|document| !document.contains(&folder)));
}

#[test]
fn an_active_run_keeps_its_checkpoints() {
    let mut rig = Rig::governed_running(&conf(ALWAYS_WRITTEN[0], "s3://state/v1/"), &json!({}));
    rig.patch(conf(ALWAYS_WRITTEN[0], "s3://state/v2/"));
    rig.settle();
    assert_eq!(writes(&rig), ["state/v1/*", "state/v2/*"]);
    rig.complete_jobs();
    assert_eq!(writes(&rig), ["state/v2/*"]);
}

#[test]
fn a_name_that_suggests_writing_is_warned_of_until_a_write_covers_it() {
    // The entry point's bucket is readable, which is not enough.
    let place = "s3://sales-jobs/out/";
    let spellings = [
        "--output|{}",
        "--output={}",
        "--out|{}",
        "-o|{}",
        "-output|{}",
        "--outputPath|{}",
        "--OUTPUT_DIR={}",
        "--dest|{}",
        "--destination|{}",
        "--sink|{}",
        "--target-base-path|{}",
        "--s3-output-uri|{}",
        "--checkpoint-location|{}",
        "--rows 5 --output {}",
        "--set=sink.path={}",
        "--set|output={}",
        "--conf|spark.sql.streaming.checkpointLocation={}",
        "output={}",
        "-Doutput.dir={}",
        r#"{"rows": 5, "output": "{}"}"#,
    ];
    for spelling in spellings {
        let text = spelling.replace("{}", place);
        let arguments: Vec<_> = text.split('|').collect();
        let field = format!("spec.jobParams.sparkEntryPointArgs[{}]", arguments.len() - 1);
        for (access, warns) in [
            (Value::Null, true),
            (json!({"read": [place]}), true),
            (json!({"policyArns": [POLICY]}), true),
            (json!({"write": [place]}), false),
        ] {
            let spec = json!({"jobParams": {"passOutputUri": true, "sparkEntryPointArgs": arguments}, "access": access});
            let rig = Rig::governed_settled(&spec, &json!({}));
            let expected = warns.then(|| format!("ungranted-argument {field}"));
            assert_eq!(rig.explained_checks(), Vec::from_iter(expected), "{spec}");
            assert!(
                rig.explained_findings()
                    .iter()
                    .all(|it| it.message.ends_with("`spec.access.write`"))
            );
            assert_eq!(writes(&rig).is_empty(), warns, "{spec}");
        }
    }
}

#[test]
fn a_name_that_only_resembles_one_needs_no_more_than_reading() {
    for name in ["--input", "--timeout", "--layout", "--target-schema", "--model-checkpoint"] {
        let arguments = ["--output=s3://out/", name, "s3://sales-jobs/in/"];
        let spec = json!({"jobParams": {"passOutputUri": true, "sparkEntryPointArgs": arguments}, "outputUri": "s3://out"});
        assert_eq!(Rig::governed_settled(&spec, &json!({})).explained_findings(), [], "{name}");
    }
}

#[test]
fn a_warehouse_gets_no_grant_and_a_warning_unless_access_reaches_into_it() {
    let names = [
        "spark.sql.warehouse.dir",
        "spark.sql.catalog.lake.warehouse",
        "spark.hadoop.hive.metastore.warehouse.dir",
    ];
    for name in names {
        for (access, warns) in [
            (Value::Null, true),
            (json!({"read": ["s3://sales-jobs/warehouse-2/"]}), true),
            (json!({"policyArns": [POLICY]}), true),
            (json!({"read": ["s3://sales-jobs/warehouse/sales.db/"]}), false),
            (json!({"read": ["s3://sales-jobs"]}), false),
        ] {
            let mut rig = Rig::governed(&conf(name, "s3://sales-jobs/warehouse/"), &json!({}));
            rig.patch(json!({"access": access}));
            rig.settle();
            assert_eq!(
                (rig.explained_findings().len(), writes(&rig)),
                (usize::from(warns), vec![]),
                "{access}"
            );
        }
    }
}

#[test]
fn a_uri_inside_a_value_is_found_and_grants_nothing() {
    for value in [
        "-Dconfig.file=s3://conf/app.conf",
        "-Xss4m -Dconfig.file='s3://conf/app.conf' -Da=b",
        "-Dspark.jars=s3://conf/app.conf",
        "a=b=s3://conf/app.conf",
        "jdbc:x://db;Location=s3://conf/app.conf;User=a",
        r#"{"files":["s3://conf/app.conf"]}"#,
        "read(s3a://conf/app.conf)",
    ] {
        for spec in [
            conf("spark.a", value),
            job(json!({"passOutputUri": true, "sparkEntryPointArgs": [value]})),
        ] {
            let rig = Rig::governed_settled(&spec, &json!({}));
            let messages: Vec<_> = rig.explained_findings().iter().map(|it| &it.message).collect();
            assert!(
                matches!(&messages[..], [it] if it.contains("`s3://conf/app.conf`")),
                "{messages:?}"
            );
            assert_eq!(Vec::from_iter(rig.granted_objects("s3:GetObject")), ["sales-jobs/*"]);
        }
    }
}

#[test]
fn the_event_logs_grant_says_that_its_folder_must_exist() {
    let rig = Rig::governed_settled(&conf("spark.eventLog.dir", "s3://logs/new/"), &json!({}));
    let grant = rig.pipeline.explanation.grants.iter().find(|it| it.resource == "s3://logs/new/");
    assert!(grant.unwrap().reason.contains("the folder must exist"));
}
