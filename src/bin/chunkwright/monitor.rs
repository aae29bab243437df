//! Progress bars and Ctrl-C.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use chunkwright_world::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// Work that ends sooner than this shows no bar.
const REDRAW: Duration = Duration::from_millis(150);

/// A process has one signal handler, so these are global.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static RUNNING: Mutex<Option<Progress>> = Mutex::new(None);

/// Runs `work` with a progress bar, if there is a terminal to show it. Ctrl-C cancels it.
pub(crate) fn watch<T>(work: impl FnOnce(&Progress) -> T) -> T {
    catch_ctrl_c();
    let progress = Progress::default();
    *RUNNING.lock() = Some(progress.clone());
    if is_interrupted() {
        progress.cancel();
    }
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        let progress = &progress;
        if stderr().is_terminal() {
            scope.spawn(move || draw(progress, &ended));
        }
        work(progress)
    })
}

/// Whether Ctrl-C has been pressed.
pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Forgets that Ctrl-C has been pressed.
pub(crate) fn clear_interrupt() {
    INTERRUPTED.store(false, Relaxed);
}

/// From now on Ctrl-C cancels work, and no longer ends the process.
pub(crate) fn catch_ctrl_c() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        // Without the handler Ctrl-C is a kill, which the next run rolls back.
        let _ = ctrlc::set_handler(|| {
            INTERRUPTED.store(true, Relaxed);
            if let Some(progress) = &*RUNNING.lock() {
                progress.cancel();
            }
        });
    });
}

fn draw(progress: &Progress, ended: &mpsc::Receiver<()>) {
    let mut bar = None;
    while ended.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} chunks");
            ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_length(progress.total());
        bar.set_position(progress.done());
        // The bar fills its line. At its end, the echo of Ctrl-C would start another, and leave it.
        let _ = write!(stderr(), "\r");
    }
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
}
