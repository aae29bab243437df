//! Zones beside other builders' work, and in chunks of old versions.

use crate::session::{BUILDER, Session, block, cuboid};
use crate::worlds::flat;
use chunkwright_blocks::Biome;
use chunkwright_edit::{Error, Job, LeftoverResult, Mask, Restrictions, Transaction, Zone};
use chunkwright_geom::{Bounds, Seed};
use chunkwright_testkit::{Dimension, copy_world, snapshot};
use chunkwright_world::{DimensionId, Progress};

/// Makes `area` the builder's one zone.
fn grant(session: &Session, area: Bounds) -> Restrictions {
    let overworld = DimensionId::overworld();
    let height = session.world().height(&overworld).unwrap();
    let mut zone = Zone::new(overworld, height, &area, &Progress::default()).unwrap().unwrap();
    zone.builders.insert(BUILDER.into());
    session.zones().change(|all| Ok::<_, Error>(all.insert("plot".into(), zone))).unwrap();
    Restrictions { zones: Some(session.zones().permit([BUILDER.into()])), ..Default::default() }
}

#[test]
fn an_edit_fails_if_its_zone_is_taken_away_meanwhile() {
    let dir = flat(0..=1);
    let (session, area) = (Session::open(&dir), cuboid([0, 0, 0], [9, 0, 9]));
    for (later, stands) in [(area.grown(1), true), (area.shifted([1, 0, 0].into()), false)] {
        let (restrictions, before) = (grant(&session, area), snapshot(&dir));
        let result = session.run(BUILDER, &Progress::default(), |edit| {
            edit.restrict(restrictions.clone());
            edit.change(&area.into(), &Mask::Any, &block(if stands { "sand" } else { "dirt" }))?;
            grant(&session, later);
            Ok(())
        });
        session.save().unwrap();
        assert_eq!(matches!(result, Err(Error::OutsideZones)), !stands);
        assert_eq!(before == snapshot(&dir), !stands);
    }
}

#[test]
fn chunks_outside_are_not_locked_and_an_edit_inside_runs_once() {
    let dir = flat(0..=4);
    let (session, plot) = (Session::open(&dir), cuboid([0, 0, 0], [9, 0, 9]));
    let (restrictions, far) = (grant(&session, plot), cuboid([70, 1, 70], [70, 1, 70]));
    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let job = Job { builder: BUILDER, command: "//test", dimension, seed: Seed(0), progress };
    for (area, wanted_runs, wanted_blocks) in
        [(plot, 1, None), (cuboid([0, 0, 0], [79, 0, 79]), 3, Some(80 * 80 - 100))]
    {
        let mut runs = 0;
        let mut work = |edit: &mut Transaction<'_>| {
            runs += 1;
            edit.change(&area.into(), &Mask::Any, &block("sand"))?;
            // This would wait for ever if the edit held its chunk.
            session.change("bob", far, &Mask::Any, &block("dirt")).map(drop)
        };
        let mut blocks = None;
        let conclude = |_: &mut Transaction<'_>, remains: LeftoverResult<Error>| {
            blocks = remains.unwrap().map(|it| it.label.blocks);
        };
        if session.edit_restricted(&job, &restrictions, &mut work).unwrap().is_none() {
            session.edit_with_leftover(&job, &restrictions, u64::MAX, work, conclude).unwrap();
        }
        assert_eq!((runs, blocks), (wanted_runs, wanted_blocks));
    }
}

#[test]
fn a_biome_of_1_14_needs_its_whole_column() {
    let Some(dir) = copy_world("tiny-1.9-to-1.20/1_14_4") else { return };
    let session = Session::open(&dir);
    let [x, z] = Dimension::overworld(&dir).finished_chunks().next().unwrap();
    let column = |top| cuboid([x * 16, 0, z * 16], [x * 16, top, z * 16]);
    for (top, biomes, skipped) in [(254, 0, 10), (255, 256, 0)] {
        let restrictions = grant(&session, column(top));
        let outcome = session.run(BUILDER, &Progress::default(), |edit| {
            edit.restrict(restrictions.clone());
            edit.set_biome(&column(9).into(), &Mask::Any, Biome::named("end_barrens"))
        });
        let outcome = outcome.unwrap();
        assert_eq!((outcome.biomes, outcome.skipped.zone), (biomes, skipped));
    }
}

#[test]
fn an_edit_that_reads_around_its_zone_does_not_hold_up_the_next_plot() {
    let dir = flat(0..=1);
    let (session, plot) = (Session::open(&dir), cuboid([0, 0, 0], [12, 0, 12]));
    let restrictions = grant(&session, plot);
    let next_door =
        || session.change("bob", cuboid([19, 0, 0], [30, 0, 9]), &Mask::Any, &block("sand"));
    let outcome = session.run(BUILDER, &Progress::default(), |edit| {
        edit.restrict(restrictions.clone());
        edit.paint_within(&plot.into(), chunkwright_edit::Margin::Light, |_| Ok(()))?;
        assert_eq!(
            std::thread::scope(|scope| scope.spawn(next_door).join()).unwrap()?.changed,
            120
        );
        edit.change(&plot.into(), &Mask::Any, &block("oak_fence"))
    });
    assert_eq!(outcome.unwrap().changed, 169);
}
