//! The response. It begins as the request's desired state and context, so no path can lose an
//! earlier step's work.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use prost::Message;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::gate::Emitted;
use super::report;
use super::requirements::Requirements;
use super::ttl::Ttl;
use crate::api::{EXPLAIN, Explanation, Finding, PREFIX};
use crate::blueprints::{Condition, Event, Handover};
use crate::providers::{self, Selection};
use crate::step::{StepName, condition_type, whole_key};
use crate::wire::proto::{self, Ready, Resource, Severity, Status, Target};
use crate::wire::{Reader, Struct, UnknownFields};

/// The context key that tells the next call that its answers had to be asked for. Crossplane 2.2 and
/// 2.3 have the same capabilities as 2.4, and only this shows that they do not remember requirements.
const ASKED: &str = "emr.fn.crossplane.io/asked";

/// The largest message that Crossplane's gRPC client accepts.
const MAX_BYTES: usize = 4 << 20;

pub struct Response<'a> {
    message: proto::RunFunctionResponse,
    /// The step's name, which sets its keys, status and conditions apart.
    step: Option<StepName>,
    unknown: &'a UnknownFields<'a>,
    reader: &'a Reader,
}

impl<'a> Response<'a> {
    pub fn to(
        request: &mut proto::RunFunctionRequest,
        unknown: &'a UnknownFields<'a>,
        reader: &'a Reader,
    ) -> Self {
        let tag = request.meta.as_ref().map(|meta| meta.tag.clone()).unwrap_or_default();
        let ttl = Some(prost_types::Duration { seconds: Ttl::Usual as i64, nanos: 0 });
        let message = proto::RunFunctionResponse {
            meta: Some(proto::ResponseMeta { tag, ttl }),
            desired: request.desired.take(),
            context: request.context.take(),
            ..Default::default()
        };
        Self { message, step: None, unknown, reader }
    }

    pub fn set_step(&mut self, step: Option<StepName>) {
        self.step = step;
    }

    fn step(&self) -> Option<&str> {
        self.step.as_ref().map(StepName::as_str)
    }

    pub fn set_ttl(&mut self, ttl: Ttl) {
        let ttl = prost_types::Duration { seconds: ttl as i64, nanos: 0 };
        self.message.meta.get_or_insert_default().ttl = Some(ttl);
    }

    /// Shortens the ttl, so that the next call comes no later than `wait` from now. Crossplane adds up
    /// to a tenth at random, and takes zero to mean never.
    pub fn wake_within(&mut self, wait: SignedDuration) {
        if let Some(ttl) = self.message.meta.as_mut().and_then(|meta| meta.ttl.as_mut()) {
            ttl.seconds = ttl.seconds.min(wait.as_secs() * 9 / 10).max(1);
        }
    }

    /// Whether an earlier call of this reconcile had to ask for its requirements.
    pub fn had_to_ask(&self) -> bool {
        self.context_has(ASKED)
    }

    fn set_context(&mut self, key: &str, value: Value) {
        let fields = Map::from_iter([(key.to_owned(), value)]);
        self.message.context = Some(self.context().merged(&[], &fields));
    }

