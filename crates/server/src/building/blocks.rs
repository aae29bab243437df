//! Clicks on blocks: breaking, placing, using and picking.

use super::rules::{self, Aim, Plan};
use super::windows::{Container, Contents, menu_of};
use super::workplace::{Blocks, Changes, Workplace};
use super::{Refusal, signs, sounds};
use crate::game::Game;
use crate::player::{Player, PlayerId};
use crate::sessions::{moulds, sandboxes};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_builder::Activity;
use chunkwright_convert::{Converter, Losses};
use chunkwright_edit::Sandbox;
use chunkwright_geom::{BlockPos, Direction};
use chunkwright_nbt::{Compound, List, Value};
use chunkwright_protocol::{GameMode, Hand, Item, Look, SoundSource, UseOn, Version};

/// The components of an item that its block keeps, each with its key in the block entity.
const KEPT: [(&str, &str); 3] =
    [("banner_patterns", "patterns"), ("profile", "profile"), ("custom_name", "CustomName")];

/// What came of a click.
#[derive(Debug, Default)]
struct Effect {
    changed: Vec<BlockPos>,
    /// Those of them that were broken or placed, and did not only turn, open or join.
    built: Vec<BlockPos>,
    sequel: Option<Sequel>,
    /// The hand of a right click that did something.
    swing: Option<Hand>,
}

impl Effect {
    fn by_hand(self, hand: Hand) -> Self {
        let did_something = !self.changed.is_empty() || self.sequel.is_some();
        Self { swing: did_something.then_some(hand), ..self }
    }
}

#[derive(Debug)]
enum Sequel {
    Crumbs(BlockPos, BlockState),
    /// What the others hear. The client of the one who clicked has played it already.
    Sound(BlockPos, String),
    /// The editor opens for a sign's front, or its back.
    Sign(BlockPos, bool),
    Window(Container, Contents),
}

/// A right click on a block, with all that it depends on as it was then.
struct RightClick {
    aim: Aim,
    item: Option<Item>,
    /// Whether the block gets the click before the item does.
    may_operate: bool,
    eyes: [f64; 3],
    /// The room that the players nearby take up.
    bodies: Vec<[[f64; 3]; 2]>,
}

impl Game {
    /// Answers a click that changes nothing. The client may have expected a change in `cells`.
    pub(crate) fn pass_over(&mut self, id: PlayerId, cells: &[BlockPos], sequence: i32) {
        self.answer(id, cells, sequence, |_| Ok(Effect::default()));
    }

    pub(super) fn dig(&mut self, id: PlayerId, pos: BlockPos, sequence: i32) {
        let (may_touch, breakable) = (self.toucher(id, pos).is_some(), self.breakable_at(id, pos));
        self.answer(id, &[pos], sequence, move |workplace| {
            if let Some(sandbox) = workplace.sandbox_at(pos)?.filter(|it| breakable.contains(it)) {
                return workplace.break_in(sandbox, pos).map(|()| Effect::default());
            }
            if !may_touch {
                return Ok(Effect::default());
            }
            workplace.change(pos, |blocks, changes| {
                let mut effect = follow(blocks, changes, |plan| {
                    plan.remove(pos);
                    Some(pos)
                });
                let broken = blocks.get(pos).filter(|_| !effect.changed.is_empty());
                effect.sequel = broken.map(|state| Sequel::Crumbs(pos, state));
                Ok(effect)
            })
        });
    }

