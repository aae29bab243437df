//! MCA Selector's CSV files of chunks.
//!
//! A row is `rx;rz` for a whole region, or `rx;rz;cx;cz` for one chunk in absolute coordinates. A
//! first row `inverted` means all chunks that are not listed.

use std::fmt::Write as _;
use std::io::{self, BufRead};

use chunkwright_geom::{COORDINATE_LIMIT, ChunkPos, ChunkSet, RegionPos, ShapeError};

const CHUNK_LIMIT: i32 = COORDINATE_LIMIT / 16;
const FORM: &str = "a row is `rx;rz` for a region, or `rx;rz;cx;cz` for a chunk";
/// A cell is cut to this many characters in an error.
const SHOWN: usize = 40;

/// The content of a CSV file of chunks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkList {
    /// The chunks that it lists, which need not exist.
    pub listed: ChunkSet,
    /// Whether it means all other chunks.
    pub is_inverted: bool,
}

/// Why a file is not a list of chunks.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ChunkListError {
    #[error("line {line}: {cause}")]
    Row { line: u64, cause: String },
    #[error("it is not UTF-8 text; in a spreadsheet, save it as CSV")]
    NotText,
    #[error(transparent)]
    TooLarge(#[from] ShapeError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl ChunkList {
    /// Reads a list, also as a spreadsheet saves it: with commas or tabs, quotes, padded or empty
    /// rows, or a header of four names.
    pub fn read(file: impl BufRead) -> Result<Self, ChunkListError> {
        let (mut list, mut line) = (Self::default(), 0);
        for bytes in file.split(b'\n') {
            let bytes = bytes?;
            if bytes.contains(&0) {
                return Err(ChunkListError::NotText);
            }
            for row in String::from_utf8_lossy(&bytes).trim_end_matches('\r').split('\r') {
                line += 1;
                list.add_row(&cells(row)).map_err(|cause| ChunkListError::Row { line, cause })?;
                list.listed.check_size()?;
            }
        }
        Ok(list)
    }

    /// The chunks that it means, in a dimension that has the chunks `existing`.
    pub fn resolve(self, existing: &ChunkSet) -> ChunkSet {
        if !self.is_inverted {
            return self.listed;
        }
        let mut others = existing.clone();
        others.subtract(&self.listed);
        others
    }

    /// The text of a file that lists these chunks.
    pub fn text_of(chunks: &ChunkSet) -> String {
        let mut text = String::new();
        for region @ RegionPos { x: rx, z: rz } in chunks.regions() {
            let written = match chunks.in_region(region).count() {
                1024 => writeln!(text, "{rx};{rz}"),
                _ => (chunks.in_region(region))
                    .try_for_each(|ChunkPos { x, z }| writeln!(text, "{rx};{rz};{x};{z}")),
            };
            written.expect("a string can be written");
        }
        text
    }

    fn add_row(&mut self, cells: &[&str]) -> Result<(), String> {
        let is_name = |cell: &&str| cell.starts_with(char::is_alphabetic);
        let is_first = self.listed.is_empty();
        match cells {
            [] => {}
            [first, ..] if is_first && first.starts_with("sep=") => {}
            [only] if only.eq_ignore_ascii_case("inverted") => match is_first {
                true => self.is_inverted = true,
                false => return Err("`inverted` must come before the first chunk".into()),
            },
            [_, _, _, _] if is_first && cells.iter().all(is_name) => {}
            _ => match cells.iter().map(|it| number(it)).collect::<Result<Vec<_>, _>>()?[..] {
                [x, z] => self.add_region(RegionPos::new(x, z))?,
                [rx, rz, x, z] => self.add_chunk(RegionPos::new(rx, rz), ChunkPos::new(x, z))?,
                _ => return Err(format!("the row has {} cells; {FORM}", cells.len())),
            },
        }
        Ok(())
    }

    fn add_region(&mut self, region @ RegionPos { x, z }: RegionPos) -> Result<(), String> {
        if x.abs().max(z.abs()) > CHUNK_LIMIT / 32 + 1 {
            return Err(format!("the region {x},{z} lies outside the world; {FORM}"));
        }
        let whole = ChunkSet::rectangle(region.chunk(0), region.chunk(1023));
        self.listed.unite(&whole.map_err(|error| error.to_string())?);
        Ok(())
    }

    fn add_chunk(&mut self, region: RegionPos, chunk: ChunkPos) -> Result<(), String> {
        let RegionPos { x, z } = chunk.region();
        if chunk.region() != region {
            return Err(format!(
                "the chunk {chunk} lies in the region {x},{z}, not in {},{}; {FORM}",
                region.x, region.z
            ));
        }
        self.listed.insert(chunk);
        Ok(())
    }
}

/// The cells of a row, without the empty ones at its end. Semicolons and tabs separate cells even
/// in quotes, because a spreadsheet that expects commas keeps a whole row in one cell.
fn cells(row: &str) -> Vec<&str> {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}');
    let row = row.trim_end_matches(|c| is_padding(c) || matches!(c, ';' | ','));
    let (has_commas, mut is_quoted) = (!row.contains([';', '\t']), false);
    let is_separator = |c| {
        is_quoted ^= c == '"';
        if has_commas { c == ',' && !is_quoted } else { c == ';' || c == '\t' }
    };
    row.split_terminator(is_separator).map(|cell| cell.trim_matches(is_padding)).collect()
}

/// A whole number, which a spreadsheet may have given one or two decimals or a typographic minus.
/// Three digits after a point could be thousands, so they are refused.
fn number(cell: &str) -> Result<i32, String> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros));
    let number = whole.unwrap_or(cell).replace('\u{2212}', "-").parse::<i64>();
    let shown = || String::from_iter(cell.chars().take(SHOWN).flat_map(char::escape_debug));
    match number {
        Ok(number) if number.unsigned_abs() <= CHUNK_LIMIT as u64 + 64 => Ok(number as i32),
        Ok(_) => Err(format!("{} lies outside the world", shown())),
        Err(_) if cell.is_empty() => Err(format!("a cell is empty; {FORM}")),
        Err(_) => Err(format!("`{}` is not a whole number; {FORM}", shown())),
    }
}
