//! The [`Stepper`] implementation of the field of bit tiles, which analysis uses.

use super::atlas::TileId;
use super::field::Field;
use super::layout::Phase;
use super::queue::Change;
use super::zones::Zones;
use crate::collections::Map;
use crate::engine::stepper::{BitmapVisitor, Lead, Stepper, Trail};
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::kernel::bits::{Tile, low_bits, set_bits, set_runs};
use crate::kernel::{Scale, Trace};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;

impl Stepper for Field {
    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.load_pattern(pattern)
    }

    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.load_list(cells)
    }

    fn advance(&mut self, mut generations: u64, _: &Limits) -> Result<(), Stop> {
        while generations > 0 {
            let in_visit = generations.min(self.generations_per_visit().into());
            self.visit(in_visit as u32)?;
            generations -= in_visit;
        }
        Ok(())
    }

    fn population(&self) -> u64 {
        self.count_cells()
    }

    fn bounds(&self) -> Option<Area> {
        self.bounding_area()
    }

    fn state(&self, cell: Point) -> u8 {
        let position = self.position_of(cell);
        let [x, y] = minus(cell, self.cells_at(self.phase, position).start);
        let tile = self.atlas.tile(self.atlas.find(position), self.phase);
        self.kernel.scale().state(|y| tile.row(y), x as usize, y as usize)
    }

    fn has_states(&self) -> bool {
        self.kernel.scale() != Scale::BIT
    }

    fn places(&self) -> Vec<Point> {
        let mut cells = Vec::new();
        for (position, tile) in self.occupied() {
            let corner = self.cells_at(self.phase, position).start;
            let tile = tile.silhouette(self.kernel.scale());
            for y in set_bits(tile.occupied_rows()) {
                cells.extend(set_bits(tile.row(y as usize)).map(|x| plus(corner, [x, y])));
            }
        }
        cells
    }

    fn tree(&self) -> Result<Tree> {
        self.to_tree()
    }

    fn for_each_bitmap(&mut self, each: BitmapVisitor) -> Result<(), Stop> {
        if self.phase != Phase::Aligned {
            // A visit of no generations only moves the cells to the other phase.
            self.visit(0)?;
        }
        for (position, tile) in self.occupied() {
            let corner = self.cells_at(self.phase, position).start;
            each(corner, &std::array::from_fn::<_, { Tile::SIDE as usize }, _>(|y| tile.row(y)))?;
        }
        Ok(())
    }

    fn look_ahead(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>) -> Result<u64, Stop> {
        self.trace(generations, |corner, trace| add_trails(corner, trace, trails))
    }

    fn sweep(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>, limits: &Limits) -> Result<u64, Stop> {
        // The cells that have lived so far, keyed by the corner of each tile of either phase.
        let mut envelope = Capped::<Map<Point, Tile>>::new(trails.new_claim());
        let mut advanced = 0;
        loop {
            let looked_ahead = self.trace(generations - advanced, |corner, Trace { ever, .. }| {
                if !ever.is_empty() {
                    let words = envelope.with_room(1)?.entry(corner).or_default().0.as_flattened_mut();
                    words.iter_mut().zip(ever.0.as_flattened()).for_each(|(word, more)| *word |= more);
                }
                Ok(())
            })?;
            limits.check()?;
            if advanced + looked_ahead == generations {
                break;
            }
            self.advance(looked_ahead, limits)?;
            advanced += looked_ahead;
        }
        for (&corner, &ever) in envelope.iter() {
            add_trails(corner, &Trace { now: Tile::EMPTY, ever }, trails)?;
        }
        Ok(advanced)
    }

    /// Removes an escaping ship, but only one that is alone in a tile that has just changed.
    fn remove_leader(&mut self, lead_of: &dyn Fn(usize) -> Option<Lead>) -> Option<u64> {
        let changed = self.changes.iter().filter(|change| change.zones != Zones::NONE);
        let id = changed.map(|change| change.id).find(|&id| self.holds_leader(id, lead_of))?;
        // The other phase still has the group as of one visit ago. Waking its readers now erases that
        // in the next visit, and that change wakes this tile for the one after.
        let erased = std::mem::take(self.atlas.tile_mut(id, self.phase));
        self.changes.push(Change { id, zones: Zones::of(erased.changes_from(&Tile::EMPTY), self.phase) });
        Some(erased.0.as_flattened().iter().map(|word| u64::from(word.count_ones())).sum())
    }

    fn size(&self) -> usize {
        self.atlas.len()
    }

    fn activity(&self) -> usize {
        self.active_tiles()
    }
}

