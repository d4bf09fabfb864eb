//! Compiles any rule table into a small circuit of two-input gates, in a few milliseconds.
//!
//! ~~~text
//! nine cells --features--> counts, shapes --search--> the outcome
//! ~~~
//!
//! | File | Purpose |
//! |---|---|
//! | `gates` | Circuits, and how they are built and run |
//! | `features` | Fixed gates for the properties of the nine cells on which a family of rules can depend |
//! | `search` | Finds the gates from the features to one table's outcome, by splitting the table into parts |
//! | `fit` | Finds the best few gates for one small part |

mod features;
mod fit;
mod gates;
mod search;

pub(super) use gates::{Circuit, Wire};
#[cfg(target_arch = "x86_64")]
pub(super) use gates::{Gate, Operation};

use super::vector::Vector;
use crate::rule::TruthTable;
use gates::{CircuitBuilder, Signal};
use std::cell::RefCell;

/// The rows in a band of a block. A *band* is the rows that one pass steps; it also reads the row above and the row below.
pub(crate) const BAND_ROWS: usize = 8;
/// The number of inputs that each row gives to a circuit: its west neighbours, its cells and its east neighbours.
pub(crate) const COLUMNS: usize = 3;

/// The circuit of one rule table.
pub(crate) struct RuleCircuit {
    /// The circuit from nine cells in reading order to the next state of the centre.
    pub square: Circuit,
    /// Whether the rule is the same upside down.
    is_symmetric: bool,
}

impl RuleCircuit {
    /// Searches for circuits, and keeps the one that needs the fewest gates for a whole band.
    pub fn new(table: &TruthTable) -> Self {
        let upside_down = |index: usize| (index & 0o007) << 6 | index & 0o070 | index >> 6;
        let is_symmetric = (0..512).all(|index| table.get(index) == table.get(upside_down(index)));
        let found = search::circuits(table).map(|square| Self { square, is_symmetric });
        found.min_by_key(|circuit| circuit.band(BAND_ROWS).gates.len()).expect("the search makes at least one attempt")
    }

    /// Returns the inputs of `square` for row `y`, given the rows around it. If the rule is symmetric, each odd row is
    /// evaluated upside down. Its middle and lower rows are then those of the even row before it, so the two share the
    /// gates that read only those rows.
    pub fn inputs<T: Copy>(&self, y: usize, [above, middle, below]: [[T; COLUMNS]; 3]) -> [[T; COLUMNS]; 3] {
        if self.is_symmetric && !y.is_multiple_of(2) { [below, middle, above] } else { [above, middle, below] }
    }

    /// Takes a band with the row above and the row below it, and returns the band's next generation. The cells are
    /// `spacing` bits apart, and `values` is scratch space. Each gate is applied to all rows, to spread the cost of
    /// decoding it.
    #[inline(always)]
    pub(super) fn step_band<V: Vector, const ROWS: usize>(
        &self,
        rows: &[V],
        spacing: u32,
        values: &mut Vec<[V; ROWS]>,
    ) -> [V; ROWS] {
        let mut square = [[V::splat(0); ROWS]; 9];
        for down in 0..3 {
            for y in 0..ROWS {
                let cells = rows[y + down];
                square[COLUMNS * down][y] = cells.shift_left(spacing);
                square[COLUMNS * down + 1][y] = cells;
                square[COLUMNS * down + 2][y] = cells.shift_right(spacing);
            }
        }
        self.square.run(&square, values)
    }

    /// Returns the circuit of a band of `rows` rows, in which neighbouring rows share their identical gates. Its inputs
    /// are the three columns of each row, from the one above the band to the one below. Its outputs are the next states.
    pub fn band(&self, rows: usize) -> Circuit {
        let builder = RefCell::new(CircuitBuilder::new((rows + 2) * COLUMNS));
        let row = |y: usize| std::array::from_fn(|column| Signal::input(&builder, y * COLUMNS + column));
        let mut values = Vec::new();
        let outcome = |y: usize| {
            let inputs = self.inputs(y, [row(y), row(y + 1), row(y + 2)]);
            self.square.run(inputs.as_flattened(), &mut values).wire
        };
        let outputs: Vec<Wire> = (0..rows).map(outcome).collect();
        builder.borrow().finish(&outputs)
    }
}
