//! Commands: backups and other worlds.

use crate::language::Group;

pub(super) fn group() -> Group {
    Group { title: "Backups and other worlds", commands: vec![] }
}
