//! The game's own models, from the npm package `minecraft-assets`, and deepslate's quads for them.

use super::{bounds, distinct_states, is_invisible, state};
use chunkwright_blocks::{Biome, BlockState, DataVersion, bare};
use chunkwright_clip::{Placement, schematic};
use chunkwright_geom::{Direction, Shape, sections};
use chunkwright_image::Image;
use chunkwright_mesh::{Look, Quad, Tint};
use chunkwright_testkit::{TempDir, client, corpus};
use chunkwright_world::Progress;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::{Arc, Mutex, Weak};

/// The ends of the names of the blocks that the game draws in code, in 26.1.
const WITHOUT_MODEL_FILE: [&str; 12] = [
    "_sign",
    "_banner",
    "shulker_box",
    "_bed",
    "_head",
    "_skull",
    "chest",
    "_statue",
    "conduit",
    "decorated_pot",
    "end_portal",
    "end_gateway",
];

/// A release's assets, laid out as in its jar.
struct Game {
    folder: TempDir,
    version: DataVersion,
    look: Look,
}

impl Game {
    fn of(release: &str) -> Option<Self> {
        let (folder, version) = (TempDir::new().unwrap(), release.parse::<DataVersion>().unwrap());
        let mut script = client("jar.ts")?;
        let status = script.args([release, &version.0.to_string()]).arg(folder.path()).status();
        assert!(status.unwrap().success());
        let look = Look::from_packs(&[folder.path().to_owned()]).unwrap();
        Some(Self { folder, version, look })
    }

    /// Tests that run at the same time share it, and the last one deletes its files.
    fn newest() -> Option<Arc<Self>> {
        static SHARED: Mutex<Weak<Game>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap();
        let game = shared.upgrade().or_else(|| Self::of("26.1").map(Arc::new))?;
        *shared = Arc::downgrade(&game);
        Some(game)
    }

    /// Fails unless each state that the release has and draws from a file has that file's model.
    fn assert_draws(&self, states: impl Iterator<Item = BlockState>) {
        let is_wrong = |&state: &BlockState| {
            let name = state.kind().name();
            let is_code = WITHOUT_MODEL_FILE.iter().any(|end| name.ends_with(end));
            let has_file = !is_code || name.ends_with("piston_head");
            self.version.release().nearest(state) == Some(state)
                && !is_invisible(state)
                && (self.look.is_from_packs(state) != has_file
                    || self.look.model(state).quads.is_empty())
        };
        let wrong = BTreeMap::from_iter(states.filter(is_wrong).map(|it| (it.kind(), it)));
        assert!(wrong.is_empty(), "{:?}", wrong.values());
        assert_eq!(self.look.gaps(), [""; 0]);
    }
}

#[test]
fn every_state_of_26_1_and_of_the_corpus_has_its_model_and_textures() {
    let Some(game) = Game::newest() else { return };
    game.assert_draws(distinct_states());
    let Some(corpus) = corpus() else { return };
    for name in [
        "litematic/full-blocks-1.12.2.litematic",
        "litematic/full-blocks-1.20.2.litematic",
        "mcedit/full-blocks-1.12.2.schematic",
        "sponge2/full-blocks-1.13.2.schem",
        "sponge3/full-blocks-1.20.2.schem",
    ] {
        let loaded = schematic::load(&corpus.join("schematics").join(name), &Progress::default());
        let clip = Placement::in_place(Arc::new(loaded.unwrap().0));
        let mut states = BTreeSet::new();
        for at in sections(&clip, clip.bounds().unwrap()) {
            let section = clip.section(at).unwrap();
            states.extend(clip.mask(at).cells().map(|cell| section.get(cell)));
        }
        let release = game.version.release();
        assert!(states.len() > 1000, "{name}");
        assert!(states.iter().all(|&it| release.nearest(it) == Some(it)), "{name}");
        game.assert_draws(states.into_iter());
    }
}

