//! The stack machine that runs formulas.

use super::buffer::Buffer;
use super::noise::Noise;
use super::{Environment, Formula, ITERATION_LIMIT, LOOP_LIMIT, NO_ID, RunError};
use crate::{BlockPos, COORDINATE_LIMIT, Seed};

/// One instruction. Every cycle of jumps passes through a [`Step::Iterate`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Push(f64),
    Load(usize),
    /// Assigns the top of the stack to a variable, and leaves it there.
    Store(usize),
    Drop,
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// Turns the point in two variables by the angle on top of the stack, and leaves that there.
    Rotate(usize, usize),
    /// Gives a number from 0 up to 1.
    Random,
    /// Takes that many arguments.
    Call(Call, usize),
    /// Counts an iteration of a loop in a variable, and fails if that is one too many.
    Iterate(usize),
    Jump(usize),
    /// Takes a condition, and jumps if it is false.
    JumpUnless(usize),
    Return,
}

/// A function that takes its arguments as a slice of the stack. Buffers are named by their index.
#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Noise(Noise),
    /// Reads with one argument, and writes with two.
    Buffer(u8),
    Closest(u8),
    /// Gives three values: whether the block matches, its id and its data value.
    Query(Coordinates),
}

/// What the x, y and z of a query mean.
#[derive(Clone, Copy, Debug)]
pub(super) enum Coordinates {
    OfFormula,
    Relative,
    Absolute,
}

/// Runs one [`Formula`] any number of times. Only writing to a buffer allocates.
#[derive(Clone, Debug)]
pub struct Evaluator<'a> {
    formula: &'a Formula,
    seed: Seed,
    variables: Vec<f64>,
    stack: Vec<f64>,
    buffers: [Buffer; 2],
    /// Whether the run that fills the buffers is still to come.
    needs_setup: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(formula: &'a Formula, seed: Seed) -> Self {
        Self {
            formula,
            seed,
            variables: vec![0.0; formula.variables],
            // No step adds more than one value, and an iteration leaves the stack as it found it.
            stack: Vec::with_capacity(formula.steps.len()),
            buffers: Default::default(),
            needs_setup: formula.uses_buffers && formula.inputs > 0,
        }
    }

    /// The formula's value for `inputs`, given in the order of their names. Random draws and
    /// `queryRel` depend on `pos`.
    ///
    /// Runs are independent. Missing inputs and all other variables start at 0, and the buffers
    /// start as one run with all inputs at 0 left them. That lets a formula fill a buffer once, as
    /// it would at its first block in WorldEdit, without depending on the order of the blocks.
    pub fn run(
        &mut self,
        pos: BlockPos,
        inputs: &[f64],
        environment: &mut dyn Environment,
    ) -> Result<f64, RunError> {
        if self.formula.uses_buffers {
            self.prepare_buffers(environment)?;
        }
        self.execute(pos, inputs, environment)
    }

    /// The input variables as the last run left them.
    pub fn inputs(&self) -> &[f64] {
        &self.variables[..self.formula.inputs]
    }

    #[inline(never)]
    fn prepare_buffers(&mut self, environment: &dyn Environment) -> Result<(), RunError> {
        self.buffers.iter_mut().for_each(Buffer::restore);
        if self.needs_setup {
            // A formula need not be valid at 0,0,0, so no other error counts.
            let result = self.execute(BlockPos::default(), &[], &mut || environment.is_cancelled());
            if result == Err(RunError::Cancelled) {
                return Err(RunError::Cancelled);
            }
            self.buffers.iter_mut().for_each(Buffer::save);
            self.needs_setup = false;
        }
        Ok(())
    }

    fn execute(
        &mut self,
        pos: BlockPos,
        inputs: &[f64],
        environment: &mut dyn Environment,
    ) -> Result<f64, RunError> {
        let Self { formula, seed, variables, stack, buffers, .. } = self;
        variables.fill(0.0);
        variables[..formula.inputs]
            .iter_mut()
            .zip(inputs)
            .for_each(|(variable, &input)| *variable = input);
        stack.clear();
        let mut run = Run { pos, buffers, environment, iterations: 0 };

        // The top of the stack is kept in a local variable.
        let (mut top, mut next, mut draws) = (0.0, 0, 0);
        let pop = |stack: &mut Vec<f64>| stack.pop().unwrap_or_default();
        while let Some(&step) = formula.steps.get(next) {
            next += 1;
            if let Step::Push(_) | Step::Load(_) | Step::Random = step {
                stack.push(top);
            }
            match step {
                Step::Push(value) => top = value,
                Step::Load(variable) => top = variables[variable],
                Step::Store(variable) => variables[variable] = top,
                Step::Drop => top = pop(stack),
                Step::Unary(function) => top = function(top),
                Step::Binary(function) => top = function(pop(stack), top),
                Step::Rotate(a, b) => {
                    let ((sin, cos), x, y) = (libm::sincos(top), variables[a], variables[b]);
                    (variables[a], variables[b]) = (x * cos - y * sin, x * sin + y * cos);
                }
                Step::Random => {
                    draws += 1;
                    top = f64::from(seed.derive(draws).at(pos)) / (f64::from(u32::MAX) + 1.0);
                }
                Step::Call(call, arguments) => {
                    stack.push(top);
                    top = run.call(call, arguments, stack)?;
                }
                Step::Iterate(counter) => {
                    variables[counter] += 1.0;
                    if variables[counter] > f64::from(LOOP_LIMIT) {
                        return Err(RunError::LongLoop);
                    }
                    run.count(1)?;
                }
                Step::Jump(target) => next = target,
                Step::JumpUnless(target) => {
                    next = if top > 0.0 { next } else { target };
                    top = pop(stack);
                }
                Step::Return => break,
            }
        }
        Ok(top)
    }
}

