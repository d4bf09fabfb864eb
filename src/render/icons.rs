//! A rule's icons at the size of a cell.

use super::theme::Theme;
use crate::rule::Rule;
use crate::rule::states::{Rgb, blend};

/// The narrowest cell in which an icon can be made out, in pixels.
pub(crate) const LEAST_CELL_FOR_ICONS: u32 = 7;
/// The widest cell that gets an icon, which keeps the icons of 255 states within a few tens of megabytes.
const LARGEST_CELL_FOR_ICONS: u32 = 256;
/// The points of an icon that are averaged for one pixel, along each axis. That smooths the edges of a scaled icon.
const SAMPLES: u32 = 3;

/// The pixels of a cell in each state of a rule.
#[derive(Debug)]
pub(crate) struct CellIcons<Pixel> {
    side: usize,
    /// The pixels of each state from 0 up, in reading order.
    by_state: Vec<Vec<Pixel>>,
}

impl<Pixel: Copy> CellIcons<Pixel> {
    /// Scales a rule's icons to cells of `side` pixels, given the colour of each state. Returns `None` if the rule has no
    /// icons, or if they do not suit that size.
    pub fn new(rule: &Rule, colours: &[Rgb], side: u32, mut pixel_for: impl FnMut(Rgb) -> Pixel) -> Option<Self> {
        let sets =
            rule.state_rule().filter(|_| (LEAST_CELL_FOR_ICONS..=LARGEST_CELL_FOR_ICONS).contains(&side))?.icons.iter();
        let set = sets.min_by_key(|set| set.side.abs_diff(side))?;
        let is_grey = set.pixels.iter().all(|&[red, green, blue]| red == green && green == blue);
        let colour_at = |state: usize, [x, y]: [u32; 2]| match set.icon(state as u8)[(y * set.side + x) as usize] {
            [0, 0, 0] => colours[0],
            [grey, ..] if is_grey => blend(colours[0], colours[state], f64::from(grey) / f64::from(u8::MAX)),
            own => own,
        };
        let scaled = |state: usize, at: u32| {
            let source =
                |pixel: u32, sample: u32| (2 * (pixel * SAMPLES + sample) + 1) * set.side / (2 * SAMPLES * side);
            let points =
                (0..SAMPLES * SAMPLES).map(|it| [source(at % side, it % SAMPLES), source(at / side, it / SAMPLES)]);
            let add = |sums: [u32; 3], colour: Rgb| [0, 1, 2].map(|channel| sums[channel] + u32::from(colour[channel]));
            points.map(|point| colour_at(state, point)).fold([0; 3], add).map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
        };
        let by_state = (0..colours.len()).map(|state| {
            (0..side * side).map(|at| pixel_for(if state == 0 { colours[0] } else { scaled(state, at) })).collect()
        });
        Some(Self { side: side as usize, by_state: by_state.collect() })
    }

    /// Returns the pixels of rows of `columns` cells. A cell is `Ok` with its state, or `Err` with a pixel to fill it with.
    pub fn draw<Cell>(&self, cells: &[Cell], columns: usize, look: impl Fn(&Cell) -> Result<u8, Pixel>) -> Vec<Pixel> {
        let mut pixels = Vec::with_capacity(cells.len() * self.side * self.side);
        for (cells, row) in cells.chunks(columns).flat_map(|cells| (0..self.side).map(move |row| (cells, row))) {
            for cell in cells {
                match look(cell) {
                    Ok(state) => pixels.extend(&self.by_state[usize::from(state)][row * self.side..][..self.side]),
                    Err(plain) => pixels.extend(std::iter::repeat_n(plain, self.side)),
                }
            }
        }
        pixels
    }
}

impl Theme {
    /// Returns the red, green and blue of each pixel of a column of a rule's icons, from state 0 down, each `side` pixels wide.
    /// Returns `None` if the rule has no icons, or if the side is not from 7 to 256.
    pub fn state_icons(self, rule: &Rule, side: u32) -> Option<Vec<[u8; 3]>> {
        Some(CellIcons::new(rule, &self.state_colours(rule), side, |colour| colour)?.by_state.concat())
    }
}
