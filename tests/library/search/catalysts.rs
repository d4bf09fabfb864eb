//! Searches for catalysts, against trying every placing and against known conduits.

use super::run;
use fastrand::Rng;
use life::analysis::Shard;
use life::search::{CatalystSearch, Findings, Search};
use life::source::Loader;
use life::{Limits, Pattern, Rule, Settings};
use std::collections::BTreeSet;

type Cells = BTreeSet<(i64, i64)>;

pub fn load(name: &str) -> Pattern {
    Loader::default().load(name).unwrap().document.pattern().clone()
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().into_iter().collect()
}

fn results(findings: &Findings) -> BTreeSet<Cells> {
    findings.solutions().iter().map(|solution| cells_of(&solution.pattern)).collect()
}

/// The side of the board that the brute force runs on, with (0, 0) in its middle. Light does not reach its edge.
const SIDE: usize = 64;
const GENERATIONS: u32 = 20;
const RECOVERY: u32 = 9;

/// Rows of cells, stepped by the rule's plain definition.
#[derive(Clone, Copy, PartialEq)]
struct Board([u64; SIDE]);

impl Board {
    fn of(cells: &Cells) -> Self {
        let mut rows = [0; SIDE];
        cells.iter().for_each(|&(x, y)| rows[(y + 32) as usize] |= 1 << (x + 32));
        Self(rows)
    }

    fn with(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|y| combine(self.0[y], other.0[y])))
    }

    fn count(self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    fn halo(self) -> Self {
        let wide = |y: usize| self.0.get(y).map_or(0, |row| row | row << 1 | row >> 1);
        Self(std::array::from_fn(|y| wide(y.wrapping_sub(1)) | wide(y) | wide(y + 1)))
    }

    fn next(self, rule: &Rule) -> Self {
        let mut next = self.halo();
        for (y, row) in next.0.iter_mut().enumerate() {
            let mut rest = *row;
            while rest != 0 {
                let x = rest.trailing_zeros();
                rest &= rest - 1;
                let square = [y - 1, y, y + 1].map(|y| [x - 1, x, x + 1].map(|x| self.0[y] >> x & 1 != 0));
                *row ^= u64::from(!rule.next_state(square)) << x;
            }
        }
        next
    }
}

/// Returns whether still lifes are a result by the manual's definition: each is hit, none is damaged too much or for too long,
/// and all are back at one time.
fn is_result(input: Board, catalysts: &[Board], rule: &Rule) -> bool {
    let (and, or) = (|a, b| a & b, |a, b| a | b);
    let mut whole = catalysts.iter().fold(input, |all, &catalyst| all.with(catalyst, or));
    let (mut is_hit, mut streaks) = (vec![false; catalysts.len()], vec![0i32; catalysts.len()]);
    for _ in 0..GENERATIONS {
        let before = whole;
        whole = whole.next(rule);
        for (number, &catalyst) in catalysts.iter().enumerate() {
            let is_intact = whole.with(catalyst.halo(), and) == catalyst;
            let without = || before.with(catalyst, |a, b| a & !b).next(rule);
            is_hit[number] = is_hit[number] || !is_intact || without().with(catalyst.halo(), and).count() > 0;
            if !is_hit[number] {
                continue;
            }
            streaks[number] = if is_intact { streaks[number].max(0) + 1 } else { streaks[number].min(0) - 1 };
            let lost = catalyst.with(whole, |a, b| a & !b).count();
            let may_lose = if catalyst.count() <= 6 { catalyst.count() - 1 } else { catalyst.count() / 3 };
            if lost > may_lose || -streaks[number] > RECOVERY as i32 {
                return false;
            }
        }
        if streaks.iter().all(|&streak| streak >= 8) {
            return true;
        }
    }
    false
}

