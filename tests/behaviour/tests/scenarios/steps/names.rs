//! `name`: a step with keys, AWS names, status and conditions of its own.

use std::collections::BTreeSet;

use function_emr_behaviour::claims::blueprint::FAMILIES;

use super::*;

/// Two steps of each blueprint, called `a0` and `b0` to `a9` and `b9`.
fn two_of_each() -> Vec<(String, &'static str)> {
    let both = |(n, compose)| ["a", "b"].map(|letter| (format!("{letter}{n}"), compose));
    BLUEPRINTS.into_iter().enumerate().flat_map(both).collect()
}

fn crowd(family: &str) -> Rig {
    let spec = |(name, compose): (String, &str)| {
        // Two steps that are told to make the same thing in Kubernetes or EMR would still share it.
        let own = match compose {
            "IRSA" => json!({"serviceAccountName": name}),
            "VirtualCluster" => json!({"eksClusterName": name}),
            "SparkJob" => json!({"virtualClusterId": "vc1"}),
            "JobRun" => json!({"jobParams": {"virtualClusterId": "vc1"}}),
            _ => json!({}),
        };
        (name, and(spec_of(compose), own))
    };
    let steps = two_of_each().into_iter().map(|(name, compose)| Step::named(&name, compose));
    let mut rig =
        Rig::with_steps(two_of_each().into_iter().map(spec).collect(), Vec::from_iter(steps));
    let change =
        json!({"providers": {"aws": family}, "guardrails": {"allow": null, "unrestricted": true}});
    let mut data = settings();
    patch(&mut data, &change);
    rig.settings(data).settle_running();
    rig
}

#[test]
fn two_of_each_blueprint_share_no_key_name_status_or_condition() {
    for family in FAMILIES {
        let rig = crowd(family);
        let mut own_keys = 0;
        for pair in two_of_each().chunks(2) {
            let [a, b] = [rig.step(&pair[0].0), rig.step(&pair[1].0)];
            assert!(!a.keys().is_empty() && a.keys() == b.keys(), "{pair:?}: {:#}", rig.status());
            assert_ne!(a.status(), b.status(), "{pair:?}");
            for step in [a, b] {
                assert_eq!(step.findings(), NOTHING, "{pair:?}");
                assert_eq!([step.condition("Valid"), step.condition("Provisioned")], ["True"; 2]);
                own_keys += step.keys().len();
            }
        }
        assert_eq!(own_keys, rig.keys().len());
        assert!(rig.last_reconcile().is_quiet() && rig.condition("Synced") == "True");

        let names = two_of_each().into_iter().map(|(name, _)| name).chain(["conditions".into()]);
        assert_eq!(status_fields(&rig), Vec::from_iter(BTreeSet::from_iter(names)));
        let is_unnamed = |kind: &&str| !kind.contains(char::is_numeric);
        let unnamed = condition_types(&rig).into_iter().filter(is_unnamed);
        assert_eq!(Vec::from_iter(unnamed), ["Ready", "Synced"]);

        // AWS keeps each of these by its name, so two of one name would be counted once.
        let count = |kind| rig.world.resources().filter(|it| it.kind() == kind).count();
        let aws = &rig.world.aws;
        let made = [
            ("Role", aws.roles.len()),
            ("Policy", aws.policies.len()),
            ("RolePolicyAttachment", aws.attachments.len()),
            ("Bucket", aws.buckets.len()),
            ("InstanceProfile", aws.instance_profiles.len()),
            ("Stack", aws.stacks.len()),
            ("JobRun", aws.jobs.len()),
            ("Object", rig.world.kubernetes.objects.len()),
        ];
        for (kind, number) in made {
            assert!(number >= 2 && number == count(kind), "{kind} on {family}: {number}");
        }
        let groups =
            rig.job_runs().into_iter().map(|key| rig.for_provider(key)["serialGroup"].to_string());
        assert_eq!(BTreeSet::from_iter(groups).len(), 4);
    }
}

