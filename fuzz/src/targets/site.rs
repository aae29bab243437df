//! Any text, as a list of sites or as a script. A script is built, exported and read again.

use std::path::Path;

use anyhow::Result;
use chunkwright_blocks::DataVersion;
use chunkwright_edit::Job;
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_terrain::sites::{BuildOptions, Site, SiteList, Source, export};
use chunkwright_world::{DimensionId, Progress};

use super::{dry_run, flat_world};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target {
    real_seeds: |corpus| snippets(&corpus.join("sites")),
    ..Target::new("site", run, || snippets(&seeds::own(EXAMPLES)))
};

const EXAMPLES: &str = "examples/sites";

/// Each few lines of the files in a folder that can stand alone. A whole script is slow to try.
fn snippets(folder: &Path) -> Vec<Vec<u8>> {
    let texts = String::from_utf8_lossy(&seeds::small_files(folder).join(&b'\n')).into_owned();
    let lines = Vec::from_iter(texts.lines());
    let snippets = lines.chunks(3).map(|lines| format!("\n{}", lines.join("\n")).into_bytes());
    snippets.filter(|snippet| run(snippet).is_ok()).collect()
}

fn run(input: &[u8]) -> Result<()> {
    let source = &Source::new("site.txt", &String::from_utf8_lossy(input));
    if SiteList::is_list(source) {
        SiteList::parse(source, &Disk::list(&seeds::own(EXAMPLES))?, DataVersion::NEWEST)?;
        return Ok(());
    }
    if input.len() % 15 == 1 {
        let _ = Site::parse(source, DataVersion::OLDEST);
    }
    let version = chunkwright_terrain::NewWorld::DEFAULT.version;
    let site = Site::parse(source, version)?;
    site.size();
    // Building costs many times what reading does.
    if !input.len().is_multiple_of(15) {
        return Ok(());
    }

    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let job = Job { builder: "ada", command: "site", dimension, seed: Seed::new(1), progress };
    let build_options = BuildOptions {
        here: input.len().is_multiple_of(2),
        foundation: true,
        skirt: (input.len() % 3) as u16,
    };
    dry_run(&flat_world("site"))?.edit(&job, |edit| {
        let first = site.build(edit, BlockPos::new(-15, -60, -15), build_options)?;
        let corner = Bounds::new(first, first.offset(7, 3, 7));
        let script = export(&edit.so_far()?, &corner, version, progress)?;
        Site::parse(&Source::new("export.txt", &script), version).expect("we wrote it");
        anyhow::Ok(())
    })?;
    Ok(())
}
