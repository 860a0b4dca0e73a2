//! One request, read, and with all that a SparkJob cannot say taken out of it.

use function_emr_core::aws::{Arn, Region, Tag};
use function_emr_core::spark::unfilled_variable;
use serde_json::Value;

use super::carrier::Carrier;
use super::found::Found;
use super::notes::{Notes, path_of};
use super::reader::Reader;
use super::shape::REQUEST;
use crate::input::Error;
use crate::object::Object;

pub(super) struct Request<'a> {
    /// As the API spells them. `executionRoleArn` is there only if the job keeps it.
    pub fields: Value,
    /// The fields of whichever driver it has.
    pub driver: Value,
    /// The driver's line, as `submitParameters` and `sparkConf`.
    pub line: Value,
    /// Only a run's ARN shows it.
    pub region: Option<Region>,
    /// Whether it names a job template, which may set anything that it does not.
    pub has_template: bool,
    pub notes: Notes<'a>,
}

impl<'a> Request<'a> {
    pub fn read(found: &'a Found, keep_role: bool) -> Result<Self, Error> {
        let mut reader = Reader::new(found)?;
        let mut fields = reader.read("", &found.value, REQUEST)?;
        read_role(&mut fields, keep_role, &mut reader.carrier);
        let mut notes = reader.carrier.notes;
        check_tags(&mut fields, &mut notes);

        let drivers = fields.at(&["jobDriver"]);
        let (mut driver, line, is_sql) =
            match (drivers.get("sparkSubmitJobDriver"), drivers.get("sparkSqlJobDriver")) {
                (Some(_), Some(_)) => {
                    return Err(notes.error("jobDriver", "has two drivers; keep one of them"));
                }
                (_, Some(sql)) => (sql.clone(), "sparkSqlParameters", true),
                (submit, _) => {
                    (submit.cloned().unwrap_or_default(), "sparkSubmitParameters", false)
                }
            };
        check_entry_point(&mut driver, is_sql, &mut notes);
        let line = driver.at(&[line]).clone();
        let region = Arn::split(found.text("arn")).and_then(|arn| arn.region.parse().ok());
        let has_template = !found.text("jobTemplateId").is_empty();
        Ok(Self { fields, driver, line, region, has_template, notes })
    }
}

fn read_role(fields: &mut Value, keep_role: bool, carrier: &mut Carrier<'_>) {
    const FIELD: &str = "executionRoleArn";
    match (fields.text(&[FIELD]).to_owned(), keep_role) {
        (role, false) if role.is_empty() => {}
        (role, true) if role.is_empty() => {
            carrier.notes.add("", "the request names no role to keep, so the job gets its own");
        }
        (role, true) => fields.set(&[FIELD], carrier.text(FIELD, &role)),
        (_, false) => {
            carrier
                .notes
                .add(FIELD, format!("left out `{FIELD}`, since the job gets its own role"));
            fields.unset(&[FIELD]);
        }
    }
}

/// A claim's tags also go on its role, and IAM is stricter than EMR.
fn check_tags(fields: &mut Value, notes: &mut Notes<'_>) {
    let Some(Value::Object(tags)) = fields.get_mut("tags") else { return };
    tags.retain(|key, value| {
        let value = value.text(&[]);
        let has_variable = unfilled_variable(key).or(unfilled_variable(value)).is_some();
        let problem = match (Tag::check_key(key), Tag::check_value(value)) {
            (Err(problem), _) if !has_variable => format!("key {problem}"),
            (_, Err(problem)) if !has_variable => format!("value {problem}"),
            _ => return true,
        };
        notes.add(&path_of("tags", key), format!("left out the tag `{key}`, whose {problem}"));
        false
    });
}

/// A SparkJob chooses its driver by the entry point's ending. Without an entry point it is blocked,
/// which is better than a job on the wrong driver.
fn check_entry_point(driver: &mut Value, is_sql: bool, notes: &mut Notes<'_>) {
    const RULE: &str = "a SparkJob runs on the SQL driver if its `entryPoint` ends in `.sql`, and \
                        only then";
    let entry_point = driver.text(&["entryPoint"]);
    if entry_point.is_empty() {
        notes.add("jobDriver", "found no entry point; `plan` blocks until `entryPoint` is added");
    } else if entry_point.to_ascii_lowercase().ends_with(".sql") == is_sql {
    } else if unfilled_variable(entry_point).is_some() {
        notes.add("jobDriver", RULE);
    } else {
        let text =
            format!("left out the entry point `{entry_point}`, since {RULE}; rename the file");
        notes.add("jobDriver", text);
        driver.unset(&["entryPoint"]);
    }
}
