//! Finding the copies of a small pattern, the *needle*, in one of any size.
//!
//! ~~~text
//! search    the public options and result, and the steps of a search
//! lookout   the same search in one generation after another
//! copies    all copies in one pattern
//! forms     the needle in each phase and orientation
//! matcher   visits each distinct group of four squares once, and finds the copies in it
//! spots     a quadtree of the copies' positions, which is counted, listed or painted
//! joined    copies that lie across the joined edges of a grid
//! ~~~

mod copies;
pub(crate) mod forms;
mod joined;
mod lookout;
pub(crate) mod matcher;
mod search;
mod spots;

pub(crate) use lookout::Lookout;
pub use search::{Found, Search};
