//! A randomised search for the gates that compute one rule table from its family's features.
//!
//! The search solves *parts* of the table. A part is a partial boolean function: a set of 3x3 squares that must give a
//! live cell, and a set that must not. All others are "don't care". If no circuit of a few gates fits a part, the part
//! is split by the value of some wire, and each side is solved separately:
//!
//! ~~~text
//! outcome = outside ^ (wire & correction)
//! ~~~
//!
//! `outside` is correct where the wire is clear. Where the wire is set, `correction` says whether `outside` is wrong.
//!
//! Later parts can reuse every gate of earlier ones at no cost. Choices are partly random, and the caller keeps the
//! best of many attempts. The seed is fixed, so a rule always gets the same circuit.

use super::features::Family;
use super::fit::{Fit, Fitter, Literal, Term};
use super::gates::{Circuit, CircuitBuilder, Operation, Signal, Wire};
use crate::collections::Map;
use crate::collections::split_mix;
use crate::kernel::bits::set_bits;
use crate::kernel::logic::Logic;
use crate::rule::TruthTable;
use std::cell::RefCell;

/// The search ends once it has tried this many terms, which takes a few milliseconds. Ten times as many save only one
/// gate in twenty.
const TERMS_TO_TRY: usize = if cfg!(miri) { 0 } else { 200_000 };
/// The cost of an attempt, beyond the terms that it tries, for each class of squares. The unit is one term.
const TERMS_PER_CLASS: usize = 32;
/// The entropy of a table, in bits, that one gate accounts for on average.
const BITS_PER_GATE: f32 = 5.5;
/// Three gates hardly ever fit a part with more bits of entropy than this, so the fitter is not tried on one.
const MOST_ENTROPY_TO_FIT: f32 = 36.0;
/// The random noise that is added to the estimated cost of a split. Splits whose estimates are this many gates apart
/// are about equally good.
const NOISE_GATES: f32 = 0.6;

/// A set of 3x3 squares, as a bit for each index of a rule table. A wire's truth table is the set in which it is on.
type Squares = [u64; 8];

fn squares_where(mut is_in: impl FnMut(usize) -> bool) -> Squares {
    std::array::from_fn(|word| (0..64).map(|bit| u64::from(is_in(64 * word + bit)) << bit).sum())
}

fn members(squares: Squares) -> impl Iterator<Item = usize> {
    (0..8).flat_map(move |word| set_bits(squares[word]).map(move |bit| 64 * word + bit as usize))
}

fn count(squares: Squares) -> u32 {
    squares.iter().map(|word| word.count_ones()).sum()
}

/// Returns a word whose bit `n` says whether `squares` contains the square `cases[n]`.
fn in_cases(squares: &Squares, cases: &[usize]) -> u64 {
    cases.iter().rfold(0, |word, &index| word << 1 | squares[index / 64] >> (index % 64) & 1)
}

/// A part of a rule table. The output does not matter for squares that are in neither set.
#[derive(Clone, Copy)]
struct PartialFunction {
    /// The squares for which the output must be 1.
    on: Squares,
    /// The squares for which the output must be 0.
    off: Squares,
}

impl PartialFunction {
    fn within(self, squares: Squares) -> Self {
        Self { on: self.on.and(squares), off: self.off.and(squares) }
    }

    fn without(self, squares: Squares) -> Self {
        Self { on: self.on.and_not(squares), off: self.off.and_not(squares) }
    }

    fn all(self) -> Squares {
        self.on.or(self.off)
    }

    /// Returns the output of all of the part's squares, if they all have the same.
    fn constant(self) -> Option<bool> {
        if self.on == [0; 8] { Some(false) } else { (self.off == [0; 8]).then_some(true) }
    }

    /// Returns the entropy of the outputs in bits, summed over the part's squares.
    fn entropy(self) -> f32 {
        let [on, off] = [self.on, self.off].map(|squares| count(squares) as f32);
        let weighted_log = |count: f32| if count > 0.0 { count * count.log2() } else { 0.0 };
        weighted_log(on + off) - weighted_log(on) - weighted_log(off)
    }

    /// Returns how many bits less entropy the part has than a random part of its size.
    fn redundancy(self) -> f32 {
        count(self.all()) as f32 - self.entropy()
    }

    /// Estimates how many gates the part takes. A constant counts as -1, since it saves one of the two gates that join
    /// it to the other side of its split.
    fn estimated_gates(self) -> f32 {
        if self.constant().is_some() { -1.0 } else { (self.entropy() / BITS_PER_GATE - 2.0).max(0.0) }
    }
}

/// A circuit under construction, together with the truth table of each of its wires.
#[derive(Clone)]
struct SimulatedCircuit {
    builder: CircuitBuilder,
    truth_tables: Vec<Squares>,
    /// The wires that the search may read.
    readable: Vec<Wire>,
}

