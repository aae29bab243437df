//! Random commands, undos, kills and restarts, in the shell and on the server, against a model.
//!
//! `CHUNKWRIGHT_SOAK=ROUNDS` makes it longer. After each round the world and the history must be
//! those of some step of the model, and of none before the last that was reported as done.

mod model;

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use chunkwright_edit::Stacks;
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_world::Access;
use fastrand::Rng;

use crate::server::harness::Server;
use crate::support::{Run, World};
use model::Model;

/// Two builders, whose areas share chunks and lie in four regions.
const BUILDERS: [(&str, Bounds); 2] = [
    ("console", Bounds::new(BlockPos::new(-18, -2, -10), BlockPos::new(5, 17, 5))),
    ("ada", Bounds::new(BlockPos::new(-18, -2, 6), BlockPos::new(5, 17, 19))),
];
const STEPS: usize = 8;

#[test]
fn every_change_is_whole_or_absent_and_none_that_was_reported_is_lost() {
    let rounds = std::env::var("CHUNKWRIGHT_SOAK").map_or(12, |it| it.parse().unwrap());
    let (world, mut dice) = (World::bounded(), Rng::with_seed(rounds));
    let mut models = BUILDERS.map(|(_, area)| Model::new(area));
    let (mut lengths, mut cut_short, mut rolled_back) = ([Duration::ZERO; 2], 0, 0);
    for round in 0..rounds {
        // The first round of each kind runs to its end, and shows when a kill would come in time.
        let (on_server, start) = (round % 2 == 1, Instant::now());
        let length = &mut lengths[usize::from(on_server)];
        let kill = (round > 1 && dice.u8(..4) > 0).then(|| length.mul_f64(dice.f64()));
        let idle = (!on_server).then(|| dice.usize(..2));
        let steps = |who| if idle == Some(who) { 0 } else { STEPS };
        let scripts = [0, 1].map(|who| Script::new(who, &models[who], steps(who), &mut dice));
        let output = match idle {
            Some(idle) => in_the_shell(&world, &scripts[1 - idle], kill),
            None => on_the_server(&world, &scripts, kill),
        };
        *length = kill.map_or(start.elapsed(), |_| *length);

        let next = world.run("edit", &["history"]).ok();
        rolled_back += usize::from(next.stderr.contains("rolled back"));
        world.run("check", &[]).ok();
        for (model, script) in models.iter_mut().zip(scripts) {
            let (reported, states) = (script.reported(&output), &script.states);
            assert!(kill.is_some() || reported == states.len() - 1, "round {round}: {output}");
            let (blocks, history) = (model.read(&world.overworld()), history(&world, script.who));
            let is_now = |state: &Model| state.blocks == blocks && state.history() == history;
            let Some(done) = (reported..states.len()).rfind(|&step| is_now(&states[step])) else {
                let lines = &script.lines;
                panic!(
                    "round {round}, after step {reported} of {lines:#?}:\n{output}\n{history:?}"
                );
            };
            cut_short += usize::from(done < states.len() - 1);
            *model = states[done].clone();
        }
    }
    println!("{rounds} rounds: {cut_short} scripts cut short, {rolled_back} changes rolled back");
}

/// What one builder does in a round.
struct Script {
    who: usize,
    /// Each step ends in a `//calc`, whose answer shows that the step has been reported.
    lines: Vec<String>,
    /// The model at the start, and after each step.
    states: Vec<Model>,
}

impl Script {
    fn new(who: usize, start: &Model, steps: usize, dice: &mut Rng) -> Self {
        let mut script = Self { who, lines: Vec::new(), states: vec![start.clone()] };
        for step in 1..=steps {
            let mut model = script.states[step - 1].clone();
            script.lines.extend(model.step(dice));
            script.lines.push(format!("//calc {}", script.mark(step)));
            script.states.push(model);
        }
        script
    }

    fn mark(&self, step: usize) -> usize {
        100 * (self.who + 1) + step
    }

    fn reported(&self, output: &str) -> usize {
        (1..=STEPS).rfind(|&step| output.contains(&format!("= {}", self.mark(step)))).unwrap_or(0)
    }
}

fn in_the_shell(world: &World, script: &Script, kill: Option<Duration>) -> String {
    let mut command = world.command("edit", &["--session", BUILDERS[script.who].0]);
    command.args(&script.lines).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    if let Some(delay) = kill {
        thread::sleep(delay);
        child.kill().unwrap();
    }
    let run = Run::from(child.wait_with_output().unwrap());
    run.stdout + &run.stderr
}

/// The console and its minion work side by side.
fn on_the_server(world: &World, scripts: &[Script; 2], kill: Option<Duration>) -> String {
    let (mut server, minion) = (Server::offline(world, &[]), BUILDERS[1].0);
    server.run(&format!("//minion create {minion}"), "Created");
    let orders = scripts[1].lines.iter().map(|line| format!("//minion run {minion} {line}"));
    orders.chain(scripts[0].lines.clone()).for_each(|line| server.type_line(&line));
    if let Some(delay) = kill {
        thread::sleep(delay);
        return server.kill().join("\n");
    }
    while scripts.iter().any(|script| script.reported(&server.log.join("\n")) < STEPS) {
        server.logs("= ");
    }
    server.stop().join("\n")
}

fn history(world: &World, who: usize) -> [Vec<String>; 2] {
    let editor = chunkwright::__program::config::open(world.path(), Access::Read).unwrap();
    let Stacks { undo, redo } = editor.history(BUILDERS[who].0);
    let order = format!("//minion run {} ", BUILDERS[who].0);
    [undo, redo].map(|stack| stack.iter().map(|it| it.command.replace(&order, "")).collect())
}
