//! The routes that the map is drawn from.

use super::work::{JsonResult, Refusal, blocking, json};
use crate::Result;
use crate::api::{Changes, ChunkValues, ColumnTop, MapIndex, OnlinePlayer, SelectionState};
use crate::app::App;
use crate::map::regions::{self, COARSEST_LEVEL, TileKey};
use crate::map::{footprint, places};
use axum::Router;
use axum::extract::{Query, State};
use axum::routing::get;
use chunkwright_builder::within_limit;
use chunkwright_geom::{BlockPos, COORDINATE_LIMIT, RegionPos};
use chunkwright_render::MapSource;
use chunkwright_world::DimensionId;
use serde::Deserialize;
use std::sync::Arc;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/map", get(index))
        .route("/start", get(start))
        .route("/tile", get(tile))
        .route("/values", get(values))
        .route("/column", get(column))
        .route("/block", get(block))
        .route("/players", get(players))
        .route("/selection", get(selection))
        .route("/changes", get(changes))
}

/// The parameters of all these routes. Each reads those that it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    dimension: String,
    /// Of a region, a column or a block.
    x: i32,
    y: i32,
    z: i32,
    level: usize,
    ceiling: Option<i32>,
    /// The id of the preview to read in place of the world.
    preview: Option<u64>,
}

impl Parameters {
    fn dimension(&self) -> Result<DimensionId> {
        Ok(self.dimension.parse()?)
    }

    fn region(&self) -> Result<RegionPos> {
        // The corner of the region that is nearest to the origin.
        let [x, z] = [self.x, self.z].map(|it| (it + i32::from(it < 0)).saturating_mul(512));
        within_limit(BlockPos::new(x, 0, z))?;
        Ok(RegionPos::new(self.x, self.z))
    }

    fn ceiling(&self) -> Option<i32> {
        self.ceiling.map(|y| y.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT))
    }
}

type Shared = State<Arc<App>>;

async fn index(State(app): Shared, Query(given): Query<Parameters>) -> JsonResult<MapIndex> {
    json(move |_| regions::index(&app.world()?.snapshot(), &given.dimension()?)).await
}

async fn start(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> JsonResult<Option<[i32; 2]>> {
    json(move |_| {
        let (snapshot, dimension) = (app.world()?.snapshot(), &given.dimension()?);
        places::start(MapSource { world: snapshot.world(), dimension, ceiling: None })
    })
    .await
}

/// An empty body stands for a tile of a preview that has gone.
async fn tile(State(app): Shared, Query(given): Query<Parameters>) -> Result<Vec<u8>, Refusal> {
    blocking(move |progress| {
        let (world, dimension) = (app.world()?, &given.dimension()?);
        let level = given.level.min(COARSEST_LEVEL);
        let key = TileKey { region: given.region()?, level, ceiling: given.ceiling() };
        match given.preview.map(|id| world.preview(id)) {
            None => regions::cached_tile(&app.tiles, &world.snapshot(), dimension, key, progress),
            Some(Ok(preview)) => regions::tile(preview.world(), dimension, key, progress),
            Some(Err(_)) => Ok(Vec::new()),
        }
    })
    .await
}

async fn values(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> JsonResult<Vec<ChunkValues>> {
    json(move |progress| {
        regions::values(&app.world()?.snapshot(), &given.dimension()?, given.region()?, progress)
    })
    .await
}

async fn column(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> JsonResult<Option<ColumnTop>> {
    json(move |_| look_up(&app, &given, |map, pos| places::column_top(map, pos.x, pos.z))).await
}

async fn block(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> JsonResult<Option<ColumnTop>> {
    json(move |_| look_up(&app, &given, places::block)).await
}

/// Finds a block at the given position, in the given preview if that is still open.
fn look_up(
    app: &App,
    given: &Parameters,
    find: impl FnOnce(MapSource<'_>, BlockPos) -> Result<Option<ColumnTop>>,
) -> Result<Option<ColumnTop>> {
    let pos = within_limit(BlockPos::new(given.x, given.y, given.z))?;
    let (open, dimension) = (app.world()?, &given.dimension()?);
    let (snapshot, preview) = (open.snapshot(), given.preview.and_then(|id| open.preview(id).ok()));
    let world = preview.as_ref().map_or(snapshot.world(), |preview| preview.world());
    find(MapSource { world, dimension, ceiling: given.ceiling() }, pos)
}

async fn players(State(app): Shared) -> JsonResult<Vec<OnlinePlayer>> {
    json(move |_| Ok(app.world().map(|world| world.players()).unwrap_or_default())).await
}

async fn selection(State(app): Shared) -> JsonResult<Option<SelectionState>> {
    json(move |progress| {
        let world = app.world()?;
        let (session, snapshot) = (world.session(), world.snapshot());
        footprint::of_selection(&session, snapshot.world(), progress)
    })
    .await
}

/// `null` also for a preview that has gone.
async fn changes(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> JsonResult<Option<Changes>> {
    json(move |progress| match app.world()?.preview(given.preview.unwrap_or_default()) {
        Ok(preview) => footprint::of_preview(&preview, &given.dimension()?, progress),
        Err(_) => Ok(None),
    })
    .await
}
