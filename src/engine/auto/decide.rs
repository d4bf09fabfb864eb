//! The policy of `auto`: what a review decides. It is a pure function of measurements, and touches no engine and no
//! clock.
//!
//! Times are in seconds, and speeds in generations a second. A *leaf* is a square of 32x32 cells, and the size of a
//! pattern is the number of leaves that hold cells. The *ETA* is how long the leader would take for the rest of the
//! run. A pattern is *in chaos* if HashLife finds few of its results again.
//!
//! Where a cell is several bits wide, a generation counts as that many generations, so that the kernel's work for a
//! leaf and a generation stays the same. The thresholds were found with `cargo bench --bench peers -- auto`.

use crate::engine::backend::Backend;
use crate::kernel::KernelKind;
use std::ops::Range;

/// A leader that is faster than this has found that the pattern repeats, and no other backend can come near it.
const UNBEATABLE_SPEED: f64 = 1e8;
/// A run is too near its end to change backend when the ETA is less than this fraction of the time so far.
const NEARLY_DONE: f64 = 1.0 / 8.0;
/// How much faster a challenger has to be, since a short trial measures only roughly.
const MARGIN: f64 = 1.25;

/// The seconds that it takes, for each occupied leaf, to copy the pattern to another engine and start that.
const HANDOVER_PER_LEAF: f64 = 0.5e-6;
/// A handover is made only if the new engine will then run for this many times as long as the handover takes.
const LEAST_USE_OF_HANDOVER: f64 = 4.0;
/// The fewest seconds that tiles take for one occupied leaf and one generation, when nearly all tiles sleep.
const TILES_PER_LEAF: f64 = 1e-10;

/// The seconds that tiles take for one occupied leaf and one generation of a thin pattern that is all awake.
const USUAL_TILES_PER_LEAF: f64 = 4e-9;
/// A *sprint* hands the rest of a short run from HashLife to tiles. It is considered only at a review within this range of
/// seconds. Earlier, HashLife's speed says nothing; later, counting a large pattern's leaves at each review would add up.
const TIMES_FOR_SPRINT: Range<f64> = 0.01..0.04;
/// A sprint needs the estimated time on tiles to be within this multiple of the time so far, which bounds the loss if the
/// pattern grows.
const SPRINT_OF_ELAPSED: f64 = 3.0;
/// A sprint needs HashLife's ETA to be at least this multiple of the estimated time on tiles, since HashLife is still
/// gaining speed.
const ETA_PER_SPRINT: f64 = 5.0;

/// HashLife starts slowly and gains speed, so it is not challenged for this long, unless the pattern is in chaos.
const GRACE_PERIOD: f64 = 1.0;
/// In chaos, HashLife keeps the pattern for this fraction of the grace period, or of the ETA if that is less.
const GRACE_PERIOD_IN_CHAOS: f64 = 0.025;
/// Even in chaos, HashLife keeps the pattern for this fraction of the ETA, up to the whole grace period. That costs
/// next to nothing. After a slow start, as on a busy machine, HashLife may not yet have come to the repeats that make
/// it a million times as fast as tiles.
const GRACE_PERIOD_OF_ETA: f64 = 1e-4;
/// A pattern is in chaos if HashLife finds less than this fraction of its base cases already solved. The overlap
/// between neighbouring squares alone gives up to 39%.
const LEAST_REUSE: f64 = 0.5;
/// HashLife's cache is cold until it has run this long: it has seen most squares only once.
const COLD_SECONDS: f64 = 0.1;
/// The threshold for chaos while the cache is cold. Any reuse above that from overlap is then a sign of repeats to
/// come.
const LEAST_REUSE_WHILE_COLD: f64 = 0.41;
/// The threshold for chaos under a rule whose kernel is slow. Kernel calls then dominate the time, so HashLife has to
/// save more of them to win.
const LEAST_REUSE_WITH_SLOW_KERNEL: f64 = 0.62;
/// Under a rule whose leaves hold only a few cells, squares repeat even in chaos. With less reuse than this, those may
/// be the only repeats, so tiles get an early trial.
const LEAST_REUSE_OF_FEW_CELLS: f64 = 0.9;
/// The most leaves times generations that a thread of HashLife steps in a second without help from repeats.
const CHAOS_PACE: f64 = 1e8;
/// StreamLife is tried once HashLife has taken this long, since it helps only a few slow patterns.
const SLOW_SECONDS: f64 = 2.0;

