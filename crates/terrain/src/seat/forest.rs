//! The logs and foliage of some sections, and how far each leaf is from a log.
//!
//! A world does not record which leaf grew on which tree. Here a leaf belongs to the log that is
//! nearest through the foliage, and a log of its own species counts as nearer.

use std::collections::BTreeSet;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, Bounds, SECTION_VOLUME, SectionMask, SectionPos};
use chunkwright_world::{Progress, Result, View};
use rustc_hash::FxHashMap;

use super::logs::{is_natural_foliage, species};
use crate::class::{LEAF_REACH, PlantPart};

/// Foliage further than this from a log does not belong to it.
const CROWN_REACH: u32 = 12;
/// Added to the distance from a leaf to a log of another species.
const OTHER_SPECIES_PENALTY: u32 = 4;

/// A claim on a block is a distance, above the rank of a log. The lowest claim wins.
const RANK_BITS: u32 = 27;
const UNCLAIMED: u32 = (CROWN_REACH + 1) << RANK_BITS;

/// What a block is to a tree: some of the flags, and above them the number of its species or 0.
type Part = u8;
const LOG: Part = 1;
const LEAVES: Part = 2;
const NATURAL: Part = 4;
const SPECIES_SHIFT: u32 = 3;

/// A block of a [`Forest`]: the index of its section, times [`SECTION_VOLUME`], plus its cell.
pub(super) type Node = usize;

/// The sections that hold parts of trees near some places.
pub(super) struct Forest<'a> {
    view: &'a dyn View,
    progress: &'a Progress,
    /// The index of each section that has been read. All without a tree share index 0.
    indices: FxHashMap<SectionPos, usize>,
    sections: Vec<ForestSection>,
    /// By node.
    parts: Vec<Part>,
    known_parts: FxHashMap<BlockState, Part>,
    species: Vec<&'static str>,
}

#[derive(Default)]
struct ForestSection {
    pos: SectionPos,
    logs: SectionMask,
    foliage: SectionMask,
    /// The first node of each of the 27 sections around it, by y, then z, then x.
    around: [Node; 27],
}

/// The log that each natural block belongs to. A log belongs to itself.
pub(super) struct Owners {
    claims: Vec<u32>,
    /// By rank.
    logs: Vec<BlockPos>,
    /// The logs of this rank and higher are felled.
    first_felled: usize,
}

impl<'a> Forest<'a> {
    pub(super) fn new(view: &'a dyn View, progress: &'a Progress) -> Self {
        let (indices, known_parts, species) = Default::default();
        let (sections, parts) = (vec![ForestSection::default()], vec![0; SECTION_VOLUME]);
        Self { view, progress, indices, sections, parts, known_parts, species }
    }

    /// Reads the sections within a crown's reach of these boxes, and says whether that has added
    /// any tree.
    pub(super) fn extend(&mut self, boxes: impl IntoIterator<Item = Bounds>) -> Result<bool> {
        let wanted = boxes.into_iter().flat_map(|it| it.grown(CROWN_REACH as i32).sections());
        self.add(wanted.collect())
    }

    /// Reads these sections, and says whether that has added any tree.
    pub(super) fn add(&mut self, wanted: BTreeSet<SectionPos>) -> Result<bool> {
        let before = self.sections.len();
        self.read(&wanted)?;
        self.parts.shrink_to_fit();
        for ForestSection { pos, around, .. } in &mut self.sections[1..] {
            *around = std::array::from_fn(|n| {
                let [x, y, z] = [n % 3, n / 9, n / 3 % 3].map(|step| step as i32 - 1);
                let index = self.indices.get(&SectionPos::new(pos.x + x, pos.y + y, pos.z + z));
                index.map_or(0, |index| index * SECTION_VOLUME)
            });
        }
        Ok(self.sections.len() > before)
    }

    /// The first node of each section that has a tree, with its position, and its logs and foliage.
    pub(super) fn sections(&self) -> impl Iterator<Item = (Node, SectionPos, SectionMask)> {
        let numbered = self.sections.iter().enumerate().skip(1);
        numbered.map(|(index, it)| (index * SECTION_VOLUME, it.pos, &it.logs | &it.foliage))
    }

