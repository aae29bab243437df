//! A site as a structure template.

use std::collections::BTreeMap;
use std::io::Write;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{Converter, Losses, reset_foreign_times};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::{Compound, Kind, List, Writer, compound};
use chunkwright_world::{Progress, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sites::Site;
use crate::sites::script::schematic::entity_at;

/// The game places no part of a structure more than 8 chunks from its start.
const SIDE_LIMIT: u32 = 128;
/// From this version on, a state's keys are `id` and `properties`.
const LOWER_CASE_STATES: DataVersion = DataVersion(5006);

/// A site that fits into one template.
pub(super) struct Template<'a> {
    site: &'a Site,
    /// The box around its blocks and entities, at their height.
    pub bounds: Bounds,
    /// Whether that height counts from the ground.
    pub on_ground: bool,
}

impl<'a> Template<'a> {
    /// Fails with the cause if the game cannot place the site.
    pub(super) fn of(site: &'a Site) -> Result<Self, &'static str> {
        let cells = site.cells().map(|cell| Bounds::new(cell.offset, cell.offset));
        let bounds = cells.reduce(Bounds::union).ok_or("it has no blocks or entities")?;
        let ([x, _, z], on_ground) = (bounds.size(), site.needs_ground());
        if x.max(z) > SIDE_LIMIT {
            return Err("it is more than 128 blocks across, and the game would cut it off");
        }
        if site.cells().any(|cell| cell.on_ground != on_ground) {
            return Err("it has layers placed by G and others at a fixed height");
        }
        Ok(Self { site, bounds, on_ground })
    }

    /// The file, with `empty_layers` beneath the site, and what its version could not hold. The
    /// game leaves the cells alone that the file does not list.
    pub(super) fn to_bytes(
        &self,
        empty_layers: i32,
        progress: &Progress,
    ) -> Result<(Vec<u8>, Losses)> {
        let (site, origin) = (self.site, self.bounds.min.offset(0, -empty_layers, 0));
        let blocks = site.blocks.iter().map(|(cell, it)| (cell.offset - origin, *it as usize));
        let blocks = BTreeMap::from_iter(blocks);
        let block_at = |pos| blocks.get(&pos).map_or(BlockState::AIR, |&it| site.palette[it].state);

        let (mut bytes, mut losses) = (Vec::new(), Losses::default());
        let (mut palette, mut indices) = (Vec::new(), BTreeMap::new());
        let mut out = Writer::new(&mut bytes);
        out.field(Kind::Compound, "");
        out.field(Kind::List, "blocks");
        out.list(Kind::Compound, blocks.len());
        for (&pos, &index) in &blocks {
            progress.check()?;
            let block = &site.palette[index];
            let state = block.among(pos, &block_at);
            let number = *indices.entry(state).or_insert_with(|| {
                palette.push(stored_state(state, site.version));
                palette.len() as i32 - 1
            });
            let mut entry = compound! { "pos" => ints(pos), "state" => number };
            let data = block.data.clone().and_then(|(data, from)| {
                block_entity(state, data, [from, site.version], &mut losses)
            });
            if let Some(data) = data {
                entry.insert("nbt", data);
            }
            out.compound(&entry);
        }
        let entities = site.entities.iter().map(|(cell, data)| {
            let pos = cell.offset - origin;
            let mut data = entity_at(data, pos, site.version);
            reset_foreign_times(&mut data, 0, &mut losses);
            let point = data.list("Pos").cloned().unwrap_or_default();
            compound! { "pos" => point, "blockPos" => ints(pos), "nbt" => data }
        });
        let rest = compound! {
            "entities" => List::from_iter(entities),
            "palette" => List::from_iter(palette),
            "size" => ints((self.bounds.max - origin).offset(1, 1, 1)),
            "DataVersion" => site.version.0,
        };
        out.compound(&rest);

        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        let packed = gzip.write_all(&bytes).and_then(|()| gzip.finish());
        Ok((packed.expect("writing to memory cannot fail"), losses))
    }
}

fn block_entity(
    state: BlockState,
    mut data: Compound,
    [from, to]: [DataVersion; 2],
    losses: &mut Losses,
) -> Option<Compound> {
    reset_foreign_times(&mut data, 0, losses);
    let mut data = Converter::new(from, to).block_entity(state, data, losses)?;
    data.retain(|key, _| !matches!(key.as_bytes(), b"x" | b"y" | b"z"));
    if let Some(id) = to.release().block_entity(state) {
        data.insert("id", id);
    }
    Some(data)
}

fn stored_state(state: BlockState, version: DataVersion) -> Compound {
    let [name, properties] =
        if version >= LOWER_CASE_STATES { ["id", "properties"] } else { ["Name", "Properties"] };
    let spelling = version.release().write(state);
    let mut entry = compound! { name => spelling.as_ref().map_or("minecraft:air", |it| it.name) };
    if let Some(spelling) = spelling.filter(|it| !it.properties.is_empty()) {
        entry.insert(properties, Compound::from_iter(spelling.properties));
    }
    entry
}

fn ints(pos: BlockPos) -> List {
    List::from_iter(pos.to_array())
}
