//! A run's population and size over time.

use crate::count::log10;
use crate::geometry::Rect;
use num_bigint::BigUint;

/// One report. All four are decimal logarithms, so that 10^1000 fits; zero is minus infinity.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "pictures"), allow(dead_code, reason = "only plots read the size"))]
pub(crate) struct Sample {
    pub generation: f64,
    pub population: f64,
    pub width: f64,
    pub height: f64,
}

/// Samples of a run, for its growth exponent and for plots.
#[derive(Clone, Debug, Default)]
pub struct Series {
    pub(crate) samples: Vec<Sample>,
}

impl Series {
    /// Adds the next sample.
    pub fn push(&mut self, generation: &BigUint, population: &BigUint, bounding_box: Option<&Rect>) {
        let [width, height] =
            [0, 1].map(|axis| bounding_box.map_or(f64::NEG_INFINITY, |bounds| log10(&bounds.side(axis))));
        self.samples.push(Sample { generation: log10(generation), population: log10(population), width, height });
    }

    /// An estimate of k in population ~ generation^k: the least-squares slope of the logarithms,
    /// over the later half of the samples in which both are positive. It needs three in that half.
    pub fn growth_exponent(&self) -> Option<f64> {
        let usable: Vec<&Sample> = self
            .samples
            .iter()
            .filter(|sample| sample.generation.is_finite() && sample.population.is_finite())
            .collect();
        let later = &usable[usable.len() / 2..];
        let mean =
            |value: fn(&Sample) -> f64| later.iter().map(|sample| value(sample)).sum::<f64>() / later.len() as f64;
        let (x, y) = (mean(|sample| sample.generation), mean(|sample| sample.population));
        let covariance: f64 = later.iter().map(|sample| (sample.generation - x) * (sample.population - y)).sum();
        let variance: f64 = later.iter().map(|sample| (sample.generation - x).powi(2)).sum();
        (later.len() >= 3 && variance > 1e-20).then(|| covariance / variance)
    }
}
