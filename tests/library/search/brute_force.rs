//! Each method beside trying every pattern of a small box, under seeded random rules.

use super::{METHODS, canonical, canonical_set, is_one_object, lively_rule, run, ship};
use crate::common::by_definition;
use fastrand::Rng;

use life::search::{Outcome, PartialPattern, Search, Wanted};
use life::{Limits, Pattern, Rule, Settings};
use std::collections::BTreeSet;

/// The side of the board on which a box is run. The box starts at (BORDER, BORDER).
const SIDE: usize = 12;
const BORDER: usize = 3;
/// The states of the cells that differ from the background.
type Board = [[u8; SIDE]; SIDE];
type Cells = BTreeSet<(i64, i64, u8)>;

/// A rule as a plain table, so that a million patterns can be tried.
struct PlainRule {
    lives: Vec<bool>,
    states: u8,
    /// The state of the background in even and odd generations.
    backgrounds: [u8; 2],
}

impl PlainRule {
    fn new(rule: &Rule) -> Self {
        let square = |index: usize| [6, 3, 0].map(|row| [2, 1, 0].map(|column| index >> (row + column) & 1 != 0));
        let at = |generation: u8| Pattern::default().with_rule(rule.clone()).with_generation(generation).unwrap();
        let backgrounds = [0, 1].map(|generation| at(generation).background_is_alive().into());
        Self {
            lives: (0..512).map(|index| rule.next_state(square(index))).collect(),
            states: rule.states() as u8,
            backgrounds,
        }
    }

    /// Steps the cells of a box, and the ring around it.
    fn step(&self, board: &Board, generation: usize, [width, height]: [usize; 2]) -> Board {
        let [before, after] = [generation, generation + 1].map(|generation| self.backgrounds[generation % 2]);
        let mut next = [[0; SIDE]; SIDE];
        for (y, x) in (BORDER - 1..=BORDER + height).flat_map(|y| (BORDER - 1..=BORDER + width).map(move |x| (y, x))) {
            let square = (0..9)
                .fold(0, |index, at| index << 1 | usize::from(board[y + at / 3 - 1][x + at % 3 - 1] ^ before == 1));
            next[y][x] = match board[y][x] ^ before {
                0 | 1 if self.lives[square] => 1,
                0 => 0,
                state => (state + 1) % self.states,
            } ^ after;
        }
        next
    }

    /// Returns generations 0 to `period` of every pattern that stays within a box until the last, and then has as many cells.
    fn histories(&self, size: [usize; 2], period: usize) -> Vec<Vec<Cells>> {
        let ([width, height], states) = (size, usize::from(self.states));
        let population = |rows: &[[u8; SIDE]], columns: std::ops::Range<usize>| {
            rows.iter().flat_map(|row| &row[columns.clone()]).filter(|&&state| state != 0).count()
        };
        let in_box = |board: &Board| population(&board[BORDER..BORDER + height], BORDER..BORDER + width);
        let history = |mut number: usize| {
            let mut boards = vec![[[0; SIDE]; SIDE]];
            for cell in 0..width * height {
                (boards[0][BORDER + cell / width][BORDER + cell % width], number) =
                    ((number % states) as u8, number / states);
            }
            for generation in 0..period {
                let board = &boards[generation];
                (in_box(board) == population(board, 0..SIDE)).then_some(())?;
                boards.push(self.step(board, generation, size));
            }
            (population(&boards[period], 0..SIDE) == in_box(&boards[0])).then(|| boards.iter().map(cells_of).collect())
        };
        (1..states.pow((width * height) as u32)).filter_map(history).collect()
    }
}

fn cells_of(board: &Board) -> Cells {
    let all = (0..SIDE * SIDE).map(|at| ((at % SIDE) as i64, (at / SIDE) as i64, board[at / SIDE][at % SIDE]));
    all.filter(|cell| cell.2 != 0).collect()
}

/// A rotation or reflection, as the matrix that it multiplies (x, y) by.
type Turn = [i64; 4];
const SAME: Turn = [1, 0, 0, 1];
const FLIP_X: Turn = [-1, 0, 0, 1];
const FLIP_Y: Turn = [1, 0, 0, -1];
const SWAP: Turn = [0, 1, 1, 0];
const ANTISWAP: Turn = [0, -1, -1, 0];
const HALF: Turn = [-1, 0, 0, -1];
const QUARTER: Turn = [0, -1, 1, 0];

