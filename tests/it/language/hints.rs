//! What an error offers as a remedy.

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;

fn error(line: &str) -> String {
    registry().parse(line, DataVersion::NEWEST).expect_err(line).to_string()
}

#[test]
fn a_similar_name_leads_to_no_command_that_does_harm() {
    for (line, harmful) in [
        ("/sit", "set"),
        ("/get", "set"),
        ("/put", "cut"),
        ("/rain", "drain"),
        ("/show", "snow"),
        ("/hone", "cone"),
        ("/shop", "stop"),
        ("/bal", "ban"),
        ("/taste", "paste"),
        ("/todo", "redo"),
        ("/schematic select", "delete"),
        ("//leftovers stop", "drop"),
        ("//sandbox comment", "commit"),
    ] {
        let error = error(line);
        assert!(!error.ends_with(&format!("{harmful}`?")), "{line}: {error}");
    }
}

#[test]
fn a_typo_leads_to_the_command_that_was_meant() {
    for (line, meant) in [
        ("//ste", "//set"),
        ("//sett", "//set"),
        ("//udno", "//undo"),
        ("//pste", "//paste"),
        ("//replase", "//replace"),
        ("//cont", "//count"),
        ("/schematic delte", "delete"),
    ] {
        let error = error(line);
        assert!(error.ends_with(&format!("did you mean `{meant}`?")), "{line}: {error}");
    }
}

#[test]
fn a_space_within_an_argument_or_a_tag_without_its_marks_is_explained() {
    for (line, write) in [
        ("//set #logs", "##logs"),
        ("//count #minecraft:logs", "##minecraft:logs"),
        ("//replace wool stone", "##wool"),
        ("//set stone, dirt", "stone,dirt"),
        ("//replace stone , dirt, sand air", "stone,dirt,sand"),
        ("//set 70% stone, 30% dirt", "70%stone,30%dirt"),
        ("//set oak planks", "oak_planks"),
        ("//set red wool", "red_wool"),
        ("//replace stone bricks air", "stone_bricks"),
        ("//sphere dark oak planks,stone 5", "dark_oak_planks,stone"),
        ("//set oak_stairs [facing=east]", "oak_stairs[facing=east]"),
        ("//setbiome dark forest", "dark_forest"),
    ] {
        let error = error(line);
        assert!(error.ends_with(&format!("write `{write}`")), "{line}: {error}");
    }
    assert!(error("//replace stone bricks --sle a").ends_with("did you mean `--sel`?"));
}

#[test]
fn a_known_command_with_no_counterpart_gets_a_plain_statement() {
    for (name, whose) in [
        ("/br catenary", "FastAsyncWorldEdit"),
        ("//rollback", "FastAsyncWorldEdit"),
        ("/enchant", "Minecraft"),
    ] {
        let statement = format!("`{name}` is a {whose} command that Chunkwright lacks");
        assert_eq!(error(&format!("{name} 5")), statement + "; `//help` lists the commands");
    }
}
