//! Reads files that the test lays out byte by byte, as the PNG specification describes them.

use std::io::Write;

use chunkwright_image::{Image, ImageError, MAX_SIDE};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

const GREY: u8 = 0;
const COLOUR: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const COLOUR_ALPHA: u8 = 6;

/// The first x and y of each pass, and then its steps.
const ADAM7: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

#[derive(Clone, Copy, Debug)]
struct Layout {
    size: [u32; 2],
    depth: u8,
    colour: u8,
    is_interlaced: bool,
}

impl Layout {
    fn plain(size: [u32; 2], colour: u8) -> Self {
        Self { size, depth: 8, colour, is_interlaced: false }
    }

    fn start(self) -> Vec<u8> {
        let mut header = self.size.map(u32::to_be_bytes).concat();
        header.extend([self.depth, self.colour, 0, 0, self.is_interlaced.into()]);
        [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &header)].concat()
    }

    fn file(self, other_chunks: &[u8], samples: impl Fn(u32, u32) -> Vec<u16>) -> Vec<u8> {
        let mut rows = ZlibEncoder::new(Vec::new(), Compression::fast());
        let passes: &[_] = if self.is_interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
        for &[x, y, x_step, y_step] in passes.iter().filter(|it| it[0] < self.size[0] as usize) {
            for y in (y as u32..self.size[1]).step_by(y_step) {
                let row = (x as u32..self.size[0]).step_by(x_step).flat_map(|x| samples(x, y));
                let bits = row.flat_map(|it| (0..self.depth).rev().map(move |n| it >> n & 1));
                let byte = |bits: &[u16]| bits.iter().zip(0..).map(|(b, n)| b << (7 - n)).sum();
                let bytes: Vec<u16> = Vec::from_iter(bits).chunks(8).map(byte).collect();
                let unfiltered = [0].into_iter().chain(bytes.into_iter().map(|it| it as u8));
                rows.write_all(&Vec::from_iter(unfiltered)).expect("it writes to memory");
            }
        }
        let data = chunk(b"IDAT", &rows.finish().expect("it writes to memory"));
        [self.start(), other_chunks.to_vec(), data, chunk(b"IEND", &[])].concat()
    }
}

fn chunk(name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(&[name, data].concat());
    [&(data.len() as u32).to_be_bytes(), name, data, &crc.sum().to_be_bytes()].concat()
}

fn read(layout: Layout, samples: impl Fn(u32, u32) -> Vec<u16>) -> Image {
    Image::from_png(&layout.file(&[], samples)).expect("the file is sound")
}

#[test]
fn every_colour_type_and_depth_is_read_interlaced_or_not() {
    let types: [(u8, u32, &[u8]); 5] = [
        (GREY, 1, &[1, 2, 4, 8, 16]),
        (GREY_ALPHA, 2, &[8, 16]),
        (COLOUR, 3, &[8, 16]),
        (COLOUR_ALPHA, 4, &[8, 16]),
        (PALETTE, 1, &[1, 2, 4, 8]),
    ];
    let entry = |index: u32| [index, 255 - index, index / 2, index ^ 85].map(|it| it as u8);
    for (colour, channels, depths) in types {
        for (&depth, is_interlaced) in depths.iter().flat_map(|it| [(it, false), (it, true)]) {
            let layout = Layout { size: [11, 9], depth, colour, is_interlaced };
            let most = (1 << depth) - 1;
            let stored = |x, y, channel| (x * 7919 + y * 31 + channel * 12_347) & most;
            let entries = || (0..=most).map(entry);
            let palette = || {
                let colours = Vec::from_iter(entries().flat_map(|it| [it[0], it[1], it[2]]));
                let alphas = Vec::from_iter(entries().map(|it| it[3]));
                [chunk(b"PLTE", &colours), chunk(b"tRNS", &alphas)].concat()
            };
            let other_chunks = if colour == PALETTE { palette() } else { Vec::new() };
            let samples = |x, y| (0..channels).map(|it| stored(x, y, it) as u16).collect();
            let image = Image::from_png(&layout.file(&other_chunks, samples)).unwrap();
            assert_eq!(image.size(), [11, 9]);
            for (x, y) in (0..11).flat_map(|x| (0..9).map(move |y| (x, y))) {
                let [a, b, c, d] = [0, 1, 2, 3].map(|it| (stored(x, y, it) * 65_535 / most) as u16);
                let expected = match colour {
                    GREY => [a, a, a, 65_535],
                    GREY_ALPHA => [a, a, a, b],
                    COLOUR => [a, b, c, 65_535],
                    COLOUR_ALPHA => [a, b, c, d],
                    _ => entry(stored(x, y, 0)).map(|it| u16::from(it) * 257),
                };
                assert_eq!(image.pixel(x, y), expected, "{layout:?} at {x},{y}");
            }
        }
    }
}

