//! The queue of bytes from the game to one client.

use super::Dropped;
use super::connection::Outgoing;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokio::sync::{mpsc, oneshot};

/// With this many bytes waiting, a client gets no more chunks for now.
const BUSY: usize = 512 << 10;
/// With this many, it is dropped.
const LIMIT: usize = 16 << 20;

/// The game's end. Dropping it closes the connection, once what is queued has been sent.
#[derive(Debug)]
pub(crate) struct Link {
    queue: Queue,
    _open: oneshot::Sender<()>,
}

/// The client reads more slowly than the server writes.
#[derive(Debug)]
pub(crate) struct Congested;

#[derive(Clone, Debug)]
pub(super) struct Queue {
    sender: mpsc::UnboundedSender<Vec<u8>>,
    waiting: Arc<AtomicUsize>,
}

/// The socket's end.
pub(super) struct Drain {
    receiver: mpsc::UnboundedReceiver<Vec<u8>>,
    waiting: Arc<AtomicUsize>,
}

impl Link {
    /// Also returns a second sender for the queue, and a future that ends when the link is dropped.
    pub(super) fn new() -> (Self, Queue, Drain, oneshot::Receiver<()>) {
        let ((sender, receiver), (open, closed)) = (mpsc::unbounded_channel(), oneshot::channel());
        let queue = Queue { sender, waiting: Arc::default() };
        let drain = Drain { receiver, waiting: queue.waiting.clone() };
        (Self { queue: queue.clone(), _open: open }, queue, drain, closed)
    }

    pub(crate) fn send(&self, bytes: Vec<u8>) -> Result<(), Congested> {
        if self.queue.waiting.load(Relaxed) > LIMIT {
            return Err(Congested);
        }
        self.queue.push(bytes);
        Ok(())
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.queue.waiting.load(Relaxed) > BUSY
    }
}

impl Queue {
    pub(super) fn push(&self, bytes: Vec<u8>) {
        self.waiting.fetch_add(bytes.len(), Relaxed);
        // The relay tells the game of a closed connection.
        let _ = self.sender.send(bytes);
    }
}

impl Drain {
    /// Writes the queued bytes to the socket, until every sender is dropped.
    pub(super) async fn run(mut self, mut outgoing: Outgoing) -> Result<(), Dropped> {
        while let Some(bytes) = self.receiver.recv().await {
            let count = bytes.len();
            outgoing.send(bytes).await?;
            self.waiting.fetch_sub(count, Relaxed);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_takes_nothing_gets_no_more_chunks_and_then_nothing() {
        let (link, _, _drain, _) = Link::new();
        let states = (0..18).map(|_| (link.is_busy(), link.send(vec![0; 1 << 20]).is_ok()));
        let expected = [&[(false, true)][..], &[(true, true); 16], &[(true, false)]].concat();
        assert_eq!(Vec::from_iter(states), expected);
    }
}
