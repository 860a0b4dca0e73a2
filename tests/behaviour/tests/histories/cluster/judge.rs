//! What must hold in every history of a cluster's claim. The numbers are the seven promises'.
//!
//! No edit but a higher `launch` may change a create-only property. No step may be submitted twice.
//! No role or grant may go while a cluster uses it. All that a protected cluster needs must be
//! orphaned.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use function_emr_preview::crossplane::Reconciled;
use function_emr_preview::provider::{create_only, template};

use function_emr_behaviour::claims::cluster::*;
use function_emr_behaviour::*;

use crate::promises::in_scope;

pub type Verdict<T = ()> = Result<T, String>;

pub const PASSWORD: &str = "hunter2-Zq";
/// The name of the one step that has `everyLaunch`.
pub const EVERY_LAUNCH: &str = "warm-up";

macro_rules! ensure {
    ($holds:expr, $($fault:tt)*) => {
        if !$holds {
            return Err(format!($($fault)*));
        }
    };
}

pub fn settings() -> Value {
    and(allow_list(), json!({"guardrails": {"tags": {"Owner": "platform"}}}))
}

pub struct Judge {
    pub claim: Rig,
    function: Function,
    /// The calls that the history itself has led to, by their place among all.
    own_calls: Range<usize>,
    /// The Stacks that were written to while the cache hid that the provider had begun.
    raced: BTreeSet<String>,
    /// The launches that were seen failed or terminated while the claim asked for a higher one.
    given_up: BTreeSet<String>,
    /// The IDs of the stacks that the function has been shown with a cluster.
    seen_up: BTreeSet<String>,
    /// The keys of what was on its way out when the status that lists it was lost.
    forgotten: BTreeSet<String>,
    /// How often each cluster's stack was deleted in AWS.
    lost: BTreeMap<String, usize>,
    /// What each stack has been seen to have of what it needs, by its ID.
    had: BTreeSet<(String, String)>,
    /// The steps that were seen submitted, and whose names have been in the claim ever since.
    submitted: BTreeSet<String>,
    /// The highest launch that was seen with its ID, and the highest that `suspend` was set on.
    succeeded: u64,
    suspended: u64,
}

fn launch_of(key: &str) -> Option<u64> {
    key.strip_prefix("cluster-")?.parse().ok()
}

fn has_cluster(stack: &Value) -> bool {
    stack["status"]["atProvider"]["outputs"]["ClusterId"].is_string()
}

fn stack_id(stack: &Value) -> &str {
    stack.annotation("crossplane.io/external-name")
}

fn cluster_of(stack: &Value) -> Value {
    template(stack)["Resources"]["Cluster"]["Properties"].take()
}

fn is_tried(stack: &Value) -> bool {
    !stack.annotation("crossplane.io/external-create-pending").is_empty()
}

/// Whether a managed resource's management policies allow an action.
fn provider_may(object: &Value, action: &str) -> bool {
    let policies = object["spec"]["managementPolicies"].as_array();
    policies.is_none_or(|all| all.iter().any(|it| it == "*" || it == action))
}

/// Whether a managed resource stays in AWS when it is deleted.
fn is_orphaned(object: &Value) -> bool {
    match object.is_namespaced() {
        true => !provider_may(object, "Delete"),
        false => object["spec"]["deletionPolicy"] == "Orphan",
    }
}

fn is_being_deleted(object: &Value) -> bool {
    object["metadata"].get("deletionTimestamp").is_some()
}

impl Judge {
    pub fn new(mut claim: Rig, function: Function) -> Self {
        claim.history.clear();
        let own_calls = claim.calls().len()..usize::MAX;
        let (raced, given_up, seen_up, forgotten, lost, had, submitted, succeeded, suspended) =
            Default::default();
        Self {
            claim,
            function,
            own_calls,
            raced,
            given_up,
            seen_up,
            forgotten,
            lost,
            had,
            submitted,
            succeeded,
            suspended,
        }
    }

    /// The sorts of call for stacks that the history has led to, such as `Create step`.
    pub fn sorts_of_call(&self) -> BTreeSet<String> {
        let calls =
            self.claim.calls().into_iter().take(self.own_calls.end).skip(self.own_calls.start);
        let accepted = calls.filter(|call| !call.ends_with('!'));
        accepted.map(|call| call.split('-').next().unwrap().to_owned()).collect()
    }

