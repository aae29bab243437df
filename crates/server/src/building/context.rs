//! Reading and changing the world for one player, off the game thread.

use super::{Actions, BY_HAND, Refusal};
use crate::player::Player;
use crate::sessions::sandboxes::{Workspace, workspace_of};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_builder::{CommandError, HostedSandbox, Name, permit_of_builder, permit_of_player};
use chunkwright_chunk::entity::block_of;
use chunkwright_chunk::{Entities, Layer, Section};
use chunkwright_edit::{Canvas, Editor, FileChange, Job, Permit, Restrictions, Sandbox};
use chunkwright_edit::{SandboxSize, Selection, identity};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Mould, SectionMask, Seed};
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::{ChunkCache, DimensionId, Key, Progress, View, World, WorldView};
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
    workspace: Workspace,
    pub(super) progress: Progress,
    way_round_zones: Option<&'static str>,
    /// The player's UUID and name, unless they bypass the zones.
    grantee: Option<Result<[Name; 2], CommandError>>,
}

/// The blocks of a [`BuildContext`]. A block that cannot be read is treated as missing.
pub(super) struct Blocks<'a> {
    view: WorldView<'a>,
    world: &'a World,
    dimension: &'a DimensionId,
    /// Called for each chunk before it is read.
    lock: &'a dyn Fn(ChunkPos),
}

/// What an action writes.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) blocks: BTreeMap<BlockPos, BlockState>,
    /// Each in the version of its chunk.
    pub(super) block_entities: BTreeMap<BlockPos, Compound>,
    /// The entities to replace, or with `None` to remove. Each is given as it was read.
    pub(super) entities: Vec<(Compound, Option<Compound>)>,
    /// An entity to add, in the newest version.
    pub(super) new_entity: Option<Compound>,
    /// Further blocks that the player needs the right to change, such as a container that they open.
    pub(super) touched: Vec<BlockPos>,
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
            workspace: workspace_of(actions.sessions, player),
            progress: player.click_progress.clone(),
            way_round_zones: actions.sessions.way_round_zones(player.id),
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
        Ok(read(&Blocks {
            view: chunks.view(),
            world: &world,
            dimension: &self.dimension,
            lock: &|_| {},
        }))
    }

    /// Makes the changes that `decide` lists, all or none: none if any lies outside the player's
    /// zones. The chunk of `near` is locked meanwhile, and so is any other that `decide` reads.
    pub(super) fn change<T: Default>(
        &self,
        near: BlockPos,
        decide: impl Fn(&Blocks<'_>, &mut Changes) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (builder, dimension, progress) = (&*self.builder, &self.dimension, &self.progress);
        let job = Job { builder, command: BY_HAND, dimension, seed: Seed::random(), progress };
        let (mut result, zones) = (T::default(), self.permit()?);
        let in_sandbox =
            self.entered()?.map(|it| self.editor.in_sandbox(it, SandboxSize::default()));
        let editor = in_sandbox.as_ref().unwrap_or(&self.editor);
        let outcome = editor.edit_by_hand(&job, |transaction| {
            // A pass that paints nothing takes the lock, and reports a damaged chunk.
            transaction.paint(&Bounds::new(near, near).into(), |_| Ok(()))?;
            let (chunks, mut changes) = (transaction.before()?, Changes::default());
            {
                // If a lock is refused, the editor discards this attempt and starts another.
                let lock = |chunk| drop(transaction.hold([chunk].into_iter()));
                let blocks =
                    Blocks { view: chunks.view(), world: editor.world(), dimension, lock: &lock };
                result = decide(&blocks, &mut changes)?;
                changes.check(&blocks)?;
            }
            transaction.attach(changes.file.clone());
            self.check_visible(changes.cells().chain([near]))?;
            transaction.restrict(Restrictions { zones: zones.clone(), ..Restrictions::default() });
            let cells = Selection::new(Mould::from_iter(changes.cells()));
            Ok(transaction.paint(&cells, |canvas| changes.paint(canvas))?)
        });
        outcome.map(|_| result).map_err(|refusal| match refusal {
            Refusal::OutsideZones { .. } => {
                Refusal::OutsideZones { way_round: self.way_round_zones }
            }
            refusal => refusal,
        })
    }

    /// The sandbox that the player's clicks go to, unless they go to the world.
    pub(super) fn entered(&self) -> Result<Option<&Sandbox>, Refusal> {
        match &self.workspace {
            Workspace::World => Ok(None),
            Workspace::Own(sandbox) | Workspace::Hosted(HostedSandbox { sandbox, .. }) => {
                Ok(Some(sandbox))
            }
            Workspace::Lost => Err(Refusal::SandboxLost),
        }
    }

    fn permit(&self) -> Result<Option<Permit>, Refusal> {
        let permit = match &self.workspace {
            _ if self.editor.zones().is_open(&self.dimension) => None,
            Workspace::Hosted(it) => {
                it.host.as_ref().map(|host| permit_of_builder(&self.editor, host))
            }
            _ => self.grantee.clone().map(|grantee| {
                grantee.and_then(|[uuid, name]| permit_of_player(&self.editor, &uuid, &name))
            }),
        };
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

    /// The entities of a chunk, each with its version. Passengers stay inside their vehicles.
    pub(super) fn entities(&self, chunk: ChunkPos) -> Vec<(DataVersion, Compound)> {
        (self.lock)(chunk);
        let key = Key::terrain(self.dimension, chunk).in_layer(Layer::Entities);
        let entities = self.world.store().read(&key).ok().and_then(|record| {
            self.view.with_chunk(chunk, |it| Entities::open(Some(it), record.as_ref())).ok()??.ok()
        });
        entities
            .iter()
            .flat_map(Entities::iter)
            .map(|(version, it)| (version, it.clone()))
            .collect()
    }

    fn view_at(&self, pos: BlockPos) -> &WorldView<'a> {
        (self.lock)(pos.chunk());
        &self.view
    }
}

