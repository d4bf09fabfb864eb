//! Runs a pattern until it has provably settled, and counts the objects that it leaves.
//!
//! | File | Holds |
//! |---|---|
//! | `future` | The search that `census` and `identify` share: for a cycle, for settling and for growth, in turn |
//! | `settle` | Running a pattern until it is proved to have settled |
//! | `ash`, `meetings` | The proof: every cluster is periodic, and no two can ever meet |
//! | `lifespan` | The generation at which it settled |
//! | `small`, `short_cycle` | A shortcut through all of those for small patterns; their periods by it |
//! | `kind`, `ships`, `report` | The result |

pub(crate) mod ash;
pub(crate) mod future;
pub(crate) mod kind;
pub(crate) mod lifespan;
pub(crate) mod meetings;
pub(crate) mod report;
pub(crate) mod settle;
pub(crate) mod ships;
pub(crate) mod short_cycle;
pub(crate) mod small;
