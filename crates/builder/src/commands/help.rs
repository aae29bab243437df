//! `//help`, for commands and for the notations that their arguments use.

use chunkwright_command::help::{self, Entry};
use chunkwright_command::nested::registry;

use super::shared::page;
use crate::access::Needs;
use crate::language::args::{optional, switch};
use crate::language::kind::{Hint, Kind};
use crate::language::{About, Command, kind};
use crate::reply::{Reply, Row};

pub(super) fn commands() -> [Command; 5] {
    [
        help("//help", &["//help replace", "//help"]),
        named("//help masks", &["//help masks"])
            .summary("Explains masks, which say what blocks a command acts on.")
            .runs((), |_, ()| Ok(explain(MASKS))),
        named("//help patterns|changers", &["//help patterns"])
            .summary("Explains changers, which say what to place. WorldEdit calls them patterns.")
            .runs((), |_, ()| Ok(explain(CHANGERS))),
        named("//help expressions", &["//help expressions"])
            .summary("Explains the formulas of `//generate`, `//deform` and `//calculate`.")
            .runs((), |_, ()| Ok(explain(EXPRESSIONS))),
        named("//help selections", &["//help selections"])
            .summary("Explains the ways to select blocks.")
            .runs((), |_, ()| Ok(explain(SELECTIONS))),
    ]
}

