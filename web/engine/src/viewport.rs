//! The page's own view, which follows the pointer whatever the worker is doing.

use crate::failure::Outcome;
use crate::sight::{Screen, Sight, around, cell, corners, rect, spelt};
use life::edit::{Cell, View};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Viewport {
    view: View,
    screen: Screen,
}

#[wasm_bindgen]
impl Viewport {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self { view: Screen::default().blank_view(), screen: Screen::default() }
    }

    /// For the worker.
    pub fn sight(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&Sight::of(&self.view, self.screen))?)
    }

    pub fn resize(&mut self, width: u32, height: u32, grain: u8, side_margin: u32, top_margin: u32) {
        self.screen = Screen { size: [width, height], grain, margins: [side_margin, top_margin] };
        self.view.camera = self.screen.fitted(self.view.camera.clone());
    }

    #[wasm_bindgen(js_name = setHexagons)]
    pub fn set_hexagons(&mut self, has_hexagons: bool) {
        self.view.camera.set_hexagons(has_hexagons);
    }

    pub fn viewpoint(&self) -> String {
        self.view.camera.viewpoint()
    }

    #[wasm_bindgen(js_name = setViewpoint)]
    pub fn set_viewpoint(&mut self, viewpoint: &str) -> Outcome {
        Ok(self.view.camera.set_viewpoint(viewpoint)?)
    }

    pub fn magnification(&self) -> i32 {
        self.view.camera.magnification()
    }

    pub fn drag(&mut self, right: f64, down: f64) {
        self.view.camera.drag([right, down]);
    }

    #[wasm_bindgen(js_name = zoomAbout)]
    pub fn zoom_about(&mut self, x: f64, y: f64, steps: i32) {
        self.view.camera.zoom_about([x, y], steps);
    }

    /// `corners` is a report's extent.
    pub fn fit(&mut self, corners: &str) -> Outcome {
        self.view.fit(&rect(&serde_json::from_str(corners)?)?);
        Ok(())
    }

    /// Where a frame goes that was painted at a viewpoint: left, top, width and height.
    pub fn place(&self, viewpoint: &str, grain: u8, area: &[f64]) -> Outcome<Vec<f64>> {
        let mut earlier = Screen { grain, ..self.screen }.fitted(self.view.camera.clone());
        earlier.set_viewpoint(viewpoint)?;
        Ok(self.view.camera.place(&earlier, area.try_into().map_err(|_| "an area has four numbers")?).into())
    }

    /// The corners of the dot at a pixel. All outlines are x and y in turn, clockwise from the top left.
    #[wasm_bindgen(js_name = outlineAt)]
    pub fn outline_at(&self, x: f64, y: f64) -> Vec<f64> {
        self.outline_of(&self.view.camera.cell_under([x, y]))
    }

    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(&mut self, x: f64, y: f64) {
        self.view.cursor = self.view.camera.cell_under([x, y]);
    }

    #[wasm_bindgen(js_name = moveCursor)]
    pub fn move_cursor(&mut self, right: i32, down: i32) {
        self.view.move_cursor(right.into(), down.into());
    }

    pub fn cursor(&self) -> Vec<String> {
        spelt(&self.view.cursor).into()
    }

    #[wasm_bindgen(js_name = cursorOutline)]
    pub fn cursor_outline(&self) -> Vec<f64> {
        self.outline_of(&self.view.cursor)
    }

    #[wasm_bindgen(js_name = extendStroke)]
    pub fn extend_stroke(&mut self) {
        self.view.extend_stroke();
    }

    /// The outlines of its cells from the `first` on.
    #[wasm_bindgen(js_name = strokeOutlines)]
    pub fn stroke_outlines(&self, first: usize) -> Vec<f64> {
        self.view.stroke.iter().skip(first).flat_map(|cell| self.outline_of(cell)).collect()
    }

    #[wasm_bindgen(js_name = dropStroke)]
    pub fn drop_stroke(&mut self) {
        self.view.stroke.clear();
    }

    /// At the cursor, unless one is being made already.
    #[wasm_bindgen(js_name = startSelection)]
    pub fn start_selection(&mut self) {
        self.view.anchor.get_or_insert(self.view.cursor.clone());
    }

    /// From now on it stays where it is.
    #[wasm_bindgen(js_name = endSelection)]
    pub fn end_selection(&mut self) {
        self.view.selected = self.view.selection();
        self.view.anchor = None;
    }

    /// `corners` is as for `fit`, or nothing to select nothing.
    pub fn select(&mut self, corners: Option<String>) -> Outcome {
        self.view.anchor = None;
        self.view.selected = corners.map(|corners| rect(&serde_json::from_str(&corners)?)).transpose()?;
        Ok(())
    }

    /// Only its outline. Returns the corners that it had.
    #[wasm_bindgen(js_name = moveSelection)]
    pub fn move_selection(&mut self, orientation: &str, right: String, down: String) -> Outcome<Option<String>> {
        let before = self.view.selection().map(|area| json!(corners(&area)).to_string());
        self.view.move_selection(orientation.parse()?, cell(&[right, down])?);
        Ok(before)
    }

    /// Its width and its height, or nothing.
    #[wasm_bindgen(js_name = selectionSize)]
    pub fn selection_size(&self) -> Vec<String> {
        self.view.selection().iter().flat_map(|area| [area.width(), area.height()]).map(|it| it.to_string()).collect()
    }

    #[wasm_bindgen(js_name = selectionOutline)]
    pub fn selection_outline(&self) -> Vec<f64> {
        self.view.selection().iter().flat_map(|area| self.view.camera.outline(area)).flatten().collect()
    }

    #[wasm_bindgen(js_name = isCursorInSelection)]
    pub fn is_cursor_in_selection(&self) -> bool {
        self.view.selection().is_some_and(|area| area.union(&around(&self.view.cursor)) == area)
    }

    fn outline_of(&self, cell: &Cell) -> Vec<f64> {
        self.view.camera.outline(&around(cell)).as_flattened().into()
    }
}
