//! The ways in which a managed resource keeps its tags.

use serde_json::{Map, Value, json};

use crate::aws::Tags;
use crate::text::scalar;

/// A field of `spec.forProvider` that holds tags.
#[derive(Clone, Copy, Debug)]
pub struct TagField {
    pub field: &'static str,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Map,
    /// A list of entries, with these names for the key and the value.
    List(&'static str, &'static str),
    /// An auto scaling group's list, whose entries say whether instances get them too.
    Propagating,
    /// A list under `tagSet`.
    TagSet,
    /// EC2's list with an entry for each type of resource that the call creates, and the form of its tags.
    Specifications(&'static str, &'static Form),
    /// Such a list in a launch template's data, for what is launched from it.
    TemplateData(&'static str),
}

const SPECIFICATIONS: &str = "tagSpecifications";

const KEY_VALUE: Form = Form::List("key", "value");

impl TagField {
    /// The shape that the table calls `name`. There is none for `none`.
    pub fn named(name: &'static str) -> Option<Self> {
        let (field, form) = match name.split_once(':').unwrap_or((name, "")) {
            ("map", "") => ("tags", Form::Map),
            ("map", field) => (field, Form::Map),
            ("list", "") => ("tags", KEY_VALUE),
            ("list", names) => ("tags", names.split_once('/').map(|(k, v)| Form::List(k, v))?),
            ("propagating", field) => (field, Form::Propagating),
            ("tag-set", _) => ("tagging", Form::TagSet),
            ("specifications", of) => (SPECIFICATIONS, Form::Specifications(of, &KEY_VALUE)),
            ("map-specifications", of) => (SPECIFICATIONS, Form::Specifications(of, &Form::Map)),
            ("template-data", of) => ("launchTemplateData", Form::TemplateData(of)),
            _ => return None,
        };
        Some(Self { field, form })
    }

    /// Whether server-side apply replaces the tags as a whole, and so removes other writers'.
    pub fn is_atomic(self) -> bool {
        !matches!(self.form, Form::Map)
    }

    /// The tags in the field's value, unless it has another shape.
    pub fn read(self, value: &Value) -> Option<Tags> {
        self.form.read(value)
    }

    /// The field's value with `tags` in it. Entries that stay keep their other fields.
    pub fn write(self, value: &Value, tags: &Tags) -> Value {
        self.form.write(value, tags)
    }
}

impl Form {
    fn read(self, value: &Value) -> Option<Tags> {
        let text = |value: &Value| scalar(value).or(value.is_null().then(String::new));
        match self {
            _ if value.is_null() => Some(Tags::default()),
            Self::Map => value.as_object()?.iter().map(|(k, v)| Some((k, text(v)?))).collect(),
            Self::List(k, v) => {
                list_of(value)?.map(|tag| Some((scalar(&tag[k])?, text(&tag[v])?))).collect()
            }
            Self::Propagating => KEY_VALUE.read(value),
            Self::TagSet => KEY_VALUE.read(value.as_object()?.get("tagSet").unwrap_or_default()),
            Self::Specifications(of, form) => {
                let own = list_of(value)?.find(|entry| entry["resourceType"] == of);
                form.read(own.map_or(&Value::Null, |entry| &entry["tags"]))
            }
            Self::TemplateData(of) => Self::Specifications(of, &KEY_VALUE)
                .read(value.as_object()?.get(SPECIFICATIONS).unwrap_or_default()),
        }
    }

    fn write(self, old: &Value, tags: &Tags) -> Value {
        let list = |k: &str, v: &str, fresh: Value| -> Value {
            let entry = |(key, value): (&str, &str)| {
                let old = items(old).find(|tag| tag[k] == key).unwrap_or(&fresh);
                with(old, [(k, key.into()), (v, value.into())])
            };
            tags.iter().map(entry).collect()
        };
        match self {
            Self::Map => tags.iter().collect(),
            Self::List(k, v) => list(k, v, Value::Null),
            Self::Propagating => list("key", "value", json!({"propagateAtLaunch": true})),
            Self::TagSet => with(old, [("tagSet", KEY_VALUE.write(&old["tagSet"], tags))]),
            Self::Specifications(of, form) => {
                let others = items(old).filter(|entry| entry["resourceType"] != of).cloned();
                let own = json!({"resourceType": of, "tags": form.write(&Value::Null, tags)});
                others.chain([own]).collect()
            }
            Self::TemplateData(of) => {
                let list = Self::Specifications(of, &KEY_VALUE).write(&old[SPECIFICATIONS], tags);
                with(old, [(SPECIFICATIONS, list)])
            }
        }
    }
}

/// The items of a list, which may be absent.
fn list_of(value: &Value) -> Option<impl Iterator<Item = &Value>> {
    (value.is_array() || value.is_null()).then(|| items(value))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn with<const N: usize>(object: &Value, fields: [(&str, Value); N]) -> Value {
    let mut object: Map<_, _> = object.as_object().cloned().unwrap_or_default();
    object.extend(fields.map(|(name, value)| (name.to_owned(), value)));
    object.into()
}
