//! RCON: the console's commands over a socket, for whoever knows the password.
//!
//! A packet is its length, an id, a type, a text and two zero bytes. Numbers are 32 bits, with the
//! lowest byte first. Nothing is encrypted.

use super::{Dropped, NetContext};
use crate::game::commands;
use crate::sender::Sender;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

const CONNECTIONS: usize = 16;
/// The most bytes of text in a packet.
const TEXT_LIMIT: usize = 4096;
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
    let login = timeout(context.login_timeout, read(&mut socket)).await;
    let (id, kind, guess) = login.map_err(|_| Dropped::Silent)??;
    if kind != LOGIN || !bool::from(Sha256::digest(guess)[..].ct_eq(&hash)) {
        sleep(PENALTY).await;
        write(&mut socket, -1, VERDICT, "").await?;
        return Err(Dropped::Refused("the password is wrong".into()));
    }
    write(&mut socket, id, VERDICT, "").await?;
    loop {
        let (id, kind, line) = read(&mut socket).await?;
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

/// The id, the type and the text.
async fn read(socket: &mut TcpStream) -> Result<(i32, i32, String), Dropped> {
    let length = (socket.read_u32_le().await? as usize).checked_sub(10);
    let length = length.filter(|&length| length <= TEXT_LIMIT);
    let mut text = vec![0; 2 + length.ok_or(Dropped::Refused("a bad packet length".into()))?];
    let (id, kind) = (socket.read_i32_le().await?, socket.read_i32_le().await?);
    socket.read_exact(&mut text).await?;
    Ok((id, kind, String::from_utf8_lossy(&text[..text.len() - 2]).into_owned()))
}

/// A long text takes several packets.
async fn write(socket: &mut TcpStream, id: i32, kind: i32, mut text: &str) -> Result<(), Dropped> {
    loop {
        let part;
        (part, text) = text.split_at(text.floor_char_boundary(TEXT_LIMIT));
        let head = [part.len() as i32 + 10, id, kind].map(i32::to_le_bytes);
        socket.write_all(&[head.as_flattened(), part.as_bytes(), &[0, 0]].concat()).await?;
        if text.is_empty() {
            return Ok(());
        }
    }
}
