//! What a job tells Spark to run, checked against EMR's limits.

use std::collections::BTreeSet;

use serde_json::Value;

use super::spec::{Application, Field};
use crate::aws::{Region, S3Uri};
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings, placeholder};
use crate::plan::Capabilities;
use crate::spark::{self, Classification, Overrides, Property};
use crate::text::{embedded_secrets, shown};

// EMR's limits, in characters.
const MAX_ENTRY_POINT: usize = 256;
const MAX_ARGUMENT: usize = 10_280;
const MAX_PARAMETERS: usize = 102_400;
/// Our own limit. It bounds the work that one claim can cause.
const MAX_ARGUMENTS: usize = 1000;

/// A `spark-submit` command.
#[derive(Debug, Default)]
pub struct Command {
    pub entry_point: String,
    /// The entry point, if it is in S3.
    pub script: Option<S3Uri>,
    pub arguments: Vec<String>,
    /// The options as one line: `spark-defaults`, the user's own line and `sparkConf`. Spark takes
    /// the last `--conf` of a property.
    pub parameters: String,
    /// The same with the line breaks of the user's own line, if it has any.
    pub with_line_breaks: Option<String>,
    /// `configurationOverrides`, as the claim has them. Null unless the provider sends them.
    pub overrides: Value,
    /// Every Spark property that is set, each with the field that it comes from.
    pub properties: Vec<(String, Property)>,
}

impl Command {
    pub fn read(
        application: &Application<'_>,
        region: Option<&Region>,
        provider: Capabilities,
        findings: &mut Findings,
    ) -> Self {
        let mut command = Self::default();
        command.read_entry_point(application.entry_point, region, provider, findings);
        command.read_arguments(application.arguments, findings);
        command.read_parameters(application, provider, findings);
        command
    }

    /// The properties without those that a later one of the same name replaces, last first.
    pub fn effective(&self) -> impl Iterator<Item = &(String, Property)> {
        let mut names = BTreeSet::new();
        self.properties.iter().rev().filter(move |(_, property)| names.insert(&property.name))
    }

    fn read_entry_point(
        &mut self,
        Field { path: field, value }: Field<Option<&str>>,
        region: Option<&Region>,
        provider: Capabilities,
        findings: &mut Findings,
    ) {
        let Some(text) = value else {
            let message = "is required; name a script or jar, such as `s3://BUCKET/job.py`";
            return findings.invalid(field, message);
        };
        if !findings.fits(MAX_ENTRY_POINT, field, text) {
            return;
        }
        self.entry_point = verbatim::read(field, text, findings);
        let text = self.entry_point.as_str();
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        if extension.eq_ignore_ascii_case("sql") && !provider.runs_sql {
            let message = format_args!(
                "{} is SQL, and {} cannot submit to EMR's SQL driver; run it from a \
                 script that calls `spark.sql`",
                shown(text),
                provider.label
            );
            findings.preflight(Check::UNSUPPORTED_FIELD, field, message);
        }
        if S3Uri::strip_scheme(text).is_none() {
            if let Some(sign) = placeholder(text) {
                let message = format_args!("{} {sign}; put in the real value", shown(text));
                findings.add(Check::PLACEHOLDER, field, message);
            }
            if !embedded_secrets(text).is_empty() {
                findings.preflight(Check::PLAIN_PASSWORD, field, plain_password("the URL"));
            }
            return;
        }
        self.script = findings.parse(field, text);
        let Some(script) = &self.script else { return };
        if script.stem() != script.key() || script.key().is_empty() {
            let message = format_args!("{} is a folder; name the script or jar in it", shown(text));
            findings.invalid(field, message);
        }
        if let (Some(theirs), Some(ours)) = (script.sample_region(), region)
            && theirs != *ours
        {
            let message = format_args!(
                "the sample is in {theirs} and the job runs in {ours}; use `s3://{ours}.elasticmapreduce/{}`",
                script.key()
            );
            findings.add(Check::ENTRY_POINT_REGION, field, message);
        }
    }

    fn read_arguments(
        &mut self,
        Field { path, value: arguments }: Field<&[String]>,
        findings: &mut Findings,
    ) {
        if arguments.len() > MAX_ARGUMENTS {
            let message =
                format_args!("has more than {MAX_ARGUMENTS} entries; pass them in a file");
            return findings.invalid(path, message);
        }
        let mut valid = true;
        for (index, argument) in arguments.iter().enumerate() {
            let field = format!("{path}[{index}]");
            if argument.trim().is_empty() {
                findings
                    .invalid(&field, "is blank, which EMR refuses; remove it or give it a value");
            }
            valid &= findings.fits(MAX_ARGUMENT, &field, argument);
        }
        if valid {
            let read = |(index, argument): (usize, &String)| {
                verbatim::read(&format!("{path}[{index}]"), argument, findings)
            };
            self.arguments = arguments.iter().enumerate().map(read).collect();
        }
        for secrets in spark::secrets("", &self.arguments) {
            findings.preflight(Check::PLAIN_PASSWORD, path, plain_password(&secrets.holder));
        }
    }