    pub fn delete_in_aws(&mut self, key: &str) {
        let object = self.claim.world.resource(key);
        let is_sealed = object.is_some_and(|it| !provider_may(it, "Create"));
        if is_sealed || launch_of(key).is_some() {
            self.end_cluster(key);
            self.claim.delete_in_aws(key);
            *self.lost.entry(key.to_owned()).or_default() += usize::from(!is_sealed);
        }
    }

    /// EMR's ID for the cluster of the Stack under `key`.
    fn cluster_id(&self, key: &str) -> Option<String> {
        self.claim.in_aws(key)?.outputs.get("ClusterId").cloned()
    }

    fn has_ended(&self, id: &str) -> bool {
        self.claim.world.aws.clusters.get(id).is_some_and(|it| it.has_ended())
    }

    pub fn end_cluster(&mut self, key: &str) {
        let id = self.cluster_id(key).unwrap_or_default();
        self.claim.world.aws.end_cluster(&id, "USER_REQUEST", "Terminated by user request");
    }

    pub fn end_steps(&mut self, key: &str) {
        let Some(id) = self.cluster_id(key) else { return };
        let steps = self.claim.world.aws.add_cluster(&id).steps.iter_mut();
        for (step, outcome) in steps.filter(|it| !it.has_ended()).zip(["FAILED", "COMPLETED"]) {
            step.state = serde_json::from_value(outcome.into()).unwrap();
        }
    }

    /// No cluster is shown as terminated, and no step with an outcome, unless EMR has it so.
    fn truth(&self, status: &Value) -> Verdict {
        for launch in status.list(&["launches"]).iter().filter(|it| it["terminated"] == true) {
            ensure!(self.has_ended(launch.text(&["id"])), "2: {launch} is up");
        }
        let in_emr = || self.claim.world.aws.clusters.values().flat_map(|it| &it.steps);
        for step in status.list(&["steps"]) {
            let state = step.text(&["state"]).to_uppercase();
            let is_so = in_emr().any(|it| step["id"] == it.id && json!(it.state) == state);
            let is_outcome = ["COMPLETED", "FAILED", "CANCELLED"].contains(&state.as_str());
            ensure!(is_so || !is_outcome, "2: {step} is not so in EMR");
        }
        Ok(())
    }

    pub fn drop_status(&mut self) {
        self.forgotten.extend(self.claim.deleting().into_iter().map(str::to_owned));
        self.claim.world.catch_up();
        self.claim.world.drop_status(&Target::Composite);
    }

    pub fn delete_by_hand(&mut self, key: &str) -> Verdict {
        self.claim.world.catch_up();
        if self.reconcile()?.observed.contains_key(key) {
            self.claim.world.delete_by_hand(key);
        }
        Ok(())
    }

    /// Crossplane's turn and then the provider's. Returns whether anything moved.
    pub fn turn(&mut self) -> Verdict<bool> {
        let moved = !self.reconcile()?.is_quiet() | self.claim.world.provide_all();
        self.look_at_aws().map(|()| moved)
    }

