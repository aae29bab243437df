//! Brushes and other tools, with their settings.

use chunkwright_clip::Placement;
use chunkwright_edit::{Changer, Mask, Paste};

use crate::sandboxes::SandboxId;

/// What an item is bound to.
#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// The name of the command that bound it, whose permission each click needs.
    pub command: String,
    pub kind: ToolKind,
    /// The sandbox that it was bound in, which it sees and writes to.
    pub sandbox: Option<SandboxId>,
}

#[derive(Clone, Debug)]
pub(crate) enum ToolKind {
    Brush(Brush),
    Info,
    Replacer(Changer),
    FarWand,
}

#[derive(Clone, Debug)]
pub(crate) struct Brush {
    pub effect: BrushEffect,
    /// Which blocks may change.
    pub mask: Option<Mask>,
    /// If set, a stroke that hits no block lands at this distance.
    pub range: Option<f64>,
}

/// What a brush does where it lands.
#[derive(Clone, Debug)]
pub(crate) enum BrushEffect {
    /// A sphere or, with a height, a cylinder.
    Round {
        changer: Changer,
        radius: f64,
        height: Option<i32>,
        hollow: bool,
    },
    Smooth {
        radius: f64,
        iterations: u32,
        ground: Mask,
    },
    /// A clip, placed for a stroke at 0,0,0.
    Clip(Placement, Paste),
}
