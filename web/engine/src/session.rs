//! The editor and its renderer, which run in a worker.

use crate::buffer::Buffer;
use crate::failure::Outcome;
use crate::reader::{self, ReadRequest};
use crate::report::{About, Figures, Layout};
use crate::settings::{settings, theme};
use crate::view_state::{Screen, ViewState, parse_cell};
use js_sys::{Uint8Array, Uint8ClampedArray};
use life::edit::{Action, Editor, Frame, Painter, View};
use life::format::{Document, Format, ReadOptions};
use life::render::Theme;
use life::{Limits, Pattern, fresh_seed, parse_count};
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// An edit as the page sends it. An edit that needs a position or an area takes it from the session's view.
#[derive(Deserialize, Tsify)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Edit {
    Reset,
    Undo,
    Redo,
    Stroke {
        state: u8,
    },
    Stamp,
    Fill {
        density: f64,
    },
    Erase,
    Move {
        orientation: String,
        by: [String; 2],
    },
    /// Changes the rule. With `is_from_file`, the name is looked up afresh even if it names the current rule, since a
    /// rule file that was just imported may redefine it.
    SetRule {
        rule: String,
        #[serde(default)]
        is_from_file: bool,
    },
}

/// One pattern being edited and run, with all that is needed to render it.
#[wasm_bindgen]
pub struct Session {
    editor: Editor,
    /// The worker's copy of the page's camera, cursor, selection and stroke. It also holds the stamp.
    view: View,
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
        let state = self.editor.state();
        self.editor = Editor::new(state.document.clone(), &settings(memory as u64))?.with_start(state.start.clone());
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
        self.apply(Action::Open(document))?;
        Ok(warnings)
    }

    /// Clears the undo history, and makes the current generation the start.
    #[wasm_bindgen(js_name = clearHistory)]
    pub fn clear_history(&mut self) -> Outcome {
        self.editor = Editor::new(self.editor.state().document.clone(), &settings(self.memory))?;
        Ok(())
    }

    /// Restores saved work from a snapshot of its start, and one of a later generation if there is one.
    pub fn resume(&mut self, start: &[u8], later: Option<Vec<u8>>) -> Outcome {
        let start = reader::read_snapshot(start)?;
        let shown = later.map_or_else(|| Ok(start.clone()), |later| reader::read_snapshot(&later))?;
        self.editor = Editor::new(shown, &settings(self.memory))?.with_start(start.pattern().clone());
        self.update_cell_shape();
        Ok(())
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
        Ok(document.warnings().iter().cloned().chain(other_rule).collect())
    }

    #[wasm_bindgen(js_name = turnStamp)]
    pub fn turn_stamp(&mut self, orientation: &str) -> Outcome {
        self.view.turn_stamp(orientation.parse()?);
        Ok(())
    }

    /// Applies an `Edit`, given as JSON. Returns a warning if a new rule has emptied cells.
    pub fn edit(&mut self, edit: &str) -> Outcome<Option<String>> {
        let state = self.editor.state();
        let action = match serde_json::from_str(edit)? {
            Edit::Reset => Action::Reset,
            Edit::Undo => Action::Undo,
            Edit::Redo => Action::Redo,
            Edit::Stroke { state } => self.view.end_stroke(state),
            Edit::Stamp => Action::Stamp(self.view.placed_stamp().ok_or("choose a pattern to stamp first")?),
            Edit::Fill { density } => {
                let area = self.view.area_to_fill(state.pattern()).ok_or("the window is too small")?;
                Action::Fill { area, density, seed: fresh_seed() }
            }
            Edit::Erase => Action::Erase(self.view.selection().ok_or("select some cells first")?),
            Edit::Move { orientation, by } => {
                self.view.move_selection(orientation.parse()?, parse_cell(&by)?).ok_or("select some cells first")?
            }
            Edit::SetRule { rule, is_from_file: true } => Action::SetRule(self.options.find_rule(&rule)?),
            Edit::SetRule { rule, .. } => Action::SetRule(state.find_rule(rule.trim(), &self.options)?),
        };
        let warning = if let Action::SetRule(string) = &action {
            state.pattern().warning_of_losses_under(&string.rule)
        } else {
            None
        };
        self.apply(action).map(|()| warning)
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

    /// Parses a generation that the user typed, and returns it in decimal digits. Fails if it cannot be reached.
    #[wasm_bindgen(js_name = checkTarget)]
    pub fn check_target(&self, text: &str) -> Outcome<String> {
        let generation = parse_count(text.trim())?;
        self.editor.state().check_reachable(&generation)?;
        Ok(generation.to_string())
    }

    pub fn about(&self) -> String {
        json!(About::of(self.editor.state(), self.theme)).to_string()
    }

    pub fn figures(&self) -> String {
        json!(Figures::of(self.editor.state())).to_string()
    }

    /// Returns a macrocell file of the `"start"` pattern, of the `"selection"`, or else of the current generation.
    pub fn snapshot(&self, part: &str) -> Outcome<Vec<u8>> {
        let state = self.editor.state();
        let document = match (part, self.view.selection()) {
            ("start", _) => state.document.clone().with_pattern(state.start.clone()),
            ("selection", Some(area)) => state.pattern().cropped(&area)?.into(),
            _ => state.document.clone(),
        };
        let buffer = Buffer::default();
        document.write(buffer.clone(), Format::Macrocell)?;
        Ok(buffer.take())
    }

    /// Updates the view from a `ViewState`, given as JSON.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, view_state: &str) -> Outcome {
        let view_state: ViewState = serde_json::from_str(view_state)?;
        self.grain = view_state.screen.grain;
        view_state.apply_to(&mut self.view)
    }

    #[wasm_bindgen(js_name = setStyle)]
    pub fn set_style(&mut self, is_dark: bool, shows_ages: bool, has_lines: bool) {
        self.theme = theme(is_dark);
        self.painter = Painter::new(self.theme, shows_ages, has_lines);
    }

    /// Renders the current view. With `is_following`, the camera first moves to keep the pattern on the screen.
    pub fn paint(&mut self, shows_stamp: bool, is_following: bool) -> Outcome<Picture> {
        if let Some(bounds) = self.editor.state().summary.bounding_box.as_ref().filter(|_| is_following) {
            self.view.camera.follow(bounds);
        }
        let mut view = self.view.clone();
        view.stamp = view.stamp.filter(|_| shows_stamp);
        let frame = self.painter.paint(&self.editor, &view)?;
        let Frame { pixels, size, area, surround, lines, .. } = frame;
        let layout =
            json!(Layout { size, area, surround, lines, viewpoint: view.camera.viewpoint(), grain: self.grain });
        Ok(Picture { pixels: pixels.as_flattened().into(), layout: layout.to_string() })
    }

    fn apply(&mut self, action: Action) -> Outcome {
        self.editor.apply(action, &Limits::default())?;
        self.update_cell_shape();
        Ok(())
    }

    /// Tells the camera whether cells are hexagons. Call this after anything that may change the rule: the test walks a
    /// rule table's whole decision diagram, which is too slow to do for each frame.
    fn update_cell_shape(&mut self) {
        self.view.camera.set_hexagons(self.editor.state().pattern().rule().has_hexagonal_cells());
    }
}