/// The length of a trial, as a fraction of the time so far, for a challenger that shows its speed at once or seldom
/// wins.
const SHORT_TRIAL: f64 = 1.0 / 20.0;
/// The fraction of the time so far for a trial of StreamLife, which has to fill its caches before it gains.
const STREAMLIFE_TRIAL: f64 = 1.0 / 5.0;
/// The fraction of the time so far for a trial of HashLife against tiles. HashLife also has to fill its cache, and can
/// win by any factor.
const HASHLIFE_TRIAL: f64 = 1.0 / 2.0;
/// A trial of HashLife gets at most this fraction of the ETA, since in chaos the whole trial is wasted.
const HASHLIFE_TRIAL_OF_ETA: f64 = 1.0 / 50.0;
/// The seconds for each occupied leaf that HashLife needs to warm up. A shorter trial ends before it has seen most of
/// the leaves, and is wasted.
const WARM_UP_PER_LEAF: f64 = 12e-6;
/// When this fraction of the tiles sleeps, the rest mostly hold ships and oscillators, on which HashLife wins.
const MOSTLY_ASLEEP: f64 = 0.6;
/// Tiles that have gained less than this factor in speed since the last review have come to ships and oscillators. Until
/// then they hold chaos that is dying down, and their ETA is too long.
const STEADY_GAIN: f64 = 1.25;
/// When most tiles sleep and their speed is steady, all trials together may take up to this fraction of the whole run.
const TRIALS_OF_RUN: f64 = 1.0 / 4.0;
/// While StreamLife leads, HashLife has already lost once. It gets another trial only if the ETA is this many times the
/// time so far.
const LONG_ETA: f64 = 4.0;

/// The least ETA for which a GPU is tried. Finding a device and compiling for it take a good part of a second.
const WORTH_A_GPU: f64 = 3.0;
/// The length of a GPU's trial: ten submissions, which is enough for their size to settle.
const GPU_TRIAL_SECONDS: f64 = 0.2;
/// A grid with fewer cells than this does not keep a GPU's threads busy.
const LEAST_GPU_CELLS: f64 = 1e6;
/// A GPU steps empty space too, so at least one leaf in eight has to hold cells.
const MOST_GPU_CELLS_PER_LEAF: f64 = 8.0 * 1024.0;
/// Tiles challenge a GPU only if the ETA is this many times the time so far.
const VERY_LONG_ETA: f64 = 8.0;
/// The fraction of the time so far for a trial of tiles against a GPU. The tiles have to run long enough to fall
/// asleep.
const TRIAL_AGAINST_GPU: f64 = 1.0 / 4.0;

/// The facts about a run that do not change during it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circumstances {
    /// How many cells a bounded grid has: 0 for a tube, which is infinite one way, and `None` on the unbounded plane.
    pub grid_cells: Option<f64>,
    pub kernel: KernelKind,
    pub can_use_streamlife: bool,
    pub threads: usize,
}

/// Everything that a review bases its decision on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measurements {
    pub circumstances: Circumstances,
    /// Whether a GPU can run the grid, and has not had its one trial.
    pub can_try_gpu: bool,
    /// The time that all engines together have worked.
    pub elapsed: f64,
    /// How many more generations the run is expected to take.
    pub remaining: f64,
    /// Whether the caller advances in pieces, so that `remaining` is only a guess.
    pub is_in_pieces: bool,
    pub leader: Backend,
    pub leader_seconds: f64,
    pub leader_speed: f64,
    /// The leader's speed at the last review, or 0 if this is its first.
    pub earlier_speed: f64,
    /// The fraction of its base cases that HashLife has lately found solved, or the fraction of the tiles that sleep.
    pub reuse: f64,
    /// How many leaves hold cells. Counting walks the whole pattern, so this is `None` until a review asks for it.
    pub occupied_leaves: Option<f64>,
}

