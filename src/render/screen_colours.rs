//! The colours of the interactive editor's screen.

use super::theme::{Paint, Theme};
use crate::rule::Rule;
use crate::rule::states::{Rgb, blend};

type Rgba = [u8; 4];

/// The RGBA colours for one theme and one rule.
pub(crate) struct ScreenColours {
    pub by_state: Vec<Rgba>,
    /// The colour of the space beyond a bounded grid.
    pub outside: Rgba,
    pub line: Rgba,
    /// The colour of every tenth grid line.
    pub major_line: Rgba,
    /// The colour of cells that are about to be placed.
    pub stamp: Rgba,
    shades: Vec<Rgba>,
    background: Rgb,
    theme: Theme,
}

pub(crate) fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, u8::MAX]
}

impl ScreenColours {
    pub fn new(theme: Theme, rule: &Rule) -> Self {
        /// The fraction of ink in grid lines. Lines fill a screen, so they are fainter than in a picture.
        const LINE_INK: f64 = Paint::LINE_INK * 0.6;
        const MAJOR_LINE_INK: f64 = Paint::LINE_INK * 1.6;
        let by_state = theme.state_colours(rule);
        let (background, theme) = (by_state[0], theme.suited_to(rule));
        Self {
            by_state: by_state.into_iter().map(opaque).collect(),
            outside: opaque(blend(background, theme.ink(), Paint::LINE_INK)),
            line: opaque(blend(background, theme.ink(), LINE_INK)),
            major_line: opaque(blend(background, theme.ink(), MAJOR_LINE_INK)),
            stamp: opaque(theme.accents()[2]),
            shades: (0..=Paint::STEPS).map(|step| opaque(theme.colour(Paint::Shade(step)))).collect(),
            background,
            theme,
        }
    }

    /// Returns the colour of a dot whose density is `share` of the greatest density.
    pub fn shade(&self, share: f32) -> Rgba {
        self.shades[(share.sqrt() * f32::from(Paint::STEPS)) as usize]
    }

    /// Returns a function from a cell's history to its colour. The history is a byte with a bit for each step in which
    /// the cell was alive, the latest lowest.
    pub fn by_history(&self) -> impl Fn(&u8) -> Rgba + use<> {
        /// The strength of a trail: enough to see where a cell has just died, but not to mistake it for a live one.
        const TRAIL_INK: f64 = 0.25;
        let steps = f64::from(u8::BITS);
        let colours: [Rgba; 256] = std::array::from_fn(|history| {
            let [steps_alive, steps_dead] =
                [(history as u8).trailing_ones(), (history as u8).trailing_zeros()].map(f64::from);
            opaque(match history & 1 {
                1 => self.theme.colour(Paint::Age(Paint::step(steps_alive.log(steps)))),
                _ => blend(self.background, self.theme.accents()[0], TRAIL_INK * (1.0 - steps_dead / steps)),
            })
        });
        move |&history| colours[usize::from(history)]
    }
}
