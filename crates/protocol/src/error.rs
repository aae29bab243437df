//! Why a connection cannot go on.

/// A result of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a connection cannot go on. Each message can be shown to the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A frame, or what it inflates to, is past the limit of the connection's state.
    #[error("a packet of {size} bytes is past the limit of {limit}")]
    TooLarge {
        /// The size that the client declared.
        size: usize,
        /// The limit.
        limit: usize,
    },
    /// A packet is malformed.
    #[error("a packet is malformed: {0}")]
    Malformed(&'static str),
    /// The answer to a [`Challenge`](crate::Challenge) is wrong. It does not say how, as that
    /// would help to guess the key.
    #[error("the answer to the encryption request is wrong")]
    WrongKey,
    /// The client did not answer Velocity's query.
    #[error("this server can only be joined through its Velocity proxy")]
    NotForwarded,
    /// The forwarded player is not signed with our secret.
    #[error("the proxy's forwarding secret is not this server's")]
    WrongSecret,
    /// The client lacks the game's own data, and we have it only for 26.1.
    #[error("the client did not accept the game's own data pack, which it must from 26.2 on")]
    PackDeclined,
    /// The system gave no random numbers, or no key could be made of them.
    #[error("cannot make a key: {0}")]
    NoKey(String),
}