    fn context(&self) -> Struct<'_> {
        self.reader.object(self.message.context.as_deref().unwrap_or_default())
    }

    fn context_has(&self, key: &str) -> bool {
        self.context().get::<IgnoredAny>(&[key]).is_some()
    }

    /// The desired resources: until [`Response::emit`], only the earlier steps'.
    pub fn resources(&mut self) -> &mut BTreeMap<String, Resource> {
        &mut self.message.desired.get_or_insert_default().resources
    }

    fn composite(&mut self) -> &mut Resource {
        self.message.desired.get_or_insert_default().composite.get_or_insert_default()
    }

    /// Adds our resources. The composite is never marked Ready here: Crossplane works that out from
    /// all of its resources, other steps' too.
    pub fn emit(
        &mut self,
        mut emitted: BTreeMap<String, Emitted>,
        selection: Selection<'_>,
        may_be_ready: bool,
    ) {
        if !may_be_ready {
            self.composite().set_ready(Ready::False);
            // `crossplane render` before 2.0 looks only at the resources, so one must be unready.
            if emitted.values().all(|resource| resource.ready) {
                let chosen =
                    emitted.values_mut().max_by_key(|resource| resource.node.kind().is_one_shot());
                chosen.into_iter().for_each(|resource| resource.ready = false);
            }
        }
        for (key, Emitted { node, ready }) in emitted {
            let resource = providers::manifest(&node, selection.api(&key, node.kind()));
            let ready = if ready { Ready::True } else { Ready::False }.into();
            let key = whole_key(self.step(), &key);
            self.resources().insert(key, Resource { resource, ready, ..Default::default() });
        }
    }

    /// What earlier steps want in the composite's status field `name`.
    pub fn earlier_status(&mut self, name: &str) -> Option<Value> {
        self.reader.object(&self.composite().resource).get(&["status", name])
    }

    /// Sets the step's part of the composite's status, beside those of earlier steps. A named step's also
    /// goes into the context.
    pub fn status(&mut self, mut fields: Map<String, Value>) {
        if let Some(name) = self.step().map(str::to_owned) {
            self.set_context(&[PREFIX, &name].concat(), fields.clone().into());
            let own = Some(fields).filter(|it| !it.is_empty());
            fields = Map::from_iter(own.map(|own| (name, own.into())));
        }
        let (reader, composite) = (self.reader, self.composite());
        composite.resource = reader.object(&composite.resource).merged(&["status"], &fields);
    }

    /// Tells later steps of a named one.
    pub fn hand_over(&mut self, handover: &Handover) {
        if let Some(key) = self.step().map(Handover::context_key) {
            self.set_context(&key, serde_json::to_value(handover).unwrap_or_default());
        }
    }

    pub fn connection_detail(&mut self, name: &str, value: String) {
        let name = self.step().map_or(name.into(), |step| format!("{step}.{name}"));
        self.composite().connection_details.insert(name, value.into());
    }

    pub fn condition(&mut self, Condition { name, status, reason, message }: Condition) {
        let status = match status {
            Some(true) => Status::ConditionTrue,
            Some(false) => Status::ConditionFalse,
            None => Status::ConditionUnknown,
        };
        self.message.conditions.push(proto::Condition {
            r#type: condition_type(self.step.as_ref().map(StepName::as_str), name),
            status: status.into(),
            reason: reason.into(),
            message: Some(message).filter(|message| !message.is_empty()),
            target: Some(Target::CompositeAndClaim.into()),
        });
    }

    pub fn event(&mut self, Event { is_warning, reason, message }: Event) {
        self.result(if is_warning { Severity::Warning } else { Severity::Normal }, reason, message);
    }

    /// Stops the pipeline. Crossplane then applies nothing and deletes nothing.
    pub fn fail(&mut self, findings: &[Finding]) {
        self.result(Severity::Fatal, "Blocked", report::list(findings));
    }

    pub fn withdraw_results(&mut self) {
        self.message.results.clear();
    }

    fn result(&mut self, severity: Severity, reason: &str, message: String) {
        self.message.results.push(proto::Result {
            severity: severity.into(),
            message,
            reason: Some(reason.into()),
            target: Some(Target::CompositeAndClaim.into()),
        });
    }

    /// Encodes it, with what the step requires, and the `explanation` if the request's context asks for one.
    pub fn finish(mut self, requirements: &Requirements<'_>, explanation: Explanation) -> Vec<u8> {
        if requirements.is_pending() && requirements.may_be_watched() {
            self.set_context(ASKED, true.into());
        }
        self.message.requirements = requirements.take_message();
        if self.context_has(EXPLAIN) {
            self.set_context(EXPLAIN, serde_json::to_value(explanation).unwrap_or_default());
        }
        let meta = self.message.meta.clone();
        let encoded = self.unknown.encode(self.message);
        if encoded.len() <= MAX_BYTES {
            return encoded;
        }
        self.message = proto::RunFunctionResponse { meta, ..Default::default() };
        let message = format!(
            "The response would have {} bytes, and Crossplane accepts 4 MiB. Compose fewer or \
             smaller resources in this pipeline.",
            encoded.len()
        );
        self.result(Severity::Fatal, "ResponseTooLarge", message);
        self.message.encode_to_vec()
    }
}
