//! `chunkwright info` and `chunkwright check`.

use std::path::Path;

use chunkwright_builder::counted;
use chunkwright_config::Config;
use chunkwright_geom::Height;
use chunkwright_world::{Access, Depth, Survey, World};
use serde_json::{Map, Value, json};

use crate::monitor;
use crate::output::{Failure, Output};

pub(crate) fn info(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let report = Report::of(path, Depth::Status)?;
    let unusable = counted(report.problems.len() as u64, "chunk");
    output.warn(
        (!report.problems.is_empty())
            .then(|| format!("{unusable} cannot be used; `chunkwright check` says why")),
    );
    output.warn(report.unfinished_edits.iter().cloned());
    output.success(&report.text, report.fields());
    Ok(())
}

pub(crate) fn check(path: &Path, output: &mut Output) -> Result<(), Failure> {
    let report = Report::of(path, Depth::Everything)?;
    let findings = [&report.problems[..], &report.unfinished_edits].concat();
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
    problems: Vec<String>,
    unfinished_edits: Vec<String>,
}

impl Report {
    fn of(path: &Path, depth: Depth) -> Result<Self, Failure> {
        let world = World::open(path, Access::Read)?;
        let cut_off = chunkwright_edit::unfinished_edits(&world, &Config::of(&world)?.history)?;
        let explain =
            |edit| format!("{edit} is unfinished; the next `chunkwright edit` rolls it back");
        let unfinished_edits = cut_off.iter().map(explain).collect();
        let name =
            world.folder().level().map_or(path.display().to_string(), |level| level.name.clone());
        let mut text = format!(
            "{name}: Minecraft {}, seed {}, spawn {}",
            world.version(),
            world.seed(),
            world.spawn()
        );
        let (mut dimensions, mut problems) = (Vec::new(), Vec::new());
        for id in world.dimensions().iter().map(|dimension| &dimension.id) {
            let Survey { finished, unfinished, bounds, problems: found, .. } =
                monitor::watch(|progress| world.survey(id, depth, progress))?;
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
            problems.extend(found.iter().map(ToString::to_string));
        }
        Ok(Self { world, text, dimensions, problems, unfinished_edits })
    }

    fn fields(&self) -> Map<String, Value> {
        let version = self.world.version();
        let fields = [
            ("version", json!(version.to_string())),
            ("data_version", json!(version.0)),
            ("dimensions", json!(self.dimensions)),
            ("problems", json!(self.problems)),
            ("unfinished_edits", json!(self.unfinished_edits)),
        ];
        fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }
}
