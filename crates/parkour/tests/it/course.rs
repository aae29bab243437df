//! Every rule of the course, and the courses that a seed must keep for ever.

use chunkwright_geom::{Bounds, Seed};
use chunkwright_parkour::{Config, Course, Difficulty, Heading, Layout, Step};
use proptest::prelude::*;

type Point = [i32; 3];

/// The rules in their own words, sharing no arithmetic with the generator.
#[derive(Debug)]
struct Checker {
    low: Point,
    high: Point,
    /// `min-forward`, `max-forward`, `max-sideways`, `min-rise` and `max-rise`.
    ranges: [i32; 5],
    ahead: usize,
    behind: usize,
}

impl Checker {
    /// Those of the blocks so far that stand when the next is placed.
    fn standing<'a>(&self, earlier: &'a [Point]) -> &'a [Point] {
        let player = earlier.len().saturating_sub(self.ahead);
        &earlier[player.saturating_sub(self.behind)..]
    }

    /// Where the jumps in a heading land, for those that fit after these blocks.
    fn landings(&self, earlier: &[Point], heading: Heading) -> Vec<Point> {
        let (dx, dz) = match heading {
            Heading::North => (0, -1),
            Heading::East => (1, 0),
            Heading::South => (0, 1),
            Heading::West => (-1, 0),
        };
        let standing = self.standing(earlier);
        let is_free = |cell: Point| {
            (0..3).all(|i| self.low[i] <= cell[i] && cell[i] <= self.high[i])
                && !standing.contains(&cell)
        };
        let ([x, y, z], [near, far, wide, low, high]) = (*earlier.last().unwrap(), self.ranges);
        let mut landings = Vec::new();
        for forward in near..=far {
            for side in -wide..=wide {
                for rise in low..=high.min(1) {
                    let reach = f64::from((4 - rise).min(6));
                    let [x, y, z] =
                        [x + forward * dx + side * dz, y + rise, z + forward * dz + side * dx];
                    if (2.0..=reach).contains(&f64::from(forward * forward + side * side).sqrt())
                        && (0..3).all(|up| is_free([x, y + up, z]))
                    {
                        landings.push([x, y, z]);
                    }
                }
            }
        }
        landings
    }

    /// Gives how many steps went straight on, to a side and back.
    fn check(&self, steps: &[Step], is_exhausted: bool) -> [usize; 3] {
        let points = Vec::from_iter(steps.iter().map(|step| step.position.to_array()));
        let mut turns = [0; 3];
        for n in 1..steps.len() {
            let (old, new) = (steps[n - 1].heading, steps[n].heading);
            let rank = |heading: Heading| [0, 1, 2, 1][(heading as usize + 4 - old as usize) % 4];
            assert!(self.landings(&points[..n], new).contains(&points[n]), "jump {n} does not fit");
            let standing = self.standing(&points[..n]);
            let covers =
                |&[x, y, z]: &Point| (1..3).any(|down| standing.contains(&[x, y - down, z]));
            let could = self.landings(&points[..n], new);
            assert!(!covers(&points[n]) || could.iter().all(covers), "jump {n} covers a block");
            for sooner in Heading::ALL.into_iter().filter(|&it| rank(it) < rank(new)) {
                assert!(self.landings(&points[..n], sooner).is_empty(), "jump {n} turns too far");
            }
            turns[rank(new)] += 1;
        }
        assert!(
            !is_exhausted || Heading::ALL.iter().all(|&it| self.landings(&points, it).is_empty())
        );
        turns
    }
}

fn course(layout: Layout, difficulty: &str, theme: &str, seed: u64) -> Course {
    let Config { difficulties, themes, .. } = Config::default();
    let (difficulty, theme) =
        (difficulties.get(difficulty).unwrap().1, themes.get(theme).unwrap().1);
    Course::new(layout, difficulty, theme, Seed::new(seed), 4, 2)
}

