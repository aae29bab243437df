//! The requests of commands that concern sessions, minions and sandboxes.

use super::{BuilderId, Commands, Sessions, minions, privileges, sharing};
use crate::sender::Sender;
use chunkwright_builder::commands::MinionCommand;
use chunkwright_builder::{CommandError, Invocation, Mode, Name, Order, Reply, Request, counted};
use chunkwright_hosting::ServerRequest;
use chunkwright_protocol::{Item, Uuid};

type Result<T> = std::result::Result<T, CommandError>;

/// A request that the caller must pass on.
#[derive(Debug)]
pub(crate) enum Forward {
    ToServer(ServerRequest),
    /// A command for a minion whom the builder may command.
    ToMinion(BuilderId, Invocation),
    /// The file of this player has been changed.
    ReloadPlayer(Uuid),
}

/// Carries out a request and answers it, or returns it if it is not about sessions.
pub(crate) fn handle(
    commands: &mut Commands<'_>,
    builder: &BuilderId,
    sender: &Sender,
    request: Request,
) -> Result<Option<Forward>> {
    let Some(state) = commands.sessions.builders.get(builder) else { return Ok(None) };
    let answer = match (request, builder) {
        (Request::Extension(value), _) => {
            return Ok(Some(match value.downcast() {
                Ok(command) => {
                    let MinionCommand { minion, invocation } = *command;
                    let minion = minions::named(commands.sessions, builder, &minion)?;
                    Forward::ToMinion(minion, invocation)
                }
                Err(value) => Forward::ToServer(ServerRequest::downcast(value)?),
            }));
        }
        (Request::ReloadPlayer(uuid), _) => return Ok(Some(Forward::ReloadPlayer(uuid))),
        (Request::Status, _) => state.status(),
        (Request::Open, &BuilderId::Player(id)) => {
            let mut privileges = state.privileges.clone();
            privileges.mode = Mode::Explicit;
            privileges::set(commands.sessions, commands.players, id, privileges);
            // An empty job has the session restore the player's wands and brushes.
            let _not_urgent = commands.submit(builder, Sender::Player(id), None);
            Reply::new("Your builder session is open.").with("open", true)
        }
        (Request::Close, &BuilderId::Player(id)) => {
            let mut privileges = state.privileges.clone();
            privileges.mode = Mode::Closed;
            privileges::set(commands.sessions, commands.players, id, privileges);
            privileges::review(commands.sessions, commands.players, commands.lists, id);
            Reply::new("Your builder session is closed.").with("open", false)
        }
        (Request::Give(item), &BuilderId::Player(id)) => {
            if let Some(player) = commands.players.get_mut(&id) {
                player.inventory.pick(Item::new(item, 1));
                player.inventory.send_with_hand(&mut player.packets);
            }
            return Ok(None);
        }
        (Request::Fly, &BuilderId::Player(id)) => {
            if let Some(player) = commands.players.get_mut(&id) {
                player.abilities.is_flying = player.abilities.may_fly;
                player.packets.abilities(player.abilities);
            }
            return Ok(None);
        }
        (
            Request::Open | Request::Close | Request::Give(_) | Request::Fly,
            BuilderId::Minion(_),
        ) => {
            return Err(CommandError::new("that is only for players"));
        }
        (Request::Review, _) => {
            privileges::review_all(commands.sessions, commands.players, commands.lists);
            return Ok(None);
        }
        (Request::Reload, _) => {
            reload(commands, sender.clone());
            return Ok(None);
        }
        (Request::Cancel(name), _) => {
            let target =
                name.map_or(Ok(builder.clone()), |it| commands.sessions.cancellable(builder, &it))?;
            let count = commands.sessions.cancel(&target) as u64;
            let message = match count {
                0 => "There is nothing to cancel.".into(),
                _ => format!("Cancelling {}.", counted(count, "command")),
            };
            Reply::new(message).with("cancelled", count)
        }
        (Request::CreateMinion(name), _) => minions::create(commands.sessions, builder, name)?,
        (Request::Sandbox(request), _) => {
            sharing::handle(commands.sessions, commands.players, builder, request)?
        }
        (Request::ListMinions, _) => minions::list(commands.sessions, builder),
        (Request::Minion(name, order), _) => order_minion(commands.sessions, builder, name, order)?,
    };
    commands.players.answer(sender, &answer);
    Ok(None)
}

/// Reads the config again. One that cannot be read changes nothing.
fn reload(commands: &Commands<'_>, sender: Sender) {
    let (editor, read_config) = (commands.editor.clone(), commands.sessions.read_config);
    let read = move || read_config(&editor);
    commands.mailbox.offload_guarded(read, move |game, config| match config {
        Ok(config) => {
            game.sessions.config = config;
            privileges::review_all(&mut game.sessions, &mut game.players, &game.lists);
            let reply = Reply::new("Reloaded the [sessions] and [zones] tables of the config.");
            game.players.answer(&sender, &reply.with("tables", ["sessions", "zones"]));
        }
        Err(error) => game.players.tell_error(&sender, &error),
    });
}

fn order_minion(
    sessions: &mut Sessions,
    owner: &BuilderId,
    name: Name,
    order: Order,
) -> Result<Reply> {
    let minion = minions::named(sessions, owner, &name)?;
    let dimension = sessions.builders[owner].place.dimension.clone();
    let Some(state) = sessions.builders.get_mut(&minion) else { return Ok(Reply::default()) };
    let answer = match order {
        Order::Close => {
            let count = minions::close(sessions, &minion) as u64;
            let message = match count {
                0 => format!("Closed the minion {name}."),
                _ => format!("Closed the minion {name}, cancelling {}.", counted(count, "command")),
            };
            Reply::new(message).with("cancelled", count)
        }
        Order::Go(position, [yaw, pitch]) => {
            let place = &mut state.place;
            (place.dimension, place.position) = (dimension, position);
            (place.yaw, place.pitch) = (yaw.unwrap_or(place.yaw), pitch.unwrap_or(place.pitch));
            state.with_place(Reply::new(format!("Moved the minion {state}.")))
        }
        Order::Permit(node) => {
            state.owner.iter_mut().for_each(|(_, allowed)| allowed.add(node.clone()));
            minions::review(sessions, &minion);
            let permissions = &sessions.builders[&minion].privileges.permissions;
            Reply::new(format!("The permissions of {name}: {permissions}"))
                .with("permissions", permissions)
        }
    };
    Ok(answer.with("builder", name))
}
