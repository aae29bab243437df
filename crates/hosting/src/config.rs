//! The `[server]` and `[edit]` tables of the config.

use crate::{ListenAddress, ResolveError};
use serde::Deserialize;
use std::net::SocketAddr;

/// Why a server cannot start with its settings.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ConfigError {
    #[error(transparent)]
    Resolve(#[from] ResolveError),
    #[error(
        "an offline server lets anyone take any name, so it listens on loopback only, not on {0}. \
         To allow that all the same, set server.allow-offline-on-any-address = true in config.toml"
    )]
    OfflineInPublic(SocketAddr),
    #[error("server.{key} in config.toml must be {wanted}")]
    Setting { key: &'static str, wanted: &'static str },
}

/// The `[server]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ServerConfig {
    /// Where to listen. Port 0 picks a free one.
    pub bind: ListenAddress,
    /// The text in the server list.
    pub motd: String,
    /// How many players may be online at once.
    pub max_players: usize,
    /// How many chunks players see in each direction, 2 to 32.
    pub view_distance: u8,
    /// Skips authentication.
    pub offline: bool,
    /// Lets an offline server listen on more than loopback.
    pub allow_offline_on_any_address: bool,
    /// The service that authenticates players.
    pub session_server: String,
    /// The secret of a Velocity proxy's modern forwarding. With it, only that proxy can let players in.
    pub velocity_secret: Option<String>,
    /// The seconds that a connection has to get into the game.
    pub login_timeout: u32,
    /// The seconds after which a player who does not answer is dropped.
    pub silence_timeout: u32,
    /// RCON is off without one.
    pub rcon_password: Option<String>,
    /// Where RCON listens.
    pub rcon_bind: ListenAddress,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            bind: ListenAddress::loopback(25565),
            motd: "A Chunkwright build server".into(),
            max_players: 64,
            view_distance: 10,
            offline: false,
            allow_offline_on_any_address: false,
            session_server: "https://sessionserver.mojang.com".into(),
            velocity_secret: None,
            login_timeout: 30,
            silence_timeout: 30,
            rcon_password: None,
            rcon_bind: ListenAddress::loopback(25575),
        }
    }
}

impl ServerConfig {
    /// Checks the limits that the keys' types do not express.
    pub fn check(&self) -> Result<(), ConfigError> {
        let rules = [
            ("view-distance", (2..=32).contains(&self.view_distance), "from 2 to 32"),
            ("velocity-secret", self.velocity_secret.as_deref() != Some(""), "not empty"),
            ("rcon-password", self.rcon_password.as_deref() != Some(""), "not empty"),
            ("motd", self.motd.len() <= 4096, "at most 4096 bytes long"),
            ("login-timeout", self.login_timeout > 0, "above 0"),
            ("silence-timeout", self.silence_timeout > 0, "above 0"),
        ];
        if let Some((key, _, wanted)) = rules.into_iter().find(|(_, holds, _)| !holds) {
            return Err(ConfigError::Setting { key, wanted });
        }
        Ok(())
    }

    /// Resolves the address to listen on. The rule for offline servers applies to the result.
    pub fn address(&self) -> Result<SocketAddr, ConfigError> {
        let address = self.bind.resolve()?;
        let is_public = !address.ip().to_canonical().is_loopback();
        let checks_nobody = self.offline && self.velocity_secret.is_none();
        if checks_nobody && is_public && !self.allow_offline_on_any_address {
            return Err(ConfigError::OfflineInPublic(address));
        }
        Ok(address)
    }
}

/// The `[edit]` table.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct EditConfig {
    /// An edit of at most this many blocks a chunk reaches players as block updates.
    pub sync_threshold: u32,
}

impl Default for EditConfig {
    fn default() -> Self {
        Self { sync_threshold: 200 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only the settings are checked here. Nothing is bound.
    #[test]
    fn an_offline_server_stays_on_loopback_unless_told_otherwise() {
        let offline = |bind: &str| ServerConfig {
            bind: bind.parse().unwrap(),
            offline: true,
            ..ServerConfig::default()
        };
        // `0` is no IP address, so it goes to the resolver, which on Unix needs no network for it.
        for bind in
            ["0.0.0.0:25565", "[::]:25565"].into_iter().chain(cfg!(unix).then_some("0:25565"))
        {
            let public = offline(bind);
            assert!(matches!(public.address(), Err(ConfigError::OfflineInPublic(_))), "{bind}");
            assert!(ServerConfig { offline: false, ..public.clone() }.address().is_ok());
            assert!(
                ServerConfig { allow_offline_on_any_address: true, ..public }.address().is_ok()
            );
        }
        for bind in ["127.0.0.1:25565", "[::1]:25565", "localhost:25565"] {
            assert!(offline(bind).address().is_ok(), "{bind}");
        }
    }
}
