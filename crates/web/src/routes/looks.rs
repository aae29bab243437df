//! The routes that give the 3D view its sprites, and the block picker its pictures.

use super::work::{JsonResult, Refusal, blocking, json};
use crate::api::LookInfo;
use crate::app::App;
use axum::Router;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use chunkwright_blocks::DataVersion;
use serde::Deserialize;
use std::sync::Arc;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/look", get(look))
        .route("/atlas", get(atlas))
        .route("/block-picture", get(block_picture))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    /// Asks for the built-in look even if there are assets.
    plain: bool,
    /// A block as a command takes it.
    state: String,
}

type Shared = State<Arc<App>>;

async fn look(State(app): Shared, Query(given): Query<Parameters>) -> JsonResult<LookInfo> {
    json(move |_| {
        let (assets, look) = (app.assets()?, app.look(given.plain)?);
        let in_use = assets.sources.iter().filter(|_| !given.plain);
        Ok(LookInfo {
            version: format!("{:016x}", look.version()),
            sources: in_use.map(|path| path.display().to_string()).collect(),
            is_available: assets.look.is_some(),
            problem: assets.problem,
            cell: look.atlas().cell(),
            columns: look.atlas().columns(),
        })
    })
    .await
}

async fn atlas(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let png = blocking(move |_| Ok(app.look(given.plain)?.atlas().image().to_png()));
    Ok(([(CONTENT_TYPE, "image/png")], png.await?))
}

async fn block_picture(
    State(app): Shared,
    Query(given): Query<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let png = blocking(move |_| {
        // The picker names blocks as the world's version does, and replies as the newest does.
        let newest = DataVersion::NEWEST;
        let version = app.world().map_or(newest, |world| world.snapshot().world().version());
        let parse = |version: DataVersion| version.release().parse(&given.state);
        let state = parse(version).or_else(|_| parse(newest))?.state();
        Ok(app.look(given.plain)?.picture(state).to_png())
    });
    Ok(([(CONTENT_TYPE, "image/png")], png.await?))
}
