//! SparkJob, SparkRole and EMRVirtualCluster, alone and together.

mod backfill;
mod job;
mod mistakes;
mod roles;
mod schedule;
mod stream;
mod time;
mod virtual_cluster;

use function_emr_core::yaml;
use function_emr_preview::provider::JobState;
use function_emr_preview::{Clock, Files, Object, Platform, World, input, native, plan};
use serde_json::Value;

use crate::{File, Output, run};

/// A run records its time, so two plans are the same only at one time.
const NOW: [&str; 2] = ["--now", "2026-12-24T02:00:00Z"];

pub(crate) const SETTINGS: &str = "\
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata: {name: function-emr}
data:
  defaults:
    region: eu-west-1
    release: emr-7.14.0-latest
    awsAccountID: '111122223333'
    eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
    rolePrefix: prod
    logs: {s3: 's3://acme-logs/$(namespace)/', cloudWatch: {group: '/emr/$(namespace)'}}
  guardrails:
    allow:
    - namespaces: [sales, hr]
      mode: ReadWrite
      s3: ['s3://sales-*']
      eksClusterNames: [data]
      executionRoleArns: ['arn:aws:iam::111122223333:role/existing']
";

/// A claim in the namespace `sales`. Each line of `spec` is a field, and the first is on line 7.
fn claim(kind: &str, name: &str, spec: &str) -> String {
    let spec: String = spec.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "apiVersion: emr.crossplane.io/v1alpha1\nkind: {kind}\nmetadata:\n  name: {name}\n  \
         namespace: sales\nspec:\n{spec}"
    )
}

/// A SparkJob, with `more` of its spec from line 8.
fn job(more: &str) -> String {
    claim("SparkJob", "etl", &format!("entryPoint: s3://sales-jobs/etl.py\n{more}"))
}

/// Runs a command on claims from standard input, under [`SETTINGS`].
fn under_settings(command: &str, claims: &str, flags: &[&str]) -> Output {
    let settings = File::new(SETTINGS);
    run(&[&[command, "-", "--settings", settings.path()], flags].concat(), claims)
}

/// The exit status, and the data of the last claim's plan.
fn last_plan(claims: &str, flags: &[&str]) -> (i32, Value) {
    let output = under_settings("plan", claims, &[&["-o", "json"], flags].concat());
    let data: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output.status, data.list(&["plans"]).last().unwrap().clone())
}

/// The changes of a plan that submit a job.
fn submissions(plan: &Value) -> Vec<&Value> {
    let changes = plan.list(&["waves"]).iter().flat_map(|wave| wave.list(&["changes"]));
    changes.filter(|change| change["action"] == "submit").collect()
}

/// What the only job of a plan sends to EMR.
#[track_caller]
fn request(plan: &Value) -> &Value {
    let [only] = submissions(plan)[..] else { panic!("{plan:#}") };
    only.at(&["manifest", "spec", "forProvider"])
}

fn checks(plan: &Value) -> Vec<&str> {
    plan.list(&["findings"]).iter().map(|finding| finding.text(&["check"])).collect()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// A cluster in which the claim was applied at the start of 2024, and any job of it is running.
fn applied(claim: &str) -> World {
    let read = |text: &str| input::read("test", text.as_bytes()).unwrap();
    let platform = Platform::new(Files { settings: read(SETTINGS), ..Files::default() }).unwrap();
    let mut world = plan::world(&platform.resolve(&read(claim)[0]).unwrap().unwrap());
    world.settle(&mut native).unwrap();
    while world.aws.advance_jobs() {}
    world.settle(&mut native).unwrap();
    world
}

/// The same, once its job has completed.
fn completed(claim: &str) -> World {
    let mut world = applied(claim);
    assert!(world.aws.end_jobs(JobState::Completed));
    world.settle(&mut native).unwrap();
    world
}

/// Moves the clock to `time`, and lets all that is due by then start.
fn go_to(world: &mut World, time: &str) {
    world.clock = Clock::at(time.parse().unwrap());
    world.settle(&mut native).unwrap();
    while world.aws.advance_jobs() {}
    world.settle(&mut native).unwrap();
}

/// Ends the active job.
#[track_caller]
fn end(world: &mut World, state: JobState) {
    assert!(world.aws.end_jobs(state));
    world.settle(&mut native).unwrap();
}

/// The data and the text of a claim's plan at `now`, in a cluster or else on its own.
fn plan_at(now: &str, claim: &str, cluster: Option<&World>) -> (Value, String) {
    let observed = cluster.map(export);
    let mut flags = vec!["--now", now];
    flags.extend(observed.iter().flat_map(|file| ["--observed", file.path()]));
    (last_plan(claim, &flags).1, under_settings("plan", claim, &flags).stdout)
}

/// The causes of the runs that a plan submits.
fn causes(plan: &Value) -> Vec<&str> {
    submissions(plan).iter().map(|change| change.text(&["cause"])).collect()
}

fn export(world: &World) -> File {
    let objects = world.resources().chain([world.composite()]);
    File::new(
        &objects.map(|object| format!("---\n{}", yaml::to_string(object))).collect::<String>(),
    )
}
