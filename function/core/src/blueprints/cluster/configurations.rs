//! A cluster's configuration classifications, in CloudFormation's spelling.

use serde_json::{Map, Value, json};

use super::grants::RoleGrants;
use super::security::plain_password;
use super::template::set;
use crate::aws::SecretArn;
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings};
use crate::spark::{self, Classification, Overrides, Property, SECRET_PREFIX};
use crate::text::shown;

/// The property `Configurations`, or null.
pub fn read(value: &Value, role_grants: &mut RoleGrants<'_>, findings: &mut Findings) -> Value {
    let mut read =
        Overrides::read("spec.configurations", value, Check::CONFIGURATION_SYNTAX, findings);
    if let Some((field, _)) = read.monitoring {
        findings.add(Check::CONFIGURATION_SYNTAX, field, "is EMR on EKS's; set `spec.logUri` here");
    }
    verbatim::read_classifications(&mut read.classifications, findings);
    role_grants.configure(&Classification::flatten(&read.classifications));
    classifications(read.classifications, role_grants, findings)
}

fn classifications(
    list: Vec<Classification>,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) -> Value {
    let mut written = Vec::new();
    for Classification { name, properties, children, .. } in list {
        let mut map = Map::new();
        for (field, property) in properties {
            check_property(&field, &property, role_grants, findings);
            if map.insert(property.name, property.value.into()).is_some() {
                findings.add(Check::CONFIGURATION_SYNTAX, field, "is repeated; keep one of them");
            }
        }
        let mut one = json!({"Classification": name});
        set(&mut one, "ConfigurationProperties", Some(map).filter(|map| !map.is_empty()).into());
        set(&mut one, "Configurations", classifications(children, role_grants, findings));
        written.push(one);
    }
    Some(written).filter(|list| !list.is_empty()).into()
}

fn check_property(
    field: &str,
    property: &Property,
    role_grants: &mut RoleGrants<'_>,
    findings: &mut Findings,
) {
    let Property { name, value } = property;
    if name.starts_with(SECRET_PREFIX) {
        // The value is not shown, since it may be the password.
        match value.parse::<SecretArn>() {
            Ok(arn) => role_grants.secret(field, arn, findings),
            Err(why) => findings.invalid(field, why),
        }
    } else if spark::is_secret(property) {
        let fix =
            format!("put it in Secrets Manager, and write `{SECRET_PREFIX}{name}: SECRET_ARN`");
        plain_password(field, &shown(name), &fix, findings);
    }
}
