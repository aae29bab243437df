//! Warns of a typed block or biome whose namespace the world does not seem to use.
//!
//! A mod's names cannot be checked, so `minecarft:stone` is written as typed, and the game then
//! drops it. A world shows which mods it has in its data packs and in its chunks.

use chunkwright_chunk::Layer;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Height};
use chunkwright_world::Key;

use crate::Reply;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::session::Namespaces;

/// How much is searched at most, so that a typo costs little in a large world.
const SEARCHED_CHUNKS: usize = 1024;
const SEARCHED_REGIONS: usize = 16;

impl Context<'_> {
    /// Looks for the namespace of a typed name, unless that is the game's own.
    pub(crate) fn check_namespace(&self, name: &str) -> Result<()> {
        let Some((namespace, _)) = name.split_once(':') else { return Ok(()) };
        let Namespaces { in_use, unknown } = &self.session.namespaces;
        if namespace == "minecraft"
            || [in_use, unknown].iter().any(|it| it.lock().contains(namespace))
        {
            return Ok(());
        }
        let is_used = self.has_data_pack(namespace) || self.chunks_use(namespace)?;
        if is_used { in_use } else { unknown }.lock().insert(namespace.to_owned());
        Ok(())
    }

    /// Runs a command, and adds a warning for each unknown namespace that has been typed.
    pub(crate) fn with_namespace_warnings(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<Reply>,
    ) -> Result<Reply> {
        let result = run(self);
        let unknown = std::mem::take(self.session.namespaces.unknown.get_mut());
        let mut reply = result?;
        reply.warnings.extend(unknown.iter().map(|namespace| {
            let message = format!(
                "the namespace `{namespace}` is not among this world's data packs or in the chunks \
                 nearby, and the game drops names that none of its mods has"
            );
            CommandError::new(message).suggest(namespace, ["minecraft"]).to_string()
        }));
        Ok(reply)
    }

    /// Forge lists a mod as `mod:name`, and Fabric by its bare name.
    fn has_data_pack(&self, namespace: &str) -> bool {
        let mut packs =
            self.editor.world().folder().level().into_iter().flat_map(|it| &it.data_packs);
        packs.any(|pack| pack.strip_prefix("mod:").unwrap_or(pack) == namespace)
    }

    /// Searches the chunks that are nearest to the selection, or else to the builder.
    fn chunks_use(&self, namespace: &str) -> Result<bool> {
        let (store, place) = (self.editor.world().store(), &self.session.place);
        let selected = self.session.selection().ok().and_then(|selection| selection.bounds());
        let centre = selected.map_or(place.position, |it| {
            BlockPos::new(it.min.x.midpoint(it.max.x), 0, it.min.z.midpoint(it.max.z))
        });
        let distance = |area: Bounds| {
            let gap = |at: i32, min, max| at.abs_diff(at.clamp(min, max));
            gap(centre.x, area.min.x, area.max.x).max(gap(centre.z, area.min.z, area.max.z))
        };
        let (layer, mut chunks) = (Height::new(0, 0), Vec::<ChunkPos>::new());
        let mut regions = store.regions(&place.dimension, Layer::Terrain)?;
        regions.sort_by_key(|region| distance(region.bounds(layer)));
        for region in regions.into_iter().take(SEARCHED_REGIONS) {
            // What cannot be read is reported by the edit that reaches it.
            let stored = store.chunks(&place.dimension, Layer::Terrain, region).unwrap_or_default();
            chunks.extend(stored.into_iter().map(|(chunk, _)| chunk));
        }
        chunks.sort_by_key(|chunk| distance(chunk.bounds(layer)));
        for chunk in chunks.into_iter().take(SEARCHED_CHUNKS) {
            self.progress.check()?;
            let record = store.read(&Key::terrain(&place.dimension, chunk)).ok().flatten();
            if record.and_then(|it| it.inflate().ok()).is_some_and(|it| has_name_in(&it, namespace))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether NBT has a string that starts with `namespace:`. A name is shorter than 256 bytes, so the
/// first of the two bytes of its length is zero.
fn has_name_in(nbt: &[u8], namespace: &str) -> bool {
    nbt.windows(namespace.len() + 3)
        .any(|bytes| matches!(bytes, [0, _, name @ .., b':'] if name == namespace.as_bytes()))
}
