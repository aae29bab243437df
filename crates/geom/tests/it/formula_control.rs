//! Loops, switches, buffers and queries.

use std::cell::Cell;

use chunkwright_geom::formula::*;
use chunkwright_geom::*;

use crate::formula::{INPUTS, assert_values, series};
use crate::model::*;

fn run_in(text: &str, environment: &mut dyn Environment) -> Result<f64, RunError> {
    let formula = Formula::parse(text, &INPUTS).unwrap();
    formula.evaluator(Seed(0)).run(at(10, 20, 30), &[1.0, 2.0, 3.0], environment)
}

#[test]
fn loops_repeat() {
    assert_values(&[
        ("a=0; while (a<5) a++; a", 5.0),
        ("a=0; while (++a<5); a", 5.0),
        ("7; while (0) 1", 0.0),
        ("a=9; do a++; while (a<5); a", 10.0),
        ("a=0; do { a+=2 } while (a<5) a", 6.0),
        ("a=0; for (i=0; i<5; i++) a+=i; a*10+i", 105.0),
        ("a=0; for (;;) if (++a==7) break; a", 7.0),
        ("a=0; for (i=1,4) a+=i", 10.0),
        ("a=0; for (i=0.5,2) a+=i; a", 2.0),
        ("a=0; n=3; for (i=1,n) { n=9; i=50; a++ } a", 3.0),
        ("a=0; for (i=1,3) for (j=i,3) a++; a", 6.0),
        ("a=0; for (i=1,9) { if (i%2) continue; if (i>6) break; a+=i } a", 12.0),
        ("a=0; for (i=0; i<4; i++) { if (i==1) continue; a+=i } a", 5.0),
        ("a=0; do { a++; continue; a=99 } while (a<3); a", 3.0),
        ("a=0; for (i=1,3) { for (j=1,9) break; a+=j } a", 3.0),
        ("for (i=1,9) if (i==4) return i*2; 0", 8.0),
        ("for=2; do=3; default=for*do; default+1", 7.0),
    ]);
}

#[test]
fn switches_fall_through() {
    let cases = "{ case 1: a+=1; case -2: a+=2; break; default: a+=4; case 3: a+=8 } a";
    for (subject, expected) in [("1", 3.0), ("-2", 2.0), ("3", 8.0), ("1.5", 12.0), ("0/0", 12.0)] {
        assert_values(&[(&format!("a=0; switch ({subject}) {cases}"), expected)]);
    }
    assert_values(&[
        ("switch (y) { case 1: 10; break; case 2: 20; break; default: 30 }", 20.0),
        ("5; switch (9) { case 1: 10 }", 0.0),
        ("switch (x++) {} x", 2.0),
        ("a=0; for (i=1,4) { switch (i) { case 2: continue; case 3: break } a+=i } a", 8.0),
        ("switch (1) { case 1: switch (2) { case 2: break } 6; break; case 2: 7 }", 6.0),
    ]);
}

#[test]
fn every_loop_ends() {
    let run = |text| run_in(text, &mut || false);
    assert_eq!(run("a=0; for (i=1,256) for (j=1,256) a++; a"), Ok(65536.0));
    for endless in ["while (1);", "do {} while (1)", "for (;;) continue", "for (i=0,256) 1"] {
        assert_eq!(run(endless), Err(RunError::LongLoop), "{endless}");
    }
    for long in ["for (i=1,256) for (j=1,256) for (k=1,256) 1", "closest(0,0,0,0,1e18,3)"] {
        assert_eq!(run(long), Err(RunError::TooManyIterations), "{long}");
    }

    let asked = Cell::new(0);
    let mut cancel_at_tenth = || asked.replace(asked.get() + 1) == 9;
    assert_eq!(run_in("for (i=1,200) 1", &mut cancel_at_tenth), Err(RunError::Cancelled));
    assert_eq!(asked.get(), 10);
}

#[test]
fn buffers_hold_numbers() {
    assert_values(&[
        ("megabuf(3, 7) + megabuf(3.9) + megabuf(4) + megabuf(-5) + megabuf(1e99)", 14.0),
        ("megabuf(1, 2); gmegabuf(1, 5); megabuf(1) * gmegabuf(1)", 10.0),
        ("for (i=0,4) megabuf(10+4*i, i*2); closest(4.9, 0, 0, 10, 5, 4)", 18.0),
        ("for (i=0,4) gmegabuf(3*i+2, i); gclosest(0, 0, 9, 0, 4, 3)", 9.0),
        ("closest(0, 0, 0, 0, 0, 3)", -1.0),
    ]);
    for (text, index) in [("megabuf(-1, 1)", -1.0), ("gmegabuf(65536, 1)", 65536.0)] {
        assert_eq!(run_in(text, &mut || false), Err(RunError::OutsideBuffer(index)));
    }
}

#[test]
fn every_block_starts_with_the_buffers_of_the_first_run() {
    let filled_once =
        series("if (!megabuf(0)) { megabuf(0, 1); megabuf(1, random()) } megabuf(1)", 3);
    assert!(filled_once[0] > 0.0 && filled_once.iter().all(|&it| it == filled_once[0]));
    assert!(series("megabuf(abs(x), megabuf(abs(x)) + 1) - (x==0)", 0).iter().all(|&it| it == 1.0));
    assert_values(&[("megabuf(0, 4); for (i=1,1/x) 1; megabuf(0)", 4.0)]);
}

#[test]
fn a_fixed_seed_overrides_the_evaluators() {
    let formula = Formula::parse("random()", &[]).unwrap().with_fixed_seed(|| Seed(5));
    let draw = |seed| formula.evaluator(Seed(seed)).run(ORIGIN, &[], &mut || false);
    assert_eq!(draw(1), draw(2));
}

/// Each block's id is its x, and its data value its y.
struct Numbers;

impl Environment for Numbers {
    fn frame(&self) -> Frame {
        Frame::around(at(100, 0, 0))
    }

    fn block(&mut self, pos: BlockPos) -> [f64; 2] {
        [pos.x.into(), pos.y.into()]
    }

    fn is_cancelled(&self) -> bool {
        false
    }
}

#[test]
fn queries_match_and_assign() {
    for (text, expected) in [
        ("query(x, y, z, 101, 2)", 1.0),
        ("query(x, y, z, 101, 3)", 0.0),
        ("queryAbs(5.9, -0.5, 0, 5, -1) + queryAbs(5, 7, 0, -1, 7)", 2.0),
        ("3 * queryRel(1, -2, 0, 11, 18)", 3.0),
        ("t=0; d=0; queryRel(0, 0, 0, t, d) + t*100 + d", 1020.0),
        ("t=0; queryAbs(1/0, 0, 0, t, -1); t", -1.0),
        ("t=0; queryRel(1e12, 0, 0, t, -1); t", -1.0),
    ] {
        assert_eq!(run_in(text, &mut Numbers), Ok(expected), "{text}");
    }
}
