//! Binding brushes and other tools to items, and setting them.

use chunkwright_blocks::bare;
use chunkwright_clip::Placement;
use chunkwright_edit::{Including, Mask, Paste};
use chunkwright_geom::{BlockPos, Bounds, Shape};

use super::clipboard::without_void;
use super::generation::hollow;
use super::shared::{changer, clip_name};
use crate::Reply;
use crate::access::Needs;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, defaulted, flag, optional, required, switch};
use crate::language::{About, Command, Group, kind, lengths};
use crate::sight::SIGHT;
use crate::tool::{Brush, BrushEffect, Tool, ToolKind};

pub(super) fn group() -> Group {
    let brushes = [sphere(), cylinder(), smooth(), clipboard()];
    let settings = [mask(), material(), size(), range()];
    let tools = [
        info("/tool info", &["/tool info"]),
        info("/info", &["/info"]),
        replacer("/tool repl", &["/tool repl bricks"]),
        replacer("/repl", &["/repl bricks"]),
        far_wand("/tool farwand", &["/tool farwand"]),
        far_wand("/farwand", &["/farwand"]),
        none("/brush|/br|//brush|//br none|unbind", &["/brush sphere stone", "/brush none"]),
        none("/tool none|unbind", &["/brush sphere stone", "/tool none"]),
        none("/none", &["/brush sphere stone", "/none"]),
    ];
    let commands = Vec::from_iter(brushes.into_iter().chain(settings).chain(tools));
    Group { title: "Brushes and tools", commands }
}

type Example = &'static [&'static str];

fn in_hand(name: &'static str, permission: &'static str, example: Example) -> About {
    Command::named(name, permission).only(Needs::Hand).in_sandbox().example(example)
}

fn sphere() -> Command {
    in_hand("/brush|/br|//brush|//br sphere|s", "brush.sphere", &["/brush sphere stone 3"])
        .summary("Makes the item in your hand a brush that builds a sphere where you look.")
        .runs((changer(), radius(), hollow()), |cx, (changer, radius, hollow)| {
            bind_brush(cx, BrushEffect::Round { changer, radius, height: None, hollow })
        })
}

fn cylinder() -> Command {
    let height = defaulted("height", lengths::layers(), "1", "Below 0, it hangs under the block");
    in_hand("/brush|/br|//brush|//br cylinder|cyl|c", "brush.cylinder", &["/brush cyl sand 4 2"])
        .summary("Makes the item in your hand a brush that builds a cylinder where you look.")
        .runs((changer(), radius(), height, hollow()), |cx, (changer, radius, height, hollow)| {
            bind_brush(cx, BrushEffect::Round { changer, radius, height: Some(height), hollow })
        })
}

fn smooth() -> Command {
    let iterations = defaulted("iterations", kind::number(1..=1000), "4", "How many times");
    let ground = defaulted("mask", kind::mask(), "#solid", "The ground");
    in_hand("/brush|/br|//brush|//br smooth", "brush.smooth", &["/brush smooth 5 2 grass_block"])
        .summary("Makes the item in your hand a brush that smooths the ground where you look.")
        .runs((radius(), iterations, ground), |cx, (radius, iterations, ground)| {
            bind_brush(cx, BrushEffect::Smooth { radius, iterations, ground })
        })
}

fn clipboard() -> Command {
    let arguments = (
        switch("-a", "Skip air"),
        switch("-o", "Put its origin where you look, not its middle"),
        switch("-e", "Take entities too"),
        switch("-b", "Take biomes too"),
        switch("-v", "Paste structure void too"),
        flag("-m", "mask", kind::mask(), "Take only the blocks that match"),
        clip_name(),
    );
    in_hand(
        "/brush|/br|//brush|//br clipboard|copy",
        "brush.clipboard",
        &["//copy", "/brush clipboard -a"],
    )
    .summary("Makes the item in your hand a brush that pastes the clip, as it is now.")
    .runs(arguments, |cx, (skip_air, by_origin, entities, biomes, with_void, mask, name)| {
        let (mut clip, pose) = cx.clip(&name)?;
        let place = |clip| Placement::new(clip, pose.transform, BlockPos::default());
        let bounds = place(clip.clone()).bounds().filter(|_| !by_origin);
        let middle = bounds.map_or(BlockPos::default(), middle);
        if let Some(mask) = mask {
            let seed = cx.session.draw_seed();
            clip = cx.editor.filter_clip(&cx.job(seed), &clip, &mask)?;
        }
        if !with_void {
            clip = without_void(cx, clip)?;
        }
        let including = Including { entities, biomes };
        let options = Paste { including, skip_air, skip_unknown: false };
        bind_brush(
            cx,
            BrushEffect::Clip(place(clip).shifted(BlockPos::default() - middle), options),
        )
    })
}

/// The middle block. If there are two, it is the lower.
fn middle(Bounds { min, max }: Bounds) -> BlockPos {
    min + (max - min).to_array().map(|length| length / 2).into()
}

fn mask() -> Command {
    let mask = optional("mask", kind::mask(), "Which blocks may change; if left out, all");
    in_hand("/mask", "brush.options.mask", &["/brush sphere stone", "/mask #air"])
        .summary("Lets the brush in your hand change only the blocks that match.")
        .runs(mask, |cx, mask: Option<Mask>| {
            adjust(cx, |brush| {
                brush.mask = mask;
                Ok(match brush.mask {
                    Some(_) => "now changes only the blocks that match".into(),
                    None => "may now change any block".into(),
                })
            })
        })
}

