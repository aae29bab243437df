//! The prompt, with history and tab completion.

use chunkwright::__program::commands::{names, registry};
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{Completions, Mode, Names, Privileges, script_lines};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Editor, Helper};

use crate::monitor;
use crate::output::{Failure, Line, Output};
use crate::runner::Runner;

/// Runs commands as they are typed, until `exit` or Ctrl-D. One that fails ends nothing.
pub(crate) fn run(runner: &mut Runner, dry_run: bool, output: &mut Output) -> Result<(), Failure> {
    // The prompt goes to the terminal, also where the replies go to a file.
    let config =
        Config::builder().behavior(Behavior::PreferTerm).completion_type(CompletionType::List);
    let mut reader = Editor::<_, FileHistory>::with_config(config.build())?;
    let history = runner.editor.world().folder().own_folder().join("prompt-history.txt");
    // There is none at first, and a prompt without it is better than none.
    let _ = reader.load_history(&history);
    let prompt = format!("{}{}> ", runner.session.name(), if dry_run { " (dry run)" } else { "" });
    output.note("`//help` lists the commands, Tab completes, and `exit` or Ctrl-D leaves.");
    loop {
        let names = names(&mut runner.session, &runner.editor);
        let version = runner.editor.world().version();
        reader.set_helper(Some(CommandCompleter { version, names }));
        let typed = match reader.readline(&prompt) {
            Ok(typed)
                if !["exit", "quit"].iter().any(|word| typed.trim().eq_ignore_ascii_case(word)) =>
            {
                typed
            }
            Ok(_) | Err(ReadlineError::Eof) => break,
            Err(ReadlineError::Interrupted) => continue,
            Err(error) => return Err(error.into()),
        };
        if !may_hold_a_password(&typed) {
            reader.add_history_entry(&typed)?;
        }
        // What is pasted may be many lines.
        let lines: Vec<_> = script_lines(&typed)
            .map(|(number, text)| Line { text: text.into(), number, script: None })
            .collect();
        if let Err(failure) = runner.run(&lines, output) {
            output.failure(failure);
        }
        monitor::clear_interrupt();
    }
    if !dry_run {
        let folder = history.parent().map_or(Ok(()), std::fs::create_dir_all);
        let saved = folder.map_err(Into::into).and_then(|()| reader.save_history(&history));
        output
            .warn(saved.err().map(|error| format!("cannot write {}: {error}", history.display())));
    }
    Ok(())
}

/// `//session` is for the server, but somebody may type it here, and the history is a plain file.
fn may_hold_a_password(typed: &str) -> bool {
    typed.split_whitespace().any(|it| it.trim_start_matches('/').eq_ignore_ascii_case("session"))
}

/// What completion needs to know.
struct CommandCompleter {
    version: DataVersion,
    names: Names,
}

impl Completer for CommandCompleter {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let Completions { start, candidates } = registry().complete(
            &Privileges::unlimited(Mode::Shell),
            &line[..cursor],
            self.version,
            &self.names,
        );
        Ok((start, candidates))
    }
}

impl Helper for CommandCompleter {}
impl rustyline::highlight::Highlighter for CommandCompleter {}
impl rustyline::validate::Validator for CommandCompleter {}
impl rustyline::hint::Hinter for CommandCompleter {
    type Hint = String;
}

#[cfg(test)]
mod tests {
    use super::may_hold_a_password;

    #[test]
    fn session_commands_stay_out_of_the_history() {
        for typed in ["//session global sesame", "at 0,0,0 SESSION start sesame"] {
            assert!(may_hold_a_password(typed), "{typed}");
        }
        assert!(!may_hold_a_password("//set stone"));
    }
}
