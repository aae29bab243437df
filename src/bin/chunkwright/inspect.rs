//! `chunkwright info` and `chunkwright check`.

use std::path::{Path, PathBuf};

use chunkwright::config::Config;
use chunkwright_builder::counted;
use chunkwright_edit::Zones;
use chunkwright_geom::Height;
use chunkwright_terrain::{Landscape, LandscapeError};
use chunkwright_world::{Access, Depth, Progress, Survey, World};
use serde_json::{Map, Value, json};

use crate::monitor;
use crate::output::{Failure, Output};

pub(crate) fn info(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let report = Report::of(path, Depth::Status)?;
    for (problems, noun) in [(&report.unusable_chunks, "chunk"), (&report.damaged_files, "file")] {
        let count = counted(problems.len() as u64, noun);
        let warning = format!("{count} cannot be used; `chunkwright check` says why");
        output.warn((!problems.is_empty()).then_some(warning));
    }
    output.warn(report.unfinished_edits.iter().cloned());
    output.success(&report.text, report.fields());
    Ok(())
}

pub(crate) fn check(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let report = Report::of(path, Depth::Everything)?;
    output.warn(report.emptied_files.iter().map(|(path, count)| {
        format!(
            "{} lists no chunk, though {count} lie in it. That is normal once all that they held is \
             gone; if it should not be, restore the file from a backup",
            path.display()
        )
    }));
    let findings = [report.problems(), report.unfinished_edits.clone()].concat();
    if !findings.is_empty() {
        let title = format!("found {}", counted(findings.len() as u64, "problem"));
        return Err(
            Failure::new(format!("{title}\n{}", findings.join("\n"))).with_fields(report.fields())
        );
    }
    output.success(&format!("{}\nEvery chunk can be read.", report.text), report.fields());
    Ok(())
}

/// What a world holds.
struct Report {
    world: World,
    text: String,
    dimensions: Vec<Value>,
    unusable_chunks: Vec<String>,
    damaged_files: Vec<String>,
    emptied_files: Vec<(PathBuf, usize)>,
    unfinished_edits: Vec<String>,
}

impl Report {
    fn of(path: &Path, depth: Depth) -> Result<Self, Failure> {
        let world = World::open(path, Access::Read)?;
        let config = Config::of(&world)?;
        let cut_off = chunkwright_edit::unfinished_edits(&world, &config.history);
        let (cut_off, mut damaged_files) = match depth {
            Depth::Status => (cut_off?, Vec::new()),
            // A log that cannot be read is one of the damaged files.
            Depth::Everything => (
                cut_off.unwrap_or_default(),
                monitor::watch(|progress| check_own_files(&world, &config, progress))?,
            ),
        };
        let explain =
            |edit| format!("{edit} is unfinished; the next `chunkwright edit` rolls it back");
        let unfinished_edits = cut_off.iter().map(explain).collect();
        let name = world.folder().level().map(|level| without_formatting(&level.name));
        let name = name.unwrap_or_else(|| path.display().to_string());
        let mut text = format!(
            "{name}: Minecraft {}, seed {}, spawn {}",
            world.version(),
            world.seed(),
            world.spawn()
        );
        let (mut dimensions, mut unusable_chunks) = (Vec::new(), Vec::new());
        let mut emptied_files = Vec::new();
        for id in world.dimensions().iter().map(|dimension| &dimension.id) {
            let survey = monitor::watch(|progress| world.survey(id, depth, progress))?;
            let Survey { finished, unfinished, bounds, .. } = survey;
            let Height { min_y, max_y } = world.height(id)?;
            let bounds = bounds
                .map(|[min, max]| ([min.x * 16, min.z * 16], [max.x * 16 + 15, max.z * 16 + 15]));
            text +=
                &format!("\n{id}: y {min_y} to {max_y}, {}", counted(finished, "finished chunk"));
            if let Some(([x1, z1], [x2, z2])) = bounds {
                text += &format!(" within x {x1} to {x2} and z {z1} to {z2}");
            }
            if unfinished > 0 {
                text += &format!(", {}", counted(unfinished, "unfinished one"));
            }
            dimensions.push(json!({
                "id": id.as_str(),
                "min_y": min_y,
                "max_y": max_y,
                "chunks": finished,
                "unfinished_chunks": unfinished,
                "bounds": bounds.map(|(min, max)| json!({"min": min, "max": max})),
            }));
            unusable_chunks.extend(survey.problems.iter().map(ToString::to_string));
            let advise = |error| {
                format!("{error}. Restore it from a backup before the game opens the world")
            };
            damaged_files.extend(survey.damaged_files.iter().map(advise));
            emptied_files.extend(survey.emptied_files);
        }
        Ok(Self {
            world,
            text,
            dimensions,
            unusable_chunks,
            damaged_files,
            emptied_files,
            unfinished_edits,
        })
    }

    fn problems(&self) -> Vec<String> {
        [&self.damaged_files[..], &self.unusable_chunks].concat()
    }

    fn fields(&self) -> Map<String, Value> {
        let version = self.world.version();
        let fields = [
            ("version", json!(version.to_string())),
            ("data_version", json!(version.0)),
            ("dimensions", json!(self.dimensions)),
            ("problems", json!(self.problems())),
            ("unfinished_edits", json!(self.unfinished_edits)),
        ];
        fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}

/// Describes each file in the world's `chunkwright` folder, or of its history, that cannot be used.
fn check_own_files(
    world: &World,
    config: &Config,
    progress: &Progress,
) -> Result<Vec<String>, Failure> {
    fn texts(errors: impl IntoIterator<Item: ToString>) -> Vec<String> {
        errors.into_iter().map(|error| error.to_string()).collect()
    }
    // Sites are the user's own scripts, which `//site check` is for.
    let landscape = Landscape::of(world).err().filter(|it| !matches!(it, LandscapeError::Sites(_)));
    let findings = [
        chunkwright_edit::check_history(world, &config.history, progress)?,
        texts(Zones::open(world).err()),
        texts(chunkwright_builder::check_files(world, progress)?),
        texts(chunkwright_arena::check_files(world)),
        texts(landscape),
        #[cfg(feature = "server")]
        texts(chunkwright_server::check_files(world)),
        #[cfg(feature = "server")]
        texts(chunkwright_records::check_files(&world.folder().own_folder())),
    ];
    Ok(findings.concat())
}

/// Drops the game's formatting codes, each of which is `§` and one more character.
fn without_formatting(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '§' => drop(characters.next()),
            _ => plain.push(character),
        }
    }
    plain
}
