//! Commands that check, build, export and scatter sites.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_terrain::sites::{
    self, BuildOptions, Diagnostic, Populated, Site, SiteList, Source,
};
use chunkwright_world::ChunkCache;

use super::shared::{box_of, chosen, selection, whole_dimension};
use super::terrain::skirt;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::files::spellings;
use crate::language::args::{Args, optional, required, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{Command, Group};
use crate::reply::{counted, grouped};
use crate::{Reply, Row};

/// `//site populate` gives the positions of about this many sites, unless it is asked for all.
const POSITIONS_SHOWN: usize = 10;

pub(super) fn group() -> Group {
    Group { title: "Sites", commands: vec![check(), build(), export(), populate()] }
}

fn check() -> Command {
    Command::named("//site check", "site.check")
        .summary("Checks a script or a list, and gives each site's size, blocks and warnings.")
        .example(&["//site export hut", "//site check hut"])
        .runs(file("A script or a list in `chunkwright/sites`"), |cx, typed| {
            let Found { path, note } = find(cx, &typed)?;
            let source = Source::read(&path)?.with_progress(cx.progress);
            if !SiteList::is_list(&source) {
                let site = Site::parse(&source, cx.editor.world().version())?;
                let reply = about_site(format!("The site is {}.", describe(&site)), &site);
                return Ok(with_warnings(reply, note, site.warnings()));
            }
            let list = read_list(cx, &path, cx.editor.world().version())?;
            let rows = list.entries().map(|(name, rarity, site)| {
                let line = format!("{name}, rarity {rarity}: {}", describe(site));
                about_site(line, site).into_row().with("site", name).with("rarity", rarity)
            });
            let title = format!("The list has {}.", counted(list.entries().len() as u64, "site"));
            Ok(with_warnings(Reply::new(title).listing(rows), note, list.warnings()))
        })
}

fn build() -> Command {
    let here = switch("--here", "Put the first layer at your height, whatever H or G says");
    let foundation = switch("--foundation", "Fill the gap beneath it");
    Command::named("//site build", "site.build")
        .summary("Builds a script, from your x and z toward the south-east.")
        .edits()
        .example(&["//site export hut", "//tp 12,-55,12", "//site build hut --here --foundation"])
        .runs((script(), here, foundation, skirt()), |cx, (typed, here, foundation, skirt)| {
            let Found { path, note } = find(cx, &typed)?;
            let site = Site::parse(
                &Source::read(&path)?.with_progress(cx.progress),
                cx.editor.world().version(),
            )?;
            let (corner, build_options) = (
                cx.session.place.position,
                BuildOptions { here, foundation, skirt: skirt.unwrap_or(0) },
            );
            let mut first = corner;
            let reply = cx
                .edit(|edit| Ok(site.build(edit, corner, build_options).map(|it| first = it)?))?;
            let reply = reply.after(format!("Built {typed} at {first}.")).with("site", typed);
            Ok(with_warnings(Reply { position: Some(Some(first)), ..reply }, note, site.warnings()))
        })
}

fn export() -> Command {
    let force = switch("-f", "Replace a file of that name");
    Command::named("//site export", "site.export")
        .writes_files()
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
            let saved = cx.unless_dry_run("Saved", "Would save");
            let message = format!("{saved} {}. Its first corner is {corner}.", path.display());
            Ok(Reply { position: Some(Some(corner)), ..Reply::new(message).with("path", path) })
        })
}

fn populate() -> Command {
    let all = switch("--all", "The whole dimension, not the selection");
    let inhabited = switch("--inhabited", "Also where players have spent more than five minutes");
    let positions = switch("--positions", "List every site that is built, not only the nearest");
    Command::named("//site populate", "site.populate")
        .summary("Scatters the sites of a list over the selection's chunks, by rarity and biome.")
        .edits()
        .example(&["//site populate --all"])
        .runs((list(), all, inhabited, positions, skirt(), chosen()), |cx, arguments| {
            let (typed, all, inhabited, positions, skirt, chosen) = arguments;
            let Found { path, note } = find_list(cx, typed.as_deref())?;
            let list = read_list(cx, &path, cx.editor.world().version())?;
            let selection = match all {
                true => whole_dimension(cx)?.into(),
                false => chosen.selection(cx)?,
            };
            let mut done = Populated::default();
            let reply = cx.edit(|edit| {
                Ok(sites::populate(edit, &list, &selection, inhabited, skirt.unwrap_or(0))
                    .map(|it| done = it)?)
            })?;
            let count = done.built.len() as u128;
            let reply = reply.after(format!("Built {}.", counted(count, "site")));
            let shown = if positions { usize::MAX } else { POSITIONS_SHOWN };
            let rows = done.built.iter().map(|(name, pos)| {
                Row::new(site_line(name, *pos))
                    .with("site", name)
                    .with("position", pos)
                    .with("dimension", &cx.session.place.dimension)
            });
            let mut reply = reply
                .listing_part(rows, 0..0)
                .with("sites_inhabited", done.inhabited)
                .with("sites_waiting", done.waiting)
                .with("data_packs", Vec::from_iter(&done.data_packs));
            reply.message += &nearest_sites(&done.built, cx.session.place.position, shown);
            reply.message += &left_out(&done);
            Ok(with_warnings(Reply { count: Some(count), ..reply }, note, list.warnings()))
        })
}

fn site_line(name: &str, pos: BlockPos) -> String {
    format!("{name} at {pos}")
}

