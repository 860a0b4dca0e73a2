//! What can happen, and how often it does.

use function_emr_behaviour::choose;
use function_emr_preview::provider::JobState;
use function_emr_preview::{Object, Target, World};
use proptest::prelude::{Just, Strategy};
use serde_json::{Value, json};

use crate::draw::Draw;
use crate::faults::{self, OPTIONAL};

/// An event that makes no sense when its turn comes does nothing, so any can
/// be taken out of a history.
#[derive(Clone, Debug)]
pub enum Event {
    Reconcile,
    Provide(String),
    /// A reconcile, and then the provider on every resource.
    Round,
    /// Rounds, with fresh reads, until nothing changes.
    Settle,
    RefuseWrites(String),
    RefuseEverything(String),
    /// The provider takes long over deleting it.
    SlowDeletion(String),
    Pause(String),
    /// Ends all refusals, slowness and pauses.
    ClearFaults,
    AdvanceJobs,
    EndJobs(JobState),
    ForgetJobs,
    /// AWS also forgets the active jobs of provider-emr.
    LoseJobs,
    /// Two turns of provider-emr on a JobRun, in which a start gets no answer.
    LoseReply(String),
    /// The same, with a restart of the providers between them.
    Crash(String),
    /// Sets `providers.jobs`, or removes it.
    Switch(Option<&'static str>),
    /// Sets a field of the claim's spec, or removes it with null.
    Edit(&'static str, Value),
    Configure(Settings),
    DropStatus(Target),
    /// A reading that lacks the field at this path under `status`.
    Blank(String, &'static [&'static str]),
    DeleteByHand(String),
    Lag(Target),
    CatchUp,
    /// A backup, and its composite restored to an empty cluster.
    Restore,
    RestoreWithStatus,
    RestoreResource(String),
}

/// Which provider new runs go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jobs {
    /// provider-emr, as by default.
    Emr,
    /// provider-aws.
    Contrib,
    /// The platform changes its mind at any time.
    Switching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Settings {
    Empty,
    Defaults,
    Governed,
    Tightened,
    Keep,
    Invalid,
    Missing,
}

impl Settings {
    pub fn data(self) -> Option<Value> {
        let boundary = "arn:aws:iam::111122223333:policy/boundary";
        Some(match self {
            Self::Empty => json!({}),
            Self::Defaults => json!({"defaults": {
                "awsAccountID": "111122223333",
                "providerConfigName": "platform",
                "release": "emr-7.5.0-latest",
            }}),
            Self::Governed => json!({"guardrails": {
                "permissionsBoundaryArn": boundary,
                "rolePath": "/data/",
                "tags": {"ManagedBy": "platform"},
            }}),
            Self::Tightened => json!({"guardrails": {
                "requiredTags": [{"key": "CostCenter"}],
                "allow": [{"namespaces": ["sales"], "mode": "ReadWrite", "s3": ["s3://elsewhere/"]}],
            }}),
            Self::Keep => json!({"finishedRuns": "Keep"}),
            Self::Invalid => json!({"guardrails": {"permissionsBoundaryArn": 7}}),
            Self::Missing => return None,
        })
    }

