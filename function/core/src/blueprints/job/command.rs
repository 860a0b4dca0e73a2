//! What a job tells Spark to run, checked against EMR's limits.

use std::collections::BTreeSet;

use serde_json::Value;

use super::overrides::JobOverrides;
use super::spec::{Application, Field, Job};
use super::variables;
use crate::aws::{Region, S3Uri};
use crate::blueprints::shared::verbatim;
use crate::checks::{Check, Findings, placeholder};
use crate::plan::Capabilities;
use crate::spark::{self, Property};
use crate::text::{embedded_secrets, shown};

// EMR's limits, in characters.
const MAX_ENTRY_POINT: usize = 256;
const MAX_ARGUMENT: usize = 10_280;
const MAX_PARAMETERS: usize = 102_400;
/// Our own limit. It bounds the work that one claim can cause.
const MAX_ARGUMENTS: usize = 1000;

/// Whether an entry point is a file of SQL.
pub fn is_sql(entry_point: &str) -> bool {
    entry_point.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("sql"))
}

/// One way to send a job's options and overrides.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// The options as one line: those of `spark-defaults` that are not among the `overrides`, the
    /// user's own line and `sparkConf`. Spark takes the last `--conf` of a property.
    pub parameters: String,
    pub overrides: Value,
}

/// A `spark-submit` or `spark-sql` command.
#[derive(Debug, Default)]
pub struct Command {
    pub entry_point: String,
    /// The entry point, if it is in S3.
    pub script: Option<S3Uri>,
    pub arguments: Vec<String>,
    /// Whether it goes to EMR's SQL driver.
    pub is_sql: bool,
    pub overrides: JobOverrides,
    /// How it is sent.
    pub spelling: Spelling,
    /// How another provider, or an earlier release, would have sent the same job.
    pub other_spellings: Vec<Spelling>,
    /// Every Spark property that is set, each with the field that it comes from.
    pub properties: Vec<(String, Property)>,
}

impl Command {
    pub fn read(job: &Job<'_>, provider: Capabilities, findings: &mut Findings) -> Self {
        let (application, region) = (&job.application, job.claim.region.as_ref());
        let mut command = Self::default();
        command.read_entry_point(application.entry_point, region, provider, findings);
        command.read_arguments(application.arguments, findings);
        command.overrides = JobOverrides::read(
            application.overrides,
            &application.platform_conf,
            job.logging.as_ref(),
            provider,
            findings,
        );
        command.read_parameters(application, provider, findings);
        for (field, property) in &command.overrides.others {
            check_for_secret(field, property, findings);
        }
        command
    }

