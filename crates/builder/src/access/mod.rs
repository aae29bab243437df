//! Who a builder is, and what they may do.

mod config;
mod grants;
mod passwords;
mod permissions;
mod privileges;
mod roster;
mod stored;

pub use config::SessionsConfig;
pub(crate) use grants::permit;
pub use grants::{permit_of_builder, permit_of_player, way_round_zones};
pub use passwords::LoginThrottle;
pub(crate) use passwords::{Holder, Passwords};
pub use permissions::{Node, Permissions};
pub use privileges::{Budget, Lock, Mode, Needs, Privileges};
pub(crate) use roster::Roster;
pub(crate) use stored::parse_stored;
pub use stored::{Stored, encode_stored, read_stored, write_stored};
