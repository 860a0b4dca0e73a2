//! A cluster's security configuration and Kerberos, whose passwords stay in Secrets Manager.

use std::str::FromStr;

use serde_json::{Map, Value, json};

use super::ClusterClaim;
use super::grants::{RoleGrants, keys_in};
use super::limits::{MAX_NAME, MAX_TEXT};
use super::template::at;
use crate::api::SecretVersion;
use crate::aws::{Invalid, SecretArn, SecretVersionId};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::spark::{self, Secrets};
use crate::text::present;

/// The security configuration as JSON text, in which CloudFormation evaluates no key.
pub fn configuration(
    value: &Value,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) -> Option<String> {
    let field = "spec.securityConfiguration";
    match value {
        Value::Null => return None,
        Value::Object(object) if object.is_empty() => return None,
        Value::Object(_) => {}
        _ => findings.add_blocking(
            Check::CONFIGURATION_SYNTAX,
            field,
            "must be an object, or its JSON",
        ),
    }
    // A key's own policy may admit the roles, so an alias is no mistake. It just gets no grant.
    for key in keys_in(value) {
        if let Some(key) = findings.parse_as(Check::UNGRANTED_ARGUMENT, field, key) {
            role_grants.key(field, key, findings);
        }
    }
    for Secrets { holder, .. } in spark::secrets_in_object("", value) {
        plain_password(field, &holder, "name a secret's ARN in its place", findings);
    }
    let text = value.to_string();
    role_grants.security(field, &text);
    Some(text)
}

/// The name of the existing security configuration that the claim names. EMR acts on one as it is, so
/// it may map roles or use keys that nothing here can see.
pub fn existing<'a>(
    cluster: ClusterClaim<'a>,
    has_own: bool,
    findings: &mut Findings,
) -> Option<&'a str> {
    let field = "spec.securityConfigurationName";
    let name = present(&cluster.spec.security_configuration_name)?;
    if has_own {
        let message = "a cluster has one security configuration, and `spec.securityConfiguration` \
                       gives another; remove one of the two";
        findings.invalid(field, message);
    }
    if findings.fits(MAX_TEXT, field, name) {
        cluster.claim.allowed.require(List::SECURITY_CONFIGURATIONS, field, name, findings);
    }
    Some(name)
}

/// The property `KerberosAttributes`.
pub fn kerberos(
    cluster: ClusterClaim<'_>,
    security: &Value,
    findings: &mut Findings,
) -> Option<Value> {
    let Some(kerberos) = &cluster.spec.kerberos else {
        if !at(security, "/AuthenticationConfiguration/KerberosConfiguration").is_null() {
            let message = "is required, since `spec.securityConfiguration` turns Kerberos on; give \
                           its `realm` and `kdcAdminPassword`";
            findings.invalid("spec.kerberos", message);
        }
        return None;
    };
    let has_existing = present(&cluster.spec.security_configuration_name).is_some();
    if security.as_object().is_none_or(Map::is_empty) && !has_existing {
        let message = "needs a `spec.securityConfiguration` that turns Kerberos on; add one";
        findings.invalid("spec.kerberos", message);
    }
    let realm = findings.required_text(MAX_NAME, "spec.kerberos.realm", &kerberos.realm);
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

/// A dynamic reference to a secret. CloudFormation resolves it with the provider's rights, outside
/// the permissions boundary.
fn dynamic_reference(
    cluster: ClusterClaim<'_>,
    field: &str,
    secret: &SecretVersion,
    findings: &mut Findings,
) -> Option<String> {
    let version =
        unshown::<SecretVersionId>(&format!("{field}.versionId"), &secret.version_id, findings);
    let field = format!("{field}.secretArn");
    let arn: SecretArn = unshown(&field, &secret.secret_arn, findings)?;
    cluster.claim.allowed.require(List::KERBEROS_SECRETS, &field, arn.as_str(), findings);
    Some(format!("{{{{resolve:secretsmanager:{arn}:SecretString:::{}}}}}", version?))
}

/// A value that must be there. A wrong one is not shown, since it may be the password itself.
fn unshown<T: FromStr<Err = Invalid>>(
    field: &str,
    text: &Option<String>,
    findings: &mut Findings,
) -> Option<T> {
    present(text).unwrap_or_default().parse().map_err(|why| findings.invalid(field, why)).ok()
}

/// Warns of a password that would land in a Stack. It names the key alone.
pub fn plain_password(field: &str, holder: &str, fix: &str, findings: &mut Findings) {
    let message = format_args!(
        "{holder} holds a secret that anyone who can read the claim, the Stack or the cluster can see; {fix}"
    );
    findings.preflight(Check::PLAIN_PASSWORD, field, message);
}
