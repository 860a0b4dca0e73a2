//! What `jobParams` tells Spark to run, checked against EMR's limits.

use std::collections::BTreeSet;

use crate::api::JobParams;
use crate::aws::{Region, S3Uri};
use crate::blueprints::verbatim;
use crate::checks::{Check, Findings, placeholder};
use crate::spark::{self, Classification, Overrides, Property};
use crate::text::{embedded_secrets, present, shown};

pub const ENTRY_POINT: &str = "spec.jobParams.sparkEntryPoint";
pub const ARGUMENTS: &str = "spec.jobParams.sparkEntryPointArgs";
pub const PARAMETERS: &str = "spec.jobParams.sparkSubmitParameters";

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
    /// What that line sets, each with the field that it comes from.
    pub properties: Vec<(String, Property)>,
}

impl Command {
    pub fn read(params: &JobParams, region: Option<&Region>, findings: &mut Findings) -> Self {
        let mut command = Self::default();
        command.read_entry_point(params, region, findings);
        command.read_arguments(params, findings);
        command.read_parameters(params, findings);
        command
    }

    /// The properties without those that a later one of the same name replaces, last first.
    pub fn effective(&self) -> impl Iterator<Item = &(String, Property)> {
        let mut names = BTreeSet::new();
        self.properties.iter().rev().filter(move |(_, property)| names.insert(&property.name))
    }

