//! The histories of an EMRContainer that are searched.

use function_emr_behaviour::claims::setup::Setup;
use function_emr_behaviour::{Function, JobState, json};
use function_emr_preview::World;
use function_emr_preview::crossplane::Major;

use super::event::{self, Event, Jobs, Settings};
use super::history::History;
use crate::draw::Draw;
use crate::promises::{Verdict, Violation};
use crate::search::{self, Failure, Milestones, Opening, Played, Seen, open};

impl Played for History {
    type Draw = Draw;
    type Event = Event;

    const LAST: Event = Event::Settle;

    fn next(&self, draw: &Draw) -> Event {
        event::next(draw, &self.world, &self.unrestored())
    }

    fn play(&mut self, event: &Event, function: &mut function_emr_preview::Function) -> Verdict {
        History::play(self, event, function)
    }

    fn origin(&self) -> String {
        format!("{:?}", self.setup)
    }

    fn world(&self) -> &World {
        &self.world
    }

    fn milestones(&self) -> &Milestones {
        &self.milestones
    }
}

/// Every stage of an untroubled life.
fn openings(major: Major, jobs: Jobs) -> Vec<Opening<History>> {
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
        open(History::new(setup, major), events)
    });
    played.collect()
}

pub fn search(
    function: Function,
    (major, jobs): (Major, Jobs),
    effort: (u32, u32),
    is_wanted: impl Fn(&Violation) -> bool,
) -> Result<Seen, Box<Failure<History>>> {
    let histories = (&openings(major, jobs)[..], event::draw(jobs), major as u8);
    search::search(function, histories, effort, is_wanted)
}
