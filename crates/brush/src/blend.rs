//! The blend ball, which gives each block the kind that most of its neighbours have.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_edit::{Margin, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, SectionMask};

use crate::window::Window;

/// The settings of a blend ball.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    /// By how many neighbours the commonest kind must outnumber the block's own.
    pub lead: u8,
    /// Whether to compare only air with all other blocks, and so change the shape and not the
    /// materials.
    pub only_air: bool,
}

/// Each kind among a block's neighbours, as the first state of it that was seen, with its count.
type Counts = Vec<(BlockState, u8)>;

impl Blend {
    /// Blocks with a block entity neither change nor count as neighbours.
    pub(crate) fn apply(self, edit: &mut Transaction<'_>, area: &Selection) -> Result<()> {
        let world = edit.before()?;
        let cube = Bounds::new(BlockPos::default(), BlockPos::default()).grown(1);
        let around = Vec::from_iter(cube.positions().filter(|&by| by != BlockPos::default()));
        edit.paint_within(area, Margin::Neighbours, |canvas| {
            let (view, mut counts) = (world.view(), Counts::new());
            let has_data = |pos: BlockPos| {
                let lookup =
                    view.with_chunk(pos.chunk(), |it| it.block_entities().contains_key(&pos));
                matches!(lookup, Ok(Some(true)))
            };
            for (y, cells) in canvas.writable().sections() {
                let section = canvas.chunk().pos().section(y);
                let Some(bounds) = cells.bounds(section) else { continue };
                let window = Window::read(&view, bounds.grown(1), |pos, block| match block? {
                    block if block.is_air() => Some(BlockState::AIR),
                    block => (!has_data(pos)).then_some(block),
                })?;
                let mut changed = SectionMask::EMPTY;
                let blocks = Section::from_fn(|cell| {
                    let pos = section.block(cell);
                    let old = cells.get(cell).then(|| *window.at(pos)).flatten();
                    let new = old.and_then(|old| {
                        count(around.iter().filter_map(|&by| *window.at(pos + by)), &mut counts);
                        self.replacement(old, &counts)
                    });
                    new.inspect(|_| changed.set(cell)).unwrap_or(BlockState::AIR)
                });
                canvas.write(y, &blocks, &changed)?;
            }
            Ok(())
        })
    }

    fn replacement(self, old: BlockState, counts: &Counts) -> Option<BlockState> {
        let is_own = |state: BlockState| match self.only_air {
            true => state.is_air() == old.is_air(),
            false => state.kind() == old.kind(),
        };
        let own: u8 = counts.iter().filter(|it| is_own(it.0)).map(|it| it.1).sum();
        let others = || counts.iter().copied().filter(|it| !is_own(it.0));
        let (commonest, most) = others().reduce(|a, b| if b.1 > a.1 { b } else { a })?;
        if self.only_air {
            return (others().map(|it| it.1).sum::<u8>() >= own + self.lead).then_some(commonest);
        }
        let is_tied = others().filter(|it| it.1 == most).count() > 1;
        (!is_tied && most >= own + self.lead).then_some(commonest)
    }
}

fn count(neighbours: impl Iterator<Item = BlockState>, counts: &mut Counts) {
    counts.clear();
    for block in neighbours {
        match counts.iter_mut().find(|(seen, _)| *seen == block || seen.kind() == block.kind()) {
            Some((_, count)) => *count += 1,
            None => counts.push((block, 1)),
        }
    }
}