#[test]
fn every_state_of_1_14_has_its_model_in_that_versions_jar() {
    Game::of("1.14.4").inspect(|game| game.assert_draws(distinct_states()));
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TheirModel {
    quads: Vec<TheirQuad>,
    /// How many quads a neighbour on each side removes.
    culled: BTreeMap<String, usize>,
    is_uv_exact: bool,
}

#[derive(Debug, Deserialize)]
struct TheirQuad {
    texture: String,
    /// x, y, z, u and v.
    vertices: [[f32; 5]; 4],
}

impl TheirQuad {
    /// Whether the corners agree, in the same order of winding, in their first `count` numbers.
    fn matches(&self, ours: &Quad, count: usize) -> bool {
        let agrees = |corner: usize, theirs: &[f32; 5]| {
            let ours = ours.corners[corner].iter().chain(&ours.uv[corner]);
            ours.zip(theirs).take(count).all(|(ours, theirs)| (ours - theirs).abs() < 0.002)
        };
        (0..4).any(|start| (0..4).all(|it| agrees((start + it) % 4, &self.vertices[it])))
    }

    fn has_area(&self) -> bool {
        (0..2).all(|it| self.vertices[it][..3] != self.vertices[it + 1][..3])
    }
}

#[test]
fn a_sample_of_states_has_the_quads_that_deepslate_makes() {
    let (Some(game), Some(mut script)) = (Game::newest(), client("quads.ts")) else { return };
    // deepslate rescales by the factor for 45 degrees whatever the angle, which only fire, a
    // tripwire's hook and coral on walls notice. The body of a bell is in no file.
    let differs = |name: &str| {
        ["fire", "soul_fire", "tripwire_hook", "bell"].contains(&bare(name))
            || name.ends_with("coral_wall_fan")
    };
    let mut random = fastrand::Rng::with_seed(1);
    let is_sampled = |it: &BlockState| *it == it.kind().default_state() || random.u8(..12) == 0;
    let sample = distinct_states().filter(is_sampled).filter(|it| !differs(it.kind().name()));
    let sample = Vec::from_iter(sample.filter(|&it| game.look.is_from_packs(it)));
    let spelled = sample.iter().map(|it| (it.kind().name(), BTreeMap::from_iter(it.properties())));
    let list = game.folder.path().join("states.json");
    fs::write(&list, serde_json::to_vec(&Vec::from_iter(spelled)).unwrap()).unwrap();
    let output = script.arg(game.folder.path()).arg(&list).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs: Vec<TheirModel> = serde_json::from_slice(&output.stdout).unwrap();
    assert!(theirs.len() == sample.len() && sample.len() > 2000, "{}", sample.len());

    let (mut wrong, mut textures) = (BTreeMap::new(), BTreeSet::new());
    for (state, theirs) in sample.into_iter().zip(theirs) {
        let ours = game.look.model(state);
        let mut unmatched = Vec::from_iter(theirs.quads.iter().filter(|it| it.has_area()));
        for quad in &ours.quads {
            // deepslate lets uv leave the sprite.
            let is_comparable = |it: &TheirQuad| {
                let is_inside =
                    it.vertices.iter().flat_map(|it| &it[3..]).all(|it| (0.0..=1.0).contains(it));
                theirs.is_uv_exact && is_inside
            };
            let matches = |it: &&TheirQuad| it.matches(quad, if is_comparable(it) { 5 } else { 3 });
            match unmatched.iter().position(matches) {
                Some(index) => {
                    textures.insert((unmatched.remove(index).texture.clone(), quad.sprite));
                }
                None => {
                    wrong.insert(state.kind(), format!("{state} has {quad:?}"));
                }
            }
        }
        let culled = |side: Direction| ours.quads.iter().filter(|it| it.cull == Some(side)).count();
        let culls_alike = Direction::ALL.iter().all(|&it| culled(it) == theirs.culled[it.name()]);
        if !unmatched.is_empty() || !culls_alike {
            wrong
                .entry(state.kind())
                .or_insert(format!("{state} lacks {unmatched:?}, or culls other sides"));
        }
    }
    assert!(wrong.is_empty(), "{:#?}", wrong.values());
    for (name, sprite) in textures {
        let file = game.folder.path().join(format!("assets/minecraft/textures/{name}.png"));
        let (image, ours) =
            (Image::read(&file).unwrap(), game.look.atlas().sprite(sprite).pixels());
        let row = (0..16).map(|x| image.pixel(x, 8).map(|it| (it >> 8) as u8));
        let start = 8 * image.size()[0] as usize;
        assert!(row.eq(ours[start..start + 16].iter().copied()), "{name}");
    }
}

#[test]
fn the_built_in_shapes_and_tints_are_near_the_games() {
    let Some(game) = Game::newest() else { return };
    let (built_in, mut wrong) = (Look::built_in(), BTreeMap::new());
    for state in distinct_states().filter(|&it| game.look.is_from_packs(it)) {
        let [ours, theirs] = [&*built_in, &game.look].map(|look| bounds(&look.model(state)));
        let pairs = ours.as_flattened().iter().zip(theirs.as_flattened());
        // Plants are sheets of which a varying part is clear, so only solid shapes are held close.
        let slack = if state.boxes().is_empty() || !state.is_solid() { 8.0 } else { 4.0 };
        if pairs.clone().any(|(ours, theirs)| (ours - theirs).abs() > slack) {
            wrong.insert(state.kind(), format!("{state} has {ours:?} for {theirs:?}"));
        }
    }
    assert!(wrong.is_empty(), "{:#?}", wrong.values());

    let grass = game.look.biome_tints(Biome::named("plains")).colour(Tint::Grass);
    assert_eq!(grass, [0x91, 0xbd, 0x59]);
    for biome in DataVersion::NEWEST.biome_names().map(Biome::named) {
        for tint in [Tint::Grass, Tint::Foliage, Tint::DryFoliage] {
            let [ours, theirs] =
                [&*built_in, &game.look].map(|it| it.biome_tints(biome).colour(tint));
            assert!(
                (0..3).all(|it| ours[it].abs_diff(theirs[it]) <= 16),
                "{biome} {tint:?}: {ours:?} {theirs:?}"
            );
        }
    }
    let tint = |text| game.look.model(state(text)).quads[0].tint;
    assert_eq!(["oak_leaves", "cherry_leaves"].map(tint), [Tint::Foliage, Tint::None]);
}
