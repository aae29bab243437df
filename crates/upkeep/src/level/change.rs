//! Changing the tags that a path selects, as the game's `/data` does.

use chunkwright_nbt::{Compound, Kind, List, Value};

use super::path::{NbtPath, Step, elements_of, resolve_index};

/// What becomes of each tag that a path selects.
///
/// Except for a removal, the compounds and lists on the way to it are made if they are missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// It is replaced.
    Set(Value),
    /// It is a compound, and takes these tags. Compounds inside are merged in turn.
    Merge(Compound),
    /// It is a list or an array, and gains an element at this index. -1 appends.
    Insert(i32, Value),
    /// It is removed.
    Remove,
}

/// Why data cannot take a change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ChangeError {
    #[error("the path selects no tag")]
    NoMatch,
    #[error("the path selects {found}, where {wanted} is needed")]
    WrongKind { found: Kind, wanted: Kind },
    #[error("there is no index {index} in a list of {count}")]
    NoIndex { index: i32, count: usize },
    #[error("{array} cannot hold `{element}`")]
    NotAnElement { array: Kind, element: String },
    #[error("the root cannot be removed, and must stay a compound")]
    Root,
    #[error("a list would hold both {0} and {1}, which the game cannot read before 1.21.5")]
    MixedList(Kind, Kind),
    #[error("`{key}` cannot be changed: {reason}")]
    Fixed { key: String, reason: &'static str },
    #[error("`{key}` must stay {kind}, or the game could not load it")]
    Required { key: &'static str, kind: String },
}

type Result<T> = std::result::Result<T, ChangeError>;

impl Change {
    /// A copy of `root` with the change made at `path`.
    pub(super) fn applied(&self, root: &Compound, path: &NbtPath) -> Result<Compound> {
        let (mut tree, steps) = (Value::Compound(root.clone()), &path.steps[..]);
        let count = match self {
            Self::Set(value) => visit(&mut tree, steps, Some(value), &mut |tag| {
                *tag = value.clone();
                Ok(1)
            }),
            Self::Merge(tags) => {
                visit(&mut tree, steps, Some(&Compound::new().into()), &mut |tag| {
                    let wrong =
                        ChangeError::WrongKind { found: tag.kind(), wanted: Kind::Compound };
                    merge(tag.as_compound_mut().ok_or(wrong)?, tags);
                    Ok(1)
                })
            }
            Self::Insert(index, value) => {
                visit(&mut tree, steps, Some(&List::new().into()), &mut |tag| {
                    insert(tag, *index, value)
                })
            }
            Self::Remove => match steps.split_last() {
                None | Some((Step::Root(_), _)) => Err(ChangeError::Root),
                Some((last, steps)) => visit(&mut tree, steps, None, &mut |it| remove(it, last)),
            },
        }?;
        match tree {
            _ if count == 0 => Err(ChangeError::NoMatch),
            Value::Compound(root) => Ok(root),
            _ => Err(ChangeError::Root),
        }
    }
}

/// Calls `act` on each tag that `steps` select below `tag`, and sums what it returns. With `new`,
/// a missing tag starts as that.
fn visit(
    tag: &mut Value,
    steps: &[Step],
    new: Option<&Value>,
    act: &mut dyn FnMut(&mut Value) -> Result<usize>,
) -> Result<usize> {
    let Some((step, rest)) = steps.split_first() else { return act(tag) };
    let missing = || {
        new.map(|new| match (step.pattern(), rest.first()) {
            (Some(pattern), _) => pattern.clone().into(),
            (None, None) => new.clone(),
            (None, Some(Step::Index(_) | Step::Elements(_))) => List::new().into(),
            (None, Some(_)) => Compound::new().into(),
        })
    };
    match step {
        Step::Root(_) if step.admits(tag) => visit(tag, rest, new, act),
        Step::Root(_) => Ok(0),
        Step::Key(key, _) => {
            let (Some(compound), name) = (tag.as_compound_mut(), key.to_str()) else {
                return Ok(0);
            };
            if !compound.contains(&name)
                && let Some(missing) = missing()
            {
                compound.insert(key.clone(), missing);
            }
            let child = compound.get_mut(&name).filter(|child| step.admits(child));
            child.map_or(Ok(0), |child| visit(child, rest, new, act))
        }
        Step::Index(_) | Step::Elements(_) => with_elements(tag, |elements| {
            if matches!(step, Step::Elements(_)) && !elements.iter().any(|it| step.admits(it)) {
                elements.extend(missing());
            }
            let count = elements.len();
            let all = elements.iter_mut().enumerate();
            let picked = all.filter(|(index, element)| step.picks(*index, count, element));
            picked.map(|(_, element)| visit(element, rest, new, act)).sum()
        }),
    }
}

/// Lets `change` work on a list or an array as on a `Vec`. For any other tag it gives 0.
fn with_elements(
    tag: &mut Value,
    change: impl FnOnce(&mut Vec<Value>) -> Result<usize>,
) -> Result<usize> {
    if let Value::List(list) = tag {
        return change(list);
    }
    let Some(mut elements) = elements_of(tag) else { return Ok(0) };
    let count = change(&mut elements)?;
    *tag = match tag.kind() {
        array @ Kind::ByteArray => Value::ByteArray(
            numbers(&elements, array)?.into_iter().map(i8::cast_unsigned).collect(),
        ),
        array @ Kind::IntArray => Value::IntArray(numbers(&elements, array)?),
        array => Value::LongArray(numbers(&elements, array)?),
    };
    Ok(count)
}

fn numbers<T: TryFrom<i64>>(elements: &[Value], array: Kind) -> Result<Vec<T>> {
    let number = |element: &Value| {
        let number = element.as_int().and_then(|it| it.try_into().ok());
        number.ok_or_else(|| ChangeError::NotAnElement { array, element: element.to_string() })
    };
    elements.iter().map(number).collect()
}

fn merge(into: &mut Compound, tags: &Compound) {
    for (key, value) in tags.iter() {
        match (into.compound_mut(&key.to_str()), value) {
            (Some(inner), Value::Compound(tags)) => merge(inner, tags),
            _ => drop(into.insert(key.clone(), value.clone())),
        }
    }
}

fn insert(tag: &mut Value, index: i32, value: &Value) -> Result<usize> {
    let inserted = with_elements(tag, |elements| {
        let count = elements.len();
        let place = resolve_index(index, count + 1).filter(|&place| place <= count);
        elements.insert(place.ok_or(ChangeError::NoIndex { index, count })?, value.clone());
        Ok(1)
    });
    match inserted? {
        0 => Err(ChangeError::WrongKind { found: tag.kind(), wanted: Kind::List }),
        count => Ok(count),
    }
}

/// Removes what `step` selects in `parent`, and counts it.
fn remove(parent: &mut Value, step: &Step) -> Result<usize> {
    let Step::Key(key, _) = step else {
        return with_elements(parent, |elements| {
            let (count, mut indices) = (elements.len(), 0..);
            elements.retain(|it| !indices.next().is_some_and(|at| step.picks(at, count, it)));
            Ok(count - elements.len())
        });
    };
    let (Some(compound), name) = (parent.as_compound_mut(), key.to_str()) else { return Ok(0) };
    let is_selected = compound.get(&name).is_some_and(|it| step.admits(it));
    Ok(usize::from(is_selected && compound.remove(&name).is_some()))
}