    pub fn reconcile(&mut self) -> Verdict<Reconciled> {
        let before = self.claim.world.clone();
        let reconciled = self.claim.world.reconcile(&mut self.function).unwrap();
        let Reconciled { composite, observed, outcome, writes, .. } = &reconciled;
        let shown = format!("{} {:?} {:?}", outcome.status, outcome.conditions, outcome.events);
        ensure!(!shown.contains(PASSWORD), "6: the password is shown");
        if outcome.fatal.is_some() {
            return Ok(reconciled);
        }
        let hidden = before.resources().filter(|it| {
            it.kind() == "Stack" && !observed.contains_key(it.key()) && !is_being_deleted(it)
        });
        self.raced.extend(hidden.map(|it| it.key().to_owned()));
        for (launch, stack) in observed.iter().filter_map(|(key, it)| Some((launch_of(key)?, it))) {
            self.seen_up.extend(has_cluster(stack).then(|| stack_id(stack).to_owned()));
            self.succeeded = self.succeeded.max(if has_cluster(stack) { launch } else { 0 });
            self.suspended =
                self.suspended.max(if composite["spec"]["suspend"] == true { launch } else { 0 });
        }
        let asked = composite["spec"]["launch"].as_u64();
        let failed =
            outcome.status.list(&["launches"]).iter().filter(|it| it.get("error").is_some());
        let failed = failed.filter(|it| it["launch"].as_u64() < asked);
        let failed = failed.map(|it| format!("cluster-{}", it["launch"]));
        let was_up =
            |key: &String| observed.get(key).is_some_and(|it| self.seen_up.contains(stack_id(it)));
        // The provider may be making a terminated one anew just then, which cannot be seen yet.
        let over = outcome.status.list(&["launches"]).iter().filter(|it| it["terminated"] == true);
        let over = over.filter(|it| it["launch"].as_u64() < asked);
        let over = Vec::from_iter(over.map(|it| format!("cluster-{}", it["launch"])));
        self.given_up.extend(failed.filter(|key| !was_up(key)).chain(over).collect::<Vec<_>>());
        for stack in
            before.resources().filter(|it| is_being_deleted(it) && launch_of(it.key()).is_some())
        {
            let (key, end) = (stack.key(), format!("/{}", stack_id(stack)));
            let is_up = before.aws.stacks.keys().any(|id| id.ends_with(&end));
            let is_known = !self.forgotten.contains(key) && !self.raced.contains(key);
            let is_ended = outcome.status["phase"] == "Suspended";
            ensure!(!(is_up && is_known && is_ended), "2: `{key}` is shown ended while it is up");
        }
        for (key, manifest) in &outcome.resources {
            ensure!(!has_blank(manifest), "1: `{key}` has a blank");
        }
        ensure!(!has_blank(&outcome.status), "1: the status has a blank");
        in_scope(&reconciled).map_err(|it| format!("5: {}", it.message))?;
        self.truth(&outcome.status)?;
        self.steps(&reconciled)?;
        Self::protected_cluster_is_orphaned(&reconciled)?;
        for write in writes {
            match (&write.before, &write.after) {
                (None, Some(new)) => Self::creation(&reconciled, new)?,
                (Some(old), Some(new)) => self.change(&reconciled, old, new)?,
                (old, _) => self.deletion(old.as_ref().unwrap())?,
            }
        }
        Ok(reconciled)
    }

    /// A step that has run gets no Stack on a later launch.
    fn steps(&mut self, Reconciled { composite, observed, outcome, .. }: &Reconciled) -> Verdict {
        let name_of = |key: &str| Some(key.strip_prefix("step-")?.split_once('-')?.1.to_owned());
        let has_id = |it: &Value| it["status"]["atProvider"]["outputs"]["StepId"].is_string();
        let submitted = observed.iter().filter(|(_, stack)| has_id(stack));
        self.submitted.extend(submitted.filter_map(|(key, _)| name_of(key)));
        let listed = composite.list(&["spec", "steps"]);
        self.submitted
            .retain(|name| name != EVERY_LAUNCH && listed.iter().any(|it| it["name"] == *name));
        for key in outcome.resources.keys().filter(|key| !observed.contains_key(*key)) {
            ensure!(
                name_of(key).is_none_or(|it| !self.submitted.contains(&it)),
                "4: `{key}` runs again"
            );
        }
        Ok(())
    }

    /// Deleting the claim would leave a protected cluster all that it has.
    fn protected_cluster_is_orphaned(Reconciled { observed, outcome, .. }: &Reconciled) -> Verdict {
        for (key, stack) in outcome.resources.iter().filter(|(key, _)| launch_of(key).is_some()) {
            let is_protected =
                |it: &Value| cluster_of(it)["Instances"]["TerminationProtected"] == true;
            let is_up = observed
                .get(key)
                .is_some_and(|it| has_cluster(it) && is_protected(it) && !is_being_deleted(it));
            let launches = outcome.status.list(&["launches"]).iter();
            let mut over = launches.filter(|it| {
                ["ended", "error", "terminated"].iter().any(|why| it.get(why).is_some())
            });
            if !is_up
                || over.any(|it| it["launch"].as_u64() == launch_of(key))
                || !is_protected(stack)
            {
                continue;
            }
            let needed = ["Role", "Policy", "InstanceProfile"];
            let needed = outcome.resources.iter().filter(|(_, it)| needed.contains(&it.kind()));
            for (other, object) in needed.chain([(key, stack)]) {
                ensure!(
                    is_orphaned(object),
                    "3: `{other}` would go from under the protected `{key}`"
                );
            }
        }
        Ok(())
    }

