//! What `plan` says of a pipeline.

use function_emr_core::yaml;
use function_emr_preview::Object;
use serde_json::{Value, json};

use super::{Flow, changes, foreign, has_note, named, nightly, two_jobs};
use crate::spark::assert_says;

const ROLE: [&str; 3] = ["create role/policy", "create role/role", "create role/attachment-policy"];

#[test]
fn each_step_has_its_own_grants_ticks_and_next_run() {
    let flow = Flow::of_two_jobs(&nightly());
    let (status, plan) = flow.plan(&[]);
    assert_eq!((status, changes(&plan)), (0, ROLE.map(String::from).to_vec()), "{plan:#}");
    let [role, extract, load] = plan.list(&["steps"]) else { panic!("{plan:#}") };
    assert!(role.list(&["grants"]).iter().any(|it| it["resource"] == "s3://sales-jobs/"));
    assert_eq!([&plan["grants"], &extract["grants"], &role["notGranted"]], [&json!([]); 3]);
    assert_eq!(load["needs"][0]["resource"], "s3://sales-jobs/load.py");
    assert_eq!(extract["schedule"]["ticks"][0], "2026-12-24T02:00:00Z");
    assert_eq!((load.get("schedule"), &load["after"]), (None, &json!(["extract"])));
    for (run, key) in [(&extract["schedule"], "extract"), (&load["following"], "load")] {
        assert_eq!(run["change"]["key"], format!("{key}/tick-1798077600"));
        assert_eq!(run["change"]["cause"], "Tick/2026-12-24T02:00:00Z");
    }
    assert!(!has_note(&plan, "the SparkRole `role` is taken to exist"), "{plan:#}");

    assert_says(
        &flow.run("plan", &[]).stdout,
        &[
            "  extract  SparkJob   no changes, then Scheduled  (waits for landing)\n",
            "  load     SparkJob   no changes, then Scheduled  (runs after extract)\n",
            "Step extract\n  The schedule `0 2 * * *` in UTC starts a run at each tick\n",
            "Step load\n  A run starts after each success of extract\n    would run load/tick-1798077600",
            "arguments: 2026-12-24\n",
        ],
    );
}

#[test]
fn without_a_schedule_both_jobs_are_among_the_waves_in_their_order() {
    let flow = Flow::of_two_jobs(&json!({}));
    let (_, plan) = flow.plan(&[]);
    assert_eq!(
        changes(&plan),
        [&ROLE[..], &["submit extract/run-1", "submit load/run-1"]].concat()
    );
    assert_eq!(plan["status"]["load"]["phase"], "Succeeded");
    let text = flow.run("plan", &[]).stdout;
    assert_says(
        &text,
        &["Wave 3  once landing is Ready\n", "Wave 4  once extract has succeeded\n"],
    );
}

#[test]
fn a_backfill_is_shown_by_one_date_in_both_jobs() {
    let mut more = nightly();
    more["backfill"] = json!({"id": 1, "from": "2026-12-01", "to": "2026-12-05"});
    let (_, plan) = Flow::of_two_jobs(&more).plan(&[]);
    assert_eq!(changes(&plan).len(), ROLE.len() + 1, "{plan:#}");
    assert_eq!(plan["steps"][1]["backfill"]["remaining"], 4);
    let cause = &plan["steps"][2]["following"]["change"]["cause"];
    assert_eq!(cause, "Backfill/1/2026-12-01T02:00:00Z");
}

#[test]
fn a_held_step_stops_neither_the_steps_before_it_nor_their_schedule() {
    let flow = Flow::of_two_jobs(&nightly());
    let claim = std::fs::read_to_string(flow.path("claim.yaml")).unwrap();
    flow.write("claim.yaml", &claim.replace("s3://sales-jobs/load.py", ""));
    let (status, plan) = flow.plan(&[]);
    assert_eq!((status, changes(&plan).len()), (1, ROLE.len()), "{plan:#}");
    assert_eq!(plan["findings"][0]["field"], "spec.load.entryPoint");
    assert_eq!(plan["steps"][1]["schedule"]["state"], "active");
    assert_eq!(plan["steps"][2].get("following"), None);
}

