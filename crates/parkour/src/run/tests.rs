use chunkwright_geom::Bounds;
use proptest::prelude::*;

use super::*;
use crate::{Difficulties, Heading, Moment, Themes};

const LATE: Duration = Duration::from_secs(3600);

fn config(text: &str) -> RunConfig {
    toml::from_str(text).unwrap()
}

/// Level jumps of `forward` blocks from 0,0,0 along z, as far as `length`.
fn straight(forward: i32, length: i32) -> Run {
    let bounds = Bounds::new([0, 0, 0].into(), [0, 2, length].into());
    let layout = Layout { bounds, start: BlockPos::default(), heading: Heading::South };
    let difficulty = Difficulty::new(forward..=forward, 0, 0..=0).unwrap();
    Run::new(layout, &difficulty, Themes::default().choose(&[]).1, Seed(1), &config(""))
}

fn places(run: &Run) -> Vec<i32> {
    run.visible().map(|step| step.position.z).collect()
}

#[test]
fn only_feet_on_the_ground_and_over_a_block_ahead_score() {
    for (feet, on_ground, score) in [
        ([0.5, 1.0, 3.5], true, 1),
        ([-0.29, 1.0, 2.71], true, 1),
        ([0.5, 0.5, 3.5], true, 1),
        ([0.5, 1.0, 3.5], false, 0),
        ([0.5, 1.0, 2.69], true, 0),
        ([0.5, 2.0, 3.5], true, 0),
        ([0.5, 0.0, 3.5], true, 0),
        ([0.5, 1.0, 0.5], true, 0),
    ] {
        let mut run = straight(3, 99);
        run.follow(feet, on_ground, LATE);
        assert_eq!(run.score(), score, "{feet:?}");
    }
    let mut run = straight(3, 99);
    run.follow([0.5, 1.2, 4.25], false, LATE);
    run.follow([0.5, 1.0, 4.55], true, LATE);
    assert_eq!(run.score(), 1, "a landing on the far edge");
}

#[test]
fn a_skipped_block_counts_unless_nobody_could_skip_it() {
    let mut run = straight(2, 99);
    assert_eq!(run.follow([0.5, 1.0, 8.5], true, LATE), Verdict::TooFar);
    assert_eq!((run.score(), places(&run)), (0, vec![0, 2, 4, 6, 8]));
    run.follow([0.5, 1.0, 4.5], true, LATE);
    assert_eq!((run.score(), places(&run)), (2, vec![0, 2, 4, 6, 8, 10, 12]));
    run.follow([0.5, 1.0, 8.5], true, LATE);
    assert_eq!((run.score(), places(&run)), (4, vec![4, 6, 8, 10, 12, 14, 16]));
    assert_eq!(run.follow([0.5, 1.0, 4.5], true, LATE), Verdict::Nothing);
}

#[test]
fn jumps_take_time_but_may_arrive_in_a_burst() {
    let mut run = straight(3, 99);
    for jump in 1..=6 {
        run.follow([0.5, 1.0, f64::from(jump) * 3.0 + 0.5], true, Duration::from_secs(1));
    }
    assert_eq!(run.score(), 5);
}

#[test]
fn a_fall_is_more_than_max_fall_below_the_last_block() {
    let mut run = straight(3, 99);
    assert_eq!(run.follow([0.5, -6.0, 2.0], false, LATE), Verdict::Nothing);
    assert_eq!(run.follow([0.5, -6.01, 2.0], false, LATE), Verdict::Fell);
}

#[test]
fn an_exhausted_course_is_finished_first() {
    let mut run = straight(3, 7);
    run.follow([0.5, 1.0, 3.5], true, LATE);
    assert!(run.next().is_some());
    run.follow([0.5, 1.0, 6.5], true, LATE);
    assert_eq!((run.next(), run.score()), (None, 2));
}

#[test]
fn the_config_fills_in_moments_and_refuses_what_cannot_be() {
    let config = config("milestone-every = 5\n[fell]\nmessage = '{arena}: {score}'\nsound = ''");
    let cue = config.cue(Moment::Fell, 7, "sky");
    assert_eq!([cue.message, cue.title, cue.sound], ["sky: 7", "You fell", ""]);
    let milestones = [(3, 4), (4, 5), (5, 6), (9, 11)].map(|(a, b)| config.milestone(a, b));
    assert_eq!(milestones, [None, Some(5), None, Some(10)]);
    assert_eq!(self::config("milestone-every = 0").milestone(0, 10), None);

    let long = format!("fell.title = '{}'", "x".repeat(257));
    for (text, words) in [
        ("blocks-ahead = 0", "`run.blocks-ahead` must be from 1 to 64"),
        ("blocks-behind = 65", "`run.blocks-behind` must be from 0 to 64"),
        ("max-fall = 0", "`run.max-fall`"),
        ("fell.titel = ''", "unknown field `titel`"),
        (&long, "256 characters"),
    ] {
        let error = toml::from_str::<RunConfig>(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

proptest! {
    #[test]
    fn the_visible_blocks_are_a_window_on_the_course(
        seed: u64,
        (ahead, behind, difficulty) in (1..6usize, 0..4usize, 0..3usize),
        corner in [2..20, 2..12, 2..20],
        strides in prop::collection::vec(1..3usize, 40),
    ) {
        let (difficulties, themes) = (Difficulties::default(), Themes::default());
        let (difficulty, theme) = (difficulties.iter().nth(difficulty).unwrap().1, themes.choose(&[]).1);
        let bounds = Bounds::new([-3, -3, -3].into(), corner.into());
        let layout = Layout { bounds, start: BlockPos::default(), heading: Heading::East };
        let course = Course::new(layout, difficulty, theme, Seed(seed), ahead, behind);
        let course = Vec::from_iter(course.take(100));
        let config = config(&format!("blocks-ahead = {ahead}\nblocks-behind = {behind}"));
        let mut run = Run::new(layout, difficulty, theme, Seed(seed), &config);
        let (mut shown, mut at) = (Vec::from_iter(run.visible()), 0);
        for stride in strides.into_iter().map(|it| it.min(ahead)) {
            let Some(target) = course.get(at + stride) else { break };
            let feet = on_top_of(target.position);
            run.follow([feet[0], feet[1] + 0.1, feet[2]], false, LATE);
            match run.follow(feet, true, LATE) {
                Verdict::Scored { gone, placed } => {
                    prop_assert_eq!(Vec::from_iter(shown.drain(..gone.len())), gone);
                    shown.extend(placed);
                    at += stride;
                }
                verdict => prop_assert!(verdict == Verdict::TooFar && stride > 1, "{verdict:?}"),
            }
            let window = &course[at.saturating_sub(behind)..course.len().min(at + ahead + 1)];
            prop_assert_eq!((run.score() as usize, run.current()), (at, course[at]));
            prop_assert_eq!(&shown, window);
            prop_assert!(run.visible().eq(window.iter().copied()));
        }
    }
}
