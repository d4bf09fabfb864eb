//! The rotations and reflections of the square lattice and of the hexagonal one.
//!
//! ~~~text
//! a b .       a b      A hexagonal rule leaves out two corners, which shears the lattice.
//! f * c      f * c     A sixth of a turn takes each letter to the next.
//! . e d       e d
//! ~~~

use super::area::Point;
use super::motion::Orientation;

/// Where the steps (1, 0) and (0, 1) go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LatticeMap([Point; 2]);

impl LatticeMap {
    /// All eight.
    pub fn of_square() -> impl Iterator<Item = Self> {
        Orientation::all().map(Self::from)
    }

    /// All twelve.
    pub fn of_hexagon() -> impl Iterator<Item = Self> {
        const SIXTH_OF_A_TURN: LatticeMap = LatticeMap([[1, 1], [-1, 0]]);
        let turned = |map: &Self| Some(Self(map.0.map(|step| SIXTH_OF_A_TURN.apply(step))));
        let rotations = std::iter::successors(Some(Self([[1, 0], [0, 1]])), turned).take(6);
        rotations.flat_map(|Self([x_step, y_step])| [Self([x_step, y_step]), Self([y_step, x_step])])
    }

    pub fn apply(self, [x, y]: Point) -> Point {
        let Self([x_step, y_step]) = self;
        [x * x_step[0] + y * y_step[0], x * x_step[1] + y * y_step[1]]
    }
}

impl From<Orientation> for LatticeMap {
    fn from(turn: Orientation) -> Self {
        Self([turn.apply([1, 0]), turn.apply([0, 1])])
    }
}
