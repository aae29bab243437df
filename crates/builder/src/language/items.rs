//! The names of items as they are typed.

use chunkwright_blocks::{DataVersion, bare};
use chunkwright_command::words::Word;

use super::domain::{Domain, Hint};
use super::grammar::Kind;
use crate::error::Result;

/// Items with commas between them. `*` stands for any item, and gives an empty list.
pub(crate) fn items() -> Kind<Vec<String>> {
    Kind::words(hint(), |words| {
        let (list, version) = (words.next_word(), words.version());
        if list.text == "*" {
            return Ok(Vec::new());
        }
        list.split(',')?.into_iter().map(|word| read_item(word, version)).collect()
    })
}

/// One item.
pub fn item() -> Kind<String> {
    Kind::words(hint(), |words| read_item(words.next_word(), words.version()))
}

fn hint() -> Hint {
    Hint::Custom(Domain::Extension(|_, before| {
        item_names(DataVersion::NEWEST).filter(|_| before.is_empty()).map(String::from).collect()
    }))
}

/// A name of the form `name` or `namespace:name`, in lower case. `what` is for the error.
pub(crate) fn read_id(word: Word<'_>, what: &str) -> Result<String> {
    let id = word.text.to_ascii_lowercase();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
    if id.splitn(2, ':').all(|part| !part.is_empty() && part.chars().all(is_allowed)) {
        return Ok(id);
    }
    Err(word.error(match word.text {
        "" => format!("{what} is missing here"),
        text => format!("`{text}` is not {what}"),
    }))
}

/// Checks that the version has the item. A mod's item is accepted unchecked.
fn read_item(word: Word<'_>, version: DataVersion) -> Result<String> {
    let id = read_id(word, "an item")?;
    if bare(&id).contains(':') || version.spell_item(&id).is_some() {
        return Ok(id);
    }
    let error = word.error(format!("there is no item `{}` in {version}", word.text));
    Err(error.suggest(bare(&id), item_names(version)))
}

fn item_names(version: DataVersion) -> impl Iterator<Item = &'static str> {
    version.item_names().into_iter().map(bare)
}
