//! The `@TREE` section: a decision diagram with one node to a line, the root last.

use super::lines::{number_in, statements};
use crate::allowance::Allowance;
use crate::error::Result;
use crate::format::reading::text::{Text, after_key};
use crate::rule::states::place::{CENTRE, E, N, NE, NW, S, SE, SW, W};
use crate::rule::states::{Definition, DiagramBuilder, StateRule};

/// The order in which a tree reads the cells. With four neighbours it starts at the fifth.
const INPUTS: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, CENTRE];

struct Node {
    level: usize,
    /// The index of the node's first entry in the decision diagram.
    start: u32,
}

pub(super) fn read(name: String, text: Text<'_>, allowance: &Allowance) -> Result<StateRule> {
    let header = |key: &str| {
        let value = statements(text).take(3).find_map(|line| after_key(line, key));
        let first = statements(text).next().unwrap_or(text.end());
        value.ok_or_else(|| text.error(first, format!("a tree's first three lines must give `{key}=`")))
    };
    let states = number_in(text, header("num_states")?, 2..=256, "a number of states")?;
    let inputs = match header("num_neighbors")? {
        "4" => &INPUTS[4..],
        "8" => &INPUTS[..],
        other => return Err(text.error(other, "a tree has 4 or 8 neighbours")),
    };
    // The upper limit keeps every node's `start` within 32 bits.
    let count = number_in(text, header("num_nodes")?, inputs.len()..=(1 << 31) / states, "a number of nodes")?;
    let mut builder = DiagramBuilder::default();
    let mut nodes: Vec<Node> = Vec::new();
    for line in statements(text).skip(3) {
        let words: Vec<&str> = line.split_whitespace().take(states + 2).collect();
        if words.len() != 1 + states {
            return Err(text.error(line, format!("a node needs its level and {states} entries, one for each state")));
        } else if nodes.len() == count {
            return Err(text.error(line, format!("the tree has more than the {count} nodes that `num_nodes` gives")));
        }
        let level = number_in(text, words[0], 1..=inputs.len(), "a level")?;
        let entry = |word: &&str| match word.parse::<usize>().ok().and_then(|number| nodes.get(number)) {
            _ if level == 1 => number_in(text, word, 0..=states - 1, "a state").map(|state| state as u32),
            Some(node) if node.level + 1 == level => Ok(node.start),
            _ => Err(text.error(word, format!("expected the number of an earlier node of level {}", level - 1))),
        };
        let entries = words[1..].iter().map(entry).collect::<Result<Vec<_>>>()?;
        nodes.push(Node { level, start: builder.node(&entries) });
        allowance.step()?;
        // The builder has each entry twice, in lists that may be half empty.
        allowance.check_memory((4 * size_of_val(&*entries) * nodes.len()) as u64)?;
    }
    match nodes.last() {
        Some(root) if root.level == inputs.len() && nodes.len() == count => {
            Ok(StateRule::new(name, states as u32, Definition::Diagram(builder.finish(inputs.into(), root.start))))
        }
        _ => {
            let root = inputs.len();
            Err(text.error(
                text.end(),
                format!("the tree needs {count} nodes, the last of level {root}; it may be cut short"),
            ))
        }
    }
}
