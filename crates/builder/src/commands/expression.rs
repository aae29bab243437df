//! Commands that take an expression.

use chunkwright_edit::{Mask, Numbered};
use chunkwright_geom::formula::{Formula, Frame};
use chunkwright_geom::{BlockPos, Bounds};

use super::shared::{changer, selection};
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, required, switch};
use crate::language::biomes::biome;
use crate::language::formula::{COORDINATES, formula};
use crate::language::{Command, Group};
use crate::{Name, Reply};

pub(super) fn group() -> Group {
    Group {
        title: "Expressions",
        commands: vec![generate(), generate_biome(), deform(), calculate()],
    }
}

fn generate() -> Command {
    let about = "In x, y and z, which run from -1 to 1. It may set the block's `type` and `data`";
    let expression = required("expression", formula(Numbered::INPUTS), about);
    Command::named("//generate|//gen|//g", "generation.shape")
        .summary("Sets the selected blocks at which an expression is above 0.")
        .edits()
        .example(&["//generate -h glass x^2 + y^2 + z^2 < 1"])
        .runs(
            (changer(), expression, hollow(), scale(), selection()),
            |cx, (base, formula, hollow, scale, selection)| {
                let frame = scale.frame(selection.bounds(), || cx.session.placement())?;
                // The shape and the choice of blocks must see the same random numbers.
                let formula = formula.with_fixed_seed(|| cx.session.draw_seed());
                let mask = shape(&formula, frame, hollow);
                cx.change(&selection, &mask, &Numbered { base, formula, frame }.into_changer())
            },
        )
}

fn generate_biome() -> Command {
    let biome = required("biome", biome(), "The new biome");
    let expression =
        required("expression", formula(COORDINATES), "In x, y and z, which run from -1 to 1");
    Command::named("//generatebiome|//genbiome|//gb", "generation.shape.biome")
        .summary("Sets the biome of the selected blocks at which an expression is above 0.")
        .edits()
        .example(&["//generatebiome desert x^2 + z^2 < 1"])
        .runs(
            (biome, expression, hollow(), scale(), selection()),
            |cx, (biome, formula, hollow, scale, selection)| {
                let frame = scale.frame(selection.bounds(), || cx.session.placement())?;
                let mask =
                    shape(&formula.with_fixed_seed(|| cx.session.draw_seed()), frame, hollow);
                let outcome =
                    cx.outcome_of(|edit| Ok(edit.set_biome(&selection, &mask, biome)?))?;
                Ok(Reply::of_biomes(outcome))
            },
        )
}

fn hollow() -> Args<bool> {
    switch("-h", "Only the blocks that have a neighbour outside the shape")
}

/// The blocks at which a formula is above 0, or only their outermost layer.
fn shape(formula: &Formula, frame: Frame, hollow: bool) -> Mask {
    let inside = Mask::Formula(formula.clone(), frame);
    if !hollow {
        return inside;
    }
    let outside = Mask::Not(inside.clone().into());
    Mask::AllOf(vec![inside, Mask::Beside(outside.into())])
}

fn deform() -> Command {
    let expression =
        required("expression", formula(COORDINATES), "In x, y and z, which run from -1 to 1");
    let from_clip = switch("-l", "Take the blocks from the current clip, not the world");
    Command::named("//deform", "region.deform")
        .summary("Gives each selected block the one at the x, y and z that an expression leaves.")
        .edits()
        .example(&["//deform y -= 0.2 * sin(x * 5)"])
        .runs(
            (expression, from_clip, scale(), selection()),
            |cx, (formula, from_clip, scale, selection)| {
                let frame = scale.frame(selection.bounds(), || cx.session.placement())?;
                if !from_clip {
                    return cx.edit(|edit| Ok(edit.deform(&selection, &formula, frame)?));
                }
                let (clip, _) = cx.clip(&Name::current_clip())?;
                let frames = [frame, scale.frame(clip.bounds(), || Ok(clip.origin()))?];
                cx.edit(|edit| Ok(edit.deform_from_clip(&selection, &formula, frames, &clip)?))
            },
        )
}

fn calculate() -> Command {
    Command::named("//calculate|//calc|//eval|//evaluate|//solve", "calc")
        .summary("Gives the value of an expression.")
        .example(&["//calculate 2 * pi * 12"])
        .runs(required("expression", formula(&[]), "Without x, y or z"), |cx, formula| {
            let seed = cx.session.draw_seed();
            let mut is_cancelled = || cx.progress.check().is_err();
            let value = formula.evaluator(seed).run(BlockPos::default(), &[], &mut is_cancelled)?;
            // Adding 0 turns -0 into 0.
            let value = value + 0.0;
            // JSON has no infinity and no NaN, so those become `null`.
            Ok(Reply { value: Some(value.into()), ..Reply::new(format!("= {value}")) })
        })
}

/// The coordinates that an expression has.
#[derive(Clone, Copy)]
enum Scale {
    Unit,
    Raw,
    FromOrigin,
    FromCentre,
}

fn scale() -> Args<Scale> {
    let raw = switch("-r", "Use the world's coordinates");
    let offset = switch("-o", "Count in blocks from where you stand");
    let centred = switch("-c", "Count in blocks from the selection's centre");
    (raw, offset, centred).into_args().then(|_, flags| match flags {
        (false, false, false) => Ok(Scale::Unit),
        (true, false, false) => Ok(Scale::Raw),
        (false, true, false) => Ok(Scale::FromOrigin),
        (false, false, true) => Ok(Scale::FromCentre),
        _ => Err(CommandError::new("give only one of `-r`, `-o` and `-c`")),
    })
}

impl Scale {
    /// For a selection or a clip with these bounds.
    fn frame(self, bounds: Option<Bounds>, origin: impl Fn() -> Result<BlockPos>) -> Result<Frame> {
        Ok(match self {
            Self::Unit => bounds.map_or(Frame::RAW, Frame::unit),
            Self::Raw => Frame::RAW,
            Self::FromOrigin => Frame::around(origin()?),
            Self::FromCentre => bounds.map_or(Frame::RAW, Frame::centred),
        })
    }
}
