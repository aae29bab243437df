//! `chunkwright info` and `chunkwright check`.

use std::path::Path;

use chunkwright::__program::config::Config;
use chunkwright_builder::commands::finding_row;
use chunkwright_builder::{CommandError, ErrorKind, ToJson, counted};
use chunkwright_edit::{Zones, unfinished_edits};
use chunkwright_geom::Height;
use chunkwright_terrain::{Landscape, LandscapeError};
use chunkwright_upkeep::repair::{self, Severity};
use chunkwright_world::{Access, ChunkCounts, DimensionId, Progress, World};
use serde_json::{Map, Value, json};

use crate::monitor;
use crate::output::{Failure, Output};

pub(crate) fn info(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let world = World::open(path, Access::Read)?;
    let mut summary = Summary::of(&world, path);
    summary.note_unfinished(unfinished_edits(&world, &Config::of(&world)?.history)?);
    let (mut chunks, mut files) = (Vec::new(), Vec::new());
    for id in world.dimensions().iter().map(|dimension| &dimension.id) {
        let survey = monitor::watch(|progress| world.survey(id, progress))?;
        summary.add_dimension(id, survey.counts)?;
        chunks.extend(texts(survey.problems));
        files.extend(texts(survey.damaged_files));
    }
    for (problems, noun) in [(&chunks, "chunk"), (&files, "file")] {
        let count = counted(problems.len() as u64, noun);
        let warning = format!("{count} cannot be used; `chunkwright check` says why");
        output.warn((!problems.is_empty()).then_some(warning));
    }
    output.warn(summary.unfinished_edits.iter().cloned());
    output.success(&summary.text, summary.fields(&[files, chunks].concat()));
    Ok(())
}

pub(crate) fn check(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let world = World::open_damaged(path, Access::Read)?;
    let (config, mut summary) = (Config::of(&world)?, Summary::of(&world, path));
    // A log that cannot be read is one of the damaged files.
    summary.note_unfinished(unfinished_edits(&world, &config.history).unwrap_or_default());
    let mut problems = monitor::watch(|progress| check_own_files(&world, &config, progress))?;
    let report = monitor::watch(|progress| repair::check(&world, progress))?;
    for id in world.dimensions().iter().map(|dimension| &dimension.id) {
        summary.add_dimension(id, report.dimensions.get(id).copied().unwrap_or_default())?;
    }
    problems.extend(texts(report.of(Severity::Damage).chain(report.of(Severity::Unusable))));
    output.warn(texts(report.of(Severity::Warning)));

    let mut fields = summary.fields(&problems);
    fields.insert("rows".into(), Vec::from_iter(report.findings.iter().map(finding_row)).to_json());
    problems.extend(summary.unfinished_edits);
    if problems.is_empty() {
        output.success(&format!("{}\nEvery chunk can be read.", summary.text), fields);
        return Ok(());
    }
    let title = format!("found {}", counted(problems.len() as u64, "problem"));
    let mut error = CommandError::new(format!("{title}\n{}", problems.join("\n")));
    if report.of(Severity::Damage).next().is_some() {
        error = error.help("`chunkwright repair` fixes the game's files, and can be undone");
    }
    Err(Failure::from(error.of_kind(ErrorKind::Data)).with_fields(fields))
}

/// What both subcommands say of a world.
struct Summary<'a> {
    world: &'a World,
    text: String,
    dimensions: Vec<Value>,
    unfinished_edits: Vec<String>,
}

impl<'a> Summary<'a> {
    fn of(world: &'a World, path: &Path) -> Self {
        let name = world.folder().level().map(|level| level.plain_name());
        let name = name.unwrap_or_else(|| path.display().to_string());
        let (version, seed, spawn) = (world.version(), world.seed(), world.spawn());
        let text = format!("{name}: Minecraft {version}, seed {seed}, spawn {spawn}");
        Self { world, text, dimensions: Vec::new(), unfinished_edits: Vec::new() }
    }

    fn note_unfinished(&mut self, edits: Vec<String>) {
        let explain =
            |edit| format!("{edit} is unfinished; the next `chunkwright edit` rolls it back");
        self.unfinished_edits.extend(edits.iter().map(explain));
    }

    fn add_dimension(&mut self, id: &DimensionId, counts: ChunkCounts) -> Result<(), Failure> {
        let ChunkCounts { finished, unfinished, bounds } = counts;
        let Height { min_y, max_y } = self.world.height(id)?;
        let bounds =
            bounds.map(|[min, max]| ([min.x * 16, min.z * 16], [max.x * 16 + 15, max.z * 16 + 15]));
        self.text +=
            &format!("\n{id}: y {min_y} to {max_y}, {}", counted(finished, "finished chunk"));
        if let Some(([x1, z1], [x2, z2])) = bounds {
            self.text += &format!(" within x {x1} to {x2} and z {z1} to {z2}");
        }
        if unfinished > 0 {
            self.text += &format!(", {}", counted(unfinished, "unfinished one"));
        }
        self.dimensions.push(json!({
            "id": id.as_str(),
            "min_y": min_y,
            "max_y": max_y,
            "chunks": finished,
            "unfinished_chunks": unfinished,
            "bounds": bounds.map(|(min, max)| json!({"min": min, "max": max})),
        }));
        Ok(())
    }

    fn fields(&self, problems: &[String]) -> Map<String, Value> {
        let version = self.world.version();
        let fields = [
            ("version", json!(version.to_string())),
            ("data_version", json!(version.0)),
            ("dimensions", json!(self.dimensions)),
            ("problems", json!(problems)),
            ("unfinished_edits", json!(self.unfinished_edits)),
        ];
        fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

fn texts(errors: impl IntoIterator<Item: ToString>) -> Vec<String> {
    errors.into_iter().map(|error| error.to_string()).collect()
}

/// Describes each file in the world's `chunkwright` folder, or of its history, that cannot be used.
fn check_own_files(
    world: &World,
    config: &Config,
    progress: &Progress,
) -> Result<Vec<String>, Failure> {
    // Sites are the user's own scripts, which `//site check` is for.
    let landscape = Landscape::of(world).err().filter(|it| !matches!(it, LandscapeError::Sites(_)));
    let findings = [
        chunkwright_edit::check_history(world, &config.history, progress)?,
        texts(Zones::open(world).err()),
        texts(chunkwright_builder::check_files(world, progress)?),
        texts(chunkwright_arena::check_files(world)),
        texts(chunkwright_hosting::check_files(world)),
        texts(landscape),
        #[cfg(feature = "server")]
        texts(chunkwright_server::check_files(world)),
        #[cfg(feature = "server")]
        texts(chunkwright_records::check_files(&world.folder().own_folder())),
    ];
    Ok(findings.concat())
}
