//! `roleRef` to a SparkRole that is a step of the same pipeline.

use function_emr_behaviour::claims::spark::{SHARED_ROLE, role_composite};

use super::*;

const ROLE: &str = "arn:aws:iam::111122223333:role/orders-x7k2p-shared-b77a064776aa";

fn spec() -> Value {
    let load = job(json!({"roleRef": {"name": "shared"}, "logs": {"enabled": false}}));
    json!({"shared": spec_of("SparkRole"), "load": load})
}

fn role() -> Step {
    Step::named("shared", "SparkRole")
}

fn borrowing() -> Rig {
    Rig::with_steps(spec(), [role(), Step::job("load")])
}

/// Puts a Ready SparkRole claim called `shared` in the namespace.
fn add_claimed_role(rig: &mut Rig) -> &mut Rig {
    let mut claimed = Rig::on_platform(&role_composite("sales", "shared"));
    rig.world.add_others([claimed.settle().world.composite().clone()]);
    rig
}

#[test]
fn the_job_runs_as_the_steps_role_once_its_policy_is_attached() {
    for major in MAJORS {
        let mut rig = borrowing();
        rig.world.set_major(major);
        assert_eq!(
            rig.waves(),
            ["shared/policy shared/role", "shared/attachment-policy", "load/run-1"]
        );
        assert_eq!(rig.settle_running().for_provider("load/run-1")["executionRoleArn"], ROLE);
        assert_eq!((rig.step("load").findings(), rig.is_ready()), (vec![], true));
    }
}

#[test]
fn the_step_wins_over_a_claim_of_its_name_and_no_claims_are_asked_for() {
    let mut rig = borrowing();
    add_claimed_role(&mut rig).settle();
    assert_eq!(rig.for_provider("load/run-1")["executionRoleArn"], ROLE);
    let answers = rig.requests().into_iter().flat_map(|it| it.extra_resources.into_values());
    let kinds = answers.flat_map(|it| it.items).map(|it| decode(&it.resource).kind().to_owned());
    assert!(!Vec::from_iter(kinds).contains(&"XSparkRole".into()));
}

#[test]
fn without_such_a_step_it_is_the_namespaces_spark_role() {
    let mut rig = Rig::with_steps(spec(), [Step::job("load")]);
    assert_eq!(
        add_claimed_role(&mut rig).settle().for_provider("load/run-1")["executionRoleArn"],
        SHARED_ROLE
    );
}

#[test]
fn a_run_waits_while_the_role_is_held_lacks_its_spec_or_has_an_edit_that_aws_lacks() {
    for change in [
        json!({"access": {"read": ["s3://hr-payroll/"]}}),
        json!(null),
        json!({"access": {"write": ["s3://sales-marts/"]}}),
    ] {
        let mut rig = borrowing();
        add_claimed_role(&mut rig)
            .settle_running()
            .finish("load", Completed)
            .refuse("shared/policy", "AccessDenied");
        rig.edit(json!({"shared": change, "load": {"run": 2}}));
        assert_eq!(
            (rig.starts(), rig.step("load").condition("Provisioned")),
            (1, "False"),
            "{change}"
        );
        assert_says(rig.step("load").message("Provisioned"), "`shared`");
        assert_eq!(
            rig.edit(json!({"shared": spec_of("SparkRole")})).stop_refusing().starts(),
            2,
            "{change}"
        );
    }
}

#[test]
fn an_edit_that_comes_through_the_context_is_waited_for_too() {
    let steps = [
        Step::setting(SOURCE, spec_of("SparkRole")),
        role().reading_context(SOURCE),
        Step::job("load"),
    ];
    let mut rig = Rig::with_steps(and(spec(), json!({"load": hourly(json!({}))})), steps);
    rig.settle().refuse("shared/policy", "AccessDenied");
    let wider = and(spec_of("SparkRole"), json!({"access": {"write": ["s3://sales-marts/"]}}));
    assert_eq!(rig.put_step(0, Step::setting(SOURCE, wider)).at_time(HOUR).starts(), 0);
    assert_eq!(rig.stop_refusing().starts(), 1);
}

#[test]
fn an_optional_role_without_a_spec_is_waited_for_and_no_claim_stands_in() {
    let steps = [role().with(json!({"optional": true})), Step::job("load")];
    let mut rig = Rig::with_steps(spec(), steps).patched(json!({"shared": null}));
    assert_eq!(
        (add_claimed_role(&mut rig).settle().starts(), rig.step("load").findings()),
        (0, vec![])
    );
    assert_eq!(rig.edit(spec()).for_provider("load/run-1")["executionRoleArn"], ROLE);
}

#[test]
fn a_need_that_the_role_does_not_cover_is_a_warning() {
    let mut rig = borrowing().patched(json!({"load": {"entryPoint": "s3://sales-new/a.py"}}));
    assert_eq!(rig.settle().step("load").findings(), ["Warn uncovered-need spec.load.entryPoint"]);
    rig.edit(json!({"shared": {"access": {"read": ["s3://sales-new/"]}}}));
    assert_eq!(rig.step("load").findings(), NOTHING);
}

#[test]
fn a_role_that_stands_later_blocks() {
    let mut rig = Rig::with_steps(spec(), [Step::job("load"), role()]);
    assert_eq!(
        rig.settle().step("load").findings(),
        ["Block invalid-field spec.load.roleRef.name"]
    );
    assert_eq!(rig.starts(), 0);
}

#[test]
fn a_role_of_another_namespace_blocks() {
    let own = json!({"a": "hr", "b": "sales", "shared": {"access": {"read": ["s3://hr-jobs/"]}}});
    let steps = [(role(), "spec.a"), (Step::job("load"), "spec.b")];
    let steps = steps.map(|(step, path)| step.with(json!({"namespaceFrom": path})));
    let mut rig = Rig::with_steps_on(&and(unclaimed(), json!({"spec": and(spec(), own)})), steps);
    assert_eq!(
        rig.settle().step("load").findings()[0],
        "Block invalid-field spec.load.roleRef.name"
    );
    assert_says(rig.step("load").message("Valid"), "`hr`");
    assert_eq!((rig.step("shared").condition("Provisioned"), rig.starts()), ("True", 0));
}

#[test]
fn another_blueprints_role_cannot_be_borrowed() {
    for compose in ["IRSA", "SparkJob"] {
        let mut rig = Rig::with_steps(spec(), [Step::named("shared", compose), Step::job("load")]);
        rig.world.edit_spec(|spec| spec["shared"] = spec_of(compose));
        assert!(rig.settle().step("shared").status()["roleArn"].is_string());
        assert_eq!(
            (rig.step("load").keys(), rig.step("load").condition("Provisioned")),
            (vec![], "False")
        );
    }
}
