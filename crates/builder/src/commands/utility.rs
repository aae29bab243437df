//! WorldEdit's commands that act around the builder, with no selection.

use chunkwright_blocks::{BlockState, Tag};
use chunkwright_edit::operations::{self, FLOOD_LIMIT, Liquid, Reach, Spread};
use chunkwright_edit::{Mask, Selection};
use chunkwright_geom::{Axis, BlockPos, Bounds, LENGTH_LIMIT, RADIUS_LIMIT, figure};

use super::shared::{changer, placement};
use crate::Reply;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, Signature, defaulted, optional, required, switch};
use crate::language::kind::{self, Kind};
use crate::language::{Command, Group, lengths};

pub(super) fn group() -> Group {
    let pools = [fill(), fillr(), drain(), fixwater(), fixlava()];
    let near = [removeabove(), removebelow(), removenear(), replacenear(), extinguish()];
    let commands = pools.into_iter().chain(near).chain([snow(), thaw(), green()]).collect();
    Group { title: "Around you", commands }
}

fn fill() -> Command {
    let depth = defaulted("depth", length(), "1", "How many layers, from your feet down");
    Command::named("//fill|/fill", "fill")
        .summary("Fills a hole: the air around your feet, and straight down from there.")
        .edits()
        .example(&["//fill water 12 5"])
        .runs((changer(), reach(), depth), |cx, (changer, reach, depth)| {
            cx.edit(|edit| Ok(operations::fill(edit, reach, depth, Spread::Downward, &changer)?))
        })
}

fn fillr() -> Command {
    let depth = optional("depth", length(), "How many layers; if left out, all in reach");
    Command::named("//fillr", "fill.recursive")
        .summary("Fills a hole up to your feet, with the caves that open into it.")
        .edits()
        .example(&["//fillr water 12"])
        .runs((changer(), reach(), depth), |cx, (changer, reach, depth)| {
            let depth = depth.unwrap_or(u32::MAX);
            cx.edit(|edit| Ok(operations::fill(edit, reach, depth, Spread::Everywhere, &changer)?))
        })
}

fn drain() -> Command {
    Command::named("//drain", "drain")
        .summary("Removes the pool of water or lava that you stand in or beside.")
        .edits()
        .example(&["//cyl water 6 2", "//drain 4"])
        .runs((reach(), switch("-w", "Also dry waterlogged blocks")), |cx, (reach, waterlogged)| {
            cx.edit(|edit| Ok(operations::drain(edit, reach, waterlogged)?))
        })
}

fn fixwater() -> Command {
    Command::named("/fixwater|//fixwater", "fixwater")
        .summary("Makes the water beside you still and level, and spreads it into the air around.")
        .edits()
        .example(&["//sphere water[level=3] 0", "/fixwater 5"])
        .runs(reach(), |cx, reach| {
            cx.edit(|edit| Ok(operations::fix_liquid(edit, reach, Liquid::Water)?))
        })
}

fn fixlava() -> Command {
    Command::named("/fixlava|//fixlava", "fixlava")
        .summary("Is `/fixwater` for lava.")
        .edits()
        .example(&["//sphere lava[level=2] 0", "/fixlava 5"])
        .runs(reach(), |cx, reach| {
            cx.edit(|edit| Ok(operations::fix_liquid(edit, reach, Liquid::Lava)?))
        })
}

fn removeabove() -> Command {
    Command::named("/removeabove|//removeabove", "removeabove")
        .summary("Removes the blocks from your feet upward.")
        .edits()
        .example(&["//at 0,-58,0 /removeabove 3"])
        .runs(square_column(), |cx, (feet, size, height)| {
            remove(cx, &around(cx, feet, size, [0, height - 1])?.into(), &Mask::Existing)
        })
}

fn removebelow() -> Command {
    Command::named("/removebelow|//removebelow", "removebelow")
        .summary("Removes the blocks from your feet downward.")
        .edits()
        .example(&["/removebelow 2 3"])
        .runs(square_column(), |cx, (feet, size, height)| {
            remove(cx, &around(cx, feet, size, [height - 1, 0])?.into(), &Mask::Existing)
        })
}

fn removenear() -> Command {
    let mask = required("mask", kind::mask(), "Which blocks to remove");
    Command::named("/removenear|//removenear", "removenear")
        .summary("Removes the blocks near you that match.")
        .edits()
        .example(&["/removenear stone 4"])
        .runs((mask, cube(defaulted("size", size(), "50", SIZE))), |cx, (mask, cube)| {
            remove(cx, &cube, &mask)
        })
}

fn replacenear() -> Command {
    let mask = defaulted("mask", kind::mask(), "#existing", "Which blocks to replace");
    Command::named("/replacenear|//replacenear", "replacenear")
        .summary("Replaces the blocks near you that match.")
        .edits()
        .example(&["/replacenear 4 stone andesite"])
        .runs(
            (cube(required("size", size(), SIZE)), mask, changer()),
            |cx, (cube, mask, changer)| cx.change(&cube, &mask, &changer),
        )
}