    fn creation(
        Reconciled { composite, observed, outcome, .. }: &Reconciled,
        new: &Value,
    ) -> Verdict {
        let (key, parameters) = (new.key(), &new["spec"]["forProvider"]);
        let takes_tags =
            ["Role", "Policy", "InstanceProfile", "Bucket", "Stack"].contains(&new.kind());
        ensure!(
            !takes_tags || parameters["tags"]["Owner"] == "platform",
            "5: `{key}` lacks the tag"
        );
        ensure!(
            new.kind() != "Role" || parameters["permissionsBoundary"] == BOUNDARY,
            "5: `{key}` is unbounded"
        );
        if new.kind() != "Stack" {
            return Ok(());
        }
        let launch = composite["spec"]["launch"].as_u64().unwrap_or(1);
        let cluster = format!("cluster-{launch}");
        ensure!(composite["spec"]["suspend"] != true, "4: `{key}` comes under `suspend`");
        if key != cluster {
            ensure!(key.starts_with(&format!("step-{launch}-")), "4: nobody asked for `{key}`");
            ensure!(
                observed.get(&cluster).is_some_and(|it| has_cluster(it)),
                "2: `{key}` comes before its cluster"
            );
        }
        let is_needed = |other: &&String| {
            other.starts_with("instance-")
                || other.starts_with("service-")
                || other.starts_with("attachment-")
        };
        for other in outcome.resources.keys().filter(is_needed) {
            ensure!(
                observed.get(other).is_some_and(|it| it.is("Ready")),
                "2: `{key}` comes before `{other}`"
            );
        }
        Ok(())
    }

    fn change(&mut self, reconciled: &Reconciled, old: &Value, new: &Value) -> Verdict {
        let fixed = |stack: &Value| {
            let parameters = &stack["spec"]["forProvider"];
            (
                create_only(&template(stack)),
                parameters["name"].clone(),
                parameters["region"].clone(),
            )
        };
        let key = old.key();
        if old.kind() == "Stack" && is_tried(old) && fixed(old) != fixed(new) {
            if reconciled.observed.get(key).is_none_or(|seen| !is_tried(seen)) {
                self.raced.insert(key.to_owned());
            }
            ensure!(self.raced.contains(key), "4: a create-only property of `{key}` changes");
        }
        if launch_of(key).is_some() && is_tried(old) && !self.raced.contains(key) {
            let (old, new) = (cluster_of(old), cluster_of(new));
            let is_protected = |it: &Value| it["Instances"]["TerminationProtected"] == true;
            let is_asked = reconciled.composite["spec"]["terminationProtection"] == false;
            let is_lifted = is_protected(&old) && !is_protected(&new);
            ensure!(is_asked || !is_lifted, "3: `{key}` loses its protection");
            let unit = &new["ManagedScalingPolicy"]["ComputeLimits"]["UnitType"];
            let has_fleets = new["Instances"].get("MasterInstanceFleet").is_some();
            let fits = unit.is_null() || (unit == "InstanceFleetUnits") == has_fleets;
            ensure!(fits, "3: `{key}` is scaled in another layout's units");
        }
        Ok(())
    }

    fn deletion(&self, old: &Value) -> Verdict {
        let key = old.key();
        ensure!(["Stack", "ClusterWatch"].contains(&old.kind()), "3: `{key}` is dropped");
        let is_up = self.cluster_id(key).is_some_and(|id| !self.has_ended(&id))
            && self.seen_up.contains(stack_id(old));
        if let Some(launch) = launch_of(key).filter(|_| is_up && !self.given_up.contains(key)) {
            ensure!(
                launch < self.succeeded || launch <= self.suspended,
                "3: `{key}` is ended unasked"
            );
        }
        Ok(())
    }

    pub fn look_at_aws(&mut self) -> Verdict {
        let (claim, aws) = (&self.claim, &self.claim.world.aws);
        let mut made = BTreeMap::<_, usize>::new();
        for key in aws.accepted("CreateStack").map(|call| call.object.key()) {
            let times = made.entry(key).or_default();
            *times += 1;
            ensure!(*times <= 1 + self.lost.get(key).unwrap_or(&0), "4: `{key}` is made twice");
        }
        for (id, stack) in aws.stacks.iter().filter(|(_, stack)| !stack.outputs.is_empty()) {
            let key = stack.object.key();
            if self.raced.contains(key) || claim.world.resource(key).is_none_or(is_being_deleted) {
                continue;
            }
            for (need, is_met) in needs(claim, &template(&stack.object)) {
                let entry = (id.clone(), need);
                ensure!(
                    is_met || !self.had.contains(&entry),
                    "3: {} goes from under `{key}`",
                    entry.1
                );
                self.had.extend(is_met.then_some(entry));
            }
        }
        Ok(())
    }

