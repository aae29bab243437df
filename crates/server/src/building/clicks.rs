//! Running a click off the game thread, and showing what came of it.

use super::context::BuildContext;
use super::windows::{Container, Contents, menu_of};
use super::{Actions, Refusal, books, notices, signs, windows};
use crate::inventory::is_plain;
use crate::player::PlayerId;
use crate::sessions::moulds;
use chunkwright_blocks::BlockState;
use chunkwright_builder::Activity;
use chunkwright_geom::BlockPos;
use chunkwright_protocol::{Hand, Item, SoundSource, Text, Version};

/// Stands for the number of a click that has none, such as one on an entity.
pub(super) const NO_SEQUENCE: i32 = -1;

/// The result of a click.
#[derive(Debug, Default)]
pub(super) struct Effect {
    pub(super) changed: Vec<BlockPos>,
    /// Those of them that were broken or placed, and did not only turn, open or join.
    pub(super) built: Vec<BlockPos>,
    pub(super) follow_up: Option<FollowUp>,
    /// The items that it has taken out of the world.
    pub(super) taken: Vec<Item>,
    /// The hand of a right click that did something.
    pub(super) swing: Option<Hand>,
}

impl Effect {
    /// A click that has changed no block.
    pub(super) fn only(follow_up: FollowUp) -> Self {
        Self { follow_up: Some(follow_up), ..Self::default() }
    }

    pub(super) fn by_hand(self, hand: Hand) -> Self {
        let did_something = !self.changed.is_empty() || self.follow_up.is_some();
        Self { swing: did_something.then_some(hand), ..self }
    }
}

#[derive(Debug)]
pub(super) enum FollowUp {
    BreakParticles(BlockPos, BlockState),
    /// What the others hear. The client of the one who clicked has played it already.
    Sound(BlockPos, String),
    /// The editor opens for a sign's front, or its back.
    Sign(BlockPos, bool),
    Window(Container, Contents),
    /// A lectern's window opens, on its book at this page.
    Lectern(BlockPos, Item, i16),
    /// A line above the hotbar.
    Status(String),
    /// The block, item or entity of this name does something in the game, but not here.
    NoEffect(String),
}

/// Answers a click that changes nothing. The client may have expected a change in `cells`.
pub(crate) fn ignore_click(
    actions: &mut Actions<'_>,
    id: PlayerId,
    cells: &[BlockPos],
    sequence: i32,
) {
    queue_click(actions, id, cells, sequence, |_| Ok(Effect::default()));
}

/// Queues a click. When it has run, the client gets the real blocks and the acknowledgement.
pub(super) fn queue_click(
    actions: &mut Actions<'_>,
    id: PlayerId,
    cells: &[BlockPos],
    sequence: i32,
    work: impl FnOnce(&BuildContext) -> Result<Effect, Refusal> + Send + 'static,
) {
    let Some(player) = actions.players.get(&id) else { return };
    let context = BuildContext::of(player, actions);
    let mut cells = Vec::from_iter(cells.iter().copied().filter(|it| player.view.has(it.chunk())));
    let reached = cells.iter().filter(|&&pos| player.reaches(pos));
    actions.building.of(id).note_if_overrun(reached);
    let work = move || {
        let effect = work(&context);
        cells.extend(effect.iter().flat_map(|effect| &effect.changed));
        cells.sort();
        cells.dedup();
        let real_blocks = context.read(|blocks| {
            Vec::from_iter(cells.iter().filter_map(|&pos| Some((pos, blocks.get(pos)?))))
        });
        (context, effect, real_blocks.unwrap_or_default())
    };
    actions.enqueue(id, sequence.max(0), move |actions| {
        let start = actions.streamer.generation();
        actions.run_off_thread(id, work, move |actions, (context, effect, real_blocks)| {
            let built = effect.iter().flat_map(|effect| effect.built.iter().copied());
            moulds::record(
                actions.sessions,
                actions.players,
                id,
                Activity::Interacting,
                &context.dimension,
                built,
            );
            // The creative menu has the plain ones, and a sandbox takes nothing out of the world.
            // The player may have left by now.
            let is_real = matches!(context.entered(), Ok(None));
            let taken = Vec::from_iter(
                effect
                    .iter()
                    .flat_map(|it| &it.taken)
                    .filter(|it| is_real && !is_plain(it))
                    .cloned(),
            );
            if let Some(uuid) =
                actions.building.uuid_of(id, actions.players).filter(|_| !taken.is_empty())
            {
                actions
                    .player_store
                    .change_inventory(uuid, actions.players, |it| it.spare.extend(taken));
                actions.player_store.save(uuid, actions.players, actions.building, actions.saver);
            }
            let Some(player) = actions.players.get_mut(&id) else { return };
            let since = if player.view.sandboxes == context.sandboxes { start } else { 0 };
            actions.streamer.resend_if_newer(
                &context.dimension,
                real_blocks.iter().map(|it| it.0),
                since,
            );
            let is_there = player.dimension == context.dimension;
            for &(pos, state) in real_blocks.iter().filter(|_| is_there) {
                let fake = actions.streamer.fake_block_at(player, pos);
                player.packets.block(pos, fake.unwrap_or(state));
                if shows_block_entity(state) {
                    actions.streamer.resend(&context.dimension, pos);
                }
            }
            if sequence != NO_SEQUENCE {
                player.packets.acknowledge(sequence);
            }
            // Older clients report this swing themselves.
            let is_silent = player.packets.version() >= Version::V26_3;
            let swing = effect.as_ref().ok().and_then(|it| it.swing).filter(|_| is_silent);
            match effect {
                Ok(Effect { follow_up: Some(follow_up), .. }) if is_there => {
                    run_follow_up(actions, id, context, follow_up);
                }
                Ok(_) => {}
                Err(refusal) => player.refuse(&refusal),
            }
            if let Some(hand) = swing {
                actions.players.show_swing(id, hand);
            }
        });
    });
}

fn run_follow_up(
    actions: &mut Actions<'_>,
    id: PlayerId,
    context: BuildContext,
    follow_up: FollowUp,
) {
    match follow_up {
        FollowUp::BreakParticles(pos, state) => {
            let others =
                actions.players.viewers_of(&context.dimension, pos).filter(|it| it.id != id);
            others.for_each(|other| other.packets.block_broken(pos, state));
        }
        FollowUp::Sound(pos, name) => {
            let middle = pos.to_array().map(|it| f64::from(it) + 0.5);
            let others =
                actions.players.viewers_of(&context.dimension, pos).filter(|it| it.id != id);
            others.for_each(|it| it.packets.sound(&name, SoundSource::Blocks, middle, 0.9));
        }
        FollowUp::Sign(pos, is_front) => signs::open_sign(actions, id, context, pos, is_front),
        FollowUp::Lectern(pos, book, page) => books::open_lectern(actions, id, pos, &book, page),
        FollowUp::Status(text) => actions
            .players
            .get_mut(&id)
            .into_iter()
            .for_each(|it| it.packets.action_bar(&Text::new(&text))),
        FollowUp::NoEffect(name) => notices::tell_once(actions, id, name),
        FollowUp::Window(container, contents) => {
            windows::open_window(actions, id, context, container, contents);
        }
    }
}

/// Whether a client draws a block from its block entity. It draws nothing of a container's.
fn shows_block_entity(state: BlockState) -> bool {
    state.has_block_entity() && menu_of(state).is_none()
}
