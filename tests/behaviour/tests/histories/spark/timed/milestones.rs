//! What some of the histories must see, or they would prove little.

pub const FIRES_AGAIN: &str = "a schedule that fires in the end";
pub const ZONED: &str = "a tick in another zone than UTC";
pub const MERGED: &str = "causes that wait together";
pub const SKIPPED: &str = "a tick skipped for a later one";
pub const LATE: &str = "a tick past its deadline";
pub const PAUSED: &str = "a tick that passes while paused";
pub const SUSPENDED: &str = "a tick that passes while suspended";
pub const EDITED: &str = "a tick that passes just before an edit or a restore";
pub const HELD: &str = "a tick that waits for a held claim";
pub const STALE: &str = "a tick that is due on a stale read";
pub const RESTORED: &str = "a tick's job after a restore";
pub const ROLLED_BACK: &str = "a backup restored that is older than a tick's job";
pub const REPLACED: &str = "a tick that replaces a run";
pub const OVERTAKEN: &str = "a tick that overtakes one with no job";
pub const BACK: &str = "a clock that is back before a spent tick";
pub const BEHIND: &str = "a tick's run before a tick that is spent";
pub const RETRIED: &str = "a restart on failure";
pub const DOUBLED: &str = "a restart after a longer wait";
pub const RESUMED: &str = "a stream restarted after `suspend`";
pub const STREAM_GOES_ON: &str = "a stream that comes back in the end";
pub const THROUGH: &str = "a tick in the middle of a backfill";
pub const DATE_RETRIED: &str = "a backfill's date restarted";
pub const MIXED: &str = "a backfill with successes and failures";
pub const REMOVED: &str = "a backfill removed before its end";
pub const PRUNED: &str = "an old JobRun dropped";
pub const FORGOTTEN: &str = "an ended job forgotten";
pub const LOST: &str = "an active job forgotten";
pub const DELETED: &str = "a JobRun deleted by hand";

#[rustfmt::skip]
pub const ALL: [&str; 28] = [
    FIRES_AGAIN, ZONED, MERGED, SKIPPED, LATE, PAUSED, SUSPENDED, EDITED, HELD, STALE, RESTORED,
    REPLACED, OVERTAKEN, BACK, BEHIND, RETRIED, DOUBLED, RESUMED, STREAM_GOES_ON, THROUGH,
    DATE_RETRIED, MIXED, REMOVED, PRUNED, FORGOTTEN, LOST, DELETED, ROLLED_BACK,
];
