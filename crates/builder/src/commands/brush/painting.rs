//! The brushes that paint, plant on or clear the land, and leave its shape.

use chunkwright_blocks::bare;
use chunkwright_brush::{Action, Effect, Item, LAYER_LIMIT, RADIUS_LIMIT, Scatter};
use chunkwright_geom::Direction;

use super::{bind_brush, brush, form, in_hand, radius};
use crate::commands::entities::butcher;
use crate::commands::shared::changer;
use crate::commands::tools::Example;
use crate::error::{CommandError, ErrorKind};
use crate::language::args::{Args, Signature, defaulted, optional, required, switch};
use crate::language::biomes::biome;
use crate::language::items::item;
use crate::language::{Command, kind, trees};
use crate::tool::BrushEffect;

pub(super) fn commands() -> Vec<Command> {
    vec![
        surface(),
        layer(),
        scatter(),
        forest(),
        paint(
            set_action(),
            "Binds a brush that replaces some of the top blocks of the ground.",
            &["/brush paint sphere 6 30 set coarse_dirt"],
        ),
        paint(
            forest_action(),
            "Binds a brush that plants trees, as `/brush forest` does.",
            &["/brush paint sphere 12 5 forest birch"],
        ),
        paint(
            item_action(),
            "Binds a brush that uses an item on some of the top blocks of the ground.",
            &["/brush paint sphere 6 40 item bone_meal"],
        ),
        apply(
            set_action(),
            "Binds a brush that sets every block of a shape, as `/brush set` does.",
            &["/brush apply cuboid 2 set bricks"],
        ),
        apply(
            forest_action(),
            "Binds a brush that plants trees wherever there is room.",
            &["/brush apply sphere 12 forest spruce"],
        ),
        apply(
            item_action(),
            "Binds a brush that uses an item on every block of a shape.",
            &["/brush apply sphere 3 item iron_shovel"],
        ),
        snow(),
        set_biome(),
        extinguish(),
        remove_mobs(),
    ]
}

fn surface() -> Command {
    in_hand(brush!("surface|surf"), "brush.surface", &["/brush surface stone,andesite 6"])
        .summary("Binds a brush that paints the exposed ground. Trees and plants stay.")
        .runs((changer(), radius("5")), |cx, (changer, radius)| {
            bind_brush(cx, radius, Effect::Layers(vec![changer]))
        })
}

fn layer() -> Command {
    let radius = required("radius", kind::number(0.0..=f64::from(RADIUS_LIMIT)), "In blocks");
    let changers = required(
        "changer...",
        kind::repeated(kind::changer()),
        "One for each layer, from the surface inward",
    );
    in_hand(brush!("layer"), "brush.layer", &["/brush layer 6 sand sand sandstone"])
        .summary("Binds a brush that paints the ground by its depth under the surface.")
        .runs((radius, changers), |cx, (radius, changers)| {
            if changers.len() > LAYER_LIMIT {
                let message = format!("the limit for a brush is {LAYER_LIMIT} layers");
                return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
            }
            bind_brush(cx, radius, Effect::Layers(changers))
        })
}

fn scatter() -> Command {
    let arguments = (
        changer(),
        radius("5"),
        defaulted("points", kind::number(1..=10_000), "5", "How many blocks within the radius"),
        defaulted(
            "distance",
            kind::number(0..=RADIUS_LIMIT),
            "1",
            "The least gap between two of them",
        ),
        switch("-o", "Place them on top of the ground"),
    );
    in_hand(brush!("scatter|scat"), "brush.scatter", &["/brush scatter poppy,cornflower 8 12 -o"])
        .summary("Binds a brush that paints single blocks of the surface, kept apart.")
        .runs(arguments, |cx, (changer, radius, points, distance, on_top)| {
            bind_brush(cx, radius, Effect::Scatter(Scatter { changer, points, distance, on_top }))
        })
}

fn density() -> Args<f64> {
    defaulted(
        "density",
        kind::number(0.0..=100.0),
        "20",
        "The percentage of columns that are tried",
    )
}

fn trees() -> Args<Action> {
    required("tree", trees::trees(), "A kind of tree, or a list of them")
        .then(|_, trees| Ok(Action::Forest(trees)))
}

