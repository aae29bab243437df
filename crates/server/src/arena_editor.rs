//! `/arena edit`: a list of the arenas, and a menu of one arena's pieces.
//!
//! The buttons quote an arena's name, which may look like a flag.

use crate::menu::{Button, Page, ROW};
use crate::player::Player;
use chunkwright_arena::{ArenaRegistry, ArenaSet, dimension_of};
use chunkwright_edit::Editor;
use chunkwright_parkour::{Arena, Catalogue, Heading, Id, Piece, State};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The last row is for turning pages.
const PER_PAGE: usize = 5 * ROW;

/// A page of the list of arenas, counted from 1.
pub(crate) fn list_menu(arenas: ArenaRegistry, page: usize) -> impl Fn(&Player) -> Option<Page> {
    move |_| Some(list_page(arenas.current().file.arenas(), page))
}

pub(crate) fn arena_menu(
    arenas: ArenaRegistry,
    editor: Arc<Editor>,
    name: Id,
) -> impl Fn(&Player) -> Option<Page> {
    move |player| {
        let arena_set = arenas.current();
        let arena = arena_set.file.get(&name)?;
        let is_there = dimension_of(arena, editor.world()).is_ok_and(|it| it == player.dimension);
        Some(arena_page(arena, &arena_set, Some(player).filter(|_| !is_there)))
    }
}

fn list_page(arenas: &[Arena], page: usize) -> Page {
    let pages = arenas.len().div_ceil(PER_PAGE).max(1);
    let page = page.min(pages);
    let entry = |arena: &Arena| {
        Button::new(icon(arena), &arena.to_string(), &[&arena.world, "Click to edit it"])
            .runs(format!("/arena edit '{}'", arena.name))
    };
    let shown = arenas.iter().skip((page - 1) * PER_PAGE).take(PER_PAGE);
    let mut buttons = BTreeMap::from_iter(shown.map(entry).enumerate());
    if arenas.is_empty() {
        let advice = "Make one with /arena create <name>";
        buttons.insert(ROW / 2, Button::new("paper", "There are no arenas", &[advice]));
    }
    for (slot, name, to) in [(0, "Previous page", page - 1), (ROW - 1, "Next page", page + 1)] {
        if (1..=pages).contains(&to) {
            let button = Button::new("arrow", name, &[]).runs(format!("/arena edit -p {to}"));
            buttons.insert(PER_PAGE + slot, button);
        }
    }
    Page { title: "Arenas".into(), buttons }
}

/// `player_elsewhere` is the player, if they are in another world than the arena.
fn arena_page(
    arena: &Arena,
    ArenaSet { config, file, .. }: &ArenaSet,
    player_elsewhere: Option<&Player>,
) -> Page {
    let name = &arena.name;
    let piece = |item, piece: Piece, advice, value: &str| {
        let shown = arena.value(piece).unwrap_or_else(|| "not set".into());
        Button::new(item, &format!("{}: {shown}", piece.key()), &[advice])
            .runs(format!("/arena set '{name}' {} {value}", piece.key()))
    };
    let here = |item, it| piece(item, it, "Click to take the block under your feet", "here");
    let cycle = |item, it, next: &str| piece(item, it, "Click for the next", next);

    let world = match player_elsewhere {
        Some(player) => {
            let advice = "Click to take your world, and drop every position";
            piece("grass_block", Piece::World, advice, player.dimension.as_str())
        }
        None => Button::new("grass_block", &format!("world: {}", arena.world), &[]),
    };
    let heading = arena.heading.map_or(Heading::North, |it| it.turned(1)).to_string();
    let (_, theme) = config.themes.choose(&[arena.theme.as_ref().map(Id::as_str)]);
    let (advice, verb) = match arena.layout() {
        Err(why) => (format!("It cannot be opened: {why}"), "enable"),
        Ok(_) if arena.enabled => ("Click to shut it".into(), "disable"),
        Ok(_) => ("Click to open it".into(), "enable"),
    };
    let switch = Button::new(icon(arena), &arena.to_string(), &[&advice]);
    let selection =
        Button::new("wooden_axe", "box", &["Click to take both corners from your selection"]);
    let page = file.arenas().iter().take_while(|it| it.name != *name).count() / PER_PAGE + 1;
    let buttons = [
        (0, world),
        (1, here("emerald_block", Piece::Start)),
        (2, cycle("compass", Piece::Heading, &heading)),
        (3, here("red_concrete", Piece::CornerOne)),
        (4, here("blue_concrete", Piece::CornerTwo)),
        (5, selection.runs(format!("/arena set '{name}' box"))),
        (
            7,
            cycle("feather", Piece::Difficulty, next_name(&config.difficulties, &arena.difficulty)),
        ),
        (8, cycle(theme.icon(), Piece::Theme, next_name(&config.themes, &arena.theme))),
        (2 * ROW, Button::new("arrow", "All arenas", &[]).runs(format!("/arena edit -p {page}"))),
        (2 * ROW + 4, switch.runs(format!("/arena {verb} '{name}'"))),
        (
            2 * ROW + 8,
            Button::new("ender_pearl", "Go to the start", &[])
                .runs(format!("/arena tp '{name}'"))
                .closes(),
        ),
    ];
    Page { title: format!("Arena {name}"), buttons: buttons.into() }
}

/// The name after `current` in the catalogue, wrapping around to the first.
fn next_name<'a, T>(catalogue: &'a Catalogue<T>, current: &Option<Id>) -> &'a str {
    let names = || catalogue.iter().map(|(id, _)| id);
    let later = names().skip_while(|&id| Some(id) != current.as_ref()).skip(1);
    later.chain(names()).next().map_or("", Id::as_str)
}

fn icon(arena: &Arena) -> &'static str {
    match arena.state() {
        State::Incomplete => "barrier",
        State::Shut => "gray_dye",
        State::Open => "lime_dye",
    }
}
