//! `GET /api/swatch`.

use super::harness::Editor;
use crate::support::World;

const BLACK: [u8; 4] = [0x08, 0x0a, 0x0f, 255];
const WHITE: [u8; 4] = [0xf9, 0xfe, 0xfe, 255];

fn route(pattern: &str) -> String {
    let escaped = String::from_iter(pattern.bytes().map(|byte| format!("%{byte:02x}")));
    format!("swatch?pattern={escaped}")
}

/// The rows of pixels.
fn swatch(editor: &Editor, pattern: &str) -> Vec<Vec<[u8; 4]>> {
    let file = std::io::Cursor::new(editor.get(&route(pattern)).body);
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().size(), (96, 32));
    let mut bytes = vec![0; 96 * 32 * 4];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.chunks(96).map(<[_]>::to_vec).collect()
}

#[test]
fn a_swatch_shows_the_pattern_and_every_gradient_from_left_to_right() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    for axis in ["up", "west", "radial"] {
        let rows = swatch(&editor, &format!("#gradient[black_concrete,air,snow_block][{axis}][0]"));
        assert!(rows.iter().all(|row| *row == [[BLACK; 32], [[0; 4]; 32], [WHITE; 32]].concat()));
    }
    let halves = swatch(&editor, "#mask[#wall][black_concrete][^snow_block]");
    assert_eq!([halves[15][0], halves[16][95]], [BLACK, WHITE]);
    let patches = swatch(&editor, "#simplex[4][25%black_concrete,75%snow_block]").concat();
    assert!((600..940).contains(&patches.iter().filter(|&&pixel| pixel == BLACK).count()));

    for line in ["//pos 3,0,3 4,0,3", "//set #repeat[black_concrete,snow_block]", "//copy"] {
        assert_eq!(editor.run(line)["ok"], true);
    }
    assert_eq!(swatch(&editor, "#clipboard")[5], [BLACK, WHITE].repeat(48));

    let refused = editor.get(&route("#simplex[4][stoen]"));
    assert!(refused.status == 400 && refused.text().contains("did you mean `stone`?"));
}
