//! Reading and changing the world for one player, off the game thread.

use super::{Actions, Refusal};
use crate::player::Player;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_builder::{CommandError, Name, permit_of_player};
use chunkwright_chunk::Section;
use chunkwright_edit::{Editor, FileChange, Job, Permit, Restrictions, Sandbox, Selection};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Mould, SectionMask, Seed};
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::{ChunkCache, DimensionId, Progress, View, WorldView};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What an action needs to know of its player, as it was when they clicked.
#[derive(Clone, Debug)]
pub(super) struct BuildContext {
    pub(super) editor: Arc<Editor>,
    pub(super) dimension: DimensionId,
    pub(super) builder: String,
    /// The sandboxes that the player saw, from the lowest up.
    pub(super) sandboxes: Vec<Sandbox>,
    /// The player's UUID and name, unless they bypass the zones.
    grantee: Option<Result<[Name; 2], CommandError>>,
}

/// The blocks of a [`BuildContext`]. A block that cannot be read is treated as missing.
pub(super) struct Blocks<'a> {
    view: WorldView<'a>,
    /// Called for each chunk before it is read.
    lock: &'a dyn Fn(ChunkPos),
}

/// What an action writes.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) blocks: BTreeMap<BlockPos, BlockState>,
    /// Each in the version of its chunk.
    pub(super) block_entities: BTreeMap<BlockPos, Compound>,
    /// A container or a sign that the action opens, which needs the right to change it.
    pub(super) opened: Option<BlockPos>,
    /// The player's file, which is saved or rolled back with the blocks.
    pub(super) file: Option<FileChange>,
}

impl BuildContext {
    pub(super) fn of(player: &Player, actions: &Actions<'_>) -> Self {
        let (dimension, builder) = (player.dimension.clone(), player.profile.uuid.to_string());
        Self {
            editor: Arc::clone(actions.editor),
            dimension,
            builder,
            sandboxes: player.view.sandboxes.clone(),
            grantee: actions.sessions.zone_identity(player),
        }
    }

    /// A context for a later action in the same dimension. Zone bypass may have been switched
    /// since.
    pub(super) fn renewed(&self, player: &Player, actions: &Actions<'_>) -> Self {
        Self { dimension: self.dimension.clone(), ..Self::of(player, actions) }
    }

    /// Reads what the player sees, without waiting for any edit.
    pub(super) fn read<T>(&self, read: impl FnOnce(&Blocks<'_>) -> T) -> Result<T, Refusal> {
        let world = Sandbox::view(self.editor.world(), &self.sandboxes);
        let chunks = ChunkCache::new(&world, &self.dimension);
        let chunks = chunks.map_err(chunkwright_edit::Error::from)?;
        Ok(read(&Blocks { view: chunks.view(), lock: &|_| {} }))
    }

    /// Makes the changes that `decide` lists, all or none: none if any lies outside the player's
    /// zones. The chunk of `near` is locked meanwhile, and so is any other that `decide` reads.
    pub(super) fn change<T: Default>(
        &self,
        near: BlockPos,
        decide: impl Fn(&Blocks<'_>, &mut Changes) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (builder, dimension, progress) =
            (&*self.builder, &self.dimension, &Progress::default());
        let job = Job { builder, command: "by hand", dimension, seed: Seed(0), progress };
        let (mut result, zones) = (T::default(), self.permit()?);
        self.editor.edit_unlisted(&job, |transaction| {
            // A pass that paints nothing takes the lock, and reports a damaged chunk.
            transaction.paint(&Bounds::new(near, near).into(), |_| Ok(()))?;
            let (chunks, mut changes) = (transaction.before()?, Changes::default());
            {
                // If a lock is refused, the editor discards this attempt and starts another.
                let lock = |chunk| drop(transaction.hold([chunk].into_iter()));
                let blocks = Blocks { view: chunks.view(), lock: &lock };
                result = decide(&blocks, &mut changes)?;
                changes.check(&blocks)?;
            }
            let Changes { blocks, block_entities, opened, file } = &changes;
            transaction.attach(file.clone());
            let cells = || blocks.keys().chain(block_entities.keys()).chain(opened).copied();
            self.check_real(cells().chain([near]))?;
            let cells = Mould::from_iter(cells());
            transaction.restrict(Restrictions { zones: zones.clone(), ..Restrictions::default() });
            transaction.paint(&Selection::new(cells), |canvas| {
                let chunk = canvas.chunk().pos();
                for (pos, &state) in blocks.iter().filter(|(pos, _)| pos.chunk() == chunk) {
                    let cell = SectionMask::from_fn(|cell| cell == pos.cell());
                    canvas.write(pos.section().y, &Section::uniform(state), &cell)?;
                }
                for (&pos, data) in block_entities.iter().filter(|(pos, _)| pos.chunk() == chunk) {
                    canvas.set_block_entity(pos, data.clone());
                }
                Ok(())
            })?;
            Ok::<_, Refusal>(())
        })?;
        Ok(result)
    }

    fn permit(&self) -> Result<Option<Permit>, Refusal> {
        let is_closed = !self.editor.zones().is_open(&self.dimension);
        let permit = self.grantee.clone().filter(|_| is_closed).map(|grantee| {
            grantee.and_then(|[uuid, name]| permit_of_player(&self.editor, &uuid, &name))
        });
        let permit = permit.transpose().map_err(|cause| Refusal::Failed(cause.to_string()))?;
        Ok(permit.map(Permit::all_or_nothing))
    }
}

impl<'a> Blocks<'a> {
    pub(super) fn get(&self, pos: BlockPos) -> Option<BlockState> {
        self.view_at(pos).block(pos).ok()?
    }

    /// The version of the chunk at `pos`.
    pub(super) fn version(&self, pos: BlockPos) -> Option<DataVersion> {
        self.view_at(pos).with_chunk(pos.chunk(), |chunk| chunk.version()).ok()?
    }

    /// The block entity at `pos`, which is empty if there is none.
    pub(super) fn data(&self, pos: BlockPos) -> Compound {
        let data =
            self.view_at(pos).with_chunk(pos.chunk(), |it| it.block_entities().get(&pos).cloned());
        data.ok().flatten().flatten().unwrap_or_default()
    }

    fn view_at(&self, pos: BlockPos) -> &WorldView<'a> {
        (self.lock)(pos.chunk());
        &self.view
    }
}

impl Changes {
    /// Refuses what any of the chunks could not hold.
    fn check(&self, blocks: &Blocks<'_>) -> Result<(), Refusal> {
        for (&pos, &state) in &self.blocks {
            let Some(version) = blocks.version(pos) else { continue };
            let (release, kind) = (version.release(), state.kind());
            let is_new = blocks.get(pos).is_none_or(|old| old.kind() != kind);
            let what = match release.nearest(state) {
                Some(_) if !(is_new && release.is_experimental(kind)) => continue,
                None if release.nearest(kind.default_state()).is_some() => state.to_string(),
                _ => kind.to_string(),
            };
            return Err(Refusal::Unsupported { version, what });
        }
        // A client can make items that nest so deeply that the chunk could not be read again.
        for data in self.block_entities.values() {
            let nested = (0..4).fold(data.clone(), |inner, _| compound! { "" => inner });
            Compound::from_bytes(&nested.to_bytes())
                .map_err(|it| Refusal::Failed(it.to_string()))?;
        }
        Ok(())
    }
}
