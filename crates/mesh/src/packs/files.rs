//! Reading files from a stack of packs, in which later ones win.

use super::error::{
    ALL_JSON_BYTES, ALL_PIXELS, ALL_PNG_BYTES, Budget, JSON_BYTES, PNG_BYTES, PackError, Result,
};
use super::pack::{Pack, parse_json};
use crate::Bitmap;
use chunkwright_blocks::DataVersion;
use chunkwright_image::Image;
use serde_json::Value;
use std::collections::BTreeSet;
use std::hash::Hasher;
use std::path::PathBuf;
use twox_hash::XxHash3_64;

/// A larger texture is thinned out to this many pixels a side as it is read.
const MAX_SIDE: u32 = 256;

pub(super) struct Files {
    packs: Vec<Pack>,
    /// The version of the last client jar.
    pub(super) game: Option<DataVersion>,
    /// Of all that has been read.
    checksum: XxHash3_64,
    json_bytes: Budget,
    png_bytes: Budget,
    pixels: Budget,
}

/// The file of a resource such as `minecraft:block/stone`.
pub(super) fn file_name(folder: &str, id: &str, extension: &str) -> String {
    let (namespace, path) = id.split_once(':').unwrap_or(("minecraft", id));
    format!("assets/{namespace}/{folder}/{path}.{extension}")
}

impl Files {
    pub(super) fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut packs = paths.iter().map(|path| Pack::open(path)).collect::<Result<Vec<_>>>()?;
        if let Some(pack) = packs.iter().find(|pack| pack.names.is_empty()) {
            let reason =
                "it has no `assets` folder; give a client jar, a resource pack or a mod's jar";
            return Err(pack.error(reason.into()));
        }
        Ok(Self {
            game: packs.iter_mut().rev().find_map(Pack::game_version),
            packs,
            checksum: XxHash3_64::new(),
            json_bytes: Budget::new(ALL_JSON_BYTES),
            png_bytes: Budget::new(ALL_PNG_BYTES),
            pixels: Budget::new(ALL_PIXELS),
        })
    }

    /// The names, with their namespaces, of the blocks that have a blockstate file.
    pub(super) fn blocks(&self) -> BTreeSet<String> {
        let block = |name: &String| {
            let (namespace, path) = name.strip_prefix("assets/")?.split_once('/')?;
            Some(format!(
                "{namespace}:{}",
                path.strip_prefix("blockstates/")?.strip_suffix(".json")?
            ))
        };
        self.packs.iter().flat_map(|pack| &pack.names).filter_map(block).collect()
    }

    pub(super) fn checksum(&self) -> u64 {
        self.checksum.finish()
    }

    /// `None` if no pack has the file.
    pub(super) fn json(&mut self, name: &str) -> Result<Option<Value>> {
        self.owner(name).map(|owner| self.json_in(owner, name)).transpose()
    }

    /// A texture, or the first frame of an animated one. `None` if no pack has it.
    pub(super) fn texture(&mut self, id: &str) -> Result<Option<Bitmap>> {
        let name = &file_name("textures", id, "png");
        let Some(owner) = self.owner(name) else { return Ok(None) };
        let bytes = self.packs[owner].read(name, PNG_BYTES)?;
        self.checksum.write(&bytes);
        self.png_bytes.spend(bytes.len() as u64).map_err(|it| self.error(name, it))?;
        let image = Image::from_png(&bytes).map_err(|it| self.error(name, it.to_string()))?;
        let [width, height] = image.size();
        self.pixels.spend(u64::from(width * height)).map_err(|it| self.error(name, it))?;

        // The description of a texture that a later pack has replaced does not apply.
        let description = &format!("{name}.mcmeta");
        let described = self.owner(description).filter(|&pack| pack >= owner);
        let description = described.map(|pack| self.json_in(pack, description)).transpose()?;
        let frame = match description.as_ref().and_then(|it| it.get("animation")) {
            Some(animation) => frame_size(animation, [width, height]),
            None => [width, height],
        };
        let step = frame[0].max(frame[1]).div_ceil(MAX_SIDE);
        let [width, height] = frame.map(|side| side.div_ceil(step) as usize);
        let pixel = |x, y| image.pixel(x as u32 * step, y as u32 * step).map(|it| (it >> 8) as u8);
        Ok(Some(Bitmap::from_fn(width, height, pixel)))
    }

    /// Blames the pack that a file came from.
    pub(super) fn error(&self, name: &str, reason: String) -> PackError {
        self.packs[self.owner(name).unwrap_or(0)].file_error(name, reason)
    }

    fn owner(&self, name: &str) -> Option<usize> {
        self.packs.iter().rposition(|pack| pack.has(name))
    }

    fn json_in(&mut self, pack: usize, name: &str) -> Result<Value> {
        let bytes = self.packs[pack].read(name, JSON_BYTES)?;
        self.checksum.write(name.as_bytes());
        self.checksum.write(&bytes);
        self.json_bytes.spend(bytes.len() as u64).map_err(|it| self.error(name, it))?;
        parse_json(&bytes).map_err(|cause| self.error(name, format!("is not valid JSON: {cause}")))
    }
}

/// Frames are square unless the description gives a width or a height.
fn frame_size(animation: &Value, [width, height]: [u32; 2]) -> [u32; 2] {
    let given = |key, most: u32| Some(animation.get(key)?.as_u64()?.clamp(1, most.into()) as u32);
    match (given("width", width), given("height", height)) {
        (None, None) => [width.min(height); 2],
        (across, down) => [across.unwrap_or(width), down.unwrap_or(height)],
    }
}
