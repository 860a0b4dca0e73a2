//! What a cluster's software is given: configurations, bootstrap actions, security and Kerberos.

use serde_json::{Map, Value, json};

use super::ClusterClaim;
use super::grants::{Needs, keys_in};
use super::properties::MAX_NAME;
use super::template::set;
use crate::api::{EmrClusterSpec, SecretVersion};
use crate::aws::{SecretArn, SecretVersionId};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::spark::{self, Classification, Overrides, Property, SECRET_PREFIX};
use crate::text::{present, shown};

const MAX_BOOTSTRAP_ACTIONS: usize = 16;

/// EMR's limit on a path or an argument.
pub const MAX_TEXT: usize = 10_280;

/// The property `Configurations`, or null.
pub fn configurations(value: &Value, needs: &mut Needs<'_>, findings: &mut Findings) -> Value {
    let read = Overrides::read("spec.configurations", value, Check::CONFIGURATION_SYNTAX, findings);
    if let Some(field) = read.monitoring {
        findings.add(Check::CONFIGURATION_SYNTAX, field, "is EMR on EKS's; set `spec.logUri` here");
    }
    classifications(read.classifications, needs, findings)
}

fn classifications(
    list: Vec<Classification>,
    needs: &mut Needs<'_>,
    findings: &mut Findings,
) -> Value {
    let mut written = Vec::new();
    for Classification { name, properties, children, .. } in list {
        let mut map = Map::new();
        for (field, property) in properties {
            check_property(&field, &property, needs, findings);
            if map.insert(property.name, property.value.into()).is_some() {
                findings.add(Check::CONFIGURATION_SYNTAX, field, "is repeated; keep one of them");
            }
        }
        let mut one = json!({"Classification": name});
        set(&mut one, "ConfigurationProperties", Some(map).filter(|map| !map.is_empty()).into());
        set(&mut one, "Configurations", classifications(children, needs, findings));
        written.push(one);
    }
    Some(written).filter(|list| !list.is_empty()).into()
}

fn check_property(
    field: &str,
    property: &Property,
    needs: &mut Needs<'_>,
    findings: &mut Findings,
) {
    let Property { name, value } = property;
    if name.starts_with(SECRET_PREFIX) {
        // The value is not shown, since it may be the password.
        match value.parse::<SecretArn>() {
            Ok(arn) => needs.secret(field, arn, findings),
            Err(why) => findings.invalid(field, why),
        }
    } else if spark::is_secret(property) {
        let fix =
            format!("put it in Secrets Manager, and write `{SECRET_PREFIX}{name}: SECRET_ARN`");
        plain_password(field, name, &fix, findings);
    } else {
        needs.mention(field, value);
    }
}

fn plain_password(field: &str, name: &str, fix: &str, findings: &mut Findings) {
    let name = if name.is_empty() { "a URL".into() } else { shown(name) };
    let message = format_args!(
        "{name} holds a secret that anyone who can read the claim, the Stack or the cluster can see; {fix}"
    );
    findings.add(Check::PLAIN_PASSWORD, field, message);
}

/// The property `BootstrapActions`.
pub fn bootstrap_actions(
    spec: &EmrClusterSpec,
    needs: &mut Needs<'_>,
    findings: &mut Findings,
) -> Vec<Value> {
    let actions = &spec.bootstrap_actions;
    if actions.len() > MAX_BOOTSTRAP_ACTIONS {
        let message = format_args!(
            "has {} entries, and EMR takes {MAX_BOOTSTRAP_ACTIONS}; join some in one script",
            actions.len()
        );
        findings.add(Check::CLUSTER_LIMITS, "spec.bootstrapActions", message);
    }
    let mut written = Vec::new();
    for (index, action) in actions.iter().enumerate() {
        let at = |name| format!("spec.bootstrapActions[{index}].{name}");
        let name = text(&at("name"), &action.name, MAX_NAME, findings);
        let path = text(&at("path"), &action.path, MAX_TEXT, findings);
        needs.program(&at("path"), path, "a bootstrap action's script", findings);
        arguments(&at("args"), &action.args, "a bootstrap action names it", needs, findings);
        written.push(
            json!({"Name": name, "ScriptBootstrapAction": {"Path": path, "Args": action.args}}),
        );
    }
    written
}

