//! The editor and its renderer, which run in a worker.

use super::edit::{Edit, Pending};
use super::pace::parse_speed;
use super::report::{About, Aftermath, Destination, Figures, Layout};
use super::view_state::{Screen, ViewState, corners_text, format_cell, parse_cell, parse_rect};
use crate::buffer::Saved;
use crate::failure::Outcome;
use crate::reader::{self, ReadRequest};
use crate::settings::{settings, theme};
use js_sys::{Uint8Array, Uint8ClampedArray};
use life::edit::{Action, Editor, Frame, Painter, State, Target, View};
use life::format::{Document, Format, ReadOptions};
use life::render::Theme;
use life::{Limits, Pattern, parse_count};
use serde_json::json;
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// One pattern being edited and run, with all that is needed to render it.
#[wasm_bindgen]
pub struct Session {
    editor: Editor,
    /// The worker's copy of the page's camera, cursor, selection and stroke. It also holds the stamp.
    view: View,
    pending: Pending,
    painter: Painter,
    theme: Theme,
    /// The options for reading imports, which include the user's rule files.
    options: ReadOptions,
    /// The memory limit, in bytes.
    memory: u64,
    /// The width of the smallest dot in device pixels, as the page last sent it.
    grain: u8,
}

/// A rendered frame.
#[wasm_bindgen(getter_with_clone)]
pub struct Picture {
    /// The RGBA bytes, in reading order.
    pub pixels: Uint8ClampedArray,
    /// The frame's size, position and colours, as the JSON of the page's `Layout`.
    pub layout: String,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(memory: f64) -> Outcome<Self> {
        Ok(Self {
            editor: Editor::new(Pattern::default().into(), &settings(memory as u64))?,
            view: Screen::default().blank_view(),
            pending: Pending::default(),
            painter: Painter::default(),
            theme: Theme::default(),
            options: reader::options(memory as u64),
            memory: memory as u64,
            grain: 1,
        })
    }

    /// Changes the memory limit. This replaces the editor, so the undo history is lost.
    #[wasm_bindgen(js_name = setMemory)]
    pub fn set_memory(&mut self, memory: f64) -> Outcome {
        let State { document, start, is_edited, .. } = self.editor.state().clone();
        self.editor = Editor::new(document.clone(), &settings(memory as u64))?;
        self.editor.apply(Action::Resume { document, start, is_edited }, &Limits::default())?;
        self.editor.clear_history();
        self.options = self.options.clone().with_memory(memory as u64);
        self.memory = memory as u64;
        Ok(())
    }

    /// Replaces the set of rule files. If any of them is invalid, the previous set stays.
    #[wasm_bindgen(js_name = setRuleFiles)]
    pub fn set_rule_files(&mut self, names: Vec<String>, contents: Vec<Uint8Array>) -> Outcome {
        let add = |options: ReadOptions, (name, content): (&String, Uint8Array)| {
            options.with_rule_file(name, content.to_vec())
        };
        self.options = names.iter().zip(contents).try_fold(reader::options(self.memory), add)?;
        Ok(())
    }

    /// Returns the names of the patterns in a zip archive. Any other file has none.
    #[wasm_bindgen(js_name = listMembers)]
    pub fn list_members(&self, bytes: &[u8]) -> Outcome<Vec<String>> {
        Ok(Document::list_members(bytes, &self.options)?)
    }

    /// Opens a pattern, and returns its warnings. `request` is a `ReadRequest` as JSON.
    pub fn open(&mut self, request: &str, bytes: &[u8]) -> Outcome<Vec<String>> {
        let document = serde_json::from_str::<ReadRequest>(request)?.read(bytes, &self.options)?;
        let warnings = document.warnings().into();
        self.apply(Action::Open(document), false)?;
        Ok(warnings)
    }

