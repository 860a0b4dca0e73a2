//! Which ticks the function may take for spent. It keeps a few spans of consecutive spent ticks, and
//! closes a gap when there are too many. Only a clock that went back finds a tick in such a gap.

use std::collections::BTreeSet;

use crate::spark::timed::line::DAY;

/// The most spans that the ledger keeps.
const SPANS: usize = 4;
/// A gap this long was made by a wrong clock, and is never closed.
const WIDE_GAP: i64 = 300 * DAY;

/// The first and last tick of each span, in order.
type Spans = Vec<(i64, i64)>;

#[derive(Clone)]
struct Tick {
    time: i64,
    /// The period of its schedule.
    period: i64,
    /// Whether the function must know that it is spent.
    is_sure: bool,
}

/// The ticks that may have been spent, in the order in which that happened.
#[derive(Clone, Default)]
pub struct Spent(Vec<Tick>);

impl Spent {
    pub fn add(&mut self, time: i64, period: i64) {
        self.0.push(Tick { time, period, is_sure: false });
    }

    /// Takes note of which ticks have a run that the function must know of. A tick that got a second
    /// JobRun was forgotten after its first.
    pub fn confirm(&mut self, is_recorded: impl Fn(i64) -> bool) {
        let mut later = BTreeSet::new();
        for tick in self.0.iter_mut().rev() {
            tick.is_sure = later.insert(tick.time) && is_recorded(tick.time);
        }
    }

    pub fn any(&self, is_wanted: impl Fn(i64) -> bool) -> bool {
        self.0.iter().any(|tick| is_wanted(tick.time))
    }

    /// Tells whether a tick lies in a span of any ledger that the function may have.
    pub fn may_bar(&self) -> impl Fn(i64) -> bool {
        let mut ledgers = BTreeSet::from([Spans::new()]);
        for tick in &self.0 {
            let with_tick: Vec<_> = ledgers.iter().flat_map(|it| entered(it, tick)).collect();
            ledgers.retain(|_| !tick.is_sure);
            ledgers.extend(with_tick);
        }
        move |time| ledgers.iter().any(|spans| covers(spans, time))
    }
}

fn covers(spans: &Spans, time: i64) -> bool {
    spans.iter().any(|(from, to)| (*from..=*to).contains(&time))
}

/// What the spans may be once they have a tick. If there are too many, the gap that is smallest for its
/// distance from that tick is closed, or any of those that are equal to a millionth.
fn entered(spans: &Spans, tick: &Tick) -> Vec<Spans> {
    let Tick { time, period, .. } = *tick;
    let from = if covers(spans, time - period) { time - period } else { time };
    let spans = joined(spans, (from, time));
    if spans.len() <= SPANS {
        return vec![spans];
    }
    let gaps = spans.windows(2).map(|pair| (pair[0].1, pair[1].0));
    let gaps = gaps.filter(|(from, to)| to - from < WIDE_GAP);
    let share = |(from, to): (i64, i64)| (to - from) * 1_000_000 / (to - time).max(time - from);
    let least = gaps.clone().map(share).min();
    gaps.filter(|gap| Some(share(*gap)) == least).map(|gap| joined(&spans, gap)).collect()
}

/// The spans and a new one, which takes in those that it overlaps.
fn joined(spans: &Spans, new: (i64, i64)) -> Spans {
    let (overlapping, mut spans): (Spans, Spans) =
        spans.iter().partition(|(from, to)| *from <= new.1 && new.0 <= *to);
    spans.push(overlapping.iter().fold(new, |all, it| (all.0.min(it.0), all.1.max(it.1))));
    spans.sort_unstable();
    spans
}
