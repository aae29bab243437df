//! One builder's state between commands.

use std::collections::BTreeSet;

use chunkwright_edit::{Editor, Permit, Restrictions};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{DimensionId, World};
use parking_lot::Mutex;

use crate::access::{Roster, permit};
use crate::build_origin::BuildOrigin;
use crate::error::Result;
use crate::extensions::Extensions;
use crate::files::Files;
use crate::kept_bindings::KeptBindings;
use crate::place::{Place, within_limit};
use crate::sandboxes::{SandboxId, Sandboxes};
use crate::selections::Selections;
use crate::{Bindings, LoginThrottle, Mode, Name, Outline, Privileges, Reply, Wand};
use crate::{Body, Recording};

/// One builder's state: a name, a place, selections and a seed. The editor holds the history, under
/// the builder's key.
///
/// # Threads
///
/// A session runs one command at a time, and may move to another thread between commands. Any
/// number of sessions may share an [`Editor`]. Do not run commands of two sessions with the same
/// name at once, because they share their clip files.
#[derive(Debug)]
pub struct Session {
    name: Name,
    key: Name,
    /// The UUID, if the builder is a player.
    uuid: Option<Name>,
    pub(crate) privileges: Privileges,
    pub(crate) place: Place,
    pub(crate) selections: Selections,
    pub(crate) build_origin: BuildOrigin,
    /// What `/gmask` and `//limit` have set.
    pub(crate) restrictions: Restrictions,
    /// What `//zone bypass` has set. It counts only while the permission is held.
    pub(crate) bypasses_zones: bool,
    pub(crate) files: Files,
    pub(crate) namespaces: Namespaces,
    /// What the commands of other crates keep for this session.
    pub extensions: Extensions,
    pub(crate) sandboxes: Sandboxes,
    /// The sandbox that `//sandbox enter` has sent all edits to.
    pub(crate) entered: Option<SandboxId>,
    pub(crate) body: Option<Body>,
    pub(crate) recording: Option<Recording>,
    pub(crate) bindings: Bindings,
    /// The commands that made the bindings. `None` until a player's have been restored.
    pub(crate) kept_bindings: Option<KeptBindings>,
    pub(crate) shows_outline: bool,
    pub(crate) login_throttle: LoginThrottle,
    pub(crate) seed: Seed,
    /// How many seeds have been drawn from `seed`.
    pub(crate) draws: u64,
}

/// A session's cache of the block and biome namespaces that it has looked for. It has locks because
/// arguments are resolved through a shared reference.
#[derive(Debug, Default)]
pub(crate) struct Namespaces {
    pub in_use: Mutex<BTreeSet<String>>,
    /// Those that the next reply warns of.
    pub unknown: Mutex<BTreeSet<String>>,
}

impl Session {
    /// A session at the world's spawn, facing south. It holds every permission, and only that of
    /// `console` starts with zone bypass on. The name of a player means that player's history,
    /// clips and zones. It fails if the world has no such dimension.
    pub fn new(name: Name, world: &World, dimension: DimensionId, seed: Seed) -> Result<Self> {
        world.dimension(&dimension)?;
        let place = Place { dimension, position: world.spawn(), yaw: 0.0, pitch: 0.0 };
        let (key, uuid) = Roster::identify(world, &name)?;
        Ok(Self {
            key,
            uuid,
            bypasses_zones: name == Name::console(),
            name,
            privileges: Privileges::unlimited(Mode::Shell),
            place,
            selections: Selections::new(),
            build_origin: BuildOrigin::default(),
            restrictions: Restrictions::default(),
            files: Files::default(),
            namespaces: Namespaces::default(),
            extensions: Extensions::default(),
            sandboxes: Sandboxes::default(),
            entered: None,
            body: None,
            kept_bindings: None,
            recording: None,
            bindings: Bindings::default(),
            shows_outline: true,
            login_throttle: LoginThrottle::default(),
            seed,
            draws: 0,
        })
    }

