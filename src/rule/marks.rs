//! Converts between a History or Super rule and the two-state rule that it extends.
//!
//! Under those rules the odd states are alive and the even ones dead. Each state above 1 carries a *mark*: a trail or
//! a label. A mark has no effect on the live cells, except for the boundary, state 6, which kills its neighbours.

use super::states::{Definition, Family, Marking, StateRule};
use super::value::Rule;

impl Rule {
    /// Returns the description of the extra states, if this is a History, Super or Investigator rule.
    pub(super) fn marking(&self) -> Option<Marking> {
        match self.state_rule.as_ref()?.definition {
            Definition::Marked(marking) => Some(marking),
            _ => None,
        }
    }

    /// Whether this is a History or a Super rule. Investigator is defined in the same way, but all of its states
    /// act on their neighbours, so none can be left out as a mere mark.
    #[inline]
    pub(crate) fn has_marks(&self) -> bool {
        self.marking().is_some_and(|marking| marking.family != Family::Investigator)
    }

    /// Whether the population and the bounding box leave out the marks that this rule has.
    #[inline]
    pub(crate) fn hides_marks(&self) -> bool {
        self.has_marks() && !self.counts_marks
    }

    /// Whether the population and the bounding box of a History or Super pattern count its marks. See
    /// [`ReadOptions::with_all_states`](crate::format::ReadOptions::with_all_states).
    pub fn counts_marks(&self) -> bool {
        self.counts_marks
    }

    /// Returns a copy of this rule under which the population and the bounding box count marks.
    pub(crate) fn counting_marks(&self) -> Self {
        Self { counts_marks: true, ..self.clone() }
    }

    /// Returns the two-state rule that a History or Super rule extends. Any other rule is returned as it is.
    pub(crate) fn without_marks(&self) -> Self {
        let Some(marking) = self.marking().filter(|_| self.has_marks()) else {
            return self.clone();
        };
        let name = self.to_string();
        name[..name.len() - marking.family.ending().len()].parse().expect("the rule was made from that name")
    }

    /// Returns the variant of a History or Super rule in which every next state is 0, 1 or the boundary.
    /// Panics for a rule without a marking.
    pub(crate) fn without_trails(&self) -> Self {
        let marking = Marking { leaves_trails: false, ..self.marking().expect("the rule has marks") };
        Self::of_table(self.table).with_states(StateRule::new(
            self.to_string(),
            self.states(),
            Definition::Marked(marking),
        ))
    }

    /// Returns whether a pattern loses its marks when it changes from this rule to `next`, because `next` has no states
    /// for them. A rule file with enough states is trusted to have them, since many extend LifeHistory.
    pub(crate) fn loses_marks_under(&self, next: &Self) -> bool {
        let is_from_file = next.state_rule.as_ref().is_some_and(|rule| rule.file.is_some());
        self.has_marks() && !((next.has_marks() || is_from_file) && next.states() >= self.states())
    }

    /// Returns the state that a cell gets when its pattern changes from this rule to `next`. That is `None` if `next`
    /// lacks the state, but a cell that only loses its mark stays dead or alive. From Super to History, the marks that both have stay.
    pub(crate) fn state_under(&self, next: &Self, state: u8) -> Option<u8> {
        let exists = u32::from(state) < next.states();
        match self.loses_marks_under(next) {
            true if !(exists && next.has_marks()) => Some(state % 2),
            _ => exists.then_some(state),
        }
    }
}
