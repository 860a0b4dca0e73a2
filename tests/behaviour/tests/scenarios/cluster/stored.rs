//! The formats that users' clusters hold of an EMRCluster.
//!
//! A failure here means that an upgrade would rename, replace or rerun something. Mend the code:
//! neither these values nor `stored-v1.yaml` may change. The digests are `sha256sum`'s.

use std::sync::Arc;

use function_emr_preview::{Files, input};

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

const SAMPLE: &str = include_str!("stored-v1.yaml");
const LISTS: [&str; 2] = ["emr.fn.crossplane.io/launches", "emr.fn.crossplane.io/steps"];

/// The saved cluster, once `edit` has seen each of its objects.
fn saved(edit: impl Fn(&mut Value)) -> Rig {
    let mut observed = input::read("stored-v1.yaml", SAMPLE.as_bytes()).unwrap();
    observed.iter_mut().for_each(|document| edit(Arc::make_mut(&mut document.object)));
    let composite = Value::clone(&observed[0].object);
    Rig::of(&composite, Files { observed, ..Files::default() })
}

fn names(claim: &Rig) -> Vec<String> {
    let line = |key: &&str| format!("{key} {}", claim.resource(key).name().replace(BASE, "BASE"));
    claim.keys().iter().map(line).collect()
}

/// The ledger of launches, without the field that a launch gains once its Stack is seen again.
fn launches(claim: &Rig) -> Value {
    let mut ledger = claim.cluster_ledger("launches");
    ledger["launches"].as_array_mut().unwrap().iter_mut().for_each(|it| it.unset(&["stack"]));
    ledger
}

#[test]
fn a_version_1_cluster_opens_whole_and_nothing_is_called() {
    let before = saved(|_| {});
    let mut claim = before.clone();
    // It gains a watch, and the state that this reads.
    let (mut specs, mut status) = (claim.settle().specs(), before.status().clone());
    assert_eq!(
        specs.remove("watch-4").unwrap()["forProvider"]["clusterId"],
        status["cluster"]["id"]
    );
    status["cluster"]["state"] = "WAITING".into();
    // The sample has no Stack for the step `old`, so the model's EMR does not list it.
    status["steps"][2]["reason"] = "EMR does not say how it ended".into();
    assert_eq!(specs, before.specs());
    assert_eq!(names(&claim), [names(&before), vec!["watch-4 BASE-watch4".into()]].concat());
    assert_eq!(
        [launches(&claim), claim.cluster_ledger("steps")],
        [before.cluster_ledger("launches"), before.cluster_ledger("steps")]
    );
    for (field, value) in status.entries(&[]).filter(|(field, _)| *field != "conditions") {
        assert_eq!(claim.status()[field], *value, "{field}");
    }
    assert_eq!(claim.steps(), ["load Submitted", "broken Unknown", "old Submitted"]);
    assert_eq!(
        (claim.findings().len(), claim.world.aws.calls.len(), claim.is_ready()),
        (0, 0, true)
    );
}

#[test]
fn it_goes_on_from_where_it_was() {
    let mut claim = saved(|_| {});
    claim.edit(and(steps(&["old", "new"]), json!({"core": {"count": 5}})));
    assert_eq!(claim.findings(), NOTHING);
    (1..=5).for_each(|launch| _ = claim.edit(json!({"launch": launch})));
    let made: Vec<_> =
        claim.calls().into_iter().filter(|call| !call.starts_with("Delete")).collect();
    let expected = ["Update cluster-4", "Create step-4-new", "Create cluster-5"];
    assert_eq!(made, expected);
}

#[test]
fn each_copy_of_the_ledger_is_enough() {
    let without_status = saved(|object| object.unset(&["status"]));
    let without_annotations = saved(|object| {
        LISTS.iter().for_each(|list| object.unset(&["metadata", "annotations", list]))
    });
    let before = saved(|_| {});
    for mut claim in [without_status, without_annotations] {
        claim.reconcile();
        assert_eq!(claim.status()["launches"], before.status()["launches"]);
        assert_eq!(
            (claim.steps(), launches(&claim)),
            (before.steps(), before.cluster_ledger("launches"))
        );
    }
}

#[test]
fn a_damaged_or_newer_ledger_holds_the_claim_and_is_left_as_it_is() {
    for list in LISTS {
        for text in [r#"{"version":2,"launches":[]}"#, r#"{"version":1,"steps":[{}]}"#, "{"] {
            let mut claim = saved(|object| {
                if object.key() == LEDGER_KEY {
                    object.annotate(list, text);
                }
            });
            claim.edit(json!({"launch": 5}));
            let field = format!("resources[{LEDGER_KEY}].metadata.annotations[{list}]");
            assert_eq!(claim.findings(), [format!("Block invalid-field {field}")], "{text}");
            assert_eq!(
                (claim.resource(LEDGER_KEY).annotation(list), claim.calls().len()),
                (text, 0)
            );
        }
    }
}

#[test]
fn what_an_earlier_release_put_in_a_template_survives_an_edit() {
    let mut claim = saved(|object| {
        let older = r#"\"VisibleToAllUsers\": true, \"ReleaseLabel\""#;
        *object = object.to_string().replace(r#"\"ReleaseLabel\""#, older).parse().unwrap();
    });
    assert_eq!(claim.settle().calls(), NOTHING);
    assert_eq!(claim.edit(json!({"core": {"count": 5}})).calls(), ["Update cluster-4"]);
    assert_eq!(claim.deployed("cluster-4")["VisibleToAllUsers"], true);
}

#[test]
fn keys_names_and_fingerprints_are_these() {
    let claim = Rig::launched(steps(&["load"]));
    let expected = [
        "attachment-instance-policy BASE-instance-policy",
        "attachment-service-5bed913c3a0e BASE-service-5bed913c3a0e",
        "attachment-service-policy BASE-service-policy",
        "cluster-1 BASE-cluster1",
        "instance-policy BASE-instance",
        "instance-profile BASE-instance",
        "instance-role BASE-instance",
        "s3-bucket BASE",
        "s3-bucket-encryption BASE-encryption",
        "s3-bucket-ownership BASE-ownership",
        "s3-bucket-public-access BASE-public-access",
        "service-policy BASE-service",
        "service-role BASE-service",
        "step-1-load BASE-step1-606bae5c1d8c",
        "watch-1 BASE-watch1",
    ];
    assert_eq!(names(&claim), expected);
    assert_eq!(claim.for_provider("cluster-1")["name"], format!("{BASE}-cluster1"));
    let step = json!({"launch": 1, "name": "load", "id": claim.status()["steps"][0]["id"], "state": "Submitted", "fingerprint": "1a97"});
    assert_eq!(claim.cluster_ledger("steps"), json!({"version": 1, "steps": [step]}));
}

#[test]
fn a_stacks_name_in_aws_begins_with_a_letter() {
    let mut composite = composite();
    composite["metadata"]["name"] = "7-days".into();
    let claim = Rig::of(&composite, Files::default()).launch();
    assert_eq!(
        claim.for_provider("cluster-1")["name"],
        format!("emr-{}", claim.resource("cluster-1").name())
    );
}
