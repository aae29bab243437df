//! A HOCON parser whose tree records source positions. A syntax error affects only its own field.

use std::ops::Range;

use super::tokens::{Kind, Token, tokens};

/// How deep objects may nest.
const MAX_DEPTH: usize = 32;

/// The fields between two braces, or of the whole file.
#[derive(Debug, Default)]
pub(super) struct Object {
    pub fields: Vec<Field>,
    /// Where its content ends.
    pub end: usize,
    /// Whether it is a file without outer braces.
    pub is_bare: bool,
}

#[derive(Debug)]
pub(super) struct Field {
    /// The path from the file's root, in lower case. An error without a key has its object's path.
    pub path: Vec<String>,
    /// The source range from its key to the end of its value.
    pub span: Range<usize>,
    pub value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    /// A string, a number or a boolean, with the offset at which it starts.
    Text(String, usize),
    Null,
    /// No key of ours takes a list, so its contents are skipped.
    List,
    Object(Object),
    Fault(String),
}

impl Object {
    /// Reads a file.
    pub(super) fn parse(text: &str) -> Self {
        let tokens = tokens(text);
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        let trusts_braces = count(Kind::Open) == count(Kind::Close);
        let mut parser = Parser { text, tokens: &tokens, at: 0, trusts_braces };
        parser.skip_separators();
        if parser.peek().kind != Kind::Open {
            return parser.object(&[], None, 0);
        }
        let open = parser.take();
        let mut root = parser.object(&[], Some(open), 0);
        root.fields.extend(parser.object(&[], None, 0).fields);
        root
    }

    /// Every field at any depth, in the file's order, with parents before their children.
    pub(super) fn all(&self) -> Vec<&Field> {
        let mut all = Vec::new();
        for field in &self.fields {
            all.push(field);
            if let Value::Object(object) = &field.value {
                all.extend(object.all());
            }
        }
        all
    }
}

