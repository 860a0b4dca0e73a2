//! Values that were left as an example had them.

use crate::aws::Arn;

/// What makes an identifier look as if it was copied from an example.
pub(crate) fn placeholder(text: &str) -> Option<&'static str> {
    let between = |open, close| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    let may_be = text.bytes().any(|b| matches!(b, b'X' | b'<' | b'$'));
    if may_be && (text.contains("XXXX") || between("<", '>') || between("${", '}')) {
        return Some("looks like a placeholder");
    }
    let account = Arn::split(text).map(|arn| arn.account).unwrap_or_default();
    let short = (1..12).contains(&account.len()) && account != "aws";
    short.then_some("has an account ID of fewer than 12 digits")
}
