//! What players see of the world.
//!
//! The server holds no blocks. It holds the packet of each chunk that somebody is near, and drops
//! it when the last of them leaves. Worker threads make those packets from the editor's store, with
//! fresh light, and make them anew when the editor reports a change.
//!
//! A chunk that a sandbox reaches has packets of its own for those who see that sandbox.

mod covers;
mod fittings;
mod growth;
mod painter;
mod sight;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use growth::Growth;
pub(crate) use sight::Sight;

use crate::Error;
use crate::broadcast::Broadcast;
use crate::mailbox::Mailbox;
use crate::player::Player;
use crate::players::Players;
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_edit::{Change, Editor, Sandbox, Strategy};
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Version;
use chunkwright_terrain::Landscape;
use chunkwright_world::{DimensionId, Key};
use covers::Covers;
use painter::{Order, Painter, Picture};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::VecDeque;
use std::sync::Arc;
use tiles::{Spot, Stale, Tile, Tiles};

/// How many chunks may wait for the workers. With more, a player who turns would wait for chunks
/// that nobody wants any longer.
const ORDERS: usize = 96;

/// How many block updates are made in a tick, for all players together.
const UPDATES_PER_TICK: u32 = 4096;

#[derive(Debug)]
pub(crate) struct Scenery {
    tiles: Tiles,
    /// The tiles that have a [`Tile::stale`], the most urgent first.
    stale: VecDeque<Spot>,
    covers: Covers,
    orders: usize,
    updates_left: u32,
    /// How many pictures have been hung.
    pictures: u64,
    painter: Arc<Painter>,
    /// Makes whole chunks.
    bulk: ThreadPool,
    /// Makes the updates for small edits, which must not wait behind those.
    prompt: ThreadPool,
    mailbox: Mailbox,
}

