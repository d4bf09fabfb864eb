//! The viewer's side of the editor: what it shows, what it waits for, and what it asks the worker to do.

use super::mode::{Message, Mode, Prompt, Quit};
use super::scale::{Scale, camera_for};
use super::worker::{Reply, Request};
use crate::values;
use life::edit::{Action, Pace, State, Target, View};
use life::format::{Document, ReadOptions};
use life::source::Loader;
use life::{Rect, fresh_seed};
use ratatui::layout::Size;
use std::path::PathBuf;

/// The state of the viewer's UI thread. Keys change it, and the screen is drawn from it.
pub struct Controls {
    /// A copy of the editor's state, as of the worker's last reply.
    pub state: State,
    pub view: View,
    pub pace: Pace,
    pub is_playing: bool,
    pub mode: Mode,
    pub message: Option<Message>,
    pub quit: Quit,
    /// The requests still to be sent to the worker, in order.
    pub requests: Vec<Request>,
    /// The options that say where to look for a rule that the user types.
    pub read_options: ReadOptions,
    /// The cell state that the user last chose to draw with.
    pen: u8,
    /// The file of the last save.
    saved_as: Option<PathBuf>,
    deferred: Option<Deferred>,
}

/// An operation that waits until the worker is idle, since only then is `Controls::state` up to date.
enum Deferred {
    Fit,
    /// Shows a pattern that has just been opened, unless that has failed and left the editor at this revision.
    Present {
        revision: u64,
    },
    /// Fits the pattern if it has gone out of sight.
    Recover,
    Copy(Rect),
    Cut(Rect),
}

impl Controls {
    pub fn new(state: State, field: Size) -> Self {
        let warnings = state.document.warnings().join("; ");
        let mut controls = Self {
            state,
            view: View::new(camera_for(field)),
            pace: Pace::default(),
            is_playing: false,
            mode: Mode::Normal,
            message: (!warnings.is_empty()).then_some(Message::Note(warnings)),
            quit: Quit::No,
            requests: Vec::new(),
            read_options: ReadOptions::default(),
            pen: 1,
            saved_as: None,
            deferred: None,
        };
        controls.present();
        controls
    }

    pub fn scale(&self) -> Scale {
        Scale::of(&self.view.camera)
    }

    pub fn take_reply(&mut self, reply: Reply) {
        self.is_playing &= !matches!(reply.message, Some(Message::Failure(_)));
        self.view.track(&self.state, &reply.state);
        self.state = reply.state;
        self.message = reply.message;
    }

    pub fn awaits_worker(&self) -> bool {
        self.deferred.is_some()
    }

    /// Runs the deferred operation, if any, which may queue new requests. Call this only when the worker is idle.
    pub fn run_deferred(&mut self) {
        match self.deferred.take() {
            Some(Deferred::Fit) => self.fit(),
            Some(Deferred::Present { revision }) if revision == self.state.revision => {}
            Some(Deferred::Present { .. }) => self.present(),
            Some(Deferred::Recover) => {
                let outcome = self.view.recover(&self.state);
                self.report(outcome)
            }
            Some(Deferred::Copy(area)) => self.take_as_stamp(&area),
            Some(Deferred::Cut(area)) => {
                self.take_as_stamp(&area);
                if self.view.stamp.is_some() {
                    self.apply(Action::Erase(area));
                }
            }
            None => {}
        }
    }

    /// Returns whether the viewer should exit. With unsaved edits, asks for confirmation instead. Call this only when
    /// the worker is idle.
    pub fn is_done(&mut self) -> bool {
        if self.quit == Quit::IfSaved && self.state.has_unsaved_edits {
            self.quit = Quit::No;
            self.mode = Mode::ConfirmingQuit;
        }
        self.quit != Quit::No
    }

    pub fn ask_to_quit(&mut self) {
        self.quit = Quit::IfSaved;
        self.is_playing = false;
    }

    /// Queues an action for the worker, and pauses playback.
    pub fn apply(&mut self, action: Action) {
        self.is_playing = false;
        self.requests.push(Request::Apply(action));
    }

