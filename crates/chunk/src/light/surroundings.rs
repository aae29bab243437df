//! The blocks of 3x3 chunks, indexed for the light engine.

use crate::{Cells, Chunk, Fault, Section};
use chunkwright_blocks::{BlockState, Optics};
use chunkwright_geom::{Direction, Height, SECTION_VOLUME};

/// A cell of the surroundings is numbered `y * LAYER + z * ROW + x`, from their lowest corner. Only
/// 48 cells of a row and 48 rows of a layer are used, so that shifts take the number apart.
pub(super) const ROW: usize = 64;
pub(super) const LAYER: usize = ROW * ROW;

/// The number of places for the sections at one height: 4x4, of which 3x3 are used.
const SECTION_SLOTS: usize = 16;

/// The cells of a section with one palette entry.
static UNIFORM: Cells = [0; SECTION_VOLUME];

/// A chunk and its neighbours, from one section below the lowest block to one above the highest.
/// The blocks are not copied, since the flood fill visits few of them.
pub(super) struct Surroundings<'a> {
    pub(super) height: Height,
    parts: Vec<Part<'a>>,
    /// The palettes of all parts.
    optics: Vec<Optics>,
    /// Whether a mod's block is among them.
    pub(super) is_modded: bool,
}

/// One section.
#[derive(Clone, Copy)]
struct Part<'a> {
    section: Option<&'a Section>,
    cells: &'a Cells,
    /// Where its palette starts.
    palette: usize,
    is_clear: bool,
}

impl<'a> Surroundings<'a> {
    pub(super) fn of(chunk: &'a Chunk, neighbours: [Option<&'a Chunk>; 8]) -> Result<Self, Fault> {
        chunk.verify()?;
        let [a, b, c, d, e, f, g, h] = neighbours;
        let rows = [[a, b, c], [d, Some(chunk), e], [f, g, h]];
        let section = |x, z, y| rows[(z + 1) as usize][(x + 1) as usize]?.section(y).ok();
        Ok(Self::new(chunk.height(), section))
    }

    pub(super) fn new(
        height: Height,
        section: impl Fn(i32, i32, i32) -> Option<&'a Section>,
    ) -> Self {
        let (lowest, highest) = height.sections().into_inner();
        let chunks = || (0..9).map(|i| (i % 3 - 1, i / 3 - 1));
        let is_filled = |&y: &i32| chunks().filter_map(|(x, z)| section(x, z, y)).any(has_blocks);
        let top = height.sections().rfind(is_filled).unwrap_or(lowest);

        let air = Part { section: None, cells: &UNIFORM, palette: 0, is_clear: true };
        let missing = Part { palette: 1, is_clear: false, ..air };
        let mut this = Self {
            height,
            parts: vec![air; (top - lowest + 3) as usize * SECTION_SLOTS],
            optics: vec![Optics::CLEAR, Optics::OPAQUE],
            is_modded: false,
        };
        for (tier, y) in (lowest - 1..=top + 1).enumerate() {
            for (x, z) in chunks() {
                let part = match section(x, z, y.clamp(lowest, highest)) {
                    None => missing,
                    Some(section) if (lowest..=highest).contains(&y) => this.add_palette(section),
                    Some(_) => air,
                };
                this.parts[tier * SECTION_SLOTS + (z * 4 + x + 5) as usize] = part;
            }
        }
        this
    }

    /// How many sections high it is.
    pub(super) fn height_in_sections(&self) -> usize {
        self.parts.len() / SECTION_SLOTS
    }

    #[inline]
    pub(super) fn optics(&self, at: usize) -> Optics {
        let part = self.part(at);
        let cell = (at / LAYER % 16) << 8 | (at / ROW % 16) << 4 | (at % 16);
        self.optics[part.palette + usize::from(part.cells[cell])]
    }

    /// The lowest layer of a column that the sky reaches at full strength.
    pub(super) fn sky_floor(&self, column: usize) -> usize {
        let (mut floor, mut above) = (self.height_in_sections() * 16, Optics::CLEAR);
        while floor > 0 {
            let at = (floor - 1) * LAYER + column;
            if self.part(at).is_clear && above == Optics::CLEAR {
                floor = (floor - 1) / 16 * 16;
                continue;
            }
            let here = self.optics(at);
            if !here.lets_sky_down() || !above.passes_to(here, Direction::Down) {
                break;
            }
            (floor, above) = (floor - 1, here);
        }
        floor
    }

    /// The cells that emit light.
    pub(super) fn emitters(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().enumerate().flat_map(|(place, part)| {
            let corner = 16 * (place / SECTION_SLOTS * LAYER + place / 4 % 4 * ROW + place % 4);
            let emitters =
                part.section.map(|it| it.matching(|state| state.optics().emission() > 0));
            let cells: Vec<_> = emitters.iter().flat_map(|emitters| emitters.cells()).collect();
            cells
                .into_iter()
                .map(move |it| corner + (it >> 8) * LAYER + (it >> 4 & 15) * ROW + it % 16)
        })
    }

    #[inline]
    fn part(&self, at: usize) -> &Part<'a> {
        &self.parts[at / (16 * LAYER) * SECTION_SLOTS + at / (16 * ROW) % 4 * 4 + at / 16 % 4]
    }

    fn add_palette(&mut self, section: &'a Section) -> Part<'a> {
        let palette = self.optics.len();
        self.optics.extend(section.palette().iter().map(|state| state.optics()));
        self.is_modded |= section.palette().iter().any(|state| !state.kind().is_vanilla());
        Part {
            section: Some(section),
            cells: section.cells().unwrap_or(&UNIFORM),
            palette,
            is_clear: self.optics[palette..].iter().all(|&it| it == Optics::CLEAR),
        }
    }
}

fn has_blocks(section: &Section) -> bool {
    section.palette() != [BlockState::AIR]
}
