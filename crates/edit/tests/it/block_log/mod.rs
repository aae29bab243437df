//! The block log: what it records, how it is stored, and rolling back by it.

mod model;
mod storing;

use crate::session::{Session, block, spot, state};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{
    Action, Block, Changer, Job, LogFilter, Logged, Mask, Outcome, Result, Way,
};
use chunkwright_geom::{Bounds, Seed};
use chunkwright_testkit::{Dimension, Tree, nbt};
use chunkwright_world::{DimensionId, Progress};

impl Session {
    /// Sets blocks as one click, and does not save.
    fn click(&self, builder: &str, area: Bounds, changer: &Changer) -> Result<Outcome> {
        let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
        let job = Job { builder, command: "by hand", dimension, seed: Seed(7), progress };
        self.edit_by_hand(&job, |edit| edit.change(&area.into(), &Mask::Any, changer))
    }

    fn logged(&self, filter: &LogFilter) -> Vec<Logged> {
        self.look_up(filter, 0..100_000, &Progress::default()).unwrap()
    }

    /// Rolls back or restores as the builder "op", and saves.
    fn roll_back(&self, filter: &LogFilter, way: Way) -> Outcome {
        let outcome =
            self.run("op", &Progress::default(), |edit| edit.roll_back(self, filter, way));
        self.save().and(outcome).unwrap()
    }

    /// Moves all records into the database.
    fn index(&self) {
        assert_eq!(self.purge_log(0, &Progress::default()).unwrap(), 0);
    }
}

fn by(builder: &str) -> LogFilter {
    LogFilter { builders: vec![builder.into()], ..LogFilter::default() }
}

fn chest_with(items: &[(u8, &str)]) -> Changer {
    let stacks =
        items.iter().map(|(slot, id)| format!(r#"{{Slot:{slot}b,id:"minecraft:{id}",count:1}}"#));
    let data =
        chunkwright_nbt::snbt::parse(&format!("{{Items:[{}]}}", Vec::from_iter(stacks).join(",")));
    Changer::Simple(Block { state: state("chest"), data: data.unwrap().as_compound().cloned() })
}

#[test]
fn a_rollback_returns_stolen_stacks_and_leaves_what_others_have_put_in() {
    let (dir, at) = (flat(0..=0), [1, 0, 1]);
    let session = Session::open(&dir);
    session.click("ann", spot(at), &chest_with(&[(0, "diamond"), (1, "egg")])).unwrap();
    session.click("eve", spot(at), &chest_with(&[])).unwrap();
    session.click("bob", spot(at), &chest_with(&[(1, "coal"), (5, "apple")])).unwrap();
    assert_eq!(session.logged(&by("eve"))[0].action, Action::Container);

    assert_eq!(session.roll_back(&by("eve"), Way::Undo).skipped.conflict, 1);
    let chest = Dimension::open(&dir).block_entity(at).unwrap();
    let ids = Vec::from_iter(chest.items("Items").iter().map(|it| it.at("id").unwrap().clone()));
    assert_eq!(ids, [nbt!("minecraft:diamond"), nbt!("minecraft:coal"), nbt!("minecraft:apple")]);
}

#[test]
fn a_broken_chest_comes_back_whole_also_after_the_game_has_upgraded_its_chunk() {
    let (dir, at) = (flat(0..=0), [1, 0, 1]);
    Dimension::open(&dir).put_chest(at, &[("minecraft:diamond", 64)]);
    let items = Dimension::open(&dir).block_entity(at).unwrap().at("Items").cloned();
    let session = Session::open(&dir);
    session.click("eve", spot(at), &block(AIR)).unwrap();
    session.index();
    session.close();
    Dimension::open(&dir).rewrite(
        chunkwright_testkit::Layer::Terrain,
        [0, 0],
        chunkwright_testkit::upgrade_to_26_3,
    );

    assert_eq!(Session::open(&dir).roll_back(&by("eve"), Way::Undo).changed, 1);
    let game = Dimension::open(&dir);
    assert_eq!(
        (&*game.block(at), game.block_entity(at).unwrap().at("Items")),
        ("minecraft:chest", items.as_ref())
    );
}

#[test]
fn an_edit_that_was_rolled_back_cannot_be_redone_while_the_rollback_stands() {
    let (dir, progress) = (flat(0..=0), &Progress::default());
    let session = Session::open(&dir);
    session.change("eve", spot([1, 0, 1]), &Mask::Any, &block("lava")).unwrap();
    session.roll_back(&by("eve"), Way::Undo);
    session.undo("eve", 1, Spare, progress).unwrap();
    session.close();

    let session = Session::open(&dir);
    let refusal = session.redo("eve", 1, Spare, progress).unwrap_err().to_string();
    assert!(refusal.contains("rolled back"), "{refusal}");
    assert_eq!(Dimension::open(&dir).block([1, 0, 1]), AIR);
    session.undo("op", 1, Spare, progress).unwrap();
    session.redo("eve", 1, Spare, progress).unwrap();
}
