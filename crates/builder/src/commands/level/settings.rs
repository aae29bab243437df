//! The world's settings: game rules, spawn, difficulty, default game mode and name.

use chunkwright_edit::{self as edit, Transaction};
use chunkwright_nbt::{Compound, Text};
use chunkwright_upkeep::level::{self, Difficulty, GameMode, Holder, Reach};
use chunkwright_upkeep::level::{Rule, RuleError, RuleValue, Rules, Spawn};
use chunkwright_world::{DimensionId, World};
use serde_json::Value;

use crate::commands::session::view;
use crate::commands::shared::{Page, page, this_block};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, optional, switch};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{About, Command};
use crate::reply::{Reply, Row, ToJson, counted};

pub(super) fn commands() -> Vec<Command> {
    vec![gamerule(), setworldspawn(), difficulty(), defaultgamemode(), worldname()]
}

/// The `Data` of `level.dat`, which a folder of only region files lacks.
pub(super) fn level_data(world: &World) -> Result<Compound> {
    let missing =
        || CommandError::new("this world has no level.dat, which would hold its settings");
    Holder::level(world).read(world)?.ok_or_else(missing)
}

fn setting(name: &'static str) -> About {
    Command::named(name, "server.level").edits().never_in_sandbox()
}

fn reach() -> Args<Reach> {
    let about = "Only in this dimension, where the server software keeps a value for each";
    switch("--here", about).then(|cx, is_here| {
        Ok(if is_here {
            Reach::Dimension(cx.session.place.dimension.clone())
        } else {
            Reach::World
        })
    })
}

/// The reply that tells a setting. `what` starts a sentence.
fn shown(what: &str, text: &str, value: impl ToJson) -> Reply {
    Reply { value: Some(value.to_json()), ..Reply::new(format!("{what} is {text}.")) }
}

