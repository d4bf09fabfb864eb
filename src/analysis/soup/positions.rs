//! Which soups of a shard are still to run.

use std::collections::BTreeMap;
use std::ops::Range;

/// Positions in a shard, as the end of each span by its start. No span is empty, and no two overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Positions(BTreeMap<u64, u64>);

impl Positions {
    pub fn below(end: u64) -> Self {
        Self((end > 0).then_some((0, end)).into_iter().collect())
    }

    /// `None` unless they rise, and stay below `end`.
    pub fn of_spans(spans: &[[u64; 2]], end: u64) -> Option<Self> {
        let is_valid = spans.iter().all(|&[first, after]| first < after && after <= end);
        (is_valid && spans.as_flattened().is_sorted()).then(|| Self(spans.iter().map(|&span| span.into()).collect()))
    }

    pub fn spans(&self) -> Vec<[u64; 2]> {
        self.0.iter().map(|(&start, &end)| [start, end]).collect()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|(start, end)| end - start).sum()
    }

    /// Takes up to `most` of the lowest.
    pub fn take(&mut self, most: u64) -> Option<Range<u64>> {
        let (&start, &end) = self.0.first_key_value()?;
        let lot = start..end.min(start.saturating_add(most));
        self.remove(lot.clone());
        Some(lot)
    }

    pub fn insert(&mut self, position: u64) {
        if self.0.range(..=position).next_back().is_none_or(|(_, &end)| end <= position) {
            self.0.insert(position, position + 1);
        }
    }

    /// They have to lie within one span.
    pub fn remove(&mut self, positions: Range<u64>) {
        let (&start, &end) = self.0.range(..=positions.start).next_back().expect("they were taken from a span");
        self.0.remove(&start);
        let remains = [(start, positions.start), (positions.end, end)];
        self.0.extend(remains.into_iter().filter(|(start, end)| start < end));
    }
}

#[test]
fn positions_are_taken_in_order_around_the_holes() {
    let mut left = Positions::below(10);
    left.remove(3..5);
    left.remove(9..10);
    assert_eq!((left.spans(), left.count()), (vec![[0, 3], [5, 9]], 7));
    assert_eq!(std::iter::from_fn(|| left.take(2)).collect::<Vec<_>>(), [0..2, 2..3, 5..7, 7..9]);
    for wrong in [[[0, 3], [2, 4]], [[0, 3], [5, 5]], [[0, 3], [5, 11]]] {
        assert_eq!(Positions::of_spans(&wrong, 10), None);
    }
}