impl Field {
    /// Whether its path starts with this one.
    pub(super) fn is_under(&self, path: &[&str]) -> bool {
        self.path.get(..path.len()).is_some_and(|start| start == path)
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
    /// False if the braces are unbalanced. Indentation then decides where objects end.
    trusts_braces: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token {
        &self.tokens[self.at]
    }

    fn take(&mut self) -> &'a Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    /// The end of the last token taken.
    fn offset(&self) -> usize {
        self.tokens[..self.at].last().map_or(0, |token| token.span.end)
    }

    fn skip_separators(&mut self) {
        while matches!(self.peek().kind, Kind::Newline | Kind::Comma) {
            self.take();
        }
    }

    fn object(&mut self, path: &[String], open: Option<&Token>, depth: usize) -> Object {
        let mut object = Object { is_bare: open.is_none(), ..Object::default() };
        let fault = |token: &Token, why: &str| Field {
            path: path.to_vec(),
            span: token.span.clone(),
            value: Value::Fault(why.into()),
        };
        // If an object's content is not indented, indentation cannot show where it ends.
        let first = self.tokens[self.at..].iter().find(|token| token.kind != Kind::Newline);
        let is_flat = open
            .zip(first)
            .is_some_and(|(open, first)| first.is_first && open.indent + first.indent == 0);
        loop {
            object.end = self.offset();
            self.skip_separators();
            let next = self.peek();
            match open {
                Some(open) if next.kind == Kind::Close && (is_flat || self.closes(next, open)) => {
                    object.end = self.take().span.start;
                    return object;
                }
                Some(open)
                    if next.kind == Kind::End || !is_flat && self.lies_outside(next, open) =>
                {
                    // This error is listed first, since it probably caused the others.
                    object.fields.insert(0, fault(open, "a `{` is never closed"));
                    return object;
                }
                None if next.kind == Kind::End => return Object { end: next.span.end, ..object },
                _ if next.kind == Kind::Close => {
                    object.fields.push(fault(self.take(), "a `}` closes nothing"));
                }
                _ => object.fields.push(self.field(path, depth)),
            }
        }
    }

    fn closes(&self, close: &Token, open: &Token) -> bool {
        self.trusts_braces
            || if close.is_first { close.indent == open.indent } else { close.line == open.line }
    }

    fn lies_outside(&self, token: &Token, open: &Token) -> bool {
        !self.trusts_braces && token.is_first && token.indent <= open.indent
    }

    fn field(&mut self, parent: &[String], depth: usize) -> Field {
        let (first, mut path) = (self.at, parent.to_vec());
        let start = self.peek().span.start;
        let value = self.key(&mut path).and_then(|()| self.value(&path, depth));
        let value = value.unwrap_or_else(|why| {
            self.at = first;
            self.skip_value();
            Value::Fault(why)
        });
        Field { path, span: start..self.offset(), value }
    }

    /// Reads a key, in which a dot outside quotes starts the next part of a path.
    fn key(&mut self, path: &mut Vec<String>) -> Result<(), String> {
        if !matches!(self.peek().kind, Kind::Bare | Kind::Quoted(_)) {
            return Err(self.unexpected("a key"));
        }
        let (mut part, mut last) = (String::new(), self.peek().span.start);
        while let token @ Token { kind: Kind::Bare | Kind::Quoted(_), .. } = self.peek() {
            if last < token.span.start && !self.separator_follows() {
                break;
            }
            part += &self.text[last..token.span.start];
            last = self.take().span.end;
            if let Kind::Quoted(content) = &token.kind {
                part += content;
                continue;
            }
            let mut pieces = self.text[token.span.clone()].split('.');
            part.extend(pieces.next());
            path.extend(
                pieces.map(|next| std::mem::replace(&mut part, next.into()).to_lowercase()),
            );
        }
        path.push(part.to_lowercase());
        Ok(())
    }

    /// Whether the next word still belongs to a key that has spaces in it.
    fn separator_follows(&self) -> bool {
        let mut later = self.tokens[self.at..].iter().map(|token| &token.kind).take(MAX_DEPTH);
        let after = later.find(|kind| !matches!(kind, Kind::Bare | Kind::Quoted(_)));
        matches!(after, Some(Kind::Open | Kind::Colon | Kind::Equals))
    }

    fn value(&mut self, path: &[String], depth: usize) -> Result<Value, String> {
        let has_separator = matches!(self.peek().kind, Kind::Colon | Kind::Equals);
        self.at += usize::from(has_separator);
        let lines = self.tokens[self.at..].iter().take_while(|it| it.kind == Kind::Newline).count();
        if self.tokens[self.at + lines].kind == Kind::Open {
            self.at += lines;
        }
        match self.peek().kind {
            Kind::Open if depth < MAX_DEPTH => {
                let open = self.take();
                Ok(Value::Object(self.object(path, Some(open), depth + 1)))
            }
            Kind::Open => Err(format!("the limit for nesting is {MAX_DEPTH} levels")),
            _ if !has_separator && path.last().is_some_and(|key| key == "include") => {
                Err("`include` is not supported".into())
            }
            _ if !has_separator => Err(self.unexpected("`=`, `:` or `{`")),
            Kind::OpenList => {
                self.skip_value();
                Ok(Value::List)
            }
            Kind::Bare | Kind::Quoted(_) => self.text(),
            _ => Err(self.unexpected("a value")),
        }
    }

    /// Adjacent words form one string. HOCON requires quotes around a colon, but we accept ids
    /// without them.
    fn text(&mut self) -> Result<Value, String> {
        let start = self.peek().span.start;
        let (mut text, mut last) = (String::new(), start);
        loop {
            let token = self.peek();
            let content = match &token.kind {
                Kind::Quoted(content) => content,
                Kind::Bare | Kind::Colon => &self.text[token.span.clone()],
                Kind::Comma | Kind::Newline | Kind::Close | Kind::End => break,
                _ => return Err(self.unexpected("a comma or a new line")),
            };
            text.extend([&self.text[last..token.span.start], content]);
            last = self.take().span.end;
        }
        Ok(if self.text[start..last] == *"null" { Value::Null } else { Value::Text(text, start) })
    }

    /// Skips to the end of a field, including nested objects and lists. An unclosed list ends at
    /// the end of its line.
    fn skip_value(&mut self) {
        let (mut braces, mut lists, first) = (0_usize, 0_usize, self.peek());
        let mut first_line_end = None;
        loop {
            let token = self.peek();
            if token.kind == Kind::Newline && braces == 0 {
                first_line_end.get_or_insert(self.at);
            }
            let is_over = match token.kind {
                Kind::End => true,
                Kind::Close => braces == 0,
                Kind::Newline => braces + lists == 0,
                _ => braces > 0 && self.lies_outside(token, first),
            };
            if is_over {
                self.at = first_line_end.filter(|_| lists > 0).unwrap_or(self.at);
                return;
            }
            match self.take().kind {
                Kind::Open => braces += 1,
                Kind::Close => braces -= 1,
                Kind::OpenList => lists += 1,
                Kind::CloseList => lists = lists.saturating_sub(1),
                _ => {}
            }
            if braces + lists == 0 && self.peek().kind == Kind::Comma {
                return;
            }
        }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.peek() {
            Token { kind: Kind::Bad(why), .. } => (*why).into(),
            Token { kind: Kind::Newline | Kind::End, .. } => format!("{wanted} is missing"),
            Token { span, .. } => format!("expected {wanted}, not `{}`", &self.text[span.clone()]),
        }
    }
}
