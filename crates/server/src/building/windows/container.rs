//! The blocks that hold items.

use crate::building::context::{Blocks, Changes};
use crate::building::{Refusal, rules, stacks};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{Converter, Losses};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_protocol::{Item, Menu, Text};

/// One block, or both of a double chest, as it was when it was opened.
#[derive(Clone, Debug)]
pub(in crate::building) struct Container {
    pub(super) menu: Menu,
    /// In the order of their slots.
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug)]
struct Part {
    pos: BlockPos,
    state: BlockState,
    version: DataVersion,
}

#[derive(Debug)]
pub(in crate::building) struct Contents {
    pub(super) title: Text,
    pub(super) slots: Vec<Option<Item>>,
    /// Whether it has a loot table, from which the game fills it when it is first opened there.
    pub(super) has_loot: bool,
}

/// The window of a block by itself.
pub(crate) fn menu_of(state: BlockState) -> Option<Menu> {
    Some(match rules::name(state) {
        "ender_chest" => return None,
        name if name == "barrel" || name.ends_with("chest") => Menu::Rows(3),
        name if name.ends_with("shulker_box") => Menu::ShulkerBox,
        "dispenser" | "dropper" => Menu::Dispenser,
        "hopper" => Menu::Hopper,
        "furnace" => Menu::Furnace,
        "blast_furnace" => Menu::BlastFurnace,
        "smoker" => Menu::Smoker,
        "brewing_stand" => Menu::BrewingStand,
        _ => return None,
    })
}

impl Container {
    pub(in crate::building) fn at(blocks: &Blocks<'_>, pos: BlockPos) -> Option<Self> {
        let part = |pos| Some(Part { pos, state: blocks.get(pos)?, version: blocks.version(pos)? });
        let first = part(pos)?;
        let second = rules::other_half_of_chest(first.state).and_then(|(side, _)| {
            part(pos.step(side)).filter(|it| {
                rules::other_half_of_chest(it.state).is_some_and(|back| back.0 == side.opposite())
            })
        });
        let menu = if second.is_some() { Menu::Rows(6) } else { menu_of(first.state)? };
        let mut parts = Vec::from_iter([first].into_iter().chain(second));
        parts.sort_by_key(|part| (part.state.get("type") != Some("right"), part.pos));
        Some(Self { menu, parts })
    }

    /// What it holds now. Fails if it is no longer there as it was.
    pub(in crate::building) fn read(&self, blocks: &Blocks<'_>) -> Result<Contents, Refusal> {
        let identity = |part: &Part| (part.pos, part.state.kind(), part.version);
        Self::at(blocks, self.pos())
            .filter(|now| now.parts.iter().map(identity).eq(self.parts.iter().map(identity)))
            .ok_or_else(|| Refusal::Failed("the container is no longer there".into()))?;
        let (mut slots, mut name, mut has_loot) = (Vec::new(), None, false);
        for part in &self.parts {
            let data = blocks.data(part.pos);
            has_loot |= data.contains("LootTable");
            slots.extend(stacks::read(&data, self.share(), part.version));
            name = name.or_else(|| part.name(&data));
        }
        Ok(Contents { title: name.unwrap_or_else(|| self.title()), slots, has_loot })
    }

    /// Writes these slots to the container's block entities.
    pub(super) fn write(
        &self,
        blocks: &Blocks<'_>,
        slots: &[Option<Item>],
        changes: &mut Changes,
    ) -> Result<(), Refusal> {
        for (part, slots) in self.parts.iter().zip(slots.chunks(self.share())) {
            let mut data = blocks.data(part.pos);
            if stacks::write(&mut data, slots, part.version)? {
                // The game reads no items from a container that has a loot table.
                data.remove("LootTable");
                data.remove("LootTableSeed");
                changes.block_entities.insert(part.pos, data);
            }
        }
        Ok(())
    }

    /// Where its first part is.
    pub(super) fn pos(&self) -> BlockPos {
        self.parts[0].pos
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = BlockPos> {
        self.parts.iter().map(|part| part.pos)
    }

    /// The parts that have a lid.
    pub(super) fn lids(&self) -> impl Iterator<Item = (BlockPos, BlockState)> {
        let has_lid =
            |state| self.menu == Menu::ShulkerBox || rules::name(state).ends_with("chest");
        self.parts.iter().filter(move |it| has_lid(it.state)).map(|it| (it.pos, it.state))
    }

    /// How many slots each part has.
    fn share(&self) -> usize {
        self.menu.slots() / self.parts.len()
    }

    fn title(&self) -> Text {
        match self.menu {
            Menu::Rows(6) => Text::translated("container.chestDouble"),
            _ => Text::translated(&format!("block.minecraft.{}", rules::name(self.parts[0].state))),
        }
    }
}

impl Part {
    fn name(&self, data: &Compound) -> Option<Text> {
        let named = Compound::from_iter([("CustomName", data.get("CustomName")?.clone())]);
        let converter = Converter::new(self.version, DataVersion::NEWEST);
        let named = converter.block_entity(self.state, named, &mut Losses::default())?;
        named.get("CustomName").map(Text::from_nbt)
    }
}
