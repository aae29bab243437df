//! Named groups of entity types.

use chunkwright_nbt::Compound;

use super::filter::newest_type;
use crate::name_pattern;

/// A named group of entity types, such as `hostile`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntityGroup {
    name: &'static str,
    /// [Patterns](name_pattern) for the types' names in the newest release.
    members: &'static str,
}

impl EntityGroup {
    /// Whatever is a mob by its type or, if it is a mod's, by its data.
    const MOBS: Self = Self::new("mobs", "");
    pub(super) const HOSTILE: Self = Self::new(
        "hostile",
        "blaze bogged breeze cave_spider creaking creeper drowned elder_guardian ender_dragon \
         enderman endermite evoker ghast giant guardian hoglin husk illusioner magma_cube parched \
         phantom piglin piglin_brute pillager ravager shulker silverfish skeleton slime spider \
         stray vex vindicator warden witch wither wither_skeleton zoglin zombie zombie_villager \
         zombified_piglin",
    );
    pub(super) const ANIMALS: Self = Self::new(
        "animals",
        "allay armadillo axolotl bee camel camel_husk cat chicken cow donkey fox frog goat \
         happy_ghast horse llama mooshroom mule ocelot panda parrot pig polar_bear rabbit sheep \
         skeleton_horse sniffer strider sulfur_cube trader_llama turtle wolf zombie_horse",
    );
    pub(super) const WATER: Self = Self::new(
        "water",
        "cod dolphin glow_squid nautilus pufferfish salmon squid tadpole tropical_fish \
         zombie_nautilus",
    );
    pub(super) const AMBIENT: Self = Self::new("ambient", "bat");
    pub(super) const GOLEMS: Self = Self::new("golems", "copper_golem iron_golem snow_golem");
    pub(super) const NPCS: Self = Self::new("npcs", "mannequin villager wandering_trader");

    /// Each of the game's mobs is in exactly one of these.
    const KINDS_OF_MOB: [Self; 6] =
        [Self::HOSTILE, Self::ANIMALS, Self::WATER, Self::AMBIENT, Self::GOLEMS, Self::NPCS];

    const OTHERS: [Self; 6] = [
        Self::MOBS,
        Self::new(
            "projectiles",
            "*arrow *fireball *_potion *wind_charge egg ender_pearl experience_bottle \
             firework_rocket llama_spit shulker_bullet snowball trident wither_skull",
        ),
        Self::new("boats", "*_boat *_raft"),
        Self::new("minecarts", "*minecart"),
        Self::new("frames", "*item_frame"),
        Self::new("displays", "*_display"),
    ];

    const fn new(name: &'static str, members: &'static str) -> Self {
        Self { name, members }
    }

    /// All groups.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::KINDS_OF_MOB.into_iter().chain(Self::OTHERS)
    }

    /// The group of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|group| group.name == name)
    }

    /// Its name, without `#`.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn contains(self, entity: &Compound) -> bool {
        if self == Self::MOBS {
            return is_modded_mob(entity) || Self::of_mob(entity).is_some();
        }
        self.has_type(&newest_type(entity))
    }

    /// The kind of mob that an entity of the game's is, if it is a mob.
    pub(super) fn of_mob(entity: &Compound) -> Option<Self> {
        let name = newest_type(entity);
        Self::KINDS_OF_MOB.into_iter().find(|group| group.has_type(&name))
    }

    fn has_type(self, name: &str) -> bool {
        !name.contains(':') && name_pattern::list_matches(self.members, name)
    }
}

/// The game saves `PersistenceRequired` for every mob, and for nothing else.
pub(super) fn is_modded_mob(entity: &Compound) -> bool {
    newest_type(entity).contains(':') && entity.contains("PersistenceRequired")
}
