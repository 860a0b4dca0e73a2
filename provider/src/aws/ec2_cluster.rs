//! The calls about one cluster on EC2. None of them changes anything.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use aws_sdk_emr::types::{self, ClusterStatus, StepSummary};
use provider_emr_core::api::{Cluster, ClusterStep, NAMESPACE_TAG, StateChangeReason, StepState};
use provider_emr_core::{is_plain_place, redact_values};

use super::failure::{Failure, Kind};
use super::quota::{Call, Priority};
use super::session::Session;

const ACTIVE: [types::StepState; 3] =
    [types::StepState::Pending, types::StepState::CancelPending, types::StepState::Running];

/// The priority of every call here. They have quotas of their own, so they keep no job waiting.
const PRIORITY: Priority = Priority::Urgent;

/// A cluster that a watch may read.
pub struct Ec2Cluster {
    session: Arc<Session>,
    /// As it was just described.
    pub cluster: Cluster,
    /// The values of its configurations. Any may be a password, which a failed step may quote.
    configured: Vec<String>,
}

impl Ec2Cluster {
    /// Describes the cluster `id`. For a watch in a `namespace`, it must be that namespace's.
    pub async fn describe(
        session: Arc<Session>,
        id: &str,
        namespace: Option<&str>,
    ) -> Result<Self, Failure> {
        let send = || session.emr_on_ec2.describe_cluster().cluster_id(id).send();
        let cluster = match session.call(Call::DescribeCluster, PRIORITY, send).await {
            Err(failure) if failure.kind == Kind::Invalid => {
                return Err(Failure::denied(format!(
                    "EMR knows no cluster `{id}` in this region of the account {}; it has ended over \
                     two months ago, or the provider config is for another account",
                    session.account
                )));
            }
            described => described?.cluster.unwrap_or_else(|| types::Cluster::builder().build()),
        };
        let is_tagged = |namespace| {
            let mut tags = cluster.tags().iter();
            tags.any(|tag| (tag.key(), tag.value()) == (Some(NAMESPACE_TAG), Some(namespace)))
        };
        if let Some(namespace) = namespace.filter(|namespace| !is_tagged(*namespace)) {
            return Err(Failure::denied(format!(
                "the cluster `{id}` does not belong to this namespace; only one with the tag \
                 `{NAMESPACE_TAG}: {namespace}` can be watched from here"
            )));
        }
        let Some((status, state)) = cluster.status().and_then(|it| Some((it, it.state()?))) else {
            return Err(Failure::unanswered("the answer to DescribeCluster has no state".into()));
        };
        let configured = values_of(cluster.configurations());
        let cluster = Cluster {
            id: id.into(),
            state: state.as_str().into(),
            state_change_reason: reason(status, &configured),
            steps: Vec::new(),
        };
        Ok(Self { session, cluster, configured })
    }

    /// Those of the `wanted` steps that EMR knows.
    ///
    /// Asking by ID takes a call for every ten, and one unknown ID would fail the others. So this lists
    /// the active steps, and looks through all steps, newest first, only for one that has left that list.
    pub async fn steps(&self, wanted: &BTreeSet<&str>) -> Result<Vec<ClusterStep>, Failure> {
        let Self { session, cluster: Cluster { id, .. }, configured } = self;
        let mut found = BTreeMap::new();
        for states in [Some(ACTIVE.to_vec()), None] {
            let mut query = session.emr_on_ec2.list_steps().cluster_id(id).set_step_states(states);
            while found.len() < wanted.len() {
                let page = session.call(Call::ListSteps, PRIORITY, || query.clone().send()).await?;
                let listed = page.steps().iter().filter_map(|it| Some((wanted.get(it.id()?)?, it)));
                found.extend(listed.map(|(id, summary)| (id, step(id, summary, configured))));
                let Some(marker) = page.marker.filter(|marker| !marker.is_empty()) else { break };
                query = query.marker(marker);
            }
        }
        Ok(found.into_values().collect())
    }
}

fn values_of(configurations: &[types::Configuration]) -> Vec<String> {
    let (mut values, mut unread) = (Vec::new(), Vec::from_iter(configurations));
    while let Some(configuration) = unread.pop() {
        values.extend(configuration.properties().into_iter().flat_map(|it| it.values().cloned()));
        unread.extend(configuration.configurations());
    }
    values
}

fn reason(status: &ClusterStatus, configured: &[String]) -> Option<StateChangeReason> {
    let reason = status.state_change_reason();
    let details = status.error_details().iter().map(|detail| detail.error_message());
    let parts = [reason.and_then(|it| it.message())].into_iter().chain(details);
    let code = reason.and_then(|it| it.code()).map(|code| code.as_str().to_owned());
    let message = sentences(parts, configured);
    (code.is_some() || message.is_some()).then_some(StateChangeReason { code, message })
}

fn step(id: &str, summary: &StepSummary, configured: &[String]) -> ClusterStep {
    let status = summary.status();
    let state = match status.and_then(|it| it.state()) {
        Some(types::StepState::Running) => StepState::Running,
        Some(types::StepState::CancelPending) => StepState::CancelPending,
        Some(types::StepState::Completed) => StepState::Completed,
        Some(types::StepState::Failed) => StepState::Failed,
        Some(types::StepState::Cancelled) => StepState::Cancelled,
        Some(types::StepState::Interrupted) => StepState::Interrupted,
        // A state that is newer than this code is taken as active, so the step is still watched.
        _ => StepState::Pending,
    };
    let failure = status.and_then(|it| it.failure_details());
    let parts = [
        failure.and_then(|it| it.reason()),
        failure.and_then(|it| it.message()),
        status.and_then(|it| it.state_change_reason()?.message()),
    ];
    let values = summary.config().into_iter().flat_map(|config| {
        config.args().iter().chain(config.properties().into_iter().flat_map(|it| it.values()))
    });
    ClusterStep {
        reason: sentences(parts, values.chain(configured)),
        log_file: failure.and_then(|it| it.log_file.clone()).filter(|it| !it.is_empty()),
        ..ClusterStep::new(id, state)
    }
}

/// The `parts` of what EMR says as one text, without the `values` that it may quote.
fn sentences<'a>(
    parts: impl IntoIterator<Item = Option<&'a str>>,
    values: impl IntoIterator<Item = &'a String>,
) -> Option<String> {
    let parts = parts.into_iter().flatten().map(|part| part.trim().trim_end_matches('.'));
    let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.dedup();
    let values = values.into_iter().map(String::as_str).filter(|value| !is_plain_place(value));
    (!parts.is_empty()).then(|| redact_values(&parts.join(". "), values))
}
