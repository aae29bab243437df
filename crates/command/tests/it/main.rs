//! A small language that has nothing to do with the editor.

use std::ops::Deref;
use std::sync::LazyLock;

use chunkwright_command::args::{Signature, defaulted, required, switch};
use chunkwright_command::kind::{self, Kind};
use chunkwright_command::words::Word;
use chunkwright_command::{Candidates, Completer, Definition, Description, Group, Hint};
use chunkwright_command::{Language, Registry, Result, help, nested};

#[derive(Clone, Copy, Debug)]
struct Counter;

#[derive(Debug)]
struct Command(Definition<Counter>);

impl Deref for Command {
    type Target = Definition<Counter>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Language for Counter {
    type Command = Command;
    type Context<'a> = i32;
    type Reply = i32;
    type Version = ();
    type Domain = &'static str;

    const UNKNOWN_COMMAND_HELP: &'static str = "try `/add`";

    fn refuse_foreign(_: Word<'_>, _: &[Word<'_>], _: usize) -> Result<()> {
        Ok(())
    }
}

/// Allows all commands but `/twice`, and completes a domain with its own name.
impl Completer<Counter> for Counter {
    fn allows(&self, command: &Command) -> bool {
        command.name() != "/twice"
    }

    fn offer(&self, name: &'static str, before: &[Word<'_>], last: Word<'_>, to: &mut Candidates) {
        to.offer(last, before.is_empty().then_some(name));
    }

    fn width(&self, _: &'static str, _: &[Word<'_>]) -> usize {
        1
    }
}

fn command<S: Signature<Counter>>(
    name: &'static str,
    signature: S,
    handler: fn(&mut i32, S::Value) -> Result<i32>,
) -> Command {
    let description = Description { name, summary: "Counts.", ..Description::default() };
    Command(Definition::<Counter>::new(description, signature, handler))
}

fn registry() -> Registry<Counter> {
    static GROUPS: LazyLock<[Group<Counter>; 1]> = LazyLock::new(|| {
        let amount = defaulted("amount", kind::number(0..=9_i32), "1", "How much");
        let number = Kind::word(Hint::Custom("100"), |word| Ok(word.text.parse::<i32>()?));
        let commands = vec![
            command("/add|/plus", (amount, switch("-n", "Negate")), |sum, (amount, negate)| {
                *sum += if negate { -amount } else { amount };
                Ok(*sum)
            }),
            command("/echo", required("number", number, "Any"), |_, number| Ok(number)),
            command("/twice", required("command", nested::command(), "Any"), |sum, command| {
                Ok(2 * command.run(sum)?)
            }),
        ];
        [Group { title: "Counting", commands }]
    });
    Registry::new(&*GROUPS)
}

fn run(line: &str) -> Result<i32> {
    registry().parse(line, ())?.run(&mut 10)
}

#[test]
fn aliases_defaults_flags_and_nested_commands_reach_the_handler() {
    for (line, sum) in [("/add", 11), ("PLUS 3", 13), ("add -n 3", 7), ("twice add -n", 18)] {
        assert_eq!(run(line).unwrap(), sum, "{line}");
    }
}

#[test]
fn an_error_points_at_its_word_and_keeps_its_source() {
    let error = run("twice echo ten").unwrap_err();
    assert_eq!(error.span, Some(11..14));
    assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
    let help = |line| run(line).unwrap_err().help.unwrap();
    assert_eq!(help("ehco"), "did you mean `/echo`?");
    assert_eq!(help("multiply"), "try `/add`");
    assert_eq!(help("add 10"), "usage: /add [amount] [-n]");
}

#[test]
fn help_and_completion_offer_only_what_is_allowed() {
    let candidates = |line| registry().complete(line, &Counter).candidates;
    assert_eq!(candidates("/"), ["add", "echo"]);
    assert_eq!(candidates("echo 1"), ["100"]);
    assert!(candidates("echo 1 1").is_empty());
    let overview = help::overview(registry(), |command| Counter.allows(command));
    let lines = Vec::from_iter(overview.iter().map(|entry| entry.text.as_str()));
    assert_eq!(lines, ["Counting\n  /add    Counts", "  /echo   Counts"]);
}
