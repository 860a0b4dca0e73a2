//! The cause Backfill: one run for each past tick of some dates.
//!
//! A backfill *begins* when a claim that is not held has a higher `id` than any before. It then keeps
//! its own copy of the range and the schedule, so no later edit changes which ticks it runs.

use jiff::Timestamp;
use jiff::civil::Date;

use super::cause::Origin;
use super::history::{History, RunResult};
use super::record;
use crate::api::{Backfill, BackfillSpec};
use crate::blueprints::Event;
use crate::checks::{Check, Findings};
use crate::schedule::{RunTime, Schedule};
use crate::text::{present, quoted, shown};

const FIELD: &str = "spec.backfill";

/// `spec.backfill`, checked.
#[derive(Clone, Copy)]
pub struct Range {
    id: u32,
    from: Date,
    to: Date,
}

impl Range {
    pub fn read(spec: &BackfillSpec, has_schedule: bool, findings: &mut Findings) -> Option<Self> {
        if !has_schedule {
            let message = "needs a `schedule`, whose ticks it runs; add one, with `paused: true` if \
                           only the backfill is to run, or remove `backfill`";
            findings.invalid(FIELD, message);
        }
        if spec.id.is_none() {
            findings.invalid("spec.backfill.id", "is required; use 1, and raise it for the next");
        }
        let id = findings.at_least(1, "spec.backfill.id", spec.id);
        let from = read_date("spec.backfill.from", &spec.from, findings);
        let (to, from) = (read_date("spec.backfill.to", &spec.to, findings)?, from?);
        if to < from {
            let message = format_args!("`{to}` is before `from`, `{from}`; swap them");
            findings.invalid("spec.backfill.to", message);
        }
        Some(Self { id: id?, from, to }).filter(|_| from <= to)
    }

    /// The backfill as it would begin `now`, if its `id` is higher than that of the `latest`.
    pub fn begin(
        self,
        latest: Option<&Backfill>,
        schedule: &Schedule,
        now: Timestamp,
        findings: &mut Findings,
    ) -> Option<Backfill> {
        let Self { id, from, to } = self;
        if let Some(latest) = latest.filter(|latest| id <= latest.id) {
            self.report_if_ignored(latest, findings);
            return None;
        }
        let past = schedule.ticks_of(from, to).take_while(|tick| *tick <= now);
        let ticks: Vec<_> = past.take(Backfill::MAX_TICKS + 1).collect();
        if let Some(excess) = ticks.get(Backfill::MAX_TICKS) {
            let date = schedule.run_time(*excess).date();
            let message = format_args!(
                "has more than {} ticks; end it before `{date}`, and run the rest under the next `id`",
                Backfill::MAX_TICKS
            );
            findings.invalid(FIELD, message);
            return None;
        }
        let backfill = Backfill {
            id,
            from: from.to_string(),
            to: to.to_string(),
            cron: schedule.cron.as_written().into(),
            time_zone: schedule.zone.iana_name().unwrap_or_default().into(),
            total: ticks.len() as u32,
            next: ticks.first().copied(),
            ..Backfill::default()
        };
        self.report_if_ignored(&backfill, findings);
        Some(backfill)
    }

    /// Whether it asks for `backfill` or a later one.
    pub fn keeps(self, backfill: &Backfill) -> bool {
        self.id >= backfill.id
    }

    fn report_if_ignored(self, latest: &Backfill, findings: &mut Findings) {
        let Backfill { id, from, to, .. } = latest;
        let problem = match (self.from.to_string(), self.to.to_string()) {
            _ if self.id < *id => format!("its `id` is below {id}, which has been used"),
            (first, last) if (&first, &last) != (from, to) => {
                format!("backfill {id} began with the dates {from} to {to}, and keeps them")
            }
            _ if latest.total == 0 => {
                "no tick of those dates had passed when it began, and only past ticks are run"
                    .into()
            }
            _ if latest.removed => format!("backfill {id} ended when it was removed"),
            _ => return,
        };
        let next = u64::from(*id) + 1;
        let message = format_args!(
            "starts nothing, since {problem}; for another backfill, set `id` to {next}"
        );
        findings.add(Check::IGNORED_BACKFILL, FIELD, message);
    }
}

