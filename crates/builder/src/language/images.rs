//! The argument that names a picture to read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkwright_image::{Image, ImageError};
use chunkwright_world::World;

use super::domain::Hint;
use super::grammar::Kind;
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};

/// A PNG file in `chunkwright/pictures`, or in the shell at any path. `.png` may be left out. The
/// file is read when the command runs.
pub fn image() -> Kind<Arc<Image>> {
    Kind::late(Hint::Word, |words| {
        let typed = words.next_word().text.to_owned();
        Ok(Box::new(move |cx| read_image(cx, &typed).map(Arc::new)))
    })
}

/// The folder in which pictures are kept under a bare name.
pub(crate) fn pictures_folder(world: &World) -> PathBuf {
    world.folder().own_folder().join("pictures")
}

/// The picture that a builder means by `typed`.
pub(crate) fn read_image(cx: &Context<'_>, typed: &str) -> Result<Image> {
    let folder = pictures_folder(cx.editor.world());
    let found = cx.session.files.find(&folder, typed, &["png", "PNG"])?;
    let path = found.ok_or_else(|| missing(cx, &folder, typed))?;
    Image::read(&path).map_err(|error| {
        let kind = match error {
            ImageError::TooLarge(..) => ErrorKind::Limit,
            ImageError::Io(_) => ErrorKind::Io,
            _ => ErrorKind::Data,
        };
        let name = path.file_name().unwrap_or_default().display();
        CommandError::new(format!("`{name}` {error}")).of_kind(kind)
    })
}

fn missing(cx: &Context<'_>, folder: &Path, typed: &str) -> CommandError {
    let paths = cx.session.files.list(folder).unwrap_or_default();
    let names = paths.iter().flat_map(|path| [path.file_name(), path.file_stem()]);
    let help = match cx.session.files.reaches_anywhere {
        true => format!("give the path of a PNG file, or put it in {}", folder.display()),
        false => "pictures are kept in the world's folder `chunkwright/pictures`".to_owned(),
    };
    CommandError::new(format!("there is no picture `{typed}`"))
        .suggest(typed, names.filter_map(|name| name?.to_str()))
        .help(help)
}
