//! Visiting the items, entities, block entities and text that are nested in others, in any version.

use crate::step::Subject;
use crate::tree::{self, each, elements};
use chunkwright_blocks::bare;
use chunkwright_nbt::{Compound, Value, compound};

type Visit<'a> = dyn FnMut(Subject, &mut Value) + 'a;

/// Visits all that a value holds and then the value, so that nothing is visited twice after a move.
///
/// A visitor removes something by emptying its compound. A mod's entity or block entity is not
/// entered, as its tags may mean anything.
pub(crate) fn walk(subject: Subject, value: &mut Value, visit: &mut Visit<'_>) {
    // From 26.1, an id may stand for a stack of one.
    if let (Subject::Item, Value::String(id)) = (subject, &*value) {
        *value = compound! { "id" => id.clone(), "count" => 1 }.into();
    }
    if let Value::Compound(data) = value {
        match subject {
            Subject::BlockEntity | Subject::Entity if tree::is_modded(tree::id(data)) => return,
            Subject::BlockEntity | Subject::Entity | Subject::Item => walk_fields(data, visit),
            Subject::Components => components(data, visit),
            Subject::Text | Subject::BlockState => {}
        }
    }
    visit(subject, value);
}

/// Visits the nested values by their keys. The game uses each key for one kind of thing, in any
/// parent.
fn walk_fields(data: &mut Compound, visit: &mut Visit<'_>) {
    data.retain(|key, value| match key.as_bytes() {
        b"Items"
        | b"Inventory"
        | b"Item"
        | b"item"
        | b"Book"
        | b"RecordItem"
        | b"ArmorItem"
        | b"DecorItem"
        | b"SaddleItem"
        | b"body_armor_item"
        | b"FireworksItem"
        | b"Trident"
        | b"weapon"
        | b"ChargedProjectiles"
        | b"key_item"
        | b"display_item"
        | b"items_to_eject"
        | b"buy"
        | b"buyB"
        | b"sell"
        | b"mainhand"
        | b"offhand"
        | b"feet"
        | b"legs"
        | b"chest"
        | b"head"
        | b"body"
        | b"saddle" => all(Subject::Item, value, visit),
        b"Passengers" | b"EntityTag" | b"EntityData" | b"entity_data" | b"Entity" => {
            all(Subject::Entity, value, visit)
        }
        // A thrown potion's item. Elsewhere it is the id of a potion.
        b"Potion" if value.as_compound().is_some() => all(Subject::Item, value, visit),
        b"BlockEntityTag" | b"TileEntityData" => all(Subject::BlockEntity, value, visit),
        b"BlockState" | b"blockState" | b"block_state" | b"DisplayState" | b"inBlockState"
        | b"carriedBlockState" => all(Subject::BlockState, value, visit),
        other => {
            match other {
                b"HandItems" | b"ArmorItems" | b"Equipment" => {
                    walk_in_place(Subject::Item, value, visit);
                }
                b"components" => walk_in_place(Subject::Components, value, visit),
                b"CustomName" | b"custom_name" | b"LastOutput" | b"text" | b"description" => {
                    walk(Subject::Text, value, visit);
                }
                b"messages" | b"filtered_messages" => texts(value, visit),
                b"lock" => lock(value, visit),
                b"entity" => walk_in_place(Subject::Entity, value, visit),
                b"SpawnData" if value.as_compound().is_some_and(|it| !it.contains("entity")) => {
                    walk_in_place(Subject::Entity, value, visit);
                }
                b"tag" | b"equipment" | b"front_text" | b"back_text" | b"SpawnData"
                | b"spawn_data" | b"config" | b"server_data" | b"shared_data" | b"Offers"
                | b"normal_config" | b"ominous_config" => walk_groups(value, visit, |_| true),
                b"SpawnPotentials" | b"spawn_potentials" => potentials(value, visit),
                b"Recipes" => {
                    walk_groups(value, visit, |it| it.contains("buy") && it.contains("sell"));
                }
                b"Bees" | b"bees" => walk_groups(value, visit, holds_a_bee),
                _ => {}
            }
            true
        }
    });
}

fn components(data: &mut Compound, visit: &mut Visit<'_>) {
    data.retain(|key, value| {
        match bare(&key.to_str()) {
            "bundle_contents" | "charged_projectiles" | "use_remainder" | "sulfur_cube_content" => {
                return all(Subject::Item, value, visit);
            }
            "entity_data" => return all(Subject::Entity, value, visit),
            "block_entity_data" => return all(Subject::BlockEntity, value, visit),
            "container" => walk_groups(value, visit, |slot| slot.contains("item")),
            "bees" => walk_groups(value, visit, holds_a_bee),
            "custom_name" | "item_name" => walk(Subject::Text, value, visit),
            "lock" => lock(value, visit),
            "lore" => texts(value, visit),
            "written_book_content" => pages(value, visit),
            _ => {}
        }
        true
    });
}

/// Walks one value or a list of them, and drops those that were emptied. False if the one value
/// was.
fn all(subject: Subject, value: &mut Value, visit: &mut Visit<'_>) -> bool {
    walk_in_place(subject, value, visit);
    if let Value::List(list) = value {
        list.retain(|element| !is_emptied(element));
    }
    !is_emptied(value)
}

/// The same, for lists in which an empty compound keeps its place.
fn walk_in_place(subject: Subject, value: &mut Value, visit: &mut Visit<'_>) {
    elements(value).iter_mut().for_each(|element| walk(subject, element, visit));
}

/// Enters compounds that only group tags. An element of a list is dropped unless `is_whole` accepts
/// it.
fn walk_groups(value: &mut Value, visit: &mut Visit<'_>, is_whole: fn(&Compound) -> bool) {
    elements(value)
        .iter_mut()
        .filter_map(Value::as_compound_mut)
        .for_each(|it| walk_fields(it, visit));
    if let Value::List(list) = value {
        list.retain(|element| element.as_compound().is_none_or(is_whole));
    }
}

fn potentials(value: &mut Value, visit: &mut Visit<'_>) {
    for potential in elements(value).iter_mut().filter_map(Value::as_compound_mut) {
        walk_fields(potential, visit);
        each(potential, "data").for_each(|entry| walk_fields(entry, visit));
    }
}

fn texts(value: &mut Value, visit: &mut Visit<'_>) {
    if let Value::List(list) = value {
        crate::text::unwrap_all(list);
        list.iter_mut().for_each(|text| walk(Subject::Text, text, visit));
        crate::text::wrap_if_mixed(list);
    }
}

fn pages(book: &mut Value, visit: &mut Visit<'_>) {
    let Some(pages) = book.as_compound_mut().and_then(|it| it.list_mut("pages")) else { return };
    crate::text::unwrap_all(pages);
    for page in pages.iter_mut() {
        if page.as_compound().is_none_or(|page| !page.contains("raw")) {
            *page = compound! { "raw" => page.clone() }.into();
        }
        let forms = page.as_compound_mut().into_iter().flat_map(Compound::iter_mut);
        forms.for_each(|(_, text)| walk(Subject::Text, text, visit));
    }
}

/// A lock tests the components of its key.
fn lock(value: &mut Value, visit: &mut Visit<'_>) {
    if let Some(tested) = value.as_compound_mut().and_then(|it| it.get_mut("components")) {
        walk(Subject::Components, tested, visit);
    }
}

fn holds_a_bee(place: &Compound) -> bool {
    place.contains("EntityData") || place.contains("entity_data")
}

fn is_emptied(value: &Value) -> bool {
    value.as_compound().is_some_and(Compound::is_empty)
}
