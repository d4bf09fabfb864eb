//! Where the user is looking and pointing, and what they hold.

use super::camera::{Camera, Cell};
use crate::geometry::{Orientation, Rect};
use crate::pattern::Pattern;
use num_bigint::BigInt;

/// A camera, a cursor, a selection and a stamp. None of them changes the pattern.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// What the screen shows.
    pub camera: Camera,
    /// The cell that is pointed at.
    pub cursor: Cell,
    /// While there is a selection, its corner opposite the cursor.
    pub anchor: Option<Cell>,
    /// The cells that are about to be placed at the cursor.
    pub stamp: Option<Pattern>,
}

impl View {
    /// With the cursor in the middle of the screen.
    pub fn new(camera: Camera) -> Self {
        Self { cursor: camera.centre().clone(), camera, anchor: None, stamp: None }
    }

    /// Moves the cursor by a number of dots. If it would leave the screen, the camera goes along.
    pub fn move_cursor(&mut self, right: i64, down: i64) {
        let moved = self.camera.moved(&self.cursor, right, down);
        if self.camera.dot_of(&moved).is_some() {
            self.cursor = moved;
        } else {
            self.pan(right, down);
        }
    }

    /// Moves the camera and the cursor by a number of dots.
    pub fn pan(&mut self, right: i64, down: i64) {
        self.cursor = self.camera.moved(&self.cursor, right, down);
        self.camera.look_at(self.camera.moved(self.camera.centre(), right, down));
    }

    /// Changes the magnification by some steps, and centres on the cursor.
    pub fn zoom(&mut self, steps: i32) {
        self.camera.magnify(steps);
        self.camera.look_at(self.cursor.clone());
    }

    /// Shows all of a rectangle as large as it can, with the cursor in its middle.
    pub fn fit(&mut self, rect: &Rect) {
        self.camera.fit(rect);
        self.cursor = self.camera.centre().clone();
    }

    /// The rectangle from the anchor to the cursor, with both. Zoomed out, it has all cells of their dots.
    pub fn selection(&self) -> Option<Rect> {
        Some(self.camera.whole_dots(self.anchor.as_ref()?, &self.cursor))
    }

    /// Rotates or reflects the stamp. One that is too large for that stays as it is.
    pub fn turn_stamp(&mut self, orientation: Orientation) {
        if let Some(turned) = self.free_stamp().and_then(|stamp| stamp.oriented(orientation).ok()) {
            self.stamp = Some(turned);
        }
    }

    /// The stamp, with the middle of its bounding box at the cursor. `None` if it has no cells.
    pub fn placed_stamp(&self) -> Option<Pattern> {
        let stamp = self.free_stamp()?;
        let bounds = stamp.bounding_box()?;
        let [x, y]: [BigInt; 2] = [0, 1].map(|axis| (&bounds.min[axis] + &bounds.max[axis]) >> 1u8);
        stamp.shifted(&self.cursor.0 - x, &self.cursor.1 - y).ok()
    }

    /// Without the grid that it may have been copied from, which would keep it from moving.
    fn free_stamp(&self) -> Option<Pattern> {
        self.stamp.clone()?.with_grid(None).ok()
    }
}
