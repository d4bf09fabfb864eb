//! Running each collision, and keeping those that are wanted.

use super::approaches::{Approach, approaches};
use crate::analysis::census::ash::Ash;
use crate::analysis::census::lifespan::Replay;
use crate::analysis::census::settle::Settler;
use crate::analysis::census::short_cycle::short_cycle;
use crate::analysis::objects::inventory::check_separable;
use crate::analysis::objects::object::{Object, Tally, ranked_tally};
use crate::analysis::objects::orbit::{Orbit, first_phases};
use crate::engine::Settings;
use crate::error::{Error, Result, Stop, early_stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::stamps::{rle_body, side_by_side};
use crate::toolkit::combine::{Operation, combine};
use crate::toolkit::find::Search;
use crate::toolkit::listing::check_listable;
use crate::toolkit::placing::{Placing, Pose};
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

/// A collision is given up if it has not settled after this many generations, or after [`MAX_WORK`]. That takes about a
/// third of a second, and unlike a timeout gives the same result on every machine.
const MAX_GENERATIONS: u64 = 1 << 17;
/// The most work, in the settler's units, that one collision may take.
const MAX_WORK: u64 = 1 << 21;

/// Finds every distinct way in which a ship meets another object, in all lanes, timings and orientations, and what
/// each leaves. Collisions that the rule's symmetries turn into each other count once.
///
/// ```
/// let [glider, block] = ["xq4_153", "xs4_33"].map(|code| code.parse::<life::Pattern>().unwrap());
/// let found = life::analysis::Collider::new(&glider, &block).run(&Default::default(), &Default::default())?;
/// assert_eq!(found.collisions.len(), 6);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collider {
    objects: [Pattern; 2],
    products: Vec<Pattern>,
    is_clean: bool,
}

/// What a [`Collider`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collisions {
    /// The number of distinct collisions, including those that the filters reject.
    pub ways: u64,
    /// The number of collisions that were run, which is all of them unless a limit was reached.
    pub tried: u64,
    /// The number of collisions that were given up before they had settled.
    pub unsettled: u64,
    /// The limit that kept some collisions from being run, if any.
    #[serde(rename = "complete", serialize_with = "crate::error::serialize_as_complete")]
    pub stop: Option<Stop>,
    /// The collisions that pass the filters, starting with those that leave the fewest objects.
    pub collisions: Vec<Collision>,
    #[serde(skip)]
    blank: Pattern,
}

/// One way for two objects to meet.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Collision {
    /// The cells of [`pattern`](Self::pattern) as one line of RLE, without a header.
    pub rle: String,
    /// The steps that put the second object in its place beside the first.
    pub placing: Placing,
    /// The lifespan that a census of the pattern reports, or `None` if the collision did not settle.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub lifespan: Option<BigUint>,
    /// The objects left once the collision has settled, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The two objects shortly before they meet. The first is as it was given.
    #[serde(skip)]
    pub pattern: Pattern,
}

impl Collider {
    /// Creates a search for the collisions of two objects. They must have the same rule and periods of up to 2^14, and
    /// at least one must move.
    pub fn new(first: &Pattern, second: &Pattern) -> Self {
        Self { objects: [first.clone(), second.clone()], products: Vec::new(), is_clean: false }
    }

    /// Keeps only the collisions that leave `product`: those very cells, in any place, orientation and phase. Call it
    /// again for each further product, which may lie anywhere. For an empty one, they must leave nothing.
    #[must_use]
    pub fn making(mut self, product: &Pattern) -> Self {
        self.products.push(product.without_grid());
        self
    }

    /// Keeps only the collisions that leave the product given to [`making`](Self::making) and nothing else.
    #[must_use]
    pub fn cleanly(self) -> Self {
        Self { is_clean: true, ..self }
    }

    /// Enumerates the collisions and runs each. Once the enumeration is complete, an early stop is not an error: the
    /// result holds the collisions run so far.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<Collisions> {
        let settings = settings.pooled();
        if self.is_clean && self.products.is_empty() {
            return Err(Error::Invalid("a clean collision needs something to make".into()));
        }
        let objects = [self.objects[0].without_marks()?, self.objects[1].without_marks()?];
        let blank = combine(&objects, Operation::Or, &settings, limits)?.blank();
        check_separable(&blank, "a collision")?;
        let (first, origin) = objects[0].moved_to_origin()?;
        let (second, _) = objects[1].moved_to_origin()?;
        let orbits = [orbit(&first, "first", &settings, limits)?, orbit(&second, "second", &settings, limits)?];
        if !orbits.iter().any(Orbit::moves) {
            return Err(Error::Invalid("neither pattern moves, so they never meet".into()));
        }
        let mut runner = CollisionRunner {
            settler: Settler::new(blank.rule(), &settings)?,
            replay: Replay::new(blank.rule(), &settings)?,
            blank: &blank,
            origin,
            limits: &limits.without_progress(),
        };
        let wanted = (!self.products.is_empty()).then(|| runner.wanted(&self.products)).transpose()?;
        let (approaches, _claim) = approaches(&orbits, blank.rule(), limits)?.into_parts();
        check_listable(&approaches.len().into(), "collisions", &settings.allowance(limits))?;
        let ways = approaches.len() as u64;
        let (mut collisions, mut tried, mut unsettled) = (Vec::new(), 0u64, 0);
        let stop = early_stop(approaches.into_iter().try_for_each(|approach| {
            limits.report(tried.into(), tried as f64 / ways as f64);
            runner.settler.load_cells(&approach.cells)?;
            let ash = runner.settle()?;
            unsettled += u64::from(ash.is_none());
            let is_wanted = match (&wanted, &ash) {
                (None, _) => true,
                (_, None) => false,
                (Some(wanted), Some(ash)) => {
                    self.accepts(&ash.tally(), &wanted.objects) && runner.has_all(&wanted.constellations, &settings)?
                }
            };
            if is_wanted {
                collisions.push(runner.describe(approach, ash.as_ref())?);
            }
            tried += 1;
            Ok(())
        }))?;
        collisions.sort_by_cached_key(|collision| {
            let count: u64 = collision.objects.iter().map(|object| object.count).sum();
            let codes: Vec<String> = collision.objects.iter().map(|object| object.apgcode.clone()).collect();
            (collision.lifespan.is_none(), count, codes, collision.lifespan.clone())
        });
        Ok(Collisions { ways, tried, unsettled, stop, collisions, blank })
    }

    /// Returns whether the objects `left` by a collision pass the filter for the `wanted` product.
    fn accepts(&self, left: &Tally, wanted: &Tally) -> bool {
        if self.is_clean || wanted.is_empty() {
            return left == wanted;
        }
        wanted.iter().all(|(code, count)| left.get(code).is_some_and(|left| left >= count))
    }
}