    /// In a tie, a log that is not `felled` wins, and then the lowest position.
    pub(super) fn owners(&self, is_felled: impl Fn(BlockPos) -> bool) -> Result<Owners> {
        let mut logs = Vec::from_iter(self.logs().map(|(node, pos)| (is_felled(pos), pos, node)));
        logs.sort_unstable();
        let mut claims = Vec::from_iter(
            self.parts.iter().map(|part| if part & NATURAL == 0 { 0 } else { UNCLAIMED }),
        );
        (0..).zip(&logs).for_each(|(rank, &(.., node))| claims[node] = rank);
        let mut by_distance = vec![Vec::new(); CROWN_REACH as usize + 1];
        by_distance[0].extend(self.logs().map(|(node, _)| node as u32));
        for distance in 0..CROWN_REACH {
            for node in std::mem::take(&mut by_distance[distance as usize]) {
                let (claim, own) =
                    (claims[node as Node], self.parts[node as Node] >> SPECIES_SHIFT);
                if claim >> RANK_BITS != distance {
                    continue;
                }
                self.progress.check()?;
                self.for_each_around(node as Node, |next, steps| {
                    if claim + (steps << RANK_BITS) >= claims[next] {
                        return;
                    }
                    let other = self.parts[next] >> SPECIES_SHIFT;
                    let is_strange = own != other && own != 0 && other != 0;
                    let length = steps + if is_strange { OTHER_SPECIES_PENALTY } else { 0 };
                    let (old, new) = (claims[next], claim + (length << RANK_BITS));
                    claims[next] = old.min(new);
                    if new >> RANK_BITS < old >> RANK_BITS {
                        by_distance[(distance + length) as usize].push(next as u32);
                    }
                });
            }
        }
        let first_felled = logs.partition_point(|(is_felled, ..)| !is_felled);
        Ok(Owners { claims, first_felled, logs: logs.into_iter().map(|(_, pos, _)| pos).collect() })
    }

    /// By node, the game's `distance` of each leaf once the `gone` cells of each section are gone.
    /// It is 0 for other blocks, and past [`LEAF_REACH`] for a leaf that would decay.
    pub(super) fn leaf_distances(
        &self,
        gone: impl Fn(SectionPos) -> SectionMask,
    ) -> Result<Vec<u8>> {
        let mut distances = Vec::from_iter(
            self.parts.iter().map(|part| if part & LEAVES == 0 { 0 } else { LEAF_REACH + 1 }),
        );
        let mut front = Vec::new();
        for (first, section) in (0..).step_by(SECTION_VOLUME).zip(&self.sections).skip(1) {
            let gone = gone(section.pos);
            (&section.foliage & &gone).cells().for_each(|cell| distances[first + cell] = 0);
            front.extend((&section.logs - &gone).cells().map(|cell| first + cell));
        }
        for distance in 1..=LEAF_REACH {
            for node in std::mem::take(&mut front) {
                self.progress.check()?;
                self.for_each_around(node, |next, steps| {
                    if steps == 1 && distances[next] > distance {
                        distances[next] = distance;
                        front.push(next);
                    }
                });
            }
        }
        Ok(distances)
    }

    fn logs(&self) -> impl Iterator<Item = (Node, BlockPos)> {
        (0..).step_by(SECTION_VOLUME).zip(&self.sections).flat_map(|(first, section)| {
            section.logs.cells().map(move |cell| (first + cell, section.pos.block(cell)))
        })
    }

