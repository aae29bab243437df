//! Reading site scripts and lists.

use std::fs;

use chunkwright_blocks::DataVersion;
use chunkwright_fs::Disk;
use chunkwright_terrain::sites::{Diagnostic, SCRIPT_LIMIT, Site, SiteError, SiteList, Source};
use chunkwright_testkit::{TempDir, corpus};

fn parse(body: &str) -> Result<Site, SiteError> {
    Site::parse(&Source::new("a.txt", &format!("B(header\n{body}")), DataVersion::NEWEST)
}

fn list(text: &str) -> Result<SiteList, SiteError> {
    let folder = TempDir::new().unwrap();
    let wide = format!("\n{}", "B(1,0) ".repeat(257));
    for (name, text) in [
        ("Old Hut.txt", "\nB(1,0)"),
        ("a.txt", "\nB(1,0)"),
        ("bad.txt", "\n X"),
        ("wide.txt", &wide),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    SiteList::parse(
        &Source::new("list.txt", text),
        &Disk::list(folder.path()).unwrap(),
        DataVersion::NEWEST,
    )
}

#[track_caller]
fn assert_errors<T: std::fmt::Debug>(result: Result<T, SiteError>, expected: &[&str]) {
    let Err(SiteError::Invalid(errors)) = result else { panic!("{result:?}") };
    let errors = Vec::from_iter(errors.iter().map(Diagnostic::to_string));
    let fits = errors.iter().zip(expected).all(|(error, start)| error.starts_with(start));
    assert!(fits && errors.len() == expected.len(), "{errors:#?}");
}

#[test]
fn the_real_scripts_have_the_sizes_that_their_own_parser_gives() {
    let Some(folder) = corpus().map(|it| it.join("sites")) else { return };
    let source = Source::read(&folder.join(SiteList::FILE)).unwrap();
    let list =
        SiteList::parse(&source, &Disk::list(&folder).unwrap(), DataVersion::NEWEST).unwrap();
    let found = list.entries().map(|(name, rarity, it)| {
        (name, rarity, it.size(), [it.blocks(), it.postponed(), it.entities()])
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            ("Pearl.txt", 10, [8, 7, 9], [437, 7, 0]),
            ("SmallBoat.txt", 9, [7, 10, 16], [1119, 0, 1])
        ]
    );
    assert_eq!(list.warnings(), []);
}

#[test]
fn all_errors_of_a_script_come_together_with_line_and_column() {
    let script = "B(1,0) X(1,0)\tB(999,0) B(1,16)\n\
                  B(é) B(oak_stairs[facing=up]) E(Zz,) E(Vi,9) E(Sl,big)\n\
                  C({diamnd,1},{264,0},264) H:high UP\n\
                  C({egg,49}) T(61,0) T(chest{Items:})\n\
                  B(1,0 B(1,0)";
    #[rustfmt::skip]
    assert_errors(parse(script), &[
        "a.txt:2:8: `X(1,0)` is not a token", "a.txt:2:17: `999`", "a.txt:2:28: `16`",
        "a.txt:3:3:", "a.txt:3:26:", "a.txt:3:33: `Zz`", "a.txt:3:43: `9`", "a.txt:3:51: `big`",
        "a.txt:4:4: `diamnd`", "a.txt:4:19: `0`", "a.txt:4:22: `264`", "a.txt:4:29: `high`", "a.txt:4:34: `UP`",
        "a.txt:5:13: `T(61,0)` has 3 slots, and its contents need 4", "a.txt:5:35:",
        "a.txt:6:1: `B(1,0 B(1,0)` lacks a closing bracket",
    ]);
}

#[test]
fn placeholders_and_leftover_contents_are_warnings() {
    let site =
        parse("T(Bob's sign) T(1,0) T(29,1) S(any (thing)) # B(1,0)\nC({1,1}) // U").unwrap();
    let places = site.warnings().iter().map(|it| (it.line, it.column));
    assert_eq!(Vec::from_iter(places), [(2, 1), (2, 15), (3, 1)]);
    assert_eq!((site.size(), site.blocks()), ([4, 1, 1], 1));
}

#[test]
fn no_mangled_text_panics() {
    let text = "g: -1 C({264,2},{35:3,70}) T(chest[facing=east]{a:'é)'}) E(Vi,1) p(050, 05) U\nOld Hut.txt 3 #is_ocean # é";
    for (at, _) in text.char_indices() {
        for mangled in [&text[..at], &text[at..], &format!("{}é{}", &text[..at], &text[at..])] {
            let source = Source::new("a.txt", &format!("\n{mangled}"));
            let as_list = SiteList::parse(&source, &[], DataVersion::NEWEST).err();
            for error in [parse(mangled).err(), as_list].into_iter().flatten() {
                assert!(error.to_string().contains("a.txt:"), "{error}");
            }
        }
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("huge.txt");
    fs::File::create(&path).unwrap().set_len(SCRIPT_LIMIT as u64 + 1).unwrap();
    assert!(Source::read(&path).unwrap_err().to_string().contains("64 MiB"));
}

#[test]
fn a_list_is_tried_rarest_first_and_may_lack_its_header() {
    let text = "a.txt 3 #is_ocean # at sea\n# none\n\nold hut.TXT\t7\tExtreme Hills\nA 3 minecraft:cherry_grove // x";
    let read = list(text).unwrap();
    let entries = Vec::from_iter(read.entries().map(|(name, rarity, _)| (name, rarity)));
    assert_eq!(entries, [("Old Hut.txt", 7), ("a.txt", 3), ("a.txt", 3)]);
    assert!(SiteList::is_list(&Source::new("x.txt", text)));
    assert!(!SiteList::is_list(&Source::new("x.txt", "Hut 2 of 3\nH: 5\nB(1,0)")));

    assert_eq!(list("file rarity biome\na.txt 3 All").unwrap().warnings(), []);
    assert!(list("a.txt 3 Ocaen").unwrap().warnings()[0].message.contains("header: `Ocaen`"));
}

#[test]
fn all_errors_of_a_list_and_its_scripts_come_together() {
    let text = "\n../a.txt 0 Moon\na.txt often #nothing\na.txt 4\nbad.txt 1 All\nbad.txt 2 Sky\nwide.txt 1 Hell";
    #[rustfmt::skip]
    assert_errors(list(text), &[
        "list.txt:2:1: `../a.txt`", "list.txt:2:10: `0`", "list.txt:2:12: `Moon`",
        "list.txt:3:7: `often`", "list.txt:3:13: `#nothing`", "list.txt:4:1: `a.txt` needs",
        "bad.txt:2:2: `X`", "list.txt:7:1: `wide.txt` is past the limit",
    ]);
}

#[test]
fn a_placeholder_may_have_braces_but_a_real_blocks_data_must_be_right() {
    let site = parse("T(stuff{stuff}) T(a{Bob's}) T(b{Ann's}) T(stone{x}) B(1,0)").unwrap();
    assert_eq!(Vec::from_iter(site.warnings().iter().map(|it| it.column)), [1, 17, 29, 41]);
    assert_eq!((site.size(), site.blocks()), ([5, 1, 1], 1));
    assert_errors(parse("T(chest{stuff})\nT(chest[facing=up]{})"), &["a.txt:2:", "a.txt:3:"]);
}

#[test]
fn a_two_letter_code_counts_only_the_mobs_of_the_worlds_version() {
    let source = Source::new("a.txt", "\nE(Ho,)");
    assert_eq!(Site::parse(&source, "1.15.2".parse().unwrap()).unwrap().entities(), 1);
    assert_errors(Site::parse(&source, DataVersion::NEWEST), &["a.txt:2:3: `Ho` fits several"]);
}

#[test]
fn an_empty_file_or_another_encoding_is_named_as_such() {
    let first = |diagnostics: &[Diagnostic]| diagnostics[0].to_string();
    assert!(first(parse("").unwrap().warnings()).contains("no cells after its header"));
    assert!(first(list("").unwrap().warnings()).contains("no entries"));

    let folder = TempDir::new().unwrap();
    let read = |bytes: &[u8]| {
        let path = folder.path().join("a.txt");
        fs::write(&path, bytes).unwrap();
        Site::parse(&Source::read(&path).unwrap(), DataVersion::NEWEST)
    };
    let latin = read(b"Caf\xe9\nB(1,0)").unwrap();
    assert!(latin.blocks() == 1 && first(latin.warnings()).contains("save it as UTF-8"));
    let wide = Vec::from_iter("\u{feff}\nU".encode_utf16().flat_map(u16::to_le_bytes));
    assert_errors(read(&wide), &["a.txt:1:1: the file is not UTF-8", "a.txt:2:1:"]);
}
