//! Finds the period and the speed of the *emitter* behind linear growth: a gun, a puffer or a rake.
//!
//! The emitter's *core* is the cells that are not periodic by themselves. Comparing cores gives a multiple of the period
//! and how far the emitter moves in it. That is then confirmed and reduced much later, when the oldest output is far away
//! and everything near the emitter has to repeat, cell for cell.

use super::search::Growth;
use crate::analysis::objects::inventory::take_apart;
use crate::analysis::objects::orbit::PERIODS_ALWAYS_TRIED;
use crate::analysis::period::cycle::prime_factors;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

/// The longest period tried, as a multiple of the population's period. An emitter may alternate between mirror images,
/// so its period can be several times the population's.
const MAX_PERIODS_OF_POPULATION: u64 = 8;
/// Periods up to this are always tried, because the population's period can be very short, as for a gun with the same
/// number of cells in every phase.
const SHORT_PERIOD: u64 = 256;
/// How many generations to advance before the second try, so that nearby debris can burn out.
const GENERATIONS_BEFORE_RETRY: u64 = 4800;
/// How many phases, spread over a period, are tried for one that has a core.
const PHASES_TRIED: u64 = 32;
/// The cells beyond the starting pattern's size that count as near the core: room for a puffer's burning debris.
const MARGIN: u32 = 256;
/// Output that leaves the emitter at this fraction of the speed of light, or faster, is gone when a period is confirmed.
const SLOWEST_OUTPUT: u32 = 64;

/// The period of a gun or puffer, and how far it moves in one period.
#[derive(Clone)]
pub(crate) struct Emitter {
    pub period: u64,
    pub displacement: [BigInt; 2],
}

/// Finds the emitter of `pattern`, a generation of `growth` that already follows its law. Returns `None` if no single one
/// repeats.
pub(crate) fn find_emitter(
    growth: &Growth,
    pattern: &Pattern,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Emitter>> {
    let size = growth.start.bounding_box().map(|bounds| bounds.width().max(bounds.height())).unwrap_or_default();
    let Some(reach) = (size + MARGIN).to_i64() else {
        return Ok(None);
    };
    let settings = settings.pooled().with_backend(Backend::for_long_steps(pattern));
    let mut search = EmitterSearch { simulation: Simulation::new(pattern, &settings)?, reach, settings, limits };
    if let Some(emitter) = search.try_from(pattern, growth.law.period as u64)? {
        return Ok(Some(emitter));
    }
    // Debris may still be burning near it, though the population does not show that. Try once more, later.
    let later = search.advanced(pattern, GENERATIONS_BEFORE_RETRY.into())?;
    search.try_from(&later, growth.law.period as u64)
}

struct EmitterSearch<'a> {
    /// One simulation for all runs, so that they share its results.
    simulation: Simulation,
    /// How far from the core a cell counts as near.
    reach: i64,
    settings: Settings,
    limits: &'a Limits,
}

impl EmitterSearch<'_> {
    fn advanced(&mut self, pattern: &Pattern, generations: BigUint) -> Result<Pattern> {
        self.simulation.load(pattern)?;
        self.simulation.advance(generations, self.limits)?;
        self.simulation.pattern()
    }

    /// Returns the bounding box of a pattern's core and its number of cells, or `None` if every part is periodic.
    fn core(&self, pattern: &Pattern) -> Result<Option<(Rect, usize)>> {
        let regions = take_apart(pattern, PERIODS_ALWAYS_TRIED, &self.settings, self.limits)?;
        let active = regions.iter().flat_map(|region| {
            let pieces = region.pieces.iter().filter(|piece| piece.periodic().is_none());
            pieces.map(|piece| (region.bounds_of(piece), piece.cells().len()))
        });
        Ok(active.reduce(|all, piece| (all.0.union(&piece.0), all.1 + piece.1)))
    }

    /// Tries the multiples of `stride` as the emitter's period, starting from `first`.
    fn try_from(&mut self, first: &Pattern, stride: u64) -> Result<Option<Emitter>> {
        // Between two reactions, every part of an emitter may be a ship or ash.
        let (mut first, mut core) = (first.clone(), self.core(first)?);
        for _ in 0..PHASES_TRIED {
            if core.is_none() {
                first = self.advanced(&first, stride.div_ceil(PHASES_TRIED).into())?;
                core = self.core(&first)?;
            }
        }
        let Some((place, cells)) = core else {
            return Ok(None);
        };
        let mut later = first.clone();
        for period in (1..=MAX_PERIODS_OF_POPULATION.max(SHORT_PERIOD / stride)).map(|times| times * stride) {
            later = self.advanced(&later, stride.into())?;
            if let Some((new_place, _)) = self.core(&later)?.filter(|core| core.1 == cells) {
                let displacement = [0, 1].map(|axis| &new_place.min[axis] - &place.min[axis]);
                if place.moved(&displacement) == new_place
                    && let Some(emitter) = self.confirmed(&first, &place, Emitter { period, displacement })?
                {
                    return Ok(Some(emitter));
                }
            }
        }
        Ok(None)
    }

    /// Checks a `guess` for the emitter whose core is at `place` in `first`. Returns it with its least period.
    fn confirmed(&mut self, first: &Pattern, place: &Rect, guess: Emitter) -> Result<Option<Emitter>> {
        let laps = (place.width().max(place.height()) + self.reach as u64) * SLOWEST_OUTPUT / guess.period + 1u8;
        let late = self.advanced(first, &laps * guess.period)?;
        let laps = BigInt::from(laps);
        let near = place.grown(self.reach).moved(&guess.displacement.each_ref().map(|distance| distance * &laps));
        let allowance = self.settings.allowance(self.limits);
        let surroundings = late.within(Some(&near), &allowance)?;
        let mut repeats = |Emitter { period, displacement }: &Emitter| -> Result<bool> {
            let next = self.advanced(&late, (*period).into())?.within(Some(&near.moved(displacement)), &allowance)?;
            Ok(surroundings.offset_of_repeat(&next)?.as_ref() == Some(displacement))
        };
        if !repeats(&guess)? {
            return Ok(None);
        }
        let mut emitter = guess;
        for prime in prime_factors(emitter.period) {
            let shorter = Emitter {
                period: emitter.period / prime,
                displacement: emitter.displacement.each_ref().map(|it| it / prime),
            };
            if emitter.displacement.iter().all(|it| (it % prime).is_zero()) && repeats(&shorter)? {
                emitter = shorter;
            }
        }
        Ok(Some(emitter))
    }
}
