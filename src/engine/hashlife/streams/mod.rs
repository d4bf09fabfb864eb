//! StreamLife, after Adam P. Goucher: HashLife on two layers that together are the pattern.
//!
//! When two irregular streams of ships pass each other, HashLife meets every piece of one beside
//! every piece of the other. Here ships that head from north-west round to east go to the second
//! layer, and where the layers provably cannot touch, each is stepped alone with plain HashLife. Any
//! split between the layers is correct; a good one is fast. It holds for B3/S23 only.

mod cache;
mod layers;
mod recursion;
mod traffic;

pub(super) use layers::{Layers, merge_layers};
pub(super) use recursion::Streams;