fn named(name: &'static str, example: &'static [&'static str]) -> About {
    Command::named(name, "").only(Needs::Nothing).example(example)
}

/// `//help`, under this name.
pub(super) fn help(name: &'static str, example: &'static [&'static str]) -> Command {
    let topic = optional("command", help::topic(), "The command to explain");
    // Completion must treat this word as the start of a command.
    let number = Kind::word(Hint::Command, |word| kind::read_number(word, &(1..=1_000_000)));
    let number = optional("page", number, "That page of the list");
    let all = switch("-s", "Changes nothing: subcommands are always shown");
    named(name, example).summary("Lists the commands that you may run, or explains one.").runs(
        (number, topic, all, page(), registry()),
        |cx, (number, topic, _, page, registry)| {
            let page = page.or(number);
            if let Some(entries) = topic {
                return page.list(Reply::default(), entries.into_iter().map(row));
            }
            let entries = help::overview(registry, |it| it.is_allowed_for(&cx.session.privileges));
            if cx.session.body.is_none() {
                let reply = page.list(Reply::default(), entries.into_iter().map(row))?;
                return Ok(reply.line("`//help <command>` says more."));
            }
            // The game's chat shows few lines at once.
            let reply = page.or(Some(1)).list(Reply::default(), entries.into_iter().map(row))?;
            Ok(reply.line("`//help <page>` turns the page, and `//help <command>` says more."))
        },
    )
}

fn row(entry: Entry) -> Row {
    let parameters = entry
        .parameters
        .iter()
        .map(|(name, about)| serde_json::json!({"name": name, "about": about}));
    Row::new(entry.text)
        .with("name", entry.name)
        .with("group", entry.group)
        .with("usage", entry.usage)
        .with("summary", entry.summary)
        .with("permission", entry.permission)
        .with("parameters", Vec::from_iter(parameters))
        .with("example", entry.example)
}

/// An introduction, and example commands with what each does. Tests run a topic's examples in
/// order, after [`Command::EXAMPLE_SETUP`].
type Topic = (&'static str, &'static [(&'static str, &'static str)]);

fn explain((introduction, examples): Topic) -> Reply {
    let width = examples.iter().map(|(example, _)| example.len()).max().unwrap_or(0);
    Reply::new(introduction).with("summary", introduction).listing(examples.iter().map(
        |(example, meaning)| {
            let line = format!("  {example:width$}  {meaning}");
            Row::new(line).with("example", example).with("meaning", meaning)
        },
    ))
}

const MASKS: Topic = (
    "A mask says which blocks a command acts on. `/gmask <mask>` holds all later edits to one.",
    &[
        ("//count stone", "That block, in any state"),
        ("//count stone,oak_stairs[half=top]", "Either; properties narrow a block down"),
        ("//count !stone,dirt", "Neither"),
        ("//count \"stone #surface\"", "Both: a space, within quotes"),
        ("//count ##base_stone_overworld", "The members of a block tag"),
        ("//count #existing", "Anything but air. Also #air, #solid, #fullcube and #surface"),
        ("//count >stone", "Blocks that lie on a match. < is under one, and ~ is beside one"),
        ("//count ~[air][2][6]", "Blocks with a match on 2 to 6 faces. #wall has air on a side"),
        ("//count #near[stone][3]", "Blocks within 3 of a match. Also #above and #below"),
        ("//count #angle[40d][90d]", "Ground with that slope"),
        ("//count #y[-58][-55]", "Blocks between those heights"),
        ("//count #simplex[5][0][30]", "30% of the blocks, in patches about 5 wide"),
        ("//count #region", "Blocks in the selection. #sel[name] takes a named one"),
        ("//count $plains", "Blocks in that biome"),
        ("//count %30", "That share of the blocks, at random"),
        ("//count ^[half=top]", "Blocks with that value or without the property; ^=[..] needs it"),
        ("//count =y<-58", "Blocks where the expression is true; see `//help expressions`"),
    ],
);

const CHANGERS: Topic = (
    "A changer, or pattern, says what a command places.",
    &[
        ("//set oak_log[axis=x]", "One block, with any properties"),
        ("//set stone,andesite,gravel", "One of them at random"),
        ("//set 70%stone,30%tuff", "At random, by relative weights"),
        ("//set #repeat[glowstone,2*glass]", "The list in a loop: along x, then z, then y"),
        ("//set #simplex[5][stone,tuff]", "In patches about 5 wide. Also #perlin and #voronoi"),
        ("//set #gradient[tuff,stone][up]", "In bands that fade into each other"),
        ("//set #blend[tuff][calcite][5]", "A list of 5 blocks from one colour to the other"),
        ("//set #color[200][30][30]", "The block nearest to a colour. Also #darken and #lighten"),
        ("//set #mask[#wall][bricks][air]", "One changer where a mask matches, and else the other"),
        ("//set ##wool", "A random member of a block tag"),
        ("//set *oak_stairs", "That block in a random state"),
        ("//set ^birch_stairs", "Another block, with the properties and data of the old one"),
        ("//set ^[waterlogged=true]", "The old block with these properties"),
        ("//set oak_sign|Hello|world", "A sign with text. Also spawner|pig and player_head|name"),
        ("//set chest{CustomName:'\"Loot\"'}", "A block with data, in SNBT"),
    ],
);

const EXPRESSIONS: Topic = (
    "An expression is a formula with WorldEdit's operators and functions. Anything above 0 is true.",
    &[
        ("//calc (1 + 2) * 3^2 % 5", "Arithmetic: + - * / % and ^ for powers"),
        ("//calc 1 < 2 && 2 != 3 ? 10 : 20", "Comparisons, && || ! and a choice"),
        ("//calc r = 4; pi * r^2", "Variables and statements. The constants are pi and e"),
        ("//calc max(sqrt(9), abs(-2))", "Also min, round, floor, ceil, exp, ln, sin, cos, atan2"),
        ("//calc random() + randint(6)", "Random numbers: below 1, and whole ones below a limit"),
        (
            "//calc s = 0; for (i = 1, 9) s += i",
            "Loops of up to 256 rounds. Also while, do and switch",
        ),
        ("//calc megabuf(3, 7); megabuf(3)", "An array. Also gmegabuf, closest and gclosest"),
        ("//count =queryRel(0,-1,0,1,-1)", "Tests a block's id of 1.12. Also query and queryAbs"),
        ("//g glass x^2 + y^2 + z^2 < 1", "x, y and z run from -1 to 1 across the selection"),
        ("//g -r sand y < -58", "With -r they are the world's coordinates, as in a mask"),
        ("//g dirt y < perlin(1,x,0,z,1,2,0.5)", "Noise. Also voronoi and ridgedmulti"),
        ("//deform y -= 0.5 * sin(x * 5)", "Each block is fetched from the place that is assigned"),
    ],
);

const SELECTIONS: Topic = (
    "Most commands act on the selection. `--sel <name>` picks another than the current one.",
    &[
        ("//pos 0,-60,0 9,-51,9", "A box by its corners. //pos1 and //pos2 set one each"),
        ("//expand 5 up", "Moves a side. Also //contract, //outset, //inset and //shift"),
        ("//trim stone", "The smallest box around the blocks that match"),
        ("//size", "Measures it"),
        ("//chunk", "The chunk that you stand in"),
        ("//sel world", "The whole dimension"),
        ("//cylinder 10 5", "A cylinder by its height and radius, from where you stand"),
        (
            "//polygon -60 -55 0,0 9,2 4,9",
            "A polygon between two heights. //convex takes any points",
        ),
        ("//ellipsoid 6 --sel dome", "A sphere around you, under a name of its own"),
        ("//mould union hall default dome", "Joins selections into a mould, which has any shape"),
        ("//mould filter rock hall --only stone", "A mould of the blocks that match"),
        ("//set glass --sel dome --padding 1", "Acts on the outermost layer; --margin goes around"),
        ("//sel list", "Lists your selections. //sel use <name> switches"),
    ],
);
