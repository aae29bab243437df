//! Clicks on blocks: breaking, placing, using and picking.

use super::clicks::{Effect, FollowUp, ignore_click, queue_click};
use super::context::{Blocks, BuildContext, Changes};
use super::items::{as_stated, bare, kept, picked};
use super::rules::{self, Aim, Plan};
use super::windows::Container;
use super::{Actions, Refusal, debug_stick, decorations, holders, notices, signs, sounds};
use crate::player::{Player, PlayerId};
use crate::sessions::sandboxes;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_edit::Sandbox;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_protocol::{GameMode, Hand, Item, Look, UseOn};

/// A right click on a block, with all that it depends on as it was then.
struct RightClick {
    aim: Aim,
    item: Option<Item>,
    /// Whether the block gets the click before the item does.
    may_operate: bool,
    eyes: [f64; 3],
    /// The bounding boxes of the players in the dimension.
    bodies: Vec<[[f64; 3]; 2]>,
}

pub(super) fn dig(actions: &mut Actions<'_>, id: PlayerId, pos: BlockPos, sequence: i32) {
    if player_if_may_touch(actions, id, pos).is_some_and(|it| debug_stick::is_in(it, Hand::Main)) {
        return debug_stick::select(actions, id, pos, sequence);
    }
    let (may_touch, breakable) =
        (player_if_may_touch(actions, id, pos).is_some(), breakable_at(actions, id, pos));
    queue_click(actions, id, &[pos], sequence, move |context| {
        if let Some(sandbox) = context.sandbox_at(pos)?.filter(|it| breakable.contains(it)) {
            return context.break_in(sandbox, pos).map(|()| Effect::default());
        }
        if !may_touch {
            return Ok(Effect::default());
        }
        context.change(pos, |blocks, changes| {
            let mut effect = apply_rule(blocks, changes, |plan| {
                plan.remove(pos);
                Some(pos)
            });
            let broken = blocks.get(pos).filter(|_| !effect.changed.is_empty());
            effect.follow_up = broken.map(|state| FollowUp::BreakParticles(pos, state));
            Ok(effect)
        })
    });
}

pub(super) fn use_on(actions: &mut Actions<'_>, id: PlayerId, click: UseOn) {
    let UseOn { hand, pos, face, cursor, sequence } = click;
    let cells = [pos, pos.step(face)];
    let Some(player) = player_if_may_touch(actions, id, pos) else {
        return ignore_click(actions, id, &cells, sequence);
    };
    if debug_stick::is_in(player, hand) {
        return debug_stick::cycle(actions, id, pos, sequence);
    }
    let is_sneaking = player.appearance.is_sneaking;
    let holds_any =
        [Hand::Main, Hand::Off].iter().any(|&it| player.inventory.in_hand(it).is_some());
    let is_there =
        |it: &&Player| it.dimension == player.dimension && it.mode != GameMode::Spectator;
    let click = RightClick {
        aim: Aim { pos, face, cursor, look: player.location.look, is_sneaking },
        item: player.inventory.in_hand(hand).cloned(),
        may_operate: hand == Hand::Main && !(is_sneaking && holds_any),
        eyes: player.eyes(),
        bodies: actions.players.values().filter(is_there).map(Player::body).collect(),
    };
    queue_click(actions, id, &cells, sequence, move |context| {
        let effect = context.change(pos, |blocks, changes| click.decide(blocks, changes))?;
        match effect.follow_up {
            Some(FollowUp::Window(..)) if context.entered()?.is_some() => {
                Err(Refusal::ContainerInSandbox)
            }
            Some(FollowUp::NoEffect(_)) => Ok(effect),
            _ => Ok(effect.by_hand(hand)),
        }
    });
}

