//! Chooses and keeps the look that comes from the user's own game.

use crate::Result;
use crate::folders::data_folder;
use chunkwright_mesh::{GameSearch, Look, PackError, game_version};
use chunkwright_world::World;
use parking_lot::Mutex;
use std::env;
use std::path::PathBuf;
use std::sync::Arc;

const NO_GAME: &str = "no client jar was found, so the game's own blocks have their built-in look \
                       unless a pack gives their models; name one with `--assets` before the others";

/// The assets for the world that they were last asked for. Any thread may call it.
#[derive(Debug, Default)]
pub(crate) struct AssetCache(Mutex<Option<(Option<PathBuf>, Assets)>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Assets {
    /// The packs in use. Later ones win.
    pub sources: Vec<PathBuf>,
    /// `None` if there are no sources.
    pub look: Option<Arc<Look>>,
    /// Why no client jar is among the sources, where one might be expected.
    pub problem: Option<String>,
}

impl AssetCache {
    /// The first call for a world searches and reads files, and other callers wait for it. It fails
    /// only if one of the `named` packs cannot be used.
    pub(crate) fn get(&self, named: &[PathBuf], world: Option<&World>) -> Result<Assets> {
        let root = world.map(|world| world.folder().root().to_owned());
        let mut cached = self.0.lock();
        let previous = match &*cached {
            Some((folder, assets)) if *folder == root => return Ok(assets.clone()),
            other => other.clone().unwrap_or_default().1,
        };
        let (home, data) = (env::home_dir(), data_folder());
        let search = GameSearch {
            world: root.as_deref(),
            version: world.map(World::version),
            home: home.as_deref(),
            data: data.as_deref(),
        };
        let assets = Assets::choose(named, search, &previous)?;
        *cached = Some((root, assets.clone()));
        Ok(assets)
    }
}

impl Assets {
    /// Puts the user's client jar beneath the named packs, unless one of them is a client jar.
    fn choose(named: &[PathBuf], search: GameSearch<'_>, previous: &Self) -> Result<Self> {
        let load = |sources: Vec<PathBuf>, problem| {
            let look = match &sources[..] {
                [] => None,
                same if same == previous.sources => previous.look.clone(),
                other => Some(Arc::new(Look::from_packs(other)?)),
            };
            Ok::<_, PackError>(Self { sources, look, problem })
        };
        if named.iter().any(|path| matches!(game_version(path), Ok(Some(_)))) {
            return Ok(load(named.to_vec(), None)?);
        }
        let with_jar = |jar| load([&[jar], named].concat(), None);
        let problem = match search.find().and_then(|jar| jar.map(with_jar).transpose()) {
            Ok(Some(assets)) => return Ok(assets),
            Ok(None) => (!named.is_empty()).then(|| NO_GAME.to_owned()),
            Err(error) => Some(error.to_string()),
        };
        Ok(load(named.to_vec(), problem)?)
    }

    /// What a user who has named packs should be told.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let gaps = self.look.as_deref().map_or(&[][..], Look::gaps);
        let gaps = gaps.first().map(|first| match gaps.len() {
            1 => format!("a block's model cannot be drawn: {first}"),
            count => format!("{count} files of block models cannot be used; the first: {first}"),
        });
        self.problem.clone().into_iter().chain(gaps).collect()
    }
}
