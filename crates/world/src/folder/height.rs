//! A dimension's height, from its dimension type.

use std::path::Path;

use chunkwright_blocks::DataVersion;
use chunkwright_geom::Height;
use chunkwright_nbt::Value;

use super::data_pack::DataPack;
use super::level::LevelDat;
use super::{DimensionId, Result};

/// The first snapshot of 1.17 whose dimension types have a height.
const CUSTOM_HEIGHTS: DataVersion = DataVersion(2685);
/// The first snapshot of 1.18 with the deep overworld.
const DEEP_OVERWORLD: DataVersion = DataVersion(2825);

const CLASSIC: Height = Height::new(0, 255);
const DEEP: Height = Height::new(-64, 319);
/// The most that the game allows.
const LIMIT: Height = Height::new(-2032, 2031);

/// The height of the dimension `id`, which lies in `folder`.
pub(super) fn of(
    root: &Path,
    dat: &LevelDat,
    id: &DimensionId,
    folder: &Path,
) -> Result<Option<Height>> {
    if dat.version() < CUSTOM_HEIGHTS {
        return Ok(Some(CLASSIC));
    }
    let settings = dat.generator_settings(root, folder)?;
    let dimension = settings.compound("dimensions").and_then(|all| all.compound(id.as_str()));
    Ok(match dimension.and_then(|dimension| dimension.get("type")) {
        Some(Value::Compound(inline)) => checked(inline.int("min_y"), inline.int("height")),
        Some(Value::String(name)) => {
            DimensionId::stored(&name.to_str()).and_then(|name| of_type(root, dat, &name))
        }
        // The game adds its three standard dimensions if they are missing, each with its default
        // type.
        _ => vanilla(dat.version(), id).and_then(|_| of_type(root, dat, id)),
    })
}

/// The last enabled data pack that has the type decides. If one cannot be read, or its overlays
/// for different game versions disagree, the height is unknown.
fn of_type(root: &Path, dat: &LevelDat, name: &DimensionId) -> Option<Height> {
    let (namespace, path) = name.parts();
    let file = format!("data/{namespace}/dimension_type/{path}.json");
    for pack in DataPack::enabled(root, dat).iter().rev() {
        let variants = pack.variants(&file)?;
        let mut heights =
            variants.iter().map(|json| checked(json["min_y"].as_i64(), json["height"].as_i64()));
        if let Some(first) = heights.next() {
            return first.filter(|_| heights.all(|other| other == first));
        }
    }
    vanilla(dat.version(), name)
}

fn vanilla(version: DataVersion, name: &DimensionId) -> Option<Height> {
    match name.as_str().strip_prefix("minecraft:")? {
        "overworld" | "overworld_caves" if version >= DEEP_OVERWORLD => Some(DEEP),
        "overworld" | "overworld_caves" | "the_nether" | "the_end" => Some(CLASSIC),
        _ => None,
    }
}

/// The height, if the game would accept it.
fn checked(min_y: Option<i64>, layers: Option<i64>) -> Option<Height> {
    let (min_y, layers) = (i32::try_from(min_y?).ok()?, i32::try_from(layers?).ok()?);
    let max_y = min_y.checked_add(layers)?.checked_sub(1)?;
    let whole_sections = layers > 0 && layers % 16 == 0 && min_y % 16 == 0;
    (whole_sections && LIMIT.contains(min_y) && LIMIT.contains(max_y))
        .then_some(Height::new(min_y, max_y))
}
