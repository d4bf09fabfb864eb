//! Rectangles and the rigid motions of the lattice. x grows right and y grows down.

mod area;
mod cell_list;
mod motion;
mod orientation;
pub(crate) mod placing;
mod rect;

pub(crate) use area::{Area, Point, minus, plus};
pub(crate) use cell_list::CellList;
pub(crate) use motion::Motion;
pub use orientation::Orientation;
pub use rect::Rect;
pub(crate) use rect::parse_coordinate;
