//! Finding patterns that do what is asked, or proving that there are none: ships, oscillators, still lifes, parents,
//! completions of a drawing, catalysts and rules.
//!
//! ```
//! use life::search::{Outcome, Search};
//!
//! let (settings, limits) = (Default::default(), Default::default());
//! let found = Search::ship("c/4d".parse()?).with_size(4, 4).run(&settings, &limits)?;
//! assert_eq!(found.solutions()[0].name, Some("glider"));
//!
//! let found = Search::ship("c/3".parse()?).with_width(8).run(&settings, &limits)?;
//! assert_eq!(found.outcome(), Outcome::None);
//! # Ok::<(), life::Error>(())
//! ```
//!
//! The searches for collisions have their public names in [`analysis`](crate::analysis).

// A search goes down this list:
//
//   request/     what the user asks
//   stages/      checks that, and cuts it into spaces that are searched one after another
//   execute      runs each stage by one of the methods below
//     rows/        ships, a row at a time         \
//     backtrack/   any problem/, and still lifes   | each is a tree, which
//     catalysts/   placings around a reaction      | tree/ walks on all threads
//     rules/       ranges of rules                /
//     sat/         any problem/
//   results/     runs each solution on an ordinary engine, and keeps, reports, saves and merges those that are wanted

mod backtrack;
mod catalysts;
pub(crate) mod collide;
mod details;
mod execute;
mod frame;
mod problem;
mod request;
mod results;
mod rows;
mod rules;
#[cfg(feature = "sat")]
mod sat;
mod stages;
mod stamps;
mod tree;
mod wording;

pub use details::fit::Fit;
pub use details::reaction::{Output, PlacedCatalyst, Reaction};
pub use request::catalysts::CatalystSearch;
pub use request::partial::PartialPattern;
pub use request::plan::{Method, Search, Wanted};
pub use request::rule_goal::Behaviour;
pub use request::rules::RuleSearch;
pub use request::speed::Speed;
pub use request::symmetry::SearchSymmetry;
pub use results::findings::{Findings, Outcome};
pub use results::solution::Solution;
