//! The text form.

use chunkwright_nbt::snbt::{MAX_BRACKETS, parse};
use chunkwright_nbt::{Value, compound};
use proptest::prelude::*;

use crate::trees;

proptest! {
    #![proptest_config(trees::config())]

    #[test]
    fn what_is_displayed_parses_back(root in trees::root()) {
        prop_assert_eq!(parse(&root.to_string()), Ok(root.into()));
    }

    #[test]
    fn any_text_stops_on_a_character_boundary(text in r#"[\[\]{}:;,"'\\ é😀BILux0-2.e-]{0,12}"#) {
        let offset = parse(&text).err().map_or(0, |error| error.offset);
        prop_assert!(text.is_char_boundary(offset));
    }
}

#[test]
fn each_spelling_has_its_value() {
    let cases: [(&str, Value); 21] = [
        ("-128B", i8::MIN.into()),
        ("True", 1_i8.into()),
        ("false", 0_i8.into()),
        ("+3s", 3_i16.into()),
        ("3", 3.into()),
        ("3l", 3_i64.into()),
        ("3f", 3_f32.into()),
        (".5", 0.5.into()),
        ("1e3", 1000.0.into()),
        ("007", "007".into()),
        ("1.2.3", "1.2.3".into()),
        ("inff", "inff".into()),
        ("red", "red".into()),
        (r#"'{"text":"it\'s"}'"#, r#"{"text":"it's"}"#.into()),
        (r#""\n\x41\ud83d\ude00\U0001F600""#, "\nA😀😀".into()),
        ("[B; -1b, 2, true]", vec![255_u8, 2, 1].into()),
        ("[I;]", Vec::<i32>::new().into()),
        ("[L;1L,5000000000,]", vec![1_i64, 5_000_000_000].into()),
        ("[I, 1]", vec![Value::from("I"), 1.into()].into()),
        ("\t{ a : 1 ,\r\n'b c':{},}\n", compound! { "a" => 1, "b c" => compound! {} }.into()),
        ("{a:1,a:2}", compound! { "a" => 2 }.into()),
    ];
    for (text, value) in cases {
        assert_eq!(parse(text), Ok(value), "{text}");
    }
}

#[test]
fn errors_point_at_the_cause() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse(&nested(MAX_BRACKETS)).is_ok());
    for (text, offset, cause) in [
        ("", 0, "expected a value, found the end"),
        ("{a 1}", 3, "expected `:`"),
        ("{,}", 1, "expected a key"),
        ("{id:minecraft:stone}", 13, "expected `,` or `}`, found `:`"),
        ("{a: 300b}", 4, "`300b` does not fit into a byte"),
        ("1e99f", 0, "does not fit into a float"),
        ("[I;1, 2.5]", 6, "expected an int"),
        ("{a:'é}", 3, "never closed"),
        (r"'é\q'", 3, "no escape"),
        (r"'\ud83d'", 0, "surrogate"),
        ("{} x", 3, "expected the end"),
        (&nested(100_000), 64, "limit of 64"),
        (&format!("['{}']", "é".repeat(40_000)), 1, "limit of 65535 bytes"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.offset, offset, "{error}");
    }
}
