//! Placing, filling, turning and breaking item frames, paintings and armour stands.
//!
//! An entity is changed in the form of its own chunk's version, so all else about it stays as it is.

mod hanging;
mod stands;

use super::blocks::pick_with;
use super::clicks::{Effect, FollowUp, NO_SEQUENCE, queue_click};
use super::context::{Blocks, Changes};
use super::items::{bare, single};
use super::rules::Aim;
use super::{Actions, Refusal, stacks};
use crate::player::PlayerId;
use crate::streaming::EntityTarget;
use chunkwright_blocks::DataVersion;
use chunkwright_edit::identity;
use chunkwright_nbt::{Compound, List};
use chunkwright_protocol::Item;

/// How much further away than a block the middle of a large entity may be.
const EXTRA_REACH: i32 = 2;

/// A click on an entity.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gesture {
    Hit,
    /// A right click, this far above the entity's position.
    Use {
        height: f64,
        is_sneaking: bool,
    },
}

/// What a click makes of an entity.
struct Outcome {
    /// `None` if it is broken.
    data: Option<Compound>,
    taken: Vec<Item>,
}

/// Whether an item, named without its namespace, is for [`place`].
pub(super) fn is_item(item: &str) -> bool {
    matches!(item, "item_frame" | "glow_item_frame" | "painting" | "armor_stand")
}

pub(super) fn place(blocks: &Blocks<'_>, changes: &mut Changes, aim: &Aim, item: &Item) -> Effect {
    let (kind, version) = (bare(item), blocks.version(aim.pos).unwrap_or(DataVersion::NEWEST));
    if version.spell_entity(kind).is_none() {
        return Effect::only(FollowUp::Status(format!("Minecraft {version} has no {kind}")));
    }
    let placed = if kind == "armor_stand" {
        stands::placed(blocks, aim)
    } else {
        hanging::placed(blocks, aim, item)
    };
    let Some((mut data, cells)) = placed else {
        return Effect::only(FollowUp::Status("There is no room for that".into()));
    };
    data.insert("id", item.id());
    (changes.new_entity, changes.touched) = (Some(data), cells);
    Effect::only(FollowUp::Sound(aim.pos, format!("entity.{kind}.place")))
}

pub(super) fn click(actions: &mut Actions<'_>, id: PlayerId, entity: i32, gesture: Gesture) {
    let Some(target) = target_of(actions, id, entity) else { return };
    let held = actions.players[&id].inventory.held().map(single);
    queue_click(actions, id, &[], NO_SEQUENCE, move |context| {
        context.change(target.block, |blocks, changes| {
            let Some((version, old)) = find(blocks, target) else { return Ok(Effect::default()) };
            let Outcome { data, taken } = match (&*kind_of(&old), gesture) {
                ("item_frame" | "glow_item_frame", _) => {
                    click_frame(old.clone(), version, gesture, held.as_ref())?
                }
                ("painting", Gesture::Hit) => Outcome { data: None, taken: Vec::new() },
                ("painting", _) => return Ok(Effect::default()),
                // Its passengers would go with it.
                ("armor_stand", _) if !old.contains("Passengers") => {
                    stands::click(old.clone(), version, gesture, held.as_ref())?
                }
                (other, _) => return Ok(Effect::only(FollowUp::NoEffect(other.to_owned()))),
            };
            changes.entities.push((old, data));
            Ok(Effect { taken, ..Effect::default() })
        })
    });
}

pub(super) fn pick(actions: &mut Actions<'_>, id: PlayerId, entity: i32) {
    let Some(target) = target_of(actions, id, entity) else { return };
    pick_with(actions, id, move |blocks| {
        let (version, data) = find(blocks, target)?;
        let kind = Some(kind_of(&data)).filter(|it| is_item(it))?;
        Some(
            data.compound("Item")
                .and_then(|it| stacks::taken(it, version))
                .unwrap_or_else(|| Item::new(&kind, 1)),
        )
    });
}

/// The entity with this id, if the player may touch it.
fn target_of(actions: &Actions<'_>, id: PlayerId, entity: i32) -> Option<EntityTarget> {
    let player = actions.players.get(&id)?;
    player.view.entity(entity).filter(|target| {
        let around = chunkwright_geom::Bounds::new(target.block, target.block).grown(EXTRA_REACH);
        around.positions().any(|pos| player.may_touch(pos))
    })
}

fn find(blocks: &Blocks<'_>, target: EntityTarget) -> Option<(DataVersion, Compound)> {
    blocks
        .entities(target.block.chunk())
        .into_iter()
        .find(|(_, it)| identity(it) == target.identity)
}

fn kind_of(data: &Compound) -> String {
    chunkwright_blocks::bare(&data.str("id").unwrap_or_default()).to_owned()
}

/// A hit takes out the item, or else breaks the frame. A right click turns the item, or puts one in.
fn click_frame(
    mut data: Compound,
    version: DataVersion,
    gesture: Gesture,
    held: Option<&Item>,
) -> Result<Outcome, Refusal> {
    let shown = data.compound("Item").and_then(|it| stacks::taken(it, version));
    match (gesture, shown, held) {
        (Gesture::Hit, None, _) => return Ok(Outcome { data: None, taken: Vec::new() }),
        (Gesture::Hit, Some(item), _) => {
            data.retain(|key, _| {
                !matches!(key.as_bytes(), b"Item" | b"ItemRotation" | b"ItemDropChance")
            });
            return Ok(Outcome { data: Some(data), taken: vec![item] });
        }
        (_, Some(_), _) => {
            data.insert("ItemRotation", ((data.int("ItemRotation").unwrap_or(0) & 7) + 1) as i8 % 8)
        }
        (_, None, Some(item)) => data.insert("Item", stacks::stored(item, version)?),
        (_, None, None) => None,
    };
    Ok(Outcome { data: Some(data), taken: Vec::new() })
}

fn rotation(yaw: f32, pitch: f32) -> List {
    List::from_iter([yaw, pitch])
}
