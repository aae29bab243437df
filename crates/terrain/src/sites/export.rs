//! Writing blocks as a script.

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_chunk::Chunk;
use chunkwright_convert::Converter;
use chunkwright_convert::Losses;
use chunkwright_geom::{BlockPos, Bounds, Shape};
use chunkwright_nbt::Compound;
use chunkwright_world::{ChunkCache, Progress, View};
use rustc_hash::FxHashMap;

use super::script::block::VERSION_TAG;
use super::script::contents::{Contents, slots};
use super::source::{SCRIPT_LIMIT, SiteError};

const SKIP: &str = "S()";

/// The script, for a world of `version`, that builds the selected blocks and their block entities
/// again, at the same height. Its first corner is the lowest of the selection's box.
pub fn export(
    chunks: &ChunkCache<'_>,
    selection: &dyn Shape,
    version: DataVersion,
    progress: &Progress,
) -> Result<String, SiteError> {
    let mut script = String::from("// Exported by Chunkwright\n");
    let Some(bounds @ Bounds { min, max }) = selection.bounds() else { return Ok(script) };
    if bounds.volume() > (SCRIPT_LIMIT / (SKIP.len() + 1)) as u128 {
        return Err(SiteError::TooMuchSelected);
    }
    let (view, mut spelling) = (chunks.view(), Spelling { version, names: FxHashMap::default() });
    let (low, high) = (min.y.max(view.height().min_y), max.y.min(view.height().max_y));
    for y in low..=high {
        script += &if y == low { format!("H:{y}\n") } else { "U\n".to_owned() };
        for z in min.z..=max.z {
            progress.check()?;
            for pos in (min.x..=max.x).map(|x| BlockPos::new(x, y, z)) {
                let state = view.block(pos)?.filter(|_| selection.contains(pos));
                let token =
                    view.with_chunk(pos.chunk(), |it| Some(spelling.token(it, pos, state?)))?;
                script += token.flatten().as_deref().unwrap_or(SKIP);
                script.push(if pos.x == max.x { '\n' } else { ' ' });
                if script.len() > SCRIPT_LIMIT {
                    return Err(SiteError::TooMuchSelected);
                }
            }
        }
    }
    Ok(script)
}

struct Spelling {
    version: DataVersion,
    names: FxHashMap<BlockState, String>,
}

impl Spelling {
    /// A `B` token, or a `T` with its contents. Those are a `C` token if that can express them, and
    /// otherwise SNBT.
    fn token(&mut self, chunk: &Chunk, pos: BlockPos, state: BlockState) -> String {
        let version = self.version;
        let name = self.names.entry(state).or_insert_with(|| {
            let name =
                version.release().write(state).map_or(state.to_string(), |it| it.to_string());
            name.trim_start_matches("minecraft:").to_owned()
        });
        let Some(stored) = chunk.block_entities().get(&pos) else { return format!("B({name})") };
        let (converter, mut losses) = (Converter::new(chunk.version(), version), Losses::default());
        // Data that cannot be converted without loss keeps its own version, so that building it
        // gives a warning.
        let (mut data, version) = match converter.block_entity(state, stored.clone(), &mut losses) {
            _ if !losses.is_empty() => (stored.clone(), chunk.version()),
            Some(data) => (data, version),
            None => return format!("B({name})"),
        };
        data.retain(|key, value| match key.as_bytes() {
            b"x" | b"y" | b"z" | b"keepPacked" => false,
            b"id" => !state.kind().is_vanilla(),
            b"components" => value.as_compound().is_none_or(|it| !it.is_empty()),
            b"Items" => value.as_list().is_none_or(|it| !it.is_empty()),
            _ => true,
        });
        if data.is_empty() {
            format!("T({name})")
        } else if let Some(contents) =
            plain_contents(state, &data, version).filter(|_| losses.is_empty())
        {
            format!("C({contents}) T({name})")
        } else {
            data.insert(VERSION_TAG, version.0);
            format!("T({name}{data})")
        }
    }
}

/// The arguments of a `C` that gives just this block entity, if there are any.
fn plain_contents(state: BlockState, data: &Compound, version: DataVersion) -> Option<String> {
    let items = data.list("Items").filter(|_| data.len() == 1)?;
    let entry = |stack: &Compound| {
        let count = stack.int("count").or(stack.int("Count"))?;
        Some(format!("{{{},{count}}}", stack.str("id")?.trim_start_matches("minecraft:")))
    };
    let text = items.compounds().map(entry).collect::<Option<Vec<_>>>()?.join(",");
    let mut contents = Contents::default();
    contents.add(&text, version);
    (contents.into_items(slots(state, version)?).ok()? == *items).then_some(text)
}
