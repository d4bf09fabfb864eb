//! Instruction selection: turns the gates of a band into a list of instructions.
//!
//! AVX-512 can compute any function of three wires in one instruction. A *cut* of a gate is a set of wires that
//! together determine its output. Each gate uses its cheapest cut, where a wire's cost is divided among its readers.

use super::encode::Width;
use crate::kernel::circuit::{COLUMNS, Circuit, Gate, Operation, Wire};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Gate(Operation),
    /// Computes the result wire from three operands with `vpternlogq`.
    Ternary,
    /// Shifts a row to get each cell's west neighbour.
    West,
    /// Shifts a row to get each cell's east neighbour.
    East,
    /// Writes this row of the next generation, and has no result.
    Store(usize),
}

pub(super) struct Instruction {
    pub action: Action,
    pub operands: Vec<Wire>,
    pub result: Wire,
}

/// Returns the instructions for a band, each after those whose results it reads. The centre columns of the input need
/// none, since they are in memory from the start.
pub(super) fn instructions(band: &Circuit, width: Width) -> Vec<Instruction> {
    let cuts = best_cuts(band, if width == Width::Avx512 { 3 } else { 0 });
    let mut list = InstructionList { band, is_listed: vec![false; cuts.len()], cuts, instructions: Vec::new() };
    for (row, &output) in band.outputs.iter().enumerate() {
        list.add(output);
        list.instructions.push(Instruction { action: Action::Store(row), operands: vec![output], result: output });
    }
    list.instructions
}

/// Returns, for each wire, its cheapest cut of up to `most` wires, or `None` if no cut beats its gate's own operands.
fn best_cuts(band: &Circuit, most: usize) -> Vec<Option<Vec<Wire>>> {
    let mut readers = vec![0.0f32; band.inputs + band.gates.len()];
    band.gates.iter().flat_map(|gate| &gate.operands).chain(&band.outputs).for_each(|&wire| readers[wire] += 1.0);
    // Each wire's first cut is itself.
    let mut cuts: Vec<Vec<Vec<Wire>>> = (0..band.inputs).map(|input| vec![vec![input]]).collect();
    let mut costs = vec![0.0; band.inputs];
    let mut best = vec![None; band.inputs];
    for (wire, &Gate { operands: [a, b], .. }) in (band.inputs..).zip(&band.gates) {
        let mut own = vec![vec![wire]];
        for (a, b) in cuts[a].iter().flat_map(|a| cuts[b].iter().map(move |b| (a, b))) {
            let mut cut = [&a[..], b].concat();
            cut.sort_unstable();
            cut.dedup();
            if cut.len() <= most && !own.contains(&cut) {
                own.push(cut);
            }
        }
        let cost = |cut: &[Wire]| 1.0 + cut.iter().map(|&wire| costs[wire] / readers[wire]).sum::<f32>();
        let cheapest = own[1..].iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let cheapest = cheapest.filter(|cut| cost(cut) < cost(&[a, b])).cloned();
        costs.push(cost(cheapest.as_deref().unwrap_or(&[a, b])));
        best.push(cheapest);
        cuts.push(own);
    }
    best
}

/// The instructions that have been selected so far.
struct InstructionList<'a> {
    band: &'a Circuit,
    cuts: Vec<Option<Vec<Wire>>>,
    is_listed: Vec<bool>,
    instructions: Vec<Instruction>,
}

impl InstructionList<'_> {
    /// Lists the instruction that computes `wire`, after those of its operands, unless it is already listed.
    fn add(&mut self, wire: Wire) {
        if std::mem::replace(&mut self.is_listed[wire], true) {
            return;
        }
        let (action, operands) = match (self.band.gate_of(wire), &self.cuts[wire]) {
            (None, _) if wire.is_multiple_of(COLUMNS) => (Action::West, vec![wire + 1]),
            (None, _) if wire % COLUMNS == 2 => (Action::East, vec![wire - 1]),
            (None, _) => return,
            (Some(gate), None) => (Action::Gate(gate.operation), gate.operands.to_vec()),
            (Some(_), Some(cut)) => (Action::Ternary, cut.iter().copied().cycle().take(3).collect()),
        };
        operands.iter().for_each(|&operand| self.add(operand));
        self.instructions.push(Instruction { action, operands, result: wire });
    }
}

/// Returns the truth table for a ternary instruction: the value of `wire` for each of the eight values of a cut.
pub(super) fn ternary_table(band: &Circuit, wire: Wire, cut: &[Wire]) -> u8 {
    if let Some(position) = cut.iter().position(|&operand| operand == wire) {
        return [0xf0, 0xcc, 0xaa][position];
    }
    let gate = band.gate_of(wire).expect("every way to an input crosses the cut");
    let [a, b] = gate.operands.map(|operand| u64::from(ternary_table(band, operand, cut)));
    gate.operation.apply(a, b) as u8
}
