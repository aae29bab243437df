//! A chunk as a region file holds it: still compressed.

mod lz4;

use crate::Fault;
use libdeflater::{CompressionLvl, Compressor, DecompressionError, Decompressor};
use std::cell::RefCell;
use std::fmt;

/// The most that one chunk may inflate to.
pub const INFLATED_LIMIT: usize = 256 << 20;

/// Enough for nearly every real chunk. A thread keeps a buffer of this size.
const USUAL_SIZE: usize = 1 << 20;

const GZIP: u8 = 1;
const ZLIB: u8 = 2;
const UNCOMPRESSED: u8 = 3;
const LZ4: u8 = 4;

/// The id of a compression scheme, followed by NBT compressed with it.
#[derive(Clone, PartialEq, Eq)]
pub struct Record(Vec<u8>);

/// The checksum that our own files use: XXH3, 64 bits.
pub fn checksum(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}

struct Codec {
    inflater: Decompressor,
    deflater: Compressor,
    buffer: Vec<u8>,
}

thread_local! {
    static CODEC: RefCell<Codec> = RefCell::new(Codec {
        inflater: Decompressor::new(),
        deflater: Compressor::new(CompressionLvl::new(1).expect("1 is a level")),
        buffer: vec![0; USUAL_SIZE],
    });
}

impl Record {
    /// Compresses NBT with zlib, which every game version reads.
    pub fn deflate(nbt: &[u8]) -> Self {
        Self::compress(ZLIB, nbt)
    }

    /// Compresses with LZ4, which is much faster. That suits data that is not for the game.
    pub fn compress_quickly(bytes: &[u8]) -> Self {
        Self::compress(LZ4, bytes)
    }

    /// The NBT inside.
    pub fn inflate(&self) -> Result<Vec<u8>, Fault> {
        let data = self.data();
        match self.scheme() {
            GZIP => inflate_with(|inflater, out| inflater.gzip_decompress(data, out)),
            ZLIB => inflate_with(|inflater, out| inflater.zlib_decompress(data, out))
                .or_else(|fault| inflate_one_byte_short(data).ok_or(fault)),
            UNCOMPRESSED if data.len() > INFLATED_LIMIT => Err(past_the_limit()),
            UNCOMPRESSED => Ok(data.to_vec()),
            LZ4 => lz4::decompress(data),
            other => Err(Fault::Damaged(format!("its compression type {other} is unknown"))),
        }
    }

    /// The scheme's id and the data.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The inverse of [`as_bytes`](Self::as_bytes).
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    /// Whether it is too large for a region file, which gives a record 255 sectors of 4 KiB and
    /// takes four bytes of those for its length. Such a record lies in a `.mcc` file.
    pub fn is_oversized(&self) -> bool {
        4 + self.as_bytes().len() > 255 * 4096
    }

    /// The number of its compression scheme.
    pub fn scheme(&self) -> u8 {
        self.0.first().copied().unwrap_or_default()
    }

    /// Its compressed bytes, without the scheme.
    pub fn data(&self) -> &[u8] {
        self.0.get(1..).unwrap_or_default()
    }

    /// Whether a compression scheme has this number.
    pub fn is_scheme(id: u8) -> bool {
        (GZIP..=LZ4).contains(&id)
    }

    /// Compresses NBT with the scheme of this number.
    pub fn compress(scheme: u8, nbt: &[u8]) -> Self {
        let mut bytes = vec![scheme];
        match scheme {
            UNCOMPRESSED => bytes.extend_from_slice(nbt),
            LZ4 => lz4::compress(nbt, &mut bytes),
            _ => CODEC.with_borrow_mut(|Codec { deflater, buffer, .. }| {
                let mut large = Vec::new();
                let bound = deflater.gzip_compress_bound(nbt.len());
                let out = if bound <= buffer.len() { buffer } else { sized(&mut large, bound) };
                let length = match scheme {
                    GZIP => deflater.gzip_compress(nbt, out),
                    _ => deflater.zlib_compress(nbt, out),
                };
                bytes.extend_from_slice(&out[..length.expect("the buffer holds the bound")]);
            }),
        }
        Self(bytes)
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Record(scheme {}, {} bytes)", self.scheme(), self.data().len())
    }
}

/// Neither gzip nor zlib stores a reliable inflated size, so this retries with larger buffers.
fn inflate_with(
    inflate: impl Fn(&mut Decompressor, &mut [u8]) -> Result<usize, DecompressionError>,
) -> Result<Vec<u8>, Fault> {
    CODEC.with_borrow_mut(|Codec { inflater, buffer, .. }| {
        let mut result = inflate(inflater, buffer).map(|length| buffer[..length].to_vec());
        let mut size = USUAL_SIZE;
        while result == Err(DecompressionError::InsufficientSpace) && size < INFLATED_LIMIT {
            size *= 4;
            let mut large = vec![0; size];
            result = inflate(inflater, &mut large).map(|length| {
                large.truncate(length);
                large
            });
        }
        result.map_err(|error| match error {
            DecompressionError::InsufficientSpace => past_the_limit(),
            DecompressionError::BadData => Fault::damaged("its data does not decompress"),
        })
    })
}

/// Some tools leave the scheme's byte out of the stored length, which cuts off the last byte of
/// zlib's checksum. The game reads such chunks, so they are accepted if the other three bytes
/// match.
fn inflate_one_byte_short(data: &[u8]) -> Option<Vec<u8>> {
    let (stream, sum) = data.get(2..)?.split_last_chunk::<3>()?;
    let nbt = inflate_with(|inflater, out| inflater.deflate_decompress(stream, out)).ok()?;
    libdeflater::adler32(&nbt).to_be_bytes().starts_with(sum).then_some(nbt)
}

fn sized(buffer: &mut Vec<u8>, size: usize) -> &mut Vec<u8> {
    *buffer = vec![0; size];
    buffer
}

fn past_the_limit() -> Fault {
    Fault::damaged("it inflates past the limit of 256 MiB for one chunk")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(length: usize) -> Vec<u8> {
        (0..length).map(|i| (i * i / 1000) as u8).collect()
    }

    #[test]
    fn every_scheme_gives_back_what_went_in() {
        for scheme in [GZIP, ZLIB, UNCOMPRESSED, LZ4] {
            for nbt in [sample(10), sample(70_000), sample(3 * USUAL_SIZE)] {
                assert!(Record::compress(scheme, &nbt).inflate().unwrap() == nbt, "{scheme}");
            }
        }
    }

    #[test]
    fn a_flipped_bit_is_noticed() {
        for scheme in [GZIP, ZLIB, LZ4] {
            let mut record = Record::compress(scheme, &sample(5000));
            let middle = record.0.len() / 2;
            record.0[middle] ^= 4;
            assert!(matches!(record.inflate(), Err(Fault::Damaged(_))), "{scheme}");
        }
    }

    #[test]
    fn one_missing_checksum_byte_is_forgiven_and_two_are_not() {
        let mut record = Record::deflate(&sample(5000));
        record.0.pop();
        assert_eq!(record.inflate().unwrap(), sample(5000));
        record.0.pop();
        assert!(record.inflate().is_err());
    }

    #[test]
    fn a_bomb_is_refused_by_the_limit() {
        let bomb = Record::deflate(&vec![0; INFLATED_LIMIT + 1]);
        assert_eq!(bomb.inflate(), Err(past_the_limit()));
    }
}
