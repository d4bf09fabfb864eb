//! The results found so far: four squares in, the centre of their future out.
//!
//! A bucket is one cache line with three *ways*, each of which holds an entry:
//!
//! ~~~text
//! byte 0          16         32         48     52     56     60 61 62
//!      +----------+----------+----------+------+------+------+--+--+--+-+
//!      | quad 0   | quad 1   | quad 2   |state0|state1|state2|l0|l1|l2| |    l: label
//!      +----------+----------+----------+------+------+------+--+--+--+-+
//! ~~~
//!
//! Threads share it without locks. A miss claims its entry at once, so that no other thread, and
//! no twin later in the batch, computes the same square. An entry goes through these states:
//!
//! ~~~text
//! VACANT --claim--> WRITING_KEY --> PENDING --solve--> SOLVED + the result's id
//!                      ^               | abandon, as its thread unwinds
//!                      |               v
//!                      '---------- ABANDONED
//!             claim, for the same key
//! ~~~

use super::index::Sharing;
use super::squares::high_half;
use super::step::Tag;
use super::table::{Bucket, Table};
use crate::pattern::square::{Id, Quad, hash_quad};
use crate::platform::pages::Blank;
use crate::platform::sync::{AtomicU8, AtomicU32, AtomicU64, spin_loop};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const VACANT: u32 = 0;
const WRITING_KEY: u32 = 1;
const PENDING: u32 = 2;
const ABANDONED: u32 = 3;
const SOLVED: u32 = 4;

/// As many entries as fit a cache line.
const WAYS: usize = 3;

/// When an entry was last used: 0 before the last collection, and then rising from 1 to `NEWEST`.
pub(super) type Stamp = u8;
const STAMP_BITS: u32 = 3;
pub(super) const NEWEST: Stamp = (1 << STAMP_BITS) - 1;

/// ~~~text
///  7       3 2     0
/// +---------+-------+    The one byte that a cache line
/// |   tag   | stamp |    has left for each entry.
/// +---------+-------+
/// ~~~
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u8);

impl Label {
    #[inline(always)]
    pub fn new(tag: Tag, stamp: Stamp) -> Self {
        Self(tag.0 << STAMP_BITS | stamp)
    }

    #[inline(always)]
    fn tag(self) -> Tag {
        Tag(self.0 >> STAMP_BITS)
    }

    #[inline(always)]
    fn stamp(self) -> Stamp {
        self.0 & NEWEST
    }
}

/// What a result is filed under: a square by its four children, and the step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MemoKey {
    pub quad: Quad,
    pub tag: Tag,
}

impl MemoKey {
    #[inline(always)]
    pub fn hash(self) -> u32 {
        /// 2^32 over the golden ratio, whose multiples spread the tags evenly.
        const TAG_STRIDE: u32 = 0x9e37_79b9;
        high_half(hash_quad(self.quad)).wrapping_add(u32::from(self.tag.0).wrapping_mul(TAG_STRIDE))
    }
}

/// A solved entry, copied out of the memo.
#[derive(Clone, Copy)]
pub(super) struct MemoEntry {
    pub key: MemoKey,
    pub result: Id,
    pub stamp: Stamp,
}

/// Its ways fill in order, and none becomes vacant again until the table is rebuilt.
#[derive(Blank)]
#[repr(C, align(64))]
pub(super) struct MemoLine {
    quads: [[AtomicU64; 2]; WAYS],
    states: [AtomicU32; WAYS],
    labels: [AtomicU8; WAYS],
}

impl MemoLine {
    /// The northern and the southern pair of ids.
    #[inline(always)]
    fn quad_halves(&self, way: usize) -> [u64; 2] {
        [self.quads[way][0].load(Relaxed), self.quads[way][1].load(Relaxed)]
    }

    #[inline(always)]
    fn label(&self, way: usize) -> Label {
        Label(self.labels[way].load(Relaxed))
    }

