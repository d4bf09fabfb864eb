//! The figures of a LifeWiki infobox that each need a separate computation: strict volatility, the range of rules, and
//! symmetry.

use super::phases::stepper_at;
use crate::analysis::objects::influence::Influence;
use crate::analysis::period::cycle::{Cycle, prime_factors};
use crate::analysis::period::pace::Pace;
use crate::analysis::soup::Symmetry;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{CellList, Orientation, Point};
use crate::kernel::Scale;
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use crate::rule::{Rule, Squares};

/// A set of cells stored as a stepper's bitmaps: a map from each bitmap's top-left cell to its rows.
type Bitmaps = Capped<Map<Point, Vec<u64>>>;

/// Counts the cells of an oscillator whose own period is the oscillator's full period.
///
/// A cell with a shorter period repeats after `period / p` generations, for some prime factor `p`. So for each `p`, the
/// oscillator is compared through one period with a copy that is `period / p` generations ahead. The cells that differ
/// at some time for every `p` have the full period.
pub(crate) fn cells_at_full_period(cycle: &Cycle, settings: &Settings, limits: &Limits) -> Result<u64> {
    let settings = settings.pooled();
    let scale = Scale::of(cycle.first.rule());
    let mut primes = prime_factors(cycle.period);
    primes.dedup();
    let mut pace = Pace::new(cycle.period * primes.len() as u64);
    let mut for_all_primes: Option<Bitmaps> = None;
    for prime in primes {
        let ahead = cycle.first.advanced_within(&(cycle.period / prime).into(), &settings, limits)?;
        let mut steppers =
            [stepper_at(&cycle.first, &cycle.first, &settings)?, stepper_at(&ahead, &cycle.first, &settings)?];
        let mut differing = Bitmaps::new(settings.claim());
        let mut difference = Bitmaps::new(settings.claim());
        for _ in 0..cycle.period {
            for stepper in &mut steppers {
                stepper.for_each_bitmap(&mut |corner, bitmap| {
                    let rows = difference.list_at(corner, bitmap.len(), 0)?;
                    rows.iter_mut().zip(bitmap).for_each(|(row, more)| *row ^= more);
                    Ok(())
                })?;
                stepper.advance(1, limits)?;
            }
            for (corner, bitmap) in difference.with_room(0)? {
                let rows = differing.list_at(*corner, bitmap.len() >> scale.0, 0)?;
                rows.iter_mut().enumerate().for_each(|(y, row)| *row |= scale.occupied(|y| bitmap[y], y));
                bitmap.fill(0);
            }
            pace.step(limits)?;
        }
        if let Some(earlier) = for_all_primes {
            for (corner, rows) in differing.with_room(0)? {
                rows.iter_mut().enumerate().for_each(|(y, row)| *row &= earlier.get(corner).map_or(0, |rows| rows[y]));
            }
        }
        for_all_primes = Some(differing);
    }
    Ok(for_all_primes
        .iter()
        .flat_map(|bitmaps| bitmaps.values())
        .flatten()
        .map(|row| u64::from(row.count_ones()))
        .sum())
}

/// Returns the minimum and the maximum isotropic rule under which the cycle has the same phases. The cycle's rule must
/// [have such a range](Rule::has_rule_range).
pub(crate) fn rule_range(cycle: &Cycle, settings: &Settings, limits: &Limits) -> Result<[Rule; 2]> {
    let settings = settings.pooled();
    let rule = cycle.first.rule();
    let (mut claim, influence) = (settings.claim(), Influence::new(rule));
    let mut stepper = stepper_at(&cycle.first, &cycle.first, &settings)?;
    let mut pace = Pace::new(cycle.period);
    let mut squares = Squares::default();
    // Always record the empty neighbourhood: even if none occurs any more, B0 is what made the background.
    squares.add(0, false);
    for time in 0..cycle.period {
        claim.raise_to(CellList::bytes_for(stepper.population() as usize))?;
        let is_odd = cycle.first.generation().bit(0) != (time % 2 == 1);
        // The extra 0 stands for the empty space around the pattern.
        for &shares in influence.of(&stepper.cells(), settings.claim())?.values().chain(&[0]) {
            squares.add(shares, rule.background_is_alive(is_odd));
        }
        stepper.advance(1, limits)?;
        pace.step(limits)?;
    }
    Ok(rule.range(&squares))
}

/// Returns the symmetry of a non-empty pattern, by Catagolue's name for it. Under an isotropic rule, all phases of a
/// cycle have the same symmetry.
pub(crate) fn symmetry(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Symmetry> {
    let allowance = settings.allowance(limits);
    let bounds = pattern.bounding_box().expect("it has cells");
    let has = |turn: Orientation| pattern.orientation_to(pattern, [turn], &allowance).map(|found| found.is_some());
    let [is_width_even, is_height_even] = [0, 1].map(|axis| !bounds.side(axis).bit(0));
    // Catagolue's suffix is the number of cells that touch the centre (1, 2 or 4), or the width in cells of the mirror
    // line (1 or 2).
    let at_centre = (1 + u8::from(is_width_even)) * (1 + u8::from(is_height_even));
    let has_diagonal = has(Orientation::SWAP_XY)? || has(Orientation::SWAP_XY_FLIP)?;
    let name = match [has(Orientation::FLIP_X)?, has(Orientation::FLIP_Y)?] {
        [true, true] if has_diagonal => format!("D8_{at_centre}"),
        [true, true] => format!("D4_+{at_centre}"),
        [true, false] => format!("D2_+{}", 1 + u8::from(is_width_even)),
        [false, true] => format!("D2_+{}", 1 + u8::from(is_height_even)),
        _ => match (has_diagonal, has(Orientation::ROT_180)?) {
            (true, true) => format!("D4_x{at_centre}"),
            (true, false) => "D2_x".into(),
            (false, true) if has(Orientation::ROT_90)? => format!("C4_{at_centre}"),
            (false, true) => format!("C2_{at_centre}"),
            (false, false) => "C1".into(),
        },
    };
    name.parse()
}
