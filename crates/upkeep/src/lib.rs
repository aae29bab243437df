//! Looking after a world: chunk queries, searching, importing, restoring, pruning and repair.