    /// Without a branch: which way matches cannot be predicted.
    #[inline(always)]
    fn has_key(&self, way: usize, quad: Quad, label: Label) -> bool {
        let [north, south] = self.quad_halves(way);
        let [wanted_north, wanted_south]: [u64; 2] = bytemuck::cast(quad);
        let tag_difference = Label(self.label(way).0 ^ label.0).tag();
        (north ^ wanted_north) | (south ^ wanted_south) | u64::from(tag_difference.0) == 0
    }

    #[inline(always)]
    fn write_key(&self, way: usize, quad: Quad, label: Label) {
        let [north, south] = bytemuck::cast(quad);
        self.quads[way][0].store(north, Relaxed);
        self.quads[way][1].store(south, Relaxed);
        self.labels[way].store(label.0, Relaxed);
    }

    /// Takes a way that was seen vacant or abandoned. False if another thread was quicker.
    #[inline(always)]
    fn claim(&self, way: usize, seen_state: u32, sharing: Sharing) -> bool {
        sharing == Sharing::Alone
            || self.states[way].compare_exchange(seen_state, WRITING_KEY, Acquire, Relaxed).is_ok()
    }

    /// For when no step runs.
    #[inline(always)]
    fn solved_entry(&self, way: usize) -> Option<MemoEntry> {
        let result = Id(self.states[way].load(Relaxed).checked_sub(SOLVED)?);
        let label = self.label(way);
        let key = MemoKey { quad: bytemuck::cast(self.quad_halves(way)), tag: label.tag() };
        Some(MemoEntry { key, result, stamp: label.stamp() })
    }
}

impl Bucket for MemoLine {
    type Entry = MemoEntry;
    // Of the 48 ways in 16 lines.
    const LOOSE_LOAD: usize = 31;
    const DENSE_LOAD: usize = 41;

    #[inline(always)]
    fn hash(entry: &MemoEntry) -> u32 {
        entry.key.hash()
    }

    /// Abandoned entries are dropped.
    #[inline(always)]
    fn drain(&mut self, entries: &mut Vec<MemoEntry>) {
        entries.extend((0..WAYS).filter_map(|way| self.solved_entry(way)));
        for way in 0..WAYS {
            self.states[way].store(VACANT, Relaxed);
            self.labels[way].store(0, Relaxed);
        }
    }

    #[inline(always)]
    fn put(&mut self, entry: MemoEntry) -> bool {
        let way = self.states.iter().filter(|state| state.load(Relaxed) != VACANT).count();
        if way < WAYS {
            self.write_key(way, entry.key.quad, Label::new(entry.key.tag, entry.stamp));
            self.states[way].store(SOLVED + entry.result.0, Relaxed);
        }
        way < WAYS
    }
}

/// Where an entry is, for as long as the memo is not rebuilt.
#[derive(Clone, Copy, Default)]
pub(super) struct MemoSlot {
    line: u32,
    way: u32,
}

/// A square that was not in the memo, with the entry that was claimed for it. Whichever thread
/// holds it must solve or abandon that entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Miss {
    pub quad: Quad,
    pub slot: MemoSlot,
}

pub(super) enum Lookup {
    Solved(Id),
    /// It was a miss, which the caller now holds.
    Claimed(MemoSlot),
    /// Some thread, which may be this one, holds it as a miss.
    Pending(MemoSlot),
}

pub(super) type Memo = Table<MemoLine>;

