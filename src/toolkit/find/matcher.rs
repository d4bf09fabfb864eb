//! Finds the copies of the needle in a quadtree.
//!
//! A copy is sought by its *first cell* in reading order. Nothing touches a copy, so that cell has no neighbour before
//! it, which rules out most cells a row at a time. At the rest, each form's *probe* is compared: the part of it that is
//! within a leaf's size of the first cell.
//!
//! ~~~text
//! ? . . . ?      F   the first cell      . must be empty
//! ? . F . .      o   the other cells     ? may be anything
//! . . . o .
//! . o o o .      A probe that starts in one square ends within the three beside it and below it. So the copies that
//! . . . . .      belong to a square depend on that group of four alone.
//! ~~~
//!
//! The cells that must be empty are the form's *halo*. A position at which a probe matches is a *hit*. If a form is
//! larger than its probe, the hits are verified cell by cell, at a level whose squares are large enough to hold it.

use super::forms::Form;
use super::spots::{Spot, Spots};
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::error::Result;
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, low_bits, set_bits};
use crate::pattern::Pattern;
use crate::pattern::square::{EMPTY_QUAD, Id, LATTICE_ORIGIN, LEAF_LEVEL, Level, Quad, Squares};
use crate::pattern::tree::Tree;
use crate::platform::stack::deeper;
use crate::rule::Rule;

/// The neighbours that come after a cell in reading order.
const LATER_NEIGHBOURS: [Point; 4] = [[1, 0], [-1, 1], [0, 1], [1, 1]];

/// One row of bits in a probe.
struct ProbeRow {
    y: usize,
    /// The bits of the row that are compared.
    mask: u32,
    /// The values that the compared bits must have.
    bits: u32,
}

/// A leaf-sized bitmap of a form and its halo around the first cell, which is compared a row at a time.
struct Probe {
    /// The index of the form.
    form: usize,
    rows: Vec<ProbeRow>,
    /// The top-left corner of the form's bounding box, relative to that of the probe.
    corner: Point,
    /// Whether x + y must be odd at the corner of a copy, relative to the corner of a leaf. `None` unless the grid is
    /// triangular.
    needs_odd_corner: Option<bool>,
}

/// All cells of a form with their states, and its halo in state 0, for verifying a hit.
struct Outline {
    first_cell: Point,
    states: Vec<(Point, u8)>,
}

/// The probes of all forms, built for the scale (bits per cell) of the pattern that is searched.
pub(super) struct Probes {
    scale: Scale,
    /// The width of the halo, and at least 1. The first cell is in this row of a probe.
    margin: usize,
    /// Whether other cells may touch a copy. A form then has no halo, and any cell may be a first one.
    may_touch: bool,
    /// The probes, indexed by the [`neighbour_bits`] of their first cell.
    by_neighbours: [Vec<Probe>; 16],
    /// The column of the first cell in every probe.
    first_column: i64,
    /// The outline of each form. `None` if every form fits in its probe, so that hits need no verification.
    outlines: Option<Vec<Outline>>,
    /// The farthest that any form, with its halo, reaches to the left of its first cell.
    left: i64,
    /// The side of a square that holds every form with its halo, when their first cells are aligned.
    pub extent: i64,
}

/// The offsets from a cell of a copy at which no other cell may lie.
///
/// The halo of a square cell is its eight neighbours. Objects on hexagons are often made of cells that only share a
/// neighbour, so there the halo is the 18 cells within two steps. With fewer, parts of other objects would match.
pub(crate) fn halo_offsets(rule: &Rule) -> Vec<Point> {
    match rule.has_hexagonal_cells() {
        true => Area::within(2).points().filter(|[dx, dy]| (dx - dy).abs() <= 2).collect(),
        false => Area::within(1).points().collect(),
    }
}

/// The cells of a form with their states, and its halo: the cells around them, with state 0.
pub(crate) fn outline(cells: &CellList, halo: &[Point]) -> Vec<(Point, u8)> {
    let offsets = || halo.iter().copied();
    let mut states: Map<Point, u8> = Map::default();
    states.extend(
        cells.cells.iter().flat_map(|&cell| offsets().map(move |offset| plus(cell, offset))).map(|cell| (cell, 0)),
    );
    states.extend(cells.iter());
    states.into_iter().collect()
}

