//! `chunkwright demo`.

use std::path::Path;

use chunkwright_builder::counted;
use chunkwright_builder::{Name, Session};
use chunkwright_fs::Disk;
use chunkwright_geom::Seed;
use chunkwright_render::{Angle, DrawOptions, Subject, View};
use chunkwright_terrain::NewWorld;
use chunkwright_world::{Access, DimensionId, World};

use crate::create::create;
use crate::monitor;
use crate::output::{Failure, Output, Verbosity};
use crate::runner::Runner;
use crate::script::lines_of;

/// The script, in the world's own folder. It marks the world as the demo's.
const SCRIPT: &str = "demo.txt";
/// What the demo puts in the world's own folder. The script is last, so it implies the others.
const FILES: [(&str, &[u8]); 8] = [
    ("pictures/mountain.png", include_bytes!("../../../examples/mountain.png")),
    ("sites/boat.txt", include_bytes!("../../../examples/sites/boat.txt")),
    ("sites/camp.txt", include_bytes!("../../../examples/sites/camp.txt")),
    ("sites/structList.txt", include_bytes!("../../../examples/sites/structList.txt")),
    ("sites/tower.txt", include_bytes!("../../../examples/sites/tower.txt")),
    ("sites/well.txt", include_bytes!("../../../examples/sites/well.txt")),
    ("arenas.conf", include_bytes!("../../../examples/arenas.conf")),
    (SCRIPT, include_bytes!("../../../examples/demo.txt")),
];
/// The script's positions are chosen for this land.
const WORLD: NewWorld = NewWorld { radius: 6, seed: Seed::new(7), ..NewWorld::DEFAULT };

pub(crate) fn demo(dir: &Path, output: &mut Output) -> Result<(), Failure> {
    // A world of the demo's is never replaced, since someone may have played in it. It gets its own
    // script, because that of an earlier release was made for other land.
    let own_folder = dir.join("chunkwright");
    let script = own_folder.join(SCRIPT);
    if !script.is_file() {
        create(WORLD, dir, output)?;
        for (name, contents) in FILES {
            Disk::default().replace(&own_folder.join(name), contents)?;
        }
    }
    let editor = chunkwright::__program::config::open(dir, Access::Write)?;
    let (before, after) = (dir.join("before.png"), dir.join("after.png"));
    let standing = editor.history(Name::console().as_str()).undo.len();
    // A second run would settle the houses on the roofs of the first.
    let (edits, summary) = if standing > 0 && after.exists() {
        (standing, "The landscape is built already.".to_owned())
    } else {
        let session =
            Session::new(Name::console(), editor.world(), DimensionId::overworld(), WORLD.seed)?;
        if !before.exists() {
            draw(editor.world(), &before)?;
        }
        let mut runner = Runner { editor, session };
        let edits = run_steps(&mut runner, &Disk::read_text(&script)?.unwrap_or_default(), output)?;
        draw(runner.editor.world(), &after)?;
        (edits, format!("\nBuilt a landscape in {}.", counted(edits as u64, "edit")))
    };

    let program = std::env::args_os().next().unwrap_or("chunkwright".into());
    let (program, world) = (quoted(program.as_ref()), quoted(dir));
    output.line(&format!(
        "{summary} The script is in {}.\n\n\
         Pictures:    {} and {}\n\
         Undo it:     {program} edit {world} \"//undo {edits}\"\n\
         Build on:    {program} edit {world}\n\
         Parkour:     {program} serve {world}, join localhost in the game, and type /parkour\n\
         Play in it:  copy {world} into the game's saves folder, and open it with {} or later\n\n\
         See it in 3D, and edit it with the mouse:  {program} open {world}",
        script.display(),
        before.display(),
        after.display(),
        WORLD.version,
    ));
    Ok(())
}

/// Runs each paragraph of the script that has commands, under its comment. Gives the count of edits.
fn run_steps(runner: &mut Runner, text: &str, output: &mut Output) -> Result<usize, Failure> {
    let script = Vec::from_iter(text.lines());
    let (lines, mut edits) = (lines_of(SCRIPT, text), 0);
    output.verbosity = Verbosity::Warnings;
    for (step, commands) in (1..).zip(lines.chunk_by(|a, b| a.number + 1 == b.number)) {
        let caption = commands[0].number.checked_sub(2).and_then(|index| script.get(index));
        let caption = caption.map_or("", |line| line.trim_start_matches("# "));
        output.line(&format!("\n{step}. {caption}"));
        commands.iter().for_each(|command| output.line(&format!("     {}", command.text)));
        let totals = runner.run(commands, output)?;
        output.line(&format!("   Changed {}.", counted(totals.blocks, "block")));
        edits += totals.edits;
    }
    Ok(edits)
}

fn draw(world: &World, path: &Path) -> Result<(), Failure> {
    let subject = Subject { world, dimension: &DimensionId::overworld(), area: None };
    let options = DrawOptions { view: View::Iso(Angle::SouthEast), scale: Some(4), grid: false };
    let picture = monitor::watch(|progress| subject.draw(options, progress))?;
    Ok(picture.save(&path.to_string_lossy().parse()?)?)
}

/// Double quotes keep a path with spaces together in every shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
