//! Steps chosen groups of several [`Strip`]s at once, under a two-state rule.
//!
//! A *window* is a run of groups that are to be stepped, with a rim of four cells on every side. Windows differ in
//! height, so they are laid end to end on a *sheet*, which is then stepped as one tall column of 32 cells' width:
//!
//! ~~~text
//! lanes    r a a a r r b b r r c c c c c c c c r . . .      a, b, c: the groups of three windows
//! vectors  |-------------| |-------------| |-----...        r: their rims, which four generations spoil
//! ~~~
//!
//! No lane but those of the last vector is idle, and no loop depends on the height of a window.
#![allow(clippy::needless_range_loop)]

use super::logic::common_first;
use super::program::{Interpreted, Program};
use super::sheet::{LANES, ROWS, Sheet};
use super::step::{ByRowSums, Conway, Span};
use super::strip::{Extent, Groups, Strip};
use super::vector::{SimdRoutine, Vector};
use bytemuck::Zeroable;

/// The index of a strip.
pub(crate) type StripId = u32;
/// The ids of a strip and the eight around it, by row and then by column.
pub(crate) type Around = [[StripId; 3]; 3];

/// One strip's part in a visit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Job {
    pub id: StripId,
    /// The groups to step.
    pub awake: Groups,
    /// Where stepping has changed the strip.
    pub changed: Extent,
}

/// Up to one vector's worth of a window's lanes.
#[derive(Clone, Copy, Zeroable)]
struct Piece {
    /// The index of its job in the batch.
    job: u8,
    first_group: u8,
    first_lane: u16,
    /// A bit for each of its lanes that is awake, and not part of a rim.
    awake: u16,
}

/// The working memory for stepping up to [`Batch::JOBS`] strips.
#[derive(Zeroable)]
pub(crate) struct Batch {
    sheet: Sheet,
    /// A job has at most 16 pieces, even where a vector has only two words.
    pieces: [Piece; 256],
    piece_count: u8,
    /// The number of lanes in use.
    lanes: usize,
}

impl Batch {
    /// A strip's windows take at most a lane for each group, and one beyond each end.
    pub const JOBS: usize = LANES / (Strip::GROUPS + 2);

    /// Adds the cells of `other`, which has the same windows.
    pub fn add(&mut self, other: &Self) {
        for (ours, theirs) in self.sheet.0.iter_mut().zip(&other.sheet.0) {
            ours[..other.lanes].iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours |= theirs);
        }
    }

    /// Becomes a copy of `other`, without copying the lanes that are not in use.
    pub fn copy_from(&mut self, other: &Self) {
        self.sheet.copy_from(&other.sheet, other.lanes);
        self.pieces[..other.pieces().len()].copy_from_slice(other.pieces());
        (self.piece_count, self.lanes) = (other.piece_count, other.lanes);
    }

    #[inline(always)]
    fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.piece_count.into()]
    }
}

impl Default for Batch {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// The routine behind `Kernel::gather`.
pub(super) struct Gather<'a> {
    pub batch: &'a mut Batch,
    pub jobs: &'a [Job],
    pub strips: &'a [Strip],
    pub around: &'a [Around],
}

/// Returns the rows of one vector's worth of groups, from the group `first` on, across the width of a window.
#[inline(always)]
fn across<V: Vector>(strips: &[Strip], [west, middle, east]: [StripId; 3], first: usize) -> [V; ROWS] {
    let (west, middle, east) = (&strips[west as usize], &strips[middle as usize], &strips[east as usize]);
    let mut rows = [V::splat(0); ROWS];
    for row in 0..ROWS {
        let west_rim = V::load_words(west.words_from(row, first)).shift_words_right(Strip::WIDTH as u32);
        let east_rim = V::load_words(east.words_from(row, first)).shift_words_left(Strip::WIDTH as u32);
        rows[row] = V::load_words(middle.words_from(row, first)).or(west_rim).or(east_rim);
    }
    rows
}

