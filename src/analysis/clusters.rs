//! Cutting a field into clusters: groups of cells that come within two cells of each other.

use crate::engine::tiles::Field;
use crate::error::Stop;
use crate::geometry::Point;
use crate::kernel::bits::{Tile, low_bits, set_bits, set_runs};
use crate::limits::{Limits, check_memory};

/// Disjoint sets of numbers.
#[derive(Default)]
pub(super) struct Partition(Vec<usize>);

impl Partition {
    pub fn of(count: usize) -> Self {
        Self((0..count).collect())
    }

    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each member's set, with the sets numbered in the order of their first members.
    pub fn numbered(mut self) -> Vec<usize> {
        let mut count = 0;
        for member in 0..self.0.len() {
            // A parent is never after its child, so it holds its number by now.
            let parent = self.0[member];
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += usize::from(parent == member);
        }
        self.0
    }
}

/// Cells side by side that live at some time.
#[derive(Clone, Copy)]
struct Run {
    y: i64,
    start: i64,
    end: i64,
    /// Which of them live at the start.
    cells: u64,
    stretch: usize,
}

/// Runs of one row with no gap wider than a cell.
#[derive(Clone, Copy)]
struct Stretch {
    y: i64,
    start: i64,
    end: i64,
}

/// The lists are kept for their allocations.
#[derive(Default)]
pub(super) struct Clusters {
    runs: Vec<Run>,
    stretches: Vec<Stretch>,
    /// Each cluster's first cell, and all its cells as seen from there, in reading order.
    found: Vec<(Point, Vec<Point>)>,
    count: usize,
}

impl Clusters {
    /// Finds the clusters of the field as it is, linked through the next `window` generations.
    /// Returns by how many generations that advanced the field.
    pub fn find(&mut self, field: &mut Field, window: u64, limits: &Limits) -> Result<u64, Stop> {
        self.runs.clear();
        let mut advanced = 0;
        loop {
            let generations = (window - advanced).min(Tile::HALO as u64);
            field.trace(generations as u32, |corner, now, union| {
                self.add(corner, if advanced == 0 { now } else { &Tile::EMPTY }, union)
            })?;
            // The stretches, the sets and the cells come to as much again, twice over.
            check_memory(3 * size_of_val(&*self.runs), field.memory())?;
            if advanced + generations == window {
                break;
            }
            limits.check()?;
            field.visit(generations as u32)?;
            advanced += generations;
        }
        let cluster_of = self.link();
        self.count = 0;
        for run in &self.runs {
            let cluster = cluster_of[run.stretch];
            if cluster == self.count {
                self.found.resize_with(self.found.len().max(cluster + 1), Default::default);
                self.found[cluster].1.clear();
                self.count += 1;
            }
            let (first, cells) = &mut self.found[cluster];
            for x in set_bits(run.cells).map(|bit| run.start + bit) {
                if cells.is_empty() {
                    *first = [x, run.y];
                }
                cells.push([x - first[0], run.y - first[1]]);
            }
        }
        Ok(advanced)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Point, &[Point])> {
        self.found[..self.count].iter().map(|(first, cells)| (*first, cells.as_slice()))
    }

    fn add(&mut self, [left, top]: Point, now: &Tile, union: &Tile) {
        for y in set_bits(union.occupied_rows()) {
            for (x, length) in set_runs(union.row(y as usize)) {
                let cells = now.row(y as usize) >> x & low_bits(length);
                self.runs.push(Run { y: top + y, start: left + x, end: left + x + length, cells, stretch: 0 });
            }
        }
    }

    /// Sorts the runs into stretches, and returns each stretch's cluster.
    fn link(&mut self) -> Vec<usize> {
        self.runs
            .sort_unstable_by_key(|run| i128::from(run.y) << 64 | i128::from(run.start.wrapping_sub(i64::MIN) as u64));
        self.stretches.clear();
        for run in &mut self.runs {
            match self.stretches.last_mut().filter(|last| last.y == run.y && run.start <= last.end + 1) {
                Some(last) => last.end = last.end.max(run.end),
                None => self.stretches.push(Stretch { y: run.y, start: run.start, end: run.end }),
            }
            run.stretch = self.stretches.len() - 1;
        }
        let mut partition = Partition::of(self.stretches.len());
        for rows_up in [1, 2] {
            let mut first = 0;
            for (at, &Stretch { y, start, end }) in self.stretches.iter().enumerate() {
                while (self.stretches[first].y, self.stretches[first].end + 1) < (y - rows_up, start) {
                    first += 1;
                }
                let near = (first..at).take_while(|&other| {
                    self.stretches[other].y == y - rows_up && self.stretches[other].start <= end + 1
                });
                near.for_each(|other| partition.join(at, other));
            }
        }
        partition.numbered()
    }
}
