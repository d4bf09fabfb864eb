//! What a result of a search for catalysts reports.

use crate::analysis::Ships;
use crate::geometry::placing::Pose;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

/// The catalysts of a [`Solution`](crate::search::Solution), and what they make.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reaction {
    /// The catalysts in the order in which they are hit, with their images under any symmetry.
    pub catalysts: Vec<PlacedCatalyst>,
    /// The first generation in which all catalysts have been hit, and have then been intact for 8 generations.
    #[serde_as(as = "DisplayFromStr")]
    pub recovered: u32,
    /// The first appearance of what the search was to make, if it was to make anything.
    pub output: Option<Output>,
    /// The ships that fly away, if the reaction is clean. That is tested only if a product or a clean result was asked for.
    #[serde(skip_deserializing)]
    pub ships: Option<Vec<Ships>>,
    /// For a clean reaction, the fewest generations from which on a second input can follow the first.
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[serde(skip_deserializing)]
    pub repeat_time: Option<u32>,
}

/// One catalyst of a [`Reaction`].
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlacedCatalyst {
    /// The catalyst's apgcode.
    pub apgcode: String,
    /// The catalyst's common name, if it has one.
    #[serde(skip_deserializing)]
    pub name: Option<&'static str>,
    /// Where and how the cells of the apgcode lie at generation 0.
    #[serde(rename = "placing", with = "crate::geometry::placing::as_placing")]
    pub pose: Pose,
    /// The first generation that differs because the catalyst is there.
    #[serde_as(as = "DisplayFromStr")]
    pub hit: u32,
}

/// What a [`Reaction`] makes.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// The cells that were asked for, as one line of RLE.
    pub object: String,
    /// The generation in which they appear.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: u32,
    /// Where and how they lie then.
    #[serde(rename = "placing", with = "crate::geometry::placing::as_placing")]
    pub pose: Pose,
}
