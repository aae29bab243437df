//! Decodes the packets in a folder, and fails if any is not exactly as azalea knows it for 26.1.
//!
//! A file holds one connection's packets in the state that its extension names. Each packet is
//! its length in 32 bits with the highest byte first, and its bytes.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fmt::Debug;
use std::io::Cursor;
use std::process::ExitCode;
use std::{env, fs};

use azalea_entity::metadata::apply_metadata;
use azalea_entity::{EntityDataItem, EntityDataValue};
use azalea_protocol::packets::ProtocolPacket;
use azalea_protocol::packets::config::ClientboundConfigPacket;
use azalea_protocol::packets::game::ClientboundGamePacket;
use azalea_protocol::packets::login::ClientboundLoginPacket;
use azalea_protocol::packets::status::ClientboundStatusPacket;
use azalea_protocol::read::deserialize_packet;
use azalea_registry::builtin::EntityKind;

/// What a client knows: the type of each entity by its id.
type Entities = HashMap<i32, EntityKind>;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (mut decoded, mut faults) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    for entry in fs::read_dir(env::args().nth(1).ok_or("name the folder")?)? {
        let (path, mut entities) = (entry?.path(), Entities::new());
        let (file, state) = (fs::read(&path)?, path.extension().unwrap_or_default());
        let mut rest = &file[..];
        // A client that was killed may have written only a part of its last packet.
        while let Some((length, after)) = rest.split_first_chunk()
            && let Some((bytes, after)) = after.split_at_checked(u32::from_be_bytes(*length) as usize)
        {
            let name = match state.to_str() {
                Some("status") => decode::<ClientboundStatusPacket>(bytes).map(|it| it.name()),
                Some("login") => decode::<ClientboundLoginPacket>(bytes).map(|it| it.name()),
                Some("configuration") => decode::<ClientboundConfigPacket>(bytes).map(|it| it.name()),
                _ => decode(bytes).and_then(|packet| follow(&packet, &mut entities)),
            };
            match name {
                Ok(name) => *decoded.entry(name).or_default() += 1,
                Err(fault) => *faults.entry(fault).or_default() += 1,
            }
            rest = after;
        }
    }
    println!("Decoded {} packets of {} kinds: {decoded:?}", decoded.values().sum::<u64>(), decoded.len());
    faults.iter().for_each(|(fault, count)| println!("{count} times: {fault}"));
    Ok(if faults.is_empty() && !decoded.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn decode<P: ProtocolPacket + Debug>(bytes: &[u8]) -> Result<P, String> {
    let mut cursor = Cursor::new(bytes);
    let packet: P = deserialize_packet(&mut cursor).map_err(|it| format!("{:.300}", it.to_string()))?;
    match bytes.len() - cursor.position() as usize {
        0 => Ok(packet),
        left => Err(format!("{} has {left} bytes left over", packet.name())),
    }
}

/// Notes a new entity, or checks the metadata of one. Gives the packet's name.
fn follow(packet: &ClientboundGamePacket, entities: &mut Entities) -> Result<&'static str, String> {
    match packet {
        ClientboundGamePacket::Login(it) => drop(entities.insert(*it.player_id, EntityKind::Player)),
        ClientboundGamePacket::AddEntity(it) => drop(entities.insert(*it.id, it.entity_type)),
        ClientboundGamePacket::SetEntityData(it) => {
            let kind = *entities.get(&it.id).ok_or("metadata for an entity that was never added")?;
            it.packed_items.0.iter().try_for_each(|item| check_metadata(kind, item))?;
        }
        _ => {}
    }
    Ok(packet.name())
}

fn check_metadata(kind: EntityKind, item: &EntityDataItem) -> Result<(), String> {
    let takes = |value| {
        let (mut world, items) = (bevy_ecs::world::World::new(), vec![EntityDataItem { index: item.index, value }]);
        apply_metadata(&mut world.commands().spawn_empty(), kind, items).is_ok()
    };
    // azalea ignores an index that an entity lacks, and so takes a value of any type there.
    match (takes(item.value.clone()), takes(EntityDataValue::Long(0))) {
        (true, false) => Ok(()),
        (false, _) => Err(format!("{kind} has another type at index {} than {:?}", item.index, item.value)),
        (true, true) => Err(format!("{kind} has no index {}", item.index)),
    }
}
