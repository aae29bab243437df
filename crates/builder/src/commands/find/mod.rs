//! Commands that search for blocks, items, entities, text and builds.

mod area;
mod rows;

use std::sync::Arc;

use chunkwright_geom::Seed;
use chunkwright_upkeep::find::{Hit, ItemFilter, Matches, Scope, Search, TextPattern};

pub(super) use self::area::{Area, area};
pub(super) use self::rows::printable_id;
use crate::context::Context;
use crate::language::args::{Args, Signature, flag, optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group, items};
use crate::reply::{counted, entities, grouped};
use crate::selections::Draft;
use crate::{Name, Reply, Row};

const DEFAULT_LIMIT: usize = 10_000;
/// How many rows the message shows, unless `--limit` is given.
const SHOWN: usize = 20;
const PLAYERS_PERMISSION: &str = "chunkwright.others.inventory";

pub(super) fn group() -> Group {
    Group { title: "Finding", commands: vec![block(), item(), entity(), text(), builds()] }
}

fn block() -> Command {
    Command::named("//find block|blocks", "find.block")
        .in_sandbox()
        .summary("Lists the blocks that match, with a sign's text, a command or a spawner's mob.")
        .example(&["//find block stone --limit 3"])
        .runs((required("mask", kind::mask(), "Which blocks"), options()), |cx, (mask, options)| {
            let matches = options.search(cx).blocks(&mask, Seed::default())?;
            let found = counted(matches.count, "block");
            Ok(options.reply(cx, &found, matches, rows::block))
        })
}

fn item() -> Command {
    let ids = required("items", items::items(), "Items with commas between, or `*` for any");
    let word = Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    let name = flag("--name", "text", word, "Only items whose name contains this");
    Command::named("//find item|items", "find.item")
        .in_sandbox()
        .summary("Lists the stacks of an item, also those inside shulker boxes and bundles.")
        .example(&[
            r#"/summon item 0,-55,0 {Item:{id:"minecraft:diamond",count:3}}"#,
            "//find item diamond",
        ])
        .runs((ids, name, options()), |cx, (ids, name, options)| {
            let (matches, items) = options.search(cx).items(&ItemFilter { ids, name })?;
            let found =
                format!("{} in {}", counted(items, "item"), counted(matches.count, "stack"));
            let reply = options.reply(cx, &found, matches, rows::item).with("items", items);
            Ok(options.warn_of_players(reply))
        })
}

fn entity() -> Command {
    let filter = optional("filter", kind::entity_filter(), "Which entities; if left out, all");
    Command::named("//find entity|entities", "find.entity")
        .in_sandbox()
        .summary("Lists the entities that match, also passengers and those outside the height.")
        .example(&["/summon zombie", "//find entity #hostile"])
        .runs((filter, options()), |cx, (filter, options)| {
            let matches = options.search(cx).entities(&filter.unwrap_or_default())?;
            let found = entities(matches.count);
            Ok(options.reply(cx, &found, matches, rows::entity))
        })
}

fn text() -> Command {
    let regex = required("regex", pattern(), "In quotes if it has spaces; `(?i)` ignores case");
    Command::named("//find text", "find.text")
        .in_sandbox()
        .summary("Lists the signs, book pages, names and commands in which a pattern matches.")
        .example(&[r#"/summon cow {CustomName:"Daisy"}"#, "//find text (?i)daisy"])
        .runs((regex, options()), |cx, (pattern, options)| {
            let matches = options.search(cx).text(&pattern)?;
            let found = counted(matches.count, "text");
            let reply = options.reply(cx, &found, matches, rows::text);
            Ok(options.warn_of_players(reply))
        })
}

fn builds() -> Command {
    const SMALLEST: u64 = 8;
    let about = "Leave out builds of fewer blocks; if left out, 8";
    let smallest = flag("--min", "blocks", kind::number(1..=1_000_000_000), about);
    Command::named("//find builds|build", "find.builds")
        .in_sandbox()
        .summary("Lists clusters of blocks that the game would not have generated, largest first.")
        .example(&["//find builds"])
        .runs((smallest, options()), |cx, (smallest, options)| {
            let matches = options.search(cx).builds(smallest.unwrap_or(SMALLEST))?;
            let found = counted(matches.count, "build");
            Ok(options.reply(cx, &found, matches, rows::build))
        })
}

fn pattern() -> Kind<TextPattern> {
    Kind::word(Hint::Word, |word| {
        word.text.parse::<TextPattern>().map_err(|error| {
            // The library's message starts with a drawing of the pattern.
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            word.error(format!("wrong regular expression: {cause}"))
        })
    })
}

/// The flags that all forms of `//find` take.
struct Options {
    area: Area,
    limit: Option<usize>,
    mould: Option<Name>,
}

fn options() -> Args<Options> {
    let about = "List at most this many; if left out, 10,000, of which the message shows 20";
    let limit = flag("--limit", "n", kind::number(0..=1_000_000), about);
    let about = "Make a mould of all that is found in your dimension";
    let mould = flag("--select", "mould", kind::selection_name(), about);
    (limit, mould, area()).into_args().then(|cx, (limit, mould, mut area)| {
        if let Scope::Everywhere { players, .. } = &mut area.scope {
            *players = cx.session.privileges().permissions.allows(PLAYERS_PERMISSION);
        }
        Ok(Options { area, limit, mould })
    })
}

impl Options {
    fn search<'a>(&self, cx: &Context<'a>) -> Search<'a> {
        let mut search = self.area.search(cx);
        search.limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        search.keeps_positions = self.mould.is_some();
        search
    }

    /// The listing, and the mould if one was asked for. `found` says how many there are in all.
    fn reply<T>(
        &self,
        cx: &mut Context<'_>,
        found: &str,
        matches: Matches<T>,
        describe: fn(T) -> Row,
    ) -> Reply {
        let Matches { hits, count, bounds, positions, warnings } = matches;
        let row = |Hit { dimension, position, what }| {
            let row = describe(what);
            let text = match self.area.scope {
                Scope::Everywhere { .. } => format!("  {position} in {dimension}: {}", row.text),
                _ => format!("  {position}: {}", row.text),
            };
            Row { text, ..row }.with("dimension", dimension).with("position", position)
        };
        let shown = self.limit.unwrap_or(SHOWN).min(hits.len());
        let reply = self.area.reply(format_args!("Found {found}"));
        let mut reply = Reply { count: Some(count.into()), bounds, warnings, ..reply }
            .listing_part(hits.into_iter().map(row), 0..shown);
        if let hidden @ 1.. = count - shown as u64 {
            let line = format!("And {} more. Raise `--limit` to see them.", grouped(hidden));
            reply = reply.line(line).with("not_shown", hidden);
        }
        let Some(name) = self.mould.clone() else { return reply };
        let selected = cx.session.selections.put(name, Draft::Mould(Arc::new(positions)));
        let values = serde_json::Value::from(selected.data());
        reply.line(selected.message).with("selected", values)
    }

    fn warn_of_players(&self, mut reply: Reply) -> Reply {
        if let Scope::Everywhere { players: false, .. } = self.area.scope {
            reply.warnings.push(format!(
                "the players' files were not searched; that needs the permission {PLAYERS_PERMISSION}"
            ));
        }
        reply
    }
}
