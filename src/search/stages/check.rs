//! The refusals of a search that need no look at its stages.

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::rule::Rule;
use crate::search::request::plan::{Goal, Method, Search, Wanted};
use crate::search::wording::{check_isotropic, refuse};
use std::time::Duration;

/// The longest period, and the most generations back. No method gets through a search of a tenth of it.
const MOST_GENERATIONS: u32 = 1000;
/// The most cells of a still life that is grown from one cell. Each more takes 2.5 times as long, and 40 take years.
pub(super) const MOST_STILL_CELLS: u32 = 64;

/// Fails if the search's rule, numbers or options rule it out.
pub(in crate::search) fn check(search: &Search) -> Result<()> {
    check_rule(&search.rule)?;
    check_numbers(search)?;
    if search.is_by_trial() {
        return check_trials(search);
    }
    check_options(search)?;
    if search.is_by_width() {
        check_by_width(search)?;
    }
    refuse(search.method == Method::Sat && !cfg!(feature = "sat"), Error::Unsupported, "this build has no SAT solver")
}

fn check_rule(rule: &Rule) -> Result<()> {
    let family = if rule.is_triangular() {
        "a triangular rule"
    } else if rule.is_wide() {
        "a rule with a wider neighbourhood"
    } else if rule.has_marks() {
        "a rule with marks, whose boundary cells act on their neighbours"
    } else if rule.state_rule().is_some() && !rule.is_generations() {
        "a rule table"
    } else if rule.states() > 2 && rule.has_b0() {
        "a Generations rule with B0"
    } else {
        return Ok(());
    };
    Err(Error::Unsupported(format!(
        "a search takes two-state and Generations rules of the 3x3 square, and {rule} is {family}"
    )))
}

fn check_numbers(search: &Search) -> Result<()> {
    let generations = match search.goal {
        Goal::Parent { generations, .. } => generations,
        Goal::Catalysts(ref goal) => goal.generations,
        Goal::Rules(ref goal) => goal.generations(),
        _ => search.period().unwrap_or(1),
    };
    let counts =
        [generations].into_iter().chain(search.size.into_iter().flatten()).chain(search.width).chain(search.cells);
    let has_zero = counts.into_iter().any(|count| count == 0);
    refuse(has_zero, Error::Invalid, "a period, a size and a number of cells or generations must be 1 or more")?;
    refuse(generations > MOST_GENERATIONS, Error::TooLarge, "a search can span at most 1,000 generations")?;
    let is_too_many = search.is_by_cells() && search.cells.or(search.max_population) > Some(MOST_STILL_CELLS);
    refuse(is_too_many, Error::TooLarge, "a still life that has no box can have at most 64 cells")?;
    refuse(
        search.goal == Goal::Oscillator(1),
        Error::Invalid,
        "an oscillator's period is 2 or more; search for a still life",
    )?;
    let is_odd = search.rule.alternates() && search.period().is_some_and(|period| period % 2 == 1);
    refuse(is_odd, Error::Invalid, "the background flashes under this rule, so every period is even")?;
    let Some(cells) = search.given_cells() else { return Ok(()) };
    cells.check()?;
    let lacks_state = cells.known().any(|(_, state)| u32::from(state) >= search.rule.states());
    refuse(lacks_state, Error::Invalid, "the pattern has a state that the rule lacks")?;
    match search.goal {
        Goal::Parent { .. } => {
            refuse(cells.area().is_empty(), Error::Invalid, "the pattern is empty, so it is its own parent")
        }
        _ => refuse(
            cells.unknown_count() == 0,
            Error::Invalid,
            "the drawing has no unknown cells; write ? for each, or draw them in state 2 of a History rule",
        ),
    }
}

fn check_options(search: &Search) -> Result<()> {
    let invalid = |is_wrong, message| refuse(is_wrong, Error::Invalid, message);
    let has_cells = search.given_cells().is_some();
    let has_shape = search.size.is_some() || search.symmetry.is_some() || search.glide;
    invalid(has_cells && has_shape, "a parent or a completion takes a margin, and no size, symmetry or glide")?;
    invalid(!has_cells && search.margin.is_some(), "only a parent or a completion takes a margin")?;
    invalid(search.cells.is_some() && !search.seeks_still_lifes(), "only a still life takes a number of cells")?;
    invalid(search.width.is_some() && !matches!(search.goal, Goal::Ship(_)), "only a ship takes a width")?;
    invalid(search.width.is_some() && search.size.is_some(), "give a width or a size, not both")?;
    let has_symmetry = search.symmetry.is_some_and(|symmetry| symmetry != Default::default());
    invalid(search.glide && has_symmetry, "give a glide or a symmetry, not both")?;
    let is_bounded = has_cells
        || search.size.is_some()
        || search.is_by_cells()
            && (search.cells.or(search.max_population).is_some() || search.wanted == Wanted::Smallest);
    let lists =
        "patterns of any size can be infinitely many; give a size to list them, count them or find the smallest";
    invalid(search.wanted != Wanted::First && !is_bounded, lists)?;
    let needs_size = search.cells.is_some() && search.size.is_none() && has_symmetry;
    invalid(needs_size, "a search for symmetric still lifes of a number of cells needs a size")
}

fn check_trials(search: &Search) -> Result<()> {
    let has_shape = [search.width, search.cells, search.margin].iter().any(Option::is_some)
        || search.size.is_some()
        || search.glide;
    let invalid = |is_wrong, message| refuse(is_wrong, Error::Invalid, message);
    invalid(has_shape, "a search for catalysts or rules takes no size, width, margin, glide or number of cells")?;
    invalid(
        search.wanted == Wanted::Smallest,
        "a search for catalysts or rules has no smallest result; it lists the simplest first",
    )?;
    match &search.goal {
        Goal::Catalysts(goal) => {
            check_isotropic(&search.rule, "catalysts")?;
            invalid(search.max_population.is_some(), "a search for catalysts takes no limit on the population")?;
            invalid(
                search.symmetry.is_some_and(|it| it.has_gutter),
                "a search for catalysts takes no gutter; give odd",
            )?;
            goal.check()
        }
        Goal::Rules(goal) => {
            invalid(search.symmetry.is_some(), "a search for rules takes no symmetry")?;
            goal.check()
        }
        _ => Ok(()),
    }
}

/// Fails if a search that is not saved would never end, and so would never report.
pub(in crate::search) fn check_bounded(search: &Search, limits: &Limits) -> Result<()> {
    let is_vast = matches!(&search.goal, Goal::Rules(goal) if goal.is_vast()) && search.max_population.is_none();
    refuse(
        is_vast && search.wanted != Wanted::First && limits.time_left() == Duration::MAX,
        Error::Invalid,
        "more than 2^32 rules cannot all be tried; narrow the range, keep to totalistic rules, bound the population, or give a timeout or a checkpoint",
    )
}

fn check_by_width(search: &Search) -> Result<()> {
    let speed = search.speed().expect("only a ship takes a width");
    let need = if speed.across > 0 {
        "an orthogonal speed"
    } else if speed.along == speed.period {
        "a speed below c"
    } else if search.rule.states() > 2 {
        "a two-state rule, and not a Generations rule"
    } else if search.glide {
        "a ship without a glide"
    } else if search.max_population.is_some() {
        "no limit on the population"
    } else {
        return Ok(());
    };
    Err(Error::Unsupported(format!("a search by width needs {need}; give a size instead")))
}
