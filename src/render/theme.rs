//! The light and dark colour themes, and the palette that pictures use.

use crate::rule::states::{Rgb, blend};

/// The colours of a picture or a plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Light cells on near black.
    Dark,
}

impl std::str::FromStr for Theme {
    type Err = crate::error::Error;

    fn from_str(name: &str) -> crate::error::Result<Self> {
        match &*name.to_ascii_lowercase() {
            "light" => Ok(Self::Light),
            "dark" => Ok(Self::Dark),
            _ => Err(crate::error::Error::Invalid("a theme is light or dark".into())),
        }
    }
}

/// The role of a cell or a pixel, which a [`Theme`] maps to a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Paint {
    #[default]
    Background,
    /// The space beyond a bounded grid.
    Outside,
    /// A grid line.
    Line,
    /// A density, from 0 for the sparsest to `STEPS` for solid.
    Shade(u8),
    /// A cell's age, from 0 for newborn to `STEPS` for the oldest.
    Age(u8),
}

impl Paint {
    /// The highest step of a shade or an age.
    pub const STEPS: u8 = 31;
    /// The fraction of ink (the foreground colour) mixed into the background outside a grid.
    pub const OUTSIDE_INK: f64 = 0.08;
    /// The fraction of ink mixed into the background for grid lines.
    pub const LINE_INK: f64 = 0.14;
    pub const ALIVE: Self = Self::Shade(Self::STEPS);

    /// Returns the paint's index in a [`palette`](Theme::palette).
    pub fn index(self) -> u8 {
        const FIRST_SHADE: u8 = 3;
        match self {
            Self::Background => 0,
            Self::Outside => 1,
            Self::Line => 2,
            Self::Shade(step) => FIRST_SHADE + step,
            Self::Age(step) => FIRST_SHADE + Self::STEPS + 1 + step,
        }
    }

    /// Converts a fraction from 0 to 1 to a step from 0 to `STEPS`.
    pub fn step(share: f64) -> u8 {
        (share * f64::from(Self::STEPS)).round() as u8
    }
}

impl Theme {
    /// Three colours that tell series apart, also for the colour-blind.
    pub(super) fn accents(self) -> [Rgb; 3] {
        match self {
            Self::Light => [[0x00, 0x72, 0xb2], [0xd5, 0x5e, 0x00], [0x00, 0x9e, 0x73]],
            Self::Dark => [[0x56, 0xb4, 0xe9], [0xf5, 0xa6, 0x23], [0x3d, 0xd6, 0xa3]],
        }
    }

    pub(super) fn background(self) -> Rgb {
        if self == Self::Light { [0xff; 3] } else { [0x10, 0x13, 0x18] }
    }

    /// Returns the foreground colour, used for live cells and text.
    pub(super) fn ink(self) -> Rgb {
        if self == Self::Light { [0x14, 0x18, 0x20] } else { [0xf2, 0xf4, 0xf8] }
    }

    /// Returns the colours of all paints, in the order of [`Paint::index`].
    pub(super) fn palette(self) -> Vec<Rgb> {
        let steps = [Paint::Shade, Paint::Age].into_iter().flat_map(|paint| (0..=Paint::STEPS).map(paint));
        [Paint::Background, Paint::Outside, Paint::Line]
            .into_iter()
            .chain(steps)
            .map(|paint| self.colour(paint))
            .collect()
    }

    pub(super) fn colour(self, paint: Paint) -> Rgb {
        let (background, ink) = (self.background(), self.ink());
        let ([blue, orange, _], share) = (self.accents(), |step: u8| f64::from(step) / f64::from(Paint::STEPS));
        match paint {
            Paint::Background => background,
            Paint::Outside => blend(background, ink, Paint::OUTSIDE_INK),
            Paint::Line => blend(background, ink, Paint::LINE_INK),
            // The sparsest pixel is a full colour, so that a lone glider shows.
            Paint::Shade(step) => blend(blend(blue, background, 0.15), ink, share(step)),
            Paint::Age(step) if share(step) < 0.5 => blend(orange, blue, 2.0 * share(step)),
            Paint::Age(step) => blend(blue, ink, 2.0 * share(step) - 1.0),
        }
    }
}
