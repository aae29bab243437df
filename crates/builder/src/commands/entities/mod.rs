//! Commands: entities.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Entities", commands: vec![] }
}