#[test]
fn advice_about_the_roles_spec_does_not_point_into_the_jobs() {
    let flow = Flow::of_two_jobs(&json!({"entryPoint": "s3://sales-other/extract.py"}));
    let finding = &flow.plan(&[]).1["findings"][0];
    assert_eq!(finding["field"], "spec.extract.entryPoint");
    assert_says(finding.text(&["message"]), &["add it to that role's `access.read`"]);
}

#[test]
fn a_role_step_after_its_job_blocks_once_even_before_the_role_exists() {
    let flow = Flow::of_two_jobs(&json!({}));
    flow.compose(&[named("SparkJob", "load"), named("SparkRole", "role")]);
    let (status, plan) = flow.plan(&[]);
    let fields = Vec::from_iter(plan.list(&["findings"]).iter().map(|it| it.text(&["field"])));
    assert_eq!((status, fields), (1, vec!["spec.load.roleRef.name"]));
    let first_wave = flow.run("render", &[]);
    assert_eq!(first_wave.status, 1);
    assert_says(&first_wave.stderr, &["the step `role` does not come before this one"]);
}

#[test]
fn another_functions_resource_is_presumed_ready_unless_it_is_observed() {
    let flow = Flow::of_two_jobs(&json!({}));
    let presumed = "`landing` is taken to be made by another function's step";
    assert!(has_note(&flow.plan(&[]).1, presumed));
    for (ready, jobs) in [("True", 2), ("False", 0)] {
        let (_, plan) =
            flow.plan(&["--observed", &flow.write("o.yaml", &foreign("landing", ready))]);
        assert_eq!(changes(&plan).len(), ROLE.len() + jobs, "{plan:#}");
        assert!(!has_note(&plan, presumed));
        assert_eq!(has_note(&plan, "`landing` of another function's step is not Ready"), jobs == 0);
    }

    // With no other function, nothing could ever make it.
    flow.compose(&two_jobs("load")[1..]);
    let (_, plan) = flow.plan(&[]);
    assert_eq!((changes(&plan).len(), has_note(&plan, presumed)), (ROLE.len(), false));
}

#[test]
fn a_steps_name_in_wait_for_is_not_presumed_ready_and_its_keys_are_named() {
    let flow = Flow::of_two_jobs(&json!({}));
    for key in ["role", "role/rôle"] {
        let mut steps = two_jobs("load");
        steps[2]["waitFor"] = json!([key]);
        flow.compose(&steps);
        let (_, plan) = flow.plan(&[]);
        assert_eq!(changes(&plan).len(), ROLE.len(), "{plan:#}");
        let keys =
            "the step `role` has the keys `role/attachment-policy`, `role/policy`, `role/role`";
        assert_says(&plan["status"].to_string(), &[keys]);
    }
}

#[test]
fn other_steps_resources_stay_even_under_keys_like_ours() {
    let keys = ["policy-2", "resource-quota", "run-7", "team/role"];
    let spec = json!({"entryPoint": "s3://sales-jobs/a.py"});
    let unnamed = Flow::new(&[json!({"compose": "SparkJob"}), Value::Null], &spec);
    let named = Flow::new(&[named("SparkJob", "load"), Value::Null], &json!({"load": spec}));
    for flow in [unnamed, named] {
        let observed = flow.write("o.yaml", &keys.map(|key| foreign(key, "True")).join("---\n"));
        let (status, plan) = flow.plan(&["--observed", &observed]);
        assert_eq!((status, &plan["unchanged"]), (0, &json!(keys)), "{plan:#}");
        assert!(changes(&plan).last().unwrap().starts_with("submit"), "{plan:#}");
    }
}

