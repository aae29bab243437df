//! AES-128 in CFB8 mode, which covers the whole stream once a key is agreed.

use aes::Aes128;
use aes::cipher::KeyIvInit;
use std::fmt;

/// The secret that a client chose. It is both key and initialisation vector, in both directions.
#[derive(Clone, Copy)]
pub struct Secret(pub [u8; 16]);

/// Encrypts what is sent to one client. Every byte after its `Key` packet must pass through it, in
/// order.
pub struct Encryptor(cfb8::Encryptor<Aes128>);

pub(crate) struct Decryptor(cfb8::Decryptor<Aes128>);

impl Encryptor {
    /// The cipher at the start of the stream.
    pub fn new(secret: Secret) -> Self {
        Self(cfb8::Encryptor::new(&secret.0.into(), &secret.0.into()))
    }

    /// Encrypts the stream's next bytes in place.
    pub fn encrypt(&mut self, bytes: &mut [u8]) {
        self.0.encrypt(bytes);
    }
}

impl Decryptor {
    pub(crate) fn new(secret: Secret) -> Self {
        Self(cfb8::Decryptor::new(&secret.0.into(), &secret.0.into()))
    }

    pub(crate) fn decrypt(&mut self, bytes: &mut [u8]) {
        self.0.decrypt(bytes);
    }
}

macro_rules! debug_without_contents {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

debug_without_contents!(Secret, Encryptor, Decryptor);
