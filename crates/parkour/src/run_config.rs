//! The `[run]` table of the config.

use serde::Deserialize;
use serde::de::{Deserializer, Error as _};

/// The limit on `blocks-ahead` and `blocks-behind`.
const MAX_BLOCKS: usize = 64;
/// The limit on a message or title, which is that of a line of chat.
const MAX_TEXT_LENGTH: usize = 256;

/// The `[run]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct RunConfig {
    /// How many blocks are shown ahead of the player's current block.
    pub blocks_ahead: usize,
    /// How many blocks are shown behind it.
    pub blocks_behind: usize,
    /// The player has fallen once their feet are more than this far below their current block.
    pub max_fall: u16,
    /// Whether a fall starts the next run at once.
    pub restart_on_fall: bool,
    /// Whether removing a course block also sets the world's block there to air.
    pub overwrite: bool,
    /// Whether players are told their seed.
    pub announce_seed: bool,
    /// Each multiple of this score is a milestone. With 0 there are none.
    pub milestone_every: u32,
    fell: CueConfig,
    exhausted: CueConfig,
    milestone: CueConfig,
    personal_best: CueConfig,
}

/// An event in a run that is announced to the player with a [`Cue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The run has ended in a fall.
    Fell,
    /// The player has reached the end of a course that has no room for another jump.
    Exhausted,
    /// The score has passed a milestone.
    Milestone,
    /// The run that has ended is the player's best.
    PersonalBest,
}

/// How a [`Moment`] is announced. Empty parts are not shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    /// A chat message.
    pub message: String,
    /// A title across the screen.
    pub title: String,
    /// The id of one of the game's sounds.
    pub sound: String,
}

/// The configured texts and sound of a moment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CueConfig {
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
        let [message, title, sound] = self.cue_templates()[moment as usize];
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
        let sounds = self.cue_templates().map(|[.., sound]| sound.to_ascii_lowercase());
        sounds.into_iter().filter(|sound| !sound.is_empty())
    }

    fn cue_templates(&self) -> [[&str; 3]; 4] {
        [&self.fell, &self.exhausted, &self.milestone, &self.personal_best].map(|it| {
            [&it.message, &it.title, &it.sound].map(|it| it.as_deref().unwrap_or_default())
        })
    }

    /// Uses the built-in text for each part that the config leaves out.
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
            ("blocks-ahead", self.blocks_ahead, 1..=MAX_BLOCKS),
            ("blocks-behind", self.blocks_behind, 0..=MAX_BLOCKS),
            ("max-fall", self.max_fall.into(), 1..=usize::from(u16::MAX)),
        ];
        if let Some((key, _, range)) = ranges.iter().find(|(_, it, range)| !range.contains(it)) {
            return Err(format!("`run.{key}` must be from {} to {}", range.start(), range.end()));
        }
        if self
            .cue_templates()
            .as_flattened()
            .iter()
            .any(|text| text.chars().count() > MAX_TEXT_LENGTH)
        {
            return Err(format!("the limit for a moment's text is {MAX_TEXT_LENGTH} characters"));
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
            restart_on_fall: false,
            overwrite: false,
            announce_seed: false,
            milestone_every: 10,
            fell: CueConfig::default(),
            exhausted: CueConfig::default(),
            milestone: CueConfig::default(),
            personal_best: CueConfig::default(),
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