/// Returns the phases and the displacement of a periodic object. `which` names the pattern in the error if it is not
/// periodic.
fn orbit(pattern: &Pattern, which: &str, settings: &Settings, limits: &Limits) -> Result<Orbit> {
    let cycle = if pattern.is_empty() { None } else { short_cycle(pattern, settings, limits)? };
    let Some(cycle) = cycle.filter(|cycle| cycle.starts_with(pattern)) else {
        let kinds = "still life, oscillator or ship with a period of up to 2^14";
        return Err(Error::Invalid(format!("the {which} pattern is no {kinds}")));
    };
    let displacement = cycle.displacement.map(|at| i64::try_from(at).expect("nothing goes far in a short period"));
    Ok(Orbit { phases: first_phases(pattern, cycle.period, settings, limits)?, displacement })
}

/// What a collision has to leave.
#[derive(Default)]
struct Wanted {
    /// The objects of all products.
    objects: Tally,
    /// Each product of several objects, whose arrangement matters too, with how many of it are wanted.
    constellations: Vec<(Pattern, u64)>,
}

/// The engines and settings that are reused from one collision to the next.
struct CollisionRunner<'a> {
    settler: Settler,
    replay: Replay,
    blank: &'a Pattern,
    /// The position of an approach's cell (0, 0) in the caller's coordinates.
    origin: [BigInt; 2],
    limits: &'a Limits,
}

impl CollisionRunner<'_> {
    /// Runs the pattern that is loaded in the settler. Returns its ash, or `None` if it is given up before it settles.
    fn settle(&mut self) -> Result<Option<Ash>> {
        while self.settler.generation() < MAX_GENERATIONS && self.settler.work() < MAX_WORK {
            self.limits.check()?;
            if self.settler.step(self.limits)? {
                return Ok(Some(self.settler.ash().clone()));
            }
        }
        Ok(None)
    }

    /// Runs each product until it settles, and returns what they leave.
    fn wanted(&mut self, products: &[Pattern]) -> Result<Wanted> {
        let mut wanted = Wanted::default();
        for product in products {
            self.settler.load(&product.clone().with_rule(self.blank.rule().clone()))?;
            let ash = self.settle()?.ok_or_else(|| Error::Invalid("what is to be made does not settle".into()))?;
            let tally = ash.tally();
            if tally.is_empty() && !product.is_empty() {
                return Err(Error::Invalid("what is to be made dies out under this rule".into()));
            } else if ash.flies_apart() {
                return Err(Error::Invalid(
                    "what is to be made flies apart; give its objects as several products".into(),
                ));
            } else if tally.values().sum::<u64>() > 1 {
                let count = products.iter().filter(|other| *other == product).count() as u64;
                wanted.constellations.push((self.settler.pattern(self.blank)?, count));
            }
            tally.into_iter().for_each(|(code, count)| *wanted.objects.entry(code).or_default() += count);
        }
        Ok(wanted)
    }

    /// Returns whether the ash that the settler holds has enough copies of each constellation.
    fn has_all(&self, constellations: &[(Pattern, u64)], settings: &Settings) -> Result<bool> {
        for (cells, count) in constellations {
            let found =
                Search::new(cells).counting_only().run(&self.settler.pattern(self.blank)?, settings, self.limits)?;
            if found.count < (*count).into() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn describe(&mut self, Approach { cells, pose }: Approach, ash: Option<&Ash>) -> Result<Collision> {
        let rule = self.blank.rule();
        let near = Pattern::from_states(rule.clone(), cells.iter().map(|([x, y], state)| (x, y, state)))?;
        let lifespan = ash.map(|ash| self.replay.lifespan(&near, ash, &[], self.limits)).transpose()?;
        let [dx, dy] = &self.origin;
        let pattern = near.shifted(dx.clone(), dy.clone())?;
        Ok(Collision {
            rle: rle_body(&near)?,
            placing: Pose { x: pose.x + dx, y: pose.y + dy, ..pose }.placing(),
            lifespan: lifespan.map(BigUint::from),
            objects: ash.map(|ash| ranked_tally(&ash.tally(), rule)).unwrap_or_default(),
            pattern,
        })
    }
}

impl Collisions {
    /// Lays all the collisions out in one pattern, in rows from the top. Debris and ships from one may reach another.
    pub fn stamp_collection(&self, settings: &Settings) -> Result<Pattern> {
        /// The cells between two collisions, which is room for most reactions.
        const GAP: u32 = 60;
        let patterns: Vec<&Pattern> = self.collisions.iter().map(|collision| &collision.pattern).collect();
        Ok(side_by_side(&patterns, GAP, settings)?.unwrap_or_else(|| self.blank.clone()))
    }
}
