//! What a review decides. This is arithmetic on measurements, and touches no engine and no clock.
//!
//! Times are in seconds, and speeds in generations a second. A *leaf* is a square of 32x32 cells, and
//! the count of those that hold cells is the size of a pattern. The *outlook* is how long the leader would
//! take for the rest of the run. Where a cell is several bits wide, a generation counts as that many, so that the kernel
//! does the same work for a leaf. The thresholds were found with `cargo bench --bench peers -- auto`.

use crate::engine::backend::Backend;
use crate::kernel::KernelKind;

/// Nothing else comes near a leader of this speed, which has found that the pattern repeats.
const UNBEATABLE_SPEED: f64 = 1e8;
/// A run is as good as over when what is left takes this share of the time so far.
const NEARLY_DONE: f64 = 1.0 / 8.0;
/// How much faster a challenger has to be, since a short trial measures only roughly.
const MARGIN: f64 = 1.25;

/// What it costs to hand one occupied leaf to another engine and get that going.
const HANDOVER_PER_LEAF: f64 = 0.5e-6;
/// A handover is made only for a stretch of time that is this many times as long.
const LEAST_USE_OF_HANDOVER: f64 = 4.0;
/// The least that tiles take for one occupied leaf and one generation, when nearly all sleeps.
const TILES_PER_LEAF: f64 = 1e-10;

/// HashLife starts slowly and gains speed, so nothing challenges it for this long, unless it is in chaos.
const PATIENCE: f64 = 1.0;
/// In chaos it keeps a pattern for this share of its patience, or of its outlook if that is less.
const PATIENCE_IN_CHAOS: f64 = 0.025;
/// But at least for this share of a very long outlook. That costs nothing, and after a slow start, as on a busy machine,
/// it may not have come to the repeats that make it a million times as fast as tiles.
const PATIENCE_OF_OUTLOOK: f64 = 1e-4;
/// By overlap alone, up to 39% of its base cases are solved already. Below this, little else repeats.
const LEAST_REUSE: f64 = 0.5;
/// Until HashLife has run this long, it has seen most squares only once.
const COLD: f64 = 0.1;
/// So anything above the overlap is then a sign of repeats to come.
const LEAST_REUSE_WHILE_COLD: f64 = 0.41;
/// Under a rule for which the kernel is slow, its calls are all that counts, and HashLife has to spare more of them.
const LEAST_REUSE_WITH_SLOW_KERNEL: f64 = 0.62;
/// Squares of a few cells repeat even in chaos. Below this they may be all that does, and tiles get a trial early.
const LEAST_REUSE_OF_FEW_CELLS: f64 = 0.9;
/// The most leaf-generations a second that a thread of HashLife does without help from repeats.
const CHAOS_PACE: f64 = 1e8;
/// StreamLife is tried once HashLife has taken this long, since it helps only a few slow patterns.
const SLOW: f64 = 2.0;

/// A trial's share of the time so far, for a challenger that shows its speed at once or seldom wins.
const SHORT_TRIAL: f64 = 1.0 / 20.0;
/// StreamLife has to fill its caches before it gains.
const STREAMLIFE_TRIAL: f64 = 1.0 / 5.0;
/// So has HashLife, and against tiles it can win by any factor.
const HASHLIFE_TRIAL: f64 = 1.0 / 2.0;
/// But it gets no more than this share of the outlook, since on chaos all of it is lost.
const HASHLIFE_TRIAL_OF_OUTLOOK: f64 = 1.0 / 50.0;
/// A trial that is shorter than this for each occupied leaf ends before HashLife has seen most of them, and is lost.
const WARM_UP_PER_LEAF: f64 = 20e-6;
/// When this share of the tiles sleeps, the rest mostly hold ships and oscillators, on which HashLife wins.
const MOSTLY_ASLEEP: f64 = 0.6;
/// So it may then take up to this share of the outlook to warm up.
const WARM_UP_OF_OUTLOOK: f64 = 1.0 / 6.0;
/// HashLife has lost to StreamLife once, so it gets another trial only if the outlook is this many
/// times the time so far.
const LONG_OUTLOOK: f64 = 4.0;

/// Finding a device and compiling for it take a good part of a second.
const WORTH_A_GPU: f64 = 3.0;
/// Ten submissions, which is enough for their size to settle.
const GPU_TRIAL_SECONDS: f64 = 0.2;
/// A smaller grid does not fill a GPU's threads.
const LEAST_GPU_CELLS: f64 = 1e6;
/// A GPU steps empty space too, so at least one leaf in eight has to hold cells.
const MOST_GPU_CELLS_PER_LEAF: f64 = 8.0 * 1024.0;
/// Tiles challenge a GPU only if the outlook is this many times the time so far, and then get this
/// share: they have to run long enough to fall asleep.
const VERY_LONG_OUTLOOK: f64 = 8.0;
const TRIAL_AGAINST_GPU: f64 = 1.0 / 4.0;

/// What does not change during a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circumstances {
    /// How many cells a bounded grid has, with 0 for a tube. `None` on the unbounded plane.
    pub grid_cells: Option<f64>,
    pub kernel: KernelKind,
    pub can_use_streamlife: bool,
    pub threads: usize,
}

/// All that a review knows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measurements {
    pub circumstances: Circumstances,
    /// Whether a GPU can run the grid, and has not had its one trial.
    pub can_try_gpu: bool,
    /// The time of all engines together.
    pub elapsed: f64,
    /// The generations that are expected to come.
    pub remaining: f64,
    pub leader: Backend,
    pub leader_seconds: f64,
    pub leader_speed: f64,
    /// The share of its base cases that HashLife has lately found solved, or the share of the tiles that sleep.
    pub reuse: f64,
    /// Counting them walks the whole pattern, so that is done only on request.
    pub occupied_leaves: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Stay,
    /// Decide again, with `occupied_leaves` filled in.
    CountLeaves,
    /// Without a trial.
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