    pub(super) fn use_on(&mut self, id: PlayerId, click: UseOn) {
        let UseOn { hand, pos, face, cursor, sequence } = click;
        let cells = [pos, pos.step(face)];
        let Some(player) = self.toucher(id, pos) else {
            return self.pass_over(id, &cells, sequence);
        };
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
            bodies: self.players.values().filter(is_there).map(Player::body).collect(),
        };
        self.answer(id, &cells, sequence, move |workplace| {
            workplace
                .change(pos, |blocks, changes| Ok(click.decide(blocks, changes)?.by_hand(hand)))
        });
    }

    pub(super) fn use_item(&mut self, id: PlayerId, hand: Hand, look: Look, sequence: i32) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let item = player.inventory.in_hand(hand).map(|item| bare(item).to_owned());
        // The client may have put on what it holds, or filled a bucket.
        player.inventory.send(&mut player.packets);
        let Some(item) = item.filter(|item| player.may_build() && Plan::is_aimed_by_look(item))
        else {
            return self.pass_over(id, &[], sequence);
        };
        let (eyes, is_sneaking) = (player.eyes(), player.appearance.is_sneaking);
        self.answer(id, &[], sequence, move |workplace| {
            workplace.change(BlockPos::containing(eyes), |blocks, changes| {
                let effect =
                    follow(blocks, changes, |plan| plan.use_item(&item, eyes, look, is_sneaking));
                Ok(effect.by_hand(hand))
            })
        });
    }

    pub(super) fn pick(&mut self, id: PlayerId, pos: BlockPos) {
        let Some(player) = self.toucher(id, pos) else { return };
        let workplace = Workplace::of(player, self);
        let look = move || workplace.read(|blocks| picked(blocks, pos)).ok().flatten();
        self.enqueue(id, 0, move |game| {
            game.away(id, look, move |game, item| {
                if let Some((player, item)) = game.players.get_mut(&id).zip(item) {
                    player.inventory.pick(item);
                    player.inventory.send_with_hand(&mut player.packets);
                }
            });
        });
    }

    /// The player, if they may touch a block. A click on a cover is not meant for what it hides.
    fn toucher(&self, id: PlayerId, pos: BlockPos) -> Option<&Player> {
        let player = self.players.get(&id).filter(|player| player.may_touch(pos))?;
        self.scenery.cover_at(&player.dimension, pos).is_none().then_some(player)
    }

    /// The sandboxes in which a player could break the block at `pos`.
    fn breakable_at(&self, id: PlayerId, pos: BlockPos) -> Vec<Sandbox> {
        let can_hit = |it: &&Player| {
            let is_covered = self.scenery.cover_at(&it.dimension, pos).is_some();
            it.mode != GameMode::Spectator && it.reaches(pos) && !is_covered
        };
        let player = self.players.get(&id).filter(can_hit);
        player
            .into_iter()
            .flat_map(|it| sandboxes::breakable_by(&self.sessions, it))
            .cloned()
            .collect()
    }

    /// Runs a click in its turn, and answers it.
    fn answer(
        &mut self,
        id: PlayerId,
        cells: &[BlockPos],
        sequence: i32,
        work: impl FnOnce(&Workplace) -> Result<Effect, Refusal> + Send + 'static,
    ) {
        let Some(player) = self.players.get(&id) else { return };
        let workplace = Workplace::of(player, self);
        let mut cells =
            Vec::from_iter(cells.iter().copied().filter(|it| player.sight.has(it.chunk())));
        let reached = cells.iter().filter(|&&pos| player.reaches(pos));
        self.building.of(id).note_if_overrun(reached);
        let work = move || {
            let effect = work(&workplace);
            cells.extend(effect.iter().flat_map(|effect| &effect.changed));
            cells.sort();
            cells.dedup();
            let truth = workplace.read(|blocks| {
                Vec::from_iter(cells.iter().filter_map(|&pos| Some((pos, blocks.get(pos)?))))
            });
            (workplace, effect, truth.unwrap_or_default())
        };
        self.enqueue(id, sequence, move |game| {
            let start = game.scenery.pictures();
            game.away(id, work, move |game, (workplace, effect, truth)| {
                let built = effect.iter().flat_map(|effect| effect.built.iter().copied());
                let (sessions, players) = (&game.sessions, &mut game.players);
                moulds::record(
                    sessions,
                    players,
                    id,
                    Activity::Interacting,
                    &workplace.dimension,
                    built,
                );
                let Some(player) = game.players.get_mut(&id) else { return };
                let since = if player.sight.sandboxes == workplace.sandboxes { start } else { 0 };
                game.scenery.repeat(&workplace.dimension, truth.iter().map(|it| it.0), since);
                let is_there = player.dimension == workplace.dimension;
                for &(pos, state) in truth.iter().filter(|_| is_there) {
                    let cover = game.scenery.cover_at(&workplace.dimension, pos);
                    player.packets.block(pos, cover.unwrap_or(state));
                    if shows_block_entity(state) {
                        game.scenery.resend(&workplace.dimension, pos);
                    }
                }
                player.packets.acknowledge(sequence);
                // Older clients report this swing themselves.
                let is_silent = player.packets.version() >= Version::V26_3;
                let swing = effect.as_ref().ok().and_then(|it| it.swing).filter(|_| is_silent);
                match effect {
                    Ok(Effect { sequel: Some(sequel), .. }) if is_there => {
                        game.carry_on(id, workplace, sequel);
                    }
                    Ok(_) => {}
                    Err(refusal) => player.refuse(&refusal),
                }
                if let Some(hand) = swing {
                    game.players.show_swing(id, hand);
                }
            });
        });
    }

    fn carry_on(&mut self, id: PlayerId, workplace: Workplace, sequel: Sequel) {
        match sequel {
            Sequel::Crumbs(pos, state) => {
                let others =
                    self.players.viewers_of(&workplace.dimension, pos).filter(|it| it.id != id);
                others.for_each(|other| other.packets.block_broken(pos, state));
            }
            Sequel::Sound(pos, name) => {
                let middle = pos.to_array().map(|it| f64::from(it) + 0.5);
                let others =
                    self.players.viewers_of(&workplace.dimension, pos).filter(|it| it.id != id);
                others.for_each(|it| it.packets.sound(&name, SoundSource::Blocks, middle, 0.9));
            }
            Sequel::Sign(pos, is_front) => self.open_sign(id, workplace, pos, is_front),
            Sequel::Window(container, contents) => {
                self.open_window(id, workplace, container, contents);
            }
        }
    }
}

