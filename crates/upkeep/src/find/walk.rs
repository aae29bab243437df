//! Walking the tags of a holder, and knowing the path to each.

use std::fmt;

use chunkwright_nbt::{Compound, Text, Value};

/// One tag, with the way to it from the holder's own compound.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) value: &'a Value,
    step: Step<'a>,
    parent: Option<&'a Node<'a>>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a Text),
    Index(usize),
}

/// Whether a walk goes on into the tags inside the one that it visited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Enter,
    Skip,
}

/// Visits the tags of a holder, each before those inside it. The holder's passengers are left out.
pub(super) fn walk(holder: &Compound, visit: &mut dyn FnMut(&Node<'_>) -> Next) {
    for (key, value) in holder.iter().filter(|(key, _)| key.as_bytes() != b"Passengers") {
        Node { value, step: Step::Key(key), parent: None }.walk(visit);
    }
}

impl<'a> Node<'a> {
    /// Its key without `minecraft:`, unless it is an element of a list.
    pub(super) fn own_key(&self) -> Option<&'a [u8]> {
        let Step::Key(key) = self.step else { return None };
        Some(key.as_bytes().strip_prefix(b"minecraft:").unwrap_or(key.as_bytes()))
    }

    /// Its key, or that of the list that it is in.
    pub(super) fn key(&self) -> &'a [u8] {
        self.own_key().or_else(|| self.parent.map(Node::key)).unwrap_or_default()
    }

    /// The tags around it, the nearest first.
    pub(super) fn ancestors(&self) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        std::iter::successors(self.parent, |node| node.parent)
    }

    fn walk(&self, visit: &mut dyn FnMut(&Node<'_>) -> Next) {
        if visit(self) == Next::Skip {
            return;
        }
        let parent = Some(self);
        match self.value {
            Value::Compound(fields) => fields
                .iter()
                .for_each(|(key, value)| Node { value, step: Step::Key(key), parent }.walk(visit)),
            Value::List(list) => {
                for (index, value) in list.iter().enumerate() {
                    Node { value, step: Step::Index(index), parent }.walk(visit);
                }
            }
            _ => {}
        }
    }
}

/// The path as the game's `/data` takes it: `Items[0].components."minecraft:container"[2].item`.
impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parent.iter().try_for_each(|parent| write!(f, "{parent}"))?;
        let key = match self.step {
            Step::Index(index) => return write!(f, "[{index}]"),
            Step::Key(key) => key,
        };
        let dot = if self.parent.is_some() { "." } else { "" };
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        if !key.as_bytes().is_empty() && key.as_bytes().iter().all(is_plain) {
            write!(f, "{dot}{key}")
        } else {
            write!(f, "{dot}{}", Value::String(key.clone()))
        }
    }
}
