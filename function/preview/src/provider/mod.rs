//! provider-emr, provider-aws 0.58, the Upjet provider and provider-kubernetes, and what is behind them.
//!
//! To model another provider, implement `Controller` for it and add it to `CONTROLLERS`.

mod async_call;
mod aws;
mod aws_resource;
mod cloudformation;
mod contrib;
mod controller;
mod direct;
mod emr;
mod external;
mod fields;
mod kubernetes;
mod kubernetes_cluster;
mod managed;
mod stack;
mod upjet;

use serde_json::{Value, json};

use crate::object::Object;
pub use aws::{Aws, Call, Job, JobState, Refusal, Stack};
pub(crate) use cloudformation::{CLUSTER, MadeUp, STEP, properties};
pub use cloudformation::{create_only, template};
pub(crate) use controller::{Context, Controller, Memory};
pub use direct::definition;
pub(crate) use direct::{content, operate};
pub(crate) use emr::{crds as emr_crds, has_ended, is_watch, refusal, serial_group};
pub(crate) use fields::{
    EXTERNAL_NAME, PAUSED, is_stack, job_id, outlives_object, stack_id, virtual_cluster_id,
};
pub use kubernetes_cluster::Kubernetes;
pub(crate) use managed::reconcile;

const CONTROLLERS: [&dyn Controller; 4] = [
    &emr::ProviderEmr,
    &contrib::ProviderAws,
    &upjet::ProviderUpjetAws,
    &kubernetes::ProviderKubernetes,
];

/// The controller of an object's API group, if it has a model of the object's kind.
pub(crate) fn controller_of(object: &Value) -> Option<&'static dyn Controller> {
    let group = object.group();
    CONTROLLERS.into_iter().find(|it| it.serves(group)).filter(|it| it.models(object))
}

/// Fills in the defaults of the provider's CRDs.
pub(crate) fn apply_defaults(object: &mut Value) {
    for (field, default) in controller_of(object).map(|it| it.defaults(object)).unwrap_or_default()
    {
        if object.at(&["spec", field]).is_null() {
            object.set(&["spec", field], default);
        }
    }
}

/// Whether the rules of the provider's CRDs let an object change from `old` to `new`.
pub(crate) fn admits(old: &Value, new: &Value) -> bool {
    controller_of(old).is_none_or(|controller| controller.admits(old, new))
}

/// Puts in AWS what an object from a real cluster stands for.
pub(crate) fn import(aws: &mut Aws, object: &Value) {
    if let Some(controller) = controller_of(object) {
        controller.import(aws, object);
    }
}

/// What Crossplane is taken to have applied to an object from a real cluster: every parameter that
/// the provider does not fill in. The managed fields would tell, but kubectl leaves them out.
pub(crate) fn presumed_intent(object: &Value) -> Value {
    if object.is_direct() {
        return content(object);
    }
    let Some(controller) = controller_of(object) else { return Value::Null };
    let mut intent = json!({"spec": {"forProvider": object.at(&["spec", "forProvider"])}});
    for (field, _) in controller.late_initialised(object) {
        intent.unset(&["spec", "forProvider", field]);
    }
    intent
}
