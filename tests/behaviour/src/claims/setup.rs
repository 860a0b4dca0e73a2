//! The claims that a job's random histories begin with.

use function_emr_core::yaml;
use function_emr_preview::World;
use serde_json::{Value, json};

use super::blueprint::old_layout;
use crate::rig::Rig;
use crate::values::unrestricted_by_default;

const CLAIM: &str = "
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata: {name: etl, namespace: sales}
spec:
  awsAccountID: '111122223333'
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
  resourceConfig: {region: eu-west-1}
  jobParams: {virtualClusterId: cluster1, sparkEntryPoint: 's3://jobs/a.py', passOutputUri: true}
";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setup {
    /// A new claim, with IAM and S3 by provider-aws.
    Contrib,
    /// The same by Upjet.
    Upjet,
    /// A claim that upstream composed, whose first run is running.
    OldLayout,
}

impl Setup {
    pub fn world(self) -> World {
        let objects =
            if self == Self::OldLayout { old_layout() } else { yaml::documents(CLAIM).unwrap() };
        let mut world = Rig::holding(&objects).world;
        if self != Self::OldLayout {
            // A restore gives the composite a uid, as it has in a cluster.
            world.restore_composite(&world.back_up());
        }
        world.set_settings(Some(&self.complete(json!({}))));
        world
    }

    /// Adds the provider family to some settings.
    pub fn complete(self, mut settings: Value) -> Value {
        if self == Self::Upjet {
            settings["providers"] = json!({"aws": "Upjet"});
        }
        unrestricted_by_default(settings)
    }

    /// The key of the role, or of the composite that holds it. It keeps the ledger.
    pub fn role(self) -> &'static str {
        if self == Self::OldLayout { "irsa-role-only" } else { "role" }
    }

    /// The keys that every run needs to be Ready.
    pub fn prerequisites(self) -> [&'static str; 3] {
        match self {
            Self::OldLayout => ["irsa-role-only", "read-policy", "write-policy"],
            _ => ["role", "policy", "attachment-policy"],
        }
    }
}
