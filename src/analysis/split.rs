//! Splitting a periodic cluster into the objects that Catagolue would count.
//!
//! *Islands* are the connected parts of the live cells in space and time. They act on each other
//! only at *contacts*: dead cells that several touch, and that stay dead. A group of islands *stands
//! alone* if, without the others, it would still give birth at no contact.
//!
//! ~~~text
//! aa*bb    Two blocks are two islands, with contacts at the stars.
//! aa*bb    Each stands alone, so they count as two objects.
//! ~~~

use super::disjoint_sets::DisjointSets;
use super::orbit::Orbit;
use crate::collections::Map;
use crate::error::Result;
use crate::geometry::{CellList, Point, plus};
use crate::limits::Limits;
use crate::rule::{Rule, Transition};

/// The most ways to deal islands into groups that are tried: a few seconds' worth. A cluster that would need
/// more counts as one object.
const MAX_ASSIGNMENTS: u64 = 1 << 20;
/// Islands lie in a plane, so by the four-colour theorem no still life needs more groups than this.
const MAX_GROUPS: usize = 4;
/// The cells of a 3x3 square.
const NEIGHBOURHOOD: usize = 9;

/// The island and the state of each cell around a dead cell, in reading order.
type Contact = [Option<(usize, u8)>; NEIGHBOURHOOD];

/// How the islands of an orbit touch.
struct Islands {
    count: usize,
    /// For each cell of the first phase.
    island_of_cell: Vec<usize>,
    /// The distinct contacts in all phases.
    contacts: Vec<Contact>,
}

/// The first phase of each part. A part may split further. An object that cannot be split is its only part.
pub(super) fn split(orbit: &Orbit, rule: &Rule, limits: &Limits) -> Result<Vec<CellList>> {
    let islands = Islands::of(orbit, rule.is_hexagonal(), limits)?;
    let [transition, _] = rule.transitions();
    let mut part_of_island = islands.groups_that_could_interact(rule.least_birth_count() as usize);
    if count_of(&part_of_island) == 1
        && let Some(groups) = islands.groups_that_stand_alone(&transition)
    {
        part_of_island = groups;
    }
    let mut parts = vec![CellList::default(); count_of(&part_of_island)];
    for (number, &island) in islands.island_of_cell.iter().enumerate() {
        parts[part_of_island[island]].push_from(&orbit.phases[0], number);
    }
    Ok(parts)
}

/// How many sets there are, given the number of each member's set.
fn count_of(set_numbers: &[usize]) -> usize {
    set_numbers.iter().max().map_or(0, |last| last + 1)
}

fn neighbourhood(cell: Point, is_hexagonal: bool) -> [Option<Point>; NEIGHBOURHOOD] {
    let is_seen = |&[dx, dy]: &Point| !is_hexagonal || dx * dy >= 0;
    std::array::from_fn(|place| {
        Some([place as i64 % 3 - 1, place as i64 / 3 - 1]).filter(is_seen).map(|offset| plus(cell, offset))
    })
}

