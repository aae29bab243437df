//! Permissions: dotted nodes, with wildcards.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{CommandError, ToJson};

const ROOT: &str = "chunkwright";

/// What a builder may do. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Permissions {
    /// The last node that covers a permission decides it.
    nodes: Vec<Node>,
    /// An upper bound: a permission that it lacks is denied too.
    ceiling: Option<Box<Permissions>>,
}

/// A permission such as `chunkwright.region.set`, or with `.*` at its end all that lie under one.
/// A `-` before it takes away what it covers.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Node {
    /// The dotted path, with `chunkwright.` and without `.*`.
    path: String,
    is_wildcard: bool,
    gives: bool,
}

impl Permissions {
    /// Every permission.
    pub fn all() -> Self {
        Self::from_iter([Node { path: ROOT.into(), is_wildcard: true, gives: true }])
    }

    /// Whether they include a permission, which is spelt in full.
    pub fn allows(&self, permission: &str) -> bool {
        self.decisive(permission).is_some_and(|node| node.gives)
            && self.ceiling.as_ref().is_none_or(|ceiling| ceiling.allows(permission))
    }

    /// Adds a node, which overrules the earlier ones.
    pub fn add(&mut self, node: Node) {
        self.nodes.retain(|old| !node.covers(&old.path) || (old.is_wildcard && !node.is_wildcard));
        self.nodes.push(node);
    }

    /// These permissions, limited to those that `ceiling` allows.
    #[must_use]
    pub fn within(&self, ceiling: &Self) -> Self {
        Self { nodes: self.nodes.clone(), ceiling: Some(ceiling.clone().into()) }
    }

    /// Whether a permission is given by name, as opposed to by a wildcard.
    pub(super) fn names(&self, permission: &str) -> bool {
        self.decisive(permission).is_some_and(|node| node.gives)
            && self.nodes.iter().any(|it| it.gives && it.exact() == Some(permission))
    }

    fn decisive(&self, permission: &str) -> Option<&Node> {
        self.nodes.iter().rfind(|node| node.covers(permission))
    }
}

impl FromIterator<Node> for Permissions {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Self { nodes: Vec::from_iter(nodes), ceiling: None }
    }
}

impl fmt::Display for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes = Vec::from_iter(self.nodes.iter().map(Node::to_string));
        f.write_str(&if nodes.is_empty() { "none".into() } else { nodes.join(", ") })?;
        self.ceiling.iter().try_for_each(|ceiling| write!(f, "; within {ceiling}"))
    }
}

impl Node {
    /// The node that denies what this one covers.
    pub(crate) fn negated(self) -> Self {
        Self { gives: false, ..self }
    }

    /// The one permission that it covers, unless it is a wildcard.
    pub(crate) fn exact(&self) -> Option<&str> {
        (!self.is_wildcard).then_some(&self.path)
    }

    fn covers(&self, permission: &str) -> bool {
        let below = permission.strip_prefix(&self.path);
        below.is_some_and(|rest| rest.is_empty() || (self.is_wildcard && rest.starts_with('.')))
    }
}

/// Parsing ignores case, and `chunkwright.` may be left out.
impl FromStr for Node {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        let lower = text.trim().to_lowercase();
        let mut parts = Vec::from_iter(lower.strip_prefix('-').unwrap_or(&lower).split('.'));
        let is_wildcard = parts.pop_if(|part| *part == "*").is_some();
        if parts.first() != Some(&ROOT) {
            parts.insert(0, ROOT);
        }
        let is_fit = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        if !parts.iter().all(|part| (1..=64).contains(&part.len()) && part.chars().all(is_fit)) {
            return Err(CommandError::new(format!("`{text}` is not a permission"))
                .help("write one like `chunkwright.region.set` or `chunkwright.region.*`"));
        }
        Ok(Self { path: parts.join("."), is_wildcard, gives: !lower.starts_with('-') })
    }
}

impl TryFrom<String> for Node {
    type Error = CommandError;

    fn try_from(text: String) -> Result<Self, CommandError> {
        text.parse()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.gives { "" } else { "-" };
        write!(f, "{sign}{}{}", self.path, if self.is_wildcard { ".*" } else { "" })
    }
}

/// An object with `nodes`, the list of nodes, and `within`, the upper bound or `null`.
impl ToJson for Permissions {
    fn to_json(&self) -> Value {
        let nodes = Vec::from_iter(self.nodes.iter().map(Node::to_string));
        json!({"nodes": nodes, "within": self.ceiling.as_deref().to_json()})
    }
}
