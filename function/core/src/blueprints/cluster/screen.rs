//! One pass over all of a claim's text, for what must not reach a template.
//!
//! CloudFormation works as the provider, outside the permissions boundary. So nothing that it would
//! evaluate may pass, and no role or secret that the platform has not listed, whatever field holds it.

use serde_json::Value;

use super::ascii;
use super::template::MAX_BYTES;
use crate::api::Access;
use crate::aws::Arn;
use crate::blueprints::shared::access::MAX_ENTRIES;
use crate::blueprints::shared::claim::Claim;
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::text::{MAX_SHOWN, key_only, one_line, shown};
use crate::yaml;

/// The two fields that may be given as JSON or YAML text. They are decoded here, so that the
/// template gets exactly the values that were checked.
#[derive(Default)]
pub struct Documents {
    pub configurations: Value,
    pub security: Value,
}

/// The other fields that go into a launch's template and hold lists.
const LISTS: [&str; 7] =
    ["applications", "bootstrapActions", "core", "primary", "securityGroups", "subnetIds", "task"];

/// Returns nothing if the claim is too large to go on with.
pub fn screen(claim: &Claim<'_>, access: &Access, findings: &mut Findings) -> Option<Documents> {
    let mut documents = Documents::default();
    let spec = claim.snapshot.composite.spec?.decode(&[]);
    let spec = findings.decoded(spec.map_err(|it| Some(it.within("spec"))));
    let Some(Value::Object(spec)) = spec else { return Some(documents) };
    let mut screen = Screen { claim, access, field: String::new(), findings };
    for (name, value) in spec {
        screen.field = format!("spec.{name}");
        match name.as_str() {
            "configurations" => documents.configurations = screen.document(value, Findings::add),
            // A cluster that went ahead without it would not be encrypted.
            "securityConfiguration" => {
                documents.security = screen.document(value, Findings::add_blocking)
            }
            // Tags are skipped. They cannot hold `{{resolve:`, and an ARN in one grants nothing.
            "resourceConfig" => {}
            name if LISTS.contains(&name) && !screen.fits(&value) => return None,
            _ => screen.value(&value),
        }
    }
    Some(documents)
}

struct Screen<'a> {
    claim: &'a Claim<'a>,
    access: &'a Access,
    /// Where in the claim it is now.
    field: String,
    findings: &'a mut Findings,
}

impl Screen<'_> {
    fn document(
        &mut self,
        value: Value,
        report: fn(&mut Findings, Check, String, String),
    ) -> Value {
        let decoded = match value.as_str().map(yaml::json_or_yaml) {
            None => Ok(value),
            Some(Ok(Value::String(_))) => {
                let or = match self.field.ends_with("securityConfiguration") {
                    true => ", or an existing one's name in `spec.securityConfigurationName`",
                    false => "",
                };
                Err(format!("it is text, and no JSON; put the file's content here{or}"))
            }
            Some(read) => read.map_err(|error| error.to_string()),
        };
        let decoded = decoded.unwrap_or_else(|why: String| {
            let message = format!("cannot be read: {why}");
            report(self.findings, Check::CONFIGURATION_SYNTAX, self.field.clone(), message);
            Value::Null
        });
        if !self.fits(&decoded) {
            return Value::Null;
        }
        self.value(&decoded);
        decoded
    }

    /// Whether a value could be part of a template. One that could not gets a finding.
    fn fits(&mut self, value: &Value) -> bool {
        let size = value.to_string().len();
        if size > 2 * MAX_BYTES {
            let message = format_args!(
                "has {size} bytes, and a whole template takes {MAX_BYTES}; move the largest parts \
                 into files in S3"
            );
            self.findings.add_blocking(Check::CLUSTER_LIMITS, &self.field, message);
        }
        size <= 2 * MAX_BYTES
    }

    fn value(&mut self, value: &Value) {
        let parent = self.field.len();
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.field.extend(["[", &index.to_string(), "]"]);
                    self.value(item);
                    self.field.truncate(parent);
                }
            }
            Value::Object(object) => {
                let has_properties = self.field.ends_with("roperties");
                for (key, value) in object {
                    let (open, close) = if has_properties { ("[", "]") } else { (".", "") };
                    self.field.extend([open, &one_line(key_only(key), MAX_SHOWN), close]);
                    self.key(key);
                    if has_properties && value.is_null() {
                        let message = "has no value, so it is left out; write `\"\"`, or remove it";
                        self.findings.add(Check::IGNORED_FIELD, &self.field, message);
                    }
                    self.value(value);
                    self.field.truncate(parent);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn key(&mut self, key: &str) {
        if key.trim() == "Ref" || key.trim().starts_with("Fn::") {
            let message = format_args!(
                "CloudFormation would evaluate the key {}, and there is no way to escape it; write \
                 the value itself",
                shown(key_only(key.trim()))
            );
            self.findings.add(Check::TEMPLATE_INJECTION, &self.field, message);
        }
        self.text(key);
    }

    /// Whether `access` gives the instance role this role or secret, under the lists for that. The
    /// cluster's software may then be told of it, but EMR itself may not.
    fn is_declared(&self, arn: &str) -> bool {
        let declared = self.access.assume_role_arns.iter().chain(&self.access.secret_arns);
        self.is_for_software() && declared.take(MAX_ENTRIES).any(|entry| entry.trim() == arn)
    }

    /// Whether declaring this role in `access` is all that it takes to name it here.
    fn could_declare(&self, arn: &str) -> bool {
        let allowed = &self.claim.allowed;
        self.is_for_software()
            && allowed.permits(List::ASSUMED_ROLES, arn)
            && !allowed.permits(List::ROLES, arn)
    }

    /// Whether the field is read by the cluster's software, and not by EMR itself.
    fn is_for_software(&self) -> bool {
        !["spec.roles", "spec.securityConfiguration"].iter().any(|it| self.field.starts_with(it))
    }

    fn text(&mut self, text: &str) {
        ascii::check(&self.field, text, self.findings);
        let resolves = |rest: &str| {
            let word = rest.trim_start_matches(['{', ' ']).get(..8);
            word.is_some_and(|word| word.eq_ignore_ascii_case("resolve:"))
        };
        if text.split("{{").skip(1).any(resolves) {
            let message = "holds `{{resolve:`, which CloudFormation would expand as the provider; \
                           give a password in `configurations` as `EMR.secret@PROPERTY: SECRET_ARN`";
            self.findings.add(Check::TEMPLATE_INJECTION, &self.field, message);
        }
        let (allowed, field) = (&self.claim.allowed, self.field.as_str());
        for (text, arn) in Arn::all_in(text).filter_map(|text| Some((text, Arn::split(text)?))) {
            match (arn.service, arn.resource.split('/').next()) {
                _ if self.is_declared(text) => {}
                ("iam", Some("role")) if self.could_declare(text) => {
                    let message = format_args!(
                        "{} is a role that the namespace may assume, and the claim does not ask \
                         to; add it to `spec.access.assumeRoleArns`",
                        shown(text)
                    );
                    self.findings.add(Check::ROLE_NOT_ALLOWED, field, message);
                }
                ("iam", Some("role" | "instance-profile")) => {
                    allowed.require(List::ROLES, field, text, self.findings);
                }
                ("secretsmanager", _) => allowed.require(List::SECRETS, field, text, self.findings),
                _ => {}
            }
        }
    }
}
