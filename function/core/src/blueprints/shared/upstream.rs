//! The policy documents that awslabs/crossplane-on-eks writes. A role or policy that has one keeps
//! it, so that a migration changes nobody's rights. One that differs in any way was edited by hand.

use serde_json::{Value, json};

use crate::aws::{Mode, Trust};

/// Whether `document` is upstream's trust policy for the service accounts that match `pattern`.
/// It is ours but for the audience.
pub fn is_trust(document: &str, trust: Trust<'_>, pattern: &str) -> bool {
    has_only(document, trust.statement(pattern, None))
}

/// Whether `document` is upstream's policy for using the bucket or folder `arn` in that `mode`.
pub fn is_s3_policy(document: &str, mode: Mode, arn: &str) -> bool {
    let actions = match mode {
        Mode::Read => {
            "GetObject ListBucket GetBucketLocation GetObjectVersion GetLifecycleConfiguration"
        }
        Mode::Write => "PutObject PutObjectAcl PutLifecycleConfiguration DeleteObject",
    };
    let actions = Value::from_iter(actions.split(' ').map(|action| format!("s3:{action}")));
    let resources = [arn, &format!("{arn}/*")];
    has_only(document, json!({"Effect": "Allow", "Action": actions, "Resource": resources}))
}

fn has_only(document: &str, statement: Value) -> bool {
    let expected = json!({"Version": "2012-10-17", "Statement": [statement]});
    serde_json::from_str::<Value>(document).is_ok_and(|document| document == expected)
}
