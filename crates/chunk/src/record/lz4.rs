//! lz4-java's block stream, which is not the LZ4 frame format.
//!
//! Each block is `LZ4Block`, a token, three little-endian 32-bit numbers (stored length, original
//! length, checksum) and the data. An empty block ends the stream.

use super::{INFLATED_LIMIT, past_the_limit};
use crate::Fault;

const MAGIC: &[u8] = b"LZ4Block";
const STORED: u8 = 0x10;
const COMPRESSED: u8 = 0x20;
/// The low half of a token gives the block size, as a shift of 1 KiB.
const BLOCK_SHIFT: u8 = 6;

pub(super) fn decompress(mut stream: &[u8]) -> Result<Vec<u8>, Fault> {
    let damaged = || Fault::damaged("its LZ4 data does not decompress");
    let mut out = Vec::new();
    loop {
        let (token, [stored, original, sum], rest) = header(stream).ok_or_else(damaged)?;
        if original == 0 {
            return Ok(out);
        }
        let start = out.len();
        if start + original as usize > INFLATED_LIMIT {
            return Err(past_the_limit());
        }
        if original > 1024 << (token & 0x0f) {
            return Err(damaged());
        }
        let (data, rest) = rest.split_at_checked(stored as usize).ok_or_else(damaged)?;
        match token & 0xf0 {
            STORED => out.extend_from_slice(data),
            COMPRESSED => {
                out.resize(start + original as usize, 0);
                lz4_flex::block::decompress_into(data, &mut out[start..]).map_err(|_| damaged())?;
            }
            _ => return Err(damaged()),
        }
        if checksum(&out[start..]) != sum {
            return Err(damaged());
        }
        stream = rest;
    }
}

pub(super) fn compress(nbt: &[u8], out: &mut Vec<u8>) {
    let mut put = |method: u8, data: &[u8], original: usize, sum: u32| {
        out.extend_from_slice(MAGIC);
        out.push(method | BLOCK_SHIFT);
        out.extend([data.len() as u32, original as u32, sum].map(u32::to_le_bytes).as_flattened());
        out.extend_from_slice(data);
    };
    for block in nbt.chunks(1024 << BLOCK_SHIFT) {
        match lz4_flex::block::compress(block) {
            data if data.len() < block.len() => {
                put(COMPRESSED, &data, block.len(), checksum(block));
            }
            _ => put(STORED, block, block.len(), checksum(block)),
        }
    }
    put(STORED, &[], 0, 0);
}

fn header(stream: &[u8]) -> Option<(u8, [u32; 3], &[u8])> {
    let (&token, rest) = stream.strip_prefix(MAGIC)?.split_first()?;
    let (numbers, rest) = rest.split_first_chunk::<12>()?;
    let numbers = numbers.as_chunks().0;
    Some((token, [0, 1, 2].map(|i| u32::from_le_bytes(numbers[i])), rest))
}

/// lz4-java keeps only the low 28 bits.
fn checksum(block: &[u8]) -> u32 {
    twox_hash::XxHash32::oneshot(0x9747_b28c, block) & 0x0fff_ffff
}
