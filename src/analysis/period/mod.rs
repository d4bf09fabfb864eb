//! Detects that a whole pattern repeats.
//!
//! `cycle` finds the least period of a pattern. `recurrence` only notices a repeat, during a run that is made anyway.
//! `pace` cuts short a pass through a period that would outlast the time limit. `parts` proves a period from those of
//! the pattern's parts.

pub(crate) mod cycle;
pub(crate) mod pace;
pub(crate) mod parts;
pub(crate) mod recurrence;
