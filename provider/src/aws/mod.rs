//! EMR, through the AWS SDK and within its quotas.

mod by_key;
mod cluster;
mod ec2_cluster;
mod failure;
mod quota;
mod request;
mod session;
mod states;

pub use cluster::VirtualCluster;
pub use ec2_cluster::Ec2Cluster;
pub use failure::Failure;
pub use quota::{Limit, Priority, Turn};
pub use session::Sessions;
