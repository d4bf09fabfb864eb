//! Rules whose cells have more states than dead and alive.
//!
//! ~~~text
//! value        what all have: a name, a number of states, and a cell's next state
//! colours      how a rule wants its states drawn
//! icons        the pictures that it gives them
//! marked       History, Super and Investigator, which add marks to a two-state rule
//! diagram      any rule as a decision diagram
//! symmetry     the rotations and reflections that leave a diagram as it is
//! trail        a diagram with one more state, in which a run leaves its envelope
//! transitions  from the lines of a rule table to a diagram
//! jvn          von Neumann's rule and its two successors, as diagrams
//! wireworld    the same for WireWorld
//! ~~~

mod colours;
mod diagram;
pub(crate) mod icons;
mod jvn;
mod marked;
mod symmetry;
mod trail;
mod transitions;
mod value;
mod wireworld;

pub(crate) use colours::Rgb;
pub(crate) use colours::{Colours, blend};
pub(crate) use diagram::{Diagram, DiagramBuilder, Square, place};
pub(super) use jvn::Variant;
pub(super) use marked::Marking;
pub(crate) use marked::{BOUNDARY, Family, blocks_birth_beside_boundary, unmarked};
pub(crate) use transitions::{StateSet, Transitions};
pub(crate) use value::{Definition, StateRule, decayed};
pub(super) use wireworld::wireworld;
