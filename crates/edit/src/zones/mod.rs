//! Construction zones: where each builder may change the world.

mod area;
mod config;
mod file;
mod permit;
mod plots;

pub(crate) use area::Area;
pub use config::ZonesConfig;
pub(crate) use permit::Edge;
pub use permit::Permit;
pub use plots::{Plot, PlotGrid};

use crate::{Error, PackedMould, Result, Selection};
use chunkwright_fs::Disk;
use chunkwright_geom::{Axis, Bounds, Height, Mould, Shape};
use chunkwright_world::{Access, DimensionId, Progress, World};
use file::Form;
use parking_lot::{Mutex, RwLock};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// A world's zones and grants. Clones share them, and all see a change at once.
#[derive(Clone, Debug)]
pub struct Zones(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    snapshot: RwLock<Arc<ZoneSnapshot>>,
    /// The file that changes are saved to, or `None` in a dry run. Only writers take this lock.
    file: Mutex<Option<(Disk, PathBuf)>>,
}

/// The zones and the config at one moment.
#[derive(Clone, Debug)]
struct ZoneSnapshot {
    zones: Arc<BTreeMap<String, Zone>>,
    plots: Option<PlotGrid>,
    config: ZonesConfig,
}

/// Some blocks of one dimension, and who may change them.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Where it lies.
    pub dimension: DimensionId,
    /// Those to whom it is granted.
    pub builders: BTreeSet<String>,
    /// For a plot, the one of them who has claimed it.
    pub owner: Option<String>,
    bounds: Bounds,
    shape: Selection,
    form: Arc<Form>,
}

impl Zones {
    /// Reads a world's zones. Only a missing file means that it has none.
    pub fn open(world: &World) -> Result<Self> {
        let path = world.folder().own_folder().join(file::NAME);
        let (zones, plots) = file::read(&path).map_err(|error| match error {
            Error::World(cause) => Error::UnreadableZones(cause),
            other => other,
        })?;
        let snapshot =
            Arc::new(ZoneSnapshot { zones: zones.into(), plots, config: ZonesConfig::default() });
        let file = (world.access() == Access::Write).then(|| (world.store().disk().clone(), path));
        Ok(Self(Arc::new(Shared { snapshot: snapshot.into(), file: file.into() })))
    }

    /// Writes the file of a new world, which has no zone yet.
    pub fn create(world: &World, plots: Option<PlotGrid>) -> chunkwright_fs::Result<()> {
        let path = world.folder().own_folder().join(file::NAME);
        world.store().disk().replace(&path, &file::encode(&BTreeMap::new(), plots))
    }

    /// Applies the config, which says which dimensions are open.
    pub fn configure(&self, config: ZonesConfig) {
        let mut snapshot = self.0.snapshot.write();
        *snapshot = Arc::new(ZoneSnapshot { config, ..ZoneSnapshot::clone(&snapshot) });
    }

    /// The config that was last applied.
    pub(crate) fn config(&self) -> ZonesConfig {
        self.snapshot().config.clone()
    }

    /// All zones, by name.
    pub fn all(&self) -> Arc<BTreeMap<String, Zone>> {
        self.snapshot().zones.clone()
    }

    /// Whether every builder may change all of a dimension.
    pub fn is_open(&self, dimension: &DimensionId) -> bool {
        self.snapshot().is_open(dimension)
    }

    /// Changes the zones, on disk first. After an error they are as they were.
    pub fn change<T, E: From<Error>>(
        &self,
        change: impl FnOnce(&mut BTreeMap<String, Zone>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.change_all(|zones, _| change(zones))
    }

    /// The grid of plots, if the world has one.
    pub fn plots(&self) -> Option<PlotGrid> {
        self.snapshot().plots
    }

    /// Sets or removes the grid of plots, on disk first. The zones of claimed plots stay.
    pub fn set_plots(&self, grid: Option<PlotGrid>) -> Result<()> {
        self.change_all(|_, plots| {
            *plots = grid;
            Ok(())
        })
    }

    fn change_all<T, E: From<Error>>(
        &self,
        change: impl FnOnce(&mut BTreeMap<String, Zone>, &mut Option<PlotGrid>) -> Result<T, E>,
    ) -> Result<T, E> {
        let file = self.0.file.lock();
        let (mut zones, mut plots) = (BTreeMap::clone(&self.all()), self.plots());
        let value = change(&mut zones, &mut plots)?;
        if let Some((disk, path)) = &*file {
            disk.replace(path, &file::encode(&zones, plots)).map_err(Error::from)?;
        }
        let mut snapshot = self.0.snapshot.write();
        let config = snapshot.config.clone();
        *snapshot = Arc::new(ZoneSnapshot { zones: zones.into(), plots, config });
        Ok(value)
    }

    fn snapshot(&self) -> Arc<ZoneSnapshot> {
        self.0.snapshot.read().clone()
    }
}

impl ZoneSnapshot {
    fn is_open(&self, dimension: &DimensionId) -> bool {
        let has_none =
            || self.plots.is_none() && self.zones.values().all(|zone| zone.dimension != *dimension);
        self.config.opens(dimension).unwrap_or_else(has_none)
    }
}

impl Zone {
    /// A zone that is granted to nobody, or `None` if it would hold no block. Any shape but a
    /// cuboid is kept block by block, and so only within the dimension's height.
    pub fn new(
        dimension: DimensionId,
        height: Height,
        shape: &dyn Shape,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let Some(Bounds { min, max }) = shape.bounds() else { return Ok(None) };
        if let Some(cuboid) = shape.as_cuboid() {
            return Ok(Self::of(dimension, cuboid.into(), Form::Cuboid(cuboid)));
        }
        let area = Bounds::new(min.with(Axis::Y, height.min_y), max.with(Axis::Y, height.max_y));
        let mut mould = Mould::new();
        mould.try_unite(shape, area, || progress.check().map_err(Error::from))?;
        let form = Form::Cells(PackedMould::new(&mould));
        Ok(Self::of(dimension, Selection::new(mould), form))
    }

    /// Its blocks.
    pub fn shape(&self) -> &Selection {
        &self.shape
    }

    /// The smallest box around it.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn of(dimension: DimensionId, shape: Selection, form: Form) -> Option<Self> {
        let (bounds, builders) = (shape.bounds()?, BTreeSet::new());
        Some(Self { dimension, builders, owner: None, bounds, shape, form: form.into() })
    }
}
