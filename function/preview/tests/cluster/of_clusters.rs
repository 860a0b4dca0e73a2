//! The checks that no job can fail. Their cases are here, and the others' in `tests/access`.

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
