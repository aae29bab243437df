//! Bad input gets an error that names the cause and points at it, and changes nothing.

use std::fs;

use chunkwright_testkit::{TempDir, files};

use crate::support::{Run, World, chunkwright};

#[test]
fn a_wrong_command_is_pointed_at_before_anything_runs() {
    let world = World::flat();
    let before = world.snapshot();
    for (command, word, says) in [
        ("//ste stone", "//ste", "did you mean `//set`?"),
        ("//xyzzy", "//xyzzy", "`//help` lists"),
        ("//set dirt,stoen", "stoen", "did you mean `stone`?"),
        ("//set oak_log[axis=w]", "w", "x, y, z"),
        ("//set oak_log[axis=x", "[", "never closed"),
        ("//set stone{a:1}", "{a:1}", "no block entity"),
        ("//set -1%stone", "-1", "not a number"),
        ("//set nan%stone", "nan", "not a number"),
        ("//set 0%stone", "0%stone", "weight"),
        ("//count #angel[0d][9d]", "#angel[0d][9d]", "did you mean `#angle[`?"),
        ("//count #angle[40][90]", "40", "degrees have a `d`"),
        ("//count #y[9][1]", "#y[9][1]", "`[min]` of `#y` is above its `[max]`"),
        ("//count #near[water]", "#near[water]", "needs its `[radius]`"),
        ("//count #near[water][17]", "17", "it is written `#near[mask][radius]`"),
        ("//count #near[watr][1]", "watr", "did you mean `water`?"),
        ("//count #y[1][2][3]", "[3]", "it is written `#y[min][max]`"),
        ("//set #simplex[stone,dirt]", "stone,dirt", "it is written `#simplex[scale][list]`"),
        ("//set #gradient[stone,dirt][sideways]", "sideways", "the axes are up, down"),
        ("//set #color[1][2][256]", "256", "from 0 to 255"),
        ("//set #blend[air][stone]", "air", "the colour of `air` is not known"),
        ("//swap oak spruse", "spruse", "did you mean `spruce`?"),
        ("//tp 0,0,0 east", "east", "from -360 to 360"),
        ("x", "x", "`//help` lists"),
        ("//set #repeat[0*stone]", "0", "whole number"),
        ("//set #repaet[stone]", "#repaet[stone]", "did you mean `#repeat[`?"),
        ("//set stone dirt", "dirt", "usage: //set <changer>"),
        ("//set stone --sle a", "--sle", "did you mean `--sel`?"),
        ("//set stone --sel", "--sel", "needs a <name>"),
        ("//set stone --sel a --sel=b", "--sel=b", "twice"),
        ("//distr -dx", "-dx", "no flag `-x`"),
        ("//replace stoen dirt", "stoen", "no block"),
        ("//pos1 1,2", "1,2", "3 coordinates"),
        ("//pos1 1 two 3", "two", "not a coordinate"),
        ("//pos1 0,0,30000001", "30000001", "30000000"),
        ("//pos1 0,inf,0", "inf", "30000000"),
        ("//cuboid gorw 1 1 1", "gorw", "did you mean `grow`?"),
        ("//cuboid grow 1 2 3 4", "1 2 3 4", "<+x> [-x] <+y> [-y] <+z> [-z]"),
        ("//cuboid grow -1 2 3", "-1 2 3", "<+x> [-x]"),
        ("//sel wrold", "wrold", "did you mean `world`?"),
        ("//undo 0", "0", "whole number from 1"),
        ("//undo 1 ../ann", "../ann", "cannot be a name"),
        ("//tp 0,0,0 0 91", "91", "from -90 to 90"),
        ("//at 0,0,0 set stoen", "stoen", "no block"),
        ("//help stting", "stting", "no command"),
    ] {
        let run = world.run("edit", &["sel world", "set sand", command]).fails(1, &[says]);
        assert_eq!(run.stdout, "");
        assert_eq!(underlined(&run.stderr), word, "{}", run.stderr);
    }
    before.assert_same(&world.snapshot());
}

