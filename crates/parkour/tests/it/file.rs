//! `arenas.conf`, as people write it and break it.

use std::sync::LazyLock;

use chunkwright_geom::BlockPos;
use chunkwright_parkour::{Arena, ArenaFile, Config, FileError, Heading, Piece, State};
use proptest::prelude::*;

const SAMPLE: &str = include_str!("samples/version-1.conf");

/// Each says what [`SAMPLE`] does.
const STYLES: [&str; 5] = [
    SAMPLE,
    "\u{feff}// mine\r\narenas: {\r\n\tcloud-1 = { # high up\r\n\t\tworld: World, heading: south\r\n\
     \t\tdifficulty = EASY // for now\r\n\t\ttheme: Wool,\r\n\t\tenabled: Off\r\n\t\tstart {\r\n\
     \t\t\tx: 5 # east\r\n\t\t\ty: 90.0\r\n\t\t\tz: \"3\"\r\n\t\t}\r\n\t\tcorner-one:{x:-10,y:80,z:0,}\r\n\
     \t\tcorner-two.x = 20, corner-two { y = 110, z = 90 }\r\n\t}\r\n\
     \tbare\r\n\t{\r\n\t\tworld = world_nether\r\n\t\tenabled = no, start = null }\r\n}",
    r#"{"arenas":{"cloud-1":{"world":"minecraft:overworld","heading":"SOUTH","difficulty":"easy",
    "theme":"w\u006fol","enabled":false,"start":{"x":5,"y":90,"z":3},"corner-one":{"x":-10,"y":80,"z":0},
    "corner-two":{"x":20,"y":110,"z":90}},"bare":{"world":"nether","enabled":false}}}"#,
    "arenas.cloud-1.heading = NORTH\narenas.bare.world = nether\narenas.bare.enabled = false\n\
     arenas.\"cloud-1\" { heading = SOUTH, difficulty = easy, theme = wool, enabled = false }\n\
     arenas { cloud-1.start { x = 5, y = 0, z = 3 } }\narenas.cloud-1.start.y = 90\n\
     arenas.cloud-1.corner-one = { x = -10, y = 80, z = 0 }\n\
     arenas.cloud-1.corner-two = { x = 20, y = 110, z = 90 } # the end",
    "arenas {\ncloud-1 {\nheading = \"\"\"South\"\"\"\ndifficulty = easy\ntheme = wool\nenabled = FALSE\n\
     start { x = 5, y = 90, z = 3 }\ncorner-one { z = 0, x = -10, y = 80 }\n\
     corner-two { x = 20, y = 110, z = 90 }\n}\nbare { world = the_nether, enabled = false }\n}\n",
];

static CONFIG: LazyLock<Config> = LazyLock::new(Config::default);

fn read(text: &str) -> ArenaFile {
    ArenaFile::parse(text.into(), &CONFIG).unwrap()
}

fn shut(name: &str, world: &str) -> Arena {
    Arena::new(name.parse().unwrap(), world)
}

fn sample() -> [Arena; 2] {
    let cloud = Arena {
        heading: Some(Heading::South),
        difficulty: "easy".parse().ok(),
        theme: "wool".parse().ok(),
        start: Some([5, 90, 3].into()),
        corners: [[-10, 80, 0], [20, 110, 90]].map(|it| Some(it.into())),
        ..shut("cloud-1", "overworld")
    };
    [cloud, shut("bare", "nether")]
}

fn names(file: &ArenaFile) -> Vec<&str> {
    file.arenas().iter().map(|arena| arena.name.as_str()).collect()
}

#[test]
fn every_style_loads_the_same() {
    let lax = SAMPLE.replace("\"overworld\"", "minecraft:overworld").to_uppercase();
    for text in STYLES.into_iter().chain([&*lax]) {
        let file = read(text);
        assert_eq!((file.arenas(), file.problems()), (&sample()[..], &[][..]), "{text}");
    }
}

#[test]
fn a_new_file_is_written_as_version_1_was() {
    let add = |file: ArenaFile, arena| file.with(arena, &CONFIG).unwrap();
    assert!(sample().iter().fold(ArenaFile::default(), add).text().lines().eq(SAMPLE.lines()));
}