    /// Opens an empty plane under the current rule.
    #[wasm_bindgen(js_name = openBlank)]
    pub fn open_blank(&mut self) -> Outcome {
        let blank = Pattern::default().with_rule(self.editor.state().pattern().rule().clone());
        self.apply(Action::Open(blank.into()), false)
    }

    /// Returns the viewpoint that the pattern's script asks for, given the view that fits the pattern. Returns nothing if that
    /// is the same.
    #[wasm_bindgen(js_name = scriptedViewpoint)]
    pub fn scripted_viewpoint(&mut self, view_state: &str) -> Outcome<Option<String>> {
        self.set_view(view_state, false)?;
        let fitted = self.view.camera.viewpoint();
        self.view.obey(&self.editor.state().script);
        Ok(Some(self.view.camera.viewpoint()).filter(|scripted| *scripted != fitted))
    }

    #[wasm_bindgen(js_name = clearHistory)]
    pub fn clear_history(&mut self) {
        self.editor.clear_history();
    }

    /// Restores saved work from a snapshot of its start, and one of a later generation if there is one.
    pub fn resume(&mut self, start: &[u8], later: Option<Vec<u8>>, is_edited: bool) -> Outcome {
        let start = reader::read_snapshot(start)?;
        let document = later.map_or_else(|| Ok(start.clone()), |later| reader::read_snapshot(&later))?;
        self.apply(Action::Resume { document, start: start.pattern().clone(), is_edited }, false)
    }

    /// Reads a pattern as the stamp, and returns its warnings. A pasted pattern was most likely meant to run under its
    /// own rule, so it gets a further warning if that is not the current rule.
    #[wasm_bindgen(js_name = setStamp)]
    pub fn set_stamp(&mut self, request: &str, bytes: &[u8], is_pasted: bool) -> Outcome<Vec<String>> {
        let document = serde_json::from_str::<ReadRequest>(request)?.read(bytes, &self.options)?;
        if document.pattern().is_empty() {
            return Err("that pattern has no cells to stamp".into());
        }
        self.view.stamp = Some(document.pattern().clone());
        let (its, ours) = (document.pattern().rule(), self.editor.state().pattern().rule());
        let other_rule =
            (is_pasted && its != ours).then(|| format!("it is a pattern of {its}, and the rule here stays {ours}"));
        Ok(document
            .warnings()
            .iter()
            .cloned()
            .chain(other_rule)
            .chain(document.pattern().warning_of_losses_under(ours))
            .collect())
    }

    #[wasm_bindgen(js_name = turnStamp)]
    pub fn turn_stamp(&mut self, orientation: &str) -> Outcome {
        self.view.turn_stamp(orientation.parse()?);
        Ok(())
    }

    #[wasm_bindgen(js_name = stepStamp)]
    pub fn step_stamp(&mut self, generations: i32) -> Outcome {
        Ok(self.view.step_stamp(self.editor.state().pattern().rule(), generations.into())?)
    }

    /// Chooses and returns the state of a stroke that starts at the cursor with a pen of this state.
    #[wasm_bindgen(js_name = beginStroke)]
    pub fn begin_stroke(&mut self, pen: u8) -> u8 {
        self.pending.stroke_state = self.view.state_to_draw(self.editor.state().pattern(), pen);
        self.pending.stroke_state
    }

    /// Applies an `Edit`, and returns its `Aftermath`. Both are JSON. With `is_repeat`, the edit comes from a held key.
    pub fn edit(&mut self, edit: &str, is_repeat: bool) -> Outcome<String> {
        let (before, viewpoint) = (self.editor.state().clone(), self.view.camera.viewpoint());
        let action = serde_json::from_str::<Edit>(edit)?.into_action(
            &self.editor,
            &mut self.view,
            &self.pending,
            &self.options,
        )?;
        let warning = match &action {
            Some(Action::SetRule(string)) => before.pattern().warning_of_losses_under(&string.rule),
            _ => None,
        };
        let (is_reset, is_new_rule) =
            (matches!(action, Some(Action::Reset)), matches!(action, Some(Action::SetRule(_))));
        action.into_iter().try_for_each(|action| self.apply(action, is_repeat))?;
        let state = self.editor.state();
        match state.pattern().grid().and_then(|grid| grid.rect()) {
            Some(whole) if is_new_rule && state.pattern().grid() != before.pattern().grid() => self.view.fit(&whole),
            _ if is_reset || is_new_rule => self.view.recover(state)?,
            _ => {}
        }
        let aftermath = Aftermath {
            warning,
            is_change: state.revision != before.revision,
            selection: self.selection(),
            viewpoint: Some(self.view.camera.viewpoint()).filter(|now| *now != viewpoint),
        };
        Ok(json!(aftermath).to_string())
    }

