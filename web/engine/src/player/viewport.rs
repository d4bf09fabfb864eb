//! The view on the page's main thread, which responds to the pointer at once, however busy the worker is.

use super::view_state::{Screen, ViewState, cell_rect, corners_text, format_cell, parse_cell, parse_rect};
use crate::failure::Outcome;
use life::BigUint;
use life::edit::{Cell, View};
use wasm_bindgen::prelude::*;

/// The camera, cursor, selection and stroke. Positions on the screen are in device pixels.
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

    /// Returns the `ViewState` as JSON, to send to the worker.
    #[wasm_bindgen(js_name = viewState)]
    pub fn view_state(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&ViewState::of(&self.view, self.screen))?)
    }

    pub fn resize(&mut self, width: u32, height: u32, grain: u8, side_margin: u32, top_margin: u32) {
        self.screen = Screen { size: [width, height], grain, margins: [side_margin, top_margin] };
        self.view.camera = self.screen.configure(self.view.camera.clone());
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

    /// Returns the zoom level, which is negative when a dot covers more than one cell.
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

    /// Moves and zooms the camera to show a rectangle. `corners` is JSON, like the `extent` in the page's `Figures`.
    pub fn fit(&mut self, corners: &str) -> Outcome {
        self.view.fit(&parse_rect(corners)?);
        Ok(())
    }

    /// Moves the camera so that a cell lies at a pixel.
    pub fn pin(&mut self, column: String, row: String, x: f64, y: f64) -> Outcome {
        self.view.camera.pin(parse_cell(&[column, row])?, [x, y]);
        Ok(())
    }

    /// Moves the camera at a speed in cells a generation, from one generation to another.
    pub fn track(&mut self, right: f64, down: f64, from: &str, to: &str) -> Outcome {
        let generation = |text: &str| text.parse::<BigUint>().map_err(|_| "that is no generation");
        self.view.camera.track([right, down], [&generation(from)?, &generation(to)?]);
        Ok(())
    }

    /// Returns the x and y of the cell under a pixel.
    #[wasm_bindgen(js_name = cellAt)]
    pub fn cell_at(&self, x: f64, y: f64) -> Vec<String> {
        format_cell(&self.view.camera.cell_under([x, y])).into()
    }

    /// Returns where to draw a frame that was rendered at an earlier `viewpoint`: left, top, width and height.
    pub fn place(&self, viewpoint: &str, grain: u8, area: &[f64]) -> Outcome<Vec<f64>> {
        let mut earlier = Screen { grain, ..self.screen }.configure(self.view.camera.clone());
        earlier.set_viewpoint(viewpoint)?;
        Ok(self.view.camera.place(&earlier, area.try_into().map_err(|_| "an area has four numbers")?).into())
    }

    /// Returns the outline of a cell's dot. An outline is four corners, clockwise from the top left, flattened to x, y, x, y
    /// and so on.
    #[wasm_bindgen(js_name = cellOutline)]
    pub fn cell_outline(&self, cell: Vec<String>) -> Outcome<Vec<f64>> {
        Ok(self.outline_of(&parse_cell(&cell.try_into().map_err(|_| "a cell has two coordinates")?)?))
    }

    /// Moves the cursor to the cell under a pixel.
    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(&mut self, x: f64, y: f64) {
        self.view.cursor = self.view.camera.cell_under([x, y]);
    }

    #[wasm_bindgen(js_name = moveCursor)]
    pub fn move_cursor(&mut self, right: i32, down: i32) {
        self.view.move_cursor(right.into(), down.into());
    }

    pub fn cursor(&self) -> Vec<String> {
        format_cell(&self.view.cursor).into()
    }

    #[wasm_bindgen(js_name = cursorOutline)]
    pub fn cursor_outline(&self) -> Vec<f64> {
        self.outline_of(&self.view.cursor)
    }

    #[wasm_bindgen(js_name = extendStroke)]
    pub fn extend_stroke(&mut self) {
        self.view.extend_stroke();
    }

    #[wasm_bindgen(js_name = straightenStroke)]
    pub fn straighten_stroke(&mut self) {
        self.view.straighten_stroke();
    }

    /// Returns the outlines of the stroke's cells, from the index `first` on.
    #[wasm_bindgen(js_name = strokeOutlines)]
    pub fn stroke_outlines(&self, first: usize) -> Vec<f64> {
        self.view.stroke.iter().skip(first).flat_map(|cell| self.outline_of(cell)).collect()
    }

    #[wasm_bindgen(js_name = dropStroke)]
    pub fn drop_stroke(&mut self) {
        self.view.stroke.clear();
    }

    /// Anchors a new selection at the cursor, unless one is already being made.
    #[wasm_bindgen(js_name = startSelection)]
    pub fn start_selection(&mut self) {
        self.view.anchor.get_or_insert(self.view.cursor.clone());
    }

    /// Finishes the selection, so that it no longer follows the cursor.
    #[wasm_bindgen(js_name = endSelection)]
    pub fn end_selection(&mut self) {
        self.view.selected = self.view.selection();
        self.view.anchor = None;
    }

    /// Selects a rectangle, given as for `fit`, or clears the selection if there is none.
    pub fn select(&mut self, corners: Option<String>) -> Outcome {
        self.view.anchor = None;
        self.view.selected = corners.as_deref().map(parse_rect).transpose()?;
        Ok(())
    }

    /// Returns the corners of the selection, as `select` takes them.
    pub fn selection(&self) -> Option<String> {
        self.view.selection().as_ref().map(corners_text)
    }

    /// Makes a corner of the selection follow the cursor, if one is within `reach` of a pixel. Returns whether one is.
    #[wasm_bindgen(js_name = grabCorner)]
    pub fn grab_corner(&mut self, x: f64, y: f64, reach: f64) -> bool {
        self.view.grab_corner([x, y], reach)
    }

    /// Returns which corner `grabCorner` would take, clockwise from the top left.
    #[wasm_bindgen(js_name = cornerNear)]
    pub fn corner_near(&self, x: f64, y: f64, reach: f64) -> Option<usize> {
        self.view.corner_near([x, y], reach)
    }

    /// Returns the selection's width and height, or an empty list if nothing is selected.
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
        self.view.selection().is_some_and(|area| area.union(&cell_rect(&self.view.cursor)) == area)
    }

    fn outline_of(&self, cell: &Cell) -> Vec<f64> {
        self.view.camera.outline(&cell_rect(cell)).as_flattened().into()
    }
}
