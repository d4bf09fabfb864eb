//! The plain definition of a generation, for every rule family and grid. Every engine is held to it.
//!
//! A cell's next state is the rule's function of the states around it. This file looks those states up one by one, and
//! shares none of the engines' shortcuts: no ghost cells, no sums of shares, and no tables that hide B0.

use life::{BigUint, Pattern};
use std::hash::BuildHasherDefault;

/// The states of the cells that differ from the background.
type Cells = hashbrown::HashMap<[i64; 2], u8, BuildHasherDefault<ahash::AHasher>>;

/// Returns the pattern some generations later.
pub fn by_definition(pattern: &Pattern, generations: impl Into<BigUint>) -> Pattern {
    let (rule, grid) = (pattern.rule(), pattern.grid().copied());
    let (offsets, next_state) = rule.local_function();
    let corner = grid.map_or([0, 0], |grid| [grid.width(), grid.height()].map(|side| -(side as i64 / 2)));
    // Beyond a dead edge there is no cell, only background.
    let neighbours = |[x, y]: [i64; 2]| {
        offsets.iter().map(move |[dx, dy]| match grid {
            Some(grid) => grid.resolve(x + dx, y + dy).map(<[i64; 2]>::from),
            None => Some([x + dx, y + dy]),
        })
    };
    let mut cells: Cells = pattern.states().unwrap().into_iter().map(|(x, y, state)| ([x, y], state)).collect();
    let mut background = u8::from(pattern.background_is_alive());
    let (generations, mut around) = (u64::try_from(generations.into()).unwrap(), Vec::new());
    for _ in 0..generations {
        let next_background = next_state([0, 0], &vec![background; offsets.len()]);
        let mut next = Cells::default();
        for cell in cells.keys().flat_map(|&cell| neighbours(cell)).flatten() {
            next.entry(cell).or_insert_with(|| {
                let state_of = |other: Option<[i64; 2]>| other.and_then(|it| cells.get(&it)).unwrap_or(&0) ^ background;
                around.clear();
                around.extend(neighbours(cell).map(state_of));
                next_state([cell[0] - corner[0], cell[1] - corner[1]], &around) ^ next_background
            });
        }
        next.retain(|_, state| *state != 0);
        (cells, background) = (next, next_background);
    }
    let end = Pattern::from_states(rule.clone(), cells.into_iter().map(|([x, y], state)| (x, y, state))).unwrap();
    let end = end.with_grid(grid).unwrap().with_generation(pattern.generation() + generations).unwrap();
    assert_eq!(u8::from(end.background_is_alive()), background);
    end
}
