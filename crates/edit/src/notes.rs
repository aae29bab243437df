//! Notes on chunks, which are recorded in the same cassette as the blocks that they describe.

use crate::Result;
use crate::cassette::{Effect, Frames, load};
use crate::recorder::{Recorder, usable};
use chunkwright_chunk::Layer;
use chunkwright_world::{Key, Notes};

impl Recorder<'_> {
    /// Records a change to the notes on `chunk`, if it changes anything.
    pub(crate) fn change_notes(
        &mut self,
        chunk: &Key,
        change: impl FnOnce(&mut Notes),
    ) -> Result<()> {
        let key = chunk.in_layer(Layer::Notes);
        let record = self.read(&key)?;
        let old = Notes::open(record.as_ref()).map_err(|fault| key.problem(fault))?;
        let mut new = old.clone();
        change(&mut new);
        if new != old {
            let after = new.to_record();
            let frame = self.frame(&key, record.as_ref(), after.as_ref(), Effect::default())?;
            self.push([frame]);
        }
        Ok(())
    }

    /// Takes back the facts that `played` changed. Later ones stay, and so do damaged records.
    pub(crate) fn take_back_notes(&mut self, played: &Frames) -> Result<()> {
        for (key, frame) in played.changes.iter().filter(|(key, _)| key.layer == Layer::Notes) {
            let open =
                |record: Option<_>| Notes::open(record.as_ref()).map_err(|it| key.problem(it));
            if usable(self.read(key).and_then(open).map(Some))?.is_none() {
                continue;
            }
            let before = open(load(&frame.before)?)?.facts;
            let after = open(load(&frame.after)?)?.facts;
            self.change_notes(key, |notes| {
                let is_added = |name: &str| after.contains(name) && !before.contains(name);
                notes.facts.retain(|name, _| !is_added(&name.to_str()));
                let lost =
                    before.into_iter().filter(|(name, it)| after.get(&name.to_str()) != Some(it));
                notes.add(lost.collect());
            })?;
        }
        Ok(())
    }
}
