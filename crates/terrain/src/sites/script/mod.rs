//! The site language.

pub(super) mod block;
pub(super) mod contents;
mod creature;
pub(super) mod schematic;
mod tokens;

use std::mem;

use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use rustc_hash::FxHashMap;

use super::source::{Diagnostic, Diagnostics, Line, SiteError, Source, WordError, word_error};
use block::Block;
use contents::Contents;
use tokens::{Tail, Token, number, tokens};

/// The height of the first layer of a script with neither `H` nor `G`.
const SEA_LEVEL: i32 = 62;
/// No dimension has more layers.
const LAYERS: i32 = 4064;

/// A script or a schematic, read for one version of the game.
#[derive(Clone, Debug)]
pub struct Site {
    pub(super) version: DataVersion,
    pub(super) palette: Vec<Block>,
    /// Each block as an index into the palette, in the order in which they are placed.
    pub(super) blocks: Vec<(Cell, u32)>,
    pub(super) entities: Vec<(Cell, Compound)>,
    pub(super) first_cell: Option<Cell>,
    /// How far its cells reach along x and z.
    pub(super) sides: [i32; 2],
    postponed: usize,
    warnings: Vec<Diagnostic>,
}

/// A place in a site: x and z count from the first corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub offset: BlockPos,
    /// Whether y counts from the ground.
    pub on_ground: bool,
}

impl Site {
    /// Reads a script, and checks its blocks, items and entities against `version`.
    pub fn parse(source: &Source, version: DataVersion) -> Result<Self, SiteError> {
        let mut parser = Parser::new(version);
        for line in source.lines().skip(1) {
            for token in tokens(line.text) {
                source.progress.check()?;
                if let Err(word_error) = token.and_then(|token| parser.token(line, token)) {
                    parser.errors.add(line, word_error);
                }
                if parser.errors.is_full() {
                    return parser.finish(source);
                }
            }
            parser.end_row();
        }
        parser.finish(source)
    }

    fn empty(version: DataVersion) -> Self {
        let (palette, blocks, entities, first_cell, sides, postponed, warnings) =
            Default::default();
        Self { version, palette, blocks, entities, first_cell, sides, postponed, warnings }
    }

    /// Its size along x, y and z. Skipped cells count toward x and z.
    pub fn size(&self) -> [u32; 3] {
        let layers = |on_ground| {
            let heights =
                || self.cells().filter(|it| it.on_ground == on_ground).map(|it| it.offset.y);
            heights().min().zip(heights().max()).map_or(0, |(low, high)| high - low + 1)
        };
        [self.sides[0], layers(true) + layers(false), self.sides[1]].map(i32::cast_unsigned)
    }

    /// How many `B` and `T` place a block, air included.
    pub fn blocks(&self) -> usize {
        self.blocks.len() - self.postponed
    }

    /// How many `P` it has.
    pub fn postponed(&self) -> usize {
        self.postponed
    }

    /// How many `E` it has.
    pub fn entities(&self) -> usize {
        self.entities.len()
    }

    /// Warnings about what it leaves out, such as placeholders.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The cells that get a block or an entity.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.blocks.iter().map(|it| it.0).chain(self.entities.iter().map(|it| it.0))
    }
}

struct Parser<'a> {
    site: Site,
    next: Cell,
    postponed: Vec<(Cell, u32)>,
    /// The palette index of each spelling so far.
    known: FxHashMap<&'a str, u32>,
    contents: Contents,
    /// The latest `C`.
    filler: Option<(Line<'a>, &'a str)>,
    errors: Diagnostics,
    warnings: Diagnostics,
}

impl<'a> Parser<'a> {
    fn new(version: DataVersion) -> Self {
        let site = Site::empty(version);
        let next = Cell { offset: BlockPos::new(0, SEA_LEVEL, 0), on_ground: false };
        let (postponed, known, contents, filler, errors, warnings) = Default::default();
        Self { site, next, postponed, known, contents, filler, errors, warnings }
    }

