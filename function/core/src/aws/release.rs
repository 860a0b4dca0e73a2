//! EMR's release labels, and what a release cannot do.

use super::{checked_text, valid_if};
use crate::text::made_of;

checked_text!(
    /// An EMR release label. Only the API's pattern is checked, so new releases need none of ours.
    Release,
    |text| valid_if(
        made_of(text, 1..=64, ".-_/"),
        text,
        "is not a release label; write one like `emr-7.14.0-latest`",
    )
);

impl Release {
    /// What a job runs on when neither its claim nor the platform names a release. It is what
    /// awslabs/crossplane-on-eks defaults to.
    pub fn fallback() -> Self {
        Self("emr-6.4.0-latest".into())
    }

    /// Whether it has a form that we know, such as `emr-7.14.0-latest`.
    pub fn has_version(&self) -> bool {
        self.version().is_some()
    }

    /// Whether the label ends at its version, as those of EMR on EC2 do. On EKS, `-latest` or a
    /// date follows.
    pub fn is_for_ec2(&self) -> bool {
        let is_version = self.unprefixed().bytes().all(|b| b.is_ascii_digit() || b == b'.');
        self.0.starts_with("emr-") && self.version().is_some() && is_version
    }

    /// Whether the release is too new to keep an instance that is scaled away until its hour ends.
    pub fn lacks_hourly_scale_down(&self) -> bool {
        self.version().is_some_and(|version| version >= (5, 10))
    }

    /// The size of the smallest root volume that the release's image fits on, in GiB.
    pub fn least_root_volume(&self) -> u32 {
        if self.version().is_some_and(|version| version >= (6, 10)) { 15 } else { 10 }
    }

    /// Whether the release is too old for a retry policy.
    pub fn lacks_retries(&self) -> bool {
        self.version().is_some_and(|version| version < (6, 9))
    }

    /// Whether the release is too old for the SQL driver.
    pub fn lacks_sql_driver(&self) -> bool {
        self.version().is_some_and(|version| version < (6, 7))
    }

    /// Whether the release is too old to rotate log files.
    pub fn lacks_log_rotation(&self) -> bool {
        self.version().is_some_and(|version| version < (6, 11))
    }

    /// Whether the release's Hadoop is older than 3.3.
    pub fn predates_hadoop_3_3(&self) -> bool {
        self.version().is_some_and(|version| version < (6, 9))
    }

    /// Whether S3A serves `s3://` too. In earlier releases EMRFS does.
    pub fn serves_s3_with_s3a(&self) -> bool {
        self.version().is_some_and(|version| version >= (7, 10))
    }

    /// The major and minor version, if the label has a form that we know.
    fn version(&self) -> Option<(u32, u32)> {
        let mut numbers = self.unprefixed().split(['.', '-']).map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }

    /// The label from its version on, as in `emr-7.14.0-latest` and `emr-spark-8.0.0-latest`.
    fn unprefixed(&self) -> &str {
        let rest = self.0.rsplit_once("emr-").map_or("", |(_, rest)| rest);
        let versioned = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
        versioned.strip_prefix('-').filter(|_| !rest.starts_with('-')).unwrap_or(rest)
    }
}
