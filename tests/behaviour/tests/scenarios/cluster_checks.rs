//! The checks that no job can fail. Their cases are in `cluster/checks.rs`, and the others' in
//! `access/checks.rs`.

pub const OF_CLUSTERS: [&str; 15] = [
    "cluster-edited",
    "cluster-limits",
    "cluster-protected",
    "configuration-syntax",
    "doubtful-value",
    "dropped-argument",
    "instance-layout",
    "launch-lowered",
    "non-ascii-text",
    "role-not-allowed",
    "secret-not-allowed",
    "step-edited",
    "step-invalid",
    "template-injection",
    "unwatched-cluster",
];
