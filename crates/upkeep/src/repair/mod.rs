//! Mending what a check finds.
