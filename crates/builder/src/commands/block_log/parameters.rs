//! CoreProtect's parameters, such as `u:Ann t:2h r:10 a:-block`.

use std::ops::Range;
use std::time::{Duration, UNIX_EPOCH};

use chunkwright_blocks::{DataVersion, bare, namespaced};
use chunkwright_command::words::Word;
use chunkwright_edit::{Action, LogFilter, Selection};
use chunkwright_geom::Bounds;
use chunkwright_upkeep::query::parse_duration;
use chunkwright_world::DimensionId;

use crate::Name;
use crate::access::Roster;
use crate::commands::shared::whole_dimension;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, optional};
use crate::language::items::read_id;
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::place::SPAN;

const COMPLETIONS: &str = "u: t: r: r:#global r:#we a:block a:+block a:-block a:container a:sign \
                           a:entity a:command a:rights i: e: #preview #count";

/// The parameters of one `/co` command, as they were typed.
#[derive(Clone, Debug, Default)]
pub(super) struct Parameters {
    pub builders: Vec<Name>,
    /// From how long ago to how long ago.
    pub ago: Option<[Duration; 2]>,
    pub radius: Option<Radius>,
    actions: Vec<Action>,
    included: Vec<String>,
    excluded: Vec<String>,
    pub is_preview: bool,
    pub tally: Option<Tally>,
    pub page: Option<u64>,
    /// Whether any but the page was given.
    pub has_filter: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Radius {
    /// Blocks sideways, and up and down if that is limited.
    Around(i32, Option<i32>),
    Selection,
    Dimension(DimensionId),
    Global,
}

/// What a lookup counts by, in place of listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tally {
    Builders,
    Chunks,
}

pub(super) fn parameters(about: &'static str) -> Args<Parameters> {
    let hint = Hint::Custom(Domain::Extension(|names, _| {
        let players = names.players.iter().map(|name| format!("u:{name}"));
        COMPLETIONS.split_whitespace().map(String::from).chain(players).collect()
    }));
    let kind = Kind::words(hint, |words| {
        let (mut parameters, version) = (Parameters::default(), words.version());
        words.rest().iter().try_for_each(|&word| parameters.read(word, version))?;
        Ok(parameters)
    });
    optional("parameters", kind, about).then(|_, given| Ok(given.unwrap_or_default()))
}

impl Parameters {
    /// The changes that they pick, for a builder at this moment and place.
    pub(super) fn filter(&self, cx: &Context<'_>) -> Result<LogFilter> {
        if self.reads_commands() {
            cx.session
                .privileges
                .require("chunkwright.others.commands", "reading the log of commands")?;
        }
        let mut builders = Vec::new();
        for name in &self.builders {
            cx.unknown_builder(name)?.map_or(Ok(()), Err)?;
            let (key, uuid) = Roster::identify(cx.editor.world(), name)?;
            builders.extend(Roster::minions_of(cx.editor.world(), &key)?);
            builders.extend([key].into_iter().chain(uuid).map(|it| it.to_string()));
        }
        Ok(LogFilter {
            builders,
            time: self.time(),
            area: self.area(cx)?,
            actions: self.actions.clone(),
            included: self.included.clone(),
            excluded: self.excluded.clone(),
        })
    }

    pub(super) fn reads_commands(&self) -> bool {
        self.actions.iter().any(|it| matches!(it, Action::Command | Action::Rights))
    }

