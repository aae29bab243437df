//! Decoding a PNG file, and saying why a file cannot be used.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use png::{BitDepth, Decoder, DecodingError, Transformations};

use crate::Image;

/// The most pixels along a side of a picture.
pub const MAX_SIDE: u32 = 8192;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Other formats that pictures are often saved in, each with the offset and bytes that mark it.
const OTHER_FORMATS: [(&str, usize, &[u8]); 9] = [
    ("JPEG", 0, b"\xff\xd8\xff"),
    ("GIF", 0, b"GIF8"),
    ("WebP", 8, b"WEBP"),
    ("BMP", 0, b"BM"),
    ("TIFF", 0, b"II*\0"),
    ("TIFF", 0, b"MM\0*"),
    ("AVIF", 4, b"ftypavif"),
    ("HEIC", 4, b"ftypheic"),
    ("Photoshop", 0, b"8BPS"),
];

/// Why a file cannot be used as a picture. Each message continues a sentence that names the file.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ImageError {
    #[error("is empty")]
    Empty,
    #[error("is not a PNG picture")]
    NotPng,
    #[error("is in the {0} format; save it as PNG")]
    OtherFormat(&'static str),
    #[error("has {0}x{1} pixels, and the limit is {MAX_SIDE} a side")]
    TooLarge(u32, u32),
    #[error("is a PNG picture that has been cut short")]
    Truncated,
    #[error("is a damaged PNG picture: {0}")]
    Damaged(String),
    #[error("cannot be read: {0}")]
    Io(io::Error),
}

impl Image {
    /// Reads a PNG file. One that is too large is refused by its header.
    pub fn read(path: &Path) -> Result<Self, ImageError> {
        decode(BufReader::new(File::open(path).map_err(ImageError::Io)?))
    }

    /// As [`read`](Self::read), for the bytes of a file.
    pub fn from_png(bytes: &[u8]) -> Result<Self, ImageError> {
        decode(Cursor::new(bytes))
    }
}

fn decode(mut file: impl BufRead + Seek) -> Result<Image, ImageError> {
    check_signature(file.fill_buf().map_err(ImageError::Io)?)?;
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    if width.max(height) > MAX_SIDE {
        return Err(ImageError::TooLarge(width, height));
    }
    let mut reader = decoder.read_info().map_err(explain)?;
    let (colour, depth) = reader.output_color_type();
    let (channels, sample_bytes) = (colour.samples(), 1 + usize::from(depth == BitDepth::Sixteen));
    let mut bytes = vec![0; width as usize * height as usize * channels * sample_bytes];
    let frame = reader.next_frame(&mut bytes).map_err(explain)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(ImageError::Damaged("its first frame does not fill it".into()));
    }
    Ok(Image { width, height, channels, sample_bytes, bytes })
}

fn check_signature(start: &[u8]) -> Result<(), ImageError> {
    let has = |offset: usize, mark: &[u8]| start.get(offset..offset + mark.len()) == Some(mark);
    match OTHER_FORMATS.iter().find(|(_, offset, mark)| has(*offset, mark)) {
        _ if has(0, SIGNATURE) => Ok(()),
        _ if start.is_empty() => Err(ImageError::Empty),
        Some((name, ..)) => Err(ImageError::OtherFormat(name)),
        None => Err(ImageError::NotPng),
    }
}

fn explain(error: DecodingError) -> ImageError {
    match error {
        DecodingError::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
            ImageError::Truncated
        }
        DecodingError::IoError(cause) => ImageError::Io(cause),
        other => ImageError::Damaged(other.to_string()),
    }
}