/// Returns the offset after which a `turn` of `from` is `to`, if there is one.
fn offset(from: &Cells, [a, b, c, d]: Turn, to: &Cells) -> Option<[i64; 2]> {
    let turned: Cells = from.iter().map(|&(x, y, state)| (a * x + b * y, c * x + d * y, state)).collect();
    let [dx, dy] = [to.first()?.0 - turned.first()?.0, to.first()?.1 - turned.first()?.1];
    turned.iter().map(|&(x, y, state)| (x + dx, y + dy, state)).eq(to.iter().copied()).then_some([dx, dy])
}

/// Returns whether all generations of a history have a symmetry, about one centre, under a rule that has it too.
fn has_symmetry(history: &[Cells], name: &str, keeps: &dyn Fn(Turn) -> bool) -> bool {
    // An even offset puts the centre on a cell.
    let centre = |turn: Turn| {
        let first = offset(&history[0], turn, &history[0]).filter(|_| keeps(turn))?;
        history.iter().all(|cells| offset(cells, turn, cells) == Some(first)).then_some(first)
    };
    let on_cells = |turn: Turn| centre(turn).map(|offset| offset.iter().filter(|&at| at % 2 == 0).count());
    let has_gutter = |turn: Turn, axis: usize| {
        let is_on_axis =
            |cell: &(i64, i64, u8)| Some(2 * [cell.0, cell.1][axis]) == centre(turn).map(|offset| offset[axis]);
        on_cells(turn) == Some(2) && !history.iter().flatten().any(is_on_axis)
    };
    let all = |turns: &[Turn], even_offsets| {
        turns.iter().all(|&turn| centre(turn).is_some()) && on_cells(HALF) == Some(even_offsets)
    };
    match name {
        "C1" => true,
        "odd" => on_cells(FLIP_X) == Some(2) || on_cells(FLIP_Y) == Some(2),
        "even" => on_cells(FLIP_X) == Some(1) || on_cells(FLIP_Y) == Some(1),
        "gutter" => has_gutter(FLIP_X, 0) || has_gutter(FLIP_Y, 1),
        "D2_x" => centre(SWAP).or(centre(ANTISWAP)).is_some(),
        "C2_1" => all(&[], 2),
        "C2_2" => all(&[], 1),
        "C2_4" => all(&[], 0),
        "C4_4" => all(&[QUARTER], 0),
        "D4_+2" => all(&[FLIP_X], 1),
        "D4_x1" => all(&[SWAP], 2),
        "D8_1" => all(&[SWAP, FLIP_X], 2),
        "glide" => [FLIP_X, FLIP_Y, SWAP, ANTISWAP].into_iter().filter(|&turn| keeps(turn)).any(|turn| {
            let (period, half) = (history.len() - 1, (history.len() - 1) / 2);
            let first = offset(&history[0], turn, &history[half]);
            period % 2 == 0 && first.is_some() && first == offset(&history[half], turn, &history[period])
        }),
        _ => unreachable!(),
    }
}

fn pattern(rule: &Rule, cells: &Cells) -> Pattern {
    Pattern::from_states(rule.clone(), cells.iter().copied()).unwrap()
}

