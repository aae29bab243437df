//! What tells one mob from another of its type: its age, its variant and its size.
//!
//! A client disconnects over a datum of the wrong type, so a type that is not named here gets none.

use super::{flag, index_of};
use crate::Version;
use crate::clientbound::entity::Datum;
use crate::wire::Writer;
use chunkwright_nbt::Compound;

/// The types whose datum 16 says that they are young.
const AGEABLE: &str = "armadillo axolotl bee camel camel_husk cat chicken cow dolphin donkey \
    drowned fox frog happy_ghast glow_squid goat hoglin horse husk llama mooshroom mule nautilus \
    ocelot panda parrot pig polar_bear rabbit sheep skeleton_horse sniffer squid strider \
    trader_llama turtle villager wandering_trader wolf zoglin zombie zombie_horse zombie_nautilus \
    zombie_villager zombified_piglin";
const VILLAGER_TYPES: &str = "desert jungle plains savanna snow swamp taiga";
const PROFESSIONS: &str = "none armorer butcher cartographer cleric farmer fisherman fletcher \
    leatherworker librarian mason nitwit shepherd toolsmith weaponsmith";

pub(super) fn write<'a>(w: &'a mut Writer, kind: &str, saved: &Compound) -> &'a mut Writer {
    let is_young = flag(saved, "IsBaby", 1) != 0 || saved.int("Age").is_some_and(|age| age < 0);
    if is_young && AGEABLE.split_whitespace().any(|it| it == kind) {
        w.datum(16, Datum::Bool).bool(true);
    }
    let version = w.version;
    let variant = || {
        Some(i64::from(version.registry(&format!("{kind}_variant")).id(&saved.str("variant")?)?))
    };
    match kind {
        "cat" => w.number(20, Datum::Cat, variant()),
        "chicken" => w.number(18, Datum::Chicken, variant()),
        "cow" => w.number(18, Datum::Cow, variant()),
        "frog" => w.number(18, Datum::Frog, variant()),
        "pig" => w.number(19, Datum::Pig, variant()),
        "wolf" => w.number(23, Datum::Wolf, variant()),
        "axolotl" => w.number(18, Datum::Int, saved.int("Variant")),
        "fox" => w.number(18, Datum::Int, index_of(saved, "Type", "red snow").map(|it| it as i64)),
        "horse" => w.number(19, Datum::Int, saved.int("Variant")),
        "parrot" => w.number(20, Datum::Int, saved.int("Variant")),
        "rabbit" => w.number(18, Datum::Int, saved.int("RabbitType")),
        "piglin" => w.datum(17, Datum::Bool).bool(is_young),
        "sheep" => w
            .datum(18, Datum::Byte)
            .byte(saved.int("Color").unwrap_or(0) as u8 & 15 | flag(saved, "Sheared", 16)),
        "shulker" => {
            w.datum(18, Datum::Byte).byte(saved.int("Color").unwrap_or(16).clamp(0, 16) as u8)
        }
        "slime" | "magma_cube" => {
            let index = if version == Version::V26_1 { 16 } else { 18 };
            w.number(index, Datum::Int, saved.int("Size").map(|size| size.clamp(0, 126) + 1))
        }
        "villager" | "zombie_villager" => {
            let Some(data) = saved.compound("VillagerData") else { return w };
            w.datum(if kind == "villager" { 19 } else { 20 }, Datum::Villager)
                .count(index_of(data, "type", VILLAGER_TYPES).unwrap_or(2))
                .count(index_of(data, "profession", PROFESSIONS).unwrap_or(0))
                .var_int(data.int("level").unwrap_or(1).clamp(1, 5) as i32)
        }
        _ => w,
    }
}
