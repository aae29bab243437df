//! `/players`: the players that the game or the build server has saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use chunkwright_edit::Transaction;
use chunkwright_geom::BlockPos;
use chunkwright_upkeep::level;
use chunkwright_world::folder::PlayerFile;
use chunkwright_world::{DimensionId, World};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::access::{Roster, Stored, encode_stored, parse_stored};
use crate::commands::shared::{page, player};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::Command;
use crate::language::args::{flag, required};
use crate::language::kind;
use crate::reply::{Reply, Row, counted};
use crate::request::Request;

/// The players who are on the server. It puts this among a session's extensions before each command.
#[derive(Clone, Debug, Default)]
pub struct OnlinePlayers(pub BTreeSet<Uuid>);

/// A player, of whom the game and the build server each may have a file.
struct Player {
    uuid: Uuid,
    game_file: Option<PlayerFile>,
}

pub(super) fn commands() -> Vec<Command> {
    vec![list(), move_player(), remove()]
}

fn list() -> Command {
    Command::named("/players list", "others.players")
        .summary("Lists the saved players, with where each of them is.")
        .example(&["/players list"])
        .runs(page(), |cx, page| {
            let (roster, mut warnings) = (Roster::read(cx.editor.world())?, Vec::new());
            let mut rows = Vec::new();
            for player in Player::all(cx.editor.world())? {
                match player.row(cx, &roster) {
                    Ok(row) => rows.extend(row),
                    Err(error) => warnings.push(error.to_string()),
                }
            }
            rows.sort_by_key(|row| row.text.to_lowercase());
            let count = rows.len() as u64;
            let end = if count == 0 { '.' } else { ':' };
            let reply = Reply::new(format!("{}{end}", counted(count, "saved player")));
            page.list(Reply { count: Some(count.into()), warnings, ..reply }, rows)
        })
}

fn move_player() -> Command {
    let position = required("position", kind::position(), "The block to stand in");
    let dimension = flag(
        "--dimension",
        "id",
        kind::dimension(),
        "Into this dimension, not the one that you are in",
    );
    Command::named("/players move", "others.players")
        .edits()
        .never_in_sandbox()
        .summary("Moves a saved player who is not online, for example one who is stuck.")
        .example(&["/players move Steve 0 -56 0"])
        .runs((player(), position, dimension), |cx, (name, position, dimension)| {
            let dimension = dimension.unwrap_or_else(|| cx.session.place.dimension.clone());
            cx.editor.world().dimension(&dimension)?;
            let message = format!("Moved {name} to {position} in {dimension}.");
            let reply = change(cx, &name, |edit, it| it.move_to(edit, &dimension, position))?;
            Ok(Reply { message, position: Some(Some(position)), ..reply }
                .with("dimension", dimension))
        })
}

fn remove() -> Command {
    Command::named("/players remove", "others.players")
        .edits()
        .never_in_sandbox()
        .summary("Removes a saved player's inventory, position, statistics and advancements.")
        .example(&["/players remove Steve"])
        .runs(player(), |cx, name| {
            let reply = change(cx, &name, |edit, player| {
                player.game_file.iter().try_for_each(|file| level::remove_player(edit, file))?;
                Ok(edit.write_file(&server_file(edit.world(), player.uuid), None)?)
            })?;
            Ok(Reply {
                message: format!("Removed {name}, who will start as a new player."),
                ..reply
            })
        })
}