#[test]
fn a_newer_version_is_refused() {
    let newer = ArenaFile::parse(SAMPLE.replace("version = 1", "version = 2"), &CONFIG);
    assert_eq!(newer.unwrap_err(), FileError::Version("2".into()));
}

#[test]
fn enabled_is_true_if_left_out_but_opens_only_what_can_be_played() {
    let open = SAMPLE.replace("enabled = false", "");
    let states = |text: &str| Vec::from_iter(read(text).arenas().iter().map(Arena::state));
    assert_eq!(states(&open), [State::Open, State::Incomplete]);
    assert_eq!(states(&open.replace("x = 5,", "x = 21,")), [State::Shut, State::Incomplete]);
}

#[test]
fn a_broken_arena_is_reported_with_its_line_and_skipped_and_a_save_keeps_it() {
    let text = SAMPLE.replace("arenas {\n", "arenas {\n  first {}\n");
    for (good, bad, line, cause) in [
        ("\"SOUTH\"", "UP", 8, "`UP` is not a heading"),
        ("\"SOUTH\"", "\"SOUTH", 8, "a quote is not closed"),
        ("\"SOUTH\"", "", 8, "a value is missing"),
        ("\"SOUTH\"", "[SOUTH,\nEAST]", 8, "takes one word"),
        ("\"SOUTH\"", "[SOUTH", 8, "takes one word"),
        ("\"SOUTH\"", "${way}", 8, "substitutions"),
        ("heading =", "heading", 8, "expected `=`"),
        ("heading =", "=", 8, "expected a key"),
        ("heading =", "include", 8, "`include` is not supported"),
        ("false", "maybe", 11, "neither true nor false"),
        ("x = 5,", "x = five,", 12, "`five` is not a whole number"),
        ("x = 5,", "x = 5.5,", 12, "not a whole number"),
        ("x = 5,", "x = 30000001,", 12, "limit"),
        ("x = 5,", "x = 5", 12, "expected a comma"),
        ("x = 5,", "x = \"5,", 12, "a quote is not closed"),
        ("x = 5,", "", 12, "`start` has no x"),
        ("{ x = 5, y = 90, z = 3 }", "= 5", 12, "write `start {"),
        ("z = 3 }", "z = 3", 12, "never closed"),
        ("z = 3 }", "z = 3 }}", 12, "closes nothing"),
        ("start {", "start", 12, "closes nothing"),
        ("z = 90 }\n  }", "z = 90 }", 6, "never closed"),
        ("cloud-1", "\"cloud 1\"", 6, "cannot be a name"),
        ("cloud-1", "cloud one", 6, "cannot be a name"),
    ] {
        let text = text.replacen(good, bad, 1);
        let file = read(&text);
        assert_eq!(names(&file), ["first", "bare"], "{text}");
        let [problem] = file.problems() else { panic!("{:?}", file.problems()) };
        assert!(problem.line == line && problem.to_string().contains(cause), "{bad}: {problem}");

        let file = file.with(&shut("new", "end"), &CONFIG).unwrap();
        let file =
            file.with(&Arena { heading: Some(Heading::East), ..shut("first", "end") }, &CONFIG);
        let file = file.unwrap().without(&"bare".parse().unwrap(), &CONFIG).unwrap();
        assert_eq!(names(&file), ["first", "new"]);
        assert!(
            file.text().contains(&text[text.find("{}").unwrap() + 2..text.find("  bare").unwrap()])
        );
    }
}

#[test]
fn what_is_only_odd_is_reported_and_loads() {
    let text = SAMPLE.replace("\"wool\"", "silk\n    note { by = [Ann, Bob] }");
    let file = read(text.trim_end().trim_end_matches('}'));
    assert_eq!(names(&file), ["cloud-1", "bare"]);
    let lines = Vec::from_iter(file.problems().iter().map(|it| (it.line, it.skipped.is_some())));
    assert_eq!(lines, [(4, false), (9, false), (10, false)]);
}

#[test]
fn a_change_touches_only_its_own_words() {
    let [mut cloud, _] = sample();
    cloud.edit(|it| (it.heading, it.start) = (Some(Heading::East), Some([6, 90, 3].into())));
    let expected = STYLES[1].replace("south", "\"EAST\"").replace("x: 5", "x: 6");
    let expected = expected.replace("90.0", "90").replace("\"3\"", "3");
    assert_eq!(read(STYLES[1]).with(&cloud, &CONFIG).unwrap().text(), expected);
}