fn material() -> Command {
    in_hand(
        "/material|//material",
        "brush.options.material",
        &["/brush sphere stone", "/material stone,andesite"],
    )
    .summary("Sets what the brush in your hand places.")
    .runs(changer(), |cx, new| {
        adjust(cx, |brush| {
            let BrushEffect::Round { changer, .. } = &mut brush.effect else {
                return Err(CommandError::new("only spheres and cylinders have a material"));
            };
            *changer = new;
            Ok("has its new material".into())
        })
    })
}

fn size() -> Command {
    in_hand("/size", "brush.options.size", &["/brush sphere stone", "/size 4"])
        .summary("Sets the radius of the brush in your hand.")
        .runs(required("radius", lengths::radius(), "In blocks"), |cx, new| {
            adjust(cx, |brush| {
                let (BrushEffect::Round { radius, .. } | BrushEffect::Smooth { radius, .. }) =
                    &mut brush.effect
                else {
                    return Err(CommandError::new("this brush has the size of its clip"));
                };
                *radius = new;
                Ok(format!("now has the radius {new}"))
            })
        })
}

fn range() -> Command {
    let range = required("range", kind::number(-1..=SIGHT as i32), "In blocks; -1 takes it off");
    in_hand("/range", "brush.options.range", &["/brush sphere stone", "/range 12"])
        .summary("Has the brush in your hand build this far away, if no block is nearer.")
        .runs(range, |cx, range| {
            adjust(cx, |brush| {
                brush.range = (range > 0).then_some(range.into());
                Ok(match brush.range {
                    Some(_) => format!("now reaches {range} blocks, and builds in the air there"),
                    None => "now builds only where it meets a block".into(),
                })
            })
        })
}

fn info(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.info", example)
        .summary("Makes the item in your hand name the block that you right-click.")
        .runs((), |cx, ()| bind(cx, ToolKind::Info))
}

fn replacer(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.replacer", example)
        .summary(
            "Makes the item in your hand replace the block that you right-click. A left click \
             takes that block as the one to place.",
        )
        .runs(changer(), |cx, changer| bind(cx, ToolKind::Replacer(changer)))
}

fn far_wand(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.farwand", example)
        .summary("Makes the item in your hand `//hpos1` on the left and `//hpos2` on the right.")
        .runs((), |cx, ()| bind(cx, ToolKind::FarWand))
}

fn none(name: &'static str, example: Example) -> Command {
    in_hand(name, "", example)
        .summary("Takes any brush, tool or wand off the item in your hand.")
        .runs((), |cx, ()| {
            let item = cx.held()?;
            if !cx.session.bindings.free(&item) {
                return Err(CommandError::new(format!("nothing is bound to {}", bare(&item))));
            }
            Ok(Reply::new(format!("Unbound {}.", bare(&item))).with("item", item))
        })
}

fn radius() -> Args<f64> {
    defaulted("radius", lengths::radius(), "2", "In blocks")
}

fn bind(cx: &mut Context<'_>, kind: ToolKind) -> Result<Reply> {
    let (item, tool) =
        (cx.held()?, Tool { command: cx.command.name.clone(), kind, sandbox: cx.sandbox.cloned() });
    let name = &tool.command;
    let reply = Reply::new(format!("Bound {name} to {}.", bare(&item)))
        .with("tool", name)
        .with("item", &item);
    cx.session.bindings.bind_tool(item, tool);
    Ok(reply)
}

/// As in WorldEdit, a new brush keeps the mask and the range of the one that it replaces.
fn bind_brush(cx: &mut Context<'_>, effect: BrushEffect) -> Result<Reply> {
    let (mask, range) = held_brush(cx).map_or((None, None), |(_, old)| (old.mask, old.range));
    bind(cx, ToolKind::Brush(Brush { effect, mask, range }))
}

/// Changes the held brush. `change` returns the end of the reply's sentence.
fn adjust(
    cx: &mut Context<'_>,
    change: impl FnOnce(&mut Brush) -> Result<String>,
) -> Result<Reply> {
    let (tool, mut brush) = held_brush(cx)?;
    let (item, news) = (cx.held()?, change(&mut brush)?);
    let radius = match brush.effect {
        BrushEffect::Round { radius, .. } | BrushEffect::Smooth { radius, .. } => Some(radius),
        BrushEffect::Clip(..) => None,
    };
    let reply = Reply::new(format!("The brush {news}."))
        .with("radius", radius)
        .with("range", brush.range)
        .with("masked", brush.mask.is_some());
    cx.session.bindings.bind_tool(item, Tool { kind: ToolKind::Brush(brush), ..tool });
    Ok(reply)
}

fn held_brush(cx: &Context<'_>) -> Result<(Tool, Brush)> {
    let item = cx.held()?;
    match cx.session.bindings.tools.get(&item).map(|tool| &**tool) {
        Some(tool @ Tool { kind: ToolKind::Brush(brush), .. }) => Ok((tool.clone(), brush.clone())),
        _ => Err(CommandError::new(format!("no brush is bound to {}", bare(&item)))
            .help("bind one, as with `/brush sphere stone`")),
    }
}
