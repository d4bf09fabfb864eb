//! The colours that a rule gives its states.

pub(crate) type Rgb = [u8; 3];
/// Those of the states that have one.
pub(crate) type Colours = std::collections::BTreeMap<u8, Rgb>;

/// The colour that is a `share` of the way from one to another.
pub(crate) fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|channel| (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round() as u8)
}
