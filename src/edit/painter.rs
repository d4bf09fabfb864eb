//! Painting the editor's picture for a screen of pixels: a colour for each dot, laid out as squares or hexagons.

use super::camera::{Camera, Window};
use super::editor::Editor;
use super::view::View;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::render::{CellIcons, LEAST_CELL_FOR_ICONS, Raster, ScreenColours, Theme, opaque};
use crate::rule::Rule;
use std::ops::Range;
use std::sync::Arc;

type Rgba = [u8; 4];

/// The number of steps in a cell's history, which is a byte with a bit for each step.
const STEPS_REMEMBERED: usize = u8::BITS as usize;
/// The dots that a frame extends past each screen edge, since the camera may be anywhere within its middle dot.
const SPARE_DOTS: u32 = 2;

/// Paints what a [`View`] shows of an [`Editor`].
#[derive(Debug, Default)]
pub struct Painter {
    theme: Theme,
    shows_ages: bool,
    has_lines: bool,
    histories: Option<CellHistories>,
    icons: Option<ScaledIcons>,
}

/// The icons that were last used, with the rule and the width of a cell that they are for.
#[derive(Debug)]
struct ScaledIcons {
    rule: Rule,
    side: u32,
    icons: Option<CellIcons<Rgba>>,
}

/// The picture painted for one camera position. [`Camera::place`] says where to draw it, even after the camera has
/// moved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The red, green, blue and opacity of each pixel, in reading order.
    pub pixels: Vec<[u8; 4]>,
    /// The columns and the rows of `pixels`. A square dot without an icon is one pixel here, however large it is on the screen.
    pub size: (u32, u32),
    /// The left, top, width and height of the picture in screen pixels, to be passed to [`Camera::place`].
    pub area: [f64; 4],
    /// The colour of the screen outside the picture.
    pub surround: [u8; 3],
    /// The colour of the grid lines that the front end should draw between square cells, if any.
    pub lines: Option<[u8; 3]>,
    /// The colour of every tenth of those lines.
    pub major_lines: [u8; 3],
    /// Whether the picture has no cell of the pattern.
    pub is_blank: bool,
}

/// The recent history of each cell of a window: a bit for each step in which it was alive, the latest lowest.
///
/// ~~~text
/// 0000 0111   born three steps ago        0011 1100   died two steps ago
/// ~~~
#[derive(Debug)]
struct CellHistories {
    window: Window,
    /// The latest step that was added.
    last: Pattern,
    bits: Vec<u8>,
}

impl CellHistories {
    /// Starts the histories at `pattern`. The unknown earlier steps are assumed to equal it.
    fn starting(window: &Window, pattern: &Pattern) -> Result<Self> {
        let bits =
            live_raster(window, pattern)?.densities().iter().map(|&it| if it > 0.0 { u8::MAX } else { 0 }).collect();
        Ok(Self { window: window.clone(), last: pattern.clone(), bits })
    }

    /// Shifts one more step into each cell's history.
    fn add(&mut self, pattern: &Pattern) -> Result<()> {
        let raster = live_raster(&self.window, pattern)?;
        self.bits.iter_mut().zip(raster.densities()).for_each(|(bits, &it)| *bits = *bits << 1 | u8::from(it > 0.0));
        self.last = pattern.clone();
        Ok(())
    }
}

/// Samples the live cells only, so that History and Super marks get no age.
fn live_raster(window: &Window, pattern: &Pattern) -> Result<Raster> {
    window.raster(&pattern.live_cells(&Allowance::default())?)
}

impl Painter {
    /// Creates a painter. If `shows_ages` is set, cells are coloured by how many steps they have lived, and leave a
    /// trail; otherwise, and under a rule table, they have the colours or the icons of their states. If `has_lines` is set, large cells get grid lines.
    pub fn new(theme: Theme, shows_ages: bool, has_lines: bool) -> Self {
        Self { theme, shows_ages, has_lines, histories: None, icons: None }
    }

