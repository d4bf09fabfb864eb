//! The `@TABLE` section: a header, variables, and transitions of which the first that matches wins.

use super::lines::{number_in, statements};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::format::reading::text::{Text, after_prefix};
use crate::rule::states::place::{CENTRE, E, N, NW, RING, S, SE, W};
use crate::rule::states::{Definition, StateRule, StateSet, Transitions};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The brackets that are typed by mistake for the braces around a variable's states.
pub(super) const OTHER_BRACKETS: [char; 4] = ['[', ']', '(', ')'];

struct Neighbourhood {
    name: &'static str,
    /// The neighbours, as a transition lists them after the centre.
    ring: &'static [usize],
    /// The symmetries that this neighbourhood allows besides `none` and `permute`.
    symmetries: &'static [&'static str],
}

const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        ring: &[N, E, S, W],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    Neighbourhood {
        name: "Moore",
        ring: &RING,
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    },
    Neighbourhood {
        name: "hexagonal",
        ring: &[N, E, SE, S, W, NW],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    Neighbourhood { name: "oneDimensional", ring: &[W, E], symmetries: &["reflect"] },
];

/// The settings from a table's `n_states`, `neighborhood` and `symmetries` lines.
struct Header {
    last_state: u8,
    ring: &'static [usize],
    /// The orders in which the neighbours may match, as positions in the ring. `None` for any order.
    orders: Option<Vec<Vec<usize>>>,
    is_isotropic: bool,
}

/// Splits a line such as `n_states:4` into its key and its value.
fn header_line(line: &str) -> Option<(&str, &str)> {
    line.split_once(':').map(|(key, value)| (key.trim(), value.trim()))
}

impl Header {
    fn read(text: Text<'_>) -> Result<Self> {
        const KEYS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];
        let is_known = |key: &str| KEYS.iter().any(|known| known.eq_ignore_ascii_case(key));
        let misspelt = statements(text).map_while(header_line).map(|(key, _)| key).find(|key| !is_known(key));
        let value_of = |wanted: &str| {
            let found =
                statements(text).map_while(header_line).filter(|(key, _)| key.eq_ignore_ascii_case(wanted)).last();
            let below = statements(text).find(|line| header_line(line).is_none()).unwrap_or(text.end());
            found
                .map(|(_, value)| value)
                .ok_or_else(|| text.error(misspelt.unwrap_or(below), format!("a table must give `{wanted}:` first")))
        };
        let last_state = (number_in(text, value_of("n_states")?, 2..=256, "a number of states")? - 1) as u8;
        let name = value_of("neighborhood")?;
        let neighbourhood = NEIGHBOURHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(name));
        let Neighbourhood { ring, symmetries, .. } = neighbourhood.ok_or_else(|| {
            text.error(name, "a table's neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional")
        })?;
        let written = value_of("symmetries")?;
        let all = [&["none", "permute"], *symmetries].concat();
        let symmetry = all.iter().find(|known| known.eq_ignore_ascii_case(written));
        let symmetry =
            symmetry.ok_or_else(|| text.error(written, format!("{name} has the symmetries {}", all.join(", "))))?;
        let is_square = matches!(ring.len(), 4 | 8);
        Ok(Self {
            last_state,
            ring,
            orders: (*symmetry != "permute").then(|| orders(symmetry, ring.len())),
            is_isotropic: is_square && matches!(*symmetry, "permute" | "rotate4reflect" | "rotate8reflect"),
        })
    }
}

/// Returns the permutations of a ring of neighbours that a symmetry such as `rotate4reflect` stands for.
fn orders(symmetry: &str, length: usize) -> Vec<Vec<usize>> {
    let turns = symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
    // A longer ring starts in the north, which a reflection leaves in place. West and east change places.
    let mirror = if length == 2 { 1 } else { length };
    let mut orders = Vec::new();
    for start in (0..length).step_by(length / turns) {
        orders.push((0..length).map(|at| (start + at) % length).collect());
        if symmetry.contains("reflect") {
            orders.push((0..length).map(|at| (start + mirror + length - at) % length).collect());
        }
    }
    orders
}

/// The states that an entry stands for, in the order in which they were listed.
type Values = Rc<[u8]>;

struct Reader<'a> {
    text: Text<'a>,
    header: Header,
    variables: Map<&'a str, Values>,
    transitions: Transitions,
}

pub(super) fn read(name: String, text: Text<'_>, allowance: &Allowance) -> Result<StateRule> {
    let header = Header::read(text)?;
    let transitions = Transitions::new(header.last_state, [&[CENTRE], header.ring].concat(), allowance);
    let mut reader = Reader { text, header, variables: Map::default(), transitions };
    for line in statements(text).skip_while(|line| header_line(line).is_some()) {
        match after_prefix(line, "var").filter(|rest| rest.starts_with(char::is_whitespace)) {
            Some(declaration) => reader.read_variable(declaration)?,
            None if header_line(line).is_some() => {
                return Err(text.error(line, "a table gives its states, neighborhood and symmetries once, at the top"));
            }
            None => reader.read_transition(line).map_err(|error| at_line(text, line, error))?,
        }
        allowance.step()?;
    }
    let Reader { header, transitions, .. } = reader;
    let rule = StateRule::new(name, u32::from(header.last_state) + 1, Definition::Diagram(transitions.finish()?));
    Ok(StateRule { is_isotropic: header.is_isotropic, ..rule })
}

