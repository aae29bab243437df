//! The routes that run commands, and those that describe them.

use super::work::{JsonResult, json};
use crate::api::{Answer, Completion, Language, LogEntry, ReplyJson};
use crate::app::App;
use crate::language;
use crate::world::commands::{self, CommandResult, PreviewPolicy};
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use chunkwright_builder::{CommandError, failure_json};
use serde::Deserialize;
use std::sync::Arc;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/run", post(run))
        .route("/submit", post(submit))
        .route("/query", post(query))
        .route("/apply", post(apply))
        .route("/discard", post(discard))
        .route("/cancel", post(cancel))
        .route("/log", get(log))
        .route("/language", get(describe))
        .route("/complete", get(complete))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    command: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Submission {
    command: String,
    previews_edits: bool,
}

#[derive(Deserialize)]
struct Id {
    id: u64,
}

/// The public route. It takes any content type, since `curl -d` sends JSON as a form.
async fn run(State(app): State<Arc<App>>, body: Bytes) -> JsonResult<ReplyJson> {
    json(move |_| {
        let Line { command } = serde_json::from_slice(&body).map_err(|cause| {
            CommandError::from(cause).help(r#"the body must be JSON such as {"command": "//size"}"#)
        })?;
        Ok(match app.world() {
            Ok(world) => commands::submit(&world, &app.jobs, &command, PreviewPolicy::Never).reply,
            Err(error) => failure_json(&error, None),
        })
    })
    .await
}

async fn submit(State(app): State<Arc<App>>, Json(body): Json<Submission>) -> JsonResult<Answer> {
    let policy = if body.previews_edits { PreviewPolicy::Edits } else { PreviewPolicy::Deletions };
    json(move |_| {
        Ok(answer(&app, commands::submit(&*app.world()?, &app.jobs, &body.command, policy)))
    })
    .await
}

fn answer(app: &App, CommandResult { reply, is_preview }: CommandResult) -> Answer {
    Answer { reply, is_preview, state: app.state() }
}

async fn query(State(app): State<Arc<App>>, Json(body): Json<Line>) -> JsonResult<ReplyJson> {
    json(move |progress| Ok(commands::query(&*app.world()?, &body.command, progress))).await
}

async fn apply(State(app): State<Arc<App>>, Json(Id { id }): Json<Id>) -> JsonResult<Answer> {
    json(move |_| Ok(answer(&app, commands::apply(&*app.world()?, &app.jobs, id)?))).await
}

async fn discard(State(app): State<Arc<App>>, Json(Id { id }): Json<Id>) -> JsonResult<()> {
    json(move |_| app.world().map(|world| world.close_preview(|open| open == id))).await
}

async fn cancel(State(app): State<Arc<App>>) -> Json<()> {
    app.jobs.cancel();
    Json(())
}

/// The entries after the one with this id.
async fn log(
    State(app): State<Arc<App>>,
    Query(Id { id }): Query<Id>,
) -> JsonResult<Vec<LogEntry>> {
    json(move |_| Ok(app.world()?.log(id))).await
}

async fn describe(State(app): State<Arc<App>>) -> JsonResult<Language> {
    json(move |_| {
        let world = app.world()?;
        let version = world.snapshot().world().version();
        Ok(language::describe(app.options.registry, &world.session(), version))
    })
    .await
}

async fn complete(State(app): State<Arc<App>>, Query(line): Query<Line>) -> JsonResult<Completion> {
    json(move |_| Ok(language::complete(&app.options, &*app.world()?, &line.command))).await
}
