//! Draws the field: the part of the screen that shows the cells.

use super::controls::Controls;
use super::scale::Scale;
use life::render::{Raster, Theme};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use std::ops::Range;

/// A dot of the camera, by its column and row.
type Dot = (u32, u32);

/// The blank braille character, and the bit that each of its dots adds to it, by row and column.
const BRAILLE_BLANK: u32 = 0x2800;
const BRAILLE_BITS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// Everything that is drawn on the field, measured in the camera's dots.
struct Scene {
    scale: Scale,
    pattern: Option<Raster>,
    stamp: Option<Raster>,
    /// The colour of each cell state. Empty under a rule of two states.
    colours: Vec<Color>,
    /// The cursor's dot, or `None` during playback or off screen.
    cursor: Option<Dot>,
    selection: Option<[Range<u32>; 2]>,
    grid: Option<[Range<u32>; 2]>,
}

/// Draws the field into `area`, which must be at the top left of the buffer.
pub fn draw(controls: &Controls, area: Rect, buffer: &mut Buffer) {
    let view = &controls.view;
    let pattern = controls.state.pattern();
    let scene = Scene {
        scale: controls.scale(),
        pattern: view.camera.raster(pattern).ok(),
        stamp: view.placed_stamp().and_then(|stamp| view.camera.raster(&stamp).ok()),
        colours: state_colours(controls),
        cursor: view.camera.dot_of(&view.cursor).filter(|_| !controls.is_playing),
        selection: view.selection().map(|selection| view.camera.dots_over(&selection)),
        grid: pattern.grid().map(|grid| view.camera.dots_over_grid(grid)),
    };
    for position in area.positions() {
        let (symbol, style) = scene.character(position.x, position.y);
        buffer[position].set_char(symbol).set_style(style);
    }
}

/// Returns the colour of each cell state. Returns none under a rule of two states, where cells have the terminal's own
/// colours.
pub fn state_colours(controls: &Controls) -> Vec<Color> {
    let rule = controls.state.pattern().rule();
    let colours = if rule.states() > 2 { Theme::Dark.state_colours(rule) } else { Vec::new() };
    colours.into_iter().map(|[red, green, blue]| Color::Rgb(red, green, blue)).collect()
}

fn is_lit(raster: Option<&Raster>, (column, row): Dot) -> bool {
    raster.is_some_and(|raster| raster.density(column, row) > 0.0)
}

fn covers([columns, rows]: &[Range<u32>; 2], (column, row): Dot) -> bool {
    columns.contains(&column) && rows.contains(&row)
}

impl Scene {
    fn character(&self, column: u16, row: u16) -> (char, Style) {
        let first = self.scale.first_dot(column, row);
        let cursor = self.cursor.filter(|&cursor| self.dots_from(first).any(|dot| dot == cursor));
        let symbol = self.symbol(first, cursor, column);
        let touches = |area: &[Range<u32>; 2]| self.dots_from(first).any(|dot| covers(area, dot));
        let (symbol, mut style) = self.coloured(first, symbol, cursor.is_some());
        if self.selection.as_ref().is_some_and(touches) {
            style = style.bg(Color::Blue);
        }
        if let Some(cursor) = cursor {
            style = style.fg(if is_lit(self.pattern.as_ref(), cursor) { Color::LightRed } else { Color::Yellow });
        } else if self.dots_from(first).any(|dot| is_lit(self.stamp.as_ref(), dot)) {
            style = style.fg(Color::Cyan);
        } else if symbol == ' ' && !self.grid.as_ref().is_none_or(touches) {
            return ('·', style.add_modifier(Modifier::DIM));
        }
        (symbol, style)
    }

    /// Returns the symbol and colours of a character. Where several dots must share one colour, they get that of
    /// their most prominent state.
    fn coloured(&self, first: Dot, symbol: char, has_cursor: bool) -> (char, Style) {
        let (Some(&background), Some(raster)) = (self.colours.first(), &self.pattern) else {
            return (symbol, Style::new());
        };
        let colour = |state: u8| self.colours[usize::from(state)];
        let states: Vec<u8> = self.dots_from(first).map(|(column, row)| raster.state(column, row)).collect();
        match states[..] {
            [upper @ 1..=u8::MAX, lower @ 1..=u8::MAX] if !has_cursor => {
                ('▀', Style::new().fg(colour(upper)).bg(colour(lower)))
            }
            _ => (symbol, Style::new().fg(colour(raster.leading_state(self.dots_from(first)).max(1))).bg(background)),
        }
    }

    /// Returns the dots of a character, given its top-left dot.
    fn dots_from(&self, (left, top): Dot) -> impl Iterator<Item = Dot> {
        let (across, down) = self.scale.dots_per_character();
        (top..top + down).flat_map(move |row| (left..left + across).map(move |column| (column, row)))
    }

    fn shows_cell(&self, dot: Dot) -> bool {
        is_lit(self.pattern.as_ref(), dot) || is_lit(self.stamp.as_ref(), dot)
    }

    /// Returns the symbol of the character whose top-left dot is `first`. `cursor` is `Some` only if the cursor is
    /// within this character.
    fn symbol(&self, first: Dot, cursor: Option<Dot>, column: u16) -> char {
        let (left, top) = first;
        match self.scale {
            Scale::Large => match (self.shows_cell(first), cursor) {
                (true, Some(_)) => '▓',
                (false, Some(_)) => ['[', ']'][usize::from(column % 2)],
                (true, None) => '█',
                (false, None) => ' ',
            },
            Scale::HalfBlocks => {
                let [upper, lower] = [first, (left, top + 1)].map(|dot| self.shows_cell(dot) || Some(dot) == cursor);
                [' ', '▀', '▄', '█'][usize::from(upper) + 2 * usize::from(lower)]
            }
            Scale::Braille(_) => {
                let lit = self.dots_from(first).filter(|&dot| self.shows_cell(dot));
                match lit.map(|(x, y)| BRAILLE_BITS[(y - top) as usize][(x - left) as usize]).sum::<u32>() {
                    0 if cursor.is_some() => '+',
                    0 => ' ',
                    bits => char::from_u32(BRAILLE_BLANK + bits).expect("every byte is a braille character"),
                }
            }
        }
    }
}
