//! The camera in pixels: where cells lie on the screen, and how a pointer moves it.
//!
//! ~~~text
//!   squares          hexagons       Places are counted in dots from the *anchor*: the top-left corner of the dot
//!  +--+--+--+        / \ / \        in the middle of the screen. With hexagons, each row lies half a dot to the
//!  |  A--+  |       | a | b |       left of the one above, so the six neighbours touch.
//!  +--+--+--+      / \ / \ / \
//!  |  |  |  |     | f | * | c |
//! ~~~

use super::camera::{Camera, Cell, FINE_WIDTHS, FineScreen, MIN_MAGNIFICATION, POINT_BITS, Point, cell_of, middle_of};
use crate::error::{Error, Result, quoted};
use crate::geometry::Rect;
use crate::limits::MAX_DIGITS;
use crate::render::Raster;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

/// The distance in dots to which positions are clamped: off any screen, but still exact in a screen's floats.
const FAR: f64 = 1e5;
/// The highest magnification that fitting chooses on a fine screen: 24 pixels a cell. A small pattern looks lost any
/// closer.
const CLOSEST_FINE_FIT: i32 = 8;
const POINTS_PER_CELL: f64 = (1u32 << POINT_BITS) as f64;

/// A position in pixels, right and down from the top-left corner of the screen.
pub type Pixel = [f64; 2];

impl Camera {
    /// Sets the camera up for a *fine* screen: one that can show part of a dot, and magnifies by about 1.5 with each
    /// step. The smallest dot is `grain` pixels wide. `margins` are the pixels that fitting leaves free at each side,
    /// and at the top and the bottom.
    #[must_use]
    pub fn fine(mut self, grain: u8, margins: [u32; 2]) -> Self {
        self.closest = FINE_WIDTHS.len() as i32 - 1;
        self.magnify(0);
        Self {
            fine: Some(FineScreen { grain: grain.max(1).into(), margins, has_hexagons: self.has_hexagons() }),
            ..self
        }
    }

    /// Lays the dots of a fine screen out as hexagons, or as squares.
    pub fn set_hexagons(&mut self, has_hexagons: bool) {
        self.fine = self.fine.map(|screen| FineScreen { has_hexagons, ..screen });
    }

    /// Moves the picture by some pixels.
    pub fn drag(&mut self, by: Pixel) {
        let distance = self.points_in(self.dots_in(by));
        self.focus = [0, 1].map(|axis| &self.focus[axis] - &distance[axis]);
    }

    /// Changes the magnification by some steps. What lies at the pixel stays there.
    pub fn zoom_about(&mut self, pixel: Pixel, steps: i32) {
        let from_middle = minus(pixel, self.middle());
        self.drag(from_middle.map(|distance| -distance));
        self.magnify(steps);
        self.drag(from_middle);
    }

    /// The cell that a pixel shows, or one of them.
    pub fn cell_under(&self, pixel: Pixel) -> Cell {
        let dots = self.dot_under(minus(pixel, self.anchor_pixel())).map(|dot| dot as f64 + 0.5);
        let (anchor, distance) = (self.anchor(), self.points_in(dots));
        cell_of(&[0, 1].map(|axis| &anchor[axis] + &distance[axis]))
    }

    /// Returns the screen positions of the corners of the dots that show a rectangle, clockwise from the top left.
    /// Corners far off the screen are brought nearer.
    pub fn outline(&self, rect: &Rect) -> [Pixel; 4] {
        let Rect { min, max } = self.whole_dots(&rect.min.clone().into(), &rect.max.clone().into());
        let [left, top] = min.map(|cell| cell << POINT_BITS);
        let [right, bottom] = max.map(|cell| (cell + 1) << POINT_BITS);
        [[&left, &top], [&right, &top], [&right, &bottom], [&left, &bottom]]
            .map(|corner| self.pixel_of(&corner.map(BigInt::clone)))
    }

    /// Returns the left, top, width and height at which to draw a picture that was painted for an `earlier` camera.
    /// `area` is the picture's rectangle relative to that camera's anchor, as a [`Frame`](super::Frame) has it.
    pub fn place(&self, earlier: &Self, area: [f64; 4]) -> [f64; 4] {
        let growth = 2f64.powf(f64::from(earlier.zoom()) - f64::from(self.zoom())).min(FAR);
        let [across, down] = [0, 1].map(|axis| growth * self.dot()[axis] / earlier.dot()[axis]);
        let [x, y] = self.pixel_of(&earlier.anchor());
        [x + area[0] * across, y + area[1] * down, area[2] * across, area[3] * down]
    }

