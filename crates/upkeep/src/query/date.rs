//! Moments, as people type them and as backup tools write them in names.

use std::sync::LazyLock;

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use regex::Regex;

use super::parse_duration;

/// A year, month and day, and perhaps a time, with any or no separators.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = "(?:^|[^0-9])((?:19|20)D{2})S?(D{1,2})S?(D{1,2})\
                   (?:S{0,2}(D{1,2})S?(D{1,2})(?:S?(D{1,2}))?)?";
    Regex::new(&pattern.replace('D', "[0-9]").replace('S', "[^0-9]")).expect("the pattern is valid")
});

/// The local date in a backup's name. One in the name's last part takes precedence.
pub fn date_in_name(name: &str) -> Option<Timestamp> {
    let (last, zone) = (name.rsplit('/').next()?, TimeZone::system());
    date_in(last, &zone).or_else(|| date_in(name, &zone))
}

/// Reads a moment as people type it: `2026-05-01 18:30`, `yesterday`, `today 9:00`, `18:30`,
/// `2 hours ago`, `3d` or `now`. A day without a time means its start, in the time zone of `now`.
pub fn parse_date(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    if let Ok(exact) = text.trim().parse() {
        return Some(exact);
    }
    if let Ok(local) = text.trim().parse::<DateTime>() {
        return now.time_zone().to_timestamp(local).ok();
    }
    let text = text.trim().to_lowercase();
    let at = |day: ZonedDateTime, time: &str| {
        let time = time.trim().trim_start_matches("at ");
        let forms = ["%H:%M:%S", "%H:%M"].into_iter();
        let time = match time {
            "" => Time::midnight(),
            _ => forms.filter_map(|form| Time::strptime(form, time).ok()).next()?,
        };
        Some(day.with().time(time).build().ok()?.timestamp())
    };
    if text == "now" {
        Some(now.timestamp())
    } else if let Some(time) = text.strip_prefix("yesterday") {
        at(now.yesterday().ok()?, time)
    } else if let Ok(age) = parse_duration(text.trim_end_matches("ago")) {
        now.timestamp().checked_sub(age).ok()
    } else if DATE.find(&text).is_some_and(|date| date.len() == text.len()) {
        date_in(&text, now.time_zone())
    } else if text.is_empty() {
        None
    } else {
        at(now.clone(), text.trim_start_matches("today"))
    }
}

fn date_in(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    let found = DATE.captures(text)?;
    let part = |index| found.get(index).and_then(|it| it.as_str().parse().ok()).unwrap_or(0);
    let date =
        DateTime::new(found[1].parse().ok()?, part(2), part(3), part(4), part(5), part(6), 0);
    zone.to_timestamp(date.ok()?).ok()
}
