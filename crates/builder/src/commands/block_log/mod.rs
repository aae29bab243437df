//! `/co`: looking up who changed what, and rolling it back, with CoreProtect's words.

mod lookup;
mod parameters;
mod rollback;
mod rows;

use crate::language::Group;

pub(super) fn group() -> Group {
    let mut commands = Vec::from(lookup::commands());
    commands.extend(rollback::commands());
    Group { title: "The block log", commands }
}
