//! The totals of a sheet, which is read as one stream: row after row, a band at a time.
//!
//! The cell above another is then a *stride* before it, and every tap is a fixed distance back. Near its sides a mask
//! wraps into other rows, which spoils only the rim. Before the stream all is zero, so every running sum starts right.

use super::lanes::{BAND, Band, Lane};
use super::plan::{DIRECTIONS, Plan, TABLES, Table, Tap, Term};
use super::rings::{CacheLine, RUN, Ring, ring_bytes};

/// Changes are summed in the lanes `N`, which can be narrower than the lanes `W` of the totals.
pub(super) struct Counter<'a, N, W> {
    plan: &'a Plan,
    /// For each state. `None` if only live cells count.
    values: Option<&'a [i8; 256]>,
    stride: usize,
    tables: [Ring<'a, N>; TABLES],
    /// The sums of the last four and the last sixteen values, by which those across a row come.
    fours: Ring<'a, N>,
    sixteens: Ring<'a, N>,
    totals: Ring<'a, W>,
    changes: Band<N>,
}

/// How far back each table is read.
fn histories(plan: &Plan, reach: usize, stride: usize) -> [usize; TABLES] {
    let mut histories = plan.is_tapped.map(|is_tapped| if is_tapped { (2 * reach + 2) * (stride + 1) } else { RUN });
    // It never advances, so its newest band is of the past.
    histories[Table::Zeros as usize] = BAND;
    histories
}

/// What a counter takes, given the bytes of `N` and of `W`.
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
            tables: histories(plan, reach, stride).map(|history| Ring::new(&mut memory, history)),
            fours: Ring::new(&mut memory, RUN),
            sixteens: Ring::new(&mut memory, RUN),
            totals: Ring::new(&mut memory, stride),
            changes: [N::wrapped(0); BAND],
        }
    }

    /// Reads the next states of the stream. Returns the totals of the masks whose south-east corners those are.
    #[inline(always)]
    pub fn count(&mut self, states: &Band<u8>) -> &Band<W> {
        self.extend_tables(states);
        self.sum_terms();
        let changes = &self.changes;
        self.totals.advance();
        self.totals.run_on(
            self.stride,
            #[inline(always)]
            |at| W::wrapped(changes[at].signed()),
        );
        self.totals.band(0)
    }

    #[inline(always)]
    fn extend_tables(&mut self, states: &Band<u8>) {
        let (before, prefix_sums) = self.tables.split_at_mut(Table::Across as usize);
        let values = &mut before[Table::Values as usize];
        values.advance();
        evaluate(states, self.values, values.newest());
        for (table, [dx, dy], _) in DIRECTIONS {
            if !self.plan.is_tapped[table as usize] {
                continue;
            }
            let sums = &mut prefix_sums[table as usize - Table::Across as usize];
            sums.advance();
            if table != Table::Across {
                let values = values.band(0);
                sums.run_on(
                    (dy * self.stride as i64 + dx) as usize,
                    #[inline(always)]
                    |at| values[at],
                );
                continue;
            }
            // A register cannot add each lane to the next, but it can add a run's sum to the lane a run before.
            self.fours.advance();
            sum_of_four([values.band(0), values.band(1), values.band(2), values.band(3)], self.fours.newest());
            let fours = &self.fours;
            self.sixteens.advance();
            sum_of_four([fours.band(0), fours.band(4), fours.band(8), fours.band(12)], self.sixteens.newest());
            let (later, earlier) = (self.sixteens.band(0), self.sixteens.band(RUN / 2));
            sums.run_on_from_last_run(
                #[inline(always)]
                |at| later[at].plus(earlier[at]),
            );
        }
    }

    #[inline(always)]
    fn sum_terms(&mut self) {
        let (tables, stride) = (&self.tables, self.stride as i64);
        let band = |Tap { table, back: [x, y] }: Tap| {
            tables[table as usize].band((i64::from(y) * stride + i64::from(x)) as usize)
        };
        for (number, &Term { weight, added, taken }) in self.plan.terms.iter().enumerate() {
            let taps = [band(added[0]), band(added[1]), band(taken[0]), band(taken[1])];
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

#[inline(always)]
fn evaluate<N: Lane>(states: &Band<u8>, of_state: Option<&[i8; 256]>, values: &mut Band<N>) {
    if let Some(of_state) = of_state {
        for at in 0..BAND {
            values[at] = N::wrapped(of_state[usize::from(states[at])].into());
        }
        return;
    }
    for at in 0..BAND {
        values[at] = N::wrapped((states[at] == 1).into());
    }
}

#[inline(always)]
fn sum_of_four<N: Lane>([a, b, c, d]: [&Band<N>; 4], sums: &mut Band<N>) {
    for at in 0..BAND {
        sums[at] = a[at].plus(b[at]).plus(c[at].plus(d[at]));
    }
}

#[inline(always)]
fn add_term<N: Lane>([a, b, c, d]: [&Band<N>; 4], changes: &mut Band<N>, add: impl Fn(N, N) -> N) {
    for at in 0..BAND {
        changes[at] = add(changes[at], a[at].plus(b[at]).minus(c[at].plus(d[at])));
    }
}
