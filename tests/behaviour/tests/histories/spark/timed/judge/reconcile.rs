//! Which JobRun a reconcile may make. Each needs a cause that is due, and no edit is one.

use function_emr_behaviour::Object;

use super::run::{Cause, Run, is_refused};
use super::{Judge, Look, backfill, restarts};
use crate::promises::{Promise, Verdict, Violation, frozen, is_submitted, require};
use crate::spark::causes::may_start;
use crate::spark::timed::line::MINUTE;
use crate::spark::timed::milestones::*;

impl Judge {
    /// Judges a reconcile that was not fatal.
    pub fn reconcile(&mut self, look: &Look) -> Verdict {
        let reconciled = look.reconciled;
        // With no status and no resource, nothing can tell that a job has had a schedule.
        let is_blank =
            reconciled.observed.is_empty() && reconciled.composite["status"]["phase"].is_null();
        self.had_schedule = self.had_schedule && !is_blank || !look.spec["schedule"].is_null();
        self.ticks.note(look);
        backfill::note(&mut self.backfill, look);
        self.note_ticks(look);
        self.note_runs(look);
        self.confirm_spent();
        self.reach(look);
        for (key, manifest) in &reconciled.outcome.resources {
            match look.job_run(key) {
                Some(observed) => frozen(key, observed, manifest)?,
                None if may_start(manifest) => self.made(look, key)?,
                None => {}
            }
        }
        Ok(())
    }

    fn reach(&mut self, look: &Look) {
        let has_passed =
            |line| self.ticks.latest(look).is_none() && self.ticks.has_just_passed(line);
        let has_passed = look.line.is_some_and(has_passed);
        let is_paused = look.spec["schedule"]["paused"] == true;
        self.reach_if(has_passed && is_paused, PAUSED);
        self.reach_if(has_passed && look.is_suspended, SUSPENDED);
        self.reach_if(has_passed && !is_paused && !look.is_suspended, EDITED);
        let tick = self.due(look).into_iter().find(|it| matches!(it, Cause::Tick(_)));
        self.reach_if(tick.is_some() && look.is_held, HELD);
        self.reach_if(tick.is_some() && !look.is_fresh, STALE);
        let latest = self.ticks.latest(look);
        let is_late = |tick| self.ticks.deadline.has_passed(look, tick) && self.is_new(tick);
        self.reach_if(latest.is_some_and(is_late), LATE);
        self.reach_if(look.line.is_some() && self.ticks.has_spent_after(look.now), BACK);
    }

    fn is_new(&self, tick: i64) -> bool {
        !self.runs.iter().any(|run| run.spends(&Cause::Tick(tick)))
    }

    /// The number, request and tick that the function may take to be due.
    pub(super) fn due(&self, look: &Look) -> Vec<Cause> {
        let deadline = &self.ticks.deadline;
        let is_in_time = |tick: &i64| {
            !deadline.has_passed(look, *tick)
                || self.replacing == Some(*tick) && deadline.room_made_at(look, *tick).is_none()
        };
        let tick = self.ticks.latest(look).filter(is_in_time).map(Cause::Tick);
        let is_known =
            |run: &&Run| run.is_recorded() || look.job_run(&run.key).is_some_and(may_start);
        let all = look.by_hand(self.had_schedule).into_iter().chain(tick);
        all.filter(|cause| !self.runs.iter().filter(is_known).any(|it| it.spends(cause))).collect()
    }

    fn note_ticks(&mut self, look: &Look) {
        let is_due = |tick: &i64| self.due(look).contains(&Cause::Tick(*tick));
        let due = self.ticks.latest(look).filter(is_due);
        self.ticks.deadline.note(look, due);
    }

    fn confirm_spent(&mut self) {
        let recorded = || self.runs.iter().filter(|run| run.is_recorded());
        self.ticks.spent.confirm(|tick| recorded().any(|run| run.spends(&Cause::Tick(tick))));
    }

    fn note_runs(&mut self, look: &Look) {
        let due = self.due(look);
        for run in &mut self.runs {
            let (job_run, was_seen) = (look.job_run(&run.key), run.is_seen);
            if let Some(job_run) = job_run.filter(|it| is_submitted(it)) {
                let state = job_run.text(&["status", "atProvider", "state"]);
                run.is_seen = true;
                run.is_seen_ended |= ["COMPLETED", "FAILED", "CANCELLED"].contains(&state);
            }
            restarts::note(run, look, was_seen);
            run.terms.is_outdated |= !due.is_empty();
            run.terms.is_left |= self.backfill.as_ref().is_some_and(|it| it.has_left(run));
            let gives_way = job_run.is_some_and(|job_run| match run.causes[0] {
                _ if look.replaces() && !look.is_held => true,
                _ if is_submitted(job_run) => false,
                Cause::Date(..) => is_refused(job_run),
                _ => true,
            });
            let lapses =
                job_run.is_some_and(|it| self.ticks.deadline.lapses(look, &run.causes[0], it));
            // A run's own cause is due again once its JobRun is cancelled, and is no reason for that.
            let has_rival = due.iter().any(|cause| !run.spends(cause));
            run.is_withdrawn |= look.is_suspended || lapses || gives_way && has_rival;
            if let (true, Some(Cause::Tick(tick))) = (gives_way && look.replaces(), due.last()) {
                self.replacing = self.replacing.filter(|_| run.is_seen_ended).or(Some(*tick));
            }
        }
    }

