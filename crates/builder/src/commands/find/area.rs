//! Where a search looks: in the selection, the dimension or the whole world.

use std::fmt::Display;

use chunkwright_upkeep::find::{Scope, Search};

use crate::commands::shared::chosen;
use crate::context::Context;
use crate::language::args::{Args, Signature, switch};
use crate::{Name, Reply};

/// What a command searches.
pub(in crate::commands) struct Area {
    pub(super) scope: Scope,
    /// The selection's name, if that is the scope.
    selection: Option<Name>,
}

/// The selection, or with none the builder's dimension, or with `--everywhere` all dimensions.
pub(in crate::commands) fn area() -> Args<Area> {
    let everywhere = switch("--everywhere", "Search all dimensions, whatever is selected");
    (everywhere, chosen()).into_args().then(|cx, (everywhere, chosen)| {
        let (dimension, selections) = (cx.session.place.dimension.clone(), &cx.session.selections);
        let is_unset = chosen.name == selections.current && selections.get(&chosen.name).is_err();
        let (scope, selection) = if everywhere {
            (Scope::Everywhere { first: dimension, players: false }, None)
        } else if is_unset {
            (Scope::Dimension(dimension), None)
        } else {
            (Scope::Selection(dimension, chosen.selection(cx)?), Some(chosen.name))
        };
        Ok(Area { scope, selection })
    })
}

impl Area {
    /// A search that lists what is nearest to the builder first.
    pub(in crate::commands) fn search<'a>(&self, cx: &Context<'a>) -> Search<'a> {
        let mut search = Search::new(cx.editor.world(), self.scope.clone(), cx.progress);
        search.origin = cx.session.place.position;
        search
    }

    /// A reply whose sentence starts with `result`, and ends with where it was found.
    pub(in crate::commands) fn reply(&self, result: impl Display) -> Reply {
        let (scope, place) = match (&self.scope, &self.selection) {
            (_, Some(name)) => ("selection", format!("the selection {name}")),
            (Scope::Dimension(id), _) => ("dimension", id.to_string()),
            _ => ("everywhere", "the whole world".to_owned()),
        };
        let reply = Reply::new(format!("{result} in {place}.")).with("scope", scope);
        match &self.scope {
            Scope::Dimension(id) | Scope::Selection(id, _) => reply.with("dimension", id),
            Scope::Everywhere { .. } => reply,
        }
    }
}
