//! Counts the ash and ships of a pattern that has not settled, and the objects that it adds in each period.

use super::emitter::{Emitter, find_emitter};
use super::search::Growth;
use crate::analysis::objects::inventory::{Piece, check_separable, take_apart};
use crate::analysis::objects::object::{Object, Tally, ranked_tally};
use crate::analysis::objects::orbit::PERIODS_ALWAYS_TRIED;
use crate::engine::{Settings, Simulation};
use crate::error::{Result, unless_cut_short};
use crate::limits::Limits;
use crate::pattern::Pattern;

/// What a growing pattern makes. A part is missing if the growth is not linear, or if it would take too long.
#[derive(Default)]
pub(crate) struct Output {
    pub emitter: Option<Emitter>,
    /// The period of the emitter if one was found, and otherwise that of the population.
    pub period: u64,
    /// The objects that are added in each period.
    pub emits: Option<Vec<Object>>,
}

impl Output {
    pub fn of(growth: &Growth, settings: &Settings, limits: &Limits) -> Result<Self> {
        let mut output = Self { period: growth.law.period as u64, ..Self::default() };
        if growth.law.degree == 1
            && check_separable(&growth.start, "an emitter").is_ok()
            && let Some(under_way) = unless_cut_short(growth.under_way(settings, limits))?
        {
            let half_the_time = limits.clone().with_timeout(limits.time_left() / 2);
            let emitter = find_emitter(growth, &under_way, settings, &half_the_time);
            output.emitter = unless_cut_short(emitter)?.flatten();
            output.period = output.emitter.as_ref().map_or(output.period, |emitter| emitter.period);
            match unless_cut_short(emitted(&under_way, output.period, settings, limits))? {
                Some(emits) => output.emits = emits,
                None => limits.note("what it emits is left out, since a limit was reached first".into()),
            }
        }
        Ok(output)
    }
}

/// Tallies the periodic objects that the filter `counts` accepts. Also returns the number of all other cells.
fn tally(pattern: &Pattern, counts: fn(&Piece) -> bool, settings: &Settings, limits: &Limits) -> Result<(Tally, u64)> {
    let (mut tally, mut other_cells) = (Tally::new(), 0);
    for piece in
        take_apart(pattern, PERIODS_ALWAYS_TRIED, settings, limits)?.iter().flat_map(|region| region.pieces.iter())
    {
        match piece.periodic().filter(|_| counts(piece)) {
            Some(object) => *tally.entry(object.objects[0].clone()).or_default() += 1,
            None => other_cells += piece.cells().len() as u64,
        }
    }
    Ok((tally, other_cells))
}

/// Returns the objects that have nothing active near them, and the number of all other cells.
pub(crate) fn ash_so_far(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<(Vec<Object>, u64)> {
    let (tally, active_cells) = tally(pattern, |piece| !piece.is_disturbed, settings, limits)?;
    Ok((ranked_tally(&tally, pattern.rule()), active_cells))
}

/// Runs a pattern for two periods, and returns the objects that one period adds. Returns `None` if the two periods add
/// different objects, if the count of any object falls, or if the number of active cells changes.
fn emitted(pattern: &Pattern, period: u64, settings: &Settings, limits: &Limits) -> Result<Option<Vec<Object>>> {
    let settings = settings.pooled();
    let mut simulation = Simulation::new(pattern, &settings)?;
    let (mut before, active_cells) = tally(pattern, |_| true, &settings, limits)?;
    let mut gains = Vec::new();
    for _ in 0..2 {
        simulation.advance(period, limits)?;
        let (after, active_now) = tally(&simulation.pattern()?, |_| true, &settings, limits)?;
        if active_now != active_cells || before.iter().any(|(code, count)| after.get(code).unwrap_or(&0) < count) {
            return Ok(None);
        }
        let gained = after.iter().map(|(code, count)| (code.clone(), count - before.get(code).unwrap_or(&0)));
        gains.push(gained.filter(|gain| gain.1 > 0).collect::<Tally>());
        before = after;
    }
    Ok((gains[0] == gains[1]).then(|| ranked_tally(&gains[0], pattern.rule())))
}
