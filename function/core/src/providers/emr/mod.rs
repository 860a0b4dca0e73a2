//! provider-emr, which is built from this repository's `provider` folder.

mod cluster_watch;
mod job_run;

use super::codec::Codec;
use super::envelope::Envelope;
use super::managed::Managed;
use crate::plan::{Capabilities, Kind, Node, Observation, Resource};
use crate::wire::{Draft, Mismatch};

pub struct Emr;

impl Codec for Emr {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            label: "provider-emr",
            alternative: "",
            sends_overrides: true,
            runs_sql: true,
            cancels_in_place: true,
            forgets_safely: true,
            runs_serially: true,
        }
    }

    fn spec<'a>(&self, node: &'a Node, envelope: Envelope) -> Draft<'a> {
        match &node.resource {
            Resource::JobRun(job) => envelope.spec(node, job_run::parameters(job, &node.tags)),
            Resource::ClusterWatch(watch) => cluster_watch::spec(watch, &node.provider_config),
            _ => Draft::Absent,
        }
    }

    fn observe(&self, kind: Kind, object: &Managed<'_>) -> Result<Option<Observation>, Mismatch> {
        match kind {
            Kind::JobRun => job_run::observe(object).map(Some),
            Kind::ClusterWatch => cluster_watch::observe(object).map(Some),
            _ => Ok(None),
        }
    }
}
