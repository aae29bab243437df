//! Permissions, budgets, passwords and whose history is whose, without a server.

mod zones;

use std::fs;

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_builder::{
    LoginThrottle, Mode, Privileges, Reply, Request, Session, SessionsConfig,
};
use chunkwright_edit::Editor;
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{Access, DimensionId, Progress};

use crate::support::{World, message};

const ANN: &str = "00000000-0000-0000-0000-00000000000a";
const BOB: &str = "00000000-0000-0000-0000-00000000000b";
const CORNERS: [&str; 2] = ["//pos1 0,0,0", "//pos2 1,1,1"];

fn config(text: &str) -> SessionsConfig {
    toml::from_str::<Config>(text).unwrap().sessions
}

/// A player's session, as a server would set it up.
struct Player<'a>(Session, &'a Editor);

impl<'a> Player<'a> {
    fn join(editor: &'a Editor, name: &str, uuid: &str, privileges: Privileges) -> Self {
        let (world, uuid) = (editor.world(), uuid.parse().unwrap());
        let session = Session::new(name.parse().unwrap(), world, DimensionId::overworld(), Seed(0));
        let mut session =
            session.unwrap().of_player(&uuid, world, LoginThrottle::default()).unwrap();
        session.prepare_for_command(privileges, session.place().clone(), None);
        Self(session, editor)
    }

    fn operator(editor: &'a Editor, name: &str, uuid: &str) -> Self {
        Self::join(editor, name, uuid, config("").privileges(name, uuid, true, false))
    }

    fn run(&mut self, line: &str) -> Result<String, String> {
        self.reply(line).map(|reply| reply.message)
    }

    fn reply(&mut self, line: &str) -> Result<Reply, String> {
        let invocation = registry().parse(line, self.1.world().version()).unwrap();
        let reply = self.0.run(invocation, self.1, &Progress::default());
        self.1.save().unwrap();
        reply.map_err(|error| error.to_string())
    }

    #[track_caller]
    fn does(&mut self, lines: &[&str]) -> String {
        lines.iter().map(|line| self.run(line).unwrap()).collect()
    }

    #[track_caller]
    fn fails(&mut self, line: &str, cause: &str) {
        let error = self.run(line).unwrap_err();
        assert!(error.contains(cause), "`{line}` gave: {error}");
    }
}

fn open(world: &World) -> Editor {
    chunkwright::__program::config::open(world.path(), Access::Write).unwrap()
}

#[test]
fn the_last_node_that_covers_a_permission_decides() {
    let config = config(&format!(
        "[sessions.groups.default]\npermissions = ['selection.*', 'chunkwright.fill']\n\
         [sessions.groups.crew]\npermissions = ['Chunkwright.Region.*', '-selection.mould']\n\
         [sessions.players.ANN]\ngroups = ['crew']\npermissions = ['-region.set']\n\
         [sessions.players.{BOB}]\npermissions = ['*', '-region.*']"
    ));
    let nodes = ["selection.pos", "selection.mould", "fill.recursive", "region.set", "region.line"];
    for (name, uuid, is_operator, wanted) in [
        ("Cy", "", false, [true, true, false, false, false]),
        ("Ann", ANN, false, [true, false, false, false, true]),
        ("Bob", BOB, false, [true, true, true, false, false]),
        ("Bob", BOB, true, [true; 5]),
    ] {
        let held = config.privileges(name, uuid, is_operator, false).permissions;
        assert_eq!(nodes.map(|it| held.allows(&format!("chunkwright.{it}"))), wanted, "{name}");
    }
    assert!(
        !config.privileges("Cy", "", false, false).permissions.allows("chunkwright.selections")
    );
}

#[test]
fn under_a_lock_only_the_node_itself_opens_a_session_on_joining() {
    let players = "players.ann.permissions = ['*']\n\
                   players.bob.permissions = ['session.implicit', '*']";
    for (lock, others) in
        [("none", Mode::Implicit), ("own", Mode::Closed), ("global", Mode::Closed)]
    {
        let config = config(&format!("[sessions]\nlock = '{lock}'\n{players}"));
        let modes = [("ann", false), ("cy", true), ("bob", false), ("cy", false)]
            .map(|(name, is_operator)| config.privileges(name, "", is_operator, false).mode);
        assert_eq!(modes, [others, others, Mode::Implicit, Mode::Closed], "{lock}");
    }
}

