//! `life search`: finds patterns that do what is asked, or proves that there are none.
//!
//! `kinds` has the searches by constraint, and `trials` those for catalysts and rules. All share `running` and `report`.

mod kinds;
mod report;
mod running;
mod trials;

pub use kinds::SearchCommand;
pub use report::report;
