//! The part of an editor's state that a front end owns: camera, cursor, selection, pen stroke and stamp.

use super::action::Action;
use super::camera::{Camera, Cell};
use super::projection::Pixel;
use super::tools::stepped;
use crate::allowance::Allowance;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::time::Duration;

/// A camera, a cursor, a selection, a stroke and a stamp. None of them changes the pattern.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// What the screen shows.
    pub camera: Camera,
    /// The cell that is pointed at.
    pub cursor: Cell,
    /// The corner of the selection opposite the cursor, while a selection is being made.
    pub anchor: Option<Cell>,
    /// A selection that stays where it is when the cursor moves.
    pub selected: Option<Rect>,
    /// The cells that a pen has gone over, and that are not yet drawn.
    pub stroke: Vec<Cell>,
    /// The cells that are about to be placed at the cursor.
    pub stamp: Option<Pattern>,
    /// The rectangle that was last [followed](Self::follow). Clear it when following ends.
    pub followed: Option<Rect>,
}

impl View {
    /// Creates a view with the cursor in the middle of the screen.
    pub fn new(camera: Camera) -> Self {
        Self {
            cursor: camera.centre(),
            camera,
            anchor: None,
            selected: None,
            stroke: Vec::new(),
            stamp: None,
            followed: None,
        }
    }

    /// Moves the cursor by a number of dots. If it would leave the screen, the camera goes along.
    pub fn move_cursor(&mut self, right: i64, down: i64) {
        let moved = self.camera.moved(&self.cursor, right, down);
        if self.camera.shows(&self.camera.whole_dots(&moved, &moved)) {
            self.cursor = moved;
        } else {
            self.pan(right, down);
        }
    }

    /// Moves the camera and the cursor by a number of dots.
    pub fn pan(&mut self, right: i64, down: i64) {
        self.cursor = self.camera.moved(&self.cursor, right, down);
        self.camera.look_at(self.camera.moved(&self.camera.centre(), right, down));
    }

    /// Changes the magnification by some steps, and centres on the cursor.
    pub fn zoom(&mut self, steps: i32) {
        self.camera.magnify(steps);
        self.camera.look_at(self.cursor.clone());
    }

    /// Shows all of a rectangle as large as it can, with the cursor in its middle.
    pub fn fit(&mut self, rect: &Rect) {
        self.camera.fit(rect);
        self.cursor = self.camera.centre();
    }

    /// Returns the rectangle from the anchor to the cursor, inclusive and widened to whole dots. Without an anchor,
    /// returns `selected`.
    pub fn selection(&self) -> Option<Rect> {
        self.anchor
            .as_ref()
            .map(|anchor| self.camera.whole_dots(anchor, &self.cursor))
            .or_else(|| self.selected.clone())
    }

    /// Returns the area for a random fill: the selection, or else the pattern's grid, or else the screen.
    pub fn area_to_fill(&self, pattern: &Pattern) -> Option<Rect> {
        self.selection().or_else(|| pattern.grid()?.rect()).or_else(|| self.camera.visible())
    }

    /// Returns the action that turns the selected cells about their middle and moves them by some cells, or `None` if
    /// nothing is selected. The selection goes where it expects them; [`adjust_view`](super::Editor::adjust_view) has the last word.
    pub fn move_selection(&mut self, orientation: Orientation, by: Cell) -> Option<Action> {
        let area = self.selection()?;
        let orientation = self.on_screen(orientation);
        let turned = area.turned(orientation);
        // Rounding towards zero brings the selection back to its place after four turns.
        let shift = |axis: usize| (BigInt::from(area.side(axis)) - BigInt::from(turned.side(axis))) / 2;
        let to: Cell = (area.x_min() + shift(0) + by.0, area.y_min() + shift(1) + by.1);
        self.anchor = None;
        self.selected = Rect::new(to.0.clone(), to.1.clone(), turned.width(), turned.height());
        Some(Action::Move { area, orientation, to })
    }

    /// Makes a corner of the selection follow the cursor again, if one is within `reach` pixels of a pixel. Returns whether one is.
    pub fn grab_corner(&mut self, pixel: Pixel, reach: f64) -> bool {
        let corner = self.corner_near(pixel, reach);
        self.anchor =
            self.selected.as_ref().zip(corner).map(|(area, corner)| area.corners()[(corner + 2) % 4].clone().into());
        corner.is_some()
    }

    /// Returns which corner of the selection is within `reach` pixels of a pixel, clockwise from the top left.
    pub fn corner_near(&self, [x, y]: Pixel, reach: f64) -> Option<usize> {
        let corners = self.camera.outline(self.selected.as_ref()?);
        corners.iter().position(|corner| (corner[0] - x).hypot(corner[1] - y) <= reach)
    }

