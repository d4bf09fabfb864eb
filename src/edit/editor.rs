//! The pattern that is being edited, with its past.
//!
//! ~~~text
//!   undo steps          start               recent        now
//!   [ ] [ ] [ ]  edit   [ ] ---- runs ----> [ ] [ ] [ ]   [ ]
//! ~~~
//!
//! Undo goes back over an edit. Reset goes back to the start. Going to an earlier generation runs forward again, from
//! the nearest recent generation or else from the start.

use super::action::Action;
use super::fate::{Fate, FateWatch};
use super::state::State;
use super::tools::{Carried, erased, filled, painted, ruled, stamped, toggled};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::count::to_float;
use crate::engine::{Journey, Settings, Simulation};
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

/// More than a population curve is wide.
const POPULATIONS_KEPT: usize = 256;
/// A pattern of up to so many cells is *small*: hundreds of copies take only some tens of megabytes.
const SMALL_POPULATION: u32 = 200_000;

/// How many earlier states are kept.
struct Depths {
    undo: usize,
    recent: usize,
}

const WHILE_SMALL: Depths = Depths { undo: 256, recent: 64 };
const WHILE_LARGE: Depths = Depths { undo: 4, recent: 1 };

/// What an edit replaced, or what undoing it did.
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
    /// What was moved, if that is the last thing that happened.
    carried: Option<Carried>,
    simulation: Simulation,
    /// Whether the simulation holds a generation that follows from the start.
    is_loaded: bool,
    /// Where the simulation is being taken in slices.
    journey: Option<Journey>,
    /// The time spent on steps that are not shown yet.
    time_worked: Duration,
    fate_watch: FateWatch,
    /// The simulation, the patterns that are kept and each edit share the memory.
    settings: Settings,
    claim: Claim,
}

