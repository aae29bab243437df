//! Exchanging clips with other tools.

use std::path::{Path, PathBuf};

use chunkwright_clip::Placement;
use chunkwright_clip::schematic::{self, Format};

use super::clipboard::{about_clip, contents};
use super::shared::{clip_name, page};
use crate::clipboard::Pose;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::files::spellings;
use crate::language::args::{Args, Signature, optional, required, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group};
use crate::{Reply, Row};

/// Each format's names, including WorldEdit's. The first is the one that is shown.
const NAMES: [(Format, &[&str]); 5] = [
    (Format::Sponge3, &["sponge.3", "sponge", "schem", "v3"]),
    (Format::Sponge2, &["sponge.2", "v2"]),
    (Format::Litematic, &["litematic", "litematica"]),
    (Format::Structure, &["structure", "nbt"]),
    (Format::McEdit, &["mcedit", "schematic"]),
];

pub(super) fn group() -> Group {
    Group { title: "Schematics", commands: vec![load(), save(), list(), delete(), formats()] }
}

fn file() -> Args<String> {
    let kind = Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    required("name", kind, "A file in `chunkwright/schematics`")
}

fn format(about: &'static str) -> Args<Option<Format>> {
    optional("format", Kind::word(Hint::Word, |word| format_named(word.text)), about)
}

/// The format with this name, in any letter case.
pub(super) fn format_named(typed: &str) -> Result<Format> {
    let is_meant = |name: &&str| typed.eq_ignore_ascii_case(name);
    let found = NAMES.iter().find(|(_, names)| names.iter().any(is_meant));
    found.map(|(format, _)| *format).ok_or_else(|| {
        CommandError::new(format!("`{typed}` is not a format"))
            .help("`/schematic formats` lists them")
    })
}

/// The file that a typed name stands for. `format` picks among files of one name.
pub(super) fn find_schematic(
    cx: &Context<'_>,
    typed: &str,
    format: Option<Format>,
) -> Result<PathBuf> {
    let extensions = Vec::from_iter(format.map(Format::extension).into_iter().chain(extensions()));
    cx.session.files.find(&folder(cx), typed, &extensions)?.ok_or_else(|| missing(cx, typed))
}

fn load() -> Command {
    let format = format("Picks among files of one name. The content decides how it is read");
    Command::named("/schematic|/schem|//schematic|//schem load", "schematic.load")
        .writes_files()
        .summary("Reads a schematic of any format into the clip. In the shell it may be any path.")
        .example(&["//copy", "/schematic save hut", "/schematic load hut"])
        .runs((file(), format, clip_name()), |cx, (typed, format, name)| {
            let path = find_schematic(cx, &typed, format)?;
            let (clip, warnings) = schematic::load(&path, cx.progress)?;
            let clip = clip.into();
            cx.keep_clip(&name, &clip, &Pose::default())?;
            let message = format!("Loaded {} from {}.", contents(&clip), clip.version());
            let reply = about_clip(Reply::new(message), &name, &clip);
            Ok(Reply { warnings, ..reply.with("version", clip.version()).with("path", path) })
        })
}

fn save() -> Command {
    let format = format("If left out, the extension picks it, or else `sponge.3`");
    let force = switch("-f", "Replace a file of that name, if you may delete it");
    Command::named("/schematic|/schem|//schematic|//schem save", "schematic.save")
        .writes_files()
        .summary(
            "Writes the clip, as it is turned, to a schematic. In the shell it may be any path.",
        )
        .example(&["//copy", "/schematic save hut.litematic", "/schematic save hut sponge.2"])
        .runs((file(), format, force, clip_name()), |cx, (mut typed, asked, force, name)| {
            let by_extension = Format::of_path(Path::new(&typed));
            let format = asked.or(by_extension).unwrap_or(Format::Sponge3);
            if by_extension.is_none() {
                cx.session.files.place(&folder(cx), &typed)?;
                typed = format!("{typed}.{}", format.extension());
            }
            let path = cx.session.files.place(&folder(cx), &typed)?;
            if cx.session.files.existing(&path).is_some() {
                if !force {
                    return Err(CommandError::new(format!("{} exists", path.display()))
                        .help("`-f` replaces it"));
                }
                cx.session
                    .privileges
                    .require("chunkwright.schematic.delete", "replacing a schematic")?;
            }
            let ((clip, pose), world) = (cx.clip(&name)?, cx.editor.world());
            let placement = Placement::new(clip.clone(), pose.transform, clip.origin());
            let to = (world.store().disk(), &*cx.session.files.target(world, &path)?);
            let warnings = schematic::save(&placement, format, world.version(), to, cx.progress)?;
            let saved = cx.unless_dry_run("Saved", "Would save");
            let reply = Reply::new(format!("{saved} {} as {format}.", path.display()));
            let name = NAMES.iter().find(|(it, _)| *it == format).map(|(_, names)| names[0]);
            Ok(Reply { warnings, ..reply.with("path", path).with("format", name) })
        })
}

