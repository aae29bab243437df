//! Sockets. Each connection is an async task, which logs its client in and then relays packets both
//! ways. An error in one connection closes only that one.

mod connection;
mod identity;
mod link;
mod login;
mod rcon;
mod relay;
mod signals;

pub(crate) use link::{Congested, Link};
pub(crate) use login::Arrival;

use crate::Error;
use crate::game::Game;
use crate::mailbox::Mailbox;
use chunkwright_builder::Registry;
use chunkwright_edit::Editor;
use chunkwright_protocol::Dimension;
use connection::Connection;
use identity::Identification;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

/// Packets of at least this many bytes are compressed.
pub(crate) const COMPRESSION_THRESHOLD: usize = 256;

/// How many connections may be logging in. A further one evicts the oldest, so idle connections
/// cannot keep players out.
const LOGINS: usize = 128;

/// How long a closing connection has to take its last packets.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) address: SocketAddr,
    pub(crate) rcon_address: Option<SocketAddr>,
    runtime: Runtime,
    context: Arc<NetContext>,
}

/// What all connections share.
#[derive(Debug)]
struct NetContext {
    mailbox: Mailbox,
    editor: Arc<Editor>,
    registry: Registry,
    identification: Identification,
    dimensions: Arc<[Dimension]>,
    login_timeout: Duration,
    silence_timeout: Duration,
    capacity: u32,
    /// A permit for each connection that may be open.
    permits: Arc<Semaphore>,
}

impl Network {
    pub(crate) fn bind(game: &Game) -> Result<Self, Error> {
        let (config, mut builder) = (&game.config, tokio::runtime::Builder::new_multi_thread());
        let runtime = builder.worker_threads(2).thread_name("network").enable_all().build();
        let runtime = runtime.map_err(|cause| Error::Threads(cause.into()))?;
        let listen = |address| {
            let listener = runtime.block_on(TcpListener::bind(address));
            let bound = listener.and_then(|listener| Ok((listener.local_addr()?, listener)));
            bound.map_err(|cause| Error::Bind { address, cause })
        };
        let (address, listener) = listen(config.address()?)?;
        // There is room for connections that are closing, too.
        let capacity = config.max_players.min(1 << 16) + 4 * LOGINS;
        let context = Arc::new(NetContext {
            mailbox: game.mailbox.clone(),
            editor: game.editor.clone(),
            registry: game.sessions.registry,
            identification: Identification::new(config)?,
            dimensions: game.dimensions.all.clone(),
            login_timeout: Duration::from_secs(config.login_timeout.into()),
            silence_timeout: Duration::from_secs(config.silence_timeout.into()),
            capacity: capacity as u32,
            permits: Arc::new(Semaphore::new(capacity)),
        });
        let mut rcon_address = None;
        if let Some(password) = &config.rcon_password {
            let (address, listener) = listen(config.rcon_bind.resolve()?)?;
            runtime.spawn(rcon::accept(listener, password.clone(), context.clone()));
            rcon_address = Some(address);
        }
        runtime.spawn(accept(listener, context.clone()));
        Ok(Self { address, rcon_address, runtime, context })
    }

    /// Gives the connections a moment to send their last packets.
    pub(crate) fn close(self) {
        let all_closed = self.context.permits.acquire_many(self.context.capacity);
        let _ = self.runtime.block_on(async { timeout(LINGER, all_closed).await });
        self.runtime.shutdown_background();
    }
}

async fn accept(listener: TcpListener, context: Arc<NetContext>) {
    // Dropping one of these ends a login.
    let mut logins = VecDeque::<oneshot::Sender<()>>::new();
    loop {
        let (socket, peer) = next_connection(&listener).await;
        logins.retain(|login| !login.is_closed());
        if logins.len() == LOGINS {
            logins.pop_front();
        }
        let Ok(permit) = context.permits.clone().try_acquire_owned() else { continue };
        let (context, (login, evicted)) = (context.clone(), oneshot::channel());
        logins.push_back(login);
        tokio::spawn(async move {
            if let Err(cause) = serve(socket, &context, evicted).await {
                debug!("dropped {peer}: {cause}");
            }
            drop(permit);
        });
    }
}

async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(connection) => return connection,
            // Out of file handles, most likely, until some connection ends.
            Err(cause) => warn!("cannot accept a connection: {cause}"),
        }
        sleep(Duration::from_secs(1)).await;
    }
}

async fn serve(
    socket: TcpStream,
    context: &NetContext,
    evicted: oneshot::Receiver<()>,
) -> Result<(), Dropped> {
    let mut connection = Connection::new(socket)?;
    let arrival = tokio::select! {
        arrival = login::run(&mut connection, context) => arrival?,
        _ = timeout(context.login_timeout, evicted) => return Err(Dropped::Silent),
    };
    match arrival {
        Some(arrival) => relay::run(connection, arrival, context).await,
        None => Ok(()),
    }
}

/// Why a connection is closed early.
#[derive(Debug, thiserror::Error)]
enum Dropped {
    #[error("the connection has closed")]
    Closed,
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("{0}")]
    Malformed(#[from] chunkwright_protocol::Error),
    #[error("a packet came out of order")]
    OutOfOrder,
    #[error("too many packets")]
    Flooding,
    #[error("timed out")]
    Silent,
    /// Holds the message for the player.
    #[error("{0}")]
    Refused(String),
}
