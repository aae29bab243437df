//! The registry of commands, put together from each crate's groups.

use std::sync::LazyLock;

use chunkwright_arena::ArenaRegistry;
use chunkwright_builder::commands::{editing_groups, pruning_group, session_groups};
use chunkwright_builder::{Group, Names, Registry, Session};
use chunkwright_edit::Editor;
use chunkwright_hosting::commands::{hosting_group, parkour_group, travel_group};

/// In the order of the help and of the reference page.
static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut groups = editing_groups();
    groups.push(pruning_group(chunkwright_arena::areas));
    groups.extend([parkour_group(), chunkwright_arena::group()]);
    groups.extend(session_groups());
    groups.extend([travel_group(), hosting_group()]);
    if !cfg!(feature = "server") {
        let commands = groups.iter_mut().flat_map(|group| &mut group.commands);
        commands.filter(|it| it.needs_server()).for_each(|it| it.disable("server"));
    }
    groups
});

/// Every command. The shell knows the server's too, so that it can explain them.
pub fn registry() -> Registry {
    Registry::new(&GROUPS)
}

/// The names that completion offers to a session: its selections, and the world's zones and arenas.
pub fn names(session: &mut Session, editor: &Editor) -> Names {
    let selections = session.selection_names().cloned().collect();
    let zones = editor.zones().all().keys().cloned().collect();
    let (mut names, arenas) =
        (Names { selections, zones, ..Names::default() }, ArenaRegistry::of(session));
    // `/arena` says what is wrong with its files.
    let _ = arenas.load(editor.world());
    names.extensions.insert(arenas);
    names
}
