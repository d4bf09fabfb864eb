//! Runs a pattern backwards, if its objects are all periodic and apart.

use crate::analysis::objects::clusterer::Clusterer;
use crate::analysis::objects::inventory::{check_separable, take_apart};
use crate::analysis::objects::orbit::{PERIODS_ALWAYS_TRIED, PeriodicCluster};
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{CellList, Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::toolkit::combine::merged_in_pairs;
use crate::toolkit::objects::LONGEST_PERIOD;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

fn refusal(cause: &str) -> Error {
    Error::Invalid(format!(
        "the pattern cannot be rewound, since {cause}; `life search parent` looks for any predecessor"
    ))
}

impl Pattern {
    /// Returns the pattern some generations earlier, with each of its still lifes, oscillators and ships run backwards. That is
    /// checked by running it forward again. The generation stops at 0, and History and Super marks are dropped.
    ///
    /// Fails if a part of the pattern is not periodic, or if its objects would have met in that time.
    ///
    /// ```
    /// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
    /// let earlier = glider.rewound(400u32, &Default::default(), &Default::default())?;
    /// assert!(earlier.same_cells(&glider.shifted(-100, -100)?));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn rewound(&self, generations: impl Into<BigUint>, settings: &Settings, limits: &Limits) -> Result<Self> {
        let (generations, allowance) = (generations.into(), settings.allowance(limits));
        if generations.is_zero() {
            return Ok(self.clone());
        }
        let now = self.without_marks()?;
        check_separable(&now, "rewinding")?;
        let (mut parts, mut clusterer) = (vec![now.blank()], None);
        for region in take_apart(&now, LONGEST_PERIOD, settings, &limits.without_progress())? {
            // The cells of the objects that have one period and displacement, before they are moved back by whole periods.
            let mut groups = Map::<(u64, Point), CellList>::default();
            let mut add = |origin: Point, PeriodicCluster { orbit, .. }: &PeriodicCluster| {
                let phases = (&generations % orbit.period()).to_i64().expect("it is less than a period");
                let (cells, states) =
                    orbit.cells_after(-phases).map(|(cell, state)| (plus(cell, origin), state)).unzip();
                groups.entry((orbit.period(), orbit.displacement)).or_default().append(CellList { cells, states });
            };
            for piece in region.pieces.iter() {
                allowance.step()?;
                if let Some(object) = piece.periodic() {
                    add(piece.origin, object);
                    continue;
                }
                // Objects that are about to meet are one active piece, so that is cut where its cells are apart now.
                let clusterer = match &mut clusterer {
                    Some(clusterer) => clusterer,
                    none => none.insert(Clusterer::new(now.rule(), settings)?),
                };
                clusterer.load_cells(piece.cells())?;
                clusterer.find(0, limits)?;
                for tried in clusterer.try_each(PERIODS_ALWAYS_TRIED, limits) {
                    let (cluster, object) = tried?;
                    let object = object.ok_or_else(|| refusal("a part of it is not periodic"))?;
                    add(plus(piece.origin, cluster.origin), &object);
                }
            }
            for ((period, displacement), cells) in groups {
                let periods = BigInt::from(generations.div_floor(&period.into()));
                let offset = [0, 1].map(|axis| &region.offset[axis] - &periods * displacement[axis]);
                parts.push(Self::of_list(&cells, now.rule())?.moved(&offset, &allowance)?);
            }
        }
        let earlier = merged_in_pairs(&parts, Overlay::Union, &allowance)?.expect("there is a part");
        if !earlier.advanced_within(&generations, settings, limits)?.same_cells(&now) {
            return Err(refusal("its objects would have met in that time"));
        }
        let generation = self.generation() - self.generation().min(&generations);
        earlier.under(self.rule().clone(), &allowance)?.with_generation(generation)
    }
}
