//! An EMRVirtualCluster, which is the virtual cluster of `onboarding` under a claim of its own.

use super::*;

fn cluster(spec: Value) -> Value {
    let spec = and(json!({"eksClusterName": "data"}), spec);
    composite("EMRVirtualCluster", ("sales", "emr"), spec)
}

#[test]
fn it_takes_the_platforms_region_and_a_map_of_tags() {
    let mut claim = Rig::on_platform(&cluster(json!({"tags": {"Team": "sales"}})));
    assert_eq!(claim.waves(), ["role", "role-binding", "virtual-cluster"]);
    let expected = json!({
        "region": "eu-west-1",
        "containerProvider": {"id": "data", "type_": "EKS", "info": {"eksInfo": {"namespace": "sales"}}},
        "tags": {"Team": "sales"},
    });
    let (id, made) = claim.settle().world.aws.virtual_clusters.first_key_value().unwrap();
    assert_eq!(**made, expected);
    let id = id.clone();
    assert_eq!((claim.status_text("virtualClusterId"), claim.is_ready()), (&*id, true));
}

#[test]
fn the_namespaces_job_and_role_find_it() {
    for claim in [job_composite(), role_composite("sales", "shared")] {
        let mut rig = Rig::on_platform(&claim);
        rig.world.set_others([]);
        assert_eq!(rig.settle().status().get("virtualClusterId"), None);
        rig.beside(&cluster(json!({})));
        let id = rig.world.aws.virtual_clusters.keys().next().unwrap();
        assert_eq!((rig.status_text("virtualClusterId"), rig.is_ready()), (&**id, true));
    }
}

#[test]
fn each_mistake_names_a_field_that_this_claim_has() {
    for (spec, finding) in [
        (json!({"eksClusterName": "other"}), "not-allowed spec.eksClusterName"),
        (json!({"providerConfigName": "prod"}), "not-allowed spec.providerConfigName"),
        (json!({"region": "Ireland"}), "invalid-field spec.region"),
    ] {
        assert_eq!(refusals(&mut Rig::on_platform(&cluster(spec))), [finding]);
    }
}
