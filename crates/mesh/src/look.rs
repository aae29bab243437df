//! Models, sprites and tints for every block, from one source.

use crate::built_in::{BuiltIn, FixedSprites};
use crate::packs::{PackError, Packs};
use crate::{Atlas, BiomeTints, Model};
use chunkwright_blocks::{Biome, BlockState};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use twox_hash::XxHash3_64;

/// How all blocks are drawn. It never changes, and any thread may call any method.
#[derive(Debug)]
pub struct Look {
    atlas: Atlas,
    built_in: BuiltIn,
    packs: Packs,
    models: RwLock<FxHashMap<BlockState, Arc<Model>>>,
}

impl Look {
    /// The look that needs no files. It is made when it is first asked for.
    pub fn built_in() -> Arc<Self> {
        static LOOK: LazyLock<Arc<Look>> = LazyLock::new(|| {
            let mut atlas = Atlas::default();
            let built_in = BuiltIn::load(&mut atlas, &mut |_| None);
            Arc::new(Look::new(atlas, built_in, Packs::default()))
        });
        LOOK.clone()
    }

    /// Reads client jars, resource packs and mod jars, each a zip file or a folder. Later ones win,
    /// and a block that they all lack has its built-in look.
    pub fn from_packs(paths: &[PathBuf]) -> Result<Self, PackError> {
        let mut atlas = Atlas::default();
        let (packs, built_in) = Packs::load(paths, &mut atlas)?;
        Ok(Self::new(atlas, built_in, packs))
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
        self.packs.colour_maps.tints(biome)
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
        XxHash3_64::oneshot_with_seed(self.packs.checksum, env!("CARGO_PKG_VERSION").as_bytes())
    }

    /// Whether the packs give the state its model. Otherwise it has the built-in one.
    pub fn is_from_packs(&self, state: BlockState) -> bool {
        self.packs.model(state, &self.atlas).is_some()
    }

    /// A sentence for each model or texture that blocks need, and that the packs lack or hold in a
    /// mod loader's own format.
    pub fn gaps(&self) -> &[String] {
        &self.packs.gaps
    }

    fn new(atlas: Atlas, built_in: BuiltIn, packs: Packs) -> Self {
        Self { atlas, built_in, packs, models: RwLock::default() }
    }

    fn build(&self, state: BlockState) -> Model {
        let Some(mut model) = self.packs.model(state, &self.atlas) else {
            return self.built_in.model(state, &self.atlas);
        };
        model.quads.extend(self.built_in.moving_part(state, &self.atlas));
        model
    }
}
