//! Where a server listens.

use serde::Deserialize;
use std::net::{SocketAddr, ToSocketAddrs};
use std::str::FromStr;
use std::{fmt, io};

/// A host name or an IP address, with a port. A name is looked up only when a server starts, since
/// the shell reads the same config.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ListenAddress(String);

/// A host name that has no address.
#[derive(Debug, thiserror::Error)]
#[error("cannot find the address of {address}: {cause}")]
pub struct ResolveError {
    address: ListenAddress,
    cause: io::Error,
}

impl ListenAddress {
    pub(crate) fn loopback(port: u16) -> Self {
        Self(format!("127.0.0.1:{port}"))
    }

    /// Prefers a name's first IPv4 address, as the game client does.
    pub fn resolve(&self) -> Result<SocketAddr, ResolveError> {
        let found = self.0.to_socket_addrs().and_then(|addresses| {
            addresses.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into())
        });
        found.map_err(|cause| ResolveError { address: self.clone(), cause })
    }
}

impl TryFrom<String> for ListenAddress {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.rsplit_once(':') {
            Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(Self(text)),
            _ => Err("expected a host and a port, such as localhost:25565 or 0.0.0.0:25565"),
        }
    }
}

impl FromStr for ListenAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for ListenAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
