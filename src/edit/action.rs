//! The commands that change an editor.

use super::camera::Cell;
use super::excerpt::Excerpt;
use super::paste_mode::PasteMode;
use crate::format::Document;
use crate::geometry::{Orientation, Rect};
use crate::pattern::Pattern;
use crate::rule::RuleString;
use num_bigint::{BigInt, BigUint};

/// A command for an [`Editor`](crate::edit::Editor). The variants from `Draw` to `Resume` are *edits*. Each edit that
/// changes something is a step of Undo. So is a reset, and so are any steps and jumps in time that follow each other.
///
/// Cells that are moved, stepped or substituted *float* until the next edit of another kind: an action on their
/// rectangle takes only them, and leaves whole what they have landed on.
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
    /// Moves the cells of a rectangle to another place. On a torus they wrap.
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
    /// Combines a pattern's cells with those in its bounding box. On a torus they wrap.
    Paste(Pattern, PasteMode),
    /// Runs the cells of a rectangle on their own for some generations, while the rest stands still. A negative number
    /// [rewinds](Pattern::rewound) them.
    StepPart(Rect, i64),
    /// Goes back to the pattern that an [excerpt](crate::edit::Editor::excerpt) was taken from, with other cells in the
    /// place of the excerpt's.
    Substitute(Box<Excerpt>, Pattern),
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
    /// Removes all cells but those of a rectangle.
    EraseOutside(Rect),
    /// Swaps live and dead cells in a rectangle, which has the limits of a fill.
    Invert(Rect),
    /// Removes all cells.
    Clear,
    /// Changes the rule, and the grid if the string has a suffix. Cells that lie outside a new grid are centred on it.
    /// Marks that the new rule lacks go, and cells in any other state that it lacks become empty.
    SetRule(RuleString),
    /// Gives the pattern a name.
    Rename(String),
    /// Replaces the pattern, with its name and comments.
    Open(Document),
    /// Opens work that an earlier editor has run.
    Resume {
        /// The generation to show, with the name and the comments.
        document: Document,
        /// The pattern that a reset goes back to.
        start: Pattern,
        /// Whether that was edited, and so has no script.
        is_edited: bool,
    },
    /// Takes back the last edit, run or reset.
    Undo,
    /// Repeats what was last undone, unless an edit has been made since.
    Redo,
    /// Notes that the front end has saved the document.
    MarkSaved,
}
