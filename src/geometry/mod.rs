//! Rectangles and the rigid motions of the square lattice. x grows right and y grows down.

mod area;
mod cell_list;
mod lattice_map;
mod motion;
mod rect;

pub(crate) use area::{Area, Point, minus, plus};
pub(crate) use cell_list::CellList;
pub(crate) use lattice_map::LatticeMap;
pub(crate) use motion::Motion;
pub use motion::Orientation;
pub use rect::Rect;
pub(crate) use rect::parse_coordinate;