impl SimulatedCircuit {
    /// Starts a circuit that has just the features of a family.
    fn of(family: Family) -> Self {
        let builder = RefCell::new(CircuitBuilder::new(9));
        let square = [0, 3, 6].map(|first| [0, 1, 2].map(|column| Signal::input(&builder, first + column)));
        let readable = family.features(square).iter().map(|feature| feature.wire).collect();
        let builder = builder.into_inner();
        // The first cell in reading order is the highest bit of an index.
        let mut truth_tables = (0..9).rev().map(|bit| squares_where(|index| index >> bit & 1 != 0)).collect();
        builder.circuit.evaluate_remaining(&mut truth_tables);
        Self { builder, truth_tables, readable }
    }

    fn truth_table(&self, literal: Literal) -> Squares {
        self.truth_tables[literal.wire].map(|word| if literal.is_inverted { !word } else { word })
    }

    fn gate(&mut self, operation: Operation, a: Wire, b: Wire) -> Wire {
        let wire = self.builder.gate(operation, a, b);
        self.builder.circuit.evaluate_remaining(&mut self.truth_tables);
        if !self.readable.contains(&wire) {
            self.readable.push(wire);
        }
        wire
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let wire = match (a.is_inverted, b.is_inverted) {
            (false, false) => self.gate(Operation::And, a.wire, b.wire),
            (false, true) => self.gate(Operation::AndNot, a.wire, b.wire),
            (true, false) => self.gate(Operation::AndNot, b.wire, a.wire),
            (true, true) => self.gate(Operation::Or, a.wire, b.wire),
        };
        Literal { wire, is_inverted: a.is_inverted && b.is_inverted }
    }

    fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        Literal { wire: self.gate(Operation::Xor, a.wire, b.wire), is_inverted: a.is_inverted != b.is_inverted }
    }

    /// Adds the gates of a fit, and returns its output.
    fn add(&mut self, fit: Fit) -> Literal {
        let mut add_term = |Term { first, gate, is_inverted }| Literal {
            wire: gate.map_or(first, |(operation, second)| self.gate(operation, first, second)),
            is_inverted,
        };
        let [a, b] = match fit {
            Fit::Term(term) => return add_term(term),
            Fit::Xor(terms) | Fit::And(terms) | Fit::NotAnd(terms) => terms.map(add_term),
        };
        match fit {
            Fit::And(_) => self.and(a, b),
            Fit::NotAnd(_) => !self.and(a, b),
            _ => self.xor(a, b),
        }
    }
}

/// An equivalence class of 3x3 squares: those in which all features have the same values.
#[derive(Clone, Copy)]
struct Class {
    /// The value of each feature, one bit each.
    features: u32,
    /// The table index of the class's first square, which represents all of them.
    index: usize,
    lives: bool,
}

/// Merges the classes that agree in the features of `mask`. Returns `None` if two such classes differ in outcome.
fn merge_classes(classes: &[Class], mask: u32) -> Option<Vec<Class>> {
    let mut outcomes: Map<u32, bool> = Map::default();
    let mut merged = Vec::new();
    for &class in classes {
        match outcomes.insert(class.features & mask, class.lives) {
            None => merged.push(class),
            Some(lives) if lives != class.lives => return None,
            Some(_) => {}
        }
    }
    Some(merged)
}

/// The state that all attempts at one table share.
struct Search {
    /// The circuit from which each attempt starts, which has only the features.
    start: SimulatedCircuit,
    classes: Vec<Class>,
    fitter: Fitter,
    seed: u64,
}

/// Returns one circuit for the table from each attempt of the search. There is at least one.
pub(super) fn circuits(table: &TruthTable) -> impl Iterator<Item = Circuit> {
    let narrowest = Family::ALL.into_iter().find_map(|family| Search::new(family, table));
    let mut search = narrowest.expect("the nine cells tell all squares apart");
    let mut attempts = 0;
    std::iter::from_fn(move || {
        let work = search.fitter.terms_tried + attempts * search.classes.len() * TERMS_PER_CLASS;
        attempts += 1;
        (work <= TERMS_TO_TRY).then(|| search.attempt())
    })
}

impl Search {
    /// Prepares a search with a family's features. Returns `None` if those cannot express the table.
    fn new(family: Family, table: &TruthTable) -> Option<Self> {
        let start = SimulatedCircuit::of(family);
        let features_of = |index: usize| {
            start
                .readable
                .iter()
                .rfold(0, |bits, &wire| bits << 1 | in_cases(&start.truth_tables[wire], &[index]) as u32)
        };
        let class_of = |index: usize| Class { features: features_of(index), index, lives: table.get(index) };
        let classes = merge_classes(&(0..512).map(class_of).collect::<Vec<_>>(), u32::MAX)?;
        Some(Self { start, classes, fitter: Fitter::default(), seed: 0 })
    }

