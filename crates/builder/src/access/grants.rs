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

impl Privileges {
    /// Whether `//zone bypass on` has any effect.
    pub fn may_bypass_zones(&self) -> bool {
        self.permissions.allows("chunkwright.zone.bypass")
    }
}
