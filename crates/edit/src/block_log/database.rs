//! `blocks.db`: the records of the block log in SQLite, indexed by time, place and builder.
//!
//! It uses a rollback journal, so a reader needs no right to write and leaves no file behind.

use super::{LogRecord, Subject};
use crate::{Error, HistoryConfig, Result};
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_world::{Access, World};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

const VERSION: u32 = 1;

/// A record's id is its time. Builders, dimensions, blocks and entity types are ids in `names`.
const SCHEMA: &str = "
    CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE records (
        id INTEGER PRIMARY KEY, part INTEGER NOT NULL, after_entry INTEGER NOT NULL,
        builder INTEGER NOT NULL, dimension INTEGER NOT NULL, place INTEGER NOT NULL,
        subject INTEGER NOT NULL, version INTEGER NOT NULL,
        before INTEGER NOT NULL, after INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE INDEX by_place ON records (dimension, place);
    CREATE INDEX by_builder ON records (builder);
    CREATE TABLE state (last_id INTEGER NOT NULL);
    INSERT INTO state VALUES (0);";

/// A save must not wait long for a reader. Its records stay in the history's log until next time.
const WRITER_PATIENCE: Duration = Duration::from_millis(100);
const READER_PATIENCE: Duration = Duration::from_secs(10);
/// How many old records one write drops at most, so that a lowered limit holds up no save for long.
const MAX_DROPPED: i64 = 20_000;
/// How many are dropped at a time while the file is too large.
const DROPPED_AT_ONCE: i64 = 250;

/// Where the database lies, and how much it keeps. It is opened for each use.
#[derive(Debug)]
pub(crate) struct Database {
    disk: Disk,
    path: PathBuf,
    access: Access,
    max_bytes: u64,
    max_age: Duration,
}

/// The database at one moment. No writer can commit while this exists.
pub(super) struct Reader<'a> {
    database: &'a Database,
    connection: Connection,
    names: FxHashMap<i64, String>,
    /// The highest id that it has ever been given.
    pub(super) last_id: u64,
}

impl Database {
    pub(crate) fn new(world: &World, config: &HistoryConfig) -> Self {
        Self {
            disk: world.store().disk().clone(),
            path: config.folder(world).join("blocks.db"),
            access: world.access(),
            max_bytes: config.log_max_size.as_u64(),
            max_age: Duration::from_secs(u64::from(config.log_keep_days) * 24 * 60 * 60),
        }
    }

