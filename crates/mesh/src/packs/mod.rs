//! The look from the user's files: client jars, resource packs and mod jars.

mod error;
mod files;
mod json;
mod launchers;
mod loader;
mod pack;

pub use error::PackError;
pub use launchers::{GameSearch, game_version};

use crate::built_in::{BuiltIn, stand_in};
use crate::element::ModelBuilder;
use crate::tint::{ColourMaps, block_tint};
use crate::{Atlas, Model};
use chunkwright_blocks::{BlockState, DataVersion};
use files::Files;
use loader::{Blockstate, Loader, Part};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// 1.15, which laid out the textures of chests as they are now.
const NEW_CHESTS: DataVersion = DataVersion(2225);

/// 1.16. Before it the files of skulls name the model of soul sand, which the game does not draw.
const NEW_SKULLS: DataVersion = DataVersion(2566);

/// All that blocks use of some packs. The default has nothing.
#[derive(Debug, Default)]
pub(crate) struct Packs {
    blockstates: FxHashMap<String, Blockstate>,
    game: Option<DataVersion>,
    pub(crate) colour_maps: ColourMaps,
    pub(crate) gaps: Vec<String>,
    pub(crate) checksum: u64,
}

impl Packs {
    /// Reads everything at once, so the files are not needed afterwards. The built-in look comes
    /// with it, since some of its sprites are cut from the packs' textures.
    pub(crate) fn load(paths: &[PathBuf], atlas: &mut Atlas) -> error::Result<(Self, BuiltIn)> {
        let mut files = Files::open(paths)?;
        let (blocks, game) = (files.blocks(), files.game);
        let (mut loader, mut blockstates) = (Loader::new(&mut files, atlas), FxHashMap::default());
        let is_misleading =
            |block: &String| block.ends_with("_skull") && game.is_some_and(|it| it < NEW_SKULLS);
        for block in blocks.into_iter().filter(|block| !is_misleading(block)) {
            blockstates.extend(loader.blockstate(&block)?.map(|it| (block, it)));
        }
        let gaps = loader.gaps.into_iter().collect();

        let mut map = |name| files.texture(&format!("colormap/{name}"));
        let colour_maps = ColourMaps([map("grass")?, map("foliage")?, map("dry_foliage")?]);
        let (mut textures, mut failure) = (FxHashMap::default(), None);
        let built_in = BuiltIn::load(atlas, &mut |id| {
            if id.starts_with("entity/chest/") && game.is_some_and(|game| game < NEW_CHESTS) {
                return None;
            }
            let read = || files.texture(id).map_err(|error| failure = Some(error)).ok()?;
            textures.entry(id.to_owned()).or_insert_with(read).clone()
        });
        let packs = Self { blockstates, game, colour_maps, gaps, checksum: files.checksum() };
        failure.map_or(Ok((packs, built_in)), Err)
    }

    /// `None` if the packs give the state no quads.
    pub(crate) fn model(&self, state: BlockState, atlas: &Atlas) -> Option<Model> {
        let parts = self.parts(state)?;
        let mut builder = ModelBuilder::new(atlas, block_tint(state));
        for part in &parts {
            part.model.elements.iter().for_each(|element| builder.add(element, part.orientation));
        }
        let is_occluded = parts.first()?.model.has_ambient_occlusion;
        (!builder.quads.is_empty()).then(|| builder.finish(is_occluded))
    }

    fn parts(&self, state: BlockState) -> Option<Vec<&Part>> {
        let is_vanilla = state.kind().is_vanilla();
        let state = if is_vanilla { stand_in(state)? } else { state };
        // An older jar names blocks and values as its version did.
        let as_in_jar = self.game.and_then(|game| game.release().write(state));
        let (file, properties) = (as_in_jar.map(|it| (it.name, it.properties)).into_iter())
            .chain([(state.kind().name(), state.properties().collect())])
            .find_map(|(name, properties)| Some((self.blockstates.get(name)?, properties)))?;

        let applies = |part: &&Part| part.condition.holds(&properties);
        let mut parts = match file.variants.iter().find(applies) {
            Some(variant) => vec![variant],
            None => file.multipart.iter().filter(applies).collect(),
        };
        // The defaults of a mod's properties are not known.
        if parts.is_empty() && !is_vanilla {
            parts.extend(file.variants.first());
        }
        Some(parts)
    }
}
