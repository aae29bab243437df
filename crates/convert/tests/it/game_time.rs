use crate::nbt;
use chunkwright_convert::{Losses, reset_foreign_times};

/// Each place of a game time, where `@` stands for it, with its value once it is reset.
const PLACES: [(&str, &str); 15] = [
    ("{cooldown_ends_at:@,next_mob_spawns_at:@}", "0L"),
    ("{server_data:{state_updating_resumes_at:@}}", "0L"),
    ("{LastExecution:@}", "0L"),
    ("{listener:{selector:{tick:@}}}", "0L"),
    ("{attack:{timestamp:@},interaction:{timestamp:@}}", "0L"),
    ("{LastRestock:@,LastGossipDecay:@}", "0L"),
    (r#"{Brain:{memories:{"m:last_slept":{value:@},"m:last_woken":{value:@}}}}"#, "0L"),
    (r#"{Brain:{memories:{"m:last_worked_at_poi":@,"m:golem_last_seen_time":@}}}"#, "0L"),
    ("{LastPoseTick:@}", "0L"),
    ("{LastPoseTick:-@}", "1L"),
    ("{anger_end_time:@}", "-1L"),
    ("{next_weather_age:@}", "-1L"),
    ("{bees:[{entity_data:{anger_end_time:@}}]}", "-1L"),
    (r#"{id:"m:mob_spawner",SpawnPotentials:[{data:{entity:{LastRestock:@}}}]}"#, "0L"),
    (r#"{Items:[{components:{"m:block_entity_data":{cooldown_ends_at:@}}}]}"#, "0L"),
];

fn at_time(now: i64, text: &str) -> chunkwright_nbt::Compound {
    let mut data = nbt(text);
    reset_foreign_times(&mut data, now, &mut Losses::default());
    data
}

#[test]
fn times_from_an_older_world_are_reset_and_a_worlds_own_stay() {
    for (place, reset) in PLACES {
        let stored = place.replace('@', "100000000L");
        assert_eq!(at_time(500, &stored), nbt(&place.replace('@', reset)), "{place}");
        assert_eq!(at_time(100_000_000, &stored), nbt(&stored), "{place}");
    }
}

#[test]
fn running_timers_and_numbers_that_are_no_times_stay() {
    for text in [
        "{cooldown_ends_at:36500L,anger_end_time:1000L,next_weather_age:552000L}",
        "{cooldown_ends_at:90000L,target_cooldown_length:90000}",
        "{next_weather_age:-2L,LootTableSeed:100000000L,timestamp:100000000L}",
        r#"{id:"m:marker",data:{LastRestock:9000L},Item:{components:{"m:custom_data":{LastRestock:9000L}}}}"#,
    ] {
        assert_eq!(at_time(500, text), nbt(text));
    }
}
