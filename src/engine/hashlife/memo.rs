//! The results found so far: four squares in, the centre of their future out.
//!
//! Threads share it without locks. A miss claims its entry at once, so that no other thread, and
//! no twin later in the batch, computes the same square.

use super::table::{Bucket, Table};
use crate::pattern::square::{Id, Quad, hash_quad};
use bytemuck::Zeroable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// An entry's value is one of these states, or `SOLVED` plus the result's id.
const VACANT: u32 = 0;
const KEY_UNWRITTEN: u32 = 1;
const PENDING: u32 = 2;
const ABANDONED: u32 = 3;
const SOLVED: u32 = 4;

/// Which step an entry is for. [`Tag::FULL`] is the longest that its level allows; the store
/// lends the others to shorter steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag(pub u8);

impl Tag {
    pub const FULL: Self = Self(0);
    pub const COUNT: usize = 32;
}

/// When an entry was last used: 0 before the last collection, and then rising to `NEWEST`.
pub(super) type Stamp = u8;
pub(super) const NEWEST: Stamp = 7;

/// A tag and a stamp in the one byte that a cache line has left for each entry.
#[inline(always)]
fn label(tag: Tag, stamp: Stamp) -> u8 {
    tag.0 << 3 | stamp
}

const WAYS: usize = 3;

#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line {
    keys: [[AtomicU64; 2]; WAYS],
    values: [AtomicU32; WAYS],
    labels: [AtomicU8; WAYS],
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub quad: Quad,
    pub result: Id,
    pub tag: Tag,
    pub stamp: Stamp,
}

impl Line {
    #[inline(always)]
    fn key(&self, way: usize) -> [u64; 2] {
        [self.keys[way][0].load(Relaxed), self.keys[way][1].load(Relaxed)]
    }

    #[inline(always)]
    fn write_key(&self, way: usize, quad: Quad, label: u8) {
        let [north, south] = bytemuck::cast(quad);
        self.keys[way][0].store(north, Relaxed);
        self.keys[way][1].store(south, Relaxed);
        self.labels[way].store(label, Relaxed);
    }

    #[inline(always)]
    fn solved(&self, way: usize) -> Option<Entry> {
        let (result, label) = (self.values[way].load(Relaxed).checked_sub(SOLVED)?, self.labels[way].load(Relaxed));
        Some(Entry {
            quad: bytemuck::cast(self.key(way)),
            result: Id(result),
            tag: Tag(label >> 3),
            stamp: label & NEWEST,
        })
    }
}

impl Bucket for Line {
    type Entry = Entry;
    const LOADS: [usize; 2] = [31, 41];

    #[inline(always)]
    fn hash(entry: &Entry) -> u32 {
        hash(entry.quad, entry.tag)
    }

    #[inline(always)]
    fn drain(&mut self, entries: &mut Vec<Entry>) {
        entries.extend((0..WAYS).filter_map(|way| self.solved(way)));
        *self = Self::zeroed();
    }

    #[inline(always)]
    fn put(&mut self, entry: Entry) -> bool {
        let way = self.values.iter().filter(|value| value.load(Relaxed) != VACANT).count();
        if way < WAYS {
            self.write_key(way, entry.quad, label(entry.tag, entry.stamp));
            self.values[way].store(SOLVED + entry.result.0, Relaxed);
        }
        way < WAYS
    }
}

#[inline(always)]
pub(super) fn hash(quad: Quad, tag: Tag) -> u32 {
    ((hash_quad(quad) >> 32) as u32).wrapping_add(u32::from(tag.0).wrapping_mul(0x9e37_79b9))
}

/// The value of an entry that is being worked on.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a>(&'a AtomicU32);

impl Slot<'_> {
    #[inline(always)]
    pub fn solve(self, result: Id) {
        self.0.store(SOLVED + result.0, Release);
    }

    #[inline(always)]
    pub fn result(self) -> Option<Id> {
        self.0.load(Acquire).checked_sub(SOLVED).map(Id)
    }

    /// Lets another attempt claim it, unless it was solved. Only for the thread that holds it.
    pub fn abandon(self) {
        if self.result().is_none() {
            self.0.store(ABANDONED, Release);
        }
    }
}

