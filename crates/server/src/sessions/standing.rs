//! Keeping each session's standing in step with the config and the operators.

use super::Builder;
use super::desk::Desk;
use crate::game::Game;
use crate::player::{Player, PlayerId};
use crate::sender::{Sender, Tone};
use chunkwright_builder::{Mode, Standing, commands};

const EXPLICIT: &str = "chunkwright.session.explicit";
const MINION: &str = "chunkwright.session.minion";

impl Game {
    /// Has every change to the operators or the config take hold, in open sessions too.
    pub(crate) fn review_players(&mut self) {
        Vec::from_iter(self.players.keys().copied()).into_iter().for_each(|id| self.review(id));
    }

    /// Reads the config again. One that cannot be read changes nothing.
    pub(super) fn reload(&self, sender: Sender) {
        let (editor, read_config) = (self.editor.clone(), self.sessions.read_config);
        let read = move || read_config(&editor);
        self.mailbox.offload_guarded(read, move |game, config| match config {
            Ok(config) => {
                game.sessions.config = config;
                game.review_players();
                let text = "Reloaded the [sessions] and [zones] tables of the config.";
                game.tell(&sender, Tone::Plain, text);
            }
            Err(error) => game.refuse(&sender, &error),
        });
    }

    /// Gives a player, and their minions, the standing that is due to them now.
    pub(super) fn review(&mut self, id: PlayerId) {
        let (Some(player), Some(desk)) = (self.players.get(&id), self.sessions.of(id)) else {
            return;
        };
        let (old, mut new) = (&desk.standing, self.given_standing(player));
        // A session that was opened under another lock has not passed this one.
        if old.mode == Mode::Explicit && new.permissions.allows(EXPLICIT) && new.lock == old.lock {
            new.mode = Mode::Explicit;
        }
        let keeps_minions = new.permissions.allows(MINION) && new.lock == old.lock;
        let is_cut_off = old.mode != Mode::Closed && new.mode == Mode::Closed;
        self.set_standing(id, new);
        if is_cut_off {
            self.tell(&Sender::Player(id), Tone::Warning, "Your builder session has been closed.");
        }
        for minion in self.minions_of(&Builder::Player(id)) {
            match keeps_minions {
                true => self.review_minion(&minion),
                false => self.dismiss(&minion, "your permissions have changed"),
            }
        }
    }

    /// The standing of a player who has not opened an explicit session.
    pub(crate) fn given_standing(&self, player: &Player) -> Standing {
        let (profile, config) = (&player.profile, &self.sessions.config);
        config.standing(&profile.name, &profile.uuid.to_string(), self.lists.is_operator(profile))
    }

    pub(super) fn set_standing(&mut self, id: PlayerId, standing: Standing) {
        if let Some(desk) = self.sessions.desks.get_mut(&Builder::Player(id))
            && let Some(player) = self.players.get_mut(&id)
        {
            player.permissions = standing.permissions.clone();
            desk.stand(standing);
        }
        if self.players.get_mut(&id).is_some_and(Player::fit_mode) {
            self.show_mode(id);
        }
        self.send_commands(id);
    }

    /// A minion has its owner's budget, and those of their permissions that it is allowed.
    pub(super) fn review_minion(&mut self, minion: &Builder) {
        let desks = &mut self.sessions.desks;
        let Some((owner, allowed)) = desks.get(minion).and_then(|it| it.owner.as_ref()) else {
            return;
        };
        let Some(mut standing) = desks.get(owner).map(|it| it.standing.clone()) else { return };
        (standing.mode, standing.permissions) =
            (Mode::Minion, allowed.within(&standing.permissions));
        desks.get_mut(minion).into_iter().for_each(|desk| desk.stand(standing.clone()));
    }
}

impl Desk {
    /// A running command may hold others, so it is cancelled when the right to any edit is lost.
    fn stand(&mut self, new: Standing) {
        let running = self.queue.running().and_then(|running| running.command);
        let mut at_stake = commands().filter(|command| command.edits()).chain(running);
        if at_stake.any(|command| self.standing.allows(command) && !new.allows(command)) {
            self.queue.cancel_running();
        }
        // This also voids a `//session start` that is on its way back from the old standing.
        if new.mode == Mode::Closed && new != self.standing {
            self.forget_session();
        }
        self.standing = new;
    }
}
