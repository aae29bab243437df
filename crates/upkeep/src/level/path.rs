//! The game's NBT paths, such as `Items[{Slot:0b}].components."minecraft:lore"[-1]`.

use chunkwright_nbt::{Compound, SnbtError, Text, Value, snbt};

/// With the deepest value that can be typed, this stays within the game's nesting limit.
const MAX_STEPS: usize = 256;

/// Selects any number of the tags in a tree. The default selects the root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NbtPath {
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// `{pattern}`: the root, if it matches.
    Root(Compound),
    /// `key` or `key{pattern}`.
    Key(Text, Option<Compound>),
    /// `[3]`, or `[-1]` for the last element.
    Index(i32),
    /// `[]` or `[{pattern}]`.
    Elements(Option<Compound>),
}

impl NbtPath {
    /// Parses the path at the start of `text`, which ends at white space, and gives its length.
    pub fn parse_prefix(text: &str) -> Result<(Self, usize), SnbtError> {
        let (mut parser, mut steps) = (Parser { text, offset: 0 }, Vec::new());
        loop {
            if steps.len() == MAX_STEPS {
                return Err(parser.error(format!("the limit for a path is {MAX_STEPS} steps")));
            }
            steps.push(parser.step(steps.is_empty())?);
            match parser.peek() {
                Some('[') => {}
                Some('.') => parser.offset += 1,
                Some(other) if !other.is_whitespace() => return Err(parser.expected("`.` or `[`")),
                _ => return Ok((Self { steps }, parser.offset)),
            }
        }
    }

    /// The text of the path to `key` in the compound at the path `parent`, which may be empty.
    pub fn to_key(parent: &str, key: &Text) -> String {
        let (dot, name) = (if parent.is_empty() { "" } else { "." }, key.to_str());
        if !name.is_empty() && name.chars().all(|c| is_key_character(c) && c.is_ascii_graphic()) {
            format!("{parent}{dot}{name}")
        } else {
            format!("{parent}{dot}{}", Value::String(key.clone()))
        }
    }

    /// Copies of the tags that it selects, in order.
    pub fn select(&self, root: &Compound) -> Vec<Value> {
        let root = vec![Value::Compound(root.clone())];
        self.steps.iter().fold(root, |found, step| {
            found.into_iter().flat_map(|parent| step.children(parent)).collect()
        })
    }
}

impl Step {
    fn children(&self, parent: Value) -> Vec<Value> {
        match (self, parent) {
            (Self::Root(_), root) => Vec::from_iter(self.admits(&root).then_some(root)),
            (Self::Key(key, _), Value::Compound(mut compound)) => {
                Vec::from_iter(compound.remove(&key.to_str()).filter(|it| self.admits(it)))
            }
            (Self::Key(..), _) => Vec::new(),
            (_, parent) => {
                let elements = elements_of(&parent).unwrap_or_default();
                let count = elements.len();
                let picked = |(index, element): &(usize, Value)| self.picks(*index, count, element);
                elements.into_iter().enumerate().filter(picked).map(|(_, it)| it).collect()
            }
        }
    }

    /// The compound that a tag must match to be selected.
    pub(super) fn pattern(&self) -> Option<&Compound> {
        match self {
            Self::Root(pattern) => Some(pattern),
            Self::Key(_, pattern) | Self::Elements(pattern) => pattern.as_ref(),
            Self::Index(_) => None,
        }
    }

    /// Whether a tag matches the step's pattern, if it has one.
    pub(super) fn admits(&self, tag: &Value) -> bool {
        self.pattern().is_none_or(|pattern| tag.as_compound().is_some_and(|it| it.matches(pattern)))
    }

    /// Whether it selects the element at `index` of a list of `count`.
    pub(super) fn picks(&self, index: usize, count: usize, element: &Value) -> bool {
        match *self {
            Self::Index(wanted) => resolve_index(wanted, count) == Some(index),
            _ => self.admits(element),
        }
    }
}

