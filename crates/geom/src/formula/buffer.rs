//! The arrays behind `megabuf` and `closest`.

use std::ops::Range;

use super::{BUFFER_SIZE, RunError};

/// Numbers by index. Those that were never set are 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffer {
    values: Vec<f64>,
    /// What [`Self::restore`] goes back to.
    saved: Vec<f64>,
    /// The indices at which `values` may differ from `saved`.
    written: Option<Range<usize>>,
}

impl Buffer {
    /// The value at the integer part of `index`.
    pub(super) fn get(&self, index: f64) -> f64 {
        slot(index).and_then(|slot| self.values.get(slot)).copied().unwrap_or(0.0)
    }

    pub(super) fn set(&mut self, index: f64, value: f64) -> Result<(), RunError> {
        let slot = slot(index).ok_or(RunError::OutsideBuffer(index))?;
        if slot >= self.values.len() {
            self.values.resize(slot + 1, 0.0);
            self.saved.resize(slot + 1, 0.0);
        }
        self.values[slot] = value;
        let old = self.written.take().unwrap_or(slot..slot);
        self.written = Some(old.start.min(slot)..old.end.max(slot + 1));
        Ok(())
    }

    /// The index of the nearest of `count` points, or -1 if there is none. Each is three consecutive
    /// values; the first is at `index`, and each other `stride` further on.
    pub(super) fn closest(&self, point: [f64; 3], index: f64, count: u32, stride: f64) -> f64 {
        let (mut nearest, mut least) = (-1.0, f64::INFINITY);
        for at in (0..count).map(|n| index.trunc() + f64::from(n) * stride.trunc()) {
            let [x, y, z] = [0, 1, 2].map(|axis| self.get(at + axis as f64) - point[axis]);
            let distance = x * x + y * y + z * z;
            if distance < least {
                (nearest, least) = (at, distance);
            }
        }
        nearest
    }

    pub(super) fn save(&mut self) {
        self.saved.clone_from(&self.values);
        self.written = None;
    }

    pub(super) fn restore(&mut self) {
        if let Some(written) = self.written.take() {
            self.values[written.clone()].copy_from_slice(&self.saved[written]);
        }
    }
}

fn slot(index: f64) -> Option<usize> {
    (index > -1.0 && index < f64::from(BUFFER_SIZE)).then_some(index as usize)
}
