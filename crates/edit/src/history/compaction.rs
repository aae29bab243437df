//! Freeing the disk space of cassettes that no history needs, where they share a file with others.

use super::{Address, CassetteStore, UserHistory};
use crate::Result;
use std::collections::BTreeMap;

/// Unneeded cassettes may take up one byte for this many that are needed.
const NEEDED_PER_UNUSED: u64 = 8;
/// Freeing less than one block of the disk gains nothing.
const MIN_UNUSED: u64 = 4096;

/// Decides which cassette files to rewrite, and copies their cassettes.
#[derive(Debug, Default)]
pub(crate) struct Compactor {
    /// The length of each file that has been looked at. No file changes.
    file_sizes: BTreeMap<u64, u64>,
    is_disabled: bool,
}

impl Compactor {
    /// Turns compaction off until the world is opened again.
    pub(crate) fn disable(&mut self) {
        self.is_disabled = true;
    }

    /// Copies the needed cassettes of the emptiest files to new files, durably, if too much room is
    /// unused. Gives the new address of each. All of `history` must be saved.
    pub(crate) fn copy(
        &mut self,
        history: &UserHistory,
        cassette_store: &CassetteStore,
    ) -> Result<BTreeMap<Address, Address>> {
        let mut moves = BTreeMap::new();
        if self.is_disabled {
            return Ok(moves);
        }
        for file in self.files_to_rewrite(history, cassette_store) {
            let cassettes = Vec::from_iter(history.addresses().filter(|it| it.file == file));
            let copies = cassette_store.copy_to_new_file(&cassettes);
            let copies =
                copies.inspect_err(|_| cassette_store.remove(moves.values().map(|it| &it.file)))?;
            moves.extend(cassettes.into_iter().zip(copies));
        }
        Ok(moves)
    }

    fn files_to_rewrite(
        &mut self,
        history: &UserHistory,
        cassette_store: &CassetteStore,
    ) -> Vec<u64> {
        let mut needed = BTreeMap::<u64, u64>::new();
        history.addresses().for_each(|it| *needed.entry(it.file).or_default() += it.size);
        let allowed = (needed.values().sum::<u64>() / NEEDED_PER_UNUSED).max(MIN_UNUSED);

        self.file_sizes.retain(|file, _| needed.contains_key(file));
        let mut files = Vec::new();
        for (&file, &needed) in &needed {
            // A file that is missing or cut short is reported when it is played.
            let measure = || cassette_store.file_size(file).unwrap_or(0);
            let size = *self.file_sizes.entry(file).or_insert_with(measure);
            files.extend(
                (size > needed).then(|| (file, size - needed, needed as f64 / size as f64)),
            );
        }
        files.sort_by(|(_, _, a), (_, _, b)| a.total_cmp(b));
        let mut unused: u64 = files.iter().map(|(_, unused, _)| unused).sum();
        let emptiest = files.into_iter().take_while(|(_, freed, _)| {
            let is_too_much = unused > allowed;
            unused -= freed;
            is_too_much
        });
        emptiest.map(|(file, ..)| file).collect()
    }
}
