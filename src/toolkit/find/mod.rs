//! Finding the copies of a small pattern, the *needle*, in one of any size.
//!
//! ~~~text
//! search    the whole job
//! forms     the needle in each phase and orientation
//! matcher   visits each distinct group of four squares once, and makes
//! spots     a tree of the copies, which is counted, listed or painted
//! joined    copies that lie across the joined edges of a grid
//! ~~~

mod forms;
mod joined;
mod matcher;
mod search;
mod spots;

pub use search::{Found, Search};
