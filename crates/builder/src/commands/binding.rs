//! Binding wands to items.

use chunkwright_blocks::bare;
use std::sync::LazyLock;

use super::tools::bind_navigation_wand;
use crate::access::Needs;
use crate::error::CommandError;
use crate::hand::{AXE, Button, COMPASS};
use crate::language::args::{self, Args, optional};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::{Bindings, Reply, Request, Row, Wand};

static WANDS: LazyLock<Vec<&str>> = LazyLock::new(|| Wand::all().map(Wand::name).collect());

pub(super) fn group() -> Group {
    Group { title: "Wands in hand", commands: vec![wand(), list(), unbind(), toggle(), drawsel()] }
}

fn wand() -> Command {
    let wand = Kind::word(Hint::OneOf(&WANDS), |word| {
        let unknown = || word.error(format!("there is no wand `{}`", word.text));
        Wand::named(word.text).ok_or_else(|| unknown().suggest(word.text, WANDS.iter().copied()))
    });
    let wand = optional("wand", wand, "Any wand, such as `pos1` or `radius`; if left out, the axe");
    let navigates = args::switch("-n", "Give the navigation wand, a compass, in place of the axe");
    Command::named("//wand", "wand")
        .only(Needs::Hand)
        .summary(
            "Binds a wand to the item in your hand. Alone, it gives you the wooden axe, whose left \
             click is pos1 and whose right click is pos2.",
        )
        .example(&["//wand", "//wand center left", "//wand radius right"])
        .runs(
            (wand, button("Which click; if left out, the right"), navigates),
            |cx, (wand, button, navigates)| {
                if navigates {
                    if wand.is_some() || button.is_some() {
                        return Err(CommandError::new("`-n` takes no wand and no click"));
                    }
                    bind_navigation_wand(cx, COMPASS);
                    let reply = Reply::new("Left click is `/jumpto`, and right click is `/thru`.")
                        .with("item", COMPASS);
                    return Ok(Reply { request: Some(Request::Give(COMPASS)), ..reply });
                }
                let Some(wand) = wand else {
                    if button.is_some() {
                        return Err(
                            CommandError::new("<wand> is missing").help("try `//wand pos1 left`")
                        );
                    }
                    cx.session.bindings.bind_selection_wand(AXE);
                    let reply = Reply::new("Left click sets pos1, and right click sets pos2.")
                        .with("item", AXE);
                    return Ok(Reply { request: Some(Request::Give(AXE)), ..reply });
                };
                let binding = (cx.held()?, button.unwrap_or(Button::Right));
                let reply = describe(&binding, wand);
                cx.session.bindings.bind_wand(binding.0, binding.1, wand);
                Ok(reply)
            },
        )
}

fn list() -> Command {
    Command::named("//wand list", "wand")
        .only(Needs::Hand)
        .summary("Lists the wands, brushes and tools that you have bound.")
        .example(&["/brush sphere stone", "//wand list"])
        .runs((), |cx, ()| {
            let Bindings { wands, tools, .. } = &cx.session.bindings;
            let wands = wands.iter().map(|(binding, &wand)| describe(binding, wand).into_row());
            let tools = tools.iter().filter_map(|(item, tool)| Some((item.as_ref()?, tool)));
            let tools = tools.map(|(item, tool)| {
                let (name, sandbox) = (&tool.command, tool.sandbox.as_ref());
                let place = sandbox.map_or(String::new(), |it| format!(", in {it}"));
                let row = Row::new(format!("A click with {} is {name}{place}.", bare(item)));
                let row = row.with("item", item).with("tool", name);
                sandbox.into_iter().fold(row, |row, it| row.with("sandbox", it.name()))
            });
            Ok(Reply::listing_or(wands.chain(tools), "No wand is bound."))
        })
}

fn unbind() -> Command {
    Command::named("//wand unbind", "wand")
        .only(Needs::Hand)
        .summary("Takes the wands off the item in your hand.")
        .example(&["//wand pos1 left", "//wand unbind left"])
        .runs(button("Which click; if left out, both"), |cx, button| {
            let (item, wands) = (cx.held()?, &mut cx.session.bindings.wands);
            let buttons = button.map_or(vec![Button::Left, Button::Right], |it| vec![it]);
            let gone = buttons.into_iter().filter_map(|it| wands.remove(&(item.clone(), it)));
            match Vec::from_iter(gone.map(Wand::name))[..] {
                [] => Err(CommandError::new(format!("no such wand is bound to {}", bare(&item)))),
                ref names => Ok(Reply::new(format!("Unbound {}.", names.join(" and ")))
                    .with("item", item)
                    .with("wands", names)),
            }
        })
}

fn toggle() -> Command {
    Command::named("/toggleeditwand", "wand.toggle")
        .only(Needs::Hand)
        .summary("Switches all your wands off, or on again.")
        .example(&["/toggleeditwand"])
        .runs((), |cx, ()| Ok(switch(&mut cx.session.bindings.is_on, None, "Your wands are")))
}

fn drawsel() -> Command {
    let state = kind::keyword(&[("true", true), ("on", true), ("false", false), ("off", false)]);
    Command::named("//drawsel", "wand.outline")
        .only(Needs::Hand)
        .summary("Switches the selection's outline off, or on again.")
        .example(&["//drawsel"])
        .runs(optional("on|off", state, "If left out, the other"), |cx, state| {
            Ok(switch(&mut cx.session.shows_outline, state, "The outline is"))
        })
}

fn switch(is_on: &mut bool, wanted: Option<bool>, subject: &str) -> Reply {
    *is_on = wanted.unwrap_or(!*is_on);
    Reply::new(format!("{subject} now {}.", if *is_on { "on" } else { "off" })).with("on", *is_on)
}

fn button(about: &'static str) -> Args<Option<Button>> {
    let kind = kind::keyword(&[("left", Button::Left), ("right", Button::Right)]);
    optional("left|right", kind.completed_with(&["left", "right"]), about)
}

fn describe((item, button): &(String, Button), wand: Wand) -> Reply {
    Reply::new(format!("A {button} click with {} is {}.", bare(item), wand.name()))
        .with("item", item)
        .with("button", button.to_string())
        .with("wand", wand.name())
}