    /// Adds those of `records` that it has not been given before, durably, and drops the oldest
    /// ones that are past its limits. They must be in the order of their ids.
    pub(crate) fn add<'a>(&self, records: impl Iterator<Item = &'a LogRecord>) -> Result<()> {
        self.write(WRITER_PATIENCE, |connection| {
            let (last_id, mut names) = (last_id(connection)?, FxHashMap::default());
            let mut id_of = |name: &'a str| match names.get(name) {
                Some(&id) => Ok(id),
                None => intern(connection, name).inspect(|&id| names.extend([(name, id)])),
            };
            let mut insert =
                connection.prepare("INSERT INTO records VALUES (?,?,?,?,?,?,?,?,?,?,?)")?;
            for record in records.filter(|record| record.id > last_id) {
                let LogRecord { builder, dimension, names: [before, after], .. } = record;
                insert.execute(params![
                    record.id as i64,
                    record.part,
                    record.after_entry as i64,
                    id_of(builder)?,
                    id_of(dimension)?,
                    place_of(record.position),
                    record.subject as u8,
                    record.version,
                    id_of(before)?,
                    id_of(after)?,
                    record.data,
                ])?;
            }
            let newest =
                "UPDATE state SET last_id = max(last_id, (SELECT ifnull(max(id), 0) FROM records))";
            connection.execute(newest, [])?;
            self.drop_oldest(connection)
        })
    }

    /// Removes the records before a time, and says how many there were.
    pub(crate) fn purge(&self, before: u64) -> Result<u64> {
        self.write(READER_PATIENCE, |connection| {
            Ok(connection.execute("DELETE FROM records WHERE id < ?", [signed(before)])? as u64)
        })
    }

    /// Reads the whole file, and fails if it is damaged.
    pub(crate) fn check(&self) -> Result<()> {
        // A journal means that a write was interrupted, and only a writer can roll that back.
        let is_whole = !self.path.with_extension("db-journal").exists();
        let Some(reader) = is_whole.then(|| self.read()).transpose()?.flatten() else {
            return Ok(());
        };
        let finding = reader.connection.query_row("PRAGMA integrity_check(1)", [], |it| it.get(0));
        let finding: String = finding.map_err(|cause| self.error(&cause))?;
        if finding == "ok" { Ok(()) } else { Err(self.error(&finding.replace('\n', " "))) }
    }

    /// `None` until a record has been added.
    pub(super) fn read(&self) -> Result<Option<Reader<'_>>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let connection = self.connect(READER_PATIENCE)?;
        connection.execute_batch("BEGIN").map_err(|cause| self.error(&cause))?;
        if self.version(&connection)? == 0 {
            return Ok(None);
        }
        let last_id = last_id(&connection).map_err(|cause| self.error(&cause))?;
        Ok(Some(Reader { database: self, connection, names: FxHashMap::default(), last_id }))
    }

    fn write<T>(
        &self,
        patience: Duration,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        if !self.path.exists() {
            self.disk.create(&self.path)?;
        }
        self.disk.write_with(&self.path, || {
            let failed = |cause| self.error(&cause);
            let mut connection = self.connect(patience)?;
            let settings = "PRAGMA auto_vacuum = FULL; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = FAST";
            connection.execute_batch(settings).map_err(failed)?;
            let behaviour = TransactionBehavior::Immediate;
            let transaction = connection.transaction_with_behavior(behaviour).map_err(failed)?;
            if self.version(&transaction)? == 0 {
                let schema = format!("{SCHEMA} PRAGMA user_version = {VERSION}");
                transaction.execute_batch(&schema).map_err(failed)?;
            }
            let value = work(&transaction).map_err(failed)?;
            transaction.commit().map(|()| value).map_err(failed)
        })
    }

    fn connect(&self, patience: Duration) -> Result<Connection> {
        let access = match self.access {
            Access::Write => OpenFlags::SQLITE_OPEN_READ_WRITE,
            Access::Read => OpenFlags::SQLITE_OPEN_READ_ONLY,
        };
        // SQLite would take a relative path that starts with `file:` for a URI.
        let path = std::path::absolute(&self.path).map_err(|cause| self.error(&cause))?;
        let connection =
            Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX);
        let connection = connection.and_then(|it| it.busy_timeout(patience).map(|()| it));
        connection.map_err(|cause| self.error(&cause))
    }

    fn version(&self, connection: &Connection) -> Result<u32> {
        match connection.query_row("PRAGMA user_version", [], |row| row.get(0)) {
            Ok(version @ ..=VERSION) => Ok(version),
            Ok(version) => Err(Error::NewerFile { path: self.path.clone(), version }),
            Err(cause) => Err(self.error(&cause)),
        }
    }

    fn drop_oldest(&self, connection: &Connection) -> rusqlite::Result<()> {
        let drop = |before: i64, most: i64| {
            let sql = "DELETE FROM records WHERE id IN (SELECT id FROM records WHERE id < ? ORDER BY id LIMIT ?)";
            connection.execute(sql, [before, most])
        };
        let is_too_large = || {
            let sql = "SELECT (page_count - freelist_count) * page_size
                       FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
            connection.query_row(sql, [], |row| Ok(row.get::<_, i64>(0)? > signed(self.max_bytes)))
        };
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        drop(now.saturating_sub(self.max_age).as_millis() as i64, MAX_DROPPED)?;
        for _ in 0..MAX_DROPPED / DROPPED_AT_ONCE {
            if !is_too_large()? || drop(i64::MAX, DROPPED_AT_ONCE)? == 0 {
                break;
            }
        }
        Ok(())
    }

    fn error(&self, cause: &impl ToString) -> Error {
        Error::BlockLog { path: self.path.clone(), cause: cause.to_string() }
    }
}

