//! The namespace in front of a name.

/// A name without `minecraft:`. Any other namespace stays.
#[inline]
pub fn bare(name: &str) -> &str {
    name.strip_prefix("minecraft:").unwrap_or(name)
}

/// A name with its namespace, which is the game's own if it has none.
pub fn namespaced(name: &str) -> String {
    if name.contains(':') { name.to_owned() } else { format!("minecraft:{name}") }
}
