//! Each check: when it speaks, where it points, what it says, and what its level does.

use std::collections::BTreeSet;

use function_emr_core::api::Level;
use function_emr_core::checks::Check;

use crate::cluster_checks::OF_CLUSTERS;
use function_emr_behaviour::claims::access::*;
use function_emr_behaviour::claims::spark;
use function_emr_behaviour::*;

struct Case {
    check: &'static str,
    field: &'static str,
    /// The value at fault, and the fix.
    words: [&'static str; 2],
    spec: Value,
    guardrails: Value,
    is_on_contrib: bool,
    is_spark_job: bool,
    is_namespaced: bool,
    /// What happens before the claim is looked at.
    history: fn(&mut Rig),
}

fn case(check: &'static str, field: &'static str, words: [&'static str; 2], spec: Value) -> Case {
    Case {
        check,
        field,
        words,
        spec,
        guardrails: json!({}),
        is_on_contrib: false,
        is_spark_job: false,
        is_namespaced: false,
        history: |_| {},
    }
}

impl Case {
    fn under(self, guardrails: Value) -> Self {
        Self { guardrails, ..self }
    }

    fn on_contrib(self) -> Self {
        Self { is_on_contrib: true, ..self }
    }

    fn of_spark_job(self) -> Self {
        Self { is_spark_job: true, ..self }
    }

    /// A namespaced job, which may bring objects of this kind.
    fn bringing(self, api_version: &str, kind: &str) -> Self {
        let manifest = json!({"apiVersion": api_version, "kind": kind});
        let entry = json!({"namespaces": ["sales"], "mode": "ReadOnly", "s3": ["s3://sales-*"], "kinds": [manifest]});
        let spec = json!({"resources": [{"name": "rules", "manifest": manifest}]});
        Self { is_namespaced: true, spec, guardrails: json!({"allow": [entry]}), ..self }
    }

    fn after(self, history: fn(&mut Rig)) -> Self {
        Self { history, ..self }
    }

    fn play(&self, levels: &Value) -> Rig {
        let mut guardrails = json!({"checks": levels});
        patch(&mut guardrails, &self.guardrails);
        let mut rig = match self.is_spark_job {
            _ if self.is_namespaced => Rig::namespaced_job(self.spec.clone()),
            true => Rig::spark_job(self.spec.clone()),
            false => Rig::governed(&self.spec, &guardrails),
        };
        if self.is_on_contrib {
            rig = rig.on_contrib();
        }
        rig.pipeline.explain = true;
        rig.set_guardrails(&guardrails);
        (self.history)(&mut rig);
        rig.settle();
        rig
    }
}

fn reading(uri: &str) -> Value {
    json!({"access": {"read": [uri]}})
}

fn tagged(key: &str, value: &str) -> Value {
    json!({"resourceConfig": {"tags": [{"key": key, "value": value}]}})
}

#[rustfmt::skip]
fn cases() -> Vec<Case> {
    let boundary = json!({"permissionsBoundaryArn": BOUNDARY});
    let required = json!({"requiredTags": [{"key": "CostCenter", "allowedValues": ["4711", "4712"]}]});
    let allow = json!({"allow": [{"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-*"], "virtualClusterIds": [CLUSTER]}]});
    let (entry_point, overrides) = ("spec.jobParams.sparkEntryPoint", "spec.jobParams.configurationOverrides");
    let line = "spec.jobParams.sparkSubmitParameters";
    let none = || json!({});
    vec![
        case("invalid-field", "spec.access.read[0]", ["`lake/orders`", "write `s3://BUCKET/PREFIX/`"], reading("lake/orders")),
        case("invalid-field", "spec.access.read[0]", ["`s3://*/x`", "use 3 to 63 letters"], reading("s3://*/x")),
        case("invalid-field", "spec.access.read[0]", ["`s3://lake/a/../b`", "write the plain path"], reading("s3://lake/a/../b")),
        case("invalid-field", "spec.access.kmsKeyArns[0]", ["`alias/data`", "key/ID"], json!({"access": {"kmsKeyArns": ["alias/data"]}})),
        case("invalid-field", "spec.access.glue.write[1]", ["`*`", "name each database"], json!({"access": {"glue": {"write": ["a", "*"]}}})),
        case("invalid-field", "spec.access.policyArns[0]", ["`ReadOnly`", "policy/NAME"], json!({"access": {"policyArns": ["ReadOnly"]}})),
        case("invalid-field", "spec.resourceConfig.region", ["`Ireland`", "like `eu-west-1`"], json!({"resourceConfig": {"region": "Ireland"}})),
        case("invalid-field", "spec.resourceConfig.tags[0].value", ["`a,b`", "use letters"], tagged("Team", "a,b")),
        case("invalid-field", "spec.resourceConfig.tags[0].key", ["`aws:team`", "another key"], tagged("aws:team", "a")),
        case("invalid-field", entry_point, ["is required", "name a script"], job(json!({"sparkEntryPoint": " "}))),
        case("invalid-field", entry_point, ["257 characters", "takes 256"], job(json!({"sparkEntryPoint": format!("local:///{}", "x".repeat(248))}))),
        case("invalid-field", overrides, ["cannot be read", "classification"], job(json!({"configurationOverrides": r#"[{"classification": "a", "classification": "b"}]"#}))),
        case("invalid-field", overrides, ["cannot be read", "line"], job(json!({"configurationOverrides": r#"[{"classification": "a""#}))),
        case("region-mismatch", "spec.resourceConfig.region", ["`us-east-1`", "`spec.eksOIDC`"], json!({"resourceConfig": {"region": "us-east-1"}})),
        case("spark-conf", line, ["`--exectuor-cores`", "`--executor-cores`"], job(json!({"sparkSubmitParameters": "--exectuor-cores 2"}))),
        case("submit-syntax", line, ["starts no comment", "move the comment"], job(json!({"sparkSubmitParameters": "--verbose\n# --class a.B\n"}))),
        case("submit-syntax", line, ["belongs to no option", "quotes"], job(json!({"sparkSubmitParameters": "--conf spark.driver.extraJavaOptions=-Da=1 -Db=2"}))),
        case("spark-conf", line, ["`spark.app.name` has no value", "NAME=VALUE"], job(json!({"sparkSubmitParameters": "--conf spark.app.name"}))),
        case("required-tag", "spec.resourceConfig.tags", ["`costcenter`", "in that case"], tagged("costcenter", "4711")).under(required.clone()),
        case("invalid-field", "settings.guardrails.tags", ["wins over", "may not be `1`"], none()).under(json!({"tags": {"CostCenter": "1"}, "requiredTags": required["requiredTags"]})),
        case("boundary", "settings.guardrails.permissionsBoundaryArn", ["is blank", "set it"], none()).under(json!({"permissionsBoundaryArn": " "})),
        case("not-allowed", "spec.access.read[0]", ["`s3://us-payroll-1.elasticmapreduce/`", "stay within"], reading("s3://us-payroll-1.elasticmapreduce")).under(allow.clone()),
        case("boundary", "spec.permissionsBoundaryArn", ["`none`", "policy/NAME"], json!({"permissionsBoundaryArn": "none"})),
        case("boundary", "spec.permissionsBoundaryArn", [POLICY, "remove it"], json!({"permissionsBoundaryArn": POLICY})).under(boundary),
        case("not-allowed", "spec.access.read[0]", ["`s3://hr-payroll/`", "stay within `s3://sales-*`"], reading("s3://hr-payroll")).under(allow.clone()),
        case("not-allowed", "spec.access.policyArns[0]", [POLICY, r#"add `{namespaces: ["sales"], policyArns: ["arn:"#], json!({"access": {"policyArns": [POLICY]}})).under(allow),
        case("required-tag", "spec.resourceConfig.tags", ["`CostCenter`", "one of `4711`, `4712`"], tagged("costcenter", "4711")).under(required.clone()),
        case("reserved-tag", "spec.resourceConfig.tags[0].value", ["`4711` to `hr`", "your own"], tagged("CostCenter", "4711")).under(json!({"unrestricted": true, "allow": [{"namespaces": ["hr"], "tags": {"CostCenter": "4711"}}]})),
        case("required-tag", "spec.resourceConfig.tags", ["`9000`", "one of `4711`, `4712`"], tagged("CostCenter", "9000")).under(required),
        case("unsupported-field", "spec.jobParams.configurationOverrides[0]", ["`emrfs-site`", "`providers.jobs: EMR`"], job(json!({"configurationOverrides": [{"classification": "emrfs-site", "properties": {"a": 1}}]}))).on_contrib(),
        case("unsupported-field", "spec.jobParams.configurationOverrides.monitoringConfiguration", ["never sends", "install provider-emr"], job(json!({"configurationOverrides": {"monitoringConfiguration": {"persistentAppUI": "ENABLED"}}}))).on_contrib(),
        case("entry-point-region", entry_point, ["us-west-2", "use `s3://eu-west-1.elasticmapreduce/a.py`"], job(json!({"sparkEntryPoint": "s3://us-west-2.elasticmapreduce/a.py"}))),
        case("placeholder", "spec.jobParams.virtualClusterId", ["`XXXXXX`", "real value"], job(json!({"virtualClusterId": "XXXXXX"}))),
        case("unfilled-variable", "spec.access.read[0]", ["`${DAY}`", "put in its value"], reading("s3://lake/${DAY}/")),
        case("placeholder", "spec.access.read[0]", ["`s3://lake/<day>/`", "real value"], reading("s3://lake/<day>/")),
        case("placeholder", "spec.awsAccountID", ["`1234567`", "real value"], json!({"awsAccountID": "1234567"})),
        case("account-mismatch", "spec.awsAccountID", ["`444455556666`", "`111122223333`; correct one"], json!({"awsAccountID": "444455556666"})),
        case("ungranted-argument", "spec.jobParams.sparkEntryPointArgs[1]", ["`s3://lake/in`", "`spec.access.read`"], job(json!({"sparkEntryPointArgs": ["--in", "s3://lake/in"], "passOutputUri": false}))),
        case("output-argument", "spec.jobParams.passOutputUri", ["is required", "false"], job(json!({"sparkEntryPointArgs": ["a"]}))),
        case("hidden-character", line, ["U+00A0", "a plain space"], job(json!({"sparkSubmitParameters": "--class\u{a0}A"}))),
        case("invalid-field", "settings.guardrails.allow[0].mode", ["is required", "`mode: ReadWrite`"], none()).under(json!({"allow": [{"namespaces": ["*"], "kmsKeyArns": ["*"]}]})),
        case("invalid-field", "settings.guardrails.allow[0].namespaces[0]", ["a curly quote", "write `\"`"], none()).under(json!({"allow": [{"namespaces": ["“sales”"]}]})),
        case("stuck-claim", "spec.jobParams.run", ["never started", "set this to 1"], none()).after(|rig| {
            rig.patch(job(json!({"suspend": true})));
            rig.settle();
            rig.patch(job(json!({"suspend": null})));
            rig.pipeline.alter_observed = Some(|object| {
                if object.key() == "s3-bucket" {
                    object["metadata"]["name"] = "report-x7k2p-9fq4z".into();
                }
            });
        }),
        case("ungranted-service", "spec.jobParams.sparkConf[spark.sql.catalog.a.type]", ["the Glue catalog", "`spec.access.glue.read`"], job(json!({"sparkConf": {"spark.sql.catalog.a.type": "glue"}}))),
        case("ungranted-service", "spec.access.secretArns[0]", [":secret:db`", "describe-secret"], json!({"access": {"secretArns": ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:db"]}})),
        case("unusable-folder", "spec.access.read[0]", ["`s3://lake/in/`", "`guardrails.allow[].listSiblings: true`"], reading("s3://lake/in/")).under(json!({"allow": [{"namespaces": ["*"], "mode": "ReadWrite", "s3": ["s3://sales-jobs", "s3://lake/in"], "virtualClusterIds": ["*"]}]})),
        case("ignored-field", "settings.guardrails.allow[1].listSiblings", ["own entry's `s3`", "move it"], none()).under(json!({"allow": [{"namespaces": ["*"], "mode": "ReadWrite", "s3": ["*"], "virtualClusterIds": ["*"]}, {"namespaces": ["*"], "listSiblings": true}]})),
        case("not-a-bucket", "spec.access.read[0]", ["`a--euw1-az1--x-s3` names a directory bucket", "`spec.access.policyArns`"], reading("s3://a--euw1-az1--x-s3/in/")),
        case("policies-full", "spec.access", ["fills the 10 policies", "fewer `policyArns`"], json!({"access": {"read": [format!("s3://lake/{}", "x".repeat(1000))], "policyArns": Vec::from_iter((0..9).map(|n| format!("{POLICY}{n}")))}})),
        case("fallback-release", "spec.jobParams.release", ["`emr-6.4.0-latest`", "`emr-7.14.0-latest`"], job(json!({"release": null}))),
        case("unsupported-release", "spec.jobParams.release", ["`emr-7.14.0` is", "write `emr-7.14.0-latest`"], job(json!({"release": "emr-7.14.0"}))),
        case("unsupported-release", "spec.jobParams.maxAttempts", ["`emr-6.8.0-latest`", "emr-6.9.0 or later"], job(json!({"release": "emr-6.8.0-latest", "maxAttempts": 2}))),
        case("unsupported-field", entry_point, ["`s3://sales-jobs/a.sql`", "`spark.sql`"], job(json!({"sparkEntryPoint": "s3://sales-jobs/a.sql"}))).on_contrib(),
        case("overridden-property", "spec.jobParams.sparkConf[spark.driver.cores]", ["`--driver-cores`", "remove one"], job(json!({"sparkSubmitParameters": "--driver-cores 1", "sparkConf": {"spark.driver.cores": 2}}))),
        case("literal-wildcard", "spec.access.read[0]", ["`s3://lake/2026-*`", "put the folder"], reading("s3://lake/2026-*")),
        case("spark-conf", "spec.jobParams.sparkSubmitParameters", ["`spark.executors.instances`", "`spark.executor.instances`?"], job(json!({"sparkSubmitParameters": "--conf spark.executors.instances=2"}))),
        case("spark-conf", "spec.jobParams.sparkConf[spark.executor.core]", ["`spark.executor.core`", "`spark.executor.cores`?"], job(json!({"sparkConf": {"spark.executor.core": 2}}))),
        case("plain-password", "spec.jobParams.sparkConf[spark.db.password]", ["`spark.db.password`", "secretKeyRef"], job(json!({"sparkConf": {"spark.db.password": "hunter2"}}))),
        case("ignored-field", "spec.resourceConfig.name", ["derived", "remove it"], json!({"resourceConfig": {"name": "mine"}})),
        case("ignored-field", "spec.resourceConfig.tags[0].value", ["`platform`", "remove this tag"], tagged("managedby", "me")).under(json!({"tags": {"ManagedBy": "platform"}})),
        case("job-edited", "spec.jobParams.release", ["run 1", "`spec.jobParams.run` to 2"], none()).after(|rig| {
            rig.settle();
            rig.patch(job(json!({"release": "emr-7.6.0-latest"})));
        }),
        case("run-lowered", "spec.jobParams.run", ["`2`", "back to 3"], job(json!({"run": 3}))).after(|rig| {
            rig.settle();
            rig.patch(job(json!({"run": 2})));
        }),
        case("ignored-request", "metadata.annotations[emr.crossplane.io/run-requested-at]", ["`tomorrow`", "`date -u +%FT%TZ`"], none()).of_spark_job().after(|rig| {
            rig.world.annotate(spark::REQUESTED_AT, Some("tomorrow"));
        }),
        case("ignored-backfill", "spec.backfill", ["starts nothing", "set `id` to 2"], json!({"args": ["$(date)"], "schedule": {"cron": "@daily"}, "backfill": {"id": 1, "from": "2023-12-01", "to": "2023-12-01"}})).of_spark_job().after(|rig| {
            rig.settle();
            rig.patch(json!({"backfill": {"to": "2023-12-02"}}));
        }),
        case("no-logs", "spec.logs", ["names no place", "`enabled: false`"], json!({"roleArn": spark::EXISTING_ROLE})).of_spark_job(),
        case("uncovered-need", "spec.entryPoint", ["s3://sales-new/a.py", "SparkRole `shared`"], json!({"entryPoint": "s3://sales-new/a.py", "roleRef": {"name": "shared"}, "logs": {"enabled": false}})).of_spark_job().after(|rig| {
            rig.beside(&spark::role_composite("sales", "shared"));
        }),
        case("provider-error", "resources[role]", ["Role `report-", "AccessDenied: no CreateRole"], none()).after(|rig| {
            rig.world.aws.refusals.insert("role".into(), Refusal::Writes("AccessDenied: no CreateRole".into()));
        }),
        case("unanswered-run", "spec.jobParams.run", ["run 1 got no answer", "look in EMR"], none()).on_contrib().after(|rig| {
            rig.world.aws.refusals.insert("job-run".into(), Refusal::Writes("RequestError: timeout".into()));
            rig.settle();
            rig.world.aws.refusals.clear();
        }),
        case("missing-provider", "spec.jobParams.run", ["provider-emr is not installed", "`providers.jobs: Contrib`"], none()).after(|rig| rig.world.set_provider_emr_installed(false)),
        case("missing-crd", "spec.resources[0]", ["`topics.example.org`", "install it"], none()).bringing("example.org/v1", "Topic"),
        case("object-exists", "spec.resources[0]", ["ConfigMap `rules`", "another name"], none()).bringing("v1", "ConfigMap").after(|rig| {
            rig.world.add_others([json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "rules", "namespace": "sales"}})]);
        }),
        case("paused-resource", "resources[role]", ["Role `report-", "remove its annotation"], none()).after(|rig| {
            rig.settle();
            rig.world.pause("role", true);
        }),
        case("outdated-provider", "resources[role]", ["which spec it has applied", "provider-aws to 0.58.0"], none()).after(|rig| {
            rig.pipeline.alter_observed = Some(|object| {
                if object.key() == "role" {
                    object.set_condition(json!({"type": "Synced", "status": "True"}));
                }
            });
        }),
        case("restore-incomplete", "spec.resourceRefs", ["`Role/report-", "restore what is missing"], none()).after(|rig| {
            rig.settle();
            rig.world.restore_composite(&rig.world.back_up());
        }),
        case("settings", "input.settingsFrom", ["`function-emr` does not exist", "apply it"], none()).after(|rig| rig.world.set_settings(None)),
        case("settings", "settings.guardrails.alow", ["`alow`", "did you mean `allow`?"], none()).under(json!({"alow": []})),
        case("key-clash", "resources[role]", ["another step", "rename it"], none()).after(|rig| {
            rig.pipeline.earlier.insert("role".into(), json!({"apiVersion": "v1", "kind": "ConfigMap"}));
        }),
        case("missing-spec", "spec.load", ["is missing", "remove the step"], none()).after(|rig| {
            let Step::Ours(input) = Step::named("load", "JobRun").with(json!({"name": null})) else { panic!() };
            rig.pipeline.input = Some(input);
        }),
        case("ledger-lost", "resources[role].metadata.annotations[emr.fn.crossplane.io/runs]", ["is missing", "a later step"], none()).after(|rig| {
            rig.settle_running().complete_jobs().patch(job(json!({"run": 2})));
            rig.pipeline.alter_observed = Some(|object| object.unset(&["metadata", "annotations", "emr.fn.crossplane.io/runs"]));
        }),
        case("ungoverned-resource", "resources[nested]", ["`XTeam`", "govern it where it is made"], none()).under(json!({"tags": {"a": "b"}})).after(|rig| {
            rig.pipeline.earlier.insert("nested".into(), json!({"apiVersion": "example.org/v1", "kind": "XTeam"}));
        }),
    ]
}

fn named(name: &str) -> Check {
    *Check::ALL.iter().find(|check| check.name == name).unwrap()
}

#[test]
fn a_valid_claim_has_no_finding() {
    assert_eq!(Rig::governed_settled(&json!({}), &json!({})).explained_findings(), []);
}

#[test]
fn each_check_names_the_field_the_value_and_the_fix() {
    let mut wrong = Vec::new();
    for case in cases() {
        let rig = case.play(&json!({}));
        let valid = rig.world.composite().condition("Valid");
        let is_right = matches!(rig.explained_findings(), [it]
            if (&*it.check, &*it.field) == (case.check, case.field)
                && case.words.iter().all(|words| it.message.contains(words))
                && it.level == named(case.check).level
                && valid.text(&["message"]).contains(&it.message)
                && (valid["status"] == "False") == (it.level == Level::Block));
        if !is_right {
            wrong.push(format!("{} {}: {:?}", case.check, case.field, rig.explained_findings()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_check_has_a_case() {
    // `cluster/checks.rs` demands a case for each of the others.
    let covered: BTreeSet<_> = cases().iter().map(|case| case.check).chain(OF_CLUSTERS).collect();
    assert_eq!(covered, Check::ALL.iter().map(|check| check.name).collect());
}

#[test]
fn the_platform_sets_the_level_of_a_check_that_is_not_fixed() {
    let mut seen = BTreeSet::new();
    for case in cases().iter().filter(|it| !named(it.check).fixed && seen.insert(it.check)) {
        let table = [("Ignore", None), ("Warn", Some(Level::Warn)), ("Block", Some(Level::Block))];
        for (name, level) in table {
            let rig = case.play(&json!({case.check: name}));
            let levels: Vec<_> = rig.explained_findings().iter().map(|it| it.level).collect();
            assert_eq!(levels, Vec::from_iter(level), "{} {name}", case.check);
            // These cases speak of a run that has started.
            let of_a_run = ["job-edited", "run-lowered", "ignored-backfill"];
            let starts = name != "Block" || of_a_run.contains(&case.check);
            assert_eq!(rig.starts(), usize::from(starts), "{} {name}", case.check);
        }
    }
}

#[test]
fn a_fixed_level_cannot_be_changed() {
    for Check { name, .. } in Check::ALL.iter().filter(|check| check.fixed) {
        let rig = Rig::governed_settled(&json!({}), &json!({"checks": {*name: "Ignore"}}));
        assert_eq!(
            rig.explained_checks(),
            [format!("invalid-field settings.guardrails.checks.{name}")]
        );
        assert!(rig.world.aws.calls.is_empty());
    }
}

#[test]
fn all_problems_come_at_once_with_the_blocking_ones_first() {
    let spec = json!({
        "permissionsBoundaryArn": "none",
        "resourceConfig": {"name": "mine", "region": "Ireland"},
        "jobParams": {"virtualClusterId": "other"},
        "access": {"read": ["lake", "s3://hr-payroll"]},
    });
    let allow = json!([{"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://sales-*"]}]);
    let rig =
        Rig::governed_settled(&spec, &json!({"allow": allow, "requiredTags": [{"key": "Team"}]}));
    let expected = [
        "invalid-field spec.access.read[0]",
        "not-allowed spec.access.read[1]",
        "not-allowed spec.jobParams.virtualClusterId",
        "boundary spec.permissionsBoundaryArn",
        "invalid-field spec.resourceConfig.region",
        "required-tag spec.resourceConfig.tags",
        "ignored-field spec.resourceConfig.name",
    ];
    assert_eq!(rig.explained_checks(), expected);
    let message = rig.world.composite().condition("Valid").text(&["message"]);
    assert!(rig.explained_findings().iter().all(|it| message.contains(&it.field)), "{message}");
}
