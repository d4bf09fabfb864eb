//! The colours of a picture, as a live screen needs them.

use super::theme::{Paint, Theme};
use crate::rule::Rule;
use crate::rule::states::{Rgb, blend};

type Rgba = [u8; 4];

pub(crate) struct ScreenColours {
    pub by_state: Vec<Rgba>,
    /// Beyond a bounded grid.
    pub outside: Rgba,
    pub line: Rgba,
    /// Of cells that are about to be placed.
    pub stamp: Rgba,
    shades: Vec<Rgba>,
    background: Rgb,
    theme: Theme,
}

fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, u8::MAX]
}

impl ScreenColours {
    pub fn new(theme: Theme, rule: &Rule) -> Self {
        /// Lines fill a screen, so they are fainter than in a picture.
        const LINE_INK: f64 = Paint::LINE_INK * 0.6;
        let by_state = theme.state_colours(rule);
        let (background, theme) = (by_state[0], theme.suited_to(rule));
        Self {
            by_state: by_state.into_iter().map(opaque).collect(),
            outside: opaque(blend(background, theme.ink(), Paint::LINE_INK)),
            line: opaque(blend(background, theme.ink(), LINE_INK)),
            stamp: opaque(theme.accents()[2]),
            shades: (0..=Paint::STEPS).map(|step| opaque(theme.colour(Paint::Shade(step)))).collect(),
            background,
            theme,
        }
    }

    /// For a density beside the greatest.
    pub fn shade(&self, share: f32) -> Rgba {
        self.shades[(share.sqrt() * f32::from(Paint::STEPS)) as usize]
    }

    /// For a byte whose bits say in which steps a cell lived, with the last step lowest.
    pub fn by_story(&self) -> impl Fn(&u8) -> Rgba + use<> {
        /// Enough to see where a cell has just died, and not to take it for a live one.
        const TRAIL_INK: f64 = 0.25;
        let steps = f64::from(u8::BITS);
        let colours: [Rgba; 256] = std::array::from_fn(|story| {
            let [lived, lain] = [(story as u8).trailing_ones(), (story as u8).trailing_zeros()].map(f64::from);
            opaque(match story & 1 {
                1 => self.theme.colour(Paint::Age(Paint::step(lived.log(steps)))),
                _ => blend(self.background, self.theme.accents()[0], TRAIL_INK * (1.0 - lain / steps)),
            })
        });
        move |&story| colours[usize::from(story)]
    }
}
