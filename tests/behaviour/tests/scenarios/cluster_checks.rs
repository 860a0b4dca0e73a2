//! The checks that no job can fail. Their cases are in `cluster/checks.rs`, and the others' in
//! `access/checks.rs`.

pub const OF_CLUSTERS: [&str; 11] = [
    "cluster-edited",
    "cluster-limits",
    "cluster-protected",
    "configuration-syntax",
    "instance-layout",
    "launch-lowered",
    "role-not-allowed",
    "secret-not-allowed",
    "step-edited",
    "step-invalid",
    "template-injection",
];
