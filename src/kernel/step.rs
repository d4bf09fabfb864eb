//! Stepping a block, written once for every vector type.
//!
//! The block's own edges get wrong neighbours, so each generation spoils one more ring of cells.
//! Everything here is inlined into the one function that enables an instruction set, and so uses
//! plain loops: a closure that is not inlined would be compiled without it.
#![allow(clippy::needless_range_loop)]

use super::bits::Block;
use super::circuit::{CLEAR, Circuit, SET, SLOTS};
use super::logic::{Logic, Program, RowSum, Total};
use std::mem::MaybeUninit;

/// A stretch of generations, which under a B0 rule depends on where it starts.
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

/// A register of rows, each 64 cells wide.
pub(super) trait Vector: Logic {
    const LANES: usize;
    fn splat(row: u64) -> Self;
    /// Loads the first `LANES` rows.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    /// Moves the cells east, to higher bits.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Every lane takes the one before it, and the first takes the last of `previous`.
    fn lanes_before(self, previous: Self) -> Self;
    /// Every lane takes the one after it, and the last takes the first of `next`.
    fn lanes_after(self, next: Self) -> Self;

    /// A way to step a block by [`Circuit::lookup`], where that beats running the gates.
    #[inline(always)]
    fn lookup_stepper() -> Option<fn(&mut Block, &[u8; 64])> {
        None
    }

    /// Each cell's neighbour to the west.
    #[inline(always)]
    fn west(self) -> Self {
        self.shift_left(1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.shift_right(1)
    }
}

/// A block in registers. Its eight lanes are cut into `GROUPS` vectors.
#[derive(Clone, Copy)]
pub(super) struct Registers<V, const GROUPS: usize>(pub [[V; 8]; GROUPS]);

/// How a cell's fate follows from the total around it.
trait Decide<V> {
    fn decide(&self, centre: V, total: Total<V>) -> V;
}

struct Conway;

impl<V: Logic> Decide<V> for Conway {
    #[inline(always)]
    fn decide(&self, centre: V, total: Total<V>) -> V {
        centre.life(total)
    }
}

impl<V: Logic> Decide<V> for [[V; 2]; 10] {
    #[inline(always)]
    fn decide(&self, centre: V, total: Total<V>) -> V {
        total.choose(centre, self)
    }
}

#[inline(always)]
fn row_sum<V: Vector>(row: V) -> RowSum<V> {
    RowSum::of(row.west(), row, row.east())
}

impl<V: Vector, const GROUPS: usize> Registers<V, GROUPS> {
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

    /// Runs the span, and after each generation clears what `clip` lacks.
    #[inline(always)]
    pub fn run(mut self, programs: &[Program; 2], span: Span, clip: Option<&Block>) -> Self {
        let Span { generations, from_odd } = span;
        if let ([Program::Life, Program::Life], None) = (programs, clip) {
            for _ in 0..generations {
                self.step_by_total(&Conway);
            }
            return self;
        }
        for generation in 0..generations as usize {
            match &programs[(generation + usize::from(from_odd)) % 2] {
                Program::Life => self.step_by_total(&Conway),
                Program::Totalistic(words) => {
                    let mut outcomes = [[V::splat(0); 2]; 10];
                    for total in 0..10 {
                        outcomes[total] = [V::splat(words[total][0]), V::splat(words[total][1])];
                    }
                    self.step_by_total(&outcomes);
                }
                Program::Circuit(circuit) => match V::lookup_stepper().zip(circuit.lookup.as_ref()) {
                    Some((step, lookup)) => {
                        let mut block = self.store();
                        step(&mut block, lookup);
                        self = Self::load(&block);
                    }
                    None => self.step_by_circuit(circuit),
                },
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

    #[inline(always)]
    fn step_by_total(&mut self, rule: &impl Decide<V>) {
        let zero = RowSum { one: V::splat(0), two: V::splat(0) };
        let (mut first, mut last) = ([zero; GROUPS], [zero; GROUPS]);
        for group in 0..GROUPS {
            (first[group], last[group]) = (row_sum(self.0[group][0]), row_sum(self.0[group][7]));
        }
        for group in 0..GROUPS {
            let (before, after) = (last[group.saturating_sub(1)], first[(group + 1).min(GROUPS - 1)]);
            let (first, last, rows) = (first[group], last[group], &mut self.0[group]);
            let mut above = RowSum { one: last.one.lanes_before(before.one), two: last.two.lanes_before(before.two) };
            let mut middle = first;
            // Written out, since the compiler keeps a loop of this size and with it the rows in memory.
            macro_rules! step_rows {
                ($($k:literal above $below:expr),*) => {$(
                    let below = $below;
                    rows[$k] = rule.decide(rows[$k], Total::of($k, above, middle, below));
                    (above, middle) = (middle, below);
                )*};
            }
            step_rows!(0 above row_sum(rows[1]), 1 above row_sum(rows[2]), 2 above row_sum(rows[3]));
            step_rows!(3 above row_sum(rows[4]), 4 above row_sum(rows[5]), 5 above row_sum(rows[6]), 6 above last);
            let below = RowSum { one: first.one.lanes_after(after.one), two: first.two.lanes_after(after.two) };
            rows[7] = rule.decide(rows[7], Total::of(7, above, middle, below));
        }
    }

    /// Runs one gate at a time over eight registers, so that each is decoded once for all.
    #[inline(always)]
    fn step_by_circuit(&mut self, circuit: &Circuit) {
        let old = self.0;
        let mut slots = [const { MaybeUninit::<[V; 8]>::uninit() }; SLOTS];
        slots[usize::from(CLEAR)].write([V::splat(0); 8]);
        slots[usize::from(SET)].write([V::splat(u64::MAX); 8]);
        for group in 0..GROUPS {
            let mut rows = [old[group][7].lanes_before(old[group.saturating_sub(1)][7]); 10];
            rows[1..9].copy_from_slice(&old[group]);
            rows[9] = old[group][0].lanes_after(old[(group + 1).min(GROUPS - 1)][0]);
            let mut columns = [rows; 3];
            for k in 0..10 {
                (columns[0][k], columns[2][k]) = (rows[k].east(), rows[k].west());
            }
            for layer in circuit.layers() {
                let mut input = old[group];
                input.copy_from_slice(&columns[layer.input % 3][2 - layer.input / 3..][..8]);
                for gate in &layer.gates {
                    // SAFETY: `Circuit::new` checked that every slot is in range, and is written
                    // before it is read. Nothing can change a circuit's gates after that.
                    unsafe {
                        let set = slots.get_unchecked(usize::from(gate.set)).assume_init_ref();
                        let clear = slots.get_unchecked(usize::from(gate.clear)).assume_init_ref();
                        let mut output = input;
                        for k in 0..8 {
                            output[k] = input[k].select(set[k], clear[k]);
                        }
                        slots.get_unchecked_mut(usize::from(gate.output)).write(output);
                    }
                }
            }
            // SAFETY: `Circuit::new` checked that the result is a constant or the output of a gate.
            self.0[group] = unsafe { slots[usize::from(circuit.result())].assume_init() };
        }
    }
}

/// Work to be compiled for each instruction set.
pub(super) trait Job {
    type Output;
    fn run<V: Vector, const GROUPS: usize>(self) -> Self::Output;
}
