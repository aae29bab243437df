//! Everything that the program prints, as text or as JSON lines.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use chunkwright_builder::{CommandError, Reply, failure_json};
use serde_json::{Map, Value};

/// Standard output and standard error.
#[derive(Debug)]
pub(crate) struct Output {
    json: bool,
    pub verbosity: Verbosity,
    /// Whether a command has failed without ending the run.
    has_failed: bool,
    /// Warnings that wait for a JSON line to stand in.
    warnings: Vec<String>,
    /// Why standard output stopped taking lines. The work goes on, so that no script is cut short.
    broken: Option<io::Error>,
}

/// Which replies are printed. Warnings and errors always are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Verbosity {
    All,
    /// Those of edits, undos and redos.
    Changes,
    /// None.
    Warnings,
}

/// What ended a command, or the program.
#[derive(Debug)]
pub(crate) struct Failure {
    error: Box<CommandError>,
    line: Option<Line>,
    /// More keys for its JSON line.
    fields: Map<String, Value>,
}

/// A command as it was typed, and where.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub text: String,
    /// Its line in the script, or else its place among the commands given, from 1.
    pub number: usize,
    /// The script's name.
    pub script: Option<String>,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self {
            json,
            verbosity: Verbosity::All,
            has_failed: false,
            warnings: Vec::new(),
            broken: None,
        }
    }

    /// A command's reply.
    pub(crate) fn reply(&mut self, mut reply: Reply) {
        self.warn(std::mem::take(&mut reply.warnings));
        let is_shown = match self.verbosity {
            Verbosity::All => true,
            Verbosity::Changes => reply.needs_save || reply.changed.is_some(),
            Verbosity::Warnings => false,
        };
        // In JSON a warning needs a line to stand in.
        if self.json && (is_shown || !self.warnings.is_empty()) {
            self.object(reply.json());
        } else if is_shown {
            self.line(&reply.message);
        }
    }

    /// A message, with the keys that its JSON line has beside the usual ones.
    pub(crate) fn success(&mut self, message: &str, fields: Map<String, Value>) {
        self.reply(Reply { extra: fields, ..Reply::new(message) });
    }

    pub(crate) fn failure(&mut self, failure: Failure) {
        if self.json {
            self.object(failure.json());
        } else {
            to_stderr(&failure.render(&Renderer::styled()));
        }
    }

    /// A failure after which the run goes on. The exit status will still be 1.
    pub(crate) fn failure_in_run(&mut self, failure: Failure) {
        self.has_failed = true;
        self.failure(failure);
    }

    /// Warnings, which in JSON belong to the next line.
    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.extend(warnings);
        if !self.json {
            self.print_warnings();
        }
    }

    /// Text for a person, that is no part of any result.
    pub(crate) fn note(&self, text: &str) {
        to_stderr(text);
    }

    /// Text for standard output.
    pub(crate) fn line(&mut self, text: &str) {
        if self.broken.is_none() {
            self.broken = writeln!(io::stdout(), "{text}").err();
        }
    }

    /// Reports how the program ended, and gives its exit status.
    pub(crate) fn finish(mut self, result: Result<(), Failure>) -> ExitCode {
        let done = result.map_err(|failure| self.failure(failure)).is_ok() && !self.has_failed;
        self.print_warnings();
        let lost = self.broken.filter(|error| error.kind() != ErrorKind::BrokenPipe);
        if let Some(error) = &lost {
            to_stderr(&format!("error: cannot write to standard output: {error}"));
        }
        if done && lost.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }

    fn object(&mut self, mut fields: Map<String, Value>) {
        if !self.warnings.is_empty() {
            fields.insert("warnings".into(), std::mem::take(&mut self.warnings).into());
        }
        self.line(&Value::Object(fields).to_string());
    }

    fn print_warnings(&mut self) {
        for warning in self.warnings.drain(..) {
            let title = Group::with_title(Level::WARNING.primary_title(warning));
            to_stderr(&Renderer::styled().render(&[title]));
        }
    }
}

/// Colours are kept only for a terminal that wants them.
fn to_stderr(text: &str) {
    // There is nowhere left to say that standard error is closed.
    let _ = writeln!(anstream::stderr(), "{text}");
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        CommandError::new(message).into()
    }

    /// The failure of a command.
    pub(crate) fn of(line: &Line, error: CommandError) -> Self {
        Self { line: Some(line.clone()), ..error.into() }
    }

    pub(crate) fn with_fields(self, fields: Map<String, Value>) -> Self {
        Self { fields, ..self }
    }

    /// Its JSON line, whose message is the text that a person would have seen.
    fn json(&self) -> Map<String, Value> {
        let command = self.line.as_ref().map(|line| (line.number, line.text.as_str()));
        let mut object = self.fields.clone();
        object.extend(failure_json(&self.error, command));
        object.insert("message".into(), self.render(&Renderer::plain()).into());
        object
    }

    fn render(&self, renderer: &Renderer) -> String {
        let CommandError { message, span, help, .. } = &*self.error;
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        if let Some(Line { text, number, script }) = &self.line {
            let span = span.clone().unwrap_or(0..text.len());
            let snippet = Snippet::source(text).annotation(AnnotationKind::Primary.span(span));
            group = group.element(match script {
                Some(script) => snippet.path(script).line_start(*number),
                None => snippet.line_numbering(false),
            });
        }
        renderer.render(&[group.elements(help.iter().map(|help| Level::HELP.message(help)))])
    }
}

impl<E: Into<CommandError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: Box::new(error.into()), line: None, fields: Map::new() }
    }
}
