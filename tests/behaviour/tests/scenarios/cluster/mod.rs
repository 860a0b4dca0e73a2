//! What a cluster's claim does, on the model of Crossplane, Upjet and CloudFormation.

mod checks;
mod edits;
mod fields;
mod frozen;
mod grants;
mod in_use;
mod injection;
mod launches;
mod model;
mod networks;
mod overdue;
mod partial_reads;
mod protection;
mod restore;
mod roles;
mod secrets;
mod steps;
mod stored;
mod template;
mod watches;