fn layout(low: Point, high: Point, start: Point, heading: Heading) -> Layout {
    Layout { bounds: Bounds::new(high.into(), low.into()), start: start.into(), heading }
}

proptest! {
    #![proptest_config(crate::cases(800))]

    #[test]
    fn courses_keep_every_rule(
        low in [-99..99, -64..300, -99..99],
        size in [1..18, 1..9, 1..18],
        place in [0..99, 0..99, 0..99],
        heading in 0..4usize,
        ranges in [-1..4, 2..8, 0..5, -4..1, 0..3],
        (ahead, behind) in (1..12usize, 0..8usize),
        seed: u64,
    ) {
        let [near, far, wide, down, up] = ranges;
        let Ok(difficulty) = Difficulty::new(near..=far, wide as u32, down..=up) else { return Ok(()) };
        let high = [0, 1, 2].map(|i| low[i] + size[i] - 1);
        let start = [0, 1, 2].map(|i| low[i] + place[i] % size[i]);
        let layout = layout(low, high, start, Heading::ALL[heading]);
        let themes = Config::default().themes;
        let (_, theme) = themes.choose(&[]);

        let mut course = Course::new(layout, &difficulty, theme, Seed::new(seed), ahead, behind);
        let steps = Vec::from_iter(course.by_ref().take(60));
        prop_assert_eq!((steps[0].position, steps[0].heading), (layout.start, layout.heading));
        prop_assert!(steps.iter().all(|step| theme.blocks().contains(&step.block)));
        Checker { low, high, ranges, ahead, behind }.check(&steps, steps.len() < 60);
        prop_assert!(steps.len() == 60 || course.next().is_none());
    }
}

#[test]
fn a_course_turns_to_the_sides_and_back_and_uses_freed_space_again() {
    let (low, ranges) = ([0; 3], [2, 3, 1, -1, 1]);
    for (high, turn) in [([9, 2, 9], 1), ([1, 9, 30], 2)] {
        let steps = course(layout(low, high, low, Heading::South), "easy", "stone", 1).take(500);
        let steps = Vec::from_iter(steps);
        let turns = Checker { low, high, ranges, ahead: 4, behind: 2 }.check(&steps, false);
        assert!(steps.len() == 500 && turns[turn] > 20, "{} {turns:?}", steps.len());
    }
}

#[test]
fn all_jumps_are_about_equally_likely() {
    let open = layout([-99; 3], [99; 3], [0; 3], Heading::East);
    let mut counts = std::collections::BTreeMap::new();
    let Config { difficulties, themes, .. } = Config::default();
    for seed in 0..8600 {
        let (hard, theme) = (difficulties.get("hard").unwrap().1, themes.choose(&[]).1);
        let first = Course::new(open, hard, theme, Seed::new(seed), 4, 2).nth(1).unwrap();
        *counts.entry(first.position).or_insert(0) += 1;
    }
    assert!(counts.len() == 43 && counts.values().all(|it| (140..260).contains(it)), "{counts:?}");
}

/// Players share seeds, so a change here is a fault, and never a reason to change this test.
#[test]
fn seeds_keep_their_courses() {
    let tight = layout([-6, 80, 0], [7, 86, 11], [5, 82, 3], Heading::South);
    let mut text = String::new();
    for (difficulty, theme, seed) in [
        ("easy", "wool", 0),
        ("normal", "stone", 7),
        ("hard", "wood", u64::MAX),
        ("easy", "quartz", 2026),
        ("normal", "glow", 1 << 40),
    ] {
        text += &format!("{difficulty} {theme} {seed}\n");
        for (n, step) in course(tight, difficulty, theme, seed).take(1001).enumerate() {
            if n <= 12 || n == 1000 {
                text += &format!("{n} {} {} {}\n", step.position, step.heading, step.block);
            }
        }
    }
    assert!(text.lines().eq(include_str!("samples/courses.txt").lines()), "{text}");
}
