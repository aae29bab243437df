//! The two directions of a socket, as packets and as bytes.

use super::{Dropped, LINGER};
use chunkwright_protocol::{Decoder, Encryptor, Serverbound};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::{Instant, timeout};

/// The rate limit, in packets and in bytes a second. A client may save up a few seconds' worth, as
/// it does when its network stalls.
const PER_SECOND: [f64; 2] = [500.0, 1_000_000.0];
const SAVED_SECONDS: f64 = 4.0;

pub(super) struct Connection {
    pub(super) incoming: Incoming,
    pub(super) outgoing: Outgoing,
}

pub(super) struct Incoming {
    socket: OwnedReadHalf,
    pub(super) decoder: Decoder,
    /// What is left of the packets and the bytes that the client may send, and since when.
    allowance: ([f64; 2], Instant),
}

pub(super) struct Outgoing {
    socket: OwnedWriteHalf,
    pub(super) encryptor: Option<Encryptor>,
}

impl Connection {
    pub(super) fn new(socket: TcpStream) -> Result<Self, Dropped> {
        socket.set_nodelay(true)?;
        let (reading, writing) = socket.into_split();
        let allowance = (PER_SECOND.map(|rate| rate * SAVED_SECONDS), Instant::now());
        Ok(Self {
            incoming: Incoming { socket: reading, decoder: Decoder::new(), allowance },
            outgoing: Outgoing { socket: writing, encryptor: None },
        })
    }
}

impl Incoming {
    /// The next packet that the server does not ignore. Nothing is lost if this is cancelled.
    pub(super) async fn next(&mut self) -> Result<Serverbound, Dropped> {
        let mut buffer = [0; 4096];
        loop {
            if let Some(packet) = self.decoder.read()? {
                self.spend([1.0, 0.0])?;
                if packet != Serverbound::Ignored {
                    return Ok(packet);
                }
                continue;
            }
            let count = self.socket.read(&mut buffer).await?;
            if count == 0 {
                return Err(Dropped::Closed);
            }
            self.spend([0.0, count as f64])?;
            self.decoder.feed(&buffer[..count]);
        }
    }

    /// Reads to the end, for a moment at most. Closing with bytes unread would reset the
    /// connection, and the client could lose the reason that it was sent.
    pub(super) async fn linger(&mut self) {
        let mut sink = tokio::io::sink();
        let _ = timeout(LINGER, tokio::io::copy(&mut self.socket, &mut sink)).await;
    }

    fn spend(&mut self, amounts: [f64; 2]) -> Result<(), Dropped> {
        let (left, since) = &mut self.allowance;
        let seconds = std::mem::replace(since, Instant::now()).elapsed().as_secs_f64();
        for ((left, rate), amount) in left.iter_mut().zip(PER_SECOND).zip(amounts) {
            *left = (*left + rate * seconds).min(rate * SAVED_SECONDS) - amount;
        }
        if left.iter().all(|&left| left >= 0.0) { Ok(()) } else { Err(Dropped::Flooding) }
    }
}

impl Outgoing {
    pub(super) async fn send(&mut self, mut bytes: Vec<u8>) -> Result<(), Dropped> {
        if let Some(encryptor) = &mut self.encryptor {
            encryptor.encrypt(&mut bytes);
        }
        Ok(self.socket.write_all(&bytes).await?)
    }
}
