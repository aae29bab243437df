//! Running a formula without branches at all blocks of a section at once.
//!
//! A value is held once for each combination of the coordinates that it depends on. So `sin(x)` is
//! worked out 16 times, and not 4,096.

use std::rc::Rc;

use super::evaluator::Step;
use super::{Formula, Frame};
use crate::{BlockPos, SectionPos};

/// A longer formula could hold too many values at once.
const MAX_STEPS: usize = 1024;

/// The block that a formula leads to from each cell of a section.
#[derive(Debug)]
pub struct Sources([Field<Option<i32>>; 3]);

/// A value for each cell of a section.
#[derive(Clone, Debug)]
struct Field<T> {
    /// The bits of a cell's index that the value depends on.
    bits: usize,
    /// How far apart the values lie along x, z and y: 0 where they do not depend on that.
    strides: [usize; 3],
    values: Rc<[T]>,
}

impl Formula {
    /// Runs it on the x, y and z that each block of a section has in `from`, and finds the blocks
    /// in `to` at the x, y and z that it leaves. Gives `None` if it must be run block by block.
    pub fn sources(&self, section: SectionPos, [from, to]: [Frame; 2]) -> Option<Sources> {
        if self.inputs < 3 || self.steps.len() > MAX_STEPS {
            return None;
        }
        let mut variables = vec![Field::from_fn(0, |_| 0.0); self.variables];
        for (axis, bits) in [0x00f, 0xf00, 0x0f0].into_iter().enumerate() {
            variables[axis] = Field::from_fn(bits, |cell| from.point(section.block(cell))[axis]);
        }
        let mut stack = Vec::new();
        for step in &self.steps {
            let value = match *step {
                Step::Push(value) => Field::from_fn(0, |_| value),
                Step::Load(variable) => variables[variable].clone(),
                Step::Store(variable) => {
                    variables[variable].clone_from(stack.last()?);
                    continue;
                }
                Step::Drop => {
                    stack.pop();
                    continue;
                }
                Step::Unary(function) => stack.pop()?.map(function),
                Step::Binary(function) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    left.zip(&right, function)
                }
                Step::Rotate(a, b) => {
                    let (turn, [x, y]) =
                        (stack.last()?.map(libm::sincos), [a, b].map(|it| &variables[it]));
                    let points = x.zip(y, |x, y| (x, y));
                    variables[a] = points.zip(&turn, |(x, y), (sin, cos)| x * cos - y * sin);
                    variables[b] = points.zip(&turn, |(x, y), (sin, cos)| x * sin + y * cos);
                    continue;
                }
                Step::Return => break,
                Step::Random
                | Step::Call(..)
                | Step::Iterate(_)
                | Step::Jump(_)
                | Step::JumpUnless(_) => {
                    return None;
                }
            };
            stack.push(value);
        }
        let along = |axis: usize| {
            variables[axis].map(|value| {
                let point = std::array::from_fn(|it| if it == axis { value } else { 0.0 });
                Some(to.block(point)?.to_array()[axis])
            })
        };
        Some(Sources([0, 1, 2].map(along)))
    }
}

impl Sources {
    /// `None` where the formula leaves NaN or an infinite number.
    #[inline]
    pub fn get(&self, cell: usize) -> Option<BlockPos> {
        let [x, y, z] = &self.0;
        Some(BlockPos::new(x.get(cell)?, y.get(cell)?, z.get(cell)?))
    }
}

impl<T: Copy> Field<T> {
    fn from_fn(bits: usize, value_at: impl Fn(usize) -> T) -> Self {
        let (mut values, mut cell) = (Vec::with_capacity(1 << bits.count_ones()), 0_usize);
        // This steps through the indices that have only those bits.
        for _ in 0..1 << bits.count_ones() {
            values.push(value_at(cell));
            cell = cell.wrapping_sub(bits) & bits;
        }
        let stride = |digit: usize| (bits >> digit & 1) << (bits & ((1 << digit) - 1)).count_ones();
        Self { bits, strides: [0, 4, 8].map(stride), values: values.into() }
    }

    #[inline]
    fn get(&self, cell: usize) -> T {
        let [x, z, y] = self.strides;
        self.values[(cell & 15) * x + (cell >> 4 & 15) * z + (cell >> 8) * y]
    }

    fn map<U: Copy>(&self, function: impl Fn(T) -> U) -> Field<U> {
        Field::from_fn(self.bits, |cell| function(self.get(cell)))
    }

    fn zip<U: Copy, V: Copy>(&self, other: &Field<U>, function: impl Fn(T, U) -> V) -> Field<V> {
        Field::from_fn(self.bits | other.bits, |cell| function(self.get(cell), other.get(cell)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bounds, SECTION_VOLUME, Seed};

    #[test]
    fn a_whole_section_agrees_with_running_each_block() {
        let section = SectionPos::new(-2, 3, 1);
        let unit = Frame::unit(Bounds::new([-40, 0, 5].into(), [9, 70, 44].into()));
        for text in [
            "y -= 0.1 * sin(x * 5)",
            "swap(x, z); y++",
            "a = x * y; rotate(x, z, y); y = a + z; return 1; x = 0",
            "x = ln(x); z = max(x, y, 1 / z)",
        ] {
            let formula = Formula::parse(text, &["x", "y", "z"]).unwrap();
            for frames in [[unit; 2], [Frame::RAW, unit]] {
                let sources = formula.sources(section, frames).expect(text);
                let mut evaluator = formula.evaluator(Seed(0));
                for (cell, pos) in (0..SECTION_VOLUME).map(|cell| (cell, section.block(cell))) {
                    evaluator.run(pos, &frames[0].point(pos), &mut || false).unwrap();
                    let expected = frames[1].block(evaluator.inputs().try_into().unwrap());
                    assert_eq!(sources.get(cell), expected, "{text} at {pos}");
                }
            }
        }
    }
}
