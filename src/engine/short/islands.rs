//! Running a small pattern as *islands*: groups of cells that are too far apart to meet within a step, and so can be
//! stepped one by one.
//!
//! Unlike HashLife's squares, an island has the same cache key wherever it lies. So a ship is stepped once in each
//! phase, and a collision once, at however many positions they occur.

use super::shapes::{APART, Island, STRIDE, Shapes, WIDEST};
use crate::engine::kept::MEMORY_OF_TOOL;
use crate::geometry::minus;
use crate::kernel::bits::Leaf;
use crate::kernel::{Kernel, Scale};
use crate::pattern::patchwork::{FewLeaves, SmallTreeBuilder};
use crate::pattern::tree::Tree;

/// The most islands that are stepped. Every step compares all pairs, so with more, tiles are quicker.
const MOST_ISLANDS: usize = 16;
/// The memory limit of the shape cache, which is room for some tens of thousands of shapes.
const MOST_BYTES: usize = MEMORY_OF_TOOL as usize;

/// A pattern as a list of islands, with the cache of their shapes. The islands' areas are in lattice coordinates.
pub(super) struct Islands {
    shapes: Shapes,
    /// The islands of the current generation. No cell is in two of them.
    now: Vec<Island>,
}

impl Islands {
    /// Creates an empty pattern. The rule must have two states and not alternate, and the plane must be unbounded.
    pub fn new(kernel: Kernel) -> Self {
        Self { shapes: Shapes::new(kernel), now: Vec::new() }
    }

    /// Replaces the pattern with the cells of `leaves`. The shape cache is kept, unless it is nearly full.
    pub fn load(&mut self, leaves: &FewLeaves<'_>) {
        /// The bytes that are kept free for the new shapes of one run.
        const ROOM: usize = MOST_BYTES / 8;
        if self.shapes.bytes() > MOST_BYTES - ROOM {
            self.shapes.clear();
        }
        self.now.clear();
        for (place, leaf) in leaves.iter() {
            let rows = leaf.rows().map(u64::from);
            self.shapes.cut(&rows, u64::MAX, place.map(|at| at * Leaf::SIDE), &mut self.now);
        }
    }

    /// Advances by up to `generations`, and returns how many it ran. It stops early if an island gets too large, there
    /// are too many, or the shape cache is full.
    pub fn advance(&mut self, generations: u32) -> u32 {
        let mut done = 0;
        while done < generations && self.can_step() {
            let stride = (generations - done).min(STRIDE as u32);
            // Go backwards, so that the islands which the loop adds or moves have all been stepped already.
            for at in (0..self.now.len()).rev() {
                let corner = self.now[at].area.start;
                match self.shapes.future(&self.now[at], stride) {
                    [only] => self.now[at] = only.moved(corner),
                    parts => {
                        self.now.swap_remove(at);
                        self.now.extend(parts.iter().map(|part| part.moved(corner)));
                    }
                }
            }
            done += stride;
        }
        done
    }

    /// Joins the islands that could meet within a step. Returns whether all islands can then be stepped.
    #[inline]
    fn can_step(&mut self) -> bool {
        if self.now.len() > MOST_ISLANDS || self.shapes.bytes() > MOST_BYTES {
            return false;
        }
        let mut at = 0;
        while let Some(island) = self.now.get(at) {
            if island.area.size().iter().any(|&side| side > WIDEST) {
                return false;
            }
            let reach = island.area.grown(APART);
            match self.now[..at].iter().position(|other| !other.area.intersection(reach).is_empty()) {
                None => at += 1,
                Some(near) if self.join(near, at) => at = near,
                Some(_) => return false,
            }
        }
        true
    }

    /// Replaces two islands by their union. Returns false, and changes nothing, if that would be too large.
    fn join(&mut self, earlier: usize, later: usize) -> bool {
        let area = self.now[earlier].area.union(self.now[later].area);
        let [width, height] = area.size();
        if width.max(height) > WIDEST {
            return false;
        }
        let mut rows = [0; WIDEST as usize];
        for island in [self.now[earlier], self.now.swap_remove(later)] {
            let [x, y] = minus(island.area.start, area.start);
            for (row, own) in rows[y as usize..].iter_mut().zip(self.shapes.rows_of(&island)) {
                *row |= own << x;
            }
        }
        self.now[earlier] = self.shapes.island(&rows[..height as usize], area);
        true
    }

    pub fn tree(&self) -> Tree {
        let mut patchwork = SmallTreeBuilder::default();
        for island in &self.now {
            patchwork.paint(island.area.start, self.shapes.rows_of(island).iter().copied());
        }
        patchwork.into_tree(Scale::BIT)
    }
}
