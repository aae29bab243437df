//! `chunkwright repair`.

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_builder::{CommandError, ErrorKind, Name, Session};
use chunkwright_geom::Seed;
use chunkwright_world::{Access, DimensionId, World};

use crate::cli::RepairOptions;
use crate::monitor;
use crate::output::{Failure, Output};

/// Runs `/repair` as the console, whose `//undo` then takes it back.
pub(crate) fn repair(options: &RepairOptions, output: &mut Output) -> Result<(), Failure> {
    let access = if options.dry_run { Access::Read } else { Access::Write };
    let world = World::open_damaged(&options.world, access)?;
    let editor = Config::of(&world)?.editor(world)?;
    output.warn(editor.take_notices());
    let (world, overworld) = (editor.world(), DimensionId::overworld());
    let mut session =
        Session::new(Name::console(), world, overworld, Seed::random())?.reaching_any_path();

    let mut line = String::from("/repair");
    line.extend(options.relist.then_some(" --relist"));
    if let Some(backup) = options.from.as_ref().map(|path| path.display().to_string()) {
        let quote = if backup.contains('"') { '\'' } else { '"' };
        line += &format!(" --from {quote}{backup}{quote}");
    }
    let invocation = registry().parse(&line, world.version())?;
    let mut reply = monitor::watch(|progress| session.run(invocation, &editor, progress))?;
    editor.save()?;
    output.warn(editor.take_notices());
    if reply.extra.get("unrepaired").and_then(|it| it.get(0)).is_some() {
        output.warn(std::mem::take(&mut reply.warnings));
        let message = format!("some damage is left\n{}", reply.message);
        return Err(Failure::from(CommandError::new(message).of_kind(ErrorKind::Data))
            .with_fields(reply.data()));
    }
    output.reply(reply);
    if options.dry_run && !options.json {
        output.line("This was a dry run: the world is as it was.");
    }
    Ok(())
}
