//! Isotropic rules as sets of their 102 transitions, such as B3a or S2k, and the ranges between two such rules.

use super::hensel;
use super::table::{ALL_ALIVE, CENTRE, Neighbourhood, TruthTable};
use super::value::Rule;
use crate::collections::split_mix;
use crate::error::{Error, Result, quoted};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use std::sync::LazyLock;

/// A set of transitions. The births are the low bits and the survivals the next, each by count and then by letter.
pub(crate) type Transitions = u128;

/// The shapes that 0 to 8 neighbours can form, up to rotation and reflection.
const SHAPES: usize = 51;

struct Shapes {
    /// The count and the letter of each shape.
    names: Vec<(u32, Option<char>)>,
    /// The number of the transition of each index of a truth table.
    of_index: [u8; ALL_ALIVE + 1],
}

static ALL: LazyLock<Shapes> = LazyLock::new(|| {
    let name = |index: usize| ((index & !CENTRE).count_ones(), hensel::letters(Neighbourhood::Moore)[index & !CENTRE]);
    let mut names: Vec<_> = (0..=ALL_ALIVE).map(name).collect();
    names.sort_unstable();
    names.dedup();
    let number =
        |index| names.binary_search(&name(index)).expect("it is listed") + SHAPES * usize::from(index & CENTRE != 0);
    Shapes { of_index: std::array::from_fn(|index| number(index) as u8), names }
});

/// Returns the transition that decides the fate of a square, given its index in a truth table.
pub(crate) fn transition_of(index: usize) -> Transitions {
    1 << ALL.of_index[index]
}

/// Returns the births or the survivals that a name such as `2a` or `3` stands for.
pub(crate) fn named_transitions(name: &str, is_survival: bool) -> Option<Transitions> {
    let has_name = |&(_, &(count, letter)): &(usize, &(u32, Option<char>))| match name.strip_prefix(&count.to_string())
    {
        Some(rest) => rest.is_empty() || rest.chars().eq(letter),
        None => false,
    };
    let births = ALL.names.iter().enumerate().filter(has_name).map(|(number, _)| 1 << number).sum::<Transitions>();
    (births != 0).then_some(births << (SHAPES * usize::from(is_survival)))
}

impl Rule {
    pub(crate) fn of_transitions(transitions: Transitions) -> Self {
        let numbers = &ALL.of_index;
        Self::of_table(TruthTable::from_fn(|index| transitions >> numbers[index] & 1 != 0))
    }

    /// Returns the transitions that make a cell live, if the rule is isotropic on the 3x3 square and has two states.
    pub(crate) fn transition_set(&self) -> Option<Transitions> {
        let living = (0..=ALL_ALIVE).filter(|&index| self.table.get(index)).map(transition_of);
        (self.has_rule_range() && self.states() == 2).then(|| living.fold(0, |all, transition| all | transition))
    }

    /// The births and the survivals of an isotropic two-state rule of the 3x3 square, each as a count with its letter in
    /// Hensel's notation. 0 and 8 have no letter. `None` for any other rule.
    ///
    /// ```
    /// let rule = life::Rule::from_transition_names(["2a", "3"], ["8"])?;
    /// assert_eq!(rule.to_string(), "B2a3/S8");
    /// assert_eq!(rule.transition_names().unwrap()[0][..3], ["2a", "3a", "3c"]);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn transition_names(&self) -> Option<[Vec<String>; 2]> {
        let set = self.transition_set()?;
        let name =
            |(_, &(count, letter)): (usize, &(u32, Option<char>))| count.to_string().chars().chain(letter).collect();
        Some([0, SHAPES].map(|first| (first..).zip(&ALL.names).filter(|it| set >> it.0 & 1 != 0).map(name).collect()))
    }

    /// Makes an isotropic rule from the names of its births and survivals. A count without a letter stands for all of its letters.
    pub fn from_transition_names<Name: AsRef<str>>(
        births: impl IntoIterator<Item = Name>,
        survivals: impl IntoIterator<Item = Name>,
    ) -> Result<Self> {
        let mut set = 0;
        for (name, is_survival) in
            births.into_iter().map(|it| (it, false)).chain(survivals.into_iter().map(|it| (it, true)))
        {
            let unknown =
                || Error::Invalid(format!("{} is no transition; write one like 3 or 2a", quoted(name.as_ref())));
            set |= named_transitions(name.as_ref(), is_survival).ok_or_else(unknown)?;
        }
        Ok(Self::of_transitions(set))
    }
}

/// The isotropic rules that have all transitions of a minimum rule, and none that a maximum rule lacks.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct RuleRange {
    #[serde_as(as = "DisplayFromStr")]
    min_rule: Rule,
    #[serde_as(as = "DisplayFromStr")]
    max_rule: Rule,
    /// Whether only the totalistic ones among those rules count.
    totalistic: bool,
}

