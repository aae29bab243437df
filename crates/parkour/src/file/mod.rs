//! `arenas.conf`, which people and commands both write.
//!
//! The text is the source of truth. A change is spliced into it, which preserves comments, layout,
//! unknown keys and invalid arenas.

mod read;
mod splice;
mod syntax;
mod tokens;

use std::fmt;

use chunkwright_geom::BlockPos;

use crate::{Arena, Config, Id, Piece};

const NAME: &str = "arenas.conf";
const VERSION: u32 = 1;
const ARENAS: &str = "arenas";
const AXES: [&str; 3] = ["x", "y", "z"];
const NEW_FILE: &str = "\
# Parkour arenas. After a change by hand, a running server needs `/arena reload`.
version = 1

arenas {
}
";

/// The text of an `arenas.conf`, and the arenas parsed from it.
#[derive(Clone, Debug, Default)]
pub struct ArenaFile {
    text: String,
    arenas: Vec<Arena>,
    problems: Vec<Problem>,
}

/// Something in the file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Its line, counted from 1.
    pub line: usize,
    /// The name of the arena that it makes unreadable, if any.
    pub skipped: Option<String>,
    cause: String,
}

/// Why the file as a whole cannot be read or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// Its `version` is not one that this release knows.
    #[error("{NAME} has the format version `{0}`, not {VERSION}; it may need a newer Chunkwright")]
    Version(String),
    /// The change was refused, because a syntax error in the file would have altered its meaning.
    #[error("{NAME} cannot be changed until its faults are mended by hand")]
    Tangled,
}

impl ArenaFile {
    /// The file's name.
    pub const NAME: &str = NAME;

    /// Reads a text. `config` says which difficulties and themes there are.
    pub fn parse(text: String, config: &Config) -> Result<Self, FileError> {
        let (arenas, problems) = read::read(&text, config)?;
        Ok(Self { text, arenas, problems })
    }

    /// The text, to be saved.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The arenas that can be read, in the file's order.
    pub fn arenas(&self) -> &[Arena] {
        &self.arenas
    }

    /// The arena of that name, if it can be read.
    pub fn get(&self, name: &Id) -> Option<&Arena> {
        self.arenas.iter().find(|arena| arena.name == *name)
    }

    /// The problems in the text, in the order of their lines.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A copy of the file in which this arena replaces the one of its name, or is appended.
    pub fn with(&self, arena: &Arena, config: &Config) -> Result<Self, FileError> {
        let mut text = if self.text.trim().is_empty() { NEW_FILE } else { &self.text }.to_owned();
        let mut expected = self.arenas.clone();
        match expected.iter_mut().find(|old| old.name == arena.name) {
            Some(old) => rewrite(&mut text, &std::mem::replace(old, arena.clone()), arena),
            None => {
                let line = |piece: Piece| {
                    Some(format!("  {} {}\n", piece.key(), value_text(arena, piece)?))
                };
                let lines = String::from_iter(Piece::ALL.into_iter().filter_map(line));
                splice::add(&mut text, &[ARENAS, arena.name.as_str()], &format!("{{\n{lines}}}"));
                expected.push(arena.clone());
            }
        }
        Self::checked(text, &expected, config)
    }

    /// The file without the arena of that name.
    pub fn without(&self, name: &Id, config: &Config) -> Result<Self, FileError> {
        let mut text = self.text.clone();
        splice::remove(&mut text, &[ARENAS, name.as_str()]);
        let others = self.arenas.iter().filter(|arena| arena.name != *name);
        Self::checked(text, &Vec::from_iter(others.cloned()), config)
    }

    fn checked(text: String, expected: &[Arena], config: &Config) -> Result<Self, FileError> {
        let file = Self::parse(text, config)?;
        if file.arenas == expected { Ok(file) } else { Err(FileError::Tangled) }
    }
}

/// Writes the pieces that differ.
fn rewrite(text: &mut String, old: &Arena, new: &Arena) {
    for piece in Piece::ALL.into_iter().filter(|&piece| old.value(piece) != new.value(piece)) {
        let path = [ARENAS, new.name.as_str(), piece.key()];
        match (old.position(piece).and(new.position(piece)), value_text(new, piece)) {
            (Some(position), _) => {
                for (axis, value) in AXES.into_iter().zip(position.to_array()) {
                    splice::set(text, &[&path[..], &[axis]].concat(), &value.to_string());
                }
            }
            (None, Some(value)) => match value.strip_prefix("= ") {
                Some(word) => splice::set(text, &path, word),
                None => splice::add(text, &path, &value),
            },
            (None, None) => splice::unset(text, &path),
        }
    }
}

/// The text that follows a piece's key in the file, or `None` if the piece is not set.
fn value_text(arena: &Arena, piece: Piece) -> Option<String> {
    match (piece, arena.position(piece)) {
        (_, Some(BlockPos { x, y, z })) => Some(format!("{{ x = {x}, y = {y}, z = {z} }}")),
        (Piece::Enabled, _) => Some(format!("= {}", arena.enabled)),
        _ => arena.value(piece).map(|word| format!("= {}", serde_json::Value::from(word))),
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{NAME}, line {}: ", self.line)?;
        if let Some(name) = &self.skipped {
            write!(f, "the arena `{name}` is skipped: ")?;
        }
        f.write_str(&self.cause)
    }
}
