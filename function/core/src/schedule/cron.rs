//! A cron line, in the syntax of a Kubernetes CronJob.
//!
//! croner does the parsing. It takes more than a CronJob does, such as `L` and a 7 for Sunday, so each
//! field is first held to the narrower syntax, where a mistake can be named with its fix.

use std::str::FromStr;

use croner::parser::CronParser;
use croner::{CronPattern, Weekday};
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, date};

use crate::text::{made_of, shown};

const EXAMPLE: &str = "`0 2 * * *` is every day at 02:00";

/// Our own limit. A line that lists every value of every field is shorter.
const MAX_LENGTH: usize = 512;

const SHORTHANDS: [(&str, &str); 7] = [
    ("@yearly", "0 0 1 1 *"),
    ("@annually", "0 0 1 1 *"),
    ("@monthly", "0 0 1 * *"),
    ("@weekly", "0 0 * * 0"),
    ("@daily", "0 0 * * *"),
    ("@midnight", "0 0 * * *"),
    ("@hourly", "0 * * * *"),
];

/// One of a line's five fields.
struct Field {
    name: &'static str,
    least: u16,
    most: u16,
    /// The words for its values, from the least on.
    words: &'static str,
    /// What it takes, and a line that shows it.
    fix: &'static str,
}

#[rustfmt::skip]
const FIELDS: [Field; 5] = [
    Field { name: "minute", least: 0, most: 59, words: "", fix: "0 to 59, as in `30 2 * * *` or `*/15 * * * *`" },
    Field { name: "hour", least: 0, most: 23, words: "", fix: "0 to 23, as in `0 2 * * *` or `0 22-23,0-5 * * *`" },
    Field { name: "day of the month", least: 1, most: 31, words: "", fix: "1 to 31, as in `0 2 1,15 * *`" },
    Field { name: "month", least: 1, most: 12, words: "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC", fix: "1 to 12 or JAN to DEC, as in `0 2 1 JAN,JUL *`" },
    Field { name: "day of the week", least: 0, most: 6, words: "SUN MON TUE WED THU FRI SAT", fix: "0 (Sunday) to 6 or SUN to SAT, as in `0 2 * * MON-FRI` or `0 2 * * SAT,SUN`" },
];

/// A line that is valid and matches some day.
#[derive(Clone, Debug)]
pub struct Cron {
    written: String,
    pattern: CronPattern,
    hours: Vec<u16>,
    minutes: Vec<u16>,
}

impl Cron {
    pub fn as_written(&self) -> &str {
        &self.written
    }

    /// The line in one spelling, whatever its spaces, capitals and shorthand.
    pub fn normalized(&self) -> &str {
        self.pattern.as_str()
    }

    /// A step that is longer than its field, as in `*/90`, with that field's name. Only the first value
    /// then matches.
    pub fn overlong_step(&self) -> Option<(u16, &'static str)> {
        FIELDS.iter().zip(self.written.split_whitespace()).find_map(|(field, word)| {
            let mut steps = word.split(',').filter_map(|it| number(it.split_once('/')?.1));
            Some((steps.find(|step| *step > field.most - field.least + 1)?, field.name))
        })
    }

    pub fn ticks_once_a_day(&self) -> bool {
        self.hours.len() * self.minutes.len() == 1
    }

    /// The local times that it matches on `day`, earliest first.
    pub fn times_on(&self, day: Date) -> impl DoubleEndedIterator<Item = DateTime> {
        let hours = if self.matches(day) { self.hours.as_slice() } else { &[] };
        let at = move |hour: u16, minute: u16| day.at(hour as i8, minute as i8, 0, 0);
        hours.iter().flat_map(move |hour| self.minutes.iter().map(move |it| at(*hour, *it)))
    }

    fn matches(&self, day: Date) -> bool {
        let (month, number) = (day.month().unsigned_abs().into(), day.day().unsigned_abs().into());
        let weekday = day.weekday().to_sunday_zero_offset().unsigned_abs();
        let weekday = Weekday::from_days_from_sunday(weekday.into());
        self.pattern.month_match(month).unwrap_or(false)
            && self.pattern.day_match(day.year().into(), month, number, weekday).unwrap_or(false)
    }
}

