//! The tags that hold a game time, which counts the ticks since a world was made.
//!
//! No clip or schematic says what time it was in its world. But a world cannot have set a time of
//! a past event that is later than now, nor a deadline that is further off than its timer runs.
//! So only those are reset, and data that is moved within a world stays as it is.

use crate::losses::{Loss, Losses};
use crate::tree;
use chunkwright_blocks::bare;
use chunkwright_nbt::{Compound, Value};

/// A minute in ticks. That is longer than a mob's anger, a vault's pause and the wait between a
/// trial's mobs.
const MINUTE: i64 = 1200;
const USUAL_TRIAL_COOLDOWN: i64 = 36_000;
const LONGEST_OXIDATION: i64 = 552_000;

/// Resets the times in a block entity or entity, and in all that it holds, that cannot be those of
/// a world whose game time is `now`. Deadlines that are reset are counted in `losses`.
pub fn reset_foreign_times(data: &mut Compound, now: i64, losses: &mut Losses) {
    reset_within("", data, now, losses);
}

/// `parent` is the key that `data` lies under.
fn reset_within(parent: &str, data: &mut Compound, now: i64, losses: &mut Losses) {
    let cooldown = data.int("target_cooldown_length").unwrap_or(USUAL_TRIAL_COOLDOWN);
    let is_entity = data.contains("id");
    for (key, value) in data.iter_mut() {
        let key = bare(str::from_utf8(key.as_bytes()).unwrap_or_default());
        if key == "custom_data" || key == "data" && is_entity {
            continue;
        }
        let Value::Long(time) = value else {
            let inner = tree::elements(value).iter_mut().filter_map(Value::as_compound_mut);
            inner.for_each(|inner| reset_within(key, inner, now, losses));
            continue;
        };
        if let Some((longest, unset)) = deadline(key, cooldown) {
            if *time > now.saturating_add(longest) {
                *time = unset;
                losses.add(Loss::Timer, key);
            }
        } else if key == "LastPoseTick" && time.saturating_abs() > now {
            // A sitting camel stores the time as a negative number.
            *time = if *time < 0 { -1 } else { 0 };
        } else if is_past_event(parent, key) && *time > now {
            *time = 0;
        }
    }
}

/// For a tag that holds the end of a timer: the timer's longest duration, and the value that means
/// it is not running.
fn deadline(key: &str, trial_cooldown: i64) -> Option<(i64, i64)> {
    match key {
        "cooldown_ends_at" => Some((trial_cooldown, 0)),
        "next_mob_spawns_at" | "state_updating_resumes_at" => Some((MINUTE, 0)),
        "anger_end_time" => Some((MINUTE, -1)),
        "next_weather_age" => Some((LONGEST_OXIDATION, -1)),
        _ => None,
    }
}

fn is_past_event(parent: &str, key: &str) -> bool {
    const MEMORIES: [&str; 4] =
        ["golem_last_seen_time", "last_slept", "last_woken", "last_worked_at_poi"];
    match (parent, key) {
        (_, "LastExecution" | "LastGossipDecay" | "LastRestock") => true,
        // A click on an interaction entity, and a vibration that sculk or a mob is about to hear.
        ("attack" | "interaction", "timestamp") | ("selector", "tick") => true,
        // The layout before 1.16, and the one since.
        ("memories", memory) | (memory, "value") => MEMORIES.contains(&memory),
        _ => false,
    }
}
