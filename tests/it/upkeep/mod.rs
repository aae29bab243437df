//! Pruning, importing, restoring, finding and repair.

mod backups;
mod chunks;
mod entities;
mod find;
mod level;
mod prune;
mod query;
mod repair;
