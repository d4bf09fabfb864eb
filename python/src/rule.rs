//! The class `Rule`, and the conversion of rule arguments.

use crate::arguments::{Value, narrow, one_or_many, path, plain, positive};
use crate::errors::{Outcome, bad_input};
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::results::Fields;
use crate::work::Work;
use life::analysis::survey;
use life::format::ReadOptions;
use life::{Grid, RuleRange, RuleString};
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyString};
use std::path::PathBuf;

/// A rule of any family, and the bounded grid that its suffix names, if it has one.
///
/// The text is a rule string ("B36/S23", "345/3/6", "B3/S23:T64,64"), a name ("HighLife", "WireWorld", "LifeHistory"),
/// or the name or the path of a rule file. Rule files are also looked for in the list `rule_folders`.
/// Wherever a rule is needed, its text will do. Two spellings of one rule are equal.
#[pyclass(module = "life", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rule(RuleString);

/// Consumes the keyword `rule_folders`. Returns read options that search those folders and the usual ones.
pub fn rule_search_options(keywords: &mut Keywords<'_, '_>) -> Outcome<ReadOptions> {
    let paths = |value: &Value<'_>| one_or_many(value)?.iter().map(path).collect();
    let folders: Vec<PathBuf> = keywords.take("rule_folders", paths)?.unwrap_or_default();
    Ok(folders.into_iter().fold(ReadOptions::default().with_usual_rule_folders(), ReadOptions::with_rule_folder))
}

