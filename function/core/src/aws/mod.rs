//! AWS's values, valid by construction. Whatever reaches a policy has been through here.

mod arn;
mod ec2;
pub(crate) mod grants;
mod identity;
mod packing;
mod policy;
mod release;
mod s3;
mod tags;
mod trust;

pub use arn::{Arn, KeyArn, PolicyArn, ProfileArn, RoleArn, SecretArn, SecretVersionId};
pub use ec2::{ImageId, InstanceType, OsRelease, Price, SecurityGroupId, SubnetId, VolumeType};
pub use grants::{
    ArnType, ArnUse, Database, Grant, LogStreams, Mode, Reach, Scope, Target, Visibility,
    standalone_policy,
};
pub use identity::{Account, Issuer, Namespace, Partition, Region, RoleName, RolePath};
pub use packing::{MAX_ATTACHMENTS, Packed, Permissions};
pub use policy::{Document, Permission, is_same_policy};
pub use release::Release;
pub use s3::{BucketArn, BucketName, S3Uri};
pub use tags::{Tag, Tags};
pub use trust::{Trust, trust_ec2, trust_emr};

/// Why a text is not a valid value. In a message it follows the quoted text, and gives the problem
/// and then the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) &'static str);

/// Declares a string that can only be made by passing `$parse`.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $parse:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(String);

        impl $name {
            /// The text, in its one normal spelling.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::aws::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let parse: fn(&str) -> Result<String, &'static str> = $parse;
                parse(text).map(Self).map_err($crate::aws::Invalid)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}
pub(crate) use checked_text;

/// `text` if it is `valid`, else the `problem`.
pub(crate) fn valid_if(
    valid: bool,
    text: &str,
    problem: &'static str,
) -> Result<String, &'static str> {
    valid.then(|| text.to_owned()).ok_or(problem)
}
