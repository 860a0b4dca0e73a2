//! The promises, over random histories of a SparkJob with a schedule, a backfill or a restart policy.
//!
//! The clock jumps, stalls and steps back, and the function's own may be wrong by years. No cause may
//! start two jobs, no edit may start one, and no two may be active. Each history ends in calm, in which
//! the schedule must fire again, a stream must come back, and a backfill must end with true counts. No
//! history loses both copies of the ledger at once. After the restore of an old backup no tick may be
//! repeated, but another cause may be if AWS has forgotten its job, and a job that the backup does not
//! know may be active beside the next.
//!
//! One more thing is excused. A JobRun that is deleted before its job was seen may start again,
//! once AWS has forgotten that job.

mod calm;
mod caught;
mod event;
mod found;
mod history;
mod judge;
mod line;
mod milestones;
mod sabotage;
mod search;

use super::HISTORIES;
use crate::plane::the_promises_hold;
use search::TIMED;

the_promises_hold!(TIMED, HISTORIES, |_| milestones::ALL.into());
