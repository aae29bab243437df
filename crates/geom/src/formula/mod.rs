//! WorldEdit's expression language. Its loops are bounded, so every formula terminates.
//!
//! ```
//! use chunkwright_geom::formula::Formula;
//! use chunkwright_geom::{BlockPos, Seed};
//!
//! let formula = Formula::parse("y -= 1; x^2 + y^2 < 4", &["x", "y"])?;
//! let mut evaluator = formula.evaluator(Seed(0));
//! assert_eq!(evaluator.run(BlockPos::new(1, 2, 0), &[1.0, 2.0], &mut || false), Ok(1.0));
//! assert_eq!(evaluator.inputs(), [1.0, 1.0]);
//! # Ok::<(), chunkwright_geom::formula::FormulaError>(())
//! ```
//!
//! Precedence is Java's, with `^` as the power: it binds more loosely than a sign and groups from
//! the left, so `-2^2` is 4 and `2^3^2` is 64. Anything above zero is true. Names keep their case,
//! since formulas use `r` beside `R`.

mod buffer;
mod environment;
mod error;
mod evaluator;
mod frame;
mod library;
mod noise;
mod parser;
mod sources;
mod tokens;

pub use self::environment::{Environment, NO_ID};
pub use self::error::{
    BUFFER_SIZE, FormulaError, ITERATION_LIMIT, LOOP_LIMIT, NESTING_LIMIT, Problem, RunError,
};
pub use self::evaluator::Evaluator;
use self::evaluator::{Call, Step};
pub use self::frame::Frame;
pub use self::sources::Sources;
use crate::Seed;

/// A parsed formula. Threads share it, and each runs it through an [`Evaluator`] of its own.
#[derive(Clone, Debug)]
pub struct Formula {
    steps: Vec<Step>,
    /// The inputs are the first of the variables.
    inputs: usize,
    variables: usize,
    uses_buffers: bool,
    /// The seed of every evaluator, if it is fixed.
    seed: Option<Seed>,
}

impl Formula {
    /// Parses `text`, in which `inputs` are the variables that have a value from the start.
    pub fn parse(text: &str, inputs: &[&str]) -> Result<Self, FormulaError> {
        parser::parse(text, inputs)
    }

    /// Allocates the memory for running it. `seed` fixes `random` and `randint`.
    pub fn evaluator(&self, seed: Seed) -> Evaluator<'_> {
        Evaluator::new(self, self.seed.unwrap_or(seed))
    }

    /// Makes all its evaluators draw the same random numbers, whatever seed they are given. `seed`
    /// is called only if the formula draws any.
    #[must_use]
    pub fn with_fixed_seed(self, seed: impl FnOnce() -> Seed) -> Self {
        let is_random = self.steps.iter().any(|step| matches!(step, Step::Random));
        Self { seed: is_random.then(seed), ..self }
    }

    /// Whether it has a block query.
    pub fn reads_blocks(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Call(Call::Query(_), _)))
    }

    /// Whether it reads or assigns the input with that index. One that it does not use need not be
    /// looked up.
    pub fn uses(&self, input: usize) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(*step, Step::Load(used) | Step::Store(used) if used == input))
    }
}

/// Every function with its parameters, such as `atan2(a, b)`.
pub fn functions() -> impl Iterator<Item = String> {
    library::FUNCTIONS.iter().map(|(name, function)| format!("{name}({})", function.parameters()))
}