fn forest() -> Command {
    in_hand(brush!("forest"), "brush.forest", &["/brush forest sphere 12 5 oak,birch"])
        .summary("Binds a brush that plants trees, which keep their distance from each other.")
        .runs((form(), radius("5"), density(), trees()), |cx, (form, radius, density, action)| {
            bind_brush(cx, radius, Effect::Paint { form, density, action })
        })
}

fn paint(action: Args<Action>, summary: &'static str, example: Example) -> Command {
    in_hand(brush!("paint"), "brush.paint", example).summary(summary).runs(
        (form(), radius("5"), density(), action),
        |cx, (form, radius, density, action)| {
            bind_brush(cx, radius, Effect::Paint { form, density, action })
        },
    )
}

fn apply(action: Args<Action>, summary: &'static str, example: Example) -> Command {
    in_hand(brush!("apply"), "brush.apply", example)
        .summary(summary)
        .runs((form(), radius("5"), action), |cx, (form, radius, action)| {
            bind_brush(cx, radius, Effect::Apply(form, action))
        })
}

fn set_action() -> Args<Action> {
    (action_word("set"), changer()).into_args().then(|_, ((), changer)| Ok(Action::Set(changer)))
}

fn forest_action() -> Args<Action> {
    (action_word("forest"), trees()).into_args().then(|_, ((), action)| Ok(action))
}

fn item_action() -> Args<Action> {
    let item = required(
        "item",
        item(),
        "Bone meal, a hoe, a shovel, an axe, flint and steel, a bucket or a block",
    );
    let face = optional(
        "direction",
        kind::direction(),
        "The face that a block is placed on; if left out, the top",
    );
    (action_word("item"), item, face).into_args().then(|cx, ((), name, face)| {
        let item = Item::named(&name, face.unwrap_or(Direction::Up), cx.editor.world().version());
        item.map(Action::Item).ok_or_else(|| {
            CommandError::new(format!("a brush cannot use {}", bare(&name))).help(
                "it takes bone meal, hoes, shovels, axes, flint and steel, buckets of water or lava, and blocks",
            )
        })
    })
}

/// The word that tells the forms of `/brush paint` and `/brush apply` apart.
fn action_word(word: &'static str) -> Args<()> {
    const WORDS: &[&str] = &["set", "forest", "item"];
    let kind = kind::Kind::word(kind::Hint::OneOf(WORDS), move |typed| match typed.is(word) {
        true => Ok(()),
        false => Err(typed.error(format!("`{}` is not one of: {}", typed.text, WORDS.join(", ")))),
    });
    required(word, kind, "This very word")
}

fn snow() -> Command {
    let stack = switch("-s", "Add a layer to snow that is there");
    in_hand(brush!("snow"), "brush.snow", &["/brush snow sphere 8"])
        .summary("Binds a brush that lets snow fall, and freezes still water.")
        .runs((form(), radius("5"), stack), |cx, (form, radius, stack)| {
            bind_brush(cx, radius, Effect::Snow { form, stack })
        })
}

fn set_biome() -> Command {
    let arguments = (
        form(),
        radius("5"),
        required("biome", biome(), "The new biome"),
        switch("-c", "Set it at every height"),
    );
    in_hand(brush!("biome"), "brush.biome", &["/brush biome cyl 8 desert -c"])
        .summary("Binds a brush that sets the biome.")
        .runs(arguments, |cx, (form, radius, biome, whole_columns)| {
            bind_brush(cx, radius, Effect::Biome { form, biome, whole_columns })
        })
}

fn extinguish() -> Command {
    in_hand(brush!("extinguish|ex"), "brush.ex", &["/brush extinguish 8"])
        .summary("Binds a brush that puts out the fires in a sphere.")
        .runs(radius("5"), |cx, radius| bind_brush(cx, radius, Effect::Extinguish))
}

fn remove_mobs() -> Command {
    in_hand(brush!("butcher|kill"), "brush.butcher", &["/brush butcher 8 -a"])
        .summary("Binds a brush that removes mobs at any height, as `/butcher` does.")
        .runs((radius("5"), butcher()), |cx, (radius, butcher)| {
            bind_brush(cx, radius, BrushEffect::Butcher(butcher))
        })
}
