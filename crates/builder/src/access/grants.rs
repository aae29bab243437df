//! Which zones a builder may edit.

use chunkwright_edit::{Editor, Permit};

use super::{Privileges, Roster};
use crate::Name;
use crate::error::Result;

/// The zone permit of the builder with this key. A player's zones may also have been granted to
/// their UUID.
pub(crate) fn permit(editor: &Editor, key: &Name, uuid: Option<&Name>) -> Permit {
    editor.zones().permit([key].into_iter().chain(uuid).map(Name::to_string))
}

/// The permit of a player who builds by hand, and so may have no session.
pub fn permit_of_player(editor: &Editor, uuid: &Name, name: &Name) -> Result<Permit> {
    let key = match Roster::identify(editor.world(), uuid)? {
        (key, Some(_)) => key,
        // A player's first click can arrive before their session has registered them.
        (_, None) => Roster::register_player(editor.world(), uuid, name)?,
    };
    Ok(permit(editor, &key, Some(uuid)))
}

/// The permit of the builder with this name or UUID.
pub fn permit_of_builder(editor: &Editor, builder: &Name) -> Result<Permit> {
    let (key, uuid) = Roster::identify(editor.world(), builder)?;
    Ok(permit(editor, &key, uuid.as_ref()))
}

/// What a builder whom the zones have stopped can do about it, if anything.
pub fn way_round_zones(privileges: &Privileges, editor: &Editor) -> Option<&'static str> {
    let may_claim =
        editor.zones().plots().is_some() && privileges.permissions.allows("chunkwright.plot.claim");
    if privileges.may_bypass_zones() {
        Some("`//zone bypass on` lets you edit anywhere")
    } else {
        may_claim.then_some("`/plot auto` claims a plot, and `/plot home` takes you to yours")
    }
}

impl Privileges {
    /// Whether `//zone bypass on` has any effect.
    pub fn may_bypass_zones(&self) -> bool {
        self.permissions.allows("chunkwright.zone.bypass")
    }
}
