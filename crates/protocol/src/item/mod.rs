//! Stacks of items, between the form in which worlds save them and the one that clients know.

mod components;

use crate::tables::items;
use crate::wire::{Reader, Writer};
use crate::{Error, Result, Text, Version};
use chunkwright_blocks::{BlockKind, DataVersion, bare, namespaced, stack_size};
use chunkwright_nbt::{Compound, List, Value, compound};
use components::SIZE_LIMIT;

/// The snapshot of 1.20.5 that renamed `Count`.
const LOWER_CASE_COUNT: DataVersion = DataVersion(3819);
const CUSTOM_DATA: &str = "minecraft:custom_data";
/// The key in `custom_data` that carries an item's whole saved form to the client and back.
const SAVED: &str = "chunkwright:saved";
const COMPONENTS: &str = "data_component_type";

/// A stack of items. It holds everything that was saved with it.
///
/// These components are translated both ways, in their form of 1.21.5 and later: `custom_data`,
/// `damage`, `repair_cost`, `unbreakable`, `custom_name`, `item_name`, `lore`, `enchantments`,
/// `stored_enchantments`, `enchantment_glint_override`, `dyed_color`, `map_id`, `potion_contents`
/// without custom effects, `trim`, `banner_patterns`, `base_color`, `block_state`, `profile`,
/// `painting/variant`, `fireworks` and both kinds of book.
///
/// Clients do not see any other component, such as a shulker box's contents, nor the `tag` of old
/// items. They see a barrier for an item that they lack. A creative client recreates a stack each
/// time that it moves one, so the stack carries its saved form along, if that is under 32 KiB.
///
/// Other components that a client creates stay opaque. They are sent back in windows, and never
/// saved. They are not validated, so convert a stack to its saved form and back before another
/// player gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    /// How many there are.
    pub count: u8,
    id: String,
    /// The saved form, without the id, the count and the slot.
    saved: Compound,
    opaque: Option<Box<Opaque>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Opaque {
    version: Version,
    added: Vec<(i32, Vec<u8>)>,
    removed: Vec<i32>,
}

impl Item {
    /// A plain stack. The namespace is optional.
    pub fn new(id: &str, count: u8) -> Self {
        Self { count, id: namespaced(id), saved: Compound::new(), opaque: None }
    }

    /// What picking a block gives: an oak sign for an oak wall sign, and nothing for fire.
    pub fn picked(block: BlockKind) -> Option<Self> {
        items::picked(block).map(|id| Self::new(id, 1))
    }

    /// A stack as any version saved it. `None` if it is empty.
    pub fn from_nbt(nbt: &Compound) -> Option<Self> {
        let count = nbt.int("count").or(nbt.int("Count")).unwrap_or(1).min(u8::MAX.into());
        let count = u8::try_from(count).ok().filter(|&count| count > 0)?;
        let id = nbt.str("id").filter(|id| bare(id) != "air")?;
        let mut saved = nbt.clone();
        saved.retain(|key, _| !matches!(&*key.to_str(), "id" | "count" | "Count" | "Slot"));
        Some(Self { saved, ..Self::new(&id, count) })
    }

    /// The saved form, without a slot. Only the count's key follows `version`: components are
    /// not converted.
    pub fn to_nbt(&self, version: DataVersion) -> Compound {
        let mut nbt = self.saved.clone();
        nbt.insert("id", self.id.as_str());
        if version >= LOWER_CASE_COUNT {
            nbt.insert("count", i32::from(self.count));
        } else {
            nbt.insert("Count", i8::try_from(self.count).unwrap_or(i8::MAX));
        }
        nbt
    }

    /// Its id, with the namespace.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The block that it places, in its floor variant. A bucket of water or lava has none.
    pub fn block(&self) -> Option<BlockKind> {
        items::placed(DataVersion::NEWEST.spell_item(&self.id)?)
    }

    /// The most that fit into a slot. A mod's items are taken to stack to 64.
    pub fn max_stack(&self) -> u8 {
        stack_size(&self.id).unwrap_or(64)
    }

    /// Whether the two differ in nothing but their counts.
    pub fn stacks_with(&self, other: &Self) -> bool {
        (&self.id, &self.saved, &self.opaque) == (&other.id, &other.saved, &other.opaque)
    }

    /// The saved form of a component, such as `block_state`.
    pub fn component(&self, name: &str) -> Option<&Value> {
        self.saved.compound("components")?.get(&namespaced(name))
    }

