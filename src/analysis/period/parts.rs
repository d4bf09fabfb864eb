//! Proves the period of oscillators that stand side by side, which can be far too long to run.
//!
//! Each cell is watched for a while, and shows a period of its own. If the time was longer than the common period of each
//! cell and its neighbours, the cell has met every arrangement of them that their periods can bring about. So every
//! cell keeps its period for ever, and that of the whole is their least common multiple.

use super::cycle::Cycle;
use crate::collections::Map;
use crate::engine::{Settings, stepper};
use crate::error::Result;
use crate::geometry::{Area, Point};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// The generations that are watched: enough for neighbours with periods of up to 64 each.
const GENERATIONS: usize = 1 << 13;
/// The most cells that are watched, which bounds the time to about a second.
const MAX_CELLS: usize = 1 << 15;

/// Returns the cycle of `start`, if the periods of its cells prove one in `later`, which is a later generation of it.
pub(crate) fn cycle_of_parts(
    start: &Pattern,
    later: Pattern,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Cycle>> {
    let rule = start.rule();
    if start.grid().is_some() || rule.states() > 2 || rule.is_wide() || rule.has_b0() {
        return Ok(None);
    }
    let Some((period, cells)) = proved_periods(&later, settings, limits)? else {
        return Ok(None);
    };
    // A generation is in the cycle if it equals what the cells' periods give when they are run backwards.
    let (origin, watched_from) = (later.origin(), later.generation().clone());
    let is_in_cycle = |pattern: &Pattern| -> Result<bool> {
        let back = &watched_from - pattern.generation();
        let is_alive = |cell: &&PeriodicCell| {
            let phase = (cell.period - (&back % cell.period).to_usize().unwrap_or(0)) % cell.period;
            cell.history[phase / 8] >> (phase % 8) & 1 != 0
        };
        let expected = Pattern::from_cells(cells.iter().filter(is_alive).map(|cell| cell.place.into()))?;
        Ok(pattern.seen_from(&origin)?.same_cells(&expected))
    };
    let (mut transient, mut first) = (start.clone(), if is_in_cycle(start)? { start.clone() } else { later });
    while *first.generation() > transient.generation() + 1u8 {
        let middle =
            transient.advanced_within(&((first.generation() - transient.generation()) / 2u8), settings, limits)?;
        match is_in_cycle(&middle)? {
            true => first = middle,
            false => transient = middle,
        }
    }
    Ok(Some(Cycle { first, period, displacement: Default::default() }))
}

/// A cell that is alive at some time.
struct PeriodicCell {
    place: Point,
    period: usize,
    /// A bit for each generation that was watched.
    history: Vec<u8>,
}

/// Returns the period that a pattern has from now on, if its cells prove one that fits 64 bits, and those cells.
fn proved_periods(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<(u64, Vec<PeriodicCell>)>> {
    if pattern.population() > MAX_CELLS.into() {
        return Ok(None);
    }
    let mut stepper = stepper(pattern.rule(), None, settings)?;
    stepper.load(&pattern.moved_to_origin()?.0)?;
    // For each cell that is ever alive, a bit for each generation.
    let mut histories = Capped::<Map<Point, Vec<u8>>>::new(settings.claim());
    for generation in 0..GENERATIONS {
        for cell in stepper.cells().cells {
            histories.list_at(cell, GENERATIONS / 8, 0)?[generation / 8] |= 1 << (generation % 8);
        }
        if histories.len() > MAX_CELLS {
            return Ok(None);
        }
        limits.check()?;
        stepper.advance(1, limits)?;
    }
    let mut periods = Map::default();
    for (&cell, history) in histories.iter() {
        limits.check()?;
        let states: Vec<u8> =
            (0..GENERATIONS).map(|generation| history[generation / 8] >> (generation % 8) & 1).collect();
        let period = least_period(&states);
        if 2 * period > GENERATIONS {
            return Ok(None);
        }
        periods.insert(cell, period as u64);
    }
    let common = |multiple: u64, &period: &u64| (multiple / multiple.gcd(&period)).checked_mul(period);
    let around = |cell: Point| Area::within(1).moved(cell).points();
    let has_met_all = |cell: Point| {
        let of_neighbourhood = around(cell).filter_map(|near| periods.get(&near)).try_fold(1, common);
        of_neighbourhood.is_some_and(|period| period < GENERATIONS as u64)
    };
    // A cell that was always dead could be born too, if it has a neighbour that lives.
    let is_proved = periods.keys().flat_map(|&cell| around(cell)).all(has_met_all);
    let cells = histories.into_parts().0.into_iter().map(|(place, history)| PeriodicCell {
        place,
        period: periods[&place] as usize,
        history,
    });
    Ok(periods.values().try_fold(1, common).filter(|_| is_proved).map(|period| (period, cells.collect())))
}

/// Returns the least shift that maps a sequence onto itself, by the prefix function of Knuth, Morris and Pratt.
fn least_period(sequence: &[u8]) -> usize {
    // For each prefix, the length of the longest shorter one that it ends with.
    let mut borders = vec![0; sequence.len()];
    for end in 1..sequence.len() {
        let mut length = borders[end - 1];
        while length > 0 && sequence[end] != sequence[length] {
            length = borders[length - 1];
        }
        borders[end] = length + usize::from(sequence[end] == sequence[length]);
    }
    sequence.len() - borders[sequence.len() - 1]
}

#[test]
fn oscillators_side_by_side_have_their_common_period_from_the_last_transient() {
    let part =
        |name: &str, x: i32| crate::builtin::Builtin::named(name).unwrap().document().pattern().shifted(x, 0).unwrap();
    let (settings, limits) = (&Settings::default(), &Limits::default());
    let cycle_of = |last: &str| {
        let parts = [part("galaxy", 40), part("tumbler", 80), part(last, 200)];
        let start = parts.iter().fold(part("pentadecathlon", 0), |all, part| all.union(part).unwrap());
        let cycle = cycle_of_parts(&start, start.advanced(200u8).unwrap(), settings, limits).unwrap();
        cycle.map(|cycle| (cycle.period, cycle.first.generation().to_string()))
    };
    // The periods are 15, 8 and 14, and Diehard lasts for 130 generations.
    assert_eq!(
        ["block", "diehard", "glider"].map(cycle_of),
        [Some((840, "0".into())), Some((840, "130".into())), None]
    );
}
