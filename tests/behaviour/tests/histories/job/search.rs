//! Generates histories with proptest, which also shrinks one that fails.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use bytes::Bytes;
use function_emr_behaviour::claims::setup::Setup;
use function_emr_behaviour::{Function, JobState, Object, call, json, runner};
use function_emr_preview::crossplane::Major;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::test_runner::{TestCaseError, TestError};

use super::event::{self, Draw, Event, Jobs, Settings};
use super::history::History;
use super::judge::{Verdict, Violation};

/// How many histories saw each milestone.
pub type Seen = BTreeMap<&'static str, u32>;

/// A history that breaks a promise.
pub struct Failure {
    pub events: Vec<Event>,
    history: History,
    violation: Violation,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Violation { promise, message } = &self.violation;
        writeln!(f, "promise {} is broken: {message}", *promise as u8)?;
        writeln!(f, "from {:?}, after:", self.history.setup)?;
        for event in &self.events {
            match event {
                Event::Edit(field, value) => {
                    writeln!(f, "  Edit({field}: {:.80})", value.to_string())?
                }
                other => writeln!(f, "  {other:?}")?,
            }
        }
        writeln!(f, "AWS saw:")?;
        self.history.world.aws.calls.iter().try_for_each(|call| {
            let refused = if call.error.is_some() { ", refused" } else { "" };
            writeln!(f, "  {} for {}{refused}", call.action, call.object.key())
        })
    }
}

/// A history's first events, played once and shared by many. They are every
/// stage of an untroubled life, so that the random part is spent on trouble.
type Opening = (Vec<Event>, History);

/// The real function plays the openings, even in a search that goes on with a sabotaged one.
fn openings(major: Major, jobs: Jobs) -> Vec<Opening> {
    use Event::{
        Configure, Edit, EndJobs, Provide, Reconcile, RefuseWrites, Round, Settle, Switch,
    };
    let job = || "job-run".to_owned();
    let mut openings = Vec::new();
    let extra = || Edit("access.policyArns", json!(["arn:aws:iam::111122223333:policy/a"]));
    for (setup, setting) in [
        (Setup::Contrib, vec![]),
        (
            Setup::Contrib,
            vec![Edit("awsAccountID", json!(null)), Configure(Settings::Governed), Round],
        ),
        (Setup::Contrib, vec![Edit("resourceConfig.deletionPolicy", json!("Orphan")), extra()]),
        (Setup::Upjet, vec![extra()]),
        (Setup::OldLayout, vec![Round]),
    ] {
        let ready = [&setting[..], &[Round, Round]].concat();
        for stage in [
            vec![Reconcile],
            vec![Reconcile, Provide(job())],
            vec![Reconcile, Provide(job()), Provide(job())],
            vec![RefuseWrites(job()), Settle],
            vec![Settle],
            vec![Settle, EndJobs(JobState::Completed), Provide(job())],
            vec![Settle, EndJobs(JobState::Failed), Settle],
            vec![Settle, Edit("jobParams.run", json!(2)), EndJobs(JobState::Completed), Round],
            vec![Settle, Edit("jobParams.suspend", json!(true)), Round, Round],
            vec![
                Settle,
                Edit("jobParams.suspend", json!(true)),
                Round,
                Edit("jobParams.suspend", json!(false)),
                Edit("jobParams.run", json!(2)),
            ],
            vec![
                Settle,
                EndJobs(JobState::Completed),
                Settle,
                Edit("access.policyArns", json!([])),
                Edit("jobParams.run", json!(2)),
                Reconcile,
                Reconcile,
            ],
        ] {
            openings.push((setup, [&ready[..], &stage].concat()));
        }
        openings.extend([[&setting[..], &[Round]].concat(), setting, ready].map(|it| (setup, it)));
    }
    let played = openings.into_iter().enumerate().map(|(index, (setup, mut events))| {
        // Of the histories that switch, most begin as a platform that is yet to move does.
        if jobs == Jobs::Contrib || (jobs == Jobs::Switching && index % 3 != 0) {
            events.insert(0, Switch(Some("Contrib")));
        }
        let mut history = History::new(setup, major);
        if let Err(violation) = events.iter().try_for_each(|it| history.play(it, &mut call)) {
            panic!("{}", Failure { events, history, violation });
        }
        (events, history)
    });
    played.collect()
}

/// Plays `count` histories. Fails with the first that has a wanted violation, after up to `shrinks`
/// tries to simplify it.
pub fn search(
    function: Function,
    (major, jobs): (Major, Jobs),
    (count, shrinks): (u32, u32),
    is_wanted: impl Fn(&Violation) -> bool,
) -> Result<Seen, Box<Failure>> {
    let (openings, seen) = (openings(major, jobs), RefCell::new(Seen::new()));
    // Calling twice doubles the cost, so only some histories do it.
    let histories = (0..openings.len(), vec(event::draw(jobs), 5..=30), weighted(1.0 / 16.0));
    let play = |(opening, draws, calls_twice): (usize, Vec<Draw>, bool)| {
        play(openings[opening].clone(), &draws, checked(function, calls_twice))
    };
    let outcome = runner(major as u8, count, shrinks).run(&histories, |input| {
        match play(input) {
            (_, _, Err(it)) if is_wanted(&it) => return Err(TestCaseError::fail(it.message)),
            (_, _, Err(_)) => {}
            (_, history, Ok(())) => {
                let mut seen = seen.borrow_mut();
                history.milestones.iter().for_each(|it| *seen.entry(it).or_default() += 1);
            }
        }
        Ok(())
    });
    match outcome {
        Ok(()) => Ok(seen.into_inner()),
        // proptest takes a panic for a failure too. Here it panics again, and is not mistaken for
        // a violation.
        Err(TestError::Fail(_, simplest)) => {
            let (events, history, verdict) = play(simplest);
            let violation = verdict.expect_err("a failing history fails again");
            Err(Box::new(Failure { events, history, violation }))
        }
        Err(aborted) => panic!("{aborted}"),
    }
}

/// Plays the draws after an opening, and then lets the claim settle. Stops at a violation.
fn play(
    (mut events, mut history): Opening,
    draws: &[Draw],
    mut function: impl FnMut(Bytes) -> Result<Bytes, function_emr_preview::CallError>,
) -> (Vec<Event>, History, Verdict) {
    let verdict = draws.iter().map(Some).chain([None]).try_for_each(|draw| {
        let next = |draw| event::next(draw, &history.world, &history.unrestored());
        events.push(draw.map_or(Event::Settle, next));
        history.play(events.last().unwrap(), &mut function)
    });
    (events, history, verdict)
}

/// The function, made to fail if it answers one request in two ways.
fn checked(
    function: Function,
    twice: bool,
) -> impl FnMut(Bytes) -> Result<Bytes, function_emr_preview::CallError> {
    move |request| {
        let response = function(request.clone())?;
        if twice && function(request)? != response {
            return Err("the same request gives other bytes".into());
        }
        Ok(response)
    }
}
