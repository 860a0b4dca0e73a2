//! Amazon Resource Names.

use super::{Account, Partition, checked_text, valid_if};
use crate::text::made_of;

/// The parts of an ARN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arn<'a> {
    /// `aws`, `aws-cn` and so on.
    pub partition: &'a str,
    /// `iam`, `s3` and so on.
    pub service: &'a str,
    /// Empty for a global service.
    pub region: &'a str,
    /// Empty for a bucket, and `aws` for a policy that AWS manages.
    pub account: &'a str,
    /// The rest, colons included.
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    /// Splits an ARN. The parts are not checked.
    pub fn split(text: &'a str) -> Option<Self> {
        let mut parts = text.strip_prefix("arn:")?.splitn(5, ':');
        Some(Self {
            partition: parts.next()?,
            service: parts.next()?,
            region: parts.next()?,
            account: parts.next()?,
            resource: parts.next()?,
        })
    }

    /// The account that an ARN names.
    pub fn account_of(text: &str) -> Option<Account> {
        Arn::split(text)?.account.parse().ok()
    }

    /// Whatever looks like an ARN in a longer text.
    pub fn all_in(text: &str) -> impl Iterator<Item = &str> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || ":/_+=.@-*".contains(c);
        let words = text.split(move |c| !is_part(c));
        words.filter_map(|word| word.get(word.find("arn:aws")?..))
    }

    fn is_regional(self, service: &str) -> bool {
        self.is_in(service)
            && made_of(self.region, 1..=32, "-")
            && made_of(self.account, 1..=12, "")
    }

    fn is_in(self, service: &str) -> bool {
        self.service == service
            && self.partition.starts_with("aws")
            && made_of(self.partition, 3..=16, "-")
    }
}

checked_text!(
    /// The ARN of a managed IAM policy.
    PolicyArn,
    |text| valid_if(
        is_in_iam(text, "policy/"),
        text,
        "is not a policy's ARN; write `arn:aws:iam::111122223333:policy/NAME`",
    )
);

impl PolicyArn {
    /// AWS's policy for the service role of an EMR cluster.
    pub fn emr_service(partition: Partition) -> Self {
        let partition = partition.as_str();
        Self(format!("arn:{partition}:iam::aws:policy/service-role/AmazonEMRServicePolicy_v2"))
    }
}

checked_text!(
    /// The ARN of an IAM role.
    RoleArn,
    |text| valid_if(
        is_in_iam(text, "role/"),
        text,
        "is not a role's ARN; write `arn:aws:iam::111122223333:role/NAME`",
    )
);

checked_text!(
    /// The ARN of an instance profile.
    ProfileArn,
    |text| valid_if(
        is_in_iam(text, "instance-profile/"),
        text,
        "is not an instance profile's ARN; write `arn:aws:iam::111122223333:instance-profile/NAME`",
    )
);

impl ProfileArn {
    /// The role of the same path and name, which is what the console puts in a profile.
    pub fn namesake(&self) -> RoleArn {
        RoleArn(self.0.replacen(":instance-profile/", ":role/", 1))
    }
}

fn is_in_iam(text: &str, sort: &str) -> bool {
    Arn::split(text).is_some_and(|arn| {
        let name = arn.resource.strip_prefix(sort).unwrap_or_default();
        arn.is_in("iam")
            && arn.region.is_empty()
            && made_of(arn.account, 1..=12, "")
            && made_of(name, 1..=640, "_+=,.@-/")
            && !name.ends_with('/')
    })
}

checked_text!(
    /// The ARN of a KMS key. An alias will not do: IAM does not match one to its key.
    KeyArn,
    |text| {
        let valid = Arn::split(text).is_some_and(|arn| {
            arn.is_regional("kms")
                && arn.resource.strip_prefix("key/").is_some_and(|id| made_of(id, 1..=64, "-"))
        });
        let problem = "is not a KMS key's ARN, and an alias grants nothing; \
                       write `arn:aws:kms:eu-west-1:111122223333:key/ID`";
        valid_if(valid, text, problem)
    }
);

impl KeyArn {
    /// Whether `name` is this ARN, or its key's ID.
    pub fn is_named_by(&self, name: &str) -> bool {
        self.0 == name || self.0.rsplit_once('/').is_some_and(|(_, id)| id == name)
    }
}

checked_text!(
    /// The ARN of a secret in Secrets Manager. Its name has no colon, so it cannot add a part to
    /// the CloudFormation dynamic reference that it is put in.
    SecretArn,
    |text| {
        let valid = Arn::split(text).is_some_and(|arn| {
            let name = arn.resource.strip_prefix("secret:").unwrap_or_default();
            arn.is_regional("secretsmanager") && made_of(name, 1..=519, "/_+=.@-")
        });
        let problem = "is not a secret's ARN; write it whole, like \
                       `arn:aws:secretsmanager:eu-west-1:111122223333:secret:NAME-AbC123`";
        valid_if(valid, text, problem)
    }
);

impl SecretArn {
    /// Whether it ends in a hyphen and six characters, as Secrets Manager ends every ARN. Its API
    /// also takes an ARN without them, and IAM does not.
    pub fn is_whole(&self) -> bool {
        self.0.rsplit_once('-').is_some_and(|(_, ending)| made_of(ending, 6..=6, ""))
    }

    /// Whether `named` is this ARN, whole or without its ending.
    pub fn is_named_by(&self, named: &Self) -> bool {
        self == named || self.0.rsplit_once('-').is_some_and(|(start, _)| start == named.0)
    }
}

checked_text!(
    /// The ID of one version of a secret.
    SecretVersionId,
    |text| valid_if(
        made_of(text, 32..=64, "-"),
        text,
        "is not a version's ID; `aws secretsmanager list-secret-version-ids` shows them",
    )
);
