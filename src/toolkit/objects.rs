//! What is there now, and where.

use super::listing::check_listable;
use super::placing::{Placing, Pose};
use crate::analysis::objects::inventory::{Piece, check_separable, take_apart};
use crate::analysis::objects::names::name;
use crate::analysis::objects::orbit::PeriodicCluster;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::Result;
use crate::format::apgcode::body;
use crate::geometry::{Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::sync::Arc;

/// The longest period that is sought. Each generation of it costs a step of the whole pattern.
const LONGEST_PERIOD: u64 = 1024;
/// In place of a code and a name.
const ACTIVE: &str = "active";

/// What [`objects`] found.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Inventory {
    /// The generation that was taken apart.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// In the reading order of their corners. Each cell is in exactly one.
    pub objects: Vec<PlacedObject>,
}

/// An object where it lies, or a cluster of cells that is not periodic.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlacedObject {
    /// Its code, or `active` if it is not periodic.
    pub apgcode: String,
    /// Its name if it has one, or `active`.
    pub name: Option<&'static str>,
    /// Its leftmost column.
    #[serde_as(as = "DisplayFromStr")]
    pub x: BigInt,
    /// Its top row.
    #[serde_as(as = "DisplayFromStr")]
    pub y: BigInt,
    /// With the phase, what makes it from the cells of its code. There is none if the code spells no cells, or
    /// on triangles.
    pub orientation: Option<Orientation>,
    /// By how many generations the cells of its code are advanced.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub phase: Option<u64>,
    /// The columns of its box.
    #[serde_as(as = "DisplayFromStr")]
    pub width: BigUint,
    /// The rows of its box.
    #[serde_as(as = "DisplayFromStr")]
    pub height: BigUint,
    /// The number of its cells.
    #[serde_as(as = "DisplayFromStr")]
    pub population: BigUint,
}

impl PlacedObject {
    /// The steps that make it from its code.
    pub fn placing(&self) -> Option<Placing> {
        Some(Pose::new([self.x.clone(), self.y.clone()], self.orientation?, self.phase?).placing())
    }
}

/// Advances a pattern, and splits it as a census splits, with periods of up to 1,024. A `window` takes only that part
/// of it then, as if nothing lay outside.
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
            objects.push(label.on(piece, region.bounds_of(piece)));
        }
    }
    objects.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
    Ok(Inventory { generation: pattern.generation().clone(), objects })
}

/// The box of all but the ships, if anything else is there.
#[cfg(feature = "pictures")]
pub(crate) fn box_without_ships(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Rect>> {
    let pattern = &pattern.live_cells(&settings.allowance(limits))?;
    let regions = take_apart(
        pattern,
        crate::analysis::objects::orbit::PERIODS_ALWAYS_TRIED,
        settings,
        &limits.without_progress(),
    )?;
    let boxes =
        regions.iter().flat_map(|it| it.pieces.iter().filter(|piece| !piece.moves()).map(|piece| it.bounds_of(piece)));
    Ok(boxes.reduce(|a, b| a.union(&b)))
}

/// What all objects with the same cells share.
struct Label {
    apgcode: Arc<str>,
    name: Option<&'static str>,
    /// With the phase.
    turn: Option<(Orientation, u64)>,
}

impl Label {
    fn of(object: &PeriodicCluster, rule: &Rule) -> Self {
        let apgcode = object.objects[0].clone();
        let spelt = apgcode.strip_prefix('x').and_then(|code| code.split_once('_')).filter(|_| !rule.is_triangular());
        let turn = spelt.and_then(|(_, spelt)| {
            let period = object.orbit.period();
            let turns = rule.symmetries().into_iter();
            turns.flat_map(|turn| (0..period).map(move |phase| (turn, phase))).find(|&(turn, phase)| {
                let before = &object.orbit.phases[((period - phase) % period) as usize];
                body(&before.mapped(|cell| turn.inverse().apply(cell)), rule) == spelt
            })
        });
        Self { name: name(&apgcode, rule), apgcode, turn }
    }

    fn on(&self, piece: &Piece, bounds: Rect) -> PlacedObject {
        let (orientation, phase) = self.turn.unzip();
        let (width, height, [x, y]) = (bounds.width(), bounds.height(), bounds.min);
        let (apgcode, population) = (self.apgcode.to_string(), piece.cells().len().into());
        PlacedObject { apgcode, name: self.name, x, y, orientation, phase, width, height, population }
    }
}
