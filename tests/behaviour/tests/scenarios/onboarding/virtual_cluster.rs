//! `compose: VirtualCluster`.

use function_emr_preview::Files;

use super::*;

const KEYS: [&str; 3] = ["role", "role-binding", "virtual-cluster"];

fn cluster_composite() -> Value {
    let spec = json!({
        "compositionSelector": {"matchLabels": {"awsblueprints.io/type": "virtual-cluster"}},
        "eksClusterName": "data",
        "awsAccountID": null,
        "eksOIDC": null,
        "jobParams": null,
    });
    with(composite(), json!({"spec": spec}))
}

fn claim(spec: Value) -> Rig {
    Rig::of(&with(cluster_composite(), json!({"spec": spec})), Files::default())
}

fn ready(spec: Value) -> Rig {
    let mut claim = claim(spec);
    assert!(claim.settle().is_ready(), "{:#}", claim.status());
    claim
}

#[test]
fn the_role_comes_first_then_its_binding_then_the_cluster_then_the_status() {
    let mut claim = claim(json!({}));
    for count in 1..=3 {
        claim.reconcile();
        claim.reconcile();
        assert_eq!(claim.keys(), KEYS[..count]);
        assert_eq!((claim.is_ready(), claim.status().get("virtualClusterId")), (false, None));
        claim.world.provide_all();
    }
    assert!(claim.settle().is_ready());
    let id = claim.world.aws.virtual_clusters.keys().next().unwrap();
    assert_eq!(claim.status()["virtualClusterId"], *id);
    assert_eq!((claim.findings(), claim.events(Severity::Warning)), (vec![], vec![]));
}

#[test]
fn emr_gets_the_current_rules_in_the_claims_namespace() {
    let claim = ready(json!({}));
    let [role, binding] = ["role", "role-binding"].map(|key| &claim.for_provider(key)["manifest"]);
    let name = format!("emr-containers-{BASE}");
    assert_eq!(made(&claim), ["Role", "RoleBinding"].map(|kind| format!("{kind} sales/{name}")));
    assert_eq!(binding["roleRef"]["name"], name);
    let names = [format!("{BASE}-role"), format!("{BASE}-role-binding"), BASE.to_owned()];
    assert_eq!(KEYS.map(|key| claim.resource(key).name()), names);
    let user =
        json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": "emr-containers"});
    assert_eq!(binding["subjects"], json!([user]));

    let rule =
        |resource| role.list(&["rules"]).iter().find(|it| it["resources"] == json!([resource]));
    let verbs = json!(["create", "list", "delete", "patch", "deletecollection"]);
    assert_eq!(rule("persistentvolumeclaims").unwrap()["verbs"], verbs);
    assert_eq!(rule("ingresses").unwrap()["apiGroups"], json!(["extensions", "networking.k8s.io"]));
    assert_eq!(rule("secrets").unwrap()["verbs"], json!(["create", "patch", "delete", "watch"]));
}

#[test]
fn the_cluster_carries_the_claims_tags_under_the_platforms() {
    let tags = json!([{"key": "Team", "value": "sales"}, {"key": "ManagedBy", "value": "me"}]);
    let arn = "arn:aws:eks:eu-west-1:111122223333:cluster/data";
    let mut claim = claim(json!({"resourceConfig": {"tags": tags}, "eksClusterName": arn}));
    claim.settings(json!({"guardrails": {"tags": {"ManagedBy": "platform"}}}));
    let created = claim.world.aws.accepted("CreateVirtualCluster").next().unwrap();
    let expected = json!({
        "region": "eu-west-1",
        "containerProvider": {"id": "data", "type_": "EKS", "info": {"eksInfo": {"namespace": "sales"}}},
        "tags": {"ManagedBy": "platform", "Team": "sales"},
    });
    assert_eq!(created.object["spec"]["forProvider"], expected);
}

