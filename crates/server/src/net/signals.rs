//! The system's requests to stop, which differ between Unix and Windows.
//!
//! `ctrlc`, which the shell uses, does not serve here. It takes SIGTERM only for a whole program and
//! together with SIGHUP, and Windows would end the process before the world is saved.

use super::Network;
use crate::game::Game;
use tokio::signal;

impl Network {
    pub(crate) fn stop_on_signals(&self) -> std::io::Result<()> {
        let _inside = self.runtime.enter();
        #[cfg(unix)]
        let (mut interrupt, mut terminate) = {
            use signal::unix::{SignalKind, signal};
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        #[cfg(windows)]
        let (mut interrupt, mut terminate) =
            (signal::windows::ctrl_c()?, signal::windows::ctrl_close()?);
        let mailbox = self.gate.mailbox.clone();
        self.runtime.spawn(async move {
            tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
            mailbox.post(Game::stop);
        });
        Ok(())
    }
}
