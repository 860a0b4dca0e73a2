//! The claims that histories begin with.

use function_emr_preview::{Files, Platform, World, input};
use serde_json::{Value, json};

use crate::one_team::one_team;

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

const OLD_LAYOUT: &str = include_str!("../blueprints/old-layout.yaml");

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
        let text = if self == Self::OldLayout { OLD_LAYOUT } else { CLAIM };
        let mut observed = input::read("claim", text.as_bytes()).unwrap();
        let claim = observed[0].clone();
        observed.retain(|_| self == Self::OldLayout);
        let platform = Platform::new(Files { observed, ..Files::default() }).unwrap();
        let mut world = platform.resolve(&claim).unwrap().unwrap().world();
        if self != Self::OldLayout {
            // As in a cluster, the composite has a uid.
            world.restore_composite(&world.back_up());
        }
        world.set_settings(Some(&self.complete(json!({}))));
        world
    }

    pub fn complete(self, mut settings: Value) -> Value {
        if self == Self::Upjet {
            settings["providers"] = json!({"aws": "Upjet"});
        }
        one_team(settings)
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
