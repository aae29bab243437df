//! Who a builder is, and what they may do.

mod config;
mod grants;
mod passwords;
mod permissions;
mod roster;
mod standing;
mod stored;

pub use config::{Budget, Lock, SessionsConfig};
pub(crate) use grants::permit;
pub use grants::permit_of_player;
pub use passwords::Guesses;
pub(crate) use passwords::{Holder, Passwords};
pub use permissions::{Node, Permissions};
pub(crate) use roster::Roster;
pub use standing::{Mode, Needs, Standing};
pub use stored::{Stored, encode_stored, read_stored, write_stored};
