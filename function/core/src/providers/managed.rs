//! What the managed resources of every provider have in common.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::causes::{self, Cause};
use super::envelope::{self, Envelope};
use super::errors;
use super::table;
use crate::api::{KeyValue, PREFIX};
use crate::aws::Tags;
use crate::plan::{Api, Creation, Kind, Node, Observation, Resource, VirtualCluster};
use crate::text::present;
use crate::wire::{Draft, Mismatch, Struct, draft};

const EXTERNAL_NAME: &str = "crossplane.io/external-name";
const CREATE_PENDING: &str = "crossplane.io/external-create-pending";
const PAUSED_REASON: &str = "ReconcilePaused";

/// A whole manifest around `spec`.
pub fn manifest<'a>(api: Api, node: &'a Node, spec: Draft<'a>) -> Draft<'a> {
    let own = node.annotations.iter().map(|(name, value)| ([PREFIX, name].concat(), value));
    let annotations = Draft::object(own).with(EXTERNAL_NAME, &node.external_name);
    draft! {
        "apiVersion": api.api_version,
        "kind": node.kind().name(),
        "metadata": draft! {
            "name": &node.name,
            "namespace": Envelope::of(api).namespace(node),
            "annotations": annotations,
        },
        "spec": spec,
    }
}

/// Tags as a list of keys and values.
pub fn tag_list(tags: &Tags) -> Draft<'_> {
    Draft::list(tags.iter().map(|(key, value)| draft! {"key": key, "value": value}))
}

pub fn from_tag_list(list: Vec<KeyValue>) -> Tags {
    list.into_iter().map(|KeyValue { key, value }| (key, value)).collect()
}

/// An observed managed resource, without its parameters.
pub struct Managed<'a> {
    pub api: Api,
    head: Head<'a>,
    object: Struct<'a>,
}

impl<'a> Managed<'a> {
    /// Reads `object`, unless it is not a `kind` of any provider that we know.
    pub fn read(kind: Kind, object: Struct<'a>) -> Result<Option<Self>, Mismatch> {
        let head: Head = object.decode(&[])?;
        let api = table::observed(kind, head.api_version).filter(|_| head.kind == kind.name());
        Ok(api.map(|api| Self { api, head, object }))
    }

