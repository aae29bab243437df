//! `chunkwright render`.

use std::ffi::OsString;

use chunkwright_builder::commands::picture_reply;
use chunkwright_geom::{Bounds, Shape};
use chunkwright_render::{DrawOptions, Subject, View};
use chunkwright_world::{Access, World};

use crate::cli::RenderOptions;
use crate::monitor;
use crate::output::{Failure, Output};

/// Rewrites each corner after `--box` from `x y z`, in one argument or three, to `x,y,z`. If clap
/// took a varying number of values there, it would take the world's folder or the next option too.
pub(crate) fn join_corners(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(option) = arguments.iter().position(|it| it == "--box") else { return arguments };
    for corner in [option + 1, option + 2] {
        let joined = |count| Some((count, with_commas(arguments.get(corner..corner + count)?)?));
        if let Some((count, joined)) = joined(1).or_else(|| joined(3)) {
            arguments.splice(corner..corner + count, [joined.into()]);
        }
    }
    arguments
}

/// `x,y,z`, if the arguments together are three numbers.
fn with_commas(arguments: &[OsString]) -> Option<String> {
    let text = arguments.join(" ".as_ref()).into_string().ok()?;
    let numbers = Vec::from_iter(text.split_whitespace().map(|it| it.trim_end_matches(',')));
    let is_corner = numbers.len() == 3 && numbers.iter().all(|it| it.parse::<f64>().is_ok());
    is_corner.then(|| numbers.join(","))
}

pub(crate) fn render(options: &RenderOptions, output: &mut Output) -> Result<(), Failure> {
    let view = View::from_options(options.view, options.angle)?;
    let drawing = DrawOptions { view, scale: options.scale, grid: options.grid };
    let world = &World::open(&options.world, Access::Read)?;
    let area = options.corners.iter().map(|&at| Bounds::new(at, at)).reduce(Bounds::union);
    let area = area.as_ref().map(|area| area as &dyn Shape);
    let subject = Subject { world, dimension: &options.dimension, area };
    let picture = monitor::watch(|progress| subject.draw(drawing, progress))?;
    picture.save(&options.output)?;
    output.reply(picture_reply(&options.output, &picture));
    Ok(())
}
