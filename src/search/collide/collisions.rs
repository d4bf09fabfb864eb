//! What a search for collisions reports.

use crate::analysis::objects::object::Object;
use crate::engine::Settings;
use crate::error::{Result, Stop};
use crate::geometry::placing::Placing;
use crate::pattern::Pattern;
use crate::search::stamps::{GAP_FOR_REACTIONS, side_by_side};
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

/// What a [`Collider`](super::Collider) found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collisions {
    /// The number of distinct collisions, including those that the filters reject. For slow salvos it is the number of hits.
    pub ways: u64,
    /// The number of collisions that were run, which is all of them unless a limit was reached.
    pub tried: u64,
    /// The number of collisions that were given up before they had settled.
    pub unsettled: u64,
    /// The limit that kept some collisions from being run, if any.
    #[serde(rename = "complete", serialize_with = "crate::error::serialize_as_complete")]
    pub stop: Option<Stop>,
    /// With three objects or more, the most generations by which the last arrives after the first meeting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<u32>,
    /// The collisions that pass the filters, starting with those that leave the fewest objects.
    pub collisions: Vec<Collision>,
    #[serde(skip)]
    pub(super) blank: Pattern,
}

/// One way for objects to meet.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collision {
    /// The cells of [`pattern`](Self::pattern) as one line of RLE, without a header.
    pub rle: String,
    /// The steps that put the second object in its place beside the first.
    pub placing: Placing,
    /// The same for each further object, or for each further ship of a slow salvo.
    pub further_placings: Vec<Placing>,
    /// The lifespan that a census of the pattern reports, or `None` if the collision did not settle.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub lifespan: Option<BigUint>,
    /// The objects left once the collision has settled, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The objects shortly before they meet. The first is as it was given.
    #[serde(skip)]
    pub pattern: Pattern,
}

impl Collision {
    /// Estimates the memory that the collision owns, with its copy in a front end.
    pub(super) fn heap_bytes(&self) -> u64 {
        /// An upper bound on a placing or an object, as a Python object.
        const BYTES_PER_PART: usize = 384;
        self.pattern.bytes()
            + (2 * self.rle.len() + BYTES_PER_PART * (2 + self.further_placings.len() + self.objects.len())) as u64
    }
}

impl Collisions {
    /// Lays all the collisions out in one pattern, in rows from the top. Debris and ships from one may reach another.
    pub fn stamp_collection(&self, settings: &Settings) -> Result<Pattern> {
        let patterns: Vec<&Pattern> = self.collisions.iter().map(|collision| &collision.pattern).collect();
        Ok(side_by_side(&patterns, GAP_FOR_REACTIONS, settings)?.unwrap_or_else(|| self.blank.clone()))
    }

    pub(super) fn sort(&mut self) {
        self.collisions.sort_by_cached_key(|collision| {
            let count: u64 = collision.objects.iter().map(|object| object.count).sum();
            let codes: Vec<String> = collision.objects.iter().map(|object| object.apgcode.clone()).collect();
            (collision.lifespan.is_none(), count, codes, collision.lifespan.clone())
        });
    }
}
