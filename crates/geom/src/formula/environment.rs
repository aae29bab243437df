//! What a running formula can ask of the program around it.

use super::Frame;
use crate::BlockPos;

/// The `type` and `data` that a query gives where there is no block, or one that 1.12 lacked.
pub const NO_ID: [f64; 2] = [-1.0, 0.0];

/// The world that a formula runs in. The defaults are those of a formula that runs in none.
pub trait Environment {
    /// The coordinates of `query`.
    fn frame(&self) -> Frame {
        Frame::RAW
    }

    /// The id and data value that the block at `pos` had in 1.12, or [`NO_ID`].
    fn block(&mut self, _pos: BlockPos) -> [f64; 2] {
        NO_ID
    }

    /// Whether to stop. Loops ask in each iteration.
    fn is_cancelled(&self) -> bool;
}

/// A function is an environment without blocks. It says whether to stop.
impl<F: Fn() -> bool> Environment for F {
    fn is_cancelled(&self) -> bool {
        self()
    }
}
