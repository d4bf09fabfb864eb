//! Walking any tree of choices: on many threads, in shards, and with pauses for checkpoints.
//!
//! The work that is left is a list of *tasks*, each a subtree with the place at which its walk goes on. `walk` runs one
//! task for a while, and `frontier` hands them out in *rounds*. Rounds count nodes and not time, so what a search finds
//! does not depend on the threads.

pub(super) mod frontier;
pub(super) mod walk;
