//! The serialized form of a view, which the page sends to the worker.

use crate::failure::Outcome;
use life::edit::{Camera, Cell, View};
use life::{BigUint, Rect};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The geometry of the canvas, in device pixels.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Screen {
    pub size: [u32; 2],
    /// The width of the smallest dot that is drawn.
    pub grain: u8,
    /// The space that fitting leaves free: at each side, and at the top and the bottom.
    pub margins: [u32; 2],
}

impl Screen {
    /// Returns the camera with this screen's size, grain and margins.
    pub fn configure(self, mut camera: Camera) -> Camera {
        camera.resize(self.size[0], self.size[1]);
        camera.fine(self.grain, self.margins)
    }

    /// Returns the view to use before any pattern is open.
    pub fn blank_view(self) -> View {
        let mut view = View::new(self.configure(Camera::new(0, 0, 0)));
        view.zoom(6);
        view
    }
}

/// The page's camera, cursor and stroke. Coordinates are decimal text, since they can be huge.
#[derive(Serialize, Deserialize)]
pub struct ViewState {
    pub screen: Screen,
    /// The centre and the scale, as a link's `view` spells them.
    viewpoint: String,
    cursor: [String; 2],

    /// The cells of the stroke that is being drawn.
    stroke: Vec<[String; 2]>,
}

impl ViewState {
    pub fn of(view: &View, screen: Screen) -> Self {
        Self {
            screen,
            viewpoint: view.camera.viewpoint(),
            cursor: format_cell(&view.cursor),

            stroke: view.stroke.iter().map(format_cell).collect(),
        }
    }

    /// Copies this state into a view, leaving its selection and its stamp as they are.
    pub fn apply_to(self, view: &mut View, keeps_viewpoint: bool) -> Outcome {
        view.camera = self.screen.configure(view.camera.clone());
        if !keeps_viewpoint {
            view.camera.set_viewpoint(&self.viewpoint)?;
        }
        view.cursor = parse_cell(&self.cursor)?;

        view.stroke = self.stroke.iter().map(parse_cell).collect::<Outcome<_>>()?;
        Ok(())
    }
}

pub fn format_cell((x, y): &Cell) -> [String; 2] {
    [x.to_string(), y.to_string()]
}

pub fn parse_cell([x, y]: &[String; 2]) -> Outcome<Cell> {
    Ok(x.parse().ok().zip(y.parse().ok()).ok_or("that is no cell")?)
}

/// Returns a rectangle's top-left and bottom-right cells as JSON. `Rect`'s own text form cannot express the furthest
/// cells.
pub fn corners_text(rect: &Rect) -> String {
    json!([[rect.x_min(), rect.y_min()], [rect.x_max(), rect.y_max()]].map(|corner| corner.map(ToString::to_string)))
        .to_string()
}

/// Parses the output of `corners_text`.
pub fn parse_rect(corners: &str) -> Outcome<Rect> {
    let [first, last] = &serde_json::from_str::<[[String; 2]; 2]>(corners)?;
    Ok(cell_rect(&parse_cell(first)?).union(&cell_rect(&parse_cell(last)?)))
}

/// Returns the rectangle that holds just one cell.
pub fn cell_rect((x, y): &Cell) -> Rect {
    Rect::new(x.clone(), y.clone(), BigUint::from(1u8), BigUint::from(1u8)).expect("it holds a cell")
}
