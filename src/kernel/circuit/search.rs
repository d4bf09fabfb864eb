//! From a family's features to one table.
//!
//! A *part* is a set of squares that must give a live cell, and a set that must not. Any others may give either.
//! If a few gates do not fit a part, it is split by some wire, and each side is solved alone:
//!
//! ~~~text
//! outcome = outside ^ (wire & correction)
//! ~~~
//!
//! `outside` is right where the wire is clear, and `correction` has only to say where else it is wrong.
//!
//! Every gate that one part gets is free to the later ones. Choices are partly random, and the caller keeps the
//! best of many attempts. The seed is fixed, so a rule always gets the same circuit.

use super::features::Family;
use super::fit::{Fit, Fitter, Literal, Term};
use super::gates::{Circuit, Draft, Operation, Signal, Wire};
use crate::collections::Map;
use crate::kernel::bits::{set_bits, split_mix};
use crate::kernel::logic::Logic;
use crate::rule::TruthTable;
use std::cell::RefCell;

/// The search ends once it has tried this many terms, which takes a few milliseconds. Ten times as many
/// spare only one gate in twenty.
const TERMS_TO_TRY: usize = if cfg!(miri) { 0 } else { 200_000 };
/// What else an attempt costs for each class of squares, counted in terms.
const TERMS_PER_CLASS: usize = 32;
/// How much of a table one gate takes care of, on average.
const BITS_PER_GATE: f32 = 5.5;
/// Three gates hardly ever fit a part of more bits than this.
const MOST_BITS_TO_FIT: f32 = 36.0;
/// Splits that seem this many gates apart are about equally good.
const NOISE_GATES: f32 = 0.6;

/// A set of 3x3 squares, as a bit for each index of a table. A wire is the set in which it is on.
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

/// Bit `n` of the word says whether `squares` has the `n`th of the `cases`.
fn in_cases(squares: &Squares, cases: &[usize]) -> u64 {
    cases.iter().rfold(0, |word, &index| word << 1 | squares[index / 64] >> (index % 64) & 1)
}

#[derive(Clone, Copy)]
struct Part {
    on: Squares,
    off: Squares,
}

impl Part {
    fn within(self, squares: Squares) -> Self {
        Self { on: self.on.and(squares), off: self.off.and(squares) }
    }

    fn without(self, squares: Squares) -> Self {
        Self { on: self.on.and_not(squares), off: self.off.and_not(squares) }
    }

    fn all(self) -> Squares {
        self.on.or(self.off)
    }

    /// The value that all its squares have, if they have the same.
    fn constant(self) -> Option<bool> {
        if self.on == [0; 8] { Some(false) } else { (self.off == [0; 8]).then_some(true) }
    }

    /// Its entropy.
    fn bits(self) -> f32 {
        let [on, off] = [self.on, self.off].map(|squares| count(squares) as f32);
        let weighted_log = |count: f32| if count > 0.0 { count * count.log2() } else { 0.0 };
        weighted_log(on + off) - weighted_log(on) - weighted_log(off)
    }

    /// How many bits less than a random part of its size it has.
    fn order(self) -> f32 {
        count(self.all()) as f32 - self.bits()
    }

    /// About how many gates it takes. A constant spares one of the two that join it to its other side.
    fn gates(self) -> f32 {
        if self.constant().is_some() { -1.0 } else { (self.bits() / BITS_PER_GATE - 2.0).max(0.0) }
    }
}

/// A draft with the squares in which each wire is on.
#[derive(Clone)]
struct Wiring {
    draft: Draft,
    truths: Vec<Squares>,
    /// The wires that the search may read.
    readable: Vec<Wire>,
}

impl Wiring {
    fn of(family: Family) -> Self {
        let draft = RefCell::new(Draft::new(9));
        let square = [0, 3, 6].map(|first| [0, 1, 2].map(|column| Signal::input(&draft, first + column)));
        let readable = family.features(square).iter().map(|feature| feature.wire).collect();
        let draft = draft.into_inner();
        // The first cell in reading order is the highest bit of an index.
        let mut truths = (0..9).rev().map(|bit| squares_where(|index| index >> bit & 1 != 0)).collect();
        draft.circuit.run_on(&mut truths);
        Self { draft, truths, readable }
    }

    fn truth(&self, literal: Literal) -> Squares {
        self.truths[literal.wire].map(|word| if literal.is_inverted { !word } else { word })
    }

