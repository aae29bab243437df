use crate::{all_states, release, state};

#[test]
fn case_spaces_and_the_namespace_do_not_matter() {
    for text in [
        "MINECRAFT:Oak_Stairs[Facing=East,HALF=top]",
        " oak_stairs [ half = top ,\tfacing=east, ]\r\n",
        "minecraft : oak_stairs[facing=east,half=top]",
        "53:4",
        "53[facing=east,half=top]",
    ] {
        assert_eq!(state(text), state("oak_stairs[facing=east,half=top]"), "{text}");
    }
    assert_eq!(state("stone[]"), state("1"));
    assert_eq!(state("Create:Shaft[ axis=X ]").to_string(), "create:shaft[axis=x]");
}

#[test]
fn every_state_parses_from_how_it_prints() {
    for expected in all_states() {
        assert_eq!(state(&expected.to_string()), expected);
    }
}

#[test]
fn every_listed_name_can_be_typed() {
    for release in ["1.14", "1.16.5", "1.19.4", "1.21.3"].map(release) {
        for name in release.block_names() {
            assert_eq!(release.write(release.parse(name).unwrap().state()).unwrap().name, name);
        }
    }
    assert_eq!(release("1.16.5").block_names().count(), 763);
}

#[test]
fn a_property_left_out_matches_any_value() {
    for (name, mask, text, expected) in [
        ("26.3", "oak_stairs", "oak_stairs[half=top]", true),
        ("26.3", "oak_stairs", "birch_stairs", false),
        ("26.3", "oak_stairs[half=top]", "oak_stairs[half=top,facing=west]", true),
        ("26.3", "oak_stairs[half=bottom]", "oak_stairs[half=top]", false),
        ("26.3", "mod:pipe[a=1]", "mod:pipe[a=1,b=2]", true),
        ("26.3", "mod:pipe[a=1]", "mod:pipe", false),
        ("26.3", "cauldron", "water_cauldron", false),
        ("1.16.5", "cauldron", "water_cauldron[level=3]", true),
        ("1.16.5", "cauldron[level=0]", "cauldron", true),
        ("1.16.5", "cauldron[level=0]", "water_cauldron", false),
        ("1.16.5", "cauldron[level=2]", "water_cauldron[level=2]", true),
        ("1.16.5", "cauldron[level=2]", "water_cauldron[level=3]", false),
        ("1.16.5", "118", "water_cauldron[level=3]", true),
        ("1.16.5", "118:0", "water_cauldron", false),
        ("1.15.2", "jigsaw[facing=east]", "jigsaw[orientation=west_up]", false),
        ("26.3", "53", "oak_stairs[facing=west]", true),
        ("26.3", "53:0", "oak_stairs[facing=east,shape=inner_left,waterlogged=true]", true),
        ("26.3", "53:0", "oak_stairs[facing=west]", false),
        ("26.3", "85:0", "oak_fence[north=true]", true),
        ("26.3", "2:0", "grass_block[snowy=true]", true),
        ("26.3", "18:0", "oak_leaves[distance=4]", true),
        ("26.3", "64:8", "oak_door[half=upper,facing=west,open=true]", true),
        ("26.3", "106:1", "vine[north=true]", false),
    ] {
        let mask = release(name).parse(mask).unwrap();
        assert_eq!(mask.matches(state(text)), expected, "{mask:?} on {text} in {name}");
    }
}

#[test]
fn an_error_points_at_the_word_and_says_what_to_do() {
    let long = "a".repeat(2000);
    for (name, text, word, message) in [
        ("26.3", "Stoen", "Stoen", "26.3 has no block `stoen`; did you mean `stone`?"),
        ("26.3", "oak_plank", "oak_plank", "did you mean `oak_planks`?"),
        ("1.16.5", "tuff", "tuff", "1.16.5 has no block `tuff`; it came in 1.17"),
        ("1.19.4", "cherry_log", "cherry_log", "except as an experiment; it came in 1.20"),
        ("1.21", "grass", "grass", "it is called `short_grass` from 1.20.3 on"),
        ("1.20.1", "short_grass", "short_grass", "there it is called `grass`"),
        ("26.3", "oak_log[ axsi=x]", "axsi", "in 26.3 (it has axis); did you mean `axis`?"),
        ("26.3", "stone[a=b]", "a", "(it has none)"),
        ("26.3", "oak_log[axis = é]", "é", "(it can be x, y, z)"),
        ("1.15.2", "brick_wall[up=true,east=low]", "low", "in 1.15.2 (it can be true, false)"),
        ("26.3", "oak_log[axis=x,axis=y]", "axis", "given twice"),
        ("26.3", "oak_log[axis]", "axis", "expected `key=value`"),
        ("26.3", "oak_log[axis=x", "oak_log[axis=x", "`]` is missing"),
        ("26.3", "oak_log[axis=x]y", "y", "cannot follow"),
        ("26.3", "[axis=x]", "", "name is missing"),
        ("26.3", "253", "253", "no block had the id"),
        ("26.3", "99999999999:1", "99999999999", "no block had the id"),
        ("26.3", "35:16", "16", "no data value"),
        ("26.3", "mod:", "mod:", "`namespace:name`"),
        ("26.3", "mod:a b", "a b", "allows no ' '"),
        ("26.3", &long, &long, "at most 1024"),
    ] {
        let error = release(name).parse(text).unwrap_err();
        assert_eq!(&text[error.range.clone()], word, "{error}");
        assert!(error.to_string().contains(message), "{text}: {error}");
    }
    let error = release("26.3").parse("qwxzzy").unwrap_err();
    assert_eq!(error.to_string(), "26.3 has no block `qwxzzy`");
}

#[test]
fn any_short_text_gives_a_block_or_an_error_within_it() {
    let pieces = ["", "oak_log", "minecraft", "35", ":", "[", "]", "=", ",", " ", "é", "axis"];
    for number in 0..pieces.len().pow(4) {
        let piece = |place| pieces[number / pieces.len().pow(place) % pieces.len()];
        let text = format!("m:a{}{}{}{}", piece(0), piece(1), piece(2), piece(3));
        // Mistyped names are slow to look for, so only a sample goes without the mod's prefix.
        let text = if number % 61 == 0 { &text[3..] } else { &text };
        if let Err(error) = release("26.3").parse(text) {
            assert!(text.get(error.range).is_some(), "{text}");
        }
    }
}

#[test]
fn a_bare_colour_is_its_wool() {
    for (colour, wool) in
        [("red", "red_wool"), ("LightBlue", "light_blue_wool"), ("light_grey", "light_gray_wool")]
    {
        assert_eq!(state(colour), state(wool));
    }
    assert!(release("26.3").parse("minecraft:red").is_err());
}
