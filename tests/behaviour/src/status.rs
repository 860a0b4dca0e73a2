//! Reading the claim and its resources from the cluster.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::api::Finding;
use function_emr_core::wire::proto::Severity;
use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::{Object, provider};
use serde_json::{Value, json};

use crate::rig::Rig;

impl Rig {
    /// The last reconcile of the claim's own composite.
    pub fn last_reconcile(&self) -> Reconciled {
        self.history.last().unwrap().clone()
    }

    pub fn keys(&self) -> Vec<&str> {
        let mut keys: Vec<_> = self.world.resources().map(Object::key).collect();
        keys.sort_unstable();
        keys
    }

    #[track_caller]
    pub fn resource(&self, key: &str) -> &Value {
        let Some(object) = self.world.resource(key) else {
            panic!("there is no `{key}`: {:#}", self.status());
        };
        object
    }

    #[track_caller]
    pub fn for_provider(&self, key: &str) -> &Value {
        &self.resource(key)["spec"]["forProvider"]
    }

    /// The `sparkSubmitJobDriver` of the JobRun under `key`.
    #[track_caller]
    pub fn driver(&self, key: &str) -> &Value {
        &self.for_provider(key)["jobDriver"]["sparkSubmitJobDriver"]
    }

    /// Each resource's spec, by key.
    pub fn specs(&self) -> BTreeMap<String, Value> {
        self.world.resources().map(|it| (it.key().to_owned(), it["spec"].clone())).collect()
    }

    pub fn status(&self) -> &Value {
        &self.world.composite()["status"]
    }

    pub fn phase(&self) -> &str {
        self.status().text(&["phase"])
    }

    pub fn is_ready(&self) -> bool {
        self.world.composite().is("Ready")
    }

    /// `True`, `False` or `Unknown`.
    pub fn condition(&self, kind: &str) -> &str {
        self.world.composite().condition(kind).text(&["status"])
    }

    pub fn message(&self, kind: &str) -> &str {
        self.world.composite().condition(kind).text(&["message"])
    }

    pub fn reason(&self, condition: &str) -> &str {
        self.world.composite().condition(condition).text(&["reason"])
    }

    /// The keys of the JobRuns.
    pub fn job_runs(&self) -> Vec<&str> {
        self.keys().into_iter().filter(|key| self.resource(key).kind() == "JobRun").collect()
    }

    /// The keys of the Stacks.
    pub fn stacks(&self) -> Vec<&str> {
        self.keys().into_iter().filter(|key| self.resource(key).kind() == "Stack").collect()
    }

    /// The template in a Stack's spec.
    #[track_caller]
    pub fn template(&self, key: &str) -> Value {
        provider::template(self.resource(key))
    }

    /// Each entry of `status.steps`, as `NAME STATE`.
    pub fn steps(&self) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", it.text(&["name"]), it.text(&["state"]));
        self.status().list(&["steps"]).iter().map(line).collect()
    }

    /// The keys in `status.deleting`.
    pub fn deleting(&self) -> Vec<&str> {
        self.status().list(&["deleting"]).iter().map(|it| it.text(&["key"])).collect()
    }

    /// The last reconcile's fatal result.
    pub fn fatal(&self) -> Option<&str> {
        self.history.last()?.outcome.fatal.as_deref()
    }

    /// Each finding in the status, as `LEVEL CHECK FIELD`.
    pub fn findings(&self) -> Vec<String> {
        let line = |it: &Value| ["level", "check", "field"].map(|part| it.text(&[part])).join(" ");
        self.status().list(&["findings"]).iter().map(line).collect()
    }

    /// Each entry of `status.runs`, as `NUMBER STATE`.
    pub fn runs(&self) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", it["run"], it.text(&["state"]));
        self.status().list(&["runs"]).iter().map(line).collect()
    }

    /// The messages of all results so far that have `severity`.
    pub fn events(&self, severity: Severity) -> Vec<&str> {
        let events = self.history.iter().flat_map(|it| &it.outcome.events);
        events.filter(|it| it.severity == severity).map(|it| it.message.as_str()).collect()
    }

    /// All that the claim's reader has been shown so far.
    pub fn shown(&self) -> String {
        let shown = self.history.iter().map(|Reconciled { outcome: it, .. }| {
            format!("{} {} {:?} {:?}", it.status, json!(it.conditions), it.events, it.fatal)
        });
        shown.collect()
    }

    /// Each finding, as `check field`, or else the fatal result.
    pub fn problems(&self) -> Vec<String> {
        let findings = self.world.composite().list(&["status", "findings"]).iter();
        let found = findings.map(|it| format!("{} {}", it.text(&["check"]), it.text(&["field"])));
        let fatal = self.world.composite().condition("Synced").get("message");
        found.chain(fatal.map(Value::to_string)).collect()
    }

    pub fn status_text(&self, field: &str) -> &str {
        self.world.composite().text(&["status", field])
    }

    /// The text of a trust policy or a policy, whichever the provider calls it.
    #[track_caller]
    pub fn document(&self, key: &str) -> &str {
        let fields = ["assumeRolePolicyDocument", "assumeRolePolicy", "document", "policy"];
        let parameters = self.for_provider(key);
        fields.into_iter().find_map(|field| parameters[field].as_str()).unwrap()
    }

    pub fn statements(&self, key: &str) -> Value {
        serde_json::from_str::<Value>(self.document(key)).unwrap()["Statement"].take()
    }

    pub fn identities(&self) -> BTreeSet<String> {
        self.world.resources().map(|it| format!("{} {}", it["apiVersion"], it.name())).collect()
    }

    /// Asserts that a new composite is refused for this finding, and that nothing is made.
    #[track_caller]
    pub fn assert_refused(&mut self, check: &str, field: &str) {
        let fatal = self.reconcile().outcome.fatal.unwrap_or_default();
        assert!(fatal.contains(check) && fatal.contains(field), "{check} {field}: {fatal:?}");
        assert_eq!(self.world.resources().count(), 0);
    }

    /// The findings in the function's last explanation.
    pub fn explained_findings(&self) -> &[Finding] {
        assert!(self.pipeline.explain, "the function was not asked to explain itself");
        &self.pipeline.explanation.findings
    }

    /// Each of them, as `check field`.
    pub fn explained_checks(&self) -> Vec<String> {
        self.explained_findings().iter().map(|it| format!("{} {}", it.check, it.field)).collect()
    }

    /// Those of them that hold the claim.
    pub fn blocking(&self) -> impl Iterator<Item = &Finding> {
        self.explained_findings().iter().filter(|it| it.blocks())
    }
}
