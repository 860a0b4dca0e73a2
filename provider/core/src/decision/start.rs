//! A run that has no job yet.

use jiff::SignedDuration;

use super::{LATEST_CALL, Obstacle, Pass, SETTLING, SHORTLY, Step, remaining, rest, unsettled};
use crate::api::{Job, State};
use crate::record::{Attempt, Record, Setback};

/// The longest waits between two tries. A refusal can be mended outside Kubernetes, as by an IAM
/// policy, so a refused request is sent again too.
const LONGEST_AFTER_REFUSAL: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_OTHERWISE: SignedDuration = SignedDuration::from_mins(1);

impl Pass<'_> {
    pub(super) fn start(self) -> Step {
        let Self { run, facts, now, poll, .. } = self;
        if let (Some(before), Some(attempt)) = (&facts.before_try, &run.record.attempt) {
            return self.carry_out(attempt, before);
        }
        let is_stopped = run.is_deleting || run.parameters.cancel;
        let objection = self.objection();
        let wants_a_try = !is_stopped && objection.is_none() && !run.record.may_be_active();
        if wants_a_try && let Some(step) = self.await_turn() {
            return step;
        }

        let Some(search) = &facts.search else { return Step::Search };
        if let Some(job) = &search.job {
            // A listing lacks the reason of a failure, so the state is read like any other job's.
            let job = Job { id: job.id.clone(), arn: job.arn.clone(), ..Job::default() };
            return Step::Save(self.with_job(job));
        }
        if let Some(wait) = unsettled(&run.record, search.began) {
            // The wait between two searches doubles.
            return rest(run, None, Some(wait.min((SETTLING - wait).max(SHORTLY))));
        }

        // From here on it is sure that no job exists.
        if is_stopped {
            return Step::Save(self.with_job(Job {
                state: Some(State::Cancelled),
                finished_at: now.round(jiff::Unit::Second).ok(),
                ..Job::default()
            }));
        }
        if let Some(attempt) = run.record.attempt.clone().filter(|attempt| attempt.open) {
            let attempt = Attempt { open: false, after_unanswered: true, ..attempt };
            return Step::Save(Record { attempt: Some(attempt), ..run.record.clone() });
        }
        match (objection, facts.ahead.clone().flatten()) {
            (Some(problem), _) => rest(run, Some(Obstacle::Problem(problem)), Some(poll)),
            (None, Some(other)) => rest(run, Some(Obstacle::Queued(other)), Some(poll)),
            (None, None) => Step::Try(self.with_new_try()),
        }
    }

    /// Why no try may be made, however long the run waits.
    fn objection(self) -> Option<String> {
        let observes = "EMR has no job of this name, and `spec.managementPolicies` lacks `Create`";
        self.run.flaw.clone().or_else(|| (!self.run.permissions.start).then(|| observes.into()))
    }

    /// What a try still waits for: the pause after the last try, the serial group, and the quota.
    fn await_turn(self) -> Option<Step> {
        let Self { run, facts, poll, .. } = self;
        if let Some(wait) = self.pause() {
            return Some(rest(run, None, Some(wait)));
        }
        match &facts.ahead {
            None if run.parameters.serial_group.is_some() => Some(Step::CheckGroup),
            Some(Some(other)) if run.is_queued => {
                Some(rest(run, Some(Obstacle::Queued(other.clone())), Some(poll)))
            }
            // It is searched for once before it queues, since it may have a job from before a restore.
            Some(Some(_)) => None,
            _ => (!facts.has_turn).then_some(Step::AwaitTurn),
        }
    }

    /// What is left of the pause after the last try. It doubles with each try, and an edit ends it.
    fn pause(self) -> Option<SignedDuration> {
        let attempt = self.last_try_of_this_spec()?;
        let longest = match attempt.setback {
            Some(Setback::Refused(_)) => LONGEST_AFTER_REFUSAL,
            _ => LONGEST_OTHERWISE,
        };
        let pause = SignedDuration::from_secs(2_i64.saturating_pow(attempt.number));
        remaining(attempt.at, pause.min(longest), self.now)
    }

    fn last_try_of_this_spec(&self) -> Option<&Attempt> {
        self.run.record.attempt.as_ref().filter(|attempt| attempt.generation == self.run.generation)
    }

    fn with_new_try(self) -> Record {
        let last = self.last_try_of_this_spec();
        let attempt = Attempt {
            at: self.now,
            number: last.map_or(0, |last| last.number).saturating_add(1),
            generation: self.run.generation,
            open: true,
            after_unanswered: self
                .run
                .record
                .attempt
                .as_ref()
                .is_some_and(|it| it.after_unanswered),
            setback: last.and_then(|last| last.setback.clone()),
        };
        Record { intent: Some(self.run.intent(self.account)), attempt: Some(attempt), job: None }
    }

    /// Makes the call that this pass has recorded as `attempt`. If another run of its group is in the
    /// way, it puts the record back as it was `before`.
    fn carry_out(self, attempt: &Attempt, before: &Record) -> Step {
        let end = |record, obstacle| Step::Rest { record, obstacle, wait: Some(SHORTLY) };
        match (&self.facts.answer, &self.facts.rival) {
            (Some(Ok(job)), _) => Step::Save(self.with_job(job.clone())),
            (Some(Err(setback)), _) => end(self.after(setback, attempt), None),
            // Each of two runs records its try before it looks for the other's, so at least one sees it.
            (None, None) if self.run.parameters.serial_group.is_some() => Step::ConfirmGroup,
            (None, Some(Some(rival))) => end(before.clone(), Some(Obstacle::Queued(rival.clone()))),
            (None, _) if self.now.duration_since(attempt.at) > LATEST_CALL => {
                let setback =
                    Setback::Deferred("Kubernetes took too long to record the try".into());
                end(self.after(&setback, attempt), None)
            }
            (None, _) => Step::Start,
        }
    }

    /// The record after `attempt` has met a `setback`.
    fn after(self, setback: &Setback, attempt: &Attempt) -> Record {
        let thaws = matches!(setback, Setback::Refused(_)) && !attempt.after_unanswered;
        let open = matches!(setback, Setback::Unanswered(_));
        Record {
            intent: self.run.record.intent.clone().filter(|_| !thaws),
            attempt: Some(Attempt { open, setback: Some(setback.clone()), ..attempt.clone() }),
            job: None,
        }
    }
}
