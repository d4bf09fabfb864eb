//! A first look at a rule: its names, its spellings, its transitions, and what becomes of its soups.

use crate::engine::{Settings, Stepper, map_on_all_cores, stepper};
use crate::error::Result;
use crate::geometry::Area;
use crate::limits::Limits;
use crate::pattern::{Pattern, random};
use crate::rule::Rule;
use serde::Serialize;

/// The number of soups, which shows a fate that one in four has.
const SOUPS: u64 = 16;
/// The side of a soup, in multiples of the rule's reach. Smaller soups die under many rules in which larger ones explode.
const SIDE: i64 = 32;
/// The greatest side of a soup, in cells, which keeps a rule of the widest range to seconds.
const LONGEST_SIDE: i64 = 1 << 10;
/// The generations between two samples of the population: a multiple of the commonest periods.
const STRIDE: u64 = 120;
/// The samples of one soup. Nearly all of Life's settle in that time.
const SAMPLES: usize = 128;
/// A soup has exploded once it has this many cells for each that its square has.
const EXPLODED: u64 = 16;

/// What becomes of a soup, or of most soups of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SoupFate {
    /// No cell is left.
    Dies,
    /// The population repeats.
    Settles,
    /// The population neither repeats nor keeps rising.
    Chaotic,
    /// The population keeps rising.
    Explodes,
}

/// How many soups met each [`SoupFate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "each field is named for its fate")]
pub struct SoupFates {
    pub dies: u64,
    pub settles: u64,
    pub chaotic: u64,
    pub explodes: u64,
}

/// A rule in one notation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Spelling {
    /// `B/S`, `S/B`, `Catagolue`, `HROT` or `MAP`.
    pub notation: &'static str,
    /// The rule string.
    pub text: String,
}

/// What [`survey`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleSurvey {
    /// The rule as reports spell it.
    pub rule: String,
    /// The names that stand for the rule.
    pub names: Vec<&'static str>,
    /// The rule in each notation of the 3x3 square that can express it.
    pub spellings: Vec<Spelling>,
    /// The number of states.
    pub states: u32,
    /// The transitions that give birth, as [`Rule::transition_names`] has them.
    pub births: Option<Vec<String>>,
    /// The transitions that let a cell survive.
    pub survivals: Option<Vec<String>>,
    /// The verdict on the soups, which rests on evidence. They explode if a quarter do, or else are chaotic if half are, or else
    /// die if all do.
    pub fate: SoupFate,
    /// The evidence.
    pub soups: SoupFates,
}

/// Describes a rule, and runs 16 fixed random soups under it for up to 15,360 generations.
///
/// ```
/// use life::analysis::{SoupFate, survey};
///
/// let seeds = survey(&"B2/S".parse()?, &Default::default(), &Default::default())?;
/// assert_eq!((seeds.names.contains(&"Seeds"), seeds.fate), (true, SoupFate::Explodes));
/// # Ok::<(), life::Error>(())
/// ```
pub fn survey(rule: &Rule, settings: &Settings, limits: &Limits) -> Result<RuleSurvey> {
    let (live_rule, side) = (rule.without_marks(), (SIDE * rule.reach()).min(LONGEST_SIDE));
    let job = |_, seed, settings: &Settings, limits: &Limits, _| {
        let allowance = settings.allowance(limits);
        let cells = random::fill(Area::sized([0, 0], [side; 2]), 0.5, seed, &allowance)?;
        let mut stepper = stepper(&live_rule, None, settings)?;
        stepper.load(&Pattern::of_tree(cells, live_rule.clone(), &allowance)?)?;
        // Under a wide rule, a few generations at the speed of light fill the memory.
        fate_of(&mut *stepper, side.pow(2) as u64, if rule.is_wide() { 1 } else { 8 }, limits)
    };
    let fates = map_on_all_cores(0..SOUPS, || job, |_| 0, settings, limits)?;
    let count = |fate| fates.iter().filter(|&&other| other == fate).count() as u64;
    let [dies, settles, chaotic, explodes] =
        [SoupFate::Dies, SoupFate::Settles, SoupFate::Chaotic, SoupFate::Explodes].map(count);
    let (births, survivals) = live_rule.transition_names().map(|[births, survivals]| (births, survivals)).unzip();
    Ok(RuleSurvey {
        rule: rule.to_string(),
        names: rule.names(),
        spellings: rule.spellings().into_iter().map(|(notation, text)| Spelling { notation, text }).collect(),
        states: rule.states(),
        births,
        survivals,
        fate: match () {
            () if 4 * explodes >= SOUPS => SoupFate::Explodes,
            () if 2 * chaotic >= SOUPS => SoupFate::Chaotic,
            () if dies == SOUPS => SoupFate::Dies,
            () => SoupFate::Settles,
        },
        soups: SoupFates { dies, settles, chaotic, explodes },
    })
}

/// Runs a soup whose square has `area` cells, `step` generations at a time.
fn fate_of(stepper: &mut dyn Stepper, area: u64, step: u64, limits: &Limits) -> Result<SoupFate> {
    /// The longest period that is looked for, in samples, and the samples in a row that must show it.
    const LAG: usize = 7;
    let mut samples: Vec<u64> = Vec::new();
    while samples.len() < SAMPLES {
        for _ in 0..STRIDE / step {
            limits.check()?;
            stepper.advance(step, limits)?;
            match stepper.population() {
                0 => return Ok(SoupFate::Dies),
                population if population > EXPLODED * area => return Ok(SoupFate::Explodes),
                _ => {}
            }
        }
        samples.push(stepper.population());
        let latest = || samples.iter().rev();
        if samples.len() >= 2 * LAG && (1..=LAG).any(|lag| latest().take(LAG).eq(latest().skip(lag).take(LAG))) {
            return Ok(SoupFate::Settles);
        }
    }
    // Linear growth adds at least two fifths from each quarter of the run to the next, so an eighth leaves room for old ash.
    let quarters: Vec<u64> = samples.chunks(SAMPLES / 4).map(|quarter| quarter.iter().sum()).collect();
    let is_rising = quarters.windows(2).all(|pair| 8 * pair[1] > 9 * pair[0]);
    Ok(if is_rising { SoupFate::Explodes } else { SoupFate::Chaotic })
}
