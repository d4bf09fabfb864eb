//! Separates a pattern into objects, and names them.
//!
//! | File | Holds |
//! |---|---|
//! | `clusterer` | The entry point: a stepper with the two tools below |
//! | `clusters`, `disjoint_sets` | Groups of cells that cannot act on each other for some generations |
//! | `cluster_cache`, `orbit` | Whether a cluster is periodic when it runs alone, and its phases |
//! | `split` | The separate objects within a periodic cluster |
//! | `apgcode`, `names`, `object` | What an object is called |
//! | `inventory` | The objects of a pattern that has not settled |
//! | `influence` | What some cells contribute to the neighbourhoods around them |

pub(crate) mod apgcode;
pub(crate) mod cluster_cache;
pub(crate) mod clusterer;
pub(crate) mod clusters;
pub(crate) mod disjoint_sets;
pub(crate) mod influence;
pub(crate) mod inventory;
pub(crate) mod names;
pub(crate) mod object;
pub(crate) mod orbit;
pub(crate) mod split;
