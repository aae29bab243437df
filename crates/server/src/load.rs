//! How busy the game thread has been.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Ten minutes' worth.
const KEPT_TICKS: usize = 12_000;

/// A tick's time is all that the game thread has done since the one before: the tick itself,
/// packets, commands and sending.
#[derive(Debug, Default)]
pub(crate) struct Load {
    /// When each tick ended, and its time.
    ticks: VecDeque<(Instant, Duration)>,
    busy: Duration,
}

impl Load {
    pub(crate) fn add(&mut self, busy: Duration) {
        self.busy += busy;
    }

    pub(crate) fn end_tick(&mut self, now: Instant) {
        if self.ticks.len() == KEPT_TICKS {
            self.ticks.pop_front();
        }
        self.ticks.push_back((now, std::mem::take(&mut self.busy)));
    }

    /// Statistics of the ticks in the last `seconds`.
    pub(crate) fn report(&self, seconds: u32) -> String {
        let Some(&(end, _)) = self.ticks.back() else { return "No tick has run yet.".into() };
        let ages = self.ticks.iter().map(|&(at, time)| ((end - at).as_secs_f64(), time));
        let (ages, mut times): (Vec<_>, Vec<_>) = ages.filter(|it| it.0 < seconds.into()).unzip();
        times.sort_unstable();
        let count = times.len();
        let within =
            |percent: usize| times[(count * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
        let rate = (count - 1) as f64 / ages[0].max(f64::MIN_POSITIVE);
        format!(
            "{count} ticks, {rate:.1} a second: median {:.1} ms, 99th percentile {:.1} ms, \
             longest {:.1} ms.",
            within(50),
            within(99),
            within(100),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_report_covers_the_seconds_asked_for() {
        let (mut load, start) = (Load::default(), Instant::now());
        for tick in 1..=300 {
            load.add(Duration::from_micros(100 * (300 - tick)));
            load.add(Duration::from_micros(100));
            load.end_tick(start + Duration::from_millis(50 * tick));
        }
        let report =
            "200 ticks, 20.0 a second: median 10.0 ms, 99th percentile 19.8 ms, longest 20.0 ms.";
        assert_eq!(load.report(10), report);
    }
}
