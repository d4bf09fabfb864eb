//! Rules as boolean logic on many cells at once, for vector registers and shader text alike.

use super::circuit::Circuit;
use crate::rule::{Rule, TruthTable};

/// A word of cells. The three-input gates have defaults for machines that lack them.
pub(crate) trait Logic: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    #[inline(always)]
    fn parity(self, b: Self, c: Self) -> Self {
        self.xor(b).xor(c)
    }

    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        self.and(b).or(self.xor(b).and(c))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        set.xor(clear).and(self).xor(clear)
    }

    /// Conway's rule for the cell `self`: a total of 3, or of 4 around a live cell.
    #[inline(always)]
    fn life(self, total: Total<Self>) -> Self {
        let Total { one, two_a, two_b, four } = total;
        let one_or_two_twos = two_a.or(two_b).xor(four);
        one_or_two_twos.and(one.or(self)).and_not(two_a.xor(two_b).xor(one))
    }
}

/// The sum of three cells in a row.
#[derive(Clone, Copy)]
pub(crate) struct RowSum<L> {
    pub one: L,
    pub two: L,
}

impl<L: Logic> RowSum<L> {
    #[inline(always)]
    pub fn of(west: L, centre: L, east: L) -> Self {
        Self { one: west.parity(east, centre), two: west.majority(east, centre) }
    }
}

/// The number of live cells among all nine, as bits that weigh 1, 2, 2 and 4.
#[derive(Clone, Copy)]
pub(crate) struct Total<L> {
    pub one: L,
    pub two_a: L,
    pub two_b: L,
    pub four: L,
}

impl<L: Logic> Total<L> {
    /// Adds the rows around row `y`. Each even row and the next add the same two rows first, so
    /// that the compiler does that once.
    #[inline(always)]
    pub fn of(y: usize, above: RowSum<L>, middle: RowSum<L>, below: RowSum<L>) -> Self {
        let (a, b, c) = if y.is_multiple_of(2) { (middle, below, above) } else { (above, middle, below) };
        Self {
            one: a.one.parity(b.one, c.one),
            two_a: a.one.majority(b.one, c.one),
            two_b: a.two.parity(b.two, c.two),
            four: a.two.majority(b.two, c.two),
        }
    }

    /// Picks `outcomes[total][centre]`, each of which is all set or all clear.
    #[inline(always)]
    pub fn choose(self, centre: L, outcomes: &[[L; 2]; 10]) -> L {
        let (two, carry) = (self.two_a.xor(self.two_b), self.two_a.and(self.two_b));
        let (four, eight) = (self.four.xor(carry), self.four.and(carry));
        let mut by_total = [outcomes[0][0]; 10];
        for total in 1..9 {
            by_total[total] = centre.select(outcomes[total][1], outcomes[total][0]);
        }
        by_total[9] = outcomes[9][1];
        let mut by_twos = [centre; 5];
        for twos in 0..5 {
            by_twos[twos] = self.one.select(by_total[2 * twos + 1], by_total[2 * twos]);
        }
        let below_eight = four.select(two.select(by_twos[3], by_twos[2]), two.select(by_twos[1], by_twos[0]));
        eight.select(by_twos[4], below_eight)
    }
}

/// The quickest way to compute one table.
#[derive(Clone)]
pub(crate) enum Program {
    Life,
    /// All set or all clear, by the total of nine and then by the centre.
    Totalistic([[u64; 2]; 10]),
    Circuit(Circuit),
}

impl Program {
    /// The programs that step from an even and from an odd generation.
    pub fn both(rule: &Rule) -> [Self; 2] {
        let [even, odd] = rule.tables();
        let from_even = Self::new(&even);
        let from_odd = if odd == even { from_even.clone() } else { Self::new(&odd) };
        [from_even, from_odd]
    }

    fn new(table: &TruthTable) -> Self {
        if *table == TruthTable::LIFE {
            return Self::Life;
        }
        let Some(sides) = table.by_count() else {
            return Self::Circuit(Circuit::new(table));
        };
        let outcome = |total: usize, centre: usize| {
            if sides[centre].get(total.wrapping_sub(centre)) == Some(&true) { u64::MAX } else { 0 }
        };
        Self::Totalistic(std::array::from_fn(|total| [outcome(total, 0), outcome(total, 1)]))
    }
}
