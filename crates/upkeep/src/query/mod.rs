//! Selecting chunks by query, and their CSV files.
