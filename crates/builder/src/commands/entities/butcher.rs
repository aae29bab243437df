//! `/butcher`, with WorldEdit's flags.

use std::collections::BTreeMap;

use chunkwright_upkeep::entities::{Butcher, Protection};
use chunkwright_upkeep::find::Scope;

use super::removal::{reach, remove_where};
use crate::Reply;
use crate::context::Context;
use crate::error::Result;
use crate::language::Command;
use crate::language::args::{Args, Signature, switch};
use crate::reply::grouped;

pub(super) fn command() -> Command {
    Command::named("/butcher", "butcher")
        .summary(
            "Removes hostile mobs. It spares other mobs, and all that are named, tamed or leashed, \
             unless its flags say otherwise.",
        )
        .edits()
        .example(&["/summon zombie", "/summon cow", "/summon villager", "/butcher -a 20"])
        .runs((reach(), butcher()), |cx, (scope, butcher)| butcher_in(cx, scope, &butcher))
}

/// Removes the mobs in a scope as one edit, and tells which were spared.
pub(crate) fn butcher_in(cx: &mut Context<'_>, scope: Scope, butcher: &Butcher) -> Result<Reply> {
    let (reply, spared) = remove_where(cx, scope, |it, version| butcher.verdict(it, version))?;
    let (mut parts, mut counts) = (Vec::new(), BTreeMap::new());
    for (protection, count) in spared {
        let (name, flag) = name_and_flag(protection);
        parts.push(format!("{} {} (`{flag}`)", grouped(count), name.replace('_', " ")));
        counts.insert(name, count);
    }
    let reply = reply.with("spared", counts);
    Ok(if parts.is_empty() { reply } else { reply.line(format!("Spared: {}.", parts.join(", "))) })
}

/// A protection's key in the JSON, and the flag that lifts it.
fn name_and_flag(protection: Protection) -> (&'static str, &'static str) {
    match protection {
        Protection::Animal => ("animal", "-a"),
        Protection::Water => ("water", "-w"),
        Protection::Ambient => ("ambient", "-b"),
        Protection::Golem => ("golem", "-g"),
        Protection::Npc => ("npc", "-n"),
        Protection::ArmorStand => ("armor_stand", "-r"),
        Protection::Modded => ("modded", "--modded"),
        Protection::Tamed => ("tamed", "-p"),
        Protection::Named => ("named", "-t"),
        Protection::Leashed => ("leashed", "--leashed"),
    }
}

/// The flags that say which mobs are not spared.
pub(crate) fn butcher() -> Args<Butcher> {
    use Protection::{
        Ambient, Animal, ArmorStand, Golem, Leashed, Modded, Named, Npc, Tamed, Water,
    };
    const FRIENDLY: [Protection; 9] =
        [Animal, Water, Ambient, Golem, Npc, Modded, Tamed, Named, Leashed];
    let flags = [
        (Animal, "Also animals"),
        (Water, "Also fish, squid and dolphins"),
        (Ambient, "Also bats"),
        (Golem, "Also golems"),
        (Npc, "Also villagers and traders"),
        (ArmorStand, "Also armour stands"),
        (Modded, "Also the mobs of mods"),
        (Tamed, "Also those that are tamed"),
        (Named, "Also those that are named"),
        (Leashed, "Also those that are leashed"),
    ];
    let friendly = switch("-f", "All friendly mobs too: every other flag but `-r`")
        .then(|_, is_set| Ok(if is_set { FRIENDLY.to_vec() } else { Vec::new() }));
    let all = flags.into_iter().fold(friendly, |earlier, (protection, about)| {
        let flag = switch(name_and_flag(protection).1, about);
        (earlier, flag).into_args().then(move |_, (mut ignored, is_set)| {
            ignored.extend(is_set.then_some(protection));
            Ok(ignored)
        })
    });
    all.then(|_, ignored| Ok(Butcher { ignored }))
}
