//! Clicks with a wand, a brush or another tool.

use super::builder_state::BuilderState;
use crate::player::Player;
use chunkwright_builder::{Body, Button, ClickAction, Invocation, Registry};
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_protocol::{Action, Hand, Item, Play, UseOn};

/// While this many commands wait, a brush does nothing, so that it ends soon after its button is
/// let go.
const BACKLOG: usize = 4;

/// A click with a bound item.
pub(crate) struct WandClick {
    /// The blocks in which the client may expect a change.
    pub(crate) cells: Vec<BlockPos>,
    /// The number to acknowledge. A swing has none, nor has a click on an entity.
    pub(crate) sequence: Option<i32>,
    /// The command to run, if any.
    pub(crate) invocation: Option<Invocation>,
}

/// `None` unless `play` is a click, and the item in the main hand is bound or the inspector is on.
pub(super) fn click(
    player: &mut Player,
    state: &mut BuilderState,
    play: &Play,
    registry: Registry,
) -> Option<WandClick> {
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
        Play::Attack(entity) | Play::Interact { entity, .. } => {
            (Button::Left, Hand::Main, vec![player.view.entity(entity)?.block], None)
        }
        _ => return None,
    };
    let (clicked, item) = (cells.first().copied(), player.inventory.held().map(Item::id));
    let (bindings, pos) = (&state.queue.snapshot().bindings, clicked.unwrap_or_default());
    let face = match *play {
        Play::Action { face, .. } | Play::UseOn(UseOn { face, .. }) => face,
        _ => Direction::Up,
    };
    let action = bindings.action(registry, &state.privileges, (item, button), (pos, face))?;
    // A use or a swing is a click into the air, unless the client sent it as part of a click on a
    // block. Such a click is followed by one use, or by swings for as long as the button is down.
    let from = Some(player.location);
    let is_echo = match *play {
        _ if hand == Hand::Off => true,
        Play::Swing(_) => state.clicked_from == from,
        Play::Use { look, .. } => {
            // This look is newer than that of the last move.
            player.location.look = look;
            state.clicked_from.take() == from
        }
        _ => {
            state.clicked_from = from;
            false
        }
    };
    let invocation = match action {
        ClickAction::Touch(it) => clicked.is_some_and(|pos| player.reaches(pos)).then_some(it),
        ClickAction::Aim(it) => (state.queue.waiting() < BACKLOG).then_some(it),
    };
    if let Play::Use { .. } = play {
        // The client may have put the wand on, or filled it with water.
        player.inventory.send(&mut player.packets);
    }
    Some(WandClick { cells, sequence, invocation: invocation.filter(|_| !is_echo) })
}

pub(super) fn body_of(player: &Player) -> Body {
    let inventory = &player.inventory;
    Body {
        block: player.block(),
        feet: player.location.position,
        eyes: player.eyes(),
        held: inventory.held().map(|item| item.id().to_owned()),
        held_blocks: [Hand::Main, Hand::Off].map(|hand| inventory.in_hand(hand)?.block()),
        may_fly: player.abilities.may_fly,
    }
}
