//! The positions of the copies that were found, as a quadtree in which equal subtrees are mostly shared.

use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::error::Result;
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::pattern::assemble::Mosaic;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Quad, Sixteen, Squares};
use crate::pattern::tree::{Builder, Tree};
use crate::platform::stack::deeper;
use num_bigint::BigUint;

/// The position and form of one copy of the needle.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// The top-left corner of the copy's bounding box, relative to the square that the copy is assigned to.
    pub corner: Point,
    /// The index of the copy's form.
    pub form: usize,
}

enum Node {
    /// The copies in a square of the lowest level.
    Listed(Box<[Spot]>),
    /// The nodes of the four quarters of a larger square.
    Quarters(Quad),
}

/// An arena of quadtree nodes, indexed by [`Id`], with children before their parents. [`Id::EMPTY`] has no copies.
pub(super) struct Spots {
    nodes: Vec<Node>,
    scale: Scale,
    /// The heap memory of all the lists of copies.
    bytes: usize,
}

impl Spots {
    pub fn new(scale: Scale) -> Self {
        Self { nodes: vec![Node::Quarters(EMPTY_QUAD)], scale, bytes: 0 }
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// Returns the memory in use, plus what [`count`](Self::count) will need.
    pub fn bytes(&self) -> u64 {
        (self.bytes + self.nodes.len() * (2 * size_of::<Node>() + 2 * size_of::<BigUint>())) as u64
    }

    fn add(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        Id::node(self.nodes.len() - 1)
    }

    /// Adds a node for a list of copies. Returns its id, or the empty id if the list is empty.
    pub fn add_list(&mut self, spots: Vec<Spot>) -> Id {
        self.bytes += size_of_val(&*spots);
        if spots.is_empty() { Id::EMPTY } else { self.add(Node::Listed(spots.into())) }
    }

    /// Adds a node with four children. Returns its id, or the empty id if all four are empty.
    pub fn add_quarters(&mut self, quarters: Quad) -> Id {
        if quarters == EMPTY_QUAD { Id::EMPTY } else { self.add(Node::Quarters(quarters)) }
    }

    pub fn count(&self, root: Id) -> BigUint {
        let mut counts: Vec<BigUint> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            counts.push(match node {
                Node::Listed(spots) => spots.len().into(),
                Node::Quarters(quarters) => quarters.iter().filter_map(|id| counts.get(id.index())).sum(),
            });
        }
        counts.swap_remove(root.index())
    }

    /// Calls `visit` with each list in a square of `level`, and the corner of the square that it belongs to.
    pub fn for_each_list<N>(
        &self,
        (id, level): (Id, Level),
        corner: &[N; 2],
        visit: &mut impl FnMut(&[N; 2], &[Spot]) -> Result<()>,
    ) -> Result<()>
    where
        N: Clone + From<u8> + std::ops::Shl<u32, Output = N> + std::ops::Add<Output = N>,
    {
        let quarters = match &self.nodes[id.index()] {
            Node::Listed(spots) => return visit(corner, spots),
            Node::Quarters(quarters) => quarters,
        };
        for (place, &quarter) in (0u8..).zip(quarters).filter(|(_, quarter)| !quarter.is_empty()) {
            let offset = |axis: usize| N::from(place >> axis & 1) << (level - 1 - self.scale.0);
            let corner = [0, 1].map(|axis| corner[axis].clone() + offset(axis));
            deeper(|| self.for_each_list((quarter, level - 1), &corner, visit))?;
        }
        Ok(())
    }

    /// Returns all copies in `square`, relative to its corner. The square must be small enough for `i64` coordinates.
    pub fn all_in(&self, square: (Id, Level), allowance: &Allowance) -> Result<Vec<Spot>> {
        let mut all = Vec::new();
        self.for_each_list(square, &[0i64; 2], &mut |&corner, spots| {
            all.extend(spots.iter().map(|spot| Spot { corner: plus(corner, spot.corner), ..*spot }));
            allowance.step()?;
            allowance.check_memory(self.bytes() + 2 * size_of_val(&*all) as u64)
        })?;
        Ok(all)
    }

