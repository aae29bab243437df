//! The parts of commands that only the server can carry out.

use super::{BuilderId, minions, privileges, sandboxes};
use crate::game::Game;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Mode, Name, Order, Request, counted};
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
                "Your builder session is open.".into()
            }
            (Request::Close, &BuilderId::Player(id)) => {
                let mut privileges = state.privileges.clone();
                privileges.mode = Mode::Closed;
                privileges::set(&mut self.sessions, &mut self.players, id, privileges);
                privileges::review(&mut self.sessions, &mut self.players, &self.lists, id);
                "Your builder session is closed.".into()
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
                match self.sessions.cancel(&target) {
                    0 => "There is nothing to cancel.".into(),
                    count => format!("Cancelling {}.", counted(count as u64, "command")),
                }
            }
            (Request::CreateMinion(name), _) => minions::create(&mut self.sessions, builder, name)?,
            (Request::Sandbox(sharing), _) => {
                sandboxes::share(&mut self.sessions, &mut self.players, builder, sharing)?
            }
            (Request::ListMinions, _) => minions::list(&self.sessions, builder),
            (Request::Minion(name, order), _) => return self.order(builder, sender, name, order),
        };
        self.players.tell(sender, Tone::Plain, &answer);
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
                let text = "Reloaded the [sessions] and [zones] tables of the config.";
                game.players.tell(&sender, Tone::Plain, text);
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
            Order::Close => match minions::close(&mut self.sessions, &minion) as u64 {
                0 => format!("Closed the minion {name}."),
                count => {
                    format!("Closed the minion {name}, cancelling {}.", counted(count, "command"))
                }
            },
            Order::Go(position, [yaw, pitch]) => {
                let place = &mut state.place;
                (place.dimension, place.position) = (dimension, position);
                (place.yaw, place.pitch) = (yaw.unwrap_or(place.yaw), pitch.unwrap_or(place.pitch));
                format!("Moved the minion {state}.")
            }
            Order::Permit(node) => {
                state.owner.iter_mut().for_each(|(_, allowed)| allowed.add(node.clone()));
                minions::review(&mut self.sessions, &minion);
                format!(
                    "The permissions of {name}: {}",
                    self.sessions.builders[&minion].privileges.permissions
                )
            }
        };
        self.players.tell(sender, Tone::Plain, &answer);
        Ok(())
    }
}
