//! mineflayer bots, which speak 26.1. Packets have the names and fields of `minecraft-protocol`.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{Server, wait_for};

/// One Node process, for any number of bots on any number of servers.
pub(crate) struct Bots {
    node: Child,
    answers: RefCell<BufReader<ChildStdout>>,
    count: Cell<u32>,
}

/// A player. It does not fall, and it stays until it [leaves](Self::leave).
pub(crate) struct Bot<'a> {
    bots: &'a Bots,
    id: u32,
    /// Each packet's name and fields. Chat is there once more, as text, under `@message`.
    events: Vec<(String, Value)>,
    /// How many of them the waits for chat have passed, and how many those for packets.
    passed: [usize; 2],
    sequence: i32,
}

/// A block's side, in the order of its number.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "each side keeps its number")]
pub(crate) enum Face {
    Down,
    Up,
    North,
    South,
    West,
    East,
}

impl Bots {
    /// `None` if the clients are not installed. Start this first: Node loads while the server does.
    pub(crate) fn start() -> Option<Self> {
        let mut command = chunkwright_testkit::client("bots.ts")?;
        let mut node = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(node.stdout.take().unwrap()).into();
        Some(Self { node, answers, count: 0.into() })
    }

    /// A bot that has spawned and holds the chunk that it is in. Its view distance is 2.
    #[track_caller]
    pub(crate) fn join(&self, server: &Server, name: &str) -> Bot<'_> {
        let mut bot = self.connect(server, name, json!({}));
        bot.spawns();
        bot
    }

    /// A bot that is only starting to log in. `options` are those of `join` in `bots.ts`.
    pub(crate) fn connect(&self, server: &Server, name: &str, options: Value) -> Bot<'_> {
        let id = self.count.replace(self.count.get() + 1);
        let bot = Bot { bots: self, id, events: Vec::new(), passed: [0; 2], sequence: 0 };
        let mut request = json!({"name": name, "port": server.address.port(), "viewDistance": 2});
        request.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        bot.ask("join", request);
        bot
    }
}

impl Drop for Bots {
    fn drop(&mut self) {
        let _ = (self.node.kill(), self.node.wait());
    }
}

