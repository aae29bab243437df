//! Commands that draw.

use chunkwright_fs::{Error as FileError, expand_home};
use chunkwright_render::{PngPath, Subject, View};

use super::shared::selection;
use crate::Reply;
use crate::language::args::{flag, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};

pub(super) fn group() -> Group {
    Group { title: "Pictures", commands: vec![render()] }
}

fn render() -> Command {
    let file = Kind::word(Hint::Word, |word| Ok(word.text.parse::<PngPath>()?));
    let file =
        required("file", file, "The PNG file; on a server, a name in `chunkwright/pictures`");
    let view = Kind::word(Hint::Word, |word| Ok(word.text.parse::<View>()?));
    let view = flag("--view", "top|iso", view, "A map, which is the default, or an isometric view");
    let scale = flag("--scale", "n", kind::number(1..=64), "Pixels along a block's edge");
    Command::named("//render", "render")
        .summary("Draws the selected blocks. In a dry run that previews the edits before it.")
        .runs((file, view, scale, selection()), |cx, (file, view, scale, selection)| {
            let (world, dimension) = (cx.editor.world(), &cx.session.place.dimension);
            let file = PngPath::new(&if cx.session.files.reaches_anywhere {
                expand_home(file.to_string())
            } else {
                let folder = world.folder().own_folder().join("pictures");
                let path = cx.session.files.within(&folder, &file.to_string())?;
                std::fs::create_dir_all(&folder).map_err(FileError::io("create", &folder))?;
                path
            })?;
            let subject = Subject { world, dimension, area: Some(&*selection) };
            let picture = subject.draw(view.unwrap_or_default(), scale, cx.progress)?;
            picture.save(&file)?;
            let reply = Reply::new(format!("Wrote {file}: {picture}."));
            Ok(Reply { warnings: picture.warning().into_iter().collect(), ..reply })
        })
}