fn extinguish() -> Command {
    Command::named("/extinguish|//extinguish|/ex|//ex|/ext|//ext", "extinguish")
        .summary("Puts out the fires near you.")
        .edits()
        .example(&["//cyl fire 6", "/extinguish 4"])
        .runs(cube(defaulted("size", size(), "40", SIZE)), |cx, cube| {
            remove(cx, &cube, &Mask::AnyOf(Vec::from_iter(Tag::named("fire").map(Mask::Tag))))
        })
}

fn snow() -> Command {
    let in_selection = switch("--selection", "Let it fall in the selection, and not around you");
    Command::named("/snow|//snow", "snow")
        .summary("Lets snow fall around you, and freezes still water.")
        .edits()
        .example(&["/snow 12"])
        .runs(
            (
                upright_cylinder(SNOW_MARGIN),
                switch("-s", "Add a layer to snow that is there"),
                in_selection,
            ),
            |cx, (around, stack, in_selection)| {
                let area = if in_selection { cx.session.selection()? } else { around };
                cx.edit(|edit| Ok(operations::snow(edit, &area, stack)?))
            },
        )
}

fn thaw() -> Command {
    Command::named("/thaw|//thaw", "thaw")
        .summary("Melts the snow and ice around you that lie open to the sky.")
        .edits()
        .example(&["/snow 12", "/thaw 5"])
        .runs(upright_cylinder(0.0), |cx, area| cx.edit(|edit| Ok(operations::thaw(edit, &area)?)))
}

fn green() -> Command {
    Command::named("/green|//green", "green")
        .summary("Grows grass on the bare dirt around you.")
        .edits()
        .example(&["//cyl dirt 6", "/green 4"])
        .runs((upright_cylinder(0.0), switch("-f", "On coarse dirt too")), |cx, (area, coarse)| {
            cx.edit(|edit| Ok(operations::green(edit, &area, coarse)?))
        })
}

fn remove(cx: &mut Context<'_>, area: &Selection, mask: &Mask) -> Result<Reply> {
    cx.change(area, mask, &BlockState::AIR.into())
}

const SIZE: &str = "1 is only your own block, 2 is 3 blocks wide, and so on";

fn size() -> Kind<u32> {
    kind::number(1..=RADIUS_LIMIT)
}

fn length() -> Kind<u32> {
    kind::number(1..=LENGTH_LIMIT)
}

fn reach() -> Args<Reach> {
    let radius = kind::number(0.0..=f64::from(FLOOD_LIMIT));
    let arguments = (placement(), required("radius", radius, "How far it may reach"));
    arguments.into_args().then(|_, (centre, radius)| Ok(Reach::new(centre, radius)?))
}

/// The base position, the size and the height of a square column.
fn square_column() -> Args<(BlockPos, u32, u32)> {
    let height =
        optional("height", length(), "How many layers, with that of your feet; if left out, all");
    let height = height.then(|_, height| Ok(height.unwrap_or(u32::MAX)));
    (placement(), defaulted("size", size(), "1", SIZE), height).into_args()
}

fn cube(size: Args<u32>) -> Args<Selection> {
    let arguments = (placement(), size).into_args();
    arguments.then(|cx, (centre, size)| Ok(around(cx, centre, size, [size - 1; 2])?.into()))
}

/// As in WorldEdit, `/snow` reaches half a block past its radius, and `/thaw` and `/green` do not.
const SNOW_MARGIN: f64 = 0.5;

/// An upright cylinder around the builder, which reaches `margin` past its radius.
fn upright_cylinder(margin: f64) -> Args<Selection> {
    let radius = defaulted("radius", lengths::radius(), "10", "How far around you");
    let height = defaulted("height", length(), "256", "How far above and below you");
    (placement(), radius, height).into_args().then(move |cx, (centre, radius, height)| {
        // A cylinder adds half a block of its own.
        let radius = (radius + margin - 0.5).max(0.0);
        let axis = around(cx, centre, 1, [height; 2])?;
        Ok(figure::cylinder(axis.min, [radius; 2], axis.size()[1] as i32, false)?.into())
    })
}

/// A box of that size around `centre`, reaching `down` and `up` from it within the world's height.
fn around(cx: &Context<'_>, centre: BlockPos, size: u32, [down, up]: [u32; 2]) -> Result<Bounds> {
    let Bounds { min, max } = Bounds::new(centre, centre).grown(size as i32 - 1);
    let height = cx.height()?;
    let low = centre.y.saturating_sub_unsigned(down).max(height.min_y);
    let high = centre.y.saturating_add_unsigned(up).min(height.max_y);
    // If the box lies wholly outside the world, one layer is kept, so that the reply reports
    // skipped blocks.
    let [low, high] = if low <= high { [low, high] } else { [centre.y; 2] };
    Ok(Bounds::new(min.with(Axis::Y, low), max.with(Axis::Y, high)))
}
