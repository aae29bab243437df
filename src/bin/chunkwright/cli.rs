//! The program's subcommands and options.

use std::path::PathBuf;

use chunkwright_blocks::DataVersion;
use chunkwright_builder::Name;
use chunkwright_fs::expand_home;
use chunkwright_geom::Seed;
use chunkwright_geom::{BlockPos, COORDINATE_LIMIT};
use chunkwright_hosting::ListenAddress;
use chunkwright_render::{Angle, PngPath, View};
use chunkwright_terrain::NewWorld;
use chunkwright_world::DimensionId;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};

use crate::prune::PruneOptions;

/// A fast Minecraft Java Edition world editor with exact undo
#[derive(Debug, Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub action: Action,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Action {
    /// Make a small world and build in it, to try things on
    Demo {
        /// Where to make it
        #[arg(default_value = "chunkwright-demo", value_parser = path(), value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        /// Then open it in the browser
        #[arg(long)]
        open: bool,
    },
    /// Make a creative world
    New(NewOptions),
    /// Show a world's game version, dimensions and chunks
    Info(InspectOptions),
    /// Read every chunk and list the damaged ones
    Check(InspectOptions),
    /// Fix the damage that `check` finds, as one step that can be undone
    Repair(RepairOptions),
    /// Look at a world and edit it in the browser
    Open(OpenOptions),
    /// Run builder commands on a world
    #[command(after_help = EDIT_EXAMPLES)]
    Edit(EditOptions),
    /// Delete the chunks that players only passed by
    Prune(PruneOptions),
    /// Draw a map or an isometric view of a world
    Render(RenderOptions),
    /// Write a copy of a world that is fit to publish
    Export(crate::export::ExportOptions),
    /// Open a world to players of Minecraft Java Edition, to build together
    Serve(ServeOptions),
    /// Print completions for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

const EDIT_EXAMPLES: &str = "\
Examples:
  chunkwright edit saves/Island '//pos1 -20,60,-20' '//pos2 20,70,20' '//replace stone 70%andesite,30%tuff'
  chunkwright edit saves/Island //undo
  chunkwright edit saves/Island //help";

#[derive(Debug, Args)]
pub(crate) struct NewOptions {
    /// The folder to make
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// What the land is like
    #[arg(long, value_enum, default_value_t = Terrain::Hills, ignore_case = true)]
    pub terrain: Terrain,
    /// Make the chunks from -CHUNKS to CHUNKS-1 on both axes
    #[arg(long, value_name = "CHUNKS", default_value_t = NewWorld::DEFAULT.radius, value_parser = value_parser!(u16).range(1..=i64::from(NewWorld::MAX_RADIUS)))]
    pub radius: u16,
    /// The world's seed [default: random]
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<Seed>,
    /// The oldest game that opens the world: 1.21.11 or later
    #[arg(long, value_name = "V", default_value_t = NewWorld::DEFAULT.version)]
    pub game_version: DataVersion,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Terrain {
    /// Hills, rivers, beaches and woods
    Hills,
    /// The game's default superflat, with grass at y = -61
    Flat,
    /// Nothing but a small platform
    Void,
    /// Flat land in plots with roads, for builders on a server to claim
    Plots,
}

#[derive(Debug, Args)]
pub(crate) struct InspectOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct RepairOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// Take from this folder or zip what would otherwise be deleted
    #[arg(long, value_name = "BACKUP", value_parser = path(), value_hint = ValueHint::AnyPath)]
    pub from: Option<PathBuf>,
    /// Also bring back the unlisted chunks that `check` only warns of
    #[arg(long)]
    pub relist: bool,
    /// Say what would be done, but change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct OpenOptions {
    /// A world's folder, or a server's folder that holds one [default: choose in the page]
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: Option<PathBuf>,
    /// The port on 127.0.0.1 to listen on [default: a free one]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
    /// Show the world and previews, but change nothing
    #[arg(long)]
    pub read_only: bool,
    /// A client jar, resource pack or mod jar for the 3D view; may be repeated, and later ones win
    #[arg(long, value_name = "PATH", value_parser = path(), value_hint = ValueHint::AnyPath)]
    pub assets: Vec<PathBuf>,
    /// Whose history and clips to use
    #[arg(long, value_name = "NAME", default_value = "console")]
    pub session: Name,
}

