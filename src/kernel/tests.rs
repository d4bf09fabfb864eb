//! Tests every way to step a block against the rule applied one cell at a time.

use super::bits::{Block, Tile};
use super::compiled::Kernel;
use super::lookup::LookupTable;
use super::program::Program;
use super::routines::{Side, Window};
use super::simd::Simd;
use super::step::Span;
use crate::rule::Rule;
use fastrand::Rng;

fn is_alive(block: &Block, x: usize, y: usize) -> bool {
    block[y % 8][y / 8] >> x & 1 != 0
}

/// Returns rules of every family, and edge cases for the circuit search: rules in which no cell matters, or just one.
fn rules(rng: &mut Rng) -> Vec<String> {
    // Miri takes minutes to search for a large circuit.
    if cfg!(miri) {
        return vec!["W30".into(), "B3678/S34678".into()];
    }
    let named = ["B3/S23", "B/S", "B/S012345678", "B12345678/S012345678", "B1357/S1357", "B2/S34H", "B13/S012V", "W30"];
    let mut rules = named.map(String::from).to_vec();
    for _ in 0..6 {
        let mut counts =
            |first: u8| (first..=8).filter(|_| rng.bool()).map(|count| count.to_string()).collect::<String>();
        rules.push(format!("B{}/S{}", counts(1), counts(0)));
        let mut shapes = || {
            let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
            let some_of = |(count, letters): (u8, &str)| {
                format!("{count}{}", letters.chars().filter(|_| rng.bool()).collect::<String>())
            };
            (1..).zip(letters).map(some_of).collect::<String>()
        };
        rules.push(format!("B{}/S{}", shapes(), shapes()));
        // `A` is six zero bits, which keeps B0 out.
        rules.push(format!("MAPA{}", (0..85).map(|_| rng.alphanumeric()).collect::<String>()));
    }
    rules
}

/// Returns a kernel for each way to run a rule, with the name of that way.
fn kernels(rule: &Rule, simd: Simd) -> [(&'static str, Kernel); 4] {
    [
        ("as chosen", Kernel::new(rule, Some(simd)).unwrap()),
        ("compiled", Kernel::by_program(rule, simd, Program::compile)),
        ("interpreted", Kernel::by_program(rule, simd, |table, _| Program::interpreted(table))),
        ("looked up", Kernel::by_program(rule, simd, |table, _| Program::Lookup(LookupTable::new(table)))),
    ]
}

/// A random block contains each of the 512 3x3 squares about seven times, in any of the eight rows of a band.
#[test]
fn every_instruction_set_follows_the_table_in_every_way() {
    let rng = &mut Rng::with_seed(1);
    for name in rules(rng) {
        let rule: Rule = name.parse().unwrap();
        for simd in Simd::available() {
            for (way, kernel) in kernels(&rule, simd) {
                let before: Block = std::array::from_fn(|_| std::array::from_fn(|_| rng.u64(..)));
                let after = kernel.step_block(&before, Span::from_even(1));
                for (x, y) in (1..63).flat_map(|x| (1..63).map(move |y| (x, y))) {
                    let square = [y - 1, y, y + 1].map(|y| [x - 1, x, x + 1].map(|x| is_alive(&before, x, y)));
                    assert_eq!(is_alive(&after, x, y), rule.next_state(square), "{name}, {simd} {way}, ({x}, {y})");
                }
            }
        }
    }
}

#[test]
fn a_side_of_a_window_gives_its_third_of_the_tile_and_leaves_the_rest() {
    let rng = &mut Rng::with_seed(3);
    let is_in_third = |side: Side, x: usize, y: usize| [y < 16, y >= 32, x < 16, x >= 32][side as usize];
    for (name, simd) in
        ["B3/S23", "B36/S23", "B2-a/S12"].into_iter().flat_map(|name| Simd::available().map(move |simd| (name, simd)))
    {
        let rule: Rule = name.parse().unwrap();
        let kernels = kernels(&rule, simd);
        for (number, side) in
            [Side::North, Side::South, Side::West, Side::East].into_iter().cycle().take(8 * kernels.len()).enumerate()
        {
            let tiles: [Tile; 4] =
                std::array::from_fn(|_| Tile([[(); 6]; 8].map(|rows| rows.map(|()| rng.u64(..) & Tile::ROW))));
            let (kernel, window) =
                (&kernels[number / 8].1, Window { tiles: tiles.each_ref(), in_north_west: number % 8 < 4 });
            let mut whole = Tile::EMPTY;
            kernel.step_window(window, Span::from_even(8), None, &mut whole);
            let mut stale = whole;
            for (x, y) in (0..48).flat_map(|x| (0..48).map(move |y| (x, y))).filter(|&(x, y)| is_in_third(side, x, y)) {
                *stale.row_mut(y) ^= u64::from(rng.bool()) << x;
            }
            let expected_changes = whole.changes_from(&stale);
            let changes = kernel.step_side(window, Span::from_even(8), side, &mut stale);
            assert!(stale == whole && changes == expected_changes, "{name}, {simd}, case {number}");
        }
    }
}

/// A fallback to the interpreter would give correct results, so no other test sees it, but is several times as slow.
#[cfg(target_arch = "x86_64")]
#[test]
fn no_rule_is_interpreted_for_long_where_there_are_vectors() {
    use super::simd::Machine;
    for name in rules(&mut Rng::with_seed(2)) {
        let [table, _] = name.parse::<Rule>().unwrap().tables();
        for simd in Simd::available().filter(|&simd| simd != Simd::Portable) {
            let program = Program::new(&table, Machine::new(Some(simd)).unwrap());
            let is_compiled = |_| !matches!(program.for_steps(1), Program::Interpreted(_) | Program::Lookup(_));
            assert!((0..10_000).any(is_compiled), "{name}, {simd}");
        }
    }
}
