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
use crate::collections::{Map, Set};
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Orientation, Point, minus, plus};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::rule::{Rule, Share, Transition};

/// The most assignments of islands to groups that are tried: a few seconds' work. A cluster that would need more counts
/// as one object.
const MAX_ASSIGNMENTS: u64 = 1 << 20;
/// Islands lie in a plane, so by the four-colour theorem no still life needs more groups than this.
const MAX_GROUPS: usize = 4;

/// One island's contribution to a dead cell: how many of its cells are neighbours, and the sum of their shares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Touch {
    island: usize,
    cells: usize,
    share: Share,
}

/// The contributions of all islands around one dead cell, sorted by island.
type Contact = Vec<Touch>;

/// How the islands of an orbit touch.
struct Islands {
    count: usize,
    /// The island number of each cell of the first phase.
    island_of_cell: Vec<usize>,
    /// The distinct contacts in all phases.
    contacts: Capped<Set<Contact>>,
}

/// Splits an orbit into independent parts, and returns the first phase of each. A part may split further. An object
/// that cannot be split is returned as the only part.
pub(crate) fn split(orbit: &Orbit, rule: &Rule, limits: &Limits) -> Result<Vec<CellList>> {
    let [transition, _] = rule.transitions();
    let mut offsets = rule.offsets(&[Orientation::SAME, Orientation::ROT_180]);
    if rule.is_hexagonal() {
        offsets.retain(|[dx, dy]| dx * dy >= 0);
    }
    let islands = Islands::of(orbit, &offsets, &transition, limits)?;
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

/// Returns the number of sets, given each member's set number.
fn count_of(set_numbers: &[usize]) -> usize {
    set_numbers.iter().max().map_or(0, |last| last + 1)
}

/// A map from each live cell of a phase to its index among the cells of all phases, and its state.
type Numbered = Capped<Map<Point, (usize, u8)>>;

/// Yields each phase of an orbit paired with the next one.
fn steps(orbit: &Orbit) -> impl Iterator<Item = Result<[Numbered; 2], Stop>> {
    let numbered = |time: usize, first_number: usize| {
        let cells = orbit.cells_after(time as i64).zip(first_number..);
        let mut numbered = Numbered::new(orbit.phases.new_claim());
        let room = numbered.with_room(orbit.phases[time % orbit.phases.len()].len())?;
        room.extend(cells.map(|((cell, state), number)| (cell, (number, state))));
        Ok(numbered)
    };
    let mut next_number = 0;
    orbit.phases.iter().enumerate().map(move |(time, phase)| {
        let now = numbered(time, next_number)?;
        next_number += phase.len();
        // The phase after the last is the first again, moved.
        Ok([now, numbered(time + 1, if time + 1 == orbit.phases.len() { 0 } else { next_number })?])
    })
}

/// Returns the island number of each cell of all phases, where cells are connected if they are one of `offsets` apart
/// in the same or successive phases.
fn connect(orbit: &Orbit, offsets: &[Point], limits: &Limits) -> Result<Vec<usize>> {
    let mut sets = DisjointSets::new(orbit.phases.iter().map(CellList::len).sum());
    // The offsets come in opposite pairs, so within one phase half of them find every link.
    let forward: Vec<Point> = offsets.iter().copied().filter(|&offset| offset > [0, 0]).collect();
    let onward = if orbit.phases.len() == 1 && !orbit.moves() { &[] } else { offsets };
    for phases in steps(orbit) {
        let [now, next] = phases?;
        for (&cell, &(number, _)) in now.iter() {
            limits.check()?;
            for (phase, offsets) in [(&now, &forward[..]), (&next, onward)] {
                let touched = offsets.iter().filter_map(|&offset| phase.get(&plus(cell, offset)));
                touched.for_each(|&(other, _)| sets.join(number, other));
            }
        }
    }
    Ok(sets.into_set_numbers())
}

impl Islands {
    fn of(orbit: &Orbit, offsets: &[Point], transition: &Transition, limits: &Limits) -> Result<Self> {
        let mut claim = orbit.phases.new_claim();
        claim.raise_to(orbit.phases.iter().map(CellList::len).sum::<usize>() * size_of::<usize>())?;
        // Try the nearer neighbours first. They usually give one island, which saves visiting a wide rule's whole
        // neighbourhood.
        let mut distance = 1;
        let mut island_of_cell = loop {
            let near: Vec<Point> = offsets.iter().copied().filter(|&it| Area::within(distance).contains(it)).collect();
            let island_of_cell = connect(orbit, &near, limits)?;
            if count_of(&island_of_cell) == 1 || near.len() == offsets.len() {
                break island_of_cell;
            }
            distance *= 2;
        };
        let count = count_of(&island_of_cell);
        let mut contacts = Capped::<Set<Contact>>::new(claim.sibling());
        for phases in steps(orbit).take(if count > 1 { usize::MAX } else { 0 }) {
            let [now, next] = phases?;
            let mut around = Capped::<Map<Point, Contact>>::new(claim.sibling());
            for (&cell, &(number, state)) in now.iter() {
                limits.check()?;
                let places = offsets.iter().map(|&offset| plus(cell, offset));
                for place in places.filter(|place| !now.contains_key(place) && !next.contains_key(place)) {
                    let share = transition.share(place, minus(cell, place), state);
                    let island = island_of_cell[number];
                    add_touch(around.list_at(place, 1, Touch { island, cells: 0, share: 0 })?, island, share);
                }
            }
            for contact in around.values().filter(|contact| contact.len() > 1) {
                if !contacts.contains(contact) {
                    contacts.claim_for_item(size_of_val(&**contact))?;
                    contacts.with_room(1)?.insert(contact.clone());
                }
            }
        }
        island_of_cell.truncate(orbit.phases[0].len());
        Ok(Self { count, island_of_cell, contacts })
    }

    /// Returns each island's group number, joining islands that share a contact with enough live cells for a birth.
    fn groups_that_could_interact(&self, least_birth_count: usize) -> Vec<usize> {
        let mut groups = DisjointSets::new(self.count);
        for contact in self.contacts.iter() {
            if contact.iter().map(|touch| touch.cells).sum::<usize>() >= least_birth_count {
                contact.windows(2).for_each(|pair| groups.join(pair[0].island, pair[1].island));
            }
        }
        groups.into_set_numbers()
    }

    /// Partitions the islands into two or more groups that each stand alone, if it can. Returns each island's group
    /// number.
    fn groups_that_stand_alone(&self, transition: &Transition) -> Option<Vec<usize>> {
        let singly: Vec<usize> = (0..self.count).collect();
        if self.all_stand_alone(&singly, transition) {
            return Some(singly);
        }
        (2..=MAX_GROUPS).find_map(|groups| self.partition_into(groups, transition))
    }

    /// Returns the first partition of the islands into exactly `groups` groups that each stand alone. Returns `None` if
    /// there is none, or if there are too many to try.
    fn partition_into(&self, groups: usize, transition: &Transition) -> Option<Vec<usize>> {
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

    /// Returns whether no group, taken alone, would cause a birth at any contact.
    fn all_stand_alone(&self, group_of: &[usize], transition: &Transition) -> bool {
        self.contacts.iter().all(|contact| {
            let touches_of = |group: usize| contact.iter().filter(move |touch| group_of[touch.island] == group);
            let gives_birth = |group: usize| transition.fate(touches_of(group).map(|touch| touch.share).sum()) != 0;
            !contact.iter().any(|touch| gives_birth(group_of[touch.island]))
        })
    }
}

/// Adds one live neighbour from `island` to a contact.
fn add_touch(contact: &mut Contact, island: usize, share: Share) {
    let at = contact.binary_search_by_key(&island, |touch| touch.island).unwrap_or_else(|at| {
        contact.insert(at, Touch { island, cells: 0, share: 0 });
        at
    });
    contact[at].cells += 1;
    contact[at].share += share;
}
