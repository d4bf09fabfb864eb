//! What happens in every generation of a span, at a cost that follows the tree and not the span's length.
//!
//! ~~~text
//! chronicler   cuts a run into spans, and gives each to the quicker of two methods:
//!                memo: HashLife's recursion, which keeps a record of each square beside its result
//!                a stepper: one generation at a time, for chaos and for bounded grids
//! topic        what is recorded: the envelope, or the populations
//! ~~~

mod chronicler;
mod envelope;
mod memo;
mod populations;
mod topic;

pub(crate) use chronicler::{Chronicler, Span};
pub(crate) use envelope::Envelope;
pub(crate) use populations::{Populations, Rhythm, check_gain};
