//! The mesh of a clip, with a bounded number of quads.

use super::block::{BlockTable, Content};
use super::bounded::{self, COLUMN_LIMIT, SECTION_LIMIT};
use super::column::{Column, ColumnSection};
use super::section::Style;
use super::{Detail, EntityBox, SectionMesh, SignText, signs};
use crate::Look;
use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_clip::{Placement, Role};
use chunkwright_geom::{ChunkPos, SECTION_VOLUME, SectionPos, Shape, sections};
use chunkwright_world::{Progress, Result};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The most entities, and the most sides of signs, that are shown.
const LABEL_LIMIT: usize = 1000;

/// All that is drawn of a clip, where its placement puts it.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipMesh {
    /// In a simplified mesh, the quads of one may reach over several sections.
    pub sections: Vec<SectionMesh>,
    /// The first thousand.
    pub entities: Vec<EntityBox>,
    /// The first thousand sides. A simplified mesh has none.
    pub signs: Vec<SignText>,
    /// Whether it is drawn as far chunks are, and perhaps with one cell for a cube of blocks.
    pub is_simplified: bool,
}

/// For each column of cells, and each of its sections, the sections of blocks that it covers.
type Layout = BTreeMap<ChunkPos, BTreeMap<i32, Vec<SectionPos>>>;

struct ClipMesher<'a> {
    placement: &'a Placement,
    table: BlockTable<'a>,
    progress: &'a Progress,
}

impl ClipMesh {
    /// Meshes a clip on the current rayon pool, in as much detail as [`QUAD_LIMIT`](super::QUAD_LIMIT) allows.
    pub fn new(placement: &Placement, look: &Look, progress: &Progress) -> Result<Self> {
        let mesher = ClipMesher { placement, table: BlockTable::new(look), progress };
        let all = placement.bounds().into_iter().flat_map(|bounds| sections(placement, bounds));
        let mut all: Vec<_> = all.map(|it| progress.check().map(|()| it)).collect::<Result<_>>()?;
        all.sort_by_key(|section| (section.y, section.z, section.x));
        let (sections, detail) = mesher.mesh(&all)?;
        let is_simplified = detail == Detail::Far;
        let signs = if is_simplified { Vec::new() } else { mesher.signs()? };
        Ok(Self { sections, entities: mesher.entities()?, signs, is_simplified })
    }
}

impl ClipMesher<'_> {
    /// Tries full detail, then that of far chunks, then cells of twice the size each time.
    fn mesh(&self, all: &[SectionPos]) -> Result<(Vec<SectionMesh>, Detail)> {
        for scale in (0..24).map(|doublings| 1 << doublings) {
            let layout = layout(all, scale);
            let sections: usize = layout.values().map(BTreeMap::len).sum();
            if sections > SECTION_LIMIT || layout.len() > COLUMN_LIMIT {
                continue;
            }
            let read = |(pos, parts)| Ok((pos, self.column(parts, scale)?));
            let columns: BTreeMap<_, _> =
                layout.into_par_iter().map(read).collect::<Result<_>>()?;
            for detail in [Detail::Near, Detail::Far].into_iter().skip(usize::from(scale > 1)) {
                let style = Style { detail, omits_caves: detail == Detail::Far, scale, cube: 1 };
                if let Some(sections) =
                    bounded::mesh(&columns, style, self.table.look, self.progress)?
                {
                    return Ok((sections, detail));
                }
            }
        }
        Ok((Vec::new(), Detail::Far))
    }

    fn column(&self, parts: BTreeMap<i32, Vec<SectionPos>>, scale: i32) -> Result<Column> {
        let mut column = Column::default();
        for (y, parts) in parts {
            let blocks = match parts[..] {
                [section] if scale == 1 => self.blocks(section)?,
                _ => self.shrunk(&parts, scale)?,
            };
            column.insert(y, ColumnSection::new(&blocks, &self.table));
        }
        Ok(column)
    }

    /// What a paste would place in a section, with air in all other cells.
    fn blocks(&self, section: SectionPos) -> Result<Section> {
        self.progress.check()?;
        let mut blocks = self.placement.section(section)?;
        let left_out = !self.placement.mask(section);
        if !left_out.is_empty() {
            blocks.overlay(&Section::uniform(BlockState::AIR), &left_out);
        }
        Ok(blocks)
    }

    /// A section in which each cell stands for a cube of blocks, and holds the last of them that a
    /// far chunk would show. `parts` are ordered by y, so that is one of the highest.
    fn shrunk(&self, parts: &[SectionPos], scale: i32) -> Result<Section> {
        let (mut cells, shift) = (vec![BlockState::AIR; SECTION_VOLUME], scale.ilog2());
        for &part in parts {
            let blocks = self.blocks(part)?;
            let shown = blocks.matching(|state| self.table.get(Content::Plain(state)).is_large());
            for cell in shown.cells() {
                let [x, y, z] = part.block(cell).to_array().map(|along| along >> shift & 15);
                cells[(y << 8 | z << 4 | x) as usize] = blocks.get(cell);
            }
        }
        Ok(Section::from_fn(|cell| cells[cell]))
    }

    fn entities(&self) -> Result<Vec<EntityBox>> {
        let mut boxes = Vec::new();
        for chunk in self.placement.entity_chunks()? {
            self.progress.check()?;
            for (version, data) in self.placement.entities(chunk)? {
                boxes.extend(EntityBox::all_of(&data, version));
            }
            if boxes.len() >= LABEL_LIMIT {
                break;
            }
        }
        boxes.truncate(LABEL_LIMIT);
        Ok(boxes)
    }

    fn signs(&self) -> Result<Vec<SignText>> {
        let has_signs = self.placement.states().any(signs::is_sign);
        let Some(bounds) = self.placement.bounds().filter(|_| has_signs) else {
            return Ok(Vec::new());
        };
        let mut extras = self.placement.extras(bounds)?;
        extras.retain(|(_, it)| it.role == Role::BlockEntity && signs::may_have_text(it.stored()));
        let mut texts = Vec::new();
        for (pos, extra) in extras {
            let state = self.placement.section(pos.section())?.get(pos.cell());
            let data = self.placement.block_entity(&extra, state);
            texts.extend(SignText::sides(pos, state, (&data, extra.version()), self.table.look));
            if texts.len() >= LABEL_LIMIT {
                break;
            }
        }
        texts.truncate(LABEL_LIMIT);
        Ok(texts)
    }
}

fn layout(all: &[SectionPos], scale: i32) -> Layout {
    let mut layout = Layout::new();
    for &section in all {
        let [x, y, z] = [section.x, section.y, section.z].map(|along| along.div_euclid(scale));
        layout.entry(ChunkPos::new(x, z)).or_default().entry(y).or_default().push(section);
    }
    layout
}
