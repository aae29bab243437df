//! Building by hand.
//!
//! A client shows what it expects of a click at once, and keeps to that until the click's sequence
//! number is acknowledged. So every click, a refused one too, is answered with the true blocks and
//! then the acknowledgement, in the order of the clicks. A block entity follows the acknowledgement:
//! a client drops it with a block that it expects to break, and restores only the block.

mod actions;
mod blocks;
mod books;
mod clicks;
mod context;
mod debug_stick;
mod decorations;
mod holders;
mod items;
mod notices;
mod queue;
mod rules;
mod sandboxes;
mod signs;
mod sounds;
mod stacks;
mod windows;

pub(crate) use actions::Actions;
pub(crate) use clicks::ignore_click;
pub(crate) use queue::Building;
pub(crate) use windows::{menu_of, refresh_windows, stow_pointer};

use crate::player::{Player, PlayerId};
use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::{Action, Color, GameMode, Hand, Item, Play, Pose, Text};
use decorations::Gesture;

pub(crate) const BUILD: &str = "chunkwright.build";
/// What stands for the command in the job of a click.
pub(crate) const BY_HAND: &str = "by hand";

/// Handles a click without a wand, or a packet about a window, a sign or a book.
pub(crate) fn handle(actions: &mut Actions<'_>, id: PlayerId, play: Play) {
    use Action::{CancelDigging, FinishDigging, StartDigging, TurnDigging};
    let Some(player) = actions.players.get_mut(&id) else { return };
    match play {
        Play::Action { action: StartDigging, pos, sequence, .. } => {
            blocks::dig(actions, id, pos, sequence);
        }
        Play::Action {
            action: TurnDigging | CancelDigging | FinishDigging, pos, sequence, ..
        } => {
            clicks::ignore_click(actions, id, &[pos], sequence);
        }
        Play::Action { action, .. } => player.inventory.press(action, &mut player.packets),
        Play::UseOn(click) => blocks::use_on(actions, id, click),
        Play::Use { hand, look, sequence } => blocks::use_item(actions, id, hand, look, sequence),
        Play::Pick(pos) => blocks::pick(actions, id, pos),
        Play::Sign { pos, is_front, lines } => signs::write_sign(actions, id, pos, is_front, lines),
        Play::Click(click) => windows::click_in_window(actions, id, click),
        Play::Close(window) => windows::leave_window(actions, id, window),
        Play::Attack(entity) => decorations::click(actions, id, entity, Gesture::Hit),
        Play::Interact { entity, hand: Hand::Main, point, is_sneaking } => {
            decorations::click(actions, id, entity, Gesture::Use { height: point[1], is_sneaking });
        }
        Play::PickEntity(entity) => decorations::pick(actions, id, entity),
        Play::Book { slot, pages, title } => books::write(player, slot, pages, title),
        Play::Button { window, button } => books::press_lectern_button(actions, id, window, button),
        _ => {}
    }
}

impl Player {
    /// Switches to adventure mode if the player may not build, and back to creative mode once they
    /// may. Says whether the mode has changed.
    pub(crate) fn apply_build_permission(&mut self) -> bool {
        let mode = match self.permissions.allows(BUILD) {
            false if self.mode == GameMode::Creative => GameMode::Adventure,
            true if self.is_visitor => GameMode::Creative,
            _ => return false,
        };
        self.set_mode(mode);
        self.is_visitor = mode == GameMode::Adventure;
        true
    }

    fn may_build(&self) -> bool {
        self.mode == GameMode::Creative && self.permissions.allows(BUILD)
    }

    /// Whether the player may build, and is near enough to do so at `pos`.
    fn may_touch(&self, pos: BlockPos) -> bool {
        self.may_build() && self.reaches(pos)
    }

    /// Whether the player is near enough to click on a block.
    pub(crate) fn reaches(&self, pos: BlockPos) -> bool {
        let gaps = pos.to_array().map(f64::from).into_iter().zip(self.eyes());
        let squares = gaps.map(|(low, eyes)| (eyes.clamp(low, low + 1.0) - eyes).powi(2));
        squares.sum::<f64>().sqrt() <= rules::REACH
    }

    pub(crate) fn eyes(&self) -> [f64; 3] {
        let [x, y, z] = self.location.position;
        let height = match self.pose() {
            Pose::Standing => 1.62,
            Pose::Crouching => 1.27,
            Pose::Gliding => 0.4,
        };
        [x, y + height, z]
    }

    /// The low and the high corner of the player's bounding box.
    pub(crate) fn body(&self) -> [[f64; 3]; 2] {
        let ([x, y, z], half) = (self.location.position, 0.3);
        let height = match self.pose() {
            Pose::Standing => 1.8,
            Pose::Crouching => 1.5,
            Pose::Gliding => 0.6,
        };
        [[x - half, y, z - half], [x + half, y + height, z + half]]
    }

    fn refuse(&mut self, refusal: &Refusal) {
        self.packets.chat(&Text::new(&refusal.to_string()).color(Color::Red));
    }
}

/// Why something that a player did by hand has changed nothing.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("This part of the world was saved by Minecraft {version}, which cannot hold {what}.")]
    Unsupported { version: DataVersion, what: String },
    #[error("This {0} has data that cannot be carried over, so it stays where it is.")]
    Immovable(String),
    #[error(
        "That place is part of a sandbox or a preview. `//sandbox enter` has you build in a sandbox, and `/co cancel` ends a preview."
    )]
    Sandboxed,
    #[error("You can no longer edit the sandbox that you entered. `//sandbox exit` leaves it.")]
    SandboxLost,
    #[error("Containers are not opened from a sandbox. `//sandbox exit` leaves it.")]
    ContainerInSandbox,
    #[error("Clicks came faster than they could be made, and the last were left out.")]
    Overrun,
    #[error("This would reach outside your zones.{}", .way_round.map(|it| format!(" {it}.")).unwrap_or_default())]
    OutsideZones { way_round: Option<&'static str> },
    #[error("Nothing was changed: {0}")]
    Failed(String),
}

impl Refusal {
    fn unsupported_data(version: DataVersion, item: &Item) -> Self {
        Self::Unsupported { version, what: format!("all data of this {}", item.id()) }
    }
}

impl From<chunkwright_edit::Error> for Refusal {
    fn from(cause: chunkwright_edit::Error) -> Self {
        match cause {
            chunkwright_edit::Error::OutsideZones => Self::OutsideZones { way_round: None },
            cause => Self::Failed(cause.to_string()),
        }
    }
}
