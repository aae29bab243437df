//! The UUIDs that entities hold. In 1.16 each of them became an int array.

use crate::forms::{UUID_HALVES, UUID_TEXT};
use crate::step::Form::{Code, Within};
use crate::step::{Move, Step, StepContext, Subject::Entity};
use chunkwright_nbt::{Compound, List, Value};

const SINCE: i32 = 2514;

const THROWN: &[&str] = &["egg", "ender_pearl", "experience_bottle", "potion", "snowball"];
const OWNED_BY_HALVES: &[&str] =
    &["area_effect_cloud", "arrow", "evoker_fangs", "spectral_arrow", "trident"];

/// `Owner` had five forms. When converting backward, the steps for particular types come first, and
/// any `Owner` that remains is a pet's.
#[rustfmt::skip]
pub(crate) const STEPS: &[Step] = &[
    Step::code(SINCE, Entity, drop_blanks),
    Step::moves(SINCE, Entity, &[
        Move("UUIDMost UUIDLeast", "UUID", UUID_HALVES),
        Move("Leash.UUIDMost Leash.UUIDLeast", "Leash.UUID", UUID_HALVES),
        Move("LoveCauseMost LoveCauseLeast", "LoveCause", UUID_HALVES),
        Move("ConversionPlayerMost ConversionPlayerLeast", "ConversionPlayer", UUID_HALVES),
        Move("Gossips", "Gossips", Within(&[Move("TargetMost TargetLeast", "Target", UUID_HALVES)])),
        Move("TrustedUUIDs", "Trusted", Code(trusted_players)),
        Move("HurtBy", "HurtBy", UUID_TEXT),
        Move("Brain.memories.angry_at.value", "Brain.memories.angry_at.value", UUID_TEXT),
    ]),
    Step::code(SINCE, Entity, pet_owner),
    Step::moves(SINCE, Entity, &[Move("owner.M owner.L", "Owner", UUID_HALVES)]).only(THROWN),
    Step::moves(SINCE, Entity, &[Move("OwnerUUIDMost OwnerUUIDLeast", "Owner", UUID_HALVES)]).only(OWNED_BY_HALVES),
    Step::moves(SINCE, Entity, &[Move("Owner.OwnerUUIDMost Owner.OwnerUUIDLeast", "Owner", UUID_HALVES)]).only(&["llama_spit"]),
    Step::moves(SINCE, Entity, &[
        Move("Owner.M Owner.L", "Owner", UUID_HALVES),
        Move("Thrower.M Thrower.L", "Thrower", UUID_HALVES),
        Move("Target.M Target.L", "Target", UUID_HALVES),
    ]).only(&["item", "shulker_bullet"]),
];

/// An empty string meant that there is no owner.
fn drop_blanks(entity: &mut Compound, _: &mut StepContext<'_>) {
    entity.retain(|key, value| {
        !matches!(key.as_bytes(), b"OwnerUUID" | b"HurtBy") || *value != Value::from("")
    });
}

fn pet_owner(entity: &mut Compound, context: &mut StepContext<'_>) {
    if entity.compound("Owner").is_none() {
        context.apply(&[Move("OwnerUUID", "Owner", UUID_TEXT)], entity);
    }
}

/// A fox's list of `{M, L}` became a list of int arrays.
fn trusted_players(players: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let convert = |player: &Value| {
        if context.forward {
            let halves = ["M", "L"].iter().map(|key| player.as_compound()?.get(key).cloned());
            return context.recode(halves.collect::<Option<List>>()?.into(), UUID_HALVES);
        }
        let Value::List(halves) = context.recode(player.clone(), UUID_HALVES)? else {
            return None;
        };
        Some(Compound::from_iter(["M", "L"].into_iter().zip(halves)).into())
    };
    players.as_list()?.iter().map(convert).collect::<Option<List>>().map(Value::from)
}