    pub fn fit(&mut self) {
        let grid = self.state.pattern().grid().and_then(|grid| grid.rect());
        if let Some(whole) = grid.as_ref().or(self.state.summary.bounding_box.as_ref()) {
            self.view.fit(whole);
        }
    }

    /// Fits a pattern that has just been opened, and does what its script asks.
    fn present(&mut self) {
        let script = self.state.script;
        self.fit();
        self.view.obey(&script);
        self.pace = script.pace.unwrap_or(self.pace);
        self.is_playing = script.starts;
    }

    /// Applies an action after which the pattern may be somewhere else.
    pub fn apply_in_sight(&mut self, action: Action) {
        self.deferred = Some(Deferred::Recover);
        self.apply(action);
    }

    pub fn step_stamp(&mut self, generations: i64) {
        let outcome = self.view.step_stamp(self.state.pattern().rule(), generations);
        self.report(outcome);
    }

    fn report(&mut self, outcome: life::Result<()>) {
        if let Err(error) = outcome {
            self.message = Some(Message::Failure(error.to_string()));
        }
    }

    /// Applies an action to the selected rectangle, and ends the selection.
    pub fn apply_to_selection(&mut self, action: fn(Rect) -> Action) {
        match self.take_selection() {
            Some(area) => self.apply(action(area)),
            None => self.ask_for_selection(),
        }
    }

    pub fn open(&mut self, document: Document) {
        self.deferred = Some(Deferred::Present { revision: self.state.revision });
        self.view.anchor = None;
        self.apply(Action::Open(document));
    }

    /// Returns the cell state to draw with: the chosen one, or 1 if the current rule lacks that state.
    pub fn pen(&self) -> u8 {
        if u32::from(self.pen) < self.state.pattern().rule().states() { self.pen } else { 1 }
    }

    pub fn state_at_cursor(&self) -> u8 {
        let (x, y) = self.view.cursor.clone();
        self.state.pattern().state(x, y)
    }

    pub fn pick_pen(&mut self) {
        self.pen = self.state_at_cursor().max(1);
    }

    /// Moves the drawing state by `steps` through the rule's states, wrapping around and skipping 0.
    pub fn change_pen(&mut self, steps: i64) {
        let choices = i64::from(self.state.pattern().rule().states()) - 1;
        self.pen = ((i64::from(self.pen()) - 1 + steps).rem_euclid(choices) + 1) as u8;
    }

    pub fn toggle_cell(&mut self) {
        if self.scale().shows_single_cells() {
            let (x, y) = self.view.cursor.clone();
            self.apply(Action::Draw(x, y, self.pen()));
        } else {
            self.message = Some(Message::Failure("zoom in with + to edit single cells".into()));
        }
    }

    pub fn place_stamp(&mut self) {
        if let Some(cells) = self.view.placed_stamp() {
            self.apply(Action::Stamp(cells));
        }
    }

    /// Clears the selection, or else everything.
    pub fn clear(&mut self) {
        let action = self.take_selection().map_or(Action::Clear, Action::Erase);
        self.apply(action);
    }

    pub fn copy_selection(&mut self) {
        self.defer_for_selection(Deferred::Copy);
    }

    pub fn cut_selection(&mut self) {
        self.defer_for_selection(Deferred::Cut);
    }

    fn defer_for_selection(&mut self, work: fn(Rect) -> Deferred) {
        match self.take_selection() {
            Some(area) => {
                self.is_playing = false;
                self.deferred = Some(work(area));
            }
            None => self.ask_for_selection(),
        }
    }

    /// Copies the cells in `area` to the stamp: the pattern that follows the cursor until it is pasted.
    fn take_as_stamp(&mut self, area: &Rect) {
        self.view.stamp = self.state.pattern().cropped(area).ok().filter(|cells| !cells.is_empty());
        if self.view.stamp.is_none() {
            self.ask_for_selection();
        }
    }

    fn ask_for_selection(&mut self) {
        self.message = Some(Message::Note("select some cells first: v, then the arrows".into()));
    }

    fn take_selection(&mut self) -> Option<Rect> {
        let selection = self.view.selection();
        self.view.anchor = None;
        selection
    }

