//! A run's population and size over time.

use crate::count::log10;
use crate::geometry::Rect;
use num_bigint::BigUint;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

/// The measurements of one generation. All four fields are decimal logarithms, so that 10^1000 fits. A value of zero is
/// stored as minus infinity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub generation: f64,
    pub population: f64,
    pub width: f64,
    pub height: f64,
}

/// The most samples that a series holds: many times the pixels of a plot's width, in half a megabyte.
const MAX_SAMPLES: usize = 1 << 14;

/// Samples of a run, for its growth exponent and for plots. Of very many, it keeps the first, the last and a fair share
/// of the others.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub(crate) samples: Vec<Sample>,
    /// How often the share of the samples that are kept has been halved.
    halvings: u32,
}

impl Sample {
    /// Returns whether the sample is still kept after so many `halvings`. A hash decides, since every second sample of
    /// an oscillating population could make it look constant.
    fn survives(&self, halvings: u32) -> bool {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.generation.to_bits()).trailing_zeros() >= halvings
    }
}

impl Series {
    /// Adds the next sample.
    pub fn push(&mut self, generation: &BigUint, population: &BigUint, bounding_box: Option<&Rect>) {
        let [width, height] =
            [0, 1].map(|axis| bounding_box.map_or(f64::NEG_INFINITY, |bounds| log10(&bounds.side(axis))));
        if self.samples.len() >= MAX_SAMPLES {
            self.halvings += 1;
            let later = self.samples.split_off(1);
            self.samples.extend(later.into_iter().filter(|sample| sample.survives(self.halvings)));
        } else if self.samples.len() > 1 {
            self.samples.pop_if(|latest| !latest.survives(self.halvings));
        }
        self.samples.push(Sample { generation: log10(generation), population: log10(population), width, height });
    }

    /// Estimates k in population ~ generation^k at the end of the run, as the least-squares log-log slope of the *late*
    /// samples.
    ///
    /// Only samples with a positive generation and population are used. Such a sample is late if it is in the later
    /// half of them, and is either within a factor of ten of the last generation or among the last four. Returns `None`
    /// if fewer than three samples are late, or if the pattern has died.
    pub fn growth_exponent(&self) -> Option<f64> {
        slope(&self.late_samples()?)
    }

    /// Splits the late samples into thirds, and returns the least and the greatest of their slopes if these are more
    /// than 0.1 apart. That means that the growth has not settled on one exponent.
    pub fn growth_range(&self) -> Option<RangeInclusive<f64>> {
        const PARTS: usize = 3;
        /// Slopes closer than this describe the same kind of growth to a reader.
        const AGREEMENT: f64 = 0.1;
        let late = self.late_samples()?;
        let border = |part: usize| part * (late.len() - 1) / PARTS;
        let slopes = || (0..PARTS).filter_map(|part| slope(&late[border(part)..=border(part + 1)]));
        let (least, most) = (slopes().reduce(f64::min)?, slopes().reduce(f64::max)?);
        (most - least > AGREEMENT).then_some(least..=most)
    }

    /// Returns the late samples, as [`growth_exponent`](Self::growth_exponent) defines them.
    fn late_samples(&self) -> Option<Vec<Sample>> {
        /// Four samples give three intervals, whose slopes `growth_range` can compare.
        const LEAST_WANTED: usize = 4;
        let is_usable = |sample: &Sample| sample.generation.is_finite() && sample.population.is_finite();
        self.samples.last().filter(|last| is_usable(last))?;
        let usable: Vec<Sample> = self.samples.iter().copied().filter(is_usable).collect();
        let tenth_of_end = usable.last()?.generation - 1.0;
        let first_of_tenfold = usable.partition_point(|sample| sample.generation < tenth_of_end);
        let first = first_of_tenfold.min(usable.len().saturating_sub(LEAST_WANTED)).max(usable.len() / 2);
        (usable.len() - first >= 3).then(|| usable[first..].into())
    }

    /// Removes the samples at or after `generation`.
    pub(crate) fn keep_before(&mut self, generation: &BigUint) {
        let end = log10(generation);
        self.samples.retain(|sample| sample.generation < end);
    }
}

/// Returns the least-squares slope of log population against log generation, or `None` if the generations are too close
/// to tell apart.
fn slope(samples: &[Sample]) -> Option<f64> {
    let mean = |value: fn(&Sample) -> f64| samples.iter().map(value).sum::<f64>() / samples.len() as f64;
    let (x, y) = (mean(|sample| sample.generation), mean(|sample| sample.population));
    let covariance: f64 = samples.iter().map(|sample| (sample.generation - x) * (sample.population - y)).sum();
    let variance: f64 = samples.iter().map(|sample| (sample.generation - x).powi(2)).sum();
    (variance > 1e-20).then(|| covariance / variance)
}
