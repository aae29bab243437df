//! `chunkwright demo`.

use std::fs;
use std::path::Path;

use chunkwright_builder::counted;
use chunkwright_builder::{Name, Session};
use chunkwright_geom::Seed;
use chunkwright_render::{Angle, DrawOptions, Subject, View};
use chunkwright_terrain::NewWorld;
use chunkwright_world::{Access, DimensionId, World};

use crate::create::create;
use crate::monitor;
use crate::output::{Failure, Output, Verbosity};
use crate::runner::Runner;
use crate::script::lines_of;

const SCRIPT: &str = concat!(
    include_str!("../../../examples/demo.txt"),
    "\n",
    include_str!("../../../examples/scatter.txt")
);
const SITES: [(&str, &str); 5] = [
    ("boat.txt", include_str!("../../../examples/sites/boat.txt")),
    ("camp.txt", include_str!("../../../examples/sites/camp.txt")),
    ("structList.txt", include_str!("../../../examples/sites/structList.txt")),
    ("tower.txt", include_str!("../../../examples/sites/tower.txt")),
    ("well.txt", include_str!("../../../examples/sites/well.txt")),
];
const ARENAS: &str = include_str!("../../../examples/arenas.conf");
/// The script's positions are chosen for this land.
const WORLD: NewWorld = NewWorld { radius: 4, seed: Seed::new(39), ..NewWorld::DEFAULT };

pub(crate) fn demo(dir: &Path, output: &mut Output) -> Result<(), Failure> {
    // The script marks the world as the demo's. Such a world is built on again and not replaced,
    // since someone may have played in it.
    let (own_folder, plan) = (dir.join("chunkwright"), WORLD);
    let script = own_folder.join("demo.txt");
    if !script.is_file() {
        create(plan, dir, output)?;
        let sites = own_folder.join("sites");
        let save = |(name, text)| fs::write(sites.join(name), text);
        fs::create_dir_all(&sites)
            .and_then(|()| SITES.into_iter().try_for_each(save))
            .and_then(|()| fs::write(own_folder.join("arenas.conf"), ARENAS))
            .and_then(|()| fs::write(&script, SCRIPT))
            .map_err(|error| {
                Failure::new(format!("cannot write {}: {error}", own_folder.display()))
            })?;
    }
    let editor = chunkwright::config::open(dir, Access::Write)?;
    let session =
        Session::new(Name::console(), editor.world(), DimensionId::overworld(), plan.seed)?;
    let (before, after) = (dir.join("before.png"), dir.join("after.png"));
    if !before.exists() {
        draw(editor.world(), &before)?;
    }
    let mut runner = Runner { editor, session };
    let edits = run_steps(&mut runner, output)?;
    draw(runner.editor.world(), &after)?;

    let program = std::env::args_os().next().unwrap_or("chunkwright".into());
    let (program, world) = (quoted(program.as_ref()), quoted(dir));
    output.line(&format!(
        "\nBuilt a tower, two houses and some sites in the hills, in {}. The script is in {}.\n\n\
         Pictures:    {} and {}\n\
         Undo it:     {program} edit {world} \"//undo {edits}\"\n\
         Build on:    {program} edit {world}\n\
         Parkour:     {program} serve {world}, join localhost in the game, and type /parkour\n\
         Play in it:  copy {world} into the game's saves folder, and open it with {} or later\n\n\
         See it in 3D, and edit it with the mouse:  {program} open {world}",
        counted(edits as u64, "edit"),
        script.display(),
        before.display(),
        after.display(),
        plan.version,
    ));
    Ok(())
}

/// Runs each paragraph of the script that has commands, under its comment. Gives the count of edits.
fn run_steps(runner: &mut Runner, output: &mut Output) -> Result<usize, Failure> {
    let script = Vec::from_iter(SCRIPT.lines());
    let (lines, mut edits) = (lines_of("demo.txt", SCRIPT), 0);
    output.verbosity = Verbosity::Warnings;
    for (step, commands) in (1..).zip(lines.chunk_by(|a, b| a.number + 1 == b.number)) {
        let caption = script[commands[0].number - 2].trim_start_matches("# ");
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
