//! The HOCON tokenizer.

use std::ops::Range;

/// A token and its position.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Whether it is the first token on its line.
    pub is_first: bool,
    /// The indentation of its line.
    pub indent: usize,
    /// The offset at which its line starts.
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Open,
    Close,
    OpenList,
    CloseList,
    Comma,
    Colon,
    Equals,
    Newline,
    Bare,
    Quoted(String),
    /// Invalid text, with the reason.
    Bad(&'static str),
    End,
}

const BOM: char = '\u{feff}';

pub(super) fn is_blank(c: char) -> bool {
    c == BOM || c.is_whitespace() && !is_newline(c)
}

fn is_newline(c: char) -> bool {
    c == '\n' || c == '\r'
}

/// The tokens of a text, of which the last is [`Kind::End`]. Comments are left out.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut line, mut indent, mut is_first) = (0, 0, 0, true);
    loop {
        let rest = text[at..].trim_start_matches(is_blank);
        if is_first {
            indent = text[at..text.len() - rest.len()].chars().filter(|&c| c != BOM).count();
        }
        let is_comment = rest.starts_with('#') || rest.starts_with("//");
        let rest = if is_comment { rest.trim_start_matches(|c| !is_newline(c)) } else { rest };
        let (start, (kind, length)) = (text.len() - rest.len(), first_token(rest));
        at = start + length;
        let (ends_line, is_last) = (kind == Kind::Newline, kind == Kind::End);
        tokens.push(Token { kind, span: start..at, is_first, indent, line });
        if is_last {
            return tokens;
        }
        (is_first, line) = (ends_line, if ends_line { at } else { line });
    }
}

fn first_token(rest: &str) -> (Kind, usize) {
    let mark = match rest.chars().next() {
        None => return (Kind::End, 0),
        Some('"') => return quoted(rest),
        Some('$') if rest.starts_with("${") => {
            let end = rest.find(['}', '\n', '\r']).filter(|&end| rest[end..].starts_with('}'));
            return (Kind::Bad("substitutions are not supported"), end.map_or(2, |end| end + 1));
        }
        Some('{') => Kind::Open,
        Some('}') => Kind::Close,
        Some('[') => Kind::OpenList,
        Some(']') => Kind::CloseList,
        Some(',') => Kind::Comma,
        Some(':') => Kind::Colon,
        Some('=') => Kind::Equals,
        Some('\n' | '\r') => Kind::Newline,
        Some(_) => {
            let ends = |&(index, c): &(usize, char)| {
                let opens = |mark| rest[index..].starts_with(mark);
                is_blank(c) || "{}[],:=#\"\r\n".contains(c) || opens("//") || opens("${")
            };
            return (Kind::Bare, rest.char_indices().find(ends).map_or(rest.len(), |it| it.0));
        }
    };
    (mark, 1)
}

/// An unclosed quote is a token by itself, so that it does not consume a closing brace.
fn quoted(rest: &str) -> (Kind, usize) {
    const TRIPLE: &str = r#"""""#;
    if let Some((content, _)) = rest.strip_prefix(TRIPLE).and_then(|it| it.split_once(TRIPLE)) {
        return (Kind::Quoted(content.into()), content.len() + 2 * TRIPLE.len());
    }
    // Quoted strings use JSON's syntax.
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter();
    match strings.next() {
        Some(Ok(content)) => (Kind::Quoted(content), strings.byte_offset()),
        _ => (Kind::Bad("a quote is not closed, or holds a bad `\\`"), 1),
    }
}
