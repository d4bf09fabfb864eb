//! A census of many random soups, on all cores and across machines.

mod bits;
mod checkpoint;
mod codes;
mod gliders;
mod growth;
mod json;
mod merge;
mod plan;
mod positions;
mod records;
mod replicator;
mod results;
mod runner;
mod search;
mod symmetry;
mod tally;
mod version;

pub(crate) use bits::Density;
pub use plan::SoupSearch;
pub use results::{NotableSoup, SoupCensus, UnsettledSoup};
pub use symmetry::Symmetry;
pub use tally::Unsettled;