fn read_date(field: &str, text: &Option<String>, findings: &mut Findings) -> Option<Date> {
    let text = present(text);
    // jiff would also take a time, and drop it unseen.
    let date = text.and_then(|text| text.parse::<Date>().ok().filter(|it| it.to_string() == text));
    if date.is_none() {
        let problem =
            text.map_or("is required".into(), |it| format!("{} is not a date", shown(it)));
        findings.invalid(field, format_args!("{problem}; write one as `2026-12-24`"));
    }
    date
}

impl Backfill {
    /// The most ticks that one may have.
    pub const MAX_TICKS: usize = 1000;

    /// The latest backfill, from the `published` copy and those on the JobRuns.
    pub(super) fn latest(published: Option<Self>, history: &History<'_>) -> Option<Self> {
        let job_runs = history.runs.values().filter_map(|entry| entry.job_run);
        let copies = job_runs.filter_map(|seen| record::read(&seen.node, record::BACKFILL));
        published.into_iter().chain(copies).reduce(Self::furthest)
    }

    /// The copy that has got further. Either may be stale.
    fn furthest(self, other: Self) -> Self {
        let removed = self.id == other.id && (self.removed || other.removed);
        let progress = |it: &Self| (it.id, it.settled(), it.next.is_none());
        let ahead = if progress(&other) > progress(&self) { other } else { self };
        Self { removed: removed || ahead.removed, ..ahead }
    }

    /// The cause of the date that it has got to, unless it is to start nothing more.
    pub(super) fn origin(&self) -> Option<Origin> {
        self.next.filter(|_| !self.removed).map(|tick| Origin::Backfill(self.id, tick))
    }

    /// What `$(date)` and `$(time)` are for the date that it has got to.
    pub(super) fn run_time(&self) -> Option<RunTime> {
        Some(self.schedule()?.run_time(self.next?))
    }

    /// Counts each date whose runs are over. Those of the cause that is `restarting` are not.
    pub(super) fn settle(&mut self, history: &History<'_>, restarting: Option<Origin>) {
        while let Some(tick) = self.next {
            let origin = Origin::Backfill(self.id, tick);
            let Some(run) = history.latest_of(origin) else {
                self.next = self.next.filter(|_| !self.removed);
                return;
            };
            let Some(end) = run.end.filter(|_| restarting != Some(origin)) else { return };
            let Some(schedule) = self.schedule() else { return };
            let time = schedule.run_time(tick);
            match end.result {
                RunResult::Completed => self.succeeded = self.succeeded.saturating_add(1),
                _ if schedule.cron.ticks_once_a_day() => self.failed.push(time.date().to_string()),
                _ => self.failed.push(time.to_string()),
            }
            self.next = schedule.after(tick).filter(|_| self.settled() < self.total.into());
        }
    }

    /// The event of its end, if it has ended or been superseded since it was `published`.
    pub(super) fn event(&self, published: Option<&Self>, is_superseded: bool) -> Option<Event> {
        let Self { id, total, succeeded, failed, .. } = self;
        let was_under_way = published.is_some_and(|it| it.id == *id && it.next.is_some());
        let how = match self.next {
            Some(_) => "gave way to a higher `id`",
            None if self.removed => "was removed",
            None => "has ended",
        };
        let mut message = format!("Backfill {id} {how}: {succeeded} of {total} runs succeeded.");
        if !failed.is_empty() {
            message += &format!(" These failed: {}.", quoted(failed));
        }
        let event = Event { is_warning: !failed.is_empty(), reason: "BackfillEnded", message };
        (was_under_way && (is_superseded || self.next.is_none())).then_some(event)
    }

    fn settled(&self) -> u64 {
        u64::from(self.succeeded) + self.failed.len() as u64
    }

    /// The schedule as it was when it began.
    pub fn schedule(&self) -> Option<Schedule> {
        Schedule::new(&self.cron, &self.time_zone)
    }
}
