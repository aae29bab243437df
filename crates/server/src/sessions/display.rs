//! What builders are shown of their sessions: progress, the outline and the status.

use super::builder_state::BuilderState;
use super::{BuilderId, Sessions};
use crate::building::BY_HAND;
use crate::player::Player;
use crate::players::Players;
use bytesize::ByteSize;
use chunkwright_builder::{Mode, Place, Reply, Row, RunningJob, counted};
use chunkwright_protocol::{Color, Text};
use chunkwright_world::{Progress, WorkTitle};
use std::fmt;
use tracing::info;

/// The ticks between two updates of the sidebar. Work that ends sooner shows none.
const SIDEBAR_TICKS: u64 = 3;
/// The ticks between two lines of the log about one command.
const LOG_TICKS: u64 = 40;
/// The ticks between two notices that a command or a click waits for other work.
const WAITING_TICKS: u64 = 10;
/// Dust lasts for about this many ticks.
const OUTLINE_TICKS: u64 = 10;
const OUTLINE_PARTICLES: usize = 256;
const OUTLINE_COLOR: u32 = 0xff_aa_00;
const BAR_LENGTH: u64 = 40;

/// Runs each tick.
pub(crate) fn update(sessions: &mut Sessions, players: &mut Players, now: u64) {
    for state in sessions.builders.values() {
        let age = state.queue.running().map_or(0, |_| now - state.started_at);
        if age > 0 && age.is_multiple_of(LOG_TICKS) {
            info!("{}: {}", state.name, state.work().message);
        }
    }
    for (&id, player) in players.iter_mut() {
        // Players are updated in different ticks, which evens out the load.
        let (builder, ticks) = (BuilderId::Player(id), now + id.0 as u64);
        if ticks.is_multiple_of(SIDEBAR_TICKS) {
            let builders = sessions.builders.iter();
            let theirs =
                builders.filter(|(it, state)| **it == builder || state.is_owned_by(&builder));
            let lines = Vec::from_iter(theirs.flat_map(|(_, state)| state.bar(now)));
            if let Some(state) = sessions.builders.get_mut(&builder) {
                state.show_sidebar(player, &lines);
            }
        }
        if ticks.is_multiple_of(WAITING_TICKS) {
            let command = sessions.of(id).and_then(|it| it.queue.running()?.progress.awaited());
            let awaited = command.or_else(|| player.click_progress.awaited());
            if let Some(work) = awaited.filter(|it| it.command != BY_HAND) {
                let text = format!("Waiting for {}", describe_work(&work));
                player.packets.action_bar(&Text::new(&text).color(Color::Yellow));
            }
        }
        if ticks.is_multiple_of(OUTLINE_TICKS)
            && !player.link.is_busy()
            && let Some(state) = sessions.builders.get(&builder)
        {
            let points = state.queue.snapshot().outline.near(player.block(), OUTLINE_PARTICLES);
            points.into_iter().for_each(|at| player.packets.dust(at, OUTLINE_COLOR, 1.0));
        }
    }
}

impl BuilderState {
    /// The answer to `//status`.
    pub(super) fn status(&self) -> Reply {
        let (mode, session) = match self.privileges.mode {
            Mode::Implicit => ("implicit", "an implicit session"),
            Mode::Explicit => ("explicit", "an explicit session"),
            Mode::Closed => ("closed", "no session"),
            Mode::Shell | Mode::Console | Mode::Minion => ("minion", "a minion session"),
        };
        let budget = self.privileges.budget;
        let limits = [
            budget.blocks_per_tick.map(|it| format!("{} a tick", counted(it, "block"))),
            budget.max_blocks.map(|it| format!("{} an edit", counted(it, "block"))),
            budget.history_size.map(|it| format!("{} of history", ByteSize(it))),
            budget.clips_size.map(|it| format!("{} of clips", ByteSize(it))),
        ];
        let limits = Vec::from_iter(limits.into_iter().flatten()).join(", ");
        let limits = if limits.is_empty() { "no limit" } else { &limits };
        let (permissions, bypass) = (&self.privileges.permissions, self.bypasses_zones());
        let work = self.work();
        let rows = [
            Row::new(format!("Permissions: {permissions}")).with("permissions", permissions),
            Row::new(format!("Zone bypass: {}", if bypass { "on" } else { "off" }))
                .with("zone_bypass", bypass),
            Row::new(format!("Budget: {limits}"))
                .with("blocks_per_tick", budget.blocks_per_tick)
                .with("max_blocks", budget.max_blocks)
                .with("history_bytes", budget.history_size)
                .with("clips_bytes", budget.clips_size),
            Reply { message: format!("Work: {}", work.message), ..work }.into_row(),
        ];
        self.with_place(Reply::new(format!("{self}, has {session}.")))
            .with("mode", mode)
            .listing(rows)
    }

    /// Adds the builder's name and place as values.
    pub(super) fn with_place(&self, reply: Reply) -> Reply {
        self.place.describe_in(reply).with("builder", &self.name)
    }

    /// What the builder is doing. It names only the command, as its arguments may be a password.
    pub(super) fn work(&self) -> Reply {
        let Some(RunningJob { command: Some(command), progress, .. }) = self.queue.running() else {
            return Reply::new("idle").with("command", None::<&str>);
        };
        let (name, percent) = (command.name(), part_of(progress, 100));
        let (done, total, waiting) = (progress.done(), progress.total(), self.queue.waiting());
        let mut message =
            format!("{name} is at {percent}% ({done} of {})", counted(total, "chunk"));
        message
            .extend(progress.awaited().map(|it| format!(", and waits for {}", describe_work(&it))));
        if waiting > 0 {
            message += &format!(", with {waiting} more to come");
        }
        Reply::new(message)
            .with("command", name)
            .with("percent", percent)
            .with("chunks_done", done)
            .with("chunks_total", total)
            .with("waiting", waiting)
    }

    /// The sidebar's lines for its running command.
    fn bar(&self, now: u64) -> Vec<Text> {
        let running = self.queue.running().filter(|_| now - self.started_at >= SIDEBAR_TICKS);
        let Some(RunningJob { command: Some(command), progress, .. }) = running else {
            return Vec::new();
        };
        let (filled, strokes) =
            (part_of(progress, BAR_LENGTH), |n| Text::new(&"|".repeat(n as usize)));
        let bar = strokes(filled).color(Color::Green);
        let bar = bar.then(strokes(BAR_LENGTH - filled).color(Color::DarkGray));
        let share = Text::new(&format!(" {}%", part_of(progress, 100))).color(Color::White);
        vec![Text::new(&format!("{}: {}", self.name, command.name())), bar.then(share)]
    }

    fn show_sidebar(&mut self, player: &mut Player, lines: &[Text]) {
        if !lines.is_empty() {
            player.packets.sidebar(&Text::new("Progress").color(Color::Gold), lines);
        } else if self.has_sidebar {
            player.packets.hide_sidebar();
        }
        self.has_sidebar = !lines.is_empty();
    }
}

fn describe_work(WorkTitle { builder, command }: &WorkTitle) -> String {
    format!("`{}` of {builder}", command.split_whitespace().next().unwrap_or_default())
}

/// How far a command is, on a scale up to `whole`.
fn part_of(progress: &Progress, whole: u64) -> u64 {
    (progress.done() * whole / progress.total().max(1)).min(whole)
}

/// The builder's name and place.
impl fmt::Display for BuilderState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { dimension, position, yaw, pitch } = &self.place;
        write!(
            f,
            "{}, at {position} in {dimension} with yaw {yaw:.0} and pitch {pitch:.0}",
            self.name
        )
    }
}