impl Reader<'_> {
    /// The ids within `time` of the records in a box whose positions pass `test`, in no order.
    pub(super) fn ids_in(
        &self,
        (dimension, area): (&str, Bounds),
        time: &Range<u64>,
        test: impl Fn(BlockPos) -> bool,
    ) -> Result<Vec<u64>> {
        let sql = "SELECT id, place FROM records INDEXED BY by_place
                   WHERE dimension = (SELECT id FROM names WHERE name = ?)
                   AND place BETWEEN ? AND ? AND id >= ? AND id < ?";
        let find = || {
            let (mut select, mut ids) = (self.connection.prepare_cached(sql)?, Vec::new());
            for places in places_in(area) {
                let (start, end) = (signed(time.start), signed(time.end));
                let mut rows =
                    select.query(params![dimension, places.start(), places.end(), start, end])?;
                while let Some(row) = rows.next()? {
                    if test(position_at(row.get(1)?)) {
                        ids.push(row.get::<_, i64>(0)? as u64);
                    }
                }
            }
            Ok::<_, rusqlite::Error>(ids)
        };
        find().map_err(|cause| self.database.error(&cause))
    }

    /// The newest ids within `time`, of one builder or of all. There are at most `limit`.
    pub(super) fn newest_ids(
        &self,
        builder: Option<&str>,
        time: &Range<u64>,
        limit: u32,
    ) -> Result<Vec<u64>> {
        let whose = match builder {
            Some(_) => {
                "INDEXED BY by_builder WHERE builder = (SELECT id FROM names WHERE name = ?1)"
            }
            None => "WHERE ?1 IS NULL",
        };
        let sql = format!(
            "SELECT id FROM records {whose} AND id >= ?2 AND id < ?3 ORDER BY id DESC LIMIT ?4"
        );
        let values = params![builder, signed(time.start), signed(time.end), limit];
        let ids = self.connection.prepare_cached(&sql).and_then(|mut select| {
            select.query_map(values, |row| Ok(row.get::<_, i64>(0)? as u64))?.collect()
        });
        ids.map_err(|cause| self.database.error(&cause))
    }

    pub(super) fn record(&mut self, id: u64) -> Result<LogRecord> {
        let Self { connection, names, database, .. } = self;
        let mut name = |row: &Row<'_>, column: usize| -> rusqlite::Result<String> {
            let id = row.get(column)?;
            if let Some(name) = names.get(&id) {
                return Ok(name.clone());
            }
            let mut select = connection.prepare_cached("SELECT name FROM names WHERE id = ?")?;
            select
                .query_row([id], |it| it.get(0))
                .inspect(|it: &String| drop(names.insert(id, it.clone())))
        };
        let read = |row: &Row<'_>| {
            let subject = Subject::ALL.get(usize::from(row.get::<_, u8>(6)?));
            Ok(LogRecord {
                id,
                part: row.get(1)?,
                after_entry: row.get::<_, i64>(2)? as u64,
                builder: name(row, 3)?,
                dimension: name(row, 4)?,
                position: position_at(row.get(5)?),
                subject: *subject.ok_or(rusqlite::Error::InvalidQuery)?,
                version: row.get(7)?,
                names: [name(row, 8)?, name(row, 9)?],
                data: row.get(10)?,
            })
        };
        let select = connection.prepare_cached("SELECT * FROM records WHERE id = ?");
        select.and_then(|mut it| it.query_row([id as i64], read)).map_err(|it| database.error(&it))
    }
}

fn last_id(connection: &Connection) -> rusqlite::Result<u64> {
    connection.query_row("SELECT last_id FROM state", [], |row| Ok(row.get::<_, i64>(0)? as u64))
}

fn intern(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    let mut select = connection.prepare_cached("SELECT id FROM names WHERE name = ?")?;
    match select.query_row([name], |row| row.get(0)).optional()? {
        Some(id) => Ok(id),
        None => connection.prepare_cached("INSERT INTO names (name) VALUES (?)")?.insert([name]),
    }
}

fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// A position as one number, in which those of a chunk lie together: from the top, 22 bits each
/// for the chunk's x and z, 12 for y, and 4 each for z and x in the chunk. Chunk z and y are offset
/// to be positive.
fn place_of(BlockPos { x, y, z }: BlockPos) -> i64 {
    const EDGE: i32 = (1 << 25) - 1;
    let [x, y, z] =
        [x.clamp(-EDGE, EDGE), y.clamp(-2048, 2047), z.clamp(-EDGE, EDGE)].map(i64::from);
    (x >> 4) << 42 | ((z >> 4) + (1 << 21)) << 20 | (y + 2048) << 8 | (z & 15) << 4 | x & 15
}

fn position_at(place: i64) -> BlockPos {
    let (chunk_x, chunk_z) = (place >> 42, (place >> 20 & 0x3f_ffff) - (1 << 21));
    let (x, z) = (chunk_x << 4 | place & 15, chunk_z << 4 | place >> 4 & 15);
    BlockPos::new(x as i32, (place >> 8 & 0xfff) as i32 - 2048, z as i32)
}

/// Ranges of places that together hold a box: one for each chunk, or for each row of chunks in a
/// large box, or a single one for a huge box.
fn places_in(Bounds { min, max }: Bounds) -> Vec<RangeInclusive<i64>> {
    const MAX_RANGES: i32 = 1024;
    let (low, high) = (min.chunk(), max.chunk());
    let range = |[west, east]: [i32; 2], [north, south]: [i32; 2]| {
        place_of(BlockPos::new(west << 4, min.y, north << 4))
            ..=place_of(BlockPos::new(east << 4 | 15, max.y, south << 4 | 15))
    };
    match [high.x - low.x + 1, high.z - low.z + 1] {
        [width, _] if width > MAX_RANGES => vec![range([low.x, high.x], [low.z, high.z])],
        [width, length] if length > MAX_RANGES / width => {
            (low.x..=high.x).map(|x| range([x; 2], [low.z, high.z])).collect()
        }
        _ => Bounds { min, max }.chunks().map(|it| range([it.x; 2], [it.z; 2])).collect(),
    }
}