impl Islands {
    fn of(orbit: &Orbit, is_hexagonal: bool, limits: &Limits) -> Result<Self> {
        // The live cells of all phases are numbered in a row. Until the end, a contact holds those numbers.
        let numbered = |time: usize, first_number: usize| -> Map<Point, (usize, u8)> {
            orbit
                .cells_after(time as i64)
                .zip(first_number..)
                .map(|((cell, state), number)| (cell, (number, state)))
                .collect()
        };
        let mut sets = DisjointSets::new(orbit.phases.iter().map(CellList::len).sum());
        let mut contacts: Vec<Contact> = Vec::new();
        let mut first_number = 0;
        for (time, phase) in orbit.phases.iter().enumerate() {
            limits.check()?;
            let now = numbered(time, first_number);
            first_number += phase.len();
            // The phase after the last is the first again, moved.
            let is_last = time + 1 == orbit.phases.len();
            let next = numbered(time + 1, if is_last { 0 } else { first_number });

            let mut new_contacts: Vec<Contact> = Vec::new();
            for cell in &phase.cells {
                for place in neighbourhood(*cell, is_hexagonal).into_iter().flatten() {
                    let touched = [now.get(&place), next.get(&place)];
                    touched.into_iter().flatten().for_each(|&(other, _)| sets.join(now[cell].0, other));
                    if touched == [None; 2] {
                        let neighbours = neighbourhood(place, is_hexagonal);
                        new_contacts.push(neighbours.map(|neighbour| now.get(&neighbour?).copied()));
                    }
                }
            }
            // Most are between cells that have turned out to be one island by now.
            renumber(&mut new_contacts, |cell| sets.root(cell));
            contacts.append(&mut new_contacts);
        }
        let mut island_of_cell = sets.into_set_numbers();
        renumber(&mut contacts, |cell| island_of_cell[cell]);
        island_of_cell.truncate(orbit.phases[0].len());
        Ok(Self { count: count_of(&island_of_cell), island_of_cell, contacts })
    }

    /// Each island's group, where islands are grouped if a contact has enough cells for a birth.
    fn groups_that_could_interact(&self, least_birth_count: usize) -> Vec<usize> {
        let mut groups = DisjointSets::new(self.count);
        for contact in &self.contacts {
            let islands = || islands_at(contact);
            if islands().count() >= least_birth_count {
                islands().zip(islands().skip(1)).for_each(|(a, b)| groups.join(a, b));
            }
        }
        groups.into_set_numbers()
    }

    /// Each island's group, in some division into groups that all stand alone.
    fn groups_that_stand_alone(&self, transition: &Transition) -> Option<Vec<usize>> {
        let singly: Vec<usize> = (0..self.count).collect();
        if self.all_stand_alone(&singly, transition) {
            return Some(singly);
        }
        (2..=MAX_GROUPS).find_map(|groups| self.deal_into(groups, transition))
    }

    /// The first way to deal the islands into so many groups that each stand alone.
    fn deal_into(&self, groups: usize, transition: &Transition) -> Option<Vec<usize>> {
        let assignments = (groups as u64).checked_pow(self.count as u32).filter(|&ways| ways <= MAX_ASSIGNMENTS)?;
        // These are the digits of a counter. The last can stay 0, since groups have no order.
        let mut group_of = vec![0; self.count];
        for _ in 1..assignments / groups as u64 {
            let digit = group_of.iter().position(|&group| group + 1 < groups)?;
            group_of[..digit].fill(0);
            group_of[digit] += 1;
            let uses_every_group = (1..groups).all(|group| group_of.contains(&group));
            if uses_every_group && self.all_stand_alone(&group_of, transition) {
                return Some(group_of);
            }
        }
        None
    }

    fn all_stand_alone(&self, group_of: &[usize], transition: &Transition) -> bool {
        self.contacts.iter().all(|contact| {
            let state_in = |group: usize, cell: Option<(usize, u8)>| {
                cell.filter(|&(island, _)| group_of[island] == group).map_or(0, |(_, state)| state)
            };
            let gives_birth = |group: usize| transition.of(&contact.map(|cell| state_in(group, cell))) != 0;
            !islands_at(contact).any(|island| gives_birth(group_of[island]))
        })
    }
}

fn islands_at(contact: &Contact) -> impl Iterator<Item = usize> {
    contact.iter().flatten().map(|&(island, _)| island)
}

/// Gives what the contacts hold new numbers. Drops repeats, and contacts that only one island touches.
fn renumber(contacts: &mut Vec<Contact>, mut new_number: impl FnMut(usize) -> usize) {
    for (number, _) in contacts.iter_mut().flatten().flatten() {
        *number = new_number(*number);
    }
    contacts.retain(|contact| islands_at(contact).min() != islands_at(contact).max());
    contacts.sort_unstable();
    contacts.dedup();
}