    fn token(
        &mut self,
        line: Line<'a>,
        Token { text, letter, tail }: Token<'a>,
    ) -> Result<(), WordError<'a>> {
        let (version, Cell { offset, on_ground }) = (self.site.version, self.next);
        match (letter, tail) {
            ('B' | 'P', Tail::Brackets(arguments)) => {
                let cell = self.step();
                let block = self.block(arguments).and_then(|block| self.filled(block, text))?;
                let list = if letter == 'P' { &mut self.postponed } else { &mut self.site.blocks };
                list.push((cell, block));
            }
            ('T', Tail::Brackets(arguments)) => {
                let cell = self.step();
                let is_tile =
                    |site: &Site, block: u32| site.palette[block as usize].is_tile(version);
                let cause = match self.block(arguments) {
                    Ok(block) if is_tile(&self.site, block) => {
                        return self
                            .filled(block, text)
                            .map(|it| self.site.blocks.push((cell, it)));
                    }
                    Ok(_) => "that block has no block entity".to_owned(),
                    Err(word_error) if Block::is_tile_with_data(arguments, version) => {
                        return Err(word_error);
                    }
                    Err((_, cause)) => cause,
                };
                self.warnings.add(
                    line,
                    word_error(text, format!("is a placeholder, and is skipped: {cause}")),
                );
            }
            ('E', Tail::Brackets(arguments)) => {
                let cell = self.step();
                self.site.entities.push((cell, creature::parse(arguments, version)?));
            }
            ('S', Tail::Brackets(_)) => drop(self.step()),
            ('C', Tail::Brackets(arguments)) => {
                self.filler = Some((line, text));
                let word_errors = self.contents.add(arguments, version);
                word_errors.into_iter().for_each(|word_error| self.errors.add(line, word_error));
            }
            ('U', Tail::Nothing) => self.start_layer(offset.y + 1, on_ground),
            ('D', Tail::Nothing) => self.start_layer(offset.y - 1, on_ground),
            ('H' | 'G', Tail::Colon(height)) => {
                self.start_layer(number(height, "a height", -LAYERS..=LAYERS)?, letter == 'G');
            }
            _ => {
                let tokens = "B(..), P(..), T(..), C(..), E(..), S(..), U, D, H:n and G:n";
                return Err(word_error(text, format!("is not a token; there are {tokens}")));
            }
        }
        Ok(())
    }

    /// The palette index of a block.
    fn block(&mut self, arguments: &'a str) -> Result<u32, WordError<'a>> {
        if let Some(&known) = self.known.get(arguments) {
            return Ok(known);
        }
        let index = self.enter(Block::parse(arguments, self.site.version)?);
        self.known.insert(arguments, index);
        Ok(index)
    }

    /// The same block, with the pending contents if it is a container.
    fn filled(&mut self, index: u32, token: &'a str) -> Result<u32, WordError<'a>> {
        if self.contents.is_empty() {
            return Ok(index);
        }
        let (mut block, version) = (self.site.palette[index as usize].clone(), self.site.version);
        let Some(slots) = contents::slots(block.state, version) else { return Ok(index) };
        let items = mem::take(&mut self.contents).into_items(slots).map_err(|needed| {
            word_error(token, format!("has {slots} slots, and its contents need {needed}"))
        })?;
        if block.data.replace((Compound::from_iter([("Items", items)]), version)).is_some() {
            return Err(word_error(token, "has SNBT, so a C cannot fill it too"));
        }
        Ok(self.enter(block))
    }

    fn enter(&mut self, block: Block) -> u32 {
        self.site.palette.push(block);
        self.site.palette.len() as u32 - 1
    }

    /// Takes the next cell of the row.
    fn step(&mut self) -> Cell {
        let (cell, [x, z]) = (self.next, self.site.sides);
        self.site.first_cell.get_or_insert(cell);
        self.site.sides = [x.max(cell.offset.x + 1), z.max(cell.offset.z + 1)];
        self.next.offset.x += 1;
        cell
    }

    fn end_row(&mut self) {
        if mem::take(&mut self.next.offset.x) > 0 {
            self.next.offset.z += 1;
        }
    }

    fn start_layer(&mut self, y: i32, on_ground: bool) {
        self.next = Cell { offset: BlockPos::new(0, y, 0), on_ground };
    }

    fn finish(mut self, source: &Source) -> Result<Site, SiteError> {
        if let Some((line, token)) = self.filler.filter(|_| !self.contents.is_empty()) {
            self.warnings.add(line, word_error(token, "has no container after it"));
        }
        if self.site.first_cell.is_none() {
            self.warnings
                .0
                .push(source.diagnostic("the script has no cells after its header line"));
        }
        self.site.postponed = self.postponed.len();
        self.site.blocks.append(&mut self.postponed);
        Ok(Site { warnings: source.finish_diagnostics(self.errors, self.warnings)?, ..self.site })
    }
}
