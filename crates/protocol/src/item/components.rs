//! The layouts of item components, which are the same in all our versions.
//!
//! A client disconnects if it cannot read a component, so a value that does not fit its layout is
//! not translated.

use crate::wire::{Reader, Writer, utf16_len};
use crate::{Text, Version};
use Layout::*;
use chunkwright_blocks::namespaced;
use chunkwright_nbt::{Compound, Value};

/// The most bytes in one component. NBT of this size stays within a client's quota of memory.
pub(super) const SIZE_LIMIT: usize = 32 << 10;

/// How a saved value is encoded in a packet.
enum Layout {
    /// Nothing; saved as an empty compound.
    Unit,
    Bool,
    /// A VarInt from 0 to this.
    Number(i32),
    /// Four bytes.
    Rgb,
    /// A string of at most this length.
    Words(usize),
    Styled,
    Nbt,
    /// Sixteen bytes; saved as four ints.
    Uuid,
    /// The index of a name in this list.
    OneOf(&'static [&'static str]),
    /// A name's id in this registry.
    Id(&'static str),
    /// The id plus one, because 0 marks an inline entry.
    Holder(&'static str),
    Optional(&'static Layout),
    List(&'static Layout, usize),
    Map(&'static Layout, &'static Layout),
    /// Fields in order. The game also saves some as their first field alone.
    Record(&'static [(&'static str, Layout)]),
    /// A zero: a list or option that is always left empty.
    Empty,
}

#[rustfmt::skip]
const DYE: Layout = OneOf(&[
    "white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray", "light_gray",
    "cyan", "purple", "blue", "brown", "green", "red", "black",
]);

const PROFILE: Layout = Record(&[
    // Selects the variant of a profile in which the name and the id are optional.
    ("", Empty),
    ("name", Optional(&Words(16))),
    ("id", Optional(&Uuid)),
    ("properties", List(&PROPERTY, 16)),
    ("texture", Empty),
    ("cape", Empty),
    ("elytra", Empty),
    ("model", Empty),
]);

const PROPERTY: Layout =
    Record(&[("name", Words(64)), ("value", Words(32767)), ("signature", Optional(&Words(1024)))]);

const POTION: Layout = Record(&[
    ("potion", Optional(&Id("potion"))),
    ("custom_color", Optional(&Rgb)),
    ("custom_effects", Empty),
    ("custom_name", Optional(&Words(32767))),
]);

const EXPLOSION: Layout = Record(&[
    ("shape", OneOf(&["small_ball", "large_ball", "star", "creeper", "burst"])),
    ("colors", List(&Rgb, 256)),
    ("fade_colors", List(&Rgb, 256)),
    ("has_trail", Bool),
    ("has_twinkle", Bool),
]);

const DRAFT: Layout =
    Record(&[("pages", List(&Record(&[("raw", Words(1024)), ("filtered", Empty)]), 100))]);

const BOOK: Layout = Record(&[
    ("title", Record(&[("raw", Words(32)), ("filtered", Empty)])),
    ("author", Words(32767)),
    ("generation", Number(3)),
    ("pages", List(&Record(&[("raw", Styled), ("filtered", Empty)]), 100)),
    ("resolved", Bool),
]);

fn layout(component: &str) -> Option<Layout> {
    Some(match component {
        "custom_data" => Nbt,
        "damage" | "repair_cost" | "map_id" => Number(i32::MAX),
        "unbreakable" => Unit,
        "custom_name" | "item_name" => Styled,
        "lore" => List(&Styled, 256),
        "enchantments" | "stored_enchantments" => Map(&Id("enchantment"), &Number(255)),
        "enchantment_glint_override" => Bool,
        "dyed_color" => Rgb,
        "potion_contents" => POTION,
        "trim" => {
            Record(&[("material", Holder("trim_material")), ("pattern", Holder("trim_pattern"))])
        }
        "banner_patterns" => {
            List(&Record(&[("pattern", Holder("banner_pattern")), ("color", DYE)]), 256)
        }
        "base_color" => DYE,
        "block_state" => Map(&Words(256), &Words(256)),
        "profile" => PROFILE,
        "painting/variant" => Holder("painting_variant"),
        "fireworks" => {
            Record(&[("flight_duration", Number(255)), ("explosions", List(&EXPLOSION, 256))])
        }
        "writable_book_content" => DRAFT,
        "written_book_content" => BOOK,
        _ => return None,
    })
}

/// Encodes a saved component for a client.
pub(super) fn write(component: &str, value: &Value, version: Version) -> Option<Vec<u8>> {
    let mut writer = Writer::new(version);
    layout(component)?.write(&mut writer, Some(value))?;
    Some(writer.bytes).filter(|bytes| bytes.len() <= SIZE_LIMIT)
}

/// Decodes a client's component into its saved form.
pub(super) fn read(component: &str, bytes: &[u8], version: Version) -> Option<Value> {
    let mut reader = Reader::new(Some(bytes).filter(|bytes| bytes.len() <= SIZE_LIMIT)?);
    let value = layout(component)?.read(&mut reader, version)?;
    reader.end().ok().and(value)
}

impl Layout {
    /// `value` is `None` for a field that was not saved. The game omits fields that have their
    /// default.
    fn write(&self, w: &mut Writer, value: Option<&Value>) -> Option<()> {
        let (name, number) = (|| value?.as_str(), || value.map_or(Some(0), Value::as_int));
        match *self {
            Unit => w,
            Empty => w.byte(0),
            Bool => w.bool(number()? != 0),
            Number(most) => w.var_int(number().filter(|it| (0..=most.into()).contains(it))? as i32),
            Rgb => w.int(value?.as_int()? as i32),
            Words(most) => w.prefixed(name().filter(|it| utf16_len(it) <= most)?.as_bytes()),
            Styled => w.text(&Text::from_nbt(value?)),
            Nbt => w.nbt(value?.as_compound()?),
            Uuid => {
                value?.as_int_array().filter(|it| it.len() == 4)?.iter().fold(w, |w, &it| w.int(it))
            }
            OneOf(names) => w.count(names.iter().position(|&it| name().as_deref() == Some(it))?),
            Id(registry) => w.var_int(w.version.registry(registry).id(&name()?)?),
            Holder(registry) => w.var_int(w.version.registry(registry).id(&name()?)? + 1),
            Optional(_) if value.is_none() => w.bool(false),
            Optional(inner) => return inner.write(w.bool(true), value),
            List(inner, most) => {
                let elements = match value {
                    None => Vec::new(),
                    Some(Value::IntArray(ints)) => ints.iter().copied().map(Value::Int).collect(),
                    Some(list) => list.as_list()?.to_vec(),
                };
                w.count(Some(elements.len()).filter(|&count| count <= most)?);
                return elements.iter().try_for_each(|element| inner.write(w, Some(element)));
            }
            Map(keys, values) => {
                let entries = value?.as_compound()?;
                w.count(entries.len());
                return entries.iter().try_for_each(|(key, value)| {
                    keys.write(w, Some(&key.clone().into()))?;
                    values.write(w, Some(value))
                });
            }
            Record(fields) => {
                let first = fields.iter().map(|field| field.0).find(|key| !key.is_empty());
                return fields.iter().try_for_each(|(key, layout)| match value? {
                    Value::Compound(saved) => layout.write(w, saved.get(key)),
                    alone => layout.write(w, (first == Some(key)).then_some(alone)),
                });
            }
        };
        Some(())
    }

    /// The outer `None` is a failure, and the inner one a value that is absent.
    fn read(&self, r: &mut Reader, version: Version) -> Option<Option<Value>> {
        let entry = |registry, id| Some(namespaced(version.registry(registry).entry(id)?).into());
        Some(Some(match *self {
            Unit => Compound::new().into(),
            Empty => return (r.byte().ok()? == 0).then_some(None),
            Bool => r.bool().ok()?.into(),
            Number(most) => Value::Int(r.count(most as usize).ok()? as i32),
            Rgb => r.int().ok()?.into(),
            Words(most) => r.string(most).ok()?.into(),
            Styled => Text::from_nbt(&r.nbt().ok()?).as_nbt().clone().into(),
            Nbt => r.nbt().ok().filter(|value| value.as_compound().is_some())?,
            Uuid => Value::IntArray((0..4).map(|_| r.int().ok()).collect::<Option<_>>()?),
            OneOf(names) => r.one_of(names).ok()?.into(),
            Id(registry) => entry(registry, r.var_int().ok()?)?,
            Holder(registry) => entry(registry, r.var_int().ok()?.checked_sub(1)?)?,
            Optional(inner) => {
                return if r.bool().ok()? { inner.read(r, version) } else { Some(None) };
            }
            List(inner, most) => {
                let elements = (0..r.count(most).ok()?).map(|_| inner.read(r, version)?);
                elements.collect::<Option<Vec<_>>>()?.into()
            }
            Map(keys, values) => {
                let entries = (0..r.count(256).ok()?).map(|_| {
                    let key = keys.read(r, version)??.as_str()?.into_owned();
                    Some((key, values.read(r, version)??))
                });
                entries.collect::<Option<Compound>>()?.into()
            }
            Record(fields) => {
                let mut saved = Compound::new();
                for (key, layout) in fields {
                    if let Some(value) = layout.read(r, version)? {
                        saved.insert(*key, value);
                    }
                }
                saved.into()
            }
        }))
    }
}