    /// Paints the editor's pattern, with the view's stamp over it.
    pub fn paint(&mut self, editor: &Editor, view: &View) -> Result<Frame> {
        /// The magnification at which a cell is 6 pixels wide. Lines would hide narrower cells.
        const MIN_MAGNIFICATION_FOR_LINES: i32 = 4;
        let (camera, pattern) = (&view.camera, editor.state().pattern());
        let colours = ScreenColours::new(self.theme, pattern.rule());
        let (columns, rows) = camera.dots();
        let slant = if camera.has_hexagons() { rows / 2 + SPARE_DOTS } else { 0 };
        let window = camera.window_of((columns + 2 * SPARE_DOTS + slant, rows + 2 * SPARE_DOTS));
        let raster = window.raster(pattern)?;
        let rule = pattern.rule();
        // In a rule table a cell is seldom born or dies, so its age says nothing.
        let shows_ages = self.shows_ages && (rule.states() == 2 || rule.is_generations() || rule.has_marks());
        let mut dots = match camera.zoom() {
            0 if shows_ages => self.histories_in(&window, editor)?.iter().map(colours.by_history()).collect(),
            1.. if raster.states().is_empty() => by_density(&raster, &colours),
            _ => by_state(&raster, &colours),
        };
        if let Some(grid) = pattern.grid() {
            shade_outside(&mut dots, &window, window.dots_over_grid(grid), colours.outside);
        }
        if let Some(stamp) = view.placed_stamp() {
            let raster = window.raster(&stamp)?;
            dots.iter_mut().zip(raster.densities()).filter(|it| *it.1 > 0.0).for_each(|it| *it.0 = colours.stamp);
        }
        let rgb = |[red, green, blue, _]: Rgba| [red, green, blue];
        let surround = rgb(if pattern.grid().is_some() { colours.outside } else { colours.by_state[0] });
        let lines = (self.has_lines && camera.magnification() >= MIN_MAGNIFICATION_FOR_LINES).then_some(colours.line);
        let (major_lines, is_blank) = (rgb(colours.major_line), raster.is_blank());
        if camera.has_hexagons() {
            let (pixels, size, area) = hexagons(&dots, &window, camera, lines);
            return Ok(Frame { pixels, size, area, surround, lines: None, major_lines, is_blank });
        }
        let [width, height] = <[u32; 2]>::from(camera.dot_size()).map(f64::from);
        let [columns, rows] = window.size;
        let [left, top] = [columns, rows].map(|dots| -f64::from(dots / 2));
        let area = [left * width, top * height, f64::from(columns) * width, f64::from(rows) * height];
        let (pixels, side) = match self.icons_for(rule, camera).filter(|_| !shows_ages) {
            Some(icons) => {
                // A dot that the stamp or the outside of the grid has recoloured stays plain.
                let look = |(at, &colour): (u32, &Rgba)| {
                    Some(raster.state(at % columns, at / columns))
                        .filter(|&it| colours.by_state[usize::from(it)] == colour)
                        .ok_or(colour)
                };
                let looks: Vec<_> = (0..).zip(&dots).map(look).collect();
                (icons.draw(&looks, columns as usize, |&look| look), camera.dot_size().0)
            }
            None => (dots, 1),
        };
        Ok(Frame {
            pixels,
            size: (columns * side, rows * side),
            area,
            surround,
            lines: lines.map(rgb),
            major_lines,
            is_blank,
        })
    }

    /// Returns the rule's icons at the camera's size of a cell, if it has any and they can be made out.
    fn icons_for(&mut self, rule: &Rule, camera: &Camera) -> Option<&CellIcons<Rgba>> {
        let (own, side) =
            (rule.state_rule().filter(|_| camera.cell_width() >= LEAST_CELL_FOR_ICONS)?, camera.dot_size().0);
        self.icons
            .take_if(|known| known.side != side || !known.rule.state_rule().is_some_and(|it| Arc::ptr_eq(it, own)));
        let scale = || ScaledIcons {
            rule: rule.clone(),
            side,
            icons: CellIcons::new(rule, &self.theme.state_colours(rule), side, opaque),
        };
        self.icons.get_or_insert_with(scale).icons.as_ref()
    }

