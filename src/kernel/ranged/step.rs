//! [`RangedKernel`], the interface through which the engines step a ranged rule.

use super::count::{Counter, counter_bytes};
use super::fates::Fates;
use super::lanes::{CHUNK, Chunk, Lane};
use super::plan::Plan;
use super::rings::CacheLine;
use super::sheet::{MARGIN, Sheet, make_room, sheet_bytes, stride_for};
use super::transfer::{Draw, Read, Strip};
use crate::error::{Result, Stop};
use crate::kernel::simd::{Machine, Simd};
use crate::kernel::vector::{SimdRoutine, Vector};
use crate::limits::Limits;
use crate::rule::{RangedRule, Rule};
use std::marker::PhantomData;

/// The work between checks of the limits, counted in terms summed over one chunk. It takes about a millisecond.
const TERMS_PER_POLL: usize = 1 << 14;

/// The parities on which a step depends: that of the generation under B0, and that of the position on triangles.
#[derive(Clone, Copy)]
pub(crate) struct Parity {
    pub is_odd_generation: bool,
    /// Whether x+y is odd for the sheet's first cell.
    pub is_odd_corner: bool,
}

/// One ranged rule, planned for one instruction set.
pub(crate) struct RangedKernel {
    machine: Machine,
    /// A plan for each of the rule's masks.
    plans: Vec<Plan>,
    /// The transitions for steps from an even and from an odd generation.
    fates: [Fates; 2],
    /// The value that each state adds to a total. `None` if only live cells count.
    values: Option<Box<[i8; 256]>>,
    /// The sizes in bytes of the integer types for a change of a total, and for a total.
    lane_bytes: [usize; 2],
    /// The greatest distance from a cell to a neighbour, on either axis.
    pub reach: i64,
    /// The most that a pattern's bounding box can grow on each side in one generation.
    pub growth: i64,
}

impl RangedKernel {
    /// Plans a rule, which must have been written in a ranged notation.
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        let ranged = rule.ranged().expect("the backend was checked");
        let plans: Vec<Plan> = ranged.masks.iter().map(Plan::new).collect();
        let fates = [false, true].map(|is_odd| Fates {
            lives: ranged.lives(rule.backgrounds(is_odd)),
            least_total: ranged.totals[0],
            last_state: (ranged.states() - 1) as u8,
        });
        let value = |state: usize| ranged.values.get(state).copied().unwrap_or(0);
        let machine = Machine::new(simd)?;
        Ok(Self {
            // AVX2 is faster than AVX-512 here, since nearly every 64-byte read would straddle two cache lines.
            machine: if machine.holds_eight_rows() { Machine::new(Some(Simd::Avx2))? } else { machine },
            values: (!ranged.counts_live_cells()).then(|| Box::new(std::array::from_fn(value))),
            lane_bytes: lane_bytes(ranged, &plans),
            reach: ranged.reach(),
            growth: growth(ranged, &fates),
            plans,
            fates,
        })
    }

    /// Returns the bytes of memory that the kernel's plans take.
    pub fn bytes(&self) -> usize {
        self.plans.iter().map(|plan| size_of_val(&*plan.terms)).sum()
    }

    /// Returns the most bytes of memory that stepping a sheet of this size takes.
    pub fn bytes_for(&self, [width, height]: [usize; 2]) -> usize {
        let stride = stride_for(width);
        let counter = |plan: &Plan| counter_bytes(plan, self.reach as usize, stride, self.lane_bytes);
        (1 + self.plans.len()) * sheet_bytes(stride, height) + self.plans.iter().map(counter).max().unwrap_or(0)
    }

    /// ORs the columns of `rows` that `mask` selects into a sheet. The lowest of them lands on the strip's corner.
    pub fn draw(&self, sheet: &mut Sheet, strip: Strip, rows: &[u32], mask: u32) {
        self.machine.run(Draw { sheet, strip, rows, mask });
    }

    /// Fills `rows` from a strip of a sheet. Bits beyond the sheet's last column are meaningless.
    pub fn read(&self, sheet: &Sheet, strip: Strip, rows: &mut [u32]) {
        self.machine.run(Read { sheet, strip, rows });
    }

    /// Advances a sheet by one generation, which shrinks it by the reach on every side. If the limits stop the step,
    /// the sheet's contents are invalid.
    pub fn step(&self, sheet: &mut Sheet, parity: Parity, limits: &Limits) -> Result<(), Stop> {
        let Sheet { cells, next, rings, size, stride } = sheet;
        let (reach, stride) = (self.reach as usize, *stride);
        let [width, height] = size.map(|side| side - 2 * reach);
        for (plan, next) in self.plans.iter().zip(&mut *next) {
            let lines = counter_bytes(plan, reach, stride, self.lane_bytes) / size_of::<CacheLine>();
            make_room(rings, lines);
            make_room(next, sheet_bytes(stride, height));
            let chunks = ((height - 1) * stride + width).div_ceil(CHUNK);
            let pass = Pass {
                kernel: self,
                plan,
                fates: &self.fates[usize::from(parity.is_odd_generation)],
                cells,
                stride,
                rings,
                next: &mut next[MARGIN..].as_chunks_mut().0[..chunks],
                limits,
            };
            match self.lane_bytes {
                [1, 1] => pass.run::<u8, u8>(),
                [1, 2] => pass.run::<u8, u16>(),
                [2, 4] => pass.run::<u16, u32>(),
                _ => pass.run::<u32, u32>(),
            }?;
        }
        if let ([of_even_cells, of_odd_cells], 2) = (&mut *next, self.plans.len()) {
            // On triangles, each cell takes the result of its own mask. The step moves the sheet's corner equally far
            // on both axes, so the corner keeps its parity.
            for y in 0..height {
                let first_odd = (y + usize::from(!parity.is_odd_corner)) % 2;
                for at in (first_odd..width).step_by(2).map(|x| MARGIN + y * stride + x) {
                    of_even_cells[at] = of_odd_cells[at];
                }
            }
        }
        std::mem::swap(cells, &mut next[0]);
        *size = [width, height];
        Ok(())
    }
}

