//! `chunkwright serve`, with clients on loopback.

mod arenas;
mod bad_clients;
mod block_log;
mod brushes;
mod building;
mod decorating;
mod drafts;
mod entities;
mod everyday;
pub(crate) mod harness;
mod hosting;
mod identity;
mod items;
mod joining;
mod operating;
mod real_client;
mod records;
mod runs;
mod sandboxes;
mod sessions;
mod starting;
mod team_sample;
mod tools;
mod travel;
mod versions;
mod whole_chunks;
mod zones;
