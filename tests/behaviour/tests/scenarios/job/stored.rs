//! The formats that users' clusters hold of an EMRContainer.
//!
//! A failure here means that an upgrade would rename, delete or rerun something. Fix the code:
//! neither these values nor `stored-v1.yaml` may change. The digests are `sha256sum`'s.

use function_emr_preview::{Files, input};

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;

const SAMPLE: &str = include_str!("stored-v1.yaml");

/// The saved cluster after the changelog's steps, once `edit` has seen each of its objects.
pub fn saved(edit: impl Fn(&mut Value)) -> Rig {
    let mut job = as_saved(edit);
    job.world.edit_spec(|spec| spec["jobParams"]["passOutputUri"] = true.into());
    job
}

fn as_saved(edit: impl Fn(&mut Value)) -> Rig {
    let mut observed = input::read("stored-v1.yaml", SAMPLE.as_bytes()).unwrap();
    observed.iter_mut().for_each(|document| edit(std::sync::Arc::make_mut(&mut document.object)));
    let composite = Value::clone(&observed[0].object);
    Rig::of(&composite, Files { observed, ..Files::default() })
}

fn with_ledger(text: &str) -> Rig {
    saved(|object| {
        if object.key() == "role" {
            object.annotate(LEDGER, text);
        }
    })
}

fn names(job: &Rig) -> Vec<String> {
    job.keys().iter().map(|key| format!("{key} {}", job.resource(key).name())).collect()
}

const RUNS: [&str; 5] = ["2 COMPLETED", "3 FAILED", "4 CANCELLED", "5 CANCELLED", "8 RUNNING"];

#[test]
fn a_version_1_cluster_opens_whole_and_nothing_is_rerun_renamed_or_deleted() {
    let before = saved(|_| {});
    let mut job = before.clone();
    job.settle();
    assert_eq!(job.keys().len(), 6);
    assert_eq!(names(&job), names(&before));
    // Its folder gains the two prefixes that Spark needs to open it, and nothing else changes.
    let mut specs = before.specs();
    let document = &mut specs.get_mut("policy").unwrap()["forProvider"]["document"];
    let prefixes = r#"["orders","orders/*","orders_$folder$"]"#;
    *document = document.text(&[]).replace(r#"["orders/*"]"#, prefixes).into();
    assert_eq!(job.specs(), specs);
    assert_eq!(job.ledger(), before.ledger());
    assert_eq!(job.runs(), RUNS);
    for (field, value) in before.status().entries(&[]).filter(|(field, _)| *field != "conditions") {
        assert_eq!(job.status()[field], *value, "{field}");
    }
    assert_eq!((job.findings().len(), job.world.aws.calls.len(), job.is_ready()), (0, 1, true));
}

#[test]
fn before_the_changelogs_steps_its_run_goes_on_and_the_next_is_held() {
    let mut job = as_saved(|_| {});
    assert!(job.settle().is_ready());
    assert_eq!(job.findings(), ["Warn output-argument spec.jobParams.passOutputUri"]);
    job.world.set_settings(Some(&json!({})));
    let before = job.specs();
    assert_eq!((job.settle().specs(), job.phase()), (before, "Running"));
    assert_says(job.message("Valid"), "`guardrails.unrestricted: true`");
    assert_eq!(job.end(JobState::Completed).params(json!({"run": 9})).started(), NOTHING);
}

#[test]
fn a_version_1_cluster_goes_on_from_where_it_was() {
    let mut job = saved(|_| {});
    assert_eq!(job.settle().end(JobState::Completed).findings(), NOTHING);
    job.params(json!({"maxAttempts": 3}));
    assert_eq!(job.findings(), ["Warn job-edited spec.jobParams.maxAttempts"]);
    for run in 1..=9 {
        job.params(json!({"run": run}));
    }
    assert_eq!(job.started(), ["job-run-9"]);
}

#[test]
fn each_version_1_copy_of_the_ledger_is_enough() {
    let without_status = saved(|object| object.unset(&["status"]));
    let without_annotation = saved(|object| object.unset(&["metadata", "annotations", LEDGER]));
    for mut job in [without_status, without_annotation] {
        job.reconcile();
        assert_eq!(job.status()["runs"], saved(|_| {}).status()["runs"]);
        assert_eq!(job.ledger().list(&["runs"]).len(), 5);
    }
}

#[test]
fn of_two_copies_the_one_that_is_further_on_wins() {
    let ledger = json!({"version": 1, "runs": [
        {"run": 2, "state": "RUNNING"}, {"run": 3}, {"run": 4, "state": "COMPLETED"}]});
    let mut job = with_ledger(&ledger.to_string());
    assert_eq!(job.settle().runs(), RUNS.map(|run| run.replace("4 CANCELLED", "4 COMPLETED")));
}

#[test]
fn a_damaged_or_newer_ledger_holds_the_claim_and_is_left_as_it_is() {
    for text in [
        r#"{"version":2,"runs":[]}"#,
        r#"{"version":1,"runs":[{"run":"#,
        "[]",
        r#"{"version":1,"runs":[{}]}"#,
    ] {
        let mut job = with_ledger(text);
        job.settle().end(JobState::Completed).params(json!({"run": 9}));
        let field = format!("resources[role].metadata.annotations[{LEDGER}]");
        assert_eq!(job.findings(), [format!("Block invalid-field {field}")], "{text}");
        assert_eq!(job.resource("role").annotation(LEDGER), text);
        assert!(!job.keys().contains(&"job-run-8"), "the provider would run it again one day");
        assert_eq!(job.runs().last().unwrap(), "8 COMPLETED");
        assert_eq!(job.started(), NOTHING);
    }
}

#[test]
fn the_ledger_is_written_as_the_page_shows_it() {
    let page = include_str!("../../../../../docs/reference/stored-state.md");
    let example = page.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(Rig::ended(JobState::Failed).ledger(), example.parse::<Value>().unwrap());
}

#[test]
fn keys_and_names_are_these() {
    let read: Vec<_> = (0..100).map(|n| format!("s3://acme-lake/{n:060}")).collect();
    let access = json!({"read": read, "policyArns": ["arn:aws:iam::111122223333:policy/shared"]});
    let mut job = Rig::job(json!({"access": access}));
    let shared = "arn:aws:iam::111122223333:policy/shared";
    job.world.aws.policies.insert(shared.into(), Default::default());
    job.settings(json!({"finishedRuns": "Keep"}))
        .end(JobState::Completed)
        .params(json!({"run": 2}));
    let names = names(&job);
    for expected in [
        "s3-bucket orders-x7k2p-b77a064776aa",
        "role orders-x7k2p-b77a064776aa",
        "policy orders-x7k2p-b77a064776aa",
        "policy-2 orders-x7k2p-b77a064776aa-2",
        "attachment-policy orders-x7k2p-b77a064776aa-policy",
        "attachment-policy-2 orders-x7k2p-b77a064776aa-policy-2",
        "attachment-99fc8820062b orders-x7k2p-b77a064776aa-99fc8820062b",
        "job-run orders-x7k2p-b77a064776aa-run1",
        "job-run-2 orders-x7k2p-b77a064776aa-run2",
    ] {
        assert!(names.contains(&expected.into()), "{expected} is not in {names:#?}");
    }
    let output = job.resource("job-run").annotation("emr.fn.crossplane.io/output");
    assert_eq!(output, "s3://orders-x7k2p-b77a064776aa/");
}

#[test]
fn an_objects_key_and_name_follow_its_entrys_name() {
    let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}});
    let kinds = json!([{"apiVersion": "v1", "kind": "ConfigMap"}]);
    let mut job = Rig::job(json!({"resources": [{"name": "orders", "manifest": manifest}]}));
    let allow = json!([{"namespaces": ["sales"], "kinds": kinds, "mode": "ReadWrite", "s3": ["s3://acme-code"],
        "awsAccountIDs": [ACCOUNT], "eksOIDCs": [ISSUER], "virtualClusterIds": ["vc1"]}]);
    job.world.set_settings(Some(&json!({"guardrails": {"allow": allow}})));
    let object = job.until_emitted("resource-orders").resource("resource-orders");
    assert_eq!(object.name(), "orders-x7k2p-b77a064776aa-edc5698a12ed");
}

