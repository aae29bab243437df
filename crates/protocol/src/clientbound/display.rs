//! Chat, titles, the sidebar, sounds, particles and command completion.

use crate::wire::{Writer, utf16_len};
use crate::{Packets, Text, Version};

const SIDEBAR: &str = "chunkwright";

/// The category whose volume slider applies to a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum SoundSource {
    Master = 0,
    Blocks = 4,
    Players = 7,
}

impl Packets {
    /// Sends a system chat message. Players' chat is sent this way too, as it needs no signature.
    pub fn chat(&mut self, text: &Text) {
        self.play("system_chat", |w| w.text(text).bool(false));
    }

    /// Text above the hotbar.
    pub fn action_bar(&mut self, text: &Text) {
        self.play("set_action_bar_text", |w| w.text(text));
    }

    /// Text across the screen, with the ticks for which it fades in, stays and fades out.
    pub fn title(&mut self, title: &Text, subtitle: &Text, [fade_in, stay, fade_out]: [i32; 3]) {
        self.play("set_titles_animation", |w| w.int(fade_in).int(stay).int(fade_out));
        self.play("set_subtitle_text", |w| w.text(subtitle));
        self.play("set_title_text", |w| w.text(title));
    }

    /// Shows up to 15 lines on the sidebar, in place of what it had.
    pub fn sidebar(&mut self, title: &Text, lines: &[Text]) {
        self.bundle(|packets| {
            // A client disconnects if an objective is added twice, but ignores the removal of a
            // missing one.
            packets.hide_sidebar();
            packets.play("set_objective", |w| {
                let (create, integers, blank_numbers) = (0, 0, Some(0));
                w.string(SIDEBAR).byte(create).text(title).var_int(integers);
                w.optional(blank_numbers, Writer::var_int)
            });
            for (line, score) in lines.iter().zip((1..=15).rev()) {
                packets.play("set_score", |w| {
                    w.string(&score.to_string()).string(SIDEBAR).var_int(score);
                    w.optional(Some(line), Writer::text).bool(false)
                });
            }
            packets.play("set_display_objective", |w| w.var_int(1).string(SIDEBAR));
        });
    }

    /// Takes the sidebar away, if it is there.
    pub fn hide_sidebar(&mut self) {
        self.play("set_objective", |w| w.string(SIDEBAR).byte(1));
    }

    /// Plays a sound at full volume, if the client [has it](Version::has_sound). `pitch` runs from
    /// 0.5 to 2.
    pub fn sound(&mut self, name: &str, source: SoundSource, at: [f64; 3], pitch: f32) {
        let Some(id) = self.version().registry("sound_event").id(name) else { return };
        let [x, y, z] = at.map(|along| (along * 8.0) as i32);
        self.play("sound", |w| {
            // The seed picks among a sound's recordings.
            let seed = i64::from(x ^ y ^ z);
            w.var_int(id + 1).var_int(source as i32).int(x).int(y).int(z);
            w.float(1.0).float(pitch).long(seed)
        });
    }

    /// One speck of dust of a colour `0xRRGGBB`, seen from afar and whatever the client's options.
    /// `size` runs from 0.01 to 4.
    pub fn dust(&mut self, at: [f64; 3], color: u32, size: f32) {
        let mut dust = Writer::new(self.version());
        dust.id("particle_type", "dust").int(color as i32).float(size);
        self.play("level_particles", |w| {
            // All zero: three floats for the spread, then one or three for the speed.
            if w.version >= Version::V26_3 {
                w.raw(&dust.bytes)
                    .bool(true)
                    .bool(true)
                    .point(at)
                    .raw(&[0; 24])
                    .var_int(1)
                    .var_int(0)
            } else {
                w.bool(true).bool(true).point(at).raw(&[0; 16]).int(1).raw(&dust.bytes)
            }
        });
    }

    /// The commands that the player may use, without their first slash: `/set` for `//set`.
    ///
    /// Each takes the rest of the line, for which the client [asks us](crate::Play::Suggest). So
    /// it never marks a command as wrong, and never signs one.
    pub fn commands(&mut self, names: &[&str]) {
        const LITERAL: u8 = 1;
        const ARGUMENT: u8 = 2;
        const RUNS: u8 = 4;
        const SUGGESTS: u8 = 16;
        const GREEDY: i32 = 2;
        self.play("commands", |w| {
            // Children come before their parents: the one argument, the names, the root.
            w.count(names.len() + 2).byte(ARGUMENT | RUNS | SUGGESTS).count(0).string("arguments");
            w.id("command_argument_type", "string").var_int(GREEDY).name("ask_server");
            for name in names {
                w.byte(LITERAL | RUNS).list([0], Writer::count).string(name);
            }
            w.byte(0).list(1..names.len() + 1, Writer::count).count(names.len() + 1)
        });
    }

    /// Answers [`Suggest`](crate::Play::Suggest) with words that could replace its `text` from
    /// byte `start` on.
    pub fn suggestions(&mut self, id: i32, text: &str, start: usize, words: &[impl AsRef<str>]) {
        let (kept, replaced) = text.split_at(text.floor_char_boundary(start));
        self.play("command_suggestions", |w| {
            w.var_int(id).count(utf16_len(kept)).count(utf16_len(replaced));
            w.list(words, |w, word| w.string(word.as_ref()).bool(false))
        });
    }
}
