//! Commands that read backups and other worlds, and that write them.

mod export;
mod import;
mod restore;
mod snapshot;
mod source;

pub use export::export_world;
pub(super) use source::open_source;

use crate::language::Group;

pub(super) fn group() -> Group {
    let commands = vec![
        snapshot::backup(),
        snapshot::list(),
        snapshot::choose(),
        snapshot::select(),
        snapshot::before(),
        snapshot::after(),
        restore::restore(),
        restore::diff(),
        import::import(),
        import::source_chunks(),
        export::export_chunks(),
        export::export(),
    ];
    Group { title: "Backups and other worlds", commands }
}
