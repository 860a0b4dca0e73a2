//! Limits that several parts of a cluster share.

/// EMR's limit on a name, in characters.
pub const MAX_NAME: usize = 256;

/// EMR's limit on a path, an argument and the like, in characters.
pub const MAX_TEXT: usize = 10_280;

/// How many step names one launch may spend. They must all fit in one object's annotations.
pub const MAX_SPENT: usize = 512;