#[test]
fn a_transparent_colour_becomes_alpha_and_gamma_is_ignored() {
    let chunks = [chunk(b"gAMA", &100_000u32.to_be_bytes()), chunk(b"tRNS", &[0, 51])].concat();
    let file = Layout::plain([2, 1], GREY).file(&chunks, |x, _| vec![51 + 51 * x as u16]);
    let image = Image::from_png(&file).unwrap();
    assert_eq!([0, 1].map(|x| (image.grey(x, 0), image.alpha(x, 0))), [(0.2, 0.0), (0.4, 1.0)]);
}

#[test]
fn samples_are_interpolated_between_the_centres_of_pixels() {
    let image = read(Layout::plain([3, 2], GREY), |x, y| vec![(51 * x + 153 * y) as u16]);
    for (u, v, expected) in [(0.0, 0.0, 0.0), (0.25, 0.0, 0.1), (0.75, 0.5, 0.6), (7.0, 1.0, 1.0)] {
        assert!((image.sample(u, v) - expected).abs() < 1e-12, "{u},{v}");
    }
    assert_eq!(read(Layout::plain([1, 1], GREY), |_, _| vec![255]).sample(0.3, 1.0), 1.0);
}

#[test]
fn scaling_repeats_pixels_or_averages_the_visible_ones() {
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 0], [0, 0, 255, 255], [255, 0, 255, 255]];
    let image = read(Layout::plain([4, 1], COLOUR_ALPHA), |x, _| pixels[x as usize].to_vec());
    let halved = [0, 1].map(|x| image.scaled_pixel([x, 0], [2, 1]));
    assert_eq!(halved, [[1.0, 0.0, 0.0, 0.5], [0.5, 0.0, 1.0, 1.0]]);
    for x in 0..12 {
        assert_eq!(image.scaled_pixel([x, 2], [12, 3]), image.scaled_pixel([x / 3, 0], [4, 1]));
    }
}

#[test]
fn a_picture_that_is_too_large_is_refused_by_its_header() {
    for size in [[MAX_SIDE + 1, 1], [1, MAX_SIDE + 1], [1 << 30, 1 << 30]] {
        let error = Image::from_png(&Layout::plain(size, COLOUR).start()).unwrap_err();
        assert!(matches!(error, ImageError::TooLarge(x, y) if [x, y] == size), "{error}");
    }
    assert_eq!(read(Layout::plain([MAX_SIDE, 1], GREY), |_, _| vec![9]).size(), [MAX_SIDE, 1]);
}

#[test]
fn what_is_no_picture_is_named() {
    let sound = Layout::plain([20, 20], GREY).file(&[], |x, y| vec![(x * y % 251) as u16]);
    let mut flipped = sound.clone();
    flipped[20] ^= 1;
    for (bytes, expected) in [
        (&b""[..], "is empty"),
        (b"<html>Not found</html>", "is not a PNG picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "is in the JPEG format; save it as PNG"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "is in the WebP format"),
        (&sound[..sound.len() / 2], "cut short"),
        (&flipped, "is a damaged PNG picture"),
        (&Layout::plain([0, 4], GREY).start(), "is a damaged PNG picture"),
    ] {
        let message = Image::from_png(bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    // Only the last checksums and the closing chunk are not needed.
    assert!((0..sound.len() - 24).all(|length| Image::from_png(&sound[..length]).is_err()));
}