impl Bot<'_> {
    /// Waits for the spawn and the first chunk. Later waits still see all packets.
    #[track_caller]
    pub(crate) fn spawns(&mut self) {
        for name in ["@spawn", "map_chunk"] {
            self.find(0, name, name, |_| true);
        }
    }

    /// Types a line of chat, or with a slash a command.
    pub(crate) fn chat(&self, line: &str) {
        match line.strip_prefix('/') {
            Some(command) => self.write("chat_command", json!({"command": command})),
            None => {
                let seen = [0; 3];
                let packet = json!({"message": line, "timestamp": 0, "salt": 0, "offset": 0,
                    "acknowledged": seen, "checksum": 0});
                self.write("chat_message", packet);
            }
        }
    }

    /// Waits for a message with `words` in it, and gives it.
    #[track_caller]
    pub(crate) fn hears(&mut self, words: &str) -> String {
        let fits = |text: &Value| text.as_str().unwrap().contains(words);
        let index = self.find(self.passed[0], "@message", words, fits);
        self.passed[0] = index + 1;
        self.events[index].1.as_str().unwrap().to_owned()
    }

    /// Types a line, and waits for a message with `answer` in it.
    #[track_caller]
    pub(crate) fn run(&mut self, line: &str, answer: &str) -> String {
        self.chat(line);
        self.hears(answer)
    }

    /// Waits for a packet whose fields fit, and gives them.
    #[track_caller]
    pub(crate) fn gets(&mut self, name: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let index = self.find(self.passed[1], name, name, fits);
        self.passed[1] = index + 1;
        self.events[index].1.clone()
    }

    /// Waits until the server sends the bot away, and checks the reason.
    #[track_caller]
    pub(crate) fn is_sent_away(&mut self, words: &str) {
        self.gets("@end", |_| true);
        let reason = json!([self.packets("disconnect"), self.packets("kick_disconnect")]);
        assert!(reason.to_string().contains(words), "no {words:?} in {reason}");
    }

    /// The fields of every packet of that name so far.
    pub(crate) fn packets(&mut self, name: &str) -> Vec<Value> {
        self.catch_up();
        self.events.iter().filter(|event| event.0 == name).map(|event| event.1.clone()).collect()
    }

    /// Sends a packet.
    pub(crate) fn write(&self, name: &str, params: Value) {
        self.ask("write", json!({"name": name, "params": params}));
    }

    /// As `minecraft:name[key=value,...]`; `None` in a chunk that the bot does not hold.
    pub(crate) fn block(&self, at: [i32; 3]) -> Option<String> {
        self.ask("block", json!({"at": at})).as_str().map(str::to_owned)
    }

    /// Waits until a block is there. `minecraft:` may be left out, and so may any property.
    #[track_caller]
    pub(crate) fn sees(&self, at: [i32; 3], wanted: &str) {
        let parts = |block: &str| -> Vec<String> {
            let block = block.trim_start_matches("minecraft:");
            block.split_terminator(['[', ',', ']']).map(str::to_owned).collect()
        };
        wait_for(|| match self.block(at) {
            Some(block) if parts(wanted).iter().all(|it| parts(&block).contains(it)) => Ok(()),
            other => Err(format!("{other:?} at {at:?}, not {wanted}")),
        });
    }

    /// What the bot believes: see `state` in `bots.ts`.
    pub(crate) fn state(&self) -> Value {
        self.ask("state", json!({}))
    }

    /// Waits until the part of [`state`](Self::state) at a JSON pointer has a value.
    #[track_caller]
    pub(crate) fn believes(&self, pointer: &str, wanted: Value) {
        wait_for(|| match self.state().pointer(pointer).unwrap_or(&Value::Null) {
            found if *found == wanted => Ok(()),
            found => Err(format!("{pointer} is {found}, not {wanted}")),
        });
    }

    /// Moves the feet by at most 100 blocks, and turns to a yaw and a pitch.
    pub(crate) fn go(&self, to: [f64; 3], [yaw, pitch]: [f32; 2]) {
        self.ask("move", json!({"to": to, "yaw": yaw, "pitch": pitch}));
    }

    /// The number by which packets name an item.
    pub(crate) fn item_id(&self, item: &str) -> Value {
        self.ask("item", json!({"name": item}))
    }

    /// Says that the feet are on the ground, wherever they are.
    pub(crate) fn touch_ground(&self) {
        self.write("flying", json!({"flags": {"onGround": true}}));
    }

    /// Jumps onto a block with mineflayer's physics, and waits until the bot rests or is moved.
    #[track_caller]
    pub(crate) fn leap(&mut self, to: [i32; 3]) {
        self.catch_up();
        self.ask("leap", json!({"to": to}));
        self.find(self.events.len(), "@leapt", "end of the jump", |_| true);
    }

    /// Takes an item from the creative inventory into the first slot of the hotbar, and holds it.
    pub(crate) fn hold(&self, item: &str) {
        let item = json!({"itemCount": 1, "itemId": self.item_id(item),
            "addedComponentCount": 0, "removedComponentCount": 0,
            "components": [], "removeComponents": []});
        self.write("set_creative_slot", json!({"slot": 36, "item": item}));
        self.write("held_item_slot", json!({"slotId": 0}));
    }

    /// Left-clicks a block, and waits for the acknowledgement.
    #[track_caller]
    pub(crate) fn dig(&mut self, [x, y, z]: [i32; 3]) {
        let location = json!({"x": x, "y": y, "z": z});
        self.act("block_dig", json!({"status": 0, "location": location, "face": Face::Up as u8}));
    }

    /// Right-clicks the middle of a block's side, and waits for the acknowledgement.
    #[track_caller]
    pub(crate) fn click(&mut self, at: [i32; 3], face: Face) {
        let mut cursor = [0.5; 3];
        cursor[[1, 2, 0][face as usize / 2]] = f32::from(face as u8 % 2);
        self.click_at(at, face, cursor);
    }

    /// [`click`](Self::click), at a point that is measured from the block's lowest corner.
    #[track_caller]
    pub(crate) fn click_at(&mut self, [x, y, z]: [i32; 3], face: Face, cursor: [f32; 3]) {
        let packet = json!({"hand": 0, "location": {"x": x, "y": y, "z": z},
            "direction": face as u8, "cursorX": cursor[0], "cursorY": cursor[1],
            "cursorZ": cursor[2], "insideBlock": false, "worldBorderHit": false});
        self.act("block_place", packet);
    }

    /// Takes an item, and right-clicks a block's side with it.
    #[track_caller]
    pub(crate) fn place(&mut self, item: &str, against: [i32; 3], face: Face) {
        self.hold(item);
        self.click(against, face);
    }

    /// Waits for an entity of this type that it has not waited for before, and gives its id.
    #[track_caller]
    pub(crate) fn meets(&mut self, kind: &str) -> Value {
        let kind = self.ask("entity", json!({"name": kind}));
        self.gets("spawn_entity", |it| it["type"] == kind)["entityId"].take()
    }

    /// Left-clicks an entity, and waits until that is done.
    #[track_caller]
    pub(crate) fn hit(&mut self, entity: &Value) {
        self.write("attack", json!({"entityId": entity}));
        self.finish_clicks();
    }

    /// Right-clicks an entity this far above its feet, and waits until that is done.
    #[track_caller]
    pub(crate) fn interact(&mut self, entity: &Value, height: f64, is_sneaking: bool) {
        let point = json!({"x": 0.1, "y": height, "z": 0});
        self.write("use_entity", json!({"target": entity, "hand": "main_hand", "location": point, "sneaking": is_sneaking}));
        self.finish_clicks();
    }

    /// Waits for all clicks so far. They run in order, so a last one out of reach shows their end.
    #[track_caller]
    pub(crate) fn finish_clicks(&mut self) {
        self.dig([0, 1000, 0]);
    }

    pub(crate) fn empty_hand(&self) {
        self.write("set_creative_slot", json!({"slot": 36, "item": {"itemCount": 0}}));
        self.write("held_item_slot", json!({"slotId": 0}));
    }

    pub(crate) fn leave(self) {
        self.ask("leave", json!({}));
    }

    #[track_caller]
    fn act(&mut self, name: &str, mut packet: Value) {
        self.sequence += 1;
        let sequence = self.sequence;
        packet["sequence"] = sequence.into();
        self.write(name, packet);
        let covers = |it: &Value| it["sequenceId"].as_i64() >= Some(sequence.into());
        self.find(0, "acknowledge_player_digging", "acknowledgement", covers);
    }

    /// Waits for an event from the index `from` on. The end of the connection fails at once.
    #[track_caller]
    fn find(
        &mut self,
        from: usize,
        name: &str,
        what: &str,
        fits: impl Fn(&Value) -> bool,
    ) -> usize {
        let found = wait_for(|| {
            self.catch_up();
            let later = &self.events[from..];
            if let Some(index) = later.iter().position(|it| it.0 == name && fits(&it.1)) {
                return Ok(Ok(from + index));
            }
            let told = |it: &&(String, Value)| it.0.starts_with('@') || it.0.contains("disconnect");
            let told = Vec::from_iter(later.iter().filter(told).map(|it| it.1.to_string()));
            let instead = format!("no {what:?}, but:\n{}", told.join("\n"));
            if later.iter().any(|it| it.0 == "@end") { Ok(Err(instead)) } else { Err(instead) }
        });
        match found {
            Ok(index) => index,
            Err(instead) => panic!("the connection has ended: {instead}"),
        }
    }

    fn catch_up(&mut self) {
        let Value::Array(news) = self.ask("news", json!({})) else { unreachable!() };
        let event = |mut it: Value| (it["name"].as_str().unwrap().to_owned(), it["params"].take());
        self.events.extend(news.into_iter().map(event));
    }

    fn ask(&self, action: &str, mut request: Value) -> Value {
        (request["do"], request["bot"]) = (action.into(), self.id.into());
        let mut node = self.bots.node.stdin.as_ref().unwrap();
        node.write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut line = String::new();
        self.bots.answers.borrow_mut().read_line(&mut line).unwrap();
        let mut answer: Value = serde_json::from_str(&line).expect("Node is still running");
        assert!(answer["error"].is_null(), "{request}: {}", answer["error"]);
        answer["ok"].take()
    }
}
