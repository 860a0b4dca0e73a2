//! What each of the four kinds composes.

use std::collections::BTreeSet;

use function_emr_behaviour::claims::{cluster, pipeline};

use super::*;

fn groups(rig: &Rig) -> Vec<&str> {
    BTreeSet::from_iter(rig.world.resources().map(Object::group)).into_iter().collect()
}

fn onboarding() -> Rig {
    let claim =
        spark::composite("EMRVirtualCluster", ("sales", "emr"), json!({"eksClusterName": "data"}));
    let mut rig = Rig::namespaced(&namespaced::of(claim));
    rig.world.set_others([]);
    rig
}

#[test]
fn a_job_has_namespaced_resources_whichever_providers_the_settings_choose() {
    let mut rig = Rig::namespaced_job(json!({}));
    rig.configure(json!({"providers": {"aws": "Contrib", "jobs": "Contrib"}})).start();
    let expected =
        ["containers.emr.m.crossplane.io", "iam.aws.m.upbound.io", "s3.aws.m.upbound.io"];
    assert_eq!(groups(&rig), expected);
    for object in rig.world.resources() {
        assert_eq!(object.namespace(), "sales");
        assert!(object.name().starts_with(BASE), "{}", object.name());
        assert_eq!(object["spec"].get("deletionPolicy"), None);
        let config = match object.kind() {
            "JobRun" => json!({"name": "default"}),
            _ => json!({"kind": "ClusterProviderConfig", "name": "default"}),
        };
        assert_eq!(object["spec"]["providerConfigRef"], config);
    }
}

#[test]
fn deleting_a_jobs_resources_cancels_its_run_removes_its_role_and_keeps_its_bucket() {
    let mut rig = Rig::namespaced_job(json!({})).start().clone();
    rig.world.paths().iter().for_each(|key| rig.world.delete_by_hand(key));
    while rig.world.provide_all() | rig.world.aws.advance_jobs() {}
    assert_eq!((rig.cancellations(), rig.world.resources().count()), (1, 0));
    let aws = &rig.world.aws;
    assert_eq!((aws.roles.len(), aws.policies.len()), (0, 0));
    assert_eq!(
        (Vec::from_iter(aws.buckets.keys()), aws.bucket_settings.len()),
        (vec![&BASE.into()], 3)
    );
}

#[test]
fn without_a_chosen_provider_a_job_looks_for_the_namespaced_crd() {
    let mut rig = Rig::namespaced_job(json!({}));
    rig.configure(json!({"providers": null}));
    let required = respond(&rig.request()).requirements.unwrap().resources;
    assert!(
        required.contains_key("job-provider/jobruns.containers.emr.m.crossplane.io"),
        "{required:?}"
    );
    rig.world.set_provider_emr_installed(false);
    assert_eq!(rig.settle().problems(), ["missing-provider spec.run"]);
}

#[test]
fn a_virtual_cluster_waits_for_a_binding_of_emr_in_its_own_namespace() {
    let mut rig = onboarding();
    assert_eq!(rig.waves(), ["role-binding", "virtual-cluster"]);
    let binding = rig.resource("role-binding");
    assert_eq!((binding.kind(), binding.namespace()), ("RoleBinding", "sales"));
    assert_eq!(binding["roleRef"]["name"], "function-emr-emr-containers");
    assert_eq!(binding["subjects"][0]["name"], "emr-containers");
    let provider =
        json!({"id": "data", "type": "EKS", "info": {"eksInfo": {"namespace": "sales"}}});
    assert_eq!(rig.for_provider("virtual-cluster")["containerProvider"], provider);
    assert!(rig.settle().is_ready());
    assert!(rig.world.aws.virtual_clusters.contains_key(rig.status_text("virtualClusterId")));
}

#[test]
fn a_binding_that_could_not_be_applied_is_not_taken_for_a_restore() {
    let mut rig = onboarding();
    rig.reconcile();
    rig.world.delete_by_hand("role-binding");
    rig.world.drop_status(&Target::Composite);
    assert!(rig.settle().is_ready(), "{:?}", rig.problems());
}

#[test]
fn a_job_finds_only_a_virtual_cluster_of_its_own_family_and_names_the_other_by_id() {
    let mut rig = Rig::namespaced_job(json!({}));
    let claims = json!({"metadata": {"annotations": {"crossplane.io/external-name": "vc2"}}});
    rig.world.set_others([and(spark::virtual_cluster(), claims)]);
    assert_says(
        rig.settle().message("Provisioned"),
        "an EMRVirtualCluster of `emr.m.crossplane.io`",
    );
    assert_eq!(rig.starts(), 0);
    rig.patch(json!({"virtualClusterId": "vc2"})).start();

    let mut claim = Rig::spark_job(json!({}));
    claim.world.set_others([namespaced::virtual_cluster()]);
    assert_says(claim.settle().message("Provisioned"), "has no virtual cluster");
}

#[test]
fn a_protected_cluster_and_all_that_it_uses_outlive_their_objects() {
    let spec = json!({"terminationProtection": true});
    let mut rig = Rig::namespaced(&namespaced::of(cluster::composite())).patched(spec);
    assert!(rig.settings(pipeline::settings()).is_ready(), "{:?}", rig.problems());
    let expected = [
        "cloudformation.aws.m.upbound.io",
        "containers.emr.m.crossplane.io",
        "iam.aws.m.upbound.io",
        "s3.aws.m.upbound.io",
    ];
    assert_eq!(groups(&rig), expected);
    let calls = rig.world.aws.calls.len();
    rig.world.paths().iter().for_each(|key| rig.world.delete_by_hand(key));
    rig.world.provide_all();
    assert_eq!((rig.world.resources().count(), rig.world.aws.calls.len()), (0, calls));
}

#[test]
fn a_claims_composite_that_a_file_gives_a_namespace_keeps_its_kinds_and_names() {
    let stray = and(spark::job_composite(), json!({"metadata": {"namespace": "sales"}}));
    assert_eq!(
        Rig::on_platform(&stray).start().identities(),
        Rig::spark_running(json!({})).identities()
    );
}

#[test]
fn a_restored_job_waits_for_its_run_and_starts_no_second() {
    let mut rig = Rig::namespaced_job(json!({})).start().clone();
    let (names, mut backup) = (rig.identities(), rig.world.back_up());
    rig.world.restore_composite(&backup);
    assert_says(rig.settle().fatal().unwrap(), "spec.crossplane.resourceRefs");
    backup.keys().iter().for_each(|key| rig.world.restore_resource(&mut backup, key));
    assert_eq!((rig.settle().identities(), rig.starts()), (names, 1));
}
