//! How busy the game thread has been.

use chunkwright_builder::Reply;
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
    pub(crate) fn report(&self, seconds: u32) -> Reply {
        let Some(&(end, _)) = self.ticks.back() else {
            return Reply::new("No tick has run yet.").with("ticks", 0);
        };
        let ages = self.ticks.iter().map(|&(at, time)| ((end - at).as_secs_f64(), time));
        let (ages, mut times): (Vec<_>, Vec<_>) = ages.filter(|it| it.0 < seconds.into()).unzip();
        times.sort_unstable();
        let count = times.len();
        let within =
            |percent: usize| times[(count * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
        let rate = (count - 1) as f64 / ages[0].max(f64::MIN_POSITIVE);
        let [median, p99, longest] = [50, 99, 100].map(within);
        let message = format!(
            "{count} ticks, {rate:.1} a second: median {median:.1} ms, \
             99th percentile {p99:.1} ms, longest {longest:.1} ms."
        );
        Reply::new(message)
            .with("ticks", count)
            .with("ticks_per_second", rate)
            .with("median_ms", median)
            .with("p99_ms", p99)
            .with("longest_ms", longest)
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
        assert_eq!(load.report(10).message, report);
    }
}