/// Makes a `TooLarge` error point at the line that caused it. Other errors are unchanged.
fn at_line(text: Text<'_>, line: &str, error: Error) -> Error {
    if error.kind() == ErrorKind::TooLarge { text.error(line, error.to_string()) } else { error }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;={}".contains(c)).filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    /// Returns the states that a variable's name or a state's number stands for.
    fn values(&self, word: &str) -> Result<Values> {
        if let Some(values) = self.variables.get(word) {
            return Ok(values.clone());
        } else if !word.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self
                .text
                .error(word, format!("{} is neither a state nor a variable from above", quoted(word))));
        }
        Ok([number_in(self.text, word, 0..=self.header.last_state.into(), "a state")? as u8].into())
    }

    fn read_variable(&mut self, declaration: &'a str) -> Result<()> {
        let mut words =
            words(declaration).map(|word| word.trim_matches(OTHER_BRACKETS)).filter(|word| !word.is_empty());
        let name = words.next();
        let mut values = Vec::new();
        for word in words {
            let new: Vec<u8> = self.values(word)?.iter().copied().filter(|value| !values.contains(value)).collect();
            values.extend(new);
        }
        let Some(name) = name.filter(|_| !values.is_empty()) else {
            return Err(self.text.error(declaration, "expected a variable with its states, as in `var a={0,1}`"));
        };
        self.variables.insert(name, values.into());
        Ok(())
    }

    /// Splits a transition into its entries: the inputs and then the output.
    fn entries(&self, line: &'a str) -> Result<Vec<&'a str>> {
        let count = self.header.ring.len() + 2;
        let is_digits = line.get(..count).is_some_and(|start| start.bytes().all(|byte| byte.is_ascii_digit()));
        let entries: Vec<&str> = match is_digits && self.header.last_state < 10 && !line.contains(',') {
            true => (0..count).map(|at| &line[at..=at]).collect(),
            false => words(line).take(count).collect(),
        };
        if line.contains('{') {
            return Err(self
                .text
                .error(line, "a transition cannot list states in braces; declare a variable for them"));
        } else if entries.len() < count {
            let neighbours = count - 2;
            let wanted =
                format!("a transition needs {count} entries: the cell, {neighbours} neighbours and the next state");
            return Err(self.text.error(line, wanted));
        }
        Ok(entries)
    }

    /// Adds a transition once for each assignment of its *bound* variables, which are those it names more than once.
    fn read_transition(&mut self, line: &'a str) -> Result<()> {
        let entries = self.entries(line)?;
        let values = entries.iter().map(|word| self.values(word)).collect::<Result<Vec<_>>>()?;
        let is_bound =
            |word: &str| self.variables.contains_key(word) && entries.iter().filter(|it| **it == word).count() > 1;
        let bound: BTreeMap<&str, &Values> = entries.iter().copied().zip(&values).filter(|it| is_bound(it.0)).collect();
        let output_at = entries.len() - 1;
        if values[output_at].len() > 1 && !bound.contains_key(entries[output_at]) {
            return Err(self
                .text
                .error(entries[output_at], "the next state must be one state, or a variable among the inputs"));
        }
        let bindings = bound.values().fold(1usize, |ways, values| ways.saturating_mul(values.len()));
        self.transitions.expect(bindings.saturating_mul(self.header.orders.as_ref().map_or(1, Vec::len)))?;
        let mut inputs: Vec<StateSet> =
            values[..output_at].iter().map(|values| values.iter().copied().collect()).collect();
        for binding in 0..bindings {
            let mut output = values[output_at][0];
            // The binding is a number with a digit for each variable. The name that sorts last has the highest.
            let mut digits = binding;
            for (name, values) in &bound {
                let value = values[digits % values.len()];
                digits /= values.len();
                for at in (0..output_at).filter(|&at| entries[at] == *name) {
                    inputs[at] = [value].into_iter().collect();
                }
                if entries[output_at] == *name {
                    output = value;
                }
            }
            self.add_with_symmetries(&inputs, output)?;
        }
        Ok(())
    }

    /// Adds a transition in every rotation, reflection or permutation that the table's symmetry allows.
    fn add_with_symmetries(&mut self, inputs: &[StateSet], output: u8) -> Result<()> {
        let Some(orders) = &self.header.orders else {
            return self.transitions.add_permuted(inputs, output);
        };
        orders.iter().try_for_each(|order| {
            let image: Vec<StateSet> = [inputs[0]].into_iter().chain(order.iter().map(|&at| inputs[1 + at])).collect();
            self.transitions.add(&image, output)
        })
    }
}
