//! Cassettes: one change to a world, recorded so that it can be played backward and forward.
//!
//! A cassette holds each record that changed, before and after, both still compressed. So making
//! one costs no compression, playing one mostly costs none either, and it is the crash journal too.

mod format;
mod frames;
mod whole;
mod whole_format;

pub(crate) use frames::{Effect, Fingerprint, Frame, Frames, load};
pub(crate) use whole::{RegionFrame, WholeFrames};

use chunkwright_world::Spool;
use std::sync::Arc;

/// A complete, immutable recording.
#[derive(Clone, Debug)]
pub(crate) struct Cassette {
    pub(crate) spool: Arc<Spool>,
    pub(crate) frames: Frames,
    /// Whether it is a forced undo or redo, which may overwrite later work.
    pub(crate) insisted: bool,
}
