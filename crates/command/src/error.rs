//! Why a command was refused or failed.

use std::error::Error;
use std::fmt;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// The result of parsing or running a command.
pub type Result<T> = std::result::Result<T, CommandError>;

/// The sort of a failure, for programs to act on. The names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The command cannot be parsed, so it would fail whatever the session's state.
    Syntax,
    /// The command does not fit the session or the world: it needs a selection, say, or names a
    /// clip that does not exist.
    Invalid,
    /// The builder may not do this, or not here.
    Permission,
    /// The work is larger than a limit or a budget allows.
    Limit,
    /// The work was cancelled.
    Cancelled,
    /// Another program or edit is in the way. Trying again later may work.
    Busy,
    /// A chunk or a file is damaged, or has a format or version that cannot be used.
    Data,
    /// The system refused something, such as reading or writing a file.
    Io,
}

impl ErrorKind {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Invalid => "invalid",
            Self::Permission => "permission",
            Self::Limit => "limit",
            Self::Cancelled => "cancelled",
            Self::Busy => "busy",
            Self::Data => "data",
            Self::Io => "io",
        }
    }
}

/// Why a command was refused or failed.
///
/// `?` converts any [`Error`] into it. That is why it does not implement [`Error`] itself.
#[derive(Clone, Debug)]
pub struct CommandError {
    /// The cause.
    pub message: String,
    /// The bytes of the command's line that are at fault, if it is about particular words.
    pub span: Option<Range<usize>>,
    /// What to do about it.
    pub help: Option<String>,
    /// Its kind, if it was given one. Otherwise its [`causes`](Self::causes) decide.
    pub kind: Option<ErrorKind>,
    source: Option<Arc<dyn Error + Send + Sync>>,
}

impl CommandError {
    /// An error about no word in particular.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, help: None, kind: None, source: None }
    }

    /// An error of a lower crate, with each of its causes.
    pub fn caused_by(error: &dyn Error) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        Self::new(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    /// The error that it was converted from, if that is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.source.as_ref()?.downcast_ref()
    }

    /// The error that it was converted from, and then each cause of that.
    pub fn causes(&self) -> impl Iterator<Item = &(dyn Error + 'static)> {
        let first = self.source.as_deref().map(|error| error as &(dyn Error + 'static));
        std::iter::successors(first, |&error| error.source())
    }

    /// Gives it a kind, unless it already has one.
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.kind.get_or_insert(kind);
        self
    }

    /// Points at these bytes, unless it already points at something.
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Adds a remedy, unless it already has one.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.get_or_insert(help.into());
        self
    }

    /// Suggests the name that is nearest to what was typed, if any is near.
    pub fn suggest<'a>(self, typed: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let bare = |name: &str| name.trim_start_matches(['/', '-']).to_lowercase();
        let typed = bare(typed);
        // At least one typed character must remain, or every short name would be near.
        let most = typed.len().div_ceil(3).min(typed.len().saturating_sub(1));
        // Comparing a very long word with every name would take seconds.
        let names = names.into_iter().filter(|name| typed.len() <= name.len() + most);
        let distances = names.map(|n| (strsim::osa_distance(&typed, &bare(n)), n));
        match distances.min_by_key(|&(distance, _)| distance) {
            Some((distance, name)) if distance <= most => {
                self.help(format!("did you mean `{name}`?"))
            }
            _ => self,
        }
    }
}

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for CommandError {
    fn from(error: E) -> Self {
        let described = Self::caused_by(&error);
        Self { source: Some(Arc::new(error)), ..described }
    }
}

impl From<CommandError> for Box<dyn Error + Send + Sync> {
    fn from(error: CommandError) -> Self {
        error.to_string().into()
    }
}

// The source is never changed, so a panic cannot leave it inconsistent.
impl UnwindSafe for CommandError {}
impl RefUnwindSafe for CommandError {}
