//! Sites: structures written as text in the MC-Gallimaufry language, scattered by rarity and biome.
//!
//! A [`Site`] is one script, and a [`SiteList`] is a `structList.txt` with the sites that it names.
//! [`Site::build`] builds one, [`populate`] scatters a list over stored chunks, and [`export`]
//! writes blocks as a script. A [`Landscape`](crate::Landscape) gives new chunks their sites,
//! and a [`DataPack`] has the game do so.

mod biomes;
mod chunk_part;
mod data_pack;
mod export;
mod felling;
mod list;
mod placed;
mod plot;
mod scatter;
mod script;
mod source;

pub use data_pack::{DataPack, DataPackError, Structure};
pub use export::export;
pub use list::SiteList;
pub use placed::{BuildError, BuildOptions};
pub(crate) use scatter::grow;
pub use scatter::{Populated, populate};
pub use script::Site;
pub use source::{Diagnostic, SCRIPT_LIMIT, SiteError, Source};
