//! `chunkwright open`: its routes on a bare socket, and its page in Chromium.

mod access;
mod editing;
mod harness;
mod looks;
mod meshes;
mod library;
mod routes;
mod serving;
mod scene;
mod sharing;
mod swatches;
mod upkeep;
