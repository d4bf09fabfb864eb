//! Looks for one needle in many generations of a run, with its forms and probes made once.

use super::copies::Copies;
use super::forms::Form;
use super::joined::has_room_for;
use super::matcher::Probes;
use super::search::Search;
use crate::allowance::Allowance;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::CellList;
use crate::geometry::placing::Pose;
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_traits::Zero;

pub(crate) struct Lookout {
    /// The forms with their probes: one set, or one for even and one for odd generations if the background flashes.
    sets: Vec<(Vec<Form>, Probes)>,
}

impl Lookout {
    /// Prepares to look for `needle` in the generations of `pattern`.
    pub fn new(needle: &Pattern, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Self> {
        let (search, allowance) = (Search::new(needle), settings.allowance(limits));
        let (needle, live) = (search.needle_for(pattern, &allowance)?, pattern.live_cells(&allowance)?);
        let set = |parity: u8| {
            let (mut forms, period) = search.forms(&needle, &needle.origin(), parity.into(), settings, limits)?;
            // Against the other background, the cells of a needle with one phase would stand for its opposite.
            forms.retain(|_| {
                period > 1 || needle.background_is_alive() == needle.rule().background_is_alive(parity == 1)
            });
            forms.retain(|form| pattern.grid().is_none_or(|grid| has_room_for(grid, form)));
            Probes::new(&forms, false, &live, &allowance).map(|probes| (forms, probes))
        };
        Ok(Self { sets: (0..=u8::from(pattern.rule().alternates())).map(set).collect::<Result<_>>()? })
    }

    /// Returns the side of a square that holds any copy with the empty cells around it.
    pub fn extent(&self) -> i64 {
        self.sets.iter().map(|set| set.1.extent).fold(0, i64::max)
    }

    fn copies(&self, pattern: &Pattern, allowance: &Allowance) -> Result<(Copies, &[Form])> {
        let (forms, probes) = &self.sets[usize::from(pattern.generation().bit(0)) % self.sets.len()];
        Ok((Copies::find(&pattern.live_cells(allowance)?, forms, probes, &[], allowance)?, forms))
    }

    pub fn sees_a_copy(&self, pattern: &Pattern, allowance: &Allowance) -> Result<bool> {
        Ok(!self.copies(pattern, allowance)?.0.count().is_zero())
    }

    /// Returns the copies in reading order, each with its cells relative to its corner.
    pub fn all_copies(&self, pattern: &Pattern, allowance: &Allowance) -> Result<Vec<(Pose, &CellList)>> {
        let (copies, forms) = self.copies(pattern, allowance)?;
        let with_cells = |pose: Pose| {
            let form = forms.iter().find(|form| (form.orientation, form.phase) == (pose.orientation, pose.phase))?;
            Some((pose, &form.cells))
        };
        Ok(copies.poses(&copies.count(), forms, allowance)?.into_iter().filter_map(with_cells).collect())
    }
}
