//! Solving a problem with the SAT solver CaDiCaL.
//!
//! `formula` adds clauses and counters to the solver, `steps` encodes the rule, and `solver` asks for solutions.

mod formula;
pub(super) mod solver;
mod steps;
