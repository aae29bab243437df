//! The route that draws a sample of a changer.

use super::work::{Refusal, blocking};
use crate::app::App;
use axum::Router;
use axum::extract::{Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use chunkwright_blocks::BlockState;
use chunkwright_geom::Seed;
use chunkwright_render::encode_png;
use serde::Deserialize;
use std::sync::Arc;

/// In blocks, each of which is one pixel.
const SIZE: [u8; 2] = [96, 32];

/// For a block whose colour is not known, such as a mod's.
const GREY: u32 = 0x80_8080;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new().route("/swatch", get(swatch))
}

#[derive(Deserialize)]
struct Parameters {
    pattern: String,
}

/// The seed is fixed, so that the picture changes only where the pattern does.
async fn swatch(
    State(app): State<Arc<App>>,
    Query(Parameters { pattern }): Query<Parameters>,
) -> Result<impl IntoResponse, Refusal> {
    let png = blocking(move |_| {
        let world = app.world()?;
        let changer = world.session().changer(&pattern, &world.snapshot().editor)?;
        let pixels = Vec::from_iter(changer.swatch(SIZE, Seed(0))?.into_iter().map(pixel));
        Ok(encode_png(SIZE[0].into(), &pixels)?)
    });
    Ok(([(CONTENT_TYPE, "image/png")], png.await?))
}

fn pixel(block: BlockState) -> [u8; 4] {
    let [_, red, green, blue] = block.kind().colour().unwrap_or(GREY).to_be_bytes();
    if block.is_air() { [0; 4] } else { [red, green, blue, u8::MAX] }
}