#[test]
fn other_steps_resources_need_not_be_ready_or_even_exported() {
    let flow = Flow::of_two_jobs(&json!({}));
    let mut objects =
        yaml::documents(&std::fs::read_to_string(flow.export("end")).unwrap()).unwrap();
    let mut references = objects[0].references().to_vec();
    references.push(json!({"apiVersion": "v1", "kind": "ConfigMap", "name": "orders-left-out"}));
    objects[0].set_references(references);
    // Crossplane 2 names a resource after its composite and a hash, much as the step `orders` would.
    for (key, name) in [("quota", "orders-quota"), ("orders/quota", "orders-3f9a1c07b2e4")] {
        let mut quota = json!({"apiVersion": "v1", "kind": "ResourceQuota"});
        quota["metadata"] = json!({"name": name, "labels": {"crossplane.io/composite": "orders"}});
        quota.annotate("crossplane.io/composition-resource-name", key);
        objects.push(quota);
    }
    let export =
        flow.write("o.yaml", &Vec::from_iter(objects.iter().map(yaml::to_string)).join("---\n"));
    let (status, plan) = flow.plan(&["--observed", &export]);
    assert!(objects[0].is("Ready"));
    assert_eq!((status, changes(&plan), plan.get("unmodelled")), (0, vec![], None), "{plan:#}");

    objects.retain(|it| it.key() != "role/policy");
    flow.write("o.yaml", &Vec::from_iter(objects.iter().map(yaml::to_string)).join("---\n"));
    assert_eq!(flow.plan(&["--observed", &export]).1["missing"], json!(["Policy"]));
}

#[test]
fn a_composite_in_the_style_of_crossplane_2_keeps_its_references_under_spec_crossplane() {
    let flow = Flow::of_two_jobs(&json!({}));
    let mut composite = json!({"apiVersion": "acme.io/v1", "kind": "XFlow"});
    composite["metadata"] = json!({"name": "orders"});
    composite["spec"] = json!({
        "crossplane": {"compositionRef": {"name": "flow"}},
        "team": "sales",
        "role": {"access": {"read": ["s3://sales-jobs/"]}},
    });
    let mut step = named("SparkRole", "role");
    step["namespaceFrom"] = json!("spec.team");
    flow.compose(&[step]);
    flow.write("claim.yaml", &composite.to_string());
    let export = flow.export("end");
    let written = yaml::documents(&std::fs::read_to_string(&export).unwrap()).unwrap();
    assert_eq!(written[0].list(&["spec", "crossplane", "resourceRefs"]).len(), ROLE.len());
    assert_eq!(written[0]["spec"].get("resourceRefs"), None);

    let [composition, settings] = ["composition.yaml", "settings.yaml"].map(|it| flow.path(it));
    let files = ["--observed", &export, "--composition", &composition, "--settings", &settings];
    let cluster = crate::run(&[&["plan", "--details"], &files[..]].concat(), "");
    assert_eq!(cluster.status, 0, "{cluster:?}");
    assert_says(&cluster.stdout, &["XFlow orders"]);
}

#[test]
fn renaming_a_step_deletes_the_old_ones_resources_and_says_so() {
    let flow = Flow::of_two_jobs(&json!({}));
    let export = flow.export("load:running");
    let (_, same) = flow.plan(&["--observed", &export]);
    assert_eq!((changes(&same), has_note(&same, "renaming")), (vec![], false), "{same:#}");

    flow.compose(&two_jobs("ingest"));
    let (_, plan) = flow.plan(&["--observed", &export]);
    assert_eq!(changes(&plan), ["cancel load/run-1"]);
    let parts = [
        "no step is named `load` any more, so its resources are deleted",
        "renaming a step makes a new job",
    ];
    assert!(parts.iter().all(|part| has_note(&plan, part)), "{plan:#}");
    assert_eq!(plan["status"].get("load"), None);
}