    /// A copy for a dry run, whose commands leave this session as it is. It draws the same seeds,
    /// so its next edit is the one that this session would make.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self {
            name: self.name.clone(),
            key: self.key.clone(),
            uuid: self.uuid.clone(),
            privileges: self.privileges.clone(),
            place: self.place.clone(),
            selections: self.selections.clone(),
            restrictions: self.restrictions.clone(),
            files: self.files.fork(),
            namespaces: Namespaces::default(),
            extensions: self.extensions.clone(),
            sandboxes: self.sandboxes.fork(),
            entered: self.entered.clone(),
            body: self.body.clone(),
            kept_bindings: None,
            recording: None,
            bindings: self.bindings.clone(),
            login_throttle: self.login_throttle.clone(),
            ..*self
        }
    }

    /// Lets file arguments be any path, for a builder who may use all of this machine's files.
    /// Otherwise they are names in the world's own folders.
    #[must_use]
    pub fn reaching_any_path(mut self) -> Self {
        self.files.reaches_anywhere = true;
        self
    }

    /// Turns a new session into that of the player with this UUID, and records their name in the
    /// world.
    pub fn of_player(
        mut self,
        uuid: &Name,
        world: &World,
        login_throttle: LoginThrottle,
    ) -> Result<Self> {
        (self.key, self.login_throttle) =
            (Roster::register_player(world, uuid, &self.name)?, login_throttle);
        (self.uuid, self.bypasses_zones) = (Some(uuid.clone()), false);
        Ok(self)
    }

    /// Sets the builder's privileges, place and body. A server calls this before each command.
    pub fn prepare_for_command(
        &mut self,
        privileges: Privileges,
        place: Place,
        body: Option<Body>,
    ) {
        (self.privileges, self.place, self.body) = (privileges, place, body);
        self.recording.take_if(|recording| !recording.update(&mut self.selections));
    }

    /// Replaces the session's own sandboxes with those that a server holds for this builder.
    pub fn use_sandboxes(&mut self, sandboxes: Sandboxes) {
        self.sandboxes = sandboxes;
    }

    /// Uses a wand on a block, for the current selection.
    pub fn click(&mut self, wand: Wand, pos: BlockPos) -> Result<Reply> {
        self.selections.click(self.selections.current.clone(), wand, within_limit(pos)?)
    }

    /// The builder's name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The key under which the builder's history and clips are stored.
    pub fn key(&self) -> &Name {
        &self.key
    }

    /// All that the builder's work is recorded under: the key, and then a player's UUID.
    pub(crate) fn keys(&self) -> Vec<String> {
        [&self.key].into_iter().chain(&self.uuid).map(Name::to_string).collect()
    }

    /// The player, as they were when they gave the command.
    pub fn body(&self) -> Option<&Body> {
        self.body.as_ref()
    }

    /// Whether `//zone bypass` is on.
    pub fn bypasses_zones(&self) -> bool {
        self.bypasses_zones
    }

    /// Where the builder may write just now. `None` is anywhere.
    pub(crate) fn permit(&self, editor: &Editor) -> Option<Permit> {
        let is_free = self.bypasses_zones && self.privileges.may_bypass_zones();
        (!is_free).then(|| permit(editor, &self.key, self.uuid.as_ref()))
    }

    /// Where the builder is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What the builder may do.
    pub fn privileges(&self) -> &Privileges {
        &self.privileges
    }

    /// What a player's clicks do.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The mould that is being recorded, if any.
    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// How to draw the current selection.
    pub fn outline(&self) -> Outline {
        let draft = self.selections.get(&self.selections.current).ok();
        draft.filter(|_| self.shows_outline).map(Outline::of).unwrap_or_default()
    }

    /// The names of its selections.
    pub fn selection_names(&self) -> impl Iterator<Item = &Name> {
        self.selections.iter().map(|(name, _)| name)
    }

    /// The block at which commands build.
    pub(crate) fn placement(&self) -> Result<BlockPos> {
        self.build_origin.block(self.place.position, &self.selections)
    }

    /// A seed for one edit.
    pub(crate) fn draw_seed(&mut self) -> Seed {
        self.draws += 1;
        self.seed.derive(self.draws)
    }
}