    /// In milliseconds since 1970.
    pub(super) fn time(&self) -> Range<u64> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default();
        let moment = |ago| now.saturating_sub(ago).as_millis() as u64;
        match self.ago {
            None => 0..u64::MAX,
            Some([from, Duration::ZERO]) => moment(from)..u64::MAX,
            Some([from, to]) => moment(from)..moment(to),
        }
    }

    fn area(&self, cx: &Context<'_>) -> Result<Option<(DimensionId, Selection)>> {
        let place = &cx.session.place;
        Ok(Some(match self.radius.clone() {
            None | Some(Radius::Global) => return Ok(None),
            Some(Radius::Selection) => (place.dimension.clone(), cx.session.selection()?),
            Some(Radius::Dimension(id)) => {
                cx.editor.world().dimension(&id)?;
                (id, whole_dimension(cx)?.grown(SPAN).into())
            }
            Some(Radius::Around(wide, high)) => {
                let corner = |sign: i32| {
                    place.position.offset(sign * wide, sign * high.unwrap_or(SPAN), sign * wide)
                };
                (place.dimension.clone(), Bounds::new(corner(-1), corner(1)).into())
            }
        }))
    }

    fn read(&mut self, word: Word<'_>, version: DataVersion) -> Result<()> {
        if word.text.starts_with(|c: char| c.is_ascii_digit()) {
            self.page = Some(kind::read_number(word, &(1..=1_000_000_000))?);
            return Ok(());
        }
        self.has_filter = true;
        let Some((key, value)) = word.split_once(':')? else {
            match &*word.text.to_ascii_lowercase() {
                "#preview" => self.is_preview = true,
                "#count" => self.tally = Some(Tally::Builders),
                "#chunks" => self.tally = Some(Tally::Chunks),
                _ => return Err(unknown(word)),
            }
            return Ok(());
        };
        if value.text.is_empty() {
            return Err(
                word.error(format!("`{}` needs a value, with no space before it", word.text))
            );
        }
        let parts = value.split(',')?.into_iter();
        let ids = || {
            parts.clone().map(|it| read_block_or_entity(it, version)).collect::<Result<Vec<_>>>()
        };
        match &*key.text.to_ascii_lowercase() {
            "u" | "user" | "users" | "p" | "player" => {
                for name in parts.clone() {
                    self.builders
                        .push(name.text.parse().map_err(|it: CommandError| it.at(name.span()))?);
                }
            }
            "t" | "time" => self.ago = Some(read_time(value)?),
            "r" | "radius" => self.radius = Some(read_radius(value)?),
            "a" | "action" => {
                for action in parts.clone() {
                    self.actions.extend(read_action(action)?);
                }
            }
            "i" | "include" | "b" | "block" | "blocks" => self.included.extend(ids()?),
            "e" | "exclude" => self.excluded.extend(ids()?),
            _ => return Err(unknown(word)),
        }
        Ok(())
    }
}

fn unknown(word: Word<'_>) -> CommandError {
    word.error(format!(
        "`{}` is no parameter; there are u:, t:, r:, a:, i:, e:, #preview and #count",
        word.text
    ))
}

fn read_time(word: Word<'_>) -> Result<[Duration; 2]> {
    let read = |text: &str| {
        parse_duration(&text.replace(',', "")).map_err(|it| word.error(it.to_string()))
    };
    let Some((one, other)) = word.text.split_once('-') else {
        return Ok([read(word.text)?, Duration::ZERO]);
    };
    let (one, other) = (read(one)?, read(other)?);
    Ok([one.max(other), one.min(other)])
}

fn read_radius(word: Word<'_>) -> Result<Radius> {
    let lower = word.text.to_ascii_lowercase();
    Ok(match lower.strip_prefix('#') {
        Some("global") => Radius::Global,
        Some("we" | "worldedit") => Radius::Selection,
        Some("world") => Radius::Dimension(DimensionId::overworld()),
        Some(name) => {
            let id = name.trim_start_matches("world_").parse::<DimensionId>();
            Radius::Dimension(id.map_err(|it| word.error(it.to_string()))?)
        }
        None => {
            let number = |part| kind::read_number(part, &(0..=SPAN));
            match word.split_once('x')? {
                Some((wide, high)) => Radius::Around(number(wide)?, Some(number(high)?)),
                None => Radius::Around(number(word)?, None),
            }
        }
    })
}

fn read_action(word: Word<'_>) -> Result<&'static [Action]> {
    Ok(match &*word.text.to_ascii_lowercase() {
        "block" | "blocks" => &[Action::Placed, Action::Broke, Action::Changed],
        "+block" | "place" => &[Action::Placed],
        "-block" | "break" => &[Action::Broke],
        "click" => &[Action::Changed],
        "container" | "containers" => &[Action::Container],
        "sign" | "signs" => &[Action::Sign],
        "entity" | "entities" => &[Action::Entity],
        "command" | "commands" => &[Action::Command],
        "rights" => &[Action::Rights],
        _ => {
            let known = "block, +block, -block, click, container, sign, entity, command and rights";
            return Err(word.error(format!("`{}` is no action; there are {known}", word.text)));
        }
    })
}

/// The id of a block as the newest version has it, or of an entity. A mod's is taken unchecked.
fn read_block_or_entity(word: Word<'_>, version: DataVersion) -> Result<String> {
    let id = read_id(word, "a block or an entity")?;
    match version.release().parse(&id) {
        Ok(block) => Ok(block.state().kind().name().to_owned()),
        Err(_) if version.spell_entity(&id).is_some() => Ok(namespaced(bare(&id))),
        Err(error) => Err(word.error(error.to_string())),
    }
}
