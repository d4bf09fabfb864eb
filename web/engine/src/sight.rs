//! A view on its way from the page to the worker.

use crate::failure::Outcome;
use life::edit::{Camera, Cell, View};
use life::{BigUint, Rect};
use serde::{Deserialize, Serialize};

/// In the pixels of the device.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Screen {
    pub size: [u32; 2],
    pub grain: u8,
    pub margins: [u32; 2],
}

impl Screen {
    pub fn fitted(self, mut camera: Camera) -> Camera {
        camera.resize(self.size[0], self.size[1]);
        camera.fine(self.grain, self.margins)
    }

    pub fn blank_view(self) -> View {
        let mut view = View::new(self.fitted(Camera::new(0, 0, 0)));
        view.zoom(6);
        view
    }
}

#[derive(Serialize, Deserialize)]
pub struct Sight {
    pub screen: Screen,
    viewpoint: String,
    cursor: [String; 2],
    selection: Option<[[String; 2]; 2]>,
    stroke: Vec<[String; 2]>,
}

impl Sight {
    pub fn of(view: &View, screen: Screen) -> Self {
        Self {
            screen,
            viewpoint: view.camera.viewpoint(),
            cursor: spelt(&view.cursor),
            selection: view.selection().as_ref().map(corners),
            stroke: view.stroke.iter().map(spelt).collect(),
        }
    }

    /// The view keeps its stamp.
    pub fn apply_to(self, view: &mut View) -> Outcome {
        view.camera = self.screen.fitted(view.camera.clone());
        view.camera.set_viewpoint(&self.viewpoint)?;
        view.cursor = cell(&self.cursor)?;
        view.selected = self.selection.as_ref().map(rect).transpose()?;
        view.stroke = self.stroke.iter().map(cell).collect::<Outcome<_>>()?;
        Ok(())
    }
}

pub fn spelt((x, y): &Cell) -> [String; 2] {
    [x.to_string(), y.to_string()]
}

pub fn cell([x, y]: &[String; 2]) -> Outcome<Cell> {
    Ok(x.parse().ok().zip(y.parse().ok()).ok_or("that is no cell")?)
}

/// A rectangle's own text has no room for the furthest cells.
pub fn corners(rect: &Rect) -> [[String; 2]; 2] {
    [[rect.x_min(), rect.y_min()], [rect.x_max(), rect.y_max()]].map(|corner| corner.map(ToString::to_string))
}

pub fn rect([first, last]: &[[String; 2]; 2]) -> Outcome<Rect> {
    Ok(around(&cell(first)?).union(&around(&cell(last)?)))
}

pub fn around((x, y): &Cell) -> Rect {
    Rect::new(x.clone(), y.clone(), BigUint::from(1u8), BigUint::from(1u8)).expect("it holds a cell")
}
