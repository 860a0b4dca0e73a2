//! Every check, with its name and default level.

use crate::api::Level;

/// A kind of problem. `docs/checks.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The name in findings and in `guardrails.checks`.
    pub name: &'static str,
    /// The level, unless the settings give another.
    pub level: Level,
    /// Whether the settings cannot give another.
    pub fixed: bool,
}

macro_rules! checks {
    ($($id:ident = $name:literal, $level:ident, $fixed:literal;)*) => {
        impl Check {
            $(
                #[doc = concat!("`", $name, "`")]
                pub const $id: Self = Self { name: $name, level: Level::$level, fixed: $fixed };
            )*
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$id),*];
        }
    };
}

checks! {
    INVALID_FIELD = "invalid-field", Block, true;
    BOUNDARY = "boundary", Block, true;
    NOT_ALLOWED = "not-allowed", Block, true;
    RESTORE_INCOMPLETE = "restore-incomplete", Block, true;
    SETTINGS = "settings", Block, true;
    KEY_CLASH = "key-clash", Block, true;
    MISSING_SPEC = "missing-spec", Block, true;
    LEDGER_LOST = "ledger-lost", Block, true;
    TEMPLATE_INJECTION = "template-injection", Block, true;
    ROLE_NOT_ALLOWED = "role-not-allowed", Block, true;
    SECRET_NOT_ALLOWED = "secret-not-allowed", Block, true;
    MISSING_PROVIDER = "missing-provider", Block, true;
    MISSING_CRD = "missing-crd", Block, true;
    OBJECT_EXISTS = "object-exists", Block, true;
    REQUIRED_TAG = "required-tag", Block, false;
    RESERVED_TAG = "reserved-tag", Block, false;
    UNSUPPORTED_FIELD = "unsupported-field", Block, false;
    UNSUPPORTED_RELEASE = "unsupported-release", Block, false;
    OVERRIDDEN_PROPERTY = "overridden-property", Block, false;
    OUTPUT_ARGUMENT = "output-argument", Block, false;
    SUBMIT_SYNTAX = "submit-syntax", Block, false;
    HIDDEN_CHARACTER = "hidden-character", Block, false;
    UNFILLED_VARIABLE = "unfilled-variable", Block, false;
    CONFIGURATION_SYNTAX = "configuration-syntax", Block, false;
    INSTANCE_LAYOUT = "instance-layout", Block, false;
    STEP_INVALID = "step-invalid", Block, false;
    CLUSTER_LIMITS = "cluster-limits", Block, false;
    NON_ASCII_TEXT = "non-ascii-text", Block, false;
    // Blocking on these three would hold back the edit that mends them, or all other edits.
    PROVIDER_ERROR = "provider-error", Warn, true;
    OUTDATED_PROVIDER = "outdated-provider", Warn, true;
    PAUSED_RESOURCE = "paused-resource", Warn, true;
    ENTRY_POINT_REGION = "entry-point-region", Warn, false;
    PLACEHOLDER = "placeholder", Warn, false;
    ACCOUNT_MISMATCH = "account-mismatch", Warn, false;
    REGION_MISMATCH = "region-mismatch", Warn, false;
    UNGRANTED_ARGUMENT = "ungranted-argument", Warn, false;
    UNGRANTED_SERVICE = "ungranted-service", Warn, false;
    UNCOVERED_NEED = "uncovered-need", Warn, false;
    NO_LOGS = "no-logs", Warn, false;
    UNUSABLE_FOLDER = "unusable-folder", Warn, false;
    NOT_A_BUCKET = "not-a-bucket", Warn, false;
    POLICIES_FULL = "policies-full", Warn, false;
    FALLBACK_RELEASE = "fallback-release", Warn, false;
    LITERAL_WILDCARD = "literal-wildcard", Warn, false;
    SPARK_CONF = "spark-conf", Warn, false;
    PLAIN_PASSWORD = "plain-password", Warn, false;
    IGNORED_FIELD = "ignored-field", Warn, false;
    JOB_EDITED = "job-edited", Warn, false;
    UNANSWERED_RUN = "unanswered-run", Warn, true;
    STUCK_CLAIM = "stuck-claim", Warn, true;
    RUN_LOWERED = "run-lowered", Warn, false;
    IGNORED_REQUEST = "ignored-request", Warn, false;
    IGNORED_BACKFILL = "ignored-backfill", Warn, false;
    CLUSTER_EDITED = "cluster-edited", Warn, false;
    STEP_EDITED = "step-edited", Warn, false;
    CLUSTER_PROTECTED = "cluster-protected", Warn, false;
    LAUNCH_LOWERED = "launch-lowered", Warn, false;
    UNWATCHED_CLUSTER = "unwatched-cluster", Warn, true;
    DROPPED_ARGUMENT = "dropped-argument", Warn, false;
    DOUBTFUL_VALUE = "doubtful-value", Warn, false;
    UNGOVERNED_RESOURCE = "ungoverned-resource", Warn, false;
}
