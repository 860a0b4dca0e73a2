//! A server under measurement, as a process.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use function_emr_core::wire::proto::{RunFunctionRequest, RunFunctionResponse, State};
use prost::Message;

use crate::caller::{Caller, Expected};
use crate::requests::Request;

const START_TIMEOUT: Duration = Duration::from_secs(10);

/// One of the servers that a run compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contender {
    Wasm,
    Native,
    Go,
    Bare,
}

impl Contender {
    pub const ALL: [Self; 4] = [Self::Wasm, Self::Native, Self::Go, Self::Bare];

    pub fn title(self) -> &'static str {
        match self {
            Self::Wasm => "function-emr",
            Self::Native => "`--engine native`",
            Self::Go => "Go echo",
            Self::Bare => "Bare HTTP/2",
        }
    }
}

/// Where the programs are.
#[derive(clap::Args)]
pub struct Programs {
    #[arg(long)]
    function: PathBuf,
    #[arg(long)]
    echo: PathBuf,
    #[arg(long)]
    bare: PathBuf,
}

impl Programs {
    fn command(&self, contender: Contender) -> Command {
        let ours = ["--insecure", "--metrics-address=127.0.0.1:0"];
        let (program, flags) = match contender {
            Contender::Wasm => (&self.function, ours.to_vec()),
            Contender::Native => (&self.function, [&ours[..], &["--engine=native"]].concat()),
            Contender::Go => (&self.echo, Vec::new()),
            Contender::Bare => (&self.bare, Vec::new()),
        };
        let mut command = Command::new(program);
        command.args(flags).env_clear().stdin(Stdio::null()).stderr(Stdio::null());
        command
    }
}

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub contender: Contender,
    pub caller: Caller,
    process: Process,
}

impl Server {
    /// Also returns the time from its launch to its answer to `first`.
    pub async fn start(
        programs: &Programs,
        contender: Contender,
        first: &Request,
    ) -> Result<(Self, Duration)> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut command = programs.command(contender);
        command.args(["--address", &address.to_string()]);

        let start = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
        let mut process = Process(child);
        let caller = loop {
            match Caller::connect(address).await {
                Ok(caller) => break caller,
                Err(cause)
                    if start.elapsed() > START_TIMEOUT || process.0.try_wait()?.is_some() =>
                {
                    bail!("{command:?} does not serve: {cause}")
                }
                // tokio's timer is too coarse for this.
                Err(_) => thread::sleep(Duration::from_micros(100)),
            }
        };
        caller.call(&first.bytes).await?;
        let time = start.elapsed();

        let server = Self { contender, caller, process };
        server.check(first).await?;
        Ok((server, time))
    }

    /// Makes one call and checks its answer. Returns what later ones must be.
    pub async fn check(&self, request: &Request) -> Result<Expected> {
        let answer = self.caller.call(&request.bytes).await?;
        let (is_right, expected) = match self.contender {
            Contender::Wasm | Contender::Native => {
                (answer == request.answer, Expected::Bytes(answer))
            }
            Contender::Bare => (answer.is_empty(), Expected::Bytes(answer)),
            Contender::Go => {
                let sent = RunFunctionRequest::decode(request.bytes.clone())?;
                let echo = RunFunctionResponse::decode(answer.clone())?;
                let size = |state: Option<State>| state.map(|state| state.encoded_len());
                let is_right = echo.meta.map(|it| it.tag)
                    == Some(sent.meta.unwrap_or_default().tag)
                    && size(echo.desired) == size(sent.desired);
                (is_right, Expected::Length(answer.len()))
            }
        };
        ensure!(is_right, "{} answers {} wrongly", self.contender.title(), request.name);
        Ok(expected)
    }

    /// The user and system time of all its threads, past ones too. `/proc` has it only in ticks.
    #[cfg(target_os = "linux")]
    pub fn cpu(&self) -> Result<Duration> {
        let pid = self.process.0.id().try_into()?;
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: each call writes only to the local that it is given.
        #[expect(unsafe_code, reason = "std has no clock of another process")]
        let is_read = unsafe {
            libc::clock_getcpuclockid(pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0
        };
        ensure!(is_read, "cannot read the CPU time of {}", self.contender.title());
        Ok(Duration::new(time.tv_sec.try_into()?, time.tv_nsec.try_into()?))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn cpu(&self) -> Result<Duration> {
        bail!("the benchmark needs Linux")
    }

    /// The most that was ever resident, in MiB.
    pub fn peak_memory(&self) -> Result<f64> {
        self.memory("VmHWM:")
    }

    /// What is resident now, in MiB.
    pub fn resident_memory(&self) -> Result<f64> {
        self.memory("VmRSS:")
    }

    fn memory(&self, field: &str) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.0.id()))?;
        let kib = status.split_whitespace().skip_while(|word| *word != field).nth(1);
        Ok(kib.with_context(|| format!("no {field} in the status"))?.parse::<f64>()? / 1024.0)
    }
}
