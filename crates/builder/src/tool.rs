//! Brushes and other tools, with their settings.

use std::sync::Arc;

use chunkwright_brush::Effect;
use chunkwright_edit::{Changer, Mask};
use chunkwright_terrain::planting::TreeMix;
use chunkwright_upkeep::entities::Butcher;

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
    Brush(Arc<Brush>),
    Info,
    Replacer(Changer),
    FarWand,
    NavigationWand,
    Tree(TreeMix),
    /// Repeats a block out of the clicked face, over the blocks that pass the mask.
    Stacker {
        range: u32,
        mask: Mask,
    },
    /// Steps through the values of this property, or of a block's first if it lacks this one.
    Cycler(Option<&'static str>),
    FloodFill {
        changer: Changer,
        range: u32,
    },
    TreeRemover,
    /// Builds on a distant face.
    LongRange {
        left: Changer,
        right: Changer,
    },
    Pickaxe(Pickaxe),
}

/// What a click of the super pickaxe removes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pickaxe {
    Single,
    /// The blocks of the clicked kind, up to this far along each axis.
    Area(u32),
    /// The connected blocks of the clicked kind, up to this far.
    Recursive(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Brush {
    pub effect: BrushEffect,
    pub radius: f64,
    pub settings: BrushSettings,
}

/// The settings that a new brush takes over from the one that it replaces, as in WorldEdit.
#[derive(Clone, Debug, Default)]
pub(crate) struct BrushSettings {
    /// Which blocks may change.
    pub mask: Option<Mask>,
    /// Which blocks stop a player's line of sight, if not all but air.
    pub trace_mask: Option<Mask>,
    /// If set, a click that hits no block lands at this distance.
    pub range: Option<f64>,
}

/// What a brush does where it lands.
#[derive(Clone, Debug)]
pub(crate) enum BrushEffect {
    Blocks(Box<Effect>),
    /// Removes mobs, at any height.
    Butcher(Butcher),
}

impl BrushEffect {
    /// The largest radius that it may have, or `None` if it has none.
    pub(crate) fn radius_limit(&self) -> Option<u32> {
        match self {
            Self::Blocks(effect) => effect.radius_limit(),
            Self::Butcher(_) => Some(chunkwright_brush::RADIUS_LIMIT),
        }
    }

    /// The name of the shape that it reaches around a position.
    pub(crate) fn outline(&self) -> &'static str {
        match self {
            Self::Blocks(effect) => effect.outline(),
            Self::Butcher(_) => "disc",
        }
    }
}

impl From<Effect> for BrushEffect {
    fn from(effect: Effect) -> Self {
        Self::Blocks(effect.into())
    }
}
