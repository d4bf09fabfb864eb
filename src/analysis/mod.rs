//! What a pattern is, what it becomes, what is in it, what random soups make, and whether the backends agree.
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
// A `soup` search uses only `settle` and `growth_law`. The toolkit is:
//
//   placing, combine, diff, find/    on trees
//   envelope, wait, formula          on the engine's chronicle; `audit` compares a formula with it
//   objects, output                  on an `inventory`, which takes a pattern apart without waiting for it to settle
//   collide/                         on `influence`, the rule's plain definition, and on `settle`

mod apgcode;
mod ash;
mod audit;
mod census;
mod cluster_cache;
mod clusters;
mod collide;
mod combine;
mod compare;
mod condition;
mod cycle;
mod diff;
mod disjoint_sets;
mod emitter;
mod envelope;
mod find;
mod formula;
mod future;
mod growth;
mod growth_law;
mod identify;
mod influence;
mod infobox;
mod inventory;
mod kind;
mod lifespan;
mod listing;
mod meetings;
mod names;
mod object;
mod objects;
mod orbit;
mod output;
mod phases;
mod placing;
mod recurrence;
mod settle;
mod soup;
mod split;
mod wait;

pub use census::{Census, PartialCensus, Ships, census};
pub use collide::{Collider, Collision, Collisions};
pub use combine::{Operation, combine};
pub use compare::{BackendRun, Comparison, ComparisonReport, Difference, SkippedBackend};
pub use condition::Condition;
pub use diff::{Diff, UpTo, diff};
pub use envelope::{Envelope, envelope};
pub use find::{Found, Search};
pub use formula::{Formula, formula};
pub use identify::{Identity, identify};
pub use kind::Kind;
pub(crate) use names::apgcode_of;
pub use object::Object;
pub use objects::{Inventory, PlacedObject, objects};
pub use placing::{Placing, Pose};
pub use soup::{Shard, SoupCensus, SoupSearch, Symmetry};
pub(crate) use wait::Wait;
#[cfg(feature = "pictures")]
pub(crate) use {cycle::short_cycle, objects::box_without_ships};
