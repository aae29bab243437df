//! The expression language in commands.

use std::collections::BTreeSet;

use chunkwright_geom::formula;

use crate::support::World;

#[test]
fn the_docs_list_every_function_and_no_other() {
    let page = include_str!("../../../docs/reference/expressions.md");
    let section = page.split("\n## ").find(|it| it.starts_with("Functions")).unwrap();
    let first_cells = section.lines().filter_map(|line| line.split('|').nth(1));
    let listed = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    assert_eq!(
        BTreeSet::from_iter(listed.map(String::from)),
        BTreeSet::from_iter(formula::functions())
    );
}

#[test]
fn an_expression_past_a_limit_fails_and_changes_nothing() {
    let world = World::flat();
    let before = world.snapshot();
    for (line, says) in [
        ("calc while (1);", "256 iterations"),
        ("generate -r stone while (x == 20); 1", "256 iterations"),
        ("deform -r y -= 1; if (x == 20) megabuf(-1, 0)", "index -1"),
        ("replace =x<20||closest(0,0,0,0,1e9,3) stone", "1048576 iterations"),
        ("count =for(;;);", "256 iterations"),
    ] {
        let run = world.run("edit", &["--json", "pos -20,-61,0 20,-60,0", line]).fails(1, &[says]);
        assert_eq!(run.json()[1]["error"]["kind"], "limit", "{line}");
    }
    before.assert_same(&world.snapshot());
}

#[test]
fn a_buffer_that_is_filled_once_gives_the_same_cells_on_any_number_of_threads() {
    let cells = "generate white_wool if (!megabuf(0)) for (i = 0, 24) megabuf(i, i ? random() * 2 - 1 : 1); \
                 data = (closest(x, y, z, 1, 8, 3) - 1) / 3; data % 2";
    let [one, three] = ["--threads=1", "--threads=3"].map(|threads| {
        let world = World::flat();
        let lines = [
            threads,
            "--seed=4",
            "pos -20,0,-20 19,11,19",
            cells,
            "count ##wool",
            "count \"##wool #surface\"",
            "count 35:0,35:2,35:4,35:6",
        ];
        let [wool, surface, even] = [2, 3, 4].map({
            let replies = world.edit(&lines);
            move |line| replies[line]["count"].as_u64().unwrap()
        });
        // The blocks lie in patches, and the shape and the colours come from the same points.
        assert!(wool > 500 && surface < wool * 3 / 4 && even == 0, "{wool} {surface} {even}");
        world.snapshot()
    });
    one.assert_same(&three);
}

#[test]
fn queries_know_blocks_whose_state_had_no_number() {
    let world = World::flat();
    for (block, numbers) in [
        ("red_wool", "35,14"),
        ("oak_fence[north=true]", "85,0"),
        ("birch_log[axis=x]", "17,6"),
        ("cave_air", "0,0"),
    ] {
        let lines = ["pos 0,0,0 0,0,0", &format!("set {block}"), "outset 1"];
        let count = format!("count =x==0&&y==0&&z==0&&queryRel(0,0,0,{numbers})");
        assert_eq!(world.last(&[&lines[..], &[&count]].concat())["count"], 1, "{block}");
    }
    let lines = ["pos 0,0,0 0,0,0", "set deepslate", "count =t=0;query(x,y,z,t,-1);t==-1"];
    assert_eq!(world.last(&lines)["count"], 1);
}
