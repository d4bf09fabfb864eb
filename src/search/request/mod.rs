//! What a search is asked to find. `plan` is the whole request, and the other files are values within it.

pub(super) mod partial;
pub(super) mod plan;
pub(super) mod speed;
pub(super) mod symmetry;
