//! Computing the palette index of each dot of a picture. The tree is read in bands of rows, so the memory is little
//! more than a byte for each dot.

use super::raster::{Raster, prominence, shows_states};
use super::theme::Paint;
use crate::allowance::Allowance;
use crate::count::ratio;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::prominence::Ranking;
use crate::rule::Rule;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::ops::Range;

/// The most dots in a band: enough for a whole picture of the default size, and some tens of milliseconds of work.
const MAX_DOTS_PER_BAND: u64 = 1 << 22;
/// The bytes of allowed memory needed for each dot of a band. A dot takes up to 8 bytes, so a band takes up to an
/// eighth of the memory.
const MEMORY_PER_DOT_OF_BAND: u64 = 64;

/// Fails if a picture of `bytes`, plus the working memory for a band, exceeds the allowance.
pub(super) fn check_memory(bytes: u64, allowance: &Allowance) -> Result<()> {
    allowance.check_memory(bytes + bytes / 7).map_err(|_| Error::beyond_memory("the picture", allowance.memory()))
}

/// Allocates an empty buffer with capacity for a byte for each dot, if the allowance permits.
fn allocate_dots([columns, rows]: [u32; 2], allowance: &Allowance) -> Result<Vec<u8>> {
    let count = columns as usize * rows as usize;
    check_memory(count as u64, allowance)?;
    Ok(Vec::with_capacity(count))
}

/// Splits the rows into bands. Before each band but the first, checks for cancellation and the deadline.
fn bands([columns, rows]: [u32; 2], allowance: &Allowance) -> impl Iterator<Item = Result<Range<u32>>> {
    let dots = (allowance.memory() / MEMORY_PER_DOT_OF_BAND).min(MAX_DOTS_PER_BAND);
    let height = (dots as u32 / columns).max(1);
    (0..rows).step_by(height as usize).map(move |top| {
        if top > 0 {
            allowance.limits().check()?;
        }
        Ok(top..rows.min(top + height))
    })
}

fn raster(pattern: &Pattern, corner: &(BigInt, BigInt), zoom: u32, columns: u32, band: &Range<u32>) -> Result<Raster> {
    Raster::new(pattern, &(corner.0.clone(), &corner.1 + band.start), zoom, columns, band.len() as u32)
}

/// Returns a palette index for each cell of `window`, by how many consecutive generations it has been alive.
/// `before` holds the earlier generations, oldest first.
pub(super) fn by_age(
    pattern: &Pattern,
    before: &[Pattern],
    window: &Rect,
    size: [u32; 2],
    allowance: &Allowance,
) -> Result<Vec<u8>> {
    let corner = Raster::dot_of(window.x_min(), window.y_min(), 0);
    let paint = |streak: usize| match streak {
        0 => Paint::Background,
        _ => Paint::Age(Paint::step((streak as f64).log((before.len() + 1) as f64))),
    };
    let paints_by_streak: Vec<u8> = (0..=before.len() + 1).map(|streak| paint(streak).index()).collect();
    let mut paints = allocate_dots(size, allowance)?;
    for band in bands(size, allowance) {
        let band = band?;
        let mut streaks = vec![0u32; size[0] as usize * band.len()];
        for (number, state) in before.iter().chain([pattern]).enumerate() {
            if number > 0 {
                allowance.limits().check()?;
            }
            for (streak, &density) in streaks.iter_mut().zip(raster(state, &corner, 0, size[0], &band)?.densities()) {
                *streak = if density > 0.0 { *streak + 1 } else { 0 };
            }
        }
        paints.extend(streaks.into_iter().map(|streak| paints_by_streak[streak as usize]));
    }
    Ok(paints)
}

/// Returns a palette index for each cell of `window`, looked up in `paints` by the cell's state.
pub(super) fn by_state(
    pattern: &Pattern,
    paints: &[u8],
    window: &Rect,
    size: [u32; 2],
    allowance: &Allowance,
) -> Result<Vec<u8>> {
    let mut dots = allocate_dots(size, allowance)?;
    for band in bands(size, allowance) {
        let (band, first) = (band?, dots.len());
        let part = Rect::new(window.x_min().clone(), window.y_min() + band.start, size[0], band.len());
        dots.resize(first + size[0] as usize * band.len(), 0);
        pattern.fill_with_states(&part.expect("a band has dots"), &mut dots[first..], allowance)?;
    }
    match *paints {
        // A choice between two is vectorised, and a lookup is not.
        [dead, alive] => dots.iter_mut().for_each(|dot| *dot = if *dot == 0 { dead } else { alive }),
        _ => dots.iter_mut().for_each(|dot| *dot = paints[usize::from(*dot)]),
    }
    Ok(dots)
}

