//! The [`Stepper`] implementation of the field of bit tiles, which analysis uses.

use super::field::Field;
use super::layout::Phase;
use crate::collections::Map;
use crate::engine::stepper::{BitmapVisitor, Stepper, Trail, add_trails};
use crate::engine::tiles::tiling::Tiling;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::kernel::bits::{Tile, set_bits};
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

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop> {
        self.advance_by_visits(generations, limits)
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
        self.trace(generations, |corner, trace| add_trace(corner, trace, trails))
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
            add_trace(corner, &Trace { now: Tile::EMPTY, ever }, trails)?;
        }
        Ok(advanced)
    }

    fn size(&self) -> usize {
        self.atlas.len()
    }

    fn activity(&self) -> usize {
        self.active_tiles()
    }
}

/// Adds a trail for each horizontal run of cells that ever live in a tile's trace, given the tile's top-left cell.
fn add_trace([left, top]: Point, Trace { now, ever }: &Trace, trails: &mut Capped<Vec<Trail>>) -> Result<(), Stop> {
    let add_row = |y: i64| add_trails([left, top + y], ever.row(y as usize), now.row(y as usize), trails);
    set_bits(ever.occupied_rows()).try_for_each(add_row)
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
}
