//! The pattern that is being edited, with its undo history and its recent generations.
//!
//! ~~~text
//!   undo steps          start               recent        now
//!   [ ] [ ] [ ]  edit   [ ] ---- runs ----> [ ] [ ] [ ]   [ ]
//! ~~~
//!
//! Undo goes back over an edit. Reset goes back to the start. Going to an earlier generation runs forward again, from
//! the nearest recent generation or else from the start.

use super::action::Action;
use super::fate::{Fate, FateDetector};
use super::state::State;
use super::tools::{FloatingSelection, erased, filled, painted, stamped, toggled, with_rule_changed};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::count::to_float;
use crate::engine::{PendingAdvance, Settings, Simulation};
use crate::error::{Error, Result, Stop};
use crate::format::Document;
use crate::limits::{Limits, Progress};
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::render::Raster;
use num_bigint::BigUint;
use num_traits::Zero;
use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

/// The number of populations kept for the population curve: more than the curve is wide.
const POPULATIONS_KEPT: usize = 256;
/// The largest population that counts as *small*: hundreds of copies take only some tens of megabytes.
const SMALL_POPULATION: u32 = 200_000;

/// The most undo steps, and the most recent generations, that are kept.
struct HistoryLimits {
    undo: usize,
    recent: usize,
}

const SMALL_PATTERN_HISTORY: HistoryLimits = HistoryLimits { undo: 256, recent: 64 };
const LARGE_PATTERN_HISTORY: HistoryLimits = HistoryLimits { undo: 4, recent: 1 };

/// A snapshot of the editor that undo or redo restores.
struct UndoStep {
    document: Document,
    start: Pattern,
    had_unsaved_edits: bool,
}

/// A pattern that can be run, stepped back, edited, and have its edits undone.
pub struct Editor {
    state: State,
    /// Generations that were shown before this one, oldest first.
    recent: VecDeque<Pattern>,
    undo_steps: VecDeque<UndoStep>,
    redo_steps: VecDeque<UndoStep>,
    /// The floating selection, if the last action was a move.
    floating: Option<FloatingSelection>,
    simulation: Simulation,
    /// Whether the simulation holds a generation that follows from the start.
    is_loaded: bool,
    /// The unfinished run that [`approach`](Self::approach) continues in time slices.
    pending: Option<PendingAdvance>,
    /// The time spent on steps that are not shown yet.
    time_worked: Duration,
    fate_detector: FateDetector,
    /// The engine settings, with one memory pool for the simulation, the kept patterns and each edit.
    settings: Settings,
    /// The share of the memory pool that the kept patterns take.
    claim: Claim,
}

impl Editor {
    /// Creates an editor for a document. Fails if the backend of the settings cannot run its rule or grid.
    pub fn new(document: Document, settings: &Settings) -> Result<Self> {
        let settings = settings.pooled();
        let pattern = document.pattern().clone();
        let state = State {
            document,
            summary: pattern.blank().summary(),
            start: pattern.clone(),
            populations: VecDeque::new(),
            step_time: None,
            fate: None,
            has_unsaved_edits: false,
            can_undo: false,
            can_redo: false,
            can_step_back: false,
        };
        let mut editor = Self {
            state,
            recent: VecDeque::new(),
            undo_steps: VecDeque::new(),
            redo_steps: VecDeque::new(),
            floating: None,
            // The cells are loaded at the first step, so that a huge pattern shows at once.
            simulation: Simulation::new(&pattern.blank(), &settings)?,
            is_loaded: false,
            pending: None,
            time_worked: Duration::ZERO,
            fate_detector: FateDetector::new(&BigUint::ZERO),
            claim: settings.claim(),
            settings,
        };
        editor.jump_to(pattern);
        Ok(editor)
    }

    /// Sets the pattern that a reset goes back to. Use this to continue from an earlier editor, passing its
    /// [`start`](State::start).
    #[must_use]
    pub fn with_start(mut self, start: Pattern) -> Self {
        self.state.start = start;
        self.jump_to(self.state.pattern().clone());
        self
    }