    /// The command as it is submitted, with its variables filled in. A time is longer than its
    /// variable, so EMR's limits are checked again.
    pub fn filled(mut self, application: &Application<'_>, findings: &mut Findings) -> Self {
        let Some(time) = application.run_time else { return self };
        let mut fill = |text: &mut String, limit: usize, field: &dyn std::fmt::Display| {
            if text.contains("$(") && text.chars().count() <= limit {
                *text = time.fill(text);
                findings.fits(limit, field, text);
            }
        };
        for (index, argument) in self.arguments.iter_mut().enumerate() {
            fill(argument, MAX_ARGUMENT, &format_args!("{}[{index}]", application.arguments.path));
        }
        fill(&mut self.spelling.parameters, MAX_PARAMETERS, &application.parameters.path);
        self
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
        self.is_sql = is_sql(text) && provider.runs_sql;
        if is_sql(text) && !provider.runs_sql {
            let Capabilities { label, alternative, .. } = provider;
            let message = format_args!(
                "{} is SQL, and {label} cannot submit to EMR's SQL driver; run it from a script \
                 that calls `spark.sql`, or {alternative}",
                shown(text),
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
        if self.is_sql && !arguments.is_empty() {
            let message = "cannot be passed to a `.sql` file; write each among the parameters, as \
                           `-hivevar NAME=VALUE`, and use it in the file as `${NAME}`";
            return findings.preflight(Check::INVALID_FIELD, path, message);
        }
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
        let Application { parameters: Field { path, value: written }, spark_conf, .. } =
            *application;
        let defaults = self.overrides.defaults.clone();
        let conf =
            Property::read_map(spark_conf.path, spark_conf.value, Check::INVALID_FIELD, findings);
        let own = spark::on_one_line(written);
        self.spell(written, &own, &conf, provider);
        if !findings.fits(MAX_PARAMETERS, path, &self.spelling.parameters) {
            return;
        }

        let own = read_line(path, &own, is_sql(&self.entry_point), findings);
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
        self.properties = defaults.into_iter().chain(own).chain(conf).collect();
        for (field, property) in &mut self.properties {
            property.value = spark::unescape(&property.value);
            if application.run_time.is_some() {
                variables::check_property(field, property, findings);
            }
            if let Some(meant) = spark::near_miss(&property.name) {
                let name = shown(&property.name);
                let message = format_args!("Spark ignores {name}; did you mean `{meant}`?");
                findings.add(Check::SPARK_CONF, &field, message);
            }
            if spark::is_broken_secret_reference(property) {
                let message = format_args!(
                    "{} must name a Secret of the namespace and a key in it, as `billing-db:password` does",
                    shown(&property.name)
                );
                findings.add(Check::SPARK_CONF, &field, message);
            }
            check_for_secret(field, property, findings);
        }
    }

    /// Works out the spellings, from the user's line as it is `written` and `on_one_line`.
    fn spell(
        &mut self,
        written: &str,
        on_one_line: &str,
        conf: &[(String, Property)],
        provider: Capabilities,
    ) {
        let line = |defaults: &mut dyn Iterator<Item = &Property>, own: &str| {
            let own = Some(own.to_owned()).filter(|own| !own.trim().is_empty());
            let conf = conf.iter().map(|(_, property)| spark::conf_option(property));
            let parts = defaults.map(spark::conf_option).chain(own).chain(conf);
            spark::unescape(&parts.collect::<Vec<_>>().join(" "))
        };
        let JobOverrides { defaults, only_as_options, json, .. } = &self.overrides;
        let as_options = |own| Spelling {
            parameters: line(&mut defaults.iter().map(|(_, property)| property), own),
            overrides: Value::Null,
        };
        let as_overrides = || Spelling {
            parameters: line(&mut only_as_options.iter(), on_one_line),
            overrides: json.clone(),
        };
        self.spelling =
            if provider.sends_overrides { as_overrides() } else { as_options(on_one_line) };
        if self.overrides.has_only_defaults() {
            if !defaults.is_empty() {
                self.other_spellings.extend([as_options(on_one_line), as_overrides()]);
            }
            // An earlier release sent the line with its line breaks.
            self.other_spellings.extend((written != on_one_line).then(|| as_options(written)));
        }
    }
}

/// What the user's own line sets.
fn read_line(path: &str, line: &str, is_sql: bool, findings: &mut Findings) -> Vec<Property> {
    let properties = spark::properties_in(line);
    verbatim::check_characters(path, line, findings);
    verbatim::check_variables(path, line, findings);
    match if is_sql { spark::sql_syntax_error(line) } else { spark::syntax_error(line) } {
        Some(message) => findings.preflight(Check::SUBMIT_SYNTAX, path, message),
        // A variable of Hive's may be empty.
        None => (properties
            .iter()
            .filter(|it| !is_sql || it.name.starts_with("--") || it.name.starts_with("spark."))
            .filter_map(spark::option_mistake))
        .for_each(|message| findings.add(Check::SPARK_CONF, path, message)),
    }
    properties
}

fn check_for_secret(field: &str, property: &Property, findings: &mut Findings) {
    if spark::is_secret(property) {
        findings.preflight(Check::PLAIN_PASSWORD, field, plain_password(&shown(&property.name)));
    }
}

fn plain_password(name: &str) -> String {
    format!(
        "{name} holds a secret that anyone who can read the claim or describe the job can see; \
         pass it with `spark.kubernetes.driver.secretKeyRef.NAME`"
    )
}