    fn gate(&mut self, operation: Operation, a: Wire, b: Wire) -> Wire {
        let wire = self.draft.gate(operation, a, b);
        self.draft.circuit.run_on(&mut self.truths);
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

/// Squares that a family's features cannot tell apart.
#[derive(Clone, Copy)]
struct Class {
    /// A bit for each feature.
    features: u32,
    /// The index of its first square, which stands for all.
    index: usize,
    lives: bool,
}

/// Joins the classes that agree in the features of `mask`. `None` if the table tells some such apart.
fn joined(classes: &[Class], mask: u32) -> Option<Vec<Class>> {
    let mut outcomes: Map<u32, bool> = Map::default();
    let mut joined = Vec::new();
    for &class in classes {
        match outcomes.insert(class.features & mask, class.lives) {
            None => joined.push(class),
            Some(lives) if lives != class.lives => return None,
            Some(_) => {}
        }
    }
    Some(joined)
}

struct Search {
    /// Just the features.
    start: Wiring,
    classes: Vec<Class>,
    fitter: Fitter,
    seed: u64,
}

/// One circuit for the table from each attempt, of which there is at least one.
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
    /// `None` if the table is not of the family.
    fn new(family: Family, table: &TruthTable) -> Option<Self> {
        let start = Wiring::of(family);
        let features_of = |index: usize| {
            start.readable.iter().rfold(0, |bits, &wire| bits << 1 | in_cases(&start.truths[wire], &[index]) as u32)
        };
        let class_of = |index: usize| Class { features: features_of(index), index, lives: table.get(index) };
        let classes = joined(&(0..512).map(class_of).collect::<Vec<_>>(), u32::MAX)?;
        Some(Self { start, classes, fitter: Fitter::default(), seed: 0 })
    }

    /// The search takes features for free, though they are not. So each attempt drops random ones that it can
    /// do without. Returns the classes of the rest.
    fn do_without_some(&mut self, features: &mut Vec<Wire>) -> Vec<Class> {
        let (mut mask, mut classes) = (u32::MAX, self.classes.clone());
        let draws = 2.0 * self.random() * features.len() as f32;
        for _ in 0..draws as usize {
            let fewer_features = mask & !(1 << (self.random() * features.len() as f32) as u32);
            if let Some(fewer_classes) = joined(&classes, fewer_features) {
                (mask, classes) = (fewer_features, fewer_classes);
            }
        }
        *features = set_bits(mask.into()).map_while(|feature| features.get(feature as usize).copied()).collect();
        classes
    }

    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.seed += 1;
        (split_mix(self.seed) >> 40) as f32 / (1 << 24) as f32
    }

    fn attempt(&mut self) -> Circuit {
        let mut wiring = self.start.clone();
        let classes = self.do_without_some(&mut wiring.readable);
        let mut whole = Part { on: [0; 8], off: [0; 8] };
        for Class { index, lives, .. } in classes {
            let side = if lives { &mut whole.on } else { &mut whole.off };
            side[index / 64] |= 1 << (index % 64);
        }
        let outcome = self.solve(&mut wiring, whole);
        assert!(!outcome.is_inverted, "no table gives birth in an empty square");
        wiring.draft.finish(&[outcome.wire])
    }

    fn solve(&mut self, wiring: &mut Wiring, part: Part) -> Literal {
        if let Some(value) = part.constant() {
            return Literal { wire: wiring.gate(Operation::Xor, 0, 0), is_inverted: value };
        }
        if let Some(fit) = self.fit(wiring, part) {
            return wiring.add(fit);
        }
        let splitter = self.splitter(wiring, part);
        let inside = part.within(wiring.truth(splitter));
        let rest = part.without(wiring.truth(splitter));
        if let (Some(lives), Some(_)) = (inside.constant(), rest.constant()) {
            return if lives { splitter } else { !splitter };
        }
        let outside = self.solve(wiring, rest);
        match inside.constant() {
            Some(true) => return wiring.or(outside, splitter),
            Some(false) => return wiring.and(outside, !splitter),
            None => {}
        }
        let wrong = inside.on.xor(wiring.truth(outside)).and(inside.all());
        let correction = Part { on: wrong, off: inside.all().and_not(wrong) };
        if correction.constant() == Some(false) {
            return outside;
        }
        // To solve the inside afresh takes one gate more, but it may be much more regular than the correction.
        let is_fresh = inside.bits() + BITS_PER_GATE < correction.bits();
        let outside = if is_fresh { wiring.and(outside, !splitter) } else { outside };
        let inside = self.solve(wiring, if is_fresh { inside } else { correction });
        let inside = wiring.and(inside, splitter);
        wiring.xor(outside, inside)
    }

    fn fit(&mut self, wiring: &Wiring, part: Part) -> Option<Fit> {
        if count(part.all()) > u64::BITS || part.bits() > MOST_BITS_TO_FIT {
            return None;
        }
        let cases: Vec<usize> = members(part.all()).collect();
        let with_value = |&wire: &Wire| (wire, in_cases(&wiring.truths[wire], &cases));
        let wires: Vec<(Wire, u64)> = wiring.readable.iter().map(with_value).collect();
        self.fitter.fit(&wires, in_cases(&part.all(), &cases), in_cases(&part.on, &cases))
    }

    /// The literal that seems to leave the least to do. If a side is constant, that is the one where it is on.
    fn splitter(&mut self, wiring: &Wiring, part: Part) -> Literal {
        let scored = |&wire: &Wire| {
            let [on, off] = [part.within(wiring.truths[wire]), part.without(wiring.truths[wire])];
            let splits = on.all() != [0; 8] && off.all() != [0; 8];
            let gates = on.gates() + off.gates() + NOISE_GATES * self.random();
            // The inside is the side that comes last, and may have its values scrambled.
            let is_inverted = on.constant().is_none() && (off.constant().is_some() || off.order() < on.order());
            splits.then_some((gates, Literal { wire, is_inverted }))
        };
        let best = wiring.readable.iter().filter_map(scored).min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the features tell the classes apart").1
    }
}
