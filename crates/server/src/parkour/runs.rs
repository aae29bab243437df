//! A run from its beginning to its end.

use super::{Eraser, Parkour, RequestedRun, backup};
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::safe_spawn;
use crate::sender::{Sender, Tone};
use crate::streaming::ChunkStreamer;
use crate::travel::Travel;
use chunkwright_arena::{ArenaRegistry, ArenaSet};
use chunkwright_builder::Reply;
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_parkour::{Cue, Id, Moment, Run, Step, Verdict};
use chunkwright_protocol::{Color, Location, Look, SoundSource, Text};
use chunkwright_records::Course;
use chunkwright_world::DimensionId;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Instant;

const SCORE_SOUND: &str = "entity.experience_orb.pickup";
/// The ticks for which a title fades in, stays and fades out.
const TITLE_TICKS: [i32; 3] = [2, 25, 8];

/// A run in progress. It holds a copy of what it needs of its arena, so no edit or reload affects
/// it.
#[derive(Debug)]
pub(super) struct Runner {
    player: PlayerId,
    run: Run,
    setup: Arc<ArenaSet>,
    arena: Id,
    difficulty: Id,
    dimension: DimensionId,
    start: BlockPos,
    /// `None` while the client lacks the first blocks, and may be sinking through them.
    began: Option<Instant>,
}

/// Begins, follows and ends the runs of all players.
#[derive(Debug)]
pub(crate) struct Runs<'a> {
    pub(crate) parkour: &'a mut Parkour,
    pub(crate) arenas: &'a ArenaRegistry,
    pub(crate) travel: Travel<'a>,
}

impl Runs<'_> {
    /// Applies the run's rules to the move that a player has just made, if they are in a run.
    pub(crate) fn follow(&mut self, id: PlayerId) {
        let Some((runner, player)) =
            self.parkour.runners.get_mut(&id).zip(self.travel.players.get_mut(&id))
        else {
            return;
        };
        let Some(began) = runner.began.filter(|_| !player.is_teleporting()) else { return };
        let before = runner.run.score();
        match runner.run.follow(player.location.position, player.on_ground, began.elapsed()) {
            Verdict::Nothing => {}
            Verdict::Fell => return self.fall(id),
            Verdict::TooFar => {
                player.teleport(runner.reset_location());
                let text = "No jump of your course leads there, so you are back on your block.";
                return self.travel.players.tell(&Sender::Player(id), Tone::Warning, text);
            }
            Verdict::Scored { gone, placed } => {
                runner.show_score(player, before);
                runner.remove_steps(gone, self.travel.streamer, &self.parkour.eraser);
                runner.show_steps(placed, self.travel.streamer, self.travel.players);
            }
        }
        if runner.run.next().is_none() {
            self.end_run(id, Some(Moment::Exhausted));
        }
    }

    /// Ends a player's run, if they are in one. Whatever moves a player, or changes how they move,
    /// does this first.
    pub(crate) fn leave(&mut self, id: PlayerId) {
        self.end_run(id, None);
    }

    /// Begins the run that a player has asked for, if any. It replaces a run in progress.
    pub(crate) fn begin(&mut self, id: PlayerId) {
        let requested = self.parkour.participants.get_mut(&id).and_then(|it| it.requested.take());
        let Some(RequestedRun { setup, arena, dimension, layout }) = requested else { return };
        // A player who goes straight on to another run is not restored in between.
        self.close_run(id);
        let Some(participant) = self.parkour.participants.get_mut(&id) else { return };
        participant.arena = Some(arena.name.clone());
        let config = &setup.config;
        let [difficulty, theme] =
            [(&participant.difficulty, &arena.difficulty), (&participant.theme, &arena.theme)]
                .map(|(players, arenas)| [players.as_deref(), arenas.as_ref().map(Id::as_str)]);
        let (difficulty, theme) =
            (config.difficulties.choose(&difficulty), config.themes.choose(&theme));
        let seed = Seed(RandomState::new().hash_one(()));
        let run = Run::new(layout, difficulty.1, theme.1, seed, &config.run);
        let mut greeting = format!("You run {} ({}, {}).", arena.name, difficulty.0, theme.0);
        if config.run.announce_seed {
            greeting += &format!(" The seed is {}.", seed.0);
        }
        greeting += " `/parkour leave` ends it.";
        let greeting = Reply::new(greeting)
            .with("arena", arena.name.as_str())
            .with("difficulty", difficulty.0.as_str())
            .with("theme", theme.0.as_str())
            .with("seed", config.run.announce_seed.then_some(seed.0));
        let (arena, difficulty, start) = (arena.name.clone(), difficulty.0.clone(), layout.start);
        let mut runner =
            Runner { player: id, run, setup, arena, difficulty, dimension, start, began: None };

        runner.show_steps(runner.run.visible(), self.travel.streamer, self.travel.players);
        backup::take(self.travel.players, id);
        self.travel.move_to(id, runner.dimension.clone(), runner.reset_location());
        self.travel
            .players
            .get(&id)
            .inspect(|player| self.travel.streamer.review_fake_blocks(player));
        runner.began =
            self.travel.players.get(&id).filter(|it| runner.is_seen_by(it)).map(|_| Instant::now());
        self.parkour.runners.insert(id, runner);
        self.travel.players.answer(&Sender::Player(id), &greeting);
    }

    /// Ends a run in a fall, and starts the next if the config says so and the arena is still open.
    fn fall(&mut self, id: PlayerId) {
        let Some(runner) = self.parkour.runners.get(&id) else { return };
        let next = RequestedRun::new(self.arenas.current(), Some(&runner.arena)).ok();
        let next = next.filter(|it| it.setup.config.run.restart_on_fall);
        let Some((next, participant)) = next.zip(self.parkour.participants.get_mut(&id)) else {
            return self.end_run(id, Some(Moment::Fell));
        };
        let cue = runner.cue(Moment::Fell, runner.run.score());
        participant.requested = Some(next);
        self.begin(id);
        self.travel.players.get_mut(&id).into_iter().for_each(|player| present(player, &cue));
    }

    /// `moment` is `None` if the player has left the run.
    fn end_run(&mut self, id: PlayerId, moment: Option<Moment>) {
        let Some(runner) = self.close_run(id) else { return };
        if let Some((dimension, location)) = backup::restore(self.travel.players, id) {
            self.travel.move_to(id, dimension, location);
        }
        let (score, Some(player)) = (runner.run.score(), self.travel.players.get_mut(&id)) else {
            return;
        };
        self.travel.streamer.review_fake_blocks(player);
        match moment {
            // A sound has a position, so this must follow the teleport back.
            Some(moment) => present(player, &runner.cue(moment, score)),
            None => {
                let reply = Reply::new(format!("You left the run, with a score of {score}."));
                self.travel.players.answer(&Sender::Player(id), &reply.with("score", score));
            }
        }
    }

    /// Records a player's run and removes its blocks.
    fn close_run(&mut self, id: PlayerId) -> Option<Runner> {
        let runner = self.parkour.runners.remove(&id)?;
        runner.remove_steps(runner.run.visible(), self.travel.streamer, &self.parkour.eraser);
        let score = runner.run.score();
        let cue = runner.cue(Moment::PersonalBest, score);
        if let Some(player) = self.travel.players.get(&id).filter(|_| score > 0) {
            let [arena, difficulty] =
                [&runner.arena, &runner.difficulty].map(|id| Some(id.to_string()));
            self.parkour.scores.record_run(
                player,
                score,
                Course { arena, difficulty },
                move |player| present(player, &cue),
            );
        }
        Some(runner)
    }
}

