use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use simd_cesu8::mutf8;

use crate::{Kind, List, Reader, Result, Text, Value, Writer};

/// Named values, in the order in which they were read or inserted.
///
/// Looking up a key is a scan, which beats hashing at the sizes that the game writes. If a file
/// has a key twice, both are written back, and the last counts, as it does in the game.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    entries: Vec<(Text, Value)>,
}

/// Builds a [`Compound`]: `compound! { "id" => "minecraft:chest", "y" => 64 }`.
#[macro_export]
macro_rules! compound {
    () => { $crate::Compound::new() };
    ($($key:expr => $value:expr),+ $(,)?) => {{
        let mut compound = $crate::Compound::new();
        $(compound.insert($key, $value);)+
        compound
    }};
}

impl Compound {
    /// An empty compound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a whole root. Like the game, it ignores the root's name and any bytes after its end.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        reader.root()?;
        reader.compound()
    }

    /// Writes a whole root with the empty name that the game gives it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes);
        writer.field(Kind::Compound, "");
        writer.compound(self);
        bytes
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.index(&mutf8::encode(key)).map(|index| &self.entries[index].1)
    }

    /// The value of a key, to be changed.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.index(&mutf8::encode(key)).map(|index| &mut self.entries[index].1)
    }

    /// Whether the key is there.
    pub fn contains(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Sets a key, and gives its old value. An old key keeps its place, and a new one comes last.
    pub fn insert(&mut self, key: impl Into<Text>, value: impl Into<Value>) -> Option<Value> {
        let (key, value) = (key.into(), value.into());
        if let Some(index) = self.index(key.as_bytes()) {
            return Some(std::mem::replace(&mut self.entries[index].1, value));
        }
        self.push(key, value);
        None
    }

    /// Takes a key out, and gives its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let key = mutf8::encode(key);
        let removed = self.entries.extract_if(.., |(name, _)| *name.as_bytes() == *key);
        removed.last().map(|(_, value)| value)
    }

    /// Keeps only the entries for which `keep` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(&Text, &mut Value) -> bool) {
        self.entries.retain_mut(|(key, value)| keep(key, value));
    }

    /// The entries in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &Value)> {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    /// The entries in order, with the values to be changed.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&Text, &mut Value)> {
        self.entries.iter_mut().map(|(key, value)| (&*key, value))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The key's number, if it is a byte, short, int or long.
    pub fn int(&self, key: &str) -> Option<i64> {
        self.get(key)?.as_int()
    }

    /// The key's text, if it is a string.
    pub fn str(&self, key: &str) -> Option<Cow<'_, str>> {
        self.get(key)?.as_str()
    }

    /// The key's list, if it is one.
    pub fn list(&self, key: &str) -> Option<&List> {
        self.get(key)?.as_list()
    }

    /// The key's list, if it is one, to be changed.
    pub fn list_mut(&mut self, key: &str) -> Option<&mut List> {
        self.get_mut(key)?.as_list_mut()
    }

    /// The key's compound, if it is one.
    pub fn compound(&self, key: &str) -> Option<&Compound> {
        self.get(key)?.as_compound()
    }

    /// The key's compound, if it is one, to be changed.
    pub fn compound_mut(&mut self, key: &str) -> Option<&mut Compound> {
        self.get_mut(key)?.as_compound_mut()
    }

    /// Appends without looking for the key, which keeps reading linear.
    pub(crate) fn push(&mut self, key: Text, value: Value) {
        self.entries.push((key, value));
    }

    fn index(&self, key: &[u8]) -> Option<usize> {
        self.entries.iter().rposition(|(name, _)| name.as_bytes() == key)
    }

    fn sorted(&self) -> Vec<(&Text, &Value)> {
        let mut entries = Vec::from_iter(self.iter());
        entries.sort_by_key(|&(key, _)| key);
        entries
    }
}

/// Key order does not count.
impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        if self.len() != other.len() {
            return false;
        }
        let same_order = self.iter().zip(other.iter()).all(|((a, _), (b, _))| a == b);
        if same_order { self.entries == other.entries } else { self.sorted() == other.sorted() }
    }
}

impl Eq for Compound {}

/// Equivalent to inserting the entries one by one, but takes linear time.
impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Compound {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut compound = Self::new();
        let mut places = HashMap::<Text, usize>::new();
        for (key, value) in entries {
            match places.entry(key.into()) {
                Entry::Occupied(place) => compound.entries[*place.get()].1 = value.into(),
                Entry::Vacant(place) => {
                    compound.push(place.key().clone(), value.into());
                    place.insert(compound.len() - 1);
                }
            }
        }
        compound
    }
}

impl IntoIterator for Compound {
    type Item = (Text, Value);
    type IntoIter = std::vec::IntoIter<(Text, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}
