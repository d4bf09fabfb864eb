//! Rules as boolean logic on many cells at once. The same code drives vector registers and writes the GPU's shader.

/// A value with one bit for each of many cells, and the bitwise gates on it. The three-input gates have defaults for
/// machines that lack them.
pub(crate) trait Logic: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Returns `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Returns the XOR of three inputs: the sum bit of a full adder.
    #[inline(always)]
    fn parity(self, b: Self, c: Self) -> Self {
        self.xor(b).xor(c)
    }

    /// Returns the bits that are set in at least two of three inputs: the carry bit of a full adder.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        self.and(b).or(self.xor(b).and(c))
    }

    /// Returns the bits of `set` where `self` is set, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        set.xor(clear).and(self).xor(clear)
    }

    /// Applies Conway's rule to the cells `self`. A cell lives if the total of all nine is 3, or is 4 and it is alive.
    #[inline(always)]
    fn life(self, total: Total<Self>) -> Self {
        let Total { one, two_a, two_b, four } = total;
        let one_or_two_twos = two_a.or(two_b).xor(four);
        one_or_two_twos.and(one.or(self)).and_not(two_a.xor(two_b).xor(one))
    }
}

#[rustfmt::skip]
impl<L: Logic, const N: usize> Logic for [L; N] {
    #[inline(always)] fn and(mut self, other: Self) -> Self { for k in 0..N { self[k] = self[k].and(other[k]); } self }
    #[inline(always)] fn or(mut self, other: Self) -> Self { for k in 0..N { self[k] = self[k].or(other[k]); } self }
    #[inline(always)] fn xor(mut self, other: Self) -> Self { for k in 0..N { self[k] = self[k].xor(other[k]); } self }
    #[inline(always)] fn and_not(mut self, other: Self) -> Self { for k in 0..N { self[k] = self[k].and_not(other[k]); } self }
}

/// The number of live cells among three in a row, in binary.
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
    /// Adds three row sums. Callers order them with [`common_first`], so that an even row and the next one pass the
    /// same `a` and `b`, and the compiler adds those only once.
    #[inline(always)]
    pub fn of([a, b, c]: [RowSum<L>; 3]) -> Self {
        Self {
            one: a.one.parity(b.one, c.one),
            two_a: a.one.majority(b.one, c.one),
            two_b: a.two.parity(b.two, c.two),
            four: a.two.majority(b.two, c.two),
        }
    }

    /// Applies a totalistic rule: selects `outcomes[total][centre]` for each cell. Each outcome is all ones or all
    /// zeros.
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

/// Orders the three rows around row `y` so that the first two are those that an even row shares with the next row.
#[inline(always)]
pub(crate) fn common_first<T>(y: usize, above: T, middle: T, below: T) -> [T; 3] {
    if y.is_multiple_of(2) { [middle, below, above] } else { [above, middle, below] }
}

/// The number of live cells among three in a row, in an encoding that takes fewer two-input gates than binary.
///
/// ~~~text
/// sum     0  1  2  3
/// odd     0  1  0  1
/// mixed   0  1  1  0
/// ~~~
#[derive(Clone, Copy)]
pub(crate) struct CodedSum<L> {
    pub odd: L,
    pub mixed: L,
}

impl<L: Logic> CodedSum<L> {
    /// Applies Conway's rule in 18 gates, of which 8 read only the shared rows `a` and `b`. The gates were found by
    /// simulated annealing, so some intermediate values have no meaning of their own.
    #[inline(always)]
    pub fn life(centre: L, [a, b, c]: [Self; 3]) -> L {
        let both_odd = a.odd.and(b.odd);
        let one_odd = a.odd.xor(b.odd);
        let one_mixed = a.mixed.xor(b.mixed);
        let b_most = b.mixed.xor(b.odd);
        let common = b_most.and_not(one_odd.xor(one_mixed)).or(both_odd.and(one_mixed));

        let odd = one_odd.xor(c.odd);
        let odd_or_alive = odd.or(centre);
        let first_veto = c.mixed.or(c.odd).and(common);
        let second_veto = c.odd.and_not(odd).or(both_odd).xor(one_mixed.xor(c.mixed));
        odd_or_alive.and_not(first_veto).and_not(second_veto)
    }
}
