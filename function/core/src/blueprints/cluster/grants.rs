//! The grants that follow from what a cluster runs, so that nobody has to declare them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::template::{Template, at};
use crate::api::{Access, ExplainedGrant};
use crate::aws::{Account, Grant, KeyArn, Mode, ProfileArn, Release, S3Uri, SecretArn};
use crate::blueprints::shared::access::{Coverage, Grants, Mentions};
use crate::blueprints::shared::claim::Claim;
use crate::blueprints::shared::destination::Destination;
use crate::checks::Findings;
use crate::spark::{self, Argument, Classification, Clients, Engine, Place, Use};

/// What each of the two roles needs, gathered as the claim is read.
pub struct RoleGrants<'a> {
    pub service: Grants<'a>,
    pub instance: Grants<'a>,
    /// What the claim names for the instance role to use.
    mentions: Mentions,
    release: Option<Release>,
    /// Each engine's clients, as the release and the configurations set them up.
    clients: BTreeMap<Engine, Clients<'a>>,
}

impl<'a> RoleGrants<'a> {
    pub fn new(
        claim: &'a Claim<'a>,
        account: Option<&'a Account>,
        release: Option<Release>,
        logs: Option<&Destination>,
        findings: &mut Findings,
    ) -> Self {
        let mut instance = Grants::new(&claim.allowed, account);
        if let Some(logs) = logs {
            instance.add_destination(logs, Grant::Logs, "the cluster's logs", findings);
        }
        let service = Grants::new(&claim.allowed, account);
        let clients = Engine::ALL.map(|engine| (engine, Clients::of(release.as_ref()))).into();
        Self { service, instance, mentions: Mentions::default(), release, clients }
    }

    /// A script or jar, which may be in S3.
    pub fn program(&mut self, field: &str, path: &str, reason: &str, findings: &mut Findings) {
        if let Some(uri) = S3Uri::strip_scheme(path).and_then(|_| findings.parse(field, path)) {
            self.instance.add(Grant::fetch(&uri), field, reason, findings);
        }
    }

    /// The arguments of a step or a bootstrap action. The files that it has fetched are granted. An
    /// `engine` runs with the cluster's configurations, so this comes after [`RoleGrants::configure`].
    pub fn arguments(
        &mut self,
        field: &str,
        arguments: &[Argument<'_>],
        engine: Option<Engine>,
        reason: &str,
        findings: &mut Findings,
    ) {
        let mut clients = Clients::starting_from(engine.and_then(|it| self.clients.get(&it)));
        let settings = arguments.iter().filter(|argument| !argument.is_for_application);
        settings.for_each(|argument| clients.set(argument.name, argument.value));
        for (index, argument) in arguments.iter().enumerate() {
            let field = format!("{field}[{index}]");
            self.mentions.services(&field, argument.name, argument.value, &clients);
            for place in &argument.places {
                let fetched = place.uri().parse().ok().filter(|uri: &S3Uri| match place.usage {
                    Use::Fetched(_) if uri.is_file() => true,
                    usage => uri.sample_region().is_some() && !usage.is_writing(),
                });
                match fetched {
                    Some(file) => self.instance.fetch(&file, &field, reason, findings),
                    None => self.mentions.place(&field, *place, &clients),
                }
            }
        }
    }

    /// All of the cluster's classifications.
    pub fn configure(&mut self, classifications: &[&Classification]) {
        let engine_of = |it: &Classification| Engine::of_classification(&it.name);
        for (engine, clients) in &mut self.clients {
            for read in engine.reads() {
                let own = classifications.iter().filter(|it| engine_of(it) == Some(*read));
                own.for_each(|classification| set_all(clients, classification));
            }
        }
        for classification in classifications {
            let engine = engine_of(classification).unwrap_or(Engine::Hadoop);
            let mut clients = Clients::starting_from(self.clients.get(&engine));
            set_all(&mut clients, classification);
            for (field, property) in &classification.properties {
                self.mentions.property(field, property, &clients);
            }
        }
    }

    /// The text of the security configuration, which may name certificates in S3.
    pub fn security(&mut self, field: &str, text: &str) {
        for place in spark::places("", text) {
            self.mentions.place(field, place, &Clients::default());
        }
    }

    pub fn secret(&mut self, field: &str, arn: SecretArn, findings: &mut Findings) {
        let reason = "EMR fetches it for a configuration";
        self.service.add(Grant::ClusterSecret(arn), field, reason, findings);
    }

    pub fn key(&mut self, field: &str, key: KeyArn, findings: &mut Findings) {
        for role in [&mut self.service, &mut self.instance] {
            role.add(
                Grant::ClusterKey(key.clone()),
                field,
                "the security configuration's key",
                findings,
            );
        }
    }

    /// Adds `spec.access`, which comes last, and warns of what is still not covered.
    pub fn declare(&mut self, access: &Access, findings: &mut Findings) {
        self.instance.declare(access, findings);
        self.instance.infer_writes(&self.mentions);
        let (grants, mentions, access) = (&self.instance, &self.mentions, Some(access));
        let clients = &Clients::starting_from(self.clients.get(&Engine::Spark));
        let release = self.release.as_ref();
        Coverage {
            grants,
            mentions,
            clients,
            access,
            output: None,
            release,
            fix_without_access: None,
        }
        .check(findings);
    }

    pub fn explain(self) -> Vec<ExplainedGrant> {
        let of = |role: &str, grants: Grants<'_>| -> Vec<_> {
            let named = |grant| ExplainedGrant { role: Some(role.to_owned()), ..grant };
            grants.explain().into_iter().map(named).collect()
        };
        [of("instance", self.instance), of("service", self.service)].concat()
    }
}

