//! NBT as dicts. A number that is no int or double is a NumPy scalar, so that it keeps its type.

use chunkwright::Nbt;
use chunkwright_nbt::{Compound, MAX_DEPTH, Text, Value};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::{invalid, raised};

pub(crate) fn to_python<'py>(py: Python<'py>, data: &Nbt) -> PyResult<Bound<'py, PyAny>> {
    let data = Compound::from_bytes(&data.to_bytes()).map_err(|it| invalid(&it.to_string()))?;
    object_of(py, &data.into())
}

pub(crate) fn from_python(object: &Bound<'_, PyAny>) -> PyResult<Nbt> {
    match value_of(object, MAX_DEPTH)? {
        Value::Compound(data) => Nbt::from_bytes(&data.to_bytes()).map_err(raised),
        _ => Err(invalid("the data of an entity or a block entity is a dict")),
    }
}

fn object_of<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Byte(number) => scalar(py, *number),
        Value::Short(number) => scalar(py, *number),
        Value::Int(number) => number.into_bound_py_any(py),
        Value::Long(number) => scalar(py, *number),
        Value::Float(number) => scalar(py, *number),
        Value::Double(number) => number.into_bound_py_any(py),
        Value::String(text) => text.to_str().into_bound_py_any(py),
        Value::ByteArray(bytes) => {
            Ok(PyArray1::from_iter(py, bytes.iter().map(|it| it.cast_signed())).into_any())
        }
        Value::IntArray(ints) => Ok(PyArray1::from_slice(py, ints).into_any()),
        Value::LongArray(longs) => Ok(PyArray1::from_slice(py, longs).into_any()),
        Value::List(list) => list
            .iter()
            .map(|it| object_of(py, it))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        Value::Compound(data) => {
            let dict = PyDict::new(py);
            data.iter()
                .try_for_each(|(key, it)| dict.set_item(key.to_str(), object_of(py, it)?))?;
            Ok(dict.into_any())
        }
    }
}

fn scalar<T: Element>(py: Python<'_>, number: T) -> PyResult<Bound<'_, PyAny>> {
    PyArray1::from_slice(py, &[number]).get_item(0)
}

fn value_of(object: &Bound<'_, PyAny>, levels: usize) -> PyResult<Value> {
    let inner = |object: Bound<'_, PyAny>| {
        value_of(
            &object,
            levels.checked_sub(1).ok_or_else(|| invalid("the data is nested too deeply"))?,
        )
    };
    Ok(if let Ok(dict) = object.cast::<PyDict>() {
        let entries = dict.iter().map(|(key, value)| Ok((text_of(&key)?, inner(value)?)));
        entries.collect::<PyResult<Compound>>()?.into()
    } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        list_of(object.try_iter()?.map(|item| inner(item?)).collect::<PyResult<_>>()?)
    } else if object.is_instance_of::<PyString>() {
        text_of(object)?.into()
    } else if object.is_instance_of::<PyBool>() {
        object.is_truthy()?.into()
    } else if object.is_instance_of::<PyInt>() {
        let number: i64 = object.extract()?;
        i32::try_from(number).map_or(number.into(), Value::from)
    } else if object.is_instance_of::<PyFloat>() {
        object.extract::<f64>()?.into()
    } else {
        numpy_value(object)?
    })
}

/// A list of numbers in which some are doubles, such as `[4, 64.5, 4]`, has only doubles.
fn list_of(mut values: Vec<Value>) -> Value {
    let is_plain = |value: &Value| matches!(value, Value::Int(_) | Value::Double(_));
    if values.iter().all(is_plain) && values.iter().any(|it| matches!(it, Value::Double(_))) {
        values = values.iter().filter_map(Value::as_float).map(Value::from).collect();
    }
    values.into()
}

fn numpy_value(object: &Bound<'_, PyAny>) -> PyResult<Value> {
    fn elements<T: Element + Copy>(object: &Bound<'_, PyAny>) -> Option<Vec<T>> {
        Some(object.cast::<PyArray1<T>>().ok()?.readonly().as_array().to_vec())
    }
    let array = (elements::<i8>(object)
        .map(|it| Vec::from_iter(it.iter().map(|it| it.cast_unsigned())).into()))
    .or_else(|| elements::<i32>(object).map(Value::from))
    .or_else(|| elements::<i64>(object).map(Value::from));
    let kind = object.get_type().name()?;
    Ok(match (array, &*kind.to_cow()?) {
        (Some(array), _) => array,
        (_, "bool" | "bool_") => object.is_truthy()?.into(),
        (_, "int8") => object.extract::<i8>()?.into(),
        (_, "int16") => object.extract::<i16>()?.into(),
        (_, "int32") => object.extract::<i32>()?.into(),
        (_, "int64") => object.extract::<i64>()?.into(),
        (_, "float32") => object.extract::<f32>()?.into(),
        _ => return Err(invalid(&format!("NBT has no type for this `{kind}`"))),
    })
}

fn text_of(object: &Bound<'_, PyAny>) -> PyResult<Text> {
    Text::try_new(&object.extract::<String>()?).map_err(|it| invalid(&it.to_string()))
}
