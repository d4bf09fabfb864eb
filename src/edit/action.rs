//! The commands that change an editor.

use super::camera::Cell;
use crate::format::Document;
use crate::geometry::{Orientation, Rect};
use crate::pattern::Pattern;
use crate::rule::RuleString;
use num_bigint::{BigInt, BigUint};

/// A command for an [`Editor`](crate::edit::Editor). The variants from `Draw` to `Open` are *edits*, which can be
/// undone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Advances by a number of generations. If cancelled, the editor keeps the generations that were completed.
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
    /// Moves the cells of a rectangle to another place. On a torus they wrap. If the last action was a move that ended
    /// at `area`, only the cells that it moved go on, and the cells that they landed on stay behind.
    Move {
        /// The rectangle that holds the cells to move.
        area: Rect,
        /// The rotation or reflection to apply to the rectangle.
        orientation: Orientation,
        /// The new position of the rectangle's top-left cell.
        to: Cell,
    },
    /// Adds a pattern's cells. On a torus they wrap.
    Stamp(Pattern),
    /// Replaces the cells of a rectangle with random ones.
    Fill {
        /// The rectangle to fill. Only its part on the grid is filled, which can be at most 4096 cells on a side.
        area: Rect,
        /// The share of live cells, from 0 to 1.
        density: f64,
        /// The random seed. The same seed gives the same cells every time.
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
    /// Repeats the edit that was last undone, unless another has been made since.
    Redo,
    /// Notes that the front end has saved the document.
    MarkSaved,
}