/// Adds a trail for each horizontal run of cells that ever live in a tile's trace, given the tile's top-left cell.
fn add_trails([left, top]: Point, Trace { now, ever }: &Trace, trails: &mut Capped<Vec<Trail>>) -> Result<(), Stop> {
    for y in set_bits(ever.occupied_rows()) {
        for (x, length) in set_runs(ever.row(y as usize)) {
            let alive_now = now.row(y as usize) >> x & low_bits(length);
            trails.push(Trail { y: top + y, start: left + x, end: left + x + length, alive_now })?;
        }
    }
    Ok(())
}

impl Field {
    /// Calls `each` with the corner and the trace of each tile: the cells that live now and those that live at any
    /// time, a bit for each. The trace covers as many of the next `generations` as one visit can run. Returns that
    /// number.
    fn trace(
        &mut self,
        generations: u64,
        mut each: impl FnMut(Point, &Trace) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let span = self.span(generations.min(self.generations_per_visit().into()) as u32);
        // The queue stays filled for the next visit, which then steps more tiles than it has to.
        self.queue_everything()?;
        for &id in &self.queue.ids {
            let site = &self.atlas.sites[id as usize];
            let window = site.window(id, self.phase, &self.atlas.cells[self.phase]);
            let mut trace = self.kernel.trace_window(window, span);
            if self.has_states() {
                trace = Trace {
                    now: trace.now.silhouette(self.kernel.scale()),
                    ever: trace.ever.silhouette(self.kernel.scale()),
                };
            }
            // The centre of a window is a tile of the other phase.
            each(self.cells_at(self.phase.other(), site.position).start, &trace)?;
        }
        Ok(span.generations.into())
    }

    /// Returns whether a tile holds only one 3x3 group, which is as far ahead of all other cells as `lead_of` requires.
    fn holds_leader(&self, id: TileId, lead_of: &dyn Fn(usize) -> Option<Lead>) -> bool {
        let group = lone_group(self.atlas.tile(id, self.phase));
        let Some((centre, Lead { heading, distance })) =
            group.and_then(|(centre, shape)| Some((centre, lead_of(shape)?)))
        else {
            return false;
        };
        let corner_of = |id: TileId| self.phase.area(self.atlas.position(id)).start;
        let furthest_allowed = along(heading, plus(corner_of(id), centre)) - distance;
        self.atlas.ids().filter(|&other| other != id).all(|other| {
            let within_tile = furthest_allowed - along(heading, corner_of(other));
            stays_behind(self.atlas.tile(other, self.phase), heading, within_tile)
        })
    }
}

/// How far a cell is along a diagonal heading: x+y for south-east.
fn along([dx, dy]: Point, [x, y]: Point) -> i64 {
    dx * x + dy * y
}

/// The centre and the shape of a tile's cells, if their bounding box is 3x3.
fn lone_group(tile: &Tile) -> Option<(Point, usize)> {
    let first_of_three = |bits: u64| {
        let first = set_bits(bits).next()?;
        (bits >> first == 0b111).then_some(first)
    };
    let left = first_of_three(tile.occupied_columns())?;
    let top = first_of_three(tile.occupied_rows())?;
    let cells: u64 = (0..3).map(|y| tile.row((top + y) as usize) >> left << (3 * y)).sum();
    Some(([left + 1, top + 1], cells as usize))
}

/// Whether no cell of a tile is further along `heading` than `limit`, in the tile's own coordinates.
fn stays_behind(tile: &Tile, heading: Point, limit: i64) -> bool {
    let foremost_corner = heading.map(|towards| if towards > 0 { Tile::SIDE - 1 } else { 0 });
    let foremost_in_row = |y: i64| {
        let row = tile.row(y as usize);
        let x = if heading[0] > 0 { row.ilog2() } else { row.trailing_zeros() };
        [x.into(), y]
    };
    along(heading, foremost_corner) <= limit
        || set_bits(tile.occupied_rows()).all(|y| along(heading, foremost_in_row(y)) <= limit)
}
