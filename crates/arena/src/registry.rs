//! A world's parkour arenas and settings, as last read.

use std::path::PathBuf;
use std::sync::Arc;

use chunkwright_builder::commands::Areas;
use chunkwright_builder::{Context, Session, read_config};
use chunkwright_command::{CommandError, Result};
use chunkwright_fs::Disk;
use chunkwright_geom::{Bounds, Height};
use chunkwright_parkour::{Arena, ArenaFile, Config, Layout, State, Unplayable};
use chunkwright_world::{Access, DimensionId, World};
use parking_lot::Mutex;

/// Loads and saves a world's [`ArenaSet`]. Clones share it, as a server and all its sessions do.
#[derive(Clone, Debug, Default)]
pub struct ArenaRegistry(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// `None` until the files have been read. This lock is never held during file I/O.
    arenas: Mutex<Option<Arc<ArenaSet>>>,
    /// Held from reading the files until the new set is in place. In a dry run, it stores the text
    /// that would have been saved.
    unsaved: Mutex<Option<String>>,
    /// Tests whether a sound exists. Only a server has that table, so it is `None` elsewhere.
    has_sound: Option<fn(&str) -> bool>,
}

/// The arenas and the parkour tables of the config, at one moment.
#[derive(Debug, Default)]
pub struct ArenaSet {
    /// The difficulties, the themes and the rules of a run.
    pub config: Config,
    /// `arenas.conf`.
    pub file: ArenaFile,
    /// The arenas that players may join, in the file's order: the open ones whose world is there.
    pub open: Vec<(Arena, DimensionId, Layout)>,
}

impl ArenaRegistry {
    /// A registry that refuses a config which names a sound that the game lacks.
    pub fn with_sounds(has_sound: fn(&str) -> bool) -> Self {
        Self(Arc::new(Shared { has_sound: Some(has_sound), ..Shared::default() }))
    }

    /// The registry of a session. A server stores its own in each session's extensions.
    pub fn of(session: &mut Session) -> Self {
        session.extensions.get_or_default::<Self>().clone()
    }

    /// The arenas as last read, without touching the disk.
    pub fn current(&self) -> Arc<ArenaSet> {
        self.0.arenas.lock().clone().unwrap_or_default()
    }

    /// The arenas, which are read on first use.
    pub fn load(&self, world: &World) -> Result<Arc<ArenaSet>> {
        let known = self.0.arenas.lock().clone();
        known.map_or_else(|| self.reload(world), Ok)
    }

    /// Reads both files again. If either cannot be used, the old set stays.
    pub(crate) fn reload(&self, world: &World) -> Result<Arc<ArenaSet>> {
        let unsaved = self.0.unsaved.lock();
        let config: Config = read_config(world)?;
        if let Some(sound) =
            self.0.has_sound.and_then(|has| config.run.sounds().find(|it| !has(it)))
        {
            let message =
                format!("`[run]` in config.toml names `{sound}`, which is no sound of the game's");
            return Err(CommandError::new(message));
        }
        let file = read_arenas(world, unsaved.as_deref(), &config)?;
        Ok(self.publish(ArenaSet::new(config, file, world)))
    }

    /// Applies `change` to the arenas, and saves them. The file is read again first, so that edits
    /// made by hand are kept.
    pub(crate) fn change<T>(
        &self,
        world: &World,
        change: impl FnOnce(&ArenaSet) -> Result<(ArenaFile, T)>,
    ) -> Result<T> {
        self.load(world)?;
        let mut unsaved = self.0.unsaved.lock();
        let config = self.current().config.clone();
        let file = read_arenas(world, unsaved.as_deref(), &config)?;
        let old = ArenaSet::new(config, file, world);
        let (file, value) = change(&old)?;
        match world.access() {
            _ if file.text() == old.file.text() => {}
            Access::Write => world.store().disk().replace(&path(world), file.text().as_bytes())?,
            Access::Read => *unsaved = Some(file.text().into()),
        }
        self.publish(ArenaSet::new(old.config, file, world));
        Ok(value)
    }