/// Shades each pixel of a scaled picture by its density, and returns their palette indices.
pub(super) fn by_density(pattern: &Pattern, downsampler: &Downsampler, allowance: &Allowance) -> Result<Vec<u8>> {
    let mut paints = allocate_dots(downsampler.size(), allowance)?;
    let mut densest = 0.0f64;
    downsampler.for_each_density(pattern, allowance, |density| densest = densest.max(density))?;
    let paint = |density: f64| {
        if density > 0.0 { Paint::Shade(Paint::step((density / densest).sqrt())) } else { Paint::Background }
    };
    downsampler.for_each_density(pattern, allowance, |density| paints.push(paint(density).index()))?;
    Ok(paints)
}

/// Returns a palette index for each pixel of a scaled picture, looked up in `paints` by the most prominent state in it.
pub(super) fn by_leading_state(
    pattern: &Pattern,
    paints: &[u8],
    downsampler: &Downsampler,
    allowance: &Allowance,
) -> Result<Vec<u8>> {
    let mut pixels = allocate_dots(downsampler.size(), allowance)?;
    let ranking = prominence(pattern).map_or_else(Ranking::default, |prominence| prominence.ranking);
    let add = |leader: &mut u8, raster: &Raster, dot: usize| *leader = ranking.leader(*leader, raster.states()[dot]);
    downsampler.for_each_pixel(pattern, allowance, add, |state| pixels.push(paints[usize::from(state)]))?;
    Ok(pixels)
}

/// A mapping from a window to pixels that hold several cells each. The tree gives dots whose width is a power of two,
/// one or two to a pixel each way, and each dot counts towards the pixel that it starts in.
pub(super) struct Downsampler {
    first_dot: (BigInt, BigInt),
    zoom: u32,
    dots: [u32; 2],
    pixels_per_dot: f64,
}

impl Downsampler {
    /// Scales `window` down to fit `room` pixels.
    pub fn fitting(window: &Rect, room: [u32; 2]) -> Self {
        let cells_per_pixel = [0, 1].map(|axis| window.side(axis) / room[axis]).into_iter().max().unwrap_or_default();
        let zoom = cells_per_pixel.bits().saturating_sub(1) as u32;
        let first_dot = Raster::dot_of(window.x_min(), window.y_min(), zoom);
        let last_dot = Raster::dot_of(window.x_max(), window.y_max(), zoom);
        let dots =
            [&last_dot.0 - &first_dot.0, &last_dot.1 - &first_dot.1].map(|span| span.to_u32().unwrap_or_default() + 1);
        let pixels_per_dot =
            [0, 1].map(|axis| ratio(&room[axis].into(), &BigUint::from(dots[axis]))).into_iter().fold(1.0, f64::min);
        Self { first_dot, zoom, dots, pixels_per_dot }
    }

    fn pixel_of(&self, dot: u32) -> u32 {
        (f64::from(dot) * self.pixels_per_dot) as u32
    }

    pub fn shows_states(&self, rule: &Rule) -> bool {
        shows_states(rule, self.zoom)
    }

    pub fn size(&self) -> [u32; 2] {
        self.dots.map(|side| self.pixel_of(side - 1) + 1)
    }

    /// Calls `visit` with the mean density of each pixel, in reading order.
    fn for_each_density(&self, pattern: &Pattern, allowance: &Allowance, mut visit: impl FnMut(f64)) -> Result<()> {
        let add = |(sum, count): &mut (f64, f64), raster: &Raster, dot: usize| {
            *sum += f64::from(raster.densities()[dot]);
            *count += 1.0;
        };
        self.for_each_pixel(pattern, allowance, add, |(sum, count)| visit(sum / count))
    }

    /// Sums up the dots of each pixel with `add`, which gets a dot's index in its raster. Calls `visit` with the sums in
    /// reading order.
    fn for_each_pixel<T: Clone + Default>(
        &self,
        pattern: &Pattern,
        allowance: &Allowance,
        add: impl Fn(&mut T, &Raster, usize),
        mut visit: impl FnMut(T),
    ) -> Result<()> {
        let [columns, rows] = self.dots;
        let mut sums = vec![T::default(); self.size()[0] as usize];
        for band in bands(self.dots, allowance) {
            let band = band?;
            let raster = raster(pattern, &self.first_dot, self.zoom, columns, &band)?;
            for (row, first) in band.zip((0..).step_by(columns as usize)) {
                (0..columns).for_each(|column| {
                    add(&mut sums[self.pixel_of(column) as usize], &raster, first + column as usize)
                });
                if row + 1 == rows || self.pixel_of(row + 1) != self.pixel_of(row) {
                    sums.iter_mut().map(std::mem::take).for_each(&mut visit);
                }
            }
        }
        Ok(())
    }
}
