//! A connection whose player is in the game.

use super::connection::{Connection, Incoming};
use super::link::Queue;
use super::{Arrival, COMPRESSION_THRESHOLD, Dropped, LINGER, Link, NetContext};
use crate::game::{Game, commands, packets, presence};
use crate::mailbox::Mailbox;
use crate::player::PlayerId;
use crate::sender::Sender;
use chunkwright_protocol::{Packets, Play, Serverbound, State};
use std::convert::Infallible;
use std::time::Duration;
use tokio::time::{Instant, interval_at, timeout};

/// A client leaves if it hears nothing for 20 seconds.
const KEEP_ALIVE: Duration = Duration::from_secs(10);

/// Takes a player out of the game if their connection's task panics.
struct RemoveOnPanic<'a> {
    id: PlayerId,
    mailbox: &'a Mailbox,
}

impl Drop for RemoveOnPanic<'_> {
    fn drop(&mut self) {
        let id = self.id;
        if std::thread::panicking() {
            self.mailbox
                .post(move |game| presence::remove(game, id, "Disconnected: an internal error"));
        }
    }
}

pub(super) async fn run(
    connection: Connection,
    arrival: Arrival,
    context: &NetContext,
) -> Result<(), Dropped> {
    let Connection { mut incoming, outgoing } = connection;
    let mut packets = Packets::new(arrival.version, Some(COMPRESSION_THRESHOLD));
    let (link, queue, drain, removed) = Link::new();
    let mut sending = tokio::spawn(drain.run(outgoing));
    let join = move |game: &mut Game| {
        let id = presence::join(game, arrival, link)?;
        // The join must reach the client before our first keep-alive.
        game.players.get_mut(&id).map(|player| player.flush());
        Ok::<_, String>(id)
    };
    match context.mailbox.ask(join).await.ok_or(Dropped::Closed)? {
        Ok(id) => {
            let _remove_on_panic = RemoveOnPanic { id, mailbox: &context.mailbox };
            tokio::select! {
                _ = removed => {}
                Err(cause) = listen(id, &mut incoming, &queue, &mut packets, context) => {
                    context.mailbox.post(move |game| presence::remove(game, id, &format!("Disconnected: {cause}")));
                }
            }
        }
        Err(reason) => {
            packets.disconnect(State::Play, &reason);
            queue.push(packets.take());
        }
    }
    drop(queue);
    let _ = tokio::join!(timeout(LINGER, &mut sending), incoming.linger());
    sending.abort();
    Ok(())
}

/// Passes the player's packets to the game, and checks with keep-alives that they still answer.
async fn listen(
    id: PlayerId,
    incoming: &mut Incoming,
    queue: &Queue,
    packets: &mut Packets,
    context: &NetContext,
) -> Result<Infallible, Dropped> {
    // The first waits a period too. A client answers on its network thread, which may still be
    // switching to the play state when the join arrives.
    let period = KEEP_ALIVE.min(context.silence_timeout / 3);
    let mut keep_alives = interval_at(Instant::now() + period, period);
    let (mut asked, mut answered, mut heard) = (0, 0, Instant::now());
    loop {
        tokio::select! {
            packet = incoming.next() => match packet? {
                Serverbound::Play(Play::Command(line)) => command(id, line, context).await?,
                Serverbound::Play(play) => context.mailbox.post(move |game| packets::handle(game, id, play)),
                Serverbound::Settings(settings) => context.mailbox.post(move |game| {
                    let player = game.players.get_mut(&id);
                    player.into_iter().for_each(|it| it.configure(settings, game.config.view_distance));
                }),
                Serverbound::KeepAlive(number) if number == answered + 1 && number <= asked => {
                    (answered, heard) = (number, Instant::now());
                }
                _ => return Err(Dropped::OutOfOrder),
            },
            _ = keep_alives.tick() => {
                if heard.elapsed() > context.silence_timeout {
                    return Err(Dropped::Silent);
                }
                asked += 1;
                packets.keep_alive(State::Play, asked);
                queue.push(packets.take());
            }
        }
    }
}

/// Parsing a long command can be slow, and must delay only its sender.
async fn command(id: PlayerId, line: String, context: &NetContext) -> Result<(), Dropped> {
    let (registry, version) = (context.registry, context.editor.world().version());
    let parsed =
        tokio::task::spawn_blocking(move || registry.parse(&format!("/{line}"), version)).await;
    let parsed = parsed.map_err(|_| Dropped::Closed)?;
    context.mailbox.post(move |game| commands::run(game, Sender::Player(id), parsed));
    Ok(())
}
