//! Commands that draw.

use chunkwright_fs::{Error as FileError, expand_home};
use chunkwright_render::{Angle, DrawOptions, Picture, PngPath, Subject, View};
use serde_json::Value;

use super::shared::selection;
use crate::Reply;
use crate::language::args::{Args, Signature, flag, required, switch};
use crate::language::images::pictures_folder;
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};

pub(super) fn group() -> Group {
    Group { title: "Pictures", commands: vec![render()] }
}

fn render() -> Command {
    let file = Kind::word(Hint::Word, |word| Ok(word.text.parse::<PngPath>()?));
    let file =
        required("file", file, "The PNG file; on a server, a name in `chunkwright/pictures`");
    Command::named("//render", "render")
        .writes_files()
        .summary("Draws the selected blocks. In a dry run that previews the edits before it.")
        .runs((file, draw_options(), selection()), |cx, (file, options, selection)| {
            let (world, dimension) = (cx.editor.world(), &cx.session.place.dimension);
            let file = PngPath::new(&if cx.session.files.reaches_anywhere {
                expand_home(file.to_string())
            } else {
                let folder = pictures_folder(world);
                let path = cx.session.files.within(&folder, &file.to_string())?;
                std::fs::create_dir_all(&folder).map_err(FileError::io("create", &folder))?;
                path
            })?;
            let subject = Subject { world, dimension, area: Some(&*selection) };
            let picture = subject.draw(options, cx.progress)?;
            picture.save(&file)?;
            Ok(picture_reply(&file, &picture))
        })
}

fn draw_options() -> Args<DrawOptions> {
    let view = Kind::word(Hint::Word, |word| Ok(word.text.parse::<View>()?));
    let view = flag("--view", "top|iso", view, "A map, which is the default, or an isometric view");
    let angle = Kind::word(Hint::Word, |word| Ok(word.text.parse::<Angle>()?));
    let angle = flag("--angle", "se|sw|nw|ne", angle, "An isometric view from that corner");
    let scale = flag("--scale", "n", kind::number(1..=64), "Pixels along a block's edge");
    let grid = switch("--grid", "Add grid lines with their coordinates");
    (view, angle, scale, grid).into_args().then(|_, (view, angle, scale, grid)| {
        Ok(DrawOptions { view: View::from_options(view, angle)?, scale, grid })
    })
}

/// The reply for a picture that has been written to `file`.
pub fn picture_reply(file: &PngPath, picture: &Picture) -> Reply {
    let [width, height] = picture.size();
    let mut reply = Reply::new(format!("Wrote {file}: {picture}."))
        .with("path", file.to_string())
        .with("width", width)
        .with("height", height)
        .with("scale", number(picture.scale()))
        .with("view", picture.view.name())
        .with("corner", Vec::from_iter(picture.corner.iter().copied().map(number)));
    if let View::Iso(angle) = picture.view {
        reply = reply.with("angle", angle.name());
    }
    if let Some(spacing) = picture.grid_spacing {
        reply = reply.with("grid", spacing);
    }
    Reply {
        bounds: Some(picture.bounds),
        warnings: picture.warning().into_iter().collect(),
        ..reply
    }
}

/// A whole number is written without a fraction, so that scripts can read it as an integer.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