    /// With all faults mended: the claim comes to rest, and a higher `launch` gets it a cluster.
    pub fn conclude(&mut self) -> Verdict {
        self.rest()?;
        let (mut one, mut other, function) = (Vec::new(), Vec::new(), self.function);
        for responses in [&mut one, &mut other] {
            let mut recorded = |request| function(request).inspect(|it| responses.push(it.clone()));
            let last = self.claim.world.reconcile(&mut recorded).unwrap();
            ensure!(
                last.outcome.events.is_empty(),
                "7: a settled claim says {:?}",
                last.outcome.events
            );
        }
        let shown = &self.claim.status()["cluster"];
        let is_hidden = self.claim.phase() == "Launched" && self.has_ended(shown.text(&["id"]));
        ensure!(!is_hidden, "2: {shown} has ended unseen");
        ensure!(one == other, "7: the same request got other bytes");
        for key in
            self.claim.stacks().into_iter().filter(|key| has_cluster(self.claim.resource(key)))
        {
            let deployed = self.claim.in_aws(key).map(|it| create_only(&template(&it.object)));
            let is_same = deployed.is_none_or(|it| it == create_only(&self.claim.template(key)));
            let is_current = launch_of(key)
                == self.claim.status()["launches"]
                    .as_array()
                    .and_then(|it| it.last()?["launch"].as_u64());
            ensure!(
                is_same || !is_current || self.claim.reason("Applied") != "Refused",
                "4: `{key}` keeps asking to be replaced"
            );
        }

        self.own_calls.end = self.claim.calls().len();
        // A step that may have run holds back later ones on any launch, until it is removed.
        let relaunch = json!({
            "launch": 99, "suspend": false, "terminationProtection": false, "steps": [{"name": "last"}],
        });
        self.claim.world.edit_spec(|spec| patch(spec, &relaunch));
        self.rest()?;
        let claim = &self.claim;
        // A protected stack that the provider has lost track of waits for a person.
        let is_lost = claim.message("Valid").contains("AlreadyExists")
            && claim.message("Provisioned").contains("still protected");
        ensure!(
            is_lost || (claim.is_ready() && claim.status()["cluster"]["launch"] == 99),
            "it is stuck: {:#}",
            claim.status()
        );
        Ok(())
    }

    fn rest(&mut self) -> Verdict {
        for _ in 0..30 {
            if !self.turn()? {
                return Ok(());
            }
        }
        Err("7: the claim never settles".into())
    }
}

/// What a template relies on, and whether AWS has it.
fn needs(claim: &Rig, template: &Value) -> Vec<(String, bool)> {
    let (aws, cluster) = (&claim.world.aws, &template["Resources"]["Cluster"]["Properties"]);
    let files = [
        &cluster["BootstrapActions"][0]["ScriptBootstrapAction"]["Path"],
        &template["Resources"]["Step"]["Properties"]["HadoopJarStep"]["Args"][1],
    ];
    let files = files.into_iter().filter_map(|uri| uri.as_str()?.strip_prefix("s3://"));
    let mut needs: Vec<_> = files.map(|path| (path.to_owned(), claim.may_read(path))).collect();
    if let Some(logs) = cluster.text(&["LogUri"]).strip_prefix("s3://") {
        let (role, profile) = (cluster.text(&["ServiceRole"]), cluster.text(&["JobFlowRole"]));
        let passed = match profile {
            PROFILE => PROFILE.replace("instance-profile", "role"),
            own => format!("arn:aws:iam::{ACCOUNT}:role/{own}"),
        };
        let uses_secret = cluster["Configurations"].to_string().contains(SECRET);
        let trust = aws.roles.get(role.rsplit('/').next().unwrap());
        needs.extend([
            ("the service role".into(), trust.is_some()),
            ("the instance profile".into(), aws.instance_profiles.contains_key(profile)),
            (
                "the logs".into(),
                claim.may("instance", "s3:PutObject", &format!("arn:aws:s3:::{logs}*")),
            ),
            ("PassRole".into(), claim.may("service", "iam:PassRole", &passed)),
            (
                "the secret".into(),
                uses_secret && claim.may("service", "secretsmanager:GetSecretValue", SECRET),
            ),
        ]);
    }
    needs
}