impl SimdRoutine for Gather<'_> {
    type Output = ();

    /// Each store fills a whole vector, and the next one overwrites the lanes that were too many.
    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        let Self { batch: Batch { sheet, pieces, piece_count, lanes }, jobs, strips, around } = self;
        assert!(jobs.len() <= Batch::JOBS);
        let (mut lane, mut count) = (0, 0u8);
        for (job, &Job { id, awake, .. }) in jobs.iter().enumerate() {
            let [north, level, south] = &around[id as usize];
            if awake & 1 != 0 {
                sheet.store(lane, across::<V>(strips, *north, Strip::GROUPS - 1));
                lane += 1;
            }
            let mut left = u64::from(awake | awake << 1 | awake >> 1);
            while left != 0 {
                let first = left.trailing_zeros() as usize;
                let length = (!(left >> first) | 1 << V::WORDS).trailing_zeros() as usize;
                sheet.store(lane, across::<V>(strips, *level, first));
                let awake = (awake >> first & ((1 << length) - 1)) as u16;
                pieces[usize::from(count)] =
                    Piece { job: job as u8, first_group: first as u8, first_lane: lane as u16, awake };
                count += 1;
                lane += length;
                left &= u64::MAX << (first + length);
            }
            if awake >> (Strip::GROUPS - 1) != 0 {
                sheet.store(lane, across::<V>(strips, *south, 0));
                lane += 1;
            }
        }
        (*lanes, *piece_count) = (lane, count);
    }
}

/// The routine behind `Kernel::step_batch`.
pub(super) struct StepBatch<'a> {
    pub programs: &'a [Program; 2],
    pub batch: &'a mut Batch,
    pub spare: &'a mut Batch,
    pub span: Span,
}

impl SimdRoutine for StepBatch<'_> {
    type Output = ();

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused, reason = "only generated code uses the spare sheet"))]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        /// A block has as many cells as this many lanes.
        const LANES_PER_BLOCK: usize = 32;
        let Self { programs, batch: Batch { sheet: own, lanes, .. }, spare, span } = self;
        // Generated code cannot step in place, so it goes to and fro between two sheets.
        let (mut sheets, mut is_in_spare) = ([own, &mut spare.sheet], false);
        let blocks = lanes.div_ceil(LANES_PER_BLOCK) as u32;
        for generation in 0..span.generations as usize {
            let [sheet, other] = &mut sheets;
            let (sheet, other) = if is_in_spare { (other, sheet) } else { (sheet, other) };
            match programs[(generation + usize::from(span.from_odd)) % 2].for_steps(blocks) {
                Program::Life => step_by_sums::<V, _>(sheet, *lanes, &Conway),
                Program::Interpreted(Interpreted::Totalistic(words)) => {
                    step_by_sums::<V, _>(sheet, *lanes, &V::splat_each(words));
                }
                #[cfg(target_arch = "x86_64")]
                Program::MachineCode { for_sheets, .. } => {
                    let (words, next) = (sheet.0.as_flattened(), other.0.as_flattened_mut());
                    for lane in (0..*lanes).step_by(V::WORDS) {
                        for_sheets.step_words::<V>(&words[lane..], &mut next[lane..]);
                    }
                    is_in_spare = !is_in_spare;
                }
                program => step_by_bands::<V>(sheet, *lanes, program),
            }
        }
        if let ([own, spare], true) = (sheets, is_in_spare) {
            own.copy_from(spare, *lanes);
        }
    }
}

/// Runs one generation of a rule that depends on row sums. Each vector takes over the sums at its upper end from the
/// vector before it.
#[inline(always)]
fn step_by_sums<V: Vector, R: ByRowSums<V>>(sheet: &mut Sheet, lanes: usize, rule: &R) {
    let mut before = [V::splat(0); 2];
    let mut first = R::sum(sheet.load(0)[0]);
    for vector in 0..lanes.div_ceil(V::WORDS) {
        let lane = vector * V::WORDS;
        let rows: [V; ROWS] = sheet.load(lane);
        let (second, third, last) = (R::sum(rows[1]), R::sum(rows[2]), R::sum(rows[3]));
        let after = R::sum(sheet.first_row_after(lane));
        let above = [last[0].words_before(before[0]), last[1].words_before(before[1])];
        let below = [first[0].words_after(after[0]), first[1].words_after(after[1])];
        let next = [
            rule.decide(rows[0], common_first(0, above, first, second)),
            rule.decide(rows[1], common_first(1, first, second, third)),
            rule.decide(rows[2], common_first(2, second, third, last)),
            rule.decide(rows[3], common_first(3, third, last, below)),
        ];
        sheet.store(lane, next);
        (before, first) = (last, after);
    }
}

