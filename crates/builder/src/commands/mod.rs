//! The editor's commands: a file for each group, and in it a function for each command.
//!
//! To add a command, write its record and name it in its file's `group()`:
//!
//! - `Command::named` takes the name with its aliases, and the permission.
//! - `.summary(..)` says what it does; the list of commands shows the first sentence.
//! - `.edits()` marks one that changes the world, which it does through `Context::edit` alone.
//! - `.in_sandbox()` marks any other that `//sandbox` may run, such as one that reads blocks.
//! - `.never_atomic()` marks one that changes the world's files other than through the editor.
//! - `.only(..)` says who can run it, if that is not any open session.
//! - `.example(..)` is shown in the help. Tests run it, and undo it if the command edits.
//! - `.runs(arguments, handler)` takes arguments from `language::args`, of the kinds in
//!   `language::kind`. Those that several groups take are in `shared`.
//!
//! `region.rs` has short ones to follow.

mod adjust;
mod backups;
mod binding;
mod biome;
mod block_log;
mod brush;
mod building;
mod chunk_selection;
mod chunks;
mod clipboard;
mod compatibility;
mod cuboid;
mod entities;
mod expression;
mod find;
mod generation;
mod heightmap;
mod help;
mod history;
mod leftovers;
mod level;
mod light;
mod lookup;
mod materials;
mod minion;
mod mould;
mod navigation;
mod pictures;
mod placement;
pub(crate) mod planting;
mod plots;
mod prune;
mod region;
mod restrictions;
mod round;
mod sandbox;
mod saved_selections;
mod schematic;
mod sculpting;
mod selected_chunks;
mod selection;
mod server;
mod session;
mod settling;
mod shared;
mod site;
mod site_pack;
mod strokes;
mod terrain;
mod tools;
mod utility;
mod vanilla;
mod vertices;
mod wands;
mod zone;

pub use backups::export_world;
pub use clipboard::{LibraryEntry, LibraryKind};
pub use level::{OnlinePlayers, finding_row};
pub use minion::MinionCommand;
pub use pictures::picture_reply;
pub use prune::{Areas, pruning_group};
pub use sandbox::OTHERS_SANDBOXES;
pub use session::{go, pose, stand};
pub use settling::settled_origin;
pub use shared::player;
pub(crate) use strokes::stroke;

use crate::language::Group;

/// The commands that select, change and inspect blocks, in the order of the help.
pub fn editing_groups() -> Vec<Group> {
    vec![
        selection::group(),
        wands::group(),
        cuboid::group(),
        round::group(),
        vertices::group(),
        mould::group(),
        adjust::group(),
        region::group(),
        materials::group(),
        building::group(),
        generation::group(),
        expression::group(),
        biome::group(),
        restrictions::group(),
        clipboard::group(),
        schematic::group(),
        utility::group(),
        Group { title: "The game's commands", commands: vanilla::commands().into() },
        light::group(),
        pictures::group(),
        terrain::group(),
        sculpting::group(),
        heightmap::group(),
        planting::group(),
        site::group(),
        site_pack::group(),
        chunk_selection::group(),
        chunks::group(),
        backups::group(),
        find::group(),
        entities::group(),
        level::group(),
    ]
}

/// The commands for the builder's history, zones, sandboxes, session, tools and position.
pub fn session_groups() -> Vec<Group> {
    vec![
        history::group(),
        block_log::group(),
        zone::group(),
        plots::group(),
        leftovers::group(),
        sandbox::group(),
        session::group(),
        server::group(),
        minion::group(),
        binding::group(),
        brush::group(),
        tools::group(),
        navigation::group(),
        lookup::group(),
        compatibility::group(),
    ]
}
