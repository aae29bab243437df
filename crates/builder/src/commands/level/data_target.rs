//! What a `/data` command works on.

use chunkwright_blocks::DataVersion;
use chunkwright_edit::Transaction;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_upkeep::entities::EntityFilter;
use chunkwright_upkeep::find::{FoundEntity, Hit, Scope, Search};
use chunkwright_upkeep::level::{self, Change, Holder, NbtPath, Owner};
use chunkwright_world::folder::PlayerFile;
use chunkwright_world::{DimensionId, World};
use uuid::Uuid;

use super::players::refuse_if_online;
use super::settings::level_data;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Late, required};
use crate::language::kind::{self, Hint, Kind};
use crate::reply::Reply;

const SORTS: &[&str] = &["block", "entity", "level"];

/// Something that has NBT.
pub(super) struct Target {
    /// What messages call it.
    pub(super) name: String,
    place: Place,
}

enum Place {
    Block(DimensionId, BlockPos),
    Entity(BlockPos, Box<FoundEntity>),
    Player(PlayerFile),
    Level,
}

pub(super) fn target() -> Args<Target> {
    let kind = Kind::late(Hint::OneOf(SORTS), |words| -> Result<Late<Target>> {
        let sort = words.next_word();
        Ok(match &*sort.text.to_ascii_lowercase() {
            "block" => {
                let position = kind::position().read(words)?;
                Box::new(move |cx| block(cx, position(cx)?))
            }
            "entity" => {
                let typed =
                    words.peek().ok_or_else(|| words.end().error("the entity is missing"))?;
                let is_player_like = kind::player().read(&mut { *words }).is_ok()
                    && typed.text.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it));
                let filter = match kind::one_entity().read(words) {
                    Err(error) if !is_player_like => return Err(error),
                    filter => filter,
                };
                let typed = typed.text.to_owned();
                Box::new(move |cx| {
                    let filter = filter.and_then(|filter| filter(cx));
                    entity_or_player(cx, filter, is_player_like.then_some(&*typed))
                })
            }
            "level" => Box::new(|cx| {
                cx.session.privileges.require("chunkwright.server.level", "the level's data")?;
                Ok(Target { name: "the level".into(), place: Place::Level })
            }),
            _ => {
                let error =
                    sort.error(format!("`{}` is not one of: {}", sort.text, SORTS.join(", ")));
                return Err(error.suggest(sort.text, SORTS.iter().copied()));
            }
        })
    });
    required("target", kind, "`block <position>`, `entity <uuid, player or filter>` or `level`")
}

fn block(cx: &Context<'_>, position: BlockPos) -> Result<Target> {
    let dimension = cx.session.place.dimension.clone();
    Ok(Target {
        name: format!("the block at {position}"),
        place: Place::Block(dimension, position),
    })
}

/// `name` is the word that was typed, if it could be a player's name or UUID.
fn entity_or_player(
    cx: &Context<'_>,
    filter: Result<EntityFilter>,
    name: Option<&str>,
) -> Result<Target> {
    let is_uuid = name.is_some_and(|it| Uuid::try_parse(it).is_ok());
    let saved_player = || cx.editor.world().folder().player_file(Some(name?)).ok();
    // Looking for a player's UUID among the entities would read the whole dimension.
    if let Some(file) = is_uuid.then(saved_player).flatten() {
        return player(cx, file);
    }
    let found = filter.and_then(|filter| entity(cx, &filter, is_uuid));
    match found {
        Ok(Some(target)) => Ok(target),
        other => match (saved_player(), other) {
            (Some(file), _) => player(cx, file),
            (None, Err(error)) => Err(error),
            (None, _) => Err(CommandError::new("no entity and no saved player matches").help(
                "a filter looks only in the selection, if there is one; `//find entity` lists entities",
            )),
        },
    }
}

fn player(cx: &Context<'_>, file: PlayerFile) -> Result<Target> {
    cx.session.privileges.require("chunkwright.others.players", "a saved player's data")?;
    let data = level::read_player(cx.editor.world(), &file)?;
    let label = data.map_or_else(|| file.uuid.to_string(), |it| it.label(&file));
    Ok(Target { name: format!("the player {label}"), place: Place::Player(file) })
}

