//! What writing any format needs: a clip in one game version.

use super::output::{MAX_BYTES, Output};
use super::palette::{NAMED_STATES, void};
use super::{FormatResult, batches, refuse, stamp};
use crate::writer::{Numbering, union};
use crate::{Extra, Placement, Role, entity};
use chunkwright_blocks::{BlockState, DataVersion, Spelling};
use chunkwright_convert::{Converter, Losses};
use chunkwright_fs::Disk;
use chunkwright_geom::{Axis, BlockPos, Bounds, Height, SECTION_VOLUME, Shape};
use chunkwright_nbt::{Compound, List, compound};
use chunkwright_world::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::path::Path;

/// From this version on, a stored state's keys are `id` and `properties`.
const LOWER_CASE_STATES: DataVersion = DataVersion(5006);

pub(super) struct Export<'a> {
    pub placement: &'a Placement,
    /// The box of the file, which holds the blocks and the entities.
    pub bounds: Bounds,
    pub version: DataVersion,
    pub palette: Vec<Spelling>,
    /// The index that stands for positions that were not selected, if there are any.
    pub void: Option<u16>,
    pub out: Output,
    pub indices: FxHashMap<BlockState, u16>,
    pub progress: &'a Progress,
    losses: Losses,
    warnings: Vec<String>,
}

impl<'a> Export<'a> {
    /// Litematica wants air first.
    pub(super) const AIR: u16 = 0;

    pub(super) fn new(
        placement: &'a Placement,
        fallback: DataVersion,
        progress: &'a Progress,
    ) -> FormatResult<Self> {
        let mut bounds = placement.bounds();
        for chunk in placement.entity_chunks()? {
            progress.check()?;
            for home_block in
                placement.entities(chunk)?.iter().filter_map(|(_, it)| entity::home_block(it))
            {
                bounds = union(bounds, Some(Bounds::new(home_block, home_block)));
            }
        }
        let Some(bounds) = bounds else { return refuse("the clip holds no blocks") };
        if bounds.volume() > MAX_BYTES.into() || bounds.size().iter().any(|&it| it > 0xffff) {
            return refuse("the clip is past the limits of 65,535 blocks a side and 2 GiB");
        }
        let gaps = (placement.as_cuboid() != Some(bounds)).then(void);
        let mut states = Numbering::default();
        for state in [BlockState::AIR].into_iter().chain(gaps).chain(placement.states()) {
            states.number(&state);
        }
        if states.values.len() > 1 << 16 {
            return refuse("the clip is past the limit of 65,536 states");
        }
        let spell = |version: DataVersion| {
            let spellings = states.values.iter().map(|&state| version.release().write(state));
            Some((version, spellings.collect::<Option<Vec<_>>>()?))
        };
        let versions = [placement.clip().version(), fallback, DataVersion::NEWEST].into_iter();
        let found = versions.filter(|&version| version >= NAMED_STATES).find_map(spell);
        let Some((version, spellings)) = found else { return refuse("no version has its blocks") };

        // Two states may have the same name in an old version.
        let (mut texts, mut palette) = (Numbering::default(), Vec::new());
        let mut indices = FxHashMap::default();
        for (state, spelling) in states.values.into_iter().zip(spellings) {
            let index = texts.number(&spelling.to_string());
            palette.extend((index as usize == palette.len()).then_some(spelling));
            indices.insert(state, index as u16);
        }
        let (void, out) = (gaps.map(|state| indices[&state]), Output::new()?);
        let (losses, warnings) = Default::default();
        Ok(Self {
            placement,
            bounds,
            version,
            palette,
            void,
            out,
            indices,
            progress,
            losses,
            warnings,
        })
    }

    /// The palette as the game stores states.
    pub(super) fn stored_palette(&self) -> List {
        // Tools that are older than the new keys still look for the old ones.
        let keys = [("Name", "Properties"), ("id", "properties")];
        let keys = &keys[..if self.version >= LOWER_CASE_STATES { 2 } else { 1 }];
        let stored = |spelling: &Spelling| {
            let mut entry = compound! {};
            for &(name, properties) in keys {
                entry.insert(name, spelling.name);
                if !spelling.properties.is_empty() {
                    entry.insert(properties, Compound::from_iter(spelling.properties.clone()));
                }
            }
            entry
        };
        self.palette.iter().map(stored).collect()
    }

