//! The pattern that is being edited, with its past.
//!
//! ~~~text
//!   undo steps          base                recent        now
//!   [ ] [ ] [ ]  edit   [ ] ---- runs ----> [ ] [ ] [ ]   [ ]
//! ~~~
//!
//! Undo goes back over an edit. Reset goes back to the base. Stepping back runs forward again, from the
//! nearest recent generation or else from the base.

use super::action::Action;
use super::fate::{Fate, FateWatch};
use super::state::State;
use super::tools::{erased, filled, stamped, toggled};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::count::to_float;
use crate::engine::{Claim, Settings, Simulation};
use crate::error::{Error, Result, Stop};
use crate::format::Document;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::render::Raster;
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::fmt;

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

/// What an edit replaced.
struct UndoStep {
    document: Document,
    base: Pattern,
    had_unsaved_edits: bool,
}

/// A pattern that can be run, stepped back, edited, and have its edits undone.
pub struct Editor {
    state: State,
    /// The pattern as it was opened or last edited.
    base: Pattern,
    /// Generations that were shown before this one, oldest first.
    recent: VecDeque<Pattern>,
    undo_steps: VecDeque<UndoStep>,
    simulation: Simulation,
    /// Whether the simulation holds the pattern that is shown.
    is_loaded: bool,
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
            populations: VecDeque::new(),
            step_time: None,
            fate: None,
            has_unsaved_edits: false,
            can_undo: false,
            can_step_back: false,
        };
        let mut editor = Self {
            state,
            base: pattern.clone(),
            recent: VecDeque::new(),
            undo_steps: VecDeque::new(),
            // The cells are loaded at the first step, so that a huge pattern shows at once.
            simulation: Simulation::new(&pattern.blank(), &settings)?,
            is_loaded: false,
            fate_watch: FateWatch::new(),
            claim: settings.claim(),
            settings,
        };
        editor.jump_to(pattern);
        Ok(editor)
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
            Action::Advance(generations) => self.advance(&pattern, &(pattern.generation() + generations), limits)?,
            Action::StepBack => self.step_back(limits)?,
            Action::Reset => self.jump_to(self.base.clone()),
            Action::Toggle(x, y) => self.edit(toggled(&pattern, x, y, 1, allowance)?),
            Action::Draw(x, y, state) => self.edit(toggled(&pattern, x, y, state, allowance)?),
            Action::Stamp(stamp) => self.edit(stamped(&pattern, &stamp, allowance)?),
            Action::Fill { area, density, seed } => self.edit(filled(&pattern, &area, density, seed, allowance)?),
            Action::Erase(area) => self.edit(erased(&pattern, &area, allowance)?),
            Action::Clear => self.edit(pattern.blank().with_generation(pattern.generation().clone())?),
            Action::SetRule(string) => self.edit(pattern.with_rule_string(&string)?),
            Action::Open(document) => self.open(document),
            Action::Undo => self.undo(),
            Action::MarkSaved => self.mark_saved(),
        }
        Ok(())
    }

    fn edit(&mut self, edited: Pattern) {
        self.replace_base(edited);
        self.state.has_unsaved_edits = true;
    }

    /// Edits that were not saved are then one undo away, so they can still be lost.
    fn open(&mut self, document: Document) {
        self.replace_base(document.pattern().clone());
        self.state.document = document;
    }

    fn replace_base(&mut self, pattern: Pattern) {
        let step = UndoStep {
            document: self.state.document.clone(),
            base: std::mem::replace(&mut self.base, pattern.clone()),
            had_unsaved_edits: self.state.has_unsaved_edits,
        };
        let depth = self.depths().undo;
        push_bounded(&mut self.undo_steps, step, depth);
        self.jump_to(pattern);
    }

    fn undo(&mut self) {
        let Some(step) = self.undo_steps.pop_back() else {
            return;
        };
        self.base = step.base;
        self.state.has_unsaved_edits = step.had_unsaved_edits;
        self.state.document = step.document;
        self.jump_to(self.state.pattern().clone());
    }

    fn mark_saved(&mut self) {
        self.state.has_unsaved_edits = false;
        // The file no longer holds any earlier state.
        self.undo_steps.iter_mut().for_each(|step| step.had_unsaved_edits = true);
    }

    /// Advances `from`, which is the pattern shown or an earlier generation of it. It shows where that ends,
    /// unless it was stopped on the way to a generation before the one shown.
    fn advance(&mut self, from: &Pattern, target: &BigUint, limits: &Limits) -> Result<()> {
        let began = Instant::now();
        if !std::mem::take(&mut self.is_loaded) {
            self.simulation.load(from)?;
        }
        let outcome = self.simulation.advance_to(target, limits);
        let reached = self.simulation.pattern()?;
        let shown_generation = self.state.pattern().generation();
        self.is_loaded = outcome.is_ok() || reached.generation() >= shown_generation;
        if self.is_loaded && reached.generation() != shown_generation {
            self.state.step_time = Some(began.elapsed());
            let depth = self.depths().recent;
            push_bounded(&mut self.recent, from.clone(), depth);
            self.show(reached);
        }
        match outcome {
            Err(Error::Stopped(Stop::Cancelled)) => Ok(()),
            outcome => outcome,
        }
    }

    fn step_back(&mut self, limits: &Limits) -> Result<()> {
        if !self.state.can_step_back {
            return Ok(());
        }
        let target = self.state.pattern().generation() - 1u8;
        self.recent.retain(|earlier| *earlier.generation() <= target);
        // The population now goes, and so does the one before, which is about to be shown again.
        self.state.populations.truncate(self.state.populations.len().saturating_sub(2));
        self.forget_future();
        let from = self.recent.pop_back().unwrap_or_else(|| self.base.clone());
        self.advance(&from, &target, limits)
    }

    /// Shows a pattern that does not follow from the last one.
    fn jump_to(&mut self, pattern: Pattern) {
        self.recent.clear();
        self.state.populations.clear();
        self.forget_future();
        self.show(pattern);
    }

    fn forget_future(&mut self) {
        self.is_loaded = false;
        self.state.fate = None;
        self.fate_watch = FateWatch::new();
    }

    fn show(&mut self, pattern: Pattern) {
        Raster::prepare_for(&pattern);
        self.state.summary = pattern.summary();
        let population = to_float(&self.state.summary.population).min(f64::MAX);
        push_bounded(&mut self.state.populations, population, POPULATIONS_KEPT);
        if pattern.is_empty() {
            self.state.fate = Some(if self.base.is_empty() { Fate::Empty } else { Fate::Died });
        } else if self.state.fate.is_none() {
            let is_small = self.is_small();
            self.state.fate = self.fate_watch.examine(&pattern, self.recent.iter(), is_small);
        }
        self.state.can_step_back = pattern.generation() > self.base.generation();
        self.state.document = self.state.document.clone().with_pattern(pattern);
        self.fit_past_to_memory();
        self.state.can_undo = !self.undo_steps.is_empty();
    }

    /// Forgets recent generations, and then all but the last edit, until the patterns leave room to work in.
    fn fit_past_to_memory(&mut self) {
        /// The rest is for the simulation and for an edit, which each need a few copies.
        const DIVISOR: u64 = 4;
        while self.bytes_kept() > self.claim.most() / DIVISOR {
            let has_forgotten = self.recent.pop_front().is_some()
                || (self.undo_steps.len() > 1 && self.undo_steps.pop_front().is_some());
            if !has_forgotten {
                break;
            }
        }
        self.claim.set(self.bytes_kept());
    }

    fn bytes_kept(&self) -> u64 {
        let undone = self.undo_steps.iter().flat_map(|step| [step.document.pattern(), &step.base]);
        let trees = undone.chain(&self.recent).chain([&self.base, self.state.pattern()]).map(Pattern::tree);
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
