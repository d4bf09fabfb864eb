//! The small pictures that a rule gives its states.

use super::colours::Rgb;

/// The side of an icon that is made from a shape, which is that of Golly's largest.
const SHAPE_SIDE: u32 = 31;

/// Icons of one size, for the states from 1 up. The last also serves all higher states.
///
/// Black is transparent. If all pixels are grey, they are shades of the state's colour, from none to all of it.
#[derive(Clone, Debug)]
pub(crate) struct IconSet {
    pub side: u32,
    /// The pixels of each icon in reading order, one icon after another. There is at least one icon.
    pub pixels: Vec<Rgb>,
}

impl IconSet {
    /// Draws the icons of the states up to `last`. `covers` says whether a state's shape has a point, in a square from -1 to 1
    /// with y downwards.
    pub fn of_shapes(last: u8, covers: impl Fn(u8, [f64; 2]) -> bool) -> Self {
        let coordinate = |pixel: u32| f64::from(2 * pixel + 1) / f64::from(SHAPE_SIDE) - 1.0;
        let points = || (0..SHAPE_SIDE * SHAPE_SIDE).map(|at| [at % SHAPE_SIDE, at / SHAPE_SIDE].map(coordinate));
        let pixels = (1..=last).flat_map(|state| points().map(move |point| (state, point)));
        Self {
            side: SHAPE_SIDE,
            pixels: pixels.map(|(state, point)| [u8::MAX * u8::from(covers(state, point)); 3]).collect(),
        }
    }

    /// Returns the pixels of a state from 1 up.
    pub fn icon(&self, state: u8) -> &[Rgb] {
        let icons = self.pixels.chunks_exact((self.side * self.side) as usize);
        icons.take(state.into()).next_back().expect("there is an icon")
    }
}

/// Returns whether a point of an icon's square is in the circle that nearly fills it.
pub(crate) fn in_circle([x, y]: [f64; 2]) -> bool {
    x.hypot(y) < 0.9
}

/// Returns whether a point of an icon's square is in the diamond that fills it.
pub(crate) fn in_diamond([x, y]: [f64; 2]) -> bool {
    x.abs() + y.abs() < 1.0
}
