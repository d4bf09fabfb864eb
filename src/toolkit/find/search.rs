//! A search for a needle, from its options to its result.

use super::copies::Copies;
use super::forms::{Form, phases};
use super::joined;
use super::matcher::Probes;
use crate::allowance::Allowance;
use crate::analysis::census::short_cycle::short_cycle;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::placing::Pose;
use crate::geometry::{CellList, Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

/// Finds every copy of a needle that no other cell touches, not even at a corner. The search tries each of the rule's
/// symmetries, and every phase if the needle has a period of up to 2^14 under the rule of the pattern that is searched.
///
/// ```
/// use life::{analysis::Search, source::Builtin};
///
/// let [glider, gun] = ["glider", "gosper"].map(|name| Builtin::named(name).unwrap().document());
/// let search = Search::new(glider.pattern()).after(3_000_000_000u64).counting_only();
/// let found = search.run(gun.pattern(), &Default::default(), &Default::default())?;
/// assert_eq!(found.count, 100_000_000u32.into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    needle: Pattern,
    generations: BigUint,
    window: Option<Rect>,
    is_exact: bool,
    may_touch: bool,
    is_listed: bool,
    replacement: Option<Pattern>,
    is_rigid: bool,
}

/// What a [`Search`] found.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// The generation that was searched.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// How many phases of the needle there are: its period, or 1.
    #[serde_as(as = "DisplayFromStr")]
    pub phases: u64,
    /// The number of copies. A set of cells counts once.
    #[serde_as(as = "DisplayFromStr")]
    pub count: BigUint,
    /// The copies in reading order, unless they were only to be counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<Vec<Pose>>,
    /// The pattern that was searched, after any replacement.
    #[serde(skip)]
    pub pattern: Pattern,
}

impl Search {
    /// Creates a search that lists the copies of `needle`.
    pub fn new(needle: &Pattern) -> Self {
        Self {
            needle: needle.without_grid(),
            generations: BigUint::ZERO,
            window: None,
            is_exact: false,
            may_touch: false,
            is_listed: true,
            replacement: None,
            is_rigid: false,
        }
    }

    /// Advances the pattern by `generations` before the search.
    #[must_use]
    pub fn after(self, generations: impl Into<BigUint>) -> Self {
        Self { generations: generations.into(), ..self }
    }

    /// Searches only this part of the advanced pattern, as if nothing lay outside.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Matches the needle only in the phase and orientation in which it was given.
    #[must_use]
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Matches the needle's own cells whatever lies around and between them, as an electron lies on a wire. Copies may then
    /// overlap.
    #[must_use]
    pub fn touching(self) -> Self {
        Self { may_touch: true, ..self }
    }

    /// Counts the copies without listing them, so that there may be any number.
    #[must_use]
    pub fn counting_only(self) -> Self {
        Self { is_listed: false, ..self }
    }

    /// Swaps each copy for another pattern in the same [`Pose`], so with the same top-left corner.
    #[must_use]
    pub fn replacing_with(self, replacement: &Pattern) -> Self {
        Self { replacement: Some(replacement.without_grid()), ..self }
    }

    /// Keeps the replacement's position relative to the needle, instead of aligning their corners. The two are
    /// advanced, turned and moved as one.
    #[must_use]
    pub fn rigid(self) -> Self {
        Self { is_rigid: true, ..self }
    }

