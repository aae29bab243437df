//! WorldEdit's commands that are not in the table, each with the nearest that is.

use super::words::Word;
use crate::error::CommandError;

/// Names with commas between, each spelt as in a record, and the command to use in their place.
type Row = (&'static str, &'static str);

const LACKING: &[Row] = &[
    ("//sel poly|convex", "//mould union"),
    ("/selwand,/tool selwand", "//wand"),
    ("//curve", "//line"),
    ("//snowsmooth", "//smooth"),
    ("//regen,/snapshot|/snap,/restore", "//undo"),
    ("//forest,//flora,/forestgen,/pumpkins", "//overlay"),
    ("//feature,//structure", "//paste"),
    ("//generatebiome|//genbiome|//gb", "//setbiome"),
    ("//revolve", "//rotate"),
    ("/schematic|/schem share", "/schematic save"),
    ("/butcher,/remove|/rem|/rement", "//cut"),
    ("/chunkinfo,/listchunks,/delchunks", "//chunk"),
    ("//timeout,//fast,//perf,//reorder,//watchdog", "//limit"),
    ("/placement", "/toggleplace"),
    ("/searchitem|//l|//search,//registry", "//distr"),
    ("/cs,/.s", "//generate"),
    ("/worldedit|/we", "//help"),
    ("/navwand,/tool navwand", "/jumpto"),
    ("/brush|/br set|apply|paint|splatter|splat|forest|feature|snow", "/brush sphere"),
    ("/brush|/br extinguish|ex|butcher|kill|biome", "/brush sphere"),
    ("/brush|/br snowsmooth|gravity|grav|heightmap|deform|raise|lower", "/brush smooth"),
    ("/brush|/br morph|erode|dilate", "/brush smooth"),
    ("/tracemask", "/mask"),
    ("/tree,/cycler,/lrbuild,/tool tree|cycler|lrbuild", "/tool repl"),
    ("/tool stacker", "//stack"),
    ("/floodfill|/flood,/tool floodfill|flood", "//fillr"),
    ("//|/,/superpickaxe|/pickaxe|/sp,/deltree,/tool deltree", "/removenear"),
];

/// Says so if the words name one of these commands. `known` of them name a command of ours, which
/// only a longer name overrules.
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
    for (names, nearest) in LACKING {
        if let Some(length) = names.split(',').find_map(length) {
            let typed = Vec::from_iter(words[..length].iter().map(|word| word.text)).join(" ");
            let message = format!("`{typed}` is a WorldEdit command that Chunkwright lacks");
            let error = CommandError::new(message).help(format!("the nearest is `{nearest}`"));
            return Err(error.at(head.start..words[length - 1].span().end));
        }
    }
    Ok(())
}

/// WorldEdit's `/,` is its `//`.
fn bare(name: &str) -> &str {
    name.trim_start_matches('/').trim_end_matches(',')
}
