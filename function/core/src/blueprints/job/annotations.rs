//! Our annotations on a JobRun. `docs/stored-state.md` has their formats.

/// The place that the run may write to, so that it keeps that grant until it ends.
pub const OUTPUT: &str = "output";

/// That place, spelt as it is passed to the run.
pub const OUTPUT_URI: &str = "output-uri";

/// Whether the run was given its entry point's whole bucket without asking for it.
pub const READS_BUCKET: &str = "reads-bucket";

/// Set once any try to submit the run has got no answer. The provider keeps no record of that.
pub const UNANSWERED: &str = "unanswered";

/// Set when `suspend` stops a run that has no job yet. If it never gets one, its cause is not spent.
pub const SHELVED: &str = "shelved";
