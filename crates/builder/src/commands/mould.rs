//! Commands that make a selection out of others.

use std::sync::Arc;

use chunkwright_edit::{Filtered, Mask, Selection};
use chunkwright_geom::{Mould, Shape};

use super::shared::shell;
use crate::context::Context;
use crate::error::CommandError;
use crate::language::args::{Args, flag, located, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::selections::Draft;
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    Group { title: "Moulds", commands: vec![filter(), union()] }
}

fn filter() -> Command {
    let source = located(required("source", finished(), "The selection to choose from"));
    let only = flag("--only", "mask", kind::mask(), "Keep only the blocks that match");
    let except = flag("--except", "mask", kind::mask(), "Leave out the blocks that match");
    let inside = flag("--inside", "selection", finished(), "Keep only the blocks in it");
    let outside = flag("--outside", "selection", finished(), "Leave out the blocks in it");
    Command::named("//mould|//mold filter", "selection.mould")
        .in_sandbox()
        .summary("Makes a mould of the blocks of a selection that pass every test given.")
        .example(&["//mould filter rock default --only stone", "//set tuff --sel rock"])
        .runs(
            (new_name(), source, only, except, inside, outside, shell()),
            |cx, (name, (source, words), only, except, inside, outside, shell)| {
                let (source, mut mould) = (shell.of(source)?, Mould::new());
                let mut warnings = Vec::new();
                let masks =
                    Vec::from_iter(only.into_iter().chain(except.map(|it| Mask::Not(it.into()))));
                if masks.is_empty() {
                    mould.unite(&*source).map_err(|error| CommandError::from(error).at(words))?;
                } else {
                    Filtered { mould, warnings, .. } = cx.filter(&source, &Mask::AllOf(masks))?;
                }
                inside.iter().for_each(|shape| mould.intersect(&**shape));
                outside.iter().for_each(|shape| mould.subtract(&**shape));
                Ok(Reply { warnings, ..keep(cx, name, mould) })
            },
        )
}

fn union() -> Command {
    let parts = located(required("selections", kind::repeated(finished()), "One or more names"));
    Command::named("//mould|//mold union", "selection.mould")
        .summary("Makes a mould of the blocks of several selections.")
        .example(&["//ellipsoid 6 --sel dome", "//mould union hall default dome"])
        .runs((new_name(), parts, shell()), |cx, (name, (parts, words), shell)| {
            let mut mould = Mould::new();
            for part in parts {
                let united = mould.unite(&*shell.of(part)?);
                united.map_err(|error| CommandError::from(error).at(words.clone()))?;
            }
            Ok(keep(cx, name, mould))
        })
}

fn keep(cx: &mut Context<'_>, name: Name, mould: Mould) -> Reply {
    let count = Some(mould.count());
    let message = cx.session.selections.put(name, Draft::Mould(Arc::new(mould)));
    Reply { count, ..Reply::new(message) }
}

fn new_name() -> Args<Name> {
    required("new", kind::selection_name(), "The mould's name")
}

/// The name of a finished selection.
fn finished() -> Kind<Selection> {
    Kind::late(Hint::Selection, |words| {
        let name: Name = words.next().text.parse()?;
        Ok(Box::new(move |cx| cx.session.selections.finished(&name)))
    })
}
