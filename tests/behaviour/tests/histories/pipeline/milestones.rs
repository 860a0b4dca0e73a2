//! What some of the histories must see, or they would prove little. A follower is a step with `after`.
//! Only what comes before the calm at a history's end counts, unless it says "in the end".

pub const TICK: &str = "a tick's job at the last step";
pub const NUMBER: &str = "a number's job at the last step";
pub const REQUEST: &str = "a request's job at the last step";
pub const DATE: &str = "a backfill's job at the last step";
pub const JOINED: &str = "a job after two steps";
pub const QUEUED: &str = "a follower's job while a newer success waits";
pub const RETRIED: &str = "a follower's restart";
pub const AFTER_RESTART: &str = "a follower's job after its leader's restart";
pub const NEXT_DATE: &str = "a backfill's date after a follower's job for an earlier one";
pub const DATE_WAITS: &str = "a backfill that waits for a follower's job";
pub const TOO_EARLY: &str = "a success before a follower's first spec";
pub const UNREADY: &str = "a success that waits for an unready resource";
pub const VANISHED: &str = "a spec that is missing under an active job";
pub const RETURNED: &str = "a job of a step whose spec has come back";
pub const ADDED: &str = "a job of a step that was added late";
pub const SUSPENDED: &str = "a success that comes to a suspended follower";
pub const CANCELLED: &str = "a follower's job cancelled";
pub const STALE: &str = "a follower's JobRun made on a stale read";
pub const UNWRITTEN: &str = "a new JobRun among writes that fail";
pub const RESTORED: &str = "a job after a restore without status";
pub const RESTORED_STATUS: &str = "a job after a restore with status";
pub const RESTORE_AWAITED: &str = "a reconcile that waits for a restore";
pub const PARTIAL: &str = "a reconcile that goes on with a part of a backup";
pub const PRUNED: &str = "an old JobRun dropped";
pub const FORGOTTEN: &str = "an ended job forgotten";
pub const OWED: &str = "a success from before the calm that runs in the end";

#[rustfmt::skip]
pub const ALL: [&str; 26] = [
    TICK, NUMBER, REQUEST, DATE, JOINED, QUEUED, RETRIED, AFTER_RESTART, NEXT_DATE, DATE_WAITS,
    TOO_EARLY, UNREADY, VANISHED, RETURNED, ADDED, SUSPENDED, CANCELLED, STALE, UNWRITTEN, RESTORED,
    RESTORED_STATUS, RESTORE_AWAITED, PARTIAL, PRUNED, FORGOTTEN, OWED,
];