impl FromStr for Cron {
    /// What is wrong, with a line that is right.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("is longer than {MAX_LENGTH} characters; use ranges: {EXAMPLE}"));
        }
        let shorthand = SHORTHANDS.iter().find(|(name, _)| *name == text.trim());
        let words: Vec<_> = shorthand.map_or(text, |(_, line)| line).split_whitespace().collect();
        check_shape(&words).map_err(|problem| format!("{} {problem}", shown(text)))?;
        let fields = FIELDS.iter().zip(words).map(|(field, word)| {
            let Field { name, fix, .. } = field;
            let problem = || format!("{} is no {name} in {}; use {fix}", shown(word), shown(text));
            field.respell(word).ok_or_else(problem)
        });
        let line = fields.collect::<Result<Vec<_>, _>>()?.join(" ");
        let parsed = CronParser::new().parse(&line);
        let pattern = parsed.map_err(|_| format!("is not a cron line; {EXAMPLE}"))?.pattern;
        let cron = Self {
            written: text.into(),
            hours: pattern.hours.values(),
            minutes: pattern.minutes.values(),
            pattern,
        };
        // A leap year has every date, and every day of the week in every month.
        match date(2024, 1, 1).series(1.day()).take(366).any(|day| cron.matches(day)) {
            true => Ok(cron),
            false => Err(format!(
                "{} never fires, since none of its months has such a day; name a day that they \
                 have, as `0 2 28 FEB *` does",
                shown(text)
            )),
        }
    }
}

/// Tells the lines of other schedulers from five fields.
fn check_shape(words: &[&str]) -> Result<(), String> {
    let first = words.first().copied().unwrap_or_default();
    if let Some(zone) = first.strip_prefix("CRON_TZ=").or(first.strip_prefix("TZ=")) {
        return Err(format!("names a time zone; move {} to `timeZone`: {EXAMPLE}", shown(zone)));
    }
    if first.starts_with('@') {
        return Err("is not `@hourly`, `@daily`, `@weekly`, `@monthly` or `@yearly`; write other \
                    intervals as five fields: `*/15 * * * *` is every 15 minutes"
            .into());
    }
    match words.len() {
        5 => Ok(()),
        count => Err(format!(
            "needs 5 fields, and has {count}; write the minute, hour, day of the month, month and \
             day of the week, with no seconds and no year, and name the days, since Sunday is 0 here: \
             `0 2 * * MON-FRI` is every weekday at 02:00"
        )),
    }
}

impl Field {
    /// `text` as croner is to read it, if a CronJob would take it.
    fn respell(&self, text: &str) -> Option<String> {
        let entries = text.split(',').map(|entry| self.respell_entry(entry));
        let entries = entries.collect::<Option<Vec<_>>>()?;
        // A `*` for one of the days leaves it to the other to decide, wherever in the list it stands.
        Some(if entries.iter().any(|it| it == "*") { "*".into() } else { entries.join(",") })
    }

    /// `*`, `A` or `A-B`, with or without `/STEP`, as `*` or `A-B/STEP`.
    fn respell_entry(&self, entry: &str) -> Option<String> {
        let (range, step) = match entry.split_once('/') {
            Some((range, step)) => (range, Some(number(step).filter(|step| *step > 0)?)),
            None => (entry, None),
        };
        let (first, last) = match (range, range.split_once('-')) {
            ("*" | "?", _) if step.unwrap_or(1) == 1 => return Some("*".into()),
            ("*" | "?", _) => (self.least, self.most),
            (_, Some((first, last))) => (self.value(first)?, self.value(last)?),
            (_, None) if step.is_some() => (self.value(range)?, self.most),
            (_, None) => (self.value(range)?, self.value(range)?),
        };
        (first <= last).then(|| format!("{first}-{last}/{}", step.unwrap_or(1)))
    }

    fn value(&self, text: &str) -> Option<u16> {
        let mut words = self.words.split_whitespace().zip(self.least..);
        let named = words.find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, it)| it);
        named.or(number(text)).filter(|value| (self.least..=self.most).contains(value))
    }
}

fn number(text: &str) -> Option<u16> {
    text.parse().ok().filter(|_| made_of(text, 1..=4, ""))
}
