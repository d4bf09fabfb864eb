//! The sentences that say what was searched.

use crate::geometry::Orientation;
use crate::search::request::plan::{Goal, Search, Wanted};
use crate::search::wording::counted;

/// How large the patterns of some stages can be.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Size([i64; 2]),
    Width(u32),
    /// A width for each of the symmetries of an orthogonal ship, given by the number of free columns.
    Columns(u32),
    MostCells(u32),
    /// The search's own number of cells or margin.
    AsGiven,
    Any,
}

/// Describes the patterns of a search that are within `extent`, as in "period-3 oscillators in a 7x7 box under B3/S23".
pub(super) fn describe(search: &Search, extent: Extent) -> String {
    let margin = counted(search.margin(), "cell");
    let mut words = match &search.goal {
        Goal::Ship(speed) => format!("{speed} ships"),
        Goal::Oscillator(period) => format!("period-{period} oscillators"),
        Goal::Catalysts(goal) => goal.words(&search.rule),
        Goal::Rules(goal) => {
            let most = search
                .max_population
                .map(|cells| format!(", with at most {} in any generation", counted(cells, "cell")));
            let first = if search.wanted == Wanted::First { ", until the first" } else { "" };
            return goal.words() + &most.unwrap_or_default() + first;
        }
        Goal::StillLife => "strict still lifes".into(),
        Goal::PseudoStillLife => "pseudo still lifes".into(),
        Goal::Parent { generations, .. } => {
            format!(
                "ancestors {} back, within {margin} of the pattern's rectangle",
                counted(*generations, "generation")
            )
        }
        Goal::Completion { period: 1, speed: None, .. } => "still completions of the drawing".into(),
        Goal::Completion { period, speed, .. } => {
            let motion = speed.map_or_else(|| format!("period-{period}"), |speed| speed.to_string());
            format!("{motion} completions of the drawing that stay within {margin} of its rectangle")
        }
    };
    if matches!(search.goal, Goal::Ship(_)) && !search.rule.is_symmetric_under(Orientation::SWAP_XY) {
        words += " that move mainly up or down";
    }
    if let Some(cells) = search.cells {
        words += &format!(" of {}", counted(cells, "cell"));
    }
    words += &match extent {
        Extent::Size([width, height]) => format!(" in a {width}x{height} box"),
        Extent::Width(width) => format!(" of any length and a width of up to {width}"),
        Extent::Columns(columns) => {
            let [even, odd, gutter] = [2 * columns, 2 * columns - 1, 2 * columns + 1];
            format!(
                " of any length and a width of up to {columns}, or {odd} if odd, {even} if even and {gutter} with a gutter"
            )
        }
        Extent::MostCells(cells) => format!(" of up to {}", counted(cells, "cell")),
        Extent::AsGiven => String::new(),
        Extent::Any => " of any size".into(),
    };
    if let Some(symmetry) = search.symmetry.filter(|&symmetry| symmetry != Default::default()) {
        words += &format!(", with {symmetry} symmetry");
    } else if search.glide {
        words += ", with a glide reflection";
    }
    if let Some(cells) = search.max_population.filter(|_| !matches!(extent, Extent::MostCells(_))) {
        words += &format!(", of up to {}", counted(cells, "cell"));
    }
    format!("{words}, under {}", search.rule)
}

/// Returns the words that say which solutions count as one, if the search lists or counts them.
pub(in crate::search) fn equivalence(search: &Search) -> &'static str {
    match search.wanted {
        Wanted::First | Wanted::Smallest => "",
        _ if matches!(search.goal, Goal::Rules(_)) => "",
        _ if search.given_cells().is_some() || search.is_by_trial() => ", each in its place",
        _ if search.seeks_still_lifes() => ", up to translation and the rule's symmetries",
        _ => ", up to translation, phase and the rule's symmetries",
    }
}
