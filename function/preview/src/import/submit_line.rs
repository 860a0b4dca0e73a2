//! A line of options for `spark-submit` or `spark-sql`, as a claim's `submitParameters` and `sparkConf`.

use std::collections::BTreeMap;

use function_emr_core::spark::{self, Property};
use function_emr_core::text::key_only;
use serde_json::{Map, Value, json};

use super::carrier::Carrier;

/// An object with those two fields. A line that Spark would misread stays as it is written.
pub(super) fn read(field: &str, line: &str, is_sql: bool, carrier: &mut Carrier<'_>) -> Value {
    let mistake = if is_sql { spark::sql_syntax_error(line) } else { spark::syntax_error(line) };
    if let Some(mistake) = mistake {
        let text = format!("kept this line as it is written, but `plan` blocks it: {mistake}");
        carrier.notes.add(field, text);
        return json!({"submitParameters": carrier.text(field, line)});
    }

    let (mut options, mut settings) = (Vec::new(), BTreeMap::new());
    let mut words = spark::words(line).0.into_iter().peekable();
    while let Some(word) = words.next() {
        let setting = match word.strip_prefix("--conf=") {
            Some(setting) => Some(setting.to_owned()).filter(|it| split(it).is_some()),
            None => words.next_if(|it| matches!(&*word, "--conf" | "-c") && split(it).is_some()),
        };
        let Some((name, value)) = setting.as_deref().and_then(split) else {
            options.push((field.to_owned(), word));
            continue;
        };
        if settings.insert(name.to_owned(), value.to_owned()).is_some_and(|old| old != value) {
            let text = format!("left out an earlier value of `{name}`, since Spark takes the last");
            carrier.notes.add(field, text);
        }
    }

    let mut lines = one_option_a_line(&carrier.arguments(options));
    let options = spark::properties_in(&lines.join(" "));
    let mut conf = Map::new();
    for (name, value) in settings {
        let Some((name, value)) = carrier.property(field, &name, &value) else { continue };
        let property = Property { name, value };
        // `sparkConf` may not hold a property that an option overrides.
        let is_overridden = spark::overriding_option(&property, &options).is_some();
        // A name with `$(` stays on the line, all of which is escaped.
        if is_overridden || property.value.is_empty() || property.name.contains("$(") {
            lines.push(spark::conf_option(&property));
        } else {
            conf.insert(property.name, property.value.into());
        }
    }
    json!({"submitParameters": lines.join("\n"), "sparkConf": conf})
}

/// The name and value of a setting that `sparkConf` can hold.
fn split(setting: &str) -> Option<(&str, &str)> {
    setting.split_once('=').filter(|(name, _)| !name.is_empty() && key_only(name) == *name)
}

fn one_option_a_line(words: &[String]) -> Vec<String> {
    let is_value =
        |word: &String| !word.starts_with('-') || word.starts_with("-D") || needs_quotes(word);
    let options = words.chunk_by(|_, next| is_value(next));
    options.map(|words| Vec::from_iter(words.iter().map(|it| quoted(it))).join(" ")).collect()
}

fn needs_quotes(word: &str) -> bool {
    word.is_empty() || word.contains(|c: char| c.is_whitespace() || "\"'\\".contains(c))
}

fn quoted(word: &str) -> String {
    match needs_quotes(word) {
        true => format!(r#""{}""#, word.replace('\\', r"\\").replace('"', r#"\""#)),
        false => word.to_owned(),
    }
}
