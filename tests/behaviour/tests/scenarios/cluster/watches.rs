//! What a claim learns from the ClusterWatch of each launch, and what it says without one.

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;
use function_emr_preview::SignedDuration;

const IDLE: &str =
    "Terminated according to the attached auto-termination policy after 60 idle seconds";

fn failed_to_start(reason: &str) -> String {
    format!(
        "ElasticMapReduce Cluster with Id j-2RYV6KI6D7IIU, is in state TERMINATED_WITH_ERRORS and \
         failed to stabilize due to the following reason: {reason}"
    )
}

#[test]
fn a_watch_comes_with_the_clusters_id_and_nothing_waits_for_it() {
    let mut claim = Rig::prepared().patched(steps(&["a"]));
    assert!(!claim.slow("cluster-1").settle().keys().contains(&"watch-1"));
    claim.world.aws.slow.clear();
    claim.until_emitted("watch-1").pause("watch-1", true).settle();
    assert_eq!((claim.is_ready(), claim.reason("Applied")), (true, "Applied"));
    assert_eq!(claim.status()["cluster"]["state"], "Unknown");

    claim.pause("watch-1", false).settle();
    let (cluster, step) = (&claim.status()["cluster"], &claim.status()["steps"][0]);
    let watched =
        json!({"region": "eu-west-1", "clusterId": cluster["id"], "stepIds": [step["id"]]});
    let spec = json!({"providerConfigRef": {"name": "default"}, "forProvider": watched});
    assert_eq!((&claim.resource("watch-1")["spec"], &cluster["state"]), (&spec, &json!("WAITING")));
    assert_eq!(claim.resource("watch-1").name(), format!("{BASE}-watch1"));
}

#[test]
fn a_state_that_passes_is_shown_and_never_stored() {
    let mut claim = Rig::launched(steps(&["a"]));
    let ledger = claim.resource(LEDGER_KEY).clone();
    claim.set_cluster_state("RUNNING").set_step("a", json!({"state": "RUNNING"})).settle();
    assert_eq!(claim.status()["cluster"]["state"], "RUNNING");
    assert_eq!((claim.steps(), claim.resource(LEDGER_KEY)), (vec!["a Running".into()], &ledger));

    claim.world.aws.refusals.insert("watch-1".into(), Refusal::Everything("no credentials".into()));
    assert_eq!(claim.settle().findings(), ["Warn provider-error resources[watch-1]"]);
    assert_eq!(claim.status()["cluster"]["state"], "Unknown");
    assert_eq!((claim.steps(), claim.is_ready()), (vec!["a Submitted".into()], true));
    assert_eq!(claim.events(Severity::Normal).len(), 2);
}

#[test]
fn a_cluster_that_ends_is_terminated_and_is_never_launched_again() {
    let mut claim = Rig::launched(and(steps(&["a"]), json!({"terminationProtection": true})));
    let id = claim.status()["cluster"]["id"].clone();
    claim.set_cluster_state("TERMINATING").settle();
    assert_eq!((claim.phase(), claim.is_ready()), ("Terminating", false));

    claim.world.aws.refusals.insert("watch-1".into(), Refusal::Everything("HTTP 503".into()));
    assert_eq!(claim.settle().phase(), "Terminating");

    claim.end_cluster("ALL_STEPS_COMPLETED", IDLE).stop_refusing();
    assert_eq!(claim.reconcile().outcome.unready, ["cluster-1"]);
    let reason = json!({"code": "ALL_STEPS_COMPLETED", "message": IDLE});
    let cluster = json!({
        "launch": 1, "id": id, "state": "TERMINATED", "stateChangeReason": reason, "terminated": true,
    });
    assert_eq!((claim.phase(), claim.is_ready()), ("Terminated", false));
    assert_eq!([&claim.status()["cluster"], &claim.status()["launches"][0]], [&cluster; 2]);
    let told = format!(
        "The cluster of launch 1 has ended. EMR says: {IDLE}. Set `spec.launch` to 2 to launch again."
    );
    assert_eq!(claim.events(Severity::Warning).iter().filter(|it| **it == told).count(), 1);

    // Neither an edit, nor a step, nor the loss of its stack leads to a call.
    let calls = claim.calls();
    claim.edit(and(steps(&["a", "b"]), json!({"core": {"count": 5}})));
    claim.delete_in_aws("cluster-1").world.drop_status(&Target::Composite);
    assert_eq!((claim.settle().calls(), &claim.status()["cluster"]), (calls, &cluster));
    assert_eq!(claim.steps(), ["a Cancelled", "b Waiting"]);
    assert!(!claim.keys().contains(&"watch-1"));

    // Its protection has ended with it.
    assert_eq!(claim.edit(json!({"launch": 2})).stacks(), ["cluster-2", "step-2-b"]);
    assert_eq!((claim.phase(), claim.findings()), ("Launched", vec![]));
}

