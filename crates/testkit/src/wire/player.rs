//! A client that keeps the state which the game's client keeps and mineflayer does not.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::net::SocketAddr;
use std::time::Instant;

use super::{Client, PATIENCE, Packet, Release, read_var, var};

/// The bit of an entity's flags.
const GLIDING: u8 = 0x80;

/// A player in the game. Its methods panic if the connection fails.
#[derive(Debug)]
pub struct Player {
    /// For all that has no method here.
    pub client: Client,
    /// Its own entity id.
    pub entity: usize,
    /// Where the feet are. As in the game, they sink after a teleport into a missing chunk.
    pub position: [f64; 3],
    /// How far away it can click on blocks.
    pub reach: f64,
    /// Only the server ends a glide.
    pub is_gliding: bool,
    /// The number of each entity's pose, once the server has set it.
    pub poses: HashMap<usize, usize>,
    /// The entity of each arm swing so far.
    pub swings: Vec<usize>,
    /// How many items each slot of the last window holds, up to the first stack with components.
    pub counts: Vec<usize>,
    window: usize,
    chunks: HashSet<[i32; 2]>,
    /// By packed position. Those that come within a chunk are not read.
    block_entities: HashMap<i64, Packet>,
    /// The blocks that it shows as broken, each with the sequence number of its last click.
    predicted: HashMap<i64, usize>,
    sequence: usize,
}

impl Player {
    /// Joins, and waits as the loading screen does.
    pub fn join(address: SocketAddr, release: Release, name: &str) -> Self {
        let mut player = Self {
            client: Client::hello(address, release, name).expect("the server listens"),
            entity: 0,
            position: [0.0; 3],
            reach: 4.5,
            is_gliding: false,
            poses: HashMap::new(),
            swings: Vec::new(),
            counts: Vec::new(),
            window: 0,
            chunks: HashSet::new(),
            block_entities: HashMap::new(),
            predicted: HashMap::new(),
            sequence: 0,
        };
        player.until(Self::has_chunk);
        player
    }

