//! Finds the smallest circuit of up to three gates that gives the wanted output in up to 64 cases.
//!
//! A `u64` holds a wire's value in each case. A *term* is a wire, or one gate on two wires. An answer is a term, or one
//! more gate on two terms. The second term of such a pair is looked up among those already tried, not searched for.

use super::gates::{Operation, Wire};
use crate::collections::Map;

/// A wire, or its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Literal {
    pub wire: Wire,
    pub is_inverted: bool,
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }
}

/// A wire or one gate on two wires, possibly negated.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub first: Wire,
    /// The gate's operation and its second operand, or `None` if the term is just the wire `first`.
    pub gate: Option<(Operation, Wire)>,
    pub is_inverted: bool,
}

impl Term {
    fn inverted_if(self, condition: bool) -> Self {
        Self { is_inverted: self.is_inverted != condition, ..self }
    }

    fn gates(self) -> usize {
        usize::from(self.gate.is_some())
    }
}

/// A circuit that gives the wanted output: a term, or one gate on two terms.
#[derive(Clone, Copy)]
pub(super) enum Fit {
    Term(Term),
    Xor([Term; 2]),
    And([Term; 2]),
    NotAnd([Term; 2]),
}

impl Fit {
    fn gates(self) -> usize {
        match self {
            Self::Term(term) => term.gates(),
            Self::Xor([a, b]) | Self::And([a, b]) | Self::NotAnd([a, b]) => 1 + a.gates() + b.gates(),
        }
    }
}

/// The state of a search for a [`Fit`]. It is reused from one search to the next to keep its allocations.
#[derive(Default)]
pub(super) struct Fitter {
    /// A mask with a bit set for each case.
    cases: u64,
    /// The wanted output in each case.
    wanted: u64,
    /// The first term that was found for each value. Terms are normalised: negated if need be, to be 0 in the first
    /// case.
    terms: Map<u64, Term>,
    /// The candidates for an AND: the terms that are set wherever `wanted` is, and those that are set wherever it is
    /// not.
    covers: [Vec<(u64, Term)>; 2],
    best: Option<Fit>,
    /// The number of terms tried in all searches so far, as a measure of work.
    pub terms_tried: usize,
}

impl Fitter {
    /// Returns the smallest circuit over `wires` whose value is `wanted` in all `cases`, or `None` if it finds none.
    /// Each wire comes with its value in each case. Of equally small circuits, one from earlier wires wins.
    pub fn fit(&mut self, wires: &[(Wire, u64)], cases: u64, wanted: u64) -> Option<Fit> {
        (self.cases, self.wanted, self.best) = (cases, wanted, None);
        self.terms.clear();
        self.covers.iter_mut().for_each(Vec::clear);
        let is_new =
            |&(first, value): &(Wire, u64)| self.try_term(value, Term { first, gate: None, is_inverted: false });
        let distinct: Vec<(Wire, u64)> = wires.iter().copied().filter(is_new).collect();
        for (position, &a) in distinct.iter().enumerate() {
            // Any answer of one gate has been found by now, as a gate on two terms.
            if self.best.is_some_and(|best| best.gates() <= 2) {
                break;
            }
            for &b in &distinct[..position] {
                use Operation::{And, AndNot, Or, Xor};
                for (operation, a, b) in [(And, a, b), (Or, a, b), (Xor, a, b), (AndNot, a, b), (AndNot, b, a)] {
                    let term = Term { first: a.0, gate: Some((operation, b.0)), is_inverted: false };
                    self.try_term(operation.apply(a.1, b.1), term);
                }
            }
        }
        self.best
    }

    /// Tries a term alone and paired with each earlier one. Returns false, and does nothing more, if an earlier term
    /// has the same value or the negated one.
    #[inline]
    fn try_term(&mut self, value: u64, term: Term) -> bool {
        self.terms_tried += 1;
        let cases = self.cases;
        let normalised = |value: u64| if value & 1 == 0 { value } else { value ^ cases };
        if self.terms.try_insert(normalised(value), term.inverted_if(value & 1 != 0)).is_err() {
            return false;
        }
        let difference = value ^ self.wanted;
        if normalised(difference) == 0 {
            self.propose(Fit::Term(term.inverted_if(difference != 0)));
        } else if let Some(&other) = self.terms.get(&normalised(difference)) {
            self.propose(Fit::Xor([term, other.inverted_if(difference & 1 != 0)]));
        }
        for (side, covered) in [self.wanted, self.wanted ^ cases].into_iter().enumerate() {
            for (value, term) in [(value, term), (value ^ cases, term.inverted_if(true))] {
                if value & covered != covered {
                    continue;
                }
                if let Some(&(_, other)) = self.covers[side].iter().find(|(other, _)| value & other == covered) {
                    self.propose([Fit::And, Fit::NotAnd][side]([term, other]));
                }
                self.covers[side].push((value, term));
            }
        }
        true
    }

    /// Keeps `fit` if it has fewer gates than the best so far.
    fn propose(&mut self, fit: Fit) {
        if self.best.is_none_or(|best| fit.gates() < best.gates()) {
            self.best = Some(fit);
        }
    }
}
