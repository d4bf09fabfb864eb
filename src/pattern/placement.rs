//! Moving and turning a pattern, and finding the move or the turn between two patterns.

use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect};
use num_bigint::BigInt;
use num_traits::Zero;

impl Pattern {
    /// Returns the pattern moved right by `dx` and down by `dy`. Leaving the grid is an error. Under a triangular rule
    /// so is an odd `dx + dy`, which would turn each triangle upside down.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        let by = [dx.into(), dy.into()];
        if self.changes_triangles(&by) {
            return Err(changed_triangles());
        }
        self.moved(&by, &Allowance::default())
    }

    /// Returns the pattern moved by an offset. Unlike [`shifted`](Self::shifted), this does not check triangles.
    pub(crate) fn moved(&self, by: &[BigInt; 2], allowance: &Allowance) -> Result<Self> {
        if by.iter().all(Zero::is_zero) {
            return Ok(self.clone());
        }
        self.edited(self.tree.shifted(by, allowance)?)
    }

    /// Returns the pattern moved so that the cell `origin` becomes (0, 0).
    pub(crate) fn seen_from(&self, origin: &[BigInt; 2]) -> Result<Self> {
        self.moved(&origin.each_ref().map(|at| -at), &Allowance::default())
    }

    /// Returns the pattern rotated or reflected. The bounding box keeps its top-left corner. Under a triangular rule it
    /// is an error if triangles would land on cells that point the other way.
    pub fn oriented(&self, orientation: Orientation) -> Result<Self> {
        if self.placing_changes_triangles(orientation, &self.corner())? {
            return Err(changed_triangles());
        }
        self.placed(orientation, &self.corner(), &Allowance::default())
    }

    /// Returns the box by which the pattern is positioned: its bounding box, or that of its marks if no cell lives.
    pub(crate) fn placing_box(&self) -> Option<Rect> {
        self.bounding_box().or_else(|| self.occupied_box())
    }

    /// The top-left corner of the [`placing_box`](Self::placing_box), or (0, 0) if the pattern is empty.
    pub(crate) fn corner(&self) -> [BigInt; 2] {
        self.placing_box().map(|bounds| bounds.min).unwrap_or_default()
    }

    /// Returns the pattern rotated or reflected, with the top-left corner of its bounding box at `corner`.
    pub(crate) fn placed(&self, orientation: Orientation, corner: &[BigInt; 2], allowance: &Allowance) -> Result<Self> {
        let mut turned = self.without_grid();
        if orientation != Orientation::SAME {
            turned.tree = self.tree.turned(orientation, allowance)?.into();
        }
        let from = turned.corner();
        turned.moved(&[0, 1].map(|axis| &corner[axis] - &from[axis]), allowance)?.with_grid(self.grid().copied())
    }

    /// Whether a move would turn the pattern's triangles upside down. A rule of squares or hexagons has none.
    pub(crate) fn changes_triangles(&self, [dx, dy]: &[BigInt; 2]) -> bool {
        self.rule().is_triangular() && dx.bit(0) != dy.bit(0)
    }

    /// Returns whether [`placed`](Self::placed) would put triangles on cells that point the other way. Under a
    /// triangular rule, an orientation that swaps rows with columns or turns by sixths is an error.
    pub(crate) fn placing_changes_triangles(&self, orientation: Orientation, corner: &[BigInt; 2]) -> Result<bool> {
        let Some(bounds) = self.rule().is_triangular().then(|| self.placing_box()).flatten() else {
            return Ok(false);
        };
        if orientation.swap || orientation.sixths > 0 {
            return Err(Error::Invalid(format!("{orientation} takes no triangle to a triangle")));
        }
        let turned = bounds.turned(orientation).min;
        // A reflection from top to bottom turns each triangle over, so it needs a cell of the other kind.
        Ok(self.changes_triangles(&[0, 1].map(|axis| &corner[axis] - &turned[axis])) != orientation.negate[1])
    }

    /// Returns the pattern with its box at (0, 0), or one cell to the right if triangles need that, and the move that
    /// takes it back.
    pub(crate) fn moved_to_origin(&self) -> Result<(Self, [BigInt; 2])> {
        let origin = self.origin();
        Ok((self.seen_from(&origin)?, origin))
    }

    /// Returns the cell that [`moved_to_origin`](Self::moved_to_origin) takes to (0, 0).
    pub(crate) fn origin(&self) -> [BigInt; 2] {
        let mut origin = self.occupied_box().map(|bounds| bounds.min).unwrap_or_default();
        let nudge = u8::from(self.changes_triangles(&origin));
        origin[0] -= nudge;
        origin
    }

    /// Whether both patterns have the same cells on the same background.
    pub(crate) fn is_same_state(&self, other: &Self) -> bool {
        self.background_is_alive() == other.background_is_alive() && self.same_cells(other)
    }

    /// Returns the first of the `turns` that makes this pattern a moved copy of `other`, on the same background.
    pub(crate) fn orientation_to(
        &self,
        other: &Self,
        turns: impl IntoIterator<Item = Orientation>,
        allowance: &Allowance,
    ) -> Result<Option<Orientation>> {
        let (Some(ours), Some(theirs)) = (self.placing_box(), other.placing_box()) else {
            return Ok(None);
        };
        let has_size =
            |turn: &Orientation| (0..2).all(|axis| ours.side(axis ^ usize::from(turn.swap)) == theirs.side(axis));
        let mut turns = turns.into_iter().filter(|turn| turn.sixths > 0 || has_size(turn)).peekable();
        if turns.peek().is_none() || self.occupied_count() != other.occupied_count() {
            return Ok(None);
        }
        for turn in turns {
            let keeps_triangles = self.placing_changes_triangles(turn, &theirs.min).is_ok_and(|changes| !changes);
            if keeps_triangles && self.without_grid().placed(turn, &theirs.min, allowance)?.is_same_state(other) {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    /// Returns the offset by which `later` is a moved copy of this pattern, or `None` unless the two are certain to
    /// have the same future apart from that offset.
    pub(crate) fn offset_of_repeat(&self, later: &Self) -> Result<Option<[BigInt; 2]>> {
        // With no cells left, a background that flashes is no reason for a period of 2.
        if self.is_empty() {
            return Ok(later.is_empty().then(Default::default));
        }
        let (from, to) = (self.corner(), later.corner());
        let offset = [0, 1].map(|axis| &to[axis] - &from[axis]);
        // Nearer to an edge, the same cells can have another future.
        let is_free = |axis: usize| self.grid().is_none_or(|grid| [grid.width(), grid.height()][axis] == 0);
        if !(0..2).all(|axis| is_free(axis) || offset[axis].is_zero()) {
            return Ok(None);
        }
        Ok(self.orientation_to(later, [Orientation::SAME], &Allowance::default())?.map(|_| offset))
    }
}

/// Returns the error for a move or a turn that would put triangles on cells that point the other way.
pub(crate) fn changed_triangles() -> Error {
    Error::Invalid("that would turn every triangle upside down; put the pattern one cell further along".into())
}