    /// Visits the 26 neighbours of a block, each with the number of steps to it.
    #[inline(always)]
    fn for_each_around(&self, node: Node, mut visit: impl FnMut(Node, u32)) {
        let around = &self.sections[node / SECTION_VOLUME].around;
        // For each step along an axis, the section that it leads to and the coordinate in that.
        let along = |shift: usize, stride: usize| {
            let moved = |step: usize| (node >> shift & 15) + 15 + step;
            [0, 1, 2].map(|step| (moved(step) / 16 * stride, (moved(step) % 16) << shift))
        };
        let (xs, zs, ys) = (along(0, 1), along(4, 3), along(8, 9));
        for (y, y_steps) in ys.into_iter().zip([1, 0, 1]) {
            for (z, z_steps) in zs.into_iter().zip([1, 0, 1]) {
                for (x, x_steps) in xs.into_iter().zip([1, 0, 1]) {
                    if let steps @ 1.. = x_steps + y_steps + z_steps {
                        visit(around[x.0 + y.0 + z.0] + x.1 + y.1 + z.1, steps);
                    }
                }
            }
        }
    }

    fn read(&mut self, wanted: &BTreeSet<SectionPos>) -> Result<()> {
        /// So many sections are held as blocks at a time.
        const BATCH: usize = 512;
        let mut new =
            Vec::from_iter(wanted.iter().copied().filter(|at| !self.indices.contains_key(at)));
        new.sort_unstable_by_key(|at| (at.chunk(), at.y));
        for batch in new.chunks(BATCH) {
            for (&pos, blocks) in batch.iter().zip(self.view.sections(batch)?) {
                let blocks = blocks.map_or_else(|| self.block_by_block(pos), Ok)?;
                let parts =
                    Vec::from_iter(blocks.palette().iter().map(|&state| self.part_of(state)));
                let having =
                    |flags: Part| blocks.matching(|state| self.known_parts[&state] & flags != 0);
                let (logs, foliage) = (having(LOG), having(LEAVES | NATURAL));
                let has_trees = !logs.is_empty() || !foliage.is_empty();
                self.indices.insert(pos, if has_trees { self.sections.len() } else { 0 });
                if has_trees {
                    let cells = blocks.cells().unwrap_or(&[0; SECTION_VOLUME]);
                    self.parts.extend(cells.iter().map(|&index| parts[usize::from(index)]));
                    self.sections.push(ForestSection { pos, logs, foliage, around: [0; 27] });
                }
            }
        }
        Ok(())
    }

    /// A section in which a missing block is air.
    fn block_by_block(&self, pos: SectionPos) -> Result<Section> {
        let mut states = [BlockState::AIR; SECTION_VOLUME];
        if self.view.height().sections().contains(&pos.y) && self.view.has_chunk(pos.chunk())? {
            for (cell, state) in states.iter_mut().enumerate() {
                self.progress.check()?;
                *state = self.view.block(pos.block(cell))?.unwrap_or_default();
            }
        }
        Ok(Section::from_fn(|cell| states[cell]))
    }

    fn part_of(&mut self, state: BlockState) -> Part {
        *self.known_parts.entry(state).or_insert_with(|| {
            let flags = match PlantPart::of(state) {
                Some(PlantPart::Trunk) => LOG,
                Some(PlantPart::Leaves) => LEAVES,
                Some(PlantPart::Cap) => 0,
                _ => return 0,
            };
            let number = species(state).map_or(0, |name| {
                self.species.extend(Some(name).filter(|it| !self.species.contains(it)));
                self.species.iter().take_while(|known| **known != name).count() + 1
            });
            flags
                | if is_natural_foliage(state) { NATURAL } else { 0 }
                | (number as Part) << SPECIES_SHIFT
        })
    }
}

impl Owners {
    /// The owner of a log, or of foliage that is natural and near enough to one.
    pub(super) fn get(&self, forest: &Forest<'_>, node: Node) -> Option<BlockPos> {
        self.rank(forest, node).map(|rank| self.logs[rank])
    }

    /// Whether a block has an owner that is felled.
    pub(super) fn is_felled(&self, forest: &Forest<'_>, node: Node) -> bool {
        self.rank(forest, node).is_some_and(|rank| rank >= self.first_felled)
    }

    fn rank(&self, forest: &Forest<'_>, node: Node) -> Option<usize> {
        let claim = self.claims[node];
        let is_owned = forest.parts[node] & (LOG | NATURAL) != 0 && claim < UNCLAIMED;
        is_owned.then_some((claim % (1 << RANK_BITS)) as usize)
    }
}