/// Changes a setting to `value`, whose text is `text`.
fn set(
    cx: &mut Context<'_>,
    (what, text, value): (&str, &str, impl ToJson),
    mut write: impl FnMut(&mut Transaction<'_>) -> edit::Result<()>,
) -> Result<Reply> {
    level_data(cx.editor.world())?;
    let outcome = cx.outcome_of(|edit| Ok(write(edit)?))?;
    let state = if outcome.files > 0 { "now" } else { "already" };
    let message = format!("{what} is {state} {text}.");
    Ok(Reply { message, value: Some(value.to_json()), ..outcome.into() })
}

fn gamerule() -> Command {
    let word = || Kind::word(Hint::Word, |word| Ok(word.text.to_owned()));
    let name = optional("rule", word(), "As this world's version names it; if left out, lists all");
    let value = optional("value", word(), "`true`, `false` or a number; if left out, shows it");
    setting("/gamerule")
        .summary("Lists the game rules, or shows or sets one.")
        .example(&["/gamerule keep_inventory true"])
        .runs((name, value, reach(), page()), |cx, (name, value, reach, page)| {
            level_data(cx.editor.world())?;
            let rules = Rules::read(cx.editor.world(), &cx.session.place.dimension)?;
            let Some(name) = name else { return list_rules(&rules, page) };
            let rule = rules.find(&name).map_err(|error| match error {
                RuleError::Unknown(_) => CommandError::from(error)
                    .suggest(&name, rules.all.iter().map(|rule| &*rule.name))
                    .help("`/gamerule` lists them"),
                _ => error.into(),
            })?;
            let what = format!("The game rule {}", rule.name);
            let Some(value) = value else {
                return Ok(shown(&what, &rule.value.to_string(), &rule.value));
            };
            let rule = rule.with_value(&value)?;
            let text = rule.value.to_string();
            set(cx, (&what, &text, &rule.value), |edit| rules.set(edit, &rule, &reach))
        })
}

fn list_rules(rules: &Rules, page: Page) -> Result<Reply> {
    let row = |rule: &Rule| {
        let (Rule { name, value }, default) = (rule, rule.default_value());
        let text = match default.as_ref().filter(|&it| it != value) {
            Some(default) => format!("  {name}: {value} (default {default})"),
            None => format!("  {name}: {value}"),
        };
        let kind = match value {
            RuleValue::Bool(_) => "bool",
            RuleValue::Int(_) => "int",
            RuleValue::Text(_) => "string",
        };
        let row = Row::new(text).with("name", name).with("value", value);
        row.with("type", kind).with("default", default)
    };
    let count = rules.all.len() as u64;
    let reply = Reply::new(format!("{}:", counted(count, "game rule")));
    page.list(Reply { count: Some(count.into()), ..reply }, rules.all.iter().map(row))
}

impl ToJson for RuleValue {
    fn to_json(&self) -> Value {
        match self {
            Self::Bool(truth) => truth.to_json(),
            Self::Int(number) => number.to_json(),
            Self::Text(text) => text.to_json(),
        }
    }
}

fn setworldspawn() -> Command {
    let (yaw, pitch) = view();
    setting("/setworldspawn")
        .summary("Sets where new players appear.")
        .example(&["/setworldspawn 4 -56 4 90"])
        .runs((this_block(), yaw, pitch), |cx, (position, yaw, pitch)| {
            if cx.session.place.dimension != DimensionId::overworld() {
                return Err(CommandError::new("the spawn can only be set in the overworld"));
            }
            let [yaw, pitch] = [yaw, pitch].map(|angle| angle.unwrap_or(0.0) as f32);
            // From 1.21.9 the game refuses a yaw outside -180 to 180.
            let spawn = Spawn { position, yaw: (yaw + 180.0).rem_euclid(360.0) - 180.0, pitch };
            let text = format!("{position}, with yaw {}", spawn.yaw);
            let reply = set(cx, ("The spawn", &text, position), |edit| spawn.set(edit))?;
            let reply = Reply { position: Some(Some(position)), ..reply };
            Ok(reply.with("yaw", spawn.yaw).with("pitch", spawn.pitch))
        })
}

fn difficulty() -> Command {
    let kind =
        kind::keyword(&Difficulty::NAMED).completed_with(&["peaceful", "easy", "normal", "hard"]);
    setting("/difficulty")
        .summary("Shows or sets the world's difficulty.")
        .example(&["/difficulty hard"])
        .runs(
            (optional("difficulty", kind, "If left out, shows it"), reach()),
            |cx, (new, reach)| {
                let (world, what) = (cx.editor.world(), "The difficulty");
                level_data(world)?;
                let Some(new) = new else {
                    let name = Difficulty::read(world, &cx.session.place.dimension)?.name();
                    return Ok(shown(what, name, name));
                };
                set(cx, (what, new.name(), new.name()), |edit| new.set(edit, &reach))
            },
        )
}

fn defaultgamemode() -> Command {
    let names = &["survival", "creative", "adventure", "spectator"];
    let kind = kind::keyword(&GameMode::NAMED).completed_with(names);
    setting("/defaultgamemode")
        .summary("Shows or sets the game mode in which the game starts new players.")
        .example(&["/defaultgamemode adventure"])
        .runs((optional("mode", kind, "If left out, shows it"), reach()), |cx, (new, reach)| {
            let (world, what) = (cx.editor.world(), "The default game mode");
            level_data(world)?;
            let Some(new) = new else {
                let name = GameMode::read(world, &cx.session.place.dimension)?.name();
                return Ok(shown(what, name, name));
            };
            set(cx, (what, new.name(), new.name()), |edit| new.set(edit, &reach))
        })
}

fn worldname() -> Command {
    let name = optional("name", kind::text(), "The rest of the line; if left out, shows it");
    setting("/worldname")
        .summary("Shows or sets the name in the game's list of worlds. The folder keeps its own.")
        .example(&["/worldname Sky Island"])
        .runs(name, |cx, name| {
            let (level, what) = (level_data(cx.editor.world())?, "The world's name");
            let Some(name) = name else {
                let name = level.str("LevelName").unwrap_or_default();
                return Ok(shown(what, &format!("{name:?}"), &*name));
            };
            let unquoted = name.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            let name = unquoted.filter(|it| !it.contains('"')).unwrap_or(&name);
            if name.trim().is_empty() || name.contains(char::is_control) {
                return Err(CommandError::new("a name must be one line of text, and not empty"));
            }
            let text = Text::from(name);
            set(cx, (what, &format!("{name:?}"), name), |edit| level::set_name(edit, &text))
        })
}
