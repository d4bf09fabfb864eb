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

use crate::rule::TruthTable;
use gates::{CircuitBuilder, Signal};
use std::cell::RefCell;

/// The number of rows that one pass of the kernel steps. A pass also reads the row above them and the row below.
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
        found.min_by_key(|circuit| circuit.band().gates.len()).expect("the search makes at least one attempt")
    }

    /// Returns the inputs of `square` for row `y`, given the rows around it. If the rule is symmetric, each odd row is
    /// evaluated upside down. Its middle and lower rows are then those of the even row before it, so the two share the
    /// gates that read only those rows.
    pub fn inputs<T: Copy>(&self, y: usize, [above, middle, below]: [[T; COLUMNS]; 3]) -> [[T; COLUMNS]; 3] {
        if self.is_symmetric && !y.is_multiple_of(2) { [below, middle, above] } else { [above, middle, below] }
    }

    /// Returns the circuit of a whole band, in which neighbouring rows share their identical gates. Its inputs are the
    /// three columns of each of ten rows, and its outputs are the next states of the inner eight rows.
    pub fn band(&self) -> Circuit {
        let builder = RefCell::new(CircuitBuilder::new((BAND_ROWS + 2) * COLUMNS));
        let row = |y: usize| std::array::from_fn(|column| Signal::input(&builder, y * COLUMNS + column));
        let mut values = Vec::new();
        let outcome = |y: usize| {
            let inputs = self.inputs(y, [row(y), row(y + 1), row(y + 2)]);
            self.square.run(inputs.as_flattened(), &mut values).wire
        };
        let outputs: Vec<Wire> = (0..BAND_ROWS).map(outcome).collect();
        builder.borrow().finish(&outputs)
    }
}
