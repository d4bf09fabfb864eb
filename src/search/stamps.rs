//! Lays the patterns that a search has found out as a stamp collection.

use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::Orientation;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::toolkit::combine::merged_in_pairs;
use num_bigint::BigInt;

/// The cells between two reactions, which is room for most.
pub(super) const GAP_FOR_REACTIONS: u32 = 60;

/// Lays patterns out in rows from the top, with about `gap` cells between them. Returns `None` if there are none.
pub(super) fn side_by_side(patterns: &[&Pattern], gap: u32, settings: &Settings) -> Result<Option<Pattern>> {
    /// The spacing is rounded down to a multiple of this, because round coordinates are easy to find.
    const PITCH_UNIT: u32 = 10;
    let allowance = settings.allowance(&Limits::default());
    let boxes = patterns.iter().filter_map(|pattern| pattern.bounding_box());
    let widest = boxes.map(|bounds| bounds.width().max(bounds.height())).max().unwrap_or_default();
    let pitch = BigInt::from((widest + gap) / PITCH_UNIT * PITCH_UNIT);
    let columns = patterns.len().saturating_sub(1).isqrt() + 1;
    let mut parts = Vec::new();
    for (number, pattern) in patterns.iter().enumerate() {
        // On a triangular grid the corner has to keep its parity.
        let [x, y] = pattern.moved_to_origin()?.0.corner();
        let corner = [x + &pitch * (number % columns), y + &pitch * (number / columns)];
        parts.push(pattern.placed(Orientation::SAME, &corner, &allowance)?);
    }
    merged_in_pairs(&parts, Overlay::Union, &allowance)
}