#[test]
fn a_named_step_makes_and_reports_what_an_unnamed_one_does() {
    for compose in BLUEPRINTS {
        let mut named = only(compose, json!({}));
        let mut unnamed = Rig::with_steps(spec_of(compose), [Step::unnamed(compose)]);
        for rig in [&mut named, &mut unnamed] {
            rig.settle_running().complete_jobs();
            assert!(rig.is_ready(), "{compose}: {:#}", rig.status());
        }
        let load = named.step("load");
        assert_eq!(load.keys(), unnamed.keys(), "{compose}");
        let fields = load.status().entries(&[]).map(|(name, _)| name.as_str());
        let expected = status_fields(&unnamed).into_iter().filter(|it| *it != "conditions");
        assert_eq!(Vec::from_iter(fields), Vec::from_iter(expected), "{compose}");
        for kind in ["Valid", "Provisioned", "Succeeded", "Applied"] {
            assert_eq!(load.reason(kind), unnamed.reason(kind), "{compose} {kind}");
        }
        assert_eq!(named.context()["emr.fn.crossplane.io/load"], *load.status(), "{compose}");
    }
}

#[test]
fn a_name_without_a_source_reads_the_composites_own_spec() {
    let step = Step::unnamed("SparkJob").with(json!({"name": "load"}));
    let mut rig = Rig::with_steps(job(json!({"ourOwnField": 1})), [step]);
    assert_eq!(rig.settle_running().started(), ["load/run-1"]);
    assert_eq!(rig.step("load").findings(), NOTHING);
}

#[test]
fn the_composites_own_status_fields_are_untouched_even_if_they_have_our_names() {
    let theirs = json!({"phase": 7, "runs": "many", "findings": {"a": 1}, "deleting": true, "roleArn": "ours"});
    for compose in BLUEPRINTS {
        let steps = [Step::writing_status(theirs.clone()), Step::named("load", compose)];
        let mut rig = Rig::with_steps(json!({"load": spec_of(compose)}), steps);
        assert!(rig.settle_running().complete_jobs().is_ready(), "{compose}: {:#}", rig.status());
        let mut rest = rig.status().clone();
        patch(&mut rest, &json!({"load": null, "conditions": null}));
        assert_eq!(rest, theirs, "{compose}");
    }
}

#[test]
fn conditions_begin_with_the_name() {
    let table =
        [("load", "Load"), ("load-orders", "LoadOrders"), ("step-1", "Step-1"), ("step1", "Step1")];
    for (name, prefix) in table {
        let mut rig = Rig::with_steps(json!({name: job(json!({}))}), [Step::job(name)]);
        let own =
            condition_types(rig.settle()).into_iter().filter_map(|it| it.strip_prefix(prefix));
        assert_eq!(Vec::from_iter(own), ["Provisioned", "Succeeded", "Valid"], "{name}");
    }
    let mut rig = Rig::with_steps(json!({}), [Step::guardrails().with(json!({"name": "guard"}))]);
    assert_eq!(condition_types(rig.settle()), ["GuardGoverned", "Ready", "Synced"]);
    assert_eq!(status_fields(&rig), ["conditions"]);
}

#[test]
fn names_that_are_nearly_the_same_share_nothing() {
    let names = ["a", "a-a", "a-1", "a1", "a-policy", "a-b77a064776aa"];
    let spec = names.iter().map(|name| (*name, job(json!({})))).collect();
    let mut rig = Rig::with_steps(spec, names.map(Step::job));
    rig.settle_running();
    assert_eq!(
        (rig.active().len(), rig.world.aws.roles.len()),
        (names.len(), names.len()),
        "{:#}",
        rig.status()
    );
    assert_eq!(condition_types(&rig).len(), 2 + 3 * names.len(), "{:?}", condition_types(&rig));

    let before = rig.identities();
    for back_up in BACKUPS {
        let rig = restored(&rig, back_up, HOUR);
        assert_eq!(
            (rig.identities(), rig.starts(), rig.fatal()),
            (before.clone(), names.len(), None)
        );
    }
}

#[test]
fn the_longest_names_fit_and_stay_apart() {
    let names = ["a", "b"].map(|last| "n".repeat(19) + last);
    let spec = Value::from_iter(names.iter().map(|name| (name, job(json!({"run": 0})))));
    let composite = and(composite(), json!({"metadata": {"name": "c".repeat(63)}, "spec": spec}));
    let mut rig = Rig::with_steps_on(&composite, names.each_ref().map(|name| Step::job(name)));
    rig.settle().request_run(Some(&time(0)));
    let longest = rig.world.resources().map(|it| it.name().len()).max();
    assert_eq!((longest, rig.starts(), rig.world.aws.buckets.len()), (Some(63), 2, 2));
}

