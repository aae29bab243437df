//! A file's names for its blocks, and the game version that they are in.

use super::outline::ElementSpan;
use super::source::Source;
use super::{FormatResult, flattening, needed, refuse};
use chunkwright_blocks::{BlockKind, BlockState, DataVersion};
use chunkwright_nbt::{Compound, Value};
use std::sync::LazyLock;

/// From this version on, blocks have names and no numbers.
pub(super) const NAMED_STATES: DataVersion = DataVersion(1451);
/// 1.12.2
pub(super) const LAST_NUMBERED: DataVersion = DataVersion(1343);
/// The last release of each line from 1.13 on, which is what a file without a version may be in.
const CANDIDATE_VERSIONS: [i32; 11] =
    [1631, 1976, 2230, 2586, 2730, 2975, 3120, 3465, 3955, 4671, 5023];
/// The most entries in a palette. The game has about half as many states.
const MAX_ENTRIES: u64 = 1 << 16;
const MAX_WEIGHT: u64 = 64 << 20;

/// What a file holds at positions that are not part of the build.
pub fn void() -> BlockState {
    static VOID: LazyLock<BlockState> = LazyLock::new(|| {
        BlockKind::named("structure_void").expect("the game has this block").default_state()
    });
    *VOID
}

/// A palette entry, as `name[key=value,...]` with the namespace.
pub(super) struct PaletteEntry(String);

impl PaletteEntry {
    pub(super) fn new(text: &str) -> Self {
        let (name, properties) = text.split_at(text.find('[').unwrap_or(text.len()));
        let namespace = if name.contains(':') { "" } else { "minecraft:" };
        Self(format!("{namespace}{}{}", name.trim(), properties.trim()))
    }

    /// Reads any of the forms that the game stores a state in.
    fn stored(entry: &Value) -> Option<Self> {
        let Value::Compound(entry) = entry else { return Some(Self::new(&entry.as_str()?)) };
        let name = ["Name", "id", ""].into_iter().find_map(|key| entry.str(key))?;
        let properties = entry.compound("Properties").or_else(|| entry.compound("properties"));
        let pairs = properties.into_iter().flat_map(Compound::iter);
        let pairs = pairs.filter_map(|(key, value)| Some(format!("{key}={}", value.as_str()?)));
        Some(Self::new(&format!("{name}[{}]", pairs.collect::<Vec<_>>().join(","))))
    }

    /// The state in that version, which is not vanilla if the version lacks it.
    fn read_exactly(&self, version: DataVersion) -> BlockState {
        let (name, pairs) = self.0.split_once('[').unwrap_or((&self.0, ""));
        let pairs = pairs.trim_end_matches(']').split(',').filter_map(|it| it.split_once('='));
        let pairs: Vec<_> = pairs.map(|(key, value)| (key.trim(), value.trim())).collect();
        let old = (version < NAMED_STATES).then(|| flattening::flatten(name, &pairs));
        old.flatten().unwrap_or_else(|| version.release().read(name, &pairs))
    }

    /// The state, also if that version lacks it: some tools write newer blocks than the version
    /// that they give.
    pub(super) fn read(&self, version: DataVersion) -> BlockState {
        let own = Some(self.read_exactly(version)).filter(|state| state.is_vanilla());
        own.unwrap_or_else(|| self.read_exactly(DataVersion::NEWEST))
    }

    fn is_known(&self, version: DataVersion) -> bool {
        if version < NAMED_STATES {
            let name = self.0.split('[').next().unwrap_or_default();
            return flattening::id(name).is_some() && !self.0.contains("waterlogged");
        }
        self.read_exactly(version).is_vanilla()
    }
}

/// Reads a list of states.
pub(super) fn list(
    source: &Source<'_>,
    run: Option<ElementSpan>,
) -> FormatResult<Vec<PaletteEntry>> {
    let run = needed(run, "palette")?;
    let (mut entries, mut total) = (Vec::new(), 0);
    source.each(Some(run), |entry, weight| {
        total += weight;
        if run.len > MAX_ENTRIES || total > MAX_WEIGHT {
            return refuse(format!(
                "its palette is past the limit of {MAX_ENTRIES} entries or 64 MiB"
            ));
        }
        entries.push(needed(PaletteEntry::stored(&entry), "name in a palette entry")?);
        Ok(())
    })?;
    Ok(entries)
}

/// The same from a list that has been read.
pub(super) fn of_value(list: &Value) -> FormatResult<Vec<PaletteEntry>> {
    let entries = needed(list.as_list(), "palette")?.iter().take(MAX_ENTRIES as usize);
    entries.map(|entry| needed(PaletteEntry::stored(entry), "name in a palette entry")).collect()
}

/// The version that a file is in. Tools leave it out, or give 1.12 whatever they hold; then it is
/// the oldest that knows the most of the palette.
pub(super) fn version(
    declared: Option<i64>,
    palette: &[PaletteEntry],
) -> FormatResult<DataVersion> {
    let declared = declared.map(|number| DataVersion(number.clamp(0, i32::MAX.into()) as i32));
    match declared {
        Some(version) if version > DataVersion::NEWEST => {
            let newest = DataVersion::NEWEST;
            refuse(format!("it is from {version}, and the newest supported version is {newest}"))
        }
        Some(version) if version >= NAMED_STATES => Ok(version),
        _ => {
            let mut guesses = CANDIDATE_VERSIONS.map(DataVersion).to_vec();
            guesses.insert(usize::from(declared.is_none()), LAST_NUMBERED);
            let own = || palette.iter().filter(|entry| entry.0.starts_with("minecraft:"));
            let unknown = |version| own().filter(|entry| !entry.is_known(version)).count();
            let exact = guesses.iter().copied().find(|&version| unknown(version) == 0);
            let best = || guesses.iter().copied().min_by_key(|&version| unknown(version));
            Ok(exact.or_else(best).unwrap_or(LAST_NUMBERED))
        }
    }
}