pub(super) fn use_item(
    actions: &mut Actions<'_>,
    id: PlayerId,
    hand: Hand,
    look: Look,
    sequence: i32,
) {
    let Some(player) = actions.players.get_mut(&id) else { return };
    let item = player.inventory.in_hand(hand).map(|item| bare(item).to_owned());
    // The client may have put on what it holds, or filled a bucket.
    player.inventory.send(&mut player.packets);
    if item.as_deref() == Some("written_book") {
        player.packets.open_book(hand);
    }
    let Some(item) = item.filter(|item| player.may_build() && Plan::is_aimed_by_look(item)) else {
        return ignore_click(actions, id, &[], sequence);
    };
    let (eyes, is_sneaking) = (player.eyes(), player.appearance.is_sneaking);
    queue_click(actions, id, &[], sequence, move |context| {
        context.change(BlockPos::containing(eyes), |blocks, changes| {
            let effect =
                apply_rule(blocks, changes, |plan| plan.use_item(&item, eyes, look, is_sneaking));
            Ok(effect.by_hand(hand))
        })
    });
}

pub(super) fn pick(actions: &mut Actions<'_>, id: PlayerId, pos: BlockPos) {
    if player_if_may_touch(actions, id, pos).is_some() {
        pick_with(actions, id, move |blocks| picked(blocks, pos));
    }
}

/// Puts the item that `find` reads from the world into a player's hand.
pub(super) fn pick_with(
    actions: &mut Actions<'_>,
    id: PlayerId,
    find: impl FnOnce(&Blocks<'_>) -> Option<Item> + Send + 'static,
) {
    let Some(player) = actions.players.get(&id) else { return };
    let context = BuildContext::of(player, actions);
    let look = move || context.read(find).ok().flatten();
    actions.enqueue(id, 0, move |actions| {
        actions.run_off_thread(id, look, move |actions, item| {
            if let Some((player, item)) = actions.players.get_mut(&id).zip(item) {
                player.inventory.pick(item);
                player.inventory.send_with_hand(&mut player.packets);
            }
        });
    });
}

/// The player, if they may touch a block. A click on a fake block is not meant for the real
/// one.
fn player_if_may_touch<'a>(
    actions: &'a Actions<'_>,
    id: PlayerId,
    pos: BlockPos,
) -> Option<&'a Player> {
    let player = actions.players.get(&id).filter(|player| player.may_touch(pos))?;
    actions.streamer.fake_block_at(player, pos).is_none().then_some(player)
}

/// The sandboxes in which a player could break the block at `pos`.
fn breakable_at(actions: &Actions<'_>, id: PlayerId, pos: BlockPos) -> Vec<Sandbox> {
    let can_hit = |it: &&Player| {
        let is_fake = actions.streamer.fake_block_at(it, pos).is_some();
        it.mode != GameMode::Spectator && it.reaches(pos) && !is_fake
    };
    let player = actions.players.get(&id).filter(can_hit);
    player
        .into_iter()
        .flat_map(|it| sandboxes::breakable_by(actions.sessions, it))
        .cloned()
        .collect()
}

