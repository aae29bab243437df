//! The operators, functions and constants, by name. All go through `libm`, so platforms agree.

use std::f64::consts;

use super::evaluator::Step::{self, Binary, Unary};
use super::evaluator::{Call, Coordinates};
use super::noise::Noise;

pub(super) const CONSTANTS: [(&str, f64); 4] =
    [("e", consts::E), ("pi", consts::PI), ("true", 1.0), ("false", 0.0)];

/// What a call compiles to.
#[derive(Clone, Copy)]
pub(super) enum Function {
    One(fn(f64) -> f64),
    Two(fn(f64, f64) -> f64),
    /// Folds two or more arguments.
    Many(fn(f64, f64) -> f64),
    Call(Call),
    Random,
    RandomInteger,
    Rotate,
    Swap,
}

pub(super) const FUNCTIONS: [(&str, Function); 37] = [
    ("abs", Function::One(f64::abs)),
    ("acos", Function::One(libm::acos)),
    ("asin", Function::One(libm::asin)),
    ("atan", Function::One(libm::atan)),
    ("atan2", Function::Two(libm::atan2)),
    ("cbrt", Function::One(libm::cbrt)),
    ("ceil", Function::One(f64::ceil)),
    ("closest", Function::Call(Call::Closest(0))),
    ("cos", Function::One(libm::cos)),
    ("cosh", Function::One(libm::cosh)),
    ("exp", Function::One(libm::exp)),
    ("floor", Function::One(f64::floor)),
    ("gclosest", Function::Call(Call::Closest(1))),
    ("gmegabuf", Function::Call(Call::Buffer(1))),
    ("ln", Function::One(libm::log)),
    ("log", Function::One(libm::log)),
    ("log10", Function::One(libm::log10)),
    ("max", Function::Many(f64::max)),
    ("megabuf", Function::Call(Call::Buffer(0))),
    ("min", Function::Many(f64::min)),
    ("perlin", Function::Call(Call::Noise(Noise::Perlin))),
    ("query", Function::Call(Call::Query(Coordinates::OfFormula))),
    ("queryAbs", Function::Call(Call::Query(Coordinates::Absolute))),
    ("queryRel", Function::Call(Call::Query(Coordinates::Relative))),
    ("randint", Function::RandomInteger),
    ("random", Function::Random),
    ("ridgedmulti", Function::Call(Call::Noise(Noise::RidgedMulti))),
    ("rint", Function::One(f64::round_ties_even)),
    ("rotate", Function::Rotate),
    ("round", Function::One(|a| a.floor() + f64::from(a - a.floor() >= 0.5))),
    ("sin", Function::One(libm::sin)),
    ("sinh", Function::One(libm::sinh)),
    ("sqrt", Function::One(f64::sqrt)),
    ("swap", Function::Swap),
    ("tan", Function::One(libm::tan)),
    ("tanh", Function::One(libm::tanh)),
    ("voronoi", Function::Call(Call::Noise(Noise::Voronoi))),
];

impl Function {
    /// Its parameters, as an error shows them.
    pub(super) fn parameters(self) -> &'static str {
        match self {
            Self::One(_) => "a",
            Self::Two(_) => "a, b",
            Self::Many(_) => "a, b, ...",
            Self::Call(Call::Noise(Noise::Perlin)) => {
                "seed, x, y, z, frequency, octaves, persistence"
            }
            Self::Call(Call::Noise(Noise::Voronoi)) => "seed, x, y, z, frequency",
            Self::Call(Call::Noise(Noise::RidgedMulti)) => "seed, x, y, z, frequency, octaves",
            Self::Call(Call::Buffer(_)) => "index[, value]",
            Self::Call(Call::Closest(_)) => "x, y, z, index, count, stride",
            Self::Call(Call::Query(_)) => "x, y, z, type, data",
            Self::Random => "",
            Self::RandomInteger => "max",
            Self::Rotate => "variable, variable, angle",
            Self::Swap => "variable, variable",
        }
    }

    pub(super) fn accepts(self, arguments: usize) -> bool {
        match self {
            Self::Many(_) => arguments >= 2,
            Self::Call(Call::Buffer(_)) => matches!(arguments, 1 | 2),
            _ => arguments == self.parameters().split_whitespace().count(),
        }
    }
}

pub(super) fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// What an operator between two values compiles to.
#[derive(Clone, Copy)]
pub(super) enum Infix {
    Or,
    And,
    Plain(Step),
}

/// An operator between two values, and how tightly it binds.
pub(super) fn infix(symbol: &str) -> Option<(u8, Infix)> {
    let (binding, function): (u8, fn(f64, f64) -> f64) = match symbol {
        "||" => return Some((1, Infix::Or)),
        "&&" => return Some((2, Infix::And)),
        "==" => (3, |a, b| f64::from(a == b)),
        "!=" => (3, |a, b| f64::from(a != b)),
        "~=" => {
            (3, |a, b| f64::from(a == b || (a - b).abs() < 1e-7 * a.abs().max(b.abs()).max(1.0)))
        }
        "<" => (4, |a, b| f64::from(a < b)),
        ">" => (4, |a, b| f64::from(a > b)),
        "<=" => (4, |a, b| f64::from(a <= b)),
        ">=" => (4, |a, b| f64::from(a >= b)),
        "<<" => (5, |a, b| (a as i32).wrapping_shl(b as i32 as u32).into()),
        ">>" => (5, |a, b| (a as i32).wrapping_shr(b as i32 as u32).into()),
        "+" => (6, |a, b| a + b),
        "-" => (6, |a, b| a - b),
        "*" => (7, |a, b| a * b),
        "/" => (7, |a, b| a / b),
        "%" => (7, |a, b| a % b),
        // Most powers in formulas are squares, for which multiplying is many times faster than
        // `pow`.
        "^" | "**" => (8, |a, b| if b == 2.0 { a * a } else { libm::pow(a, b) }),
        _ => return None,
    };
    Some((binding, Infix::Plain(Binary(function))))
}

pub(super) fn prefix(symbol: &str) -> Option<Step> {
    Some(Unary(match symbol {
        "+" => |a| a,
        "-" => |a| -a,
        "!" => |a| 1.0 - f64::from(a > 0.0),
        "~" => |a| (!(a as i32)).into(),
        _ => return None,
    }))
}

/// Makes a condition 1 or 0.
pub(super) const TRUTH: Step = Unary(|a| f64::from(a > 0.0));

/// The factorial of the integer part, or 0 for a negative number. 171! is already infinite.
pub(super) const FACTORIAL: Step =
    Unary(|a| if a <= -1.0 { 0.0 } else { (1..=(a as u8).min(171)).map(f64::from).product() });
