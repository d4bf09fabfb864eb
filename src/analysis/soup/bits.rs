//! The 256 random cells from which the soup of a seed is built.

use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::bits::set_bits;
use crate::pattern::random;
use sha2::{Digest, Sha256};

/// The bits of a SHA-256.
const CELLS: usize = 256;

/// The chance that a cell of a soup lives, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Density(f64);

impl Eq for Density {}

impl Density {
    /// The density of Catagolue's soups.
    pub const HALF: Self = Self(0.5);

    pub fn new(share: f64) -> Result<Self> {
        random::check_density(share).map(|()| Self(share))
    }

    pub fn share(self) -> f64 {
        self.0
    }
}

/// Returns the live ones of 256 cells, laid out in rows of `width`. At a density of a half they are the set bits of the seed's
/// SHA-256, from the highest bit of the first byte. At any other they are a random fill, whose seed is the first 8 bytes.
pub(super) fn hashed_cells(seed: &str, density: Density, width: i64) -> Vec<Point> {
    let (mut cells, digest) = (Vec::with_capacity(CELLS), Sha256::digest(seed));
    let words = digest.as_chunks().0;
    for (word, bytes) in (0..).zip(words) {
        let bits = match density == Density::HALF {
            true => u64::from_be_bytes(*bytes).reverse_bits(),
            false => random::word(u64::from_be_bytes(words[0]), 0, word as u64, random::threshold(density.0)),
        };
        cells.extend(
            set_bits(bits).map(|bit| 64 * word + bit).map(|number| [number & (width - 1), number >> width.ilog2()]),
        );
    }
    cells
}
