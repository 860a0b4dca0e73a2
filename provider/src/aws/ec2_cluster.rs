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

/// The cluster `id`, as a session reaches it.
pub struct Ec2Cluster<'a> {
    pub session: Arc<Session>,
    pub id: &'a str,
}

impl Ec2Cluster<'_> {
    /// Its state. For a watch in a `namespace`, the cluster must be that namespace's.
    pub async fn describe(&self, namespace: Option<&str>) -> Result<Cluster, Failure> {
        let Self { session, id } = self;
        let send = || session.emr_on_ec2.describe_cluster().cluster_id(*id).send();
        let cluster = match session.call(Call::DescribeCluster, Priority::Urgent, send).await {
            Err(failure) if failure.kind == Kind::Invalid => {
                return Err(Failure::denied(format!(
                    "EMR knows no cluster `{id}` in this region of the account {}; check that the \
                     provider config is for the cluster's account",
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
        Ok(Cluster {
            id: (*id).into(),
            state: state.as_str().into(),
            state_change_reason: reason(status, cluster.configurations()),
            steps: Vec::new(),
        })
    }

    /// Those of the `wanted` steps that EMR knows.
    ///
    /// Asking by ID takes a call for every ten, and one unknown ID would fail the others. So this lists
    /// the active steps, and looks through all steps, newest first, only for one that has left that list.
    pub async fn steps(&self, wanted: &BTreeSet<&str>) -> Result<Vec<ClusterStep>, Failure> {
        let Self { session, id } = self;
        let mut found = BTreeMap::new();
        for states in [Some(ACTIVE.to_vec()), None] {
            let mut query = session.emr_on_ec2.list_steps().cluster_id(*id).set_step_states(states);
            while found.len() < wanted.len() {
                let page = session
                    .call(Call::ListSteps, Priority::Urgent, || query.clone().send())
                    .await?;
                let listed = page.steps().iter().filter_map(|it| Some((wanted.get(it.id()?)?, it)));
                found.extend(listed.map(|(id, summary)| (id, step(id, summary))));
                let Some(marker) = page.marker.filter(|marker| !marker.is_empty()) else { break };
                query = query.marker(marker);
            }
        }
        Ok(found.into_values().collect())
    }
}

fn reason(
    status: &ClusterStatus,
    configurations: &[types::Configuration],
) -> Option<StateChangeReason> {
    let (mut values, mut unread) = (Vec::new(), Vec::from_iter(configurations));
    while let Some(configuration) = unread.pop() {
        values.extend(configuration.properties().into_iter().flat_map(|it| it.values()));
        unread.extend(configuration.configurations());
    }
    let reason = status.state_change_reason();
    let details = status.error_details().iter().map(|detail| detail.error_message());
    let parts = [reason.and_then(|it| it.message())].into_iter().chain(details);
    let code = reason.and_then(|it| it.code()).map(|code| code.as_str().to_owned());
    let message = sentences(parts, values);
    (code.is_some() || message.is_some()).then_some(StateChangeReason { code, message })
}

fn step(id: &str, summary: &StepSummary) -> ClusterStep {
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
        reason: sentences(parts, values.collect()),
        log_file: failure.and_then(|it| it.log_file.clone()).filter(|it| !it.is_empty()),
        ..ClusterStep::new(id, state)
    }
}

/// The `parts` of what EMR says as one text, without the `values` that it may quote.
fn sentences<'a>(
    parts: impl IntoIterator<Item = Option<&'a str>>,
    values: Vec<&String>,
) -> Option<String> {
    let parts = parts.into_iter().flatten().map(|part| part.trim().trim_end_matches('.'));
    let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.dedup();
    let values = values.into_iter().map(String::as_str).filter(|value| !is_plain_place(value));
    (!parts.is_empty()).then(|| redact_values(&parts.join(". "), values))
}
