//! The pattern that is being edited, with its undo history and its recent generations.
//!
//! ~~~text
//!   undo steps          start               recent        now
//!   [ ] [ ] [ ]  edit   [ ] ---- runs ----> [ ] [ ] [ ]   [ ]
//! ~~~
//!
//! Undo goes back over an edit or a run. Reset goes back to the start. Going to an earlier generation runs forward again, from
//! the nearest recent generation or else from the start.

use super::action::Action;
use super::excerpt::Excerpt;
use super::fate::{Fate, FateDetector};
use super::history::{Bookmark, Cause, History, Snapshot, Step, TreeSizes, push_bounded};
use super::paste_mode::PasteMode;
use super::script::Script;
use super::state::State;
use super::tools::{filled, inverted, painted, pasted, toggled, with_rule_changed};
use super::view::View;
use crate::allowance::Allowance;

use crate::count::to_float;
use crate::engine::{PendingAdvance, Settings, Simulation};
use crate::error::{Error, Result, Stop};
use crate::format::Document;
use crate::format::embedded_text;
use crate::geometry::Rect;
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

/// The recent generations that are kept of a small pattern. A large one keeps only the last.
const RECENT_KEPT: usize = 64;
/// The most memory that history takes, however high the limit: hundreds of the largest fills.
const MOST_BYTES_KEPT: u64 = 1 << 30;

/// A pattern that can be run, stepped back, edited, and have its edits undone.
pub struct Editor {
    state: State,
    /// Generations that were shown before this one, oldest first.
    recent: VecDeque<Pattern>,
    history: History,
    /// Whether the last undo step is an edit that [`repeat`](Self::repeat) may add to.
    is_edit_open: bool,
    /// The cells that were last moved, stepped or substituted, unless another edit has followed.
    floating: Option<Excerpt>,
    /// What the front end shows, as of the last [`note_view`](Self::note_view).
    bookmark: Bookmark,
    /// What the front end should show after the last action, if that has changed it.
    next_bookmark: Option<Bookmark>,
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
            script: Script::of(&document),
            revision: 0,
            is_edited: false,
            steps_dropped: 0,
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
            history: History::default(),
            is_edit_open: false,
            bookmark: Bookmark::default(),
            next_bookmark: None,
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

    /// Forgets all steps of Undo and Redo.
    pub fn clear_history(&mut self) {
        self.history = History::default();
        self.trim_history();
    }

    /// Returns everything that a front end displays.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Applies an action. An edit that fails changes nothing. A step that a limit stops keeps the generations that were
    /// completed, and is an error unless it was cancelled.
    pub fn apply(&mut self, action: Action, limits: &Limits) -> Result<()> {
        self.is_edit_open = false;
        self.repeat(action, limits)
    }

    /// Applies an action that a held key repeats. An edit joins the step of Undo that the first press made.
    pub fn repeat(&mut self, action: Action, limits: &Limits) -> Result<()> {
        let (pattern, allowance) = (self.state.pattern().clone(), &self.allowance(limits));
        self.next_bookmark = None;
        match action {
            Action::Advance(generations) => self.go_to(&(pattern.generation() + generations), limits)?,
            Action::GoTo(generation) => self.go_to(&generation, limits)?,
            Action::StepBack if self.state.can_step_back => self.go_to(&(pattern.generation() - 1u8), limits)?,
            Action::StepBack => {}
            Action::Reset => self.reset(),
            Action::Draw(x, y, state) => self.edit(toggled(&pattern, x, y, state, allowance)?),
            Action::Paint(cells, state) => self.edit(painted(&pattern, &cells, state, allowance)?),
            Action::Move { area, orientation, to } => {
                self.float(self.lift(area, allowance)?.moved(orientation, to, allowance)?, allowance)?
            }
            Action::StepPart(area, generations) => {
                self.float(self.lift(area, allowance)?.stepped(generations, &self.settings, limits)?, allowance)?
            }
            Action::Substitute(excerpt, cells) => self.float(excerpt.with_live_cells(&cells, allowance)?, allowance)?,
            Action::Stamp(stamp) => self.edit(pasted(&pattern, &stamp, PasteMode::Or, allowance)?),
            Action::Paste(stamp, mode) => self.edit(pasted(&pattern, &stamp, mode, allowance)?),
            Action::Fill { area, density, seed } => self.edit(filled(&pattern, &area, density, seed, allowance)?),
            Action::Erase(area) => {
                self.edit(self.lift(area, allowance)?.beneath);
                // Floating cells may have lain on their like, so that erasing them changed nothing.
                self.floating = None;
            }
            Action::EraseOutside(area) => self.edit(self.lift(area, allowance)?.alone(allowance)?),
            Action::Invert(area) => self.edit(inverted(&pattern, &area, allowance)?),
            Action::Rename(name) => self.rename(name.trim()),
            Action::Clear => self.edit(pattern.blank().with_generation(pattern.generation().clone())?),
            Action::SetRule(string) => self.edit(with_rule_changed(&pattern, &string, allowance)?),
            Action::Open(document) => self.open(document.pattern().clone(), document, false),
            Action::Resume { document, start, is_edited } => self.open(start, document, is_edited),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::MarkSaved => self.mark_saved(),
        }
        Ok(())
    }

