//! Advancing patterns in one call: one of them, or many on all cores.

use super::parallel::map_on_all_cores;
use super::settings::Settings;
use super::short::head_start;
use super::simulation::Simulation;
use crate::error::{Result, Stop, early_stop};
use crate::limits::{Limits, check_generation};
use crate::pattern::Pattern;

use num_bigint::BigUint;
use num_traits::Zero;

/// The result of advancing a pattern, which may have stopped early.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advanced {
    /// The pattern at the last generation that was completed.
    pub pattern: Pattern,
    /// The reason for stopping before the requested generation, or `None` if it was reached.
    pub stop: Option<Stop>,
}

impl Pattern {
    /// The pattern some generations later, with default settings and no limits.
    ///
    /// ```
    /// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
    /// assert!(glider.advanced(4u32)?.same_cells(&glider.shifted(1, 1)?));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn advanced(&self, generations: impl Into<BigUint>) -> Result<Self> {
        self.advanced_within(&generations.into(), &Settings::default(), &Limits::default())
    }

    /// Advances the pattern by some generations, with the given settings and limits. An early stop is not an error: it
    /// is reported in [`Advanced::stop`].
    ///
    /// On the backend [`Auto`](super::Backend::Auto), a short run of a small pattern starts no [`Simulation`] and takes
    /// microseconds. Each thread keeps a few megabytes of caches for such runs.
    pub fn advanced_with(
        &self,
        generations: impl Into<BigUint>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Advanced> {
        self.advance(&generations.into(), settings, limits, early_stop)
    }

    /// Returns the pattern some generations later. An early stop is an error, which saves copying the pattern reached.
    pub(crate) fn advanced_within(&self, generations: &BigUint, settings: &Settings, limits: &Limits) -> Result<Self> {
        Ok(self.advance(generations, settings, limits, |outcome| outcome.map(|()| None))?.pattern)
    }

    /// Advances the pattern, first as a short run and then with a [`Simulation`]. `classify_stop` decides whether an
    /// early stop is an error or part of the result.
    fn advance(
        &self,
        generations: &BigUint,
        settings: &Settings,
        limits: &Limits,
        classify_stop: fn(Result<()>) -> Result<Option<Stop>>,
    ) -> Result<Advanced> {
        if generations.is_zero() {
            return Ok(Advanced { pattern: self.clone(), stop: None });
        } else if let Err(stop) = limits.check() {
            return Ok(Advanced { pattern: self.clone(), stop: classify_stop(Err(stop.into()))? });
        }
        let (start, left) = match head_start(self, generations, settings)? {
            Some((pattern, 0)) => {
                check_generation(pattern.generation())?;
                return Ok(Advanced { pattern, stop: None });
            }
            Some((pattern, left)) => (pattern, left.into()),
            None => (self.clone(), generations.clone()),
        };
        let mut simulation = Simulation::new(&start, settings)?;
        let stop = classify_stop(simulation.advance(left, limits))?;
        Ok(Advanced { pattern: simulation.pattern()?, stop })
    }
}

/// Advances each pattern, several at once, and returns them in their order. The threads and the memory of the
/// settings are for all of them together. After an early stop, those that were not begun come back as they are,
/// but an iterator of unknown length is not read further. The results count as memory.
/// Progress counts the patterns.
///
/// ```
/// use life::{Limits, Pattern, Settings, advance_all};
///
/// let rows = (1..=4).map(|length| Pattern::from_cells((0..length).map(|x| (x, 0))).unwrap());
/// let later = advance_all(rows, 100u8, &Settings::default(), &Limits::default())?;
/// let populations: Vec<String> = later.iter().map(|row| row.pattern.population().to_string()).collect();
/// assert_eq!(populations, ["0", "0", "3", "6"]);
/// # Ok::<(), life::Error>(())
/// ```
pub fn advance_all(
    patterns: impl IntoIterator<Item = Pattern, IntoIter: Send>,
    generations: impl Into<BigUint>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Advanced>> {
    let generations = generations.into();
    let advance = |number: usize, pattern: Pattern, settings: &Settings, limits: &Limits, is_full: bool| match is_full {
        true => Ok(Advanced { pattern, stop: Some(Stop::Memory) }),
        false => pattern
            .advance(&generations, settings, limits, early_stop)
            .map_err(|error| error.about(format_args!("the pattern at index {number}"))),
    };
    map_on_all_cores(patterns.into_iter(), || advance, |result| result.pattern.bytes(), settings, limits)
}
