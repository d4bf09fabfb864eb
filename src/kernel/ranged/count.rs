//! Computes each cell's total. The sheet is read as one stream of cells, row after row, a chunk at a time.
//!
//! In the stream, the cell above another is one *stride* before it, and every tap is a fixed distance back. Near the
//! sheet's sides a mask wraps into other rows, which invalidates only the rim. Everything before the stream counts as
//! zero, so every running sum starts out correct.

use super::lanes::{CHUNK, Chunk, Lane};
use super::plan::{DIRECTIONS, Plan, TABLES, Table, Tap, Term};
use super::rings::{CacheLine, RUN, RingBuffer, ring_bytes};

/// Turns a stream of states into a stream of totals. The change from the total of the cell above is summed in the
/// integer type `N`, which can be narrower than the type `W` of the totals.
pub(super) struct Counter<'a, N, W> {
    plan: &'a Plan,
    /// The value that each state adds to a total. `None` if only live cells count.
    values: Option<&'a [i8; 256]>,
    stride: usize,
    /// The recent entries of each [`Table`].
    tables: [RingBuffer<'a, N>; TABLES],
    /// The sums of the last four and of the last sixteen values, from which the prefix sums along a row are made.
    fours: RingBuffer<'a, N>,
    sixteens: RingBuffer<'a, N>,
    totals: RingBuffer<'a, W>,
    /// The total of each cell of the current chunk, minus that of the cell above it.
    changes: Chunk<N>,
}

/// Returns how many elements back each table has to be readable.
fn histories(plan: &Plan, reach: usize, stride: usize) -> [usize; TABLES] {
    let mut histories = plan.is_tapped.map(|is_tapped| if is_tapped { (2 * reach + 2) * (stride + 1) } else { RUN });
    // The table of zeros never advances, so a history of one chunk is what fills its newest chunk with zeros.
    histories[Table::Zeros as usize] = CHUNK;
    histories
}

/// Returns the bytes of memory that a [`Counter`] needs, given the sizes of `N` and of `W`.
pub(super) fn counter_bytes(plan: &Plan, reach: usize, stride: usize, [narrow, wide]: [usize; 2]) -> usize {
    let tables: usize = histories(plan, reach, stride).iter().map(|&history| ring_bytes(history, narrow)).sum();
    tables + 2 * ring_bytes(RUN, narrow) + ring_bytes(stride, wide)
}

impl<'a, N: Lane, W: Lane> Counter<'a, N, W> {
    #[inline(always)]
    pub fn new(
        plan: &'a Plan,
        values: Option<&'a [i8; 256]>,
        reach: usize,
        stride: usize,
        mut memory: &'a mut [CacheLine],
    ) -> Self {
        Self {
            plan,
            values,
            stride,
            tables: histories(plan, reach, stride).map(|history| RingBuffer::new(&mut memory, history)),
            fours: RingBuffer::new(&mut memory, RUN),
            sixteens: RingBuffer::new(&mut memory, RUN),
            totals: RingBuffer::new(&mut memory, stride),
            changes: [N::wrapped(0); CHUNK],
        }
    }

    /// Takes the next chunk of states. Returns the totals of the masks whose south-east corners are at those cells.
    #[inline(always)]
    pub fn count(&mut self, states: &Chunk<u8>) -> &Chunk<W> {
        self.extend_tables(states);
        self.sum_terms();
        let changes = &self.changes;
        self.totals.advance();
        self.totals.accumulate(
            self.stride,
            #[inline(always)]
            |at| W::wrapped(changes[at].signed()),
        );
        self.totals.chunk(0)
    }

    /// Appends a chunk to the table of values, and to each table of prefix sums that the plan reads.
    #[inline(always)]
    fn extend_tables(&mut self, states: &Chunk<u8>) {
        let (before, prefix_sums) = self.tables.split_at_mut(Table::Across as usize);
        let values = &mut before[Table::Values as usize];
        values.advance();
        values_of_states(states, self.values, values.newest());
        for (table, [dx, dy], _) in DIRECTIONS {
            if !self.plan.is_tapped[table as usize] {
                continue;
            }
            let sums = &mut prefix_sums[table as usize - Table::Across as usize];
            sums.advance();
            if table != Table::Across {
                let values = values.chunk(0);
                sums.accumulate(
                    (dy * self.stride as i64 + dx) as usize,
                    #[inline(always)]
                    |at| values[at],
                );
                continue;
            }
            // SIMD cannot add each lane to the next one. Instead, each prefix sum is the one `RUN` cells earlier plus
            // the sum of the last `RUN` values.
            self.fours.advance();
            sum_of_four([values.chunk(0), values.chunk(1), values.chunk(2), values.chunk(3)], self.fours.newest());
            let fours = &self.fours;
            self.sixteens.advance();
            sum_of_four([fours.chunk(0), fours.chunk(4), fours.chunk(8), fours.chunk(12)], self.sixteens.newest());
            let (later, earlier) = (self.sixteens.chunk(0), self.sixteens.chunk(RUN / 2));
            sums.accumulate_from_last_run(
                #[inline(always)]
                |at| later[at].plus(earlier[at]),
            );
        }
    }

    /// Sums the plan's terms into `changes`.
    #[inline(always)]
    fn sum_terms(&mut self) {
        let (tables, stride) = (&self.tables, self.stride as i64);
        let chunk = |Tap { table, back: [x, y] }: Tap| {
            tables[table as usize].chunk((i64::from(y) * stride + i64::from(x)) as usize)
        };
        for (number, &Term { weight, added, subtracted }) in self.plan.terms.iter().enumerate() {
            let taps = [chunk(added[0]), chunk(added[1]), chunk(subtracted[0]), chunk(subtracted[1])];
            let factor = N::wrapped(weight.into());
            match (number, weight) {
                (0, 1) => add_term(taps, &mut self.changes, |_, sum| sum),
                (0, _) => add_term(taps, &mut self.changes, |_, sum| sum.times(factor)),
                (_, 1) => add_term(taps, &mut self.changes, |so_far, sum| so_far.plus(sum)),
                _ => add_term(taps, &mut self.changes, |so_far, sum| so_far.plus(sum.times(factor))),
            }
        }
    }
}

/// Writes the value of each state: its entry in `of_state`, or without that 1 for a live cell and 0 for any other.
#[inline(always)]
fn values_of_states<N: Lane>(states: &Chunk<u8>, of_state: Option<&[i8; 256]>, values: &mut Chunk<N>) {
    if let Some(of_state) = of_state {
        for at in 0..CHUNK {
            values[at] = N::wrapped(of_state[usize::from(states[at])].into());
        }
        return;
    }
    for at in 0..CHUNK {
        values[at] = N::wrapped((states[at] == 1).into());
    }
}

#[inline(always)]
fn sum_of_four<N: Lane>([a, b, c, d]: [&Chunk<N>; 4], sums: &mut Chunk<N>) {
    for at in 0..CHUNK {
        sums[at] = a[at].plus(b[at]).plus(c[at].plus(d[at]));
    }
}

#[inline(always)]
fn add_term<N: Lane>([a, b, c, d]: [&Chunk<N>; 4], changes: &mut Chunk<N>, add: impl Fn(N, N) -> N) {
    for at in 0..CHUNK {
        changes[at] = add(changes[at], a[at].plus(b[at]).minus(c[at].plus(d[at])));
    }
}
