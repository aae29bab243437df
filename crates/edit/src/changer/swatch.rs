//! A sample of what a changer places, made without a world.

use super::{Amendment, Arrangement, Changer, Context};
use crate::Result;
use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::{BlockPos, Bounds, Direction, SectionMask, SectionPos, Seed, Shape};
use chunkwright_pattern::{Gradient, GradientAxis};

/// The blocks of one section of a swatch.
struct Sample {
    section: SectionPos,
    /// Only the lowest layer is used.
    blocks: [BlockState; 256],
}

impl Changer {
    /// What it makes of a stone floor of this width and depth, row by row from the north-west.
    ///
    /// Every gradient runs from west to east. A [`Conditional`](super::Conditional) shows its first
    /// changer in the northern half, and the other in the southern.
    pub fn swatch(&self, [width, depth]: [u8; 2], seed: Seed) -> Result<Vec<BlockState>> {
        let stone = BlockKind::named("stone").map(BlockKind::default_state).unwrap_or_default();
        let (width, depth) = (i32::from(width), i32::from(depth));
        let bounds =
            Bounds { min: BlockPos::default(), max: BlockPos::new(width - 1, 0, depth - 1) };
        let mut blocks = vec![stone; (width * depth) as usize];
        for section in bounds.sections() {
            let (mut sample, cells) =
                (Sample { section, blocks: [stone; 256] }, bounds.mask(section));
            self.sample(&mut sample, &cells, Context::new(seed, bounds))?;
            for cell in cells.cells() {
                let BlockPos { x, z, .. } = section.block(cell);
                blocks[(z * width + x) as usize] = sample.blocks[cell];
            }
        }
        Ok(blocks)
    }

    fn sample(&self, sample: &mut Sample, cells: &SectionMask, context: Context<'_>) -> Result<()> {
        let (section, Context { seed, bounds, .. }) = (sample.section, context);
        let mut put = |block: &dyn Fn(usize, BlockState) -> BlockState| {
            cells.cells().for_each(|cell| sample.blocks[cell] = block(cell, sample.blocks[cell]));
            Ok(())
        };
        let (entries, choices) = match self {
            Self::Simple(block) => return put(&|_, _| block.state),
            Self::Joining(state) => return put(&|_, _| *state),
            Self::Amended(Amendment::Kind(block, _)) => return put(&|_, _| block.state()),
            Self::Amended(Amendment::Properties(_)) => return Ok(()),
            Self::Amended(Amendment::Kinds(new)) => {
                return put(&|_, old| new.get(&old.kind()).map_or(old, |it| it.default_state()));
            }
            Self::Amended(Amendment::Pattern(inner)) => {
                return inner.sample(sample, cells, context);
            }
            Self::Numbered(numbered) => return numbered.base.sample(sample, cells, context),
            Self::RandomState(states) => {
                let blocks = states.choose(seed, section);
                return put(&|cell, _| blocks.get(cell));
            }
            Self::Clip(pattern) => {
                for cell in cells.cells() {
                    let block = pattern.block(section.block(cell))?;
                    sample.blocks[cell] = block.unwrap_or(sample.blocks[cell]);
                }
                return Ok(());
            }
            Self::Conditional(it) => {
                let north = SectionMask::from_fn(|cell| section.block(cell).z * 2 <= bounds.max.z);
                it.then.sample(sample, &(cells & &north), context.derive(0))?;
                let mut south = it.otherwise.iter();
                return south
                    .try_for_each(|it| it.sample(sample, &(cells - &north), context.derive(1)));
            }
            Self::Random(list) => (&list.entries, list.choose(seed, section)),
            Self::Weighted(list) => {
                let arrangement = match list.arrangement {
                    Arrangement::Gradient(gradient) => {
                        let axis = GradientAxis::Towards(Direction::East);
                        Arrangement::Gradient(Gradient { axis, ..gradient })
                    }
                    other => other,
                };
                (&list.entries, list.choose(arrangement, section, cells, context))
            }
            Self::Repeating(list) => (&list.entries, list.choose(bounds, section)),
        };
        super::shares(entries, &choices, cells)
            .try_for_each(|(n, entry, share)| entry.sample(sample, &share, context.derive(n)))
    }
}
