//! Changes of a value's form that block entities, entities and items share.

use crate::step::{Form, Move, StepContext};
use crate::tree;
use chunkwright_blocks::{bare, namespaced};
use chunkwright_nbt::{Compound, Kind, List, Value, compound};
use uuid::Uuid;

pub(crate) const GAME: &str = "minecraft:";

#[rustfmt::skip]
pub(crate) const DYES: [&str; 16] = [
    "white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray", "light_gray",
    "cyan", "purple", "blue", "brown", "green", "red", "black",
];
#[rustfmt::skip]
const EFFECT_NAMES: [&str; 34] = [
    "", "speed", "slowness", "haste", "mining_fatigue", "strength", "instant_health",
    "instant_damage", "jump_boost", "nausea", "regeneration", "resistance", "fire_resistance",
    "water_breathing", "invisibility", "blindness", "night_vision", "hunger", "weakness", "poison",
    "wither", "health_boost", "absorption", "saturation", "glowing", "levitation", "luck", "unluck",
    "slow_falling", "conduit_power", "dolphins_grace", "bad_omen", "hero_of_the_village", "darkness",
];
#[rustfmt::skip]
const PATTERN_NAMES: [(&str, &str); 41] = [
    ("b", "base"), ("bl", "square_bottom_left"), ("br", "square_bottom_right"),
    ("tl", "square_top_left"), ("tr", "square_top_right"), ("bs", "stripe_bottom"),
    ("ts", "stripe_top"), ("ls", "stripe_left"), ("rs", "stripe_right"), ("cs", "stripe_center"),
    ("ms", "stripe_middle"), ("drs", "stripe_downright"), ("dls", "stripe_downleft"),
    ("ss", "small_stripes"), ("cr", "cross"), ("sc", "straight_cross"), ("bt", "triangle_bottom"),
    ("tt", "triangle_top"), ("bts", "triangles_bottom"), ("tts", "triangles_top"),
    ("ld", "diagonal_left"), ("rd", "diagonal_up_right"), ("lud", "diagonal_up_left"),
    ("rud", "diagonal_right"), ("mc", "circle"), ("mr", "rhombus"), ("vh", "half_vertical"),
    ("hh", "half_horizontal"), ("vhr", "half_vertical_right"), ("hhb", "half_horizontal_bottom"),
    ("bo", "border"), ("cbo", "curly_border"), ("gra", "gradient"), ("gru", "gradient_up"),
    ("bri", "bricks"), ("glb", "globe"), ("cre", "creeper"), ("sku", "skull"), ("flo", "flower"),
    ("moj", "mojang"), ("pig", "piglin"),
];

pub(crate) const DYE: Form = Form::Named(Kind::Int, "", &DYES);
pub(crate) const EFFECT: Form = Form::Named(Kind::Int, GAME, &EFFECT_NAMES);
/// Three numbers became an int array.
pub(crate) const POSITION: Form = Form::Code(position);
/// Two longs became an int array.
pub(crate) const UUID_HALVES: Form = Form::Code(uuid_halves);
/// A string became an int array.
pub(crate) const UUID_TEXT: Form = Form::Code(uuid_text);
pub(crate) const PROFILE: Form = Form::Code(profile);
pub(crate) const LOCK: Form = Form::Code(lock);
pub(crate) const SHERDS: Form = Form::Code(sherds);

pub(crate) const EFFECTS: Form = Form::Within(&[
    Move("Id", "id", EFFECT),
    Move("Amplifier", "amplifier", Form::Same),
    Move("Duration", "duration", Form::Same),
    Move("Ambient", "ambient", Form::Same),
    Move("ShowParticles", "show_particles", Form::Same),
    Move("ShowIcon", "show_icon", Form::Same),
    Move("HiddenEffect", "hidden_effect", Form::Code(hidden_effect)),
    Move("FactorCalculationData", "", Form::Transient),
]);
pub(crate) const PATTERNS: Form =
    Form::Within(&[Move("Color", "color", DYE), Move("Pattern", "pattern", Form::Code(pattern))]);

/// The weaker effect that resumes when this one ends.
fn hidden_effect(effect: Value, context: &mut StepContext<'_>) -> Option<Value> {
    context.recode(effect, EFFECTS)
}