    /// Under any other settings an ended JobRun stays, for the provider to submit again.
    pub fn retire(self) -> bool {
        !matches!(self, Self::Keep | Self::Invalid | Self::Missing)
    }
}

/// Grants that do not fit in one policy.
fn many_reads() -> Value {
    (0..12).map(|n| format!("s3://lake/{n}/{}/", "deep".repeat(70))).collect()
}

pub fn draw(jobs: Jobs) -> impl Strategy<Value = Draw> {
    let events: u8 = match jobs {
        Jobs::Contrib => 111,
        Jobs::Emr => 118,
        Jobs::Switching => 128,
    };
    Draw::among(events, 31, Just(()), 1.0 / 3.0)
}

fn edit(draw: &Draw) -> Event {
    let policy = |name| format!("arn:aws:iam::111122223333:policy/{name}");
    let defaults = json!([{"classification": "spark-defaults", "properties": {"a": 1}}]);
    let folder = json!({"s3MonitoringConfiguration": {"logUri": "s3://lake/logs/"}});
    let logs = json!({"monitoringConfiguration": folder});
    let (field, values) = match draw.field {
        0..=6 => ("jobParams.run", json!([null, 1, 2, 2, 2, 3, 3, 4, 9])),
        7..=11 => ("jobParams.suspend", json!([true, true, false, null])),
        12 | 13 => ("jobParams.sparkEntryPoint", json!(["s3://jobs/a.py", "s3://other/b.py"])),
        14 => ("jobParams.sparkEntryPoint", json!(["s3://", "s3://jobs/a.py", " "])),
        15 | 16 => ("jobParams.virtualClusterId", json!(["cluster1", "cluster2"])),
        17 => ("jobParams.sparkEntryPointArgs", json!([null, [], ["--day", "2"]])),
        18 => ("jobParams.sparkSubmitParameters", json!([null, "", " ", "--jars s3://libs/a.jar"])),
        19 => ("resourceConfig.region", json!(["eu-west-1", "eu-central-1"])),
        20 => ("resourceConfig.providerConfigName", json!([null, "", "team"])),
        21 => ("resourceConfig.tags", json!([null, [], [{"key": "team", "value": "sales"}]])),
        22 => ("resourceConfig.deletionPolicy", json!([null, "Orphan", "Orphan", "Delete"])),
        23 => ("permissionsBoundaryArn", json!([null, "", " ", policy("boundary"), "no-arn"])),
        24 => ("awsAccountID", json!([null, "", "111122223333"])),
        25 | 28 | 29 => {
            ("access.policyArns", json!([[], [policy("a")], [policy("b"), policy("a")]]))
        }
        26 => ("access.read", json!([null, [], ["s3://orders/2026/"], many_reads()])),
        30 => ("jobParams.configurationOverrides", json!([null, defaults, logs])),
        _ => ("outputUri", json!([null, "", "s3://marts/out/"])),
    };
    Event::Edit(field, draw.value.get(values.list(&[])).clone())
}

/// The next event, about the resources that exist or are still to be restored.
pub fn next(draw: &Draw, world: &World, unrestored: &[String]) -> Event {
    use Settings::{Defaults, Empty, Governed, Invalid, Keep, Missing, Tightened};

    if let Some(key) = choose(unrestored, &draw.resource).filter(|_| draw.restores) {
        return Event::RestoreResource(key.clone());
    }
    let key = faults::victim(world, &draw.resource);
    let target =
        if draw.targets_composite { Target::Composite } else { Target::Resource(key.clone()) };
    match draw.event {
        0..20 => Event::Reconcile,
        20..36 => Event::Provide(key),
        36..44 => Event::Round,
        44..46 => Event::Settle,
        46..48 => Event::RefuseWrites(key),
        48 => Event::RefuseEverything(key),
        49..51 => Event::ClearFaults,
        51..54 => Event::AdvanceJobs,
        54..58 => Event::EndJobs(*draw.value.get(&[JobState::Completed, JobState::Failed])),
        58..61 => Event::ForgetJobs,
        61..78 => edit(draw),
        78..82 => {
            let all = [Empty, Empty, Defaults, Governed, Tightened, Keep, Invalid, Missing];
            Event::Configure(*draw.value.get(&all))
        }
        82..86 => Event::DropStatus(target),
        86..90 => Event::DeleteByHand(key),
        90..95 => Event::Lag(target),
        95..98 => Event::CatchUp,
        98..100 => Event::Restore,
        100..102 => Event::RestoreWithStatus,
        102..104 => Event::SlowDeletion(key),
        104..106 => Event::Pause(key),
        106 => Event::ClearFaults,
        107..111 => Event::Blank(key, OPTIONAL[draw.value.index(OPTIONAL.len())]),
        111..114 => Event::LoseReply(key),
        114..117 => Event::Crash(key),
        117 => Event::LoseJobs,
        _ => Event::Switch(*draw.value.get(&[None, Some("EMR"), Some("Contrib"), Some("Contrib")])),
    }
}
