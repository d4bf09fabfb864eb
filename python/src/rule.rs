//! The class `Rule`, and the conversion of rule arguments.

use crate::arguments::{Value, one_or_many, path, plain};
use crate::errors::Outcome;
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::work::Work;
use life::format::ReadOptions;
use life::{Grid, RuleString};
use pyo3::prelude::*;
use pyo3::types::PyString;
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
