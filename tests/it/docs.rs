//! The docs say what the program does.

use std::fs;
use std::path::{Path, PathBuf};

use chunkwright_builder::Command;
use chunkwright_testkit::TempDir;

use crate::support::{Run, World, chunkwright};

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The lines of each block of that language in a page.
pub(crate) fn blocks(name: &str, language: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(page(name)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.lines().map(String::from));
    let blocks: Vec<_> = fenced
        .filter_map(|mut lines| (lines.next()? == language).then(|| lines.collect()))
        .collect();
    assert!(!blocks.is_empty(), "{name} has no {language} example");
    blocks
}

#[test]
fn the_reference_page_is_that_of_the_command_table() {
    let (path, reference) = (
        page("docs/reference/commands.md"),
        chunkwright::__program::commands::registry().reference(),
    );
    if std::env::var_os("SNAPSHOTS").is_some_and(|action| action == "overwrite") {
        fs::write(&path, &reference).unwrap();
    }
    assert!(!reference.contains("```text\n\n"), "the reference has an empty example");
    let is_fresh = fs::read_to_string(path).unwrap().lines().eq(reference.lines());
    assert!(
        is_fresh,
        "docs/reference/commands.md is stale; run `SNAPSHOTS=overwrite cargo test docs`"
    );
}

#[test]
fn shell_examples_work() {
    for name in [
        "README.md",
        "docs/reference/shell.md",
        "docs/reference/pictures.md",
        "docs/reference/history.md",
        "docs/reference/zones.md",
        "docs/reference/plots.md",
        "docs/reference/block-log.md",
        "docs/reference/scripting.md",
        "docs/reference/chunks.md",
        "docs/guide/getting-started.md",
        "docs/guide/upkeep.md",
    ] {
        let folder = TempDir::new().unwrap();
        let run =
            |arguments: &[String]| Run::of(chunkwright().args(arguments).current_dir(&folder)).ok();
        run(&["new", "saves/Island", "--radius=4", "--seed=39"].map(String::from));
        fs::create_dir(folder.path().join("examples")).unwrap();
        fs::copy(page("examples/tower.txt"), folder.path().join("examples/tower.txt")).unwrap();
        for line in blocks(name, "sh").concat() {
            let ours = ["chunkwright ", "cargo run --release -- "]
                .iter()
                .find_map(|p| line.strip_prefix(p));
            if let Some(arguments) = ours {
                run(&shlex::split(arguments).unwrap());
            }
        }
    }
}

#[test]
fn command_examples_change_the_world_and_can_be_undone() {
    let start = World::flat();
    start.edit(&[Command::EXAMPLE_SETUP, &["//clearhistory"]].concat());
    let pages = [
        "docs/reference/language.md",
        "docs/reference/patterns.md",
        "docs/reference/expressions.md",
        "docs/reference/texturing.md",
        "docs/reference/selections.md",
        "docs/reference/brushes.md",
        "docs/reference/tools.md",
        "docs/reference/trees.md",
        "docs/reference/worldedit-differences.md",
        "docs/guide/worldedit.md",
        "docs/reference/clipboard.md",
        "docs/reference/sandboxes.md",
        "docs/reference/chunks.md",
    ];
    for block in pages.into_iter().flat_map(|page| blocks(page, "text")) {
        let world = start.copy();
        let setup = ["--seed=1"].iter().chain(Command::EXAMPLE_SETUP).copied();
        let lines = Vec::from_iter(setup.chain(block.iter().map(String::as_str)));
        let mut edits = 0;
        for (line, reply) in block.iter().rev().zip(world.edit(&lines).iter().rev()) {
            assert!(reply.get("warnings").is_none() && reply["count"] != 0, "{line}: {reply}");
            if let Some(changed) = reply["changed"].as_u64() {
                assert!(changed > 0 || reply["biomes"].as_u64() > Some(0), "{line}: {reply}");
                edits += 1;
            }
        }
        assert_eq!(world.snapshot() != start.snapshot(), edits > 0, "{block:?}");
        world.edit(&["//undo 99"]);
        start.snapshot().assert_same(&world.snapshot());
    }
}

#[test]
fn the_example_of_a_command_is_the_real_one() {
    let source = fs::read_to_string(page("crates/builder/src/commands/region.rs")).unwrap();
    assert!(source.contains(&blocks("docs/contributing/extending.md", "rust")[0].join("\n")));
}

#[test]
fn site_examples_work() {
    let (world, block) =
        (World::flat(), |language| blocks("docs/reference/sites.md", language).remove(0));
    world.site("spring.txt", block("site").join("\n"));
    world.site("structList.txt", block("list").join("\n"));
    let lines = block("text");
    world.edit(
        &[Command::EXAMPLE_SETUP, &Vec::from_iter(lines.iter().map(String::as_str))].concat(),
    );
    assert!(world.overworld().block_entity([21, -62, 21]).is_some());
}

#[test]
fn terrain_examples_work() {
    let start = World::new(&["--seed=1", "--radius=2"]);
    for block in ["docs/reference/terrain.md", "docs/reference/sculpting.md"]
        .iter()
        .flat_map(|it| blocks(it, "text"))
    {
        let world = start.copy();
        let last = world.last(&block.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(last["position"].is_array() || last["changed"].as_u64() > Some(0), "{last}");
    }
}

#[test]
fn the_json_and_config_examples_are_true() {
    let world = World::flat();
    world.configure(&blocks("docs/reference/files.md", "toml")[0].join("\n"));
    let run = world.run("edit", &["--json", "pos1 0,318,0", "pos2 9,320,9", "set stone"]).ok();
    assert_eq!(
        run.stdout.lines().collect::<Vec<_>>(),
        blocks("docs/reference/shell.md", "json")[0]
    );
}

/// The anchor that a heading gets when the page is shown.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let docs = chunkwright_testkit::files(page("docs")).into_keys().map(|it| page("docs").join(it));
    let pages = docs.chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(page));
    let mut count = 0;
    for path in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&path).unwrap();
        let prose =
            String::from_iter(text.split("```").step_by(2).flat_map(|it| it.split('`').step_by(2)));
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                let mut headings = text.lines().filter_map(|line| line.strip_prefix('#'));
                headings.any(|it| anchor(it.trim_start_matches('#')) == wanted)
            };
            assert!(target.exists() && (wanted.is_empty() || has_heading()), "{path:?}: {link}");
            count += 1;
        }
    }
    assert!(count > 300, "only {count} links were found");
}
