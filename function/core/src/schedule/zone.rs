//! Time zones. Their rules are built in, so every replica and every preview agrees on them.

use jiff::tz::{TimeZone, TimeZoneDatabase};

use crate::text::{nearest, shown};

/// The zone that has this IANA name, or else what is wrong, with a name that is right.
pub fn time_zone(name: &str) -> Result<TimeZone, String> {
    let database = TimeZoneDatabase::bundled();
    if let Some(zone) = database.get(name).ok().filter(|zone| !zone.is_unknown()) {
        return Ok(zone);
    }
    let names: Vec<_> = database.available().map(|name| name.to_string()).collect();
    // `UTC+2` must not be taken for `Etc/GMT+2`, whose clocks are two hours behind UTC.
    let is_place = |name: &&str| name.contains('/') && !name.starts_with("Etc/");
    let places = || names.iter().map(String::as_str).filter(is_place);
    let spelt = name.replace(' ', "_");
    // An abbreviation is too short to guess from: `CEST` is one letter away from `Australia/West`.
    let is_abbreviation = name.len() <= 5 && !name.contains(char::is_lowercase);
    let city = nearest(city_of(&spelt), places().map(city_of)).filter(|_| !is_abbreviation);
    let fix = match places().find(|place| Some(city_of(place)) == city) {
        Some(place) => format!("did you mean `{place}`?"),
        None => "name one as `Europe/Dublin`, `America/New_York` or `UTC`".into(),
    };
    Err(format!("{} is not a time zone; {fix}", shown(name)))
}

fn city_of(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
