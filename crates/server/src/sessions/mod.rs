//! Builder sessions: players and minions running the commands of the shell.
//!
//! Each player and each minion has a [`BuilderState`] on the game thread, which holds its command
//! queue. What only the server can do comes back from a command as a request, which the game
//! handles before the next command starts.

mod builder_state;
mod commands;
pub(crate) mod display;
mod drafts;
mod minions;
pub(crate) mod moulds;
pub(crate) mod privileges;
pub(crate) mod requests;
pub(crate) mod sandboxes;
mod sharing;
mod wands;

pub(crate) use commands::Commands;

use crate::lists::Lists;
use crate::mailbox::Mailbox;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::sender::{Sender, Tone};
use builder_state::BuilderState;
use chunkwright_builder::{
    CommandError, CommandRunner, LoginThrottle, Mode, Name, Place, Registry,
};
use chunkwright_builder::{Privileges, SessionsConfig, counted, way_round_zones};
use chunkwright_edit::Editor;
use chunkwright_world::DimensionId;
use drafts::DraftWriter;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tracing::warn;

/// Reads a world's config again: hands the editor its `[zones]` table, and gives `[sessions]`.
pub type ReadConfig = fn(&Editor) -> Result<SessionsConfig, CommandError>;

/// Every builder on the server.
#[derive(Debug)]
pub(crate) struct Sessions {
    /// The commands that they may type.
    pub(crate) registry: Registry,
    config: SessionsConfig,
    read_config: ReadConfig,
    builders: BTreeMap<BuilderId, BuilderState>,
    login_throttle: LoginThrottle,
    runner: CommandRunner,
    drafts: DraftWriter,
    editor: Arc<Editor>,
}

/// Identifies a builder: a player or a minion.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BuilderId {
    Player(PlayerId),
    /// The console is a minion too.
    Minion(Name),
}

impl Sessions {
    pub(crate) fn new(editor: Arc<Editor>, registry: Registry, mailbox: Mailbox) -> Self {
        let drafts = DraftWriter::start(editor.clone(), mailbox);
        let (dimension, position) = (DimensionId::overworld(), editor.world().spawn());
        let place = Place { dimension, position, yaw: 0.0, pitch: 0.0 };
        let console = BuilderState::new(
            Name::console(),
            Privileges::unlimited(Mode::Console),
            place,
            &drafts,
        );
        Self {
            registry,
            config: SessionsConfig::default(),
            read_config: |_| Ok(SessionsConfig::default()),
            builders: BTreeMap::from([(BuilderId::console(), console)]),
            login_throttle: LoginThrottle::default(),
            runner: CommandRunner::new(editor.clone()),
            drafts,
            editor,
        }
    }

    /// Sets the config, and the function that reads it again. No player may have joined yet.
    pub(crate) fn configure(&mut self, config: SessionsConfig, read_config: ReadConfig) {
        (self.config, self.read_config) = (config, read_config);
    }

    /// The privileges of a player who has not opened an explicit session.
    pub(crate) fn configured_standing(&self, player: &Player, lists: &Lists) -> Privileges {
        let profile = &player.profile;
        let (uuid, has_plots) = (profile.uuid.to_string(), self.editor.zones().plots().is_some());
        self.config.privileges(&profile.name, &uuid, lists.is_operator(profile), has_plots)
    }

    /// The privileges of a builder who is here.
    pub(crate) fn privileges(&self, builder: &BuilderId) -> Option<&Privileges> {
        Some(&self.builders.get(builder)?.privileges)
    }

