//! Sending registries and tags to a client.

use crate::tables::{Registry, WELL_FORMED};
use crate::wire::Writer;
use crate::{Error, Packets, Result, State, Text, Version};
use chunkwright_geom::Height;
use chunkwright_nbt::{Compound, Value};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const CONFIGURATION: &str = "clientbound/configuration";
pub(super) const DIMENSION_TYPE: &str = "dimension_type";

/// A dimension, as far as a client needs to know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// Its id, such as `minecraft:overworld`.
    pub name: String,
    /// Its height, in whole sections within -2032 to 2031.
    pub height: Height,
    /// The vanilla dimension whose sky, fog and light it uses.
    pub sky: Sky,
    /// Whether its horizon lies at its floor, as in a superflat world, and not at the sea's level.
    pub is_flat: bool,
}

/// The looks of the game's three dimensions. Only the Nether has no sky light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Sky {
    Overworld,
    Nether,
    End,
}

impl Packets {
    /// Opens configuration: the server's brand, its features, and the packs that it knows.
    pub fn start_configuration(&mut self, brand: &str) {
        self.packet(CONFIGURATION, "custom_payload", |w| w.name("brand").string(brand));
        self.packet(CONFIGURATION, "update_enabled_features", |w| {
            w.list(["vanilla"], Writer::name)
        });
        self.packet(CONFIGURATION, "select_known_packs", |w| {
            let releases = w.version.releases();
            w.list(&releases, |w, release| w.string("minecraft").string("core").string(release))
        });
    }

    /// Answers [`KnownPacks`](crate::Serverbound::KnownPacks) with all registries and tags, and
    /// ends configuration. [`Join`](crate::Join) must list the same dimensions.
    ///
    /// # Errors
    /// If a client of 26.2 or later does not know the game's pack. Nothing is added then.
    pub fn finish_configuration(
        &mut self,
        knows_pack: bool,
        dimensions: &[Dimension],
    ) -> Result<()> {
        if !knows_pack && self.version() != Version::V26_1 {
            return Err(Error::PackDeclined);
        }
        let registries = &self.version().tables().registries;
        for registry in registries.iter().filter(|registry| registry.is_synchronised) {
            let ours = if registry.name == DIMENSION_TYPE { dimensions } else { &[] };
            self.packet(CONFIGURATION, "registry_data", |w| {
                w.name(registry.name).count(registry.entries.len() + ours.len());
                for name in &registry.entries {
                    w.name(name)
                        .optional((!knows_pack).then(|| body(registry.name, name)), Writer::nbt);
                }
                ours.iter().zip(0..).fold(w, |w, (dimension, index)| {
                    w.name(&format!("chunkwright:{index}")).bool(true).nbt(&dimension.body())
                })
            });
        }
        let tagged: Vec<_> = registries.iter().filter(|it| !it.tags.is_empty()).collect();
        self.packet(CONFIGURATION, "update_tags", |w| w.list(tagged, tags));
        self.packet(CONFIGURATION, "finish_configuration", |w| w);
        Ok(())
    }

    /// Sends a keep-alive, in configuration or play. A client disconnects after 20 s without one.
    pub fn keep_alive(&mut self, state: State, id: i64) {
        self.packet(joined(state), "keep_alive", |w| w.long(id));
    }

    /// Ends the connection with a reason, in the state that the client is in. After
    /// [`finish_login`](Self::finish_login) that is configuration, and after
    /// [`finish_configuration`](Self::finish_configuration) play, acknowledged or not.
    pub fn disconnect(&mut self, state: State, reason: &str) {
        match state {
            State::Handshake | State::Status => {}
            State::Login => self.refuse_login(reason),
            _ => self.packet(joined(state), "disconnect", |w| w.text(&Text::new(reason))),
        }
    }
}

impl Dimension {
    /// Each dimension gets its own dimension type: a copy of the vanilla one with its height.
    fn body(&self) -> Compound {
        let name = ["overworld", "the_nether", "the_end"][self.sky as usize];
        let mut body = body(DIMENSION_TYPE, name).clone();
        body.insert("min_y", self.height.min_y);
        body.insert("height", self.height.blocks() as i32);
        body.insert("logical_height", self.height.blocks() as i32);
        body
    }
}

fn joined(state: State) -> &'static str {
    if state == State::Play { "clientbound/play" } else { CONFIGURATION }
}

fn tags<'w>(w: &'w mut Writer, registry: &Registry) -> &'w mut Writer {
    w.name(registry.name);
    w.list(&registry.tags, |w, (tag, _)| w.name(tag).list(registry.members(tag), Writer::var_int))
}

/// An entry as a server of 26.1 sends it.
pub(super) fn body(registry: &'static str, name: &'static str) -> &'static Compound {
    static BODIES: LazyLock<FxHashMap<(&str, &str), Value>> = LazyLock::new(|| {
        let row = |line: &'static str| {
            let words: Vec<_> = line.splitn(3, ' ').collect();
            ((words[0], words[1]), words[2].parse().expect(WELL_FORMED))
        };
        include_str!("../../data/bodies.txt").lines().map(row).collect()
    });
    BODIES[&(registry, name)].as_compound().expect(WELL_FORMED)
}