/// Compares all searches of one period in one box with the brute force. Returns how many solutions there were.
fn check_box(rule: &Rule, size: [usize; 2], period: usize, rng: &mut Rng) -> usize {
    let plain = PlainRule::new(rule);
    let alternates = plain.backgrounds[0] != plain.backgrounds[1];
    let keeps = |[a, b, c, d]: Turn| {
        let moved = |at: i64| 4 + a * (at % 3 - 1) + b * (at / 3 - 1) + 3 * (c * (at % 3 - 1) + d * (at / 3 - 1));
        (0..512).all(|index| {
            plain.lives[index] == plain.lives[(0..9).map(|at| (index >> at & 1) << moved(at)).sum::<usize>()]
        })
    };
    let kept: Vec<Turn> =
        [FLIP_X, FLIP_Y, SWAP, ANTISWAP, HALF, QUARTER].into_iter().filter(|&turn| keeps(turn)).collect();
    let mut cycles = Vec::new();
    for history in plain.histories(size, period) {
        let repeats_at = |later: &usize| offset(&history[0], SAME, &history[*later]).is_some();
        if (1..=period).filter(|later| !alternates || later % 2 == 0).find(repeats_at) == Some(period) {
            cycles.push((offset(&history[0], SAME, &history[period]).unwrap().map(i64::abs), history));
        }
    }
    cycles.retain(|(_, history)| is_one_object(&pattern(rule, &history[0])));
    let mut solutions = 0;
    for [across, along] in [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2]] {
        let symmetries = ["odd", "even", "gutter", "D2_x", "C2_1", "C2_2", "C2_4", "C4_4", "D4_+2", "D4_x1", "D8_1"];
        for symmetry in ["C1", "glide", symmetries[rng.usize(..4)], symmetries[rng.usize(..symmetries.len())]] {
            let search = match (along, period) {
                (0, 1) => Search::still_life(),
                (0, _) => Search::oscillator(period as u32),
                _ => ship(&format!("({along},{across})c/{period}")),
            };
            let search = search.with_rule(rule.clone()).with_size(size[0] as u32, size[1] as u32).wanting(Wanted::All);
            let search =
                if symmetry == "glide" { search.with_glide() } else { search.with_symmetry(symmetry.parse().unwrap()) };
            let halves = symmetry != "glide" || !alternates || period.is_multiple_of(4);
            let wanted = cycles.iter().filter(|(moves, history)| {
                *moves == [across, along] && halves && has_symmetry(history, symmetry, &|turn| kept.contains(&turn))
            });
            let least_population =
                |history: &[Cells]| history.iter().step_by(1 + usize::from(alternates)).map(Cells::len).min();
            let smallest = wanted.clone().filter_map(|(_, history)| least_population(history)).min();
            let expected: BTreeSet<_> =
                wanted.map(|(_, history)| canonical(&pattern(rule, &history[0]), period as u32)).collect();
            solutions += expected.len();
            // A refusal is a claim that there is none.
            if search.run(&Settings::default(), &Limits::default().with_timeout(Default::default())).is_err() {
                assert!(expected.is_empty(), "{search:?} is refused");
                continue;
            }
            for search in METHODS.iter().map(|&method| search.clone().with_method(method)) {
                assert!(canonical_set(&run(&search), period as u32) == expected, "{search:?}");
            }
            let search = search.with_method(METHODS[rng.usize(..METHODS.len())]).with_seed(rng.u64(..));
            if let Some(smallest) = smallest {
                let found = run(&search.clone().wanting(Wanted::Smallest));
                assert_eq!(found.solutions()[0].population as usize, smallest, "{search:?}");
                assert_eq!(
                    run(&search.clone().wanting(Wanted::First).with_max_population(smallest as u32)).count(),
                    1,
                    "{search:?}"
                );
                assert_eq!(run(&search.with_max_population(smallest as u32 - 1)).outcome(), Outcome::None);
            }
        }
    }
    solutions
}

fn check_boxes(seeds: std::ops::Range<u64>, sizes: &[[usize; 2]]) {
    let mut solutions = 0;
    for seed in seeds.clone() {
        let rng = &mut Rng::with_seed(seed);
        let rule = lively_rule(rng);
        let size = if rule.states() > 2 { [[3, 3], [2, 4]][rng.usize(..2)] } else { sizes[rng.usize(..sizes.len())] };
        solutions += check_box(&rule, size, [1, 2, 2, 3, 4, 4, 6][rng.usize(..7)], rng);
    }
    assert!(solutions > seeds.count(), "only {solutions} solutions were compared");
}

#[test]
fn boxes_hold_what_trying_every_pattern_finds() {
    check_boxes(0..60, &[[4, 4], [3, 5], [5, 3], [4, 3]]);
}

#[test]
#[ignore = "tries a million patterns for each rule"]
fn boxes_of_5x4_hold_what_trying_every_pattern_finds() {
    check_boxes(1000..1060, &[[5, 4], [4, 5]]);
}

/// Returns every pattern within a rectangle at (0, 0).
fn all_patterns(rule: &Rule, [width, height]: [u32; 2]) -> impl Iterator<Item = Pattern> {
    (0..rule.states().pow(width * height)).map(move |number| {
        let cell = |at: u32| {
            ((at % width).into(), (at / width).into(), (number / rule.states().pow(at) % rule.states()) as u8)
        };
        Pattern::from_states(rule.clone(), (0..width * height).map(cell)).unwrap()
    })
}

