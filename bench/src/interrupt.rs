//! The time from Ctrl-C to the program's exit, for the commands that can work long.

use crate::jobs::SITES;
use crate::measure::Bench;
use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader, read_to_string};
use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

const GOAL: Duration = Duration::from_secs(1);
/// The first signal comes this long after the command's start. The delay then doubles.
const FIRST_DELAY: Duration = Duration::from_millis(50);

/// Selections, each made by one command.
const WORLD: &str = "pos 0,-64,0 1023,319,1023";
const PLOT: &str = "pos 256,0,256 767,127,767";
const HOUSE: &str = "pos 0,0,0 199,127,199";
const BALL: &str = "at 512,100,512 ellipsoid 500";

/// A name, a selection, commands that an earlier run gives it, and the command to interrupt.
type Case<'a> = (&'a str, &'a str, &'a [&'a str], &'a str);

const CASES: &[Case<'_>] = &[
    ("replace", WORLD, &[], "replace stone andesite"),
    ("undo", WORLD, &["replace stone andesite"], "undo"),
    ("foundation", PLOT, &[], "at 256,319,256 foundation 512 4064 512"),
    ("foundation without chunks", PLOT, &[], "at 9000,319,9000 foundation 512 4064 512"),
    ("clearance", PLOT, &[], "at 256,40,256 clearance 512 4064 512"),
    ("settle", PLOT, &["copy"], "paste --settle --mode under_air"),
    ("copy", WORLD, &[], "copy"),
    ("turned paste", PLOT, &["at 512,0,512 copy", "rotate 30"], "at 512,0,512 paste"),
    ("move", WORLD, &[], "move 5 up"),
    ("stack", HOUSE, &[], "stack 100000 east"),
    ("hollow", PLOT, &[], "hollow 4"),
    ("smooth", WORLD, &[], "smooth 20"),
    ("flood", PLOT, &[], "at 512,200,512 fillr glass 200"),
    ("line", WORLD, &[], "line glass 24"),
    ("deform", PLOT, &[], "deform y -= 0.2 * sin(x * 5)"),
    ("fixlighting", WORLD, &[], "fixlighting"),
    ("mould", BALL, &[], "mould union rind default --padding 8"),
    ("zone", BALL, &[], "zone add rind --padding 8"),
    ("save .schem", PLOT, &["copy"], "schematic save plot.schem"),
    ("save .nbt", HOUSE, &["copy"], "schematic save house.nbt"),
    ("load", PLOT, &["copy", "schematic save plot.schem"], "schematic load plot.schem"),
    ("render", WORLD, &[], "render iso.png --view iso"),
];

pub(crate) fn run(bench: &Bench, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let populate = format!("site populate \"{SITES}\"");
    let mut cases = [CASES, &[("populate", WORLD, &[], &populate)]].concat();
    cases.retain(|(name, ..)| wanted(&format!("interrupt {name}")));
    if !cases.is_empty() {
        println!("\n| Interrupted | Signals | Longest time to the exit | Within {GOAL:?} |");
        println!("|---|--:|--:|---|");
    }
    for case @ (name, ..) in cases {
        let times = measure(bench, case).with_context(|| format!("in `interrupt {name}`"))?;
        let longest = times.iter().copied().max().unwrap_or_default();
        let verdict = if longest <= GOAL { "yes" } else { "NO" };
        println!("| {name} | {} | {:.3} s | {verdict} |", times.len(), longest.as_secs_f64());
    }
    Ok(())
}

/// Interrupts a command later and later until it finishes, and gives each time to the exit.
fn measure(bench: &Bench, (_, selection, setup, command): Case<'_>) -> Result<Vec<Duration>> {
    let edit = || {
        let mut program = bench.program("edit");
        program.current_dir(&bench.scratch).args(["--json", "--seed", "1", selection]);
        program
    };
    bench.fresh_world(64)?;
    let prepared = edit().args(setup).output()?;
    ensure!(prepared.status.success(), "{}", String::from_utf8_lossy(&prepared.stdout));

    let (mut times, mut delay) = (Vec::new(), FIRST_DELAY);
    loop {
        let mut process = edit().arg(command).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().context("no output")?);
        // The command starts once the selection has been answered.
        output.read_line(&mut String::new())?;
        sleep(delay);
        let signalled = Instant::now();
        let is_running = process.try_wait()?.is_none();
        if is_running {
            kill_process(Pid::from_child(&process), Signal::INT)?;
        }
        let (reply, status) = (read_to_string(output)?, process.wait()?);
        times.extend(is_running.then(|| signalled.elapsed()));
        if status.success() {
            return Ok(times);
        }
        ensure!(is_running && reply.contains("cancelled"), "it failed: {reply}");
        delay *= 2;
    }
}