    /// Returns the history byte of each cell in `window`. Histories are cached, so each step is rasterised only once
    /// while the camera stands still.
    fn histories_in(&mut self, window: &Window, editor: &Editor) -> Result<&[u8]> {
        let shown: Vec<&Pattern> = editor.recent().chain([editor.state().pattern()]).collect();
        let steps = &shown[shown.len().saturating_sub(STEPS_REMEMBERED)..];
        let known = self.histories.take().filter(|histories| histories.window == *window).and_then(|histories| {
            let is_last = |step: &&Pattern| {
                std::ptr::eq(step.tree(), histories.last.tree()) && step.generation() == histories.last.generation()
            };
            steps.iter().rposition(is_last).map(|place| (histories, place))
        });
        let (mut histories, place) = match known {
            Some(known) => known,
            None => (CellHistories::starting(window, steps[0])?, 0),
        };
        steps[place + 1..].iter().try_for_each(|step| histories.add(step))?;
        Ok(&self.histories.insert(histories).bits)
    }
}

fn by_state(raster: &Raster, colours: &ScreenColours) -> Vec<Rgba> {
    match raster.states() {
        [] => raster.densities().iter().map(|&density| colours.by_state[usize::from(density > 0.0)]).collect(),
        states => states.iter().map(|&state| colours.by_state[usize::from(state)]).collect(),
    }
}

/// Shades each dot by its density relative to the densest dot.
fn by_density(raster: &Raster, colours: &ScreenColours) -> Vec<Rgba> {
    let densest = raster.densities().iter().copied().fold(0.0, |most, it| if it > most { it } else { most });
    let colour = |&density: &f32| if density > 0.0 { colours.shade(density / densest) } else { colours.by_state[0] };
    raster.densities().iter().map(colour).collect()
}

/// Fills the dots outside the given columns and rows with `shade`.
fn shade_outside(dots: &mut [Rgba], window: &Window, [columns, rows]: [Range<u32>; 2], shade: Rgba) {
    for (row, dots) in (0..).zip(dots.chunks_mut(window.size[0] as usize)) {
        let inside = if rows.contains(&row) { columns.start as usize..columns.end as usize } else { 0..0 };
        dots[..inside.start].fill(shade);
        dots[inside.end..].fill(shade);
    }
}

/// Draws the dots as hexagons at the screen's full resolution. Returns the `pixels`, `size` and `area` of a [`Frame`].
fn hexagons(dots: &[Rgba], window: &Window, camera: &Camera, line: Option<Rgba>) -> (Vec<Rgba>, (u32, u32), [f64; 4]) {
    let (width, height) = camera.dot_size();
    // A tile of one dot by two rows repeats all over, and each row of tiles starts one dot column further right.
    let tile: Vec<Option<[i64; 2]>> = (0..width * 2 * height)
        .map(|at| {
            let [nearest, next] = camera.nearest_dots([at % width, at / width].map(|pixel| f64::from(pixel) + 0.5));
            // Half a pixel from a hexagon's edge, the two squared distances differ by `width`.
            (line.is_none() || next.1 - nearest.1 > f64::from(width)).then_some(nearest.0)
        })
        .collect();
    let (columns, rows) = camera.dots();
    let tiles = |dots: u32| -i64::from(dots / 2 + 1)..i64::from(dots / 2 + 2);
    let (across, down) = (tiles(columns + 1), tiles(rows / 2 + 1));
    let [window_columns, window_rows] = window.size.map(i64::from);
    let mut pixels = Vec::new();
    for (tile_row, pixels_of_tile) in down.clone().flat_map(|row| tile.chunks(width as usize).map(move |it| (row, it)))
    {
        for tile_column in across.clone() {
            pixels.extend(pixels_of_tile.iter().map(|&dot| {
                let Some([column, row]) = dot else { return line.unwrap_or_default() };
                let column = (column + tile_column + tile_row + window_columns / 2).clamp(0, window_columns - 1);
                let row = (row + 2 * tile_row + window_rows / 2).clamp(0, window_rows - 1);
                dots[(row * window_columns + column) as usize]
            }));
        }
    }
    let [left, right] = [across.start, across.end].map(|tiles| tiles * i64::from(width));
    let [top, bottom] = [down.start, down.end].map(|tiles| tiles * 2 * i64::from(height));
    let area = [left, top, right - left, bottom - top];
    (pixels, (area[2] as u32, area[3] as u32), area.map(|pixels| pixels as f64))
}