impl RightClick {
    fn decide(&self, blocks: &Blocks<'_>, changes: &mut Changes) -> Result<Effect, Refusal> {
        let (aim, only) = (&self.aim, |sequel| Effect { sequel, ..Effect::default() });
        if self.may_operate {
            if let Some(container) = Container::at(blocks, aim.pos) {
                let contents = container.read(blocks)?;
                changes.opened = Some(aim.pos);
                return Ok(only(Some(Sequel::Window(container, contents))));
            }
            if blocks.get(aim.pos).is_some_and(|state| self.is_for_sign(state)) {
                let side = signs::side_to_write(blocks, aim.pos, self.eyes);
                changes.opened = side.map(|_| aim.pos);
                return Ok(only(side.map(|is_front| Sequel::Sign(aim.pos, is_front))));
            }
        }
        let mut placed = None;
        let mut effect = follow(blocks, changes, |plan| {
            if self.may_operate && plan.operate(aim) {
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
            effect.sequel = Some(match rules::is(state, "all_signs") {
                true => Sequel::Sign(pos, true),
                false => Sequel::Sound(pos, sounds::of_placing(state)),
            });
        } else {
            effect.built.clear();
            let worked = changes.blocks.get(&aim.pos).copied().and_then(sounds::of_working);
            effect.sequel = worked.map(|name| Sequel::Sound(aim.pos, name));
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

/// Takes over the plan that `rule` draws up, unless it gives `None`.
fn follow(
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

/// Whether a client draws a block from its block entity. It draws nothing of a container's.
fn shows_block_entity(state: BlockState) -> bool {
    DataVersion::NEWEST.release().block_entity(state).is_some() && menu_of(state).is_none()
}

fn bare(item: &Item) -> &str {
    item.id().strip_prefix("minecraft:").unwrap_or_default()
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

/// The block with the properties that the item states, as a light block's item does.
fn as_stated(state: BlockState, item: &Item) -> BlockState {
    let stated = item.component("block_state").and_then(Value::as_compound);
    stated.into_iter().flat_map(Compound::iter).fold(state, |state, (key, value)| {
        rules::with(state, [(&*key.to_str(), &*value.as_str().unwrap_or_default())])
    })
}

/// The block entity that an item gives its block: a banner's patterns, a shulker box's contents.
fn kept(item: &Item, state: BlockState, version: DataVersion) -> Result<Option<Compound>, Refusal> {
    let values = KEPT.iter().filter_map(|&(name, key)| Some((key, item.component(name)?.clone())));
    let mut data = Compound::from_iter(values);
    if let Some(slots) = item.component("container").and_then(Value::as_list) {
        let stacks = slots.compounds().filter_map(|slot| {
            let mut stack = slot.compound("item")?.clone();
            stack.insert("Slot", i8::try_from(slot.int("slot")?).ok()?);
            Some(stack)
        });
        data.insert("Items", List::from_iter(stacks));
    }
    if data.is_empty() || version.release().block_entity(state).is_none() {
        return Ok(None);
    }
    let mut losses = Losses::default();
    let data = Converter::new(DataVersion::NEWEST, version).block_entity(state, data, &mut losses);
    if losses.is_empty() { Ok(data) } else { Err(Refusal::lacking_data(version, item)) }
}

fn picked(blocks: &Blocks<'_>, pos: BlockPos) -> Option<Item> {
    let state = blocks.get(pos)?;
    let converter = Converter::new(blocks.version(pos)?, DataVersion::NEWEST);
    let data = converter.block_entity(state, blocks.data(pos), &mut Losses::default());
    let values = KEPT.iter().filter_map(|&(name, key)| Some((name, data.as_ref()?.get(key)?)));
    Some(values.fold(Item::picked(state.kind())?, |item, (name, it)| item.with(name, it.clone())))
}