/// The one entity that matches in the selection, or without one in the dimension. A UUID is looked
/// for in both.
fn entity(cx: &Context<'_>, filter: &EntityFilter, is_uuid: bool) -> Result<Option<Target>> {
    let here = &cx.session.place;
    let search = |scope| Search::new(cx.editor.world(), scope, cx.progress).entities(filter);
    let selection = cx.session.selection().ok();
    let selected = selection.map(|it| search(Scope::Selection(here.dimension.clone(), it)));
    let mut hits = match selected.transpose()? {
        Some(matches) if !is_uuid || !matches.hits.is_empty() => matches.hits,
        _ => search(Scope::Dimension(here.dimension.clone()))?.hits,
    };
    if hits.len() > 1 && !filter.nearest_only {
        let error = CommandError::new(format!("{} entities match, and one is needed", hits.len()));
        return Err(error.help("give a UUID from `//find entity`, or `@n[...]` for the nearest"));
    }
    let distance = |to: BlockPos| -> i128 {
        let pairs = to.to_array().into_iter().zip(here.position.to_array());
        pairs.map(|(a, b)| (i128::from(a) - i128::from(b)).pow(2)).sum()
    };
    hits.sort_by_key(|hit| distance(hit.position));
    Ok(hits.into_iter().next().map(|Hit { position, what, .. }| Target {
        name: format!("the {} at {position}", what.id.trim_start_matches("minecraft:")),
        place: Place::Entity(position, what.into()),
    }))
}

impl Target {
    /// Its data, and the version that this is in.
    pub(super) fn read(&self, world: &World) -> Result<(Compound, DataVersion)> {
        match &self.place {
            Place::Block(dimension, at) => match level::read_block_data(world, dimension, *at)? {
                Some((_, Some(data), version)) => Ok((data, version)),
                Some((block, None, _)) => Err(CommandError::new(format!(
                    "{} is {}, and has no data",
                    self.name,
                    block.kind()
                ))),
                None => Err(CommandError::new(format!("the chunk at {at} is not generated"))),
            },
            Place::Entity(_, entity) => Ok((entity.data.clone(), entity.version)),
            Place::Player(file) => match level::read_player(world, file)? {
                Some(player) => Ok((player.nbt, player.version.unwrap_or(world.version()))),
                None => Err(CommandError::new(format!("{} has been removed", self.name))),
            },
            Place::Level => Ok((level_data(world)?, world.version())),
        }
    }

    /// Changes its data, and says whether the new data differs from the old.
    pub(super) fn change(
        &self,
        edit: &mut Transaction<'_>,
        path: &NbtPath,
        change: &Change,
    ) -> Result<bool> {
        let world = edit.world();
        if let Place::Block(_, position) = self.place {
            edit.hold([position.chunk()].into_iter())?;
        }
        let (old, version) = self.read(world)?;
        let changed = |owner: Owner, data: &Compound| owner.change(data, version, path, change);
        let (owner, holder) = match &self.place {
            Place::Block(_, position) => {
                let new = changed(Owner::Block, &old)?;
                level::write_block_data(edit, *position, &new)?;
                return Ok(new != old);
            }
            Place::Entity(_, entity) => {
                let new = changed(Owner::Entity, &old)?;
                if new != old && !level::replace_entity(edit, entity.anchor, [&old, &new], version)?
                {
                    return Err(CommandError::new(
                        "its new `Pos` is in no chunk that you can change, so nothing was changed",
                    ));
                }
                return Ok(new != old);
            }
            Place::Player(file) => (Owner::Player, level::player_holders(world, file).remove(0)),
            Place::Level => (Owner::Level, Holder::level(world)),
        };
        let mut differs = false;
        holder.change(edit, |data| {
            let new = changed(owner, data)?;
            differs = new != *data;
            *data = new;
            Ok::<_, CommandError>(())
        })?;
        Ok(differs)
    }

    /// Refuses a player who is on the server.
    pub(super) fn check_offline(&self, cx: &Context<'_>) -> Result<()> {
        match &self.place {
            Place::Player(file) => refuse_if_online(cx, file.uuid, &self.name),
            _ => Ok(()),
        }
    }

    /// Adds where and what it is to a reply's values.
    pub(super) fn describe(&self, reply: Reply) -> Reply {
        match &self.place {
            Place::Block(_, position) => Reply { position: Some(Some(*position)), ..reply },
            Place::Entity(position, entity) => {
                let uuid = chunkwright_chunk::entity::uuid_of(&entity.data);
                let reply = Reply { position: Some(Some(*position)), ..reply };
                reply.with("uuid", uuid.map(|it| Uuid::from_u128(it).to_string()))
            }
            Place::Player(file) => reply.with("uuid", file.uuid.to_string()),
            Place::Level => reply,
        }
    }
}
