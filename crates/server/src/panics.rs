//! What a panic does to the server.
//!
//! A command, a click, a connection or the encoding of a chunk fails alone. Any other panic stops
//! the server, which still saves. The panic hook has printed the message by then.

use crate::game::{Game, Mailbox};
use chunkwright_edit::SpawnError;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tracing::error;

/// `None` if `work` panics.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Mailbox {
    /// Runs `work`, and stops the server if it panics.
    pub(crate) fn guard(&self, work: impl FnOnce()) {
        catch(work).unwrap_or_else(|| self.report_panic());
    }

    /// As [`offload`](Self::offload), but stops the server if `work` panics or gets no thread.
    pub(crate) fn offload_guarded<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Game, T) + Send + 'static,
    ) {
        self.offload(work, |game, result| match result {
            Ok(result) => then(game, result),
            Err(SpawnError::Panicked) => game.mailbox.report_panic(),
            Err(SpawnError::NotStarted(cause)) => {
                error!("{cause}");
                game.mailbox.report_panic();
            }
        });
    }
}

impl Game {
    /// [`Mailbox::guard`] on the game thread.
    pub(crate) fn guard(&mut self, work: impl FnOnce(&mut Self)) {
        self.mailbox.clone().guard(|| work(self));
    }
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
