//! No name, label, annotation or reference lets a namespace use or take over another's role.

use std::collections::BTreeSet;

use super::*;

const HR_ROLE: &str = "arn:aws:iam::111122223333:role/prod_hr_shared";

fn labelled(composite: Value, namespace: &str) -> Value {
    let labels =
        json!({"crossplane.io/claim-namespace": namespace, "crossplane.io/claim-name": "shared"});
    and(composite, json!({"metadata": {"labels": labels}}))
}

/// A SparkRole with no access, which any namespace may have.
fn bare_role(namespace: &str, name: &str) -> Rig {
    Rig::on_platform(&composite("SparkRole", (namespace, name), json!({})))
}

fn roles(rig: &Rig) -> Vec<&str> {
    rig.world.aws.roles.keys().map(String::as_str).collect()
}

#[test]
fn a_reference_goes_by_claim_ref_and_never_by_a_label_or_a_name() {
    let mut unclaimed = labelled(role_composite("hr", "shared"), "sales");
    patch(
        &mut unclaimed,
        &json!({"metadata": {"name": "shared"}, "spec": {"claimRef": null, "access": null}}),
    );
    for other in [labelled(role_composite("hr", "shared"), "sales"), unclaimed] {
        let mut job = Rig::spark_job(as_shared());
        job.beside(&other);
        assert_eq!((roles(&job).len(), job.starts()), (1, 0));
        assert_says(job.message("Provisioned"), "no SparkRole `shared`");
    }
}

#[test]
fn a_jobs_own_labels_do_not_move_it_to_another_namespace() {
    let mut job = Rig::on_platform(&labelled(job_composite(), "hr")).patched(as_shared());
    job.beside(&role_composite("hr", "shared"));
    assert_eq!((roles(&job), job.starts()), (vec!["prod_hr_shared"], 0));
    job.beside(&shared_role(json!({})));
    assert_eq!(sent(&job)["executionRoleArn"], SHARED_ROLE);
}

#[test]
fn a_reference_cannot_name_a_namespace() {
    let mut job = Rig::spark_job(and(json!({"run": 0}), as_shared()));
    job.beside(&role_composite("hr", "shared"));
    for reference in [
        json!({"name": "shared", "namespace": "hr"}),
        json!({"name": "hr/shared"}),
        json!({"name": "shared.hr"}),
        json!({"name": "shared-hr"}),
        json!({"name": "prod_hr_shared"}),
        json!({"name": "*"}),
    ] {
        assert_eq!(
            job.clone().edit(json!({"run": 1, "roleRef": reference})).keys(),
            NOTHING,
            "{reference}"
        );
    }
}

#[test]
fn no_label_or_external_name_makes_a_claim_adopt_anothers_role() {
    let annotations = json!({"crossplane.io/external-name": "prod_hr_shared"});
    for (claim, own) in
        [(role_composite("sales", "shared"), "prod_sales_shared"), (job_composite(), BASE)]
    {
        let mut rig = Rig::on_platform(&role_composite("hr", "shared"));
        let before = rig.settle().world.aws.roles["prod_hr_shared"].clone();
        rig.beside(&and(labelled(claim, "hr"), json!({"metadata": {"annotations": annotations}})));
        assert_eq!(BTreeSet::from_iter(roles(&rig)), ["prod_hr_shared", own].into());
        assert_eq!(rig.world.aws.roles["prod_hr_shared"], before);
        assert_eq!(
            rig.world.aws.attachments.iter().filter(|(role, _)| role == "prod_hr_shared").count(),
            1
        );
    }
}

#[test]
fn names_that_read_alike_make_different_roles() {
    let claims =
        [("a", "b-c"), ("a-b", "c"), ("a", "b.c"), ("a", "b--c"), ("a-b-c", "a"), ("a", "b-c.a")];
    let mut made = Vec::new();
    for (namespace, name) in claims {
        let mut role = bare_role(namespace, name);
        assert_eq!(roles(role.settle()), [format!("prod_{namespace}_{name}")]);
        made.push(role.resource("role").name().to_owned());
    }
    assert_eq!(BTreeSet::from_iter(&made).len(), claims.len(), "{made:?}");
}

#[test]
fn a_name_that_no_claim_can_have_makes_no_role() {
    for (namespace, name) in
        [("hr", "x_shared"), ("hr_x", "shared"), ("hr", "Shared"), ("HR", "shared"), ("hr", "a/b")]
    {
        let claim = json!({"claimRef": {"namespace": namespace, "name": name}});
        assert_ne!(
            refusals(&mut bare_role("sales", "a").patched(claim)),
            NOTHING,
            "{namespace} {name}"
        );
    }
}

