//! The system's requests to stop, which differ between Unix and Windows.
//!
//! `ctrlc`, which the shell uses, does not serve here. It takes SIGTERM only for a whole program,
//! and Windows would end the process before the world is saved.

use super::Network;
use crate::game::Game;
use tokio::signal;

impl Network {
    pub(crate) fn stop_on_signals(&self) -> std::io::Result<()> {
        let _inside = self.runtime.enter();
        #[cfg(unix)]
        {
            use signal::unix::{SignalKind, signal};
            let hangup = (!ignores_hangups()).then(SignalKind::hangup);
            for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup)
            {
                let mut signal = signal(kind)?;
                self.stop_after(async move { signal.recv().await });
            }
        }
        #[cfg(windows)]
        {
            let (mut interrupt, mut close) =
                (signal::windows::ctrl_c()?, signal::windows::ctrl_close()?);
            self.stop_after(async move { interrupt.recv().await });
            self.stop_after(async move { close.recv().await });
        }
        Ok(())
    }

    fn stop_after(&self, signal: impl Future<Output = Option<()>> + Send + 'static) {
        let mailbox = self.context.mailbox.clone();
        self.runtime.spawn(async move {
            signal.await;
            mailbox.post(Game::stop);
        });
    }
}

/// Whether the server was started by `nohup`, which a handler would override. Only Linux tells
/// this without `unsafe`.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // The lowest bit is SIGHUP's.
    ignored.and_then(|it| u64::from_str_radix(it.trim(), 16).ok()).is_some_and(|it| it & 1 != 0)
}