    /// Returns everything that a front end displays.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Applies an action. An edit that fails changes nothing. A step that a limit stops keeps the generations that were
    /// completed, and is an error unless it was cancelled.
    pub fn apply(&mut self, action: Action, limits: &Limits) -> Result<()> {
        let pattern = self.state.pattern().clone();
        let allowance = &Allowance::new(Some(self.settings.memory()), limits, Some(self.settings.threads()));
        match action {
            Action::Advance(generations) => self.go_to(&(pattern.generation() + generations), limits)?,
            Action::GoTo(generation) => self.go_to(&generation, limits)?,
            Action::StepBack if self.state.can_step_back => self.go_to(&(pattern.generation() - 1u8), limits)?,
            Action::StepBack => {}
            Action::Reset => self.jump_to(self.state.start.clone()),
            Action::Draw(x, y, state) => self.edit(toggled(&pattern, x, y, state, allowance)?),
            Action::Paint(cells, state) => self.edit(painted(&pattern, &cells, state, allowance)?),
            Action::Move { area, orientation, to } => {
                let floating = self.floating.clone().filter(|floating| floating.area == area);
                let floating = floating.map_or_else(|| FloatingSelection::lifted(&pattern, area, allowance), Ok)?;
                let floating = floating.moved(orientation, to, allowance)?;
                self.edit(floating.put_down(allowance)?);
                self.floating = Some(floating);
                self.trim_history();
            }
            Action::Stamp(stamp) => self.edit(stamped(&pattern, &stamp, allowance)?),
            Action::Fill { area, density, seed } => self.edit(filled(&pattern, &area, density, seed, allowance)?),
            Action::Erase(area) => self.edit(erased(&pattern, &area, allowance)?),
            Action::Clear => self.edit(pattern.blank().with_generation(pattern.generation().clone())?),
            Action::SetRule(string) => self.edit(with_rule_changed(&pattern, &string, allowance)?),
            Action::Open(document) => self.open(document),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::MarkSaved => self.mark_saved(),
        }
        Ok(())
    }

    /// Runs towards a generation for about one time `slice`, and returns the progress. The state changes only when the
    /// run arrives, or when it fails as a step does. To stop early without losing work, go to the generation reached.
    pub fn approach(&mut self, generation: &BigUint, slice: Duration) -> Result<Progress> {
        let began = Instant::now();
        self.load_for(generation)?;
        let mut pending = match self.pending.take().filter(|pending| pending.target == *generation) {
            Some(pending) => pending,
            None => self.simulation.begin_advance(generation)?,
        };
        let mut outcome = Ok(());
        while outcome.is_ok() && self.simulation.generation() < generation {
            outcome =
                self.simulation.advance_slice(&mut pending, slice.saturating_sub(began.elapsed()), &Limits::default());
            if began.elapsed() >= slice {
                break;
            }
        }
        let reached = self.simulation.generation().clone();
        if outcome.is_err() || reached == *generation {
            self.show_simulation(outcome, began)?;
            return Ok(Progress { reached, share: 1.0, stage: None });
        }
        let share = self.simulation.share_of(&pending);
        self.pending = Some(pending);
        self.time_worked += began.elapsed();
        Ok(Progress { reached, share, stage: None })
    }

    /// The generations that were shown before this one and are still kept, oldest first.
    pub(super) fn recent(&self) -> impl Iterator<Item = &Pattern> {
        self.recent.iter()
    }

    /// Replaces the pattern as an undoable, unsaved edit.
    fn edit(&mut self, edited: Pattern) {
        self.replace_start(edited);
        self.state.has_unsaved_edits = true;
    }

    /// Replaces the document. The unsaved flag is left as it is: unsaved edits are still one undo away, so closing the
    /// editor would still lose them.
    fn open(&mut self, document: Document) {
        self.replace_start(document.pattern().clone());
        self.state.document = document;
    }

    /// Records an undo step, and makes `pattern` both the start and the current pattern.
    fn replace_start(&mut self, pattern: Pattern) {
        self.redo_steps.clear();
        self.remember_for_undo();
        self.state.start = pattern.clone();
        self.jump_to(pattern);
    }

    fn remember_for_undo(&mut self) {
        let (step, depth) = (self.snapshot(), self.history_limits().undo);
        push_bounded(&mut self.undo_steps, step, depth);
    }

    fn snapshot(&self) -> UndoStep {
        let State { document, start, has_unsaved_edits, .. } = &self.state;
        UndoStep { document: document.clone(), start: start.clone(), had_unsaved_edits: *has_unsaved_edits }
    }

    fn undo(&mut self) {
        if let Some(step) = self.undo_steps.pop_back() {
            self.redo_steps.push_back(self.snapshot());
            self.restore(step);
        }
    }

    fn redo(&mut self) {
        if let Some(step) = self.redo_steps.pop_back() {
            self.remember_for_undo();
            self.restore(step);
        }
    }

    fn restore(&mut self, step: UndoStep) {
        let UndoStep { document, start, had_unsaved_edits } = step;
        self.state.start = start;
        self.state.has_unsaved_edits = had_unsaved_edits;
        self.state.document = document;
        self.jump_to(self.state.pattern().clone());
    }

    fn mark_saved(&mut self) {
        self.state.has_unsaved_edits = false;
        // The file no longer holds any other state.
        self.undo_steps.iter_mut().chain(&mut self.redo_steps).for_each(|step| step.had_unsaved_edits = true);
    }

