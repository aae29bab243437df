//! Whose zones a builder may edit.

use chunkwright_edit::{Editor, Permit};

use super::{Privileges, Roster};
use crate::Name;
use crate::error::Result;

/// The permit of the builder with this key. A player's zones may have been granted to their UUID.
pub(crate) fn permit(editor: &Editor, key: &Name, uuid: Option<&Name>) -> Permit {
    editor.zones().permit([key].into_iter().chain(uuid).map(Name::to_string))
}

/// The permit of a player who builds by hand, and so may have no session.
pub fn permit_of_player(editor: &Editor, uuid: &Name, name: &Name) -> Result<Permit> {
    let key = match Roster::identify(editor.world(), uuid)? {
        (key, Some(_)) => key,
        // A first click may overtake the making of the player's session.
        (_, None) => Roster::welcome(editor.world(), uuid, name)?,
    };
    Ok(permit(editor, &key, Some(uuid)))
}

impl Privileges {
    /// Whether `//zone bypass on` has any effect.
    pub fn may_bypass_zones(&self) -> bool {
        self.permissions.allows("chunkwright.zone.bypass")
    }
}