    /// Visits the palette index of each block, row by row in the order of a dense array.
    pub(super) fn blocks(
        &self,
        mut visit: impl FnMut(Bounds, &[u16]) -> FormatResult<()>,
    ) -> FormatResult<()> {
        self.progress.expect(batches(self.bounds).map(|batch| batch.sections().count()).sum());
        for batch in batches(self.bounds) {
            // A strip is the part in one row of chunks.
            let strip = |row: i32| {
                let (min, max) =
                    (batch.min.with(Axis::Z, row << 4), batch.max.with(Axis::Z, row << 4 | 15));
                let strip = batch.intersection(Bounds { min, max }).unwrap_or(batch);
                Ok((strip, self.dense(strip)?))
            };
            let rows = (batch.min.z >> 4..=batch.max.z >> 4).into_par_iter();
            let strips: Vec<_> = rows.map(strip).collect::<FormatResult<_>>()?;
            for (layer, y) in (batch.min.y..=batch.max.y).enumerate() {
                for (strip @ Bounds { min, max }, dense) in &strips {
                    self.progress.check()?;
                    let [width, _, length] = strip.size().map(|it| it as usize);
                    for (z, row) in
                        (min.z..=max.z).zip(dense[layer * length * width..].chunks(width))
                    {
                        visit(Bounds::new([min.x, y, z].into(), [max.x, y, z].into()), row)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The palette indices of a box, as a dense array.
    fn dense(&self, area: Bounds) -> FormatResult<Vec<u16>> {
        let [width, _, length] = area.size().map(|it| it as usize);
        let gap = self.void.unwrap_or(Self::AIR);
        let mut dense = vec![gap; area.volume() as usize];
        for section in area.sections() {
            self.progress.step()?;
            let (blocks, mask) = (self.placement.section(section)?, self.placement.mask(section));
            let own: Vec<_> = blocks.palette().iter().map(|it| self.indices[it]).collect();
            let mut cells = [own[0]; SECTION_VOLUME];
            let indices = blocks.cells().map_or(&[][..], |cells| cells);
            cells
                .iter_mut()
                .zip(indices)
                .for_each(|(cell, &index)| *cell = own[usize::from(index)]);
            (!mask).cells().for_each(|cell| cells[cell] = gap);
            let part = section.bounds().intersection(area).unwrap_or(area);
            let (row, west) = (part.size()[0] as usize, part.max.with(Axis::X, part.min.x));
            for pos in Bounds::new(part.min, west).positions() {
                let [x, y, z] = (pos - area.min).to_array().map(|it| it as usize);
                dense[(y * length + z) * width + x..][..row]
                    .copy_from_slice(&cells[pos.cell()..][..row]);
            }
        }
        Ok(dense)
    }

    /// Visits each block entity or tick of a role, with the block that it lands on and its
    /// position.
    pub(super) fn extras(
        &self,
        role: Role,
        mut visit: impl FnMut(BlockState, BlockPos, Extra) -> FormatResult<()>,
    ) -> FormatResult<()> {
        let height = Height::new(self.bounds.min.y, self.bounds.max.y);
        for chunk in self.bounds.chunks() {
            self.progress.check()?;
            let mut extras = self.placement.extras(chunk.bounds(height))?;
            extras.retain(|(_, extra)| extra.role == role);
            extras.sort_by_key(|(pos, _)| pos.y >> 4);
            for group in extras.chunk_by(|a, b| a.0.section() == b.0.section()) {
                let blocks = self.placement.section(group[0].0.section())?;
                for (pos, extra) in group {
                    visit(blocks.get(pos.cell()), *pos, extra.clone())?;
                }
            }
        }
        Ok(())
    }

    /// Visits each block entity, with its position from the lowest corner and the palette index of
    /// its block. Its data has no position.
    pub(super) fn block_entities(
        &mut self,
        mut visit: impl FnMut(BlockPos, u16, Compound) -> FormatResult<()>,
    ) -> FormatResult<()> {
        let mut losses = Losses::default();
        self.extras(Role::BlockEntity, |state, pos, extra| {
            let converter = Converter::new(extra.version(), self.version);
            let data = self.placement.block_entity(&extra, state);
            let Some(mut data) = converter.block_entity(state, data, &mut losses) else {
                return Ok(());
            };
            data.retain(|key, _| !matches!(key.as_bytes(), b"x" | b"y" | b"z"));
            if let Some(id) = self.version.release().block_entity(state) {
                data.insert("id", id);
            }
            visit(pos - self.bounds.min, self.indices[&state], data)
        })?;
        self.losses.merge(losses);
        Ok(())
    }

    /// Visits each entity in world coordinates, with its `Pos`.
    pub(super) fn entities(
        &mut self,
        mut visit: impl FnMut(Compound, [f64; 3]) -> FormatResult<()>,
    ) -> FormatResult<()> {
        for chunk in self.placement.entity_chunks()? {
            self.progress.check()?;
            for (version, data) in self.placement.entities(chunk)? {
                let data = Converter::new(version, self.version).entity(data, &mut self.losses);
                if let Some((point, data)) = data.as_ref().and_then(entity::position).zip(data) {
                    visit(data, point)?;
                }
            }
        }
        Ok(())
    }

    /// Our own tag, for a file whose 0,0,0 lies at `zero` in the world.
    pub(super) fn stamp(&self, zero: BlockPos) -> Compound {
        stamp::write(self.placement.clip().provenance(), zero)
    }

    pub(super) fn leave_out_biomes(&mut self) {
        if self.placement.clip().has_biomes() {
            self.warnings.push("this format has no biomes; .schem keeps them".into());
        }
    }

    pub(super) fn finish(mut self, disk: &Disk, path: &Path) -> FormatResult<Vec<String>> {
        self.out.save(disk, path)?;
        self.warnings.extend(self.losses.iter().map(|(text, count)| format!("{text} ({count})")));
        Ok(self.warnings)
    }
}
