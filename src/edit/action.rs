//! All that can be done to an editor.

use crate::format::Document;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::RuleString;
use num_bigint::{BigInt, BigUint};

/// Something for an [`Editor`](crate::edit::Editor) to do. Those from `Toggle` to `Open` are *edits*, which
/// can be undone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Advances by so many generations. If it is cancelled, it keeps those that were completed.
    Advance(BigUint),
    /// Goes one generation back, but not to before the last edit.
    StepBack,
    /// Goes back to the pattern as it was opened or last edited.
    Reset,
    /// Flips the cell at (x, y): empties it if it has state 1, and else gives it that.
    Toggle(BigInt, BigInt),
    /// Adds a pattern's cells. On a torus they wrap.
    Stamp(Pattern),
    /// Replaces the cells of a rectangle with random ones.
    Fill {
        /// Only its part on the grid is filled, which can be 4096 cells on a side.
        area: Rect,
        /// The share of live cells, from 0 to 1.
        density: f64,
        /// One seed gives the same cells every time.
        seed: u64,
    },
    /// Removes the cells of a rectangle.
    Erase(Rect),
    /// Removes all cells.
    Clear,
    /// Changes the rule, and the grid if the string has a suffix.
    SetRule(RuleString),
    /// Replaces the pattern, with its name and comments.
    Open(Document),
    /// Takes back the last edit, and goes to the generation that it was made at.
    Undo,
    /// Notes that the front end has saved the document.
    MarkSaved,
    /// An edit: gives the cell at (x, y) a state from 1 up, or empties it if it has that state.
    Draw(BigInt, BigInt, u8),
}