#[test]
fn a_name_past_64_characters_is_refused_and_never_cut() {
    let longest = "n".repeat(64 - "prod_sales_".len());
    assert_eq!(roles(bare_role("sales", &longest).settle()), [format!("prod_sales_{longest}")]);
    assert_eq!(
        refusals(&mut bare_role("sales", &(longest + "n"))),
        ["invalid-field metadata.name"]
    );
}

#[test]
fn a_prefix_is_required_and_cannot_blur_the_parts_of_a_name() {
    for prefix in [
        json!(null),
        json!(" "),
        json!("emr"),
        json!("EMR"),
        json!("prod_hr"),
        json!("a/b"),
        json!("prod*"),
    ] {
        let mut role = bare_role("sales", "shared");
        role.configure(json!({"defaults": {"rolePrefix": prefix}}));
        assert_eq!(refusals(&mut role), ["invalid-field settings.defaults.rolePrefix"], "{prefix}");
    }
    let mut role = bare_role("sales", "shared");
    role.configure(json!({"defaults": {"rolePrefix": "Prod-2"}}));
    assert_eq!(roles(role.settle()), ["Prod-2_sales_shared"]);
}

#[test]
fn a_wildcard_reaches_no_derived_role_and_no_other_namespaces_spark_role() {
    let arn = |name: &str| format!("arn:aws:iam::{ACCOUNT}:role/{name}");
    let mut wrong = Vec::new();
    for (pattern, role, is_allowed) in [
        ("*", "sales-etl", true),
        ("*", "prod_sales_shared", true),
        ("prod_hr_shared", "prod_hr_shared", true),
        ("*", "prod_hr_shared", false),
        ("prod_*", "prod_hr_shared", false),
        ("*_shared", "prod_hr_shared", false),
        ("prod_sales*", "prod_sales-eu_shared", false),
        ("*", "data/prod_hr_shared", false),
        ("*", "prod_sales_x/prod_hr_shared", false),
        ("prod_sales_*", "prod_sales_x/prod_hr_shared", false),
        ("*", "PROD_HR_SHARED", false),
        ("*", "prod_hr_shared_m", false),
        ("*", "payroll-x7k2p-b77a064776aa", false),
        ("*", "payroll-x7k2p-B77A064776AA", false),
        ("sales-*", "sales-eu-x7k2p-b77a064776aa", false),
    ] {
        for (list, spec, field) in [
            (
                "executionRoleArns",
                json!({"roleArn": arn(role), "logs": {"enabled": false}}),
                "roleArn",
            ),
            (
                "assumeRoleArns",
                json!({"access": {"assumeRoleArns": [arn(role)]}}),
                "access.assumeRoleArns[0]",
            ),
        ] {
            let mut job = Rig::spark_job(spec);
            job.configure(allowing(json!({list: [arn(pattern)]}))).reconcile();
            let expected = (!is_allowed).then(|| format!("Block not-allowed spec.{field}"));
            if job.findings() != Vec::from_iter(expected) {
                wrong.push(format!("{list} {pattern} {role}: {:?}", job.findings()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A wildcard does match the SparkRoles of an earlier prefix, so their trust is what keeps a job out.
#[test]
fn only_its_own_namespaces_service_accounts_can_assume_a_spark_role() {
    let mut role = Rig::on_platform(&labelled(role_composite("hr", "shared"), "sales"));
    role.settle().configure(json!({"defaults": {"rolePrefix": "next"}})).settle();
    assert_eq!(role.status_text("roleArn"), HR_ROLE);
    let statements = role.statements("role");
    let [statement] = statements.list(&[]) else { panic!("{statements}") };
    assert_eq!(statement["Action"], "sts:AssumeRoleWithWebIdentity");
    let subject = statement["Condition"]["StringLike"].text(&[&format!("{ISSUER}:sub")]);
    assert!(subject.starts_with("system:serviceaccount:hr:"), "{statement}");
}

#[test]
fn an_entry_for_one_namespace_lends_no_role_to_another() {
    let spec = json!({"entryPoint": "s3://hr-jobs/a.py", "roleArn": EXISTING_ROLE});
    let claim = labelled(composite("SparkJob", ("hr", "pay"), spec), "sales");
    assert_eq!(refusals(&mut Rig::on_platform(&claim)), ["not-allowed spec.roleArn"]);
}
