//! The parts of commands that only the server can carry out.

use super::Builder;
use super::desk::Desk;
use crate::game::Game;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, Mode, Name, Order, Permissions, Request, counted};
use chunkwright_protocol::Item;

/// How many minions a player may have at once.
const MINIONS: usize = 16;

type Result<T> = std::result::Result<T, CommandError>;

impl Game {
    pub(super) fn carry_out(
        &mut self,
        builder: &Builder,
        sender: &Sender,
        request: Request,
    ) -> Result<()> {
        let Some(desk) = self.sessions.desks.get(builder) else { return Ok(()) };
        let answer = match (request, builder) {
            (Request::Service(service), _) => return self.serve(sender, service),
            (Request::Status, _) => desk.status(),
            (Request::Open, &Builder::Player(id)) => {
                let mut standing = desk.standing.clone();
                standing.mode = Mode::Explicit;
                self.set_standing(id, standing);
                "Your builder session is open.".into()
            }
            (Request::Close, &Builder::Player(id)) => {
                let mut standing = desk.standing.clone();
                standing.mode = Mode::Closed;
                self.set_standing(id, standing);
                self.review(id);
                "Your builder session is closed.".into()
            }
            (Request::Give(item), &Builder::Player(id)) => {
                if let Some(player) = self.players.get_mut(&id) {
                    player.inventory.pick(Item::new(item, 1));
                    player.inventory.send_with_hand(&mut player.packets);
                }
                return Ok(());
            }
            (Request::Fly, &Builder::Player(id)) => {
                if let Some(player) = self.players.get_mut(&id) {
                    player.abilities.is_flying = player.abilities.may_fly;
                    player.packets.abilities(player.abilities);
                }
                return Ok(());
            }
            (
                Request::Open | Request::Close | Request::Give(_) | Request::Fly,
                Builder::Minion(_),
            ) => {
                return Err(CommandError::new("that is only for players"));
            }
            (Request::Reload, _) => {
                self.reload(sender.clone());
                return Ok(());
            }
            (Request::Cancel(name), _) => {
                let target =
                    name.map_or(Ok(builder.clone()), |it| self.cancellable(builder, &it))?;
                match self.cancel(&target) {
                    0 => "There is nothing to cancel.".into(),
                    count => format!("Cancelling {}.", counted(count as u64, "command")),
                }
            }
            (Request::CreateMinion(name), _) => self.create_minion(builder, name)?,
            (Request::Sandbox(sharing), _) => self.share(builder, sharing)?,
            (Request::ListMinions, _) => self.list_minions(builder),
            (Request::Minion(name, order), _) => return self.order(builder, sender, name, order),
        };
        self.tell(sender, Tone::Plain, &answer);
        Ok(())
    }

    /// The minions that a builder commands. The console commands all.
    pub(super) fn minions_of(&self, builder: &Builder) -> Vec<Builder> {
        let is_console = *builder == Builder::console();
        let obeys = |desk: &Desk| desk.is_owned_by(builder) || (is_console && desk.owner.is_some());
        self.sessions.desks.iter().filter(|(_, it)| obeys(it)).map(|(it, _)| it.clone()).collect()
    }

    /// Closes a minion, if there is one, and tells its owner why.
    pub(super) fn dismiss(&mut self, minion: &Builder, why: &str) {
        let Some(desk) = self.sessions.desks.get(minion) else { return };
        let sender = match desk.owner {
            Some((Builder::Player(id), _)) => Sender::Player(id),
            Some((Builder::Minion(_), _)) => Sender::Console,
            None => return,
        };
        self.tell(&sender, Tone::Warning, &format!("The minion {} is closed: {why}.", desk.name));
        self.close_minion(minion);
    }

    /// Says how many of its commands that has cancelled.
    fn close_minion(&mut self, minion: &Builder) -> usize {
        let cancelled = self.cancel(minion);
        self.sessions.desks.remove(minion);
        cancelled
    }

    fn cancellable(&self, builder: &Builder, name: &Name) -> Result<Builder> {
        let found = self.sessions.desks.iter().rfind(|(_, desk)| desk.name == *name);
        let (target, desk) =
            found.ok_or_else(|| CommandError::new(format!("no builder `{name}` is here")))?;
        if target != builder && !desk.is_owned_by(builder) {
            let standing = &self.sessions.desks[builder].standing;
            standing.require("chunkwright.others.cancel", "cancelling another builder's work")?;
        }
        Ok(target.clone())
    }

    fn create_minion(&mut self, owner: &Builder, name: Name) -> Result<String> {
        let refusal = if self.sessions.desks.values().any(|desk| desk.name == name) {
            format!("a builder `{name}` is here already")
        } else if self.sessions.config.lists(name.as_str()) {
            format!("`{name}` is a player's name in the config, which no minion can have")
        } else if *owner != Builder::console() && self.minions_of(owner).len() >= MINIONS {
            format!("you have {MINIONS} minions, which is the limit")
        } else {
            let Desk { standing, place, .. } = &self.sessions.desks[owner];
            let mut desk = Desk::new(name.clone(), standing.clone(), place.clone());
            desk.owner = Some((owner.clone(), Permissions::all()));
            let (answer, minion) = (format!("Created the minion {desk}."), Builder::Minion(name));
            self.sessions.desks.insert(minion.clone(), desk);
            self.review_minion(&minion);
            return Ok(answer);
        };
        Err(CommandError::new(refusal))
    }

    fn list_minions(&self, owner: &Builder) -> String {
        let minions = self.minions_of(owner);
        let lines = minions.iter().map(|it| &self.sessions.desks[it]);
        let title = format!("You command {}.", counted(minions.len() as u64, "minion"));
        lines.fold(title, |text, desk| format!("{text}\n{desk}: {}", desk.work()))
    }

    fn order(&mut self, owner: &Builder, sender: &Sender, name: Name, order: Order) -> Result<()> {
        let (minion, is_ours) = (Builder::Minion(name.clone()), self.minions_of(owner));
        let dimension = self.sessions.desks[owner].place.dimension.clone();
        let desk = self.sessions.desks.get_mut(&minion).filter(|_| is_ours.contains(&minion));
        let desk = desk.ok_or_else(|| CommandError::new(format!("you have no minion `{name}`")))?;
        let answer = match order {
            Order::Run(invocation) => {
                self.submit(&minion, sender.clone(), Some(invocation));
                return Ok(());
            }
            Order::Close => match self.close_minion(&minion) as u64 {
                0 => format!("Closed the minion {name}."),
                count => {
                    format!("Closed the minion {name}, cancelling {}.", counted(count, "command"))
                }
            },
            Order::Go(position, [yaw, pitch]) => {
                let place = &mut desk.place;
                (place.dimension, place.position) = (dimension, position);
                (place.yaw, place.pitch) = (yaw.unwrap_or(place.yaw), pitch.unwrap_or(place.pitch));
                format!("Moved the minion {desk}.")
            }
            Order::Permit(node) => {
                desk.owner.iter_mut().for_each(|(_, allowed)| allowed.add(node.clone()));
                self.review_minion(&minion);
                format!(
                    "The permissions of {name}: {}",
                    self.sessions.desks[&minion].standing.permissions
                )
            }
        };
        self.tell(sender, Tone::Plain, &answer);
        Ok(())
    }
}