    /// Shrinks the selection to the box of the cells in it. Fails if there are none.
    pub fn shrink_selection(&mut self, cells: &Pattern) -> Result<()> {
        let bounds = cells.occupied_box().ok_or_else(|| Error::Invalid("the selection has no cells".into()))?;
        (self.anchor, self.selected) = (None, Some(bounds));
        Ok(())
    }

    /// Makes the stroke one straight line, from its first cell to the cursor.
    pub fn straighten_stroke(&mut self) {
        self.stroke.truncate(1);
        self.extend_stroke();
    }

    /// Extends the stroke in a straight line to the cursor.
    pub fn extend_stroke(&mut self) {
        let Some((x, y)) = self.stroke.last().cloned() else {
            return self.stroke.push(self.cursor.clone());
        };
        // A pen that has gone further than any screen is wide was lifted.
        let Some((right, down)) = (&self.cursor.0 - &x).to_i16().zip((&self.cursor.1 - &y).to_i16()) else {
            return self.stroke.push(self.cursor.clone());
        };
        let steps = right.unsigned_abs().max(down.unsigned_abs());
        let part = |distance: i16, step: u16| (f64::from(distance) * f64::from(step) / f64::from(steps)).round() as i32;
        self.stroke.extend((1..=steps).map(|step| (&x + part(right, step), &y + part(down, step))));
    }

    /// Returns the state that the stroke draws in: the pen's, or 0 if it starts on a cell that has that state already.
    pub fn state_to_draw(&self, pattern: &Pattern, pen: u8) -> u8 {
        let (x, y) = self.stroke.first().unwrap_or(&self.cursor).clone();
        if pattern.state(x, y) == pen { 0 } else { pen }
    }

    /// Ends the stroke, and returns the action that draws it in `state`. A stroke of a single cell toggles that cell.
    pub fn end_stroke(&mut self, state: u8) -> Action {
        match <[Cell; 1]>::try_from(std::mem::take(&mut self.stroke)) {
            Ok([(x, y)]) if state > 0 => Action::Draw(x, y, state),
            Ok(cell) => Action::Paint(cell.into(), state),
            Err(cells) => Action::Paint(cells, state),
        }
    }

    /// Rotates or reflects the stamp. One that is too large for that stays as it is.
    pub fn turn_stamp(&mut self, orientation: Orientation) {
        let (orientation, allowance) = (self.on_screen(orientation), Allowance::default());
        let turn = |stamp: Pattern| {
            // The stamp has no place yet, so on triangles it can go to whichever cell keeps their kind.
            let mut corner = stamp.corner();
            let nudge = u8::from(stamp.placing_changes_triangles(orientation, &corner)?);
            corner[0] += nudge;
            stamp.placed(orientation, &corner, &allowance)
        };
        if let Some(Ok(turned)) = self.stamp.as_ref().map(Pattern::without_grid).map(turn) {
            self.stamp = Some(turned);
        }
    }

    /// Runs the stamp under `rule` for some generations, or [rewinds](Pattern::rewound) it if they are negative. That is
    /// how the phase of a ship is set.
    pub fn step_stamp(&mut self, rule: &Rule, generations: i64) -> Result<()> {
        /// The longest that a step may hold up the screen.
        const TIMEOUT: Duration = Duration::from_secs(2);
        let Some(stamp) = &self.stamp else { return Ok(()) };
        let cells = stamp.without_grid().with_rule(rule.clone());
        let cells = stepped(&cells, generations, &Settings::default(), &Limits::default().with_timeout(TIMEOUT))?;
        if cells.is_empty() {
            return Err(Error::Invalid("the stamp would have no cells left".into()));
        }
        self.stamp = Some(cells);
        Ok(())
    }

    /// Returns the stamp with the middle of its bounding box at the cursor, or `None` if it has no cells.
    pub fn placed_stamp(&self) -> Option<Pattern> {
        // The grid that the stamp may have been copied from would keep it from moving.
        let stamp = self.stamp.as_ref()?.without_grid();
        let [x, y] = stamp.occupied_box()?.middle();
        let by = [&self.cursor.0 - x, &self.cursor.1 - y];
        let nudge = u8::from(stamp.changes_triangles(&by));
        let [dx, dy] = by;
        stamp.shifted(dx + nudge, dy).ok()
    }

    /// Returns the symmetry that the user means by a quarter turn or a flip, which differs on hexagons.
    fn on_screen(&self, orientation: Orientation) -> Orientation {
        if self.camera.has_hexagons() { orientation.on_hexagons() } else { orientation }
    }
}
