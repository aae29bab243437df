//! A builder's named selections, some of them unfinished.

mod draft;
mod file;
mod outline;
mod resize;
mod values;
mod vertices;
mod wand;

use std::collections::BTreeMap;

use chunkwright_edit::Selection;
use chunkwright_geom::{BlockPos, ShapeError};

pub(crate) use self::draft::{Cuboid, Draft};
pub use self::outline::Outline;
pub(crate) use self::resize::Sides;
pub(crate) use self::wand::Selector;
pub use self::wand::Wand;
use crate::error::{CommandError, Result};
use crate::{Name, Reply};

const NOT_KEPT: &str =
    "a selection is not kept from an earlier run or session, except by `//sel save`";

/// The selections of one session.
#[derive(Clone, Debug)]
pub(crate) struct Selections {
    drafts: BTreeMap<Name, Draft>,
    /// The selection that commands act on without `--sel`.
    pub current: Name,
    /// The shape that `pos1` and `pos2` set.
    pub selector: Selector,
}

impl Selections {
    pub(crate) fn new() -> Self {
        let current = Name::default_selection();
        Self { drafts: BTreeMap::new(), current, selector: Selector::Cuboid }
    }

    pub(crate) fn get(&self, name: &Name) -> Result<&Draft> {
        self.drafts.get(name).ok_or_else(|| {
            CommandError::new(format!("nothing is selected as `{name}`"))
                .suggest(name.as_str(), self.drafts.keys().map(Name::as_str))
                .help(format!("select a box with `//pos1` and `//pos2`; {NOT_KEPT}"))
        })
    }

    /// The selection, which must be finished.
    pub(crate) fn finished(&self, name: &Name) -> Result<Selection> {
        let draft = self.get(name)?;
        draft.finish().map_err(|error| match draft {
            Draft::Polygon(_) | Draft::Convex(_) => CommandError::new(format!(
                "the selection `{name}` is unfinished: a {} needs three vertices that enclose something",
                draft.noun()
            ))
            .help("after `//sel poly` or `//sel convex`, each `//pos2` adds one"),
            _ => explain(error, name),
        })
    }

    /// The `pos1` and `pos2` of a selection, which must be a finished cuboid.
    pub(crate) fn corners(&self, name: &Name) -> Result<[BlockPos; 2]> {
        self.finished(name)?;
        match self.get(name)? {
            &Draft::Cuboid(Cuboid { pos1: Some(pos1), pos2: Some(pos2) }) => Ok([pos1, pos2]),
            _ => Err(CommandError::new(format!("the selection `{name}` is not a cuboid"))),
        }
    }

    /// The points that a line or a curve runs through: the vertices of a convex hull, which need
    /// not be finished, or the corners of a cuboid.
    pub(crate) fn path(&self, name: &Name) -> Result<Vec<BlockPos>> {
        match self.get(name)? {
            Draft::Convex(vertices) => Ok(vertices.clone()),
            Draft::Cuboid(_) => self.corners(name).map(Vec::from),
            _ => Err(CommandError::new(format!(
                "the selection `{name}` is not a cuboid or a convex hull"
            ))
            .help("give the points with `//convex`, or click them after `//sel convex`")),
        }
    }

    /// Uses a wand on a block.
    pub(crate) fn click(&mut self, name: Name, wand: Wand, pos: BlockPos) -> Result<Reply> {
        let old = self.drafts.get(&name);
        let new = wand.click(old, self.selector, pos).map_err(|error| explain(error, &name))?;
        let lost = old.map(Draft::noun).filter(|&noun| noun != new.noun());
        let reply = self.put(name, new);
        Ok(match lost {
            Some(noun) => reply
                .after(format_args!("Started afresh, in place of the {noun}."))
                .with("replaced", noun),
            None => reply,
        })
    }

    /// Replaces a finished selection with what `change` makes of it.
    pub(crate) fn alter(
        &mut self,
        name: Name,
        change: impl FnOnce(&Draft) -> Result<Draft>,
    ) -> Result<Reply> {
        self.finished(&name)?;
        let new = change(self.get(&name)?)?;
        Ok(self.put(name, new))
    }

    /// Stores a draft under that name, and returns a reply that describes it.
    pub(crate) fn put(&mut self, name: Name, draft: Draft) -> Reply {
        let reply = draft.reply(&name, format!("Selection {name}: {draft}."));
        self.drafts.insert(name, draft);
        reply
    }

    pub(crate) fn remove(&mut self, name: &Name) {
        self.drafts.remove(name);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &Draft)> {
        self.drafts.iter()
    }
}

fn explain(error: ShapeError, name: &Name) -> CommandError {
    match error {
        ShapeError::Unfinished(wand) => {
            CommandError::new(format!("the selection `{name}` is unfinished: it lacks `//{wand}`"))
                .help(NOT_KEPT)
        }
        other => other.into(),
    }
}