/// Where an entry is, for as long as the memo is not resized.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    line: u32,
    way: u32,
}

pub(super) enum Lookup {
    Solved(Id),
    /// The caller now holds it, and must solve or abandon it.
    Claimed(Place),
    /// Somebody holds it.
    Pending(Place),
}

pub(super) type Memo = Table<Line>;

impl Memo {
    #[inline(always)]
    pub fn slot(&self, place: Place) -> Slot<'_> {
        Slot(&self.buckets[place.line as usize].values[place.way as usize])
    }

    /// The caller must have reserved room for one entry. `shared` says whether other threads run.
    #[inline(always)]
    pub fn look_up(&self, quad: Quad, hash: u32, tag: Tag, stamp: Stamp, shared: bool) -> Lookup {
        let (key, label): ([u64; 2], _) = (bytemuck::cast(quad), label(tag, stamp));
        let mut at = self.home(hash);
        loop {
            let line = &self.buckets[at];
            // Values first: a key is whole once its value is past `KEY_UNWRITTEN`.
            let values = [line.values[0].load(Acquire), line.values[1].load(Acquire), line.values[2].load(Acquire)];
            let ends_search = |way: usize| {
                let [north, south] = line.key(way);
                let other_tag = u64::from((line.labels[way].load(Relaxed) ^ label) >> 3);
                u32::from((values[way] <= KEY_UNWRITTEN) | ((north ^ key[0]) | (south ^ key[1]) | other_tag == 0))
                    << way
            };
            let way = (ends_search(0) | ends_search(1) | ends_search(2)).trailing_zeros() as usize;
            let Some(&value) = values.get(way) else {
                at = self.after(at);
                continue;
            };
            let place = Place { line: at as u32, way: way as u32 };
            if value >= SOLVED {
                if line.labels[way].load(Relaxed) != label {
                    line.labels[way].store(label, Relaxed);
                }
                return Lookup::Solved(Id(value - SOLVED));
            } else if value == PENDING {
                return Lookup::Pending(place);
            } else if value != KEY_UNWRITTEN
                && (!shared || line.values[way].compare_exchange(value, KEY_UNWRITTEN, Acquire, Relaxed).is_ok())
            {
                line.write_key(way, quad, label);
                line.values[way].store(PENDING, Release);
                return Lookup::Claimed(place);
            }
            std::hint::spin_loop();
        }
    }

    /// Passes the solved entries with a stamp to `go_on` until it says no. Their order is such that
    /// any start of it is spread over the whole table.
    pub fn scan(&self, stamp: Stamp, mut go_on: impl FnMut(Entry) -> bool) {
        const STRETCH: usize = 256;
        const LAPS: usize = 16;
        for lines in (0..LAPS).flat_map(|lap| self.buckets.chunks(STRETCH).skip(lap).step_by(LAPS)) {
            // Listed first without a branch, which would be guessed wrong at every other line.
            let (mut places, mut count) = ([(0u8, 0u8); STRETCH * WAYS + 1], 0);
            for (at, line) in lines.iter().enumerate() {
                for way in 0..WAYS {
                    places[count] = (at as u8, way as u8);
                    count += usize::from(line.labels[way].load(Relaxed) & NEWEST == stamp);
                }
            }
            if !places[..count]
                .iter()
                .filter_map(|&(at, way)| lines[usize::from(at)].solved(way.into()))
                .all(&mut go_on)
            {
                return;
            }
        }
    }

    /// Finds a result without claiming anything. No step may be running.
    pub fn peek(&self, quad: Quad, tag: Tag) -> Option<Id> {
        let lines = std::iter::successors(Some(self.home(hash(quad, tag))), |&at| Some(self.after(at)));
        let ways = lines.flat_map(|at| (0..WAYS).map(move |way| (&self.buckets[at], way)));
        let mut entries = ways
            .take_while(|(line, way)| line.values[*way].load(Relaxed) != VACANT)
            .filter_map(|(line, way)| line.solved(way));
        entries.find(|entry| entry.quad == quad && entry.tag == tag).map(|entry| entry.result)
    }
}
