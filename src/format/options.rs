//! What a caller can change about a pattern as it is read.

use crate::allowance::Allowance;
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::rule::{Edges, Grid, Rule, RuleString};

/// How to read a pattern. The default takes everything from the file.
///
/// A pattern that these options put on a grid is centred on it. One whose file has a grid of its
/// own stays where the file puts it.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) rule: Option<Rule>,
    /// What replaces the file's grid, which may be the unbounded plane.
    pub(super) grid: Option<Option<Grid>>,
    pub(super) edges: Option<Edges>,
    pub(super) grid_size: Option<[u64; 2]>,
    pub(super) window: Option<Rect>,
    memory: Option<u64>,
    threads: Option<usize>,
    limits: Limits,
    #[cfg(feature = "pictures")]
    pub(super) picture: Conversion,
}

/// How a picture becomes cells.
#[cfg(feature = "pictures")]
#[derive(Clone, Debug, Default)]
pub(super) struct Conversion {
    pub threshold: Option<f64>,
    pub dither: bool,
    pub size: Option<[u32; 2]>,
}

impl ReadOptions {
    /// Replaces the file's rule, which then need not be a supported one. The file's grid stays.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Replaces the file's rule, and its grid too if the string has a suffix.
    #[must_use]
    pub fn with_rule_string(self, string: &RuleString) -> Self {
        let grid = if string.has_suffix { Some(string.grid) } else { self.grid };
        Self { rule: Some(string.rule.clone()), grid, ..self }
    }

    /// Replaces the file's grid.
    #[must_use]
    pub fn with_grid(self, grid: Grid) -> Self {
        Self { grid: Some(Some(grid)), ..self }
    }

    /// Sets the grid's edges. Without a grid so far, it gets the size of the pattern's rectangle.
    #[must_use]
    pub fn with_edges(self, edges: Edges) -> Self {
        Self { edges: Some(edges), ..self }
    }

    /// Sets the grid's size. Without a grid so far, it is a torus.
    #[must_use]
    pub fn with_grid_size(self, width: u64, height: u64) -> Self {
        Self { grid_size: Some([width, height]), ..self }
    }

    /// Refuses input that takes more than `bytes` to read. The default is
    /// [`default_memory`](crate::default_memory).
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps only the cells inside `window`, once they are in their places.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Gives up on long reading at a deadline or a cancel flag. A small pattern is read all the same.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes large random fills and pictures on so many threads. The default is the number of cores available.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance::new(self.memory, &self.limits, self.threads)
    }

    pub(super) fn names_a_grid(&self) -> bool {
        self.grid.flatten().is_some() || self.edges.is_some() || self.grid_size.is_some()
    }
}

#[cfg(feature = "pictures")]
impl ReadOptions {
    /// Makes the pixels of a picture alive that are darker than `brightness`, from 0 to 1. The
    /// default is 0.5.
    #[must_use]
    pub fn with_threshold(mut self, brightness: f64) -> Self {
        self.picture.threshold = Some(brightness);
        self
    }

    /// Turns the greys of a picture into densities, in place of a threshold.
    #[must_use]
    pub fn with_dithering(mut self) -> Self {
        self.picture.dither = true;
        self
    }

    /// Scales a picture to fit this many cells, keeping its proportions.
    #[must_use]
    pub fn with_picture_size(mut self, width: u32, height: u32) -> Self {
        self.picture.size = Some([width, height]);
        self
    }
}
