//! `edit --stream`: answers each command as it arrives.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use chunkwright_builder::{CommandError, ErrorKind, script_lines};

use crate::monitor;
use crate::output::{Failure, Line, Output};
use crate::runner::Runner;
use crate::script::Script;

/// A longer line is refused unread. The longest command fits, at four bytes a character.
const MAX_LINE_BYTES: u64 = 4 * 32_768;
/// How soon Ctrl-C is noticed while no input arrives.
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

/// One line of the input, or why it is no text that a command could have.
type RawLine = Result<String, CommandError>;

/// Runs each line until the input ends or Ctrl-C is pressed. A command that fails ends nothing.
pub(crate) fn run(script: Script, runner: &mut Runner, output: &mut Output) -> Result<(), Failure> {
    let Script { name, mut reader } = script;
    // No signal wakes a blocked read, so another thread does the reading.
    let (sender, lines) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || while sender.send(read_line(&mut reader)).is_ok() {})?;
    monitor::catch_ctrl_c();
    let mut number = 0;
    while !monitor::is_interrupted() {
        let raw = match lines.recv_timeout(INTERRUPT_CHECK) {
            Ok(Ok(Some(raw))) => raw,
            Ok(Ok(None)) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Ok(Err(error)) => return Err(Script::unreadable(&name, &error).into()),
            Err(RecvTimeoutError::Timeout) => continue,
        };
        number += 1;
        let line = |text: &str| Line { text: text.into(), number, script: Some(name.clone()) };
        match raw {
            Ok(text) => {
                for (_, command) in script_lines(&text) {
                    match runner.run(&[line(command)], output) {
                        Err(failure) if monitor::is_interrupted() => return Err(failure),
                        Err(failure) => output.failure_in_run(failure),
                        Ok(_) => {}
                    }
                }
            }
            Err(error) => output.failure_in_run(Failure::of(&line(""), error)),
        }
    }
    Err(CommandError::new("cancelled by Ctrl-C").of_kind(ErrorKind::Cancelled).into())
}

/// The next line, or `None` at the end of the input.
fn read_line(reader: &mut impl BufRead) -> io::Result<Option<RawLine>> {
    let mut bytes = Vec::new();
    let length = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
    if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
        let error = CommandError::new("a command has at most 32,767 characters");
        return Ok(Some(Err(error.of_kind(ErrorKind::Limit))));
    }
    let not_text = |_| CommandError::new("this line is not UTF-8 text").of_kind(ErrorKind::Data);
    Ok((length > 0).then(|| String::from_utf8(bytes).map_err(not_text)))
}
