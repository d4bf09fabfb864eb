//! All copies of a needle in one pattern, to be counted, listed or painted.

use super::forms::Form;
use super::joined;
use super::matcher::{Matcher, Probes, level_for};
use super::spots::{Spot, Spots};
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::placing::Pose;
use crate::geometry::{Area, CellList, Point, minus};
use crate::pattern::Pattern;
use crate::pattern::measure::root_corner;
use crate::pattern::square::{Id, Intern, LATTICE_ORIGIN, Level};
use crate::pattern::tree::{Builder, Tree};
use crate::toolkit::listing::check_listable;
use num_bigint::{BigInt, BigUint};
use std::borrow::Cow;

/// All copies that a search found.
pub(super) enum Copies {
    /// The copies as a quadtree, on the plane or on a grid without joined edges.
    InTree(CopyTree),
    /// The copies as a list with absolute positions, on a grid with joined edges.
    Listed(Vec<Spot>),
}

/// A quadtree of copies, with its root.
pub(super) struct CopyTree {
    spots: Spots,
    root: (Id, Level),
    /// The level at which stamps are painted. A stamp is the cells that are drawn or erased at a copy, and spans at
    /// most two squares of this level in each direction.
    stamp_level: Level,
}

impl Copies {
    pub fn find(
        pattern: &Pattern,
        forms: &[Form],
        probes: &Probes,
        stamps: &[CellList],
        allowance: &Allowance,
    ) -> Result<Self> {
        let Some(grid) = pattern.grid().filter(|grid| grid.has_joined_edges()) else {
            return Ok(Self::InTree(CopyTree::find(pattern.tree(), probes, stamps, allowance)?));
        };
        let unrolled = joined::unrolled(pattern, grid, probes.extent, allowance)?;
        let tree = CopyTree::find(unrolled.tree(), probes, &[], allowance)?;
        check_listable(&tree.spots.count(tree.root.0), "copies on a grid with joined edges", allowance)?;
        let mut spots = Vec::new();
        tree.for_each(|corner, form| {
            let corner = corner.map(|at| i64::try_from(at).expect("the cells of the grid can be listed"));
            spots.push(Spot { corner, form });
        })?;
        Ok(Self::Listed(joined::distinct(spots, forms, grid)))
    }

    pub fn count(&self) -> BigUint {
        match self {
            Self::InTree(tree) => tree.spots.count(tree.root.0),
            Self::Listed(spots) => spots.len().into(),
        }
    }

    pub fn poses(&self, count: &BigUint, forms: &[Form], allowance: &Allowance) -> Result<Vec<Pose>> {
        check_listable(count, "copies", allowance)?;
        let mut poses = Vec::new();
        let mut add = |corner: [BigInt; 2], form: usize| {
            poses.push(Pose::new(corner, forms[form].orientation, forms[form].phase));
        };
        match self {
            Self::InTree(tree) => tree.for_each(add)?,
            Self::Listed(spots) => spots.iter().for_each(|spot| add(spot.corner.map(BigInt::from), spot.form)),
        }
        poses.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        Ok(poses)
    }

    pub fn painted(&self, stamps: &[CellList], pattern: &Pattern, allowance: &Allowance) -> Result<Tree> {
        match self {
            Self::InTree(tree) => tree.painted(stamps, allowance),
            Self::Listed(spots) => joined::painted(spots, stamps, pattern, allowance),
        }
    }
}

/// Returns the bounding box of all stamps and of their origin, (0, 0).
fn area_of(stamps: &[CellList]) -> Area {
    Area::around(stamps.iter().flat_map(|stamp| stamp.cells.iter().copied()).chain([[0, 0]]))
}

impl CopyTree {
    fn find(tree: &Tree, probes: &Probes, stamps: &[CellList], allowance: &Allowance) -> Result<Self> {
        let [width, height] = area_of(stamps).size();
        let stamp_level = level_for(probes.extent + width.max(height), tree.scale);
        let mut tree = Cow::Borrowed(tree);
        if tree.root.level < stamp_level {
            let mut builder = Builder::within(allowance, tree.scale);
            let root = tree.add_to(&mut builder).and_then(|root| builder.padded(root, stamp_level))?;
            tree = Cow::Owned(Tree::copied(&builder, root));
        }
        let mut matcher = Matcher::new(&tree, probes, allowance);
        let root = (matcher.all()?, tree.root.level + 1);
        Ok(Self { spots: matcher.spots, root, stamp_level })
    }

    /// Returns the coordinates of the root's top-left cell.
    fn corner(&self) -> [BigInt; 2] {
        let size = self.root.1 - 1 - self.spots.scale().0;
        [0, 1].map(|axis| root_corner(size, axis) - (BigInt::from(1) << size))
    }

    /// Calls `visit` with the top-left corner and the form index of each copy.
    fn for_each(&self, mut visit: impl FnMut([BigInt; 2], usize)) -> Result<()> {
        self.spots.for_each_list(self.root, &self.corner(), &mut |corner, spots| {
            spots.iter().for_each(|spot| visit([0, 1].map(|axis| &corner[axis] + spot.corner[axis]), spot.form));
            Ok(())
        })
    }

    fn painted(&self, stamps: &[CellList], allowance: &Allowance) -> Result<Tree> {
        let first: Point = area_of(stamps).start;
        let stamps: Vec<CellList> = stamps.iter().map(|stamp| stamp.seen_from(first)).collect();
        let allowance = allowance.less(self.spots.bytes());
        let painted = self.spots.painted(self.root, (&stamps, self.stamp_level), &allowance)?;
        let (corner, from_lattice) = (self.corner(), minus(first, LATTICE_ORIGIN));
        painted.shifted(&[0, 1].map(|axis| &corner[axis] + from_lattice[axis]), &allowance)
    }
}
