//! Steps a block under a two-state rule. The code is written once, for every vector type.
//!
//! Cells on the block's edges get wrong neighbours, so each generation invalidates one more ring of cells.
//!
//! Everything here is inlined into the one function that enables an instruction set. That is why it uses plain loops: a
//! closure that is not inlined would be compiled without the instruction set.
#![allow(clippy::needless_range_loop)]

use super::bits::Block;
use super::circuit::BAND_ROWS;
use super::logic::{CodedSum, RowSum, Total, common_first};
use super::program::{Interpreted, Program};
use super::vector::Vector;

/// A number of generations to run, and whether the first is an odd one. That matters under a B0 rule, which alternates
/// between two tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub generations: u32,
    pub from_odd: bool,
}

impl Span {
    pub fn from_even(generations: u32) -> Self {
        Self { generations, from_odd: false }
    }
}

/// A block, or half of one, in registers. Its lanes are split into `GROUPS` groups, each as wide as a vector.
///
/// Half a block has four lanes. It is either 32 whole rows, or 32 columns *folded* so that the lower rows lie east of
/// the upper ones. Both kinds are stepped as if folded, which in the first kind affects only the invalid rim.
///
/// ~~~text
/// bit     0 .. 31     32 .. 63
/// lane 0  band 0      band 4       Band 4 gets the row above it from the west half of the last
///   :                              lane, and band 3 the row below it from the east half of the first.
/// lane 3  band 3      band 7
/// ~~~
#[derive(Clone, Copy)]
pub(super) struct Registers<V, const GROUPS: usize>(pub [[V; 8]; GROUPS]);

/// A rule that steps a block in registers.
pub(super) trait BitSliced {
    /// Runs the span's generations, and after each one clears the cells that are not set in `clip`.
    fn run<V: Vector, const GROUPS: usize>(
        &self,
        block: Registers<V, GROUPS>,
        span: Span,
        clip: Option<&Block>,
    ) -> Registers<V, GROUPS>;
}

/// A two-state rule, as its programs for steps from an even and from an odd generation.
impl BitSliced for [Program; 2] {
    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(
        &self,
        block: Registers<V, GROUPS>,
        span: Span,
        clip: Option<&Block>,
    ) -> Registers<V, GROUPS> {
        block.run(self, span, clip)
    }
}

/// A rule that depends only on the centre cell and on the number of live cells in each of the three rows around it.
pub(super) trait ByRowSums<V> {
    /// Counts the live cells among each cell and the two beside it, as two bits in an encoding of the rule's choice.
    fn sum(row: V) -> [V; 2];
    /// Returns the next state of the cells `centre`. The sums are in the order of [`common_first`].
    fn decide(&self, centre: V, sums: [[V; 2]; 3]) -> V;
}

pub(super) struct Conway;

impl<V: Vector> ByRowSums<V> for Conway {
    #[inline(always)]
    fn sum(row: V) -> [V; 2] {
        if V::HAS_THREE_INPUT_GATES {
            return binary_sum(row);
        }
        // Where a cell differs from its western neighbour, that neighbour differs from its eastern one.
        let unlike_west = row.xor(row.west());
        let unlike_east = unlike_west.east();
        [unlike_east.xor(row.west()), unlike_west.or(unlike_east)]
    }

    #[inline(always)]
    fn decide(&self, centre: V, sums: [[V; 2]; 3]) -> V {
        if V::HAS_THREE_INPUT_GATES {
            return centre.life(binary_total(sums));
        }
        CodedSum::life(centre, sums.map(|[odd, mixed]| CodedSum { odd, mixed }))
    }
}

/// Any totalistic rule, as the outcomes that [`Total::choose`] takes.
impl<V: Vector> ByRowSums<V> for [[V; 2]; 10] {
    #[inline(always)]
    fn sum(row: V) -> [V; 2] {
        binary_sum(row)
    }

    #[inline(always)]
    fn decide(&self, centre: V, sums: [[V; 2]; 3]) -> V {
        binary_total(sums).choose(centre, self)
    }
}

#[inline(always)]
fn binary_sum<V: Vector>(row: V) -> [V; 2] {
    let RowSum { one, two } = RowSum::of(row.west(), row, row.east());
    [one, two]
}

#[inline(always)]
fn binary_total<V: Vector>(sums: [[V; 2]; 3]) -> Total<V> {
    Total::of(sums.map(|[one, two]| RowSum { one, two }))
}

impl<V: Vector, const GROUPS: usize> Registers<V, GROUPS> {
    /// Whether these registers hold only half a block.
    const IS_HALF: bool = GROUPS * V::LANES < 8;

    #[inline(always)]
    pub fn load(block: &Block) -> Self {
        let mut groups = [[V::splat(0); 8]; GROUPS];
        for group in 0..GROUPS {
            for k in 0..8 {
                groups[group][k] = V::load(&block[k][group * V::LANES..]);
            }
        }
        Self(groups)
    }