/// Returns every orientation and place of a still life within `reach` of the origin that has no cell of `input` in its halo.
fn sites(catalyst: &Pattern, input: Board, reach: i64) -> BTreeSet<Cells> {
    let places = || (-reach..reach).flat_map(|x| (-reach..reach).map(move |y| (x, y)));
    let turned = life::Orientation::all().map(|turn| catalyst.oriented(turn).unwrap());
    let all = turned.flat_map(|turned| places().map(move |(x, y)| cells_of(&turned.shifted(x, y).unwrap())));
    let is_inside = |cells: &Cells| cells.iter().all(|(x, y)| x.max(y) < &reach);
    all.filter(|cells| is_inside(cells) && Board::of(cells).halo().with(input, |a, b| a & b).count() == 0).collect()
}

#[test]
fn one_or_two_catalysts_are_those_of_trying_every_placing() {
    let mut counts = [0; 2];
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let rule: Rule = ["B3/S23", "B36/S23", "B3/S238", "B3-k/S23-q"][seed as usize % 4].parse().unwrap();
        let input = load(["r-pentomino", "herschel", "3o$obo$obo!", "glider", "ob2o$3o$bo!"][seed as usize % 5]);
        let input = input.shifted(rng.i64(-2..0), rng.i64(-2..0)).unwrap().with_rule(rule.clone());
        let (most, name, reach) = if seed % 2 == 0 { (2, "block", 8) } else { (1, "eater", 10) };
        let (board, own_cells) = (Board::of(&cells_of(&input)), cells_of(&input));
        let sites: Vec<(Cells, Board)> =
            sites(&load(name), board, reach).into_iter().map(|it| (it.clone(), Board::of(&it))).collect();
        let mut expected = BTreeSet::new();
        for (number, (cells, site)) in sites.iter().enumerate() {
            if is_result(board, &[*site], &rule) {
                counts[0] += usize::from(expected.insert(cells | &own_cells));
            }
            for (other_cells, other) in sites[..number].iter().filter(|_| most == 2) {
                let both = site.with(*other, |a, b| a | b);
                let are_apart = site.halo().with(*other, |a, b| a & b).count() == 0;
                if are_apart && both.next(&rule) == both && is_result(board, &[*site, *other], &rule) {
                    counts[1] += usize::from(expected.insert(&(cells | other_cells) | &own_cells));
                }
            }
        }
        let area = format!("{0},{0},{1}x{1}", -reach, 2 * reach).parse().unwrap();
        let search = CatalystSearch::around(&input).unwrap().with(&load(name)).unwrap().within(&area).unwrap();
        let found = results(&run(&search.with_most(most).with_generations(GENERATIONS).with_recovery(RECOVERY).into()));
        assert_eq!(found.symmetric_difference(&expected).collect::<Vec<_>>(), [] as [&Cells; 0], "seed {seed}");
    }
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}

/// Searches for a conduit's catalysts among some `kinds`, and returns when each result makes a Herschel, and how it is turned.
fn conduits(kinds: &[&str], [most, transparent, generations]: [u32; 3], area: &str) -> BTreeSet<(u32, String)> {
    let herschel = load("herschel");
    let search =
        kinds.iter().fold(CatalystSearch::around(&herschel).unwrap(), |search, name| search.with(&load(name)).unwrap());
    let search = search.with_most(most).with_transparent(transparent).with_generations(generations);
    let found = run(&search.within(&area.parse().unwrap()).unwrap().making(&herschel).unwrap().into());
    let outputs =
        found.solutions().into_iter().map(|solution| solution.reaction.as_ref().unwrap().output.clone().unwrap());
    outputs.map(|output| (output.generation, output.pose.orientation.to_string())).collect()
}

#[test]
#[ignore = "takes half a minute"]
fn the_conduits_of_lifewiki_are_found_again() {
    assert!(conduits(&["block"], [3, 2, 80], "-20,-20,41x41").contains(&(60, "rot180".into())), "B60");
    assert!(conduits(&["block", "eater"], [3, 1, 90], "-18,-11,24x27").contains(&(77, "flipy".into())), "Fx77");
    assert!(conduits(&["block"], [4, 1, 80], "-21,-8,28x26").contains(&(64, "rot90".into())), "R64");
}

