//! Lists the objects in one generation of a pattern, with their positions.

use super::listing::check_listable;
use crate::analysis::objects::inventory::{Piece, check_separable, take_apart};
use crate::analysis::objects::names::name;
use crate::analysis::objects::orbit::PeriodicCluster;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::placing::{Placing, Pose};

use crate::geometry::{Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::sync::Arc;

/// The longest period that is sought. Each generation of it costs a step of the whole pattern.
pub(super) const LONGEST_PERIOD: u64 = 1024;
/// The code and the name that are reported for a cluster that is not periodic.
const ACTIVE: &str = "active";

/// What [`objects`] found.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inventory {
    /// The generation that was split into objects.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// The objects, in the reading order of their top-left corners. Each cell is in exactly one.
    pub objects: Vec<PlacedObject>,
}

/// An object with its position, or a cluster of cells that is not periodic.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlacedObject {
    /// The object's apgcode, or `active` if it is not periodic.
    pub apgcode: String,
    /// The object's common name if it has one, or `active` if it is not periodic.
    pub name: Option<&'static str>,
    /// The leftmost column of the object.
    #[serde_as(as = "DisplayFromStr")]
    pub x: BigInt,
    /// The top row of the object.
    #[serde_as(as = "DisplayFromStr")]
    pub y: BigInt,
    /// The orientation that, together with `phase`, turns the cells that the apgcode encodes into this object. `None`
    /// if the apgcode encodes no cells, or on a triangular grid.
    pub orientation: Option<Orientation>,
    /// The generations by which the cells that the apgcode encodes are advanced before they are turned.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub phase: Option<u64>,
    /// The width of the bounding box.
    #[serde_as(as = "DisplayFromStr")]
    pub width: BigUint,
    /// The height of the bounding box.
    #[serde_as(as = "DisplayFromStr")]
    pub height: BigUint,
    /// The number of cells in the object.
    #[serde_as(as = "DisplayFromStr")]
    pub population: BigUint,
}

impl PlacedObject {
    /// Returns the steps that make this object from its apgcode, or `None` if it has no orientation.
    pub fn placing(&self) -> Option<Placing> {
        Some(Pose::new([self.x.clone(), self.y.clone()], self.orientation?, self.phase?).placing())
    }
}

/// Advances a pattern and splits it into objects as a census does, trying periods of up to 1,024. With a `window`, only
/// that part of the advanced pattern is split, as if nothing lay outside.
///
/// ```
/// let pair = "2o4b3o$2o!".parse()?;
/// let found = life::analysis::objects(&pair, 1u8, None, &Default::default(), &Default::default())?;
/// assert_eq!(found.objects.iter().map(|object| object.name).collect::<Vec<_>>(), [Some("blinker"), Some("block")]);
/// # Ok::<(), life::Error>(())
/// ```
pub fn objects(
    pattern: &Pattern,
    generations: impl Into<BigUint>,
    window: Option<&Rect>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Inventory> {
    let allowance = settings.allowance(limits);
    check_separable(&pattern.blank().live_cells(&allowance)?, "telling objects apart")?;
    let advanced = pattern.without_marks()?.advanced_within(&generations.into(), settings, limits)?;
    let pattern = advanced.within(window, &allowance)?.live_cells(&allowance)?;
    let regions = take_apart(&pattern, LONGEST_PERIOD, settings, &limits.for_part(0.0..1.0, Some("objects")))?;
    check_listable(&regions.iter().map(|region| region.pieces.len()).sum(), "objects", &allowance)?;
    let mut labels: Map<*const PeriodicCluster, Label> = Map::default();
    let mut objects = Vec::new();
    for region in &regions {
        for piece in region.pieces.iter() {
            allowance.step()?;
            let label = match piece.periodic() {
                Some(object) => labels.entry(Arc::as_ptr(object)).or_insert_with(|| Label::of(object, pattern.rule())),
                None => &Label { apgcode: ACTIVE.into(), name: Some(ACTIVE), turn: None },
            };
            objects.push(label.to_placed_object(piece, region.bounds_of(piece)));
        }
    }
    objects.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
    Ok(Inventory { generation: pattern.generation().clone(), objects })
}

/// Returns the bounding box of everything except the spaceships, or `None` if there is nothing else.
#[cfg(feature = "pictures")]
pub(crate) fn box_without_ships(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Rect>> {
    let pattern = &pattern.live_cells(&settings.allowance(limits))?;
    let regions = take_apart(
        pattern,
        crate::analysis::objects::orbit::PERIODS_ALWAYS_TRIED,
        settings,
        &limits.without_progress(),
    )?;
    let stays = |piece: &&Piece| piece.periodic().is_none_or(|periodic| !periodic.orbit.moves());
    let boxes = regions.iter().flat_map(|it| it.pieces.iter().filter(stays).map(|piece| it.bounds_of(piece)));
    Ok(boxes.reduce(|a, b| a.union(&b)))
}

/// The identification of an object, which is computed once for all objects with the same cells.
struct Label {
    apgcode: Arc<str>,
    name: Option<&'static str>,
    /// The orientation and the phase that turn the cells of the apgcode into the object.
    turn: Option<(Orientation, u64)>,
}

impl Label {
    fn of(object: &PeriodicCluster, rule: &Rule) -> Self {
        let apgcode = object.objects[0].clone();
        Self { name: name(&apgcode, rule), apgcode, turn: object.turn_from_apgcode(rule) }
    }

    /// Returns the report on one `piece` that has this label and the bounding box `bounds`.
    fn to_placed_object(&self, piece: &Piece, bounds: Rect) -> PlacedObject {
        let (orientation, phase) = self.turn.unzip();
        let (width, height, [x, y]) = (bounds.width(), bounds.height(), bounds.min);
        let (apgcode, population) = (self.apgcode.to_string(), piece.cells().len().into());
        PlacedObject { apgcode, name: self.name, x, y, orientation, phase, width, height, population }
    }
}