#[test]
fn a_terminated_cluster_does_not_serve_while_the_next_one_starts() {
    let mut claim = Rig::launched(json!({}));
    claim.end_cluster("USER_REQUEST", "Terminated by user request").settle();
    claim.slow("cluster-2").edit(json!({"launch": 2}));
    assert_eq!(
        (claim.phase(), &claim.status()["cluster"]),
        ("Provisioning", &json!({"launch": 2}))
    );
}

#[test]
fn a_stack_that_is_made_anew_is_reported_with_its_new_id_and_takes_edits() {
    for is_end_seen_meanwhile in [false, true] {
        let mut claim = Rig::launched(json!({}));
        let old = claim.status()["cluster"]["id"].as_str().unwrap().to_owned();
        claim.end_cluster("USER_REQUEST", "Terminated by user request").delete_in_aws("cluster-1");
        if is_end_seen_meanwhile {
            assert_eq!(claim.slow("cluster-1").settle().phase(), "Terminated");
        }
        let new = claim.end_slow_calls().in_aws("cluster-1").unwrap().outputs["ClusterId"].clone();
        let cluster = &claim.status()["cluster"];
        assert_eq!((claim.phase(), cluster.text(&["id"])), ("Launched", new.as_str()));
        assert_eq!((cluster.text(&["state"]), cluster.get("terminated")), ("WAITING", None));
        let told = claim.events(Severity::Warning).pop().unwrap();
        assert_says(told, &format!("Cluster {new} takes the place of {old}"));
        claim.edit(json!({"core": {"count": 5}}));
        assert_eq!(claim.calls().last().unwrap(), "Update cluster-1");
    }
}

#[test]
fn each_step_shows_how_it_went_and_a_failure_is_one_event() {
    let mut claim = Rig::launched(steps(&["a", "b", "c", "d", "e"]));
    let log = "s3://sales-logs/j-1/steps/s-2/stderr.gz";
    claim.set_step("a", json!({"state": "COMPLETED"}));
    claim.set_step("b", json!({"state": "FAILED", "reason": "Unknown Error.", "logFile": log}));
    claim.set_step("c", json!({"state": "CANCELLED", "reason": "Job terminated"}));
    claim.set_step("d", json!({"state": "INTERRUPTED"})).settle();
    let states = ["a Completed", "b Failed", "c Cancelled", "d Failed", "e Submitted"];
    assert_eq!((claim.steps(), claim.is_ready()), (states.map(Into::into).into(), true));
    let failed = claim.status()["steps"][1].clone();
    assert_eq!((failed.text(&["reason"]), failed.text(&["logFile"])), ("Unknown Error.", log));
    let warnings = claim.events(Severity::Warning);
    assert_eq!(warnings.len(), 3);
    assert_says(warnings[0], &format!("failed: Unknown Error. Its log is `{log}`."));

    // A failure holds back nothing, and is remembered without the watch or the status.
    assert_eq!(claim.edit(steps(&["b", "f"])).steps()[..2], ["b Failed", "f Submitted"]);
    assert_eq!(claim.edit(json!({"launch": 2})).status()["steps"][0]["logFile"], log);
    claim.world.drop_status(&Target::Composite);
    assert_eq!(claim.settle().steps()[0], "b Failed");
    assert_eq!(claim.events(Severity::Warning).len(), 3);
}

#[test]
fn an_outcome_is_stored_where_an_earlier_release_passes_over_it() {
    let mut claim = Rig::launched(steps(&["a"]));
    let mut stored = claim.cluster_ledger("steps");
    claim
        .set_step("a", json!({"state": "FAILED", "reason": "No.", "logFile": "s3://a/b"}))
        .settle();
    stored["steps"][0]["outcome"] = "Failed".into();
    assert_eq!(claim.cluster_ledger("steps"), stored);
}

#[test]
fn a_step_that_emr_does_not_list_is_never_given_an_outcome() {
    let mut claim = Rig::launched(steps(&["a"]));
    claim.world.aws.clusters.values_mut().for_each(|cluster| cluster.steps.clear());
    claim.end_cluster("USER_REQUEST", "Terminated by user request").settle();
    assert_eq!(
        (claim.steps(), claim.keys().contains(&"watch-1")),
        (vec!["a Submitted".into()], false)
    );
    assert_says(claim.status()["steps"][0].text(&["reason"]), "does not say");
    assert_says(claim.events(Severity::Warning).last().unwrap(), "may have run: EMR does not say");
}

