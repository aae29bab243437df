//! Tests of the edit crate through its public interface.

#![allow(clippy::unwrap_used, reason = "a helper that fails is a test that fails")]

mod atomic;
mod biomes;
mod block_log;
mod chunk_rules;
mod covered_edits;
mod edited_chunks;
mod entities;
mod entries;
mod failing_disk;
mod history;
mod joining;
mod large_saves;
mod later_work;
mod live;
mod masks;
mod neighbourhoods;
mod own_files;
mod random_sessions;
mod real_worlds;
mod region_files;
mod saving;
mod session;
mod stored_history;
mod synchronizer;
mod upgrades;
mod whole_chunks;
mod whole_files;
mod worlds;
mod zones;
