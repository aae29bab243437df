//! RCON: the console's commands over a socket, for whoever knows the password.
//! Nothing is encrypted.

use super::{Dropped, NetContext};
use crate::game::commands;
use crate::sender::Sender;
use chunkwright_protocol::RconPacket;
use sha2::{Digest, Sha256};
use std::io;
use std::sync::Arc;
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

const CONNECTIONS: usize = 16;
/// A wrong password keeps its connection for this long, which limits the rate of guesses.
const PENALTY: Duration = Duration::from_secs(1);

const ANSWER: i32 = 0;
const COMMAND: i32 = 2;
const VERDICT: i32 = 2;
const LOGIN: i32 = 3;

pub(super) async fn accept(listener: TcpListener, password: String, context: Arc<NetContext>) {
    // Hashes have one length, so comparing them tells nothing of the password's.
    let hash: [u8; 32] = Sha256::digest(password).into();
    let permits = Arc::new(Semaphore::new(CONNECTIONS));
    loop {
        let (socket, peer) = super::next_connection(&listener).await;
        let Ok(permit) = permits.clone().try_acquire_owned() else { continue };
        let context = context.clone();
        tokio::spawn(async move {
            match serve(socket, hash, &context).await {
                Err(Dropped::Refused(why)) => warn!("refused RCON to {peer}: {why}"),
                Err(cause) => debug!("dropped RCON of {peer}: {cause}"),
                Ok(()) => {}
            }
            drop(permit);
        });
    }
}

async fn serve(mut socket: TcpStream, hash: [u8; 32], context: &NetContext) -> Result<(), Dropped> {
    socket.set_nodelay(true)?;
    let mut received = Vec::new();
    let login = timeout(context.login_timeout, read(&mut socket, &mut received)).await;
    let RconPacket { id, kind, text: guess } = login.map_err(|_| Dropped::Silent)??;
    if kind != LOGIN || !bool::from(Sha256::digest(guess)[..].ct_eq(&hash)) {
        sleep(PENALTY).await;
        write(&mut socket, -1, VERDICT, "").await?;
        return Err(Dropped::Refused("the password is wrong".into()));
    }
    write(&mut socket, id, VERDICT, "").await?;
    loop {
        let RconPacket { id, kind, text: line } = read(&mut socket, &mut received).await?;
        // A server that stops waits for this, so the answer to `stop` gets out.
        let _busy = context.permits.try_acquire();
        // Clients send another type after a command, to learn where a long answer ends.
        let answer = if kind == COMMAND { run(line, context).await } else { String::new() };
        let sent = timeout(context.silence_timeout, write(&mut socket, id, ANSWER, &answer)).await;
        sent.map_err(|_| Dropped::Silent)??;
    }
}

/// The command's whole output, once it is done.
async fn run(line: String, context: &NetContext) -> String {
    let ((sender, mut said), mut texts) = (mpsc::unbounded_channel(), Vec::new());
    context.mailbox.post(move |game| commands::run_line(game, Sender::Rcon(sender), &line));
    while let Some(text) = said.recv().await {
        texts.push(text);
    }
    texts.join("\n")
}

async fn read(socket: &mut TcpStream, received: &mut Vec<u8>) -> Result<RconPacket, Dropped> {
    loop {
        if let Some(packet) =
            RconPacket::take(received).map_err(|it| Dropped::Refused(it.to_string()))?
        {
            return Ok(packet);
        }
        if socket.read_buf(received).await? == 0 {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
    }
}

async fn write(socket: &mut TcpStream, id: i32, kind: i32, text: &str) -> Result<(), Dropped> {
    Ok(socket.write_all(&RconPacket { id, kind, text: text.into() }.to_bytes()).await?)
}