/// A text that must be there, and within `limit`.
pub fn text<'a>(
    field: &str,
    text: &'a Option<String>,
    limit: usize,
    findings: &mut Findings,
) -> &'a str {
    let text = present(text).unwrap_or_default();
    if text.is_empty() {
        findings.invalid(field, "is required; give it a value");
    }
    findings.fits(limit, field, text);
    text
}

/// Checks the arguments of a step or bootstrap action, and grants the files that they name.
pub fn arguments(
    field: &str,
    arguments: &[String],
    reason: &str,
    needs: &mut Needs<'_>,
    findings: &mut Findings,
) {
    for (index, argument) in arguments.iter().enumerate() {
        let field = format!("{field}[{index}]");
        if findings.fits(MAX_TEXT, &field, argument) {
            needs.argument(&field, argument, index == 0, reason, findings);
        }
    }
    for Property { name, .. } in spark::secrets("", arguments) {
        plain_password(field, &name, "have the program fetch it from Secrets Manager", findings);
    }
}

/// The security configuration as JSON text, in which CloudFormation evaluates no key.
pub fn security(value: &Value, needs: &mut Needs<'_>, findings: &mut Findings) -> Option<String> {
    let field = "spec.securityConfiguration";
    match value {
        Value::Null => return None,
        Value::Object(object) if object.is_empty() => return None,
        Value::Object(_) => {}
        _ => findings.add(Check::CONFIGURATION_SYNTAX, field, "must be an object, or its JSON"),
    }
    // A key's own policy may admit the roles, so an alias is no mistake. It just gets no grant.
    for key in keys_in(value) {
        if let Some(key) = findings.parse_as(Check::UNGRANTED_ARGUMENT, field, key) {
            needs.key(field, key, findings);
        }
    }
    for Property { name, .. } in spark::secrets_in_object("", value) {
        plain_password(field, &name, "name a secret's ARN in its place", findings);
    }
    let text = value.to_string();
    needs.mention(field, &text);
    Some(text)
}

/// The property `KerberosAttributes`.
pub fn kerberos(
    cluster: ClusterClaim<'_>,
    is_secured: bool,
    findings: &mut Findings,
) -> Option<Value> {
    let kerberos = cluster.spec.kerberos.as_ref()?;
    if !is_secured {
        let message = "needs a `spec.securityConfiguration` that turns Kerberos on; add one";
        findings.invalid("spec.kerberos", message);
    }
    let realm = text("spec.kerberos.realm", &kerberos.realm, MAX_NAME, findings);
    let user =
        present(&kerberos.ad_user).filter(|it| findings.fits(MAX_NAME, "spec.kerberos.adUser", it));
    let mut password = |name, secret: Option<&SecretVersion>| {
        dynamic_reference(cluster, &format!("spec.kerberos.{name}"), secret?, findings)
    };
    let admin = kerberos.kdc_admin_password.clone().unwrap_or_default();
    Some(json!({
        "Realm": realm,
        "KdcAdminPassword": password("kdcAdminPassword", Some(&admin)),
        "CrossRealmTrustPrincipalPassword": password("trustPassword", kerberos.trust_password.as_ref()),
        "ADDomainJoinUser": user,
        "ADDomainJoinPassword": password("adPassword", kerberos.ad_password.as_ref()),
    }))
}

/// What has CloudFormation read a secret, as the provider and so outside the boundary.
fn dynamic_reference(
    cluster: ClusterClaim<'_>,
    field: &str,
    secret: &SecretVersion,
    findings: &mut Findings,
) -> Option<String> {
    let fix = "`aws secretsmanager list-secret-version-ids` shows them";
    let version: Option<SecretVersionId> =
        findings.required(&format!("{field}.versionId"), &secret.version_id, fix);
    let field = format!("{field}.secretArn");
    // The value is not shown, since it may be the password.
    let arn = present(&secret.secret_arn).unwrap_or_default().parse::<SecretArn>();
    let arn = arn.map_err(|why| findings.invalid(&field, why)).ok()?;
    cluster.claim.allowed.require_entry(List::SECRETS, &field, arn.as_str(), findings);
    Some(format!("{{{{resolve:secretsmanager:{arn}:SecretString:::{}}}}}", version?))
}
