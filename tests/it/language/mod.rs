//! Parsing, completing and cancelling, over the whole registry of commands.

mod cancelling;
mod completion;
mod hints;
mod mangled_lines;

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;

/// A name or alias that hides another command's would show here.
#[test]
fn each_example_reaches_its_own_command() {
    for command in registry().commands().filter(|command| !command.example().is_empty()) {
        // `//at x,y,z` only says where the rest of a line runs.
        let inner = |line: &'static str| Some(line.strip_prefix("//at ")?.split_once(' ')?.1);
        let lines = command.example().iter().flat_map(|&line| [Some(line), inner(line)]).flatten();
        let mut parsed = lines.filter_map(|line| registry().parse(line, DataVersion::NEWEST).ok());
        assert!(parsed.any(|line| std::ptr::eq(line.command(), command)), "{}", command.name());
    }
}
