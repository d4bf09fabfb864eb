//! What a search is asked to find. `plan` is the whole request, `catalysts` and `rules` build those of their kinds, and the other
//! files are values within it.

pub(super) mod catalyst_goal;
pub(super) mod catalysts;
pub(super) mod partial;
pub(super) mod plan;
pub(super) mod rule_goal;
pub(super) mod rules;
pub(super) mod speed;
pub(super) mod symmetry;
