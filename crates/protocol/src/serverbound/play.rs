//! What a player does.

use crate::wire::Reader;
use crate::{Error, GameMode, Hand, Item, Look, Result, Version};
use chunkwright_geom::{BlockPos, Direction};

/// Something that a player does. Numbers are finite, and typed text has no control characters or
/// formatting codes; whether it is in reach or allowed is for the server to judge.
///
/// Each `sequence` must be [acknowledged](crate::Packets::acknowledge).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants' texts cover their fields")]
pub enum Play {
    /// The client confirms the teleport with this id.
    Teleported(i32),
    /// A move. The position of the feet and the view are present only if they changed.
    Move { position: Option<[f64; 3]>, look: Option<Look>, on_ground: bool },
    /// Whether the sneak key is down. Sent whenever a movement key changes.
    Sneaking(bool),
    /// The player starts or stops sprinting.
    Sprinting(bool),
    /// The player starts or stops flying.
    Flying(bool),
    /// The player starts to glide. Only the server ends a glide, with [`Appearance`](crate::Appearance).
    StartGliding,
    /// A batch of chunks has arrived, and the client asks for 0.01 to 64 chunks a tick.
    ChunksReceived(f32),
    /// A line of chat.
    Chat(String),
    /// A command without its first slash: `/set stone` for `//set stone`.
    Command(String),
    /// A request to complete the text before the cursor, which includes all its slashes.
    Suggest { id: i32, text: String },
    /// The game mode switcher was used.
    ChangeGameMode(GameMode),
    /// A left click on a block, or a key that concerns the held item.
    Action { action: Action, pos: BlockPos, face: Direction, sequence: i32 },
    /// A right click on a block. It may come for each hand, and be followed by [`Use`](Self::Use).
    UseOn(UseOn),
    /// A right click that was not handled by a block.
    Use { hand: Hand, look: Look, sequence: i32 },
    /// The arm swings: for each left click, and up to 26.2 for right clicks that do something too.
    Swing(Hand),
    /// Pick block.
    Pick(BlockPos),
    /// Pick block, on the entity with this id.
    PickEntity(i32),
    /// A left click on the entity with this id.
    Attack(i32),
    /// A right click on an entity. `point` is where it was hit, from its position.
    Interact { entity: i32, hand: Hand, point: [f64; 3], is_sneaking: bool },
    /// A book was written in. `slot` is 0 to 8 in the hotbar, or 40 for the off hand. With a title
    /// it was signed. Pages may have line breaks.
    Book { slot: i32, pages: Vec<String>, title: Option<String> },
    /// A button in a window, such as a lectern's.
    Button { window: i32, button: i32 },
    /// The hotbar slot in hand, 0 to 8.
    Hold(u8),
    /// A slot of the player's inventory (36 to 44 are the hotbar) was set in creative mode.
    /// Slot -1 drops the item.
    CreativeSlot { slot: i16, item: Option<Item> },
    /// A click in a window.
    Click(Click),
    /// The window with this id was closed; 0 is the player's inventory.
    Close(i32),
    /// The sign editor was closed.
    Sign { pos: BlockPos, is_front: bool, lines: [String; 4] },
}

/// The meaning of [`Play::Action`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Action {
    /// In creative mode this breaks the block, and nothing follows.
    StartDigging,
    /// Digging continues on another face of the block. From 26.3.
    TurnDigging,
    CancelDigging,
    FinishDigging,
    DropStack,
    DropOne,
    ReleaseItem,
    SwapHands,
    Stab,
}

/// A right click on a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UseOn {
    /// The hand that is used.
    pub hand: Hand,
    /// The block.
    pub pos: BlockPos,
    /// The face that was clicked.
    pub face: Direction,
    /// The clicked point, relative to the block's lowest corner.
    pub cursor: [f32; 3],
    /// The sequence number to acknowledge.
    pub sequence: i32,
}

/// A click in a window. The client's predicted result is discarded, so send the content again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click {
    /// The window's id. 0 is the player's inventory.
    pub window: i32,
    /// The window's own slots come first, then the player's 27, then the hotbar. -999 is outside.
    pub slot: i16,
    /// The button, whose meaning depends on the kind of click.
    pub button: u8,
    /// What sort of click it is.
    pub kind: ClickKind,
}

