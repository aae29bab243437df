//! Other worlds and zips of them: importing, restoring, comparing and exporting.
