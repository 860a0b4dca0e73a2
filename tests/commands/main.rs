//! The commands, run as a user runs them.

#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod bad_input;
mod beside_claims;
mod cluster;
mod diff;
mod duplicates;
mod examples;
mod folders;
mod grants;
mod help;
mod iam;
mod import;
mod invisible;
mod namespaced;
mod no_settings;
mod obstacles;
mod passwords;
mod pipeline;
mod plan;
mod rbac;
mod render;
mod revoked;
mod saved_files;
mod slips;
mod spark;
mod tree;
mod who_can;
mod whole_cluster;

use std::io::Write;
use std::process::{Command, Stdio};

use function_emr_core::yaml;
use serde_json::Value;
use tempfile::NamedTempFile;

const CLAIM: &str = "\
apiVersion: awsblueprints.io/v1alpha1
kind: EMRContainer
metadata:
  name: wordcount
  namespace: analytics
spec:
  resourceConfig:
    region: eu-west-1
  eksOIDC: oidc.eks.eu-west-1.amazonaws.com/id/5C1D0E7B9A3F4628B0D4E6F8A1C3957E
  jobParams:
    virtualClusterId: k3v9q1x7m2c8b5n0z4r6t1w8y
    sparkEntryPoint: s3://jobs/count.py
    release: emr-7.14.0-latest
";

const NO_SETTINGS: &str = "note: no settings are given, so this runs as if they had \
    `guardrails.unrestricted: true`; pass your EnvironmentConfig with --settings\n";

#[derive(Debug, PartialEq, Eq)]
struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Output {
    fn documents(&self) -> Vec<Value> {
        yaml::documents(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_function-emr"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn output(command: &mut Command, stdin: impl AsRef<[u8]>) -> Output {
    let mut child = command.spawn().unwrap();
    // A command that fails early does not read its input.
    _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    Output {
        status: output.status.code().expect("the command was not killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn run(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Output {
    output(&mut command(arguments), stdin)
}

/// The exit status and the data of the plan for one claim.
fn plan_of(claim: &str, flags: &[&str]) -> (i32, Value) {
    let output = run(&[&["plan", "-", "-o", "json"], flags].concat(), claim);
    let data: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output.status, data["plans"][0].clone())
}

struct File(NamedTempFile);

impl File {
    fn new(text: &str) -> Self {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        Self(file)
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}
