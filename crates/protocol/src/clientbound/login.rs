//! The server list, and logging in.

use crate::authentication::FORWARDING_VERSION;
use crate::wire::Writer;
use crate::{Challenge, Packets, Profile, ServerKey, Version};
use serde_json::json;
use uuid::Uuid;

const STATUS: &str = "clientbound/status";
const LOGIN: &str = "clientbound/login";

/// What the server list shows.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    /// The text beneath the server's name.
    pub description: &'a str,
    /// How many players are online.
    pub online: usize,
    /// The player limit.
    pub max_players: usize,
}

/// The status and login states.
impl Packets {
    /// Answers a status request. A client of another version shows which ones can join.
    pub fn status(&mut self, status: Status) {
        let json = json!({
            "version": { "name": Version::SUPPORTED, "protocol": self.version().protocol() },
            "players": { "max": status.max_players, "online": status.online },
            "description": { "text": status.description },
            "enforcesSecureChat": false,
        });
        self.packet(STATUS, "status_response", |w| w.string(&json.to_string()));
    }

    /// Answers the server list's ping.
    pub fn pong(&mut self, payload: i64) {
        self.packet(STATUS, "pong_response", |w| w.long(payload));
    }

    /// Ends a login. Clients of every version since 1.7 can read this.
    pub fn refuse_login(&mut self, reason: &str) {
        self.packet(LOGIN, "login_disconnect", |w| {
            w.string(&json!({ "text": reason }).to_string())
        });
    }

    /// Asks the client to announce its join to the session server, and to send a key.
    pub fn request_encryption(&mut self, key: &ServerKey, challenge: &Challenge) {
        self.packet(LOGIN, "hello", |w| {
            w.string("").prefixed(&key.public).prefixed(&challenge.0).bool(true)
        });
    }

    /// Asks a Velocity proxy who the player is.
    pub fn request_forwarding(&mut self) {
        self.packet(LOGIN, "custom_query", |w| {
            w.var_int(0).name("velocity:player_info").byte(FORWARDING_VERSION)
        });
    }

    /// Compresses later packets of at least `threshold` bytes, and has the client do the same.
    /// Call [`Decoder::start_compression`](crate::Decoder::start_compression) too.
    pub fn start_compression(&mut self, threshold: usize) {
        self.packet(LOGIN, "login_compression", |w| w.count(threshold));
        self.threshold = Some(threshold);
    }

    /// Lets the player in.
    pub fn finish_login(&mut self, profile: &Profile) {
        self.packet(LOGIN, "login_finished", |w| {
            w.uuid(profile.uuid).name_and_properties(profile);
            // A session's id, for the client's telemetry.
            if w.version >= Version::V26_2 { w.uuid(Uuid::nil()) } else { w }
        });
    }
}

impl Writer {
    pub(super) fn name_and_properties(&mut self, profile: &Profile) -> &mut Self {
        self.string(&profile.name).list(&profile.properties, |w, property| {
            w.string(&property.name).string(&property.value);
            w.optional(property.signature.as_deref(), Writer::string)
        })
    }
}
