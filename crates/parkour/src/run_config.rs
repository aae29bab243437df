//! The `[run]` table of the config.

use serde::Deserialize;
use serde::de::{Deserializer, Error as _};

/// The most blocks that stand on either side of a player's own.
const MOST_BLOCKS: usize = 64;
/// As long as a line of chat.
const LONGEST_TEXT: usize = 256;

/// The `[run]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct RunConfig {
    /// How many blocks stand ahead of the player's own.
    pub blocks_ahead: usize,
    /// How many stand behind it.
    pub blocks_behind: usize,
    /// Feet more than this far below the last block are a fall.
    pub max_fall: u16,
    /// Whether a course block leaves air in the world when it goes.
    pub overwrite: bool,
    /// Whether players are told their seed.
    pub announce_seed: bool,
    /// Each multiple of this score is a milestone. With 0 there are none.
    pub milestone_every: u32,
    fell: Wording,
    exhausted: Wording,
    milestone: Wording,
    personal_best: Wording,
}

/// Something that a player is told of with a [`Cue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The run has ended in a fall.
    Fell,
    /// The run has ended on the last block that fitted.
    Exhausted,
    /// The score has passed a round number.
    Milestone,
    /// The run that has ended is the player's best.
    PersonalBest,
}

/// How a [`Moment`] is shown. What is empty is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    /// A line of chat.
    pub message: String,
    /// Text across the screen.
    pub title: String,
    /// The id of one of the game's sounds.
    pub sound: String,
}

/// What the config says of a moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    message: Option<String>,
    title: Option<String>,
    sound: Option<String>,
}

/// Each [`Moment`]'s message, title and sound.
const STOCK: [[&str; 3]; 4] = [
    ["You fell, with a score of {score}.", "You fell", "block.note_block.bass"],
    [
        "You ran out of course, with a score of {score}.",
        "End of the course",
        "block.note_block.chime",
    ],
    ["{score} jumps!", "{score}", "entity.player.levelup"],
    ["{score} is your new best!", "New best: {score}", "ui.toast.challenge_complete"],
];

impl RunConfig {
    /// How a moment is shown, with `{score}` and `{arena}` filled in.
    pub fn cue(&self, moment: Moment, score: u32, arena: &str) -> Cue {
        let [message, title, sound] = self.wordings()[moment as usize];
        let fill =
            |text: &str| text.replace("{score}", &score.to_string()).replace("{arena}", arena);
        Cue { message: fill(message), title: fill(title), sound: sound.to_ascii_lowercase() }
    }

    /// The milestone that is reached as the score goes from `before` to `after`.
    pub fn milestone(&self, before: u32, after: u32) -> Option<u32> {
        let latest = after - after.checked_rem(self.milestone_every)?;
        (latest > before).then_some(latest)
    }

    /// The ids of the sounds that the moments have.
    pub fn sounds(&self) -> impl Iterator<Item = String> {
        let sounds = self.wordings().map(|[.., sound]| sound.to_ascii_lowercase());
        sounds.into_iter().filter(|sound| !sound.is_empty())
    }

    fn wordings(&self) -> [[&str; 3]; 4] {
        [&self.fell, &self.exhausted, &self.milestone, &self.personal_best].map(|it| {
            [&it.message, &it.title, &it.sound].map(|it| it.as_deref().unwrap_or_default())
        })
    }

    /// Takes the stock text for each that is left out.
    fn completed(mut self) -> Self {
        let moments =
            [&mut self.fell, &mut self.exhausted, &mut self.milestone, &mut self.personal_best];
        let texts =
            moments.into_iter().flat_map(|it| [&mut it.message, &mut it.title, &mut it.sound]);
        for (text, &stock) in texts.zip(STOCK.as_flattened()) {
            text.get_or_insert(stock.into());
        }
        self
    }

    fn check(&self) -> Result<(), String> {
        let ranges = [
            ("blocks-ahead", self.blocks_ahead, 1..=MOST_BLOCKS),
            ("blocks-behind", self.blocks_behind, 0..=MOST_BLOCKS),
            ("max-fall", self.max_fall.into(), 1..=usize::from(u16::MAX)),
        ];
        if let Some((key, _, range)) = ranges.iter().find(|(_, it, range)| !range.contains(it)) {
            return Err(format!("`run.{key}` must be from {} to {}", range.start(), range.end()));
        }
        if self.wordings().as_flattened().iter().any(|text| text.chars().count() > LONGEST_TEXT) {
            return Err(format!("the limit for a moment's text is {LONGEST_TEXT} characters"));
        }
        Ok(())
    }
}

impl Default for RunConfig {
    fn default() -> Self {
        Self {
            blocks_ahead: 4,
            blocks_behind: 2,
            max_fall: 6,
            overwrite: false,
            announce_seed: false,
            milestone_every: 10,
            fell: Wording::default(),
            exhausted: Wording::default(),
            milestone: Wording::default(),
            personal_best: Wording::default(),
        }
        .completed()
    }
}

impl<'de> Deserialize<'de> for RunConfig {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        let config = Self::deserialize(table)?.completed();
        config.check().map(|()| config).map_err(D::Error::custom)
    }
}
