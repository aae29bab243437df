//! Clicks with a wand, a brush or another tool.

use super::Builder;
use crate::game::Game;
use crate::player::{Player, PlayerId};
use crate::sender::Sender;
use chunkwright_builder::{Body, Button, Deed};
use chunkwright_protocol::{Action, Hand, Item, Play};

/// While this many commands wait, a brush does nothing, so that it ends soon after its button is
/// let go.
const BACKLOG: usize = 4;

impl Game {
    /// Deals with a click if the item in the main hand is bound, and says whether it did.
    pub(crate) fn click_with_wand(&mut self, id: PlayerId, play: &Play) -> bool {
        // A right click that changes nothing comes again for the other hand, and as a use of each
        // item. Those must not build either.
        let (button, hand, cells, sequence) = match *play {
            Play::Action { action: Action::StartDigging, pos, sequence, .. } => {
                (Button::Left, Hand::Main, vec![pos], Some(sequence))
            }
            Play::Swing(hand) => (Button::Left, hand, Vec::new(), None),
            Play::UseOn(click) => {
                let cells = vec![click.pos, click.pos.step(click.face)];
                (Button::Right, click.hand, cells, Some(click.sequence))
            }
            Play::Use { hand, sequence, .. } => (Button::Right, hand, Vec::new(), Some(sequence)),
            _ => return false,
        };
        let builder = Builder::Player(id);
        let (Some(player), Some(desk)) =
            (self.players.get_mut(&id), self.sessions.desks.get_mut(&builder))
        else {
            return false;
        };
        let (clicked, item) = (cells.first().copied(), player.inventory.held().map(Item::id));
        let (bindings, pos) = (&desk.queue.snapshot().bindings, clicked.unwrap_or_default());
        let Some(deed) = item.and_then(|it| bindings.deed(&desk.standing, (it, button), pos))
        else {
            return false;
        };
        // A use or a swing is a click into the air, unless it only trails one on a block: a use
        // does so once, and swings for as long as the button is down.
        let from = Some(player.location);
        let is_echo = match *play {
            _ if hand == Hand::Off => true,
            Play::Swing(_) => desk.clicked_from == from,
            Play::Use { look, .. } => {
                // It is newer than that of the last move.
                player.location.look = look;
                desk.clicked_from.take() == from
            }
            _ => {
                desk.clicked_from = from;
                false
            }
        };
        let invocation = match deed {
            Deed::Touch(it) => clicked.is_some_and(|pos| player.reaches(pos)).then_some(it),
            Deed::Aim(it) => (desk.queue.waiting() < BACKLOG).then_some(it),
        };
        if let Play::Use { .. } = play {
            // The client may have put the wand on, or filled it with water.
            player.inventory.send(&mut player.packets);
        }
        sequence.inspect(|&sequence| self.pass_over(id, &cells, sequence));
        if invocation.is_some() && !is_echo {
            self.submit(&builder, Sender::Player(id), invocation);
        }
        // Others still see the arm swing.
        sequence.is_some()
    }
}

pub(super) fn body_of(player: &Player) -> Body {
    let inventory = &player.inventory;
    Body {
        block: player.block(),
        eyes: player.eyes(),
        held: inventory.held().map(|item| item.id().to_owned()),
        held_blocks: [Hand::Main, Hand::Off].map(|hand| inventory.in_hand(hand)?.block()),
        may_fly: player.abilities.may_fly,
    }
}
