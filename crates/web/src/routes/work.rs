//! Running a request's work off the server's thread.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use chunkwright_builder::CommandError;
use chunkwright_world::Progress;

/// An error as a response. The page shows its text.
pub(super) struct Refusal(CommandError);

pub(super) type JsonResult<T> = Result<Json<T>, Refusal>;

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::BAD_REQUEST, self.0.to_string()).into_response()
    }
}

struct CancelOnDrop(Progress);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `work` on a thread that may block. Its progress is cancelled if the client goes away.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce(&Progress) -> crate::Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let progress = Progress::default();
    let _guard = CancelOnDrop(progress.clone());
    let result = tokio::task::spawn_blocking(move || work(&progress)).await;
    result.map_err(CommandError::from).flatten().map_err(Refusal)
}

/// As [`blocking`], for work whose result is sent as JSON.
pub(super) async fn json<T: Send + 'static>(
    work: impl FnOnce(&Progress) -> crate::Result<T> + Send + 'static,
) -> JsonResult<T> {
    blocking(work).await.map(Json)
}
