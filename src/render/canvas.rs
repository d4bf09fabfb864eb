//! Fitting a part of the plane to a picture.

use super::counter::Counter;
use super::dots::{Downsampler, by_age, by_density, by_leading_state, by_state, check_memory};
use super::icons::CellIcons;
use super::picture::Picture;
use super::state_colours::StatePalette;
use super::theme::{Paint, Theme};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use num_traits::ToPrimitive;

const DEFAULT_SIZE: [u32; 2] = [800, 800];
const MAX_PIXELS: u64 = 1 << 26;
const MAX_SIDE: u32 = 65_535;
/// The largest cell width in pixels that is chosen when neither a picture size nor a cell size is set.
const LARGEST_CELL: u32 = 24;
/// The pixels left free on each side of a fitted pattern.
const MARGIN: u32 = 12;
/// The shortest side in pixels of a picture whose size is chosen automatically.
const MIN_SIDE: u32 = 48;

/// How to draw patterns. By default it fits the live cells, or the whole of a bounded grid, into at
/// most 800 by 800 pixels. Cells have the colours of their [states](Theme::state_colours). A pixel that holds
/// several cells shows their most prominent state, or with two states their density.
///
/// ```
/// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
/// let picture = life::render::Canvas::default().with_cell_size(10).draw(&glider)?;
/// assert_eq!(picture.size(), (30, 30));
/// let mut png = Vec::new();
/// picture.write_png(&mut png)?;
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    size: Option<[u32; 2]>,
    cell_size: Option<u32>,
    window: Option<Rect>,
    theme: Theme,
    grid_lines: bool,
    icons: bool,
    counter: Option<Counter>,
}