fn set_all(clients: &mut Clients<'_>, classification: &Classification) {
    classification.properties.iter().for_each(|(_, it)| clients.set(&it.name, &it.value));
}

/// The grants that a Stack may be relying on, whatever the claim says now. A node that joins later
/// still runs the bootstrap actions and gets the configurations that its cluster was launched with.
pub fn of_template(template: &Template) -> Vec<Grant> {
    let cluster = template.cluster();
    let text = |pointer| at(cluster, pointer).as_str().unwrap_or_default();
    let programs = [at(cluster, "/BootstrapActions"), at(template.step(), "/HadoopJarStep")];
    let words = programs.into_iter().flat_map(entries);
    let configured = entries(at(cluster, "/Configurations"));
    let security = template.security();

    let mut grants = Vec::new();
    for (_, word) in words {
        let places = spark::places("", word);
        let files = places.iter().filter_map(Place::file).chain(word.parse());
        grants.extend(files.map(|file| Grant::fetch(&file)));
        grants.extend(places.into_iter().filter_map(always_written));
    }
    for (name, value) in configured {
        grants.extend(value.parse().map(Grant::ClusterSecret));
        grants.extend(spark::places(name, value).into_iter().filter_map(always_written));
    }
    grants.extend(keys_in(&security).into_iter().flat_map(str::parse).map(Grant::ClusterKey));
    grants.extend(text("/LogUri").parse().map(Grant::Logs));
    grants.extend(text("/AutoScalingRole").parse().map(Grant::PassRole));
    grants.extend(
        text("/JobFlowRole").parse().map(|arn| Grant::PassRole(ProfileArn::namesake(&arn))),
    );
    grants
}

/// The KMS keys that a security configuration names.
pub fn keys_in(security: &Value) -> Vec<&str> {
    let keys = entries(security).into_iter().filter(|(name, _)| *name == "AwsKmsKey");
    keys.map(|(_, key)| key).collect()
}

fn always_written(place: Place<'_>) -> Option<Grant> {
    place.always_written().map(|folder| Grant::Folder(Mode::Write, folder))
}

/// Every string in `value`, after its nearest key.
fn entries(value: &Value) -> Vec<(&str, &str)> {
    let (mut found, mut rest) = (Vec::new(), vec![("", value)]);
    while let Some((name, value)) = rest.pop() {
        match value {
            Value::String(text) => found.push((name, text.as_str())),
            Value::Array(items) => rest.extend(items.iter().map(|item| (name, item))),
            Value::Object(object) => rest.extend(object.iter().map(|(key, it)| (key.as_str(), it))),
            _ => {}
        }
    }
    found
}
