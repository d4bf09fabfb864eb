//! Sets of totals, such as those at which a cell is born or survives.

/// A set of totals, as intervals with both ends included. They are sorted, with a gap between any two.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Counts(Vec<[i64; 2]>);

/// Collects intervals, which may overlap and come in any order. An interval whose ends are reversed is empty.
impl FromIterator<[i64; 2]> for Counts {
    fn from_iter<I: IntoIterator<Item = [i64; 2]>>(intervals: I) -> Self {
        let mut intervals: Vec<[i64; 2]> = intervals.into_iter().filter(|[first, last]| first <= last).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|later, earlier| {
            let touches = later[0] <= earlier[1] + 1;
            if touches {
                earlier[1] = earlier[1].max(later[1]);
            }
            touches
        });
        Self(intervals)
    }
}

impl Counts {
    pub fn intervals(&self) -> &[[i64; 2]] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, total: i64) -> bool {
        self.has_any_within([total, total])
    }

    #[inline]
    pub fn has_any_within(&self, [least, most]: [i64; 2]) -> bool {
        self.0.get(self.0.partition_point(|interval| interval[1] < least)).is_some_and(|interval| interval[0] <= most)
    }

    /// Returns the set with `amount` added to each total.
    pub fn plus(&self, amount: i64) -> Self {
        self.0.iter().map(|interval| interval.map(|end| end + amount)).collect()
    }

    /// Returns the set of `whole - total` for each total.
    pub fn taken_from(&self, whole: i64) -> Self {
        self.0.iter().map(|&[first, last]| [whole - last, whole - first]).collect()
    }

    /// Returns the totals that are from `least` to `most`.
    pub fn within(&self, [least, most]: [i64; 2]) -> Self {
        self.0.iter().map(|&[first, last]| [first.max(least), last.min(most)]).collect()
    }

    /// Returns the complement: the totals from `least` to `most` that are not in this set.
    pub fn all_others_within(&self, [least, most]: [i64; 2]) -> Self {
        let gap_starts = std::iter::once(least).chain(self.0.iter().map(|interval| interval[1] + 1));
        let gap_ends = self.0.iter().map(|interval| interval[0] - 1).chain([most]);
        gap_starts.zip(gap_ends).map(Into::into).collect::<Self>().within([least, most])
    }
}