/// The text above the carets.
pub(crate) fn underlined(report: &str) -> &str {
    let lines: Vec<_> = report.lines().collect();
    let pair = lines.windows(2).find(|pair| pair[1].contains('^')).unwrap();
    &pair[0][pair[1].find('^').unwrap()..=pair[1].rfind('^').unwrap()]
}

#[test]
fn what_is_missing_or_past_a_limit_is_named() {
    let world = World::flat();
    for (commands, says) in [
        (&["set"][..], "<changer> is missing"),
        (&[" "], "empty"),
        (&["//pos1", "//set", "stone", "//undo"], "write \"//set stone\""),
        (&["//undo", "2"], "write \"//undo 2\""),
        (&["sel world", "walls stone --padding 2"], "4096 blocks a side"),
        (&["cuboid"], "shoot, grow"),
        (&["set stone"], "`//pos1`"),
        (&["pos1", "set stone"], "lacks `//pos2`"),
        (&["set stone"], "not kept from an earlier run"),
        (&["pos2", "set stone"], "not kept from an earlier run"),
        (&["script.txt"], "write `-f \"script.txt\"`"),
        (&["sel world --sel roof", "size --sel rof"], "did you mean `roof`?"),
        (&["tp 30000000,0,0", "pos1 ~1,~,~"], "30000000"),
        (&["sel world", "cuboid grow 1 0 0"], "30000000"),
        (&[&format!("set chest{}", "{a:".repeat(65))], "64 levels"),
        (&[&format!("{}size", "at 0,0,0 ".repeat(65))], "64 levels"),
    ] {
        world.run("edit", commands).fails(1, &[says]);
    }
    // Windows allows no argument this long.
    let script = world.path().join("long.txt");
    fs::write(&script, "x".repeat(32_768)).unwrap();
    world.run("edit", &["-f", script.to_str().unwrap()]).fails(1, &["32767"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let world = World::flat();
    for (subcommand, arguments, says) in [
        ("edit", &["--threads", "0"][..], "--threads"),
        ("edit", &["--seed", "x"], "--seed"),
        ("edit", &["--session", "../ann"], "cannot be a name"),
        ("edit", &["-f", "a.txt", "size"], "--file"),
        ("edit", &["--dryrun"], "--dry-run"),
        ("new", &["--radius", "0"], "--radius"),
        ("new", &["--terrain", "moon"], "flat"),
        ("new", &["--game-version", "1.99"], "1.99"),
        ("eidt", &[], "edit"),
    ] {
        world.run(subcommand, arguments).fails(2, &[says]);
    }
}

#[test]
fn a_folder_that_is_no_world_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    for subcommand in ["edit", "info", "check"] {
        let run = Run::of(chunkwright().args([subcommand, "--json"]).arg(folder.path()));
        assert_eq!(run.fails(1, &["level.dat", "region"]).json()[0]["ok"], false);
        Run::of(chunkwright().arg(subcommand).arg(folder.path().join("lost"))).fails(1, &["lost"]);
    }
    assert!(files(folder.path()).is_empty());
}

#[test]
fn a_wrong_config_is_named_with_its_key() {
    let world = World::flat();
    for (config, key) in [
        ("[histroy]", "histroy"),
        ("[history]\nmax_size = 1", "max_size"),
        ("[history]\nkeep-days = \"many\"", "keep-days"),
    ] {
        world.configure(config);
        world.run("edit", &["history"]).fails(1, &["config.toml", key]);
    }
}

#[test]
fn a_wrong_config_does_not_show_the_password_of_the_database() {
    let world = World::flat();
    for (config, cause) in [
        ("[database]\nurl = 'postgre://ann:hunter2@127.0.0.1/db'", "line 2: `database.url` must"),
        ("[database]\nurl = 'ann:hunter2@127.0.0.1/db'", "line 2: `database.url` must"),
        ("[database]\nurl = 'postgres://ann:hunter2@127.0.0.1/db", "line 2"),
        ("[database]\nuri = 'postgres://ann:hunter2@127.0.0.1/db'", "unknown field `uri`"),
        ("database = 'postgres://ann:hunter2@127.0.0.1/db'", "line 1"),
    ] {
        world.configure(config);
        let run = world.run("edit", &["history"]);
        assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
        run.fails(1, &["config.toml", cause]);
    }
}
