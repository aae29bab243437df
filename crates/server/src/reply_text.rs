//! A reply as a message in the game's chat.

use chunkwright_builder::Reply;
use chunkwright_protocol::{Color, Text};
use chunkwright_world::DimensionId;

/// Text for a client must fit into 65,535 bytes.
const MAX_BYTES: usize = 20_000;
/// The game's chat keeps this many lines, so earlier ones need no link.
const KEPT_LINES: usize = 100;

/// As much of a text as a client is sent.
pub(crate) fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

/// A reply's message, in which each row with a position is a link that teleports there.
/// `dimension` is that of the rows which name none.
pub(crate) fn text_of(reply: &Reply, dimension: &DimensionId) -> Text {
    let message = shortened(&reply.message);
    let first_kept = message.lines().count().saturating_sub(KEPT_LINES);
    let (mut parts, mut plain) = (Vec::new(), String::new());
    for (index, (line, (_, row))) in message.lines().zip(reply.lines()).enumerate() {
        plain.extend((index > 0).then_some('\n'));
        match row.filter(|_| index >= first_kept).and_then(|it| it.teleport_command(dimension)) {
            Some(command) => {
                let link = Text::new(line).color(Color::Aqua).link(&command, "Click to go there");
                parts.extend([std::mem::take(&mut plain).into(), link]);
            }
            None => plain += line,
        }
    }
    // The first part is never a link, since all later parts inherit its style.
    parts.push(plain.into());
    parts.into_iter().reduce(Text::then).unwrap_or_else(|| Text::new("")).color(Color::White)
}
