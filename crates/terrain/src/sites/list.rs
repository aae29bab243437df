//! `structList.txt`: which sites to scatter, how rarely, and where.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::checksum;
use chunkwright_clip::schematic::Format;
use chunkwright_geom::{ChunkPos, Seed};
use chunkwright_world::{Progress, World};
use rustc_hash::FxHashMap;

use super::biomes::{BiomeFilter, spelling};
use super::script::Site;
use super::source::{
    Diagnostic, Diagnostics, Line, SiteError, Source, WordError, is_comment, word_error,
};

/// The longest side of a site in a list. It is limited because each site is checked against all
/// that could overlap it.
const SIDE_LIMIT: i32 = 256;

/// A list, with the sites that it names.
#[derive(Clone, Debug, Default)]
pub struct SiteList {
    /// The rarest first.
    pub(super) entries: Vec<Entry>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub name: String,
    pub site: Arc<Site>,
    pub habitat: BiomeFilter,
    /// A hash of its file's name and its biome, so it stays the same when other entries change.
    pub id: u64,
    pub rarity: u64,
}

impl SiteList {
    /// The name of the list that is read unless another is given.
    pub const FILE: &str = "structList.txt";

    /// The folder of a world's own scripts and lists.
    pub fn folder(world: &World) -> PathBuf {
        world.folder().own_folder().join("sites")
    }

    /// Reads a list, and the scripts and schematics that it names among the files `beside` it.
    pub fn parse(
        source: &Source,
        beside: &[PathBuf],
        version: DataVersion,
    ) -> Result<Self, SiteError> {
        let (sites, repeats, entries, errors, warnings) = Default::default();
        let mut reader = Reader {
            beside,
            progress: &source.progress,
            version,
            sites,
            repeats,
            entries,
            errors,
            warnings,
        };
        for line in source.lines() {
            if let Some(columns) = columns(line.text).filter(|_| !reader.errors.is_full()) {
                reader.entry(line, columns)?;
            }
        }
        reader.entries.sort_by_key(|entry| Reverse(entry.rarity));
        if reader.entries.is_empty() {
            reader.warnings.0.push(source.diagnostic("the list has no entries"));
        }
        let warnings = source.finish_diagnostics(reader.errors, reader.warnings)?;
        Ok(Self { entries: reader.entries, warnings })
    }

    /// Whether a text is meant as a list, and not as a script.
    pub fn is_list(source: &Source) -> bool {
        let mut rows = source.lines().filter_map(|line| Some((line.number, columns(line.text)?)));
        let first = rows.next();
        let row = first.filter(|(number, _)| *number > 1).or(rows.next()).or(first);
        let is_entry = |(_, [file, rarity, _]): (usize, [&str; 3])| {
            !file.contains(['(', ':']) && (is_site_name(file) || rarity.parse::<i64>().is_ok())
        };
        source.name.eq_ignore_ascii_case(Self::FILE) || row.is_some_and(is_entry)
    }

    /// The file's name, the rarity and the site of each entry, in the order in which they are tried.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&str, u64, &Site)> {
        self.entries.iter().map(|entry| (&*entry.name, entry.rarity, &*entry.site))
    }

    /// Its own warnings and those of its sites.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The entries that the random draw selects for a chunk, the rarest first.
    pub(super) fn drawn(&self, seed: Seed, chunk: ChunkPos) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |it| seed.derive(it.id).at_chunk(chunk) <= u64::MAX / it.rarity)
    }
}

struct Reader<'a> {
    progress: &'a Progress,
    beside: &'a [PathBuf],
    version: DataVersion,
    /// `None` for a script with errors.
    sites: FxHashMap<&'a Path, Option<Arc<Site>>>,
    /// How often each pair of file and biome has come up.
    repeats: FxHashMap<String, u32>,
    entries: Vec<Entry>,
    errors: Diagnostics,
    warnings: Diagnostics,
}

