//! What the writers of all formats share.

pub(super) mod listing;
