//! Where the copies lie, as a quadtree whose equal parts are mostly stored once.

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

/// One copy.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// The top-left corner of its box, as seen from the square that it belongs to.
    pub corner: Point,
    /// Its number among the forms.
    pub form: usize,
}

enum Node {
    /// At the lowest level.
    Listed(Box<[Spot]>),
    Quarters(Quad),
}

/// Nodes by their ids, children first. The empty id has no copy.
pub(super) struct Spots {
    nodes: Vec<Node>,
    scale: Scale,
    bytes: usize,
}

impl Spots {
    pub fn new(scale: Scale) -> Self {
        Self { nodes: vec![Node::Quarters(EMPTY_QUAD)], scale, bytes: 0 }
    }

    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// With room to count them.
    pub fn bytes(&self) -> u64 {
        (self.bytes + self.nodes.len() * (2 * size_of::<Node>() + 2 * size_of::<BigUint>())) as u64
    }

    fn add(&mut self, node: Node) -> Id {
        self.nodes.push(node);
        Id::node(self.nodes.len() - 1)
    }

    pub fn listed(&mut self, spots: Vec<Spot>) -> Id {
        self.bytes += size_of_val(&*spots);
        if spots.is_empty() { Id::EMPTY } else { self.add(Node::Listed(spots.into())) }
    }

    pub fn joined(&mut self, quarters: Quad) -> Id {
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

    /// Those of a square that is small enough for machine integers, as seen from its corner.
    pub fn all_in(&self, square: (Id, Level), allowance: &Allowance) -> Result<Vec<Spot>> {
        let mut all = Vec::new();
        self.for_each_list(square, &[0i64; 2], &mut |&corner, spots| {
            all.extend(spots.iter().map(|spot| Spot { corner: plus(corner, spot.corner), ..*spot }));
            allowance.step()?;
            allowance.check_memory(self.bytes() + 2 * size_of_val(&*all) as u64)
        })?;
        Ok(all)
    }

    /// A tree with the stamp of its form at each copy, if the root's corner is at the lattice's origin. No stamp may
    /// reach left or up from its square, nor past the next square of `stamp_level`.
    pub fn painted(
        &self,
        (root, level): (Id, Level),
        (stamps, stamp_level): (&[CellList], Level),
        allowance: &Allowance,
    ) -> Result<Tree> {
        let builder = Builder::within(allowance, self.scale);
        let mut painter = Painter { spots: self, stamps, stamp_level, builder, made: Map::default(), allowance };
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

struct Painter<'a> {
    spots: &'a Spots,
    stamps: &'a [CellList],
    stamp_level: Level,
    builder: Builder,
    made: Map<Quad, Id>,
    allowance: &'a Allowance,
}

impl Painter<'_> {
    /// The cells of the south-east square of four.
    fn paint(&mut self, quad: Quad, level: Level) -> Result<Id> {
        if quad == EMPTY_QUAD {
            return Ok(Id::EMPTY);
        } else if let Some(&id) = self.made.get(&quad) {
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
        self.made.insert(quad, id);
        self.builder.check(self.made.peak_bytes())?;
        Ok(id)
    }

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

    /// Of a cell that comes twice, the higher state counts.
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