/// The outcome of a review.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Stay,
    /// Decide again, with `occupied_leaves` filled in.
    CountLeaves,
    /// Change to this backend at once, without a trial.
    HandOver(Backend),
    Trial {
        challenger: Backend,
        seconds: f64,
    },
}

pub(super) fn decide(measurements: &Measurements) -> Choice {
    match measurements.circumstances.grid_cells {
        Some(cells) => measurements.on_a_grid(cells),
        None => measurements.on_the_plane(),
    }
}

/// Returns whether a challenger takes over after its trial. One that has reached the target has already done the work,
/// so it needs no margin.
pub(super) fn wins_trial(challenger_speed: f64, leader_speed: f64, has_arrived: bool) -> bool {
    let margin = if has_arrived { 1.0 } else { MARGIN };
    challenger_speed > margin * leader_speed
}

impl Measurements {
    /// Returns how many seconds the leader would take for the rest of the run.
    fn eta(&self) -> f64 {
        self.remaining / self.leader_speed
    }

    /// Returns the backend that steps tiles under this rule.
    fn tiled(&self) -> Backend {
        if self.circumstances.kernel == KernelKind::Ranged { Backend::Ranged } else { Backend::Tiles }
    }

    fn on_the_plane(&self) -> Choice {
        let is_nearly_done = self.eta() < NEARLY_DONE * self.elapsed;
        let is_warming_up =
            self.leader == Backend::HashLife && self.leader_seconds < self.grace_period() && !self.is_chaos();
        let stays_to_warm_up = is_warming_up && !self.tiles_would_sprint(self.occupied_leaves.unwrap_or_default());
        if is_nearly_done || stays_to_warm_up || self.leader_speed > UNBEATABLE_SPEED {
            return Choice::Stay;
        }
        let Some(leaves) = self.occupied_leaves else {
            return Choice::CountLeaves;
        };
        let trial = |challenger: Backend, seconds: f64| {
            if repays_handover(seconds, leaves) { Choice::Trial { challenger, seconds } } else { Choice::Stay }
        };
        let tiles_could_keep_up = leaves * TILES_PER_LEAF * self.leader_speed < 1.0;
        match self.leader {
            Backend::HashLife if self.tiles_will_win(leaves) || self.tiles_would_sprint(leaves) => {
                Choice::HandOver(Backend::Tiles)
            }
            Backend::HashLife if self.is_turn_of_streamlife() => {
                trial(Backend::StreamLife, STREAMLIFE_TRIAL * self.elapsed)
            }
            Backend::HashLife if tiles_could_keep_up => trial(self.tiled(), SHORT_TRIAL * self.elapsed),
            Backend::Tiles | Backend::Ranged => {
                let seconds = (HASHLIFE_TRIAL * self.elapsed).min(HASHLIFE_TRIAL_OF_ETA * self.eta());
                let warm_up = WARM_UP_PER_LEAF * leaves;
                let is_steady = self.reuse > MOSTLY_ASLEEP && self.leader_speed < STEADY_GAIN * self.earlier_speed;
                let with_earlier_trials = warm_up + self.elapsed - self.leader_seconds;
                let is_likely_to_win = is_steady
                    && with_earlier_trials < TRIALS_OF_RUN * (self.leader_seconds + self.eta())
                    && warm_up < self.eta();
                if seconds > warm_up || is_likely_to_win {
                    trial(Backend::HashLife, seconds.max(warm_up))
                } else {
                    Choice::Stay
                }
            }
            Backend::StreamLife if self.eta() > LONG_ETA * self.elapsed => {
                trial(Backend::HashLife, SHORT_TRIAL * self.elapsed)
            }
            _ => Choice::Stay,
        }
    }

