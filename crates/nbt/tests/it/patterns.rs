//! Patterns match as they do in the game's commands.

use chunkwright_nbt::snbt::parse;

#[test]
fn a_pattern_matches_data_that_holds_all_of_it() {
    for (data, pattern, expected) in [
        ("{a:1,b:2}", "{}", true),
        ("{a:1,b:2}", "{b:2}", true),
        ("{a:1}", "{a:1,b:2}", false),
        ("{a:1b}", "{a:1}", false),
        ("{a:1b}", "{a:true}", true),
        ("{a:{b:1,c:2}}", "{a:{c:2}}", true),
        ("{a:[1,2,3]}", "{a:[3,1]}", true),
        ("{a:[1,2]}", "{a:[1,4]}", false),
        ("{a:[1]}", "{a:[1,1]}", false),
        ("{a:[1]}", "{a:[]}", false),
        ("{a:[]}", "{a:[]}", true),
        ("{}", "{a:[]}", false),
        ("{a:[{b:1,c:2},{b:3}]}", "{a:[{b:3},{c:2}]}", true),
        ("{a:[{b:1},{c:2}]}", "{a:[{b:1,c:2}]}", false),
        ("{a:[I;1,2]}", "{a:[I;1]}", false),
        ("{a:[I;1,2]}", "{a:[I;1,2]}", true),
        (r#"{a:[{"":"x"},{text:"y"}]}"#, r#"{a:["x"]}"#, true),
    ] {
        let found = parse(data).unwrap().matches(&parse(pattern).unwrap());
        assert_eq!(found, expected, "{data} against {pattern}");
    }
}
