//! The text of a script or a list, and the errors and warnings about it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, iter};

use chunkwright_fs::Error as FileError;
use chunkwright_world::{Error, Progress};

/// The most bytes that a script or a list may have.
pub const SCRIPT_LIMIT: usize = 64 << 20;
/// Parsing stops after this many errors, since the file is probably no script.
const MAX_DIAGNOSTICS: usize = 1000;

/// The text of a script or a list.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) name: String,
    text: String,
    is_utf8: bool,
    /// Cancels its parsing, which takes seconds near the limit.
    pub(super) progress: Progress,
}

/// An error or a warning, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

/// Why a script or a list cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    /// The disk failed.
    #[error(transparent)]
    File(#[from] FileError),
    /// Reading the world failed, or was cancelled.
    #[error(transparent)]
    World(#[from] Error),
    /// The file is longer than [`SCRIPT_LIMIT`].
    #[error("{} is past the limit for a site script, which is {} MiB", .0.display(), SCRIPT_LIMIT >> 20)]
    TooLarge(PathBuf),
    /// The script for a selection would be longer than [`SCRIPT_LIMIT`].
    #[error("the selection is past the limit for a site script, which is {} MiB", SCRIPT_LIMIT >> 20)]
    TooMuchSelected,
    /// All the errors in the text.
    #[error("{}", listed(.0))]
    Invalid(Vec<Diagnostic>),
}

impl Source {
    /// A text under a name, which errors show.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.to_owned(), text, is_utf8: true, progress: Progress::default() }
    }

    /// Lets `progress` cancel the parsing of this text, and of the scripts that it lists.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    /// Reads a file. It need not be UTF-8, since old scripts have other bytes in their comments.
    pub fn read(path: &Path) -> Result<Self, SiteError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(SCRIPT_LIMIT as u64 + 1).read_to_end(&mut bytes))
            .map_err(FileError::io("read", path))?;
        if bytes.len() > SCRIPT_LIMIT {
            return Err(SiteError::TooLarge(path.to_owned()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let text = String::from_utf8_lossy(&bytes);
        Ok(Self { is_utf8: matches!(text, Cow::Borrowed(_)), ..Self::new(&name, &text) })
    }

    /// The warnings of this file, or its errors if it has any. A note on a wrong encoding comes
    /// first in either.
    pub(super) fn finish_diagnostics(
        &self,
        errors: Diagnostics,
        warnings: Diagnostics,
    ) -> Result<Vec<Diagnostic>, SiteError> {
        let encoding = "the file is not UTF-8, so some characters were misread; save it as UTF-8";
        let encoding = (!self.is_utf8).then(|| self.diagnostic(encoding));
        let has_errors = !errors.0.is_empty();
        let rest = if has_errors { errors } else { warnings };
        let diagnostics = Vec::from_iter(encoding.into_iter().chain(rest.0));
        if has_errors { Err(SiteError::Invalid(diagnostics)) } else { Ok(diagnostics) }
    }

    /// A diagnostic for the whole file.
    pub(super) fn diagnostic(&self, message: &str) -> Diagnostic {
        Diagnostic { file: self.name.clone(), line: 1, column: 1, message: message.to_owned() }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.text.lines().zip(1..).map(|(text, number)| Line { file: &self.name, number, text })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    file: &'a str,
    pub number: usize,
    pub text: &'a str,
}

/// A word, which must be a slice of its line, and the message about it.
pub(super) type WordError<'a> = (&'a str, String);

/// The errors or the warnings of a file.
#[derive(Default)]
pub(super) struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub(super) fn add(&mut self, line: Line<'_>, (word, mut message): WordError<'_>) {
        if self.is_full() {
            return;
        }
        if self.0.len() + 1 == MAX_DIAGNOSTICS {
            message += "; any after this are not listed";
        }
        let offset = word.as_ptr().addr().wrapping_sub(line.text.as_ptr().addr());
        let column = line.text.get(..offset).unwrap_or_default().chars().count() + 1;
        self.0.push(Diagnostic { file: line.file.to_owned(), line: line.number, column, message });
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= MAX_DIAGNOSTICS
    }
}

/// The error for a word. Its message is the word, shortened if it is long, and then `predicate`.
pub(super) fn word_error(word: &str, predicate: impl fmt::Display) -> WordError<'_> {
    const SHOWN: usize = 40;
    let shown = word.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c });
    let rest = if word.chars().nth(SHOWN).is_some() { "..." } else { "" };
    (word, format!("`{}{rest}` {predicate}", String::from_iter(shown)))
}

pub(super) fn is_comment(word: &str) -> bool {
    word.starts_with('#') || word.starts_with("//")
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

fn listed(errors: &[Diagnostic]) -> String {
    let count = (errors.len() > 1).then(|| format!("there are {} errors", errors.len()));
    Vec::from_iter(iter::chain(count, errors.iter().map(Diagnostic::to_string))).join("\n")
}
