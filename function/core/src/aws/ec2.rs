//! What an EMR cluster names in EC2.

use super::{checked_text, valid_if};
use crate::text::made_of;

fn is_id(text: &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).is_some_and(|rest| made_of(rest, 1..=32, ""))
}

checked_text!(
    /// The ID of a subnet.
    SubnetId,
    |text| valid_if(is_id(text, "subnet-"), text, "is not a subnet's ID; write `subnet-0a1b2c3d`")
);

checked_text!(
    /// The ID of a security group.
    SecurityGroupId,
    |text| valid_if(is_id(text, "sg-"), text, "is not a security group's ID; write `sg-0a1b2c3d`")
);

checked_text!(
    /// The ID of a machine image.
    ImageId,
    |text| valid_if(is_id(text, "ami-"), text, "is not an AMI's ID; write `ami-0a1b2c3d`")
);

checked_text!(
    /// A release of Amazon Linux.
    OsRelease,
    |text| valid_if(
        made_of(text, 1..=256, ".") && text.starts_with(|c: char| c.is_ascii_digit()),
        text,
        "is not a release of Amazon Linux; write one like `\"2023.6.20241031.0\"`",
    )
);

checked_text!(
    /// An instance type. Only the shape is checked, so new types need no release.
    InstanceType,
    |text| valid_if(
        made_of(text, 3..=64, ".-") && text.contains('.') && !text.contains(char::is_uppercase),
        text,
        "is not an instance type; write one like `m6i.xlarge`",
    )
);

checked_text!(
    /// A type of EBS volume.
    VolumeType,
    |text| valid_if(
        ["gp3", "gp2", "io1", "io2", "st1", "sc1", "standard"].contains(&text),
        text,
        "is not a volume type; use `gp3`, `gp2`, `io1`, `st1`, `sc1` or `standard`",
    )
);

checked_text!(
    /// A Spot price, in dollars an hour.
    Price,
    |text| valid_if(
        text.bytes().all(|b| b.is_ascii_digit() || b == b'.')
            && text.parse::<f32>().is_ok_and(|price| price > 0.0),
        text,
        "is not a price; write dollars an hour, such as `\"0.30\"`",
    )
);
