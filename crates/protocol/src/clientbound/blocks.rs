//! Changes to chunks that a client has.

use crate::Packets;
use chunkwright_blocks::{BlockState, bare};
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, SectionMask, SectionPos};
use chunkwright_nbt::Compound;

/// The keys of a block entity that are not sent: its position, and what only its window shows.
#[rustfmt::skip]
const UNSENT_KEYS: [&str; 12] = [
    "id", "x", "y", "z", "keepPacked", "components", "Book", "Command", "LastOutput", "lock", "Lock",
    "LootTableSeed",
];

impl Packets {
    /// Sets one block.
    pub fn block(&mut self, pos: BlockPos, state: BlockState) {
        self.play("block_update", |w| w.block_pos(pos).block(state));
    }

    /// Sets the blocks of a section that lie in `changed`.
    pub fn section_blocks(&mut self, pos: SectionPos, section: &Section, changed: &SectionMask) {
        let blocks = &self.version().tables().blocks;
        let ids: Vec<u64> = section.palette().iter().map(|&it| blocks.get(it).id.into()).collect();
        let [x, y, z] = [pos.x, pos.y, pos.z].map(i64::from);
        self.play("section_blocks_update", |w| {
            w.long(x << 42 | (z & 0x3f_ffff) << 20 | y & 0xf_ffff).count(changed.count() as usize);
            changed.cells().fold(w, |w, cell| {
                let id = ids[section.cells().map_or(0, |cells| cells[cell].into())];
                // Our cells are ordered by y, z, x, but this packet packs them as x, z, y.
                w.var_long(id << 12 | ((cell & 15) << 8 | cell & 0xf0 | cell >> 8) as u64)
            })
        });
    }

    /// Sets what is seen of a block's entity, such as a sign's text. Send the block first.
    /// Clients read text and items in their form of 1.21.5 and later.
    pub fn block_entity(&mut self, pos: BlockPos, state: BlockState, saved: &Compound) {
        let Some(kind) = self.version().tables().blocks.get(state).block_entity else { return };
        let data = visible(state, saved);
        self.play("block_entity_data", |w| w.block_pos(pos).var_int(kind.into()).nbt(&data));
    }

    /// Acknowledges actions up to this sequence number. The client replaces its predictions with
    /// the blocks that it was sent.
    pub fn acknowledge(&mut self, sequence: i32) {
        self.play("block_changed_ack", |w| w.var_int(sequence));
    }

    /// Plays the sound and particles of a block that someone else breaks.
    pub fn block_broken(&mut self, pos: BlockPos, state: BlockState) {
        let id = self.version().tables().blocks.get(state).id;
        self.play("level_event", |w| w.int(2001).block_pos(pos).int(id.into()).bool(false));
    }

    /// Opens or shuts the lid of a chest or shulker box.
    pub fn lid(&mut self, pos: BlockPos, state: BlockState, is_open: bool) {
        let block = self.version().shown(state).kind().name();
        self.play("block_event", |w| w.block_pos(pos).byte(1).bool(is_open).id("block", block));
    }
}

/// The part of a block entity that a client draws.
pub(super) fn visible(state: BlockState, saved: &Compound) -> Compound {
    let name = bare(state.kind().name());
    let shows_items = name.ends_with("campfire") || name.ends_with("_shelf");
    let is_visible = |key: &str| !UNSENT_KEYS.contains(&key) && (shows_items || key != "Items");
    let fields = saved.iter().filter(|(key, _)| is_visible(&key.to_str()));
    fields.map(|(key, value)| (key.clone(), value.clone())).collect()
}