/// The arguments for stepping a whole sheet with one mask.
struct Pass<'a> {
    kernel: &'a RangedKernel,
    plan: &'a Plan,
    fates: &'a Fates,
    cells: &'a [u8],
    stride: usize,
    rings: &'a mut [CacheLine],
    next: &'a mut [Chunk<u8>],
    limits: &'a Limits,
}

impl Pass<'_> {
    fn run<N: Lane, W: Lane>(self) -> Result<(), Stop> {
        self.kernel.machine.run(TypedPass::<N, W>(self, PhantomData))
    }
}

/// A [`Pass`] as a routine, with the integer types `N` for changes and `W` for totals.
struct TypedPass<'a, N, W>(Pass<'a>, PhantomData<(N, W)>);

impl<N: Lane, W: Lane> SimdRoutine for TypedPass<'_, N, W> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Self::Output {
        let Pass { kernel, plan, fates, cells, stride, rings, next, limits } = self.0;
        let reach = kernel.reach as usize;
        // The distance in the stream from a mask's north-west corner to its centre, or from there to its last corner.
        let half_mask = reach * stride + reach;
        // Empty cells at the start can be skipped, since everything before the stream counts as zero too.
        let mut skipped = 0;
        for run in cells[MARGIN..][..2 * half_mask].as_chunks::<64>().0 {
            if *run != [0; 64] {
                break;
            }
            skipped += run.len();
        }
        // The number of chunks to read before the first mask is complete.
        let lead = (2 * half_mask - skipped).div_ceil(CHUNK);
        let first = MARGIN + 2 * half_mask - lead * CHUNK;
        let chunk_at = |at: usize| cells[at..].first_chunk().expect("a margin follows");
        let mut counter = Counter::<N, W>::new(plan, kernel.values.as_deref(), reach, stride, rings);
        let chunks_per_poll = TERMS_PER_POLL.div_ceil(plan.terms.len());
        let mut next_poll = chunks_per_poll;
        for chunk in 0..lead + next.len() {
            let corners = first + chunk * CHUNK;
            let totals = counter.count(chunk_at(corners));
            if chunk >= lead {
                fates.decide(chunk_at(corners - half_mask), totals, &mut next[chunk - lead]);
            }
            if chunk == next_poll {
                limits.check()?;
                next_poll += chunks_per_poll;
            }
        }
        Ok(())
    }
}

/// Returns the sizes of the narrowest integer types that hold every change and every total. The length of an interval
/// of all possible totals has to fit too.
fn lane_bytes(rule: &RangedRule, plans: &[Plan]) -> [usize; 2] {
    let gain = plans.iter().map(|plan| plan.gain).max().unwrap_or(0);
    let greatest_change = rule.totals_of_part([-gain, gain])[1];
    match rule.totals[1] + 1 - rule.totals[0] {
        ..=0xff => [1, 1],
        ..=0xffff if greatest_change <= i8::MAX.into() => [1, 2],
        _ if greatest_change <= i16::MAX.into() => [2, 4],
        _ => [4, 4],
    }
}

/// Returns how far outside a pattern's bounding box a cell can be born. Such a cell sees the pattern only through some
/// outer rows or columns of its mask, whose weights may not be enough for a birth.
fn growth(rule: &RangedRule, fates: &[Fates; 2]) -> i64 {
    let reach = rule.reach();
    // For each side and each distance from the middle, the sums of the negative and of the positive weights.
    let mut sums = vec![[[0; 2]; 4]; reach as usize + 1];
    for ([x, y], weight) in rule.masks[0].neighbours() {
        for (side, distance) in [x, -x, y, -y].into_iter().enumerate().filter(|&(_, distance)| distance > 0) {
            sums[distance as usize][side][usize::from(weight > 0)] += weight;
        }
    }
    let mut outer_parts = [[0; 2]; 4];
    let can_give_birth = |&distance: &i64| {
        for (sum, more) in outer_parts.as_flattened_mut().iter_mut().zip(sums[distance as usize].as_flattened()) {
            *sum += more;
        }
        let has_birth = |part| fates.iter().any(|fates| fates.lives[0].has_any_within(rule.totals_of_part(part)));
        outer_parts.into_iter().any(has_birth)
    };
    (1..=reach).rev().find(can_give_birth).unwrap_or(0)
}
