//! Detects populations that grow as a polynomial of the generation, and finds the guns and puffers behind them. A *law*
//! is such a description: one polynomial for each phase of a period.
//!
//! | File | Holds |
//! |---|---|
//! | `law` | A polynomial for each phase of a period: fitting one, and extrapolating it |
//! | `search`, `audit` | Looking for a law, and then for any generation that breaks it |
//! | `formula` | The law as a report |
//! | `emitter`, `output` | The gun or puffer of linear growth, and what it leaves |

mod audit;
pub(crate) mod emitter;
pub(crate) mod formula;
pub(crate) mod law;
pub(crate) mod output;
pub(crate) mod search;
