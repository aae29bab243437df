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
    fell: Overrides,
    exhausted: Overrides,
    milestone: Overrides,
    personal_best: Overrides,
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
struct Overrides {
    message: Option<String>,
    title: Option<String>,
    sound: Option<String>,
}

impl RunConfig {
    /// How a moment is shown, with `{score}` and `{arena}` filled in.
    pub fn cue(&self, moment: Moment, score: u32, arena: &str) -> Cue {
        let (given, [message, title, sound]) = match moment {
            Moment::Fell => (
                &self.fell,
                ["You fell, with a score of {score}.", "You fell", "block.note_block.bass"],
            ),
            Moment::Exhausted => (
                &self.exhausted,
                [
                    "You ran out of course, with a score of {score}.",
                    "End of the course",
                    "block.note_block.chime",
                ],
            ),
            Moment::Milestone => {
                (&self.milestone, ["{score} jumps!", "{score}", "entity.player.levelup"])
            }
            Moment::PersonalBest => (
                &self.personal_best,
                ["{score} is your new best!", "New best: {score}", "ui.toast.challenge_complete"],
            ),
        };
        let fill = |given: &Option<String>, stock| {
            let text = given.as_deref().unwrap_or(stock);
            text.replace("{score}", &score.to_string()).replace("{arena}", arena)
        };
        Cue {
            message: fill(&given.message, message),
            title: fill(&given.title, title),
            sound: given.sound.as_deref().unwrap_or(sound).to_ascii_lowercase(),
        }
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
        let moments = [&self.fell, &self.exhausted, &self.milestone, &self.personal_best];
        let mut texts = moments.into_iter().flat_map(|it| [&it.message, &it.title]).flatten();
        if texts.any(|text| text.chars().count() > LONGEST_TEXT) {
            return Err(format!("the limit for a message or title is {LONGEST_TEXT} characters"));
        }
        Ok(())
    }
}

impl Default for RunConfig {
    fn default() -> Self {
        let [fell, exhausted, milestone, personal_best] = Default::default();
        Self {
            blocks_ahead: 4,
            blocks_behind: 2,
            max_fall: 6,
            overwrite: false,
            announce_seed: false,
            milestone_every: 10,
            fell,
            exhausted,
            milestone,
            personal_best,
        }
    }
}

impl<'de> Deserialize<'de> for RunConfig {
    fn deserialize<D: Deserializer<'de>>(table: D) -> Result<Self, D::Error> {
        let config = Self::deserialize(table)?;
        config.check().map(|()| config).map_err(D::Error::custom)
    }
}
