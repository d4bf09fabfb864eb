//! The tiles that exist, and how each finds its neighbours.
//!
//! Every tile has two phases. In phase 0 the tile in column i and row j starts at the cell
//! (48i, 48j), and in phase 1 eight cells further right and down. A visit steps a 64x64 window of
//! one phase into the tile at its centre in the other. Staggered like this, a window spans four
//! tiles in place of nine.

use crate::collections::Map;
use crate::engine::pages::Pages;
use crate::error::Stop;
use crate::geometry::{Area, Point};
use crate::kernel::Window;
use crate::kernel::bits::Tile;

/// A tile's place in the lists. Number 0 is always empty, and stands for every missing tile.
pub(super) type Number = u32;
pub(super) type Phase = usize;

/// The other tiles of a tile's window: east, south and south-east from phase 0, and west, north
/// and north-west from phase 1.
pub(super) fn window_offset(phase: Phase, link: usize) -> Point {
    [[1, 0], [0, 1], [1, 1]][link].map(|at| if phase == 0 { at } else { -at })
}

pub(super) fn area(place: Point, phase: Phase) -> Area {
    Area::sized(place.map(|at| at * Tile::SIDE + phase as i64 * Tile::HALO), [Tile::SIDE; 2])
}

pub(super) fn place_of(cell: Point, phase: Phase) -> Point {
    cell.map(|at| (at - phase as i64 * Tile::HALO).div_euclid(Tile::SIDE))
}

/// The places of the tiles that an area touches, each with the part that it holds.
pub(super) fn places_over(cells: Area, phase: Phase) -> impl Iterator<Item = (Point, Area)> {
    let (first, last) = (place_of(cells.start, phase), place_of(cells.end.map(|end| end - 1), phase));
    let places = (first[1]..=last[1]).flat_map(move |row| (first[0]..=last[0]).map(move |column| [column, row]));
    places.map(move |place| (place, area(place, phase).intersection(cells)))
}

#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    pub place: Point,
    /// By phase, as in [`window_offset`].
    pub links: [[Number; 3]; 2],
    pub is_in_use: bool,
    pub is_queued: bool,
}

impl Site {
    #[inline(always)]
    pub fn window<'a>(&self, number: Number, phase: Phase, cells: &'a [Tile]) -> Window<'a> {
        let [beside, beyond, diagonal] = self.links[phase];
        let numbers = if phase == 0 { [number, beside, beyond, diagonal] } else { [diagonal, beyond, beside, number] };
        Window { tiles: numbers.map(|number| &cells[number as usize]), in_north_west: phase == 0 }
    }
}

pub(super) struct Atlas {
    /// By phase.
    pub cells: [Pages<Tile>; 2],
    pub sites: Vec<Site>,
    numbers: Map<Point, Number>,
    free: Vec<Number>,
    /// The most tiles that there is memory for.
    pub limit: usize,
}

impl Atlas {
    pub fn new() -> Result<Self, Stop> {
        let cells = Pages::new(64).zip(Pages::new(64)).ok_or(Stop::Memory)?.into();
        Ok(Self { cells, sites: vec![Site::default()], numbers: Map::default(), free: Vec::new(), limit: 0 })
    }

    pub fn clear(&mut self) {
        self.cells.iter_mut().for_each(|cells| cells[..self.sites.len()].fill(Tile::EMPTY));
        self.sites.truncate(1);
        self.numbers.clear();
        self.free.clear();
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    pub fn numbers(&self) -> impl Iterator<Item = Number> + '_ {
        (0..).zip(&self.sites).filter(|site| site.1.is_in_use).map(|site| site.0)
    }

    /// 0 if there is no such tile.
    pub fn find(&self, place: Point) -> Number {
        self.numbers.get(&place).copied().unwrap_or(0)
    }

    pub fn find_or_add(&mut self, place: Point) -> Result<Number, Stop> {
        match self.find(place) {
            0 => self.add(place),
            number => Ok(number),
        }
    }

    pub fn add(&mut self, place: Point) -> Result<Number, Stop> {
        let number = self.free.pop().map_or_else(|| self.append(), Ok)?;
        let mut links = [[0; 3]; 2];
        for (phase, link) in (0..6).map(|at| (at / 3, at % 3)) {
            let offset = window_offset(phase, link);
            links[phase][link] = self.find([place[0] + offset[0], place[1] + offset[1]]);
        }
        self.sites[number as usize] = Site { place, links, is_in_use: true, is_queued: false };
        self.numbers.insert(place, number);
        self.link_back(links, number);
        Ok(number)
    }

    fn append(&mut self) -> Result<Number, Stop> {
        let count = self.sites.len();
        if count >= self.limit.min(Number::MAX as usize) {
            return Err(Stop::Memory);
        }
        for cells in self.cells.iter_mut().filter(|cells| cells.len() == count) {
            cells.resize(2 * count).ok_or(Stop::Memory)?;
        }
        self.sites.push(Site::default());
        Ok(count as Number)
    }

    fn link_back(&mut self, links: [[Number; 3]; 2], to: Number) {
        for (phase, link) in (0..6).map(|at| (at / 3, at % 3)) {
            self.sites[links[phase][link] as usize].links[1 - phase][link] = to;
        }
    }

    /// Removes the tiles that are empty in both phases and not about to be visited.
    pub fn remove_empty(&mut self) {
        for number in 1..self.sites.len() {
            let site = self.sites[number];
            if site.is_in_use && !site.is_queued && self.cells.iter().all(|cells| cells[number].is_empty()) {
                self.sites[number].is_in_use = false;
                self.numbers.remove(&site.place);
                self.free.push(number as Number);
                self.link_back(site.links, 0);
            }
        }
    }
}
