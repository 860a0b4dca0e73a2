//! provider-emr's ClusterWatch.

use serde::Deserialize;

use crate::aws::Tags;
use crate::plan::{ClusterWatch, Observation, Resource, SeenCluster};
use crate::providers::managed::Managed;
use crate::text::one_line;
use crate::wire::{Draft, Mismatch, draft};

/// How many characters of EMR's words are kept. The reasons of 512 steps must fit in one status.
const MAX_TEXT: usize = 512;

/// It makes nothing in AWS, so it has no policy for deleting that.
pub fn spec<'a>(watch: &'a ClusterWatch, provider_config: &'a str) -> Draft<'a> {
    draft! {
        "providerConfigRef": draft! {"name": provider_config},
        "forProvider": draft! {
            "region": &watch.region,
            "clusterId": &watch.cluster_id,
            "stepIds": Draft::list(&watch.step_ids),
        },
    }
}

pub fn observe(object: &Managed<'_>) -> Result<Observation, Mismatch> {
    let Parameters { region, cluster_id, step_ids } = object.parameters()?;
    let watch = Resource::ClusterWatch(ClusterWatch { region, cluster_id, step_ids });
    let mut seen = object.observation(watch, Tags::default());
    // While the provider cannot read, only a cluster's end is sure to be true still.
    let is_current = object.failure("Synced").is_none() && !seen.paused;
    let cluster: Option<SeenCluster> = object.at_provider()?;
    seen.cluster = cluster.filter(|cluster| is_current || cluster.is_over()).map(shortened);
    seen.is_unanswered = object.reason("Synced").0.is_none();
    Ok(seen)
}

fn shortened(mut cluster: SeenCluster) -> SeenCluster {
    let own = cluster.state_change_reason.iter_mut().map(|reason| &mut reason.message);
    let steps = cluster.steps.iter_mut().flat_map(|step| [&mut step.reason, &mut step.log_file]);
    own.chain(steps).flatten().for_each(|text| *text = one_line(text, MAX_TEXT));
    cluster
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    region: String,
    cluster_id: String,
    step_ids: Vec<String>,
}
