//! The fields of a StartJobRun request, and of the run that `describe-job-run` prints.

/// How a field is read.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A name, which is carried over in another form or not at all.
    Label,
    Text,
    Count,
    Arguments,
    SubmitLine,
    SqlLine,
    /// A map of any names to text.
    Properties,
    Classifications,
    Fields(&'static [(&'static str, Shape)]),
    /// It says how one run went.
    OfARun,
    /// A claim has no place for it. The text says why, or what to do.
    LeftOut(&'static str),
    /// The same, but the job cannot do without it.
    Lacking(&'static str),
}

use Shape::*;

const FROM_A_TEMPLATE: &str = "so the claim lacks all that the job template sets; copy that in \
                               from `aws emr-containers describe-job-template`";

pub(super) const REQUEST: Shape = Fields(&[
    ("name", Label),
    ("virtualClusterId", Text),
    ("executionRoleArn", Label),
    ("releaseLabel", Text),
    ("jobDriver", Fields(&[("sparkSubmitJobDriver", SUBMIT), ("sparkSqlJobDriver", SQL)])),
    ("configurationOverrides", OVERRIDES),
    ("retryPolicyConfiguration", Fields(&[("maxAttempts", Count)])),
    ("tags", Properties),
    ("clientToken", LeftOut("since each run gets its own")),
    ("jobTemplateId", Lacking(FROM_A_TEMPLATE)),
    ("jobTemplateParameters", LeftOut("which only a job template uses")),
    ("id", OfARun),
    ("arn", OfARun),
    ("state", OfARun),
    ("stateDetails", OfARun),
    ("failureReason", OfARun),
    ("createdAt", OfARun),
    ("createdBy", OfARun),
    ("finishedAt", OfARun),
    ("retryPolicyExecution", OfARun),
]);

const SUBMIT: Shape = Fields(&[
    ("entryPoint", Text),
    ("entryPointArguments", Arguments),
    ("sparkSubmitParameters", SubmitLine),
]);

const SQL: Shape = Fields(&[("entryPoint", Text), ("sparkSqlParameters", SqlLine)]);

const OVERRIDES: Shape = Fields(&[
    ("applicationConfiguration", Classifications),
    ("monitoringConfiguration", MONITORING),
]);

pub(super) const CLASSIFICATION: Shape = Fields(&[
    ("classification", Text),
    ("properties", Properties),
    ("configurations", Classifications),
]);

const MONITORING: Shape = Fields(&[
    ("persistentAppUI", Text),
    ("s3MonitoringConfiguration", Fields(&[("logUri", Text), ("encryptionKeyArn", Text)])),
    (
        "cloudWatchMonitoringConfiguration",
        Fields(&[("logGroupName", Text), ("logStreamNamePrefix", Text)]),
    ),
    (
        "containerLogRotationConfiguration",
        Fields(&[("rotationSize", Text), ("maxFilesToKeep", Count)]),
    ),
    ("managedLogs", Fields(&[("allowAWSToRetainLogs", Text), ("encryptionKeyArn", Text)])),
]);