/// The state of one run that only loops and calls need.
struct Run<'a> {
    pos: BlockPos,
    buffers: &'a mut [Buffer; 2],
    environment: &'a mut dyn Environment,
    iterations: u32,
}

impl Run<'_> {
    fn count(&mut self, iterations: u32) -> Result<(), RunError> {
        self.iterations = self.iterations.saturating_add(iterations);
        match self.iterations {
            ..=ITERATION_LIMIT if self.environment.is_cancelled() => Err(RunError::Cancelled),
            ..=ITERATION_LIMIT => Ok(()),
            _ => Err(RunError::TooManyIterations),
        }
    }

    /// Takes the arguments off the stack, and returns the new top.
    #[inline(never)]
    fn call(&mut self, call: Call, count: usize, stack: &mut Vec<f64>) -> Result<f64, RunError> {
        let first = stack.len() - count;
        let argument = |index: usize| stack[first + index];
        let value = match call {
            Call::Noise(noise) => noise.sample(&stack[first..]),
            Call::Buffer(buffer) if count == 1 => {
                self.buffers[usize::from(buffer)].get(argument(0))
            }
            Call::Buffer(buffer) => {
                self.buffers[usize::from(buffer)].set(argument(0), argument(1))?;
                argument(1)
            }
            Call::Closest(buffer) => {
                let [x, y, z, index, points, stride] = std::array::from_fn(argument);
                self.count(points as u32)?;
                self.buffers[usize::from(buffer)].closest([x, y, z], index, points as u32, stride)
            }
            Call::Query(coordinates) => {
                let [x, y, z, wanted_id, wanted_data] = std::array::from_fn(argument);
                let [id, data] = self.query(coordinates, [x, y, z]);
                let matches = |wanted: f64, found: f64| wanted == -1.0 || wanted == found;
                stack.truncate(first);
                stack.extend([f64::from(matches(wanted_id, id) && matches(wanted_data, data)), id]);
                return Ok(data);
            }
        };
        stack.truncate(first);
        Ok(value)
    }

    fn query(&mut self, coordinates: Coordinates, point: [f64; 3]) -> [f64; 2] {
        let is_near = |it: f64| it.abs() <= f64::from(2 * COORDINATE_LIMIT);
        let containing = || point.into_iter().all(is_near).then(|| BlockPos::containing(point));
        let pos = match coordinates {
            Coordinates::OfFormula => self.environment.frame().block(point),
            Coordinates::Relative => containing().map(|offset| self.pos + offset),
            Coordinates::Absolute => containing(),
        };
        pos.map_or(NO_ID, |pos| self.environment.block(pos))
    }
}