impl Changes {
    fn cells(&self) -> impl Iterator<Item = BlockPos> {
        let entities =
            self.entities.iter().map(|it| &it.0).chain(&self.new_entity).filter_map(block_of);
        self.blocks
            .keys()
            .chain(self.block_entities.keys())
            .chain(&self.touched)
            .copied()
            .chain(entities)
    }

    /// Writes those that lie in the canvas's chunk.
    fn paint(&self, canvas: &mut Canvas<'_>) -> chunkwright_edit::Result<()> {
        let chunk = canvas.chunk().pos();
        for (pos, &state) in self.blocks.iter().filter(|(pos, _)| pos.chunk() == chunk) {
            let cell = SectionMask::from_fn(|cell| cell == pos.cell());
            canvas.write(pos.section().y, &Section::uniform(state), &cell)?;
        }
        for (&pos, data) in self.block_entities.iter().filter(|(pos, _)| pos.chunk() == chunk) {
            canvas.set_block_entity(pos, data.clone());
        }
        let is_here = |data: &Compound| block_of(data).is_some_and(|pos| pos.chunk() == chunk);
        for (old, new) in self.entities.iter().filter(|it| is_here(&it.0)) {
            canvas.replace_entities(|_, it| {
                (identity(it) == identity(old)).then(|| Vec::from_iter(new.clone()))
            })?;
        }
        if let Some(new) = self.new_entity.as_ref().filter(|it| is_here(it)) {
            canvas.add_entity(new.clone(), DataVersion::NEWEST)?;
        }
        Ok(())
    }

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
        for data in self.block_entities.values().chain(self.entities.iter().flat_map(|it| &it.1)) {
            let nested = (0..4).fold(data.clone(), |inner, _| compound! { "" => inner });
            Compound::from_bytes(&nested.to_bytes())
                .map_err(|it| Refusal::Failed(it.to_string()))?;
        }
        Ok(())
    }
}
