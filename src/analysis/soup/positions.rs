//! Which soups of a shard are still to run.

use rangemap::RangeSet;
use std::ops::Range;

/// A set of positions, stored as ranges. A soup's *position* is its index within its shard.
pub(super) type Positions = RangeSet<u64>;

/// Reads saved half-open ranges. Returns `None` unless they are non-empty, ascending and within `0..end`.
pub(super) fn of_spans(spans: &[[u64; 2]], end: u64) -> Option<Positions> {
    let is_valid =
        spans.iter().all(|&[first, after]| first < after && after <= end) && spans.as_flattened().is_sorted();
    is_valid.then(|| spans.iter().map(|&[first, after]| first..after).collect())
}

/// Removes up to `most` of the lowest positions, and returns them.
pub(super) fn take(positions: &mut Positions, most: u64) -> Option<Range<u64>> {
    let Range { start, end } = *positions.first()?;
    let batch = start..end.min(start.saturating_add(most));
    positions.remove(batch.clone());
    Some(batch)
}

#[test]
fn positions_are_taken_in_order_around_the_holes() {
    let mut left = of_spans(&[[0, 3], [5, 9]], 10).unwrap();
    assert_eq!(std::iter::from_fn(|| take(&mut left, 2)).collect::<Vec<_>>(), [0..2, 2..3, 5..7, 7..9]);
    for wrong in [[[0, 3], [2, 4]], [[0, 3], [5, 5]], [[0, 3], [5, 11]]] {
        assert_eq!(of_spans(&wrong, 10), None);
    }
}
