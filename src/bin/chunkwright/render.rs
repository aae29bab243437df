//! `chunkwright render`.

use chunkwright_geom::Bounds;
use chunkwright_geom::Shape;
use chunkwright_render::Subject;
use chunkwright_world::{Access, World};
use serde_json::Map;

use crate::cli::RenderOptions;
use crate::monitor;
use crate::output::{Failure, Output};

pub(crate) fn render(options: &RenderOptions, output: &mut Output) -> Result<(), Failure> {
    let world = &World::open(&options.world, Access::Read)?;
    let area = options.corners.iter().map(|&at| Bounds::new(at, at)).reduce(Bounds::union);
    let area = area.as_ref().map(|area| area as &dyn Shape);
    let subject = Subject { world, dimension: &options.dimension, area };
    let picture = monitor::watch(|progress| subject.draw(options.view, options.scale, progress))?;
    picture.save(&options.output)?;
    output.warn(picture.warning());
    output.success(&format!("Wrote {}: {picture}.", options.output), Map::new());
    Ok(())
}
