//! Splitting a periodic cluster into the objects that Catagolue would count.
//!
//! *Islands* are the connected parts of the live cells in space and time. They act on each other
//! only at *contacts*: dead cells that several touch, and that stay dead.

use super::clusters::Partition;
use super::lab::Orbit;
use crate::collections::Map;
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::rule::{Rule, Table, neighbour_offset};

/// The most ways to deal islands into sets that are tried.
const MAX_ASSIGNMENTS: u64 = 1 << 20;

/// The island at each bit of a dead cell's neighbourhood.
type Contact = [Option<usize>; 9];

/// The first phase of each part, one level down. An object that cannot be split is its only part.
pub(super) fn split(orbit: &Orbit, rule: &Rule, limits: &Limits) -> Result<Vec<Vec<Point>>> {
    let (islands, contacts) = islands_and_contacts(orbit, limits)?;
    let count = islands.iter().max().map_or(0, |last| last + 1);
    let table = rule.tables()[0];

    let mut groups = Partition::of(count);
    let least = rule.least_birth_count() as usize;
    for contact in contacts.iter().filter(|contact| contact.iter().flatten().count() >= least) {
        contact.iter().flatten().zip(contact.iter().flatten().skip(1)).for_each(|(&a, &b)| groups.join(a, b));
    }
    let mut part_of = groups.numbered();
    if part_of.iter().all(|&part| part == 0) {
        let singly: Vec<usize> = (0..count).collect();
        if all_stand_alone(&singly, &contacts, &table) {
            part_of = singly;
        } else if let Some(sets) = (2..=4).find_map(|sets| partition(count, sets, &contacts, &table)) {
            part_of = sets;
        }
    }
    let mut parts = vec![Vec::new(); part_of.iter().max().map_or(0, |last| last + 1)];
    orbit.phases[0].iter().zip(islands).for_each(|(&cell, island)| parts[part_of[island]].push(cell));
    Ok(parts)
}

/// The island of each cell of the first phase, and the distinct contacts in all phases.
fn islands_and_contacts(orbit: &Orbit, limits: &Limits) -> Result<(Vec<usize>, Vec<Contact>)> {
    let around = |cell: Point| (0..9).map(move |bit| super::lab::moved(cell, neighbour_offset(bit)));
    let mut partition = Partition::of(orbit.phases.iter().map(Vec::len).sum());
    let numbered = |time: usize, first: usize| orbit.at(time as i64).zip(first..).collect::<Map<Point, usize>>();
    let (mut contacts, mut fresh, mut first) = (Vec::<Contact>::new(), Vec::new(), 0);
    for (time, phase) in orbit.phases.iter().enumerate() {
        limits.check()?;
        let now = numbered(time, first);
        first += phase.len();
        // The phase after the last is the first again, moved.
        let next = numbered(time + 1, if time + 1 == orbit.phases.len() { 0 } else { first });
        for (cell, place) in phase.iter().flat_map(|cell| around(*cell).map(move |place| (cell, place))) {
            let linked = [now.get(&place), next.get(&place)];
            linked.into_iter().flatten().for_each(|&other| partition.join(now[cell], other));
            if linked == [None; 2] {
                let mut neighbours = around(place).map(|neighbour| now.get(&neighbour).copied());
                let contact: Contact = std::array::from_fn(|_| neighbours.next().flatten());
                fresh.push(contact);
            }
        }
        // Most are between cells that have turned out to be one island by now.
        fresh.iter_mut().flatten().flatten().for_each(|cell| *cell = partition.root(*cell));
        tidy(&mut fresh);
        contacts.append(&mut fresh);
    }
    let mut islands = partition.numbered();
    contacts.iter_mut().flatten().flatten().for_each(|cell| *cell = islands[*cell]);
    tidy(&mut contacts);
    islands.truncate(orbit.phases[0].len());
    Ok((islands, contacts))
}

/// Drops repeats, and contacts that only one island touches.
fn tidy(contacts: &mut Vec<Contact>) {
    contacts.retain(|contact| contact.iter().flatten().min() != contact.iter().flatten().max());
    contacts.sort_unstable();
    contacts.dedup();
}

/// Whether no set of islands, left to itself, would give birth at a contact.
fn all_stand_alone(set_of: &[usize], contacts: &[Contact], table: &Table) -> bool {
    contacts.iter().all(|contact| {
        let sets = contact.map(|island| island.map(|island| set_of[island]));
        sets.iter()
            .filter(|set| set.is_some())
            .all(|set| !table.get((0..9).filter(|&bit| sets[bit] == *set).map(|bit| 1 << bit).sum()))
    })
}

/// The first way to deal the islands into this many sets that each stand alone.
fn partition(islands: usize, sets: usize, contacts: &[Contact], table: &Table) -> Option<Vec<usize>> {
    let assignments = (sets as u64).checked_pow(islands as u32).filter(|&ways| ways <= MAX_ASSIGNMENTS)?;
    let mut set_of = vec![0; islands];
    // The last island can stay in the first set, since sets have no order.
    for _ in 1..assignments / sets as u64 {
        let carry = set_of.iter().position(|&set| set + 1 < sets)?;
        set_of[..carry].fill(0);
        set_of[carry] += 1;
        if (1..sets).all(|set| set_of.contains(&set)) && all_stand_alone(&set_of, contacts, table) {
            return Some(set_of);
        }
    }
    None
}
