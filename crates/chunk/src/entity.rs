//! The tags that every entity has, in any version.

use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value};
use md5::{Digest, Md5};

/// The first version that stores a UUID as four ints, and not as two longs.
const UUID_INTS: DataVersion = DataVersion(2514);

/// The block that an entity stands in.
pub fn block_of(entity: &Compound) -> Option<BlockPos> {
    let [x, y, z] = &entity.list("Pos")?[..] else { return None };
    let point = [x.as_float()?, y.as_float()?, z.as_float()?];
    point.iter().all(|along| along.is_finite()).then(|| BlockPos::containing(point))
}

/// An entity's UUID.
pub fn uuid_of(entity: &Compound) -> Option<u128> {
    if let Some(ints @ [_, _, _, _]) = entity.get("UUID").and_then(Value::as_int_array) {
        return Some(ints.iter().fold(0, |high, &int| high << 32 | u128::from(int as u32)));
    }
    let half = |key| entity.int(key).map(|long| u128::from(long as u64));
    Some(half("UUIDMost")? << 64 | half("UUIDLeast")?)
}

/// Gives an entity of this version a UUID. Its passengers keep theirs.
pub fn set_uuid(entity: &mut Compound, uuid: u128, version: DataVersion) {
    entity.retain(|key, _| !matches!(key.as_bytes(), b"UUID" | b"UUIDMost" | b"UUIDLeast"));
    if version < UUID_INTS {
        entity.insert("UUIDMost", (uuid >> 64) as i64);
        entity.insert("UUIDLeast", uuid as i64);
    } else {
        entity.insert("UUID", Vec::from([96, 64, 32, 0].map(|shift| (uuid >> shift) as i32)));
    }
}

/// An entity and all that ride it, directly or not.
pub fn with_passengers(entity: &Compound) -> Vec<&Compound> {
    let passengers = entity.list("Passengers").into_iter().flat_map(|list| list.compounds());
    [entity].into_iter().chain(passengers.flat_map(with_passengers)).collect()
}

/// Removes entities, including passengers. The passengers of a removed entity are dismounted and
/// kept.
pub fn remove(list: &mut Vec<Compound>, goes: &impl Fn(&Compound) -> bool) {
    let mut dismounted = Vec::new();
    list.retain_mut(|data| stays(data, goes, &mut dismounted));
    list.extend(dismounted);
}

fn stays(
    data: &mut Compound,
    goes: &impl Fn(&Compound) -> bool,
    dismounted: &mut Vec<Compound>,
) -> bool {
    let is_going = goes(data);
    let Some(passengers) = data.list_mut("Passengers").filter(|it| !it.is_empty()) else {
        return !is_going;
    };
    passengers.retain_mut(|it| it.as_compound_mut().is_none_or(|it| stays(it, goes, dismounted)));
    if is_going {
        dismounted.extend(passengers.compounds_mut().map(std::mem::take));
    }
    if data.get("Passengers") == Some(&Value::List(List::new())) {
        data.remove("Passengers");
    }
    !is_going
}

/// The UUID that a server with `online-mode=false` gives a name.
pub fn offline_uuid(name: &str) -> uuid::Uuid {
    uuid::Builder::from_md5_bytes(Md5::digest(format!("OfflinePlayer:{name}")).into()).into_uuid()
}