    /// Returns a tree with `stamps[form]` drawn at each copy, taking the root's corner to be the lattice's origin. No
    /// stamp may reach left or up from its square, nor past the next square of `stamp_level`.
    pub fn painted(
        &self,
        (root, level): (Id, Level),
        (stamps, stamp_level): (&[CellList], Level),
        allowance: &Allowance,
    ) -> Result<Tree> {
        let builder = Builder::within(allowance, self.scale);
        let mut painter = Painter { spots: self, stamps, stamp_level, builder, cache: Map::default(), allowance };
        let mut mosaic = Mosaic::default();
        for place in 0..4 {
            let mut quad = EMPTY_QUAD;
            quad[3 - place] = root;
            mosaic.place([place as i64 % 2, place as i64 / 2], painter.paint(quad, level)?);
        }
        mosaic.into_tree(painter.builder, level, Default::default())
    }

    fn quarters(&self, id: Id) -> Quad {
        match self.nodes[id.index()] {
            Node::Quarters(quarters) => quarters,
            Node::Listed(_) => unreachable!("stamps are painted at the level of the lists or above it"),
        }
    }
}

/// A memoised recursion that turns a quadtree of copies into a quadtree of cells, by drawing a stamp at each copy.
struct Painter<'a> {
    spots: &'a Spots,
    stamps: &'a [CellList],
    stamp_level: Level,
    builder: Builder,
    /// The cached results of `paint`.
    cache: Map<Quad, Id>,
    allowance: &'a Allowance,
}

impl Painter<'_> {
    /// Returns the painted south-east square of `quad`. Stamps from all four squares can reach into it.
    fn paint(&mut self, quad: Quad, level: Level) -> Result<Id> {
        if quad == EMPTY_QUAD {
            return Ok(Id::EMPTY);
        } else if let Some(&id) = self.cache.get(&quad) {
            return Ok(id);
        }
        let id = if level == self.stamp_level {
            let mut cells = self.cells(quad, level)?;
            self.square(&mut cells, level)?
        } else {
            let sixteen = Sixteen::of(quad.map(|id| self.spots.quarters(id)));
            let mut children = EMPTY_QUAD;
            for (corner, child) in children.iter_mut().enumerate() {
                *child = deeper(|| self.paint(sixteen.quad(1 + corner % 2, 1 + corner / 2), level - 1))?;
            }
            self.builder.node(children)?
        };
        self.cache.insert(quad, id);
        self.builder.check(self.cache.peak_bytes())?;
        Ok(id)
    }

    /// Lists the cells of all stamps that fall in the south-east square of `quad`, relative to that square's corner.
    fn cells(&self, quad: Quad, level: Level) -> Result<Vec<(Point, u8)>> {
        let side = 1 << (level - self.spots.scale.0);
        let mut cells = Vec::new();
        for (place, id) in (0..).zip(quad) {
            let own_corner = [side * (1 - place % 2), side * (1 - place / 2)];
            for Spot { corner, form } in self.spots.all_in((id, level), self.allowance)? {
                let stamp =
                    self.stamps[form].iter().map(|(cell, state)| (plus(cell, minus(corner, own_corner)), state));
                cells.extend(stamp.filter(|&(cell, _)| Area::sized([0, 0], [side; 2]).contains(cell)));
                self.builder.check(2 * size_of_val(&*cells) as u64)?;
            }
        }
        Ok(cells)
    }

    /// Builds a square of `level` from a list of cells. A cell that is listed twice gets the higher state.
    fn square(&mut self, cells: &mut [(Point, u8)], level: Level) -> Result<Id> {
        let scale = self.builder.scale();
        if cells.is_empty() {
            return Ok(Id::EMPTY);
        } else if level == LEAF_LEVEL {
            cells.sort_unstable();
            let distinct = cells.chunk_by(|a, b| a.0 == b.0).map(|same| same[same.len() - 1]);
            let within = distinct.map(|(cell, state)| (cell.map(|at| at as usize % scale.leaf_side()), state));
            return self.builder.leaf(&Leaf::from_cells(scale, within));
        }
        let half = level - 1 - scale.0;
        let corner_of = |&([x, y], _): &(Point, u8)| (x >> half & 1) as usize + 2 * (y >> half & 1) as usize;
        cells.sort_unstable_by_key(corner_of);
        let mut children = EMPTY_QUAD;
        for quarter in cells.chunk_by_mut(|a, b| corner_of(a) == corner_of(b)) {
            let corner = corner_of(&quarter[0]);
            children[corner] = self.square(quarter, level - 1)?;
        }
        self.builder.node(children)
    }
}