    /// Judges a JobRun that the function did not observe, and that may start a job.
    fn made(&mut self, look: &Look, key: &str) -> Verdict {
        let cause =
            Cause::of(key).ok_or(Promise::AtMostOnce.broken(format!("`{key}` is no key")))?;
        require!(NothingEarly, !look.is_held, "`{key}` is new to a held claim");
        require!(AtMostOnce, !look.is_suspended, "`{key}` is new while suspended");
        let twin = self.runs.iter().find(|it| it.is_recorded() && it.spends(&cause));
        let twin = twin.map(|it| &it.key);
        require!(AtMostOnce, twin.is_none(), "`{key}` is made again, after the job of {twin:?}");
        let other =
            self.runs.iter().find(|it| it.is_active() && !it.is_unrecorded && it.key != key);
        let other = other.map(|it| &it.key).filter(|it| look.job_run(it).is_some());
        require!(NothingEarly, other.is_none(), "`{key}` comes before the end of {other:?}");

        let mut run = match &cause {
            Cause::Restart(nth, first) => self.restart(look, key, *nth, first)?,
            Cause::Date(id, tick) => self.date(look, key, *id, *tick)?,
            _ => self.asked(look, key, &cause)?,
        };
        run.key = key.to_owned();
        run.causes.insert(0, cause);
        if let Some(earlier) = self.runs.extract_if(.., |it| it.key == key).next() {
            run = earlier.made_again(run);
        }
        self.runs.push(run);
        Ok(())
    }

    /// The run of a number, request or tick.
    fn asked(&mut self, look: &Look, key: &str, cause: &Cause) -> Result<Run, Violation> {
        let due = self.due(look);
        require!(AtMostOnce, due.contains(cause), "`{key}` is made, and what is due is {due:?}");
        let (owed, mut times) = (self.ticks.owed(look), Vec::new());
        let mut causes: Vec<_> =
            due.iter().skip_while(|it| *it != cause).skip(1).cloned().collect();
        match *cause {
            Cause::Request(time) | Cause::Tick(time) => times.push(look.time_of(time)),
            _ => times.push(look.time_of(look.now)),
        }
        if let Some(&Cause::Tick(tick)) = due.last() {
            times.push(look.time_of(tick));
            causes.retain(|it| *it != Cause::Tick(tick) || owed == Some(tick));
            let earlier = self.runs.last().map(|it| (it.job.is_none(), it.causes[0].clone()));
            let is_in_backfill =
                self.backfill.as_ref().is_some_and(|it| it.owes_a_date(&self.runs));
            self.reach_if(self.ticks.has_skipped(look), SKIPPED);
            self.reach_if(self.ticks.has_spent_after(tick), BEHIND);
            self.reach_if(self.replacing == Some(tick), REPLACED);
            self.reach_if(is_in_backfill, THROUGH);
            self.reach_if(matches!(earlier, Some((true, Cause::Tick(it))) if it < tick), OVERTAKEN);
            self.ticks.spend(look);
        }
        Ok(Run { causes, times, terms: restarts::terms(look, None), ..Run::default() })
    }

    fn restart(&mut self, look: &Look, key: &str, nth: u64, first: &str) -> Result<Run, Violation> {
        let before =
            if nth == 1 { first.to_owned() } else { format!("restart-{}-{first}", nth - 1) };
        let index = self.runs.iter().position(|run| run.key == before);
        let index = index.ok_or(Promise::AtMostOnce.broken(format!("`{key}` restarts no run")))?;
        let earlier = self.runs[index].clone();
        restarts::may_start(look, key, &earlier, &self.runs[index + 1..])?;
        let owed = self.ticks.owed(look);
        require!(NothingLost, owed.is_none(), "`{key}` goes ahead of the tick {owed:?}");

        self.reach_if(look.spec["restartPolicy"] == "OnFailure", RETRIED);
        self.reach_if(first.starts_with("backfill"), DATE_RETRIED);
        self.reach_if(earlier.terms.was_suspended, RESUMED);
        self.reach_if(restarts::wait_after(&earlier)[0] > MINUTE, DOUBLED);
        let terms = restarts::terms(look, Some(&earlier));
        let time = earlier.time().filter(|_| !earlier.is_unrecorded);
        Ok(Run { times: time.map_or(earlier.times, |it| vec![it]), terms, ..Run::default() })
    }

    fn date(&mut self, look: &Look, key: &str, id: u64, tick: i64) -> Result<Run, Violation> {
        let backfill = self.backfill.as_ref();
        let backfill =
            backfill.ok_or(Promise::AtMostOnce.broken(format!("`{key}` is of no backfill")))?;
        backfill.may_start(key, (id, tick), &self.runs)?;
        let owed = self.ticks.owed(look);
        require!(NothingLost, owed.is_none(), "`{key}` goes ahead of the tick {owed:?}");
        let waiting = self
            .runs
            .last()
            .filter(|run| run.is_seen_ended && restarts::is_owed(run))
            .map(|run| &run.key);
        require!(
            NothingLost,
            waiting.is_none(),
            "`{key}` goes ahead of the restart of {waiting:?}"
        );
        let times = vec![backfill.line.time(tick)];
        Ok(Run { times, terms: restarts::terms(look, None), ..Run::default() })
    }
}
