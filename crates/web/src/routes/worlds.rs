//! The routes that find, open and make worlds.
//!
//! A wrong path is the user's slip and no fault of the request, so it is part of the answer.

use super::work::{JsonResult, Refusal, blocking, json};
use crate::api::{Folder, WorldList};
use crate::app::App;
use crate::{Result, folders};
use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use chunkwright_builder::CommandError;
use chunkwright_fs::expand_home;
use chunkwright_geom::Seed;
use chunkwright_terrain::{NewWorld, Terrain};
use serde::Deserialize;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/worlds", get(worlds))
        .route("/icon", get(icon))
        .route("/folder", get(folder))
        .route("/open", post(open))
        .route("/create", post(create))
}

#[derive(Deserialize)]
struct Location {
    path: String,
    /// Of the files to list.
    extension: Option<String>,
}

#[derive(Deserialize)]
struct Plan {
    folder: String,
    name: String,
    terrain: TerrainName,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum TerrainName {
    Hills,
    Flat,
    Void,
}

/// `{"Ok": value}` or `{"Err": message}`.
type Attempt<T> = Result<T, String>;

async fn attempt<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> JsonResult<Attempt<T>> {
    json(|_| Ok(work().map_err(|error| error.to_string()))).await
}

/// Takes a path as people paste it: with spaces around it, or in the quotes that Windows adds.
fn typed_path(text: &str) -> PathBuf {
    expand_home(text.trim().trim_matches('"'))
}

async fn worlds() -> JsonResult<WorldList> {
    json(|_| Ok(folders::worlds())).await
}

async fn icon(Query(world): Query<Location>) -> Result<Vec<u8>, Refusal> {
    blocking(move |_| folders::icon(world.path.as_ref())).await
}

async fn folder(Query(given): Query<Location>) -> JsonResult<Attempt<Folder>> {
    attempt(move || folders::browse(&typed_path(&given.path), given.extension.as_deref())).await
}

async fn open(State(app): State<Arc<App>>, Json(world): Json<Location>) -> JsonResult<Attempt<()>> {
    attempt(move || app.open(&typed_path(&world.path))).await
}

async fn create(State(app): State<Arc<App>>, Json(plan): Json<Plan>) -> JsonResult<Attempt<()>> {
    attempt(move || {
        let name = plan.name.trim();
        if Path::new(name).file_name() != Some(OsStr::new(name)) {
            return Err(CommandError::new(format!("`{name}` cannot be the name of a folder")));
        }
        let terrain = match plan.terrain {
            TerrainName::Hills => Terrain::Hills,
            TerrainName::Flat => Terrain::Flat,
            TerrainName::Void => Terrain::Void,
        };
        let world = NewWorld { terrain, seed: Seed::random(), ..NewWorld::DEFAULT };
        app.create(&typed_path(&plan.folder).join(name), world)
    })
    .await
}
