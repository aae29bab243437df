//! Commands of other programs that Chunkwright lacks.

use chunkwright_command::words::Word;

use crate::error::CommandError;

/// Comma-separated names, spelt as for `Command::named`, and our command for the same purpose. A
/// command that only has a similar name is never suggested, since it may do something else.
type Row = (&'static str, Option<&'static str>);

/// Each group's description and rows.
const LACKING: &[(&str, &[Row])] =
    &[("a FastAsyncWorldEdit command", FAWE), ("a Minecraft command", MINECRAFT)];

/// WorldEdit's commands that cannot exist here, each with the reason.
const IMPOSSIBLE: &[(&str, &str)] = &[
    (
        "//feature,/brush|/br feature",
        "it needs the game's own generator; `//forest` and `//flora` grow plants",
    ),
    ("//structure", "it needs the game's own generator; `/schematic load` reads structure files"),
    (
        "/schematic|/schem share",
        "nothing is uploaded from here; `/schematic save` writes a file to send",
    ),
    (
        "/cs,/.s",
        "CraftScripts call WorldEdit's Java classes; `chunkwright edit --stream` takes commands \
         from any program",
    ),
];

const FAWE: &[Row] = &[
    ("/fawe|/fastasyncworldedit", Some("//help")),
    ("//lazycopy", Some("//copy")),
    ("//lazycut", Some("//move")),
    ("//inspect", Some("//history")),
    ("//nbtinfo|//nbt", Some("/tool info")),
    ("//removelighting|//removelight,//getlighting,//setblocklight,//setskylight", None),
    ("//air,//lay,//caves,//ore,//ores", None),
    ("//rollback|/frb,//confirm,//download,//asset,//anvil,//wea,//wer,//tips", None),
    ("//gsmask,//gtexture,//gtransform,/smask,/transform,/targetmask,/targetoffset", None),
    ("/target,/scroll,/primary,/secondary,//heightmapinterface", None),
    ("//sel fuzzy|polyhedral", Some("//mould filter")),
    ("/schematic|/schem clear|unload|loadall|move|show", None),
    ("/brush|/br copypaste", Some("/brush clipboard")),
    ("/brush|/br cliff|pull", None),
    ("/brush|/br line|spline|catenary|sweep|circle|rock|blob|shatter|stencil|image", None),
    ("/brush|/br recursive|command", None),
];

const MINECRAFT: &[Row] = &[
    ("/clone", Some("//copy")),
    ("/kill", Some("/remove")),
    ("/advancement,/attribute,/ban-ip,/bossbar,/clear,/damage,/datapack,/debug", None),
    ("/dialog,/effect,/enchant,/execute,/experience|/xp", None),
    ("/fetchprofile,/fillbiome,/forceload,/function,/item,/jfr", None),
    ("/locate,/locatebiome,/loot,/me,/pardon-ip,/particle,/place,/playsound", None),
    ("/publish,/random,/recipe,/replaceitem,/return,/ride,/save-off,/save-on,/schedule", None),
    ("/scoreboard,/seed,/setidletimeout,/spawnpoint,/spectate", None),
    ("/spreadplayers,/stopsound,/stopwatch,/tag,/team,/teammsg|/tm,/tellraw,/test", None),
    ("/tick,/title,/transfer,/trigger,/version,/waypoint,/weather,/worldborder", None),
];

/// Fails with an explanation if the words name one of these commands. The first `known` words name
/// a command of ours, so only a longer name counts.
pub(super) fn refuse(head: Word<'_>, rest: &[Word<'_>], known: usize) -> Result<(), CommandError> {
    let words: Vec<_> = [head].into_iter().chain(rest.iter().copied().take(1)).collect();
    let length = |name: &str| {
        let name: Vec<_> = name.split(' ').collect();
        let spelt = |(spellings, word): (&&str, &Word<'_>)| {
            spellings.split('|').any(|it| bare(it).eq_ignore_ascii_case(bare(word.text)))
        };
        (name.len() > known && name.len() <= words.len() && name.iter().zip(&words).all(spelt))
            .then_some(name.len())
    };
    let found = |names: &str, what: &str| {
        let length = names.split(',').find_map(length)?;
        let typed = Vec::from_iter(words[..length].iter().map(|word| word.text)).join(" ");
        let error = CommandError::new(format!("`{typed}` is {what} that Chunkwright lacks"));
        Some(error.at(head.start..words[length - 1].span().end))
    };
    for &(names, reason) in IMPOSSIBLE {
        if let Some(error) = found(names, "a WorldEdit command") {
            return Err(error.help(reason));
        }
    }
    let rows = LACKING.iter().flat_map(|(what, rows)| rows.iter().map(move |row| (what, row)));
    for (what, (names, nearest)) in rows {
        if let Some(error) = found(names, what) {
            return Err(match nearest {
                Some(nearest) => error.help(format!("the nearest is `{nearest}`")),
                None => error.help("`//help` lists the commands"),
            });
        }
    }
    Ok(())
}

/// A name without its slashes.
fn bare(name: &str) -> &str {
    name.trim_start_matches('/')
}
