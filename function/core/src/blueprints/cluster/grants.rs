//! The grants that follow from what a cluster runs, so that nobody has to declare them.

use serde_json::Value;

use super::template::{Template, at};
use crate::api::{Access, ExplainedGrant};
use crate::aws::{Grant, KeyArn, Mode, ProfileArn, S3Uri, SecretArn};
use crate::blueprints::access::{DECLARE_IT, Grants};
use crate::blueprints::claim::Claim;
use crate::blueprints::destination::Destination;
use crate::checks::Findings;

/// What each of the two roles needs, gathered as the claim is read.
pub struct Needs<'a> {
    pub service: Grants<'a>,
    pub instance: Grants<'a>,
    /// The places that the claim names and that get no grant for it, each with its field.
    mentioned: Vec<(String, S3Uri)>,
}

impl<'a> Needs<'a> {
    pub fn new(claim: &'a Claim<'a>, logs: Option<&Destination>, findings: &mut Findings) -> Self {
        let mut instance = Grants::new(claim);
        logs.iter().for_each(|logs| instance.add_destination(logs, "the cluster's logs", findings));
        Self { service: Grants::new(claim), instance, mentioned: Vec::new() }
    }

    /// A script or jar, which may be in S3.
    pub fn program(&mut self, field: &str, path: &str, reason: &str, findings: &mut Findings) {
        if let Some(uri) = S3Uri::strip_scheme(path).and_then(|_| findings.parse(field, path)) {
            self.instance.add(Grant::fetch(&uri), field, reason, findings);
        }
    }

    /// An argument. Input and output are often folders spelt without a slash, so a file must have
    /// an extension, unless it comes first, as the script that `script-runner.jar` runs does.
    pub fn argument(
        &mut self,
        field: &str,
        text: &str,
        is_first: bool,
        reason: &str,
        findings: &mut Findings,
    ) {
        for uri in files_in(text) {
            let has_extension = uri.key().rsplit('/').next().is_some_and(|name| name.contains('.'));
            if uri.sample_region().is_some() || (uri.is_file() && (has_extension || is_first)) {
                self.instance.add(Grant::fetch(&uri), field, reason, findings);
            } else {
                self.mentioned.push((field.to_owned(), uri));
            }
        }
    }

    /// Any other text, which may name places that only the cluster's software knows the use of.
    pub fn mention(&mut self, field: &str, text: &str) {
        self.mentioned.extend(S3Uri::all_in(text).map(|uri| (field.to_owned(), uri)));
    }

    pub fn secret(&mut self, field: &str, arn: SecretArn, findings: &mut Findings) {
        self.service.add(Grant::Secret(arn), field, "EMR fetches it for a configuration", findings);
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
        self.instance.check_cover(&self.mentioned, DECLARE_IT, findings);
    }

    pub fn explain(self) -> Vec<ExplainedGrant> {
        let of = |role: &str, grants: Grants<'_>| -> Vec<_> {
            let named = |grant| ExplainedGrant { role: Some(role.to_owned()), ..grant };
            grants.explain().into_iter().map(named).collect()
        };
        [of("instance", self.instance), of("service", self.service)].concat()
    }
}

/// The grants that a Stack may be relying on, whatever the claim says now. A node that joins later
/// still runs the bootstrap actions and gets the configurations that its cluster was launched with.
pub fn of_template(template: &Template) -> Vec<Grant> {
    let cluster = template.cluster();
    let text = |pointer| at(cluster, pointer).as_str().unwrap_or_default();
    let programs = [at(cluster, "/BootstrapActions"), at(template.step(), "/HadoopJarStep")];
    let words = programs.into_iter().flat_map(|it| texts(it, &|_| true));
    let files = words.flat_map(|text| files_in(text).chain(text.parse()));
    let secrets = texts(at(cluster, "/Configurations"), &|_| true).into_iter().flat_map(str::parse);
    let security = template.security();

    let mut grants: Vec<_> = files.map(|file| Grant::fetch(&file)).collect();
    grants.extend(secrets.map(Grant::Secret));
    grants.extend(keys_in(&security).into_iter().flat_map(str::parse).map(Grant::ClusterKey));
    grants.extend(text("/LogUri").parse().map(|logs| Grant::Folder(Mode::Write, logs)));
    grants.extend(text("/AutoScalingRole").parse().map(Grant::PassRole));
    grants.extend(
        text("/JobFlowRole").parse().map(|arn| Grant::PassRole(ProfileArn::namesake(&arn))),
    );
    grants
}

/// The KMS keys that a security configuration names.
pub fn keys_in(security: &Value) -> Vec<&str> {
    texts(security, &|name| name == "AwsKmsKey")
}

/// What follows `#` is the name that Spark gives a file on the node.
fn files_in(text: &str) -> impl Iterator<Item = S3Uri> {
    text.split('#').flat_map(S3Uri::all_in)
}

/// Every string in `value` whose nearest key is `wanted`.
fn texts<'a>(value: &'a Value, wanted: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let (mut found, mut rest) = (Vec::new(), vec![("", value)]);
    while let Some((name, value)) = rest.pop() {
        match value {
            Value::String(text) if wanted(name) => found.push(text.as_str()),
            Value::Array(items) => rest.extend(items.iter().map(|item| (name, item))),
            Value::Object(object) => rest.extend(object.iter().map(|(key, it)| (key.as_str(), it))),
            _ => {}
        }
    }
    found
}