impl Editor {
    /// Fails if the backend of the settings cannot run the document's rule or grid.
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
            carried: None,
            // The cells are loaded at the first step, so that a huge pattern shows at once.
            simulation: Simulation::new(&pattern.blank(), &settings)?,
            is_loaded: false,
            journey: None,
            time_worked: Duration::ZERO,
            fate_watch: FateWatch::new(&BigUint::ZERO),
            claim: settings.claim(),
            settings,
        };
        editor.jump_to(pattern);
        Ok(editor)
    }

    /// For an editor that goes on from an earlier one: the pattern that that one's was run from.
    #[must_use]
    pub fn with_start(mut self, start: Pattern) -> Self {
        self.state.start = start;
        self.jump_to(self.state.pattern().clone());
        self
    }

    /// All that there is to show.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Does an action. An edit that fails changes nothing. A step that a limit stops keeps the generations
    /// that were completed, and is an error unless it was cancelled.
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
                let carried = self.carried.clone().filter(|carried| carried.area == area);
                let carried = carried.map_or_else(|| Carried::lifted(&pattern, area, allowance), Ok)?;
                let carried = carried.moved(orientation, to, allowance)?;
                self.edit(carried.put_down(allowance)?);
                self.carried = Some(carried);
                self.fit_past_to_memory();
            }
            Action::Stamp(stamp) => self.edit(stamped(&pattern, &stamp, allowance)?),
            Action::Fill { area, density, seed } => self.edit(filled(&pattern, &area, density, seed, allowance)?),
            Action::Erase(area) => self.edit(erased(&pattern, &area, allowance)?),
            Action::Clear => self.edit(pattern.blank().with_generation(pattern.generation().clone())?),
            Action::SetRule(string) => self.edit(ruled(&pattern, &string, allowance)?),
            Action::Open(document) => self.open(document),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::MarkSaved => self.mark_saved(),
        }
        Ok(())
    }

    /// Works towards a generation for about a `slice` of time, and says how far that has come. The state changes only
    /// when it arrives, or when it fails as a step does. Going to the generation reached shows that, and loses no work.
    pub fn approach(&mut self, generation: &BigUint, slice: Duration) -> Result<Progress> {
        let began = Instant::now();
        self.load_for(generation)?;
        let mut journey = match self.journey.take().filter(|journey| journey.target == *generation) {
            Some(journey) => journey,
            None => self.simulation.journey_to(generation)?,
        };
        let mut outcome = Ok(());
        while outcome.is_ok() && self.simulation.generation() < generation {
            outcome = self.simulation.travel(&mut journey, slice.saturating_sub(began.elapsed()), &Limits::default());
            if began.elapsed() >= slice {
                break;
            }
        }
        let reached = self.simulation.generation().clone();
        if outcome.is_err() || reached == *generation {
            self.show_simulation(outcome, began)?;
            return Ok(Progress { reached, share: 1.0, stage: None });
        }
        let share = self.simulation.share_of(&journey);
        self.journey = Some(journey);
        self.time_worked += began.elapsed();
        Ok(Progress { reached, share, stage: None })
    }

    /// The generations that were shown before this one and are still kept, oldest first.
    pub(super) fn recent(&self) -> impl Iterator<Item = &Pattern> {
        self.recent.iter()
    }

    fn edit(&mut self, edited: Pattern) {
        self.replace_start(edited);
        self.state.has_unsaved_edits = true;
    }

    /// Edits that were not saved are then one undo away, so they can still be lost.
    fn open(&mut self, document: Document) {
        self.replace_start(document.pattern().clone());
        self.state.document = document;
    }

    fn replace_start(&mut self, pattern: Pattern) {
        self.redo_steps.clear();
        self.remember_for_undo();
        self.state.start = pattern.clone();
        self.jump_to(pattern);
    }

    fn remember_for_undo(&mut self) {
        let (step, depth) = (self.present(), self.depths().undo);
        push_bounded(&mut self.undo_steps, step, depth);
    }

    fn present(&self) -> UndoStep {
        let State { document, start, has_unsaved_edits, .. } = &self.state;
        UndoStep { document: document.clone(), start: start.clone(), had_unsaved_edits: *has_unsaved_edits }
    }

    fn undo(&mut self) {
        if let Some(step) = self.undo_steps.pop_back() {
            self.redo_steps.push_back(self.present());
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

    /// Puts the simulation at the latest generation that is known, up to `target`.
    fn load_for(&mut self, target: &BigUint) -> Result<()> {
        self.state.check_reachable(target)?;
        let mut known = self.recent.iter().chain([self.state.pattern()]);
        let nearest = known.rfind(|pattern| pattern.generation() <= target).unwrap_or(&self.state.start);
        if !self.is_loaded || !(nearest.generation()..=target).contains(&self.simulation.generation()) {
            self.is_loaded = false;
            self.journey = None;
            self.time_worked = Duration::ZERO;
            self.simulation.load(nearest)?;
            self.is_loaded = true;
        }
        Ok(())
    }

    /// Shows where work ended that `began` at some time, unless it was stopped on the way to an earlier generation.
    fn show_simulation(&mut self, outcome: Result<()>, began: Instant) -> Result<()> {
        let order = self.simulation.generation().cmp(self.state.pattern().generation());
        if order.is_gt() || order.is_lt() && outcome.is_ok() {
            let reached = self.simulation.pattern()?;
            self.state.step_time = Some(std::mem::take(&mut self.time_worked) + began.elapsed());
            if order.is_gt() {
                let depth = self.depths().recent;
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

    /// Shows a pattern that does not follow from the last one.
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
        self.fate_watch = FateWatch::new(&next.population());
    }

    fn show(&mut self, pattern: Pattern) {
        self.carried = None;
        Raster::prepare_for(&pattern);
        self.state.summary = pattern.summary();
        let population = to_float(&self.state.summary.population).min(f64::MAX);
        push_bounded(&mut self.state.populations, (pattern.generation().clone(), population), POPULATIONS_KEPT);
        if self.state.summary.population.is_zero() {
            self.state.fate = Some(if self.state.start.population().is_zero() { Fate::Empty } else { Fate::Died });
        } else if self.state.fate.is_none() {
            let is_small = self.is_small();
            self.state.fate = self.fate_watch.examine(&pattern, self.recent.iter(), is_small);
        }
        self.state.can_step_back = pattern.generation() > self.state.start.generation();
        self.state.document = self.state.document.clone().with_pattern(pattern);
        self.fit_past_to_memory();
        self.state.can_undo = !self.undo_steps.is_empty();
        self.state.can_redo = !self.redo_steps.is_empty();
    }

    /// Forgets recent generations, and then all but the last edit, until the patterns leave room to work in.
    fn fit_past_to_memory(&mut self) {
        /// The rest is for the simulation and for an edit, which each need a few copies.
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

    fn bytes_kept(&self) -> u64 {
        let undone =
            self.undo_steps.iter().chain(&self.redo_steps).flat_map(|step| [step.document.pattern(), &step.start]);
        let carried = self.carried.iter().flat_map(|carried| [&carried.beneath, &carried.cells]);
        let present = [&self.state.start, self.state.pattern()];
        let trees = undone.chain(&self.recent).chain(carried).chain(present).map(Pattern::tree);
        let distinct: Map<_, _> = trees.map(|tree| (std::ptr::from_ref(tree), tree.bytes())).collect();
        distinct.values().sum()
    }

    fn is_small(&self) -> bool {
        self.state.summary.population <= SMALL_POPULATION.into()
    }

    fn depths(&self) -> Depths {
        if self.is_small() { WHILE_SMALL } else { WHILE_LARGE }
    }
}

/// Adds the newest, and drops the oldest beyond `most`.
fn push_bounded<T>(list: &mut VecDeque<T>, newest: T, most: usize) {
    list.push_back(newest);
    list.drain(..list.len().saturating_sub(most));
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("state", &self.state).finish_non_exhaustive()
    }
}
