//! The colours of the states of a rule that has more than two.

use super::theme::{Paint, Theme};
use crate::rule::Rule;
use crate::rule::states::{Rgb, blend};

/// A picture's palette for the states of a rule.
pub(super) struct StatePalette {
    /// The palette. As in any palette, it starts with the background, the outside of a grid and the grid lines.
    pub colours: Vec<Rgb>,
    /// The palette index of each state.
    pub paints: Vec<u8>,
    /// The palette index of text.
    pub ink: u8,
}

impl StatePalette {
    pub fn new(theme: Theme, rule: &Rule) -> Self {
        let of_states = theme.state_colours(rule);
        let (background, ink) = (of_states[0], theme.suited_to(rule).ink());
        let colours =
            vec![background, blend(background, ink, Paint::OUTSIDE_INK), blend(background, ink, Paint::LINE_INK)];
        let mut palette = Self { colours, paints: Vec::new(), ink: 0 };
        palette.paints = of_states.into_iter().map(|colour| palette.paint_for(colour)).collect();
        palette.ink = palette.paint_for(ink);
        palette
    }

    /// Returns a colour's palette index, and adds it if it is new. A GIF has only 256 colours, so once the palette is
    /// full, a new colour gets the nearest in it.
    pub fn paint_for(&mut self, colour: Rgb) -> u8 {
        if !self.colours.contains(&colour) && self.colours.len() < 256 {
            self.colours.push(colour);
        }
        let distance =
            |other: &Rgb| (0..3).map(|channel| u32::from(colour[channel].abs_diff(other[channel]))).sum::<u32>();
        self.colours.iter().enumerate().min_by_key(|(_, other)| distance(other)).map_or(0, |(paint, _)| paint as u8)
    }
}

impl Theme {
    /// Returns the theme to use with a rule's own colours. If the rule colours state 0, that decides. Otherwise this
    /// theme is kept, unless some colours would be hard to see on its background and easier on the other theme's.
    pub(super) fn suited_to(self, rule: &Rule) -> Self {
        /// The difference in brightness, from 0 to 255, that is easy to see. Yellow on white has 30.
        const ENOUGH_CONTRAST: u32 = 50;
        let Some(own) = rule.state_rule().map(|rule| &rule.colours) else {
            return self;
        };
        if let Some(&ground) = own.get(&0) {
            return if brightness(ground) < 128 { Self::Dark } else { Self::Light };
        }
        let contrast = |theme: Self| {
            let each = own.values().map(|&colour| brightness(colour).abs_diff(brightness(theme.background())));
            each.fold(ENOUGH_CONTRAST, u32::min)
        };
        let other = if self == Self::Dark { Self::Light } else { Self::Dark };
        if contrast(other) > contrast(self) { other } else { self }
    }

    /// Returns the red, green and blue of each state of a rule, from 0 on. A rule's own colours take precedence, and
    /// may switch the background to that of the other theme.
    pub fn state_colours(self, rule: &Rule) -> Vec<[u8; 3]> {
        let (own, theme) = (rule.state_rule().map(|rule| &rule.colours), self.suited_to(rule));
        let last = (rule.states() - 1) as u8;
        let usual = |state: u8| match state {
            0 => theme.background(),
            1 => theme.ink(),
            _ if rule.is_generations() => theme.dying(f64::from(state - 2) / f64::from(last - 1)),
            _ => blend(hue(state), theme.ink(), 0.15),
        };
        (0..=last)
            .map(|state| own.and_then(|colours| colours.get(&state)).copied().unwrap_or_else(|| usual(state)))
            .collect()
    }

    /// Returns the colour of a dying Generations cell: from orange through blue, then fading, as `age` goes from 0
    /// towards 1.
    fn dying(self, age: f64) -> Rgb {
        let [blue, orange, _] = self.accents();
        if age < 0.5 { blend(orange, blue, 2.0 * age) } else { blend(blue, self.background(), 1.5 * (age - 0.5)) }
    }
}

/// Returns the perceived brightness (luma) of a colour, from 0 to 255.
fn brightness([red, green, blue]: Rgb) -> u32 {
    (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10
}

/// Returns a colour for a state from 2 up. Each is the golden angle further round the colour wheel, so that nearby
/// states never look alike.
fn hue(state: u8) -> Rgb {
    const GOLDEN_TURN: f64 = 0.381_966;
    let turn = f64::from(state - 2) * GOLDEN_TURN;
    [0.0, 1.0, 2.0].map(|third: f64| (128.0 + 120.0 * (std::f64::consts::TAU * (turn - third / 3.0)).cos()) as u8)
}