impl Scenery {
    pub(crate) fn new(editor: Arc<Editor>, mailbox: Mailbox) -> Result<Self, Error> {
        let pool = |name: &'static str, threads| {
            let builder =
                ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| name.into());
            // Without a handler, a panic in a job aborts the process.
            let mailbox = mailbox.clone();
            let builder = builder.panic_handler(move |_| mailbox.report_panic());
            builder.build().map_err(|cause| Error::Threads(cause.into()))
        };
        Ok(Self {
            tiles: Tiles::default(),
            stale: VecDeque::new(),
            covers: Covers::default(),
            orders: 0,
            updates_left: UPDATES_PER_TICK,
            pictures: 0,
            painter: Arc::new(Painter::new(Growth::new(Landscape::of(editor.world())?), editor)),
            bulk: pool("chunks", 0)?,
            prompt: pool("updates", 1)?,
            mailbox,
        })
    }

    /// How many chunks somebody is near.
    pub(crate) fn loaded(&self) -> usize {
        self.tiles.chunks()
    }

    /// Adds nothing more to the world.
    pub(crate) fn stop(&self) {
        self.painter.growth.stop();
    }

    /// Notes a change to the world, or to a sandbox.
    pub(crate) fn follow(&mut self, change: Change, players: &mut Players) {
        let Change { records, strategy, sandbox, .. } = change;
        let mut spoil = |key: Key, stale| {
            let Some(sandbox) = &sandbox else { return self.spoil(key, stale) };
            self.spoil_where(&key, stale, |tile| tile.lens.contains(sandbox));
            let viewers = self.tiles.at(&key).flat_map(|tile| tile.viewers.iter().copied());
            for id in Vec::from_iter(viewers) {
                if let Some(player) = players.get_mut(&id)
                    && player.sight.sandboxes.contains(sandbox)
                {
                    self.refocus(player, key.clone());
                }
            }
        };
        let mut lit = Vec::new();
        for (key, blocks) in records.into_iter().filter(|(key, _)| key.layer != Layer::Poi) {
            lit.extend(key.neighbours().into_iter().filter(|_| key.layer == Layer::Terrain));
            let stale = blocks.map_or(Stale::Whole, |blocks| Stale::Patch(blocks, strategy));
            spoil(key.in_layer(Layer::Terrain), stale);
        }
        lit.into_iter().for_each(|key| spoil(key, Stale::Patch(ChunkMask::default(), strategy)));
    }

    /// Has a player see the world through these sandboxes, of which the last is on top.
    pub(crate) fn look_through(&mut self, player: &mut Player, sandboxes: Vec<Sandbox>) {
        if player.sight.sandboxes != sandboxes {
            player.sight.sandboxes = sandboxes;
            for chunk in player.sight.near() {
                self.refocus(player, Key::terrain(&player.dimension, chunk));
            }
        }
    }

    /// Whether a player has been sent the latest blocks of the chunks under them.
    pub(crate) fn has_sent_floor(&self, player: &Player) -> bool {
        let is_changing = |tile: &Tile| tile.is_ordered || tile.stale.is_some();
        let is_outdated = |chunk| {
            let tile = self.tiles.seen_by(&Key::terrain(&player.dimension, chunk), player.id);
            tile.is_some_and(is_changing) || player.sight.wanted().any(|it| it == chunk)
        };
        player.has_chunks_under() && !player.chunks_under().into_iter().any(is_outdated)
    }

    /// Sends a block again, with its block entity, to those who hold its chunk.
    pub(crate) fn resend(&mut self, dimension: &DimensionId, pos: BlockPos) {
        let mut cell = ChunkMask::default();
        cell.insert(pos);
        self.spoil(Key::terrain(dimension, pos.chunk()), Stale::Uncovered(cell));
    }

    /// A moment, for [`repeat`](Self::repeat).
    pub(crate) fn pictures(&self) -> u64 {
        self.pictures
    }

    /// Sends blocks again if their chunk has been shown since a moment. Whoever has read them since
    /// then and sends them now may be covering up a later change.
    pub(crate) fn repeat(
        &mut self,
        dimension: &DimensionId,
        cells: impl Iterator<Item = BlockPos>,
        since: u64,
    ) {
        for pos in cells {
            let (key, mut cell) = (Key::terrain(dimension, pos.chunk()), ChunkMask::default());
            cell.insert(pos);
            self.spoil_where(&key, Stale::Patch(cell, Strategy::Synchronous), |it| it.hung > since);
        }
    }

    /// Sees to the tiles that have changed.
    pub(crate) fn refresh(&mut self, players: &mut Players) {
        for spot in std::mem::take(&mut self.stale) {
            let Some(tile) = self.tiles.get(&spot) else { continue };
            let must_wait = match &tile.stale {
                Some(Stale::Patch(_, Strategy::Synchronous)) => self.updates_left == 0,
                Some(Stale::Patch(_, Strategy::Asynchronous)) => self.orders >= ORDERS,
                _ => false,
            };
            if tile.is_ordered || must_wait {
                self.stale.push_back(spot);
                continue;
            }
            match tile.stale.take() {
                Some(Stale::Whole) => {
                    tile.picture = Picture::default();
                    for id in &tile.viewers {
                        players
                            .get_mut(id)
                            .into_iter()
                            .for_each(|it| it.sight.want(spot.key.chunk));
                    }
                }
                Some(Stale::Patch(blocks, strategy)) if !tile.picture.is_blank() => {
                    self.updates_left = self.updates_left.saturating_sub(blocks.count());
                    self.order(spot, None, Some(blocks), strategy);
                }
                Some(Stale::Uncovered(blocks)) if !tile.picture.is_blank() => {
                    tile.is_ordered = true;
                    let order = Order::new(spot, &tile.picture, None, Some(blocks));
                    self.reveal(order);
                }
                _ => {}
            }
        }
    }

    /// Sends each player the nearest chunks that they lack.
    pub(crate) fn tick(&mut self, players: &mut Players) {
        self.updates_left = UPDATES_PER_TICK;
        let share = (ORDERS / players.len().max(1)).max(2);
        for player in players.values_mut() {
            self.look_around(player);
            self.stream(player, share);
        }
    }

    /// Takes all chunks from a player who leaves a dimension.
    pub(crate) fn forget(&mut self, player: &mut Player) {
        for chunk in player.sight.clear() {
            self.tiles.unwatch(&Key::terrain(&player.dimension, chunk), player.id);
        }
    }

    fn look_around(&mut self, player: &mut Player) {
        let centre = player.block().chunk();
        let Some(shift) = player.sight.centre_on(centre) else { return };
        player.packets.chunk_centre(centre);
        for chunk in shift.unloaded {
            player.sight.decorate(chunk, 0..0, &mut player.packets);
            player.packets.unload_chunk(chunk);
        }
        for chunk in shift.left {
            self.tiles.unwatch(&Key::terrain(&player.dimension, chunk), player.id);
        }
        for chunk in shift.entered {
            let key = Key::terrain(&player.dimension, chunk);
            self.tiles.watch(Spot::new(key, &player.sight.sandboxes), player.id);
        }
    }

    /// Sends a near chunk again, if other sandboxes reach it now than when the player last had it.
    fn refocus(&mut self, player: &mut Player, key: Key) {
        let spot = Spot::new(key, &player.sight.sandboxes);
        if self.tiles.seen_by(&spot.key, player.id).is_some_and(|tile| tile.lens != spot.lens) {
            self.tiles.unwatch(&spot.key, player.id);
            player.sight.want(spot.key.chunk);
            self.pictures += 1;
            self.tiles.watch(spot, player.id).hung = self.pictures;
        }
    }

    /// Sends a batch of chunks, and orders the next `share` that are not ready.
    fn stream(&mut self, player: &mut Player, share: usize) {
        let room = if player.link.is_busy() { 0 } else { player.sight.room() };
        let (version, mut sent, mut missing) = (player.packets.version(), Vec::new(), Vec::new());
        for chunk in player.sight.wanted() {
            let key = Key::terrain(&player.dimension, chunk);
            let Some(tile) = self.tiles.seen_by(&key, player.id) else { continue };
            match tile.picture.packets.get(version) {
                Some(_) if sent.len() == room => break,
                Some(packets) => {
                    if sent.is_empty() {
                        player.packets.start_chunks();
                    }
                    player.packets.append(packets);
                    self.covers.send(&key, |_| true, &mut player.packets);
                    sent.push((chunk, tile.picture.decorations.clone()));
                }
                None if missing.len() == share => break,
                None => missing.push(tile.spot(&key)),
            }
        }
        if !sent.is_empty() {
            player.packets.finish_chunks(sent.len());
            player.sight.batch_sent(&Vec::from_iter(sent.iter().map(|it| it.0)));
            for (chunk, decorations) in sent {
                player.sight.decorate(chunk, decorations, &mut player.packets);
            }
        }
        missing
            .into_iter()
            .for_each(|it| self.order(it, Some(version), None, Strategy::Asynchronous));
    }

    /// Has a tile's picture made anew, for the versions that it had and `also` another, and with
    /// updates for the players who hold the old one.
    fn order(
        &mut self,
        spot: Spot,
        also: Option<Version>,
        patch: Option<ChunkMask>,
        how: Strategy,
    ) {
        let Some(tile) = self.tiles.get(&spot).filter(|tile| !tile.is_ordered) else { return };
        tile.is_ordered = true;
        self.orders += 1;
        let order = Order::new(spot, &tile.picture, also, patch);
        let (painter, mailbox) = (self.painter.clone(), self.mailbox.clone());
        let pool = if how == Strategy::Synchronous { &self.prompt } else { &self.bulk };
        pool.spawn_fifo(move || {
            let (picture, updates) = painter.paint(&order);
            mailbox.post(move |game| {
                game.scenery.hang(&order, picture, &updates, &mut game.players);
            });
        });
    }

    fn hang(
        &mut self,
        order: &Order,
        picture: Picture,
        updates: &Broadcast,
        players: &mut Players,
    ) {
        self.orders -= 1;
        self.pictures += 1;
        let Some(tile) = self.tiles.get(&order.spot) else { return };
        (tile.picture, tile.hung) = (picture, self.pictures);
        self.deliver(order, updates, players);
    }

    /// Has blocks sent again, which costs far less than a picture with its light.
    fn reveal(&self, order: Order) {
        let (painter, mailbox) = (self.painter.clone(), self.mailbox.clone());
        self.prompt.spawn_fifo(move || {
            let updates = painter.blocks(&order);
            mailbox.post(move |game| game.scenery.deliver(&order, &updates, &mut game.players));
        });
    }

    /// Ends a tile's order, with the updates for those who hold the chunk.
    fn deliver(&mut self, order: &Order, updates: &Broadcast, players: &mut Players) {
        let Some(tile) = self.tiles.get(&order.spot) else { return };
        let key = &order.spot.key;
        tile.is_ordered = false;
        let mut covers = Broadcast::default();
        for id in &tile.viewers {
            if let Some(player) = players.get_mut(id).filter(|it| it.sight.has(key.chunk))
                && let Some(packets) = updates.get(player.packets.version())
            {
                player.packets.append(packets);
                covers.send(&mut player.packets, |to| {
                    self.covers.send(key, |pos| order.patch.contains(pos), to);
                });
            }
        }
        self.tiles.unload_idle(key);
    }

    fn spoil(&mut self, key: Key, new: Stale) {
        self.spoil_where(&key, new, |_| true);
    }

    fn spoil_where(&mut self, key: &Key, new: Stale, is_meant: impl Fn(&Tile) -> bool) {
        for tile in self.tiles.at(key).filter(|tile| is_meant(tile)) {
            if tile.spoil(new.clone()) {
                self.stale.push_back(tile.spot(key));
            }
        }
    }
}
