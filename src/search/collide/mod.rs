//! Every way in which two periodic objects can meet.
//!
//! `approaches` lists the ways, and `collider` runs each until it has settled.

mod approaches;
mod collider;

pub use collider::{Collider, Collision, Collisions};
