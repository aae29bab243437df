//! The registry of commands, put together from each crate's groups.

use std::sync::LazyLock;

use chunkwright_builder::commands::{editing_groups, session_groups};
use chunkwright_builder::{Group, Registry};
use chunkwright_server::commands::{hosting_group, parkour_group, travel_group};

/// In the order of the help and of the reference page.
static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let mut groups = editing_groups();
    groups.extend([parkour_group(), chunkwright_arena::group()]);
    groups.extend(session_groups());
    groups.extend([travel_group(), hosting_group()]);
    groups
});

/// Every command. The shell knows the server's too, so that it can explain them.
pub fn registry() -> Registry {
    Registry::new(&GROUPS)
}
