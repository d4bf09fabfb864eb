//! What a pattern is, what it becomes, what random soups make, and whether the backends agree.
//!
//! ```
//! use life::analysis::{Kind, identify};
//! use life::{Limits, Pattern, Settings};
//!
//! let glider: Pattern = "bo$2bo$3o!".parse()?;
//! let identity = identify(&glider, &Settings::default(), &Limits::default())?;
//! assert_eq!((identity.kind, identity.speed.as_deref()), (Kind::Spaceship, Some("c/4 diagonal")));
//! # Ok::<(), life::Error>(())
//! ```

// `identify` and `census` both start a `future` search, which shares its time among three others:
//
//   cycle     the whole pattern repeats        then `phases` measures it
//   settle    it falls apart into `ash`        `clusters` cuts it up, `cluster_cache` runs each piece
//                                              alone, `split` and `apgcode` name the objects, and
//                                              `lifespan` finds when that happened
//   growth    it follows a `growth_law`        then `emitter` finds the gun or puffer behind that
//
// A `soup` search uses only `settle` and `growth_law`.

mod apgcode;
mod ash;
mod census;
mod cluster_cache;
mod clusters;
mod compare;
mod cycle;
mod disjoint_sets;
mod emitter;
mod future;
mod growth;
mod growth_law;
mod identify;
mod kind;
mod lifespan;
mod meetings;
mod names;
mod object;
mod orbit;
mod phases;
mod settle;
mod soup;
mod split;

pub use census::{Census, Ships, census};
pub use compare::{BackendRun, Comparison, ComparisonReport, Difference, SkippedBackend};
pub use identify::{Identity, identify};
pub use kind::Kind;
pub use object::Object;
pub use soup::{Shard, SoupCensus, SoupSearch, Symmetry};