impl RightClick {
    fn decide(&self, blocks: &Blocks<'_>, changes: &mut Changes) -> Result<Effect, Refusal> {
        let (aim, only) = (&self.aim, |follow_up| Effect { follow_up, ..Effect::default() });
        if self.may_operate {
            if let Some(container) = Container::at(blocks, aim.pos) {
                let contents = container.read(blocks)?;
                changes.touched.push(aim.pos);
                return Ok(only(Some(FollowUp::Window(container, contents))));
            }
            if blocks.get(aim.pos).is_some_and(|state| self.is_for_sign(state)) {
                let side = signs::side_to_write(blocks, aim.pos, self.eyes);
                changes.touched.extend(side.map(|_| aim.pos));
                return Ok(only(side.map(|is_front| FollowUp::Sign(aim.pos, is_front))));
            }
            if let Some(effect) = holders::click(blocks, changes, aim, self.item.as_ref())? {
                return Ok(effect);
            }
        }
        let held = self.item.as_ref().map_or("", bare);
        if let Some(item) = self.item.as_ref().filter(|_| decorations::is_item(held)) {
            return Ok(decorations::place(blocks, changes, aim, item));
        }
        let mut placed = None;
        let mut effect = apply_rule(blocks, changes, |plan| {
            if self.may_operate
                && (plan.pot(aim.pos, self.item.as_ref().and_then(Item::block))
                    || plan.operate(aim))
                || plan.use_tool(held, aim)
            {
                return Some(aim.pos);
            }
            let item = self.item.as_ref().filter(|item| !Plan::is_aimed_by_look(bare(item)))?;
            let pos = plan.place(item.block()?, aim)?;
            let state = plan.changes.get_mut(&pos)?;
            *state = as_stated(*state, item);
            let state = *state;
            let is_free = |(&pos, &state)| !self.bodies.iter().any(|it| collides(pos, state, it));
            placed = plan.changes.iter().all(is_free).then_some((pos, state, item));
            placed.and(Some(pos))
        });
        if let Some((pos, state, item)) = placed {
            let version = blocks.version(pos).unwrap_or(DataVersion::NEWEST);
            changes.block_entities.extend(kept(item, state, version)?.map(|data| (pos, data)));
            effect.follow_up = Some(match rules::is(state, "all_signs") {
                true => FollowUp::Sign(pos, true),
                false => FollowUp::Sound(pos, sounds::of_placing(state)),
            });
        } else {
            effect.built.clear();
            let worked = changes.blocks.get(&aim.pos).copied().and_then(sounds::of_opening);
            let clicked = blocks.get(aim.pos).filter(|_| self.may_operate);
            let idle =
                || notices::without_effect(clicked, held).filter(|_| changes.blocks.is_empty());
            effect.follow_up = worked
                .map(|name| FollowUp::Sound(aim.pos, name))
                .or_else(|| idle().map(FollowUp::NoEffect));
        }
        Ok(effect)
    }

    /// Whether the click opens a sign. One hanging sign can be hung from another.
    fn is_for_sign(&self, clicked: BlockState) -> bool {
        let hangs = |state| rules::is(state, "all_hanging_signs");
        let held = self.item.as_ref().and_then(Item::block).map(|kind| kind.default_state());
        let is_chained =
            self.aim.face == Direction::Down && hangs(clicked) && held.is_some_and(hangs);
        rules::is(clicked, "all_signs") && !is_chained
    }
}

/// Copies the changes that `rule` plans into `changes`, unless it returns `None`.
fn apply_rule(
    blocks: &Blocks<'_>,
    changes: &mut Changes,
    rule: impl FnOnce(&mut Plan<'_>) -> Option<BlockPos>,
) -> Effect {
    let world = |pos| blocks.get(pos);
    let mut plan = Plan::new(&world);
    let Some(target) = rule(&mut plan) else { return Effect::default() };
    plan.settle();
    changes.blocks = plan.changes;
    let changed = Vec::from_iter(changes.blocks.keys().copied());
    let is_built = |pos: &BlockPos| {
        *pos == target || world(*pos).is_none_or(|old| old.kind() != changes.blocks[pos].kind())
    };
    Effect {
        built: changed.iter().copied().filter(is_built).collect(),
        changed,
        ..Effect::default()
    }
}

fn collides(pos: BlockPos, state: BlockState, [low, high]: &[[f64; 3]; 2]) -> bool {
    /// A player who leans on a block is not in it, whatever the rounding.
    const SLACK: f64 = 1e-5;
    // The tables have no shape for a block whose lid moves.
    let boxes =
        if rules::is(state, "shulker_boxes") { &[[0, 0, 0, 16, 16, 16]] } else { state.boxes() };
    boxes.iter().any(|sixteenths| {
        (0..3).all(|axis| {
            let edge =
                |at: usize| f64::from(pos.to_array()[axis]) + f64::from(sixteenths[at]) / 16.0;
            edge(axis) + SLACK < high[axis] && low[axis] + SLACK < edge(axis + 3)
        })
    })
}