#[test]
fn without_provider_emr_the_claim_goes_ahead_and_says_what_it_cannot_tell() {
    // The setting speaks only for JobRuns, and an older provider-emr has no other kind.
    let mut claim = Rig::prepared().patched(steps(&["a"]));
    claim.world.set_provider_emr_installed(false);
    claim.settings(json!({"providers": {"jobs": "EMR"}})).settle();
    assert_eq!(claim.findings(), ["Warn unwatched-cluster resources[watch-1]"]);
    assert_says(claim.message("Valid"), "provider-emr is not installed");
    assert_eq!((claim.is_ready(), claim.keys().contains(&"watch-1")), (true, false));
    assert_eq!(claim.status()["cluster"]["state"], "Unknown");

    claim.world.set_provider_emr_installed(true);
    assert_eq!(claim.settle().findings(), NOTHING);
    assert_eq!(claim.status()["cluster"]["state"], "WAITING");
}

#[test]
fn a_watch_that_nobody_answers_gets_a_warning_after_two_minutes() {
    let mut claim = Rig::prepared();
    claim.until_emitted("watch-1");
    let made = claim.world.clock.now().to_string();
    claim.edit_by_hand("watch-1", json!({"metadata": {"creationTimestamp": made}})).reconcile();
    assert_eq!(claim.findings(), NOTHING);
    claim.world.clock.advance(SignedDuration::from_mins(2));
    claim.reconcile();
    assert_eq!(claim.findings(), ["Warn unwatched-cluster resources[watch-1]"]);
    assert_says(claim.message("Valid"), "check that it is running");
}

#[test]
fn a_report_on_another_cluster_says_nothing_of_this_one() {
    let mut claim = Rig::launched(json!({}));
    let other = json!({"id": "j-OTHER", "state": "TERMINATED"});
    claim.edit_by_hand("watch-1", json!({"status": {"atProvider": other}})).reconcile();
    assert_eq!(
        (claim.phase(), claim.status()["cluster"].text(&["state"])),
        ("Launched", "Unknown")
    );
}

#[test]
fn a_held_claim_still_learns_of_its_clusters_end() {
    let mut claim = Rig::launched(json!({}));
    claim
        .edit(json!({"subnetIds": 7}))
        .end_cluster("INSTANCE_FAILURE", "All slaves were terminated");
    assert_eq!(claim.settle().phase(), "Terminated");
    assert_eq!(claim.status()["cluster"]["state"], "TERMINATED_WITH_ERRORS");
}

#[test]
fn emrs_reason_for_a_failed_start_points_to_the_field() {
    let on = "On the master instance (i-0abc),";
    let log = format!("`s3://{BASE}/logs/j-2RYV6KI6D7IIU/node/i-0abc/bootstrap-actions/1/`");
    let download = "Master instance (i-0abc) failed attempting to download bootstrap action 1 file";
    for (reason, hint) in [
        (
            format!("{on} bootstrap action 1 returned a non-zero return code"),
            format!("That is `spec.bootstrapActions[0]`, whose output is in {log}."),
        ),
        (format!("{on} bootstrap action 2 returned 1"), "in `spec.configurations`.".into()),
        (format!("{on} application provisioning failed"), "in `spec.configurations`.".into()),
        (download.into(), "`spec.bootstrapActions[0].path`".into()),
    ] {
        let new = Rig::prepared().patched(json!({"bootstrapActions": [{"path": "file:///a"}]}));

        let mut watched = new.clone();
        watched.world.aws.add_cluster("j-2RYV6KI6D7IIU");
        watched.world.aws.end_cluster("j-2RYV6KI6D7IIU", "BOOTSTRAP_FAILURE", &reason);
        watched.roll_back("cluster-1", &failed_to_start("{}")).settle();
        assert_eq!(watched.status()["cluster"]["stateChangeReason"]["message"], reason);
        assert_eq!((watched.phase(), watched.status()["cluster"].get("id")), ("Failed", None));
        assert_says(watched.message("Provisioned"), &format!("EMR says: {reason}."));
        assert_says(watched.message("Provisioned"), &hint);

        // CloudFormation quotes the reason too.
        let mut unwatched = new;
        unwatched.world.set_provider_emr_installed(false);
        unwatched.roll_back("cluster-1", &failed_to_start(&reason)).settle();
        assert_says(&unwatched.events(Severity::Warning).concat(), &hint);
    }
}

#[test]
fn a_restore_does_not_wait_for_a_watch() {
    let mut claim = Rig::launched(json!({}));
    let mut backup = claim.world.back_up();
    claim.world.restore_composite(&backup);
    for key in backup.keys().iter().filter(|key| *key != "watch-1") {
        claim.world.restore_resource(&mut backup, key);
    }
    assert_eq!(claim.settle().status()["cluster"]["state"], "WAITING");
}

#[test]
fn an_id_that_the_claim_has_put_in_an_error_is_not_watched() {
    let theirs = failed_to_start("");
    let mut claim = Rig::prepared().patched(json!({"keyName": theirs}));
    claim.world.aws.add_cluster("j-2RYV6KI6D7IIU");
    claim.roll_back("cluster-1", &format!("The key pair '{theirs}' does not exist")).settle();
    assert_eq!((claim.phase(), claim.keys().contains(&"watch-1")), ("Failed", false));
}
