//! The passwords that lock explicit sessions.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use chunkwright_world::{Progress, World};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::Name;
use crate::error::{CommandError, ErrorKind, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Only one hash is computed at a time, because each takes 19 MiB and a core.
static HASHING: Mutex<()> = Mutex::new(());

/// Argon2 hashes, in the PHC string format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passwords {
    global: Option<String>,
    /// The hash of each player's password, by the player's key.
    players: BTreeMap<Name, String>,
}

/// Whose password is meant.
#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Everybody,
    Player(&'a Name),
}

impl Stored for Passwords {
    const FILE: &str = "passwords.json";
}

impl Passwords {
    pub(crate) fn is_set(world: &World, holder: Holder<'_>) -> Result<bool> {
        Ok(Self::read(world)?.hash(holder).is_some())
    }

    pub(crate) fn set(world: &World, holder: Holder<'_>, password: &str) -> Result<()> {
        let alone = HASHING.lock();
        let hash = Argon2::default().hash_password(password.as_bytes()).map_err(failed)?;
        drop(alone);
        Self::change(world, |passwords| {
            match holder {
                Holder::Everybody => passwords.global.replace(hash.to_string()),
                Holder::Player(key) => passwords.players.insert(key.clone(), hash.to_string()),
            };
            Ok(())
        })
    }

    /// Removes a player's password, and says whether there was one.
    pub(crate) fn forget(world: &World, key: &Name) -> Result<bool> {
        Self::change(world, |passwords| Ok(passwords.players.remove(key).is_some()))
    }

    pub(crate) fn matches(world: &World, holder: Holder<'_>, guess: &str) -> Result<bool> {
        let passwords = Self::read(world)?;
        let Some(hash) = passwords.hash(holder) else { return Ok(false) };
        let hash = PasswordHash::new(hash).map_err(failed)?;
        let _alone = HASHING.lock();
        Ok(Argon2::default().verify_password(guess.as_bytes(), &hash).is_ok())
    }

    fn hash(&self, holder: Holder<'_>) -> Option<&String> {
        match holder {
            Holder::Everybody => self.global.as_ref(),
            Holder::Player(key) => self.players.get(key),
        }
    }
}

fn failed(cause: impl std::fmt::Display) -> CommandError {
    CommandError::new(format!("the password's hash cannot be used: {cause}"))
        .of_kind(ErrorKind::Data)
}

/// Limits how fast each player can guess a password. Rejoining does not reset it. Clones share
/// their state, and any thread may use them.
#[derive(Clone, Debug, Default)]
pub struct LoginThrottle(Arc<Mutex<BTreeMap<Name, Backoff>>>);

#[derive(Clone, Copy, Debug)]
struct Backoff {
    next_try: Instant,
    wait: Duration,
}

impl LoginThrottle {
    /// Checks a guess, after blocking until the player may try again. Each wrong guess doubles the
    /// wait for the next.
    pub(crate) fn check_guess(
        &self,
        key: &Name,
        progress: &Progress,
        is_right: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        let wait = loop {
            progress.check()?;
            if let Some(wait) = self.start_attempt(key, Instant::now()) {
                break wait;
            }
            std::thread::sleep(Duration::from_millis(50));
        };
        if !is_right()? {
            let help = format!("the next try waits for {} s", wait.as_secs());
            return Err(CommandError::new("the password is wrong")
                .of_kind(ErrorKind::Permission)
                .help(help));
        }
        self.0.lock().remove(key);
        Ok(())
    }

    /// Starts an attempt if the player's wait is over, and returns the next wait. The attempt
    /// counts as failed until it succeeds, so disconnecting early gains nothing.
    fn start_attempt(&self, key: &Name, now: Instant) -> Option<Duration> {
        let mut backoffs = self.0.lock();
        let wait = match backoffs.get(key) {
            Some(streak) if now < streak.next_try => return None,
            Some(streak) => (streak.wait * 2).min(LONGEST_WAIT),
            None => Duration::from_secs(1),
        };
        backoffs.insert(key.clone(), Backoff { next_try: now + wait, wait });
        Some(wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_guess_doubles_the_wait_for_that_player_alone() {
        let (login_throttle, ann, mut now) =
            (LoginThrottle::default(), "ann".parse().unwrap(), Instant::now());
        for seconds in [1, 2, 4, 8, 16, 32, 60, 60] {
            let wait = Duration::from_secs(seconds);
            assert_eq!(login_throttle.start_attempt(&ann, now), Some(wait));
            assert_eq!(login_throttle.start_attempt(&ann, now + wait / 2), None);
            now += wait;
        }
        assert_eq!(
            login_throttle.start_attempt(&Name::console(), now),
            Some(Duration::from_secs(1))
        );
    }
}
