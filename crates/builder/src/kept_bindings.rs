//! Keeping a player's wands and brushes from one session to the next.
//!
//! What is stored is the commands that bound them, in `chunkwright/bindings/<key>.json`. The next
//! session runs those again, under the permissions that the player has then.

use chunkwright_edit::{Editor, FileChange};
use chunkwright_world::Progress;
use serde::{Deserialize, Serialize};

use crate::clipboard::escaped;
use crate::error::Result;
use crate::{Bindings, Body, Invocation, Mode, Registry, Session, encode_stored, read_stored};

/// How many commands are kept. The oldest go first.
const MAX_COMMANDS: usize = 256;

/// The commands that have made a player's bindings, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct KeptBindings {
    commands: Vec<BindingCommand>,
}

/// A command, and the item that was in hand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BindingCommand {
    item: Option<String>,
    name: String,
    line: String,
}

impl BindingCommand {
    pub(crate) fn of(invocation: &Invocation, body: &Body) -> Self {
        let (name, line) = (invocation.command().name(), invocation.line().to_owned());
        Self { item: body.held.clone(), name, line }
    }

    /// Whether it leaves nothing of an earlier command.
    fn replaces(&self, earlier: &Self) -> bool {
        // An item has a wand for each button.
        let is_alike = if self.name.starts_with("//wand") {
            self.line == earlier.line
        } else {
            self.name == earlier.name
        };
        self.item == earlier.item && is_alike
    }
}

impl Session {
    /// Binds a player's items as their last session left them, once this session is open. What
    /// cannot be bound any more is left out.
    pub(crate) fn restore_bindings(&mut self, registry: Registry, editor: &Editor) {
        let is_due = self.kept_bindings.is_none() && self.privileges.mode != Mode::Closed;
        let Some(body) = self.body.clone().filter(|_| is_due) else { return };
        let kept = read_stored::<KeptBindings>(editor.world(), &self.bindings_file());
        let kept = kept.ok().flatten().unwrap_or_default();
        for BindingCommand { item, line, .. } in &kept.commands {
            self.body = Some(Body { held: item.clone(), ..body.clone() });
            if let Ok(invocation) = registry.parse(line, editor.world().version()) {
                let _refused = self.run(invocation, editor, &Progress::default());
            }
        }
        (self.body, self.kept_bindings) = (Some(body), Some(kept));
    }

    /// Stores a command if it has changed the bindings from `before`.
    pub(crate) fn keep_bindings(
        &mut self,
        before: &Bindings,
        command: BindingCommand,
        editor: &Editor,
    ) -> Result<()> {
        let path = editor.world().folder().own_folder().join(self.bindings_file());
        let Some(kept) = self.kept_bindings.as_mut() else { return Ok(()) };
        // A click has no line. It may change what a tool holds, which is not kept.
        if before.binds_as(&self.bindings) || command.line.is_empty() {
            return Ok(());
        }
        // An item's first command stays, since the settings after it need a tool to apply to.
        let mut is_first = true;
        kept.commands.retain(|earlier| {
            earlier.item != command.item
                || std::mem::take(&mut is_first)
                || !command.replaces(earlier)
        });
        kept.commands.push(command);
        kept.commands.drain(..kept.commands.len().saturating_sub(MAX_COMMANDS));
        Ok(editor.change_files(&[FileChange::write_bytes(path, encode_stored(kept)?)])?)
    }

    fn bindings_file(&self) -> String {
        format!("bindings/{}.json", escaped(self.key()))
    }
}
