//! What a job claim does, one example at a time, on the model of Crossplane and provider-aws.

mod claim;
mod command;
mod cost;
mod deleting;
mod findings;
mod in_use;
mod later_releases;
mod majors;
mod packing;
mod preflight;
mod provider_errors;
mod provisioning;
mod restore;
mod runs;
mod settings;
mod step;
mod stored;
mod suspend;
mod unanswered;
mod upgrade;
