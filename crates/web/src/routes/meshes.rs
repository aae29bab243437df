//! The routes that the 3D view gets its meshes from.

use super::work::{JsonResult, Refusal, blocking, json};
use crate::api::ClipState;
use crate::app::App;
use crate::view::chunks::{self, MeshRequest};
use crate::view::{clips, selection};
use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use chunkwright_builder::{LibraryKind, within_limit};
use chunkwright_geom::BlockPos;
use serde::Deserialize;
use std::sync::Arc;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/meshes", post(meshes))
        .route("/selection-mesh", get(selection_mesh))
        .route("/clip", get(clip))
        .route("/clip-mesh", get(clip_mesh))
        .route("/settle", get(settle))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshParameters {
    plain: bool,
    /// With `name`, an entry of the library. Without it the clipboard is meant.
    kind: Option<LibraryKind>,
    name: String,
}

#[derive(Deserialize)]
struct Position {
    x: i32,
    y: i32,
    z: i32,
}

type Shared = State<Arc<App>>;
type MeshResult = Result<Vec<u8>, Refusal>;

async fn meshes(State(app): Shared, Json(request): Json<MeshRequest>) -> MeshResult {
    blocking(move |progress| {
        chunks::meshes(&*app.world()?, &request, &*app.look(request.plain)?, progress)
    })
    .await
}

async fn selection_mesh(State(app): Shared, Query(given): Query<MeshParameters>) -> MeshResult {
    blocking(move |progress| selection::mesh(&*app.world()?, &*app.look(given.plain)?, progress))
        .await
}

async fn clip(State(app): Shared) -> JsonResult<Option<ClipState>> {
    json(move |progress| clips::clipboard(&*app.world()?, progress)).await
}

async fn clip_mesh(State(app): Shared, Query(given): Query<MeshParameters>) -> MeshResult {
    blocking(move |progress| {
        let entry =
            given.kind.map_or((LibraryKind::Clip, clips::CLIPBOARD), |it| (it, &given.name));
        clips::mesh(&*app.world()?, entry, &*app.look(given.plain)?, progress)
    })
    .await
}

async fn settle(
    State(app): Shared,
    Query(Position { x, y, z }): Query<Position>,
) -> JsonResult<Option<i32>> {
    json(move |progress| {
        app.settling.settle(&*app.world()?, within_limit(BlockPos::new(x, y, z))?, progress)
    })
    .await
}
