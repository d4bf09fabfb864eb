//! The plane or a bounded grid, as the sparse engine sees it.
//!
//! Beyond a joined or mirrored edge lie *ghosts*: copies of the grid's cells. With those added, the engine steps a grid
//! just as it does the plane, and then keeps only the cells that lie on the grid.
//!
//! ~~~text
//! ghosts |      a torus      | ghosts
//!    y z | a b   . . .   y z | a b
//! ~~~

use crate::geometry::{Area, Motion, Point};
use crate::rule::Grid;

pub(super) struct Universe {
    /// The cells that can live. On the plane they reach further than any pattern that the engine takes.
    pub area: Area,
    /// The cell from which triangles count which way they point.
    pub corner: Point,
    /// Each part of the grid that has ghosts, with the motion that takes it to them.
    copies: Vec<(Area, Motion)>,
}

impl Universe {
    /// Describes a grid, or else the plane, with ghosts to a depth of `reach`.
    pub fn new(grid: Option<&Grid>, reach: i64) -> Self {
        let Some(grid) = grid else {
            return Self { area: Area::within(1 << 61), corner: [0, 0], copies: Vec::new() };
        };
        let mut copies = Vec::new();
        grid.for_each_copy(grid.area().grown(reach), |ghosts, to_grid| {
            if to_grid != Motion::default() {
                copies.push((to_grid.apply_to_area(ghosts), to_grid.inverse()));
            }
        });
        Self { area: grid.area(), corner: grid.corner(), copies }
    }

    /// Yields a cell of the grid, and then its ghosts.
    #[inline]
    pub fn with_ghosts(&self, cell: Point) -> impl Iterator<Item = Point> {
        let copies = self.copies.iter().filter(move |(part, _)| part.contains(cell));
        std::iter::once(cell).chain(copies.map(move |(_, motion)| motion.apply(cell)))
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.copies) as u64
    }
}
