//! The routes for clips and schematics: the library, uploads and downloads.

use super::work::{JsonResult, Refusal, blocking, json};
use crate::api::{LibraryEntry, Upload};
use crate::app::App;
use crate::library::{self, uploads};
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Json, Query, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bytesize::ByteSize;
use chunkwright_builder::LibraryKind;
use serde::Deserialize;
use std::sync::Arc;

/// The header of a download that holds its warnings, as a JSON array.
const WARNINGS: &str = "chunkwright-warnings";

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/library", get(list))
        .route("/thumbnail", get(thumbnail))
        .route("/upload", post(upload))
        .route("/download", post(download))
}

#[derive(Deserialize)]
struct Entry {
    kind: LibraryKind,
    name: String,
}

#[derive(Deserialize)]
struct FileName {
    name: String,
}

#[derive(Deserialize)]
struct Download {
    format: String,
}

type Shared = State<Arc<App>>;

async fn list(State(app): Shared) -> JsonResult<Vec<LibraryEntry>> {
    json(move |_| library::list(&*app.world()?)).await
}

async fn thumbnail(
    State(app): Shared,
    Query(Entry { kind, name }): Query<Entry>,
) -> Result<impl IntoResponse, Refusal> {
    let png = blocking(move |progress| {
        app.thumbnails.get(&app.tiles, &*app.world()?, (kind, &name), progress)
    });
    Ok(([(CONTENT_TYPE, "image/png")], png.await?))
}

async fn upload(
    State(app): Shared,
    Query(FileName { name }): Query<FileName>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let stated = headers.get(CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<usize>().ok());
    let bytes = match stated {
        Some(length) if length > uploads::MAX_BYTES => None,
        _ => to_bytes(body, uploads::MAX_BYTES).await.ok(),
    };
    let Some(bytes) = bytes else {
        let limit = ByteSize(uploads::MAX_BYTES as u64);
        let reason =
            format!("an upload is limited to {limit}; give a command the file's path instead");
        return (StatusCode::PAYLOAD_TOO_LARGE, reason).into_response();
    };
    let keep =
        move |_: &_| Ok(Upload { path: app.uploads.keep(&name, &bytes)?.display().to_string() });
    json(keep).await.into_response()
}

async fn download(
    State(app): Shared,
    Json(Download { format }): Json<Download>,
) -> Result<impl IntoResponse, Refusal> {
    let (bytes, warnings) =
        blocking(move |progress| library::export(&*app.world()?, &format, progress)).await?;
    Ok(([(WARNINGS, ascii_json(warnings))], bytes))
}

/// A JSON array that a header can hold: all but printable ASCII is escaped.
fn ascii_json(texts: Vec<String>) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    serde_json::Value::from(texts).to_string().encode_utf16().map(escape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_warning_survives_in_a_header() {
        let texts = vec!["\"Schloß\" 🏰\n\u{7f}".to_owned(), String::new()];
        let header = super::ascii_json(texts.clone());
        assert!(header.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{header}");
        assert_eq!(serde_json::from_str::<Vec<String>>(&header).unwrap(), texts);
    }
}
