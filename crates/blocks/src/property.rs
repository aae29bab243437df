//! A block's properties, and the arithmetic that numbers its states.

/// All the properties of a block. Its states are numbered by their values, with the last property
/// changing fastest.
#[derive(Clone, Copy)]
pub(crate) struct Properties(&'static [Property]);

pub(crate) struct Property {
    pub(crate) key: &'static str,
    pub(crate) values: Vec<&'static str>,
    default: u32,
    /// How far apart two states are that differ by one step in this property.
    stride: u32,
}

impl Properties {
    /// Reads a table's `axis=x,*y,z lit=true,*false`.
    pub(crate) fn parse(text: &'static str) -> Self {
        let mut properties = Vec::new();
        let mut stride = 1;
        for (key, list) in text.rsplit(' ').filter_map(|word| word.split_once('=')) {
            let default =
                list.split(',').take_while(|value| !value.starts_with('*')).count() as u32;
            let values: Vec<_> =
                list.split(',').map(|value| value.trim_start_matches('*')).collect();
            let count = values.len() as u32;
            properties.push(Property { key, values, default, stride });
            stride *= count;
        }
        properties.reverse();
        Self(properties.leak())
    }

    pub(crate) fn list(self) -> &'static [Property] {
        self.0
    }

    pub(crate) fn find(self, key: &str) -> Option<&'static Property> {
        self.0.iter().find(|property| property.key == key)
    }

    pub(crate) fn state_count(self) -> u32 {
        self.0.first().map_or(1, |first| first.stride * first.values.len() as u32)
    }

    pub(crate) fn default_index(self) -> u32 {
        self.0.iter().map(|property| property.default * property.stride).sum()
    }

    /// The state with these values and otherwise the defaults, if all of them exist.
    pub(crate) fn index_of(self, pairs: &[(&str, &str)]) -> Option<u32> {
        (pairs.iter())
            .try_fold(self.default_index(), |index, (key, value)| self.find(key)?.set(index, value))
    }

    pub(crate) fn pairs(self, index: u32) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().map(move |property| (property.key, property.get(index)))
    }
}

impl Property {
    pub(crate) fn get(&self, index: u32) -> &'static str {
        self.values[self.place(index) as usize]
    }

    pub(crate) fn set(&self, index: u32, value: &str) -> Option<u32> {
        let place = self.values.iter().position(|known| *known == value)? as u32;
        Some(index - self.place(index) * self.stride + place * self.stride)
    }

    pub(crate) fn default_value(&self) -> &'static str {
        self.values[self.default as usize]
    }

    fn place(&self, index: u32) -> u32 {
        index / self.stride % self.values.len() as u32
    }
}
