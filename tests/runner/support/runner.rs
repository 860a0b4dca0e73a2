//! The real binary, as a child process.

use std::fs;
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::caller::Caller;
use super::eventually;
use super::metrics::Metrics;

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_function-emr"));
    command.env_remove("TLS_SERVER_CERTS_DIR");
    command
}

/// The command, on loopback ports that the system picks.
pub fn on_loopback() -> Command {
    let mut command = command();
    command.args(["--address=127.0.0.1:0", "--metrics-address=127.0.0.1:0"]);
    command
}

pub struct Runner {
    child: Child,
    log: NamedTempFile,
}

impl Runner {
    pub async fn insecure(flags: &[&str]) -> Self {
        Self::start(on_loopback().arg("--insecure").args(flags)).await
    }

    pub async fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let child = command.stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut runner = Self { child, log };
        eventually("the runner to serve", async || {
            assert_eq!(runner.child.try_wait().unwrap(), None, "{}", runner.log());
            runner.logged("serving").pop()
        })
        .await;
        runner
    }

    pub fn address(&self) -> SocketAddr {
        self.logged("serving")[0]["address"].as_str().unwrap().parse().unwrap()
    }

    pub async fn caller(&self) -> Caller {
        Caller::plain(self.address()).await.unwrap()
    }

    pub fn metrics(&self) -> Metrics {
        Metrics(self.logged("serving")[0]["metrics_address"].as_str().unwrap().parse().unwrap())
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    /// The log's lines with this message. Panics if any whole line is not JSON.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let log = self.log();
        log.split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
            .map(|line| serde_json::from_str::<Value>(line).unwrap_or_else(|_| panic!("{log}")))
            .filter(|line| line["message"] == message)
            .collect()
    }

    pub async fn wait_for_log(&self, message: &str) -> Value {
        eventually(message, async || self.logged(message).pop()).await
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub async fn exit(&mut self) -> ExitStatus {
        eventually("the runner to exit", async || self.child.try_wait().unwrap()).await
    }

    /// The most that was ever resident, in MiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() >> 10
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
