//! The permissions on an IAM role, and the use of an existing policy.

use super::Mode;
use super::arn_use::{ArnType, ArnUse};

/// Acting as the role.
pub(super) const ASSUME: ArnUse = ArnUse {
    of: ArnType::AssumedRole,
    mode: Mode::Read,
    verb: "assume",
    phrase: "assuming",
    statements: &["sts:AssumeRole"],
};

/// Handing the role to a service that it trusts.
pub(super) const PASS: ArnUse = ArnUse {
    of: ArnType::PassedRole,
    mode: Mode::Read,
    verb: "pass",
    phrase: "passing",
    statements: &["iam:PassRole"],
};

/// Having the policy attached, which takes no statement.
pub(super) const ATTACH: ArnUse = ArnUse {
    of: ArnType::Policy,
    mode: Mode::Read,
    verb: "attach",
    phrase: "the policy",
    statements: &[],
};

/// The use that a statement with these `actions` on a role was written for.
pub(super) fn usage(actions: &str) -> &'static ArnUse {
    if PASS.statements == [actions] { &PASS } else { &ASSUME }
}
