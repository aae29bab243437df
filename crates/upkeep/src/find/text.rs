//! Finding text on signs, in books, in names and in commands.

use std::str::FromStr;

use chunkwright_blocks::DataVersion;
use chunkwright_convert::{click_commands, plain_text};
use chunkwright_edit::Result;
use chunkwright_nbt::{Compound, Value};
use regex::{Regex, RegexBuilder};

use super::items::{enclosing_items, unfiltered};
use super::walk::{Next, Node, walk};
use super::{Holder, Matches, Search};

/// The lines of a sign until 1.20.
const OLD_SIGN_LINES: [&str; 4] = ["Text1", "Text2", "Text3", "Text4"];

/// A regular expression, in which `^` and `$` match at each line.
#[derive(Clone, Debug)]
pub struct TextPattern(Regex);

impl FromStr for TextPattern {
    type Err = regex::Error;

    fn from_str(pattern: &str) -> Result<Self, regex::Error> {
        RegexBuilder::new(pattern).multi_line(true).build().map(Self)
    }
}

impl TextPattern {
    /// A phrase may run over the lines of a sign, so a line break also counts as a space.
    fn matches(&self, text: &str) -> bool {
        self.0.is_match(text) || text.contains('\n') && self.0.is_match(&text.replace('\n', " "))
    }
}

/// One side of a sign, one page, one name or one command.
#[derive(Clone, Debug)]
pub struct FoundText {
    /// `sign`, `book`, `name`, `lore`, `display` or `command`.
    pub kind: &'static str,
    /// All of it, without style.
    pub text: String,
    /// The block, entity or player that has it.
    pub holder: Holder,
    /// The items that it is in, the outermost first.
    pub inside: Vec<String>,
    /// The NBT path from the holder to the text.
    pub path: String,
}

impl Search<'_> {
    /// Finds the texts in which `pattern` matches.
    pub fn text(&self, pattern: &TextPattern) -> Result<Matches<FoundText>> {
        self.in_holders(None, |contents, batch| {
            walk(contents.data, &mut |node| {
                let owner = node.ancestors().next().map(|it| it.value.as_compound());
                let owner = owner.unwrap_or(Some(contents.data));
                let Some(texts) = texts_at(node, owner, contents.version) else {
                    return Next::Enter;
                };
                for (kind, text) in texts {
                    if !text.is_empty() && pattern.matches(&text) {
                        batch.add(contents.position, || FoundText {
                            kind,
                            text,
                            holder: (contents.holder)(),
                            inside: enclosing_items(node),
                            path: node.to_string(),
                        });
                    }
                }
                Next::Skip
            });
        })
    }
}

/// The text of each side of a sign that has any.
pub(super) fn sign_sides(sign: &Compound, version: DataVersion) -> Vec<String> {
    let side = |key| sign.compound(key)?.list("messages").map(|lines| Vec::from_iter(lines.iter()));
    let sides = [side("front_text").or_else(|| Some(old_sign_lines(sign))), side("back_text")];
    let texts = sides.into_iter().flatten().map(|lines| joined(&lines, version));
    texts.filter(|text| !text.is_empty()).collect()
}

/// The texts that a tag holds, each with its kind, or `None` if the tag is not for text. `owner` is
/// the compound that has the tag, or `None` for an element of a list.
fn texts_at(
    node: &Node<'_>,
    owner: Option<&Compound>,
    version: DataVersion,
) -> Option<Vec<(&'static str, String)>> {
    let value = node.value;
    let plain = |kind| Some(vec![(kind, unfiltered(value).as_str()?.into_owned())]);
    let styled = |kind, lines: Vec<&Value>| {
        let commands = lines.iter().flat_map(|line| click_commands(line, version));
        let commands = commands.map(|command| ("command", command));
        Some([(kind, joined(&lines, version))].into_iter().chain(commands).collect())
    };
    let lines = || value.as_list().map(|lines| Vec::from_iter(lines.iter()));
    let mut keys_around = node.ancestors().filter_map(Node::own_key);
    let Some(owner) = owner else {
        return match node.key() {
            b"pages" if is_in_book_and_quill(node) => plain("book"),
            b"pages" => styled("book", vec![unfiltered(value)]),
            _ => None,
        };
    };
    match node.key() {
        b"Command" => plain("command"),
        b"title" | b"author" if owner.contains("author") => plain("book"),
        b"CustomName" | b"custom_name" | b"item_name" => styled("name", vec![value]),
        b"Name" if keys_around.next() == Some(b"display") => styled("name", vec![value]),
        b"Lore" | b"lore" => styled("lore", lines()?),
        b"messages" => styled("sign", lines()?),
        b"Text1" => styled("sign", old_sign_lines(owner)),
        b"text" if owner.str("id").is_some_and(|id| id.ends_with("text_display")) => {
            styled("display", vec![value])
        }
        _ => None,
    }
}

/// The pages of a book that is not signed yet are plain text in every version.
fn is_in_book_and_quill(page: &Node<'_>) -> bool {
    enclosing_items(page).last().is_some_and(|id| id == "minecraft:writable_book")
}

fn old_sign_lines(sign: &Compound) -> Vec<&Value> {
    OLD_SIGN_LINES.iter().filter_map(|key| sign.get(key)).collect()
}

/// The lines that are not empty, without their style.
fn joined(lines: &[&Value], version: DataVersion) -> String {
    let lines = lines.iter().map(|line| plain_text(line, version));
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}
