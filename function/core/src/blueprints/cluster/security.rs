//! A cluster's security configuration and Kerberos, whose passwords stay in Secrets Manager.

use serde_json::{Value, json};

use super::ClusterClaim;
use super::grants::{Needs, keys_in};
use super::properties::MAX_NAME;
use crate::api::SecretVersion;
use crate::aws::{SecretArn, SecretVersionId};
use crate::checks::{Check, Findings};
use crate::settings::List;
use crate::spark::{self, Property};
use crate::text::{present, shown};

/// The security configuration as JSON text, in which CloudFormation evaluates no key.
pub fn configuration(
    value: &Value,
    needs: &mut Needs<'_>,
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

/// Warns of a password that would land in a Stack. It names the key alone.
pub fn plain_password(field: &str, name: &str, fix: &str, findings: &mut Findings) {
    let name = if name.is_empty() { "a URL".into() } else { shown(name) };
    let message = format_args!(
        "{name} holds a secret that anyone who can read the claim, the Stack or the cluster can see; {fix}"
    );
    findings.add(Check::PLAIN_PASSWORD, field, message);
}