fn list() -> Command {
    let order = (switch("-d", "The oldest first"), switch("-n", "The newest first")).into_args();
    Command::named("/schematic|/schem|//schematic|//schem list|ls|all", "schematic.list")
        .summary("Lists the files in `chunkwright/schematics`.")
        .example(&["//copy", "/schematic save hut", "/schematic list"])
        .runs((order, page()), |cx, ((oldest, newest), page)| {
            let (mut names, folder) = (schematic_names(cx)?, folder(cx));
            if names.is_empty() {
                return Ok(Reply::new("There are no schematics.").listing([]));
            }
            if oldest || newest {
                names.sort_by_cached_key(|name| {
                    cx.session.files.existing(&folder.join(name))?.metadata().ok()?.modified().ok()
                });
            }
            if newest {
                names.reverse();
            }
            page.list(Reply::default(), names.iter().map(|name| Row::new(name).with("name", name)))
        })
}

fn delete() -> Command {
    Command::named("/schematic|/schem|//schematic|//schem delete|d", "schematic.delete")
        .never_atomic()
        .summary("Deletes a file in `chunkwright/schematics`.")
        .example(&["//copy", "/schematic save hut", "/schematic delete hut"])
        .runs(file(), |cx, typed| {
            for name in spellings(&typed, &extensions()) {
                let path = cx.session.files.within(&folder(cx), &name)?;
                if cx.session.files.existing(&path).is_some() {
                    cx.session.files.remove(cx.editor.world(), &path)?;
                    let deleted = cx.unless_dry_run("Deleted", "Would delete");
                    return Ok(
                        Reply::new(format!("{deleted} {}.", path.display())).with("path", path)
                    );
                }
            }
            Err(missing(cx, &typed))
        })
}

fn formats() -> Command {
    Command::named(
        "/schematic|/schem|//schematic|//schem formats|listformats|f",
        "schematic.formats",
    )
    .summary("Lists the formats of schematic.")
    .example(&["/schematic formats"])
    .runs((), |_, ()| {
        let rows = NAMES.map(|(format, names)| {
            let ways = if format == Format::McEdit { "only read" } else { "read and written" };
            Row::new(format!("{}: {format} (.{}), {ways}", names[0], format.extension()))
                .with("name", names[0])
                .with("title", format.to_string())
                .with("extension", format.extension())
                .with("writable", format != Format::McEdit)
        });
        Ok(Reply::default().listing(rows))
    })
}

fn folder(cx: &Context<'_>) -> PathBuf {
    cx.editor.world().folder().own_folder().join("schematics")
}

fn extensions() -> [&'static str; 5] {
    Format::ALL.map(Format::extension)
}

pub(super) fn schematic_names(cx: &Context<'_>) -> Result<Vec<String>> {
    let paths = cx.session.files.list(&folder(cx))?;
    Ok(paths
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .collect())
}

fn missing(cx: &Context<'_>, typed: &str) -> CommandError {
    let names = schematic_names(cx).unwrap_or_default();
    let stems = names.iter().filter_map(|name| Path::new(name).file_stem()?.to_str());
    CommandError::new(format!("there is no schematic `{typed}`"))
        .suggest(typed, names.iter().map(String::as_str).chain(stems))
        .help(format!("`/schematic list` lists those in {}", folder(cx).display()))
}