/// Changes the files of a player who is not online.
fn change(
    cx: &mut Context<'_>,
    name: &str,
    work: impl Fn(&mut Transaction<'_>, &Player) -> Result<()>,
) -> Result<Reply> {
    let player = Player::named(cx, name)?;
    let reply = cx.edit(|edit| work(edit, &player))?;
    let request = cx.session.is_on_server().then_some(Request::ReloadPlayer(player.uuid));
    Ok(Reply { request, ..reply }.with("uuid", player.uuid.to_string()))
}

/// A server would write over the file of a player who is online.
pub(super) fn refuse_if_online(cx: &Context<'_>, uuid: Uuid, name: &str) -> Result<()> {
    if !is_online(cx, uuid) {
        return Ok(());
    }
    let error =
        CommandError::new(format!("{name} is online, so their saved data cannot be changed"));
    Err(error.of_kind(ErrorKind::Busy).help("wait until they have left, or `/kick` them"))
}

fn is_online(cx: &Context<'_>, uuid: Uuid) -> bool {
    cx.session.extensions.get::<OnlinePlayers>().is_some_and(|it| it.0.contains(&uuid))
}

fn server_folder(world: &World) -> PathBuf {
    world.folder().own_folder().join("players")
}

fn server_file(world: &World, uuid: Uuid) -> PathBuf {
    server_folder(world).join(format!("{uuid}.json"))
}

impl Player {
    fn all(world: &World) -> Result<Vec<Self>> {
        let paths = world.store().list_files(&server_folder(world))?;
        let names = paths.iter().filter_map(|it| it.file_name()?.to_str()?.strip_suffix(".json"));
        let mut all = BTreeMap::from_iter(names.filter_map(|it| Some((it.parse().ok()?, None))));
        all.extend(world.folder().players()?.into_iter().map(|file| (file.uuid, Some(file))));
        Ok(all.into_iter().map(|(uuid, game_file)| Self { uuid, game_file }).collect())
    }

    /// The one saved player with this name or UUID, who must not be online.
    fn named(cx: &Context<'_>, name: &str) -> Result<Self> {
        let world = cx.editor.world();
        let in_game = world.folder().player_file(Some(name)).ok().map(|file| file.uuid);
        let builder = name.parse().ok().map(|name| Roster::identify(world, &name)).transpose()?;
        let on_server = builder.and_then(|(_, uuid)| uuid?.as_str().parse().ok());
        let uuids = [in_game, on_server, name.parse().ok()];
        uuids.iter().flatten().try_for_each(|&uuid| refuse_if_online(cx, uuid, name))?;
        let mut found = Self::all(world)?;
        found.retain(|player| uuids.contains(&Some(player.uuid)));
        let error = match <[_; 1]>::try_from(found) {
            Ok([player]) => return Ok(player),
            Err(none) if none.is_empty() => {
                format!("no player `{name}` has been saved in this world")
            }
            Err(_) => format!("several saved players are called `{name}`, so give a UUID"),
        };
        Err(CommandError::new(error).help("`/players list` shows them"))
    }

    /// `None` if an edit that is not saved yet has removed the player.
    fn row(&self, cx: &Context<'_>, roster: &Roster) -> Result<Option<Row>> {
        let (world, uuid) = (cx.editor.world(), self.uuid.to_string());
        let in_game = self.game_file.as_ref().map(|file| level::read_player(world, file));
        let in_game = in_game.transpose()?.flatten();
        let path = server_file(world, self.uuid);
        let on_server = world.store().read_file(&path)?;
        let on_server: Option<Value> = on_server.map(|it| parse_stored(&path, &it)).transpose()?;
        if in_game.is_none() && on_server.is_none() {
            return Ok(None);
        }
        let (name, place) = in_game.map_or((None, None), |it| (it.name, it.place));
        let name = name.unwrap_or_else(|| roster.name_of(&uuid).to_owned());
        let place = place.map(|it| (it.dimension, it.position)).or_else(|| {
            let file = on_server?;
            let position = serde_json::from_value(file["position"].clone()).ok()?;
            Some((file["dimension"].as_str()?.parse().ok()?, position))
        });
        let (dimension, position) = place.map(|(id, at)| (id, BlockPos::containing(at))).unzip();
        let is_host = self.game_file.as_ref().is_some_and(|file| file.is_host);
        let is_online = is_online(cx, self.uuid);

        let mut text = format!("  {name}");
        text.extend((name != uuid).then(|| format!(" ({uuid})")));
        text.extend(position.zip(dimension.as_ref()).map(|(at, id)| format!(" at {at} in {id}")));
        text.extend(is_host.then_some(", the host"));
        text.extend(is_online.then_some(", online"));
        let row = Row::new(text).with("name", name).with("uuid", uuid);
        let row = row.with("dimension", dimension).with("position", position);
        Ok(Some(row.with("host", is_host).with("online", is_online)))
    }

    fn move_to(
        &self,
        edit: &mut Transaction<'_>,
        dimension: &DimensionId,
        to: BlockPos,
    ) -> Result<()> {
        self.game_file.iter().try_for_each(|file| level::move_player(edit, file, dimension, to))?;
        let path = server_file(edit.world(), self.uuid);
        let Some(bytes) = edit.read_file(&path)? else { return Ok(()) };
        let mut file: Map<String, Value> = parse_stored(&path, &bytes)?;
        let [x, y, z] = to.to_array().map(f64::from);
        file.insert("dimension".into(), dimension.as_str().into());
        file.insert("position".into(), json!([x + 0.5, y, z + 0.5]));
        Ok(edit.write_file(&path, Some(&encode_stored(&file)?))?)
    }
}
