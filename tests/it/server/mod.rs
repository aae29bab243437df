//! `chunkwright serve`, with clients on loopback.

mod arenas;
mod bad_clients;
mod building;
mod harness;
mod hosting;
mod identity;
mod joining;
mod records;
mod runs;
mod sandboxes;
mod sessions;
mod starting;
mod tools;
mod travel;
mod versions;
mod zones;
