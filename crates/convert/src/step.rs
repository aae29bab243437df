//! One change of format, and the tables of moved tags that most changes are.

use crate::losses::{Loss, Losses};
use crate::tree::{self, nth};
use chunkwright_blocks::bare;
use chunkwright_nbt::{Compound, Kind, List, Value};

/// A change of format, which can be applied in either direction.
#[derive(Debug)]
pub(crate) struct Step {
    /// The first DataVersion with the new form.
    pub(crate) since: i32,
    pub(crate) subject: Subject,
    /// The ids that it concerns; all, if there are none.
    only: &'static [&'static str],
    change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    BlockEntity,
    Entity,
    Item,
    /// The `components` of an item or block entity.
    Components,
    /// A text component.
    Text,
    BlockState,
}

impl Subject {
    /// Its bit in a set of subjects.
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Debug)]
enum Change {
    Moves(&'static [Move]),
    Code(fn(&mut Compound, &mut StepContext<'_>)),
    Recode(fn(&mut Value, &mut StepContext<'_>)),
}

impl Step {
    pub(crate) const fn moves(since: i32, subject: Subject, moves: &'static [Move]) -> Self {
        Self { since, subject, only: &[], change: Change::Moves(moves) }
    }

    pub(crate) const fn code(
        since: i32,
        subject: Subject,
        code: fn(&mut Compound, &mut StepContext<'_>),
    ) -> Self {
        Self { since, subject, only: &[], change: Change::Code(code) }
    }

    pub(crate) const fn text(since: i32, code: fn(&mut Value, &mut StepContext<'_>)) -> Self {
        Self { since, subject: Subject::Text, only: &[], change: Change::Recode(code) }
    }

    pub(crate) const fn only(self, only: &'static [&'static str]) -> Self {
        Self { only, ..self }
    }

    pub(crate) fn apply_step(&self, value: &mut Value, context: &mut StepContext<'_>) {
        match (&self.change, value) {
            (Change::Recode(code), value) => code(value, context),
            (_, Value::Compound(data))
                if !self.only.is_empty() && !self.only.contains(&tree::id(data)) => {}
            (Change::Moves(moves), Value::Compound(data)) => drop(context.apply(moves, data)),
            (Change::Code(code), Value::Compound(data)) => code(data, context),
            _ => {}
        }
    }
}

/// A tag's old and new place, and how its value changed.
///
/// A place is a path. An old place of several paths, separated by spaces, is the list of their
/// values. An empty place means that the tag did not exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move(pub(crate) &'static str, pub(crate) &'static str, pub(crate) Form);

/// How a value changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Same,
    /// Temporary state. Dropping it is not counted as a loss.
    Transient,
    /// A number, of an old and a new kind.
    Number(Kind, Kind),
    /// A number of this kind became a name: the prefix, followed by the entry at that index.
    Named(Kind, &'static str, &'static [&'static str]),
    /// A compound, or each of a list, in which tags moved.
    Within(&'static [Move]),
    /// Gives `None` for a value that has no other form.
    Code(fn(Value, &mut StepContext<'_>) -> Option<Value>),
}

/// The direction in which a step is applied, and what it has lost.
pub(crate) struct StepContext<'a> {
    pub(crate) forward: bool,
    pub(crate) losses: &'a mut Losses,
}

impl StepContext<'_> {
    /// Makes the moves, or takes them back in reverse order. False if a tag was lost.
    pub(crate) fn apply(&mut self, moves: &[Move], data: &mut Compound) -> bool {
        let mut whole = true;
        for index in 0..moves.len() {
            let index = if self.forward { index } else { moves.len() - 1 - index };
            whole &= self.shift(moves[index], data);
        }
        whole
    }

    /// Orders an old and a new value as source and target, for this direction.
    pub(crate) fn order<T>(&self, old: T, new: T) -> (T, T) {
        if self.forward { (old, new) } else { (new, old) }
    }

    pub(crate) fn lose(&mut self, tag: &str) {
        self.losses.add(Loss::Tag, tag);
    }

    fn shift(&mut self, Move(old, new, form): Move, data: &mut Compound) -> bool {
        let (from, to) = self.order(old, new);
        let value = if from.contains(' ') {
            let parts = from.split(' ').map(|path| tree::take(data, path));
            parts.collect::<Option<List>>().map(Value::List)
        } else {
            tree::take(data, from)
        };
        let Some(value) = value else { return true };
        match (self.recode(value, form).filter(|_| !to.is_empty()), form) {
            (Some(Value::List(parts)), _) if to.contains(' ') => {
                to.split(' ').zip(parts).for_each(|(path, part)| tree::put(data, path, part));
            }
            (Some(value), _) => tree::put(data, to, value),
            (None, Form::Transient) => {}
            (None, _) => {
                self.lose(from.rsplit('.').next().unwrap_or(from));
                return false;
            }
        }
        true
    }

    pub(crate) fn recode(&mut self, mut value: Value, form: Form) -> Option<Value> {
        match form {
            Form::Same | Form::Transient => Some(value),
            Form::Number(old, new) => Some(number(self.order(old, new).1, value.as_float()?)),
            Form::Named(_, prefix, names) if self.forward => {
                let name = nth(names, value.as_int()?).filter(|name| !name.is_empty())?;
                Some([prefix, name].concat().into())
            }
            Form::Named(kind, _, names) => {
                let name = value.as_str()?;
                Some(number(kind, names.iter().position(|known| *known == bare(&name))? as f64))
            }
            Form::Within(moves) => {
                match &mut value {
                    Value::Compound(data) => drop(self.apply(moves, data)),
                    // An element that is only partly converted could make the game refuse the whole
                    // list.
                    Value::List(list) => list.retain_mut(|element| {
                        element.as_compound_mut().is_none_or(|data| self.apply(moves, data))
                    }),
                    _ => {}
                }
                Some(value)
            }
            Form::Code(code) => code(value, self),
        }
    }
}

fn number(kind: Kind, number: f64) -> Value {
    match kind {
        Kind::Byte => Value::Byte(number as i8),
        Kind::Short => Value::Short(number as i16),
        Kind::Float => Value::Float(number as f32),
        Kind::Double => Value::Double(number),
        _ => Value::Int(number as i32),
    }
}
