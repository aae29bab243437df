//! Commands that choose blocks by their material or their colour.

use chunkwright_blocks::{BlockKind, DataVersion, bare};
use chunkwright_edit::operations::{Side, place_mosaic};
use chunkwright_edit::{Amendment, Changer, Mask, Selection};
use chunkwright_geom::{Axis, BlockPos, Bounds, Direction};
use chunkwright_pattern::{Family, Mosaic, Palette};

use super::shared::{box_of, selection};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::args::{Args, flag, required, switch};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::language::{Command, Group};
use crate::reply::{Reply, Row, grouped};

pub(super) fn group() -> Group {
    Group { title: "Materials and colours", commands: vec![swap(), image()] }
}

fn family(name: &'static str, about: &'static str) -> Args<&'static Family> {
    let kind = Kind::words(Hint::Custom(Domain::Family), |words| {
        let (word, version) = (words.next_word(), words.version());
        let typed = word.text.to_ascii_lowercase().replace("grey", "gray");
        let family = Family::named(&typed).ok_or_else(|| {
            word.error(format!("`{}` is not a family of blocks", word.text))
                .suggest(&typed, Family::all().iter().map(Family::name))
                .help("give a wood, stone, metal or colour, such as `oak`, `stone_brick` or `red`")
        })?;
        match family.is_in(version.release()) {
            true => Ok(family),
            false => Err(word.error(format!("{version} has no `{}` blocks", family.name()))),
        }
    });
    required(name, kind, about)
}

fn swap() -> Command {
    let from =
        family("from", "A wood, stone, metal or colour: `oak`, `stone_brick`, `copper`, `red`");
    let to = family("to", "The family whose blocks take their places");
    Command::named("//swap", "region.swap")
        .summary(
            "Exchanges a whole family of materials for another. States and block data stay, and \
             blocks without a counterpart are listed.",
        )
        .edits()
        .example(&["//set oak_stairs,oak_log,oak_leaves", "//swap oak crimson"])
        .runs((from, to, selection()), |cx, (from, to, selection)| {
            let swap = from.swap_for(to, cx.editor.world().version().release());
            let (from, to) = (from.name(), to.name());
            if swap.pairs.is_empty() {
                let message = format!("no `{from}` block has a counterpart in `{to}`");
                return Err(CommandError::new(message));
            }
            let rows = unmatched_rows(cx, &selection, &swap.unmatched)?;
            let changer = Changer::Amended(Amendment::Kinds(swap.pairs.into_iter().collect()));
            let reply = cx.change(&selection, &Mask::Any, &changer)?;
            let reply = match rows.is_empty() {
                true => reply,
                false => reply.line(format!("These have no counterpart in `{to}`, and stay:")),
            };
            Ok(reply.listing(rows).with("from", from).with("to", to))
        })
}

/// A row for each of these kinds of block that the selection holds, the commonest first.
fn unmatched_rows(
    cx: &Context<'_>,
    selection: &Selection,
    kinds: &[BlockKind],
) -> Result<Vec<Row>> {
    let release = cx.editor.world().version().release();
    let typed = |kind: &BlockKind| DataVersion::NEWEST.release().parse(kind.name()).ok();
    let census = match kinds {
        [] => return Ok(Vec::new()),
        _ => cx.census(selection, &Mask::Blocks(kinds.iter().filter_map(typed).collect()))?,
    };
    let count_of =
        |kind| census.states.iter().filter(|it| it.0.kind() == kind).map(|it| it.1).sum();
    let mut counts: Vec<(_, u64)> = kinds.iter().map(|&kind| (kind, count_of(kind))).collect();
    counts.retain(|&(_, count)| count > 0);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let row = |(kind, count): (BlockKind, u64)| {
        let name = release.write(kind.default_state()).map_or(kind.name(), |it| it.name);
        Row::new(format!("  {} {}", grouped(count), bare(name)))
            .with("block", name)
            .with("count", count)
    };
    Ok(counts.into_iter().map(row).collect())
}

fn image() -> Command {
    let file = required(
        "png",
        kind::image(),
        "The picture; on a server, a name in `chunkwright/pictures`",
    );
    let dither =
        switch("--dither", "Mix blocks to show the colours between theirs, as photos need");
    let facing = flag("--facing", "direction", kind::direction(), "The side that it is seen from");
    Command::named("//image|//img", "generation.image")
        .summary(
            "Builds a picture from blocks, scaled to the selection's flat side. Transparent pixels \
             leave the blocks as they are.",
        )
        .edits()
        .example(&["//heightmap save relief -f", "//image relief --dither"])
        .runs((file, dither, facing, selection()), |cx, (image, dither, facing, selection)| {
            let bounds = box_of(&selection)?;
            let facing = facing.unwrap_or_else(|| flat_side(bounds, cx.session.place.position));
            let side = Side { bounds, facing };
            let ([width, height], limit) = (side.size(), Mosaic::MAX_SIDE);
            if width.max(height) > limit {
                let message = format!("the selection is {width}x{height} blocks, and the limit for a picture is {limit} a side");
                return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
            }
            let palette = Palette::of(cx.editor.world().version().release());
            let mosaic = Mosaic::new(&image, side.size(), &palette, dither, || cx.progress.check())?;
            let mut reply = cx.edit(|edit| Ok(place_mosaic(edit, &selection, side, &mosaic)?))?;
            reply.warnings.extend(stretch_warning(image.size(), side.size()));
            let about = format!("The picture is {width} by {height} blocks, and faces {}.", facing.name());
            let facts = Reply::new(about).with("width", width).with("height", height);
            Ok(reply.and(facts.with("facing", facing.name())))
        })
}

/// The way that a picture faces: up if the box is thinnest that way, or else towards the builder.
fn flat_side(bounds: Bounds, builder: BlockPos) -> Direction {
    let axes = [Axis::Y, Axis::Z, Axis::X].into_iter();
    let thinnest = axes.min_by_key(|&axis| bounds.size()[axis as usize]).unwrap_or(Axis::Y);
    let is_behind = thinnest != Axis::Y && builder.along(thinnest) < bounds.min.along(thinnest);
    if is_behind { thinnest.positive().opposite() } else { thinnest.positive() }
}

/// A warning if the two shapes differ by enough to show.
fn stretch_warning(pixels: [u32; 2], [width, height]: [u32; 2]) -> Option<String> {
    let fitting = (f64::from(width) * f64::from(pixels[1]) / f64::from(pixels[0])).round().max(1.0);
    (fitting.max(height.into()) > 1.15 * fitting.min(height.into())).then(|| {
        format!("the picture is stretched; {width} by {fitting} blocks would keep its shape")
    })
}
