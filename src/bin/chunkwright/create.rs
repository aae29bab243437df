//! `chunkwright new`.

use std::path::Path;

use chunkwright_builder::counted;
use chunkwright_edit::PlotGrid;
use chunkwright_geom::Seed;
use chunkwright_terrain::NewWorld;

use crate::cli::{NewOptions, Terrain};
use crate::monitor;
use crate::output::{Failure, Output};

pub(crate) fn new(options: &NewOptions, output: &mut Output) -> Result<(), Failure> {
    let NewOptions { ref world, terrain, radius, seed, game_version: version } = *options;
    let plots = matches!(terrain, Terrain::Plots).then_some(PlotGrid::DEFAULT);
    let terrain = match terrain {
        Terrain::Hills => chunkwright_terrain::Terrain::Hills,
        Terrain::Flat | Terrain::Plots => chunkwright_terrain::Terrain::Flat,
        Terrain::Void => chunkwright_terrain::Terrain::Void,
    };
    create(
        NewWorld { terrain, radius, seed: seed.unwrap_or_else(Seed::random), version, plots },
        world,
        output,
    )
}

pub(crate) fn create(plan: NewWorld, path: &Path, output: &mut Output) -> Result<(), Failure> {
    let world = monitor::watch(|progress| plan.create(path, progress))?;
    let chunks = counted((2 * u64::from(plan.radius)).pow(2), "chunk");
    output.line(&format!("Made {}: a {} world of {chunks}.", path.display(), world.version()));
    Ok(())
}