impl RuleRange {
    /// Returns the rules between two, or with `totalistic` those of them that depend only on counts. Without a minimum, no
    /// transition is needed. Without a maximum, all but B0 are allowed.
    pub fn new(min_rule: Option<Rule>, max_rule: Option<Rule>, totalistic: bool) -> Result<Self> {
        let all_but_b0 = ((1 << (2 * SHAPES)) - 1) & !transition_of(0);
        let min_rule = min_rule.map_or_else(|| Rule::of_transitions(0), |rule| rule.without_marks());
        let max_rule = max_rule.map_or_else(|| Rule::of_transitions(all_but_b0), |rule| rule.without_marks());
        let range = Self { min_rule, max_rule, totalistic };
        range.bounds().map(|_| range)
    }

    pub(crate) fn of_bounds([least, most]: [Transitions; 2], totalistic: bool) -> Self {
        Self { min_rule: Rule::of_transitions(least), max_rule: Rule::of_transitions(most), totalistic }
    }

    /// The rule with the fewest transitions, as it was given.
    pub fn min_rule(&self) -> &Rule {
        &self.min_rule
    }

    /// The rule with the most transitions, as it was given.
    pub fn max_rule(&self) -> &Rule {
        &self.max_rule
    }

    /// Whether only totalistic rules count.
    pub fn is_totalistic(&self) -> bool {
        self.totalistic
    }

    /// Returns the sets of transitions of which each rule has all or none: single ones, or all of one count.
    pub(crate) fn groups(&self) -> &'static [Transitions] {
        static SINGLE: LazyLock<Vec<Transitions>> =
            LazyLock::new(|| (0..2 * SHAPES).map(|number| 1 << number).collect());
        static BY_COUNT: LazyLock<Vec<Transitions>> = LazyLock::new(|| {
            (0..18).filter_map(|number| named_transitions(&(number % 9).to_string(), number >= 9)).collect()
        });
        if self.totalistic { &BY_COUNT } else { &SINGLE }
    }

    /// Returns the transitions that all rules of the range have, and those that any has. Fails if there is no rule.
    pub(crate) fn bounds(&self) -> Result<[Transitions; 2]> {
        let set = |rule: &Rule| {
            let need = "a range of rules is between isotropic two-state rules of the 3x3 square";
            rule.transition_set().ok_or_else(|| Error::Unsupported(format!("{need}, and {rule} is not one")))
        };
        let (least, most) = (set(&self.min_rule)?, set(&self.max_rule)?);
        let least: Transitions = self.groups().iter().filter(|&group| group & least != 0).sum();
        let most: Transitions = self.groups().iter().filter(|&group| group & !most == 0).sum();
        if least & !most != 0 {
            let kind = if self.totalistic { "totalistic " } else { "" };
            let Self { min_rule, max_rule, .. } = self;
            let lacked = Rule::of_transitions(least & !most).transition_names().unwrap_or_default();
            let lacked =
                ["B", "S"].iter().zip(&lacked).find_map(|(side, names)| Some(format!("{side}{}", names.first()?)));
            let lacked = lacked.unwrap_or_default();
            return Err(Error::Invalid(format!(
                "no {kind}rule has all transitions of {min_rule} and only those of {max_rule}: that would need {lacked}"
            )));
        }
        Ok([least, most])
    }

    /// Returns the groups of transitions in which the rules differ.
    fn free_groups(&self) -> impl Iterator<Item = Transitions> {
        let [least, most] = self.bounds().unwrap_or_default();
        self.groups().iter().copied().filter(move |group| group & most & !least != 0)
    }

    /// The number of rules, which is a power of two.
    pub fn count(&self) -> u128 {
        1 << self.free_groups().count()
    }

    /// Draws rules at random without end, each with the same chance. A seed always gives the same ones.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Rule> + use<> {
        let ([least, _], free) = (self.bounds().unwrap_or_default(), self.free_groups().collect::<Vec<_>>());
        (0..).map(move |number: u64| {
            let stream = split_mix(split_mix(seed) ^ number);
            let chosen = (0..).zip(&free).filter(|&(group, _)| split_mix(stream ^ split_mix(group)) & 1 != 0);
            Rule::of_transitions(chosen.fold(least, |all, (_, group)| all | group))
        })
    }

    /// Describes the rules, as in "the totalistic rules from B3/S23 to B36/S23".
    pub(crate) fn words(&self) -> String {
        format!(
            "the {} rules from {} to {}",
            if self.totalistic { "totalistic" } else { "isotropic" },
            self.min_rule,
            self.max_rule
        )
    }
}
