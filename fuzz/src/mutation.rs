//! Changes that leave NBT well formed, which few changes to its bytes do.

use chunkwright_nbt::{Compound, List, Text, Value};
use fastrand::Rng;

const EDGES: [i64; 12] =
    [0, 1, 16, 127, 128, 256, 4096, 32_767, 65_536, 30_000_000, i32::MAX as i64, i64::MAX];

/// Changes one tag of `nbt`, unless that is no NBT. `scramble` changes a text or an array.
pub fn mutate_nbt(nbt: &[u8], seed: u64, scramble: impl Fn(&mut Vec<u8>)) -> Option<Vec<u8>> {
    let mut root = Value::from(Compound::from_bytes(nbt).ok()?);
    let random = &mut Rng::with_seed(seed);
    let donor = pick(&mut root, random).clone();
    let value = pick(&mut root, random);
    match random.u8(..8) {
        0 => *value = donor,
        1 => *value = of_any_kind(random),
        _ => change(value, donor, random, scramble),
    }
    Some(root.as_compound()?.to_bytes())
}

/// Walks down from `value`, and stops anywhere.
fn pick<'a>(mut value: &'a mut Value, random: &mut Rng) -> &'a mut Value {
    while children(value).next().is_some() && random.u8(..6) != 0 {
        let count = children(value).count();
        value = children(value).nth(random.usize(..count)).expect("they were just counted");
    }
    value
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::List(list) => Box::new(list.iter_mut()),
        Value::Compound(compound) => Box::new(compound.iter_mut().map(|(_, value)| value)),
        _ => Box::new(std::iter::empty()),
    }
}

/// Keeps the kind of `value`.
fn change(value: &mut Value, donor: Value, random: &mut Rng, scramble: impl Fn(&mut Vec<u8>)) {
    let scrambled = |text: &Text| {
        let mut bytes = text.as_bytes().to_vec();
        scramble(&mut bytes);
        Text::try_new(&String::from_utf8_lossy(&bytes)).unwrap_or_else(|_| text.clone())
    };
    match value {
        Value::Byte(it) => *it = number((*it).into(), random) as i8,
        Value::Short(it) => *it = number((*it).into(), random) as i16,
        Value::Int(it) => *it = number((*it).into(), random) as i32,
        Value::Long(it) => *it = number(*it, random),
        Value::Float(it) => *it = real(random) as f32,
        Value::Double(it) => *it = real(random),
        Value::String(text) => *text = scrambled(text),
        Value::ByteArray(bytes) => scramble(bytes),
        Value::IntArray(ints) => splice(ints, number(0, random) as i32, random),
        Value::LongArray(longs) => splice(longs, number(0, random), random),
        Value::List(list) => {
            let element = random.choice(list.iter()).cloned().unwrap_or(donor);
            splice(list, element, random);
        }
        Value::Compound(compound) => {
            let source = donor.as_compound().filter(|_| random.bool()).unwrap_or(compound);
            let Some((key, entry)) = random.choice(source.iter()) else { return };
            let (key, entry) = (key.clone(), entry.clone());
            if compound.remove(&key.to_str()).is_none() {
                compound.insert(key, entry);
            } else if random.bool() {
                compound.insert(scrambled(&key), entry);
            }
        }
    }
}

/// Adds, removes or replaces an element.
fn splice<T>(elements: &mut Vec<T>, new: T, random: &mut Rng) {
    let start = random.usize(..=elements.len());
    let end = elements.len().min(start + random.usize(..2));
    elements.splice(start..end, (random.u8(..4) != 0).then_some(new));
}

fn number(old: i64, random: &mut Rng) -> i64 {
    let edge = EDGES[random.usize(..EDGES.len())];
    match random.u8(..4) {
        0 => edge,
        1 => -edge - random.i64(0..2),
        2 => old.wrapping_add(random.i64(-16..=16)),
        // The range of DataVersions, and of most other numbers that mean something.
        _ => random.i64(0..5100),
    }
}

fn real(random: &mut Rng) -> f64 {
    let odd = [f64::NAN, f64::INFINITY, f64::MIN, f64::MIN_POSITIVE, 0.5];
    odd.get(random.usize(..2 * odd.len())).copied().unwrap_or_else(|| number(0, random) as f64)
}

fn of_any_kind(random: &mut Rng) -> Value {
    let number = number(0, random);
    match random.u8(..9) {
        0 => (number as i8).into(),
        1 => (number as i16).into(),
        2 => (number as i32).into(),
        3 => number.into(),
        4 => real(random).into(),
        5 => "".into(),
        6 => vec![number as i32; 3].into(),
        7 => List::new().into(),
        _ => Compound::new().into(),
    }
}