    /// Searches `pattern`. An early stop is an error, since an incomplete set of copies would be a wrong answer.
    pub fn run(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Found> {
        let allowance = settings.allowance(limits);
        let needle = self.needle_for(pattern, &allowance)?;
        let replacement =
            self.replacement.as_ref().map(|it| under_rule_of(pattern, it, "replacement", &allowance)).transpose()?;
        let origin = needle.origin();
        let (mut forms, period) =
            self.forms(&needle, &origin, pattern.generation() + &self.generations, settings, limits)?;
        // History and Super marks are simulated only if the caller gets an edited pattern back.
        let start = if replacement.is_some() { pattern.clone() } else { pattern.without_marks()? };
        let mut replaced =
            start.advanced_within(&self.generations, settings, limits)?.within(self.window.as_ref(), &allowance)?;
        let pattern = replaced.live_cells(&allowance)?;
        if let Some(grid) = pattern.grid() {
            forms.retain(|form| joined::has_room_for(grid, form));
        }
        if period == 1 && needle.background_is_alive() != pattern.background_is_alive() {
            limits.warn("only one of the two has a live background, so the copies are the needle's opposite".into());
        }
        let mut new_stamps = None;
        if let Some(replacement) = replacement {
            let origin = if self.is_rigid { origin } else { replacement.origin() };
            let phases = phases(&replacement, &origin, period, settings, limits)?;
            new_stamps = Some(forms.iter().map(|form| form.replacement(&phases, self.is_rigid)).collect::<Vec<_>>());
        }
        let allowance = allowance.less(pattern.tree().bytes());
        let probes = Probes::new(&forms, self.may_touch, &pattern, &allowance)?;
        let copies = Copies::find(&pattern, &forms, &probes, new_stamps.as_deref().unwrap_or_default(), &allowance)?;
        let count = copies.count();
        let matches = self.is_listed.then(|| copies.poses(&count, &forms, &allowance)).transpose()?;
        if let Some(new_stamps) = new_stamps {
            let old_stamps: Vec<CellList> = forms.into_iter().map(|form| form.cells).collect();
            for (stamps, overlay) in [(old_stamps, Overlay::Difference), (new_stamps, Overlay::Union)] {
                let painted =
                    pattern.without_grid().evolved(copies.painted(&stamps, &pattern, &allowance)?, BigUint::ZERO);
                replaced = replaced.combined(&painted, overlay, &allowance)?;
            }
        }
        Ok(Found { generation: pattern.generation().clone(), phases: period, count, matches, pattern: replaced })
    }

    /// Returns the needle under the rule of the `pattern` that is searched.
    pub(super) fn needle_for(&self, pattern: &Pattern, allowance: &Allowance) -> Result<Pattern> {
        let needle = under_rule_of(pattern, &self.needle, "needle", allowance)?;
        if needle.is_empty() { Err(Error::Invalid("the needle has no cells".into())) } else { Ok(needle) }
    }

    /// Returns the forms of the needle that can occur at `generation`, and the needle's number of phases.
    pub(super) fn forms(
        &self,
        needle: &Pattern,
        origin: &[BigInt; 2],
        generation: BigUint,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<(Vec<Form>, u64)> {
        // Refuse a needle that is too large before running it to find its period.
        phases(needle, origin, 1, settings, limits)?;

        let cycle = if self.is_exact { None } else { short_cycle(needle, settings, limits)? };
        let period = cycle.filter(|cycle| cycle.starts_with(needle)).map_or(1, |cycle| cycle.period);
        let phases = phases(needle, origin, period, settings, limits)?;
        // Where the background flashes, the cells of every other phase would stand for their opposite.
        let is_alike =
            |phase: u64| !needle.rule().alternates() || (needle.generation() + phase).bit(0) == generation.bit(0);
        let phases = (0..).zip(phases.iter()).filter(|&(phase, _)| period == 1 || is_alike(phase));
        let orientations = if self.is_exact { vec![Orientation::SAME] } else { needle.rule().symmetries() };
        Ok((Form::all(phases, orientations, needle.rule(), &settings.allowance(limits))?, period))
    }
}

/// Returns the live cells of an `object` under the rule of a `pattern`. Its `name` is for the error if their states do not fit.
fn under_rule_of(pattern: &Pattern, object: &Pattern, name: &str, allowance: &Allowance) -> Result<Pattern> {
    let (object, rule) = (object.live_cells(allowance)?, pattern.rule().without_marks());
    if u32::from(object.tree().highest_state()) >= rule.states() {
        return Err(Error::Invalid(format!("the {name} has states that the rule of the pattern lacks")));
    }
    object.under(rule, allowance)
}