/// A negative index counts back from `count`.
pub(super) fn resolve_index(index: i32, count: usize) -> Option<usize> {
    usize::try_from(index).ok().or_else(|| count.checked_sub(index.unsigned_abs() as usize))
}

/// Copies of the elements of a list or an array.
pub(super) fn elements_of(tag: &Value) -> Option<Vec<Value>> {
    Some(match tag {
        Value::List(list) => list.to_vec(),
        Value::ByteArray(bytes) => bytes.iter().map(|it| it.cast_signed().into()).collect(),
        Value::IntArray(ints) => ints.iter().map(|&it| it.into()).collect(),
        Value::LongArray(longs) => longs.iter().map(|&it| it.into()).collect(),
        _ => return None,
    })
}

fn is_key_character(character: char) -> bool {
    !character.is_whitespace() && !"\"'[]{}.".contains(character)
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Parser<'a> {
    fn step(&mut self, is_first: bool) -> Result<Step, SnbtError> {
        match self.peek() {
            Some('{') if is_first => Ok(Step::Root(self.pattern()?.unwrap_or_default())),
            Some('[') => {
                self.offset += 1;
                let step = match self.peek() {
                    Some('{' | ']') => Step::Elements(self.pattern()?),
                    _ => Step::Index(self.index()?),
                };
                if self.peek() != Some(']') {
                    return Err(self.expected("`]`"));
                }
                self.offset += 1;
                Ok(step)
            }
            _ => Ok(Step::Key(self.key()?, self.pattern()?)),
        }
    }

    fn index(&mut self) -> Result<i32, SnbtError> {
        let digits = self.run_of(|c| c == '-' || c.is_ascii_digit());
        let index = digits.parse().map_err(|_| self.expected("an index, `{` or `]`"))?;
        self.offset += digits.len();
        Ok(index)
    }

    fn key(&mut self) -> Result<Text, SnbtError> {
        if matches!(self.peek(), Some('"' | '\''))
            && let Value::String(key) = self.enclosed()?
        {
            return Ok(key);
        }
        let name = self.run_of(is_key_character);
        if name.is_empty() {
            return Err(self.expected("a key"));
        }
        let key = Text::try_new(name).map_err(|cause| self.error(cause.to_string()))?;
        self.offset += name.len();
        Ok(key)
    }

    fn pattern(&mut self) -> Result<Option<Compound>, SnbtError> {
        if self.peek() != Some('{') {
            return Ok(None);
        }
        Ok(self.enclosed()?.as_compound().cloned())
    }

    /// Parses the quoted string or the compound that starts here.
    fn enclosed(&mut self) -> Result<Value, SnbtError> {
        let (start, rest) = (self.offset, &self.text[self.offset..]);
        let (mut depth, mut quote, mut is_escaped) = (0, None, false);
        let last = rest.find(|character| {
            match (quote, character) {
                (Some(_), _) if is_escaped => is_escaped = false,
                (Some(_), '\\') => is_escaped = true,
                (Some(open), _) if character == open => quote = None,
                (None, '"' | '\'') => quote = Some(character),
                (None, '{') => depth += 1,
                (None, '}') => depth -= 1,
                _ => {}
            }
            depth == 0 && quote.is_none()
        });
        let length = last.map_or(rest.len(), |last| last + 1);
        self.offset += length;
        snbt::parse(&rest[..length]).map_err(|it| SnbtError { offset: start + it.offset, ..it })
    }

    fn peek(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }

    fn expected(&self, what: &str) -> SnbtError {
        let found = self.peek().map_or("the end".to_owned(), |next| format!("`{next}`"));
        self.error(format!("expected {what} in the path, found {found}"))
    }

    fn error(&self, message: String) -> SnbtError {
        SnbtError { offset: self.offset, message }
    }

    /// The characters from here on that pass a test.
    fn run_of(&self, test: impl Fn(char) -> bool) -> &'a str {
        self.text[self.offset..].split(|character| !test(character)).next().unwrap_or_default()
    }
}
