//! A schematic as a site.

use std::path::Path;
use std::sync::Arc;

use chunkwright_blocks::DataVersion;
use chunkwright_clip::entity::{self, position};
use chunkwright_clip::{Placement, Role, schematic};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::{BlockPos, Bounds, Shape, sections};
use chunkwright_nbt::{Compound, List};
use chunkwright_world::{self as world, Progress};
use rustc_hash::FxHashMap;

use super::{Block, Cell, Site};
use crate::sites::source::{Diagnostic, SiteError};

/// The most cells that the box of a schematic may have.
const VOLUME_LIMIT: u128 = 1 << 22;

impl Site {
    /// Reads a schematic for `version`. It stands on the ground, as a script that begins with `G:1`
    /// does.
    pub(crate) fn of_schematic(
        path: &Path,
        version: DataVersion,
        progress: &Progress,
    ) -> Result<Self, SiteError> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let diagnostic =
            |message| Diagnostic { file: file.to_string(), line: 1, column: 1, message };
        let refuse = |message| SiteError::Invalid(vec![diagnostic(message)]);
        let (clip, mut warnings) =
            schematic::load(path, progress).map_err(|error| match error {
                schematic::Error::World(error) => error.into(),
                schematic::Error::File(error) => error.into(),
                schematic::Error::Refused { cause, .. } => refuse(cause),
            })?;
        let placement = Placement::in_place(Arc::new(clip));
        let bounds = placement.extent().ok_or_else(|| refuse("the schematic is empty".into()))?;
        if bounds.volume() > VOLUME_LIMIT {
            return Err(refuse(format!("a schematic in a list may have {VOLUME_LIMIT} blocks")));
        }
        if let Some(state) = placement.states().find(|&it| version.release().write(it).is_none()) {
            return Err(refuse(format!("Minecraft {version} does not have {state}")));
        }

        let [x, _, z] = bounds.size().map(u32::cast_signed);
        let first_cell = Some(cell(bounds, bounds.min));
        let mut site = Self { first_cell, sides: [x, z], ..Self::empty(version) };
        site.add_blocks(&placement, bounds, progress)?;
        let losses = site.add_entities(&placement, bounds)?;
        warnings.extend(losses.iter().map(|(text, count)| format!("{text} ({count})")));
        Ok(Self { warnings: warnings.into_iter().map(diagnostic).collect(), ..site })
    }

    fn add_blocks(
        &mut self,
        placement: &Placement,
        bounds: Bounds,
        progress: &Progress,
    ) -> world::Result<()> {
        let mut extras = FxHashMap::from_iter(
            placement.extras(bounds)?.into_iter().filter(|(_, it)| it.role == Role::BlockEntity),
        );
        let mut known = FxHashMap::default();
        for section in sections(placement, bounds) {
            progress.check()?;
            let blocks = placement.section(section)?;
            for index in placement.mask(section).cells() {
                let (pos, state) = (section.block(index), blocks.get(index));
                let mut enter = |data| {
                    self.palette.push(Block::exact(state, data));
                    self.palette.len() as u32 - 1
                };
                let block = match extras.remove(&pos) {
                    Some(it) => enter(Some((placement.block_entity(&it, state), it.version()))),
                    None => *known.entry(state).or_insert_with(|| enter(None)),
                };
                self.blocks.push((cell(bounds, pos), block));
            }
        }
        Ok(())
    }

    fn add_entities(&mut self, placement: &Placement, bounds: Bounds) -> world::Result<Losses> {
        let mut losses = Losses::default();
        for chunk in placement.entity_chunks()? {
            for (from, data) in placement.entities(chunk)? {
                let converted = Converter::new(from, self.version).entity(data, &mut losses);
                let Some(mut data) = converted else { continue };
                let Some((home, point)) = entity::home_block(&data).zip(position(&data)) else {
                    continue;
                };
                entity::strip_identity(&mut data);
                let within = [0, 1, 2].map(|axis| point[axis] - f64::from(home.to_array()[axis]));
                data.insert("Pos", List::from_iter(within));
                self.entities.push((cell(bounds, home), data));
            }
        }
        Ok(losses)
    }
}

/// An entity of a site, in the cell at `pos`. Its own `Pos`, if it has one, counts from that cell's
/// corner, and otherwise it stands in the middle.
pub(crate) fn entity_at(data: &Compound, pos: BlockPos, version: DataVersion) -> Compound {
    let (mut data, within) = (data.clone(), position(data).unwrap_or([0.5, 0.0, 0.5]));
    let point = [0, 1, 2].map(|axis| f64::from(pos.to_array()[axis]) + within[axis]);
    entity::put(&mut data, version, point);
    data
}

fn cell(bounds: Bounds, pos: BlockPos) -> Cell {
    Cell { offset: (pos - bounds.min).offset(0, 1, 0), on_ground: true }
}