    fn go_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        let began = Instant::now();
        self.load_for(target)?;
        let outcome = self.simulation.advance_to(target, limits);
        self.show_simulation(outcome, began)
    }

    /// Loads the latest kept generation at or before `target` into the simulation, unless the simulation is already
    /// between that generation and `target`.
    fn load_for(&mut self, target: &BigUint) -> Result<()> {
        self.state.check_reachable(target)?;
        let mut known = self.recent.iter().chain([self.state.pattern()]);
        let nearest = known.rfind(|pattern| pattern.generation() <= target).unwrap_or(&self.state.start);
        if !self.is_loaded || !(nearest.generation()..=target).contains(&self.simulation.generation()) {
            self.is_loaded = false;
            self.pending = None;
            self.time_worked = Duration::ZERO;
            self.simulation.load(nearest)?;
            self.is_loaded = true;
        }
        Ok(())
    }

    /// Makes the simulation's pattern the current one, unless the run was stopped on the way to an earlier generation.
    /// `began` is when the run started. Returns `outcome`, with cancellation counted as success.
    fn show_simulation(&mut self, outcome: Result<()>, began: Instant) -> Result<()> {
        let order = self.simulation.generation().cmp(self.state.pattern().generation());
        if order.is_gt() || order.is_lt() && outcome.is_ok() {
            let reached = self.simulation.pattern()?;
            self.state.step_time = Some(std::mem::take(&mut self.time_worked) + began.elapsed());
            if order.is_gt() {
                let depth = self.history_limits().recent;
                push_bounded(&mut self.recent, self.state.pattern().clone(), depth);
            } else {
                self.recent.retain(|earlier| earlier.generation() < reached.generation());
                self.state.populations.retain(|(generation, _)| generation < reached.generation());
                self.forget_fate(&reached);
            }
            self.show(reached);
        }
        match outcome {
            Err(Error::Stopped(Stop::Cancelled)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Shows a pattern that is not a later generation of the current one, and forgets the current run.
    fn jump_to(&mut self, pattern: Pattern) {
        self.recent.clear();
        self.state.populations.clear();
        self.state.step_time = None;
        self.is_loaded = false;
        self.forget_fate(&pattern);
        self.show(pattern);
    }

    fn forget_fate(&mut self, next: &Pattern) {
        self.state.fate = None;
        self.fate_detector = FateDetector::new(&next.population());
    }

    /// Makes `pattern` the current one, and updates everything in the state that depends on it.
    fn show(&mut self, pattern: Pattern) {
        self.floating = None;
        Raster::prepare_for(&pattern);
        self.state.summary = pattern.summary();
        let population = to_float(&self.state.summary.population).min(f64::MAX);
        push_bounded(&mut self.state.populations, (pattern.generation().clone(), population), POPULATIONS_KEPT);
        if self.state.summary.population.is_zero() {
            self.state.fate = Some(if self.state.start.population().is_zero() { Fate::Empty } else { Fate::Died });
        } else if self.state.fate.is_none() {
            let is_small = self.is_small();
            self.state.fate = self.fate_detector.examine(&pattern, self.recent.iter(), is_small);
        }
        self.state.can_step_back = pattern.generation() > self.state.start.generation();
        self.state.document = self.state.document.clone().with_pattern(pattern);
        self.trim_history();
        self.state.can_undo = !self.undo_steps.is_empty();
        self.state.can_redo = !self.redo_steps.is_empty();
    }

    /// Drops history until the kept patterns leave enough memory to work in: first recent generations, then redo and
    /// undo steps, of which the nearest one each is always kept.
    fn trim_history(&mut self) {
        /// Kept patterns may take a quarter of the memory. The simulation and an edit each need a few copies.
        const DIVISOR: u64 = 4;
        while self.bytes_kept() > self.claim.most() / DIVISOR {
            let forget_furthest = |steps: &mut VecDeque<UndoStep>| steps.len() > 1 && steps.pop_front().is_some();
            let has_forgotten = self.recent.pop_front().is_some()
                || forget_furthest(&mut self.redo_steps)
                || forget_furthest(&mut self.undo_steps);
            if !has_forgotten {
                break;
            }
        }
        self.claim.set(self.bytes_kept());
    }

    /// Returns the memory of all kept patterns, counting a shared tree once.
    fn bytes_kept(&self) -> u64 {
        let undone =
            self.undo_steps.iter().chain(&self.redo_steps).flat_map(|step| [step.document.pattern(), &step.start]);
        let floating = self.floating.iter().flat_map(|floating| [&floating.beneath, &floating.cells]);
        let present = [&self.state.start, self.state.pattern()];
        let trees = undone.chain(&self.recent).chain(floating).chain(present).map(Pattern::tree);
        let distinct: Map<_, _> = trees.map(|tree| (std::ptr::from_ref(tree), tree.bytes())).collect();
        distinct.values().sum()
    }

    fn is_small(&self) -> bool {
        self.state.summary.population <= SMALL_POPULATION.into()
    }

    fn history_limits(&self) -> HistoryLimits {
        if self.is_small() { SMALL_PATTERN_HISTORY } else { LARGE_PATTERN_HISTORY }
    }
}

/// Appends `newest`, and drops the oldest items until at most `most` remain.
fn push_bounded<T>(list: &mut VecDeque<T>, newest: T, most: usize) {
    list.push_back(newest);
    list.drain(..list.len().saturating_sub(most));
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("state", &self.state).finish_non_exhaustive()
    }
}
