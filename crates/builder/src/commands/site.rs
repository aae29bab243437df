//! Commands that check, build, export and scatter sites.

use std::path::{Path, PathBuf};

use chunkwright_terrain::sites::{self, Populated, Remark, Seating, Site, SiteList, Source};
use chunkwright_world::ChunkCache;

use super::shared::{box_of, chosen, selection, whole_dimension};
use crate::Reply;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, optional, required, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group};
use crate::reply::{counted, grouped};

pub(super) fn group() -> Group {
    Group { title: "Sites", commands: vec![check(), build(), export(), populate()] }
}

fn check() -> Command {
    Command::named("//site check", "site.check")
        .summary("Checks a script or a list, and gives each site's size, blocks and warnings.")
        .example(&["//site export hut", "//site check hut"])
        .runs(file("A script or a list in `chunkwright/sites`"), |cx, typed| {
            let path = find(cx, &typed)?;
            let source = Source::read(&path)?;
            if !SiteList::is_list(&source) {
                let site = Site::parse(&source, cx.editor.world().version())?;
                return Ok(warned(
                    Reply::new(format!("The site is {}.", describe(&site))),
                    site.warnings(),
                ));
            }
            let list = read_list(cx, &path)?;
            let row =
                |(name, rarity, site)| format!("\n{name}, rarity {rarity}: {}", describe(site));
            let rows = String::from_iter(list.entries().map(row));
            let message =
                format!("The list has {}.{rows}", counted(list.entries().len() as u64, "site"));
            Ok(warned(Reply::new(message), list.warnings()))
        })
}

fn build() -> Command {
    let here = switch("--here", "Put the first layer at your height, whatever H or G says");
    let foundation = switch("--foundation", "Fill the gap beneath it");
    Command::named("//site build", "site.build")
        .summary("Builds a script, from your x and z toward the south-east.")
        .edits()
        .example(&["//site export hut", "//tp 12,-55,12", "//site build hut --here --foundation"])
        .runs((script(), here, foundation), |cx, (typed, here, foundation)| {
            let site =
                Site::parse(&Source::read(&find(cx, &typed)?)?, cx.editor.world().version())?;
            let (corner, seating) = (cx.session.place.position, Seating { here, foundation });
            let mut first = corner;
            let reply =
                cx.edit(|edit| Ok(site.build(edit, corner, seating).map(|it| first = it)?))?;
            Ok(warned(reply.after(format!("Built {typed} at {first}.")), site.warnings()))
        })
}

fn export() -> Command {
    let force = switch("-f", "Replace a file of that name");
    Command::named("//site export", "site.export")
        .summary("Writes the selection as a script that builds the same blocks and contents again.")
        .example(&["//site export hut"])
        .runs((script(), force, selection()), |cx, (typed, force, selection)| {
            let (world, corner) = (cx.editor.world(), box_of(&selection)?.min);
            let place = |name: &str| cx.session.files.place(&SiteList::folder(world), name);
            let mut path = place(&typed)?;
            if path.extension().is_none() {
                path = place(&format!("{typed}.txt"))?;
            }
            if !force && cx.session.files.existing(&path).is_some() {
                return Err(CommandError::new(format!("{} exists", path.display()))
                    .help("`-f` replaces it"));
            }
            let chunks = ChunkCache::new(world, &cx.session.place.dimension)?;
            let script = sites::export(&chunks, &*selection, world.version(), cx.progress)?;
            world
                .store()
                .disk()
                .replace(&cx.session.files.target(world, &path)?, script.as_bytes())?;
            Ok(Reply::new(format!("Saved {}. Its first corner is {corner}.", path.display())))
        })
}

fn populate() -> Command {
    let list = optional(
        "list",
        file_name(),
        "A list in `chunkwright/sites`; if left out, `structList.txt`",
    );
    let all = switch("--all", "The whole dimension, not the selection");
    let inhabited = switch("--inhabited", "Also where players have spent more than five minutes");
    Command::named("//site populate", "site.populate")
        .summary("Scatters the sites of a list over the selection's chunks, by rarity and biome.")
        .edits()
        .example(&["//site populate --all"])
        .runs((list, all, inhabited, chosen()), |cx, (typed, all, inhabited, chosen)| {
            let list = read_list(cx, &find(cx, typed.as_deref().unwrap_or(SiteList::FILE))?)?;
            let selection = match all {
                true => whole_dimension(cx)?.into(),
                false => chosen.selection(cx)?,
            };
            let mut done = Populated::default();
            let reply = cx.edit(|edit| {
                Ok(sites::populate(edit, &list, &selection, inhabited).map(|it| done = it)?)
            })?;
            let count = done.built.len() as u128;
            let mut reply = reply.after(format!("Built {}.", counted(count, "site")));
            reply.message += &report(&done);
            Ok(warned(Reply { count: Some(count), ..reply }, list.warnings()))
        })
}

fn report(Populated { built, waiting, inhabited, .. }: &Populated) -> String {
    let mut text = String::from_iter(built.iter().map(|(name, pos)| format!("\n{name} at {pos}")));
    let sites = |count: usize| counted(count as u64, "site");
    if *inhabited > 0 {
        text += &format!(
            "\nLeft out {} where players have spent time; --inhabited builds there too.",
            sites(*inhabited)
        );
    }
    if *waiting > 0 {
        text +=
            &format!("\nLeft {} at the edge of the generated chunks for later.", sites(*waiting));
    }
    text + "\nRun it again after exploring: it adds only what new chunks and new entries bring."
}

fn describe(site: &Site) -> String {
    let ([x, y, z], blocks) = (site.size(), counted(site.blocks() as u64, "block"));
    let (postponed, entities) = (grouped(site.postponed() as u64), grouped(site.entities() as u64));
    let noun = if site.entities() == 1 { "entity" } else { "entities" };
    format!("{x}x{y}x{z}, with {blocks}, {postponed} postponed and {entities} {noun}")
}

fn warned(mut reply: Reply, warnings: &[Remark]) -> Reply {
    reply.warnings.extend(warnings.iter().map(Remark::to_string));
    reply
}

fn file_name() -> Kind<String> {
    Kind::word(Hint::Word, |word| Ok(word.text.to_owned()))
}

fn file(about: &'static str) -> Args<String> {
    required("file", file_name(), about)
}

fn script() -> Args<String> {
    file("A script in `chunkwright/sites`")
}

fn find(cx: &Context<'_>, typed: &str) -> Result<PathBuf> {
    let (files, folder) = (&cx.session.files, SiteList::folder(cx.editor.world()));
    files.find(&folder, typed, &["txt"])?.ok_or_else(|| {
        let known = files.list(&folder).unwrap_or_default();
        let names = known.iter().flat_map(|path| [path.file_name(), path.file_stem()]);
        CommandError::new(format!("there is no file `{typed}`"))
            .suggest(typed, names.filter_map(|name| name?.to_str()))
            .help(format!("scripts and lists lie in {}", folder.display()))
    })
}

fn read_list(cx: &Context<'_>, path: &Path) -> Result<SiteList> {
    let (files, here) = (&cx.session.files, Path::new("."));
    let listed = files.list(path.parent().filter(|it| *it != Path::new("")).unwrap_or(here))?;
    let beside = Vec::from_iter(listed.iter().filter_map(|path| files.existing(path)));
    Ok(SiteList::parse(&Source::read(path)?, &beside, cx.editor.world().version())?)
}
