//! The repeating changer.

use super::{Changer, MOST_ENTRIES};
use chunkwright_chunk::Cells;
use chunkwright_geom::{Bounds, SECTION_VOLUME, SectionPos};

/// Changers in a loop, each for a run of places. It counts through the selection's bounding box
/// from the lowest corner: x fastest, then z, then y.
#[derive(Clone, Debug)]
pub struct Repeating {
    pub(super) entries: Vec<Changer>,
    /// The place after each entry's run. The last is the length of the loop.
    ends: Vec<u64>,
}

impl Repeating {
    /// `None` unless there are 1 to 32,768 runs, and none has length 0.
    pub fn new(runs: Vec<(u32, Changer)>) -> Option<Self> {
        let (lengths, entries): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        let ends = lengths.iter().scan(0, |end, &length| {
            *end += u64::from(length);
            Some(*end)
        });
        let sound = (1..=MOST_ENTRIES).contains(&entries.len()) && !lengths.contains(&0);
        sound.then(|| Self { entries, ends: ends.collect() })
    }

    pub(super) fn choose(&self, bounds: Bounds, section: SectionPos) -> Box<Cells> {
        let period = self.ends[self.ends.len() - 1];
        let [width, _, length] = bounds.size().map(i128::from);
        let mut choices = Box::new([0; SECTION_VOLUME]);
        for (row, cells) in choices.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let [x, y, z] = (section.block(row * 16) - bounds.min).to_array().map(i128::from);
            let mut place = ((y * length + z) * width + x).rem_euclid(period.into()) as u64;
            let mut entry = self.ends.partition_point(|&end| end <= place);
            for cell in cells {
                *cell = entry as u16;
                place += 1;
                if place == period {
                    (place, entry) = (0, 0);
                } else if place == self.ends[entry] {
                    entry += 1;
                }
            }
        }
        choices
    }
}