/// A line for each site, if there are at most `shown`. Otherwise the scripts share that many lines
/// for their nearest sites, and the rest are counted.
fn nearest_sites(built: &[(String, BlockPos)], builder: BlockPos, shown: usize) -> String {
    let line = |name: &str, pos: BlockPos| format!("\n{}", site_line(name, pos));
    if built.len() <= shown {
        return built.iter().map(|(name, pos)| line(name, *pos)).collect();
    }
    let mut by_script = BTreeMap::<&str, Vec<BlockPos>>::new();
    built.iter().for_each(|(name, pos)| by_script.entry(name).or_default().push(*pos));
    let (share, mut text) = ((shown / by_script.len()).max(1), String::new());
    for (name, mut positions) in by_script {
        let squared = |site: i32, own: i32| (i64::from(site) - i64::from(own)).pow(2);
        positions.sort_by_key(|pos| squared(pos.x, builder.x) + squared(pos.z, builder.z));
        text.extend(positions.iter().take(share).map(|&pos| line(name, pos)));
        if let more @ 1.. = positions.len().saturating_sub(share) {
            text += &format!("\n{name}: {} more, further away", grouped(more as u64));
        }
    }
    text + "\nWith --positions it lists every site."
}

fn left_out(Populated { waiting, inhabited, data_packs, .. }: &Populated) -> String {
    let mut text = String::new();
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
    for pack in data_packs {
        text += &format!("\nLeft the chunks made since the data pack {pack} to that pack.");
    }
    text + "\nRun it again after exploring: it adds only what new chunks and new entries bring."
}

/// A reply with the values that [`describe`] tells.
fn about_site(message: String, site: &Site) -> Reply {
    Reply::new(message)
        .with("size", site.size())
        .with("blocks", site.blocks())
        .with("postponed", site.postponed())
        .with("site_entities", site.entities())
}

fn describe(site: &Site) -> String {
    let ([x, y, z], blocks) = (site.size(), counted(site.blocks() as u64, "block"));
    let (postponed, entities) = (grouped(site.postponed() as u64), grouped(site.entities() as u64));
    let noun = if site.entities() == 1 { "entity" } else { "entities" };
    format!("{x}x{y}x{z}, with {blocks}, {postponed} postponed and {entities} {noun}")
}

pub(super) fn with_warnings(
    mut reply: Reply,
    note: Option<String>,
    warnings: &[Diagnostic],
) -> Reply {
    reply.warnings.extend(note.into_iter().chain(warnings.iter().map(Diagnostic::to_string)));
    reply
}

pub(super) fn file_name() -> Kind<String> {
    Kind::word(Hint::Word, |word| Ok(word.text.to_owned()))
}

fn file(about: &'static str) -> Args<String> {
    required("file", file_name(), about)
}

pub(super) fn list() -> Args<Option<String>> {
    optional("list", file_name(), "A list in `chunkwright/sites`; if left out, `structList.txt`")
}

fn script() -> Args<String> {
    file("A script in `chunkwright/sites`")
}

/// A script or a list, with a warning if the builder may have meant another file.
pub(super) struct Found {
    pub path: PathBuf,
    pub note: Option<String>,
}

/// The file of a typed name, which the shell tries in the current folder first.
fn find(cx: &Context<'_>, typed: &str) -> Result<Found> {
    let (files, folder) = (&cx.session.files, SiteList::folder(cx.editor.world()));
    let path = files.find(&folder, typed, &["txt"])?.ok_or_else(|| {
        let known = files.list(&folder).unwrap_or_default();
        let names = known.iter().flat_map(|path| [path.file_name(), path.file_stem()]);
        CommandError::new(format!("there is no file `{typed}`"))
            .suggest(typed, names.filter_map(|name| name?.to_str()))
            .help(format!("scripts and lists lie in {}", folder.display()))
    })?;
    let note = in_world(cx, typed).filter(|own| !is_same_file(own, &path)).map(|own| {
        format!("used {} from the current folder, and not {}", path.display(), own.display())
    });
    Ok(Found { path, note })
}

pub(super) fn find_list(cx: &Context<'_>, typed: Option<&str>) -> Result<Found> {
    typed.map_or_else(|| find_default_list(cx), |typed| find(cx, typed))
}

/// The world's own list. One in the current folder is used only if the world has none.
fn find_default_list(cx: &Context<'_>) -> Result<Found> {
    const NAME: &str = SiteList::FILE;
    let first = find(cx, NAME)?.path;
    Ok(match in_world(cx, NAME) {
        Some(path) if is_same_file(&path, &first) => Found { path, note: None },
        Some(path) => {
            let note = format!(
                "used {}; for the list in the current folder, give `./{NAME}`",
                path.display()
            );
            Found { path, note: Some(note) }
        }
        None => {
            let note = format!("used {NAME} from the current folder, as the world has none");
            Found { path: first, note: Some(note) }
        }
    })
}

/// The file of this name in the world's own folder of sites.
fn in_world(cx: &Context<'_>, name: &str) -> Option<PathBuf> {
    let (files, folder) = (&cx.session.files, SiteList::folder(cx.editor.world()));
    spellings(name, &["txt"]).find_map(|name| files.existing(&files.within(&folder, &name).ok()?))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok() == other.canonicalize().ok()
}

pub(super) fn read_list(cx: &Context<'_>, path: &Path, version: DataVersion) -> Result<SiteList> {
    let (files, here) = (&cx.session.files, Path::new("."));
    let listed = files.list(path.parent().filter(|it| *it != Path::new("")).unwrap_or(here))?;
    let beside = Vec::from_iter(listed.iter().filter_map(|path| files.existing(path)));
    Ok(SiteList::parse(&Source::read(path)?.with_progress(cx.progress), &beside, version)?)
}
