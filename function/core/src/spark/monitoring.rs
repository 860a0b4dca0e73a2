//! A job's `monitoringConfiguration`, which says where its logs go.

use std::str::FromStr;

use serde_json::{Map, Value};

use super::configuration::fields;
use super::log_places::{LogPlaces, Placed};
use super::unescape;
use crate::aws::{Invalid, KeyArn, LogStreams, checked_text, valid_if};
use crate::checks::{Check, Findings};
use crate::text::scalar;

checked_text!(
    /// A setting that is on or off.
    Switch,
    |text| valid_if(
        matches!(text, "ENABLED" | "DISABLED"),
        text,
        "is not known; write `ENABLED` or `DISABLED`",
    )
);

checked_text!(
    /// The size at which a log file is rotated.
    RotationSize,
    |text| {
        let size = text.strip_suffix(['B', 'b']).unwrap_or(text);
        let mut units = [('K', 1.0), ('M', 1024.0), ('G', 1024.0 * 1024.0)].into_iter();
        let kilobytes = units.find_map(|(unit, factor)| {
            let number = size.strip_suffix(unit)?;
            let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|b| b.is_ascii_digit());
            Some(number.parse::<f64>().ok().filter(|_| number.split('.').all(is_digits))? * factor)
        });
        let fits = kilobytes.is_some_and(|size| (2.0..=2.0 * 1024.0 * 1024.0).contains(&size));
        valid_if(fits, text, "is not a size that EMR takes; write one from `2KB` to `2GB`")
    }
);

/// The log settings, checked.
#[derive(Debug, Default)]
pub(crate) struct Monitoring {
    /// All of them, as EMR's API spells them.
    pub json: Map<String, Value>,
    pub places: LogPlaces,
    /// The key that the job encrypts the logs in S3 with.
    pub folder_key: Placed<KeyArn>,
    /// The key of the logs that AWS keeps. Whoever submits the job uses it, and the job does not.
    pub managed_key: Placed<KeyArn>,
    /// The field that asks for log files to be rotated.
    pub rotation: Option<String>,
}

impl Monitoring {
    /// Reads the `value` at `field`, whose names may be in any case.
    pub fn read(field: &str, value: &Value, findings: &mut Findings) -> Self {
        let names = [
            "persistentAppUI",
            "s3MonitoringConfiguration",
            "cloudWatchMonitoringConfiguration",
            "containerLogRotationConfiguration",
            "managedLogs",
        ];
        let whole = Entry { name: "", field: field.into(), value: Some(value) };
        let Some([ui, s3, cloud_watch, rotation, managed]) = whole.split(names, findings) else {
            return Self::default();
        };
        let (mut read, mut json) = (Self::default(), Map::new());
        ui.take::<Switch>(&mut json, findings);

        if let Some([uri, key]) = s3.split(["logUri", "encryptionKeyArn"], findings) {
            let section = &mut Map::new();
            read.places.folder = uri.required(findings).take(section, findings);
            read.folder_key = key.take(section, findings);
            s3.put(section, &mut json);
        }
        if let Some([group, prefix]) =
            cloud_watch.split(["logGroupName", "logStreamNamePrefix"], findings)
        {
            let section = &mut Map::new();
            let prefix = prefix.take(section, findings).map(|(_, prefix)| prefix);
            let group = group.required(findings).take(section, findings);
            read.places.streams = group.map(|(field, group)| (field, LogStreams { group, prefix }));
            cloud_watch.put(section, &mut json);
        }
        if let Some([size, files]) = rotation.split(["rotationSize", "maxFilesToKeep"], findings) {
            let section = &mut Map::new();
            size.required(findings).take::<RotationSize>(section, findings);
            files.required(findings).take_count(section, findings);
            read.rotation = Some(rotation.field.clone());
            rotation.put(section, &mut json);
        }
        if let Some([retain, key]) =
            managed.split(["allowAWSToRetainLogs", "encryptionKeyArn"], findings)
        {
            let section = &mut Map::new();
            retain.take::<Switch>(section, findings);
            read.managed_key = key.take(section, findings);
            managed.put(section, &mut json);
        }
        Self { json, ..read }
    }

    /// Adds `places` to the settings. A sort of place that they have already gets a finding.
    pub fn add(&mut self, places: LogPlaces, findings: &mut Findings) {
        fn add<T>(own: &mut Placed<T>, new: Placed<T>, findings: &mut Findings) {
            if let (Some((first, _)), Some((second, _))) = (&own, &new) {
                findings.invalid(second, format_args!("is also named by `{first}`; remove one"));
            }
            *own = new.or(own.take());
        }
        self.json.extend(places.sections());
        add(&mut self.places.folder, places.folder, findings);
        add(&mut self.places.streams, places.streams, findings);
    }
}

/// One field of the settings. A null or blank value counts as absent.
struct Entry<'v> {
    /// As the API spells it.
    name: &'static str,
    /// Its path, as the claim spells it.
    field: String,
    value: Option<&'v Value>,
}

impl<'v> Entry<'v> {
    /// The entries of these `names` in it, if it is a map that has any.
    fn split<const N: usize>(
        &self,
        names: [&'static str; N],
        findings: &mut Findings,
    ) -> Option<[Self; N]> {
        let Some(map) = self.value?.as_object() else {
            findings.invalid(&self.field, "must be a map");
            return None;
        };
        let is_set =
            |it: &&Value| !it.is_null() && it.as_str().is_none_or(|it| !it.trim().is_empty());
        let mut found = fields(&self.field, map, names, Check::INVALID_FIELD, findings).into_iter();
        let entries = names.map(|name| match found.next().flatten() {
            Some((field, value)) => Self { name, field, value: Some(value).filter(is_set) },
            None => Self { name, field: format!("{}.{name}", self.field), value: None },
        });
        (!map.is_empty()).then_some(entries)
    }

    fn required(self, findings: &mut Findings) -> Self {
        if self.value.is_none() {
            findings.invalid(&self.field, "is required; give it a value, or remove the section");
        }
        self
    }

    /// Parses its text, and copies that into `json`.
    fn take<T: FromStr<Err = Invalid>>(
        self,
        json: &mut Map<String, Value>,
        findings: &mut Findings,
    ) -> Placed<T> {
        let Some(text) = scalar(self.value?) else {
            findings.invalid(&self.field, "must be a string");
            return None;
        };
        let text = unescape(text.trim());
        let parsed = findings.parse(&self.field, &text)?;
        json.insert(self.name.into(), text.into());
        Some((self.field, parsed))
    }

    /// The same for the number of files to keep. CloudFormation writes a number in quotes.
    fn take_count(self, json: &mut Map<String, Value>, findings: &mut Findings) {
        let Some(value) = self.value else { return };
        let count = scalar(value).and_then(|text| text.trim().parse::<u8>().ok());
        match count.filter(|count| (1..=50).contains(count)) {
            Some(count) => drop(json.insert(self.name.into(), count.into())),
            None => findings.invalid(&self.field, "must be a whole number from 1 to 50"),
        }
    }

    /// Moves its `section` into `json`, unless that is empty.
    fn put(&self, section: &mut Map<String, Value>, json: &mut Map<String, Value>) {
        if !section.is_empty() {
            json.insert(self.name.into(), std::mem::take(section).into());
        }
    }
}