/// Runs one generation of any other rule.
#[inline(always)]
fn step_by_bands<V: Vector>(sheet: &mut Sheet, lanes: usize, program: &Program) {
    let (mut before, mut values) = (V::splat(0), Vec::new());
    for vector in 0..lanes.div_ceil(V::WORDS) {
        let lane = vector * V::WORDS;
        let [first, second, third, last]: [V; ROWS] = sheet.load(lane);
        let (above, below) = (last.words_before(before), first.words_after(sheet.first_row_after(lane)));
        sheet.store(lane, program.step_band(&[above, first, second, third, last, below], &mut values));
        before = last;
    }
}

/// The routine behind `Kernel::scatter`. If `ADDS`, it leaves all live cells of the strips alive.
pub(super) struct Scatter<'a, const ADDS: bool> {
    pub batch: &'a Batch,
    pub jobs: &'a mut [Job],
    /// The strips from the id `first_id` on.
    pub strips: &'a mut [Strip],
    pub first_id: usize,
}

impl<const ADDS: bool> SimdRoutine for Scatter<'_, ADDS> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        for &Piece { job, first_group, first_lane, awake } in self.batch.pieces() {
            let (job, first) = (&mut self.jobs[usize::from(job)], usize::from(first_group));
            let strip = &mut self.strips[job.id as usize - self.first_id];
            let valid = V::select_words(awake.into()).and(V::splat_word(Strip::CELLS));
            let new: [V; ROWS] = self.batch.sheet.load(first_lane.into());
            let mut changes = V::splat(0);
            for row in 0..ROWS {
                let old = V::load_words(strip.words_from(row, first));
                let change = if ADDS { new[row].and_not(old) } else { new[row].xor(old) }.and(valid);
                old.xor(change).store_words(strip.words_from_mut(row, first));
                changes = changes.or(change);
            }
            job.changed.add(changes, first);
        }
    }
}

impl Extent {
    /// Adds the groups that have any of the `cells`, which have a lane for each group from `first` on.
    #[inline(always)]
    fn add<V: Vector>(&mut self, cells: V, first: usize) {
        self.west |= cells.and(V::splat_word(Strip::WEST_RIM)).occupied_words() << (first % Strip::GROUPS);
        self.anywhere |= cells.occupied_words() << (first % Strip::GROUPS);
        self.east |= cells.and(V::splat_word(Strip::EAST_RIM)).occupied_words() << (first % Strip::GROUPS);
    }
}

/// The routine behind `Kernel::extent`.
pub(super) struct LiveExtent<'a>(pub &'a Strip);

impl SimdRoutine for LiveExtent<'_> {
    type Output = Extent;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Extent {
        let mut extent = Extent::default();
        for vector in 0..Strip::GROUPS / V::WORDS {
            let mut cells = V::splat(0);
            for row in 0..ROWS {
                cells = cells.or(V::load_words(self.0.words_from(row, vector * V::WORDS)));
            }
            extent.add(cells, vector * V::WORDS);
        }
        extent
    }
}

/// The routine behind `Kernel::occupied_words`.
pub(super) struct OccupiedWords<'a>(pub &'a [u32; 64]);

impl SimdRoutine for OccupiedWords<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> u64 {
        let mut occupied = 0;
        for vector in 0..self.0.len() / V::WORDS {
            occupied |= u64::from(V::load_words(&self.0[vector * V::WORDS..]).occupied_words()) << (vector * V::WORDS);
        }
        occupied
    }
}
