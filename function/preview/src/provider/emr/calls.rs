//! The provider's calls to EMR, made on the model's AWS.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use provider_emr_core::api::{self, Job};
use provider_emr_core::{Answer, Reading, Run, Setback, redact};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::object::Object;
use crate::provider::aws::{self, Aws, JobState};
use crate::provider::fields::parameter;

/// The job with the run's name and client token. Another provider's job has another token.
pub(super) fn search(aws: &Aws, object: &Value, run: &Run) -> Option<Job> {
    let (id, _) = aws.jobs.iter().find(|(_, job)| {
        let sent = &*job.object;
        (sent.group(), sent.name()) == (object.group(), object.name())
            && (parameter(sent, "region"), parameter(sent, "virtualClusterId")) == run.place()
    })?;
    Some(Job { id: Some(id.clone()), ..Job::default() })
}

/// StartJobRun. The model does not honour a client token, so a second call shows as a second job.
pub(super) fn start(aws: &mut Aws, sent: &Arc<Value>, run: &Run, now: Timestamp) -> Answer {
    let mut sent = Value::clone(sent);
    let (region, cluster) = run.place();
    sent.set(&["spec", "forProvider", "region"], region);
    sent.set(&["spec", "forProvider", "virtualClusterId"], cluster);
    let object = Arc::new(sent);

    let id = aws.job_id(aws.accepted("StartJobRun").count());
    aws.write("StartJobRun", &object, None).map_err(|error| setback(&error, &object))?;
    let lost_reply = aws.lost_replies.get(object.key()).cloned();
    let job = aws::Job { created_at: Some(now), ..aws::Job::new(object, JobState::Pending) };
    aws.jobs.insert(id.clone(), job);
    aws.job_times.insert(now);
    match lost_reply {
        Some(error) => Err(Setback::Unanswered(error)),
        None => Ok(Job { id: Some(id), ..Job::default() }),
    }
}

/// What an error of AWS means for a try, by the names of EMR's errors.
fn setback(error: &str, object: &Value) -> Setback {
    let has = |words: &[&str]| words.iter().any(|word| error.contains(word));
    let request = api::read("", object.at(&["spec", "forProvider"])).unwrap_or_default();
    let error = redact(error, &request);
    if has(&["Throttl", "queue"]) {
        Setback::Deferred(error)
    } else if has(&["InternalServer", "ServiceUnavailable"]) {
        Setback::Unanswered(error)
    } else {
        Setback::Refused(error)
    }
}

/// DescribeJobRun.
pub(super) fn describe(aws: &mut Aws, id: &str, now: Timestamp) -> Reading {
    let ended = aws.jobs.get_mut(id).filter(|job| job.state.has_ended());
    if let Some(job) = ended.filter(|job| job.finished_at.is_none()) {
        job.finished_at = Some(now);
        aws.job_times.insert(now);
    }
    let Some(job) = aws.jobs.get(id) else { return Reading::Forgotten(now) };
    let (failure_reason, state_details) = job.failure().unzip();
    let read = Job {
        id: Some(id.to_owned()),
        arn: Some(aws.job_arn(&job.object, id)),
        state: Deserialize::deserialize(json!(job.state)).ok(),
        failure_reason: failure_reason.map(str::to_owned),
        state_details: state_details.map(str::to_owned),
        created_at: job.created_at,
        finished_at: job.finished_at,
        ..Job::default()
    };
    Reading::Found(read, SignedDuration::ZERO)
}

/// CancelJobRun.
pub(super) fn cancel(aws: &mut Aws, object: &Value, id: &str) -> Result<(), String> {
    aws.write("CancelJobRun", &Arc::new(object.clone()), None)?;
    aws.jobs.get_mut(id).into_iter().for_each(|job| job.state = JobState::CancelPending);
    Ok(())
}

/// Puts the job of a JobRun from a real cluster in AWS, unless AWS has forgotten it.
pub(super) fn import(aws: &mut Aws, object: &Value, job: &Job) {
    let Some(id) = &job.id else { return };
    aws.imported_jobs += 1;
    let state = job.state.map_or(Ok(JobState::Pending), |it| JobState::deserialize(json!(it)));
    if let Ok(state) = state {
        let (object, Job { created_at, finished_at, .. }) = (Arc::new(object.clone()), job.clone());
        aws.jobs.insert(id.clone(), aws::Job { object, state, created_at, finished_at });
    }
}
