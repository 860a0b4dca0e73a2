//! The flags.

use jiff::SignedDuration;

use crate::aws::Limit;

/// Runs jobs on Amazon EMR on EKS, each exactly once, and reports on clusters on EC2. It uses
/// KUBECONFIG, or else the cluster that it runs in.
#[derive(Debug, clap::Parser)]
#[command(version)]
pub struct Options {
    /// How often an active job's or cluster's state is read
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = interval)]
    pub poll: SignedDuration,

    /// Work only while holding the Lease `provider-emr` in POD_NAMESPACE
    #[arg(long, env = "LEADER_ELECTION")]
    pub leader_election: bool,

    /// Where to serve Prometheus metrics; empty turns them off
    #[arg(long, value_name = "[HOST]:PORT", default_value = ":8080")]
    pub metrics_address: String,

    /// Your quota for a call, or for `All` of EMR on EKS together, if it is not AWS's default: a
    /// burst, and a rate a second, as in `StartJobRun=50:2`
    #[arg(long, value_name = "CALL=BURST:RATE")]
    pub quota: Vec<Limit>,

    /// Log every call to AWS
    #[arg(short, long)]
    pub debug: bool,
}

fn interval(text: &str) -> Result<SignedDuration, &'static str> {
    let allowed = SignedDuration::from_millis(100)..=SignedDuration::from_hours(24);
    let interval = text.parse().ok().filter(|interval| allowed.contains(interval));
    interval.ok_or("write a time from `100ms` to `24h`, such as `30s`")
}
