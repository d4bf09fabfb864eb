//! The colours that a rule gives its states.

pub(crate) type Rgb = [u8; 3];
/// The colour of each state for which the rule gives one.
pub(crate) type Colours = std::collections::BTreeMap<u8, Rgb>;

/// Interpolates linearly between two colours. A `share` of 0 gives `from`, and 1 gives `to`.
pub(crate) fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|channel| (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round() as u8)
}
