//! Every way in which periodic objects can meet.
//!
//! | File | Holds |
//! |---|---|
//! | `collider`, `collisions` | What the user asks, and what is found |
//! | `track` | An object that flies alone, at any time |
//! | `meetings` | The ways in which objects meet at about the same time |
//! | `salvos` | Ships that hit a target one after another |
//! | `lineup` | The objects of a collision as a report gives them |
//! | `runner` | Running a collision, and judging what it leaves |

mod collider;
mod collisions;
mod lineup;
mod meetings;
mod runner;
mod salvos;
mod track;

pub use collider::Collider;
pub use collisions::{Collision, Collisions};
