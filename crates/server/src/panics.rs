//! What a panic does to the server.
//!
//! A command, a click, a connection or the encoding of a chunk fails alone. Any other panic stops
//! the server, which still saves. The panic hook has printed the message by then.

use crate::game::{Game, Mailbox};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};

/// `None` if `work` panics.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Mailbox {
    /// Runs `work`, and stops the server if it panics.
    pub(crate) fn guard(&self, work: impl FnOnce()) {
        catch(work).unwrap_or_else(|| self.report_panic());
    }

    /// The same on a new thread.
    pub(crate) fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) -> JoinHandle<()> {
        let mailbox = self.clone();
        thread::spawn(move || mailbox.guard(|| work(&mailbox)))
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
        saves_after_panic(|game| drop(game.mailbox.spawn(|_| panic!("on purpose"))));
    }
}
