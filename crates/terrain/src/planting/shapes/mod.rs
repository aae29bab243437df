//! The shape of each kind of tree. None reaches further than 10 blocks from its trunk.

pub(super) mod broadleaf;
pub(super) mod conifer;
pub(super) mod fungus;
pub(super) mod tropical;
