//! Our annotations on a JobRun. Each name follows the prefix `emr.fn.crossplane.io/`.
//!
//! `output` and `output-uri` each hold an S3 URI. The other three are flags, and hold `true` when
//! they are set.

/// The place that the run may write to, so that it keeps that grant until it ends.
pub const OUTPUT: &str = "output";

/// That place, spelt as it is passed to the run.
pub const OUTPUT_URI: &str = "output-uri";

/// Whether the run was given its entry point's whole bucket without asking for it. If so, it
/// keeps that grant. A run without this annotation keeps it too, unless the claim declares that
/// bucket.
pub const READS_BUCKET: &str = "reads-bucket";

/// Set once any try to submit the run has got no answer. The provider keeps no record of that.
pub const UNANSWERED: &str = "unanswered";

/// Set when `suspend` stops a run that has no job yet. If it never gets one, its cause is not spent.
pub const SHELVED: &str = "shelved";
