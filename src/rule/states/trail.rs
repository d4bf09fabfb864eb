//! Gives a decision diagram one more state, the *trail*: a cell that is empty but has not always been. A run under such
//! a rule leaves its envelope behind, on any engine.

use super::diagram::{Diagram, DiagramBuilder, place};
use super::value::{Definition, StateRule};
use crate::collections::Map;

impl StateRule {
    /// Returns the rule with a trail as its last state. Returns `None` unless it is a diagram that reads the centre, and
    /// has a state to spare.
    pub fn with_trail(&self) -> Option<Self> {
        let Definition::Diagram(diagram) = &self.definition else { return None };
        let trail = u8::try_from(self.states).ok().filter(|_| diagram.inputs.contains(&place::CENTRE))?;
        let mut copier = Copier { diagram, trail, builder: DiagramBuilder::default(), copies: Map::default() };
        let root = copier.copy(diagram.root, 0, false);
        let definition = Definition::Diagram(copier.builder.finish(diagram.inputs.clone(), root));
        Some(Self { is_isotropic: self.is_isotropic, ..Self::new(self.name.clone(), self.states + 1, definition) })
    }
}

/// Copies a diagram, and gives each node an entry for the trail that does what the entry for state 0 does.
struct Copier<'a> {
    diagram: &'a Diagram,
    trail: u8,
    builder: DiagramBuilder,
    /// The results of [`copy`](Self::copy), by its arguments.
    copies: Map<(u32, usize, bool), u32>,
}

impl Copier<'_> {
    /// Returns the copy of an `entry` that is reached after `depth` inputs. `leaves_trail` says that the centre was among
    /// them and was not in state 0.
    fn copy(&mut self, entry: u32, depth: usize, leaves_trail: bool) -> u32 {
        let Some(&input) = self.diagram.inputs.get(depth) else {
            return if entry == 0 && leaves_trail { self.trail.into() } else { entry };
        };
        if let Some(&copy) = self.copies.get(&(entry, depth, leaves_trail)) {
            return copy;
        }
        let entries: Vec<u32> = (0..=self.trail)
            .map(|state| {
                let next = self.diagram.entries[entry as usize + usize::from(state % self.trail)];
                self.copy(next, depth + 1, leaves_trail || (input == place::CENTRE && state != 0))
            })
            .collect();
        let copy = self.builder.node(&entries);
        self.copies.insert((entry, depth, leaves_trail), copy);
        copy
    }
}