impl<'a> Reader<'a> {
    fn entry(&mut self, line: Line<'_>, [file, rarity, biome]: [&str; 3]) -> Result<(), SiteError> {
        let positive = rarity.parse().ok().filter(|&it: &u64| it > 0);
        let (path, rarity, habitat) = match (
            find(self.beside, file)
                .ok_or_else(|| word_error(file, "is not a file beside the list")),
            positive.ok_or_else(|| {
                word_error(rarity, "is not a rarity, which is a whole number from 1")
            }),
            BiomeFilter::parse(biome),
        ) {
            (Ok(path), Ok(rarity), Ok(habitat)) => (path, rarity, habitat),
            (path, rarity, habitat) => {
                let word_errors = match biome {
                    "" => vec![word_error(file, "needs a rarity and a biome after it")],
                    _ => [path.err(), rarity.err(), habitat.err()].into_iter().flatten().collect(),
                };
                self.refuse(line, file, word_errors);
                return Ok(());
            }
        };
        let Some(site) = self.site(path)? else { return Ok(()) };
        if site.sides.iter().any(|&side| side > SIDE_LIMIT) {
            let cause = format!(
                "is past the limit for a site in a list, which is {SIDE_LIMIT} blocks across"
            );
            self.errors.add(line, word_error(file, cause));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let key = format!("{} {}", name.to_lowercase(), spelling(biome));
        let repeat = *self.repeats.entry(key.clone()).and_modify(|it| *it += 1).or_default();
        let id = checksum(format!("{key} {repeat}").as_bytes());
        self.entries.push(Entry { name, site, habitat, id, rarity });
        Ok(())
    }

    /// Reports an invalid line, unless it is the first, which is then taken for a header.
    fn refuse(&mut self, line: Line<'_>, file: &str, word_errors: Vec<WordError<'_>>) {
        for (word, cause) in word_errors {
            if line.number > 1 {
                self.errors.add(line, (word, cause));
            } else if is_site_name(file) {
                self.warnings
                    .add(line, (word, format!("this line is taken as the header: {cause}")));
            }
        }
    }

    fn site(&mut self, path: &'a Path) -> Result<Option<Arc<Site>>, SiteError> {
        if let Some(site) = self.sites.get(path) {
            return Ok(site.clone());
        }
        let site = match Format::of_path(path) {
            Some(_) => Site::of_schematic(path, self.version, self.progress),
            None => Site::parse(&Source::read(path)?.with_progress(self.progress), self.version),
        };
        let site = match site {
            Err(SiteError::Invalid(errors)) => {
                self.errors.0.extend(errors);
                None
            }
            site => Some(Arc::new(site?)),
        };
        self.warnings.0.extend(site.iter().flat_map(|site| site.warnings()).cloned());
        self.sites.insert(path, site.clone());
        Ok(site)
    }
}

/// The file of this name, in any letter case and with or without `.txt`.
pub(super) fn find<'a>(files: &'a [PathBuf], name: &str) -> Option<&'a Path> {
    let lower = name.to_lowercase();
    let rank = |path: &Path| match path.file_name()?.to_str()? {
        own if own == name => Some(0),
        own if own.to_lowercase() == lower => Some(1),
        own => (own.to_lowercase().strip_suffix(".txt")? == lower).then_some(2),
    };
    files.iter().filter_map(|path| Some((rank(path)?, &**path))).min().map(|(_, path)| path)
}

fn is_site_name(file: &str) -> bool {
    file.to_lowercase().ends_with(".txt") || Format::of_path(file.as_ref()).is_some()
}

/// The file, rarity and biome of a line that is not blank or a comment. The first and the last may
/// hold spaces, and one that is missing is empty.
fn columns(line: &str) -> Option<[&str; 3]> {
    let mut words: Vec<_> = line.split_whitespace().collect();
    words.first().filter(|word| !is_comment(word))?;
    let number = words.iter().skip(1).position(|word| word.parse::<f64>().is_ok());
    let named = words.iter().position(|word| is_site_name(word));
    let rarity = named.into_iter().chain(number).min().unwrap_or(0) + 1;
    // After the rarity, `#` begins a tag.
    let ends =
        |at: usize| is_comment(words[at]) && (at != rarity + 1 || words[at].starts_with('/'));
    words.truncate((1..words.len()).find(|&at| ends(at)).unwrap_or(words.len()));
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    Some([0..rarity, rarity..rarity + 1, rarity + 1..words.len()].map(
        |span| match words.get(span) {
            Some(words @ [first, ..]) => {
                words.last().map_or(*first, |last| &line[offset(first)..offset(last) + last.len()])
            }
            _ => "",
        },
    ))
}
