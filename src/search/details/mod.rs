//! What a result has beside its cells: the `reaction` of catalysts, or the `fit` of a range of rules.

pub(super) mod fit;
pub(super) mod reaction;