    /// Returns JSON of the generation that play shows next at a `Speed`, and of whether it then pauses.
    #[wasm_bindgen(js_name = nextInPlay)]
    pub fn next_in_play(&self, speed: &str) -> Outcome<String> {
        let (generation, pauses) = self.editor.state().next_in_play(parse_speed(speed)?);
        Ok(json!([generation.to_string(), pauses]).to_string())
    }

    /// Runs towards a generation for about `milliseconds`. Returns JSON with the generation that was `reached`, and the
    /// `share` of the way that is done.
    pub fn approach(&mut self, generation: &str, milliseconds: u32) -> Outcome<String> {
        let progress = self.editor.approach(&parse_count(generation)?, Duration::from_millis(milliseconds.into()))?;
        Ok(json!({ "reached": progress.reached.to_string(), "share": progress.share }).to_string())
    }

    /// Makes a generation that `approach` has reached the current one.
    pub fn show(&mut self, generation: &str) -> Outcome {
        Ok(self.editor.apply(Action::GoTo(parse_count(generation)?), &Limits::default())?)
    }

    pub fn generation(&self) -> String {
        self.editor.state().summary.generation.to_string()
    }

    /// Returns the generation of the last edit, which is the earliest that can be gone to.
    pub fn start(&self) -> String {
        self.editor.state().start.generation().to_string()
    }

    /// Parses a generation or a cell that the user typed, and returns a `Destination` as JSON. Fails if it cannot be reached.
    pub fn destination(&self, text: &str) -> Outcome<String> {
        let destination = match self.editor.state().target(text)? {
            Target::Generation(generation) => Destination::Generation(generation.to_string()),
            Target::Cell(cell) => Destination::Cell(format_cell(&cell)),
        };
        Ok(json!(destination).to_string())
    }

    #[wasm_bindgen(js_name = stateAt)]
    pub fn state_at(&self, x: String, y: String) -> Outcome<u8> {
        let (x, y) = parse_cell(&[x, y])?;
        Ok(self.editor.state().pattern().state(x, y))
    }

    /// Returns the x and y of about the nearest cell to a pixel, if one is within `reach` pixels of it.
    #[wasm_bindgen(js_name = cellNear)]
    pub fn cell_near(&self, x: f64, y: f64, reach: f64) -> Outcome<Option<Vec<String>>> {
        let cell = self.view.camera.cell_near(self.editor.state().pattern(), [x, y], reach)?;
        Ok(cell.map(|cell| format_cell(&cell).into()))
    }

    /// Returns a count of the edits and openings.
    pub fn revision(&self) -> u32 {
        self.editor.state().revision as u32
    }

    /// Returns the RGBA bytes of a column of the rule's icons, each `side` pixels wide, if it has any.
    #[wasm_bindgen(js_name = stateIcons)]
    pub fn state_icons(&self, side: u32) -> Option<Vec<u8>> {
        let pixels = self.theme.state_icons(self.editor.state().pattern().rule(), side)?;
        Some(pixels.into_iter().flat_map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect())
    }

    pub fn about(&self) -> String {
        json!(About::of(self.editor.state(), self.theme)).to_string()
    }