    fn publish(&self, arenas: ArenaSet) -> Arc<ArenaSet> {
        self.0.arenas.lock().insert(Arc::new(arenas)).clone()
    }
}

impl ArenaSet {
    fn new(config: Config, file: ArenaFile, world: &World) -> Self {
        let site =
            |it: &Arena| Some((it.clone(), dimension_of(it, world).ok()?, it.layout().ok()?));
        let open = file.arenas().iter().filter(|arena| arena.state() == State::Open);
        Self { open: open.filter_map(site).collect(), config, file }
    }

    /// What is wrong with the file, and with each arena in it.
    pub fn warnings(&self, world: &World) -> Vec<String> {
        let problems = self.file.problems().iter().map(ToString::to_string);
        problems
            .chain(self.file.arenas().iter().filter_map(|it| playability_warning(it, world)))
            .collect()
    }
}

/// Reads `arenas.conf`, and gives an error for each part that cannot be used. Writes nothing.
pub fn check_files(world: &World) -> Vec<CommandError> {
    match ArenaRegistry::default().load(world) {
        Ok(arenas) => {
            arenas.file.problems().iter().map(|it| CommandError::new(it.to_string())).collect()
        }
        Err(error) => vec![error],
    }
}

/// The box around each arena's start and corners, so that pruning keeps them. Fails if a part of
/// the file cannot be read, since that may hide an arena.
pub fn areas(cx: &Context<'_>) -> Result<Areas> {
    let world = cx.editor.world();
    let registry = cx.session.extensions.get::<ArenaRegistry>().cloned().unwrap_or_default();
    let arenas = registry.load(world)?;
    if let Some(problem) = arenas.file.problems().first() {
        return Err(CommandError::new(format!("cannot tell where the arenas are: {problem}")));
    }
    let area = |arena: &Arena| {
        let points = arena.corners.into_iter().chain([arena.start]).flatten();
        let bounds = points.map(|pos| Bounds::new(pos, pos)).reduce(Bounds::union)?;
        Some((dimension_of(arena, world).ok()?, bounds))
    };
    Ok(arenas.file.arenas().iter().filter_map(area).collect())
}

/// A warning if the arena cannot be played as it is configured.
pub(crate) fn playability_warning(arena: &Arena, world: &World) -> Option<String> {
    let (name, dimension) = match dimension_of(arena, world) {
        Ok(dimension) => (&arena.name, dimension),
        Err(error) => return Some(error.to_string()),
    };
    let bounds = match arena.layout() {
        Ok(layout) => layout.bounds,
        Err(why @ Unplayable::StartOutside) if arena.enabled => {
            return Some(format!("the arena `{name}` is enabled, but stays shut: {why}"));
        }
        Err(_) => return None,
    };
    let Height { min_y, max_y } = world.height(&dimension).ok()?;
    (bounds.min.y < min_y || bounds.max.y > max_y).then(|| {
        format!(
            "the box of the arena `{name}` reaches past its world's height, which is {min_y} to \
             {max_y}; no block out there bears a player"
        )
    })
}

/// The dimension that an arena lies in, if the world has it.
pub fn dimension_of(arena: &Arena, world: &World) -> Result<DimensionId> {
    let id = arena.world.parse().ok().filter(|id| world.dimension(id).is_ok());
    id.ok_or_else(|| {
        let known = Vec::from_iter(world.dimensions().iter().map(|it| it.id.as_str())).join(", ");
        let Arena { name, world, .. } = arena;
        CommandError::new(format!("the world `{world}` of the arena `{name}` is missing"))
            .help(format!("the dimensions here are {known}"))
    })
}

fn read_arenas(world: &World, unsaved: Option<&str>, config: &Config) -> Result<ArenaFile> {
    let text = match unsaved {
        Some(text) => text.into(),
        None => Disk::read_text(&path(world))?.unwrap_or_default(),
    };
    Ok(ArenaFile::parse(text, config)?)
}

fn path(world: &World) -> PathBuf {
    world.folder().own_folder().join(ArenaFile::NAME)
}
