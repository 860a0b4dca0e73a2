//! What clusters hold of named steps.
//!
//! A failure here means that an upgrade would rename, delete or rerun something. Fix the code: neither
//! these values nor the YAML file may change.

use function_emr_core::yaml;

use super::*;

const SAVED: &str = include_str!("stored-pipeline.yaml");
const AFTER: &str = "emr.fn.crossplane.io/after";
/// The key of the follower's newest JobRun in [`SAVED`].
const NEWEST: &str = "load/backfill-1-1701396000";

fn steps() -> [Step; 3] {
    let steps = [
        Step::named("shared", "SparkRole"),
        Step::job("extract"),
        Step::job("load").after(&["extract"]),
    ];
    steps.map(|step| step.with(json!({"namespaceFrom": "spec.team"})))
}

/// The history that led to [`SAVED`]. `load` runs a backfill's first date, and a success waits for it.
fn played() -> Rig {
    let load = job(
        json!({"args": ["$(date)"], "roleRef": {"name": "shared"}, "logs": {"enabled": false}}),
    );
    let extract = and(load.clone(), json!({"schedule": {"cron": "0 2 * * *"}}));
    let spec =
        json!({"team": "sales", "shared": spec_of("SparkRole"), "extract": extract, "load": load});
    let mut rig = Rig::with_steps_on(&and(unclaimed(), json!({"spec": spec})), steps());
    extract_at(rig.settle(), 2, Completed).finish("load", Completed);
    let backfill = json!({"id": 1, "from": "2023-12-01", "to": "2023-12-02"});
    rig.edit(json!({"extract": {"backfill": backfill}})).finish("extract", Completed);
    rig.edit(json!({"extract": {"run": 1}})).finish("extract", Completed).clone()
}

/// The saved cluster, once `edit` has seen each of its objects.
fn saved(edit: impl Fn(&mut Value)) -> Rig {
    let mut objects = yaml::documents(SAVED).unwrap();
    objects.iter_mut().for_each(edit);
    let mut rig = Rig::with_steps_holding(&objects, steps());
    rig.world.clock = Clock::at(time(3 * HOUR).parse().unwrap());
    rig
}

fn names(rig: &Rig) -> Vec<String> {
    rig.keys().iter().map(|key| format!("{key} {}", rig.resource(key).name())).collect()
}

/// Our annotations on each resource.
fn annotations(rig: &Rig) -> Vec<String> {
    let all = rig.world.resources().flat_map(|it| it.entries(&["metadata", "annotations"]));
    let ours = all.filter(|(name, _)| name.starts_with("emr.fn.crossplane.io/"));
    ours.map(|(name, value)| format!("{name} {value}")).collect()
}

#[test]
fn it_opens_whole_and_nothing_is_written_or_called() {
    let before = saved(|_| {});
    let mut rig = before.clone();
    rig.settle();
    assert_eq!(Vec::from_iter(rig.world.resources()), Vec::from_iter(before.world.resources()));
    assert_eq!(
        (rig.status(), rig.world.aws.calls.len(), rig.keys().len()),
        (before.status(), 0, 8)
    );
}

#[test]
fn it_goes_on_from_either_copy_with_the_success_that_waits_and_the_next_date() {
    let without_status = saved(|object| object.unset(&["status"]));
    let mut without_ended_job_runs = saved(|_| {});
    for key in without_status.job_runs().into_iter().filter(|key| *key != NEWEST) {
        without_ended_job_runs.world.delete_by_hand(key);
    }
    for mut rig in [saved(|_| {}), without_status, without_ended_job_runs] {
        assert_eq!(rig.settle().starts(), 0);
        (0..4).for_each(|_| _ = rig.complete_jobs());
        assert_eq!(rig.step("extract").started(), ["backfill-1-1701482400"]);
        assert_eq!(rig.step("load").started(), ["run-1", "backfill-1-1701482400"]);
        assert_eq!(rig.step("load").arguments(), ["2024-01-01", "2023-12-02"]);
        assert_eq!(rig.resource("load/run-1").name(), "orders-x7k2p-load-b77a064776aa-run1");
    }
}

#[test]
fn the_same_history_is_still_written_in_that_form() {
    let (rig, before) = (played(), saved(|_| {}));
    assert_eq!((names(&rig), annotations(&rig)), (names(&before), annotations(&before)));
    assert_eq!(condition_types(&rig), condition_types(&before));
    for step in ["shared", "extract", "load"] {
        for field in ["namespace", "after", "announced", "backfill", "hadSchedule", "spent", "runs"]
        {
            assert_eq!(
                rig.step(step).status()[field],
                before.step(step).status()[field],
                "{step} {field}"
            );
        }
    }
}

