//! `providers.jobs`, which says who gets a new run.

use function_emr_behaviour::claims::job::*;
use function_emr_behaviour::*;
use function_emr_preview::crossplane::Major;

const EMR: &str = "containers.emr.crossplane.io";
const CONTRIB: &str = "emrcontainers.aws.crossplane.io";

fn choosing(provider: &str) -> Value {
    json!({"providers": {"jobs": provider}})
}

/// The name of the CRD that the next reconcile requires, if it requires one.
fn required_crd(job: &Rig) -> Option<String> {
    let requirements = respond(&job.request()).requirements?;
    let mut all = requirements.resources.into_iter().chain(requirements.extra_resources);
    let (_, selector) = all.find(|(_, it)| it.kind == "CustomResourceDefinition")?;
    assert_eq!(selector.api_version, "apiextensions.k8s.io/v1");
    match selector.r#match? {
        proto::resource_selector::Match::MatchName(name) => Some(name),
        labels => panic!("{labels:?}"),
    }
}

#[test]
fn a_new_run_goes_to_provider_emr_unless_the_settings_say_otherwise() {
    for (settings, group) in
        [(json!({}), EMR), (choosing("EMR"), EMR), (choosing("Contrib"), CONTRIB)]
    {
        let mut job = Rig::job(json!({})).under(&settings);
        assert_eq!(job.start().resource("job-run").group(), group);
    }
}

#[test]
fn the_crd_is_required_only_for_a_run_to_start_and_without_a_choice() {
    for major in [Major::One, Major::Two] {
        let mut job = Rig::job(json!({}));
        job.world.set_major(major);
        assert_eq!(required_crd(&job), Some(format!("jobruns.{EMR}")));
        for provider in ["EMR", "Contrib"] {
            assert_eq!(required_crd(&job.clone().under(&choosing(provider))), None);
        }
        assert_eq!(required_crd(job.start()), None);
        assert!(required_crd(job.params(json!({"run": 2}))).is_some());
    }
}

#[test]
fn without_provider_emr_a_new_claim_gets_nothing_until_either_fix() {
    let fixes: [fn(&mut Rig); 2] = [
        |job| job.world.set_provider_emr_installed(true),
        |job| _ = job.settings(choosing("Contrib")),
    ];
    for fix in fixes {
        let mut job = Rig::job(json!({}));
        job.world.set_provider_emr_installed(false);
        job.assert_refused("missing-provider", "spec.jobParams.run");
        fix(&mut job);
        assert_eq!((job.start().starts(), job.findings()), (1, vec![]));
    }
}

#[test]
fn without_provider_emr_a_running_job_goes_on_and_only_the_next_is_held() {
    let mut job = contrib::running(json!({}));
    job.world.set_provider_emr_installed(false);
    job.world.set_settings(Some(&unrestricted_by_default(json!({}))));
    job.settle();
    assert_eq!((job.phase(), job.findings()), ("Running", vec![]));

    job.params(json!({"run": 2})).end(JobState::Completed);
    assert_eq!(job.findings(), ["Block missing-provider spec.jobParams.run"]);
    assert_eq!((job.keys(), job.runs()), (PREPARED.into(), vec!["1 COMPLETED".into()]));
}

#[test]
fn a_suspended_claim_is_prepared_without_provider_emr() {
    let mut job = Rig::job(json!({"jobParams": {"suspend": true}}));
    job.world.set_provider_emr_installed(false);
    assert_eq!((job.settle().findings(), job.keys()), (vec![], PREPARED.into()));
    job.params(json!({"suspend": false}));
    assert_eq!(job.findings(), ["Block missing-provider spec.jobParams.run"]);
}

#[test]
fn a_run_keeps_its_provider_is_not_taken_for_edited_and_the_next_one_waits_for_it() {
    let defaults = json!([{"classification": "spark-defaults", "properties": {"a": 1, "b": ""}}]);
    let params = json!({"configurationOverrides": defaults, "sparkConf": {"c": 2}});
    for (from, to, group) in [("Contrib", "EMR", EMR), ("EMR", "Contrib", CONTRIB)] {
        let mut job = Rig::job(json!({"jobParams": params})).under(&choosing(from));
        let before = job.start().specs();
        assert_eq!((job.settings(choosing(to)).specs(), job.findings()), (before, vec![]), "{to}");

        let mut ended = job.clone();
        assert_eq!(ended.end(JobState::Completed).findings(), NOTHING, "{to}");
        ended.world.delete_by_hand("job-run");
        ended.settle();
        assert_eq!((ended.job_runs(), ended.findings()), (vec![], vec![]), "{to}");

        assert_eq!(job.params(json!({"run": 2})).started(), ["job-run"]);
        assert_eq!(job.end(JobState::Completed).start().resource("job-run-2").group(), group);
        assert_eq!(job.started(), ["job-run", "job-run-2"]);
    }
}

#[test]
fn a_refused_run_is_mended_under_the_provider_that_it_has() {
    for (from, to, group) in [("Contrib", "EMR", CONTRIB), ("EMR", "Contrib", EMR)] {
        let mut job = Rig::job(json!({})).under(&choosing(from));
        job.refuse("job-run", "ValidationException").settings(choosing(to));
        job.params(json!({"release": "emr-7.6.0-latest"})).stop_refusing().start();
        assert_eq!((job.resource("job-run").group(), job.starts()), (group, 1));
        assert_eq!(job.for_provider("job-run")["releaseLabel"], "emr-7.6.0-latest");
    }
}

#[test]
fn what_provider_aws_cannot_send_names_provider_emr_and_holds_only_a_new_run() {
    let overrides = json!([{"classification": "emrfs-site", "properties": {"a": 1}}]);
    let finding = "unsupported-field spec.jobParams.configurationOverrides[0]";
    let mut job = contrib::running(json!({}));
    job.params(json!({"configurationOverrides": overrides}));
    assert_eq!(job.findings(), [format!("Warn {finding}")]);
    assert_says(job.message("Valid"), "`providers.jobs: EMR`");

    job.end(JobState::Completed).params(json!({"run": 2}));
    assert_eq!((job.findings(), job.starts()), (vec![format!("Block {finding}")], 1));
    assert_eq!((job.settings(choosing("EMR")).findings(), job.starts()), (vec![], 2));
}

#[test]
fn an_unknown_provider_holds_the_claim() {
    let mut job = Rig::job(json!({})).under(&choosing("Emr"));
    assert_eq!(job.settle().findings(), ["Block settings settings.providers.jobs"]);
    assert_eq!(job.keys(), NOTHING);
}
