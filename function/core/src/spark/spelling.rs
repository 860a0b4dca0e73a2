//! Misspelt options and properties, which Spark refuses or ignores.

use super::Property;
use super::options::known_options;
use crate::text::{made_of, nearest, shown};

/// What is wrong with an option or property of a submit line, and the fix. No value is repeated: it may be a secret.
pub fn option_mistake(Property { name, value }: &Property) -> Option<String> {
    if known_options().any(|option| option == name) {
        None
    } else if name.starts_with("--") {
        let meant = nearest(name, known_options())?;
        Some(format!("`spark-submit` has no option {}; did you mean `{meant}`?", shown(name)))
    } else if value.is_empty() {
        Some(format!(
            "{} has no value; write `--conf NAME=VALUE`, with no space around `=`",
            shown(name)
        ))
    } else {
        None
    }
}

/// Whether a property should name a key of a Kubernetes Secret, as `NAME:KEY`, and does not.
pub fn is_broken_secret_reference(Property { name, value }: &Property) -> bool {
    let is_reference = |(secret, key): (&str, &str)| {
        made_of(secret, 1..=253, ".-")
            && !secret.contains(char::is_uppercase)
            && made_of(key, 1..=253, "._-")
    };
    name.starts_with("spark.kubernetes.")
        && name.contains(".secretKeyRef.")
        && !value.split_once(':').is_some_and(is_reference)
}

/// The well-known property that `name` is a misspelling of. Spark ignores a name that it does not know.
pub fn near_miss(name: &str) -> Option<&'static str> {
    if COMMON.contains(&name) {
        return None;
    }
    let folded = name.to_ascii_lowercase();
    let similar = COMMON.iter().filter(|known| known.len().abs_diff(name.len()) <= 2);
    let distances = similar.map(|k| (strsim::osa_distance(&folded, &k.to_ascii_lowercase()), *k));
    distances.min().filter(|(distance, _)| *distance <= 2).map(|(_, known)| known)
}

/// Properties that jobs often set. Where two real ones are within two edits, both are listed.
const COMMON: &[&str] = &[
    "spark.app.name",
    "spark.archives",
    "spark.default.parallelism",
    "spark.driver.cores",
    "spark.driver.extraClassPath",
    "spark.driver.extraJavaOptions",
    "spark.driver.maxResultSize",
    "spark.driver.memory",
    "spark.driver.memoryOverhead",
    "spark.dynamicAllocation.enabled",
    "spark.dynamicAllocation.initialExecutors",
    "spark.dynamicAllocation.maxExecutors",
    "spark.dynamicAllocation.minExecutors",
    "spark.dynamicAllocation.shuffleTracking.enabled",
    "spark.eventLog.dir",
    "spark.eventLog.enabled",
    "spark.executor.cores",
    "spark.executor.extraClassPath",
    "spark.executor.extraJavaOptions",
    "spark.executor.instances",
    "spark.executor.memory",
    "spark.executor.memoryOverhead",
    "spark.files",
    "spark.jars",
    "spark.jars.packages",
    "spark.kubernetes.container.image",
    "spark.kubernetes.driver.podTemplateFile",
    "spark.kubernetes.executor.podTemplateFile",
    "spark.memory.fraction",
    "spark.network.timeout",
    "spark.serializer",
    "spark.speculation",
    "spark.sql.adaptive.enabled",
    "spark.sql.autoBroadcastJoinThreshold",
    "spark.sql.catalogImplementation",
    "spark.sql.extensions",
    "spark.sql.shuffle.partitions",
    "spark.sql.warehouse.dir",
    "spark.submit.pyFiles",
    "spark.task.maxFailures",
];
