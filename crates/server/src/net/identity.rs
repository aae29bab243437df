//! Authenticating a client.

use super::Dropped;
use super::login::Login;
use crate::Error;
use chunkwright_hosting::ServerConfig;
use chunkwright_protocol::{Challenge, Encryptor, Forwarded, Profile, ServerKey, Serverbound};
use std::time::Duration;
use tracing::warn;

/// How long the session server may take.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) enum Identification {
    /// Trusts the name that the client gives.
    Offline,
    /// Trusts a Velocity proxy that knows this secret.
    Proxy(String),
    /// Asks the session server at this address.
    Online { key: Box<ServerKey>, agent: ureq::Agent, address: String },
}

impl Identification {
    pub(super) fn new(config: &ServerConfig) -> Result<Self, Error> {
        Ok(match &config.velocity_secret {
            Some(secret) => Self::Proxy(secret.clone()),
            None if config.offline => Self::Offline,
            None => Self::Online {
                key: ServerKey::generate()?.into(),
                agent: agent(),
                address: config.session_server.trim_end_matches('/').to_owned(),
            },
        })
    }

    /// The profile of the client that calls itself `name`.
    pub(super) async fn identify(
        &self,
        name: String,
        login: &mut Login<'_>,
    ) -> Result<Profile, Dropped> {
        match self {
            Self::Offline => Ok(Profile::offline(&name)),
            Self::Proxy(secret) => {
                login.packets.request_forwarding();
                let Serverbound::QueryAnswer(answer) = login.exchange().await? else {
                    return Err(Dropped::OutOfOrder);
                };
                let forwarded = Forwarded::verify(answer.as_deref(), secret.as_bytes());
                Ok(forwarded.map_err(|cause| Dropped::Refused(cause.to_string()))?.profile)
            }
            Self::Online { key, agent, address } => {
                let hash = encrypt(key, login).await?;
                let request = agent.get(format!("{address}/session/minecraft/hasJoined"));
                let request = request.query("username", &name).query("serverId", hash);
                let answer = tokio::task::spawn_blocking(|| has_joined(request)).await;
                answer
                    .map_err(|_| Dropped::Closed)?
                    .map_err(|reason| Dropped::Refused(reason.into()))
            }
        }
    }
}

fn agent() -> ureq::Agent {
    #[expect(deprecated, reason = "ring has no post-quantum ciphers, but builds much faster")]
    let ciphers = rustls::crypto::ring::default_provider();
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers.into());
    let config = ureq::Agent::config_builder().tls_config(tls.build());
    config.timeout_global(Some(TIMEOUT)).build().into()
}

/// Turns encryption on, and returns the hash that the client has sent to the session server.
async fn encrypt(key: &ServerKey, login: &mut Login<'_>) -> Result<String, Dropped> {
    let challenge = Challenge::generate()?;
    login.packets.request_encryption(key, &challenge);
    let Serverbound::Key { secret, token } = login.exchange().await? else {
        return Err(Dropped::OutOfOrder);
    };
    let secret = key.open(challenge, &secret, &token)?;
    login.connection.incoming.decoder.start_encryption(secret);
    login.connection.outgoing.encryptor = Some(Encryptor::new(secret));
    Ok(key.server_hash(secret))
}

type Request = ureq::RequestBuilder<ureq::typestate::WithoutBody>;

/// The session server answers with the profile, or with nothing for a player who has not joined.
fn has_joined(request: Request) -> Result<Profile, &'static str> {
    let body = request.call().and_then(|mut response| response.body_mut().read_to_vec());
    let body = body.map_err(|cause| {
        warn!("the session server does not answer: {cause}");
        "The session server cannot be reached. Try again later."
    })?;
    serde_json::from_slice(&body).map_err(|_| "The session server does not know you. Log in again.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    #[test]
    fn an_https_address_is_asked_through_tls() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let request = agent().get(format!("https://{}", listener.local_addr().unwrap()));
        let heard = std::thread::spawn(move || {
            let mut start = [0; 2];
            listener.accept().unwrap().0.read_exact(&mut start).unwrap();
            start
        });
        assert!(has_joined(request).unwrap_err().contains("cannot be reached"));
        // A handshake record of TLS.
        assert_eq!(heard.join().unwrap(), [22, 3]);
    }
}