#[test]
fn a_name_comes_from_the_composites_name_and_uid_and_fits_every_limit() {
    let uid = "6f1c2a9e-3b7d-4e58-9a40-d2c5b8e17f03";
    for (name, uid, base) in [
        ("orders-x7k2p", "0b9d4f6a-1c2e-4a7b-8d35-e6f0a1b2c3d4", "orders-x7k2p-6cd09064079b"),
        ("orders-x7k2p", "", "orders-x7k2p-4db6504e3dda"),
        ("sales.eu--daily", uid, "sales-eu-daily-3afa2424307f"),
        ("sthree-logs", uid, "emr-sthree-logs-61c06e8ef97e"),
        ("amzn-s3-demo-job", uid, "emr-amzn-s3-demo-job-842ef11d10d9"),
        (
            "nightly-customer-lifetime-value-for-every-region-x7k2p",
            uid,
            "nightly-customer-lifetime-value-for-22bd1fb01f23",
        ),
        (
            "nightly-customer-lifetime-value-model-x7k2p",
            uid,
            "nightly-customer-lifetime-value-mode-dc769176be5e",
        ),
    ] {
        let mut composite = composite();
        composite["metadata"] = json!({"name": name, "uid": uid});
        let mut job = Rig::of(&composite, Files::default());
        job.params(json!({"run": i32::MAX}));
        assert_eq!(job.resource("s3-bucket").name(), base);
        assert_eq!(job.resource("job-run-2147483647").name(), format!("{base}-run2147483647"));
        assert!(job.world.resources().all(|object| object.name().len() <= 63));
    }
}

#[test]
fn an_observed_name_wins_over_the_derived_one() {
    let mut job = saved(|object| {
        *object = object.to_string().replace(BASE, "made-by-hand").parse().unwrap();
    });
    let before = names(&job);
    assert_eq!(names(job.settle()), before);
    job.end(JobState::Completed).params(json!({"run": 9}));
    let role = format!("arn:aws:iam::{ACCOUNT}:role/made-by-hand");
    assert_eq!(job.for_provider("job-run-9")["executionRoleArn"], role);
    assert_eq!(job.driver("job-run-9")["entryPointArguments"][0], "s3://made-by-hand/job_output");
}
