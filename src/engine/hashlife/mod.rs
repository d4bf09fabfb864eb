//! Gosper's HashLife: a quadtree in which the future of each distinct square is computed once.
//!
//! The *result* of a square is its centre half, up to a quarter of its side in generations later.
//! A run is cut into *steps* of 2^k generations, and a step is the result of the padded root.
//!
//! A step takes one or more *attempts*. During an attempt the threads share the store, and only add
//! to it. They all unwind when a part of it is full, when it is time to report progress, or when a
//! turn of `teamwork` ends. The store then grows or collects behind `&mut`, and the next attempt
//! starts from the root again. The results so far take it back to where it was in a few lookups a level.
//!
//! ~~~text
//! engine      steps and attempts              schedule: how long the next step is
//! heap        keeps all within the memory     growth, collect: its two ways to make room
//! streams/    StreamLife, on top of the worker
//! worker      the recursion, on one thread    exchange: how threads pass work around
//! base        where the recursion ends        ranged: that end under a rule with a range
//! lookups     the results of a batch          intern: the ids of a batch
//! store       leaves + nodes
//!   nodes       id -> children and result     node_index: children -> id
//!   leaves      id -> cells                   leaf_index: cells -> id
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
