//! What a panic does to the server.
//!
//! A command, a click, a connection or the encoding of a chunk fails alone. Any other panic stops
//! the server, which still saves. The panic hook has printed the message by then.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// `None` if `work` panics.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

#[cfg(test)]
mod tests {
    use crate::test_server::saves_after_panic;

    #[test]
    fn a_panic_on_the_game_thread_stops_the_server_saved() {
        saves_after_panic(|_| panic!("on purpose"));
    }

    #[test]
    fn a_panic_on_the_saving_thread_stops_the_server_saved() {
        saves_after_panic(|game| game.saver.queue(|_| panic!("on purpose")));
    }

    #[test]
    fn a_panic_on_a_background_thread_stops_the_server_saved() {
        saves_after_panic(|game| game.mailbox.offload_guarded(|| panic!("on purpose"), |_, ()| {}));
    }
}
