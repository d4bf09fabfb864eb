//! What a rule with more states adds to its two-state table.

use super::colours::Colours;
use super::diagram::{Diagram, Square, place};
use super::icons::IconSet;
use super::marked::Marking;
use super::symmetry::symmetries;
use crate::geometry::Orientation;
use crate::rule::table::TruthTable;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

/// How a multi-state rule computes a cell's next state.
#[derive(PartialEq, Eq)]
pub(crate) enum Definition {
    /// Only state 1 is alive, and a cell that dies goes through all higher states.
    Generations,
    /// A History, Super or Investigator rule.
    Marked(Marking),
    /// A decision diagram, such as a rule table or a rule tree compiles to.
    Diagram(Diagram),
}

/// The multi-state part of a rule.
pub(crate) struct StateRule {
    /// The rule's name, as pattern files spell it.
    pub name: String,
    /// The number of states, from 2 to 256.
    pub states: u32,
    pub definition: Definition,
    pub colours: Colours,
    /// The name of each state for which the rule gives one.
    pub names: BTreeMap<u8, String>,
    /// The icons in each size that the rule has them in.
    pub icons: Vec<IconSet>,
    /// Whether a diagram is known to be the same in all eight orientations.
    pub is_isotropic: bool,
    /// The orientations that leave a diagram unchanged, computed on first use.
    pub(crate) symmetries: OnceLock<Vec<Orientation>>,
    /// The text of the rule's file, reduced to its definition. A checkpoint's digests include it.
    pub file: Option<String>,
    /// The whole text of the rule's file, with its comments, names and icons, which a saved pattern embeds.
    pub source: Option<String>,
}

impl StateRule {
    pub fn new(name: String, states: u32, definition: Definition) -> Self {
        Self {
            name,
            states,
            definition,
            colours: Colours::new(),
            names: BTreeMap::new(),
            icons: Vec::new(),
            is_isotropic: false,
            symmetries: OnceLock::new(),
            file: None,
            source: None,
        }
    }

    /// Returns the orientations that leave the rule's diagram unchanged. For a rule without one, these are all eight.
    pub fn diagram_symmetries(&self) -> &[Orientation] {
        self.symmetries.get_or_init(|| match &self.definition {
            Definition::Diagram(diagram) if !self.is_isotropic => symmetries(diagram, self.states),
            _ => Orientation::all().collect(),
        })
    }

    /// Returns the next state of the centre of `square`. `base` is the two-state rule that Generations or marks extend.
    #[inline]
    pub fn next_state(&self, base: &TruthTable, square: &Square) -> u8 {
        match &self.definition {
            Definition::Generations => {
                decayed(square[place::CENTRE], base.lives(square, |state| state == 1), self.states)
            }
            Definition::Marked(marking) => marking.next_state(base, square),
            Definition::Diagram(diagram) => diagram.next_state(square),
        }
    }
}

/// Returns the next state under Generations, given whether the two-state rule has the cell alive next.
#[inline]
pub(crate) fn decayed(state: u8, lives: bool, states: u32) -> u8 {
    match (state, lives) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        (dying, _) => ((u32::from(dying) + 1) % states) as u8,
    }
}

/// Compares the name, the number of states and the definition. Colours and the file's text are ignored.
impl PartialEq for StateRule {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.states, &self.definition) == (&other.name, other.states, &other.definition)
    }
}

impl Eq for StateRule {}

impl Hash for StateRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}
