//! The command that writes a list of sites as a data pack.

use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;
use chunkwright_terrain::sites::{DataPack, DataPackError, SiteList};
use chunkwright_upkeep::backup::is_zip;
use chunkwright_world::Access;

use super::site::{Found, file_name, find_list, list, read_list, with_warnings};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{flag, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group};
use crate::reply::{counted, grouped};
use crate::{Reply, Row};

pub(super) fn group() -> Group {
    Group { title: "Sites in the game's generator", commands: vec![datapack()] }
}

fn datapack() -> Command {
    let about = "The zip or folder to write; if left out, a zip in `chunkwright/datapacks`";
    let output = flag("-o", "path", file_name(), about);
    let install = switch(
        "--install",
        "Put it in the world's `datapacks`, where the game loads it. That needs `chunkwright.server.datapack`",
    );
    let versions = Kind::word(Hint::Word, |word| {
        word.text.parse::<DataVersion>().map_err(|error| word.error(error.to_string()))
    });
    let about = "The release that it is for, from 1.21; if left out, the world's";
    let version = flag("--game-version", "release", versions, about);
    Command::named("//site datapack", "site.datapack")
        .writes_files()
        .never_atomic()
        .summary("Writes a list as a data pack, with which the game itself scatters the sites.")
        .example(&["//site datapack"])
        .runs((list(), output, install, version), |cx, (typed, output, install, version)| {
            if install {
                cx.session
                    .privileges
                    .require("chunkwright.server.datapack", "installing a data pack")?;
            }
            let world = cx.editor.world();
            let version = version.unwrap_or(world.version());
            if install && version != world.version() {
                let message = format!("the world is of {}, and not of {version}", world.version());
                return Err(CommandError::new(message)
                    .help("a pack for another release could keep it from loading"));
            }
            let Found { path: source, note } = find_list(cx, typed.as_deref())?;
            let list = read_list(cx, &source, version)?;
            let pack = DataPack::new(&list, version, cx.progress).map_err(|cause| match cause {
                DataPackError::TooOld(_) => CommandError::from(cause).help(
                    "`//site populate` works in this world, and `--game-version` makes a pack for \
                     another",
                ),
                _ => cause.into(),
            })?;
            let path = destination(cx, &source, output.as_deref(), install)?;
            if world.access() == Access::Write {
                pack.record_chunks(world, cx.progress)?;
                match is_zip(&path) {
                    true => pack.write_zip(world.store().disk(), &path)?,
                    false => pack.write_folder(world.store().disk(), &path)?,
                }
            }
            let mut reply = with_warnings(report(cx, &pack, path, version), note, list.warnings());
            reply.warnings.extend(pack.warnings);
            Ok(reply)
        })
}

/// Where to write the pack. Only a zip that is a pack of sites is replaced.
fn destination(
    cx: &Context<'_>,
    list: &Path,
    typed: Option<&str>,
    install: bool,
) -> Result<PathBuf> {
    let (world, files) = (cx.editor.world(), &cx.session.files);
    let folder = if install { DataPack::game_folder(world) } else { DataPack::folder(world) };
    let is_default = list.file_name().is_some_and(|it| it.eq_ignore_ascii_case(SiteList::FILE));
    let stem = list.file_stem().filter(|_| !is_default).unwrap_or("sites".as_ref());
    let path = match typed {
        None => files.within(&folder, &format!("chunkwright-{}.zip", stem.to_string_lossy()))?,
        Some(typed) if install && typed.contains(['/', '\\']) => {
            return Err(CommandError::new(
                "with `--install`, `-o` takes a name in the world's `datapacks`, and no path",
            ));
        }
        Some(typed) if install => files.within(&folder, typed)?,
        Some(typed) => files.place(&folder, typed)?,
    };
    let is_replaceable = is_zip(&path) && path.is_file() && DataPack::is_at(&path);
    if path.symlink_metadata().is_ok() && !is_replaceable {
        return Err(CommandError::new(format!("{} exists", path.display()))
            .help("remove it, or give another name with `-o`"));
    }
    Ok(path)
}

fn report(cx: &Context<'_>, pack: &DataPack, path: PathBuf, version: DataVersion) -> Reply {
    let is_installed = path.parent() == Some(&DataPack::game_folder(cx.editor.world()));
    let title = format!(
        "{} {}, with {} for Minecraft {version}.",
        cx.unless_dry_run("Saved", "Would save"),
        path.display(),
        counted(pack.structures.len() as u64, "structure"),
    );
    let rows = pack.structures.iter().map(|it| {
        let line = format!("{}: {}, in about one chunk of {}", it.id, it.site, grouped(it.rarity));
        Row::new(line).with("structure", &it.id).with("site", &it.site).with("rarity", it.rarity)
    });
    let next = match is_installed {
        true => "The game loads it when it next opens the world. To take it out, delete it there.",
        false => "Copy it into a world's `datapacks` folder, or run this again with --install.",
    };
    Reply::new(title)
        .listing(rows)
        .line(next)
        .line(
            "Only new chunks get the sites. The game chooses their places, which are not those of \
             `//site populate`, and `/locate structure` finds them.",
        )
        .with("path", path)
        .with("game_version", version.to_string())
        .with("installed", is_installed)
}
