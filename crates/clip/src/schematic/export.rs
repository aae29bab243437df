//! What writing any format needs: a clip in one game version, and NBT that streams.

use super::palette::{NAMED_STATES, void};
use super::size::{self, MAX_BYTES};
use super::{FormatResult, batches, refuse, stamp};
use crate::writer::{Numbering, union};
use crate::{Extra, Placement, Role, entity};
use chunkwright_blocks::{BlockState, DataVersion, Spelling};
use chunkwright_convert::{Converter, Losses};
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_geom::{BlockPos, Bounds, Height, Shape};
use chunkwright_nbt::{Compound, Kind, List, Writer, compound};
use chunkwright_world::Progress;
use flate2::{Compression, write::GzEncoder};
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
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
        let (void, out) = (gaps.map(|state| indices[&state]), Output::new(progress.clone())?);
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
            let [width, _, length] = batch.size().map(|it| it as usize);
            let mut dense = vec![self.void.unwrap_or(Self::AIR); batch.volume() as usize];
            for section in batch.sections() {
                self.progress.step()?;
                let mask = self.placement.mask(section) & &batch.mask(section);
                let blocks = self.placement.section(section)?;
                let own: Vec<_> = blocks.palette().iter().map(|it| self.indices[it]).collect();
                for cell in mask.cells() {
                    let [x, y, z] =
                        (section.block(cell) - batch.min).to_array().map(|it| it as usize);
                    dense[(y * length + z) * width + x] =
                        own[blocks.cells().map_or(0, |cells| cells[cell].into())];
                }
            }
            let starts = Bounds { max: BlockPos { x: batch.min.x, ..batch.max }, ..batch };
            for (start, row) in starts.positions().zip(dense.chunks(width)) {
                self.progress.check()?;
                visit(Bounds::new(start, BlockPos { x: batch.max.x, ..start }), row)?;
            }
        }
        Ok(())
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
        let mut file = self.out.gzip.finish()?;
        file.rewind()?;
        disk.replace_with(path, |draft| {
            let (mut buffer, mut offset) = (vec![0; 1 << 20], 0);
            loop {
                match file.read(&mut buffer).map_err(FileError::io("write", path))? {
                    0 => return Ok::<_, chunkwright_world::Error>(()),
                    count => {
                        draft.write_at(&buffer[..count], offset)?;
                        offset += count as u64;
                    }
                }
            }
        })?;
        self.warnings.extend(self.losses.iter().map(|(text, count)| format!("{text} ({count})")));
        Ok(self.warnings)
    }
}

/// NBT under gzip, in a temporary file.
pub(super) struct Output {
    gzip: GzEncoder<File>,
    size: u64,
    progress: Progress,
}

impl Output {
    fn new(progress: Progress) -> FormatResult<Self> {
        Ok(Self {
            gzip: GzEncoder::new(tempfile::tempfile()?, Compression::new(4)),
            size: 0,
            progress,
        })
    }

    /// Starts a compound with these fields.
    pub(super) fn open(&mut self, name: &str, fields: &Compound) -> FormatResult<()> {
        self.write(|out| out.field(Kind::Compound, name))?;
        self.fields(fields)
    }

    pub(super) fn fields(&mut self, fields: &Compound) -> FormatResult<()> {
        self.write(|out| fields.iter().for_each(|(key, value)| out.entry(&key.to_str(), value)))
    }

    pub(super) fn pending(&mut self, name: &str, pending: SpooledArray) -> FormatResult<()> {
        let SpooledArray { kind, file, size, entries } = pending;
        self.write(|out| {
            out.field(kind, name);
            match kind {
                Kind::List => out.list(Kind::Compound, entries),
                Kind::LongArray => out.int((size / 8) as i32),
                _ => out.int(size as i32),
            }
        })?;
        grow(&mut self.size, size)?;
        let mut file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.rewind()?;
        let mut file = io::BufReader::with_capacity(1 << 16, file);
        while io::copy(&mut file.by_ref().take(1 << 20), &mut self.gzip)? > 0 {
            self.progress.check()?;
        }
        Ok(())
    }

    pub(super) fn close(&mut self) -> FormatResult<()> {
        self.write(|out| out.end())
    }

    fn write(&mut self, tags: impl FnOnce(&mut Writer<'_>)) -> FormatResult<()> {
        let mut bytes = Vec::new();
        tags(&mut Writer::new(&mut bytes));
        grow(&mut self.size, bytes.len() as u64)?;
        Ok(self.gzip.write_all(&bytes)?)
    }
}

/// An array, or a list of compounds, that is buffered in a temporary file until its length is
/// known.
pub(super) struct SpooledArray {
    kind: Kind,
    file: BufWriter<File>,
    size: u64,
    entries: usize,
}

impl SpooledArray {
    pub(super) fn array(kind: Kind) -> FormatResult<Self> {
        Ok(Self { kind, file: BufWriter::new(tempfile::tempfile()?), size: 0, entries: 0 })
    }

    pub(super) fn list() -> FormatResult<Self> {
        Self::array(Kind::List)
    }

    pub(super) fn push(&mut self, entry: &Compound) -> FormatResult<()> {
        let mut bytes = Vec::new();
        Writer::new(&mut bytes).compound(entry);
        self.entries += 1;
        self.push_bytes(&bytes)
    }

    pub(super) fn push_bytes(&mut self, bytes: &[u8]) -> FormatResult<()> {
        grow(&mut self.size, bytes.len() as u64)?;
        Ok(self.file.write_all(bytes)?)
    }
}

fn grow(total: &mut u64, by: u64) -> FormatResult<()> {
    *total += by;
    size::check(*total)
}
