//! StreamLife, after Adam P. Goucher: HashLife on two layers whose union is the pattern.
//!
//! When two irregular streams of ships pass each other, plain HashLife has to evaluate every piece of one beside every
//! piece of the other. StreamLife moves the ships that head north-west, north, north-east or east to the second layer.
//! Where the layers provably cannot touch, each is stepped alone with plain HashLife. Any split between the layers is
//! correct, and a good one is fast. The proof holds for B3/S23 only.

mod cache;
mod layers;
mod recursion;
mod traffic;

pub(super) use layers::{Layers, merge_layers};
pub(super) use recursion::Streams;
