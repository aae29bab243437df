//! The limits on all of a builder's edits.

use crate::zones::Edge;
use crate::{Error, Mask, Permit, Result};

/// Applies to every pass of an edit, whatever the command.
#[derive(Clone, Debug, Default)]
pub struct Restrictions {
    /// Only the blocks that passed this before the edit are written.
    pub mask: Option<Mask>,
    /// An edit is refused whole if it, or one pass of it, changes more blocks.
    pub limit: Option<u64>,
    /// The same, but set by a server and not by the builder.
    pub budget: Option<u64>,
    /// The bytes of history that the builder keeps, in place of the config's `max_size`.
    pub history_size: Option<u64>,
    /// Where the builder may write. Without one, anywhere.
    pub zones: Option<Permit>,
}

impl Restrictions {
    pub(crate) fn check(&self, changed: u64) -> Result<()> {
        let passed = |limit: Option<u64>| limit.filter(|&limit| changed > limit);
        let error = match self.zones.as_ref().map(|permit| permit.edge) {
            Some(Edge::Rehearse { .. }) => passed(self.budget).map(Error::LeftoverOverBudget),
            _ => (passed(self.budget).map(Error::OverBudget))
                .or(passed(self.limit).map(Error::OverLimit)),
        };
        error.map_or(Ok(()), Err)
    }

    pub(crate) fn with_edge(&self, edge: Edge) -> Self {
        let mut restrictions = self.clone();
        restrictions.zones.iter_mut().for_each(|permit| permit.edge = edge);
        restrictions
    }
}
