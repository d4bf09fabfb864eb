//! A terminal as a screen of pixels. A pixel is a braille dot, so a character is two by four of them.

use life::edit::Camera;
use ratatui::layout::Size;

const PIXELS_ACROSS: u32 = 2;
const PIXELS_DOWN: u32 = 4;

/// How the camera's dots are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// A cell is two full blocks, side by side.
    Large,
    /// A character is two cells, one above the other.
    HalfBlocks,
    /// A character is two by four dots. In `Braille(n)`, each dot covers 2^n by 2^n cells.
    Braille(u32),
}

impl Scale {
    pub fn of(camera: &Camera) -> Self {
        match camera.magnification() {
            2.. => Self::Large,
            1 => Self::HalfBlocks,
            magnification => Self::Braille(magnification.unsigned_abs()),
        }
    }

    /// Returns how many columns and rows of dots one character covers.
    pub fn dots_per_character(self) -> (u32, u32) {
        match self {
            Self::Large => (1, 1),
            Self::HalfBlocks => (1, 2),
            Self::Braille(_) => (PIXELS_ACROSS, PIXELS_DOWN),
        }
    }

    /// Returns the top-left dot of a character.
    pub fn first_dot(self, column: u16, row: u16) -> (u32, u32) {
        let (across, down) = self.dots_per_character();
        let column = if self == Self::Large { column / 2 } else { column };
        (u32::from(column) * across, u32::from(row) * down)
    }

    pub fn shows_single_cells(self) -> bool {
        !matches!(self, Self::Braille(1..))
    }
}

/// Returns a camera for a field of this size in characters, whose closest zoom is [`Scale::Large`].
pub fn camera_for(field: Size) -> Camera {
    let mut camera = Camera::new(0, 0, 2);
    resize(&mut camera, field);
    camera
}

pub fn resize(camera: &mut Camera, field: Size) {
    camera.resize(u32::from(field.width) * PIXELS_ACROSS, u32::from(field.height) * PIXELS_DOWN);
}