    /// This stack with a component, given in its saved form.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        match self.saved.compound_mut("components") {
            Some(components) => components.insert(namespaced(name), value),
            None => self.saved.insert("components", compound! { namespaced(name) => value.into() }),
        };
        self
    }

    /// This stack as a menu's button, whose name and lore are not in the game's italics.
    #[must_use]
    pub fn labelled(self, name: Text, lore: impl IntoIterator<Item = Text>) -> Self {
        let upright = |text: Text| text.with("italic", false).as_nbt().clone();
        let lore = List::from_iter(lore.into_iter().map(upright));
        self.with("custom_name", upright(name)).with("lore", lore)
    }

    /// Reads a creative client's stack, in which each component has a length.
    pub(crate) fn read(r: &mut Reader, version: Version) -> Result<Option<Self>> {
        // The game limits stacks to 99, but a client returns a larger one unchanged.
        let count = r.count(u8::MAX.into())? as u8;
        if count == 0 {
            return Ok(None);
        }
        let id = r.one_of(&version.registry("item").entries)?;
        let (added, removed) = (r.count(256)?, r.count(256)?);
        let kinds = version.registry(COMPONENTS);
        let kind = |r: &mut Reader| {
            let id = r.var_int()?;
            kinds.entry(id).map(|name| (id, name)).ok_or(Error::Malformed("a component is unknown"))
        };
        let mut item = Self::new(id, count);
        let mut opaque = Opaque { version, added: Vec::new(), removed: Vec::new() };
        for _ in 0..added {
            let ((id, name), bytes) = (kind(r)?, r.prefixed(crate::FRAME_LIMIT)?);
            match components::read(name, bytes, version) {
                Some(value) => item = item.with(name, value),
                None if bytes.len() <= SIZE_LIMIT => opaque.added.push((id, bytes.to_vec())),
                None => {}
            }
        }
        opaque.removed = (0..removed).map(|_| Ok(kind(r)?.0)).collect::<Result<_>>()?;
        if !(opaque.added.is_empty() && opaque.removed.is_empty()) {
            item.opaque = Some(Box::new(opaque));
        }
        let item = item.carried().map_or(item, |saved| Self { count, ..saved });
        Ok(Some(item).filter(|item| bare(&item.id) != "air"))
    }

    /// The original stack, if this one carries a saved form.
    fn carried(&self) -> Option<Self> {
        match self.component(CUSTOM_DATA)?.as_compound()?.get(SAVED)? {
            Value::ByteArray(bytes) => Self::from_nbt(&Compound::from_bytes(bytes).ok()?),
            _ => None,
        }
    }

    /// The id and bytes of each component that is sent to a client, and whether none was left out.
    fn translated(&self, version: Version) -> (Vec<(i32, Vec<u8>)>, bool) {
        let mut is_whole = self.saved.iter().all(|(key, _)| key.to_str() == "components");
        let mut added = Vec::new();
        for (name, value) in self.saved.compound("components").into_iter().flat_map(Compound::iter)
        {
            let name = name.to_str();
            let bytes = components::write(bare(&name), value, version);
            let back = bytes.as_ref().and_then(|it| components::read(bare(&name), it, version));
            is_whole &= back.as_ref() == Some(value);
            added.extend(version.registry(COMPONENTS).id(&name).zip(bytes));
        }
        (added, is_whole)
    }
}

impl Writer {
    /// A stack that a player only looks at.
    pub(crate) fn shown_item(&mut self, item: Option<&Item>) -> &mut Self {
        self.item(item, false)
    }

    /// A stack that a player can move, and so may send back.
    pub(crate) fn window_item(&mut self, item: Option<&Item>) -> &mut Self {
        self.item(item, true)
    }

    fn item(&mut self, item: Option<&Item>, can_return: bool) -> &mut Self {
        let Some(item) = item.filter(|item| item.count > 0) else { return self.var_int(0) };
        let version = self.version;
        let (mut added, is_whole) = item.translated(version);
        let mut set = |name: &str, value: Compound| {
            let id = version.registry(COMPONENTS).id(name);
            added.extend(id.zip(components::write(name, &value.into(), version)));
        };
        let id = version.data_version().spell_item(&item.id).filter(|id| version.has_item(id));
        if id.is_none() {
            set("item_name", Text::new(&item.id).as_nbt().clone());
        }
        if can_return && !(is_whole && id == Some(&item.id)) {
            // The carried form omits the count, because the client only stacks items with equal
            // components.
            let saved = Item { count: 1, ..item.clone() }.to_nbt(DataVersion::NEWEST).to_bytes();
            set("custom_data", compound! { SAVED => saved });
        }
        let opaque = item.opaque.as_ref().filter(|it| can_return && it.version == version);
        added.extend(opaque.into_iter().flat_map(|it| it.added.iter().cloned()));
        let removed = opaque.map_or(&[][..], |it| &it.removed);

        // If a component is sent twice, a client keeps the later one.
        self.var_int(item.count.into()).id("item", id.unwrap_or("barrier"));
        self.count(added.len()).count(removed.len());
        added.iter().fold(&mut *self, |w, (id, bytes)| w.var_int(*id).raw(bytes));
        removed.iter().fold(self, |w, &id| w.var_int(id))
    }
}