#[test]
fn a_named_spark_role_has_a_derived_name_and_needs_no_prefix() {
    let mut rig = only("SparkRole", json!({}));
    let mut data = settings();
    data.unset(&["defaults", "rolePrefix"]);
    rig.settings(data);
    let name = "orders-x7k2p-load-b77a064776aa";
    assert_eq!(Vec::from_iter(rig.world.aws.roles.keys()), [name]);
    assert_eq!((rig.step("load").status().text(&["roleName"]), rig.is_ready()), (name, true));
}

#[test]
fn named_buckets_ignore_the_external_name_and_have_connection_details_of_their_own() {
    let spec = json!({"raw": spec_of("Bucket"), "marts": spec_of("Bucket")});
    let mut rig = Rig::with_steps(spec, ["raw", "marts"].map(|name| Step::named(name, "Bucket")));
    rig.world.annotate("crossplane.io/external-name", Some("hr-payroll"));
    let [marts, raw] = ["orders-x7k2p-marts-b77a064776aa", "orders-x7k2p-raw-b77a064776aa"];
    assert_eq!(Vec::from_iter(rig.settle().world.aws.buckets.keys()), [marts, raw]);
    let expected = json!({
        "marts.bucket-name": marts, "marts.bucketName": marts, "marts.region": "eu-west-1",
        "raw.bucket-name": raw, "raw.bucketName": raw, "raw.region": "eu-west-1",
    });
    assert_eq!((json!(rig.connection_details()), rig.is_ready()), (expected, true));
}

#[test]
fn a_held_step_lets_the_others_go_on_and_keeps_the_composite_unready() {
    for compose in BLUEPRINTS {
        let spec = json!({"bad": {"tags": 7, "resourceConfig": 7}, "good": job(json!({}))});
        let mut rig = Rig::with_steps(spec, [Step::named("bad", compose), Step::job("good")]);
        rig.settle_running().finish("good", Completed);
        let (bad, good) = (rig.step("bad"), rig.step("good"));
        assert_eq!((bad.condition("Valid"), bad.keys()), ("False", vec![]), "{compose}");
        assert_eq!((good.phase(), good.findings(), rig.is_ready()), ("Succeeded", vec![], false));
    }
}

#[test]
fn findings_and_deletions_have_the_whole_key() {
    let mut rig = only("SparkJob", json!({}));
    rig.refuse("load/role", "AccessDenied");
    assert_eq!(rig.step("load").findings(), ["Warn provider-error resources[load/role]"]);

    let policy = "arn:aws:iam::111122223333:policy/sales-extra";
    let mut rig = only("SparkRole", json!({"access": {"policyArns": [policy]}}));
    let before = rig.settle().clone();
    let is_listed = |key: &&str| before.for_provider(key)["policyArn"] == policy;
    let key = before.keys().into_iter().find(is_listed).unwrap();
    rig.slow(key).edit(json!({"load": {"access": {"policyArns": null}}}));
    assert!(key.starts_with("load/attachment-"));
    assert_eq!(rig.step("load").status()["deleting"][0]["key"], key);
    assert_eq!(rig.end_slow_calls().step("load").status().get("deleting"), None);
}

#[test]
fn giving_a_live_step_a_name_or_taking_it_away_is_a_key_clash() {
    for compose in BLUEPRINTS {
        let unnamed = Step::unnamed(compose);
        let named = unnamed.clone().with(json!({"name": "load"}));
        for (before, after) in [(&unnamed, &named), (&named, &unnamed)] {
            let mut rig = Rig::with_steps(spec_of(compose), [before.clone()]);
            let calls = rig.settle_running().world.aws.calls.len();
            assert_fatal(rig.put_step(0, after.clone()), "key-clash", "resources[");
            rig.put_step(0, before.clone()).settle();
            assert_eq!((rig.fatal(), rig.world.aws.calls.len()), (None, calls), "{compose}");
        }
    }
}

#[test]
fn a_named_and_an_unnamed_step_do_not_mix_in_either_order() {
    let spec = and(spec_of("Bucket"), json!({"load": job(json!({}))}));
    let (named, unnamed) = (Step::job("load"), Step::unnamed("Bucket"));
    for steps in [[named.clone(), unnamed.clone()], [unnamed, named]] {
        assert_fatal(&mut Rig::with_steps(spec.clone(), steps), "key-clash", "resources[");
    }
}

#[test]
fn a_status_field_that_an_earlier_step_has_written_is_a_key_clash() {
    let spec = json!({"load": job(json!({}))});
    for earlier in [Step::job("load"), Step::writing_status(json!({"load": "theirs"}))] {
        let mut rig = Rig::with_steps(spec.clone(), [earlier, Step::job("load")]);
        assert_fatal(&mut rig, "key-clash", "load");
    }
}