    /// Opens a prompt with a suggested answer.
    pub fn ask(&mut self, prompt: Prompt) {
        let text = match prompt {
            // The density at which soups of Life last longest.
            Prompt::Density => "0.35".into(),
            Prompt::Rule => self.state.pattern().rule_string(),
            Prompt::Generation => self.state.summary.generation.to_string(),
            Prompt::Open => String::new(),
            Prompt::Save { .. } => {
                self.saved_as.as_ref().map_or("pattern.rle".into(), |path| path.display().to_string())
            }
        };
        self.mode = Mode::Typing { prompt, text, is_suggestion: true };
        self.is_playing = false;
    }

    /// Acts on the text typed at a prompt. An invalid answer leaves the prompt open.
    pub fn answer(&mut self, prompt: Prompt, text: String) {
        let outcome = match prompt {
            Prompt::Density => self.fill(&text),
            Prompt::Rule => self.set_rule(&text).map_err(|error| error.to_string()),
            Prompt::Generation => self.go_to(&text).map_err(|error| error.to_string()),
            Prompt::Open => {
                self.deferred = Some(Deferred::Present { revision: self.state.revision });
                self.view.anchor = None;
                self.requests
                    .push(Request::Open(expand_home(text.trim()), Loader::new(self.read_options.clone()).into()));
                Ok(())
            }
            Prompt::Save { then_quit } => self.save_as(text.trim(), then_quit),
        };
        if let Err(reason) = outcome {
            self.message = Some(Message::Failure(reason));
            self.mode = Mode::Typing { prompt, text, is_suggestion: false };
        }
    }

    /// Makes the pattern in pasted text the stamp.
    pub fn take_pasted(&mut self, text: &str) {
        let options = self.read_options.clone().without_grid().with_rule(self.state.pattern().rule().clone());
        match Document::read(text.as_bytes(), &options) {
            Ok(pasted) => {
                self.view.stamp = Some(pasted.pattern().clone());
                let own_rule =
                    Document::read(text.as_bytes(), &self.read_options).map(|own| own.pattern().rule().clone());
                let other = own_rule.ok().filter(|own| own != pasted.pattern().rule() && *own != life::Rule::default());
                let note = other.map(|own| format!("it is pasted without its own rule, {own}"));
                self.message = pasted.warnings().first().cloned().or(note).map(Message::Note);
            }
            Err(error) => self.message = Some(Message::Failure(format!("cannot paste: {error}"))),
        }
    }

    pub fn identify(&mut self) {
        self.is_playing = false;
        self.requests.push(Request::Identify);
    }

    fn go_to(&mut self, text: &str) -> life::Result<()> {
        match self.state.target(text)? {
            Target::Cell(cell) => self.view.go_to(cell),
            Target::Generation(generation) => {
                // The pattern may be far from where it was.
                self.deferred = Some(Deferred::Fit);
                self.apply(Action::GoTo(generation));
            }
        }
        Ok(())
    }

    fn set_rule(&mut self, text: &str) -> life::Result<()> {
        let string = self.state.find_rule(text, &self.read_options)?;
        self.apply_in_sight(Action::SetRule(string));
        Ok(())
    }

    /// Fills the selection, or else the grid, or else the screen.
    fn fill(&mut self, density: &str) -> Result<(), String> {
        let density = values::share(density)?;
        let area = self.view.area_to_fill(self.state.pattern());
        self.view.anchor = None;
        self.apply(Action::Fill { area: area.ok_or("the screen is too small")?, density, seed: fresh_seed() });
        Ok(())
    }

    fn save_as(&mut self, name: &str, then_quit: bool) -> Result<(), String> {
        if name.is_empty() || name == "-" {
            return Err("give a file's name".into());
        }
        let path = expand_home(name);
        if path.exists() && self.saved_as.as_ref() != Some(&path) {
            self.mode = Mode::ConfirmingOverwrite { path, then_quit };
        } else {
            self.save(path, then_quit);
        }
        Ok(())
    }

    pub fn save(&mut self, path: PathBuf, then_quit: bool) {
        self.saved_as = Some(path.clone());
        self.requests.push(Request::Save(path));
        self.quit = if then_quit { Quit::IfSaved } else { Quit::No };
    }
}

/// Expands a leading `~/` to the home folder, since no shell has seen the name.
fn expand_home(name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}
