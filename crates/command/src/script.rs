//! Scripts, which have one command on each line.

/// The commands of a script, each with the number of its line. Blank lines and comments are left
/// out, as is a byte order mark.
pub fn script_lines(script: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = script.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim_end());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.trim_start().starts_with('#'))
}