#[test]
fn a_product_has_no_cell_of_a_catalyst_in_any_orientation() {
    let product = load("2o$2o3$2b2o$2b2o!");
    for turn in life::Orientation::all() {
        let search = CatalystSearch::around(&load("herschel").oriented(turn).unwrap()).unwrap();
        let search = search.with(&load("block")).unwrap().with_most(1).with_generations(60);
        // The run has this pair of blocks only where one of the two is the catalyst itself.
        assert_eq!(results(&run(&search.making(&product).unwrap().into())), BTreeSet::new(), "{turn}");
    }
}

#[test]
fn a_helper_may_bring_a_long_catalyst_back_before_its_far_end_is_lost() {
    let input = load("2bo$obo$b2o25$2bob3o$3bo$2b3obo$2b2obo!@-2,-27");
    let catalysts = ["xs14_354cyac453@rot270,6,-23", "xs4_33@7,1"].map(|name| cells_of(&load(name)));
    let search = CatalystSearch::around(&input).unwrap().with(&load("xs14_354cyac453")).unwrap();
    let search = search.with(&load("block")).unwrap().within(&"6,-23,4x26".parse().unwrap()).unwrap();
    let expected = &(&catalysts[0] | &catalysts[1]) | &cells_of(&input);
    assert!(results(&run(&search.with_generations(21).into())).contains(&expected));
}

#[test]
fn two_blocks_make_the_queen_bee_shuttle() {
    let search = CatalystSearch::around(&load("queen-bee")).unwrap().with(&load("block")).unwrap();
    let found = run(&search.with_generations(50).making_itself().cleanly().into());
    let codes: BTreeSet<_> = found
        .solutions()
        .iter()
        .map(|it| {
            life::analysis::apgcode(&it.pattern.advanced(60u8).unwrap(), &Settings::default(), &Limits::default())
                .unwrap()
        })
        .collect();
    assert!(codes.contains(
        &life::analysis::apgcode(&load("queen-bee-shuttle"), &Settings::default(), &Limits::default()).unwrap()
    ));
}

#[test]
fn threads_shards_and_thoroughness_lose_nothing() {
    let search = CatalystSearch::around(&load("herschel"))
        .unwrap()
        .with(&load("block"))
        .unwrap()
        .with_most(3)
        .with_generations(34);
    let whole = run(&search.clone().into());
    assert!(whole.solutions().iter().any(|solution| solution.reaction.as_ref().unwrap().catalysts.len() == 3));
    let threaded = Search::from(search.clone()).run(&Settings::default().with_threads(3), &Limits::default()).unwrap();
    assert_eq!(threaded, whole);
    let shard = |part: &str| run(&Search::from(search.clone()).with_shard(part.parse::<Shard>().unwrap()));
    let saved = ["1/2", "2/2"].map(|part| Findings::from_json(shard(part).to_json().as_bytes()).unwrap());
    assert_eq!(results(&Findings::merge(saved).unwrap()), results(&whole));
    assert!(results(&run(&search.thoroughly().into())).is_superset(&results(&whole)));
}

#[test]
fn what_is_no_catalyst_or_no_rule_for_the_search_is_refused() {
    let around = |rule: &str| CatalystSearch::around(&load("herschel").with_rule(rule.parse().unwrap())).unwrap();
    for name in ["glider", "r-pentomino"] {
        assert!(around("Life").with(&load(name)).unwrap_err().to_string().contains("not periodic in place"));
    }
    let refusal = |search: CatalystSearch| {
        Search::from(search).run(&Settings::default(), &Limits::default()).unwrap_err().to_string()
    };
    for rule in ["345/2/4", "B2/S34H", "Bosco"] {
        assert!(refusal(around(rule)).contains("takes"), "{rule}");
    }
    assert!(refusal(around("Life").with_most(9)).contains("1 to 8"));
}
