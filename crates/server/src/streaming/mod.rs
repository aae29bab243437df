//! Sending chunks and block updates to players.
//!
//! The server holds no blocks. It caches the packets of each chunk that a player is near, and drops
//! them when the last player leaves. Worker threads encode those packets from the editor's store,
//! with fresh light, and encode them again when the editor reports a change.
//!
//! A chunk that a sandbox reaches has packets of its own for those who see that sandbox.

mod cache;
mod chunk_entities;
mod encoder;
mod fake_blocks;
mod growth;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use chunk_entities::EntityTarget;
pub(crate) use growth::Growth;
pub(crate) use view::ChunkView;

use crate::Error;
use crate::broadcast::Broadcast;
use crate::mailbox::Mailbox;
use crate::player::Player;
use crate::players::Players;
use cache::{CacheEntry, CacheKey, PacketCache, Stale};
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_edit::{Change, Editor, Sandbox, Strategy};
use chunkwright_geom::BlockPos;
use chunkwright_protocol::Version;
use chunkwright_terrain::Landscape;
use chunkwright_world::{DimensionId, Key};
use encoder::{ChunkEncoder, ChunkPackets, EncodeRequest};
use fake_blocks::FakeBlocks;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::VecDeque;
use std::sync::Arc;

/// How many chunks may be queued for the workers. With more, a player who turns round would wait
/// for chunks that nobody needs any longer.
const MAX_PENDING_REQUESTS: usize = 96;

/// How many block updates are made in a tick, for all players together.
const UPDATES_PER_TICK: u32 = 4096;

#[derive(Debug)]
pub(crate) struct ChunkStreamer {
    cache: PacketCache,
    /// The entries that have a [`CacheEntry::stale`], the most urgent first.
    stale: VecDeque<CacheKey>,
    fake_blocks: FakeBlocks,
    pending_requests: usize,
    updates_left: u32,
    /// Generation counter of the cached chunk packets.
    generation: u64,
    encoder: Arc<ChunkEncoder>,
    /// Encodes whole chunks.
    chunk_pool: ThreadPool,
    /// Encodes the updates for small edits, which must not wait behind whole chunks.
    update_pool: ThreadPool,
    mailbox: Mailbox,
}

