//! Any text, as an `arenas.conf` in which arenas are then added, changed and removed.

use anyhow::Result;
use chunkwright_parkour::{Arena, ArenaFile, Config};

use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("arenas", run, || {
    let dense = "\u{feff}// a\r\nversion: 1\r\narenas.a = { world: \"a:\\u0062\", start.x = 1, x: [1, {}] }";
    vec![seeds::read("examples/arenas.conf"), dense.into()]
});

fn run(input: &[u8]) -> Result<()> {
    thread_local! {
        static CONFIG: Config = Config::default();
    }
    CONFIG.with(|config| {
        let file = ArenaFile::parse(String::from_utf8_lossy(input).into_owned(), config)?;
        let new = Arena::new("new".parse()?, "overworld");
        for arena in file.arenas().iter().take(2).chain([&new]) {
            let _ = arena.layout();
            let mut changed = arena.clone();
            changed.edit(|it| (it.start, it.heading) = (Some([1, 2, 3].into()), None));
            // A file with faults may be refused, but a change that is taken checks itself.
            let _ = file.with(&changed, config);
            let _ = file.without(&arena.name, config);
        }
        Ok(())
    })
}
