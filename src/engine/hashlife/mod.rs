//! Gosper's HashLife: a quadtree in which the future of each distinct square is computed once.
//!
//! The *result* of a square is its centre, half as wide, some generations later: at most a quarter of the square's
//! side. A *miss* is a node whose result is not yet known. A run is cut into *steps* of 2^k generations. A step pads
//! the root with empty space and computes its result.
//!
//! The *store* holds each distinct square once, in two arenas: one of leaves and one of nodes. A *place* is a position
//! in an arena, and an id names a place.
//!
//! A step takes one or more *attempts*. During an attempt the threads share the store, and only add to it. They all
//! unwind their recursion when an arena is full, when it is time to report progress, or when the thread tuner
//! (`thread_tuner`) ends its turn. The store then grows or is garbage-collected behind `&mut`, and the next attempt starts
//! from the root again. The results stored so far take it back to where it was in a few lookups a level. The nodes that
//! the interrupted attempt was working on are *in flight*, and a collection keeps them.
//!
//! ~~~text
//! engine      runs steps and attempts             schedule: chooses the length of the next step
//! heap        enforces the memory limit           growth, collect: its two ways to make room
//! streams/    StreamLife, on top of the worker
//! worker      the recursion, on one thread        exchange: work sharing between threads
//! base        the base case of the recursion      ranged: the base case under a wide rule
//! lookups     finds the results of a batch        intern: finds the ids of a batch
//! store       leaves + nodes                      places: allocation in either arena
//!   nodes       id -> children and result         node_index: children -> id
//!   leaves      id -> cells                       leaf_index: cells -> id
//! ~~~

mod base;
mod collect;
mod engine;
mod exchange;
mod growth;
mod heap;
mod intern;
mod leaf_index;
mod leaves;
mod lookups;
mod marks;
#[cfg(all(test, life_loom))]
mod models;
mod node;
mod node_index;
mod nodes;
mod places;
mod ranged;
mod schedule;
mod sizes;
mod step;
mod store;
mod streams;
mod survivors;
mod table;
#[cfg(test)]
mod tests;
mod thread_state;
mod worker;

pub(super) use base::{Base, BaseKernel};
pub(super) use engine::HashLife;
pub(super) use ranged::ranged_result;
pub(super) use step::{Step, Tag};
