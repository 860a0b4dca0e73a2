//! Other steps' keys that resemble those of a step without a name.

use function_emr_behaviour::claims::cluster;

use super::*;

/// Each blueprint with open-ended keys, and keys of that form which it does not want.
const RESEMBLING: [(&str, &[&str]); 5] = [
    (
        "SparkJob",
        &[
            "policy-2",
            "attachment-policy-2",
            "attachment-0123456789ab",
            "run-7",
            "tick-1704070800",
            "request-1704070800",
            "restart-1-run-1",
            "backfill-1-1701396000",
        ],
    ),
    ("SparkRole", &["policy-2", "attachment-policy-2", "attachment-0123456789ab"]),
    ("JobRun", &["resource-quota", "policy-2", "attachment-policy-2", "job-run-7"]),
    ("IRSA", &["attachment-0123456789ab"]),
    ("Cluster", &["cluster-7", "step-1-notes", "instance-policy-2", "attachment-service-policy-2"]),
];

fn policy(name: &str) -> Value {
    let document = json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::hr-payroll/*"]}]});
    json!({
        "apiVersion": "iam.aws.crossplane.io/v1beta1",
        "kind": "Policy",
        "metadata": {"name": name},
        "spec": {"forProvider": {"name": name, "document": document.to_string()}},
    })
}

fn object(name: &str) -> Value {
    let manifest = json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": name, "namespace": "sales"}});
    json!({
        "apiVersion": "kubernetes.crossplane.io/v1alpha2",
        "kind": "Object",
        "metadata": {"name": name},
        "spec": {"forProvider": {"manifest": manifest}},
    })
}

/// Our unnamed step after the other, and before it.
fn in_both_orders(compose: &str, spec: &Value, theirs: &Step) -> [Rig; 2] {
    let ours = Step::unnamed(compose);
    [[theirs.clone(), ours.clone()], [ours, theirs.clone()]]
        .map(|steps| Rig::with_steps(spec.clone(), steps))
}

#[test]
fn such_a_resource_is_left_to_its_step_whatever_its_kind() {
    for (compose, keys) in RESEMBLING {
        let mut alone = Rig::with_steps(spec_of(compose), [Step::unnamed(compose)]);
        alone.settle_running();
        for manifest in [policy as fn(&str) -> Value, object] {
            let theirs = Step::other(move |turn| {
                turn.desired
                    .resources
                    .extend(keys.iter().map(|key| ((*key).to_owned(), resource(&manifest(key)))));
            });
            for mut rig in in_both_orders(compose, &spec_of(compose), &theirs) {
                let mut specs = rig.settle_running().specs();
                assert!(
                    keys.iter().all(|key| specs.remove(*key).is_some()),
                    "{compose}: {:?}",
                    rig.fatal()
                );
                assert_eq!(
                    (specs, rig.fatal(), rig.phase()),
                    (alone.specs(), None, alone.phase()),
                    "{compose}"
                );
                assert_eq!(
                    (rig.reason("Valid"), rig.condition("Provisioned"), deleted(&rig)),
                    ("NoFindings", "True", vec![])
                );

                // The step does not keep it alive either.
                rig.pipeline.steps = vec![Step::unnamed(compose)];
                assert_eq!(rig.settle().specs(), alone.specs(), "{compose}");
            }
        }
    }
}

#[test]
fn the_name_that_crossplane_generates_is_not_taken_for_ours() {
    let mut unnamed = policy("theirs");
    unnamed.unset(&["metadata"]);
    for mut rig in in_both_orders(
        "SparkJob",
        &spec_of("SparkJob"),
        &Step::composing("policy-2", unnamed.clone()),
    ) {
        assert!(rig.start().resource("policy-2").name().starts_with("orders-x7k2p-"));
        assert!(
            rig.document("policy-2").contains("hr-payroll")
                && !rig.granted().contains("hr-payroll")
        );
    }
}

#[test]
fn it_is_a_key_clash_once_the_step_wants_that_very_key() {
    let folders = Vec::from_iter((0..40).map(|n| format!("s3://sales-{n}/{}/", "p".repeat(90))));
    let table = [
        ("SparkJob", "run-2", json!({"run": 2})),
        ("SparkRole", "policy-2", json!({"access": {"read": folders}})),
        ("JobRun", "job-run-2", json!({"jobParams": {"run": 2}})),
        ("Cluster", "step-1-notes", cluster::steps(&["notes"])),
        ("Cluster", "cluster-2", json!({"launch": 2})),
    ];
    for (compose, key, change) in table {
        for mut rig in
            in_both_orders(compose, &spec_of(compose), &Step::composing(key, policy("theirs")))
        {
            assert_eq!(rig.settle_running().complete_jobs().fatal(), None, "{key}");
            assert_fatal(rig.edit(change.clone()), "key-clash", &format!("resources[{key}]"));
            assert_eq!((rig.resource(key).name(), deleted(&rig)), ("theirs", vec![]), "{key}");
        }
    }
}

#[test]
fn another_steps_resource_under_a_fixed_key_is_a_key_clash_and_no_job_starts() {
    for (compose, key) in [
        ("SparkJob", "policy"),
        ("JobRun", "policy"),
        ("SparkRole", "policy"),
        ("SparkJob", "role"),
    ] {
        for mut rig in
            in_both_orders(compose, &spec_of(compose), &Step::composing(key, policy("theirs")))
        {
            assert_fatal(rig.settle(), "key-clash", &format!("resources[{key}]"));
            assert_eq!((rig.starts(), rig.attached()), (0, vec![]), "{compose} {key}");
        }
    }
}

#[test]
fn a_named_step_minds_none_of_these_keys() {
    let keys =
        ["role", "policy", "policy-2", "run-1", "s3-bucket", "load", "loader/role", "reload/role"];
    let theirs = Step::other(move |turn| {
        let name = |key: &str| key.replace('/', "-");
        turn.desired
            .resources
            .extend(keys.map(|key| (key.to_owned(), resource(&policy(&name(key))))));
    });
    for steps in [[theirs.clone(), Step::job("load")], [Step::job("load"), theirs.clone()]] {
        let mut rig = Rig::with_steps(json!({"load": job(json!({}))}), steps);
        rig.settle_running();
        assert_eq!((rig.fatal(), rig.step("load").phase()), (None, "Running"));
        assert_eq!((rig.step("load").findings(), rig.keys().len()), (vec![], keys.len() + 5));
    }
}

#[test]
fn a_key_that_begins_with_a_steps_name_is_not_for_others_to_use() {
    let earlier = |key| [Step::composing(key, policy("theirs")), Step::job("load")];
    let later = |key| [Step::job("load"), Step::composing(key, policy("theirs"))];
    let table = [
        ("load/policy", earlier("load/policy")),
        ("load/policy-2", earlier("load/policy-2")),
        ("load/notes", later("load/notes")),
    ];
    for (key, steps) in table {
        let mut rig = Rig::with_steps(json!({"load": job(json!({}))}), steps);
        assert_fatal(rig.settle(), "key-clash", &format!("resources[{key}]"));
        assert_eq!(rig.starts(), 0);
    }
}
