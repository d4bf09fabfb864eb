//! The recent past of a stream of sums.
//!
//! ~~~text
//! slot  0      1      2      3
//!    | copy |      | head |      |    Bands are written to the slots from 1 on, round and round. Slot 0 has a
//!       ^                     |       copy of the last, so any band of the past can be read in one piece.
//!       '---------------------'
//! ~~~

use super::lanes::{BAND, Band, Lane};
use bytemuck::{Pod, Zeroable};
use std::cell::Cell;

/// A running sum is made so many at a time: an AVX2 register of bytes. It has to look back at least this far.
pub(super) const RUN: usize = 32;

/// What rings are cut from, so that each slot starts a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u8; 64]);

pub(super) struct Ring<'a, T> {
    slots: &'a mut [T],
    /// Where the newest band starts.
    head: usize,
}

/// Of a ring that can look `history` lanes back.
pub(super) fn ring_bytes(history: usize, lane_bytes: usize) -> usize {
    (history.div_ceil(BAND) + 2) * BAND * lane_bytes
}

impl<'a, T: Lane> Ring<'a, T> {
    /// Takes its room from the start of `memory`. Its past is zeros, and it has to advance before it is written.
    #[inline(always)]
    pub fn new(memory: &mut &'a mut [CacheLine], history: usize) -> Self {
        let lines = ring_bytes(history, size_of::<T>()) / size_of::<CacheLine>();
        let slots: &mut [T] = bytemuck::cast_slice_mut(memory.split_off_mut(..lines).expect("it was measured"));
        let last_slot = slots.len() - BAND;
        slots[last_slot - history..last_slot].fill(T::wrapped(0));
        Self { slots, head: last_slot - BAND }
    }

    #[inline(always)]
    fn start(&self, back: usize) -> usize {
        if back <= self.head { self.head - back } else { self.head + self.slots.len() - BAND - back }
    }

    /// The band that starts so many lanes before the newest.
    #[inline(always)]
    pub fn band(&self, back: usize) -> &Band<T> {
        self.slots[self.start(back)..].first_chunk().expect("a slot follows")
    }

    #[inline(always)]
    pub fn newest(&mut self) -> &mut Band<T> {
        self.slots[self.head..].first_chunk_mut().expect("it is a slot")
    }

    /// Makes each lane of the newest band the one `back` before it, plus its `addend`.
    #[inline(always)]
    pub fn run_on(&mut self, back: usize, addend: impl Fn(usize) -> T) {
        let start = self.start(back);
        // The two bands may overlap.
        let slots = Cell::from_mut(&mut *self.slots).as_slice_of_cells();
        let band_at = |at: usize| -> &Band<Cell<T>> { slots[at..].first_chunk().expect("a slot follows") };
        let (earlier, newest) = (band_at(start), band_at(self.head));
        for run in 0..BAND / RUN {
            let mut sums = [T::wrapped(0); RUN];
            for lane in 0..RUN {
                sums[lane] = earlier[run * RUN + lane].get().plus(addend(run * RUN + lane));
            }
            for lane in 0..RUN {
                newest[run * RUN + lane].set(sums[lane]);
            }
        }
    }

    /// The same from one run back, which stays in registers.
    #[inline(always)]
    pub fn run_on_from_last_run(&mut self, addend: impl Fn(usize) -> T) {
        let mut sums: [T; RUN] = *self.band(RUN).first_chunk().expect("a band has runs");
        let newest = self.newest();
        for run in 0..BAND / RUN {
            for lane in 0..RUN {
                sums[lane] = sums[lane].plus(addend(run * RUN + lane));
            }
            newest[run * RUN..][..RUN].copy_from_slice(&sums);
        }
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.head += BAND;
        if self.head == self.slots.len() {
            self.slots.copy_within(self.head - BAND.., 0);
            self.head = BAND;
        }
    }
}