    fn read_entry_point(
        &mut self,
        params: &JobParams,
        region: Option<&Region>,
        findings: &mut Findings,
    ) {
        let Some(text) = present(&params.spark_entry_point) else {
            let message = "is required; name a script or jar, such as `s3://BUCKET/job.py`";
            return findings.invalid(ENTRY_POINT, message);
        };
        if !findings.fits(MAX_ENTRY_POINT, ENTRY_POINT, text) {
            return;
        }
        self.entry_point = verbatim::read(ENTRY_POINT, text, findings);
        let text = self.entry_point.as_str();
        if text.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("sql"))
        {
            let message = format_args!(
                "{} is SQL, and provider-aws cannot submit to EMR's SQL driver; run it from a \
                 script that calls `spark.sql`",
                shown(text)
            );
            findings.preflight(Check::UNSUPPORTED_FIELD, ENTRY_POINT, message);
        }
        if S3Uri::strip_scheme(text).is_none() {
            if let Some(sign) = placeholder(text) {
                let message = format_args!("{} {sign}; put in the real value", shown(text));
                findings.add(Check::PLACEHOLDER, ENTRY_POINT, message);
            }
            if !embedded_secrets(text).is_empty() {
                findings.preflight(Check::PLAIN_PASSWORD, ENTRY_POINT, plain_password("the URL"));
            }
            return;
        }
        self.script = findings.parse(ENTRY_POINT, text);
        let Some(script) = &self.script else { return };
        if script.stem() != script.key() || script.key().is_empty() {
            let message = format_args!("{} is a folder; name the script or jar in it", shown(text));
            findings.invalid(ENTRY_POINT, message);
        }
        if let (Some(theirs), Some(ours)) = (script.sample_region(), region)
            && theirs != *ours
        {
            let message = format_args!(
                "the sample is in {theirs} and the job runs in {ours}; use `s3://{ours}.elasticmapreduce/{}`",
                script.key()
            );
            findings.add(Check::ENTRY_POINT_REGION, ENTRY_POINT, message);
        }
    }

    fn read_arguments(&mut self, params: &JobParams, findings: &mut Findings) {
        let arguments = &params.spark_entry_point_args;
        if arguments.len() > MAX_ARGUMENTS {
            let message =
                format_args!("has more than {MAX_ARGUMENTS} entries; pass them in a file");
            return findings.invalid(ARGUMENTS, message);
        }
        let mut valid = true;
        for (index, argument) in arguments.iter().enumerate() {
            let field = format!("{ARGUMENTS}[{index}]");
            if argument.trim().is_empty() {
                findings
                    .invalid(&field, "is blank, which EMR refuses; remove it or give it a value");
            }
            valid &= findings.fits(MAX_ARGUMENT, &field, argument);
        }
        if valid {
            let read = |(index, argument): (usize, &String)| {
                verbatim::read(&format!("{ARGUMENTS}[{index}]"), argument, findings)
            };
            self.arguments = arguments.iter().enumerate().map(read).collect();
        }
        for secrets in spark::secrets("", &self.arguments) {
            findings.preflight(Check::PLAIN_PASSWORD, ARGUMENTS, plain_password(&secrets.holder));
        }
    }

    fn read_parameters(&mut self, params: &JobParams, findings: &mut Findings) {
        let defaults = spark_defaults(params, findings);
        let conf = Property::read_map(
            "spec.jobParams.sparkConf",
            &params.spark_conf,
            Check::INVALID_FIELD,
            findings,
        );
        let written = params.spark_submit_parameters.as_deref().unwrap_or_default();
        let own = spark::on_one_line(written);
        let around = |own: &str| {
            let option = |(_, property): &(String, Property)| spark::conf_option(property);
            let own = Some(own.to_owned()).filter(|own| !own.trim().is_empty());
            let parts = defaults.iter().map(option).chain(own).chain(conf.iter().map(option));
            spark::unescape(&parts.collect::<Vec<_>>().join(" "))
        };
        let line = around(&own);
        if !findings.fits(MAX_PARAMETERS, PARAMETERS, &line) {
            return;
        }
        self.with_line_breaks = (own != written).then(|| around(written));

        let own = read_line(&own, findings);
        for (field, property) in defaults.iter().chain(&conf) {
            verbatim::check_property(field, property, findings);
            verbatim::check_variables(field, &property.value, findings);
        }
        for (field, property) in &conf {
            if let Some(option) = spark::overriding_option(property, &own) {
                let message = format_args!(
                    "would have no effect, since `{option}` in `{PARAMETERS}` gives it another \
                     value, and an option wins; remove one of them"
                );
                findings.preflight(Check::OVERRIDDEN_PROPERTY, field, message);
            }
        }
        let own = own.into_iter().map(|property| (PARAMETERS.to_owned(), property));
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
fn read_line(line: &str, findings: &mut Findings) -> Vec<Property> {
    let properties = spark::properties_in(line);
    verbatim::check_characters(PARAMETERS, line, findings);
    verbatim::check_variables(PARAMETERS, line, findings);
    match spark::syntax_error(line) {
        Some(message) => findings.preflight(Check::SUBMIT_SYNTAX, PARAMETERS, message),
        None => (properties.iter().filter_map(spark::slip))
            .for_each(|message| findings.add(Check::SPARK_CONF, PARAMETERS, message)),
    }
    properties
}

/// What can be saved of `configurationOverrides`, which provider-aws accepts and never sends.
fn spark_defaults(params: &JobParams, findings: &mut Findings) -> Vec<(String, Property)> {
    let field = "spec.jobParams.configurationOverrides";
    let overrides =
        Overrides::read(field, &params.configuration_overrides, Check::INVALID_FIELD, findings);
    if let Some(field) = overrides.monitoring {
        let message = "provider-aws never sends this to EMR; remove it, and set \
                       `spark.eventLog.dir` in `sparkConf` to keep Spark's history";
        findings.add(Check::UNSUPPORTED_FIELD, field, message);
    }
    let mut defaults = Vec::new();
    let mut classifications = overrides.classifications;
    for top in classifications.iter_mut().filter(|top| top.name == "spark-defaults") {
        defaults.append(&mut top.properties);
    }
    for classification in Classification::flatten(&classifications) {
        if !classification.properties.is_empty() {
            let message = format_args!(
                "provider-aws never sends {} to EMR, and only `spark-defaults` can be passed \
                 another way; remove it, or set `spark.hadoop.NAME` in `sparkConf` for a Hadoop property",
                shown(&classification.name)
            );
            findings.add(Check::UNSUPPORTED_FIELD, &classification.field, message);
        }
    }
    defaults
}

fn plain_password(name: &str) -> String {
    format!(
        "{name} holds a secret that anyone who can read the claim or describe the job can see; \
         pass it with `spark.kubernetes.driver.secretKeyRef.NAME`"
    )
}
