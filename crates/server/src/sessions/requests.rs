//! The parts of commands that only the server can carry out.

use super::{BuilderId, minions, privileges, sandboxes};
use crate::game::Game;
use crate::sender::Sender;
use chunkwright_builder::{CommandError, Mode, Name, Order, Reply, Request, counted};
use chunkwright_hosting::ServerRequest;
use chunkwright_protocol::Item;

type Result<T> = std::result::Result<T, CommandError>;

impl Game {
    pub(super) fn handle_request(
        &mut self,
        builder: &BuilderId,
        sender: &Sender,
        request: Request,
    ) -> Result<()> {
        let Some(state) = self.sessions.builders.get(builder) else { return Ok(()) };
        let answer = match (request, builder) {
            (Request::Extension(value), _) => {
                return self.serve(sender, ServerRequest::downcast(value)?);
            }
            (Request::Status, _) => state.status(),
            (Request::Open, &BuilderId::Player(id)) => {
                let mut privileges = state.privileges.clone();
                privileges.mode = Mode::Explicit;
                privileges::set(&mut self.sessions, &mut self.players, id, privileges);
                Reply::new("Your builder session is open.").with("open", true)
            }
            (Request::Close, &BuilderId::Player(id)) => {
                let mut privileges = state.privileges.clone();
                privileges.mode = Mode::Closed;
                privileges::set(&mut self.sessions, &mut self.players, id, privileges);
                privileges::review(&mut self.sessions, &mut self.players, &self.lists, id);
                Reply::new("Your builder session is closed.").with("open", false)
            }
            (Request::Give(item), &BuilderId::Player(id)) => {
                if let Some(player) = self.players.get_mut(&id) {
                    player.inventory.pick(Item::new(item, 1));
                    player.inventory.send_with_hand(&mut player.packets);
                }
                return Ok(());
            }
            (Request::Fly, &BuilderId::Player(id)) => {
                if let Some(player) = self.players.get_mut(&id) {
                    player.abilities.is_flying = player.abilities.may_fly;
                    player.packets.abilities(player.abilities);
                }
                return Ok(());
            }
            (
                Request::Open | Request::Close | Request::Give(_) | Request::Fly,
                BuilderId::Minion(_),
            ) => {
                return Err(CommandError::new("that is only for players"));
            }
            (Request::Reload, _) => {
                self.reload(sender.clone());
                return Ok(());
            }
            (Request::Cancel(name), _) => {
                let target =
                    name.map_or(Ok(builder.clone()), |it| self.sessions.cancellable(builder, &it))?;
                let count = self.sessions.cancel(&target) as u64;
                let message = match count {
                    0 => "There is nothing to cancel.".into(),
                    _ => format!("Cancelling {}.", counted(count, "command")),
                };
                Reply::new(message).with("cancelled", count)
            }
            (Request::CreateMinion(name), _) => minions::create(&mut self.sessions, builder, name)?,
            (Request::Sandbox(sharing), _) => {
                sandboxes::share(&mut self.sessions, &mut self.players, builder, sharing)?
            }
            (Request::ListMinions, _) => minions::list(&self.sessions, builder),
            (Request::Minion(name, order), _) => return self.order(builder, sender, name, order),
        };
        self.players.answer(sender, &answer);
        Ok(())
    }

    /// Reads the config again. One that cannot be read changes nothing.
    fn reload(&self, sender: Sender) {
        let (editor, read_config) = (self.editor.clone(), self.sessions.read_config);
        let read = move || read_config(&editor);
        self.mailbox.offload_guarded(read, move |game, config| match config {
            Ok(config) => {
                game.sessions.config = config;
                privileges::review_all(&mut game.sessions, &mut game.players, &game.lists);
                let reply = Reply::new("Reloaded the [sessions] and [zones] tables of the config.");
                game.players.answer(&sender, &reply.with("tables", ["sessions", "zones"]));
            }
            Err(error) => game.players.tell_error(&sender, &error),
        });
    }

    fn order(
        &mut self,
        owner: &BuilderId,
        sender: &Sender,
        name: Name,
        order: Order,
    ) -> Result<()> {
        let (minion, is_ours) =
            (BuilderId::Minion(name.clone()), minions::of(&self.sessions, owner));
        let dimension = self.sessions.builders[owner].place.dimension.clone();
        let state = self.sessions.builders.get_mut(&minion).filter(|_| is_ours.contains(&minion));
        let state =
            state.ok_or_else(|| CommandError::new(format!("you have no minion `{name}`")))?;
        let answer = match order {
            Order::Run(invocation) => {
                self.submit(&minion, sender.clone(), Some(invocation));
                return Ok(());
            }
            Order::Close => {
                let count = minions::close(&mut self.sessions, &minion) as u64;
                let message = match count {
                    0 => format!("Closed the minion {name}."),
                    _ => format!(
                        "Closed the minion {name}, cancelling {}.",
                        counted(count, "command")
                    ),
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
                minions::review(&mut self.sessions, &minion);
                let permissions = &self.sessions.builders[&minion].privileges.permissions;
                Reply::new(format!("The permissions of {name}: {permissions}"))
                    .with("permissions", permissions)
            }
        };
        self.players.answer(sender, &answer.with("builder", name));
        Ok(())
    }
}
