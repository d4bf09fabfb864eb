//! Any rule table as a small circuit of two-way switches: its reduced decision diagram.

use crate::rule::TruthTable;

/// More values than are ever live at once: a diagram over nine inputs has at most 141 nodes.
pub(crate) const SLOTS: usize = 144;
/// The slots that hold all clear and all set before the first gate runs.
pub(crate) const CLEAR: u8 = 0;
pub(crate) const SET: u8 = 1;

/// Stores the slot `set` where the layer's input is alive, and `clear` elsewhere, in `output`.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub clear: u8,
    pub set: u8,
    pub output: u8,
}

/// The gates that switch on one bit of the table's index.
#[derive(Clone)]
pub(crate) struct Layer {
    pub input: usize,
    pub gates: Vec<Gate>,
}

/// Invariant: every slot is below [`SLOTS`], and is a constant or was written before it is read.
#[derive(Clone)]
pub(crate) struct Circuit {
    layers: Vec<Layer>,
    result: u8,
    /// The table itself, for CPUs that can look up 64 bytes at once. Bit `below` of byte
    /// `8 * above + middle` is the outcome, where each is a row of three with west as its lowest bit.
    pub lookup: Option<[u8; 64]>,
}

impl Circuit {
    /// The size of a diagram depends on the order of its inputs, so this moves one input at a
    /// time for as long as that helps.
    pub fn new(table: &TruthTable) -> Self {
        let mut order: Vec<usize> = (0..9).collect();
        let mut best = Self::in_order(table, &order);
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for (from, to) in (0..9).flat_map(|from| (0..9).map(move |to| (from, to))) {
                let mut moved = order.clone();
                let input = moved.remove(from);
                moved.insert(to, input);
                let circuit = Self::in_order(table, &moved);
                if circuit.gates().count() < best.gates().count() {
                    (order, best, improved) = (moved, circuit, true);
                }
            }
        }
        let circuit = Self { lookup: Some(lookup_bytes(table)), ..best.with_slots_reused() };
        assert!(circuit.reads_only_written_slots());
        circuit
    }

    /// The invariant that lets the kernel run it without checks.
    fn reads_only_written_slots(&self) -> bool {
        let mut is_written = [false; SLOTS];
        is_written[usize::from(CLEAR)] = true;
        is_written[usize::from(SET)] = true;
        for gate in self.gates() {
            if !is_written[usize::from(gate.clear)] || !is_written[usize::from(gate.set)] {
                return false;
            }
            is_written[usize::from(gate.output)] = true;
        }
        is_written[usize::from(self.result)]
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The slot that holds the answer after the last gate.
    pub fn result(&self) -> u8 {
        self.result
    }

    fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.layers.iter().flat_map(|layer| &layer.gates)
    }

    /// Builds the diagram from its ends up, halving the list of sub-functions at each input.
    fn in_order(table: &TruthTable, order: &[usize]) -> Self {
        let mut indices = vec![0];
        for input in order {
            indices.extend_from_within(..);
            let half = indices.len() / 2;
            indices[half..].iter_mut().for_each(|index| *index |= 1 << input);
        }
        let mut values: Vec<u8> = indices.iter().map(|&index| if table.get(index) { SET } else { CLEAR }).collect();
        let mut last_slot = SET;
        let mut layers = Vec::new();
        for &input in order {
            let mut gates: Vec<Gate> = Vec::new();
            let switch = |pair: &[u8]| match gates.iter().find(|gate| [gate.clear, gate.set] == pair) {
                _ if pair[0] == pair[1] => pair[0],
                Some(gate) => gate.output,
                None => {
                    last_slot += 1;
                    gates.push(Gate { clear: pair[0], set: pair[1], output: last_slot });
                    last_slot
                }
            };
            values = values.chunks_exact(2).map(switch).collect();
            layers.push(Layer { input, gates });
        }
        assert!(usize::from(last_slot) < SLOTS);
        layers.retain(|layer| !layer.gates.is_empty());
        Self { layers, result: values[0], lookup: None }
    }

    /// Writes each value over one that is no longer needed, so that all stay in the L1 cache.
    fn with_slots_reused(mut self) -> Self {
        let mut readers = [0; SLOTS];
        self.gates().flat_map(|gate| [gate.clear, gate.set]).for_each(|value| readers[usize::from(value)] += 1);
        let mut slot_of: [u8; SLOTS] = std::array::from_fn(|value| value as u8);
        let mut free: Vec<u8> = (SET + 1..SLOTS as u8).rev().collect();
        for gate in self.layers.iter_mut().flat_map(|layer| &mut layer.gates) {
            for operand in [&mut gate.clear, &mut gate.set] {
                let value = usize::from(*operand);
                *operand = slot_of[value];
                readers[value] -= 1;
                if readers[value] == 0 && *operand > SET {
                    free.push(*operand);
                }
            }
            let slot = free.pop().expect("there is a slot for every gate");
            slot_of[usize::from(std::mem::replace(&mut gate.output, slot))] = slot;
        }
        self.result = slot_of[usize::from(self.result)];
        self
    }
}

/// The table in the layout of [`Circuit::lookup`].
fn lookup_bytes(table: &TruthTable) -> [u8; 64] {
    // A table's index has west as the highest bit of a row.
    let mirrored = |row: usize| row & 2 | row >> 2 | (row & 1) << 2;
    let outcome =
        |byte: usize, below: usize| table.get(mirrored(byte / 8) << 6 | mirrored(byte % 8) << 3 | mirrored(below));
    std::array::from_fn(|byte| (0..8).map(|below| u8::from(outcome(byte, below)) << below).sum())
}
