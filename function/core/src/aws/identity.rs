//! Partitions, regions, accounts, and the names that identify a role and who may assume it.

use super::{checked_text, valid_if};
use crate::text::made_of;

/// A group of regions with an IAM of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partition(&'static str);

impl Partition {
    /// The partition of China's regions.
    pub const CHINA: Self = Self("aws-cn");

    /// The name that ARNs use.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

/// How the regions of each partition but `aws` begin, from botocore's `partitions.json`.
const PARTITIONS: [(&str, Partition); 7] = [
    ("cn-", Partition::CHINA),
    ("us-gov-", Partition("aws-us-gov")),
    ("eusc-", Partition("aws-eusc")),
    ("us-iso-", Partition("aws-iso")),
    ("us-isob-", Partition("aws-iso-b")),
    ("eu-isoe-", Partition("aws-iso-e")),
    ("us-isof-", Partition("aws-iso-f")),
];

checked_text!(
    /// A region, such as `eu-west-1`. Only the shape is checked, so new regions need no release.
    Region,
    |text| {
        let (place, number) = text.rsplit_once('-').unwrap_or_default();
        let word = |word: &str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_lowercase());
        let valid = text.len() <= 32
            && place.contains('-')
            && place.split('-').all(word)
            && digits(number, 2);
        valid_if(valid, text, "is not a region; write one like `eu-west-1`")
    }
);

/// The regions that botocore knows, outside the isolated partitions.
#[rustfmt::skip]
const REGIONS: &[&str] = &[
    "af-south-1", "ap-east-1", "ap-east-2", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3",
    "ap-south-1", "ap-south-2", "ap-southeast-1", "ap-southeast-2", "ap-southeast-3",
    "ap-southeast-4", "ap-southeast-5", "ap-southeast-6", "ap-southeast-7", "ca-central-1",
    "ca-west-1", "cn-north-1", "cn-northwest-1", "eu-central-1", "eu-central-2", "eu-north-1",
    "eu-south-1", "eu-south-2", "eu-west-1", "eu-west-2", "eu-west-3", "eusc-de-east-1",
    "il-central-1", "me-central-1", "me-south-1", "me-west-1", "mx-central-1", "sa-east-1",
    "sa-west-1", "us-east-1", "us-east-2", "us-gov-east-1", "us-gov-west-1", "us-west-1",
    "us-west-2",
];

impl Region {
    /// Whether the region existed when this was released.
    pub fn is_known(&self) -> bool {
        REGIONS.contains(&self.as_str())
    }

    /// The partition that the region is in.
    pub fn partition(&self) -> Partition {
        let known = PARTITIONS.into_iter().find(|(start, _)| self.0.starts_with(start));
        known.map_or(Partition("aws"), |(_, partition)| partition)
    }
}

checked_text!(
    /// An account ID. A short one is let through, since published examples have them.
    Account,
    |text| valid_if(digits(text, 12), text, "is not an account ID; write its 12 digits in quotes")
);

checked_text!(
    /// An EKS cluster's OIDC issuer, as IAM names it: without `https://`.
    ///
    /// It is also read from the URL that EKS returns, and from the IAM provider's ARN.
    Issuer,
    |text| {
        let text = Issuer::bare(text);
        let host = text.split('/').next().unwrap_or_default();
        valid_if(
            made_of(text, 1..=255, "./_-") && host.contains('.'),
            text,
            "is not an OIDC issuer; write it like `oidc.eks.eu-west-1.amazonaws.com/id/1A2B3C`",
        )
    }
);

impl Issuer {
    /// The region of the EKS cluster, if this has the form that EKS gives it.
    pub fn region(&self) -> Option<Region> {
        self.0.strip_prefix("oidc.eks.")?.split('.').next()?.parse().ok()
    }

    /// The issuer as IAM names it, from any of its three spellings.
    pub fn bare(text: &str) -> &str {
        let text = match text.split_once(":oidc-provider/") {
            Some((start, issuer)) if start.starts_with("arn:") => issuer,
            _ => text.strip_prefix("https://").unwrap_or(text),
        };
        text.trim_end_matches('/')
    }
}

checked_text!(
    /// A Kubernetes namespace.
    Namespace,
    |text| valid_if(
        made_of(text, 1..=63, "-")
            && text.trim_matches('-') == text
            && !text.contains(char::is_uppercase),
        text,
        "is not a namespace; use up to 63 lower-case letters, digits and hyphens",
    )
);

checked_text!(
    /// The name of an IAM role. It is also read from the role's ARN, or with its path.
    RoleName,
    |text| {
        let name = text.rsplit('/').next().unwrap_or_default();
        let problem = "is not a role's name; use up to 64 letters, digits and `_+=,.@-`";
        valid_if(made_of(name, 1..=64, "_+=,.@-"), name, problem)
    }
);

checked_text!(
    /// An IAM path, such as `/data/`.
    RolePath,
    |text| valid_if(
        text.len() <= 512
            && text.starts_with('/')
            && text.ends_with('/')
            && text.bytes().all(|b| b.is_ascii_graphic()),
        text,
        "is not an IAM path; begin and end it with a slash, as in `/data/`",
    )
);

fn digits(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit())
}
