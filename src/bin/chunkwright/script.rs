//! Reading commands from a file or from standard input.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use chunkwright_builder::{CommandError, ErrorKind, script_lines};

use crate::output::Line;

const SAVE_AS_UTF8: &str = "save it as UTF-8: in Notepad choose that encoding under Save As, and in \
    PowerShell write it with `Set-Content -Encoding utf8`, not with `>`";

/// An open script.
pub(crate) struct Script {
    /// What errors call it.
    pub name: String,
    pub reader: BufReader<Box<dyn Read + Send>>,
}

impl Script {
    /// Opens a file, or standard input if there is no path or it is `-`.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self, CommandError> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
            return Ok(Self {
                name: "<stdin>".into(),
                reader: BufReader::new(Box::new(io::stdin())),
            });
        };
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Self::unreadable(&name, &error))?;
        Ok(Self { name, reader: BufReader::new(Box::new(file)) })
    }

    /// Reads all of its commands.
    pub(crate) fn lines(self) -> Result<Vec<Line>, CommandError> {
        let text =
            io::read_to_string(self.reader).map_err(|it| Self::unreadable(&self.name, &it))?;
        Ok(lines_of(&self.name, &text))
    }

    /// The error for a script of that name which cannot be read.
    pub(crate) fn unreadable(name: &str, cause: &io::Error) -> CommandError {
        let error = CommandError::new(format!("cannot read the script {name}: {cause}"));
        match cause.kind() {
            io::ErrorKind::InvalidData => error.of_kind(ErrorKind::Data).help(SAVE_AS_UTF8),
            _ => error.of_kind(ErrorKind::Io),
        }
    }
}

/// The commands of a script called `name`.
pub(crate) fn lines_of(name: &str, script: &str) -> Vec<Line> {
    let line = |(number, text): (usize, &str)| Line {
        text: text.into(),
        number,
        script: Some(name.into()),
    };
    script_lines(script).map(line).collect()
}