    /// What a player whom the zones have stopped can do about it.
    pub(crate) fn way_round_zones(&self, id: PlayerId) -> Option<&'static str> {
        way_round_zones(&self.of(id)?.privileges, &self.editor)
    }

    /// Brings the drafts of all sandboxes up to date, in the background.
    pub(crate) fn save_drafts(&self) {
        self.builders.values().for_each(|state| state.sandboxes.save());
    }

    /// Ends the session and the minions of a player who leaves.
    pub(crate) fn remove_player(&mut self, id: PlayerId) {
        let builder = BuilderId::Player(id);
        self.builders.retain(|it, state| *it != builder && !state.is_owned_by(&builder));
    }

    /// A player's UUID and name as a builder, unless they have zone bypass on.
    pub(crate) fn zone_identity(&self, player: &Player) -> Option<Result<[Name; 2], CommandError>> {
        let is_free = self.of(player.id).is_some_and(BuilderState::bypasses_zones);
        (!is_free).then(|| Ok([uuid_of(player)?, name_of(player)?]))
    }

    /// Cancels all commands, and waits until none can change the world any more and the drafts are
    /// written.
    pub(crate) fn close(&mut self) {
        for state in std::mem::take(&mut self.builders).into_values() {
            if let count @ 1.. = state.queue.unfinished() as u64 {
                warn!("Stopping cancels {} of {}.", counted(count, "command"), state.name);
            }
        }
        self.runner.wait_until_idle();
        let _closed = self.drafts.barrier().recv();
    }

    /// Tells a client which commands its player may run.
    fn send_commands(&self, player: &mut Player) {
        let state = self.of(player.id);
        let allowed = self
            .registry
            .commands()
            .filter(|it| state.is_some_and(|state| it.is_allowed_for(&state.privileges)));
        let names = allowed.flat_map(|it| it.spellings()).filter_map(|it| it.strip_prefix('/'));
        player.packets.commands(&Vec::from_iter(BTreeSet::from_iter(names)));
        player.update_mode_switcher();
    }

    /// Cancels a builder's commands, and says how many there were.
    fn cancel(&mut self, builder: &BuilderId) -> usize {
        let Some(state) = self.builders.get_mut(builder) else { return 0 };
        let (count, waiting) = (state.queue.unfinished(), state.queue.cancel_all());
        // An RCON client waits for an answer of its own.
        for job in waiting.iter().filter(|job| matches!(job.reply_to, Sender::Rcon(_))) {
            job.reply_to.tell_console(Tone::Error, "cancelled before it began");
        }
        count
    }

    /// The builder of this name, if `builder` may cancel their commands.
    fn cancellable(&self, builder: &BuilderId, name: &Name) -> Result<BuilderId, CommandError> {
        let found = self.builders.iter().rfind(|(_, state)| state.name == *name);
        let (target, state) =
            found.ok_or_else(|| CommandError::new(format!("no builder `{name}` is here")))?;
        if target != builder && !state.is_owned_by(builder) {
            let privileges = &self.builders[builder].privileges;
            privileges.require("chunkwright.others.cancel", "cancelling another builder's work")?;
        }
        Ok(target.clone())
    }

    fn of(&self, id: PlayerId) -> Option<&BuilderState> {
        self.builders.get(&BuilderId::Player(id))
    }
}

impl BuilderId {
    pub(crate) fn console() -> Self {
        Self::Minion(Name::console())
    }

    fn player<'a>(&self, players: &'a Players) -> Option<&'a Player> {
        let Self::Player(id) = self else { return None };
        players.get(id)
    }
}

/// Falls back to the UUID, since a proxy may send a name that is not a valid builder name.
fn name_of(player: &Player) -> Result<Name, CommandError> {
    player.profile.name.parse().or_else(|_| uuid_of(player))
}

fn uuid_of(player: &Player) -> Result<Name, CommandError> {
    player.profile.uuid.to_string().parse()
}

fn place_of(player: &Player) -> Place {
    let look = player.location.look;
    Place {
        dimension: player.dimension.clone(),
        position: player.block(),
        yaw: (f64::from(look.yaw) + 180.0).rem_euclid(360.0) - 180.0,
        pitch: f64::from(look.pitch).clamp(-90.0, 90.0),
    }
}
