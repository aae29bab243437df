//! Points of interest: where the game looks for beds, job sites, bells, hives and portals.
//!
//! A record is `{Sections: {"<y>": {Valid, Records: [{pos, type}]}}}`. The game scans the blocks of
//! a section again if it is absent or not `Valid`.

use crate::{ChunkMask, Fault, Record};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value, compound};

/// The points of interest of one chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Points(Compound);

impl Points {
    /// Opens a record of the `poi` layer.
    pub fn open(record: &Record) -> Result<Self, Fault> {
        Ok(Self(Compound::from_bytes(&record.inflate()?)?))
    }

    /// Compresses them again.
    pub fn to_record(&self) -> Record {
        Record::deflate(&self.0.to_bytes())
    }

    /// Drops the points whose block `is_replaced`, and has the game scan the `changed` sections.
    pub fn invalidate(&mut self, changed: &ChunkMask, is_replaced: impl Fn(BlockPos) -> bool) {
        let Some(sections) = self.body().and_then(|body| body.compound_mut("Sections")) else {
            return;
        };
        for (y, _) in changed.sections() {
            let Some(section) = sections.compound_mut(&y.to_string()) else { continue };
            section.insert("Valid", 0i8);
            if let Some(points) = section.list_mut("Records") {
                points.retain(|point| !position(point).is_some_and(&is_replaced));
            }
        }
    }

    /// Copies the points that `old` has at the `restored` positions, with their ticket counts.
    pub fn restore(&mut self, mut old: Self, restored: &ChunkMask) {
        let old = old.body().and_then(|body| body.compound_mut("Sections"));
        let sections = self.body().and_then(|body| body.compound_mut("Sections"));
        let (Some(old), Some(sections)) = (old, sections) else { return };
        for y in restored.sections().map(|(y, _)| y.to_string()) {
            let points = old.compound(&y).and_then(|section| section.list("Records"));
            for point in points.into_iter().flat_map(|points| points.iter()) {
                let Some(pos) = position(point).filter(|&pos| restored.contains(pos)) else {
                    continue;
                };
                if !sections.contains(&y) {
                    sections.insert(&*y, compound! { "Valid" => 0i8, "Records" => List::new() });
                }
                if let Some(list) = sections.compound_mut(&y).and_then(|it| it.list_mut("Records"))
                    && !list.iter().any(|other| position(other) == Some(pos))
                {
                    list.push(point.clone());
                }
            }
        }
    }

    /// Up to 1.16 all but the version lies under `Data`.
    fn body(&mut self) -> Option<&mut Compound> {
        if self.0.contains("Data") { self.0.compound_mut("Data") } else { Some(&mut self.0) }
    }
}

fn position(point: &Value) -> Option<BlockPos> {
    let &[x, y, z] = point.as_compound()?.get("pos")?.as_int_array()? else { return None };
    Some(BlockPos::new(x, y, z))
}
