//! Block states as palettes, entities and schematics store them.

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_nbt::{Compound, Value};
use std::borrow::Cow;

/// From this version on, `Name` and `Properties` are `id` and `properties`, and a default state is
/// only its name.
const BARE_NAMES: DataVersion = DataVersion(5006);

/// Reads a block state in any of the forms that the game has stored one in.
pub fn read_state(entry: &Value, version: DataVersion) -> Option<BlockState> {
    let Value::Compound(entry) = entry else {
        return Some(version.release().read(&entry.as_str()?, &[]));
    };
    let name = ["Name", "id", ""].into_iter().find_map(|key| entry.str(key))?;
    let properties = entry.compound("Properties").or_else(|| entry.compound("properties"));
    let properties: Vec<(Cow<'_, str>, Cow<'_, str>)> = (properties.into_iter())
        .flat_map(Compound::iter)
        .filter_map(|(key, value)| Some((key.to_str(), value.as_str()?)))
        .collect();
    let properties: Vec<_> = properties.iter().map(|(key, value)| (&**key, &**value)).collect();
    Some(version.release().read(&name, &properties))
}

/// A block state in the form that `version` stores it in, if that version has it.
pub fn write_state(state: BlockState, version: DataVersion) -> Option<Value> {
    let spelling = version.release().write(state)?;
    let modern = version >= BARE_NAMES;
    if modern && (spelling.is_default || spelling.properties.is_empty()) {
        return Some(spelling.name.into());
    }
    let mut entry = Compound::new();
    entry.insert(if modern { "id" } else { "Name" }, spelling.name);
    if !spelling.properties.is_empty() {
        let mut properties = Compound::new();
        for (key, value) in spelling.properties {
            properties.insert(key, value);
        }
        entry.insert(if modern { "properties" } else { "Properties" }, properties);
    }
    Some(entry.into())
}