#[test]
fn no_slip_of_the_fingers_panics_or_spoils_another_arena() {
    let before = read(SAMPLE);
    let inside = SAMPLE.find("world").unwrap()..SAMPLE.find("  }\n  bare").unwrap();
    for (text, is_sample) in STYLES.into_iter().zip([true, false, false]) {
        for (at, letter) in text.char_indices() {
            for slip in ["", "{", "}", "[", "]", "\"", "\n", "=", ".", "#", "é", "${"] {
                let text = [&text[..at], slip, &text[at + letter.len_utf8()..]].concat();
                let Ok(file) = ArenaFile::parse(text, &CONFIG) else { continue };
                // A brace at the start of a line says, as well as any can, that something ends there.
                if is_sample && inside.contains(&at) && !letter.is_whitespace() && slip != "\n" {
                    assert_eq!(file.arenas().last(), before.arenas().last(), "{}", file.text());
                }
                for arena in [shut("bare", "end"), shut("new", "end")] {
                    let saved = file.with(&arena, &CONFIG);
                    assert!(saved.ok().is_none_or(|it| it.get(&arena.name) == Some(&arena)));
                }
            }
        }
    }
    assert_eq!(read(&format!("arenas {{ a {}", "{ b ".repeat(100_000))).arenas(), []);
}

fn any_arena() -> impl Strategy<Value = Arena> {
    let position = || proptest::option::of([-99..99, -99..99, -99..99].prop_map(BlockPos::from));
    let name = proptest::sample::select(&["cloud-1", "bare", "7", "true"][..]);
    let world = proptest::sample::select(&["overworld", "end", "mod:deep/caves"][..]);
    let heading = proptest::option::of(proptest::sample::select(&Heading::ALL[..]));
    (name, world, heading, position(), [position(), position()], any::<[bool; 2]>()).prop_map(
        |(name, world, heading, start, corners, [enabled, has_theme])| {
            let theme = has_theme.then(|| "glow".parse().unwrap());
            Arena { heading, start, corners, enabled, theme, ..shut(name, world) }
        },
    )
}

proptest! {
    #![proptest_config(crate::cases(300))]

    #[test]
    fn any_changes_to_any_style_leave_hocon_that_says_them(
        style in 0..STYLES.len(),
        changes in proptest::collection::vec((any_arena(), 0..5), 1..6),
    ) {
        let mut file = read(STYLES[style]);
        for (arena, deed) in changes {
            let changed = match deed {
                0 => file.without(&arena.name, &CONFIG),
                _ => file.with(&arena, &CONFIG),
            };
            prop_assert!(changed.is_ok(), "{arena:?} in {}", file.text());
            file = changed.unwrap();
        }
        let text = file.text();
        prop_assert!(file.problems().is_empty(), "{text}");
        prop_assert!(!text.contains('\r') || !text.replace("\r\n", "").contains('\n'));
        let other = hocon::parse(text);
        prop_assert!(other.is_ok(), "{other:?} in {text}");
        let other = other.unwrap();
        for arena in file.arenas() {
            let get = |key: &str| other.get_string_option(&format!("arenas.{}.{key}", arena.name));
            prop_assert_eq!(get("heading").map(|it| it.to_uppercase()), arena.value(Piece::Heading));
            for piece in [Piece::Start, Piece::CornerOne, Piece::CornerTwo] {
                let axes = ["x", "y", "z"].map(|axis| get(&format!("{}.{axis}", piece.key())));
                let axes = Option::<Vec<_>>::from_iter(axes).map(|it| it.join(",").replace(".0", ""));
                prop_assert_eq!(axes, arena.value(piece), "{}", text);
            }
        }
    }
}

#[test]
fn a_missing_brace_does_not_spoil_a_whole_file_without_indentation() {
    let text = "arenas {\na {\nheading = EAST\n}\nb { heading = WEST\nc {\nheading = NORTH\n}\n}";
    let file = ArenaFile::parse(text.into(), &Default::default()).unwrap();
    assert_eq!(Vec::from_iter(file.arenas().iter().map(|it| it.name.as_str())), ["a", "c"]);
    let problems = file.problems().iter().map(|it| (it.line, it.skipped.as_deref()));
    assert_eq!(Vec::from_iter(problems), [(5, Some("b"))]);
}
