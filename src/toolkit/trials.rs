//! Tries many placings of one pattern beside another, on all cores: the inner loop of a search for a reaction.

use super::combine::{Operation, combine};
use crate::analysis::census::report::{Census, census};
use crate::analysis::identify::apgcode::apgcode;
use crate::engine::{Settings, map_on_all_cores};
use crate::error::{Error, Result, Stop, quoted};
use crate::geometry::placing::Placing;
use crate::geometry::{Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::str::FromStr;

/// What [`try_placings`] asks of each pattern at the end of its run. Parsed from the variant's name in snake case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ask {
    /// The number of live cells.
    #[default]
    Population,
    /// The bounding box.
    BoundingBox,
    /// The [`Pattern::key`].
    Key,
    /// The [`Pattern::symmetric_key`].
    SymmetricKey,
    /// The [`apgcode`].
    Apgcode,
    /// The [`census`].
    Census,
    /// The pattern itself.
    Pattern,
}

/// The answer to an [`Ask`] of the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are those of `Ask`")]
pub enum Answer {
    Population(BigUint),
    BoundingBox(Option<Box<Rect>>),
    /// A key of either kind.
    Key(Vec<u8>),
    Apgcode(Option<String>),
    Census(Box<Census>),
    Pattern(Pattern),
}

impl FromStr for Ask {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "population" => Ok(Self::Population),
            "bounding_box" => Ok(Self::BoundingBox),
            "key" => Ok(Self::Key),
            "symmetric_key" => Ok(Self::SymmetricKey),
            "apgcode" => Ok(Self::Apgcode),
            "census" => Ok(Self::Census),
            "pattern" => Ok(Self::Pattern),
            _ => Err(Error::Invalid(format!(
                "{} is not population, bounding_box, key, symmetric_key, apgcode, census or pattern",
                quoted(name)
            ))),
        }
    }
}

impl Ask {
    /// Asks one pattern. A question that may never end gets its usual timeout, unless `limits` has one.
    fn answer(self, pattern: Pattern, settings: &Settings, limits: &Limits) -> Result<Answer> {
        let patient = || limits.clone().with_default_timeout(Census::DEFAULT_TIMEOUT);
        let allowance = || settings.allowance(limits);
        Ok(match self {
            Self::Population => Answer::Population(pattern.population()),
            Self::BoundingBox => Answer::BoundingBox(pattern.bounding_box().map(Box::new)),
            Self::Key => Answer::Key(pattern.least_key(&[Orientation::SAME], &allowance)?),
            Self::SymmetricKey => Answer::Key(pattern.least_key(&pattern.rule().symmetries(), &allowance)?),
            Self::Apgcode => Answer::Apgcode(apgcode(&pattern, settings, &patient())?),
            Self::Census => {
                let census = census(&pattern, settings, &patient())?;
                census.stop.map_or(Ok(Answer::Census(Box::new(census))), Err)?
            }
            Self::Pattern => Answer::Pattern(pattern),
        })
    }
}

impl Answer {
    /// Estimates the memory that the answer owns, with its copy in a front end.
    fn heap_bytes(&self) -> u64 {
        /// An upper bound on a small report or one of its rows, as a Python object.
        const BYTES_PER_RECORD: usize = 1 << 10;
        match self {
            Self::Population(count) => count.bits() / 4,
            Self::BoundingBox(_) => 2 * size_of::<Rect>() as u64,
            Self::Key(key) => 2 * key.len() as u64,
            Self::Apgcode(code) => 2 * code.as_ref().map_or(0, String::len) as u64,
            Self::Census(census) => (BYTES_PER_RECORD * (2 + census.objects.len() + census.ships.len())) as u64,
            Self::Pattern(pattern) => pattern.bytes(),
        }
    }
}

/// For each placing, puts `moving` there beside `fixed`, advances the two by `generations`, and asks about the result.
/// Returns the answers in the order of the placings. The threads and the memory of the settings are for all of them
/// together, and progress counts them. An early stop is an error.
///
/// ```
/// use life::analysis::{Answer, Ask, Placing, try_placings};
///
/// let [block, glider] = ["2o$2o!", "bo$2bo$3o!"].map(|cells| cells.parse::<life::Pattern>().unwrap());
/// let placings = [Placing::at(10, -10), "gen2,flipx,-10,-10".parse()?];
/// let answers = try_placings(&block, &glider, placings, 100u8, Ask::Population, &Default::default(), &Default::default())?;
/// assert_eq!(answers, [9u8, 9].map(|cells| Answer::Population(cells.into())));
/// # Ok::<(), life::Error>(())
/// ```
pub fn try_placings(
    fixed: &Pattern,
    moving: &Pattern,
    placings: impl IntoIterator<Item = Placing, IntoIter: Send>,
    generations: impl Into<BigUint>,
    ask: Ask,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Answer>> {
    let generations = generations.into();
    let try_one = |[fixed, moving]: &[Pattern; 2], placing: &Placing, settings: &Settings, limits: &Limits| {
        limits.check()?;
        let both = [fixed.clone(), placing.apply(moving, settings, limits)?];
        let end = combine(&both, Operation::Or, settings, limits)?.advanced_within(&generations, settings, limits)?;
        ask.answer(end, settings, limits)
    };
    let make_job = || {
        let both = [fixed, moving].map(Pattern::for_another_thread);
        move |_, placing: Placing, settings: &Settings, limits: &Limits, is_full: bool| match is_full {
            true => Err(Stop::Memory.into()),
            false => {
                try_one(&both, &placing, settings, limits).map_err(|it| it.about(format_args!("the placing {placing}")))
            }
        }
    };
    map_on_all_cores(placings.into_iter(), make_job, Answer::heap_bytes, settings, limits)
}
