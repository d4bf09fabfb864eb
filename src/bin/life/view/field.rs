//! Drawing the cells.

use super::camera::{Camera, Scale};
use super::editor::Editor;
use life::render::Raster;
use life::{BigInt, Pattern};
use num_traits::ToPrimitive;
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

const BRAILLE_BITS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

fn raster(pattern: &Pattern, camera: &Camera) -> Option<Raster> {
    let (columns, rows) = camera.dots();
    Raster::new(pattern, &camera.corner(), camera.scale.zoom(), columns, rows).ok()
}

/// The dots of the screen that show the grid, as a range for each axis.
fn grid_dots(pattern: &Pattern, camera: &Camera) -> [std::ops::RangeInclusive<i64>; 2] {
    let (sides, corner) = (pattern.grid().map_or([0, 0], |grid| [grid.width(), grid.height()]), camera.corner());
    let dot = |cell: [i64; 2]| {
        let (x, y) = Raster::dot_of(&cell[0].into(), &cell[1].into(), camera.scale.zoom());
        [x - &corner.0, y - &corner.1].map(|at: BigInt| at.clamp((-1).into(), (1 << 20).into()).to_i64().unwrap_or(0))
    };
    let (first, last) = (dot(sides.map(|side| -(side as i64 / 2))), dot(sides.map(|side| (side as i64 - 1) / 2)));
    [0, 1].map(|axis| if sides[axis] == 0 { 0..=i64::MAX } else { first[axis]..=last[axis] })
}

/// Draws at the top left of the buffer.
pub fn draw(editor: &Editor, buffer: &mut Buffer) {
    let (camera, pattern) = (&editor.camera, editor.now.pattern());
    let layers = [raster(pattern, camera), editor.placed_stamp().and_then(|stamp| raster(&stamp, camera))];
    let is_lit =
        |layer: usize, (x, y): (u32, u32)| layers[layer].as_ref().is_some_and(|raster| raster.density(x, y) > 0.0);
    let (cursor, [columns, rows]) = (camera.dot_of(&editor.cursor), grid_dots(pattern, camera));
    let (across, down) = match camera.scale {
        Scale::Large => (1, 1),
        Scale::HalfBlocks => (1, 2),
        Scale::Braille(_) => (2, 4),
    };
    for place in (0..camera.size.1).flat_map(|row| (0..camera.size.0).map(move |column| (column, row))) {
        let (left, top) = camera.scale.dots(place);
        let dots = || (0..down).flat_map(move |y| (0..across).map(move |x| (left + x, top + y)));
        let shows = |dot: (u32, u32)| is_lit(0, dot) || is_lit(1, dot);
        let has_cursor = dots().any(|dot| Some(dot) == cursor) && !editor.is_playing;
        let mut style = if dots().any(|dot| is_lit(1, dot)) { Style::new().fg(Color::Cyan) } else { Style::new() };
        let mut symbol = match camera.scale {
            Scale::Large if has_cursor && shows((left, top)) => '▓',
            Scale::Large if has_cursor => ['[', ']'][usize::from(place.0 % 2)],
            Scale::Large => {
                if shows((left, top)) {
                    '█'
                } else {
                    ' '
                }
            }
            Scale::HalfBlocks => {
                let [upper, lower] =
                    [(left, top), (left, top + 1)].map(|dot| shows(dot) || has_cursor && Some(dot) == cursor);
                [' ', '▀', '▄', '█'][usize::from(upper) + 2 * usize::from(lower)]
            }
            Scale::Braille(_) => match dots()
                .filter(|&dot| shows(dot))
                .map(|(x, y)| BRAILLE_BITS[(y - top) as usize][(x - left) as usize])
                .sum::<u32>()
            {
                0 => {
                    if has_cursor {
                        '+'
                    } else {
                        ' '
                    }
                }
                bits => char::from_u32(0x2800 + bits).unwrap_or('?'),
            },
        };
        if has_cursor {
            style = style.fg(if cursor.is_some_and(|dot| is_lit(0, dot)) { Color::LightRed } else { Color::Yellow });
        } else if symbol == ' ' && !dots().any(|(x, y)| columns.contains(&x.into()) && rows.contains(&y.into())) {
            (symbol, style) = ('·', style.add_modifier(Modifier::DIM));
        }
        if let Some(cell) = buffer.cell_mut(place) {
            cell.set_char(symbol).set_style(style);
        }
    }
}
