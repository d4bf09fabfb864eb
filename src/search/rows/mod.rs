//! The search for orthogonal ships, a row at a time (after Eppstein's "Searching for Spaceships").
//!
//! A ship moves up K rows in P generations. Its rows in all generations are put in one sequence, in which row y of
//! generation t comes at about P·y + K·t. A row then depends only on the 2·P rows before it:
//!
//! ~~~text
//!                  generation t    t + 1
//! row y - 1        n - 2P
//! row y            n - P      -->  n - P + K
//! row y + 1        n
//! ~~~
//!
//! `space` says what is searched and where each row comes, `tables` has the rule as sets of rows, and `tree` is the
//! search with its lookahead.

pub(super) mod space;
mod tables;
pub(super) mod tree;
