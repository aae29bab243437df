//! The records' thread. Each request is a separate task, so saving the outbox never waits for the
//! database, and a result that the database refuses does not delay others.

use std::rc::Rc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::link::Link;
use super::outbox::{Entry, Key, Outbox};
use super::read;
use crate::{BoardQuery, BoardRow, Error, Player, Profile, Recorded};

/// How long closing waits for pending writes, unless the database is known to be down.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// The retry delay starts at this value, and doubles up to one of the two limits below.
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const PAUSE_IN_OUTAGE: Duration = Duration::from_secs(1);
const PAUSE_IF_REFUSED: Duration = Duration::from_secs(30);

type Done = Box<dyn FnOnce(Recorded) + Send>;
type Answer<T> = Box<dyn FnOnce(Result<T, Error>) + Send>;

pub(super) enum Request {
    Write(Entry, Done),
    Profile(Uuid, Answer<Profile>),
    ProfileNamed(String, Answer<Option<Profile>>),
    Top(BoardQuery, Timestamp, u32, Answer<Vec<BoardRow>>),
    Reset(String, Timestamp, Answer<Option<Player>>),
    Close,
}

struct DbWorker {
    link: Rc<Link>,
    outbox: Outbox,
    /// Whether the outbox file must be rewritten. A delivered entry may stay in the file, because
    /// its receipt keeps it from being counted twice.
    is_unsaved: bool,
    cannot_save: bool,
    deliveries: JoinSet<Key>,
}

pub(super) async fn serve(mut inbox: UnboundedReceiver<Request>, outbox: Outbox, link: Link) {
    let (link, mut deliveries) = (Rc::new(link), JoinSet::new());
    for entry in outbox.entries.values() {
        deliveries.spawn_local(deliver(link.clone(), entry.clone(), Box::new(drop)));
    }
    let mut db_worker =
        DbWorker { link, outbox, is_unsaved: false, cannot_save: false, deliveries };
    loop {
        // All requests that arrived during the last save of the outbox are saved together.
        let mut requests = Vec::new();
        tokio::select! {
            _ = inbox.recv_many(&mut requests, usize::MAX) => {}
            Some(Ok(key)) = db_worker.deliveries.join_next() => {
                db_worker.outbox.entries.remove(&key);
                db_worker.is_unsaved |= db_worker.outbox.entries.is_empty();
            }
            () = sleep(PAUSE_IN_OUTAGE), if db_worker.cannot_save => {}
        }
        let is_closing = matches!(requests.last(), Some(Request::Close));
        requests.into_iter().for_each(|request| db_worker.handle(request));
        db_worker.save();
        if is_closing {
            return db_worker.close().await;
        }
    }
}

impl DbWorker {
    fn handle(&mut self, request: Request) {
        let link = self.link.clone();
        match request {
            Request::Write(entry, done) => {
                self.outbox.entries.insert(entry.key(), entry.clone());
                self.is_unsaved = true;
                self.deliveries.spawn_local(deliver(link, entry, done));
            }
            Request::Profile(id, answer) => {
                spawn_local(async move {
                    answer(link.query(async |db| read::profile(db, id).await).await);
                });
            }
            Request::ProfileNamed(name, answer) => {
                spawn_local(async move {
                    answer(link.query(async |db| read::profile_named(db, &name).await).await);
                });
            }
            Request::Top(query, at, limit, answer) => {
                spawn_local(async move {
                    answer(link.query(async |db| read::top(db, &query, at, limit).await).await);
                });
            }
            Request::Reset(name, at, answer) => {
                let latest = self.outbox.latest_of(&name).cloned();
                spawn_local(async move { answer(link.reset(&name, at, latest.as_ref()).await) });
            }
            Request::Close => {}
        }
    }

    fn save(&mut self) {
        if !self.is_unsaved {
            return;
        }
        let saved = self.outbox.save();
        if let Err(error) = &saved
            && !self.cannot_save
        {
            tracing::error!(
                "Parkour results that wait for the database are only in memory: {error}"
            );
        }
        (self.is_unsaved, self.cannot_save) = (saved.is_err(), saved.is_err());
    }

    async fn close(mut self) {
        let _ = timeout(CLOSE_TIMEOUT, async {
            while !self.link.is_down()
                && let Some(delivered) = self.deliveries.join_next().await
            {
                if let Ok(key) = delivered {
                    self.outbox.entries.remove(&key);
                    self.is_unsaved = true;
                }
            }
        })
        .await;
        self.save();
        match self.outbox.entries.len() {
            0 => {}
            n if self.cannot_save => tracing::error!("Parkour results that may be lost: {n}"),
            n => tracing::info!("Parkour results that wait for the next start: {n}"),
        }
    }
}

/// Retries an entry until the database accepts it. No entry is ever dropped, because a refusal may
/// be caused by a full disk or a missing privilege.
async fn deliver(link: Rc<Link>, entry: Entry, done: Done) -> Key {
    let (mut pause, mut refusals, mut turn) = (FIRST_PAUSE, 0_u64, None);
    loop {
        let longest = match link.write(&entry).await {
            Ok(recorded) => {
                done(recorded);
                return entry.key();
            }
            Err(_) if link.is_down() && turn.is_none() => {
                turn = Some(link.retry_queue.lock().await);
                continue;
            }
            Err(_) if link.is_down() => PAUSE_IN_OUTAGE,
            Err(error) => {
                turn = None;
                refusals += 1;
                // A single refusal is usually a deadlock or a lost connection, so it is not logged.
                if refusals == 2 {
                    tracing::warn!(
                        "A parkour result of {:?} will wait: {error}",
                        entry.player.name
                    );
                }
                PAUSE_IF_REFUSED
            }
        };
        sleep(pause.min(longest)).await;
        pause = (pause * 2).min(longest);
    }
}
