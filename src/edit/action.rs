//! All that can be done to an editor.

use super::camera::Cell;
use crate::format::Document;
use crate::geometry::{Orientation, Rect};
use crate::pattern::Pattern;
use crate::rule::RuleString;
use num_bigint::{BigInt, BigUint};

/// Something for an [`Editor`](crate::edit::Editor) to do. Those from `Draw` to `Open` are *edits*, which
/// can be undone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Advances by so many generations. If it is cancelled, it keeps those that were completed.
    Advance(BigUint),
    /// Goes to a generation, which may be an earlier one, but not one before the last edit.
    GoTo(BigUint),
    /// Goes one generation back, but not to before the last edit.
    StepBack,
    /// Goes back to the pattern as it was opened or last edited.
    Reset,
    /// Gives the cell at (x, y) a state from 1 up, or empties it if it has that state.
    Draw(BigInt, BigInt, u8),
    /// Gives cells a state, which may be 0. Those outside the grid are left out.
    Paint(Vec<Cell>, u8),
    /// Takes the cells of a rectangle away, and adds them in another place. On a torus they wrap. A move that
    /// starts where the last action's ended takes the same cells on, and leaves those that they had come to lie on.
    Move {
        /// Where they are.
        area: Rect,
        /// How that rectangle is turned.
        orientation: Orientation,
        /// Where its top-left cell then lies.
        to: Cell,
    },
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
    /// Changes the rule, and the grid if the string has a suffix. Cells that lie outside a new grid are centred on it.
    /// Marks that the new rule lacks go, and any other state that it lacks becomes state 1.
    SetRule(RuleString),
    /// Replaces the pattern, with its name and comments.
    Open(Document),
    /// Takes back the last edit, and goes to the generation that it was made at.
    Undo,
    /// Makes the edit again that was last taken back, unless another has been made since.
    Redo,
    /// Notes that the front end has saved the document.
    MarkSaved,
}
