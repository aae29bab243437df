//! Commands: whole chunks.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Whole chunks", commands: vec![] }
}