impl Memo {
    /// Finds the entry for `quad` under the label's tag, or claims one. A hit gets the label's stamp.
    ///
    /// `hash` is that of the [`MemoKey`]. The caller must have reserved room for one entry.
    #[inline(always)]
    pub fn look_up(&self, quad: Quad, label: Label, hash: u32, sharing: Sharing) -> Lookup {
        let mut bucket = self.home(hash);
        loop {
            let line = &self.buckets[bucket];
            // States first: a key is whole once its state is past `WRITING_KEY`.
            let states = [line.states[0].load(Acquire), line.states[1].load(Acquire), line.states[2].load(Acquire)];
            // The search ends at the key, or at a way that has no key yet and so might get this one.
            let end_bit = |way: usize| u32::from((states[way] <= WRITING_KEY) | line.has_key(way, quad, label)) << way;
            let way = (end_bit(0) | end_bit(1) | end_bit(2)).trailing_zeros() as usize;
            let Some(&state) = states.get(way) else {
                bucket = self.after(bucket);
                continue;
            };
            let slot = MemoSlot { line: bucket as u32, way: way as u32 };
            if state >= SOLVED {
                // A store that changes nothing would still take the line from other cores.
                if line.label(way) != label {
                    line.labels[way].store(label.0, Relaxed);
                }
                return Lookup::Solved(Id(state - SOLVED));
            }
            if state == PENDING {
                return Lookup::Pending(slot);
            }
            if state != WRITING_KEY && line.claim(way, state, sharing) {
                line.write_key(way, quad, label);
                line.states[way].store(PENDING, Release);
                return Lookup::Claimed(slot);
            }
            // Another thread is writing a key here. Read the line again to see which.
            spin_loop();
        }
    }

    #[inline(always)]
    fn state(&self, slot: MemoSlot) -> &AtomicU32 {
        &self.buckets[slot.line as usize].states[slot.way as usize]
    }

    /// The result, once the entry is solved. Its square can be read after this.
    #[inline(always)]
    pub fn result(&self, slot: MemoSlot) -> Option<Id> {
        self.state(slot).load(Acquire).checked_sub(SOLVED).map(Id)
    }

    #[inline(always)]
    pub fn solve(&self, miss: &Miss, result: Id) {
        self.state(miss.slot).store(SOLVED + result.0, Release);
    }

    /// Lets a later lookup claim the entry, unless it was solved.
    pub fn abandon(&self, miss: &Miss) {
        if self.result(miss.slot).is_none() {
            self.state(miss.slot).store(ABANDONED, Release);
        }
    }

    /// Finds a result without claiming anything. No step may be running.
    pub fn peek(&self, key: MemoKey) -> Option<Id> {
        let mut bucket = self.home(key.hash());
        loop {
            let line = &self.buckets[bucket];
            for way in 0..WAYS {
                if line.states[way].load(Relaxed) == VACANT {
                    return None;
                }
                if let Some(entry) = line.solved_entry(way).filter(|entry| entry.key == key) {
                    return Some(entry.result);
                }
            }
            bucket = self.after(bucket);
        }
    }

    /// Passes the solved entries that have a stamp to `go_on`, until it says no. No step may be running.
    ///
    /// It goes round the table in laps, and reads every sixteenth stretch of lines in each. So
    /// wherever it stops, the entries passed are spread over the whole table.
    pub fn scan(&self, stamp: Stamp, mut go_on: impl FnMut(MemoEntry) -> bool) {
        /// Long enough for the hardware to prefetch.
        const LINES_PER_STRETCH: usize = 256;
        const LAPS: usize = 16;
        for lines in (0..LAPS).flat_map(|lap| self.buckets.chunks(LINES_PER_STRETCH).skip(lap).step_by(LAPS)) {
            // The ways are numbered and listed without a branch, which would be guessed wrong at every
            // other line: each is written to the list, and stays there only if the count moves on.
            let mut stamped = [0u16; LINES_PER_STRETCH * WAYS + 1];
            let mut count = 0;
            for (position, line) in lines.iter().enumerate() {
                for way in 0..WAYS {
                    stamped[count] = (position * WAYS + way) as u16;
                    count += usize::from(line.label(way).stamp() == stamp);
                }
            }
            let entry_at = |&number: &u16| lines[usize::from(number) / WAYS].solved_entry(usize::from(number) % WAYS);
            if !stamped[..count].iter().filter_map(entry_at).all(&mut go_on) {
                return;
            }
        }
    }
}
