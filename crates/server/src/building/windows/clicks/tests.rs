use super::*;
use ClickKind::{Collect, Drag, Plain, Shift, Swap};

fn hopper(stacks: &[(usize, &str, u8)]) -> Screen {
    let mut slots = vec![None; 5 + 37];
    stacks.iter().for_each(|&(slot, id, count)| slots[slot] = Some(Item::new(id, count)));
    Screen { slots, menu: Some(Menu::Hopper), pointer: Pointer::default() }
}

fn play(screen: &mut Screen, clicks: &[(ClickKind, i16, u8)]) {
    for &(kind, slot, button) in clicks {
        screen.click(Click { window: 1, slot, button, kind }, true);
    }
}

#[test]
fn each_kind_of_click_does_as_in_the_game() {
    let check = |clicks: &[_], expected: &[_], held: u8| {
        let mut screen = hopper(&[(0, "stone", 11), (1, "stone", 60), (2, "egg", 3)]);
        play(&mut screen, clicks);
        assert_eq!(screen.slots, hopper(expected).slots, "{clicks:?}");
        assert_eq!(screen.pointer.item.map_or(0, |it| it.count), held, "{clicks:?}");
    };
    let (few, many, eggs) = ((0, "stone", 11), (1, "stone", 60), (2, "egg", 3));
    let take = (Plain, 0, 0);
    check(&[(Plain, 0, 1), (Plain, 3, 1)], &[(0, "stone", 5), many, eggs, (3, "stone", 1)], 5);
    check(&[take, (Plain, 1, 0)], &[(1, "stone", 64), eggs], 7);
    check(&[take, (Plain, 2, 0)], &[many, (2, "stone", 11)], 3);
    check(&[take, (Plain, OUTSIDE, 1)], &[many, eggs], 10);
    check(&[(Shift, 0, 0), (Shift, 1, 0)], &[eggs, (40, "stone", 64), (39, "stone", 7)], 0);
    check(&[(Swap, 0, 2), (Swap, 2, 40)], &[many, (34, "stone", 11), (41, "egg", 3)], 0);
    check(&[(ClickKind::Clone, 2, 2)], &[few, many, eggs], 16);
    check(&[(ClickKind::Drop, 0, 0), (ClickKind::Drop, 2, 1)], &[(0, "stone", 10), many], 0);
    check(&[take, (Collect, 0, 0)], &[(1, "stone", 7), eggs], 64);
    for (first, each, held) in [(0, 5, 1), (4, 1, 9), (8, 64, 11)] {
        let mut clicks = vec![take, (Drag, OUTSIDE, first)];
        clicks.extend([2, 3, 4, 3].map(|slot| (Drag, slot, first + 1)));
        clicks.push((Drag, OUTSIDE, first + 2));
        check(&clicks, &[many, eggs, (3, "stone", each), (4, "stone", each)], held);
    }
}

#[test]
fn a_stack_too_large_for_a_client_stays_in_its_container() {
    let mut screen = hopper(&[]);
    screen.slots[0] = Some(Item::new("stick", 1).with("mod:notes", "x".repeat(40_000)));
    let before = screen.slots.clone();
    play(&mut screen, &[(Shift, 0, 0), (Swap, 0, 0), (Plain, 0, 0), (Plain, 9, 0), (Plain, 0, 0)]);
    assert_eq!(screen.slots, before);
}

/// None of these items is plain, so not even dropping may lose one. Only cloning is left out.
#[test]
fn clicks_neither_lose_nor_make_items() {
    let kinds = [
        Item::new("mod:gem", 1),
        Item::new("egg", 1).with("custom_name", "Egg"),
        Item::new("stone", 1).with("max_stack_size", 3),
        Item::new("shulker_box", 1).with("mod:seal", 1),
    ];
    let totals = |screen: &Screen| {
        kinds.each_ref().map(|kind| {
            let all = screen.slots.iter().chain([&screen.pointer.item]).flatten();
            let stacks = all.filter(|it| it.stacks_with(kind));
            let checked =
                stacks.inspect(|it| assert!((1..=limit(it)).contains(&it.count), "{it:?}"));
            checked.map(|it| u32::from(it.count)).sum::<u32>()
        })
    };
    let mut dice = fastrand::Rng::with_seed(7);
    let menus = [Menu::Rows(6), Menu::ShulkerBox, Menu::Furnace, Menu::BrewingStand];
    for menu in menus.map(Some).into_iter().chain([None]) {
        let mut screen = Screen { slots: Vec::new(), menu, pointer: Pointer::default() };
        for _ in 0..screen.own() + 37 {
            let kind = &kinds[dice.usize(..kinds.len())];
            screen.slots.push(dice.bool().then(|| counted(kind, dice.u8(1..=limit(kind)))));
        }
        let (expected, mut moves) = (totals(&screen), 0);
        for _ in 0..1000 {
            let (before, size) = (screen.slots.clone(), screen.slots.len() as i16);
            let kind =
                dice.choice([Plain, Plain, Shift, Swap, ClickKind::Drop, Drag, Collect]).unwrap();
            let first = dice.choice([0, 4, 8]).unwrap();
            let buttons = match kind {
                Drag => vec![first, first + 1, first + 1, first + dice.u8(..4), first + 2],
                _ => vec![dice.choice([0, 0, 1, 1, 8, 9, 40, 255]).unwrap()],
            };
            for button in buttons {
                let slot = if dice.u8(..20) == 0 { OUTSIDE } else { dice.i16(-1..=size) };
                screen.click(Click { window: 1, slot, button, kind }, false);
            }
            if dice.u8(..20) == 0 {
                screen.empty_pointer(0..screen.own());
            }
            assert_eq!(totals(&screen), expected);
            moves += usize::from(screen.slots != before);
        }
        assert!(moves > 200, "{moves} moves in {menu:?}");
    }
}