fn listed(search: &Search) -> BTreeSet<Vec<(i64, i64, u8)>> {
    let found = run(&search.clone().wanting(Wanted::All));
    assert_eq!(run(&search.clone().wanting(Wanted::Count)).count(), found.count(), "{search:?}");
    found.solutions().iter().map(|solution| solution.pattern.states().unwrap()).collect()
}

#[test]
fn parents_are_those_that_trying_every_pattern_finds() {
    let mut solutions = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (rule, generations, start) = (lively_rule(rng), rng.u32(1..3), rng.u8(..2));
        let size = if rule.states() > 2 { [3, 2] } else { [4, 3] };
        let start = start * u8::from(rule.has_b0());
        let patterns: Vec<_> = all_patterns(&rule, size).map(|it| it.with_generation(start).unwrap()).collect();
        let ends: Vec<_> = patterns.iter().map(|it| by_definition(it, generations)).collect();
        // With a margin of 0, the box is the target's own rectangle.
        let whole_box = format!("0,0,{}x{}", size[0], size[1]).parse().ok();
        let mut targets: Vec<_> =
            ends.iter().chain(&patterns[..200]).filter(|it| it.bounding_box() == whole_box).collect();
        rng.shuffle(&mut targets);
        for target in targets.into_iter().take(3) {
            let target = target.clone().with_generation(u32::from(start) + generations).unwrap();
            let parents = patterns.iter().zip(&ends).filter(|(_, end)| end.same_cells(&target));
            let expected: BTreeSet<_> = parents.map(|(parent, _)| parent.states().unwrap()).collect();
            solutions += expected.len();
            for &method in METHODS {
                let search = Search::parent(&target, generations).unwrap().with_margin(0).with_method(method);
                assert_eq!(listed(&search), expected, "seed {seed}: {search:?}");
                let smallest =
                    run(&search.wanting(Wanted::Smallest)).solutions().first().map(|it| it.population as usize);
                assert_eq!(smallest, expected.iter().map(Vec::len).min(), "seed {seed}");
            }
        }
    }
    assert!(solutions > 100, "only {solutions} solutions were compared");
}

#[test]
fn completions_are_those_that_trying_every_pattern_finds() {
    let mut solutions = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (rule, period) = (lively_rule(rng), 2);
        let size = if rule.states() > 2 { [3, 2] } else { [4, 3] };
        let corner = Pattern::from_states(rule.clone(), [(0, 0, rng.u8(..2))]).unwrap();
        let unknown =
            Pattern::from_cells((1..size[0] * size[1]).map(|at| ((at % size[0]).into(), (at / size[0]).into())))
                .unwrap();
        let drawing = PartialPattern::new(&corner).unwrap().with_unknown(&unknown).unwrap();
        let flashes = corner.background_is_alive() != by_definition(&corner, 1u8).background_is_alive();
        let has_period = |it: &Pattern| {
            by_definition(it, period).same_cells(it) && (flashes || !by_definition(it, 1u8).same_cells(it))
        };
        let completions = all_patterns(&rule, size)
            .filter(|it| !it.is_empty() && it.state(0, 0) == corner.state(0, 0) && has_period(it));
        let expected: BTreeSet<_> = completions.map(|it| it.states().unwrap()).collect();
        solutions += expected.len();
        for &method in METHODS {
            let search = Search::completion(&drawing).with_motion(Some(period), None).unwrap().with_method(method);
            assert_eq!(listed(&search), expected, "seed {seed}: {search:?}");
        }
    }
    assert!(solutions > 100, "only {solutions} solutions were compared");
}

#[test]
fn still_lifes_by_cells_are_those_in_a_box_that_holds_them_all() {
    let mut solutions = 0;
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let (rule, cells) = (lively_rule(rng), rng.u32(2..5));
        for search in [Search::still_life(), Search::pseudo_still_life()] {
            let search = search.with_rule(rule.clone()).with_cells(cells).wanting(Wanted::All);
            let Ok(found) = search.run(&Settings::default(), &Limits::default()) else { continue };
            // Linked cells are at most 2 apart.
            let in_box = run(&search.clone().with_size(2 * cells - 1, 2 * cells - 1));
            assert!(canonical_set(&found, 1) == canonical_set(&in_box, 1), "seed {seed}: {search:?}");
            assert_eq!(run(&search.wanting(Wanted::Count)).count(), found.count(), "seed {seed}");
            solutions += found.count();
        }
    }
    assert!(solutions > 30, "only {solutions} solutions were compared");
}
