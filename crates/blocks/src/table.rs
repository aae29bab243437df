//! The blocks of the newest release, and helpers for parsing the data tables.

use crate::property::Properties;
use rustc_hash::FxHashMap;
use std::str::FromStr;
use std::sync::LazyLock;

pub(crate) static TABLE: LazyLock<Table> = LazyLock::new(Table::load);

pub(crate) struct Table {
    pub(crate) blocks: Vec<Block>,
    /// The index of each block, by its name without the namespace.
    pub(crate) by_name: FxHashMap<&'static str, u32>,
    /// The index of each state's block.
    pub(crate) block_of_state: Vec<u16>,
}

pub(crate) struct Block {
    pub(crate) name: &'static str,
    pub(crate) shape: &'static str,
    pub(crate) entity: Option<&'static str>,
    pub(crate) properties: Properties,
    pub(crate) first_state: u32,
}

impl Table {
    fn load() -> Self {
        let mut table =
            Self { blocks: Vec::new(), by_name: FxHashMap::default(), block_of_state: Vec::new() };
        let mut parsed = FxHashMap::default();
        for (place, line) in (0_u16..).zip(include_str!("../data/blocks.txt").lines()) {
            let (name, rest) = first_word(line);
            let (shape, rest) = first_word(rest);
            let (entity, text) = first_word(rest);
            let properties = *parsed.entry(text).or_insert_with(|| Properties::parse(text));
            let first_state = table.block_of_state.len() as u32;
            table.block_of_state.resize((first_state + properties.state_count()) as usize, place);
            table.by_name.insert(name, place.into());
            let entity = (entity != "-").then(|| full_name(entity));
            table.blocks.push(Block {
                name: full_name(name),
                shape,
                entity,
                properties,
                first_state,
            });
        }
        table
    }
}

/// A table's name with its namespace, kept for the life of the process.
pub(crate) fn full_name(name: &str) -> &'static str {
    ["minecraft:", name].concat().leak()
}

/// The first word of a table's line, and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

/// The number of each state, from lines of block names and their [`runs`].
pub(crate) fn by_state(table: &str) -> Vec<u32> {
    let mut numbers = vec![0; TABLE.block_of_state.len()];
    for (names, row) in table.lines().map(first_word) {
        let row: Vec<_> = runs(row).collect();
        for block in names.split(',').map(|name| &TABLE.blocks[TABLE.by_name[name] as usize]) {
            let states = &mut numbers[block.first_state as usize..];
            let row = row.iter().cycle().take(block.properties.state_count() as usize);
            states.iter_mut().zip(row).for_each(|(state, &number)| *state = number);
        }
    }
    numbers
}

/// Hexadecimal numbers, of which `a*3` stands for three.
pub(crate) fn runs(row: &str) -> impl Iterator<Item = u32> {
    row.split_whitespace().flat_map(|word| {
        let (bits, count) = word.split_once('*').unwrap_or((word, "1"));
        let bits = u32::from_str_radix(bits, 16).expect("the built-in tables are well formed");
        std::iter::repeat_n(bits, number(count))
    })
}

pub(crate) fn number<T: FromStr>(word: &str) -> T {
    word.parse().ok().expect("the built-in tables are well formed")
}
