//! Pruning, importing, restoring, finding and repair.

mod backups;
mod chunk_selections;
mod chunks;
mod data;
mod entities;
mod find;
mod level;
mod prune;
mod query;
mod repair;
mod zeroed_headers;
