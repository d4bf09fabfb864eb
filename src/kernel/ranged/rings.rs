//! Ring buffers that hold the most recent elements of a stream of sums.
//!
//! ~~~text
//! slot  0      1      2      3
//!    | copy |      | head |      |    Chunks are written to the slots from 1 on, cyclically. Slot 0 has a copy of
//!       ^                     |       the last slot, so a chunk can be read in one piece from any position.
//!       '---------------------'
//! ~~~

use super::lanes::{CHUNK, Chunk, Lane};
use bytemuck::{Pod, Zeroable};
use std::cell::Cell;

/// The number of lanes of a running sum that are computed at once: an AVX2 register of bytes. A running sum must
/// therefore look back at least this far.
pub(super) const RUN: usize = 32;

/// The unit in which memory for ring buffers is allocated, so that each slot starts on a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u8; 64]);

pub(super) struct RingBuffer<'a, T> {
    slots: &'a mut [T],
    /// The index at which the newest chunk starts.
    head: usize,
}

/// Returns the size in bytes of a ring buffer that can look `history` lanes back.
pub(super) fn ring_bytes(history: usize, lane_bytes: usize) -> usize {
    (history.div_ceil(CHUNK) + 2) * CHUNK * lane_bytes
}

impl<'a, T: Lane> RingBuffer<'a, T> {
    /// Makes a ring buffer from the start of `memory`, which is left with the remainder. Its history is all zeros, and
    /// `advance` must be called before the first write.
    #[inline(always)]
    pub fn new(memory: &mut &'a mut [CacheLine], history: usize) -> Self {
        let lines = ring_bytes(history, size_of::<T>()) / size_of::<CacheLine>();
        let slots: &mut [T] = bytemuck::cast_slice_mut(memory.split_off_mut(..lines).expect("it was measured"));
        let last_slot = slots.len() - CHUNK;
        slots[last_slot - history..last_slot].fill(T::wrapped(0));
        Self { slots, head: last_slot - CHUNK }
    }

    /// Returns the index of the lane that is `back` lanes before the start of the newest chunk.
    #[inline(always)]
    fn start(&self, back: usize) -> usize {
        if back <= self.head { self.head - back } else { self.head + self.slots.len() - CHUNK - back }
    }

    /// Returns the chunk that starts `back` lanes before the newest one.
    #[inline(always)]
    pub fn chunk(&self, back: usize) -> &Chunk<T> {
        self.slots[self.start(back)..].first_chunk().expect("a slot follows")
    }

    #[inline(always)]
    pub fn newest(&mut self) -> &mut Chunk<T> {
        self.slots[self.head..].first_chunk_mut().expect("it is a slot")
    }

    /// Fills the newest chunk with a running sum: each lane is the one `back` lanes before it, plus its `addend`.
    #[inline(always)]
    pub fn accumulate(&mut self, back: usize, addend: impl Fn(usize) -> T) {
        let start = self.start(back);
        // The two chunks may overlap.
        let slots = Cell::from_mut(&mut *self.slots).as_slice_of_cells();
        let chunk_at = |at: usize| -> &Chunk<Cell<T>> { slots[at..].first_chunk().expect("a slot follows") };
        let (earlier, newest) = (chunk_at(start), chunk_at(self.head));
        for run in 0..CHUNK / RUN {
            let mut sums = [T::wrapped(0); RUN];
            for lane in 0..RUN {
                sums[lane] = earlier[run * RUN + lane].get().plus(addend(run * RUN + lane));
            }
            for lane in 0..RUN {
                newest[run * RUN + lane].set(sums[lane]);
            }
        }
    }

    /// Does what `accumulate` does with `back` equal to [`RUN`], but keeps the previous run in registers.
    #[inline(always)]
    pub fn accumulate_from_last_run(&mut self, addend: impl Fn(usize) -> T) {
        let mut sums: [T; RUN] = *self.chunk(RUN).first_chunk().expect("a chunk has runs");
        let newest = self.newest();
        for run in 0..CHUNK / RUN {
            for lane in 0..RUN {
                sums[lane] = sums[lane].plus(addend(run * RUN + lane));
            }
            newest[run * RUN..][..RUN].copy_from_slice(&sums);
        }
    }

    /// Starts a new chunk, which takes the place of the oldest.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.head += CHUNK;
        if self.head == self.slots.len() {
            self.slots.copy_within(self.head - CHUNK.., 0);
            self.head = CHUNK;
        }
    }
}