#[derive(Debug, Args)]
pub(crate) struct EditOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// Commands, one an argument. Without any, piped input is a script, or else a prompt opens
    #[arg(value_name = "COMMAND")]
    pub commands: Vec<String>,
    /// Read the commands from a file, one a line
    #[arg(short, long, conflicts_with = "commands", value_parser = path(), value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// overworld, nether, end, or a namespaced id
    #[arg(long, value_name = "D", default_value = "overworld")]
    pub dimension: DimensionId,
    /// Whose history and clips to use
    #[arg(long, value_name = "NAME", default_value = "console")]
    pub session: Name,
    /// Fix every random choice [default: random]
    #[arg(long, value_name = "N", value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<Seed>,
    /// How many threads to work on [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Run everything and give real counts, but change nothing in the world's folder
    #[arg(long)]
    pub dry_run: bool,
    /// Print one JSON object a line, one line a command
    #[arg(long)]
    pub json: bool,
    /// Answer each line of the input as it arrives, and go on after a failure
    #[arg(long, conflicts_with_all = ["commands", "atomic"])]
    pub stream: bool,
    /// Make the whole run one undo step: all of its edits or, after a failure, none
    #[arg(long)]
    pub atomic: bool,
    /// Print only what changed, warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Debug, Args)]
pub(crate) struct RenderOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE.png", value_hint = ValueHint::FilePath)]
    pub output: PngPath,
    /// A map, or an isometric view [default: top, or iso with --angle]
    #[arg(long, value_name = "top|iso")]
    pub view: Option<View>,
    /// The corner that the isometric view is taken from; also 0, 90, 180 or 270 [default: se]
    #[arg(long, value_name = "se|sw|nw|ne")]
    pub angle: Option<Angle>,
    /// Add grid lines with their coordinates
    #[arg(long)]
    pub grid: bool,
    /// Draw only the blocks between these two corners
    #[arg(long = "box", value_names = ["x,y,z", "x,y,z"], action = clap::ArgAction::Set, value_parser = position, allow_hyphen_values = true)]
    pub corners: Vec<BlockPos>,
    /// overworld, nether, end, or a namespaced id
    #[arg(long, value_name = "D", default_value = "overworld")]
    pub dimension: DimensionId,
    /// Pixels along a block's edge, lowered if the picture would pass 4096 [default: to suit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=64))]
    pub scale: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ServeOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    pub world: PathBuf,
    /// An IP address or a host name to listen on; port 0 picks a free one [default: 127.0.0.1:25565]
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub bind: Option<ListenAddress>,
    /// Check nobody: anyone who can connect may take any name
    #[arg(long)]
    pub offline: bool,
    /// Make this player an operator until the server stops; may be repeated
    #[arg(long = "op", value_name = "NAME")]
    pub operators: Vec<String>,
    /// Also serve the browser editor, on 127.0.0.1
    #[arg(long)]
    pub web: bool,
    /// The port of the browser editor [default: a free one]
    #[arg(long, value_name = "N", requires = "web")]
    pub web_port: Option<u16>,
    /// A client jar, resource pack or mod jar for the 3D view; may be repeated, and later ones win
    #[arg(long, value_name = "PATH", requires = "web", value_parser = path(), value_hint = ValueHint::AnyPath)]
    pub assets: Vec<PathBuf>,
}

impl OpenOptions {
    /// What `chunkwright open WORLD` has.
    pub(crate) fn of_world(world: PathBuf) -> Self {
        let (port, no_browser, read_only, assets) = Default::default();
        Self { world: Some(world), port, no_browser, read_only, assets, session: Name::console() }
    }
}

impl Action {
    pub(crate) fn wants_json(&self) -> bool {
        match self {
            Self::Info(options) | Self::Check(options) => options.json,
            Self::Repair(options) => options.json,
            Self::Edit(options) => options.json,
            Self::Prune(options) => options.json,
            Self::Render(options) => options.json,
            Self::Export(options) => options.json,
            _ => false,
        }
    }
}

fn position(text: &str) -> Result<BlockPos, String> {
    let limit = f64::from(COORDINATE_LIMIT);
    let number = |part: &str| part.trim().parse().ok().filter(|it| (-limit..=limit).contains(it));
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok());
    point.map(BlockPos::containing).ok_or(format!("write x,y,z, each within {COORDINATE_LIMIT}"))
}

/// No shell expands a `~` that is quoted or follows `=`, and those of Windows expand none.
pub(crate) fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(expand_home)
}

/// The game shows seeds as signed numbers; other tools print the same 64 bits unsigned.
fn seed(text: &str) -> Result<Seed, std::num::ParseIntError> {
    text.parse().or_else(|_| text.parse().map(i64::cast_unsigned)).map(Seed::new)
}
