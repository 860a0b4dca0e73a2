//! What a job claim does, one example at a time, on the model of Crossplane and the providers.

mod choice;
mod claim;
mod command;
mod cost;
mod deleting;
mod findings;
mod in_use;
mod later_releases;
mod majors;
mod overrides;
mod packing;
mod preflight;
mod provider_emr;
mod provider_errors;
mod provisioning;
mod restore;
mod runs;
mod settings;
mod sql;
mod step;
mod stored;
mod stored_provider_emr;
mod suspend;
mod unanswered;
mod upgrade;
