//! A chosen moment in a claim's life, such as the one at which a wave is due or a job has failed.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::crossplane::Error;
use crate::function::Function;
use crate::input::schema::quoted;
use crate::object::Object;
use crate::plan::{Plan, Wave};
use crate::platform::ResolvedClaim;
use crate::provider::{JobState, is_stack, stack_id};
use crate::step::{Step, has_key};
use crate::world::{MAX_ROUNDS, MAX_WAITS, World};

/// Where to stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Point {
    /// When the wave that a plan gives this number is due.
    Wave(usize),
    /// Where a plan ends.
    End,
    /// When the next job of a step is in this state. No name stands for the last step that has jobs.
    Job(Option<String>, JobState),
}

impl FromStr for Point {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "write wave-N from wave-1, end, or one of submitted, running, succeeded \
                             and failed, which may follow a step's name as in load:failed";
        if let Some(Ok(number @ 1..)) = text.strip_prefix("wave-").map(str::parse) {
            return Ok(Self::Wave(number));
        }
        let (step, word) = text.split_once(':').map_or((None, text), |(it, word)| (Some(it), word));
        let state = match word {
            "end" if step.is_none() => return Ok(Self::End),
            "submitted" => JobState::Submitted,
            "running" => JobState::Running,
            "succeeded" => JobState::Completed,
            "failed" => JobState::Failed,
            _ => return Err(FORMS),
        };
        Ok(Self::Job(step.map(str::to_owned), state))
    }
}

/// A cluster just before one of Crossplane's reconciles.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The cluster, AWS and the time.
    pub world: World,
    /// Why the claim never gets to the point that was asked for. The world is then where it stopped.
    pub shortfall: Option<String>,
}

impl Moment {
    /// Each wave of the claim's plan, with the world in which it is due. `start` is
    /// [the plan's world](crate::plan::world), or one like it.
    pub fn waves(
        resolved: &ResolvedClaim,
        start: &World,
        function: &mut Function,
    ) -> Result<Vec<(World, Wave)>, Error> {
        Plan::waves_from(resolved, &mut start.clone(), function)
    }

    /// Runs the claim from `start` as far as a point.
    pub fn at(
        point: &Point,
        resolved: &ResolvedClaim,
        start: &World,
        function: &mut Function,
    ) -> Result<Self, Error> {
        let mut world = start.clone();
        let shortfall = match point {
            Point::End => Plan::run_to_end(resolved, &mut world, function).map(|()| None)?,
            Point::Wave(number) => {
                let mut waves = Plan::waves_from(resolved, &mut world, function)?;
                let count = waves.len();
                if (1..=count).contains(number) {
                    return Ok(Self { world: waves.swap_remove(number - 1).0, shortfall: None });
                }
                Some(match count {
                    0 => "the plan has no wave; `end` is the point at which it ends".to_owned(),
                    _ => format!("the plan's last wave is wave-{count}; `end` comes after it"),
                })
            }
            Point::Job(..) if resolved.is_refused() => Some("the claim is refused".to_owned()),
            Point::Job(name, state) => match job_step(resolved, name.as_deref()) {
                Ok(step) if step.is_job() => run_job(&mut world, step.name, *state, function)?,
                Ok(step) => launch(&mut world, step.name, *state, function)?,
                Err(why) => Some(why),
            },
        };
        Ok(Self { world, shortfall })
    }
}

/// The step that a point is about, or why there is none.
fn job_step<'a>(resolved: &'a ResolvedClaim, name: Option<&str>) -> Result<Step<'a>, String> {
    let steps = || resolved.steps().filter(|it| it.is_job() || it.blueprint() == "Cluster");
    let found = match name {
        Some(_) => steps().find(|step| step.name == name),
        None => steps().max_by_key(|step| !step.spec.is_null()),
    };
    found.ok_or_else(|| match (name, quoted(steps().filter_map(|step| step.name))) {
        (Some(name), names) if !names.is_empty() => {
            format!("no step named `{name}` runs a job; those that do are {names}")
        }
        _ if steps().next().is_some() => "its step has no name, so leave the name out".to_owned(),
        _ => "it runs no job; use wave-N, or `end` for when all is Ready".to_owned(),
    })
}

/// Goes on until a job of the step that has not ended yet is in `state`. Other steps' jobs succeed,
/// and the clock moves, only while the step has no job. Returns why that never happens, if so.
fn run_job(
    world: &mut World,
    name: Option<&str>,
    state: JobState,
    function: &mut Function,
) -> Result<Option<String>, Error> {
    let is_past = |it: JobState| {
        it.has_ended()
            || it == JobState::CancelPending
            || (it, state) == (JobState::Running, JobState::Submitted)
    };
    let past = world.aws.jobs.iter().filter(|(_, job)| is_past(job.state));
    let past: BTreeSet<_> = past.map(|(id, _)| id.clone()).collect();
    let mut waits = MAX_WAITS;
    for _ in 0..MAX_ROUNDS {
        if world.settle(function)?.outcome.fatal.is_some() {
            break;
        }
        let own = world.aws.jobs.iter_mut().find(|(id, job)| {
            has_key(name, job.object.key()) && !past.contains(*id) && !job.state.has_ended()
        });
        match own.map(|(_, job)| &mut job.state) {
            Some(now) if *now == state => return Ok(None),
            // The next reconcile is the first to see the end.
            Some(now @ JobState::Running) if state.has_ended() => {
                *now = state;
                world.provide_all();
                return Ok(None);
            }
            _ => {}
        }
        if !world.aws.advance_jobs() && !world.move_towards_run(name, &mut waits) {
            break;
        }
        world.provide_all();
    }
    Ok(Some(with_reason("no job would start", world.step(name))))
}

/// The same for a cluster, of which CloudFormation tells only whether it was launched.
fn launch(
    world: &mut World,
    name: Option<&str>,
    state: JobState,
    function: &mut Function,
) -> Result<Option<String>, Error> {
    if state == JobState::Completed {
        return Ok(Some("a cluster's steps are never seen to succeed; use `running`".to_owned()));
    }
    for _ in 0..MAX_ROUNDS {
        let is_quiet = world.reconcile(function)?.is_quiet();
        let new = world.resources().filter(|it| is_stack(it) && stack_id(it).is_none());
        let keys = new.map(Object::key).filter(|key| has_key(name, key));
        let keys: Vec<_> = keys.filter(|_| state == JobState::Failed).map(str::to_owned).collect();
        world.aws.rollbacks.extend(keys.into_iter().map(|key| (key, "The launch failed".into())));
        let has_failed = world.step(name).status().text(&["phase"]) == "Failed";
        if has_failed || (!world.provide_all() && is_quiet) {
            let step = world.step(name);
            let is_there = match state {
                JobState::Failed => has_failed,
                _ => step.status().text(&["phase"]) == "Launched",
            };
            return Ok((!is_there).then(|| with_reason("no cluster would be launched", step)));
        }
    }
    Err(Error::NeverSettles)
}

fn with_reason(fact: &str, step: Step<'_>) -> String {
    match step.obstacle(true) {
        Some(why) if !why.is_empty() => format!("{fact}: {why}"),
        _ if step.spec.is_null() => format!("{fact}, since the step has no spec"),
        _ => fact.to_owned(),
    }
}
