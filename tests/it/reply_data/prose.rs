//! Finds what a message tells and its JSON lacks.

use serde_json::{Value, json};

const UNITS: [&str; 4] = ["B", "KiB", "MiB", "GiB"];

/// The values of a reply, at any depth, each with the key that it stands under.
fn flatten<'a>(key: &'a str, value: &'a Value, all: &mut Vec<(&'a str, &'a Value)>) {
    all.push((key, value));
    match value {
        Value::Array(items) => items.iter().for_each(|item| flatten(key, item, all)),
        Value::Object(fields) => fields.iter().for_each(|(key, item)| flatten(key, item, all)),
        _ => {}
    }
}

/// Whether a word of the message, such as `4,096`, `0,-60,0`, `3x2x3` or `12.5`, is a value.
fn has_number(values: &[(&str, &Value)], word: &str) -> bool {
    if word.contains('x') && word.split('x').all(|side| has_number(values, side)) {
        return true;
    }
    let grouped = word.split(',').skip(1).all(|group| group.len() == 3);
    let number = word.replace(',', "").parse::<f64>().ok().filter(|_| grouped);
    let decimals = word.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let is_near =
        |it: f64| number.is_some_and(|n| (it - n).abs() <= 0.51 / 10f64.powi(decimals as i32));
    let list = serde_json::from_str::<Value>(&format!("[{}]", word.replace('x', ","))).ok();
    values.iter().any(|&(key, value)| match value {
        Value::Number(it) => is_near(it.as_f64().unwrap()),
        Value::Array(rows) if key == "rows" => is_near(rows.len() as f64),
        Value::Array(_) => list.as_ref() == Some(value),
        _ => false,
    })
}

/// What a message tells and `data` lacks: numbers, positions, sizes, times, ids, or a listing's rows.
pub(super) fn only_in_prose(message: &str, data: &Value) -> Vec<String> {
    let mut values = Vec::new();
    flatten("", data, &mut values);
    if values.len() == 1 {
        return vec!["any value".into()];
    }
    // Texts that are values, such as a command or a path, may have digits of their own.
    let mut texts = Vec::from_iter(values.iter().filter_map(|(_, value)| value.as_str()));
    texts
        .retain(|text| text.contains(|c: char| c.is_ascii_digit() || c == ':') && *text != message);
    texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let is_text = |word: &str| texts.iter().any(|text| text.contains(word));
    let phrases = texts.iter().filter(|text| text.contains(' '));
    let sentences = phrases.flat_map(|text| text.split(". ")).map(|it| it.trim_end_matches('.'));
    let rest = sentences.fold(message.to_owned(), |rest, text| rest.replace(text, " "));
    // What stands in backticks is advice to type.
    let rest = Vec::from_iter(rest.split('`').step_by(2)).join(" ");
    let trim = |word| str::trim_matches(word, |c: char| !c.is_alphanumeric() && c != '-');
    let words = Vec::from_iter(rest.split_whitespace().map(trim));

    let mut missing = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let unit = words.get(index + 1).and_then(|it| UNITS.iter().position(|unit| unit == it));
        let is_numeric = word.contains(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || ",.-:x".contains(c));
        let is_time = word.contains(':') || word.split('-').map(str::len).eq([4, 2, 2]);
        let is_found = match (is_numeric, unit) {
            (false, _) => !word.starts_with("minecraft:") || is_text(word),
            (true, Some(unit)) => values.iter().any(|(key, value)| {
                let size = value.as_f64().map(|it| json!(it / 1024f64.powi(unit as i32)));
                key.contains("bytes") && size.is_some_and(|size| has_number(&[(key, &size)], word))
            }),
            // This counts the rows that the text leaves out.
            (true, None) if words.get(index + 1) == Some(&"more") && data["rows"].is_array() => {
                true
            }
            (true, None) if is_time => texts.iter().any(|it| it.get(10..11) == Some("T")),
            (true, None) => has_number(&values, word) || texts.contains(&word),
        };
        missing.extend((!is_found).then(|| word.to_owned()));
    }
    // Without rows, a line that shows no value is an item of a listing that the JSON lacks.
    let shows_value = |line: &str| {
        line.contains(|c: char| c.is_ascii_digit())
            || values.iter().any(|(_, it)| it.as_str().is_some_and(|text| line.contains(text)))
    };
    if data.get("rows").is_none() && !message.lines().skip(1).all(shows_value) {
        missing.push("rows".into());
    }
    missing
}

#[test]
fn the_check_notices_each_sort_of_missing_value() {
    let message = "Found 4,096 blocks of minecraft:stone.\n2026-01-02 03:04:05 at 1,-2,3: 12.5%, 2.0 KiB\nhut";
    let data = json!({"count": 4096, "block": "minecraft:stone", "time": "2026-01-02T03:04:05Z",
        "position": [1, -2, 3], "percent": 12.47, "bytes": 2048, "rows": []});
    assert_eq!(only_in_prose(message, &data), [""; 0]);
    for key in data.as_object().unwrap().keys() {
        let mut less = data.clone();
        less.as_object_mut().unwrap().remove(key);
        assert!(!only_in_prose(message, &less).is_empty(), "{key}");
    }
    assert_eq!(only_in_prose("At 1,2,3.", &json!({"position": [3, 2, 1]})), ["1,2,3"]);
    assert_eq!(only_in_prose("It is raining.", &json!({})), ["any value"]);
}
