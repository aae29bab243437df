//! The 3D view, used in Chromium.

use std::path::Path;

use chunkwright_testkit::{corpus, files};

use super::harness::Editor;
use crate::support::World;

fn play(world: &World, scenario: &str, arguments: &[&Path]) {
    if let Some(scenario) = Editor::open(world, &[]).play(scenario, arguments) {
        scenario.finish();
    }
}
