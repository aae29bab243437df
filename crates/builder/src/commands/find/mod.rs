//! Commands: finding.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Finding", commands: vec![] }
}
