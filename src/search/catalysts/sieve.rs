//! Runs the first generations of 16 placings at once, to drop those that lose a catalyst. Nearly all placings do.
//!
//! ~~~text
//! +----+----+----+----+    Each *trial* is the 16x16 cells around one catalyst, and a block holds 16 of them. A trial
//! |  0 |  1 |  2 |  3 |    has wrong neighbours, so each generation makes one more ring of its cells unknown. Only
//! +----+----+----+----+    known cells count as lost. So a placing that is dropped here would fail in a whole run
//! |  4 |  5 | ...          too, and no later.
//! ~~~

use super::stock::{Site, Stock, TRIAL_SIDE as SIDE, TrialRows};
use crate::geometry::{Point, minus, plus};
use crate::kernel::Kernel;
use crate::kernel::bits::Block;
use crate::search::frame::{EMPTY_BLOCK, Frame};

const TRIALS: usize = 16;
/// The generations of a trial. Nine in ten losses come by then, and an eater's cells are still known.
pub(super) const TRIAL_GENERATIONS: u32 = 5;

/// A block as the rows of its trials. `[k][column]` is row `k` of one half of a trial.
type Halves = [[u16; 2 * TRIALS]; 8];

/// Returns the column of the upper or the lower half of a trial.
const fn column(trial: usize, half: usize) -> usize {
    8 * (trial / 4) + 4 * half + trial % 4
}

/// The cells that are still known after each generation.
const KNOWN: [Halves; TRIAL_GENERATIONS as usize] = {
    let (mut known, mut at) = ([[[0; 2 * TRIALS]; 8]; TRIAL_GENERATIONS as usize], 0);
    while at < TRIAL_GENERATIONS as usize * TRIALS * SIDE {
        let (rim, trial, y) = (1 + at / SIDE / TRIALS, at / SIDE % TRIALS, at % SIDE);
        if rim <= y && y < SIDE - rim {
            known[rim - 1][y % 8][column(trial, y / 8)] = u16::MAX >> (2 * rim) << rim;
        }
        at += 1;
    }
    known
};

/// A question for the sieve: does `watched` last, if `added` joins a frame?
pub(super) struct Trial<'a> {
    pub frame: &'a Frame,
    pub generation: u32,
    pub added: Site,
    pub watched: Site,
}

pub(super) struct Sieve {
    cells: Block,
    cores: Block,
    may_lose: [u16; TRIALS],
}

/// Adds the cells of a site to the `rows` of a trial with a top-left `corner`, as far as they lie in it.
#[inline(always)]
fn add(rows: &mut TrialRows, corner: Point, site: Site, generation: u32, stock: &Stock) {
    let [x, y] = minus(site.corner, corner);
    for (y, &cells) in (y..).zip(stock.rows(site, generation)) {
        if let Some(row) = rows.get_mut(y as usize).filter(|_| x.abs() < 32) {
            *row |= (u64::from(cells) << 32 >> (32 - x)) as u16;
        }
    }
}

#[inline(always)]
fn put(block: &mut Block, trial: usize, rows: &TrialRows) {
    let halves: &mut Halves = bytemuck::cast_mut(block);
    for (y, &row) in rows.iter().enumerate() {
        halves[y % 8][column(trial, y / 8)] = row;
    }
}

impl Sieve {
    pub const EMPTY: Self = Self { cells: EMPTY_BLOCK, cores: EMPTY_BLOCK, may_lose: [0; TRIALS] };

    /// Removes the `items` whose trials lose their catalyst within `TRIAL_GENERATIONS` generations. One that has no trial stays.
    /// Returns the number of blocks that were stepped.
    #[inline(always)]
    pub fn retain<'a, T: Copy>(
        &mut self,
        items: &mut Vec<T>,
        (stock, kernel): (&Stock, &Kernel),
        trial_of: impl Fn(T) -> Option<Trial<'a>>,
    ) -> u64 {
        let (mut kept, mut steps) = (0, 0);
        for first in (0..items.len()).step_by(TRIALS) {
            let (count, mut tried) = (TRIALS.min(items.len() - first), 0);
            for (number, &item) in items[first..][..count].iter().enumerate() {
                if let Some(trial) = trial_of(item) {
                    self.load(number, &trial, stock);
                    tried |= 1 << number;
                }
            }
            let failed = self.run(tried, kernel, &mut steps);
            for number in 0..count {
                items[kept] = items[first + number];
                kept += usize::from(failed >> number & 1 == 0);
            }
        }
        items.truncate(kept);
        steps
    }

    #[inline(always)]
    fn load(&mut self, number: usize, trial: &Trial, stock: &Stock) {
        let form = &stock.forms[trial.watched.form];
        let corner = plus(trial.watched.corner, form.trial_corner);
        let mut rows: TrialRows = trial.frame.window(corner);
        add(&mut rows, corner, trial.added, trial.generation, stock);
        if stock.is_symmetric() {
            stock.images(trial.added).for_each(|image| add(&mut rows, corner, image, trial.generation, stock));
        }
        put(&mut self.cells, number, &rows);
        put(&mut self.cores, number, &form.trial_core);
        self.may_lose[number] = form.may_lose as u16;
    }

    /// Runs the trials whose bits are set in `tried`, and returns the bits of those that fail.
    #[inline(always)]
    fn run(&mut self, tried: u16, kernel: &Kernel, steps: &mut u64) -> u16 {
        let mut failed = 0;
        for known in &KNOWN {
            if failed == tried {
                break;
            }
            kernel.step_in_place(&mut self.cells);
            *steps += 1;
            let [cells, cores]: [&Halves; 2] = [bytemuck::cast_ref(&self.cells), bytemuck::cast_ref(&self.cores)];
            let mut dead = [0; 2 * TRIALS];
            for k in 0..8 {
                for (column, dead) in dead.iter_mut().enumerate() {
                    *dead += (cores[k][column] & !cells[k][column] & known[k][column]).count_ones() as u16;
                }
            }
            for (trial, &may_lose) in self.may_lose.iter().enumerate() {
                failed |= u16::from(dead[column(trial, 0)] + dead[column(trial, 1)] > may_lose) << trial & tried;
            }
        }
        failed
    }
}
