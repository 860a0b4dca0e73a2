//! The places that EMR delivers a job's logs to.

use serde_json::{Map, Value, json};

use crate::api::CloudWatchLogs;
use crate::aws::{LogStreams, S3Uri};
use crate::checks::Findings;

/// A value, after the field that it stands in.
pub type Placed<T> = Option<(String, T)>;

/// Either, both or neither of the two places.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogPlaces {
    /// The folder in S3.
    pub folder: Placed<S3Uri>,
    /// The streams in CloudWatch Logs.
    pub streams: Placed<LogStreams>,
}

impl LogPlaces {
    /// Reads the `s3` and the `cloudWatch` under `field`.
    pub fn read(
        field: &str,
        s3: &Option<String>,
        cloud_watch: Option<&CloudWatchLogs>,
        findings: &mut Findings,
    ) -> Self {
        let at = |name: &str| format!("{field}.{name}");
        let folder = findings.optional(&at("s3"), s3).map(|folder| (at("s3"), folder));
        let streams = cloud_watch.and_then(|CloudWatchLogs { group, stream_prefix }| {
            let prefix = findings.optional(&at("cloudWatch.streamPrefix"), stream_prefix);
            let field = at("cloudWatch.group");
            let group =
                findings.required(&field, group, "name a log group, such as `/emr/sales`")?;
            Some((field, LogStreams { group, prefix }))
        });
        Self { folder, streams }
    }

    /// The fields that name a place.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        let folder = self.folder.iter().map(|(field, _)| field.as_str());
        folder.chain(self.streams.iter().map(|(field, _)| field.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    /// The places as sections of a `monitoringConfiguration`.
    pub fn sections(&self) -> Map<String, Value> {
        let mut sections = Map::new();
        if let Some((_, folder)) = &self.folder {
            let section = json!({"logUri": folder.to_string()});
            sections.insert("s3MonitoringConfiguration".into(), section);
        }
        if let Some((_, LogStreams { group, prefix })) = &self.streams {
            let names = [
                ("logGroupName", Some(group.as_str())),
                ("logStreamNamePrefix", prefix.as_ref().map(|prefix| prefix.as_str())),
            ];
            let section = names.into_iter().filter_map(|(name, text)| Some((name, text?)));
            sections.insert("cloudWatchMonitoringConfiguration".into(), section.collect());
        }
        sections
    }
}
