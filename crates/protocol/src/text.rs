//! Text as clients show it.

use chunkwright_nbt::{Compound, List, Value, compound};

const STYLES: [&str; 5] = ["bold", "italic", "underlined", "strikethrough", "obfuscated"];
/// How deep saved text may nest before the rest is left out.
const DEPTH: usize = 16;

/// Styled text. What it is made from is shown as it is, and never parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(Compound);

/// The game's named colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Color {
    Black,
    DarkBlue,
    DarkGreen,
    DarkAqua,
    DarkRed,
    DarkPurple,
    Gold,
    Gray,
    DarkGray,
    Blue,
    Green,
    Aqua,
    Red,
    LightPurple,
    Yellow,
    White,
}

#[rustfmt::skip]
const COLORS: [&str; 16] = [
    "black", "dark_blue", "dark_green", "dark_aqua", "dark_red", "dark_purple", "gold", "gray",
    "dark_gray", "blue", "green", "aqua", "red", "light_purple", "yellow", "white",
];

impl Text {
    /// These words, in the style of their surroundings.
    pub fn new(words: &str) -> Self {
        Self(compound! { "text" => words })
    }

    /// Words of the client's own language file, such as `container.chest`.
    pub fn translated(key: &str) -> Self {
        Self(compound! { "translate" => key })
    }

    /// The words and styles of text in the NBT form of 1.21.5 and later. All else is left out,
    /// since a client that cannot read a text disconnects.
    pub fn from_nbt(value: &Value) -> Self {
        Self::within(value, DEPTH)
    }

    /// The form in which the game has saved text since 1.21.5.
    pub fn as_nbt(&self) -> &Compound {
        &self.0
    }

    /// This text in a colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        self.with("color", COLORS[color as usize])
    }

    /// This text as a link: a click runs `command`, which is written as in chat, and pointing at it
    /// shows `hint`.
    #[must_use]
    pub fn link(self, command: &str, hint: &str) -> Self {
        self.with("click_event", compound! { "action" => "run_command", "command" => command })
            .with("hover_event", compound! { "action" => "show_text", "value" => hint })
    }

    /// This text followed by another, which takes the styles that it does not set from this one.
    #[must_use]
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = Value::from(next.into().0);
        match self.0.list_mut("extra") {
            Some(extra) => extra.push(next),
            None => drop(self.0.insert("extra", vec![next])),
        }
        self
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key, value);
        self
    }

    fn within(value: &Value, depth: usize) -> Self {
        let Some(depth) = depth.checked_sub(1) else { return Self::new("") };
        let inner = |value| Self::within(value, depth);
        let fields = match value {
            Value::Compound(fields) => fields,
            Value::List(parts) => {
                return parts.iter().map(inner).reduce(Self::then).unwrap_or_else(|| Self::new(""));
            }
            _ => return Self::new(&value.as_str().unwrap_or_default()),
        };
        let parts = |key| fields.list(key).into_iter().flat_map(|list| list.iter()).map(inner);
        let mut text = match (fields.str("text").or(fields.str("")), fields.str("translate")) {
            (None, Some(key)) if fields.contains("with") => {
                Self::translated(&key).with("with", List::from_iter(parts("with").map(|it| it.0)))
            }
            (None, Some(key)) => Self::translated(&key),
            (words, _) => Self::new(&words.unwrap_or_default()),
        };
        if let Some(color) = fields.str("color").filter(|color| is_color(color)) {
            text = text.with("color", &*color);
        }
        let styles = STYLES.into_iter().filter_map(|style| Some((style, fields.int(style)? != 0)));
        let text = styles.fold(text, |text, (style, is_on)| text.with(style, is_on));
        parts("extra").fold(text, Self::then)
    }
}

fn is_color(name: &str) -> bool {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
    COLORS.contains(&name) || name.strip_prefix('#').is_some_and(is_hex)
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::new(words)
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self::new(&words)
    }
}