/// The sorts of click in a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClickKind {
    /// Button 0 is left, and 1 right.
    Plain,
    /// With Shift.
    Shift,
    /// The button is a hotbar slot, or 40 for the off hand.
    Swap,
    /// The middle button.
    Clone,
    /// The drop key. Button 0 drops one, and 1 the stack.
    Drop,
    /// Buttons 0, 1 and 2 start, extend and end a left drag; 4 to 6 a right, 8 to 10 a middle one.
    Drag,
    /// A double click.
    Collect,
}

const HANDS: [Hand; 2] = [Hand::Main, Hand::Off];

/// Returns `None` for a packet that is not a [`Play`].
pub(super) fn read(r: &mut Reader, name: &str, version: Version) -> Result<Option<Play>> {
    Ok(Some(match name {
        "accept_teleportation" => {
            let id = r.var_int()?;
            // From 26.3 the packet also has the resulting position and view.
            r.take(if version >= Version::V26_3 { 32 } else { 0 })?;
            Play::Teleported(id)
        }
        "move_player_pos" => movement(r, true, false)?,
        "move_player_pos_rot" => movement(r, true, true)?,
        "move_player_rot" => movement(r, false, true)?,
        "move_player_status_only" => movement(r, false, false)?,
        "player_input" => Play::Sneaking(r.byte()? & 0x20 != 0),
        "player_command" => match (r.var_int()?, r.var_int()?, r.var_int()?) {
            (_, action @ (1 | 2), _) => Play::Sprinting(action == 1),
            (_, 6, _) => Play::StartGliding,
            _ => return Ok(None),
        },
        "player_abilities" => Play::Flying(r.byte()? & 2 != 0),
        "chunk_batch_received" => {
            let rate = f32::from_be_bytes(r.array()?);
            Play::ChunksReceived(if rate.is_nan() { 0.01 } else { rate.clamp(0.01, 64.0) })
        }
        "chat" => Play::Chat(signed(r, 256, |r| r.optional(|r| r.take(256)).map(drop))?),
        "chat_command" => Play::Command(r.typed(32767)?),
        "chat_command_signed" => {
            let signature = |r: &mut Reader| r.string(16).and_then(|_| r.take(256)).map(drop);
            Play::Command(signed(r, 32767, |r| r.list(8, signature).map(drop))?)
        }
        "command_suggestion" => Play::Suggest { id: r.var_int()?, text: r.typed(32500)? },
        "change_game_mode" => Play::ChangeGameMode(r.one_of(&GameMode::ALL)?),
        "player_action" => action(r, version)?,
        "use_item_on" => {
            let (hand, pos, face) = (r.one_of(&HANDS)?, r.block_pos()?, r.one_of(&Direction::ALL)?);
            let cursor = [r.float()?, r.float()?, r.float()?];
            let _inside_and_at_border = (r.bool()?, r.bool()?);
            Play::UseOn(UseOn { hand, pos, face, cursor, sequence: r.var_int()? })
        }
        "use_item" => Play::Use { hand: r.one_of(&HANDS)?, sequence: r.var_int()?, look: look(r)? },
        "swing" => Play::Swing(r.one_of(&HANDS)?),
        "punch" => Play::Swing(Hand::Main),
        "pick_item_from_block" => {
            let (pos, _with_data) = (r.block_pos()?, r.bool()?);
            Play::Pick(pos)
        }
        "pick_item_from_entity" => {
            let (entity, _with_data) = (r.var_int()?, r.bool()?);
            Play::PickEntity(entity)
        }
        "attack" => Play::Attack(r.var_int()?),
        "interact" => Play::Interact {
            entity: r.var_int()?,
            hand: r.one_of(&HANDS)?,
            point: packed_vector(r)?,
            is_sneaking: r.bool()?,
        },
        "edit_book" => {
            let page = |r: &mut Reader| {
                Ok(r.string(1024)?.replace(|c: char| c.is_control() && c != '\n' || c == '§', ""))
            };
            Play::Book {
                slot: r.var_int()?,
                pages: r.list(100, page)?,
                title: r.optional(|r| r.typed(32))?,
            }
        }
        "container_button_click" => Play::Button { window: r.var_int()?, button: r.var_int()? },
        "set_carried_item" => match r.short()? {
            slot @ 0..9 => Play::Hold(slot as u8),
            _ => return Err(Error::Malformed("the hotbar has no such slot")),
        },
        "set_creative_mode_slot" => {
            Play::CreativeSlot { slot: r.short()?, item: Item::read(r, version)? }
        }
        "container_click" => Play::Click(click(r)?),
        "container_close" => Play::Close(r.var_int()?),
        "sign_update" => {
            let pos = r.block_pos()?;
            let side_first = (version < Version::V26_3).then(|| r.bool()).transpose()?;
            let lines = [r.typed(384)?, r.typed(384)?, r.typed(384)?, r.typed(384)?];
            let is_front = side_first.map_or_else(|| r.one_of(&[false, true]), Ok)?;
            Play::Sign { pos, is_front, lines }
        }
        _ => return Ok(None),
    }))
}