impl Probes {
    pub fn new(forms: &[Form], may_touch: bool, pattern: &Pattern, allowance: &Allowance) -> Result<Self> {
        let (scale, halo) = (pattern.tree().scale, if may_touch { vec![[0, 0]] } else { halo_offsets(pattern.rule()) });
        let margin = halo.iter().map(|&[dx, _]| dx).fold(1, i64::max);
        // Whether a triangle points up or down depends on its parity, which counts from the corner of a bounded grid.
        let leaf_corner = minus(LATTICE_ORIGIN, pattern.grid().map_or([0, 0], |grid| grid.corner()));
        let is_leaf_odd = (leaf_corner[0] ^ leaf_corner[1]) & 1 != 0;
        // An outline is collected in a hash map, which takes twice its memory again.
        let cells: usize = forms.iter().map(|form| form.cells.len()).sum();
        allowance.check_memory((3 * halo.len() * cells * size_of::<(Point, u8)>()) as u64)?;
        let side = scale.leaf_side() as i64;
        let most = |measure: fn(&Form) -> i64| forms.iter().map(measure).max().unwrap_or(0);
        let left = most(|form| form.cells.cells[0][0]) + margin;
        let right = most(|form| form.size[0] - form.cells.cells[0][0]) + margin;
        let extent = (left + right).max(most(|form| form.size[1]) + 2 * margin);
        let first_column = if extent <= side { left } else { left.min(side / 2) };
        let mut by_neighbours: [Vec<Probe>; 16] = Default::default();
        let mut outlines = Vec::new();
        for (number, form) in forms.iter().enumerate() {
            allowance.limits().check()?;
            let (first, outline) = (form.cells.cells[0], outline(&form.cells, &halo));
            let corner = minus([first_column, margin], first);
            let in_probe = outline.iter().map(|&(cell, state)| (plus(cell, corner), state));
            let in_probe = in_probe.filter(|&(cell, _)| Area::sized([0, 0], [side; 2]).contains(cell));
            let in_probe = in_probe.map(|(cell, state)| (cell.map(|at| at as usize), state));
            let all_bits = low_bits(1 << (2 * scale.0).min(3)) as u8;
            let mask = Leaf::from_cells(scale, in_probe.clone().map(|(cell, _)| (cell, all_bits)));
            let bits = Leaf::from_cells(scale, in_probe);
            // The first row is known to be empty near the first cell, so it comes last.
            let rows = (scale.side()..32).chain(0..scale.side()).filter(|&y| mask.row(y) != 0);
            let rows = rows.map(|y| ProbeRow { y, mask: mask.row(y), bits: bits.row(y) }).collect();
            let has = |offset: Point| outline.iter().any(|&(cell, state)| cell == plus(first, offset) && state != 0);
            let needs_odd_corner = pattern.rule().is_triangular().then(|| form.has_odd_corner() != is_leaf_odd);
            by_neighbours[if may_touch { 0 } else { neighbour_bits(has) }].push(Probe {
                form: number,
                rows,
                corner,
                needs_odd_corner,
            });
            outlines.push(Outline { first_cell: first, states: outline });
        }
        let outlines = (extent > side).then_some(outlines);
        Ok(Self { scale, margin: margin as usize, may_touch, by_neighbours, first_column, outlines, left, extent })
    }

    /// Returns the level of the squares to which copies are assigned.
    pub fn level(&self) -> Level {
        if self.outlines.is_some() { level_for(self.extent, self.scale) } else { LEAF_LEVEL }
    }

    /// Returns the hits in a 2x2 group of leaves, for the probes whose top-left corner is in the north-west leaf.
    fn hits(&self, [nw, ne, sw, se]: [&Leaf; 4]) -> Vec<Spot> {
        let scale = self.scale;
        let mut rows = [0; 64];
        for y in 0..32 {
            rows[y] = u64::from(nw.row(y)) | u64::from(ne.row(y)) << 32;
            rows[y + 32] = u64::from(sw.row(y)) | u64::from(se.row(y)) << 32;
        }
        let occupied = |y: usize| scale.occupied(|y| rows[y], y);
        let (side, first_bit) = (scale.side(), self.first_column << scale.0);
        let mut hits = Vec::new();
        for y in 0..scale.leaf_side() {
            let (above, own) = (occupied(y + self.margin - 1), occupied(y + self.margin));
            let first_cells =
                if self.may_touch { own } else { own & !(own << side | above | above << side | above >> side) };
            for bit in set_bits(first_cells >> first_bit & low_bits(Leaf::SIDE)) {
                let has = |[dx, dy]: Point| {
                    occupied(y + self.margin + dy as usize) >> (first_bit + bit + (dx << scale.0)) & 1 != 0
                };
                let rows = &rows[y << scale.0..];
                let fits =
                    |probe: &&Probe| probe.rows.iter().all(|row| (rows[row.y] >> bit) as u32 & row.mask == row.bits);
                for probe in
                    self.by_neighbours[if self.may_touch { 0 } else { neighbour_bits(has) }].iter().filter(fits)
                {
                    let corner = plus([bit >> scale.0, y as i64], probe.corner);
                    if probe.needs_odd_corner.is_none_or(|is_odd| is_odd == ((corner[0] ^ corner[1]) & 1 != 0)) {
                        hits.push(Spot { corner, form: probe.form });
                    }
                }
            }
        }
        hits
    }
}

