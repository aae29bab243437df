//! No slip of the fingers makes parsing or completion panic, or point outside the line.

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{Mode, Privileges};

#[test]
fn every_example_survives_a_cut_or_a_stray_character_anywhere() {
    let data = r#"//set 2%chest[facing=east]{a:["é",1b]},stone --sel=a"#;
    let shell = Privileges::unlimited(Mode::Shell);
    for example in registry().commands().flat_map(|command| command.example()).chain([&data]) {
        for (index, _) in example.char_indices() {
            let (before, after) = example.split_at(index);
            // The places take turns with the characters, or this would take minutes.
            let strays = "é \"'[]{}\\,%*-=~#".chars().skip(index % 5).step_by(5);
            let slips = strays.map(|stray| format!("{before}{stray}{after}"));
            for line in slips.chain([before.to_owned(), format!("{before}é")]) {
                let span =
                    registry().parse(&line, DataVersion::NEWEST).err().and_then(|error| error.span);
                assert!(span.is_none_or(|span| line.get(span).is_some()), "{line}");
                assert!(
                    line.is_char_boundary(
                        registry()
                            .complete(&shell, &line, DataVersion::NEWEST, &Default::default())
                            .start
                    )
                );
            }
        }
    }
}
