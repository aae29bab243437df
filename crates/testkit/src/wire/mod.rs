//! A client on a bare socket. It takes the game's branch of a join, which bots do not, and can
//! send anything. It shares no code with the server, and only the tables of packet names.

mod player;

pub use player::Player;

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use flate2::read::ZlibDecoder;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// The game answers a keep-alive on its network thread, and loses the connection if its main thread
/// is still switching to the play state. This client takes that long to switch.
const SWITCHING: Duration = Duration::from_millis(250);

/// A version of the protocol.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    /// Such as `26.1`, or `26.3.1` for a hotfix.
    pub name: &'static str,
    /// Its number in a handshake.
    pub protocol: usize,
}

/// All that the server speaks, oldest first.
pub const RELEASES: [Release; 3] = [
    Release { name: "26.1", protocol: 775 },
    Release { name: "26.2", protocol: 776 },
    Release { name: "26.3", protocol: 777 },
];

/// Read when first needed, since they lie outside this package.
static TABLES: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let path = |name| format!("{}/../protocol/data/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let read = |name| fs::read_to_string(path(name)).expect("this runs in a checkout");
    RELEASES.iter().map(|release| (release.name, read(release.name))).collect()
});

impl Release {
    /// The names of one direction's packets in a state, in the order of their ids.
    pub fn packets(self, direction: &str, state: &str) -> Vec<&'static str> {
        self.names(&format!("{direction}/{state}"))
    }

    /// The entries of a registry, in the order of their ids.
    pub fn names(self, registry: &str) -> Vec<&'static str> {
        let (title, table) = (format!("@{registry}"), &TABLES[self.first_name()]);
        let lines = table.lines().skip_while(|line| *line != title).skip(1);
        lines.take_while(|line| !line.starts_with(['@', '>', '#'])).collect()
    }

    /// The name without a hotfix's number.
    fn first_name(self) -> &'static str {
        self.name.match_indices('.').nth(1).map_or(self.name, |(dot, _)| &self.name[..dot])
    }
}

/// One connection.
#[derive(Debug)]
pub struct Client {
    socket: BufReader<TcpStream>,
    release: Release,
    state: &'static str,
    /// The packets' names in that state: the server's, and ours.
    names: [Vec<&'static str>; 2],
    /// When it ended the configuration.
    configured: Instant,
    is_compressed: bool,
}

/// A packet from the server.
#[derive(Clone, Debug)]
pub struct Packet {
    /// `status`, `login`, `configuration` or `play`.
    pub state: &'static str,
    /// The game's own name for it.
    pub name: &'static str,
    bytes: Vec<u8>,
    is_deflated: bool,
}

impl Client {
    /// Connects, and says nothing yet.
    pub fn connect(address: SocketAddr, release: Release) -> io::Result<Self> {
        let socket = TcpStream::connect(address)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_nodelay(true)?;
        let (socket, names) = (BufReader::new(socket), Default::default());
        Ok(Self {
            socket,
            release,
            state: "handshake",
            names,
            configured: Instant::now(),
            is_compressed: false,
        })
    }

    /// Connects, and asks to log in.
    pub fn hello(address: SocketAddr, release: Release, name: &str) -> io::Result<Self> {
        let mut client = Self::connect(address, release)?;
        client.shake_hands("login")?;
        client.send("hello", &[prefixed(name), vec![0; 16]].concat())?;
        Ok(client)
    }

    /// Goes on to `status` or `login`.
    pub fn shake_hands(&mut self, state: &'static str) -> io::Result<()> {
        let port_and_intent = vec![0, 0, 1 + u8::from(state == "login")];
        let packet = [vec![0], var(self.release.protocol), prefixed("localhost"), port_and_intent];
        self.enter(state);
        self.send_bytes(&prefixed(packet.concat()))
    }

    /// Sends a packet.
    pub fn send(&self, name: &str, fields: &[u8]) -> io::Result<()> {
        let id = self.names[1].iter().position(|it| *it == name).expect("a packet of this state");
        let not_deflated = &[0][..usize::from(self.is_compressed)];
        self.send_bytes(&prefixed([not_deflated, &var(id), fields].concat()))
    }

    /// Sends bytes as they are.
    pub fn send_bytes(&self, bytes: &[u8]) -> io::Result<()> {
        self.socket.get_ref().write_all(bytes)
    }

    /// Moves the player's feet.
    pub fn go(&self, to: [f64; 3]) -> io::Result<()> {
        self.step(to, false)
    }

    /// Moves the player's feet, and says whether they are on the ground.
    pub fn step(&self, to: [f64; 3], on_ground: bool) -> io::Result<()> {
        let to = to.map(f64::to_be_bytes);
        self.send("move_player_pos", &[to.as_flattened(), &[on_ground.into()]].concat())
    }

    /// Types a command, with all its slashes.
    pub fn command(&self, line: &str) -> io::Result<()> {
        self.send("chat_command", &prefixed(&line[1..]))
    }

    /// A second handle, to send with on another thread.
    pub fn twin(&self) -> io::Result<Self> {
        let socket = BufReader::new(self.socket.get_ref().try_clone()?);
        Ok(Self { socket, names: self.names.clone(), ..*self })
    }

