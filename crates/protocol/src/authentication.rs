//! The three ways to identify a client: offline by its name, by the session server, or by Velocity.

use crate::wire::Reader;
use crate::{Error, Result, Secret};
use chunkwright_chunk::entity::offline_uuid;
use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use hmac::{Hmac, KeyInit, Mac};
use rsa::pkcs8::EncodePublicKey;
use rsa::{Pkcs1v15Encrypt, PrivateKey};
use serde::Deserialize;
use sha1::{Digest, Sha1};
use sha2::Sha256;
use std::fmt;
use uuid::Uuid;

/// The simplest form of Velocity's forwarding, which has no chat keys.
pub(crate) const FORWARDING_VERSION: u8 = 1;

/// A player's identity. It deserialises from the session server's answer to `hasJoined`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Profile {
    /// The player's UUID, which stays the same if their name changes.
    #[serde(rename = "id")]
    pub uuid: Uuid,
    /// The player's name, of at most 16 characters.
    pub name: String,
    /// `textures` holds the skin and the cape.
    #[serde(default)]
    pub properties: Vec<ProfileProperty>,
}

/// A property of a profile, as the session server gives it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct ProfileProperty {
    pub name: String,
    pub value: String,
    pub signature: Option<String>,
}

impl Profile {
    /// The profile that an offline server gives a player of this name.
    pub fn offline(name: &str) -> Self {
        Self { uuid: offline_uuid(name), name: name.to_owned(), properties: Vec::new() }
    }
}

/// The server's RSA key, made at each start.
pub struct ServerKey {
    private: PrivateKey,
    /// As X.509 `SubjectPublicKeyInfo`, in DER.
    pub(crate) public: Vec<u8>,
}

/// A random token, which one client must return encrypted with the server's key.
#[derive(Debug)]
pub struct Challenge(pub(crate) [u8; 4]);

impl ServerKey {
    /// A new key of 1,024 bits, as the game's own server has.
    pub fn generate() -> Result<Self> {
        let private = PrivateKey::new(&mut UnwrapErr(SysRng), 1024).map_err(no_key)?;
        let public = private.to_public_key().to_public_key_der().map_err(no_key)?.into_vec();
        Ok(Self { private, public })
    }

    /// Decrypts the secret in a [`Key`](crate::Serverbound::Key) packet, if its token matches the
    /// challenge.
    pub fn open(&self, challenge: Challenge, secret: &[u8], token: &[u8]) -> Result<Secret> {
        let decrypt =
            |bytes| self.private.decrypt_blinded(&mut SysRng, Pkcs1v15Encrypt, bytes).ok();
        let (secret, token) = (decrypt(secret), decrypt(token));
        let secret = secret.filter(|_| token.is_some_and(|token| token == challenge.0));
        secret.and_then(|bytes| bytes.try_into().ok()).map(Secret).ok_or(Error::WrongKey)
    }

    /// The `serverId` with which the client announced its join to the session server.
    pub fn server_hash(&self, secret: Secret) -> String {
        let hash = Sha1::new().chain_update(secret.0).chain_update(&self.public).finalize();
        signed_hex(hash.into())
    }
}

impl Challenge {
    /// A new challenge. Each login needs its own.
    pub fn generate() -> Result<Self> {
        Ok(Self(getrandom::u32().map_err(no_key)?.to_be_bytes()))
    }
}

impl fmt::Debug for ServerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerKey").finish_non_exhaustive()
    }
}

/// A player's identity, as forwarded by a Velocity proxy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forwarded {
    /// The address from which the player reached the proxy.
    pub address: String,
    /// The player's profile.
    pub profile: Profile,
}

impl Forwarded {
    /// Reads a [`QueryAnswer`](crate::Serverbound::QueryAnswer), if it is signed with `secret`.
    pub fn verify(answer: Option<&[u8]>, secret: &[u8]) -> Result<Self> {
        let answer = answer.and_then(|answer| answer.split_at_checked(32));
        let (signature, signed) = answer.ok_or(Error::NotForwarded)?;
        let mac = Hmac::<Sha256>::new_from_slice(secret).map_err(|_| Error::WrongSecret)?;
        mac.chain_update(signed).verify_slice(signature).map_err(|_| Error::WrongSecret)?;

        let mut reader = Reader::new(signed);
        if reader.var_int()? != i32::from(FORWARDING_VERSION) {
            return Err(Error::Malformed("the proxy forwards in a form that was not asked for"));
        }
        let (address, uuid) = (reader.string(255)?.to_owned(), reader.uuid()?);
        let name = reader.player_name()?;
        let properties = reader.list(16, |reader| {
            let (name, value) = (reader.string(64)?.to_owned(), reader.string(32767)?.to_owned());
            let signature = reader.optional(|reader| Ok(reader.string(1024)?.to_owned()))?;
            Ok(ProfileProperty { name, value, signature })
        })?;
        reader.end()?;
        Ok(Self { address, profile: Profile { uuid, name, properties } })
    }
}

/// A hash as Java prints a `BigInteger`: in two's complement, with a sign and no leading zeros.
fn signed_hex(mut hash: [u8; 20]) -> String {
    let is_negative = hash[0] >= 0x80;
    if is_negative {
        let mut carry = true;
        for byte in hash.iter_mut().rev() {
            (*byte, carry) = (!*byte).overflowing_add(carry.into());
        }
    }
    let digits: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}{}", if is_negative { "-" } else { "" }, digits.trim_start_matches('0'))
}

fn no_key(cause: impl ToString) -> Error {
    Error::NoKey(cause.to_string())
}
