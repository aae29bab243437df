//! The notes that record a chunk's sites.
//!
//! - `decided <entry>`: that entry was drawn for the chunk, and has been built or rejected.
//! - `site <x>,<z>`: `{entry, area}` of the site that starts in chunk x,z and covers part of this one.
//!
//! An entry that was not drawn needs no note, because the draw always gives the same result.

use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::Notes;

use crate::sites::list::Entry;

/// A site in the world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BuiltSite {
    pub entry: u64,
    /// Its columns, as a layer at y = 0.
    pub area: Bounds,
}

impl BuiltSite {
    pub(super) fn all(notes: &Notes) -> impl Iterator<Item = Self> {
        let sites = notes.facts.iter().filter(|(name, _)| name.as_bytes().starts_with(b"site "));
        sites.filter_map(|(_, fact)| {
            let fact = fact.as_compound()?;
            let &[x1, z1, x2, z2] = fact.get("area")?.as_int_array()? else { return None };
            let area = Bounds::new(BlockPos::new(x1, 0, z1), BlockPos::new(x2, 0, z2));
            Some(Self { entry: fact.int("entry")?.cast_unsigned(), area })
        })
    }

    pub(super) fn note(self, facts: &mut Compound) {
        let Bounds { min, max } = self.area;
        let area = vec![min.x, min.z, max.x, max.z];
        let fact = compound! { "entry" => self.entry.cast_signed(), "area" => area };
        facts.insert(&*format!("site {},{}", min.x >> 4, min.z >> 4), fact);
    }
}

pub(super) fn is_decided(entry: &Entry, notes: &Notes) -> bool {
    notes.facts.contains(&decided(entry))
}

pub(super) fn note_decided(entry: &Entry, facts: &mut Compound) {
    facts.insert(&*decided(entry), 1_i8);
}

fn decided(entry: &Entry) -> String {
    format!("decided {:016x}", entry.id)
}
