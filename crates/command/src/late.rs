//! Values that are resolved only when the command runs.

use crate::error::Result;
use crate::language::Language;

/// A value that may depend on the context in which the command runs.
pub type Late<L, T> = Box<dyn FnOnce(&<L as Language>::Context<'_>) -> Result<T> + Send>;

/// The bounds on an argument's type, which let a parsed command be stored and sent to another
/// thread.
pub trait Value: Send + 'static {}
impl<T: Send + 'static> Value for T {}

/// A [`Late`] value that is already known.
pub fn ready<L: Language, T: Value>(value: T) -> Late<L, T> {
    Box::new(|_| Ok(value))
}
