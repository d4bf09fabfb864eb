//! A polynomial hash of a pattern's shape that does not depend on its position: the sum of a^x b^y over the live cells,
//! modulo the prime 2^61 - 1, with x and y counted from the corner of the bounding box.

use super::measure::{bounding_box, root_corner, weigh_leaves};
use super::square::{Root, Squares};
use crate::geometry::Rect;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::ops::AddAssign;

/// The modulus. It is a Mersenne prime, so reducing needs only shifts and additions.
const PRIME: u64 = (1 << 61) - 1;
/// The bases a and b. Any large numbers would do: a match is always confirmed on the cells.
const BASES: [Residue; 2] = [Residue(0x0dc6_9a3f_51b7_e285), Residue(0x1573_0c4e_a9d2_6f1b)];

/// A number modulo [`PRIME`].
#[derive(Clone, Copy)]
struct Residue(u64);

impl Residue {
    const fn reduced(number: u128) -> Self {
        let folded = (number & PRIME as u128) + (number >> 61);
        let folded = (folded as u64 & PRIME) + (folded >> 61) as u64;
        Self(if folded >= PRIME { folded - PRIME } else { folded })
    }

    const fn times(self, other: Self) -> Self {
        Self::reduced(self.0 as u128 * other.0 as u128)
    }

    const fn power(self, exponent: u64) -> Self {
        if exponent == 0 {
            return Self(1);
        }
        let even = self.times(self).power(exponent / 2);
        if exponent % 2 == 1 { even.times(self) } else { even }
    }
}

impl AddAssign for Residue {
    fn add_assign(&mut self, other: Self) {
        *self = Self::reduced((self.0 + other.0).into());
    }
}

/// The sum of a^x over the set bits of one byte of a leaf's row, indexed by the byte's position and its value.
static BYTE_SUMS: [[u64; 256]; 4] = {
    let (mut sums, mut at) = ([[0; 256]; 4], 0usize);
    while at < 1024 {
        let (byte, value) = (at / 256, at % 256);
        if value > 0 {
            let lowest = BASES[0].power((8 * byte as u32 + value.trailing_zeros()) as u64);
            sums[byte][value] = (sums[byte][value & (value - 1)] + lowest.0) % PRIME;
        }
        at += 1;
    }
    sums
};

/// The weight b^y of each row of a leaf.
static ROW_WEIGHTS: [u64; 32] = {
    let (mut weights, mut y) = ([0; 32], 0);
    while y < 32 {
        weights[y] = BASES[1].power(y as u64).0;
        y += 1;
    }
    weights
};

/// A hash of a pattern's shape, with its position. Moved copies of a pattern have the same `shape`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    pub shape: u64,
    pub bounding_box: Option<Rect>,
}

/// Computes the fingerprint of the cells under `root`, visiting each distinct square once.
pub(crate) fn fingerprint(squares: &impl Squares, root: Root) -> Fingerprint {
    let Some(bounds) = bounding_box(squares, root) else {
        return Fingerprint { shape: 0, bounding_box: None };
    };
    let corner_weight = |axis: usize| {
        let in_bits = (root_corner(root.level - squares.scale().0, axis) - &bounds.min[axis]) << squares.scale().0;
        let exponent = in_bits.mod_floor(&BigInt::from(PRIME - 1));
        BASES[axis].power(exponent.to_u64().unwrap_or_default())
    };
    let doubled = |bases: &[Residue; 2]| Some(bases.map(|base| base.times(base)));
    let strides: Vec<[Residue; 2]> = std::iter::successors(Some(BASES), doubled).take(root.level as usize).collect();
    let leaves = weigh_leaves(squares, root, corner_weight(0).times(corner_weight(1)), |&weight, level, corner| {
        (0..2)
            .filter(|axis| corner >> axis & 1 != 0)
            .fold(weight, |weight, axis| weight.times(strides[level as usize][axis]))
    });
    let mut shape = Residue(0);
    for (leaf, weight) in leaves {
        let cells = squares.cells(leaf);
        let row = |y: usize| {
            let sum: u64 =
                cells.row(y).to_le_bytes().iter().zip(&BYTE_SUMS).map(|(&byte, sums)| sums[usize::from(byte)]).sum();
            u128::from((sum & PRIME) + (sum >> 61)) * u128::from(ROW_WEIGHTS[y])
        };
        shape += Residue::reduced((0..32).map(row).sum()).times(weight);
    }
    Fingerprint { shape: shape.0, bounding_box: Some(bounds) }
}
