//! Finding item stacks, however deeply they are nested.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chunkwright_blocks::{DataVersion, bare, namespaced};
use chunkwright_convert::plain_text;
use chunkwright_edit::Result;
use chunkwright_nbt::{Compound, Value};

use super::bytes::Ids;
use super::walk::{Next, Node, walk};
use super::{Holder, Matches, Search};

/// The keys under which the game keeps a stack or a list of stacks. Since 26.1 such a stack may
/// lack its count, or be only an id. Anywhere else, a compound is a stack if it has a count.
const STACK_KEYS: &str = "Items Inventory EnderItems Item item Book RecordItem bundle_contents \
    charged_projectiles sulfur_cube_content items_to_eject mainhand offhand head chest legs feet \
    body saddle";

/// The keys of data that names items without holding them: trades, what a spawner or a vault will
/// make or wants, a lock's key, the bow that shot an arrow, and tooltips.
const DESCRIPTIONS: &str = "Offers SpawnData SpawnPotentials spawn_data normal_config \
    ominous_config key_item display_item lock use_remainder weapon hover_event";

/// Which item stacks to find.
#[derive(Clone, Debug, Default)]
pub struct ItemFilter {
    /// Any of these items, by their names in any release. An empty list takes every item.
    pub ids: Vec<String>,
    /// Only those whose name contains this, in any case.
    pub name: Option<String>,
}

/// An item stack.
#[derive(Clone, Debug)]
pub struct FoundItem {
    /// The item as it is stored, with its namespace.
    pub id: String,
    /// The size of the stack.
    pub count: u64,
    /// Its custom name or its title, without style.
    pub name: Option<String>,
    /// The block, entity or player that has it.
    pub holder: Holder,
    /// The items that it is inside, the outermost first.
    pub inside: Vec<String>,
    /// The NBT path from the holder to the stack.
    pub path: String,
}

impl Search<'_> {
    /// Finds the stacks that pass `filter`. Also returns the sum of their sizes.
    pub fn items(&self, filter: &ItemFilter) -> Result<(Matches<FoundItem>, u64)> {
        let names = filter.spellings();
        let ids = (!names.is_empty()).then(|| Ids::new(names.iter().copied()));
        let wanted_name = filter.name.as_deref().map(str::to_lowercase);
        let is_wanted = |stack: &Stack<'_>, version| {
            let has_name = |wanted: &String| {
                stack.name(version).is_some_and(|name| name.to_lowercase().contains(wanted))
            };
            (names.is_empty() || names.contains(bare(&stack.id)))
                && wanted_name.as_ref().is_none_or(has_name)
        };
        let total = AtomicU64::new(0);
        let matches = self.in_holders(ids.as_ref(), |contents, batch| {
            walk(contents.data, &mut |node| {
                if node.own_key().is_some_and(|key| is_listed(DESCRIPTIONS, key)) {
                    return Next::Skip;
                }
                if let Some(stack) = Stack::at(node).filter(|it| is_wanted(it, contents.version)) {
                    total.fetch_add(stack.count, Relaxed);
                    batch.add(contents.position, || FoundItem {
                        id: namespaced(&stack.id),
                        count: stack.count,
                        name: stack.name(contents.version),
                        holder: (contents.holder)(),
                        inside: enclosing_items(node),
                        path: node.to_string(),
                    });
                }
                Next::Enter
            });
        })?;
        Ok((matches, total.into_inner()))
    }
}

impl ItemFilter {
    /// Every name, without `minecraft:`, that one of the items has had. The game gave no old name
    /// to another item.
    fn spellings(&self) -> BTreeSet<&str> {
        let versions = (DataVersion::OLDEST.0..=DataVersion::NEWEST.0).map(DataVersion);
        let mut names = BTreeSet::new();
        for id in &self.ids {
            names.insert(bare(id));
            names.extend(versions.clone().filter_map(|it| it.spell_item(id)).map(bare));
        }
        names
    }
}

/// The ids of the stacks around a tag, the outermost first.
pub(super) fn enclosing_items(node: &Node<'_>) -> Vec<String> {
    let stacks = node.ancestors().filter_map(Stack::at);
    let mut ids = Vec::from_iter(stacks.map(|stack| namespaced(&stack.id)));
    ids.reverse();
    ids
}

/// An item stack in the format of any version.
struct Stack<'a> {
    id: Cow<'a, str>,
    count: u64,
    data: Option<&'a Compound>,
}

impl<'a> Stack<'a> {
    /// The stack that a tag is, if it is one and is not empty.
    fn at(node: &Node<'a>) -> Option<Self> {
        let is_in_place = || is_listed(STACK_KEYS, node.key());
        let stack = match node.value.unwrapped() {
            Value::String(id) if is_in_place() => Self { id: id.to_str(), count: 1, data: None },
            Value::Compound(data) => {
                let id = data.str("id")?;
                let count = data.int("count").or_else(|| data.int("Count"));
                let count = count.or_else(|| is_in_place().then_some(1))?;
                Self { id, count: count.try_into().ok()?, data: Some(data) }
            }
            _ => return None,
        };
        Some(stack).filter(|it| it.count > 0 && !matches!(bare(&it.id), "" | "air"))
    }

    fn name(&self, version: DataVersion) -> Option<String> {
        let at = |path: &[&str]| {
            let (last, parents) = path.split_last()?;
            parents.iter().try_fold(self.data?, |data, key| data.compound(key))?.get(last)
        };
        let name = at(&["components", "minecraft:custom_name"])
            .or_else(|| at(&["components", "minecraft:item_name"]))
            .or_else(|| at(&["tag", "display", "Name"]));
        let title = || {
            let title = at(&["components", "minecraft:written_book_content", "title"]);
            Some(unfiltered(title.or_else(|| at(&["tag", "title"]))?).as_str()?.into_owned())
        };
        name.map(|name| plain_text(name, version)).or_else(title)
    }
}

/// A book's title or page as its author wrote it. Since 1.20.5 that may lie beside a censored form.
pub(super) fn unfiltered(text: &Value) -> &Value {
    let text = text.unwrapped();
    text.as_compound().and_then(|forms| forms.get("raw")).unwrap_or(text)
}

fn is_listed(keys: &str, key: &[u8]) -> bool {
    keys.split(' ').any(|it| it.as_bytes() == key)
}
