//! Commands: selecting chunks.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Selecting chunks", commands: vec![] }
}