fn position(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    if !context.forward {
        let ints = value.as_int_array().filter(|ints| ints.len() == 3)?;
        return Some(List::from_iter(ints.iter().copied()).into());
    }
    let ints = value.as_list()?.iter().map(|number| Some(number.as_int()? as i32));
    ints.collect::<Option<Vec<i32>>>().map(Value::from)
}

pub(crate) fn uuid_from_ints(value: &Value) -> Option<Uuid> {
    let ints = value.as_int_array().filter(|ints| ints.len() == 4)?;
    Some(Uuid::from_u128(ints.iter().fold(0, |high, &int| high << 32 | u128::from(int as u32))))
}

pub(crate) fn uuid_to_ints(uuid: Uuid) -> Value {
    Vec::from([96, 64, 32, 0].map(|shift| (uuid.as_u128() >> shift) as i32)).into()
}

fn uuid_halves(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    if context.forward {
        let half = |index: usize| Some(value.as_list()?.get(index)?.as_int()? as u64);
        return Some(uuid_to_ints(Uuid::from_u64_pair(half(0)?, half(1)?)));
    }
    let (most, least) = uuid_from_ints(&value)?.as_u64_pair();
    Some(List::from_iter([most as i64, least as i64]).into())
}

fn uuid_text(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    if context.forward {
        return Uuid::parse_str(&value.as_str()?).ok().map(uuid_to_ints);
    }
    Some(uuid_from_ints(&value)?.to_string().into())
}

fn pattern(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    let given = value.as_str()?;
    let mut pairs = PATTERN_NAMES.iter().map(|&(code, name)| context.order(code, name));
    let (_, found) = pairs.find(|(from, _)| *from == bare(&given))?;
    Some(if context.forward { namespaced(found).into() } else { found.into() })
}

/// The owner of a player's head.
fn profile(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    const TEXTURES: Form = Form::Within(&[
        Move("Value", "value", Form::Same),
        Move("Signature", "signature", Form::Same),
    ]);
    const FIELDS: &[Move] = &[
        Move("Name", "name", Form::Same),
        Move("Id", "id", Form::Same),
        Move("Properties.textures", "properties", TEXTURES),
    ];
    let mut owner = match value {
        Value::Compound(owner) => owner,
        name => compound! { context.order("Name", "name").0 => name },
    };
    context.apply(FIELDS, &mut owner);
    owner.retain(|key, value| match key.as_bytes() {
        // Head collections use titles as names, for which the game now refuses the whole profile.
        b"name" => {
            let name = value.as_str().unwrap_or_default();
            let is_valid = name.len() <= 16 && name.bytes().all(|byte| byte.is_ascii_graphic());
            if !is_valid {
                context.lose("name of the owner of a head");
            }
            is_valid && value.kind() == Kind::String
        }
        b"Properties" => !context.forward,
        _ => true,
    });
    for texture in tree::each(&mut owner, "properties") {
        texture.insert("name", "textures");
    }
    for properties in tree::each(&mut owner, "Properties") {
        tree::each(properties, "textures").for_each(|texture| drop(texture.remove("name")));
    }
    Some(owner.into())
}

/// The name of the key became a test of the key's components.
fn lock(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    const NAME: &str = "components.minecraft:custom_name";
    if !context.forward {
        return Some(crate::text::plain(tree::get(value.as_compound()?, NAME)?, true).into());
    }
    let mut test = Compound::new();
    tree::put(&mut test, NAME, crate::text::quoted(&value.as_str()?));
    Some(test.into())
}

/// The sides of a decorated pot: a list of ids became items by side.
fn sherds(value: Value, context: &mut StepContext<'_>) -> Option<Value> {
    const SIDES: [&str; 4] = ["back", "left", "right", "front"];
    if context.forward {
        let items = value.as_list()?.iter().map(|id| compound! { "id" => id.clone() });
        return Some(Compound::from_iter(SIDES.into_iter().zip(items)).into());
    }
    let sides = value.as_compound()?;
    let ids = SIDES.map(|side| {
        let item =
            sides.get(side).map(|it| it.as_compound().and_then(|c| c.get("id")).unwrap_or(it));
        item.cloned().unwrap_or_else(|| "minecraft:brick".into())
    });
    Some(List::from_iter(ids).into())
}