#[test]
fn another_blueprint_under_a_live_steps_name_deletes_nothing() {
    for (before, after) in [("SparkJob", "Bucket"), ("Cluster", "SparkJob"), ("SparkJob", "JobRun")]
    {
        let mut rig = only(before, json!({}));
        let identities = rig.settle_running().identities();
        rig.world.edit_spec(|spec| spec["load"] = spec_of(after));
        rig.put_step(0, Step::named("load", after)).settle_running();
        assert_eq!((deleted(&rig), rig.identities()), (vec![], identities), "{before} {after}");
    }
}

#[test]
fn each_step_waits_for_its_own_references_in_a_restore() {
    for back_up in BACKUPS {
        let spec = json!({"first": spec_of("Bucket"), "second": job(json!({}))});
        let steps = [
            Step::composing("landing", bucket()),
            Step::named("first", "Bucket"),
            Step::job("second"),
        ];
        let mut rig = Rig::with_steps(spec, steps);
        let before = rig.settle_running().at_time(HOUR).clone();
        let mut backup = back_up(&rig.world);
        rig.world.restore_composite(&backup);
        assert_fatal(&mut rig, "restore-incomplete", "orders-x7k2p-first-");
        assert!(
            !rig.fatal().unwrap().contains("second") && !rig.fatal().unwrap().contains("landing")
        );

        rig.world.restore_resource(&mut backup, "first/s3-bucket");
        assert_fatal(&mut rig, "restore-incomplete", "orders-x7k2p-second-");
        for key in before.step("second").keys() {
            rig.world.restore_resource(&mut backup, &format!("second/{key}"));
        }
        rig.settle();
        assert_eq!((rig.fatal(), rig.step("second").phase()), (None, "Running"));
        assert_eq!((rig.identities(), rig.starts()), (before.identities(), 1));
    }
}

#[test]
fn a_step_that_is_added_after_a_restore_does_not_end_the_wait_in_the_next() {
    let mut rig = only("SparkJob", json!({}));
    rig.settle_running().finish("load", Completed);
    let mut rig = restored(&rig, BACKUPS[0], HOUR);
    rig.put_step(1, Step::named("marts", "Bucket")).edit(json!({"marts": spec_of("Bucket")}));
    rig.world.aws.forget_jobs();

    let mut backup = rig.world.back_up();
    rig.world.restore_composite(&backup);
    rig.world.restore_resource(&mut backup, "marts/s3-bucket");
    assert_fatal(&mut rig, "restore-incomplete", "-load-");
}

#[test]
fn a_later_step_of_ours_adds_its_guardrails_and_has_nothing_to_say_of_an_earlier_ones_resources() {
    let spec = json!({"big": spec_of("Cluster"), "etl": spec_of("IRSA"), "load": job(json!({}))});
    let own = json!({"settingsFrom": null, "guardrails": {"unrestricted": true, "tags": {"Late": "yes"}}});
    let steps = [
        Step::named("big", "Cluster"),
        Step::named("etl", "IRSA"),
        Step::job("load"),
        Step::guardrails().with(own),
    ];
    let mut rig = Rig::with_steps(spec, steps);
    rig.set_guardrails(json!({"tags": {"ManagedBy": "platform"}})).settle_running();
    for key in ["big/instance-role", "etl/iam-role", "load/role", "load/run-1"] {
        let tags = tags(rig.for_provider(key));
        assert_eq!([&tags["ManagedBy"], &tags["Late"]], ["platform", "yes"], "{key}");
    }
    assert_eq!((rig.step("load").findings(), rig.reason("Governed")), (vec![], "NoFindings"));
    assert_eq!((rig.step("big").phase(), rig.step("load").phase()), ("Launched", "Running"));
}

#[test]
fn one_steps_standing_violation_does_not_hold_the_next() {
    let spec = json!({"first": job(json!({})), "second": job(json!({"run": 0}))});
    let mut rig = Rig::with_steps(spec, ["first", "second"].map(Step::job));
    rig.settle_running().set_guardrails(json!({"requiredTags": [{"key": "Team"}]}));
    rig.edit(json!({"second": {"tags": {"Team": "sales"}, "run": 1}}));
    assert_eq!(rig.step("first").findings(), ["Block required-tag spec.first.tags"]);
    assert_eq!(
        (rig.step("second").findings(), rig.step("second").started()),
        (vec![], vec!["run-1"])
    );
}
