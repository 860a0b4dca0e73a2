//! Amazon Resource Names.

use super::{Account, checked_text, valid_if};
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

    fn is_in(self, service: &str) -> bool {
        self.service == service
            && self.partition.starts_with("aws")
            && made_of(self.partition, 3..=16, "-")
    }
}

checked_text!(
    /// The ARN of a managed IAM policy.
    PolicyArn,
    |text| {
        let valid = Arn::split(text).is_some_and(|arn| {
            let name = arn.resource.strip_prefix("policy/").unwrap_or_default();
            arn.is_in("iam")
                && arn.region.is_empty()
                && made_of(arn.account, 1..=12, "")
                && made_of(name, 1..=640, "_+=,.@-/")
                && !name.ends_with('/')
        });
        let problem = "is not a policy's ARN; write `arn:aws:iam::111122223333:policy/NAME`";
        valid_if(valid, text, problem)
    }
);

checked_text!(
    /// The ARN of a KMS key. An alias will not do: IAM does not match one to its key.
    KeyArn,
    |text| {
        let valid = Arn::split(text).is_some_and(|arn| {
            arn.is_in("kms")
                && made_of(arn.region, 1..=32, "-")
                && made_of(arn.account, 1..=12, "")
                && arn.resource.strip_prefix("key/").is_some_and(|id| made_of(id, 1..=64, "-"))
        });
        let problem = "is not a KMS key's ARN, and an alias grants nothing; \
                       write `arn:aws:kms:eu-west-1:111122223333:key/ID`";
        valid_if(valid, text, problem)
    }
);