fn movement(r: &mut Reader, has_position: bool, has_look: bool) -> Result<Play> {
    let position = if has_position { Some([r.double()?, r.double()?, r.double()?]) } else { None };
    let look = has_look.then(|| look(r)).transpose()?;
    Ok(Play::Move { position, look, on_ground: r.byte()? & 1 != 0 })
}

/// A vector in low precision: a zero byte, or 48 bits with a scale and three fractions of it.
fn packed_vector(r: &mut Reader) -> Result<[f64; 3]> {
    let first = u64::from(r.byte()?);
    if first == 0 {
        return Ok([0.0; 3]);
    }
    let bits = first | u64::from(r.byte()?) << 8 | u64::from(r.int()? as u32) << 16;
    let high_scale = if first & 4 == 0 { 0 } else { u64::from(r.var_int()? as u32) };
    let scale = (first & 3 | high_scale << 2) as f64;
    Ok([3, 18, 33]
        .map(|shift| ((bits >> shift & 0x7fff).min(32766) as f64 / 16383.0 - 1.0) * scale))
}

fn look(r: &mut Reader) -> Result<Look> {
    Ok(Look { yaw: r.float()?, pitch: r.float()?.clamp(-90.0, 90.0) })
}

/// Reads a text, and skips the signature that follows it.
fn signed(
    r: &mut Reader,
    limit: usize,
    signatures: impl FnOnce(&mut Reader) -> Result<()>,
) -> Result<String> {
    let (text, _time, _salt) = (r.typed(limit)?, r.long()?, r.long()?);
    signatures(r)?;
    let _seen_and_checksum = (r.var_int()?, r.take(4)?);
    Ok(text)
}

fn action(r: &mut Reader, version: Version) -> Result<Play> {
    use Action::*;
    let mut actions = vec![StartDigging, CancelDigging, FinishDigging];
    actions.extend([DropStack, DropOne, ReleaseItem, SwapHands, Stab]);
    if version >= Version::V26_3 {
        actions.insert(1, TurnDigging);
    }
    let (action, pos) = (r.one_of(&actions)?, r.block_pos()?);
    // The game also reduces an out-of-range face modulo 6.
    let face = Direction::ALL[usize::from(r.byte()?) % 6];
    Ok(Play::Action { action, pos, face, sequence: r.var_int()? })
}

fn click(r: &mut Reader) -> Result<Click> {
    use ClickKind::*;
    let (window, _revision, slot, button) = (r.var_int()?, r.var_int()?, r.short()?, r.byte()?);
    let kind = r.one_of(&[Plain, Shift, Swap, Clone, Drop, Drag, Collect])?;
    r.list(128, |r| r.short().and_then(|_| hashed_item(r)))?;
    hashed_item(r)?;
    Ok(Click { window, slot, button, kind })
}

fn hashed_item(r: &mut Reader) -> Result<()> {
    if r.bool()? {
        let _id_and_count = (r.var_int()?, r.var_int()?);
        r.list(256, |r| Ok((r.var_int()?, r.int()?)))?;
        r.list(256, Reader::var_int)?;
    }
    Ok(())
}