    pub fn figures(&self) -> String {
        json!(Figures::of(self.editor.state())).to_string()
    }

    /// Returns a macrocell file of the `"start"` pattern, of the `"selection"`, or else of the current generation. The part
    /// `"searched"` is the selection or else all cells, and is what `Edit::Substitute` later replaces.
    pub fn snapshot(&mut self, part: &str) -> Outcome<Vec<u8>> {
        let state = self.editor.state();
        let document = match (part, self.view.selection()) {
            ("start", _) => state.document.clone().with_pattern(state.start.clone()),
            ("selection", Some(area)) => self.editor.excerpt(area)?.cells().clone().into(),
            ("searched", selection) => {
                let area = selection.or_else(|| state.extent()).ok_or("there are no live cells; draw some first")?;
                self.pending.searched.insert(self.editor.excerpt(area)?).cells_to_search()?.clone().into()
            }
            _ => state.document.clone(),
        };
        Ok(Saved::of(&document, Format::Macrocell)?.bytes)
    }

    /// Updates the view from a `ViewState`, given as JSON. With `keeps_viewpoint`, the camera stays where it is.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, view_state: &str, keeps_viewpoint: bool) -> Outcome {
        let view_state: ViewState = serde_json::from_str(view_state)?;
        self.grain = view_state.screen.grain;
        view_state.apply_to(&mut self.view, keeps_viewpoint)?;
        self.editor.note_view(&self.view);
        Ok(())
    }

    /// Returns the corners of the selection, as `select` takes them.
    pub fn selection(&self) -> Option<String> {
        self.view.selection().as_ref().map(corners_text)
    }

    /// Selects a rectangle as `Viewport.select` does.
    pub fn select(&mut self, corners: Option<String>) -> Outcome {
        self.view.selected = corners.as_deref().map(parse_rect).transpose()?;
        Ok(())
    }

    #[wasm_bindgen(js_name = setStyle)]
    pub fn set_style(&mut self, is_dark: bool, shows_ages: bool, has_lines: bool) {
        self.theme = theme(is_dark);
        self.painter = Painter::new(self.theme, shows_ages, has_lines);
    }

    /// Renders the current view. With `is_following`, the camera first moves to keep the pattern on the screen.
    pub fn paint(&mut self, shows_stamp: bool, is_following: bool) -> Outcome<Picture> {
        match self.editor.state().summary.bounding_box.as_ref().filter(|_| is_following) {
            Some(bounds) => self.view.follow(bounds),
            None => self.view.followed = None,
        }
        let mut view = self.view.clone();
        view.stamp = view.stamp.filter(|_| shows_stamp);
        let frame = self.painter.paint(&self.editor, &view)?;
        let Frame { pixels, size, area, surround, lines, major_lines, is_blank, .. } = frame;
        let nearest =
            is_blank.then(|| view.camera.cell_nearest_to_middle(self.editor.state().pattern())).transpose()?;
        let (nearest, viewpoint) = (nearest.flatten().as_ref().map(format_cell), view.camera.viewpoint());
        let layout = json!(Layout { size, area, surround, lines, major_lines, nearest, viewpoint, grain: self.grain });
        Ok(Picture { pixels: pixels.as_flattened().into(), layout: layout.to_string() })
    }

    fn apply(&mut self, action: Action, is_repeat: bool) -> Outcome {
        let apply = if is_repeat { Editor::repeat } else { Editor::apply };
        apply(&mut self.editor, action, &Limits::default())?;
        self.update_cell_shape();
        self.editor.adjust_view(&mut self.view);
        self.editor.note_view(&self.view);
        Ok(())
    }

    /// Tells the camera whether cells are hexagons. Call this after anything that may change the rule: the test walks a
    /// rule table's whole decision diagram, which is too slow to do for each frame.
    fn update_cell_shape(&mut self) {
        self.view.camera.set_hexagons(self.editor.state().pattern().rule().has_hexagonal_cells());
    }
}