#[test]
fn a_second_claim_says_what_to_do_and_leaves_the_firsts_rbac_alone() {
    let first = ready(json!({}));
    let identity = json!({"metadata": {"name": "again-q8w3e", "uid": "0d9e8f7a"}});
    let mut second = Rig::of(&with(cluster_composite(), identity), Files::default());
    (second.world.aws, second.world.kubernetes) =
        (first.world.aws.clone(), first.world.kubernetes.clone());
    second.settle();
    let finding = "Warn provider-error resources[virtual-cluster]";
    assert_only_finding(&second, finding, "run jobs in that one and delete this claim");
    assert_eq!((second.is_ready(), made(&second).len()), (false, 4));

    KEYS.iter().for_each(|key| second.world.delete_by_hand(key));
    second.world.provide_all();
    assert_eq!(second.world.kubernetes.objects, first.world.kubernetes.objects);
    assert_eq!(second.world.aws.virtual_clusters, first.world.aws.virtual_clusters);
}

#[test]
fn a_cluster_that_emr_cannot_reach_is_explained_and_can_be_corrected() {
    let mut claim = claim(json!({"eksClusterName": "dtaa"}));
    claim.refuse("virtual-cluster", "ValidationException: Unauthorized to perform read namespace");
    let finding = "Warn provider-error resources[virtual-cluster]";
    assert_only_finding(&claim, finding, "API_AND_CONFIG_MAP");
    claim.refuse(
        "virtual-cluster",
        "AccessDeniedException: not authorized to perform: eks:DescribeAccessEntry",
    );
    assert_only_finding(&claim, finding, "`function-emr iam`");

    assert!(claim.edit(json!({"eksClusterName": "data"})).stop_refusing().is_ready());
    assert_eq!(claim.for_provider("virtual-cluster")["containerProvider"]["id"], "data");
}

#[test]
fn a_cluster_never_moves_and_nothing_goes_when_the_claim_turns_invalid() {
    for (edit, finding) in [
        (json!({"eksClusterName": "other"}), "Warn ignored-field spec.eksClusterName"),
        (
            json!({"resourceConfig": {"region": "us-east-1"}}),
            "Warn ignored-field spec.resourceConfig.region",
        ),
        (json!({"eksClusterName": null}), "Block invalid-field spec.eksClusterName"),
        (json!({"eksClusterName": "a b"}), "Block invalid-field spec.eksClusterName"),
        (json!({"jobParams": {"run": 2}}), "Warn ignored-field spec.jobParams"),
    ] {
        let mut claim = ready(json!({}));
        let before = (claim.specs(), claim.status()["virtualClusterId"].clone());
        assert_eq!(claim.edit(edit).findings(), [finding]);
        assert_eq!((claim.specs(), claim.status()["virtualClusterId"].clone()), before);
    }
}

#[test]
fn upstreams_objects_keep_their_names() {
    let renamed = |object: &Value| {
        let name = format!("orders-x7k2p-{}", object.key().len());
        let mut object = with(object.clone(), json!({"metadata": {"name": name}}));
        if object.kind() == "Object" {
            object["apiVersion"] = json!("kubernetes.crossplane.io/v1alpha1");
            let manifest = &mut object["spec"]["forProvider"]["manifest"];
            manifest["metadata"]["name"] = json!("emr-containers");
            if manifest.kind() == "Role" {
                manifest["rules"] = json!([]);
            } else {
                manifest["roleRef"]["name"] = json!("emr-containers");
            }
        }
        object
    };
    let old: Vec<_> = ready(json!({})).world.resources().map(renamed).collect();
    let files = Files { observed: documents(&old), ..Files::default() };
    let mut claim = Rig::of(&cluster_composite(), files);

    assert!(claim.settle().is_ready());
    assert_eq!(made(&claim), ["Role sales/emr-containers", "RoleBinding sales/emr-containers"]);
    assert!(old.iter().all(|object| claim.resource(object.key()).name() == object.name()));
    assert_eq!(claim.for_provider("role-binding")["manifest"]["roleRef"]["name"], "emr-containers");
    assert_eq!(claim.for_provider("role")["manifest"].list(&["rules"]).len(), 8);
    assert!(claim.world.aws.calls.is_empty(), "{:?}", claim.world.aws.calls);
}

#[test]
fn a_namespace_registers_only_on_the_eks_clusters_that_are_listed_for_it() {
    let listing = |name| json!({"guardrails": {"allow": [{"namespaces": ["sales"], "eksClusterNames": [name]}]}});
    let mut claim = claim(json!({}));
    assert_says(claim.settings(listing("other")).fatal().unwrap(), r#"eksClusterNames: ["data"]"#);
    assert_eq!(claim.keys(), NOTHING);
    assert!(claim.settings(listing("data")).is_ready());
}
