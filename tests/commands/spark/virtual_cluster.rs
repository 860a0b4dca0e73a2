//! An EMRVirtualCluster, and the claims beside it.

use super::*;

const NEW: &str = "<virtual cluster ID from AWS>";

fn cluster(more: &str) -> String {
    claim("EMRVirtualCluster", "emr", &format!("eksClusterName: data\n{more}"))
}

#[test]
fn it_serves_the_jobs_and_roles_of_its_own_namespace() {
    let beside = |other: &str| last_plan(&format!("{}---\n{other}", cluster("")), &[]).1;
    let own = beside(&job(""));
    assert_eq!(request(&own)["virtualClusterId"], NEW);
    assert_says(&own["notes"].to_string(), &["the EMRVirtualCluster `emr` at <stdin>:1:1"]);
    assert_eq!(beside(&claim("SparkRole", "shared", "{}"))["status"]["virtualClusterId"], NEW);

    let other = beside(&job("").replace("namespace: sales", "namespace: hr"));
    assert_eq!(request(&other)["virtualClusterId"], "<the namespace's own, from the cluster>");
}

#[test]
fn one_in_another_region_leaves_the_job_waiting() {
    let (_, plan) = last_plan(&format!("{}---\n{}", cluster("region: us-east-1"), job("")), &[]);
    assert_eq!(submissions(&plan).len(), 0);
    assert_says(&plan["status"].to_string(), &["has no virtual cluster in eu-west-1"]);
}

#[test]
fn one_that_exists_already_gives_its_real_id_once() {
    let world = applied(&cluster(""));
    let claims = format!("{}---\n{}", cluster(""), job(""));
    let (status, plan) = last_plan(&claims, &["--observed", export(&world).path()]);
    let id = world.composite().at(&["status", "virtualClusterId"]);
    assert_eq!((status, &request(&plan)["virtualClusterId"]), (0, id), "{plan:#}");
}

#[test]
fn render_marks_the_id_that_aws_has_yet_to_give() {
    let job = job("roleArn: arn:aws:iam::111122223333:role/existing");
    let output = under_settings("render", &format!("{}---\n{job}", cluster("")), &[]);
    let job_run = output.documents().pop().unwrap();
    assert_eq!(job_run["spec"]["forProvider"]["virtualClusterId"], NEW, "{output:?}");
}

#[test]
fn two_for_one_namespace_clash_though_only_one_names_the_default_region() {
    let second = cluster("region: eu-west-1").replace("name: emr", "name: second");
    let output = under_settings("plan", &format!("{}---\n{second}", cluster("")), &[]);
    assert_eq!(output.status, 2, "{output:?}");
    assert_says(&output.stderr, &["already gets a virtual cluster on `data` at <stdin>:4:3"]);
}

#[test]
fn rbac_covers_its_role_and_binding() {
    let composition = "package/configuration/emr-virtual-cluster.composition.yaml";
    let output = run(&["rbac", composition, "--settings", "-"], SETTINGS);
    assert_eq!(output.status, 0, "{output:?}");
    assert_says(&output.stdout, &["- rolebindings\n", "- pods\n"]);
}
