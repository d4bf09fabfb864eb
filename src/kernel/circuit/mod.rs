//! Any rule table as a small circuit of two-input gates, found in milliseconds.
//!
//! ~~~text
//! nine cells --features--> counts, shapes --search--> the outcome
//! ~~~
//!
//! | File | Job |
//! |---|---|
//! | `gates` | Circuits, and how they are drafted and run |
//! | `features` | What a family of rules can tell of the nine cells, as fixed gates |
//! | `search` | The gates from there to one table, by splitting it into parts |
//! | `fit` | The best few gates for one small part |

mod features;
mod fit;
mod gates;
mod search;

pub(super) use gates::{Circuit, Wire};
#[cfg(target_arch = "x86_64")]
pub(super) use gates::{Gate, Operation};

use crate::rule::TruthTable;
use gates::{Draft, Signal};
use std::cell::RefCell;

/// The rows that one pass of the kernel steps. It also reads the row above them and the row below.
pub(crate) const BAND_ROWS: usize = 8;
/// West, centre and east: the inputs that each row gives.
pub(crate) const COLUMNS: usize = 3;

/// The gates for one table.
pub(crate) struct RuleCircuit {
    /// From nine cells in reading order to the outcome.
    pub square: Circuit,
    /// Whether the rule is the same upside down.
    is_symmetric: bool,
}

impl RuleCircuit {
    pub fn new(table: &TruthTable) -> Self {
        let upside_down = |index: usize| (index & 0o007) << 6 | index & 0o070 | index >> 6;
        let is_symmetric = (0..512).all(|index| table.get(index) == table.get(upside_down(index)));
        let found = search::circuits(table).map(|square| Self { square, is_symmetric });
        found.min_by_key(|circuit| circuit.band().gates.len()).expect("the search makes at least one attempt")
    }

    /// The inputs of `square` for row `y`, from the rows around it. Each odd row is seen upside down if
    /// the rule allows. It then has the same middle and lower rows as the even row before it, and they
    /// share the gates that read only those.
    pub fn inputs<T: Copy>(&self, y: usize, [above, middle, below]: [[T; COLUMNS]; 3]) -> [[T; COLUMNS]; 3] {
        if self.is_symmetric && !y.is_multiple_of(2) { [below, middle, above] } else { [above, middle, below] }
    }

    /// The circuit of a whole band, in which equal gates of neighbouring rows are there once. Its inputs are
    /// the columns of ten rows, and its outputs the inner eight rows.
    pub fn band(&self) -> Circuit {
        let draft = RefCell::new(Draft::new((BAND_ROWS + 2) * COLUMNS));
        let row = |y: usize| std::array::from_fn(|column| Signal::input(&draft, y * COLUMNS + column));
        let mut values = Vec::new();
        let outcome = |y: usize| {
            let inputs = self.inputs(y, [row(y), row(y + 1), row(y + 2)]);
            self.square.run(inputs.as_flattened(), &mut values).wire
        };
        let outputs: Vec<Wire> = (0..BAND_ROWS).map(outcome).collect();
        draft.borrow().finish(&outputs)
    }
}