    /// Handles packets until a condition holds.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "waited in vain, at {:?}", self.position);
            self.next_packet();
        }
    }

    /// Handles packets up to and with a line of chat that has these words.
    #[track_caller]
    pub fn hears(&mut self, words: &str) {
        let (start, is_line) =
            (Instant::now(), |it: Packet| it.name == "system_chat" && it.says(words));
        while !is_line(self.next_packet()) {
            assert!(start.elapsed() < PATIENCE, "no {words:?} in the chat");
        }
    }

    /// Types a command, and waits for `answer` in the chat.
    #[track_caller]
    pub fn run(&mut self, line: &str, answer: &str) {
        self.client.command(line).expect("still connected");
        self.hears(answer);
    }

    /// Sends a packet.
    pub fn send(&self, name: &str, fields: &[u8]) {
        self.client.send(name, fields).expect("still connected");
    }

    /// Whether it holds the chunk that it is in.
    pub fn has_chunk(&self) -> bool {
        self.chunks.contains(&[0, 2].map(|axis| self.position[axis].floor() as i32 >> 4))
    }

    /// Whether a block's entity has these words, since the last click on the block.
    pub fn reads(&self, at: [i32; 3], words: &str) -> bool {
        self.block_entities.get(&packed(at)).is_some_and(|it| it.says(words))
    }

    /// Sets a slot of the inventory, as creative mode does. The hotbar starts at 36.
    pub fn take(&self, slot: i16, item: &str, count: usize) {
        let id = self.client.release.names("item").iter().position(|it| *it == item);
        let stack = [var(count), var(id.expect("an item")), vec![0, 0]].concat();
        self.send("set_creative_mode_slot", &[&slot.to_be_bytes()[..], &stack].concat());
    }

    /// Left-clicks a block, and drops its block entity, as the game does in creative mode.
    pub fn dig(&mut self, at: [i32; 3]) {
        self.sequence += 1;
        self.block_entities.remove(&packed(at));
        self.predicted.insert(packed(at), self.sequence);
        let (start, top) = ([0], [1]);
        self.send(
            "player_action",
            &[&start[..], &packed(at).to_be_bytes(), &top, &var(self.sequence)].concat(),
        );
    }

    /// Right-clicks the top of a block. Up to 26.2 the game reports its arm's swing too.
    pub fn click(&mut self, at: [i32; 3]) {
        self.sequence += 1;
        let (main_hand, top, cursor) = ([0], [1], [0.5, 1.0, 0.5].map(f32::to_be_bytes));
        let aim = [&main_hand[..], &packed(at).to_be_bytes(), &top, cursor.as_flattened(), &[0, 0]];
        self.send("use_item_on", &[aim.concat(), var(self.sequence)].concat());
        if self.client.release.protocol < 777 {
            self.send("swing", &main_hand);
        }
    }

    /// Right-clicks a container, and waits for its window.
    #[track_caller]
    pub fn open(&mut self, at: [i32; 3]) {
        self.window = 0;
        self.click(at);
        self.until(|it| it.window != 0);
    }

    /// Left-clicks a slot of the open window.
    pub fn click_slot(&self, slot: i16, with_shift: bool) {
        let (revision, button, nothing_predicted) = (0, 0, [0, 0]);
        let click = [
            &var(self.window)[..],
            &[revision],
            &slot.to_be_bytes(),
            &[button, with_shift.into()],
            &nothing_predicted,
        ];
        self.send("container_click", &click.concat());
    }

    /// Starts to glide.
    pub fn glide(&mut self) {
        self.is_gliding = true;
        self.send("player_command", &[var(self.entity), vec![6, 0]].concat());
    }

    #[track_caller]
    fn next_packet(&mut self) -> Packet {
        let packet = self.client.play().expect("still connected");
        assert_ne!(packet.name, "disconnect", "{}", String::from_utf8_lossy(&packet.fields()));
        self.handle(&packet).expect("a well-formed packet");
        packet
    }

    fn handle(&mut self, packet: &Packet) -> io::Result<()> {
        let fields = &mut &packet.fields()[..];
        match packet.name {
            "login" => self.entity = i32::from_be_bytes(array(fields)?) as usize,
            "respawn" => self.chunks.clear(),
            "level_chunk_with_light" => {
                self.chunks.insert([array(fields)?, array(fields)?].map(i32::from_be_bytes));
            }
            "forget_level_chunk" => {
                let [z, x] = [array(fields)?, array(fields)?].map(i32::from_be_bytes);
                self.chunks.remove(&[x, z]);
            }
            "player_position" => {
                self.position = packet.position();
                // The loading screen holds a player who has no chunks at all.
                if !self.has_chunk() && !self.chunks.is_empty() {
                    self.position[1] -= 1.0;
                    self.client.go(self.position)?;
                }
            }
            "block_changed_ack" => {
                let sequence = read_var(fields)?;
                self.predicted.retain(|_, click| *click > sequence);
            }
            "block_entity_data" => {
                let at = i64::from_be_bytes(array(fields)?);
                if !self.predicted.contains_key(&at) {
                    self.block_entities.insert(at, packet.clone());
                }
            }
            "update_attributes" => {
                let (_entity, _count, id) =
                    (read_var(fields)?, read_var(fields)?, read_var(fields)?);
                if self.client.release.names("attribute")[id] == "block_interaction_range" {
                    self.reach = f64::from_be_bytes(array(fields)?);
                }
            }
            "animate" | "swing_animation" => self.swings.push(read_var(fields)?),
            "open_screen" => self.window = read_var(fields)?,
            "container_set_content" if read_var(fields)? == self.window => {
                self.read_counts(fields)?;
            }
            "set_entity_data" => self.read_metadata(fields)?,
            _ => {}
        }
        Ok(())
    }

    fn read_counts(&mut self, fields: &mut &[u8]) -> io::Result<()> {
        let (_revision, slots) = (read_var(fields)?, read_var(fields)?);
        self.counts.clear();
        for _ in 0..slots {
            let count = read_var(fields)?;
            self.counts.push(count);
            if count > 0 && read_var(fields).and_then(|_item| array(fields))? != [0, 0] {
                break;
            }
        }
        Ok(())
    }

    /// Reads as far as the pose. Up to there, each value of a player's takes one byte.
    fn read_metadata(&mut self, fields: &mut &[u8]) -> io::Result<()> {
        let entity = read_var(fields)?;
        while let Ok([index @ (0 | 6), _kind, value]) = array(fields) {
            if index == 6 {
                self.poses.insert(entity, value.into());
            } else if entity == self.entity {
                self.is_gliding = value & GLIDING != 0;
            }
        }
        Ok(())
    }
}

fn array<const N: usize>(fields: &mut &[u8]) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    fields.read_exact(&mut bytes).map(|()| bytes)
}

fn packed(at: [i32; 3]) -> i64 {
    let [x, y, z] = at.map(i64::from);
    x << 38 | (z & 0x3ff_ffff) << 12 | y & 0xfff
}
