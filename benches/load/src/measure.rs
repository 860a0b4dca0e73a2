//! One run: rounds in which fresh servers take turns at each request.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::caller::Load;
use crate::requests::{JOBS, Request};
use crate::samples::Samples;
use crate::server::{Contender, Programs, Server};

/// The calls in flight under load, which is as many as the runner takes at once.
pub const CALLERS: usize = 8;

/// About how long a server is given one request in one round.
const TURN: Duration = Duration::from_millis(400);

const STARTS_A_ROUND: usize = 3;

/// Times are in milliseconds.
#[derive(Clone, Default)]
pub struct Calls {
    pub cpu: Samples,
    pub p50: Samples,
    /// Of every call in every round: one round has too few of a slow request for a p99.
    pub pooled: Vec<f64>,
    pub rate: Samples,
}

/// Milliseconds to the first answer, and peaks in MiB.
#[derive(Clone, Default)]
pub struct Footprint {
    pub start: Samples,
    pub after_jobs: Samples,
    pub after_all: Samples,
}

#[derive(Default)]
pub struct Figures {
    /// By request, number of callers and server.
    pub calls: BTreeMap<(&'static str, usize, Contender), Calls>,
    pub footprints: BTreeMap<Contender, Footprint>,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

impl Figures {
    /// Adds a sample to each figure. Taking turns spreads a noisy spell over all the servers.
    pub async fn round(&mut self, programs: &Programs, requests: &[Request]) -> Result<()> {
        let (jobs, others): (Vec<_>, Vec<_>) =
            requests.iter().partition(|it| JOBS.contains(&it.name));
        let first = jobs.first().context("no job request")?;
        let mut servers = Vec::new();
        for contender in Contender::ALL {
            for start in 1..=STARTS_A_ROUND {
                let (server, time) = Server::start(programs, contender, first).await?;
                self.footprint(&server).start.add(milliseconds(time));
                servers.extend((start == STARTS_A_ROUND).then_some(server));
            }
        }

        for callers in [1, CALLERS] {
            for request in &jobs {
                self.turns(&servers, request, callers).await?;
            }
        }
        for server in &servers {
            self.footprint(server).after_jobs.add(server.peak_memory()?);
        }
        for request in others {
            self.turns(&servers, request, CALLERS).await?;
        }
        for server in &servers {
            self.footprint(server).after_all.add(server.peak_memory()?);
        }
        Ok(())
    }

    fn footprint(&mut self, server: &Server) -> &mut Footprint {
        self.footprints.entry(server.contender).or_default()
    }

    async fn turns(&mut self, servers: &[Server], request: &Request, callers: usize) -> Result<()> {
        for server in servers {
            let expected = server.check(request).await?;
            let load =
                |calls| server.caller.load(&request.bytes, &expected, Load { callers, calls });

            // Warms the server up, and tells how many calls fill a turn.
            let warm: Samples = load(3).await?.into_iter().map(milliseconds).collect();
            let calls = (milliseconds(TURN) / warm.median()).clamp(3.0, 10_000.0) as usize;

            let (cpu, start) = (server.cpu()?, Instant::now());
            let times = load(calls).await?;
            let (elapsed, cpu) = (start.elapsed(), server.cpu()? - cpu);

            let count = times.len() as f64;
            let times = times.into_iter().map(milliseconds);
            let figures = self.calls.entry((request.name, callers, server.contender)).or_default();
            figures.cpu.add(milliseconds(cpu) / count);
            figures.p50.add(Samples::from_iter(times.clone()).median());
            figures.pooled.extend(times);
            figures.rate.add(count / elapsed.as_secs_f64());
        }
        Ok(())
    }
}
