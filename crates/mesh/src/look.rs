//! Models, sprites and tints for every block, from one source.

use crate::built_in::BuiltIn;
use crate::tint::ColourMaps;
use crate::{Atlas, BiomeTints, Model};
use chunkwright_blocks::{Biome, BlockState};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};
use twox_hash::XxHash3_64;

/// How all blocks are drawn. It never changes, and any thread may call any method.
#[derive(Debug)]
pub struct Look {
    atlas: Atlas,
    built_in: BuiltIn,
    colour_maps: ColourMaps,
    version: u64,
    models: RwLock<FxHashMap<BlockState, Arc<Model>>>,
}

/// The sprites that belong to no model.
#[derive(Clone, Copy, Debug)]
pub struct FixedSprites {
    /// Plain opaque white.
    pub white: u16,
    /// Grey, to be multiplied by [`Tint::Water`](crate::Tint::Water).
    pub water_still: u16,
    /// As still water, and running down the sprite. The game shows half its width on a block.
    pub water_flow: u16,
    /// The top of a lava lake.
    pub lava_still: u16,
    /// Runs down the sprite.
    pub lava_flow: u16,
}

impl Look {
    /// The look that needs no files. It is made when it is first asked for.
    pub fn built_in() -> Arc<Self> {
        static LOOK: LazyLock<Arc<Look>> = LazyLock::new(|| {
            let mut atlas = Atlas::default();
            let built_in = BuiltIn::load(&mut atlas, &mut |_| None);
            let version = XxHash3_64::oneshot(env!("CARGO_PKG_VERSION").as_bytes());
            let (colour_maps, models) = Default::default();
            Arc::new(Look { atlas, built_in, colour_maps, version, models })
        });
        LOOK.clone()
    }

    /// The model of any state, the game's own or a mod's. It is made once, and then cached.
    pub fn model(&self, state: BlockState) -> Arc<Model> {
        if let Some(model) = self.models.read().get(&state) {
            return model.clone();
        }
        let model = Arc::new(self.build(state));
        self.models.write().entry(state).or_insert(model).clone()
    }

    /// The colours of a biome. This compares names, so keep the result for a loop over blocks.
    pub fn biome_tints(&self, biome: Biome) -> BiomeTints {
        self.colour_maps.tints(biome)
    }

    /// The sprites of fluids, and a white one.
    pub fn sprites(&self) -> FixedSprites {
        self.built_in.sprites
    }

    /// All sprites.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// A number that differs between looks.
    pub fn version(&self) -> u64 {
        self.version
    }

    fn build(&self, state: BlockState) -> Model {
        self.built_in.model(state, &self.atlas)
    }
}
