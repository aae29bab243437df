//! Reading arenas from the syntax tree of `arenas.conf`.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use chunkwright_geom::{BlockPos, COORDINATE_LIMIT};

use super::syntax::{Field, Object, Value};
use super::{ARENAS, AXES, FileError, Problem, VERSION};
use crate::{Arena, Config, Id, Piece};

/// A problem's message, and its offset in the text.
type Fault = (usize, String);

/// The valid arenas, in the order of their first mention, and the problems with the rest.
pub(super) fn read(text: &str, config: &Config) -> Result<(Vec<Arena>, Vec<Problem>), FileError> {
    let root = Object::parse(text);
    let (mut groups, mut group_of_name) = (Vec::<Vec<&Field>>::new(), HashMap::new());
    let (mut arenas, mut remarks) = (Vec::new(), Vec::new());
    for field in root.all() {
        let path = Vec::from_iter(field.path.iter().map(String::as_str));
        match (&path[..], &field.value) {
            (&[ARENAS, name, ..], _) => {
                let group = *group_of_name.entry(name).or_insert(groups.len());
                groups.resize_with(groups.len().max(group + 1), Vec::new);
                groups[group].push(field);
            }
            (_, Value::Fault(why)) => remarks.push((field.span.start, why.clone())),
            (["version"], _) => check_version(field)?,
            ([ARENAS], Value::Object(_) | Value::Null) => {}
            ([ARENAS], _) => remarks.push(fault(field, "`arenas` goes on with `{`")),
            ([key, ..], _) => note_unknown(key, field, &mut remarks),
            _ => {}
        }
    }

    let mut faults = Vec::new();
    for fields in groups {
        let mut arena_remarks = Vec::new();
        match arena(&fields, config, &mut arena_remarks) {
            Ok(arena) => {
                remarks.append(&mut arena_remarks);
                arenas.push(arena);
            }
            Err(fault) => faults.push((fault, Some(fields[0].path[1].clone()))),
        }
    }
    faults.extend(remarks.into_iter().map(|remark| (remark, None)));
    faults.sort();
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let problems = faults.into_iter().map(|((offset, cause), skipped)| Problem {
        line: line_ends.partition_point(|&end| end < offset) + 1,
        skipped,
        cause,
    });
    Ok((arenas, problems.collect()))
}

fn check_version(field: &Field) -> Result<(), FileError> {
    match text(field).unwrap_or_default() {
        version if version.parse().is_ok_and(|it| (1..=VERSION).contains(&it)) => Ok(()),
        version => Err(FileError::Version(version.into())),
    }
}

/// Reads the fields of one arena. If a key is repeated, the later value wins, as usual in HOCON.
fn arena(fields: &[&Field], config: &Config, remarks: &mut Vec<Fault>) -> Result<Arena, Fault> {
    let mut pieces = Piece::ALL.map(|_| Vec::new());
    for &field in fields {
        let piece =
            Piece::ALL.iter().position(|it| field.path.get(2).is_some_and(|key| key == it.key()));
        match (&field.value, &field.path[2..], piece) {
            (Value::Fault(why), ..) => return Err(fault(field, why)),
            (Value::Object(_), [], _) => {}
            (_, [], _) => return Err(fault(field, "an arena's name goes on with `{`")),
            (Value::Null, [_], Some(piece)) => pieces[piece].clear(),
            (_, _, Some(piece)) => pieces[piece].push(field),
            (_, [key, ..], None) => note_unknown(key, field, remarks),
        }
    }

    let name = fields[0].path[1].parse().map_err(|error| fault(fields[0], error))?;
    let mut arena = Arena { enabled: true, ..Arena::new(name, "overworld") };
    for (piece, fields) in Piece::ALL.into_iter().zip(&pieces) {
        let Some(&last) = fields.last() else { continue };
        let mut check = |known: Result<(), crate::Unknown>| {
            remarks.extend(known.err().map(|it| fault(last, format!("the default is used: {it}"))));
        };
        match piece {
            // The world is set first, because setting it clears the positions.
            Piece::World => arena.move_to(text(last)?),
            Piece::Heading => arena.heading = Some(parsed(last)?),
            Piece::Difficulty => {
                let id: &Id = arena.difficulty.insert(parsed(last)?);
                check(config.difficulties.get(id.as_str()).map(drop));
            }
            Piece::Theme => {
                let id: &Id = arena.theme.insert(parsed(last)?);
                check(config.themes.get(id.as_str()).map(drop));
            }
            Piece::Enabled => arena.enabled = boolean(last)?,
            Piece::Start | Piece::CornerOne | Piece::CornerTwo => {
                arena.place(piece, position(fields)?);
            }
        }
    }
    Ok(arena)
}

fn position(fields: &[&Field]) -> Result<BlockPos, Fault> {
    let key = &fields[0].path[2];
    let mut coordinates = [None; 3];
    for &field in fields {
        let axis = AXES.iter().position(|axis| field.path[3..] == [*axis]);
        match (axis, &field.value) {
            (Some(axis), Value::Text(text, _)) => {
                coordinates[axis] = Some(coordinate(field, text)?);
            }
            (None, Value::Object(_)) if field.path.len() == 3 => {}
            _ => return Err(fault(field, format!("write `{key} {{ x = 5, y = 90, z = 3 }}`"))),
        }
    }
    let [x, y, z] = [0, 1, 2].map(|axis| {
        coordinates[axis].ok_or_else(|| fault(fields[0], format!("`{key}` has no {}", AXES[axis])))
    });
    Ok(BlockPos::new(x?, y?, z?))
}

fn coordinate(field: &Field, text: &str) -> Result<i32, Fault> {
    match text.trim().parse::<f64>().ok().filter(|number| number.fract() == 0.0) {
        Some(number) if number.abs() <= f64::from(COORDINATE_LIMIT) => Ok(number as i32),
        Some(_) => Err(format!("{text} is past the limit for coordinates, {COORDINATE_LIMIT}")),
        None => Err(format!("`{text}` is not a whole number")),
    }
    .map_err(|why| fault(field, why))
}

fn boolean(field: &Field) -> Result<bool, Fault> {
    match &*text(field)?.to_lowercase() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        other => Err(fault(field, format!("`{other}` is neither true nor false"))),
    }
}

fn parsed<T: FromStr<Err: Display>>(field: &Field) -> Result<T, Fault> {
    text(field)?.parse().map_err(|error| fault(field, error))
}

fn text(field: &Field) -> Result<&str, Fault> {
    match &field.value {
        Value::Text(text, _) if field.path.len() <= 3 => Ok(text.trim()),
        _ => Err(fault(field, "this key takes one word")),
    }
}

/// Reports an unknown key once, however many fields lie under it.
fn note_unknown(key: &str, field: &Field, remarks: &mut Vec<Fault>) {
    let remark = fault(field, format!("`{key}` is no key here, and is ignored"));
    if remarks.last().is_none_or(|last| last.1 != remark.1) {
        remarks.push(remark);
    }
}

fn fault(field: &Field, why: impl Display) -> Fault {
    (field.span.start, why.to_string())
}
