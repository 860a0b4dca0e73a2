//! Steps that give their buckets one name.

use super::*;

fn lake(policy: &str) -> Rig {
    let config = json!({"resourceConfig": {"name": "sales-lake", "deletionPolicy": policy}});
    let mut rig = only("Bucket", config);
    let mut settings = settings();
    settings["guardrails"]["allow"][0]["bucketNames"] = json!(["sales-lake"]);
    assert!(rig.settings(settings).settle().is_ready());
    rig
}

/// The step `load` under another name, with the same spec.
fn renamed() -> Step {
    Step::named("load", "Bucket").with(json!({"name": "lake"}))
}

#[test]
fn a_rename_that_would_delete_the_bucket_under_its_new_owner_stops() {
    assert_fatal(lake("Delete").put_step(0, renamed()), "key-clash", "resources[load/s3-bucket]");
}

#[test]
fn an_orphaned_bucket_passes_to_the_renamed_step() {
    let mut rig = lake("Orphan");
    assert_eq!(rig.put_step(0, renamed()).settle().keys(), ["lake/s3-bucket"]);
    assert_eq!(rig.step("lake").status()["bucketName"], "sales-lake");
    assert_eq!(rig.world.aws.accepted("DeleteBucket").count(), 0);
}

#[test]
fn a_copy_of_the_step_stops_wherever_it_stands() {
    for policy in ["Delete", "Orphan"] {
        let (original, mut rig) = (Step::named("load", "Bucket"), lake(policy));
        assert_fatal(rig.put_step(1, renamed()), "key-clash", "`sales-lake`");
        assert_fatal(rig.put_step(0, renamed()).put_step(1, original), "key-clash", "`sales-lake`");
    }
}
