//! Records what happens in every generation of a run. For a regular pattern the cost depends on the size of the
//! quadtree, not on the number of generations.
//!
//! ~~~text
//! chronicler   cuts a run into spans, and gives each to the quicker of two methods:
//!                memo: HashLife's recursion, which keeps a record of each square beside its result
//!                a stepper: one generation at a time, for chaos and for bounded grids
//! recorder     what is recorded: the envelope, or the populations
//! ~~~

mod chronicler;
mod counted;
mod envelope;
mod memo;
mod populations;
mod recorder;

pub(crate) use chronicler::{Chronicler, Span};
pub(crate) use counted::CountedHashLife;
pub(crate) use envelope::Envelope;
pub(crate) use populations::{Populations, Rhythm, check_gain};
