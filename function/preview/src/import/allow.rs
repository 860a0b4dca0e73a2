//! The entries of `guardrails.allow` that the imported claims need, for the platform team.

use std::collections::{BTreeMap, BTreeSet};

use function_emr_core::aws::{Namespace, S3Uri};
use serde_json::json;

use super::access::{Access, Entries};
use super::page::Page;
use super::request::Request;
use crate::object::Object;

/// What the claims need of the platform's settings.
#[derive(Debug)]
pub struct Needs {
    /// The last of them introduces the entries, if there are any.
    pub notes: Vec<String>,
    /// Items for `guardrails.allow`, as YAML.
    pub entries: String,
}

/// The values of each list, by its name.
type Lists = BTreeMap<&'static str, BTreeSet<String>>;

#[derive(Default)]
pub(super) struct Allow {
    read: Lists,
    write: Lists,
    /// The lists that have no mode.
    other: Lists,
    /// The settings' defaults that stand in for what a request does not show.
    defaults: BTreeSet<&'static str>,
}

impl Allow {
    /// A job that keeps its role has no `access`, and is granted nothing.
    pub fn add(&mut self, request: &Request<'_>, access: Option<&Access>) {
        let fields = &request.fields;
        let logs = fields.at(&["configurationOverrides", "monitoringConfiguration"]);
        self.defaults.extend(request.region.is_none().then_some("`defaults.region`"));
        self.defaults.extend(access.map(|_| "`defaults.eksOIDC`"));
        add(&mut self.other, "virtualClusterIds", [fields.text(&["virtualClusterId"])]);
        add(&mut self.other, "executionRoleArns", [fields.text(&["executionRoleArn"])]);
        add(&mut self.write, "kmsKeyArns", [logs.text(&["managedLogs", "encryptionKeyArn"])]);
        let Some(access) = access else { return };

        let s3 = logs.at(&["s3MonitoringConfiguration"]);
        let group = logs.text(&["cloudWatchMonitoringConfiguration", "logGroupName"]);
        let writes = !access.write.is_empty() || !s3.is_null();
        add(&mut self.read, "s3", access.files.iter().filter_map(|file| folder_of(file)));
        add(&mut self.read, "s3", keys(&access.read));
        add(&mut self.write, "s3", keys(&access.write).chain([s3.text(&["logUri"])]));
        add(&mut self.read, "glueDatabases", keys(&access.read_databases));
        add(&mut self.write, "glueDatabases", keys(&access.write_databases));
        add(
            if writes { &mut self.write } else { &mut self.read },
            "kmsKeyArns",
            keys(&access.keys),
        );
        add(&mut self.write, "kmsKeyArns", [s3.text(&["encryptionKeyArn"])]);
        add(&mut self.other, "logGroups", [group]);
        add(&mut self.other, "readSecretArns", keys(&access.secrets));
        add(&mut self.other, "assumeRoleArns", keys(&access.roles));
    }

    pub fn needs(&self, namespace: &Namespace) -> Needs {
        let mut page = Page::default();
        let entries = [("ReadOnly", &self.read), ("ReadWrite", &self.write), ("", &self.other)];
        for (mode, lists) in entries.into_iter().filter(|(_, lists)| !lists.is_empty()) {
            page.0 += &format!("  - namespaces: [\"{namespace}\"]\n");
            page.field(2, "mode", &mode.into());
            // Spark cannot open a folder that an entry names exactly without this.
            page.field(2, "listSiblings", &lists.contains_key("s3").then_some(true).into());
            lists.iter().for_each(|(name, values)| page.field(2, name, &json!(outermost(values))));
        }
        let mut notes = Vec::new();
        if !self.defaults.is_empty() {
            let defaults = Vec::from_iter(self.defaults.iter().copied()).join(" and ");
            notes.push(format!("the claims need {defaults} in the settings"));
        }
        if !page.0.is_empty() {
            notes.push("the claims need entries like these in `guardrails.allow`:".to_owned());
        }
        Needs { notes, entries: page.0 }
    }
}

fn add<'a>(lists: &mut Lists, name: &'static str, values: impl IntoIterator<Item = &'a str>) {
    for value in values.into_iter().filter(|value| !value.is_empty()) {
        let place = value.parse::<S3Uri>().map(|uri| uri.to_string());
        lists.entry(name).or_default().insert(place.unwrap_or_else(|_| value.into()));
    }
}

/// The values without those that lie in a folder among them.
fn outermost(values: &BTreeSet<String>) -> Vec<&String> {
    let is_covered = |value: &String| {
        let mut folders = value.match_indices('/').filter_map(|(slash, _)| value.get(..=slash));
        folders.any(|folder| folder != value && values.contains(folder))
    };
    values.iter().filter(|value| !value.starts_with("s3://") || !is_covered(value)).collect()
}

fn keys(entries: &Entries) -> impl Iterator<Item = &str> {
    entries.keys().map(String::as_str)
}

/// The folder of a file that needs an entry, or the file itself if that folder is a whole bucket.
fn folder_of(file: &str) -> Option<&str> {
    let uri = file.parse::<S3Uri>().ok().filter(|uri| uri.sample_region().is_none())?;
    if uri.key().contains('/') { file.get(..=file.rfind('/')?) } else { Some(file) }
}
