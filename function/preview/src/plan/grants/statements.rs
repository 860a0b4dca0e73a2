//! What a policy document allows, whoever wrote it.

use serde_json::Value;

use crate::object::Object;

/// One action on one resource, as a policy spells them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Allowance {
    pub(super) action: String,
    /// For a listing that is kept to a prefix, the bucket's ARN with that prefix after it.
    pub(super) resource: String,
}

/// All that a document allows. It errs towards more: `Deny` statements and conditions, but for a
/// listing's prefix, are not taken away.
pub(super) fn allowances(document: &str) -> Vec<Allowance> {
    let document: Value = serde_json::from_str(document).unwrap_or_default();
    let statements = one_or_many(document.at(&["Statement"])).iter();
    let mut all = Vec::new();
    for statement in statements.filter(|it| it.text(&["Effect"]) == "Allow") {
        let prefixes = one_or_many(statement.at(&["Condition", "StringLike", "s3:prefix"]));
        let mut resources = named(statement, "Resource");
        if !prefixes.is_empty() {
            let under =
                |bucket| prefixes.iter().map(move |it| format!("{bucket}/{}", it.text(&[])));
            resources = resources.iter().flat_map(under).collect();
        }
        for action in named(statement, "Action") {
            let on = |resource: &String| Allowance {
                action: action.clone(),
                resource: resource.clone(),
            };
            all.extend(resources.iter().map(on));
        }
    }
    all
}

/// A statement's actions or resources, or else the words for all but those that it excepts.
fn named(statement: &Value, field: &str) -> Vec<String> {
    let texts = |field: &str| -> Vec<_> {
        one_or_many(statement.at(&[field])).iter().map(|it| it.text(&[]).to_owned()).collect()
    };
    match texts(&format!("Not{field}")).join(", ") {
        excepted if excepted.is_empty() => texts(field),
        excepted => vec![format!("all but {excepted}")],
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}