    fn read_parameters(
        &mut self,
        application: &Application<'_>,
        provider: Capabilities,
        findings: &mut Findings,
    ) {
        let Application {
            parameters: Field { path, value: written }, spark_conf, overrides, ..
        } = *application;
        let defaults = spark_defaults(overrides, provider, findings);
        if provider.sends_overrides {
            self.overrides = overrides.value.clone();
        }
        let conf =
            Property::read_map(spark_conf.path, spark_conf.value, Check::INVALID_FIELD, findings);
        let own = spark::on_one_line(written);
        let around = |own: &str| {
            let option = |(_, property): &(String, Property)| spark::conf_option(property);
            let own = Some(own.to_owned()).filter(|own| !own.trim().is_empty());
            let parts = defaults.iter().map(option).chain(own).chain(conf.iter().map(option));
            spark::unescape(&parts.collect::<Vec<_>>().join(" "))
        };
        let line = around(&own);
        if !findings.fits(MAX_PARAMETERS, path, &line) {
            return;
        }
        self.with_line_breaks = (own != written).then(|| around(written));

        let own = read_line(path, &own, findings);
        for (field, property) in defaults.iter().chain(&conf) {
            verbatim::check_property(field, property, findings);
            verbatim::check_variables(field, &property.value, findings);
        }
        for (field, property) in &conf {
            if let Some(option) = spark::overriding_option(property, &own) {
                let message = format_args!(
                    "would have no effect, since `{option}` in `{path}` gives it another \
                     value, and an option wins; remove one of them"
                );
                findings.preflight(Check::OVERRIDDEN_PROPERTY, field, message);
            }
        }
        let own = own.into_iter().map(|property| (path.to_owned(), property));
        self.parameters = line;
        self.properties = defaults.into_iter().chain(own).chain(conf).collect();
        for (field, property) in &mut self.properties {
            property.value = spark::unescape(&property.value);
            if let Some(meant) = spark::near_miss(&property.name) {
                let name = shown(&property.name);
                let message = format_args!("Spark ignores {name}; did you mean `{meant}`?");
                findings.add(Check::SPARK_CONF, &field, message);
            }
            if spark::is_secret(property) {
                findings.preflight(
                    Check::PLAIN_PASSWORD,
                    field,
                    plain_password(&shown(&property.name)),
                );
            }
        }
    }
}

/// What the user's own line sets.
fn read_line(path: &str, line: &str, findings: &mut Findings) -> Vec<Property> {
    let properties = spark::properties_in(line);
    verbatim::check_characters(path, line, findings);
    verbatim::check_variables(path, line, findings);
    match spark::syntax_error(line) {
        Some(message) => findings.preflight(Check::SUBMIT_SYNTAX, path, message),
        None => (properties.iter().filter_map(spark::option_mistake))
            .for_each(|message| findings.add(Check::SPARK_CONF, path, message)),
    }
    properties
}

/// The properties under `spark-defaults`. They are passed as `--conf`, so they reach Spark under
/// any provider. Everything else gets a finding if the provider would drop it.
fn spark_defaults(
    Field { path, value }: Field<&Value>,
    provider: Capabilities,
    findings: &mut Findings,
) -> Vec<(String, Property)> {
    let mut overrides = Overrides::read(path, value, Check::INVALID_FIELD, findings);
    let mut defaults = Vec::new();
    for top in overrides.classifications.iter_mut().filter(|top| top.name == "spark-defaults") {
        defaults.append(&mut top.properties);
    }
    if !provider.sends_overrides {
        report_unsent(&overrides, provider.label, findings);
    }
    defaults
}

fn report_unsent(overrides: &Overrides, provider: &str, findings: &mut Findings) {
    if let Some(field) = &overrides.monitoring {
        let message = format_args!(
            "{provider} never sends this to EMR; remove it, and set `spark.eventLog.dir` in \
             `sparkConf` to keep Spark's history"
        );
        findings.add(Check::UNSUPPORTED_FIELD, field, message);
    }
    for classification in Classification::flatten(&overrides.classifications) {
        if !classification.properties.is_empty() {
            let message = format_args!(
                "{provider} never sends {} to EMR, and only `spark-defaults` can be passed \
                 another way; remove it, or set `spark.hadoop.NAME` in `sparkConf` for a Hadoop property",
                shown(&classification.name)
            );
            findings.add(Check::UNSUPPORTED_FIELD, &classification.field, message);
        }
    }
}

fn plain_password(name: &str) -> String {
    format!(
        "{name} holds a secret that anyone who can read the claim or describe the job can see; \
         pass it with `spark.kubernetes.driver.secretKeyRef.NAME`"
    )
}