    #[inline(always)]
    pub fn store(&self) -> Block {
        let mut block = Block::default();
        for group in 0..GROUPS {
            for k in 0..8 {
                self.0[group][k].store(&mut block[k][group * V::LANES..]);
            }
        }
        block
    }

    #[inline(always)]
    fn run(mut self, programs: &[Program; 2], span: Span, clip: Option<&Block>) -> Self {
        let Span { generations, from_odd } = span;
        if let ([Program::Life, Program::Life], None) = (programs, clip) {
            for _ in 0..generations {
                self.step_by_sums(&Conway);
            }
            return self;
        }
        let mut values = Vec::new();
        for generation in 0..generations as usize {
            match programs[(generation + usize::from(from_odd)) % 2].for_steps(1) {
                Program::Life => self.step_by_sums(&Conway),
                Program::Interpreted(Interpreted::Totalistic(words)) => self.step_by_sums(&V::splat_each(words)),
                program => {
                    let bands = self.bands();
                    for group in 0..GROUPS {
                        self.0[group] = program.step_band(&bands[group], &mut values);
                    }
                }
            }
            if let Some(clip) = clip {
                let clip = Self::load(clip);
                for group in 0..GROUPS {
                    for k in 0..8 {
                        self.0[group][k] = self.0[group][k].and(clip.0[group][k]);
                    }
                }
            }
        }
        self
    }

    /// Runs one generation of a rule that depends on row sums.
    #[inline(always)]
    pub fn step_by_sums<R: ByRowSums<V>>(&mut self, rule: &R) {
        let mut first = [[V::splat(0); 2]; GROUPS];
        let mut last = first;
        for group in 0..GROUPS {
            (first[group], last[group]) = (R::sum(self.0[group][0]), R::sum(self.0[group][7]));
        }
        for group in 0..GROUPS {
            let (before, after) = (Self::group_above(&last, group), Self::group_below(&first, group));
            let (first, last, rows) = (first[group], last[group], &mut self.0[group]);
            let mut above = [last[0].lanes_before(before[0]), last[1].lanes_before(before[1])];
            let mut middle = first;
            // Unrolled by hand: the compiler does not unroll a loop of this size, and would then keep the rows in
            // memory.
            macro_rules! step_rows {
                ($($k:literal above $below:expr),*) => {$(
                    let below = $below;
                    rows[$k] = rule.decide(rows[$k], common_first($k, above, middle, below));
                    (above, middle) = (middle, below);
                )*};
            }
            step_rows!(0 above R::sum(rows[1]), 1 above R::sum(rows[2]), 2 above R::sum(rows[3]));
            step_rows!(3 above R::sum(rows[4]), 4 above R::sum(rows[5]), 5 above R::sum(rows[6]), 6 above last);
            let below = [first[0].lanes_after(after[0]), first[1].lanes_after(after[1])];
            rows[7] = rule.decide(rows[7], common_first(7, above, middle, below));
        }
    }

    /// Takes some vectors for each group, and returns those of the group above `group`, for reading its last row. The
    /// first group wraps around to the last, which in half a block is also shifted across the fold.
    #[inline(always)]
    fn group_above<const N: usize>(last: &[[V; N]; GROUPS], group: usize) -> [V; N] {
        let mut before = last[(group + GROUPS - 1) % GROUPS];
        if group == 0 && Self::IS_HALF {
            for n in 0..N {
                before[n] = before[n].shift_left(32);
            }
        }
        before
    }

    /// Takes some vectors for each group, and returns those of the group below `group`, for reading its first row. The
    /// last group wraps around to the first, which in half a block is also shifted across the fold.
    #[inline(always)]
    fn group_below<const N: usize>(first: &[[V; N]; GROUPS], group: usize) -> [V; N] {
        let mut after = first[(group + 1) % GROUPS];
        if group == GROUPS - 1 && Self::IS_HALF {
            for n in 0..N {
                after[n] = after[n].shift_right(32);
            }
        }
        after
    }

    /// Returns ten rows for each group: the row above its bands, their own eight, and the row below.
    #[inline(always)]
    fn bands(&self) -> [[V; BAND_ROWS + 2]; GROUPS] {
        let mut bands = [[V::splat(0); BAND_ROWS + 2]; GROUPS];
        for group in 0..GROUPS {
            bands[group][0] = self.0[group][7].lanes_before(Self::group_above(&self.0, group)[7]);
            bands[group][1..=BAND_ROWS].copy_from_slice(&self.0[group]);
            bands[group][BAND_ROWS + 1] = self.0[group][0].lanes_after(Self::group_below(&self.0, group)[0]);
        }
        bands
    }
}
