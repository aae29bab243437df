//! A resource pack, whose blocks are then drawn.
//!
//! The parts of the input are a blockstate file, a model, its parent, a texture and the texture's
//! description. An input that begins as a zip file does is the whole pack.

use anyhow::Result;
use chunkwright_blocks::DataVersion;
use chunkwright_mesh::Look;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{SEPARATOR, parts, scratch, write};
use crate::Target;

pub(super) const TARGET: Target = Target::new("pack", run, seeds);

const FILES: [&str; 5] = [
    "blockstates/oak_fence.json",
    "models/a.json",
    "models/b.json",
    "textures/t.png",
    "textures/t.png.mcmeta",
];

fn run(input: &[u8]) -> Result<()> {
    let path = scratch("pack.zip");
    write(&path, &if input.starts_with(b"PK") { input.to_vec() } else { zipped(input) });
    let look = Look::from_packs(&[path])?;
    for text in ["oak_fence", "oak_fence[north=true]"] {
        let state = DataVersion::NEWEST.release().parse(text).expect("it is a block").state();
        for quad in &look.model(state).quads {
            assert!(quad.corners.as_flattened().iter().all(|it| it.abs() < 100.0));
            assert!(quad.uv.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)));
        }
        look.picture(state);
    }
    Ok(())
}

fn zipped(input: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, part) in FILES.into_iter().zip(parts::<5>(input)) {
        zip.start_file(format!("assets/minecraft/{name}"), stored).expect("it is memory");
        zip.write_all(part).expect("it is memory");
    }
    zip.finish().expect("it is memory").into_inner()
}

fn seeds() -> Vec<Vec<u8>> {
    let variants = r#"{"variants":{"north=true":[{"model":"a","x":90,"z":180}],"":{"model":"b"}}}"#;
    let multipart = r#"{"multipart":[{"apply":{"model":"a","y":90,"uvlock":true},
        "when":{"OR":[{"north":"true|false"},{"AND":[{"east":"!true"}]}]}}]}"#;
    let child = r#"{"parent":"b","textures":{"u":{"sprite":"t","force_translucent":true}}}"#;
    let parent = r##"{"ambientocclusion":false,"textures":{"t":"#u","u":"t"},"elements":[
        {"from":[0,0,0],"to":[16,8,16],"shade":false,"light_emission":3,
         "faces":{"up":{"texture":"#t","uv":[0,0,8,16],"rotation":90,"tintindex":0,"cullface":"up"}}},
        {"from":[1,2,3],"to":[4,5,20],"faces":{"north":{"texture":"t"}},
         "rotation":{"origin":[8,8,8],"axis":"y","angle":22.5,"x":0,"rescale":true}}]}"##;
    let texture = Look::built_in().atlas().sprite(0).to_png();
    let animation = r#"{"animation":{"width":16,"height":4}}"#;
    let [first, second] = [variants, multipart].map(|blockstate| {
        let [blockstate, child, parent] = [blockstate, child, parent].map(str::as_bytes);
        [blockstate, child, parent, &texture, animation.as_bytes()].join(SEPARATOR)
    });
    vec![zipped(&first), first, second]
}