impl ChunkStreamer {
    pub(crate) fn new(editor: Arc<Editor>, mailbox: Mailbox) -> Result<Self, Error> {
        let pool = |name: &'static str, threads| {
            let builder =
                ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| name.into());
            // Without a handler, a panic in a job aborts the process.
            let mailbox = mailbox.clone();
            let builder = builder.panic_handler(move |_| mailbox.report_panic());
            builder.build().map_err(|cause| Error::Threads(cause.into()))
        };
        let growth = Growth::new(Landscape::of(editor.world())?);
        Ok(Self {
            cache: PacketCache::default(),
            stale: VecDeque::new(),
            fake_blocks: FakeBlocks::default(),
            pending_requests: 0,
            updates_left: UPDATES_PER_TICK,
            generation: 0,
            encoder: Arc::new(ChunkEncoder::new(growth, editor)),
            chunk_pool: pool("chunks", 0)?,
            update_pool: pool("updates", 1)?,
            mailbox,
        })
    }

    /// How many chunks somebody is near.
    pub(crate) fn loaded(&self) -> usize {
        self.cache.chunks()
    }

    /// Stops generating chunks.
    pub(crate) fn stop(&self) {
        self.encoder.growth.stop();
    }

    /// Invalidates the cached packets that a change to the world, or to a sandbox, affects.
    pub(crate) fn on_change(&mut self, change: Change, players: &mut Players) {
        let Change { records, strategy, sandbox, .. } = change;
        let mut invalidate = |key: Key, stale| {
            let Some(sandbox) = &sandbox else { return self.invalidate(key, stale) };
            self.invalidate_where(&key, stale, |entry| entry.sandboxes.contains(sandbox));
            let viewers = self.cache.at(&key).flat_map(|entry| entry.viewers.iter().copied());
            for id in Vec::from_iter(viewers) {
                if let Some(player) = players.get_mut(&id)
                    && player.view.sandboxes.contains(sandbox)
                {
                    self.update_cache_key(player, key.clone());
                }
            }
        };
        let mut lit = Vec::new();
        for (key, blocks) in records.into_iter().filter(|(key, _)| key.layer != Layer::Poi) {
            lit.extend(key.neighbours().into_iter().filter(|_| key.layer == Layer::Terrain));
            let stale = blocks.map_or(Stale::Whole, |blocks| Stale::Patch(blocks, strategy));
            invalidate(key.in_layer(Layer::Terrain), stale);
        }
        lit.into_iter()
            .for_each(|key| invalidate(key, Stale::Patch(ChunkMask::default(), strategy)));
    }

    /// Sets the sandboxes that a player sees, of which the last is on top.
    pub(crate) fn set_sandboxes(&mut self, player: &mut Player, sandboxes: Vec<Sandbox>) {
        if player.view.sandboxes != sandboxes {
            player.view.sandboxes = sandboxes;
            for chunk in player.view.near() {
                self.update_cache_key(player, Key::terrain(&player.dimension, chunk));
            }
        }
    }

    /// Whether a player has been sent the latest blocks of the chunks under them.
    pub(crate) fn has_sent_floor(&self, player: &Player) -> bool {
        let is_changing = |entry: &CacheEntry| entry.is_pending || entry.stale.is_some();
        let is_outdated = |chunk| {
            let entry = self.cache.seen_by(&Key::terrain(&player.dimension, chunk), player.id);
            entry.is_some_and(is_changing) || player.view.wanted().any(|it| it == chunk)
        };
        player.has_chunks_under() && !player.chunks_under().into_iter().any(is_outdated)
    }

    /// Sends a block again, with its block entity, to those who hold its chunk.
    pub(crate) fn resend(&mut self, dimension: &DimensionId, pos: BlockPos) {
        let mut cell = ChunkMask::default();
        cell.insert(pos);
        self.invalidate(Key::terrain(dimension, pos.chunk()), Stale::Resend(cell));
    }

    /// The current generation, for [`resend_if_newer`](Self::resend_if_newer).
    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    /// Sends blocks again if their chunk's packets are newer than the generation `since`. A caller
    /// that read the blocks then and sends them now may be overwriting a later change on the
    /// client.
    pub(crate) fn resend_if_newer(
        &mut self,
        dimension: &DimensionId,
        cells: impl Iterator<Item = BlockPos>,
        since: u64,
    ) {
        for pos in cells {
            let (key, mut cell) = (Key::terrain(dimension, pos.chunk()), ChunkMask::default());
            cell.insert(pos);
            self.invalidate_where(&key, Stale::Patch(cell, Strategy::Synchronous), |it| {
                it.generation > since
            });
        }
    }

    /// Requests new packets for the stale entries.
    pub(crate) fn refresh(&mut self, players: &mut Players) {
        for cache_key in std::mem::take(&mut self.stale) {
            let Some(entry) = self.cache.get(&cache_key) else { continue };
            let must_wait = match &entry.stale {
                Some(Stale::Patch(_, Strategy::Synchronous)) => self.updates_left == 0,
                Some(Stale::Patch(_, Strategy::Asynchronous)) => {
                    self.pending_requests >= MAX_PENDING_REQUESTS
                }
                _ => false,
            };
            if entry.is_pending || must_wait {
                self.stale.push_back(cache_key);
                continue;
            }
            match entry.stale.take() {
                Some(Stale::Whole) => {
                    entry.encoded = ChunkPackets::default();
                    for id in &entry.viewers {
                        players
                            .get_mut(id)
                            .into_iter()
                            .for_each(|it| it.view.want(cache_key.key.chunk));
                    }
                }
                Some(Stale::Patch(blocks, strategy)) if !entry.encoded.is_blank() => {
                    self.updates_left = self.updates_left.saturating_sub(blocks.count());
                    self.request(cache_key, None, Some(blocks), strategy);
                }
                Some(Stale::Resend(blocks)) if !entry.encoded.is_blank() => {
                    entry.is_pending = true;
                    let request = EncodeRequest::new(cache_key, &entry.encoded, None, Some(blocks));
                    self.request_blocks(request);
                }
                _ => {}
            }
        }
    }

    /// Sends each player the nearest chunks that they lack.
    pub(crate) fn tick(&mut self, players: &mut Players) {
        self.updates_left = UPDATES_PER_TICK;
        let share = (MAX_PENDING_REQUESTS / players.len().max(1)).max(2);
        for player in players.values_mut() {
            self.update_view(player);
            self.stream(player, share);
        }
    }

    /// Stops streaming to a player who leaves a dimension.
    pub(crate) fn remove_viewer(&mut self, player: &mut Player) {
        for chunk in player.view.clear() {
            self.cache.unwatch(&Key::terrain(&player.dimension, chunk), player.id);
        }
    }

    fn update_view(&mut self, player: &mut Player) {
        let centre = player.block().chunk();
        let Some(change) = player.view.centre_on(centre) else { return };
        player.packets.chunk_centre(centre);
        for chunk in change.unloaded {
            player.view.set_entities(chunk, Arc::default(), &mut player.packets);
            player.packets.unload_chunk(chunk);
        }
        for chunk in change.left {
            self.cache.unwatch(&Key::terrain(&player.dimension, chunk), player.id);
        }
        for chunk in change.entered {
            let key = Key::terrain(&player.dimension, chunk);
            self.cache.watch(CacheKey::new(key, &player.view.sandboxes), player.id);
        }
    }

    /// Sends a near chunk again, if other sandboxes reach it now than when the player last had it.
    fn update_cache_key(&mut self, player: &mut Player, key: Key) {
        let cache_key = CacheKey::new(key, &player.view.sandboxes);
        let old = self.cache.seen_by(&cache_key.key, player.id);
        if old.is_some_and(|entry| entry.sandboxes != cache_key.sandboxes) {
            self.cache.unwatch(&cache_key.key, player.id);
            player.view.want(cache_key.key.chunk);
            self.generation += 1;
            self.cache.watch(cache_key, player.id).generation = self.generation;
        }
    }

    /// Sends a batch of chunks, and requests the next `share` that are not encoded yet.
    fn stream(&mut self, player: &mut Player, share: usize) {
        let room = if player.link.is_busy() { 0 } else { player.view.room() };
        let (version, mut sent, mut missing) = (player.packets.version(), Vec::new(), Vec::new());
        let runner = player.as_runner();
        for chunk in player.view.wanted() {
            let key = Key::terrain(&player.dimension, chunk);
            let Some(entry) = self.cache.seen_by(&key, player.id) else { continue };
            match entry.encoded.packets.get(version) {
                Some(_) if sent.len() == room => break,
                Some(packets) => {
                    if sent.is_empty() {
                        player.packets.start_chunks();
                    }
                    player.packets.append(packets);
                    self.fake_blocks.send(&key, |_| true, runner, &mut player.packets);
                    sent.push((chunk, entry.encoded.entities.clone()));
                }
                None if missing.len() == share => break,
                None => missing.push(entry.cache_key(&key)),
            }
        }
        if !sent.is_empty() {
            player.packets.finish_chunks(sent.len());
            player.view.batch_sent(&Vec::from_iter(sent.iter().map(|it| it.0)));
            for (chunk, entities) in sent {
                player.view.set_entities(chunk, entities, &mut player.packets);
            }
        }
        missing
            .into_iter()
            .for_each(|it| self.request(it, Some(version), None, Strategy::Asynchronous));
    }

    /// Has a worker encode an entry's packets again, for the versions that it had and `also`
    /// another, and with updates for the players who hold the old ones.
    fn request(
        &mut self,
        cache_key: CacheKey,
        also: Option<Version>,
        patch: Option<ChunkMask>,
        strategy: Strategy,
    ) {
        let Some(entry) = self.cache.get(&cache_key).filter(|entry| !entry.is_pending) else {
            return;
        };
        entry.is_pending = true;
        self.pending_requests += 1;
        let request = EncodeRequest::new(cache_key, &entry.encoded, also, patch);
        let (encoder, mailbox) = (self.encoder.clone(), self.mailbox.clone());
        let pool =
            if strategy == Strategy::Synchronous { &self.update_pool } else { &self.chunk_pool };
        pool.spawn_fifo(move || {
            let (encoded, updates) = encoder.encode_chunk(&request);
            mailbox.post(move |game| {
                game.streamer.store(&request, encoded, &updates, &mut game.players);
            });
        });
    }

    fn store(
        &mut self,
        request: &EncodeRequest,
        encoded: ChunkPackets,
        updates: &Broadcast,
        players: &mut Players,
    ) {
        self.pending_requests -= 1;
        self.generation += 1;
        let Some(entry) = self.cache.get(&request.cache_key) else { return };
        (entry.encoded, entry.generation) = (encoded, self.generation);
        self.deliver(request, updates, players);
    }

    /// Has a worker encode only block updates, which costs far less than a chunk with its light.
    fn request_blocks(&self, request: EncodeRequest) {
        let (encoder, mailbox) = (self.encoder.clone(), self.mailbox.clone());
        self.update_pool.spawn_fifo(move || {
            let updates = encoder.blocks(&request);
            mailbox.post(move |game| game.streamer.deliver(&request, &updates, &mut game.players));
        });
    }

    /// Completes an entry's request, and sends the updates to the players who hold the chunk.
    fn deliver(&mut self, request: &EncodeRequest, updates: &Broadcast, players: &mut Players) {
        let Some(entry) = self.cache.get(&request.cache_key) else { return };
        let key = &request.cache_key.key;
        entry.is_pending = false;
        for id in &entry.viewers {
            if let Some(player) = players.get_mut(id).filter(|it| it.view.has(key.chunk))
                && let Some(packets) = updates.get(player.packets.version())
            {
                player.packets.append(packets);
                self.fake_blocks.send(
                    key,
                    |pos| request.patch.contains(pos),
                    player.as_runner(),
                    &mut player.packets,
                );
            }
        }
        self.cache.unload_idle(key);
    }

    fn invalidate(&mut self, key: Key, new: Stale) {
        self.invalidate_where(&key, new, |_| true);
    }

    fn invalidate_where(&mut self, key: &Key, new: Stale, is_meant: impl Fn(&CacheEntry) -> bool) {
        for entry in self.cache.at(key).filter(|entry| is_meant(entry)) {
            if entry.invalidate(new.clone()) {
                self.stale.push_back(entry.cache_key(key));
            }
        }
    }
}
