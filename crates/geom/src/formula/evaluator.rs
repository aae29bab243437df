//! The stack machine that runs formulas.

use super::Formula;
use super::noise::Noise;
use crate::{BlockPos, Seed};

/// One instruction. Jumps only go forward.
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
    Noise(Noise, usize),
    Jump(usize),
    /// Takes a condition, and jumps if it is false.
    JumpUnless(usize),
    Return,
}

/// Runs one [`Formula`] any number of times, without allocating.
#[derive(Clone, Debug)]
pub struct Evaluator<'a> {
    formula: &'a Formula,
    seed: Seed,
    variables: Vec<f64>,
    stack: Vec<f64>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(formula: &'a Formula, seed: Seed) -> Self {
        // No step runs twice or adds more than one value.
        let stack = Vec::with_capacity(formula.steps.len());
        Self { formula, seed, variables: vec![0.0; formula.variables], stack }
    }

    /// The formula's value for `inputs`, given in the order of their names. Missing inputs and all
    /// other variables start at 0, so runs are independent. Random draws depend on `pos`.
    pub fn run(&mut self, pos: BlockPos, inputs: &[f64]) -> f64 {
        let Self { formula, seed, variables, stack } = self;
        variables.fill(0.0);
        variables[..formula.inputs]
            .iter_mut()
            .zip(inputs)
            .for_each(|(variable, &input)| *variable = input);
        stack.clear();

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
                Step::Noise(noise, arguments) => {
                    stack.push(top);
                    let first = stack.len() - arguments;
                    top = noise.sample(&stack[first..]);
                    stack.truncate(first);
                }
                Step::Jump(target) => next = target,
                Step::JumpUnless(target) => {
                    next = if top > 0.0 { next } else { target };
                    top = pop(stack);
                }
                Step::Return => break,
            }
        }
        top
    }

    /// The input variables as the last run left them.
    pub fn inputs(&self) -> &[f64] {
        &self.variables[..self.formula.inputs]
    }
}
