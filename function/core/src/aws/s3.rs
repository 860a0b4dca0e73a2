//! Places in S3.

use std::{fmt, str::FromStr};

use super::{Arn, Invalid, Partition, Region, checked_text, valid_if};
use crate::text::made_of;

/// The name endings that S3 reserves for things such as access points. They are addressed like a
/// bucket, but take other ARNs or actions.
const NOT_BUCKETS: [(&str, &str); 7] = [
    ("-s3alias", "an access point"),
    ("--ol-s3", "an Object Lambda access point"),
    ("--op-s3", "an access point on Outposts"),
    (".mrap", "a Multi-Region Access Point"),
    ("--x-s3", "a directory bucket"),
    ("--xa-s3", "a directory bucket's access point"),
    ("--table-s3", "a table bucket"),
];

/// A bucket and a key in it. The key is text, never a pattern.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct S3Uri {
    bucket: String,
    key: String,
}

impl S3Uri {
    /// What follows the scheme, if that is `s3`, or Hadoop's `s3a` or `s3n`.
    pub fn strip_scheme(text: &str) -> Option<&str> {
        ["s3://", "s3a://", "s3n://"].into_iter().find_map(|scheme| {
            let (start, rest) = text.split_at_checked(scheme.len())?;
            start.eq_ignore_ascii_case(scheme).then_some(rest)
        })
    }

    /// Whether `text` has the scheme of S3A, Hadoop's own client.
    pub fn is_s3a(text: &str) -> bool {
        text.get(..6).is_some_and(|scheme| scheme.eq_ignore_ascii_case("s3a://"))
    }

    /// The whole of the bucket `name`.
    pub fn of_bucket(name: &str) -> Result<Self, Invalid> {
        // A new bucket's name may have no capitals or underscores, but an old one's may.
        let ends = name.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        if made_of(name, 3..=63, "._-") && ends == name {
            return Ok(Self { bucket: name.to_owned(), key: String::new() });
        }
        Err(Invalid("does not name a bucket; use 3 to 63 letters, digits, dots and hyphens"))
    }

    /// The bucket's name.
    pub fn bucket(&self) -> &str {
        &self.bucket
    }

    /// The key as it was written. Empty for the whole bucket.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether it is spelt as one object: not as a folder, and not as a pattern.
    pub fn is_file(&self) -> bool {
        !self.key.is_empty() && !self.key.ends_with('/') && !self.key.contains(['*', '?'])
    }

    /// What follows the last dot in its last part: `py` for `s3://jobs/etl/main.py`.
    pub fn extension(&self) -> Option<&str> {
        Some(self.key.rsplit('/').next()?.rsplit_once('.')?.1)
    }

    /// What stands in the bucket's place, if that is not a plain bucket. Permissions on a bucket
    /// of that name would allow nothing.
    pub fn non_bucket_kind(&self) -> Option<&'static str> {
        let known = NOT_BUCKETS.iter().find(|(ending, _)| self.bucket.ends_with(ending));
        known.map(|(_, what)| *what)
    }

    /// The key without a closing slash.
    pub fn stem(&self) -> &str {
        self.key.strip_suffix('/').unwrap_or(&self.key)
    }

    /// The whole of the same bucket.
    pub fn root(&self) -> Self {
        Self { bucket: self.bucket.clone(), key: String::new() }
    }

    /// Whether `other` is this place or lies below it.
    pub fn contains(&self, other: &Self) -> bool {
        let rest = other.key.strip_prefix(self.stem());
        self.bucket == other.bucket
            && (self.key.is_empty() || rest.is_some_and(|r| r.is_empty() || r.starts_with('/')))
    }

    /// Its ARN, as plain text.
    pub fn arn(&self, partition: Partition) -> String {
        let slash = if self.key.is_empty() { "" } else { "/" };
        ["arn:", partition.as_str(), ":s3:::", &self.bucket, slash, self.stem()].concat()
    }

    /// The region, if this is in one of AWS's public buckets of EMR samples.
    pub fn sample_region(&self) -> Option<Region> {
        // Anyone may make a bucket whose name merely has a region's shape.
        self.bucket.strip_suffix(".elasticmapreduce")?.parse().ok().filter(Region::is_known)
    }
}

impl FromStr for S3Uri {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let rest = Self::strip_scheme(text)
            .ok_or(Invalid("is not an S3 URI; write `s3://BUCKET/PREFIX/`"))?;
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        let root = Self::of_bucket(bucket)?;
        if key.len() > 1024 || key.contains(char::is_control) {
            return Err(Invalid("is not an S3 key; use up to 1,024 bytes on one line"));
        }
        if key.contains("://") {
            return Err(Invalid(
                "holds a second URI; give each its own entry, indented like the others",
            ));
        }
        // Hadoop drops such segments and IAM does not, so the grant would be on another key.
        let stem = key.strip_suffix('/').unwrap_or(key);
        if !key.is_empty() && stem.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(Invalid("has `//`, `.` or `..` in its path; write the plain path"));
        }
        Ok(Self { key: key.to_owned(), ..root })
    }
}

impl fmt::Display for S3Uri {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s3://{}/{}", self.bucket, self.key)
    }
}

/// A bucket, or a folder in one, that was named by its ARN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BucketArn(pub S3Uri);

impl FromStr for BucketArn {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let arn =
            Arn::split(text).filter(|arn| (arn.service, arn.region, arn.account) == ("s3", "", ""));
        let arn = arn.ok_or(Invalid("is not a bucket's ARN; write `arn:aws:s3:::BUCKET`"))?;
        format!("s3://{}", arn.resource).parse().map(Self)
    }
}

checked_text!(
    /// A name that S3 gives to a new bucket.
    BucketName,
    |text| valid_if(
        S3Uri::of_bucket(text).is_ok_and(|uri| uri.non_bucket_kind().is_none())
            && !text.contains(|c: char| c == '_' || c.is_uppercase())
            && !text.contains("..")
            && text.parse::<std::net::Ipv4Addr>().is_err()
            && !BucketName::has_reserved_start(text),
        text,
        "is not a name that S3 accepts; use 3 to 63 lower-case letters, digits, dots and hyphens",
    )
);

impl BucketName {
    /// Whether `text` begins in a way that S3 keeps for itself.
    pub fn has_reserved_start(text: &str) -> bool {
        ["xn--", "sthree-", "amzn-s3-demo-"].iter().any(|start| text.starts_with(start))
    }
}
