//! The part of an editor's state that a front end owns: camera, cursor, selection, pen stroke and stamp.

use super::action::Action;
use super::camera::{Camera, Cell};
use crate::allowance::Allowance;
use crate::geometry::{Orientation, Rect};
use crate::pattern::Pattern;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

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
}

impl View {
    /// Creates a view with the cursor in the middle of the screen.
    pub fn new(camera: Camera) -> Self {
        Self { cursor: camera.centre(), camera, anchor: None, selected: None, stroke: Vec::new(), stamp: None }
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

    /// Turns the selection about its middle and moves it by some cells. Returns the action that does the same to the
    /// selected cells, or `None` if nothing is selected.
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

    /// Returns the stamp with the middle of its bounding box at the cursor, or `None` if it has no cells.
    pub fn placed_stamp(&self) -> Option<Pattern> {
        // The grid that the stamp may have been copied from would keep it from moving.
        let stamp = self.stamp.as_ref()?.without_grid();
        let bounds = stamp.occupied_box()?;
        let [x, y]: [BigInt; 2] = [0, 1].map(|axis| (&bounds.min[axis] + &bounds.max[axis]) >> 1u8);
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
