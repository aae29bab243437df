//! The command table: a file for each group, and in it a function for each command.
//!
//! To add a command, write its record and name it in its file's `group()`:
//!
//! - `Command::named` takes the name with its aliases, and the permission.
//! - `.summary(..)` says what it does; the list of commands shows the first sentence.
//! - `.edits()` marks one that changes the world, which it does through `Context::edit` alone.
//! - `.in_sandbox()` marks any other that `//sandbox` may run, such as one that reads blocks.
//! - `.only(..)` says who can run it, if that is not any open session.
//! - `.example(..)` is shown in the help. Tests run it, and undo it if the command edits.
//! - `.runs(arguments, handler)` takes arguments from `language::args`, of the kinds in
//!   `language::kind`. Those that several groups take are in `shared`.
//!
//! `region.rs` has short ones to follow.

mod adjust;
mod arena;
mod binding;
mod biome;
mod brush;
mod building;
mod clipboard;
mod cuboid;
mod expression;
mod generation;
mod history;
mod hosting;
mod leftovers;
mod light;
mod minion;
mod mould;
mod navigation;
mod parkour;
mod pictures;
mod region;
mod restrictions;
mod round;
mod sandbox;
mod schematic;
mod selection;
mod server;
mod session;
mod settling;
mod shared;
mod site;
mod terrain;
mod travel;
mod utility;
mod wands;
mod zone;

pub use arena::cleared;

use std::sync::LazyLock;

use chunkwright_blocks::DataVersion;

use crate::error::Result;
use crate::language::{Command, Group, Invocation, Names, Registry};
use crate::{Completions, Mode, Setup, Standing};

static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    vec![
        selection::group(),
        wands::group(),
        cuboid::group(),
        round::group(),
        mould::group(),
        adjust::group(),
        region::group(),
        building::group(),
        generation::group(),
        expression::group(),
        biome::group(),
        restrictions::group(),
        clipboard::group(),
        schematic::group(),
        utility::group(),
        light::group(),
        pictures::group(),
        terrain::group(),
        site::group(),
        parkour::group(),
        arena::group(),
        history::group(),
        zone::group(),
        leftovers::group(),
        sandbox::group(),
        session::group(),
        server::group(),
        minion::group(),
        binding::group(),
        brush::group(),
        navigation::group(),
        travel::group(),
        hosting::group(),
    ]
});

/// Every command.
pub fn commands() -> impl Iterator<Item = &'static Command> {
    Registry::new(&GROUPS).commands()
}

/// As [`Registry::parse`], with every command.
pub fn parse(line: &str, version: DataVersion) -> Result<Invocation> {
    Registry::new(&GROUPS).parse(line, version)
}

/// As [`complete_for`], in the shell.
pub fn complete(line: &str, version: DataVersion, names: &Names, parkour: &Setup) -> Completions {
    complete_for(&Standing::unlimited(Mode::Shell), line, version, names, parkour)
}

/// As [`Registry::complete`], with every command.
pub fn complete_for(
    standing: &Standing,
    line: &str,
    version: DataVersion,
    names: &Names,
    parkour: &Setup,
) -> Completions {
    Registry::new(&GROUPS).complete(standing, line, version, names, parkour)
}

/// The reference page of all commands, in Markdown.
pub fn reference() -> String {
    Registry::new(&GROUPS).reference()
}

#[cfg(test)]
mod tests {
    use chunkwright_blocks::DataVersion;

    /// A name or alias that hides another command's would show here.
    #[test]
    fn each_example_reaches_its_own_command() {
        for command in super::commands().filter(|command| !command.example().is_empty()) {
            // `//at x,y,z` only says where the rest of a line runs.
            let inner = |line: &'static str| Some(line.strip_prefix("//at ")?.split_once(' ')?.1);
            let lines =
                command.example().iter().flat_map(|&line| [Some(line), inner(line)]).flatten();
            let mut parsed = lines.filter_map(|line| crate::parse(line, DataVersion::NEWEST).ok());
            assert!(parsed.any(|line| std::ptr::eq(line.command(), command)), "{}", command.name());
        }
    }
}
