//! `chunkwright open`: its routes on a bare socket, and its page in Chromium.

mod access;
mod editing;
mod harness;
mod library;
mod looks;
mod meshes;
mod routes;
mod scene;
mod serving;
mod sharing;
mod swatches;
mod upkeep;
