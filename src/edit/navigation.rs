//! Keeping the pattern in sight: following it, finding it again, and showing it as its script asks.

use super::camera::{Camera, Cell};
use super::projection::Pixel;
use super::script::Script;
use super::state::State;
use super::view::View;
use crate::error::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::render::Raster;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The base-2 logarithm of the dots that a search for a cell looks at in each direction, and of its steps in scale.
const REACH_BITS: u32 = 4;

impl View {
    /// Keeps a pattern's bounding box in the middle from step to step. The magnification stays as the user chose it, unless
    /// the box was all in sight and has outgrown the screen.
    pub fn follow(&mut self, bounds: &Rect) {
        let fits = |rect: &Rect| {
            let mut camera = self.camera.clone();
            camera.stay_with(rect);
            camera.shows_within(rect, [0; 2])
        };
        if !fits(bounds) && self.followed.as_ref().is_some_and(fits) {
            self.camera.fit(bounds);
        }
        self.camera.stay_with(bounds);
        self.followed = Some(bounds.clone());
    }

    /// Fits the pattern if the view has lost it: if none of it is on the screen, or if it is a speck there.
    pub fn recover(&mut self, state: &State) -> Result<()> {
        let Some(extent) = state.extent() else { return Ok(()) };
        let mut fitted = self.clone();
        fitted.fit(&extent);
        let is_speck = self.camera.magnification() < fitted.camera.magnification().min(0);
        if is_speck || self.camera.raster(state.pattern())?.is_blank() {
            *self = fitted;
        }
        Ok(())
    }

    /// Moves and zooms a view that has just been fitted, as a script asks.
    pub fn obey(&mut self, script: &Script) {
        self.camera.shift(script.offset);
        script.zoom.into_iter().for_each(|width| self.camera.set_cell_width(width));
        self.cursor = self.camera.centre();
    }

    /// Moves the camera as a script's `TRACK` asks, for an editor that has gone from one state to another.
    pub fn track(&mut self, before: &State, now: &State) {
        if let Some(speed) = now.script.track.filter(|_| before.revision == now.revision) {
            self.camera.track(speed, [before, now].map(|state| state.pattern().generation()));
        }
    }

    /// Puts the cursor on a cell, and that in the middle of the screen.
    pub fn go_to(&mut self, cell: Cell) {
        self.cursor = cell.clone();
        self.camera.look_at(cell);
    }

    pub(super) fn bring_cursor_into_sight(&mut self) {
        if self.camera.dot_of(&self.cursor).is_none() {
            self.cursor = self.camera.centre();
        }
    }
}

impl Camera {
    /// Moves the camera at a speed in cells a generation, from the first generation to the second.
    pub fn track(&mut self, speed: [f64; 2], [from, to]: [&BigUint; 2]) {
        let generations = (BigInt::from(to.clone()) - BigInt::from(from.clone())).to_f64().unwrap_or_default();
        self.shift(speed.map(|speed| speed * generations));
    }

    /// Returns a cell of the pattern that is about the nearest to the middle of the screen, or `None` if the pattern is empty.
    pub fn cell_nearest_to_middle(&self, pattern: &Pattern) -> Result<Option<Cell>> {
        self.nearest_cell(pattern, &self.centre())
    }

    /// Returns about the nearest cell of the pattern to a pixel, if one is within `reach` pixels. Zooming in on that cell, and
    /// not on the pixel, ends on the pattern.
    pub fn cell_near(&self, pattern: &Pattern, [x, y]: Pixel, reach: f64) -> Result<Option<Cell>> {
        let is_near = |cell: &Cell| {
            let [left, top] = self.outline(&self.whole_dots(cell, cell))[0];
            (left - x).hypot(top - y) <= reach
        };
        Ok(self.nearest_cell(pattern, &self.cell_under([x, y]))?.filter(is_near))
    }

    /// Looks ever further out from a cell until a dot has cells, and then into that dot until it is one cell.
    fn nearest_cell(&self, pattern: &Pattern, (x, y): &Cell) -> Result<Option<Cell>> {
        if pattern.is_empty() {
            return Ok(None);
        }
        let (mut zoom, reach) = (self.zoom(), 1u32 << REACH_BITS);
        let mut dot = loop {
            let (column, row) = Raster::dot_of(x, y, zoom);
            match middlemost_dot(pattern, (column - reach, row - reach), zoom, 2 * reach + 1)? {
                Some(dot) => break dot,
                None => zoom += REACH_BITS,
            }
        };
        while zoom > 0 {
            let steps = zoom.min(REACH_BITS);
            zoom -= steps;
            let corner = (dot.0 << steps, dot.1 << steps);
            dot =
                middlemost_dot(pattern, corner, zoom, 1 << steps)?.expect("a dot that has cells has a part that does");
        }
        Ok(Some(Raster::first_cell_of(dot, 0).into()))
    }
}

/// Returns the dot with cells that is nearest to the middle of a square of dots.
fn middlemost_dot(
    pattern: &Pattern,
    corner: (BigInt, BigInt),
    zoom: u32,
    side: u32,
) -> Result<Option<(BigInt, BigInt)>> {
    let raster = Raster::new(pattern, &corner, zoom, side, side)?;
    let dots =
        (0..side * side).map(|at| (at % side, at / side)).filter(|&(column, row)| raster.density(column, row) > 0.0);
    let nearest = dots.min_by_key(|&(column, row)| column.abs_diff(side / 2).pow(2) + row.abs_diff(side / 2).pow(2));
    Ok(nearest.map(|(column, row)| (corner.0 + column, corner.1 + row)))
}