/// Extracts a rule from a `Rule`, or from the text or path that a `Rule` is made from.
pub fn rule_string(value: &Value<'_>) -> Outcome<RuleString> {
    if value.is_instance_of::<Rule>() {
        return Ok(plain::<Bound<'_, Rule>>(value)?.get().0.clone());
    }
    find(value, &mut Keywords::new(None))
}

fn find(text: &Value<'_>, keywords: &mut Keywords<'_, '_>) -> Outcome<RuleString> {
    let (name, places) = (rule_name(text)?, rule_search_options(keywords)?);
    // A path may name a pipe, and opening that can wait for ever.
    let may_be_brief = text.is_instance_of::<PyString>() && !name.contains('.');
    Work::default().try_briefly(text.py(), may_be_brief, move |_, limits| {
        places.clone().with_limits(limits.clone()).find_rule(&name)
    })
}

/// Extracts the text of a rule, or the path of its file.
pub fn rule_name(value: &Value<'_>) -> Outcome<String> {
    if value.is_instance_of::<PyString>() { plain(value) } else { Ok(path(value)?.to_string_lossy().into()) }
}

/// Consumes the keywords `min_rule`, `max_rule` and `totalistic`.
pub fn rule_range(keywords: &mut Keywords<'_, '_>) -> Outcome<RuleRange> {
    let [least, most] =
        [keywords.take("min_rule", rule_string)?, keywords.take("max_rule", rule_string)?].map(|it| Some(it?.rule));
    Ok(RuleRange::new(least, most, keywords.flag("totalistic")?)?)
}

/// Draws `count` isotropic rules at random from a range, each with the same chance.
///
/// Options:
///     min_rule, max_rule: each rule has all transitions of the first, and only those of the second. By default all but B0 are free.
///     totalistic: keeps to rules that depend only on the number of neighbours.
///     seed: an int with which the same rules are drawn again.
#[pyfunction]
#[pyo3(signature = (count, **options))]
pub fn sample_rules(count: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Vec<Rule>> {
    /// The most rules in one list, which take a few seconds to draw.
    const MOST_RULES: usize = 1 << 20;
    let (count, mut keywords) = (positive(count)?, Keywords::new(options));
    let (range, seed) = (rule_range(&mut keywords)?, keywords.take("seed", narrow)?.unwrap_or_else(life::fresh_seed));
    keywords.finish()?;
    if count > MOST_RULES {
        return Err(bad_input("at most 2**20 rules are drawn at a time"));
    }
    Ok(range.samples(seed).take(count).map(Rule::from).collect())
}

impl From<life::Rule> for Rule {
    fn from(rule: life::Rule) -> Self {
        Self::of(&life::Pattern::default().with_rule(rule))
    }
}

impl Rule {
    pub fn of(pattern: &life::Pattern) -> Self {
        let mut string = RuleString::default();
        (string.rule, string.grid) = (pattern.rule().clone(), pattern.grid().copied());
        Self::whole(string)
    }

    /// Makes a `Rule` that always specifies the grid, unlike a rule string without a suffix. Equal rules therefore act
    /// alike.
    fn whole(mut string: RuleString) -> Self {
        string.has_suffix = true;
        Self(string)
    }

    fn blank(&self) -> life::Result<life::Pattern> {
        life::Pattern::default().with_rule_string(&self.0)
    }
}

#[pymethods]
impl Rule {
    #[new]
    #[pyo3(signature = (text=None, **options))]
    fn new(text: Option<&Value<'_>>, options: Option<&Options<'_>>) -> Outcome<Self> {
        let mut keywords = Keywords::new(options);
        let string = text.map(|text| find(text, &mut keywords)).transpose()?;
        keywords.finish()?;
        Ok(Self::whole(string.unwrap_or_default()))
    }

    /// How many states a cell can have, from 2 to 256.
    #[getter]
    fn states(&self) -> u32 {
        self.0.rule.states()
    }

    /// The counts of live neighbours at which a cell is born, or None if the rule depends on more than counts.
    #[getter]
    fn births(&self) -> Option<Vec<u32>> {
        self.0.rule.births()
    }

    /// The counts of live neighbours at which a cell survives, or None if the rule depends on more than counts.
    #[getter]
    fn survivals(&self) -> Option<Vec<u32>> {
        self.0.rule.survivals()
    }

    /// The births and the survivals as two sets of names such as "2a", or None unless the rule is isotropic with two states.
    #[getter]
    fn transitions<'py>(&self, py: Python<'py>) -> Outcome<Option<(Bound<'py, PyFrozenSet>, Bound<'py, PyFrozenSet>)>> {
        let Some([births, survivals]) = self.0.rule.transition_names() else { return Ok(None) };
        Ok(Some((PyFrozenSet::new(py, births)?, PyFrozenSet::new(py, survivals)?)))
    }

    /// Makes an isotropic rule from its births and survivals, each a name such as "2a", or a count for all its letters.
    #[staticmethod]
    fn from_transitions(births: &Value<'_>, survivals: &Value<'_>) -> Outcome<Self> {
        let names =
            |all: &Value<'_>| all.try_iter()?.map(|name| Ok(name?.str()?.to_string())).collect::<PyResult<Vec<_>>>();
        Ok(life::Rule::from_transition_names(names(births)?, names(survivals)?)?.into())
    }

    /// Returns a `RuleSurvey`: the rule's names and spellings, and whether its soups die, settle, stay chaotic or explode.
    ///
    /// The options are `threads`, `memory`, `timeout` and `progress`, as for `Pattern.advanced`.
    #[pyo3(signature = (**options))]
    fn survey(&self, py: Python<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        let rule = self.0.rule.clone();
        let found = Work::without_backend(Keywords::new(options))?
            .run(py, move |settings, limits| survey(&rule, settings, limits))?;
        Fields::new(py).with("rule", Self::from(self.0.rule.clone()))?.result("RuleSurvey", &found)
    }

    /// Whether empty space comes alive.
    #[getter]
    fn has_b0(&self) -> bool {
        self.0.rule.has_b0()
    }

    /// Whether every rotation and reflection of a pattern evolves as the pattern does.
    #[getter]
    fn is_isotropic(&self) -> bool {
        self.0.rule.is_isotropic()
    }

    /// The suffix that names the rule's bounded grid, as in "T64,64", or None on the unbounded plane.
    #[getter]
    fn grid(&self) -> Option<String> {
        self.0.grid.as_ref().map(Grid::to_string)
    }

    /// The Rect that the rule's grid covers, or None if the grid is infinite.
    #[getter]
    fn grid_rect(&self) -> Option<Rect> {
        self.0.grid?.rect().map(Rect)
    }

    /// Pickles the rule as the `rule` attribute of an empty pattern, since a pattern carries its rule file with it.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Outcome<(Value<'py>, (Pattern, &'static str))> {
        Ok((py.import("builtins")?.getattr("getattr")?, (self.blank()?.into(), "rule")))
    }

    fn __str__(&self) -> Outcome<String> {
        Ok(self.blank()?.rule_string())
    }

    fn __repr__(&self) -> Outcome<String> {
        Ok(format!("Rule({:?})", self.__str__()?))
    }
}
