//! The HTTP routes. Only `POST /api/run` is stable, and no GET changes anything.

mod commands;
mod library;
mod looks;
mod map;
mod meshes;
mod swatch;
mod work;
mod worlds;

use crate::access::{Secrets, require_local, require_token};
use crate::api::{self, Login};
use crate::app::App;
use crate::assets::ASSETS;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;

/// The largest request, except for an upload.
const MAX_BODY_BYTES: usize = 1 << 20;

/// How long a request for the next state waits for a change: while a job runs, and otherwise.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
const IDLE_INTERVAL: Duration = Duration::from_secs(25);

pub(crate) fn router(app: Arc<App>, secrets: Arc<Secrets>) -> Router {
    let api = Router::new()
        .route("/state", get(state))
        .merge(commands::routes())
        .merge(library::routes())
        .merge(looks::routes())
        .merge(map::routes())
        .merge(swatch::routes())
        .merge(meshes::routes())
        .merge(worlds::routes())
        .layer(from_fn_with_state(secrets.clone(), require_token))
        .with_state(app);
    let page = ASSETS.iter().fold(Router::new(), |router, asset| {
        router.route(asset.path, get(([(CONTENT_TYPE, asset.content_type)], asset.bytes)))
    });
    page.route("/api/login", post(log_in).with_state(secrets))
        .nest("/api", api)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(require_local))
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

async fn log_in(
    State(secrets): State<Arc<Secrets>>,
    Json(Code { code }): Json<Code>,
) -> Json<Login> {
    Json(Login { token: secrets.redeem(&code).map(String::from) })
}

#[derive(Deserialize)]
struct Seen {
    after: Option<u64>,
}

/// Answers when the state differs from the revision that the page has seen.
async fn state(
    State(app): State<Arc<App>>,
    Query(Seen { after }): Query<Seen>,
) -> Json<api::State> {
    if let Some(seen) = after {
        let patience = if app.jobs.state().is_some() { PROGRESS_INTERVAL } else { IDLE_INTERVAL };
        let _ = tokio::time::timeout(patience, app.revision.differs_from(seen)).await;
    }
    Json(app.state())
}
