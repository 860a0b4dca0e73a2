//! The options of `spark-submit`, and the properties that they stand for.

use super::Property;

/// Each option, and the property that it sets.
const SHORTHANDS: [(&str, &str); 22] = [
    ("--archives", "spark.archives"),
    ("--deploy-mode", "spark.submit.deployMode"),
    ("--driver-class-path", "spark.driver.extraClassPath"),
    ("--driver-cores", "spark.driver.cores"),
    ("--driver-java-options", "spark.driver.extraJavaOptions"),
    ("--driver-library-path", "spark.driver.extraLibraryPath"),
    ("--driver-memory", "spark.driver.memory"),
    ("--exclude-packages", "spark.jars.excludes"),
    ("--executor-cores", "spark.executor.cores"),
    ("--executor-memory", "spark.executor.memory"),
    ("--files", "spark.files"),
    ("--jars", "spark.jars"),
    ("--keytab", "spark.kerberos.keytab"),
    ("--master", "spark.master"),
    ("--name", "spark.app.name"),
    ("--num-executors", "spark.executor.instances"),
    ("--packages", "spark.jars.packages"),
    ("--principal", "spark.kerberos.principal"),
    ("--py-files", "spark.submit.pyFiles"),
    ("--queue", "spark.yarn.queue"),
    ("--repositories", "spark.jars.repositories"),
    ("--total-executor-cores", "spark.cores.max"),
];

/// The options that take no value.
pub(super) const FLAGS: [&str; 4] = ["--verbose", "-v", "--supervise", "--load-spark-defaults"];

const OTHERS: [&str; 4] = ["--class", "--conf", "--properties-file", "--proxy-user"];

/// Every option that a job is likely to use.
pub(super) fn known_options() -> impl Iterator<Item = &'static str> {
    SHORTHANDS.into_iter().map(|(option, _)| option).chain(FLAGS).chain(OTHERS)
}

/// The option among `line` that gives `property` another value. `--executor-memory 4G` wins over
/// `--conf spark.executor.memory=8G` wherever the two stand.
pub fn overriding_option(property: &Property, line: &[Property]) -> Option<&'static str> {
    let (option, _) = SHORTHANDS.into_iter().find(|(_, name)| *name == property.name)?;
    let last = line.iter().rfind(|it| it.name == option)?;
    let (given, wanted) = (last.value.trim(), property.value.trim());
    let is_same_size =
        option.ends_with("-memory") && bytes(given).is_some_and(|size| Some(size) == bytes(wanted));
    (given != wanted && !is_same_size).then_some(option)
}

/// A size with a unit, such as `4g` or `4096MB`.
fn bytes(size: &str) -> Option<u64> {
    let size = size.to_ascii_lowercase();
    let size = size.strip_suffix('b').unwrap_or(&size);
    let units = [('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30), ('t', 1 << 40)];
    units.into_iter().find_map(|(unit, factor)| {
        size.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(factor)
    })
}
