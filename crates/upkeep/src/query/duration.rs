//! Lengths of time, such as `30s` and `1h 30min`.

use std::time::Duration;

/// A text that is no length of time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a length of time; write one such as 30s, 10min, 2h, 1d12h, 2w, 3months or 1y"
)]
pub struct NotADuration(String);

/// Reads numbers that are each followed by a unit, and adds them up. A month is 30 days, and a year
/// 365, as in MCA Selector.
pub fn parse_duration(text: &str) -> Result<Duration, NotADuration> {
    let duration = seconds(text.trim()).and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or_else(|| NotADuration(text.into()))
}

fn seconds(mut text: &str) -> Option<f64> {
    let mut sum = None;
    while !text.is_empty() {
        let (number, rest) = split(text, |c| c.is_ascii_digit() || c == '.');
        let (unit, rest) = split(rest, |c| c.is_ascii_alphabetic());
        *sum.get_or_insert(0.0) += number.parse::<f64>().ok()? * f64::from(unit_seconds(unit)?);
        text = rest;
    }
    sum
}

/// The characters at the start that pass `test`, and what follows them and any spaces.
fn split(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    let (start, rest) = text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()));
    (start, rest.trim_start())
}

fn unit_seconds(unit: &str) -> Option<u32> {
    const DAY: u32 = 86_400;
    Some(match unit.to_ascii_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => 1,
        "m" | "min" | "mins" | "minute" | "minutes" => 60,
        "h" | "hour" | "hours" => 3600,
        "d" | "day" | "days" => DAY,
        "w" | "week" | "weeks" => 7 * DAY,
        "mo" | "month" | "months" => 30 * DAY,
        "y" | "year" | "years" => 365 * DAY,
        _ => return None,
    })
}

/// The game's ticks in a length of time.
pub fn ticks(duration: Duration) -> i64 {
    (duration.as_millis() / 50).try_into().unwrap_or(i64::MAX)
}
