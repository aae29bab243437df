//! Edits that a program puts together.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_blocks::Biome;
use chunkwright_chunk::entity::block_of;
use chunkwright_clip::entity;
use chunkwright_edit::{self as edit, Canvas, Transaction, identity, isolated};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Mould, SectionMask};
use chunkwright_nbt::Compound;
use chunkwright_upkeep::entities::Summon;
use parking_lot::Mutex;

use crate::{Block, Error, Grid, Nbt, Position, Result, Selection, View, checked};

/// One step of undo that is being built. Each of its passes sees the ones before it; nobody else
/// sees any until all are done.
#[derive(Debug)]
pub struct Edit<'a, 'w> {
    transaction: &'a mut Transaction<'w>,
    /// The identities of the entities that it has removed, and not added again.
    removed: BTreeSet<u128>,
}

impl<'a, 'w> Edit<'a, 'w> {
    pub(crate) fn of(transaction: &'a mut Transaction<'w>) -> Self {
        Self { transaction, removed: BTreeSet::new() }
    }

    /// Puts the selected blocks through a changer, as `//set` does.
    pub fn set(&mut self, selection: &Selection, changer: &Changer) -> Result<()> {
        self.replace(selection, &Mask(edit::Mask::Any), changer)
    }

    /// Puts the selected blocks that pass a mask through a changer, as `//replace` does.
    pub fn replace(&mut self, selection: &Selection, mask: &Mask, changer: &Changer) -> Result<()> {
        isolated(|| self.transaction.change(&selection.0, &mask.0, &changer.0)).map_err(Error::of)
    }

    /// Sets the blocks of a plan.
    pub fn write(&mut self, plan: &Plan) -> Result<()> {
        isolated(|| plan.0.write(self.transaction)).map_err(Error::of)
    }

    /// Sets the blocks of a grid from its lowest corner. `structure_void` leaves the world as it is.
    /// A block that stays the same keeps its block entity.
    pub fn write_blocks(&mut self, corner: Position, blocks: &Grid<Block>) -> Result<()> {
        let bounds = blocks.bounds_at(corner)?;
        self.paint(bounds.into(), |canvas| {
            canvas.writable().sections().try_for_each(|(y, _)| {
                let (section, cells) = blocks.section(bounds, canvas.chunk().pos().section(y));
                canvas.write(y, &section, &cells)
            })
        })
    }

    /// Sets the biomes of a grid from its lowest corner. An empty name leaves the world as it is.
    /// The game keeps one biome for each cube of 4x4x4 blocks: the latest in the palette.
    pub fn write_biomes(&mut self, corner: Position, biomes: &Grid<String>) -> Result<()> {
        let (bounds, version) = (biomes.bounds_at(corner)?, self.transaction.world().version());
        let read = |name: &String| {
            (!name.is_empty()).then(|| chunkwright_builder::biome_named(name, version)).transpose()
        };
        let palette: Vec<Option<Biome>> =
            biomes.palette().iter().map(read).collect::<Result<_, _>>().map_err(Error)?;
        self.paint(bounds.into(), |canvas| {
            for (y, writable) in canvas.writable().sections() {
                let section = canvas.chunk().pos().section(y).bounds();
                let indices = biomes.cut(bounds, section.intersection(bounds).unwrap_or(section));
                let mut areas = BTreeMap::<u16, SectionMask>::new();
                writable.cells().for_each(|cell| areas.entry(indices[cell]).or_default().set(cell));
                for (index, area) in areas {
                    palette[usize::from(index)]
                        .map(|biome| canvas.set_biome(y, biome, &area))
                        .transpose()?;
                }
            }
            Ok(())
        })
    }

    /// Rebuilds the ground in a box as `//heightmap` does, with its surface at these heights, which
    /// lie by x and then z. Columns without a height stay. Up to the layer `water` it is flooded.
    pub fn write_heights(
        &mut self,
        [one, other]: [Position; 2],
        heights: &[Option<i32>],
        water: Option<i32>,
    ) -> Result<()> {
        let bounds = Bounds::new(checked(one)?, checked(other)?);
        let ([width, _, length], count) = (bounds.size().map(u64::from), heights.len());
        if count as u64 != width * length {
            return Err(Error::new(format!(
                "{count} heights do not cover {width} by {length} columns"
            )));
        }
        let outside = heights.iter().flatten().find(|y| !(bounds.min.y..=bounds.max.y).contains(y));
        if let Some(y) = outside {
            return Err(Error::new(format!("the height {y} is outside the box")));
        }
        isolated(|| chunkwright_terrain::set_heights(self.transaction, bounds, heights, water))
            .map_err(Error::of)
    }

