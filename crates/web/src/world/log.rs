//! The commands that have run, for the page's console.

use crate::api::{LogEntry, ReplyJson};
use serde_json::Value;
use std::collections::VecDeque;

const MAX_ENTRIES: usize = 1000;

/// A longer message loses its end. The reply that its sender got is whole.
const MAX_LINES: usize = 400;

#[derive(Debug, Default)]
pub(super) struct CommandLog(VecDeque<LogEntry>);

impl CommandLog {
    /// `id` must be larger than any before.
    pub(super) fn push(&mut self, id: u64, command: &str, reply: &ReplyJson) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let message = reply.get("message").map(text).unwrap_or_default();
        let mut lines = Vec::from_iter(message.lines().take(MAX_LINES + 1));
        lines.iter_mut().skip(MAX_LINES).for_each(|last| *last = "…");
        let warnings = reply.get("warnings").and_then(Value::as_array);
        if self.0.len() == MAX_ENTRIES {
            self.0.pop_front();
        }
        self.0.push_back(LogEntry {
            id,
            command: command.trim().into(),
            ok: reply.get("ok") == Some(&Value::Bool(true)),
            message: lines.join("\n"),
            warnings: warnings.into_iter().flatten().map(text).collect(),
        });
    }

    pub(super) fn last_id(&self) -> u64 {
        self.0.back().map_or(0, |entry| entry.id)
    }

    pub(super) fn after(&self, id: u64) -> Vec<LogEntry> {
        self.0.iter().filter(|entry| entry.id > id).cloned().collect()
    }
}
