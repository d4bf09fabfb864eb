//! Taking gliders off the field once nothing can catch them, so that they cost no more steps.
//!
//! In B3/S23 no pattern's front moves along a diagonal faster than a glider does: x+y gains at
//! most 1 in two generations. So a glider that leads everything else in its own direction is free.

use crate::engine::tiles::Field;
use crate::geometry::{Orientation, Point};
use crate::kernel::bits::{Tile, set_bits};

/// The lead, in x+y, that keeps every cell from having neighbours on both sides. That takes 5, and
/// the phases of the glider and of the front behind it take up to 3 more.
const LEAD: i64 = 10;
/// Two phases of the glider that heads south-east. The other two are their mirror images.
const PHASES: [[Point; 5]; 2] = [[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]], [[0, 0], [2, 0], [1, 1], [2, 1], [1, 2]]];

/// A glider's heading by its 3x3 cells.
pub(super) struct Gliders([Option<Point>; 512]);

impl Gliders {
    pub fn new() -> Self {
        let mut headings = [None; 512];
        for (phase, turn) in PHASES.iter().flat_map(|phase| Orientation::all().map(move |turn| (phase, turn))) {
            let bits = phase.iter().map(|&[x, y]| turn.apply([x - 1, y - 1])).map(|[x, y]| 1usize << (3 * y + x + 4));
            headings[bits.sum::<usize>()] = Some(turn.apply([1, 1]));
        }
        Self(headings)
    }

    /// Removes one free glider, if some tile holds nothing else.
    pub fn release_one(&self, field: &mut Field) -> bool {
        let is_free = |(corner, tile): &(Point, &Tile)| {
            self.alone_in(tile).is_some_and(|(centre, [dx, dy])| {
                let limit = dx * (corner[0] + centre[0]) + dy * (corner[1] + centre[1]) - 2 - LEAD;
                field.tiles().all(|(other, cells)| other == *corner || stays_behind(other, cells, [dx, dy], limit))
            })
        };
        let free = field.changed_tiles().find(is_free).map(|(corner, _)| corner);
        free.map(|corner| field.erase_tile(corner)).is_some()
    }

    /// The centre and the heading of the glider that is all that a tile holds.
    fn alone_in(&self, tile: &Tile) -> Option<(Point, Point)> {
        let columns = tile.difference(&Tile::EMPTY).iter().fold(0, |all, band| all | band);
        let first_of_three =
            |bits: u64| (bits != 0 && bits >> bits.trailing_zeros() == 7).then(|| bits.trailing_zeros() as usize);
        let (left, top) = (first_of_three(columns)?, first_of_three(tile.occupied_rows())?);
        let shape: u64 = (0..3).map(|y| tile.row(top + y) >> left << (3 * y)).sum();
        Some(([left as i64 + 1, top as i64 + 1], self.0[shape as usize]?))
    }
}

/// Whether no cell of a tile is further along `heading` than `limit`.
fn stays_behind(corner: Point, tile: &Tile, [dx, dy]: Point, limit: i64) -> bool {
    let limit = limit - dx * corner[0] - dy * corner[1];
    let furthest = |y: i64| {
        if dx > 0 { i64::from(tile.row(y as usize).ilog2()) } else { -i64::from(tile.row(y as usize).trailing_zeros()) }
    };
    (dx.max(0) + dy.max(0)) * (Tile::SIDE - 1) <= limit
        || set_bits(tile.occupied_rows()).all(|y| furthest(y) + dy * y <= limit)
}

#[test]
fn every_phase_of_a_glider_is_released_only_when_it_leads() {
    let (gliders, rule) = (Gliders::new(), crate::Rule::default());
    let mut field = Field::new(&rule, None, None, u64::MAX).unwrap();
    for (turn, generations) in Orientation::all().flat_map(|turn| (1..=4).map(move |generations| (turn, generations))) {
        for (block_at, is_free) in [([-100, -100], true), ([100, 100], false), ([200, -204], false)] {
            let block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [x + block_at[0], y + block_at[1]]);
            field.load_cells(PHASES[0].iter().chain(&block).map(|&cell| turn.apply(cell).map(|at| at + 30))).unwrap();
            field.advance(generations).unwrap();
            assert_eq!(gliders.release_one(&mut field), is_free, "{turn:?} {generations} {block_at:?}");
            field.advance(32).unwrap();
            assert_eq!(field.population(), if is_free { 4 } else { 9 });
        }
    }
}
