//! Files that are damaged, or made to do harm.

use chunkwright_clip::{Placement, schematic};
use chunkwright_geom::Seed;
use chunkwright_nbt::{Compound, Value};
use chunkwright_testkit::TempDir;
use chunkwright_world::Progress;
use flate2::{Compression, write::GzEncoder};
use std::io::Write;

const SPONGE: &str = r#"{Version:2,DataVersion:3700,Width:2s,Height:1s,Length:1s,Offset:[I;1,2,3],
    Palette:{"minecraft:chest":0},BlockData:[B;0b,0b],BlockEntities:[{Pos:[I;0,0,0]}],
    BiomePalette:{"minecraft:plains":0},BiomeData:[B;0b,0b],Entities:[{Id:pig,Pos:[1d,2d,3d]}]}"#;
const LITEMATIC: &str = r#"{Version:6,MinecraftDataVersion:3700,Regions:{a:{Position:{x:0,y:0,z:0},
    Size:{x:-2,y:1,z:1},BlockStatePalette:[{Name:air}],BlockStates:[L;0L]}}}"#;
const STRUCTURE: &str =
    "{DataVersion:3700,size:[2,1,1],palette:[{Name:air}],blocks:[{pos:[1,0,0],state:0}]}";
const MCEDIT: &str = "{Width:2s,Height:1s,Length:1s,Blocks:[B;1b,1b],Data:[B;0b,0b]}";

fn nbt(text: &str) -> Vec<u8> {
    text.parse::<Value>().unwrap().as_compound().unwrap().to_bytes()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn load(bytes: &[u8]) -> Result<u64, String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, bytes).unwrap();
    let loaded = schematic::load(&path, &Progress::default());
    loaded.map(|(clip, _)| clip.blocks()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let error = load(bytes).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn what_disagrees_with_itself_is_refused_with_the_cause() {
    for (good, old, new, cause) in [
        (SPONGE, "Width:2s", "Width:3s", "does not agree with its BlockData"),
        (SPONGE, "Width:2s", "Width:1s", "too many blocks"),
        (SPONGE, "Width:2s", "Width:0s", "its size is 0 by 1 by 1"),
        (SPONGE, "2s,Height:1s,Length:1s", "-1s,Height:-1s,Length:-1s", "past the limit"),
        (SPONGE, "BlockData:[B;0b,0b]", "BlockData:[B;0b,-128b]", "too few blocks"),
        (SPONGE, "BlockData:[B;0b,0b]", "BlockData:[B;0b,7b]", "outside its palette"),
        (SPONGE, "BlockData:[B;0b,0b]", "BlockData:[B;0b,-1b,-1b,-1b,1b]", "outside its palette"),
        (SPONGE, "[I;1,2,3]", "[I;2147483647,2,3]", "30,000,000"),
        (SPONGE, "Version:2", "Version:4", "version 4"),
        (SPONGE, "3700", "9999", "newest supported"),
        (LITEMATIC, "x:-2", "x:-200", "does not agree with its BlockStates"),
        (LITEMATIC, "x:-2", "x:-2147483648", "past the limit"),
        (LITEMATIC, "0L", "4L", "outside its palette"),
        (STRUCTURE, "state:0", "state:1", "outside its palette"),
        (STRUCTURE, "pos:[1", "pos:[2", "does not agree with its list of blocks"),
        (MCEDIT, "Data:[B;0b,", "Data:[B;", "does not agree with its Data"),
    ] {
        assert!(load(&gzip(&nbt(good))).unwrap() > 0);
        assert_refused(&gzip(&nbt(&good.replace(old, new))), cause);
    }
    assert_refused(b"<html>", "not a schematic");
    assert_refused(&Compound::new().to_bytes(), "not a Sponge");
}

#[test]
fn every_cut_is_refused_and_no_changed_byte_panics() {
    let packed = gzip(&nbt(SPONGE));
    (2..packed.len()).for_each(|length| assert_refused(&packed[..length], "truncated"));
    for whole in [SPONGE, LITEMATIC, STRUCTURE, MCEDIT].map(nbt) {
        let refused = (0..whole.len()).filter(|&at| {
            let mut bytes = whole.clone();
            bytes[at] ^= (Seed(1).derive(at as u64).0 % 255 + 1) as u8;
            load(&bytes).is_err()
        });
        assert!(refused.count() > whole.len() / 3);
    }
}

#[test]
fn limits_are_refused_before_their_bytes_are_read() {
    let root = |rest: &[u8]| gzip(&[&[10, 0, 0], rest].concat());
    assert_refused(&root(&[10, 0, 0].repeat(600)), "512 levels");
    assert_refused(&root(&[&[9, 0, 0][..], &[9, 0, 0, 0, 1].repeat(600)].concat()), "512 levels");
    assert_refused(&root(&[12, 0, 0, 0x10, 0, 0, 0]), "2 GiB");
    assert_refused(&root(&[1, 0, 0, 0].repeat(300_000)), "32 MiB");

    // A list of bytes takes 32 times its size as a tree.
    let mut bytes = nbt(MCEDIT);
    bytes.pop();
    bytes.extend(b"\x09\0\x0cTileEntities\x0a\0\0\0\x01\x09\0\0\x01\0\x20\0\0");
    bytes.extend(vec![0; (2 << 20) + 2]);
    assert_refused(&gzip(&bytes), "32 MiB");
}

#[test]
fn a_block_entity_is_whole_however_large_it_and_its_file_are() {
    let text = r#"{Version:3,DataVersion:3700,Width:1s,Height:1s,Length:1s,Blocks:{
        Palette:{"mod:box":0},Data:[B;0b],BlockEntities:[{Pos:[I;0,0,0],Id:"mod:box",Data:0}]}}"#;
    let own = format!("{{Id:7,Pos:8,long:[B;{}1b]", "2b,".repeat(70_000));
    let file = nbt(&text.replace("Data:0}", &format!("Data:{own},x:5}}}}")));
    for padding in [0_u32, 49 << 20] {
        let folder = TempDir::new().unwrap();
        let (path, array) = (folder.path().join("file"), vec![0; padding as usize]);
        let parts = [&file[..3], &[7, 0, 0], &padding.to_be_bytes(), &array, &file[3..]];
        std::fs::write(&path, parts.concat()).unwrap();
        let (clip, _) = schematic::load(&path, &Progress::default()).unwrap();
        let found = crate::support::block_entities(&Placement::in_place(clip.into()));
        let expected = Compound::from_bytes(&nbt(&format!("{own},id:\"mod:box\"}}"))).unwrap();
        assert!(found.into_values().eq([expected]));
    }
}

#[test]
fn space_around_a_blocks_name_is_no_part_of_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("file");
    for (good, name) in [(SPONGE, "\"minecraft:chest\""), (LITEMATIC, "air"), (STRUCTURE, "air")] {
        let states = ["mod:box", " mod:box\t", "mod:box []"].map(|spelled| {
            std::fs::write(&path, nbt(&good.replace(name, &format!("\"{spelled}\"")))).unwrap();
            crate::support::load(&path).states().to_vec()
        });
        assert!(states[0].iter().any(|state| state.kind().name() == "mod:box"));
        assert!(states.iter().all(|it| *it == states[0]), "{states:?}");
    }
}
