//! A run's figures, as tables in Markdown.

use crate::measure::{CALLERS, Calls, Figures, Footprint};
use crate::requests::{FLOOR, JOBS, RECONCILES, Request, TENFOLD};
use crate::samples::Samples;
use crate::server::Contender;

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

fn row(first: &str, cell: impl Fn(Contender) -> String) {
    println!("| {first} | {} |", Contender::ALL.map(cell).join(" | "));
}

fn heading(title: &str, first: &str) {
    println!("\n### {title}\n");
    row(first, |contender| contender.title().into());
    println!("|---|--:|--:|--:|--:|");
}

impl Figures {
    pub fn print(&self, requests: &[Request]) {
        self.print_goals();

        heading("CPU a call, in ms", "Request");
        for Request { name, bytes, .. } in requests {
            let label = format!("`{name}`, {} KB", (bytes.len() + 500) / 1000);
            row(&label, |contender| self.of(name, CALLERS, contender).cpu.to_string());
        }
        for name in JOBS {
            row(&format!("`{name}`, one at a time"), |contender| {
                self.of(name, 1, contender).cpu.to_string()
            });
        }

        let latency = |name, callers, contender| {
            let Calls { p50, pooled, .. } = self.of(name, callers, contender);
            match pooled.len() {
                ..100 => format!("{p50} / too few"),
                _ => format!("{p50} / {:.2}", Samples::from_iter(pooled).quantile(0.99)),
            }
        };
        heading("Latency, p50 / p99 in ms", "Request");
        for Request { name, .. } in requests {
            row(&format!("`{name}`"), |contender| latency(name, CALLERS, contender));
        }
        for name in JOBS {
            row(&format!("`{name}`, one at a time"), |contender| latency(name, 1, contender));
        }

        heading("Calls a second", "Request");
        for Request { name, .. } in requests {
            row(&format!("`{name}`"), |contender| {
                self.of(name, CALLERS, contender).rate.to_string()
            });
        }

        heading("Memory and start-up", "Figure");
        row("Peak resident under the job requests, MiB", |contender| {
            self.by(contender).after_jobs.to_string()
        });
        row("Peak resident under all requests, MiB", |contender| {
            self.by(contender).after_all.to_string()
        });
        row("Launch to first answer, ms", |contender| self.by(contender).start.to_string());
    }

    fn print_goals(&self) {
        println!("### Goals\n\n| Ratio | Measured | At most | |\n|---|--:|--:|---|");
        let goal = |what: &str, ratio: f64, most: f64| {
            println!("| {what} | {ratio:.3} | {most} | {} |", verdict(ratio <= most));
        };
        let cpu = |name, contender| self.of(name, CALLERS, contender).cpu.median();
        let to_echo = |calls: &[&'static str]| {
            let ours: f64 = calls.iter().map(|name| cpu(name, Contender::Wasm)).sum();
            ours / calls.first().map_or(f64::NAN, |name| cpu(name, Contender::Go))
        };
        for (what, calls) in RECONCILES {
            goal(&format!("CPU a reconcile to the Go echo's: {what}"), to_echo(calls), 0.1);
        }
        let (ours, go) = (self.by(Contender::Wasm), self.by(Contender::Go));
        let memory = ours.after_jobs.median() / go.after_jobs.median();
        goal("Resident memory to the Go echo's, under the job requests", memory, 0.5);
        goal("Start-up to the Go echo's", ours.start.median() / go.start.median(), 0.25);
        for (what, small, large) in TENFOLD {
            let ratio = cpu(large, Contender::Wasm) / cpu(small, Contender::Wasm);
            goal(&format!("CPU for ten times the {what}: `{large}` to `{small}`"), ratio, 10.0);
        }

        let aside = |what: &str, ratio: f64| println!("| {what} | {ratio:.3} | | no goal |");
        aside(&format!("CPU a call to the Go echo's, with no logic: `{FLOOR}`"), to_echo(&[FLOOR]));
        let memory = ours.after_all.median() / go.after_all.median();
        aside("Resident memory to the Go echo's, under all requests", memory);
    }

    fn of(&self, request: &'static str, callers: usize, contender: Contender) -> Calls {
        self.calls.get(&(request, callers, contender)).cloned().unwrap_or_default()
    }

    fn by(&self, contender: Contender) -> Footprint {
        self.footprints.get(&contender).cloned().unwrap_or_default()
    }
}