    /// Returns how long HashLife leads unchallenged, if the pattern is not in chaos.
    fn grace_period(&self) -> f64 {
        let is_in_doubt = self.circumstances.kernel == KernelKind::Cellwise && self.reuse < LEAST_REUSE_OF_FEW_CELLS;
        if is_in_doubt { COLD_SECONDS } else { GRACE_PERIOD }
    }

    /// Returns whether HashLife has had time to find repeats, and has found few.
    fn is_chaos(&self) -> bool {
        let least_reuse = match self.circumstances.kernel {
            // Never chaos: HashLife leads only if it has won a trial, or the pattern is too large for `ranged`.
            KernelKind::Ranged => 0.0,
            KernelKind::ManyGates => LEAST_REUSE_WITH_SLOW_KERNEL,
            _ if self.leader_seconds < COLD_SECONDS => LEAST_REUSE_WHILE_COLD,
            _ => LEAST_REUSE,
        };
        let usual = GRACE_PERIOD_IN_CHAOS * self.eta().min(GRACE_PERIOD);
        let grace_period = usual.max(GRACE_PERIOD.min(GRACE_PERIOD_OF_ETA * self.eta()));
        self.reuse < least_reuse && self.leader_seconds > grace_period
    }

    /// Returns whether tiles should take over without a trial. In chaos they call the kernel a quarter as often as
    /// HashLife, unless repeats at a higher level save HashLife its calls.
    fn tiles_will_win(&self, leaves: f64) -> bool {
        let gains_from_repeats = leaves * self.leader_speed >= CHAOS_PACE * self.circumstances.threads as f64;
        self.is_chaos() && !gains_from_repeats && repays_handover(self.eta(), leaves)
    }

    /// Returns whether tiles would finish a short run of a small pattern long before HashLife.
    fn tiles_would_sprint(&self, leaves: f64) -> bool {
        /// A smaller pattern counts as this many leaves. If HashLife finds it hard, it has yet to grow.
        const LEAST_LEAVES: f64 = 32.0;
        let seconds = self.remaining * leaves.max(LEAST_LEAVES) * USUAL_TILES_PER_LEAF;
        self.circumstances.kernel == KernelKind::LikeLife
            && !self.is_in_pieces
            && TIMES_FOR_SPRINT.contains(&self.elapsed)
            && seconds < (SPRINT_OF_ELAPSED * self.elapsed).min(self.eta() / ETA_PER_SPRINT)
    }

    /// Returns whether this review's trial goes to StreamLife. Reviews come at doubling times. In a slow run StreamLife
    /// gets two in three, and tiles the third.
    fn is_turn_of_streamlife(&self) -> bool {
        let doublings = self.leader_seconds.log2() as u32;
        let is_turn_of_tiles = doublings % 3 == 2;
        let is_slow = self.leader_seconds > SLOW_SECONDS && self.eta() > self.elapsed;
        self.circumstances.can_use_streamlife && is_slow && !is_turn_of_tiles
    }

    fn on_a_grid(&self, cells: f64) -> Choice {
        match self.leader {
            Backend::Tiles if self.can_try_gpu && cells > LEAST_GPU_CELLS && self.eta() > WORTH_A_GPU => {
                match self.occupied_leaves {
                    None => Choice::CountLeaves,
                    Some(leaves) if cells < MOST_GPU_CELLS_PER_LEAF * leaves => {
                        Choice::Trial { challenger: Backend::Gpu, seconds: GPU_TRIAL_SECONDS }
                    }
                    Some(_) => Choice::Stay,
                }
            }
            // A settled grid sleeps on tiles, and there its cycle can be found.
            Backend::Gpu if self.eta() > VERY_LONG_ETA * self.elapsed.max(WORTH_A_GPU) => {
                Choice::Trial { challenger: Backend::Tiles, seconds: TRIAL_AGAINST_GPU * self.elapsed }
            }
            _ => Choice::Stay,
        }
    }
}

/// Returns whether running another engine for `seconds` is worth copying `leaves` occupied leaves to it.
fn repays_handover(seconds: f64, leaves: f64) -> bool {
    seconds > LEAST_USE_OF_HANDOVER * leaves * HANDOVER_PER_LEAF
}