#[test]
fn mistakes_in_the_config_are_named() {
    for (text, cause) in [
        ("players.ann.groups = ['crow']", "crow"),
        ("groups.a.permissions = ['region.*.set']", "region.*.set"),
        ("groups.a.max-block = 1", "max-block"),
        ("lock = 'sudo'", "global"),
    ] {
        let error = toml::from_str::<Config>(&format!("[sessions]\n{text}")).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_config_in_the_docs_does_what_it_says() {
    let config = config(&crate::docs::blocks("docs/reference/sessions.md", "toml")[0].join("\n"));
    let [ann, operator] =
        [false, true].map(|is_operator| config.privileges("Ann", ANN, is_operator, false));
    let nodes = ["region.set", "others.history", "schematic.delete"];
    let held = nodes.map(|it| ann.permissions.allows(&format!("chunkwright.{it}")));
    assert_eq!((ann.mode, held), (Mode::Implicit, [true, false, false]));
    assert_eq!([ann, operator].map(|it| it.budget.max_blocks), [Some(1_000_000), Some(50_000_000)]);
}

#[test]
fn a_visitor_is_offered_only_what_changes_nothing() {
    let visitor = config("").privileges("cy", "", false, false);
    let allowed =
        registry().commands().filter(|it| it.is_allowed_for(&visitor)).map(|it| it.name());
    let (games, others): (Vec<_>, Vec<_>) = allowed.partition(|it| it.starts_with("/parkour"));
    assert_eq!(games.len(), 10, "{games:?}");
    assert_eq!(
        others,
        [
            "/plot home",
            "/plot visit",
            "/plot list",
            "/plot info",
            "//sandbox leave",
            "//sandbox list",
            "//help",
            "//help masks",
            "//help patterns",
            "//help expressions",
            "//help selections",
            "//status",
            "//cancel",
            "/worldedit version",
            "/worldedit help",
            "/spawn",
            "/warp",
            "/warps",
            "/nightvision",
            "/ptime",
            "/list",
            "/msg"
        ]
    );
    let version = chunkwright_blocks::DataVersion::NEWEST;
    let offered = |line| registry().complete(&visitor, line, version, &Default::default());
    assert_eq!(offered("//s").candidates, ["sandbox", "spawn", "status"]);
    assert!(offered("//set sto").candidates.is_empty());
}

#[test]
fn permissions_budgets_and_folders_hold_inside_other_commands_too() {
    let config = config(
        "[sessions.groups.default]\npermissions = ['*', '-region.walls', '-others.*']\n\
         max-blocks = 8\nclips-size = 1\nhistory-size = 1",
    );
    let world = World::flat();
    world.configure("history.keep-days = 0");
    let editor = open(&world);
    let mut ann = Player::join(&editor, "Ann", ANN, config.privileges("Ann", ANN, false, false));
    ann.does(&CORNERS);
    ann.fails("//at 0,0,0 //at 1,1,1 //walls stone", "chunkwright.region.walls");
    for line in ["//undo 1 console", "//redo bob", "//at 0,0,0 //history bob"] {
        ann.fails(line, "chunkwright.others.history");
    }
    assert!(ann.does(&["//set stone", "//set sand", "//history ann"]).contains("1 edit to undo"));
    ann.fails("//copy", "your budget is 1 B");
    ann.fails("//sel save plot", "your budget is 1 B");
    ann.does(&["//pos2 2,1,1", "//limit -1"]);
    ann.fails("//set glass", "budget of 8");
    assert_eq!(world.overworld().block([0, 0, 0]), "minecraft:sand");

    let outside = world.path().join("out.png");
    for line in ["//render ../out.png", &format!("//render '{}'", outside.display())] {
        ann.fails(line, "cannot be a file's name");
    }
    ann.fails("/schematic load ../../level.dat", "cannot be a file's name");
    ann.fails("//image ../../icon.png", "cannot be a file's name");
    ann.does(&["//render in.png"]);
    assert!(world.path().join("chunkwright/pictures/in.png").is_file() && !outside.exists());
}

#[test]
fn history_and_clips_follow_the_uuid_through_renames() {
    let world = World::flat();
    world.edit(&[&["--session=ann"], &CORNERS[..], &["//set stone", "//copy"]].concat());
    world.edit(&[&CORNERS[..], &["//set sand"]].concat());
    let editor = open(&world);
    // A new player takes over the shell session of their name.
    assert!(Player::operator(&editor, "Ann", ANN).does(&["//history"]).contains("//set stone"));
    let mut bea = Player::operator(&editor, "Bea", ANN);
    assert!(bea.does(&["//history", "//paste"]).contains("//set stone"));
    for name in ["Ann", "console"] {
        let mut other = Player::operator(&editor, name, BOB);
        assert!(other.does(&["//history"]).contains("0 edits to undo"));
        other.fails("//paste", "the clipboard is empty");
    }
    for name in ["bea", "ann", "console", "00000000-0000-0000-0000-00000000000c"] {
        bea.fails(&format!("//minion create {name}"), "no minion can have");
    }
    drop(editor);
    for (name, edits) in
        [("BEA", "2 edits"), (ANN, "2 edits"), (BOB, "0 edits"), ("console", "1 edit")]
    {
        let history = world.last(&[&format!("--session={name}"), "//history"]);
        assert!(message(&history).contains(&format!("{edits} to undo")), "{history}");
    }
}

#[test]
fn a_players_minion_takes_no_name_that_another_has_worked_under() {
    let world = World::flat();
    world.edit(&[&["--session=roads"], &CORNERS[..], &["//set stone"]].concat());
    let editor = open(&world);
    let [mut ann, mut bob] =
        [("Ann", ANN), ("Bob", BOB)].map(|(name, uuid)| Player::operator(&editor, name, uuid));
    ann.fails("//minion create roads", "another builder's");
    ann.does(&["//minion create digger", "//minion create digger"]);
    bob.fails("//minion create digger", "another builder's");
}

#[test]
fn files_of_the_first_format_are_read_and_newer_ones_refused() {
    let world = World::flat();
    world.edit(&[&["--session=ann"], &CORNERS[..], &["//set stone"]].concat());
    let path = world.path().join("chunkwright/builders.json");
    let player = format!(r#""{ANN}": {{"name": "bea", "key": "ann"}}"#);
    let sample = format!(r#"{{"version": 1, "players": {{{player}}}, "minions": {{"m": "ann"}}}}"#);
    fs::write(&path, sample).unwrap();
    assert_eq!(world.last(&["--session=bea", "//undo"])["changed"], 8);
    for (json, cause) in [(r#"{"version": 2}"#, "newer Chunkwright"), ("{", "damaged")] {
        fs::write(&path, json).unwrap();
        world.run("edit", &["--session=bea", "//redo"]).fails(1, &["builders.json", cause]);
    }
}

#[test]
fn a_password_in_the_first_format_opens_a_session() {
    /// Of `tulip`, by the reference implementation of Argon2.
    const HASH: &str = "$argon2id$v=19$m=19456,t=2,p=1$KsAJniKWPeCn76xCpFh3jA$jcOa7CWKaKv4IkHeI0jOu9iC6Puc9qyXF54BtDqR/50";
    let world = World::flat();
    let sample = format!(r#"{{"version": 1, "global": null, "players": {{"ann": "{HASH}"}}}}"#);
    fs::write(world.path().join("chunkwright/passwords.json"), sample).unwrap();
    let editor = open(&world);
    let privileges = config("sessions.lock = 'own'").privileges("Ann", ANN, true, false);
    let mut ann = Player::join(&editor, "Ann", ANN, privileges);
    assert!(matches!(ann.reply("//session start tulip").unwrap().request, Some(Request::Open)));
}

#[test]
fn a_password_is_kept_only_as_a_hash_and_changed_only_from_an_open_session() {
    let world = World::flat();
    let editor = open(&world);
    let privileges = config("sessions.lock = 'own'").privileges("Ann", ANN, true, false);
    let mut ann = Player::join(&editor, "Ann", ANN, privileges);
    ann.fails("//session start -x", "no password is set");
    ann.does(&["//session password -x  --tulip"]);
    ann.fails("//session password other", "open your session first");
    for line in ["//pos1", "//minion create m", "//session reset ann", "//session global x"] {
        ann.fails(line, "needs a builder session");
    }
    ann.fails("//session start", "locked");
    let reply = ann.reply("//session start -x --tulip").unwrap();
    assert!(matches!(reply.request, Some(Request::Open)));
    let stored = fs::read_to_string(world.path().join("chunkwright/passwords.json")).unwrap();
    let stored: serde_json::Value = serde_json::from_str(&stored).unwrap();
    assert!(stored["players"]["ann"].as_str().unwrap().starts_with("$argon2id$"));
    assert!(stored["version"] == 1 && !stored.to_string().contains("tulip"));
}

#[test]
fn an_outline_lies_on_the_border_of_the_selection_near_the_viewer() {
    let world = World::flat();
    let editor = open(&world);
    let mut ann = Player::operator(&editor, "Ann", ANN);
    let mut points = |lines: &[&str]| {
        ann.does(lines);
        ann.0.outline().near(BlockPos::new(0, 0, 0), 1000)
    };
    let edges = points(&CORNERS);
    assert_eq!(edges.len(), 12 * 3);
    assert!(edges.iter().all(|it| it.iter().filter(|&&c| c == 0.0 || c == 2.0).count() >= 2));
    assert_eq!(points(&["//pos2 29000000,200,29000000"]).len(), 3 * 65);
    let rim = points(&["//at 0,0,0 //ellipsoid 9"]);
    let radius = |it: &[f64; 3]| it.iter().map(|c| (c - 0.5).powi(2)).sum::<f64>().sqrt();
    assert!(rim.len() > 100 && rim.iter().all(|it| (8.4..9.5).contains(&radius(it))));
    assert!(points(&["//drawsel"]).is_empty());
    assert!(points(&["//drawsel false"]).is_empty());
    assert!(!points(&["//drawsel on"]).is_empty());
}

#[test]
fn the_shell_refuses_what_needs_a_server() {
    World::flat().run("edit", &["//wand"]).fails(1, &["only on a server"]);
}
