//! Arguments that commands of several groups take.

use std::ops::Range;

use chunkwright_clip::Placement;
use chunkwright_edit::{Changer, Selection};
use chunkwright_geom::{BlockPos, Bounds, COORDINATE_LIMIT, Shell};

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, flag, located, optional, required, switch};
use crate::language::{kind, lengths};
use crate::{Name, Reply, Row};

/// The finished selection that a command acts on, or its shell.
pub(super) fn selection() -> Args<Selection> {
    chosen().then(|cx, chosen| chosen.selection(cx))
}

/// A selection or its shell, for a command that needs its name too, or may do without it.
pub(super) struct Chosen {
    pub name: Name,
    words: Range<usize>,
    layers: ShellFlags,
}

pub(super) fn chosen() -> Args<Chosen> {
    let args = (located(selection_name()), shell()).into_args();
    args.then(|_, ((name, words), layers)| Ok(Chosen { name, words, layers }))
}

impl Chosen {
    pub(super) fn selection(&self, cx: &Context<'_>) -> Result<Selection> {
        let whole = cx.session.selections.finished(&self.name);
        self.layers.of(whole.map_err(|error| error.at(self.words.clone()))?)
    }
}

/// What a command measures.
pub(super) enum Subject {
    Selection(Selection),
    /// The clip with its rotation applied, at the place where it was copied.
    Clip(Placement),
}

pub(super) fn subject() -> Args<Subject> {
    let of_clip = switch("-c", "Look at the clip, not the selection");
    (of_clip, clip_name(), chosen()).into_args().then(|cx, (of_clip, name, chosen)| {
        if !of_clip && name == Name::current_clip() {
            return chosen.selection(cx).map(Subject::Selection);
        }
        let (clip, pose) = cx.clip(&name)?;
        Ok(Subject::Clip(Placement::new(clip.clone(), pose.transform, clip.origin())))
    })
}

/// `--padding` and `--margin`.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShellFlags(Option<u32>, Option<u32>);

pub(super) fn shell() -> Args<ShellFlags> {
    let layers = |name, about| flag(name, "n", lengths::thickness(), about);
    let padding = layers("--padding", "Only the selected blocks this near the border");
    let margin = layers("--margin", "Only the unselected blocks this near the border");
    (padding, margin).into_args().then(|_, (padding, margin)| Ok(ShellFlags(padding, margin)))
}

impl ShellFlags {
    /// Whether either flag was given.
    pub(super) fn are_given(self) -> bool {
        self.0.or(self.1).is_some()
    }

    /// The shell that the flags describe, or the whole selection if neither was given.
    pub(super) fn of(self, selection: Selection) -> Result<Selection> {
        if !self.are_given() {
            return Ok(selection);
        }
        let [padding, margin] = [self.0, self.1].map(Option::unwrap_or_default);
        Ok(Selection::new(Shell::new(selection.shape(), padding, margin)?))
    }
}

/// The name of the selection that a wand changes.
pub(super) fn selection_name() -> Args<Name> {
    flag("--sel", "name", kind::selection_name(), "Act on this selection, not the current one")
        .then(|cx, name| Ok(name.unwrap_or_else(|| cx.session.selections.current.clone())))
}

/// The block that a wand is used on.
pub(super) fn this_block() -> Args<BlockPos> {
    optional("position", kind::position(), "The block; if left out, the one that you stand in")
        .then(|cx, position| Ok(position.unwrap_or(cx.session.place.position)))
}

/// Where a command builds: the builder's block, or pos1 after `/toggleplace`.
pub(super) fn placement() -> Args<BlockPos> {
    let no_words: Args<()> = ().into_args();
    no_words.then(|cx, ()| cx.session.placement())
}

/// What a command places.
pub(super) fn changer() -> Args<Changer> {
    required("changer", kind::changer(), "What to place")
}

/// The box around a selection, which must hold a block.
pub(super) fn box_of(selection: &Selection) -> Result<Bounds> {
    selection.bounds().ok_or_else(|| CommandError::new("the selection holds no blocks"))
}

/// The box around every position of the builder's dimension.
pub(super) fn whole_dimension(cx: &Context<'_>) -> Result<Bounds> {
    let (height, edge) = (cx.height()?, COORDINATE_LIMIT);
    let min = BlockPos::new(-edge, height.min_y, -edge);
    Ok(Bounds::new(min, BlockPos::new(edge, height.max_y, edge)))
}

/// `-p`: which page of a list to show, if not all of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Page(Option<usize>);

pub(super) fn page() -> Args<Page> {
    flag("-p", "page", kind::number(1..=1_000_000), "Show only that page of 10 lines")
        .then(|_, page| Ok(Page(page)))
}

impl Page {
    const LINES: usize = 10;

    /// This page if one was given, or else that one.
    pub(super) fn or(self, page: Option<usize>) -> Self {
        Self(self.0.or(page))
    }

    /// Makes a reply a listing. Its message gets this page of the rows, and its JSON all of them.
    pub(super) fn list(self, reply: Reply, rows: impl IntoIterator<Item = Row>) -> Result<Reply> {
        let Self(Some(page)) = self else { return Ok(reply.listing(rows)) };
        let rows = Vec::from_iter(rows);
        let pages = rows.len().div_ceil(Self::LINES).max(1);
        if page > pages {
            let message = format!("there is no page {page}; the list has {pages}");
            return Err(CommandError::new(message));
        }
        let reply = reply.listing_part(rows, (page - 1) * Self::LINES..page * Self::LINES);
        Ok(reply.line(format!("Page {page} of {pages}.")).with("page", page).with("pages", pages))
    }
}

/// The name of the clip that a command uses.
pub(super) fn clip_name() -> Args<Name> {
    flag("--clip", "name", kind::name(), "Use this clip, not the current one")
        .then(|_, name| Ok(name.unwrap_or_else(Name::current_clip)))
}

/// The player whom a server's command is about.
pub fn player() -> Args<String> {
    required("player", kind::player(), "A name or UUID")
}