    /// The next packet, unanswered.
    pub fn receive(&mut self) -> io::Result<Packet> {
        let mut bytes = vec![0; read_var(&mut self.socket)?];
        self.socket.read_exact(&mut bytes)?;
        let mut rest = &bytes[..];
        let is_deflated = self.is_compressed && read_var(&mut rest)? > 0;
        let mut packet = Packet { state: self.state, name: "", bytes: rest.to_vec(), is_deflated };
        let id = read_var(&mut packet.reader())?;
        packet.name = self.names[0][id];
        self.record(&packet).map(|()| packet)
    }

    /// Keeps a packet of 26.1 for `cargo xtask packets`, which describes the format.
    fn record(&self, packet: &Packet) -> io::Result<()> {
        let is_wanted = self.release.protocol == RELEASES[0].protocol;
        let Some(folder) = std::env::var_os("CHUNKWRIGHT_PACKETS").filter(|_| is_wanted) else {
            return Ok(());
        };
        let (port, mut bytes) = (self.socket.get_ref().local_addr()?.port(), Vec::new());
        packet.reader().read_to_end(&mut bytes)?;
        let path = std::path::Path::new(&folder).join(format!("{port}.{}", self.state));
        let mut file = fs::File::options().create(true).append(true).open(path)?;
        file.write_all(&[&(bytes.len() as u32).to_be_bytes(), &*bytes].concat())
    }

    /// The next packet, answered as the game would.
    pub fn play(&mut self) -> io::Result<Packet> {
        let packet = self.receive()?;
        match packet.name {
            "login_compression" => self.is_compressed = true,
            "login_finished" => {
                self.send("login_acknowledged", &[])?;
                self.enter("configuration");
            }
            "select_known_packs" => {
                let pack = ["minecraft", "core", self.release.name].map(prefixed).concat();
                let is_offered = packet.fields().windows(pack.len()).any(|it| it == pack);
                let known = if is_offered { [vec![1], pack].concat() } else { vec![0] };
                self.send(packet.name, &known)?;
            }
            "finish_configuration" => {
                self.configured = Instant::now();
                self.send(packet.name, &[])?;
                self.enter("play");
            }
            "keep_alive" if self.configured.elapsed() < SWITCHING => {
                return Err(io::Error::other("a keep-alive came during the switch to play"));
            }
            "keep_alive" => self.send(packet.name, &packet.fields())?,
            "player_position" => {
                let id = var(read_var(&mut &packet.fields()[..])?);
                let place = vec![0; if self.release.protocol < 777 { 0 } else { 32 }];
                self.send("accept_teleportation", &[id, place].concat())?;
            }
            "chunk_batch_finished" => self.send("chunk_batch_received", &64f32.to_be_bytes())?,
            _ => {}
        }
        Ok(packet)
    }

    /// Plays up to and with a packet of that name, and gives all that came.
    pub fn play_until(&mut self, name: &str) -> io::Result<Vec<Packet>> {
        let mut packets = vec![self.play()?];
        while packets.last().is_some_and(|packet| packet.name != name) {
            packets.push(self.play()?);
        }
        Ok(packets)
    }

    /// Waits until the server closes the connection, and gives what it sent, as far as it is text.
    pub fn is_dropped(&mut self) -> String {
        let (start, mut bytes, mut buffer) = (Instant::now(), Vec::new(), [0; 4096]);
        while let Ok(count @ 1..) = self.socket.read(&mut buffer)
            && start.elapsed() < PATIENCE
        {
            bytes.extend(&buffer[..count]);
        }
        assert!(start.elapsed() < PATIENCE, "still connected");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn enter(&mut self, state: &'static str) {
        let names = ["clientbound", "serverbound"].map(|it| self.release.packets(it, state));
        (self.state, self.names) = (state, names);
    }
}

impl Packet {
    /// All that follows its id.
    pub fn fields(&self) -> Vec<u8> {
        let (mut reader, mut fields) = (self.reader(), Vec::new());
        read_var(&mut reader).and_then(|_| reader.read_to_end(&mut fields)).expect("it inflates");
        fields
    }

    /// Whether its bytes hold these words.
    pub fn says(&self, words: &str) -> bool {
        String::from_utf8_lossy(&self.fields()).contains(words)
    }

    /// The place that a `player_position` gives.
    pub fn position(&self) -> [f64; 3] {
        let fields = self.fields();
        let mut rest = &fields[..];
        read_var(&mut rest).expect("it starts with an id");
        std::array::from_fn(|axis| f64::from_be_bytes(rest.as_chunks().0[axis]))
    }

    fn reader(&self) -> Box<dyn Read + '_> {
        let bytes = &self.bytes[..];
        if self.is_deflated { Box::new(ZlibDecoder::new(bytes)) } else { Box::new(bytes) }
    }
}

/// A VarInt.
pub fn var(number: usize) -> Vec<u8> {
    if number < 128 {
        vec![number as u8]
    } else {
        [vec![number as u8 | 128], var(number >> 7)].concat()
    }
}

/// A string or a frame: bytes after their count.
pub fn prefixed(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&var(bytes.as_ref().len()), bytes.as_ref()].concat()
}

fn read_var(from: &mut impl Read) -> io::Result<usize> {
    let mut byte = [0];
    from.read_exact(&mut byte)?;
    let byte = usize::from(byte[0]);
    Ok(if byte < 128 { byte } else { byte - 128 + 128 * read_var(from)? })
}
