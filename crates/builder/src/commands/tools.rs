//! Binding the tools that are no brushes, and the super pickaxe.

use chunkwright_blocks::bare;
use chunkwright_edit::operations::FLOOD_LIMIT;
use chunkwright_geom::LENGTH_LIMIT;

use super::shared::changer;
use crate::Reply;
use crate::access::Needs;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::hand::Hand;
use crate::language::args::{Args, defaulted, optional, required};
use crate::language::{About, Command, Group, kind, trees};
use crate::tool::{Pickaxe, Tool, ToolKind};

/// How far the super pickaxe may reach from the block that it hits.
const PICKAXE_RANGE: u32 = 64;

const NAVIGATION_WAND: &str = "/tool navwand";

pub(super) type Example = &'static [&'static str];

pub(super) fn group() -> Group {
    let commands = vec![
        info("/tool info", &["/tool info"]),
        info("/info", &["/info"]),
        replacer("/tool repl", &["/tool repl bricks"]),
        replacer("/repl", &["/repl bricks"]),
        tree("/tool tree", &["/tool tree birch"]),
        tree("/tree", &["/tree"]),
        tree_remover("/tool deltree", &["/tool deltree"]),
        tree_remover("/deltree", &["/deltree"]),
        stacker(),
        cycler("/tool cycler", &["/tool cycler"]),
        cycler("/cycler", &["/cycler"]),
        flood_fill("/tool floodfill|flood", &["/tool floodfill sand 8"]),
        flood_fill("/floodfill|/flood", &["/floodfill sand 8"]),
        long_range("/tool lrbuild", &["/tool lrbuild air stone"]),
        long_range("/lrbuild|//lrbuild", &["/lrbuild air stone"]),
        far_wand("/tool farwand", &["/tool farwand"]),
        far_wand("/farwand", &["/farwand"]),
        selection_wand("/tool selwand", &["/tool selwand"]),
        selection_wand("/selwand|//selwand", &["/selwand"]),
        navigation_wand(NAVIGATION_WAND, &["/tool navwand"]),
        navigation_wand("/navwand|//navwand", &["/navwand"]),
        none("/tool none|unbind", &["/brush sphere stone", "/tool none"]),
        none("/none", &["/brush sphere stone", "/none"]),
        toggle_pickaxe(),
        single_pickaxe(),
        area_pickaxe(),
        recursive_pickaxe(),
    ];
    Group { title: "Tools", commands }
}

/// Begins the record of a command about the tool in hand.
pub(super) fn in_hand(name: &'static str, permission: &'static str, example: Example) -> About {
    Command::named(name, permission).in_sandbox().example(example)
}

fn info(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.info", example)
        .summary("Binds a tool that names the block that you right-click.")
        .runs((), |cx, ()| bind(cx, ToolKind::Info))
}

fn replacer(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.replacer", example)
        .summary(
            "Binds a tool that replaces the block that you right-click. A left click takes that \
             block as the one to place.",
        )
        .runs(changer(), |cx, changer| bind(cx, ToolKind::Replacer(changer)))
}

fn tree(name: &'static str, example: Example) -> Command {
    let trees = defaulted("tree", trees::trees(), "oak", "A kind of tree, or a list of them");
    in_hand(name, "tool.tree", example)
        .summary("Binds a tool that grows a tree on the block that you right-click.")
        .runs(trees, |cx, trees| bind(cx, ToolKind::Tree(trees)))
}

fn tree_remover(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.deltree", example)
        .summary("Binds a tool that removes the floating tree that you right-click.")
        .runs((), |cx, ()| bind(cx, ToolKind::TreeRemover))
}

fn stacker() -> Command {
    let range =
        defaulted("range", kind::number(1..=LENGTH_LIMIT), "10", "How many copies, at most");
    let mask = defaulted(
        "mask",
        kind::mask(),
        "!#existing",
        "The row ends at a block that does not match",
    );
    in_hand("/tool stacker", "tool.stack", &["/tool stacker 6"])
        .summary("Binds a tool that repeats a block out of the face that you right-click.")
        .runs((range, mask), |cx, (range, mask)| bind(cx, ToolKind::Stacker { range, mask }))
}

fn cycler(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.data-cycler", example)
        .summary(
            "Binds a tool whose right click gives a block's property its next value. A left click \
             picks the next property.",
        )
        .runs((), |cx, ()| bind(cx, ToolKind::Cycler(None)))
}

fn flood_fill(name: &'static str, example: Example) -> Command {
    let range = required("range", kind::number(0..=FLOOD_LIMIT), "How far from the clicked block");
    in_hand(name, "tool.flood-fill", example)
        .summary(
            "Binds a tool that replaces the connected blocks of the kind that you right-click.",
        )
        .runs((changer(), range), |cx, (changer, range)| {
            bind(cx, ToolKind::FloodFill { changer, range })
        })
}

fn long_range(name: &'static str, example: Example) -> Command {
    let left =
        required("left", kind::changer(), "What a left click places; `air` removes the block");
    let right = required("right", kind::changer(), "The same for a right click");
    in_hand(name, "tool.lrbuild", example)
        .summary("Binds a tool that builds on the face that you look at, however far away.")
        .runs((left, right), |cx, (left, right)| bind(cx, ToolKind::LongRange { left, right }))
}

fn far_wand(name: &'static str, example: Example) -> Command {
    in_hand(name, "tool.farwand", example)
        .only(Needs::Hand)
        .summary("Makes the item in your hand `//hpos1` on the left and `//hpos2` on the right.")
        .runs((), |cx, ()| bind(cx, ToolKind::FarWand))
}

