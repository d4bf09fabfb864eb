//! Analysis of patterns: periods, growth, settling, the objects in a pattern, soup searches, and checks that the
//! backends agree.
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

pub(crate) mod census;
pub(crate) mod checkpoint;
mod compare;
pub(crate) mod growth;
pub(crate) mod identify;
pub(crate) mod objects;
pub(crate) mod period;
mod shard;
mod soup;
mod survey;

pub use census::kind::Kind;
pub use census::report::{Census, PartialCensus, census};
pub use census::ships::Ships;
pub use compare::{BackendRun, Comparison, ComparisonReport, Difference, SkippedBackend};
pub use growth::formula::{Formula, formula};
pub use identify::apgcode::apgcode;
pub use identify::identity::{Identity, identify, identify_with_period};
pub use objects::object::Object;
pub use shard::Shard;
pub use soup::{NotableSoup, SoupCensus, SoupSearch, Symmetry, Unsettled, UnsettledSoup};
pub use survey::{RuleSurvey, SoupFate, SoupFates, Spelling, survey};

// The toolkit and the searches are built on the modules above, and share their public path.
pub use crate::geometry::placing::{Placing, Pose};
pub use crate::search::collide::{Collider, Collision, Collisions};
pub use crate::toolkit::combine::{Operation, combine};
pub use crate::toolkit::condition::Condition;
pub use crate::toolkit::diff::{Diff, UpTo, diff};
pub use crate::toolkit::envelope::{Envelope, envelope};
pub use crate::toolkit::find::{Found, Search};
pub use crate::toolkit::isolate::{Isolation, Isolator};
pub use crate::toolkit::objects::{Inventory, PlacedObject, objects};
pub use crate::toolkit::trials::{Answer, Ask, try_placings};
pub(crate) use soup::Density;