#[test]
fn a_followers_record_is_written_in_this_form() {
    let rig = played();
    let date = json!({"id": 1, "tick": "2023-12-01T02:00:00Z"});
    let since = "2024-01-01T00:00:00Z";
    let status = rig.step("load").status();
    assert_eq!(
        status["after"],
        json!({"steps": ["extract"], "since": since, "next": "Number/1", "backfill": date})
    );

    let spent = json!({"ticks": [{"from": "2024-01-01T02:00:00Z", "to": "2024-01-01T02:00:00Z"}], "backfill": date});
    let copy: Value = rig.resource(NEWEST).annotation(AFTER).parse().unwrap();
    assert_eq!(copy, json!({"version": 1, "steps": ["extract"], "since": since, "spent": spent}));
    assert_eq!(status["spent"], spent);
}

#[test]
fn a_damaged_or_newer_copy_holds_the_step_and_is_left_as_it_is() {
    let whole = saved(|_| {}).resource(NEWEST).annotation(AFTER).to_owned();
    for text in [&whole.replace(r#""version":1"#, r#""version":2"#), whole.split_at(20).0, "[]"] {
        let mut rig = saved(|object| {
            if object.key() == NEWEST {
                object.annotate(AFTER, text);
            }
        });
        let load = rig.settle().complete_jobs().step("load");
        let field = format!("resources[{NEWEST}].metadata.annotations[{AFTER}]");
        assert_eq!(
            (load.findings(), load.started()),
            (vec![format!("Block invalid-field {field}")], vec![])
        );
        assert_eq!(rig.resource(NEWEST).annotation(AFTER), text);
    }
}

#[test]
fn a_damaged_status_of_a_step_deletes_and_starts_nothing() {
    for damage in [
        json!("text"),
        json!({"after": {"since": "never"}}),
        json!({"spent": {"backfill": 7}}),
        json!({"runs": 7}),
    ] {
        let mut rig = saved(|_| {});
        rig.world.edit_by_hand(&Target::Composite, |it| patch(&mut it["status"]["load"], &damage));
        assert_fatal(&mut rig, "", "status.load");
    }
}

#[test]
fn keys_and_names_are_these() {
    let expected = [
        (
            "SparkJob",
            "load/attachment-policy BASE-policy, load/policy BASE, load/role BASE, load/run-1 BASE-run1, load/s3-bucket BASE",
        ),
        ("SparkRole", "load/attachment-policy BASE-policy, load/policy BASE, load/role BASE"),
        (
            "JobRun",
            "load/attachment-policy BASE-policy, load/job-run BASE-run1, load/policy BASE, load/role BASE, load/s3-bucket BASE",
        ),
        (
            "VirtualCluster",
            "load/role BASE-role, load/role-binding BASE-role-binding, load/virtual-cluster BASE",
        ),
        ("IRSA", "load/iam-role BASE, load/service-account BASE-dbf2b010e6ae"),
        ("IRSARoleOnly", "load/iam-role BASE"),
        ("S3ReadPolicy", "load/read-policy BASE"),
        ("S3WritePolicy", "load/write-policy BASE"),
        ("Bucket", "load/s3-bucket BASE"),
        (
            "Cluster",
            "load/attachment-instance-policy BASE-instance-policy, \
            load/attachment-service-5bed913c3a0e BASE-service-5bed913c3a0e, \
            load/attachment-service-policy BASE-service-policy, load/cluster-1 BASE-cluster1, \
            load/instance-policy BASE-instance, load/instance-profile BASE-instance, \
            load/instance-role BASE-instance, load/s3-bucket BASE, \
            load/s3-bucket-encryption BASE-encryption, load/s3-bucket-ownership BASE-ownership, \
            load/s3-bucket-public-access BASE-public-access, load/service-policy BASE-service, \
            load/service-role BASE-service, load/watch-1 BASE-watch1",
        ),
    ];
    let found = expected.map(|(compose, _)| {
        let names = names(only(compose, json!({})).settle()).join(", ");
        format!("{compose}: {}", names.replace("orders-x7k2p-load-b77a064776aa", "BASE"))
    });
    assert_eq!(found, expected.map(|(compose, names)| format!("{compose}: {names}")));
}

#[test]
fn the_composites_stem_is_cut_to_15_characters_whatever_the_steps_name() {
    // Each hash is from `printf '%s\0' NAME UID | sha256sum`.
    for (name, step, base) in [
        ("quarterly-revenue-x7k2p", "load", "quarterly-reven-load-f623421172a1"),
        (
            "monthly-orders-x7k2p",
            "load-orders-by-store",
            "monthly-orders-load-orders-by-store-a2fb1028f461",
        ),
    ] {
        let composite = and(
            composite(),
            json!({"metadata": {"name": name}, "spec": {step: spec_of("Bucket")}}),
        );
        let mut rig = Rig::with_steps_on(&composite, [Step::named(step, "Bucket")]);
        assert_eq!(names(rig.settle()), [format!("{step}/s3-bucket {base}")]);
    }
}