/// Returns a mask with a bit for each of the [`LATER_NEIGHBOURS`] of a first cell, set if `has` finds a cell there.
#[inline]
fn neighbour_bits(has: impl Fn(Point) -> bool) -> usize {
    LATER_NEIGHBOURS.into_iter().fold(0, |bits, offset| bits << 1 | usize::from(has(offset)))
}

/// Returns the lowest level whose squares are at least `cells` wider than a leaf.
pub(super) fn level_for(cells: i64, scale: Scale) -> Level {
    (cells as u64 + scale.leaf_side() as u64).next_power_of_two().ilog2() + scale.0
}

/// A memoised recursion over a quadtree, which collects the copies in `spots`.
pub(super) struct Matcher<'a> {
    tree: &'a Tree,
    probes: &'a Probes,
    pub spots: Spots,
    /// The cached results of `copies`, keyed by the group of four squares and by whether the hits were verified.
    cache: Map<(Quad, bool), Id>,
    allowance: &'a Allowance,
}

impl<'a> Matcher<'a> {
    pub fn new(tree: &'a Tree, probes: &'a Probes, allowance: &'a Allowance) -> Self {
        Self { tree, probes, spots: Spots::new(tree.scale), cache: Map::default(), allowance }
    }

    /// Finds all copies, and returns their node in `spots`. That node covers a square of twice the root's size, with
    /// the root as its south-east quarter. The root's level must be at least [`Probes::level`].
    pub fn all(&mut self) -> Result<Id> {
        let root = self.tree.root;
        let mut quarters = EMPTY_QUAD;
        for (place, quarter) in quarters.iter_mut().enumerate() {
            let mut quad = EMPTY_QUAD;
            quad[3 - place] = root.id;
            *quarter = self.copies(quad, root.level, self.probes.outlines.is_some())?;
        }
        Ok(self.spots.add_quarters(quarters))
    }

    /// Returns the node of the copies that are assigned to the north-west square of `quad`. Unless `verify` is set,
    /// these are unverified hits.
    fn copies(&mut self, quad: Quad, level: Level, verify: bool) -> Result<Id> {
        if quad == EMPTY_QUAD {
            return Ok(Id::EMPTY);
        } else if level == LEAF_LEVEL {
            return Ok(self.spots.add_list(self.probes.hits(self.tree.leaves(quad))));
        } else if let Some(&id) = self.cache.get(&(quad, verify)) {
            return Ok(id);
        }
        let id = if verify && level == self.probes.level() {
            self.verified_copies(quad, level)?
        } else {
            let sixteen = self.tree.sixteen(quad);
            let mut quarters = EMPTY_QUAD;
            for (corner, quarter) in quarters.iter_mut().enumerate() {
                *quarter = deeper(|| self.copies(sixteen.quad(corner % 2, corner / 2), level - 1, verify))?;
            }
            self.spots.add_quarters(quarters)
        };
        self.cache.insert((quad, verify), id);
        self.allowance.step()?;
        self.allowance.check_memory(self.spots.bytes() + self.cache.peak_bytes())?;
        Ok(id)
    }

    /// Verifies hits cell by cell, and returns the node of the copies that are assigned to the north-west square of
    /// `quad`. Each copy is assigned to one square, so that none is counted twice: the square that holds the point
    /// `left` columns left of its first cell and `margin` rows above it.
    fn verified_copies(&mut self, quad: Quad, level: Level) -> Result<Id> {
        let Probes { scale, outlines, left, .. } = self.probes;
        let (outlines, side) = (outlines.as_ref().expect("they are checked"), 1 << (level - scale.0));
        let mut spots = Vec::new();
        for (x, half) in [(0, quad), (side, [quad[1], Id::EMPTY, quad[3], Id::EMPTY])] {
            let hits = self.copies(half, level, false)?;
            for Spot { corner, form } in self.spots.all_in((hits, level), self.allowance)? {
                self.allowance.step()?;
                let (corner, outline) = (plus(corner, [x, 0]), &outlines[form]);
                if (0..side).contains(&(corner[0] + outline.first_cell[0] - left))
                    && outline.states.iter().all(|&(cell, state)| self.state(quad, level, plus(corner, cell)) == state)
                {
                    spots.push(Spot { corner, form });
                }
            }
        }
        Ok(self.spots.add_list(spots))
    }

    /// Returns the state of the cell at (x, y), relative to the top-left corner of a 2x2 group of squares of `level`.
    fn state(&self, quad: Quad, level: Level, [x, y]: Point) -> u8 {
        let scale = self.tree.scale;
        let corner_at =
            |level: Level| (x >> (level - scale.0) & 1) as usize + 2 * (y >> (level - scale.0) & 1) as usize;
        let mut square = quad[corner_at(level)];
        for level in (LEAF_LEVEL..level).rev() {
            square = self.tree.children(square)[corner_at(level)];
        }
        self.tree.cells(square).state(scale, x as usize % scale.leaf_side(), y as usize % scale.leaf_side())
    }
}
