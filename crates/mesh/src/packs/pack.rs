//! One zip file or folder, and the files in it.

use super::error::{FILES, JSON_BYTES, Limit, PackError, Result};
use chunkwright_blocks::DataVersion;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use zip::ZipArchive;

/// Every client jar has this file, and the empty jars of mod loaders do not.
const STONE: &str = "assets/minecraft/blockstates/stone.json";

/// Only a client jar has this file.
const VERSION: &str = "version.json";

pub(super) struct Pack {
    pub(super) path: PathBuf,
    /// The paths of its files under `assets/`, with slashes, sorted.
    pub(super) names: Vec<String>,
    /// The archive, and the folder in it that holds `assets/`.
    zip: Option<(ZipArchive<BufReader<File>>, String)>,
}

impl Pack {
    /// Lists its files, and reads none of them.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut pack = Self { path: path.to_owned(), names: Vec::new(), zip: None };
        let listed = match path.metadata() {
            Ok(it) if it.is_dir() => pack.list_folder(),
            Ok(it) if it.is_file() => pack.list_zip(),
            Ok(_) => Err("it is neither a file nor a folder".into()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Err("it does not exist".into())
            }
            Err(cause) => Err(cause.to_string()),
        };
        listed.map_err(|reason| pack.error(reason))?;
        FILES.check(pack.names.len() as u64).map_err(|it| pack.error(format!("it {it}")))?;
        pack.names.sort_unstable();
        Ok(pack)
    }

    fn list_folder(&mut self) -> std::result::Result<(), String> {
        let assets = self.path.join("assets");
        if !assets.is_dir() {
            return Ok(());
        }
        for entry in
            WalkDir::new(&assets).follow_links(true).into_iter().take(2 * FILES.most as usize)
        {
            let entry = entry.map_err(|cause| cause.to_string())?;
            if let (true, Ok(inner)) =
                (entry.file_type().is_file(), entry.path().strip_prefix(&self.path))
            {
                self.names
                    .push(Vec::from_iter(inner.iter().map(|it| it.to_string_lossy())).join("/"));
            }
        }
        Ok(())
    }

    fn list_zip(&mut self) -> std::result::Result<(), String> {
        let file = File::open(&self.path).map_err(|cause| cause.to_string())?;
        let zip = ZipArchive::new(BufReader::new(file))
            .map_err(|cause| format!("it is not a zip file, or is damaged ({cause})"))?;
        // People often zip a pack's folder, and not what is in it.
        let root_of = |name: &str| match name.split_once('/')? {
            ("assets", _) => Some(String::new()),
            (folder, rest) => rest.starts_with("assets/").then(|| format!("{folder}/")),
        };
        let all = || zip.file_names().flatten();
        let root =
            all().filter_map(|name| root_of(&name)).min_by_key(String::len).unwrap_or_default();
        let inner = all().filter_map(|name| Some(name.strip_prefix(&root)?.to_owned()));
        self.names = inner.filter(|name| name.starts_with("assets/")).collect();
        self.zip = Some((zip, root));
        Ok(())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.binary_search_by(|it| it.as_str().cmp(name)).is_ok()
    }

    pub(super) fn read(&mut self, name: &str, limit: Limit) -> Result<Vec<u8>> {
        // The size that a zip file states may be false, so the reading itself is bounded.
        let mut bytes = Vec::new();
        let mut read = |file: &mut dyn Read| file.take(limit.most + 1).read_to_end(&mut bytes);
        let result = match &mut self.zip {
            Some((zip, root)) => (zip.by_name(&format!("{root}{name}")).map_err(io::Error::from))
                .and_then(|mut file| read(&mut file)),
            None => File::open(self.path.join(name)).and_then(|mut file| read(&mut file)),
        };
        let size = result.map_err(|it| self.file_error(name, format!("cannot be read: {it}")))?;
        limit.check(size as u64).map_err(|reason| self.file_error(name, reason))?;
        Ok(bytes)
    }

    /// The version of the game, if this is a client jar or a folder that one was unpacked to.
    pub(super) fn game_version(&mut self) -> Option<DataVersion> {
        let bytes = self.has(STONE).then(|| self.read(VERSION, JSON_BYTES))?.ok()?;
        let version = parse_json(&bytes).ok()?.get("world_version")?.as_i64()?;
        version.try_into().ok().map(DataVersion)
    }

    pub(super) fn error(&self, reason: String) -> PackError {
        PackError { path: self.path.clone(), reason }
    }

    pub(super) fn file_error(&self, name: &str, reason: impl Display) -> PackError {
        self.error(format!("`{}` {reason}", name.escape_debug()))
    }
}

/// As the game does, this skips a byte order mark, tolerates other encodings than UTF-8 in texts,
/// and ignores what follows the value.
pub(super) fn parse_json(bytes: &[u8]) -> serde_json::Result<serde_json::Value> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    serde::Deserialize::deserialize(&mut serde_json::Deserializer::from_str(text))
}
