//! A run's figures, as the Markdown of docs/performance.md.

use crate::measure::{CALLERS, Calls, Figures, Footprint};
use crate::requests::{JOBS, Request, TENFOLD};
use crate::samples::Samples;
use crate::server::Kind;

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

fn row(first: &str, cell: impl Fn(Kind) -> String) {
    println!("| {first} | {} |", Kind::ALL.map(cell).join(" | "));
}

fn heading(title: &str, first: &str) {
    println!("\n### {title}\n");
    row(first, |kind| kind.title().into());
    println!("|---|--:|--:|--:|--:|");
}

impl Figures {
    pub fn print(&self, requests: &[Request]) {
        self.print_goals();

        heading("CPU a call, in ms", "Request");
        for Request { name, bytes, .. } in requests {
            let label = format!("`{name}`, {} KB", (bytes.len() + 500) / 1000);
            row(&label, |kind| self.of(name, CALLERS, kind).cpu.to_string());
        }
        for name in JOBS {
            row(&format!("`{name}`, one at a time"), |kind| self.of(name, 1, kind).cpu.to_string());
        }

        let latency = |name, callers, kind| {
            let Calls { p50, pooled, .. } = self.of(name, callers, kind);
            match pooled.len() {
                ..100 => format!("{p50} / too few"),
                _ => format!("{p50} / {:.2}", Samples::from_iter(pooled).quantile(0.99)),
            }
        };
        heading("Latency, p50 / p99 in ms", "Request");
        for Request { name, .. } in requests {
            row(&format!("`{name}`"), |kind| latency(name, CALLERS, kind));
        }
        for name in JOBS {
            row(&format!("`{name}`, one at a time"), |kind| latency(name, 1, kind));
        }

        heading("Calls a second", "Request");
        for Request { name, .. } in requests {
            row(&format!("`{name}`"), |kind| self.of(name, CALLERS, kind).rate.to_string());
        }

        heading("Memory and start-up", "Figure");
        row("Peak resident under the job requests, MiB", |kind| {
            self.by(kind).after_jobs.to_string()
        });
        row("Peak resident under all requests, MiB", |kind| self.by(kind).after_all.to_string());
        row("Launch to first answer, ms", |kind| self.by(kind).start.to_string());
    }

    fn print_goals(&self) {
        println!("### Goals\n\n| Ratio | Measured | At most | |\n|---|--:|--:|---|");
        let goal = |what: &str, ratio: f64, most: f64| {
            println!("| {what} | {ratio:.3} | {most} | {} |", verdict(ratio <= most));
        };
        let cpu = |name, kind| self.of(name, CALLERS, kind).cpu.median();
        for name in JOBS {
            let ratio = cpu(name, Kind::Wasm) / cpu(name, Kind::Go);
            goal(&format!("CPU a call to the Go echo's, `{name}`"), ratio, 0.1);
        }
        let (ours, go) = (self.by(Kind::Wasm), self.by(Kind::Go));
        let memory = ours.after_jobs.median() / go.after_jobs.median();
        goal("Resident memory to the Go echo's, under the job requests", memory, 0.5);
        goal("Start-up to the Go echo's", ours.start.median() / go.start.median(), 0.25);
        for (what, small, large) in TENFOLD {
            let ratio = cpu(large, Kind::Wasm) / cpu(small, Kind::Wasm);
            goal(&format!("CPU for ten times the {what}: `{large}` to `{small}`"), ratio, 10.0);
        }

        let aside = |what: &str, ratio: f64| println!("| {what} | {ratio:.3} | | no goal |");
        for name in JOBS {
            let [ours, go] = [Kind::Wasm, Kind::Go].map(|kind| self.of(name, 1, kind).cpu.median());
            aside(&format!("CPU a call to the Go echo's, `{name}`, one at a time"), ours / go);
        }
        let memory = ours.after_all.median() / go.after_all.median();
        aside("Resident memory to the Go echo's, under all requests", memory);
    }

    fn of(&self, request: &'static str, callers: usize, kind: Kind) -> Calls {
        self.calls.get(&(request, callers, kind)).cloned().unwrap_or_default()
    }

    fn by(&self, kind: Kind) -> Footprint {
        self.footprints.get(&kind).cloned().unwrap_or_default()
    }
}
