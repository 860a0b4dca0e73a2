//! The API server's part: checking an object against a structural schema.
//!
//! Patterns, formats and CEL rules are not evaluated. The function checks
//! values itself, and words the result better.

use std::collections::BTreeSet;

use function_emr_core::spark;
use function_emr_core::text::{instead, nearest};
use serde_json::Value;

use crate::finding::Finding;
use crate::object::Object;

/// What the API server would refuse in an object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refusals {
    pub(crate) findings: Vec<Finding>,
    /// The fields that are absent only because of those findings.
    refused_fields: BTreeSet<String>,
    /// The maps and lists that are written as something else.
    misshapen: BTreeSet<String>,
}

impl Refusals {
    /// Checks an object, fills in defaults, and removes nulls and whatever is
    /// refused, so that the function can still judge the rest.
    pub(crate) fn of(object: &mut Value, schema: &Value) -> Self {
        let mut refusals = Self::default();
        refusals.check(object, schema, "", schema);
        refusals
    }

    /// Whether a finding on this field would only repeat one of these.
    pub(crate) fn explain(&self, field: &str) -> bool {
        let around = field.match_indices(['.', '[']).filter_map(|(end, _)| field.get(..end));
        around.chain([field]).any(|it| self.refused_fields.contains(it))
    }

    /// Whether the slip is in how this field's value is written, which may be below its key.
    pub(crate) fn is_misshapen(&self, field: &str) -> bool {
        self.misshapen.contains(field)
    }

    pub(crate) fn refuse(&mut self, check: &str, field: &str, message: String) {
        self.findings.push(Finding::blocking(check, field, message));
        self.refused_fields.insert(field.to_owned());
    }

    /// Returns whether the value may stay.
    fn check(&mut self, value: &mut Value, schema: &Value, path: &str, root: &Value) -> bool {
        let mistyped = wrong_type(value, schema);
        if mistyped.is_some() && ["array", "object"].contains(&schema.text(&["type"])) {
            self.misshapen.insert(path.to_owned());
        }
        if let Some(message) = mistyped.or_else(|| wrong_value(value, schema)) {
            self.refuse("invalid-field", path, message);
            return false;
        }
        match value {
            Value::Array(items) => {
                let mut all_stay = true;
                for (index, item) in items.iter_mut().enumerate() {
                    let path = format!("{path}[{index}]");
                    all_stay &= self.check(item, schema.at(&["items"]), &path, root);
                }
                // Dropping one item would shift the paths of those after it.
                if !all_stay {
                    self.refused_fields.insert(path.to_owned());
                }
                return all_stay;
            }
            Value::Object(_) if schema.is_object() => self.check_map(value, schema, path, root),
            _ => {}
        }
        true
    }

    fn check_map(&mut self, value: &mut Value, schema: &Value, path: &str, root: &Value) {
        let Value::Object(map) = value else { return };
        let is_open = schema.at(&["x-kubernetes-preserve-unknown-fields"]) == true;
        // Defaults come first, so that a default of `{}` gets those of its own fields.
        for (key, property) in schema.entries(&["properties"]) {
            let is_nullable = property.at(&["nullable"]) == true;
            if let Some(default) = property.get("default")
                && map.get(key).is_none_or(|value| value.is_null() && !is_nullable)
            {
                map.insert(key.clone(), default.clone());
            }
        }
        map.retain(|key, value| {
            let field = join(path, key);
            let own = schema.at(&["properties"]).get(key);
            match own.or_else(|| schema.get("additionalProperties")) {
                Some(schema) => !value.is_null() && self.check(value, schema, &field, root),
                None if is_open => true,
                None => {
                    self.refuse_unknown(key, schema, path, root);
                    false
                }
            }
        });
        for key in schema.list(&["required"]).iter().filter_map(Value::as_str) {
            let field = join(path, key);
            if !map.contains_key(key) && !self.explain(&field) {
                self.refuse("invalid-field", &field, format!("`{key}` is required"));
            }
        }
    }

    fn refuse_unknown(&mut self, key: &str, schema: &Value, path: &str, root: &Value) {
        if !path.is_empty() && key == "spec" && fields(root).any(|field| field == key) {
            self.refused_fields.insert(key.to_owned());
            let message = "`spec` belongs at the top of the object; remove the spaces before it";
            return self.refuse("unknown-field", &join(path, key), message.to_owned());
        }
        // A field that is right but for its place was most likely indented wrongly.
        let moved = home(key, root, "").filter(|home| home != key).map(|home| (home.clone(), home));
        let is_one_level_down =
            fields(schema).any(|it| schema.at(&["properties", it, "properties", key]).is_object());
        let near = meant(key, schema).filter(|_| !is_one_level_down);
        let near = near.map(|near| (near.to_owned(), join(path, near)));
        // Two plain words, such as `release label`, are more likely a name that is misspelt.
        let run_on = run_on(key, schema).filter(|_| key.contains([':', '{', '[']));
        let fix = match (instead(key, fields(schema)), run_on, near.or(moved)) {
            (Some(fix), ..) => fix.to_owned(),
            (None, Some(field), _) => {
                self.refused_fields.insert(join(path, field));
                format!("put a colon and a space after `{field}`")
            }
            (None, None, Some((shown, meant))) => {
                self.refused_fields.insert(meant);
                format!("did you mean `{shown}`?")
            }
            _ if key.starts_with("spark.") && fields(schema).any(|it| it == "sparkConf") => {
                "it is a Spark property; indent it under `sparkConf`".to_owned()
            }
            (None, None, None) => format!("the fields here are {}", quoted(fields(schema))),
        };
        // A value may have been written as part of the key, as in `password=hunter2`.
        let key = spark::redact(key, &spark::secrets(key, &[]));
        let message = format!("unknown field `{key}`; {fix}");
        self.refuse("unknown-field", &join(path, &key), message);
    }
}

fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

pub(crate) fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    words.join(", ")
}

/// The field that `text` starts with, if what follows shows that `: ` was meant to.
fn run_on<'a>(text: &str, schema: &'a Value) -> Option<&'a str> {
    let (start, _) = text.split_once([' ', ':'])?;
    fields(schema).find(|field| *field == start)
}

/// The field that was probably meant: one with a similar spelling, or else a longer or
/// shorter form, as `sparkEntryPoint` is of `entry_point`.
fn meant<'a>(key: &str, schema: &'a Value) -> Option<&'a str> {
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let folded = fold(key);
    let overlapping = fields(schema).filter(|field| {
        let field = fold(field);
        let is_longer =
            folded.split_once(&field).is_some_and(|(a, b)| is_padding(a) && is_padding(b));
        field.len().min(folded.len()) >= 4 && (field.contains(&folded) || is_longer)
    });
    // EMR's and EMRContainer's names for a SparkJob's `args` begin like its `entryPoint`.
    let args = fields(schema).find(|field| *field == "args" && folded.contains("entrypointarg"));
    // A CronJob's `suspend` is a schedule's `paused`. Our own would cancel the active run.
    let paused = fields(schema).find(|field| *field == "paused" && folded == "suspend");
    args.or(paused)
        .or(nearest(key, fields(schema)))
        .or(overlapping.min_by_key(|it| it.len().abs_diff(key.len())))
}

/// Whether `text` is made of words that other APIs add to a name without changing what it means.
/// Any other word may: `additionalPrimary` is no way to write `primary`.
fn is_padding(text: &str) -> bool {
    const WORDS: &str = "arn aws config ebs ec2 emr fleet group id instance job json label level list \
        name path policy run s s3 size spark spec target uri url";
    let mut rests = WORDS.split(' ').filter_map(|word| text.strip_prefix(word));
    text.is_empty() || (text.len() <= 32 && rests.any(is_padding))
}

fn fields(schema: &Value) -> impl Iterator<Item = &str> {
    schema.entries(&["properties"]).map(|(key, _)| key.as_str())
}

/// The path of the field of this name that is nearest the top.
fn home(key: &str, schema: &Value, path: &str) -> Option<String> {
    if schema.at(&["properties"]).get(key).is_some() {
        return Some(join(path, key));
    }
    let below = schema.entries(&["properties"]);
    let homes = below.filter_map(|(name, child)| home(key, child, &join(path, name)));
    homes.min_by_key(|home| home.matches('.').count())
}

/// Names types alone: the value could be a secret.
fn wrong_type(value: &Value, schema: &Value) -> Option<String> {
    let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let (fits, wanted) = match schema.text(&["type"]) {
        "string" => (value.is_string(), "text"),
        "integer" => (is_whole, "a whole number"),
        "number" => (value.is_number(), "a number"),
        "boolean" => (value.is_boolean(), "`true` or `false`"),
        "array" => (value.is_array(), "a list"),
        "object" => (value.is_object(), "a map"),
        _ if schema.at(&["x-kubernetes-int-or-string"]) == true => {
            (is_whole || value.is_string(), "text")
        }
        _ => return None,
    };
    let found = match value {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    };
    let fix = match (wanted, value) {
        ("text", Value::Bool(_) | Value::Number(_)) => "; put it in quotes",
        ("a list", Value::String(_)) => "; start each entry with `- `",
        ("a list", Value::Object(_)) if schema.text(&["items", "type"]) == "object" => {
            "; start each entry with `- `"
        }
        ("a map", Value::String(text)) if run_on(text, schema).is_some() => {
            "; put a colon and a space after each key"
        }
        (_, Value::String(text)) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
            "; remove the quotes"
        }
        _ => "",
    };
    let entry = if wanted == "a list" { schema.at(&["items"]) } else { schema };
    let shape = match quoted(entry.list(&["required"]).iter().filter_map(Value::as_str)) {
        required if required.is_empty() || !fix.is_empty() => String::new(),
        required if wanted == "a list" => format!("; each entry needs {required}"),
        required => format!("; it needs {required}"),
    };
    (!fits).then(|| format!("expected {wanted}, found {found}{fix}{shape}"))
}

fn wrong_value(value: &Value, schema: &Value) -> Option<String> {
    let choices = schema.list(&["enum"]);
    if !choices.is_empty() && !choices.contains(value) {
        let choices = || choices.iter().filter_map(Value::as_str);
        let fix = instead(value.text(&[]), choices()).map(|fix| format!("; {fix}"));
        return Some(format!("expected one of {}{}", quoted(choices()), fix.unwrap_or_default()));
    }
    let (size, least, most, unit) = match value {
        Value::Number(number) => (number.as_f64()?, "minimum", "maximum", ""),
        Value::String(text) => {
            (text.chars().count() as f64, "minLength", "maxLength", " characters")
        }
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems", " entries"),
        _ => return None,
    };
    match (schema.at(&[least]).as_f64(), schema.at(&[most]).as_f64()) {
        (Some(least), _) if size < least => Some(format!("expected at least {least}{unit}")),
        (_, Some(most)) if size > most => Some(format!("expected at most {most}{unit}")),
        _ => None,
    }
}