impl Canvas {
    /// Makes the picture exactly this many pixels, with the window in its middle.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height]), ..self }
    }

    /// Makes each cell this many pixels wide. Without a size, the picture is just the window.
    #[must_use]
    pub fn with_cell_size(self, pixels: u32) -> Self {
        Self { cell_size: Some(pixels), ..self }
    }

    /// Draws this part of the plane.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Draws in other colours.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Draws lines between cells that are at least four pixels wide.
    #[must_use]
    pub fn with_grid_lines(self) -> Self {
        Self { grid_lines: true, ..self }
    }

    /// Draws cells that are at least seven pixels wide as their rule's icons, if it has any.
    #[must_use]
    pub fn with_icons(self) -> Self {
        Self { icons: true, ..self }
    }

    /// Adds a generation counter below the cells. If a size is set, the counter takes its room out of that size;
    /// otherwise the picture grows.
    pub(crate) fn with_counter(self, counter: Counter) -> Self {
        Self { counter: Some(counter), ..self }
    }

    pub(crate) fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// Draws a pattern.
    pub fn draw(&self, pattern: &Pattern) -> Result<Picture> {
        self.draw_within(pattern, &[], &Allowance::default())
    }

    /// Draws a pattern within an allowance. `before` holds earlier generations, oldest first; if there are any, each
    /// cell is coloured by how many of them it has lived through.
    pub(crate) fn draw_within(&self, pattern: &Pattern, before: &[Pattern], allowance: &Allowance) -> Result<Picture> {
        let Some(counter) = self.counter.clone() else {
            return self.draw_cells(pattern, before, allowance).map(|(picture, _)| picture);
        };
        if self.size.is_some_and(|[width, height]| width < counter.width || height <= Counter::HEIGHT) {
            let [width, height] = [counter.width, Counter::HEIGHT + 1];
            return Err(Error::Invalid(format!("with its counter the picture needs at least {width}x{height} pixels")));
        }
        let above = Self { size: self.size.map(|[width, height]| [width, height - Counter::HEIGHT]), ..self.clone() };
        let (picture, ink) = above.draw_cells(pattern, before, allowance)?;
        let size = [picture.size[0].max(counter.width), picture.size[1] + Counter::HEIGHT];
        check_size(size.map(u64::from))?;
        Ok(Picture { size, counter: Some((counter, ink)), ..picture })
    }

    /// Draws the picture without its counter. Also returns the palette index to use for text.
    fn draw_cells(&self, pattern: &Pattern, before: &[Pattern], allowance: &Allowance) -> Result<(Picture, u8)> {
        let pattern = &pattern.true_cells(allowance)?;
        let before = &before.iter().map(|earlier| earlier.true_cells(allowance)).collect::<Result<Vec<_>>>()?;
        let window = self.window.clone().or_else(|| pattern.extent()).unwrap_or_else(Rect::origin);
        let (cells, room) = ([window.width(), window.height()], self.size.unwrap_or(DEFAULT_SIZE));
        check_size(room.map(u64::from))?;
        let inner = room.map(|side| if side >= 8 * MARGIN { side - 2 * MARGIN } else { side });
        let fitting = |room: [u32; 2]| {
            [0, 1].map(|axis| (room[axis] / &cells[axis]).to_u32().unwrap_or(0)).into_iter().min().unwrap_or(0)
        };
        let largest = if self.size.is_some() { u32::MAX } else { LARGEST_CELL };
        let scale = self.cell_size.unwrap_or(fitting(inner).max(fitting(room).min(1)).min(largest));
        let downsampler = (scale == 0 && self.cell_size.is_none()).then(|| Downsampler::fitting(&window, inner));
        let dots =
            downsampler.as_ref().map_or_else(|| cells.map(|side| side.to_u32().unwrap_or(u32::MAX)), Downsampler::size);
        let scale = if downsampler.is_some() { 1 } else { scale };
        check_size(dots.map(|side| u64::from(side) * u64::from(scale)))?;
        let rule = pattern.rule();
        let may_have_icons = self.icons && rule.state_rule().is_some();
        let has_states = match &downsampler {
            Some(downsampler) => downsampler.shows_states(rule),
            None => before.is_empty() && (rule.states() > 2 || may_have_icons),
        };
        let mut by_states = has_states.then(|| StatePalette::new(self.theme, rule));
        let icons = by_states.as_mut().filter(|_| may_have_icons).and_then(|palette| {
            let mut known = Map::default();
            let paint_for = |colour| *known.entry(colour).or_insert_with(|| palette.paint_for(colour));
            CellIcons::new(rule, &self.theme.state_colours(rule), scale, paint_for)
        });
        let in_window = || pattern.within(Some(&window), allowance);
        let paints = match (&downsampler, &by_states, &icons) {
            (Some(downsampler), Some(palette), _) => {
                by_leading_state(&in_window()?, &palette.paints, downsampler, allowance)?
            }
            (Some(downsampler), None, _) => by_density(&in_window()?, downsampler, allowance)?,
            (None, _, Some(icons)) => {
                check_memory(dots.map(|side| u64::from(side * scale)).iter().product(), allowance)?;
                let states = by_state(pattern, &Vec::from_iter(0..=u8::MAX), &window, dots, allowance)?;
                icons.draw(&states, dots[0] as usize, |&state| Ok(state))
            }
            (None, Some(palette), None) => by_state(pattern, &palette.paints, &window, dots, allowance)?,
            (None, None, None) if before.is_empty() => {
                by_state(pattern, &[Paint::Background, Paint::ALIVE].map(Paint::index), &window, dots, allowance)?
            }
            (None, None, None) => by_age(pattern, before, &window, dots, allowance)?,
        };
        let drawn = dots.map(|side| side * scale);
        let size = match (self.size, self.cell_size) {
            (Some(size), _) if drawn[0] > size[0] || drawn[1] > size[1] => {
                return Err(Error::Invalid(format!(
                    "at this cell size the picture needs {}x{} pixels; give a smaller window",
                    drawn[0], drawn[1]
                )));
            }
            (Some(size), _) => size,
            (None, Some(_)) => drawn,
            (None, None) => drawn.map(|side| (side + 2 * MARGIN).max(MIN_SIDE)),
        };
        let is_whole_grid = pattern.grid().and_then(|grid| grid.rect()) == Some(window);
        let surround = if is_whole_grid { Paint::Outside } else { Paint::Background };
        let ink = by_states.as_ref().map_or(Paint::ALIVE.index(), |by_states| by_states.ink);
        let line_spacing = (self.grid_lines && scale >= 4).then_some(scale);
        let (dots, scale) = if icons.is_some() { (drawn, 1) } else { (dots, scale) };
        let palette =
            by_states.map_or_else(|| self.theme.suited_to(pattern.rule()).palette(), |by_states| by_states.colours);
        Ok((Picture { size, dots, paints, scale, surround, line_spacing, palette, counter: None }, ink))
    }
}

/// Fails if a picture of this size in pixels would be empty or too large.
fn check_size([width, height]: [u64; 2]) -> Result<()> {
    if width.min(height) == 0 {
        Err(Error::Invalid("a picture and its cells need a size above 0".into()))
    } else if width.max(height) > MAX_SIDE.into() || width * height > MAX_PIXELS {
        Err(Error::TooLarge(format!(
            "a picture can have at most 2^26 pixels, and {MAX_SIDE} on a side; make it smaller, or give a window"
        )))
    } else {
        Ok(())
    }
}
