//! What a program can do with a session besides running lines of text.

use chunkwright_edit::{Changer, Editor, Mask, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_world::Progress;

use crate::context::{CommandInfo, Context};
use crate::error::Result;
use crate::language::args::Value;
use crate::language::kind::{self, Kind};
use crate::{Reply, Session};

impl Session {
    /// Derives the seeds of all later edits from this one.
    pub fn reseed(&mut self, seed: Seed) {
        (self.seed, self.draws) = (seed, 0);
    }

    /// The current selection.
    pub fn selection(&self) -> Result<Selection> {
        self.selections.finished(&self.selections.current)
    }

    /// The name of the current selection's shape, as a reply's `shape` has it.
    pub fn selection_kind(&self) -> Option<&'static str> {
        Some(self.selections.get(&self.selections.current).ok()?.kind())
    }

    /// The vertices of the current selection and the box around them, if it is a polygon or a convex
    /// hull. It need not be finished. A polygon's vertices are those of its floor.
    pub fn selection_vertices(&self) -> Option<(Vec<BlockPos>, Bounds)> {
        let draft = self.selections.get(&self.selections.current).ok()?;
        Some((draft.vertices(), draft.vertex_bounds()?))
    }

    /// Reads a mask as a command would.
    pub fn mask(&mut self, text: &str, editor: &Editor) -> Result<Mask> {
        self.read(&kind::mask(), text, editor)
    }

    /// Reads a changer as a command would.
    pub fn changer(&mut self, text: &str, editor: &Editor) -> Result<Changer> {
        self.read(&kind::changer(), text, editor)
    }

    /// Makes one edit, listed in the history as `label`, under the same restrictions as a command.
    ///
    /// `work` may run more than once, and holds chunk locks, so it must not wait for another
    /// session.
    pub fn edit(
        &mut self,
        label: &str,
        editor: &Editor,
        progress: &Progress,
        work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Reply> {
        self.context(label, editor, progress).with_namespace_warnings(|cx| cx.edit(work))
    }

    fn read<T: Value>(&mut self, kind: &Kind<T>, text: &str, editor: &Editor) -> Result<T> {
        let resolve = kind.read_all(text, editor.world().version())?;
        resolve(&self.context(text, editor, &Progress::default()))
    }

    pub(crate) fn context<'a>(
        &'a mut self,
        line: &'a str,
        editor: &'a Editor,
        progress: &'a Progress,
    ) -> Context<'a> {
        let command = CommandInfo { name: "edit".into(), edits: true };
        Context { session: self, editor, progress, command, line, sandbox: None, permit: None }
    }
}