impl Runner {
    /// Starts the clock if the player's client has just got the first blocks.
    pub(super) fn release(&mut self, player: &mut Player) {
        if self.began.is_none() && self.is_seen_by(player) {
            player.teleport(self.reset_location());
            self.began = Some(Instant::now());
        }
    }

    fn show_steps(
        &self,
        steps: impl IntoIterator<Item = Step>,
        streamer: &mut ChunkStreamer,
        players: &mut Players,
    ) {
        for step in steps {
            streamer.add_fake_block(
                self.player,
                &self.dimension,
                step.position,
                step.block,
                players,
            );
        }
    }

    /// The start block is shown like the others, in case it is air, but it belongs to the map.
    fn remove_steps(
        &self,
        steps: impl IntoIterator<Item = Step>,
        streamer: &mut ChunkStreamer,
        eraser: &Eraser,
    ) {
        for Step { position, .. } in steps {
            if self.setup.config.run.overwrite && position != self.start {
                eraser.erase(self.player, &self.dimension, position);
            } else {
                streamer.remove_fake_block(self.player, &self.dimension, position);
            }
        }
    }

    /// On the player's own block, looking along the course.
    fn reset_location(&self) -> Location {
        let own = self.run.current();
        let look = Look { yaw: self.run.next().unwrap_or(own).heading.yaw(), pitch: 0.0 };
        Location { look, ..safe_spawn::in_block(own.position.offset(0, 1, 0)) }
    }

    fn is_seen_by(&self, player: &Player) -> bool {
        self.run.visible().take(2).all(|step| player.view.has(step.position.chunk()))
    }

    fn cue(&self, moment: Moment, score: u32) -> Cue {
        self.setup.config.run.cue(moment, score, self.arena.as_str())
    }

    fn show_score(&self, player: &mut Player, before: u32) {
        let score = self.run.score();
        player.packets.action_bar(&Text::new(&format!("Score: {score}")).color(Color::Gold));
        player.packets.sound(SCORE_SOUND, SoundSource::Players, player.location.position, 1.0);
        if let Some(milestone) = self.setup.config.run.milestone(before, score) {
            present(player, &self.cue(Moment::Milestone, milestone));
        }
    }
}

fn present(player: &mut Player, Cue { message, title, sound }: &Cue) {
    if !message.is_empty() {
        player.packets.chat(&Text::new(message).color(Color::Gold));
    }
    if !title.is_empty() {
        player.packets.title(&Text::new(title).color(Color::Gold), &Text::new(""), TITLE_TICKS);
    }
    player.packets.sound(sound, SoundSource::Players, player.location.position, 1.0);
}