    pub fn field<T: Deserialize<'a>>(&self, path: &[&str]) -> Result<T, Mismatch> {
        self.object.decode(path)
    }

    pub fn parameters<T: Deserialize<'a>>(&self) -> Result<T, Mismatch> {
        self.field(&["spec", "forProvider"])
    }

    pub fn at_provider<T: Deserialize<'a>>(&self) -> Result<T, Mismatch> {
        self.field(&["status", "atProvider"])
    }

    /// The external name, unless it is the default, which is `metadata.name`.
    pub fn external_name(&self) -> Option<String> {
        let name = self.annotation(EXTERNAL_NAME)?;
        (name != self.head.metadata.name).then(|| name.to_owned())
    }

    /// What AWS calls a resource that is named by its external name.
    pub fn aws_name(&self) -> String {
        self.external_name().unwrap_or_else(|| self.head.metadata.name.to_owned())
    }

    /// The observation, as far as it is the same for every kind.
    pub fn observation(&self, resource: Resource, tags: Tags) -> Observation {
        let Head { metadata, spec, status, .. } = &self.head;
        let annotations = metadata.annotations.0.iter().filter_map(|(key, value)| {
            Some((key.strip_prefix(PREFIX)?.to_owned(), (*value)?.to_owned()))
        });
        let node = Node::new(metadata.name.to_owned(), resource);
        let mut node = Node { tags, annotations: annotations.collect(), ..node };
        Envelope::of(self.api).read(spec, metadata.namespace, &mut node);
        let deleting = metadata.deletion_timestamp.is_some();
        let ready = !deleting && self.condition("Ready").is_some_and(|c| c.status == "True");
        let synced = self.condition("Synced");
        // A restore resets `metadata.generation`, so a higher observed generation is stale too.
        let is_current = |generation| metadata.generation == 0 || generation == metadata.generation;
        let applied = synced.and_then(|c| c.observed_generation);
        // An error about an older spec is dropped. It may quote a secret that the spec no longer has,
        // and that could then not be found and hidden.
        let error = self.failure("Synced").filter(|_| applied.is_none_or(is_current));
        let error =
            error.filter(|error| !errors::is_write_conflict(error) && *error != PAUSED_REASON);
        let controller = metadata.owner_references.iter().find(|owner| owner.controller);
        Observation {
            uid: metadata.uid.to_owned(),
            created_at: metadata.creation_timestamp.and_then(|time| time.parse().ok()),
            controller: controller.map(|owner| owner.uid.to_owned()),
            ready,
            // Without `observedGeneration`, only a spec that has never changed is known to be applied.
            synced: synced.is_none_or(|c| c.status == "True") && is_current(applied.unwrap_or(1)),
            has_outdated_provider: metadata.generation > 0
                && synced.is_some_and(|c| c.observed_generation.is_none()),
            paused: self.annotation("crossplane.io/paused") == Some("true"),
            deleting,
            creation: if ready { Creation::Done } else { self.creation() },
            error: error.map(str::to_owned),
            is_rejected: error.is_some_and(causes::is_rejection),
            arn: present(&status.at_provider.arn).map(str::to_owned),
            ..Observation::new(node, self.api)
        }
    }

    /// The same for an object whose controller never reports `observedGeneration`. It counts as
    /// synced unless its `Synced` condition is False.
    pub fn unversioned_observation(&self, resource: Resource, tags: Tags) -> Observation {
        let seen = self.observation(resource, tags);
        let is_fine = self.failure("Synced").is_none();
        let synced = if seen.has_outdated_provider { is_fine } else { seen.synced };
        Observation { synced, has_outdated_provider: false, ..seen }
    }

    /// Adds the ID that EMR has assigned. Until there is one, the external name is absent or `metadata.name`.
    pub fn identified(&self, mut seen: Observation) -> Result<Observation, Mismatch> {
        let id: Option<&str> = self.field(&["status", "atProvider", "id"])?;
        seen.id = self.external_name().or(present(&id).map(str::to_owned));
        if seen.id.is_some() {
            seen.creation = Creation::Done;
        }
        Ok(seen)
    }

    /// The parameters of a VirtualCluster, which both AWS providers spell alike.
    pub fn virtual_cluster(&self) -> Result<VirtualCluster, Mismatch> {
        let text = |path: &[&str]| {
            let path = [&["spec", "forProvider"], path].concat();
            self.field::<Option<String>>(&path).map(Option::unwrap_or_default)
        };
        Ok(VirtualCluster {
            region: text(&["region"])?,
            eks_cluster: text(&["containerProvider", "id"])?,
            namespace: text(&["containerProvider", "info", "eksInfo", "namespace"])?,
        })
    }

    /// A condition's message, if its status is False.
    pub fn failure(&self, kind: &str) -> Option<&'a str> {
        let condition = self.condition(kind).filter(|condition| condition.status == "False")?;
        Some(condition.message.or(condition.reason).unwrap_or_default())
    }

    /// A condition's reason and message.
    pub fn reason(&self, kind: &str) -> (Option<&'a str>, Option<&'a str>) {
        self.condition(kind).map(|it| (it.reason, it.message)).unwrap_or_default()
    }

    /// How long after the last try to create it began it turned Ready.
    pub fn time_to_ready(&self) -> Option<SignedDuration> {
        let ready = self.condition("Ready").filter(|it| it.status == "True")?;
        let ready: Timestamp = ready.last_transition_time?.parse().ok()?;
        Some(ready.duration_since(self.annotation(CREATE_PENDING)?.parse().ok()?))
    }

    /// The provider annotates each try with its time, to the second, in a format that sorts as text.
    fn creation(&self) -> Creation {
        let pending = self.annotation(CREATE_PENDING);
        let failed = self.annotation("crossplane.io/external-create-failed");
        let succeeded = self.annotation("crossplane.io/external-create-succeeded");
        if succeeded.is_some() || present(&self.head.status.at_provider.arn).is_some() {
            Creation::Done
        } else if pending > failed {
            Creation::Pending
        } else if failed.is_some() {
            after_failure(self.failure("Synced"))
        } else {
            Creation::Untried
        }
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        present(&self.head.metadata.annotations.0.iter().find(|(name, _)| *name == key)?.1)
    }

    fn condition(&self, kind: &str) -> Option<&Condition<'a>> {
        self.head.status.conditions.iter().find(|condition| condition.r#type == kind)
    }
}

/// What a failed create may have left in AWS, judging by the provider's latest `error`.
pub fn after_failure(error: Option<&str>) -> Creation {
    match error.and_then(causes::of_create) {
        Some(Cause::Request | Cause::Credentials) => Creation::Refused,
        Some(Cause::Outage | Cause::Other) => Creation::Unanswered,
        Some(Cause::Throttling) | None => Creation::Pending,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Head<'a> {
    api_version: &'a str,
    kind: &'a str,
    metadata: Metadata<'a>,
    spec: envelope::Fields<'a>,
    status: Status<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    name: &'a str,
    namespace: Option<&'a str>,
    uid: &'a str,
    /// 0 if it was read from a file that has none.
    generation: i64,
    creation_timestamp: Option<&'a str>,
    deletion_timestamp: Option<IgnoredAny>,
    owner_references: Vec<Owner<'a>>,
    #[serde(borrow)]
    annotations: Annotations<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Owner<'a> {
    uid: &'a str,
    controller: bool,
}

/// A list, since sorting keys that all begin alike costs more than searching a handful.
#[derive(Default)]
struct Annotations<'a>(Vec<(&'a str, Option<&'a str>)>);

impl<'de: 'a, 'a> Deserialize<'de> for Annotations<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Annotations<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status<'a> {
    #[serde(borrow)]
    conditions: Vec<Condition<'a>>,
    at_provider: AtProvider<'a>,
}

#[derive(Default, Deserialize)]
struct AtProvider<'a> {
    arn: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Condition<'a> {
    r#type: &'a str,
    status: &'a str,
    reason: Option<&'a str>,
    message: Option<&'a str>,
    last_transition_time: Option<&'a str>,
    observed_generation: Option<i64>,
}
