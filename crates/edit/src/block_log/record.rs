//! The records of the block log, as they are stored.

use super::change::{Change, Target};
use super::edits::ChunkChanges;
use super::fields::Fields;
use crate::Result;
use crate::cassette::Frames;
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, compound};
use chunkwright_world::{DimensionId, World};
use serde::{Deserialize, Serialize};

/// The keys of a record's data: the fields of each side, an entity's identity, and the undo or redo
/// that made the change.
const SIDES: [&str; 2] = ["-", "+"];
const IDENTITY: &str = "id";
const COMMAND: &str = "by";

/// One change by hand or by an undo, one command, or one change of rights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LogRecord {
    /// Its time in milliseconds since 1970, or one more than the last record's id if that is later.
    pub(crate) id: u64,
    /// How many records of the same click come before it.
    pub(crate) part: u32,
    /// The number of the latest entry of the history when it was made, which orders it among those.
    pub(crate) after_entry: u64,
    pub(crate) builder: String,
    pub(super) dimension: String,
    pub(super) position: BlockPos,
    pub(super) subject: Subject,
    /// The game version of its names and data.
    pub(super) version: i32,
    /// The block or the entity's type, before and after. A missing entity's is empty.
    pub(super) names: [String; 2],
    /// For a block or an entity, NBT or nothing. Otherwise text.
    pub(super) data: Vec<u8>,
}

/// What a record is about. Stored by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Subject {
    #[default]
    Block = 0,
    Entity = 1,
    Command = 2,
    Rights = 3,
}

impl Subject {
    pub(super) const ALL: [Self; 4] = [Self::Block, Self::Entity, Self::Command, Self::Rights];
}

impl LogRecord {
    /// The records of a click. They get their ids and their builder when they are entered.
    pub(crate) fn of_click(world: &World, frames: &Frames) -> Result<Vec<Self>> {
        let mut records = Vec::new();
        for key in ChunkChanges::keys(frames) {
            let changes = ChunkChanges::of(world, frames, &key)?;
            for change in changes.each(&changes.blocks) {
                records.push(Self::of_change(&key.dimension, &change?, None));
            }
        }
        Ok(records)
    }

    pub(crate) fn of_text(
        subject: Subject,
        (dimension, position): (&DimensionId, BlockPos),
        text: &str,
    ) -> Self {
        let (dimension, data) = (dimension.to_string(), text.into());
        Self { subject, dimension, position, data, ..Self::default() }
    }

    pub(super) fn of_change(
        dimension: &DimensionId,
        change: &Change,
        command: Option<&str>,
    ) -> Self {
        let Change { position, version, ref target, ref fields } = *change;
        let spelled = |state: BlockState| {
            version.release().write(state).map_or_else(|| state.to_string(), |it| it.to_string())
        };
        let (subject, names, mut data) = match target {
            Target::Block(states) => (Subject::Block, states.map(spelled), Compound::new()),
            Target::Entity(identity, types) => {
                let names = types.clone().map(Option::unwrap_or_default);
                (Subject::Entity, names, compound! { IDENTITY => format!("{identity:x}") })
            }
        };
        for (key, Fields(fields)) in SIDES.into_iter().zip(fields).filter(|it| !it.1.0.is_empty()) {
            data.insert(key, fields.clone());
        }
        command.into_iter().for_each(|command| drop(data.insert(COMMAND, command)));
        let data = if data.is_empty() { Vec::new() } else { data.to_bytes() };
        let (dimension, version) = (dimension.to_string(), version.0);
        Self { dimension, position, subject, version, names, data, ..Self::default() }
    }

    /// The command or the change of rights that it records, or the undo or redo that made its
    /// change. Only a click has none.
    pub(super) fn text(&self) -> Option<String> {
        match self.subject {
            Subject::Command | Subject::Rights => Some(String::from_utf8_lossy(&self.data).into()),
            _ => Some(Compound::from_bytes(&self.data).ok()?.str(COMMAND)?.into_owned()),
        }
    }

    /// The change that it records. `None` for a command or a change of rights, and for damaged data.
    pub(super) fn change(&self) -> Option<Change> {
        let data = match self.subject {
            Subject::Command | Subject::Rights => return None,
            _ if self.data.is_empty() => Compound::new(),
            _ => Compound::from_bytes(&self.data).ok()?,
        };
        let (version, names) = (DataVersion(self.version), self.names.each_ref());
        let target = match self.subject {
            Subject::Entity => Target::Entity(
                u128::from_str_radix(&data.str(IDENTITY)?, 16).ok()?,
                names.map(|name| Some(name.clone()).filter(|name| !name.is_empty())),
            ),
            _ => Target::Block(names.map(|name| read_block(name, version))),
        };
        let fields = SIDES.map(|key| Fields(data.compound(key).cloned().unwrap_or_default()));
        Some(Change { position: self.position, version, target, fields })
    }
}

fn read_block(text: &str, version: DataVersion) -> BlockState {
    let (name, properties) = text.trim_end_matches(']').split_once('[').unwrap_or((text, ""));
    let properties = Vec::from_iter(properties.split(',').filter_map(|it| it.split_once('=')));
    version.release().read(name, &properties)
}
