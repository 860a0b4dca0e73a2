//! Who may assume a role.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Account, Arn, Issuer, Namespace, Partition, Region};

/// The service accounts of one namespace of one EKS cluster.
#[derive(Clone, Copy, Debug)]
pub struct Trust<'a> {
    /// The role's partition.
    pub partition: Partition,
    /// The role's account, which holds the OIDC provider.
    pub account: &'a Account,
    /// The cluster's issuer.
    pub issuer: &'a Issuer,
    /// The namespace of the service accounts.
    pub namespace: &'a Namespace,
}

impl Trust<'_> {
    /// The trust policy that admits the service accounts that EMR makes for the role `name`, and
    /// not those of any other job in the namespace.
    pub fn emr_jobs(self, name: &str) -> String {
        self.service_accounts(&format!("emr-containers-sa-*-*-{}-{}", self.account, base36(name)))
    }

    /// Whether `document` is what [`Trust::emr_jobs`] writes for the role `name` in this namespace,
    /// for this or any other cluster and account.
    pub fn is_for_emr_jobs(self, document: &str, name: &str) -> bool {
        let theirs = || {
            let provider = Arn::all_in(document).next()?;
            Some((Arn::account_of(provider)?, provider.parse().ok()?))
        };
        theirs().is_some_and(|(account, issuer)| {
            Trust { account: &account, issuer: &issuer, ..self }.emr_jobs(name) == document
        })
    }

    /// The trust policy that admits the service accounts that match `pattern`.
    pub fn service_accounts(self, pattern: &str) -> String {
        // Sources disagree on the token's audience in China, so no condition is set on it there. IAM
        // still checks it against the OIDC provider's own list.
        let audience = (self.partition != Partition::CHINA).then_some("sts.amazonaws.com");
        document(self.statement(pattern, audience))
    }

    /// The statement that admits them, with a token for `audience` if one is given.
    pub fn statement(self, pattern: &str, audience: Option<&str>) -> Value {
        let issuer = self.issuer;
        let mut claims = vec![(operator(pattern), "sub", self.subject(pattern))];
        claims.extend(audience.map(|audience| ("StringEquals", "aud", audience.into())));
        let mut condition: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for (operator, claim, value) in claims {
            condition.entry(operator).or_default().insert(format!("{issuer}:{claim}"), value);
        }
        json!({
            "Action": "sts:AssumeRoleWithWebIdentity",
            "Condition": condition,
            "Effect": "Allow",
            "Principal": {"Federated": self.provider()},
        })
    }

    fn provider(self) -> String {
        let Self { partition, account, issuer, .. } = self;
        format!("arn:{}:iam::{account}:oidc-provider/{issuer}", partition.as_str())
    }

    fn subject(self, pattern: &str) -> String {
        format!("system:serviceaccount:{}:{pattern}", self.namespace)
    }
}

/// The trust policy that admits EMR, on behalf of one account's clusters in `regions`.
pub fn trust_emr(account: &Account, regions: &BTreeSet<Region>) -> String {
    let source = |region: &Region| {
        format!("arn:{}:elasticmapreduce:{region}:{account}:*", region.partition().as_str())
    };
    // In China the AWS CLI and Terraform give EMR another name, and the CDK its usual one.
    let is_in_china = regions.iter().any(|region| region.partition() == Partition::CHINA);
    let emr = "elasticmapreduce.amazonaws.com";
    let service = if is_in_china { json!([emr, format!("{emr}.cn")]) } else { json!(emr) };
    document(json!({
        "Action": "sts:AssumeRole",
        "Condition": {
            "ArnLike": {"aws:SourceArn": Value::from_iter(regions.iter().map(source))},
            "StringEquals": {"aws:SourceAccount": account.as_str()},
        },
        "Effect": "Allow",
        "Principal": {"Service": service},
    }))
}

/// The trust policy that admits the instances that a role is passed to.
pub fn trust_ec2() -> String {
    let principal = json!({"Service": "ec2.amazonaws.com"});
    document(json!({"Action": "sts:AssumeRole", "Effect": "Allow", "Principal": principal}))
}

fn document(statement: Value) -> String {
    format!(r#"{{"Version":"2012-10-17","Statement":[{statement}]}}"#)
}

fn operator(pattern: &str) -> &'static str {
    if pattern.contains('*') { "StringLike" } else { "StringEquals" }
}

/// A name's bytes as one big-endian number in base 36, which is how EMR puts a role's name in a
/// service account's.
fn base36(name: &str) -> String {
    let mut digits: Vec<u32> = Vec::new();
    for byte in name.bytes() {
        let mut carry = u32::from(byte);
        for digit in &mut digits {
            carry += *digit << 8;
            (*digit, carry) = (carry % 36, carry / 36);
        }
        while carry > 0 {
            digits.push(carry % 36);
            carry /= 36;
        }
    }
    digits.into_iter().rev().filter_map(|digit| char::from_digit(digit, 36)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base36_gives_the_names_that_emr_gave_real_jobs() {
        for (role, encoded) in [
            ("myrole", "16o0gwny3p"),
            ("etl-role", "1jjiytlaye5b9"),
            ("temporary-dataops-emr", "2ooo6t3kb02vw53esycvm3axrbnwes036"),
        ] {
            assert_eq!(super::base36(role), encoded);
        }
    }
}
