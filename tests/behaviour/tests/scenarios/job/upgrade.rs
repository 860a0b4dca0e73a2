//! A claim of format version 1, in the middle of a run, meets grants and checks that it never had.

use function_emr_preview::{Files, input};

use super::stored::saved;
use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

const SUBMITTED: &[&str] =
    &["spec", "forProvider", "jobDriver", "sparkSubmitJobDriver", "sparkSubmitParameters"];

/// The saved claim, as if it and its run had had `line` in place of `--verbose`.
fn submitted_with(line: &str) -> Rig {
    saved(|object| {
        // The ledger's fingerprint of the run is then taken anew from its JobRun.
        object.unset(&["metadata", "annotations", LEDGER]);
        for path in [&["spec", "jobParams", "sparkSubmitParameters"][..], SUBMITTED] {
            let text = object.text(path).to_owned();
            if !text.is_empty() {
                object.set(path, text.replace("--verbose", line));
            }
        }
    })
}

fn documents(job: &Rig) -> String {
    let aws = &job.world.aws;
    let attached = aws.attachments.iter().filter_map(|(_, arn)| aws.policies.get(arn));
    attached.map(|policy| policy.text(&["document"])).collect()
}

#[test]
fn it_gains_its_grants_in_place() {
    let mut job = submitted_with("--conf spark.checkpoint.dir=s3://acme-state/orders/");
    let run = job.resource("job-run-8")["spec"].clone();
    job.settle();
    assert_says(&documents(&job), r#""s3:prefix":["orders","orders/*","orders_$folder$"]"#);
    assert_says(&documents(&job), "acme-state/orders/*");
    let calls: Vec<_> = job.world.aws.calls.iter().map(|call| call.object.key()).collect();
    assert_eq!((calls, &job.resource("job-run-8")["spec"]), (vec!["policy"], &run));
    assert_eq!((job.findings().len(), job.is_ready()), (0, true));
}

#[test]
fn a_run_that_was_submitted_with_line_breaks_is_not_taken_for_edited() {
    let mut job = submitted_with("--verbose \\\n  --class a.B\n");
    assert_eq!(job.settle().findings(), NOTHING);
    assert_eq!(job.end(JobState::Completed).findings(), NOTHING);
    assert!(!job.keys().contains(&"job-run-8"), "only the ledger knows the run by now");

    job.params(json!({"sparkSubmitParameters": "--verbose \\\n  --class a.C\n"}));
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams"]);
    assert_eq!(job.started(), NOTHING);
}

/// A claim whose first JobRun has a line break in its parameters, and which AWS has been refusing.
fn refused_for_a_line_break() -> Rig {
    let params = json!({"sparkSubmitParameters": "--verbose\n--class a.B"});
    let job = contrib::refused(json!({"jobParams": params}), "ValidationException");
    let text: String = job.world.resources().map(|it| format!("---\n{it}\n")).collect();
    assert_says(&text, "--verbose --class");
    let text = text.replace("--verbose --class", r"--verbose\n--class");
    let observed = input::read("observed.yaml", text.as_bytes()).unwrap();
    Rig::of(job.world.composite(), Files { observed, ..Files::default() })
}

#[test]
fn a_run_that_was_refused_for_its_line_breaks_starts_once_unless_it_was_suspended() {
    let mut job = refused_for_a_line_break();
    assert_eq!(job.settle().started(), ["job-run"]);
    assert_eq!(job.resource("job-run").text(SUBMITTED), "--verbose --class a.B");

    let mut job = refused_for_a_line_break();
    job.refuse("job-run", "ValidationException").params(json!({"suspend": true}));
    assert_eq!(job.stop_refusing().started(), NOTHING);
}

#[test]
fn a_check_that_it_fails_holds_only_its_next_run() {
    let mut job = submitted_with("--num-executors 9 --driver-java-options -Da.secret=hunter2 ");
    job.settings(json!({"guardrails": {"checks": {"plain-password": "Block"}}}));
    let found = |level| {
        [
            format!(
                "{level} overridden-property spec.jobParams.sparkConf[spark.executor.instances]"
            ),
            format!("{level} plain-password spec.jobParams.sparkSubmitParameters"),
        ]
    };
    assert_eq!((job.findings(), job.is_ready()), (found("Warn").into(), true));
    assert!(job.end(JobState::Completed).is_ready());

    job.params(json!({"run": 9}));
    assert_eq!((job.findings(), job.started()), (found("Block").into(), vec![]));
}

/// The saved claim, with as many more folders as version 1 fitted into its one policy, and with
/// `attached` existing policies in all.
fn nearly_full(attached: usize) -> Rig {
    let folders: Vec<_> = (0..40).map(|n| format!("orders-{n:02}")).collect();
    let policies: Vec<_> = (1..attached).map(|n| format!("arn:aws:iam::aws:policy/p{n}")).collect();
    let mut job = saved(|object| {
        if object.key() == "policy" {
            let path = &["spec", "forProvider", "document"];
            let mut document: Value = object.text(path).parse().unwrap();
            for folder in &folders {
                let objects = ["", "/*", "_$folder$"]
                    .map(|it| format!("arn:aws:s3:::acme-lake/{folder}{it}"));
                document["Statement"][1]["Resource"]
                    .as_array_mut()
                    .unwrap()
                    .extend(objects.map(Value::from));
                let prefixes =
                    &mut document["Statement"][3]["Condition"]["StringLike"]["s3:prefix"];
                prefixes.as_array_mut().unwrap().push(format!("{folder}/*").into());
            }
            assert!(
                (5800..=6144).contains(&document.to_string().len()),
                "{}",
                document.to_string().len()
            );
            object.set(path, document.to_string());
        }
    });
    job.world.edit_spec(|spec| {
        let read = folders.iter().map(|folder| format!("s3://acme-lake/{folder}/").into());
        spec["access"]["read"].as_array_mut().unwrap().extend(read);
        spec["access"]["policyArns"]
            .as_array_mut()
            .unwrap()
            .extend(policies.into_iter().map(Value::from));
    });
    job
}

#[test]
fn a_nearly_full_policy_spills_and_keeps_all_that_it_had() {
    let mut job = nearly_full(8);
    job.settle();
    let first = job.for_provider("policy").text(&["document"]);
    assert!(first.len() <= 6144 && first.matches("/*\"").count() == 2 * 41 + 2, "{first}");
    assert_eq!(documents(&job).matches("_$folder$").count(), 2 * 41);
    assert!(job.keys().contains(&"attachment-policy-2"));
    assert_eq!((job.findings().len(), job.is_ready(), job.started().len()), (0, true, 0));
}

#[test]
fn a_role_with_no_room_to_spill_is_warned_and_goes_on() {
    let mut job = nearly_full(9);
    assert_eq!(job.settle().findings(), ["Warn policies-full spec.access"]);
    assert!(job.is_ready() && !job.keys().contains(&"policy-2"));
    assert!(job.for_provider("policy").text(&["document"]).len() <= 6144);

    // What the claim asks for comes before what was added on its behalf.
    job.world.edit_spec(|spec| spec["access"]["read"][0] = "s3://acme-lake/orders-new/".into());
    job.end(JobState::Completed).params(json!({"run": 9}));
    assert_says(&documents(&job), "acme-lake/orders-new/*");
    assert_eq!(job.started(), ["job-run-9"]);
}

#[test]
fn a_run_of_provider_aws_with_spark_defaults_is_not_taken_for_edited_and_nothing_starts() {
    for settings in [json!({}), json!({"providers": {"jobs": "EMR"}})] {
        let mut job = saved(|_| {}).under(&settings);
        let run = job.resource("job-run-8")["spec"].clone();
        assert_says(
            job.resource("job-run-8").text(SUBMITTED),
            "--conf spark.speculation=true --verbose",
        );
        assert_eq!((job.settle().findings(), &job.resource("job-run-8")["spec"]), (vec![], &run));

        job.end(JobState::Completed).world.aws.forget_jobs();
        job.settle();
        assert_eq!((job.job_runs(), job.findings(), job.starts()), (vec![], vec![], 0));

        let edited = json!([{"classification": "spark-defaults", "properties": {"a": 2}}]);
        job.params(json!({"configurationOverrides": edited}));
        assert_eq!(job.findings(), ["Warn job-edited spec.jobParams"]);
        assert_eq!(job.params(json!({"run": 9})).started(), ["job-run-9"]);
        let overrides = &job.for_provider("job-run-9")["configurationOverrides"];
        assert_eq!(overrides["applicationConfiguration"][0]["properties"]["a"], "2");
    }
}