/// Whether a challenger takes over after its trial. One that has reached the target has already
/// done the work, so it needs no margin.
pub(super) fn wins_trial(challenger_speed: f64, leader_speed: f64, has_arrived: bool) -> bool {
    let margin = if has_arrived { 1.0 } else { MARGIN };
    challenger_speed > margin * leader_speed
}

impl Measurements {
    /// How long the leader would take for the rest of the run.
    fn outlook(&self) -> f64 {
        self.remaining / self.leader_speed
    }

    /// The backend that steps tiles under this rule.
    fn tiled(&self) -> Backend {
        if self.circumstances.kernel == KernelKind::Ranged { Backend::Ranged } else { Backend::Tiles }
    }

    fn on_the_plane(&self) -> Choice {
        let is_nearly_done = self.outlook() < NEARLY_DONE * self.elapsed;
        let is_warming_up =
            self.leader == Backend::HashLife && self.leader_seconds < self.patience() && !self.is_chaos();
        if is_nearly_done || is_warming_up || self.leader_speed > UNBEATABLE_SPEED {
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
            Backend::HashLife if self.tiles_will_win(leaves) => Choice::HandOver(Backend::Tiles),
            Backend::HashLife if self.is_turn_of_streamlife() => {
                trial(Backend::StreamLife, STREAMLIFE_TRIAL * self.elapsed)
            }
            Backend::HashLife if tiles_could_keep_up => trial(self.tiled(), SHORT_TRIAL * self.elapsed),
            Backend::Tiles | Backend::Ranged => {
                let seconds = (HASHLIFE_TRIAL * self.elapsed).min(HASHLIFE_TRIAL_OF_OUTLOOK * self.outlook());
                let warm_up = WARM_UP_PER_LEAF * leaves;
                let is_likely_to_win = self.reuse > MOSTLY_ASLEEP && warm_up < WARM_UP_OF_OUTLOOK * self.outlook();
                if seconds > warm_up || is_likely_to_win {
                    trial(Backend::HashLife, seconds.max(warm_up))
                } else {
                    Choice::Stay
                }
            }
            Backend::StreamLife if self.outlook() > LONG_OUTLOOK * self.elapsed => {
                trial(Backend::HashLife, SHORT_TRIAL * self.elapsed)
            }
            _ => Choice::Stay,
        }
    }

    fn patience(&self) -> f64 {
        let is_in_doubt = self.circumstances.kernel == KernelKind::Cellwise && self.reuse < LEAST_REUSE_OF_FEW_CELLS;
        if is_in_doubt { COLD } else { PATIENCE }
    }

    /// Whether HashLife has had time to find repeats, and has found few.
    fn is_chaos(&self) -> bool {
        let least_reuse = match self.circumstances.kernel {
            // HashLife has won a trial, or the pattern is too large for `ranged`.
            KernelKind::Ranged => 0.0,
            KernelKind::ManyGates => LEAST_REUSE_WITH_SLOW_KERNEL,
            _ if self.leader_seconds < COLD => LEAST_REUSE_WHILE_COLD,
            _ => LEAST_REUSE,
        };
        let usual = PATIENCE_IN_CHAOS * self.outlook().min(PATIENCE);
        let patience = usual.max(PATIENCE.min(PATIENCE_OF_OUTLOOK * self.outlook()));
        self.reuse < least_reuse && self.leader_seconds > patience
    }

    /// In chaos tiles call the kernel a quarter as often, unless repeats at a higher level spare HashLife its calls.
    fn tiles_will_win(&self, leaves: f64) -> bool {
        let gains_from_repeats = leaves * self.leader_speed >= CHAOS_PACE * self.circumstances.threads as f64;
        self.is_chaos() && !gains_from_repeats && repays_handover(self.outlook(), leaves)
    }

    /// Reviews come at doubling times. StreamLife gets two in three, and leaves the third to tiles.
    fn is_turn_of_streamlife(&self) -> bool {
        let doublings = self.leader_seconds.log2() as u32;
        let is_turn_of_tiles = doublings % 3 == 2;
        let is_slow = self.leader_seconds > SLOW && self.outlook() > self.elapsed;
        self.circumstances.can_use_streamlife && is_slow && !is_turn_of_tiles
    }

    fn on_a_grid(&self, cells: f64) -> Choice {
        match self.leader {
            Backend::Tiles if self.can_try_gpu && cells > LEAST_GPU_CELLS && self.outlook() > WORTH_A_GPU => {
                match self.occupied_leaves {
                    None => Choice::CountLeaves,
                    Some(leaves) if cells < MOST_GPU_CELLS_PER_LEAF * leaves => {
                        Choice::Trial { challenger: Backend::Gpu, seconds: GPU_TRIAL_SECONDS }
                    }
                    Some(_) => Choice::Stay,
                }
            }
            // A settled grid sleeps on tiles, and there its cycle can be found.
            Backend::Gpu if self.outlook() > VERY_LONG_OUTLOOK * self.elapsed.max(WORTH_A_GPU) => {
                Choice::Trial { challenger: Backend::Tiles, seconds: TRIAL_AGAINST_GPU * self.elapsed }
            }
            _ => Choice::Stay,
        }
    }
}

fn repays_handover(seconds: f64, leaves: f64) -> bool {
    seconds > LEAST_USE_OF_HANDOVER * leaves * HANDOVER_PER_LEAF
}
