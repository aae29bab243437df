//! Commands: data, settings and players.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Data, settings and players", commands: vec![] }
}