    /// Gives blocks these block entities, in place of the ones that they have. It fails if one of
    /// the blocks holds no data.
    pub fn set_block_entities<'n>(
        &mut self,
        all: impl IntoIterator<Item = (Position, &'n Nbt)>,
    ) -> Result<()> {
        let all = all.into_iter().map(|(pos, Nbt(data))| Ok((checked(pos)?, data.clone())));
        let all: Vec<_> = all.collect::<Result<_>>()?;
        let (view, version) = (self.view()?, self.transaction.world().version());
        for (pos, _) in &all {
            if let Some(block) = view
                .block(pos.to_array())?
                .filter(|it| it.0.is_vanilla() && !it.0.has_block_entity())
            {
                return Err(Error::new(format!("the {} at {pos} holds no data", block.name())));
            }
        }
        self.paint_each(all, |canvas, pos, data| {
            canvas.set_block_entity_from(pos, data.clone(), version)
        })
    }

    /// Adds entities, each of which has an `id` and a `Pos`. Each gets a new UUID, unless this edit
    /// has [removed](Self::remove_entities) the entity that had its own.
    pub fn add_entities<'n>(&mut self, all: impl IntoIterator<Item = &'n Nbt>) -> Result<()> {
        let version = self.transaction.world().version();
        let mut complete = |Nbt(data): &Nbt| {
            let (Some(id), Some(point)) = (data.str("id"), entity::position(data)) else {
                return Err(Error::new("an entity needs an `id` and a `Pos`"));
            };
            let mut new =
                Summon::new(&id, data.clone(), point, version).map_err(Error::of)?.into_data();
            if self.removed.remove(&identity(data)) {
                new.clone_from(data);
                entity::put(&mut new, version, point);
            }
            Ok((place_of(&new)?, new))
        };
        let all = all.into_iter().map(&mut complete).collect::<Result<_>>()?;
        self.paint_each(all, |canvas, _, data| canvas.add_entity(data.clone(), version).map(drop))
    }

    /// Removes entities that were [read](crate::Session::entities), with their passengers. It fails
    /// if one is no longer at its `Pos`.
    pub fn remove_entities<'n>(&mut self, all: impl IntoIterator<Item = &'n Nbt>) -> Result<()> {
        let all = all.into_iter().map(|Nbt(data)| Ok((place_of(data)?, identity(data))));
        let (all, gone) = (all.collect::<Result<Vec<_>>>()?, Mutex::new(BTreeSet::new()));
        self.paint_each(all.clone(), |canvas, _, &id| {
            if canvas.remove_entities(|data| identity(data) == id)? > 0 {
                gone.lock().insert(id);
            }
            Ok(())
        })?;
        self.removed.append(&mut gone.into_inner());
        match all.iter().find(|(_, id)| !self.removed.contains(id)) {
            Some((pos, _)) => Err(Error::new(format!("no such entity at {pos} can be removed"))),
            None => Ok(()),
        }
    }

    /// Reads the dimension as the passes so far have left it. Cancelling the edit also stops a
    /// [`terrain`](crate::terrain) tool that reads this view.
    pub fn view(&self) -> Result<View<'w>> {
        let chunks = self.transaction.so_far().map_err(Error::of)?;
        Ok(View::of(chunks).with_progress(self.transaction.job().progress))
    }

    fn paint(
        &mut self,
        selection: edit::Selection,
        paint: impl Fn(&mut Canvas<'_>) -> edit::Result<()> + Sync + Send,
    ) -> Result<()> {
        isolated(|| self.transaction.paint(&selection, paint)).map_err(Error::of)
    }

    /// One pass that hands each item to `paint`, with the canvas of its position.
    fn paint_each<T: Sync>(
        &mut self,
        items: Vec<(BlockPos, T)>,
        paint: impl Fn(&mut Canvas<'_>, BlockPos, &T) -> edit::Result<()> + Sync,
    ) -> Result<()> {
        let selection = edit::Selection::new(Mould::from_iter(items.iter().map(|(pos, _)| *pos)));
        let mut by_chunk = BTreeMap::<ChunkPos, Vec<_>>::new();
        items.into_iter().for_each(|item| by_chunk.entry(item.0.chunk()).or_default().push(item));
        self.paint(selection, |canvas| {
            by_chunk[&canvas.chunk().pos()]
                .iter()
                .try_for_each(|(pos, item)| paint(canvas, *pos, item))
        })
    }
}

fn place_of(entity: &Compound) -> Result<BlockPos> {
    checked(block_of(entity).ok_or_else(|| Error::new("an entity needs a `Pos`"))?.to_array())
}

/// A test on blocks, from [`Session::mask`](crate::Session::mask).
#[derive(Clone, Debug)]
pub struct Mask(pub(crate) edit::Mask);

/// What blocks become, from [`Session::changer`](crate::Session::changer).
#[derive(Clone, Debug)]
pub struct Changer(pub(crate) edit::Changer);

/// Blocks for particular positions: a program's own, or those of a [`terrain`](crate::terrain) tool.
#[derive(Clone, Debug, Default)]
pub struct Plan(pub(crate) chunkwright_terrain::Plan);

impl Plan {
    /// Plans a block, in place of any that was planned there.
    pub fn set(&mut self, position: Position, block: Block) -> Result<()> {
        self.0.set(checked(position)?, block.0);
        Ok(())
    }

    /// Each position with its new block.
    pub fn blocks(&self) -> impl Iterator<Item = (Position, Block)> {
        self.0.blocks().map(|(pos, state)| (pos.to_array(), Block(state)))
    }
}
