//! The research toolkit, against published figures and against brute force on sets of cells.

mod collisions;
mod finding;
mod formulas;
mod infobox;
mod objects;
mod placing;
mod questions;
mod syntheses;
mod waiting;

use crate::common::ranged::random_ranged_rule;
use crate::common::states::{under_a_random_rule, with_random_states};
use crate::common::{by_definition, on, random_cells, random_grid, random_on_grid, random_rule};
use fastrand::Rng;
use life::source::Loader;
use life::{Backend, Limits, Pattern, Settings};
use std::collections::BTreeMap;

/// States by (x, y).
pub type Cells = BTreeMap<(i64, i64), u8>;

/// Each orientation's name, and where it takes a cell.
type Turn = (&'static str, fn(i64, i64) -> (i64, i64));
const TURNS: [Turn; 8] = [
    ("same", |x, y| (x, y)),
    ("rot90", |x, y| (-y, x)),
    ("rot180", |x, y| (-x, -y)),
    ("rot270", |x, y| (y, -x)),
    ("flipx", |x, y| (-x, y)),
    ("flipy", |x, y| (x, -y)),
    ("swap", |x, y| (y, x)),
    ("antiswap", |x, y| (-y, -x)),
];

fn settings() -> Settings {
    on(Backend::Auto)
}

fn load(name: &str) -> Pattern {
    Loader::default().load(name).unwrap().document.pattern().clone()
}

fn under(rule: &str, name: &str) -> Pattern {
    load(name).with_rule(rule.parse().unwrap())
}

pub fn cells_of(pattern: &Pattern) -> Cells {
    pattern.states().unwrap().into_iter().map(|(x, y, state)| ((x, y), state)).collect()
}

/// Under the rule and on the grid of `like`.
fn pattern_of(cells: &Cells, like: &Pattern) -> Pattern {
    let cells = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    Pattern::from_states(like.rule().clone(), cells).unwrap().with_grid(like.grid().copied()).unwrap()
}

fn corner(cells: &Cells) -> (i64, i64) {
    (cells.keys().map(|cell| cell.0).min().unwrap_or(0), cells.keys().map(|cell| cell.1).min().unwrap_or(0))
}

fn size(cells: &Cells) -> (i64, i64) {
    let (left, top) = corner(cells);
    cells.keys().fold((0, 0), |(width, height), (x, y)| (width.max(x - left + 1), height.max(y - top + 1)))
}

fn mapped(cells: &Cells, place: impl Fn(i64, i64) -> (i64, i64)) -> Cells {
    cells.iter().map(|(&(x, y), &state)| (place(x, y), state)).collect()
}

fn with_corner(cells: &Cells, (left, top): (i64, i64)) -> Cells {
    let from = corner(cells);
    mapped(cells, |x, y| (x - from.0 + left, y - from.1 + top))
}

/// Generations 0 to `last` by the plain definition.
fn history(pattern: &Pattern, last: u64) -> Vec<Cells> {
    let generations = std::iter::successors(Some(pattern.clone()), |now| Some(by_definition(now, 1u8)));
    generations.take(last as usize + 1).map(|now| cells_of(&now)).collect()
}

/// A few cells under a rule of any family, on the plane or on a grid, at an even or an odd generation.
fn any_soup(rng: &mut Rng) -> Pattern {
    let cells = match rng.u8(..4) {
        0 => {
            let grid = random_grid(rng, "TPKCSM");
            random_on_grid(rng, grid).cropped(&"-15,-15,30x30".parse().unwrap()).unwrap()
        }
        _ => {
            let corner = [rng.i64(-70..70), rng.i64(-70..70)];
            random_cells(rng, corner, [7, 6])
        }
    };
    let soup = match rng.u8(..6) {
        0..3 => cells.with_rule(random_rule(rng)),
        3..5 => under_a_random_rule(rng, cells),
        _ => {
            let range = rng.i64(2..=3);
            let rule = random_ranged_rule(rng, range);
            with_random_states(rng, &cells, rule)
        }
    };
    soup.with_generation(rng.u8(..4)).unwrap()
}

/// As many generations as the sparse engine takes a soup through in a moment, even if it explodes.
fn short_run(rng: &mut Rng, soup: &Pattern) -> u64 {
    let is_wide = soup.rule().to_string().starts_with('R');
    rng.u64(..if is_wide { 8 } else { 36 })
}
