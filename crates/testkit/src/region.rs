//! Region files through fastanvil, with what it lacks: `.mcc` files, and the game's strictness.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use fastanvil::CompressionScheme;
use fastnbt::Value;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use crate::folder::read;
use crate::tree::{Tree, parse};

const SECTOR: usize = 4096;
/// A record's length and compression byte.
const RECORD_HEAD: usize = 5;
/// Set in the compression byte of a chunk that lies in an `.mcc` file.
const EXTERNAL: u8 = 128;

/// One of the three folders of region files in a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    /// `region/`
    Terrain,
    /// `entities/`
    Entities,
    /// `poi/`
    Poi,
}

impl Layer {
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Terrain => "region",
            Self::Entities => "entities",
            Self::Poi => "poi",
        }
    }
}

/// A region file as it was when opened. A missing or 0-byte file is an empty one.
pub(crate) struct Region {
    path: PathBuf,
    origin: [i32; 2],
    bytes: Vec<u8>,
}

impl Region {
    /// The region of a chunk.
    pub(crate) fn holding(folder: &Path, [x, z]: [i32; 2]) -> Self {
        let path = folder.join(format!("r.{}.{}.mca", x >> 5, z >> 5));
        Self::open(path).expect("the name is a region's")
    }

    /// `None` if the file's name is not that of a region.
    pub(crate) fn open(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
        let origin = [x.parse::<i32>().ok()? * 32, z.parse::<i32>().ok()? * 32];
        let mut bytes = if path.exists() { read(&path) } else { Vec::new() };
        if bytes.is_empty() {
            bytes = vec![0; 2 * SECTOR];
        }
        assert!(bytes.len() >= 2 * SECTOR, "{} has only part of a header", path.display());
        Some(Self { path, origin, bytes })
    }

    /// The NBT of all chunks, of which no two may share a sector.
    pub(crate) fn into_chunks(self) -> impl Iterator<Item = ([i32; 2], Vec<u8>)> {
        let [x, z] = self.origin;
        let positions = (0..1024).map(move |slot| [x + slot % 32, z + slot / 32]);
        let mut spans = Vec::from_iter(positions.clone().filter_map(|chunk| self.span(chunk)));
        spans.sort_unstable();
        let apart = spans.windows(2).all(|pair| pair[0].1 <= pair[1].0);
        assert!(apart, "chunks share sectors in {}", self.path.display());
        positions.filter_map(move |chunk| Some((chunk, self.chunk(chunk)?)))
    }

    /// The NBT of a chunk.
    pub(crate) fn chunk(&self, chunk: [i32; 2]) -> Option<Vec<u8>> {
        let (start, end) = self.span(chunk)?;
        let nbt = self.inflate(chunk, start, end).unwrap_or_else(|cause| {
            panic!("chunk {chunk:?} of {} is damaged: {cause}", self.path.display())
        });
        Some(nbt)
    }

    /// Writes or deletes a chunk, and saves the file.
    pub(crate) fn save(mut self, chunk: [i32; 2], nbt: Option<&[u8]>) {
        fs::create_dir_all(self.path.with_file_name("")).expect("the world is writable");
        let mut packed = Vec::new();
        let mut encoder = ZlibEncoder::new(nbt.unwrap_or_default(), Compression::default());
        encoder.read_to_end(&mut packed).expect("memory can be read");

        let external = RECORD_HEAD + packed.len() > 255 * SECTOR;
        if external {
            fs::write(self.mcc(chunk), std::mem::take(&mut packed)).expect("the world is writable");
        } else if self.mcc(chunk).exists() {
            fs::remove_file(self.mcc(chunk)).expect("the world is writable");
        }

        self.bytes.resize(self.bytes.len().next_multiple_of(SECTOR), 0);
        let [x, z] = chunk.map(|coordinate| (coordinate & 31) as usize);
        // Opening a header with no chunks, fastanvil would put the first one over the header.
        let is_empty = self.bytes[..SECTOR].iter().all(|&byte| byte == 0);
        let open =
            if is_empty { fastanvil::Region::create } else { fastanvil::Region::from_stream };
        open(Cursor::new(&mut self.bytes))
            .and_then(|mut region| match nbt {
                Some(_) => region.write_compressed_chunk(x, z, CompressionScheme::Zlib, &packed),
                None => region.remove_chunk(x, z),
            })
            .expect("fastanvil can write the chunk");
        if nbt.is_none() {
            // The game stamps a slot that it clears, and fastanvil does not.
            self.bytes[SECTOR + 4 * (x + 32 * z) + 3] |= 1;
        }
        if let Some((start, _)) = self.span(chunk).filter(|_| external) {
            self.bytes[start + 4] |= EXTERNAL;
        }
        fs::write(self.path, self.bytes).expect("the world is writable");
    }

    fn inflate(&self, chunk: [i32; 2], start: usize, end: usize) -> Result<Vec<u8>, String> {
        let sectors = self.bytes.get(start..end.min(self.bytes.len())).unwrap_or_default();
        let (length, rest) = sectors.split_first_chunk().ok_or("it lies outside the file")?;
        let record = rest.get(..u32::from_be_bytes(*length) as usize);
        let (&compression, inline) =
            record.and_then(<[u8]>::split_first).ok_or("its length does not fit its sectors")?;
        if compression & EXTERNAL != 0 {
            return unpack(compression & !EXTERNAL, &read(&self.mcc(chunk)));
        }
        unpack(compression, inline).or_else(|cause| {
            // A tool wrote one old world of the corpus with lengths a byte short. In a chunk that
            // Chunkwright may have written, that stays a fault.
            let longer = rest.get(1..inline.len() + 2).unwrap_or(inline);
            unpack(compression, longer).ok().filter(|nbt| is_before_1_14(nbt)).ok_or(cause)
        })
    }

    /// The offsets at which a chunk's sectors start and end.
    fn span(&self, [x, z]: [i32; 2]) -> Option<(usize, usize)> {
        let slot = ((x & 31) + 32 * (z & 31)) as usize;
        let entry = u32::from_be_bytes(self.bytes.as_chunks().0[slot]) as usize;
        let (first, count) = (entry >> 8, entry & 255);
        (entry != 0).then_some((first * SECTOR, (first + count) * SECTOR))
    }

    fn mcc(&self, [x, z]: [i32; 2]) -> PathBuf {
        self.path.with_file_name(format!("c.{x}.{z}.mcc"))
    }
}

fn unpack(compression: u8, packed: &[u8]) -> Result<Vec<u8>, String> {
    if compression == CompressionScheme::Zlib as u8 {
        // fastanvil refuses bytes after the stream, which the corpus's real `.mcc` file has.
        let mut nbt = Vec::new();
        ZlibDecoder::new(packed).read_to_end(&mut nbt).map_err(|error| error.to_string())?;
        return Ok(nbt);
    }
    // fastanvil is shown a region with this record alone, wherever its bytes were.
    let mut alone = vec![0; 2 * SECTOR];
    alone[..4].copy_from_slice(&[0, 0, 2, 1]);
    alone.extend((packed.len() as u32 + 1).to_be_bytes());
    alone.push(compression);
    alone.extend(packed);
    fastanvil::Region::from_stream(Cursor::new(alone))
        .and_then(|mut region| region.read_chunk(0, 0))
        .map(Option::unwrap_or_default)
        .map_err(|error| error.to_string())
}

fn is_before_1_14(nbt: &[u8]) -> bool {
    parse(nbt).at("DataVersion").and_then(Value::as_i64) < Some(1952)
}