fn selection_wand(name: &'static str, example: Example) -> Command {
    Command::named(name, "wand")
        .only(Needs::Hand)
        .summary("Makes the item in your hand set pos1 on the left and pos2 on the right.")
        .example(example)
        .runs((), |cx, ()| {
            let item = cx.held()?;
            cx.session.bindings.bind_selection_wand(&item);
            Ok(bound(&cx.command.name, Some(item)))
        })
}

fn navigation_wand(name: &'static str, example: Example) -> Command {
    in_hand(name, "wand", example)
        .only(Needs::Hand)
        .summary("Makes the item in your hand `/jumpto` on the left and `/thru` on the right.")
        .runs((), |cx, ()| bind(cx, ToolKind::NavigationWand))
}

pub(super) fn none(name: &'static str, example: Example) -> Command {
    in_hand(name, "", example)
        .summary("Takes any brush, tool or wand off the item in your hand.")
        .runs((), |cx, ()| {
            let hand = cx.hand()?;
            let name = hand.as_deref().map_or("your hand", bare);
            if !cx.session.bindings.free(&hand) {
                return Err(CommandError::new(format!("nothing is bound to {name}")));
            }
            Ok(Reply::new(format!("Unbound {name}.")).with("item", &hand))
        })
}

fn toggle_pickaxe() -> Command {
    in_hand("//|/,", "superpickaxe", &["//", "// off"])
        .only(Needs::Hand)
        .summary("Switches the super pickaxe on or off. With it, any pickaxe removes a block at a click.")
        .runs(optional("on|off", kind::on_or_off(), "If left out, the other"), |cx, wanted| {
            let is_on = cx.session.bindings.super_pickaxe.is_some();
            Ok(match (is_on, wanted.unwrap_or(!is_on)) {
                (false, true) => switch_pickaxe_on(cx, Pickaxe::Single),
                (true, true) => Reply::new("The super pickaxe is on already.").with("on", true),
                (_, false) => {
                    cx.session.bindings.super_pickaxe = None;
                    Reply::new("The super pickaxe is now off.").with("on", false)
                }
            })
        })
}

fn single_pickaxe() -> Command {
    in_hand("/superpickaxe|/pickaxe|/sp single", "superpickaxe", &["/sp single"])
        .only(Needs::Hand)
        .summary("Has any pickaxe remove the block that it hits.")
        .runs((), |cx, ()| Ok(switch_pickaxe_on(cx, Pickaxe::Single)))
}

fn area_pickaxe() -> Command {
    in_hand("/superpickaxe|/pickaxe|/sp area", "superpickaxe.area", &["/sp area 2"])
        .only(Needs::Hand)
        .summary("Has any pickaxe remove the blocks of the kind that it hits, in a cube around it.")
        .runs(pickaxe_range(), |cx, range| Ok(switch_pickaxe_on(cx, Pickaxe::Area(range))))
}

fn recursive_pickaxe() -> Command {
    in_hand(
        "/superpickaxe|/pickaxe|/sp recursive|recur",
        "superpickaxe.recursive",
        &["/sp recur 5"],
    )
    .only(Needs::Hand)
    .summary("Has any pickaxe remove the connected blocks of the kind that it hits.")
    .runs(pickaxe_range(), |cx, range| Ok(switch_pickaxe_on(cx, Pickaxe::Recursive(range))))
}

fn pickaxe_range() -> Args<u32> {
    required("range", kind::number(0..=PICKAXE_RANGE), "How far from the block that it hits")
}

fn switch_pickaxe_on(cx: &mut Context<'_>, pickaxe: Pickaxe) -> Reply {
    cx.session.bindings.super_pickaxe = Some(tool(cx, ToolKind::Pickaxe(pickaxe)).into());
    let (mode, range, removed) = match pickaxe {
        Pickaxe::Single => ("single", None, "one block"),
        Pickaxe::Area(range) => ("area", Some(range), "the blocks of its kind"),
        Pickaxe::Recursive(range) => ("recursive", Some(range), "the connected blocks of its kind"),
    };
    let reach = range.map_or(String::new(), |range| format!(" within {range}"));
    Reply::new(format!(
        "The super pickaxe is now on: a hit removes {removed}{reach}. `//` switches it off."
    ))
    .with("on", true)
    .with("mode", mode)
    .with("range", range)
}

/// Puts a tool in the builder's hand.
pub(super) fn bind(cx: &mut Context<'_>, kind: ToolKind) -> Result<Reply> {
    let hand = cx.hand()?;
    let tool = tool(cx, kind);
    cx.session.bindings.bind_tool(hand.clone(), tool);
    Ok(bound(&cx.command.name, hand))
}

/// Makes an item the navigation wand, whether it is held or not.
pub(super) fn bind_navigation_wand(cx: &mut Context<'_>, item: &str) {
    let tool = Tool { command: NAVIGATION_WAND.into(), ..tool(cx, ToolKind::NavigationWand) };
    cx.session.bindings.bind_tool(Some(item.into()), tool);
}

fn tool(cx: &Context<'_>, kind: ToolKind) -> Tool {
    Tool { command: cx.command.name.clone(), kind, sandbox: cx.sandbox.cloned() }
}

fn bound(command: &str, hand: Hand) -> Reply {
    let message = match &hand {
        Some(item) => format!("Bound {command} to {}.", bare(item)),
        None => format!("Bound {command}. `//stroke <position>...` applies it."),
    };
    Reply::new(message).with("tool", command).with("item", hand)
}
