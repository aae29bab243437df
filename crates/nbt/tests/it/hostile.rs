//! Damaged and crafted input is an error, and costs no more than its size.

use chunkwright_nbt::{Compound, Error, Kind, List, MAX_DEPTH, Reader, Value, compound};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::trees;

/// Reads a root, and checks that skipping it comes to the same verdict.
fn read(bytes: &[u8]) -> Result<Compound, Error> {
    let mut reader = Reader::new(bytes);
    let skipped = reader.root().and_then(|()| reader.skip(Kind::Compound));
    let root = Compound::from_bytes(bytes);
    assert_eq!(skipped.err(), root.as_ref().err().cloned());
    root
}

proptest! {
    #![proptest_config(trees::config())]

    #[test]
    fn a_cut_is_an_error(root in trees::root(), cut: Index) {
        let bytes = root.to_bytes();
        prop_assert_eq!(read(&bytes[..cut.index(bytes.len())]), Err(Error::Truncated));
    }

    #[test]
    fn damage_is_refused_or_kept(root in trees::root(), place: Index, byte in 0..16_u8) {
        let mut bytes = root.to_bytes();
        let place = 3 + place.index(bytes.len() - 3);
        bytes[place] = byte;
        if let Ok(root) = read(&bytes) {
            prop_assert!(bytes.starts_with(&root.to_bytes()));
            prop_assert!(root.to_string().ends_with('}'), "it displays");
        }
    }
}

#[test]
fn bad_lengths_and_kinds_are_named() {
    let field = |kind: u8, payload: &[u8]| read(&[&[10, 0, 0, kind, 0, 0], payload, &[0]].concat());
    for array in [7, 11, 12] {
        assert_eq!(field(array, &i32::MAX.to_be_bytes()), Err(Error::Truncated));
        assert_eq!(field(array, &[255; 4]), Err(Error::NegativeLength(-1)));
    }
    for element in 1..=12 {
        assert_eq!(field(9, &[element, 127, 255, 255, 255]), Err(Error::Truncated));
    }
    assert_eq!(field(9, &[0, 127, 255, 255, 255]), Err(Error::UntypedList));
    assert_eq!(field(13, &[]), Err(Error::UnknownKind(13)));
    assert!(matches!(read(&[8, 0, 0, 0, 0]), Err(Error::WrongKind { found: Kind::String, .. })));
    assert_eq!(Reader::at(&[0], 9).field(), Err(Error::Truncated));
}

#[test]
fn the_deepest_tree_fits_on_a_small_stack_and_a_deeper_one_is_refused() {
    let in_list: fn(Value) -> Value = |inner| List::from_iter([inner]).into();
    let in_compound: fn(Value) -> Value = |inner| compound! { "a" => inner }.into();
    let check = move || {
        for wrap in [in_list, in_compound] {
            let nested = |depth| compound! { "a" => (1..depth).fold(0.into(), |v, _| wrap(v)) };
            let deepest = nested(MAX_DEPTH);
            assert_eq!(read(&deepest.to_bytes()), Ok(deepest.clone()));
            assert_eq!(deepest.to_string().matches(['[', '{']).count(), MAX_DEPTH);
            assert_eq!(read(&nested(MAX_DEPTH + 1).to_bytes()), Err(Error::TooDeep));
        }
    };
    // The main thread has no more on Windows.
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

/// Quadratic work would take minutes here.
#[test]
fn a_compound_of_many_keys_is_read_and_compared() {
    let entries = (0..200_000).map(|number| (number.to_string(), number));
    let forward = Compound::from_iter(entries.clone());
    assert!(read(&forward.to_bytes()) == Ok(entries.rev().collect()));
}