    /// Removes from `features` some random ones that the table does not need, and returns the classes of those that
    /// remain. Each attempt does this because the search treats features as free, though they cost gates.
    fn drop_random_features(&mut self, features: &mut Vec<Wire>) -> Vec<Class> {
        let (mut mask, mut classes) = (u32::MAX, self.classes.clone());
        let draws = 2.0 * self.random() * features.len() as f32;
        for _ in 0..draws as usize {
            let fewer_features = mask & !(1 << (self.random() * features.len() as f32) as u32);
            if let Some(fewer_classes) = merge_classes(&classes, fewer_features) {
                (mask, classes) = (fewer_features, fewer_classes);
            }
        }
        *features = set_bits(mask.into()).map_while(|feature| features.get(feature as usize).copied()).collect();
        classes
    }

    /// Returns a pseudo-random number from 0 up to 1.
    fn random(&mut self) -> f32 {
        self.seed += 1;
        (split_mix(self.seed) >> 40) as f32 / (1 << 24) as f32
    }

    fn attempt(&mut self) -> Circuit {
        let mut circuit = self.start.clone();
        let classes = self.drop_random_features(&mut circuit.readable);
        let mut whole = PartialFunction { on: [0; 8], off: [0; 8] };
        for Class { index, lives, .. } in classes {
            let side = if lives { &mut whole.on } else { &mut whole.off };
            side[index / 64] |= 1 << (index % 64);
        }
        let outcome = self.solve(&mut circuit, whole);
        assert!(!outcome.is_inverted, "no table gives birth in an empty square");
        circuit.builder.finish(&[outcome.wire])
    }

    /// Adds gates that compute `part` to the circuit, and returns their output.
    fn solve(&mut self, circuit: &mut SimulatedCircuit, part: PartialFunction) -> Literal {
        if let Some(value) = part.constant() {
            return Literal { wire: circuit.gate(Operation::Xor, 0, 0), is_inverted: value };
        }
        if let Some(fit) = self.fit(circuit, part) {
            return circuit.add(fit);
        }
        let splitter = self.choose_splitter(circuit, part);
        let inside = part.within(circuit.truth_table(splitter));
        let rest = part.without(circuit.truth_table(splitter));
        if let (Some(lives), Some(_)) = (inside.constant(), rest.constant()) {
            return if lives { splitter } else { !splitter };
        }
        let outside = self.solve(circuit, rest);
        match inside.constant() {
            Some(true) => return circuit.or(outside, splitter),
            Some(false) => return circuit.and(outside, !splitter),
            None => {}
        }
        let wrong = inside.on.xor(circuit.truth_table(outside)).and(inside.all());
        let correction = PartialFunction { on: wrong, off: inside.all().and_not(wrong) };
        if correction.constant() == Some(false) {
            return outside;
        }
        // Solving the inside directly takes one more gate, but it may be much more regular than the correction.
        let is_fresh = inside.entropy() + BITS_PER_GATE < correction.entropy();
        let outside = if is_fresh { circuit.and(outside, !splitter) } else { outside };
        let inside = self.solve(circuit, if is_fresh { inside } else { correction });
        let inside = circuit.and(inside, splitter);
        circuit.xor(outside, inside)
    }

    /// Looks for a circuit of up to three gates that computes `part`, if the part is small and regular enough.
    fn fit(&mut self, circuit: &SimulatedCircuit, part: PartialFunction) -> Option<Fit> {
        if count(part.all()) > u64::BITS || part.entropy() > MOST_ENTROPY_TO_FIT {
            return None;
        }
        let cases: Vec<usize> = members(part.all()).collect();
        let with_value = |&wire: &Wire| (wire, in_cases(&circuit.truth_tables[wire], &cases));
        let wires: Vec<(Wire, u64)> = circuit.readable.iter().map(with_value).collect();
        self.fitter.fit(&wires, in_cases(&part.all(), &cases), in_cases(&part.on, &cases))
    }

    /// Chooses the literal to split a part by: the one with the fewest estimated gates on its two sides. If one side is
    /// constant, the literal is on for that side.
    fn choose_splitter(&mut self, circuit: &SimulatedCircuit, part: PartialFunction) -> Literal {
        let scored = |&wire: &Wire| {
            let [on, off] = [part.within(circuit.truth_tables[wire]), part.without(circuit.truth_tables[wire])];
            let splits = on.all() != [0; 8] && off.all() != [0; 8];
            let gates = on.estimated_gates() + off.estimated_gates() + NOISE_GATES * self.random();
            // The inside is solved last, and its outputs may be scrambled by the correction, so it should be the less
            // regular side.
            let is_inverted =
                on.constant().is_none() && (off.constant().is_some() || off.redundancy() < on.redundancy());
            splits.then_some((gates, Literal { wire, is_inverted }))
        };
        let best = circuit.readable.iter().filter_map(scored).min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the features tell the classes apart").1
    }
}