    /// Returns the cells of a selection: those that float there, or else all in the rectangle.
    pub fn excerpt(&self, area: Rect) -> Result<Excerpt> {
        self.lift(area, &self.allowance(&Limits::default()))
    }

    /// Notes the selection and the camera, which Undo will bring back. Call it before an action, whenever they have changed.
    pub fn note_view(&mut self, view: &View) {
        self.bookmark = Bookmark { selection: view.selection(), viewpoint: Some(view.camera.viewpoint()) };
    }

    /// Makes a view follow the last action: the selection goes with its cells, and Undo and Redo bring back what was noted.
    pub fn adjust_view(&mut self, view: &mut View) {
        let Some(Bookmark { selection, viewpoint }) = self.next_bookmark.take() else { return };
        (view.anchor, view.selected) = (None, selection);
        if viewpoint.is_some_and(|viewpoint| view.camera.set_viewpoint(&viewpoint).is_ok()) {
            view.bring_cursor_into_sight();
        }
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

    fn allowance(&self, limits: &Limits) -> Allowance {
        Allowance::new(Some(self.settings.memory()), limits, Some(self.settings.threads()))
    }

    fn lift(&self, area: Rect, allowance: &Allowance) -> Result<Excerpt> {
        let pattern = self.state.pattern();
        match self.floating.as_ref().filter(|floating| floating.area == area) {
            Some(floating) if floating.beneath.generation() == pattern.generation() => Ok(floating.clone()),
            // A selection that was moved over the edge of a torus stays wrapped. One that was only drawn over it is cut off.
            moved => Excerpt::lifted(pattern, area, moved.is_some(), allowance),
        }
    }

    /// Puts lifted cells down as an edit, and keeps them floating.
    fn float(&mut self, floating: Excerpt, allowance: &Allowance) -> Result<()> {
        self.edit(floating.put_down(allowance)?);
        self.next_bookmark = Some(Bookmark { selection: Some(floating.area.clone()), viewpoint: None });
        self.floating = Some(floating);
        self.trim_history();
        Ok(())
    }

    /// Replaces the pattern as an undoable, unsaved edit, unless nothing would change.
    fn edit(&mut self, edited: Pattern) {
        let now = self.state.pattern();
        // Equal rules may still differ in their names, colours or icons.
        let spelling = |pattern: &Pattern| (pattern.rule().to_string(), embedded_text(pattern.rule()));
        if edited != *now || spelling(&edited) != spelling(now) {
            self.begin_edit();
            self.state.script = Script::default();
            self.restart_from(edited.clone(), edited);
        }
    }

    fn rename(&mut self, name: &str) {
        if self.state.document.name().unwrap_or_default() != name {
            self.begin_edit();
            self.state.document = self.state.document.clone().with_name(name);
            self.state.revision += 1;
            self.trim_history();
        }
    }

    fn begin_edit(&mut self) {
        self.history.redo.clear();
        if !self.is_edit_open {
            self.remember(Cause::Edit);
        }
        self.is_edit_open = true;
        self.state.is_edited = true;
        self.state.has_unsaved_edits = true;
    }

    /// Replaces the document. The unsaved flag is left as it is: unsaved edits are still one undo away, so closing the
    /// editor would still lose them.
    fn open(&mut self, start: Pattern, document: Document, is_edited: bool) {
        self.history.redo.clear();
        self.remember(Cause::Restart);
        self.state.script = if is_edited { Script::default() } else { Script::of(&document) };
        self.state.is_edited = is_edited;
        self.restart_from(start, document.pattern().clone());
        self.state.document = document;
        self.next_bookmark = Some(Bookmark::default());
    }

    /// Begins a new timeline at `start`, and shows one of its generations.
    fn restart_from(&mut self, start: Pattern, pattern: Pattern) {
        self.state.start = start;
        self.state.revision += 1;
        self.floating = None;
        self.jump_to(pattern);
    }

    fn reset(&mut self) {
        if self.state.can_step_back {
            self.remember(Cause::Restart);
        }
        self.jump_to(self.state.start.clone());
    }

    fn remember(&mut self, cause: Cause) {
        self.is_edit_open = false;
        self.history.push(self.step(cause));
    }

    /// Makes the move to another generation a step of Undo, or a part of the run that the last step already is.
    fn remember_run(&mut self, reached: &Pattern) {
        match self.history.undo.back().filter(|step| step.cause == Cause::Run).map(|step| &step.snapshot) {
            Some(before) if before.start.is_clone_of(&self.state.start) => {
                if before.document.pattern().generation() == reached.generation() {
                    self.history.undo.pop_back();
                }
            }
            _ => self.remember(Cause::Run),
        }
    }

    /// Returns a step that leads back to the editor as it is now.
    fn step(&self, cause: Cause) -> Step {
        let State { document, start, script, is_edited, has_unsaved_edits, .. } = self.state.clone();
        let (floating, bookmark) = (self.floating.clone(), self.bookmark.clone());
        Step::new(cause, Snapshot { document, start, floating, script, is_edited, has_unsaved_edits, bookmark })
    }

    fn undo(&mut self) {
        if let Some(step) = self.history.undo.pop_back() {
            self.history.redo.push_back(self.step(step.cause));
            self.restore(step);
        }
    }

    fn redo(&mut self) {
        if let Some(step) = self.history.redo.pop_back() {
            self.remember(step.cause);
            self.restore(step);
        }
    }

    fn restore(&mut self, step: Step) {
        let Snapshot { document, start, floating, script, is_edited, has_unsaved_edits, mut bookmark } = step.snapshot;
        // The camera stays for an edit, since a user often moves it to watch the edit being undone.
        bookmark.viewpoint.take_if(|_| step.cause == Cause::Edit);
        let is_same = start.is_clone_of(&self.state.start) && document.name() == self.state.document.name();
        self.state = State { document, start, script, is_edited, has_unsaved_edits, ..self.state.clone() };
        self.state.revision += u64::from(!is_same);
        (self.floating, self.next_bookmark, self.is_edit_open) = (floating, Some(bookmark), false);
        self.jump_to(self.state.pattern().clone());
    }

    fn mark_saved(&mut self) {
        self.state.has_unsaved_edits = false;
        // The file holds the generations of this start, and no other edit.
        for Step { snapshot, .. } in self.history.steps_mut() {
            snapshot.has_unsaved_edits = !snapshot.start.is_clone_of(&self.state.start)
                || snapshot.document.name() != self.state.document.name();
        }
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
            self.remember_run(&reached);
            if order.is_gt() {
                let depth = if self.is_small() { RECENT_KEPT } else { 1 };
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
    }

    /// Drops history until the kept patterns leave enough memory to work in: first recent generations, and then steps.
    fn trim_history(&mut self) {
        /// Kept patterns may take a quarter of the memory. The simulation and an edit each need a few copies.
        const DIVISOR: u64 = 4;
        /// History gets this part of the memory even beside a pattern that takes more than that, so that small steps stay.
        const LEAST_DIVISOR: u64 = 64;
        let floating = self.floating.iter().flat_map(Excerpt::patterns);
        let needed =
            [&self.state.start, self.state.pattern()].into_iter().chain(floating).chain(self.history.needed_patterns());
        let needed = TreeSizes::of(needed);
        let (needed_bytes, memory) = (needed.beyond(&TreeSizes::default()), self.claim.most());
        let spare = (memory / DIVISOR).saturating_sub(needed_bytes).max(memory / LEAST_DIVISOR).min(MOST_BYTES_KEPT);
        while self.bytes_beyond(&needed) > spare
            && (self.recent.pop_front().is_some() || self.history.drop_largest(&needed))
        {}
        self.claim.set(needed_bytes + self.bytes_beyond(&needed));
        self.state.steps_dropped = self.history.dropped;
        self.state.can_undo = !self.history.undo.is_empty();
        self.state.can_redo = !self.history.redo.is_empty();
    }

    /// Returns the memory of the steps and the recent generations, without the `needed` trees.
    fn bytes_beyond(&self, needed: &TreeSizes) -> u64 {
        self.history.text_bytes() + TreeSizes::of(self.history.patterns().chain(&self.recent)).beyond(needed)
    }

    fn is_small(&self) -> bool {
        self.state.summary.population <= SMALL_POPULATION.into()
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("state", &self.state).finish_non_exhaustive()
    }
}