    /// Returns the centre cell and the width of a cell as text, like `10,-4,12` or `0,0,2^-30`.
    pub fn viewpoint(&self) -> String {
        let (x, y) = self.centre();
        match self.zoom() {
            0 => format!("{x},{y},{}", self.cell_width()),
            zoom => format!("{x},{y},2^-{zoom}"),
        }
    }

    /// Goes to a [viewpoint](Self::viewpoint), as near as this screen can.
    pub fn set_viewpoint(&mut self, text: &str) -> Result<()> {
        let invalid = || Error::Invalid(format!("{} is not a view like 10,-4,12 or 0,0,2^-30", quoted(text)));
        let [x, y, width] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(invalid());
        };
        let coordinate = |text: &str| (text.len() <= MAX_DIGITS).then(|| text.parse().ok())?;
        let centre = coordinate(x).zip(coordinate(y)).ok_or_else(invalid)?;
        let (zoom, width) = width.strip_prefix("2^-").map_or(("0", width), |zoom| (zoom, "1"));
        let (zoom, width) = zoom.parse::<u16>().ok().zip(width.parse::<u32>().ok()).ok_or_else(invalid)?;
        self.look_at(centre);
        self.magnification = self.closest;
        while self.magnification > 0 && self.cell_width() > width {
            self.magnification -= 1;
        }
        self.magnify(-i32::from(zoom));
        Ok(())
    }

    /// Moves the camera by some cells, or parts of cells.
    pub(super) fn shift(&mut self, cells: [f64; 2]) {
        let distance = cells.map(|cells| BigInt::from_f64((cells * POINTS_PER_CELL).round()).unwrap_or_default());
        self.focus = [0, 1].map(|axis| &self.focus[axis] + &distance[axis]);
    }

    /// Moves the camera so that a cell lies at a pixel.
    pub fn pin(&mut self, cell: Cell, pixel: Pixel) {
        self.look_at(cell);
        self.drag(minus(pixel, self.middle()));
    }

    /// Keeps a rectangle near the middle from step to step. It moves no more than it must, so that the changing box of an
    /// oscillator does not shake the picture.
    pub(super) fn stay_with(&mut self, rect: &Rect) {
        /// The dots by which the rectangle may be off centre. The middle of a ship's box wanders less between phases.
        const SLACK: f64 = 3.0;
        let centre = middle_of(rect);
        let lead = minus(self.middle(), self.pixel_of(&centre));
        let (slack, is_near) = (self.dot().map(|side| SLACK * side), lead[0].hypot(lead[1]) < self.middle()[0]);
        self.focus = centre;
        if is_near {
            self.drag([0, 1].map(|axis| -lead[axis].clamp(-slack[axis], slack[axis])));
        }
    }

    /// Chooses the magnification that is nearest to a width of a cell in multiples of the screen's grain.
    pub(super) fn set_cell_width(&mut self, wanted: f64) {
        let error = |magnification: &i32| {
            let camera = Self { magnification: *magnification, ..self.clone() };
            (f64::from(camera.cell_width()).log2() - f64::from(camera.zoom()) - wanted.log2()).abs()
        };
        let furthest = (wanted.log2().floor() as i32).clamp(MIN_MAGNIFICATION, 0);
        self.magnification = (furthest..=self.closest).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0);
    }

    /// Centres on a rectangle, at the highest magnification that shows all of it.
    pub(super) fn fit(&mut self, rect: &Rect) {
        /// The number of magnifications to try. No screen is 2^32 dots wide, so the rectangle cannot fit any closer.
        const SEARCHED: i32 = 34;
        self.focus = middle_of(rect);
        let closest = if self.fine.is_some() { CLOSEST_FINE_FIT } else { self.closest };
        // At this magnification a dot is over twice as wide as the rectangle.
        let far_enough = (-(rect.width().max(rect.height()).bits() as i32) - 1).max(MIN_MAGNIFICATION);
        for magnification in (far_enough..=closest.min(far_enough + SEARCHED)).rev() {
            self.magnification = magnification;
            if self.shows(rect) {
                break;
            }
        }
    }

    /// Returns whether all of a rectangle is on the screen, within the margins.
    pub(super) fn shows(&self, rect: &Rect) -> bool {
        self.shows_within(rect, self.fine.map_or([0; 2], |screen| screen.margins))
    }

    pub(super) fn shows_within(&self, rect: &Rect, margins: [u32; 2]) -> bool {
        let size = <[u32; 2]>::from(self.size);
        let is_within = |at: f64, axis: usize| {
            (f64::from(margins[axis])..=f64::from(size[axis].saturating_sub(margins[axis]))).contains(&at)
        };
        self.outline(rect).iter().all(|corner| (0..2).all(|axis| is_within(corner[axis], axis)))
    }

    pub(super) fn has_hexagons(&self) -> bool {
        self.fine.is_some_and(|screen| screen.has_hexagons)
    }

    /// The column and the row of the dot that lies some pixels from the anchor, counted from the anchor's dot.
    pub(super) fn dot_under(&self, pixels: Pixel) -> [i64; 2] {
        self.nearest_dots(pixels)[0].0
    }

    /// Returns the two dots whose centres are nearest to an offset in pixels from the anchor, each with its squared
    /// distance. With square dots, both entries are the dot under the offset, at distance 0.
    pub(super) fn nearest_dots(&self, pixels: Pixel) -> [([i64; 2], f64); 2] {
        let [column, row] = self.dots_in(pixels).map(|dots| dots.floor() as i64);
        if !self.has_hexagons() {
            return [([column, row], 0.0); 2];
        }
        let mut around: [([i64; 2], f64); 9] = std::array::from_fn(|place| {
            let dot = [column + place as i64 % 3 - 1, row + place as i64 / 3 - 1];
            let [x, y] = minus(self.pixels_in(dot.map(|dot| dot as f64 + 0.5)), pixels);
            (dot, x * x + y * y)
        });
        around.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        [around[0], around[1]]
    }

    /// Returns the width of a dot in multiples of the screen's grain.
    pub(super) fn cell_width(&self) -> u32 {
        self.dot_size().0 / self.fine.map_or(1, |screen| screen.grain)
    }

    /// Returns the width and the height of a dot in pixels, as floats.
    fn dot(&self) -> Pixel {
        <[u32; 2]>::from(self.dot_size()).map(f64::from)
    }

    fn middle(&self) -> Pixel {
        <[u32; 2]>::from(self.size).map(|side| f64::from(side) / 2.0)
    }

    /// Returns the anchor: the top-left corner of the dot that holds the centre cell.
    fn anchor(&self) -> Point {
        let (x, y) = self.centre();
        Raster::dot_around(&x, &y, self.zoom()).min.map(|cell| cell << POINT_BITS)
    }

    /// Returns the anchor's position on the screen, rounded to a whole pixel so that the edges of dots are sharp.
    fn anchor_pixel(&self) -> Pixel {
        if self.fine.is_none() {
            return self.pixels_in(<[u32; 2]>::from(self.dots()).map(|dots| f64::from(dots / 2)));
        }
        minus(self.middle(), self.pixels_in(self.dots_to(&self.focus))).map(f64::round)
    }

    fn pixel_of(&self, point: &Point) -> Pixel {
        let (anchor, distance) = (self.anchor_pixel(), self.pixels_in(self.dots_to(point)));
        [anchor[0] + distance[0], anchor[1] + distance[1]]
    }

    /// Returns the offset in dots from the anchor to a point, clamped to [`FAR`].
    fn dots_to(&self, point: &Point) -> [f64; 2] {
        let anchor = self.anchor();
        [0, 1].map(|axis| {
            let points = ((&point[axis] - &anchor[axis]) >> self.zoom()).to_f64().unwrap_or_default();
            (points / POINTS_PER_CELL).clamp(-FAR, FAR)
        })
    }

    /// Converts an offset in dots to the fixed-point units of a [`Point`].
    fn points_in(&self, dots: [f64; 2]) -> Point {
        dots.map(|dots| BigInt::from((dots * POINTS_PER_CELL).round() as i64) << self.zoom())
    }

    /// Converts an offset in dots to pixels.
    fn pixels_in(&self, [columns, rows]: [f64; 2]) -> Pixel {
        [(columns - self.slant() * rows) * self.dot()[0], rows * self.dot()[1]]
    }

    /// Converts an offset in pixels to dots.
    fn dots_in(&self, [x, y]: Pixel) -> [f64; 2] {
        let rows = y / self.dot()[1];
        [x / self.dot()[0] + self.slant() * rows, rows]
    }

    /// Returns how many dots further left each row starts than the row above.
    fn slant(&self) -> f64 {
        if self.has_hexagons() { 0.5 } else { 0.0 }
    }
}

fn minus(a: Pixel, b: Pixel) -> Pixel {
    [a[0] - b[0], a[1] - b[1]]
}
