//! Enumerates the distinct ways in which two objects can come into contact.
//!
//! Two objects *clash* in a generation if the next one is not just what each would become alone. A collision is
//! identified by its first clash: two phases and an offset at which the objects clash, and have not clashed at any
//! earlier time. Two collisions are the same if their cells at that time are equal in some orientation.

use crate::analysis::objects::clusters::link_distance;
use crate::analysis::objects::influence::Influence;
use crate::analysis::objects::orbit::{Orbit, Phases};
use crate::collections::{Map, Set};
use crate::error::Result;
use crate::geometry::{Area, CellList, Orientation, Point, minus, plus};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::rule::{Rule, Share};
use crate::toolkit::placing::Pose;

/// The two objects shortly before they meet. The first is as it was given.
pub(super) struct Approach {
    pub cells: CellList,
    /// Where and how the second object lies.
    pub pose: Pose,
}

/// Returns the cells in reading order, relative to the anchor of the first cell, so that translated copies compare
/// equal.
fn normalised(cells: &CellList, rule: &Rule) -> CellList {
    let sorted = cells.in_reading_order();
    sorted.seen_from(rule.anchor(sorted.cells[0]))
}

/// The cells that one phase of an object influences, grouped by the sum of shares that it gives them. A [`Share`] is
/// one cell's contribution to the next state of a cell.
type Surroundings = Map<Share, Vec<Point>>;

/// The state of the enumeration: the first object, which stays as given, and the approaches found so far.
struct Enumeration<'a> {
    first: &'a Orbit,
    rule: &'a Rule,
    symmetries: Vec<Orientation>,
    influence: Influence,
    /// The cells at each first clash found so far, in a canonical orientation, for detecting duplicates.
    seen: Capped<Set<CellList>>,
    approaches: Capped<Vec<Approach>>,
    limits: &'a Limits,
}

/// Returns one approach for each distinct collision, trying the second object in every orientation.
pub(super) fn approaches([first, second]: &[Orbit; 2], rule: &Rule, limits: &Limits) -> Result<Capped<Vec<Approach>>> {
    let mut enumeration = Enumeration {
        first,
        rule,
        symmetries: rule.symmetries(),
        influence: Influence::new(rule),
        seen: Capped::new(first.phases.new_claim()),
        approaches: Capped::new(first.phases.new_claim()),
        limits,
    };
    let mut shapes = Set::default();
    for map in enumeration.symmetries.clone() {
        let mut phases = Phases::new(first.phases.new_claim());
        for phase in second.phases.iter() {
            phases.push_owning(CellList::bytes_for(phase.len()), || phase.mapped(|cell| map.apply(cell)))?;
        }
        let turned = Orbit { phases, displacement: map.apply(second.displacement) };
        // Another orientation may be this one in another phase.
        let is_new = !shapes.contains(&normalised(&turned.phases[0], rule));
        if is_new && turned.velocity() != first.velocity() {
            shapes.extend(turned.phases.iter().map(|phase| normalised(phase, rule)));
            enumeration.add_all(&turned, map)?;
        }
    }
    Ok(enumeration.approaches)
}

impl Enumeration<'_> {
    /// Adds the approach of every first clash with `second`, which is already turned to `orientation`.
    fn add_all(&mut self, second: &Orbit, orientation: Orientation) -> Result<()> {
        let first = self.first;
        let (clashes, _claim) = self.clashes(second)?.into_parts();
        let clash_area = Area::around(clashes.iter().flatten().flatten().copied());
        let periods = [first.period() as i64, second.period() as i64];
        // The change in the second object's offset from the first, from the whole periods that each has completed.
        let drift = |times: [i64; 2]| {
            let [ours, theirs] = [0, 1].map(|object| times[object].div_euclid(periods[object]));
            minus(second.displacement_after(theirs), first.displacement_after(ours))
        };
        // Once the offset is this far outside all clashing offsets, no still earlier phase can bring it back.
        let margin: i64 = [first, second].iter().flat_map(|orbit| orbit.displacement).map(i64::abs).sum();
        let nearby = clash_area.grown(2 * margin);
        for (our_phase, row) in (0..).zip(&clashes) {
            for (their_phase, offsets) in (0..).zip(row) {
                let mut offsets: Vec<Point> = offsets.iter().copied().collect();
                offsets.sort_unstable();
                for offset in offsets {
                    self.limits.check()?;
                    let earlier = (1..).map(|back| [our_phase - back, their_phase - back]);
                    let earlier = earlier.map(|times| (times, plus(offset, drift(times))));
                    let has_clashed =
                        earlier.take_while(|&(_, offset)| nearby.contains(offset)).any(|(times, offset)| {
                            let [ours, theirs] =
                                [0, 1].map(|object| times[object].rem_euclid(periods[object]) as usize);
                            clashes[ours][theirs].contains(&offset)
                        });
                    if !has_clashed {
                        self.add(second, orientation, [our_phase, their_phase], offset)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the surroundings of each phase of `orbit`.
    fn surroundings(&self, orbit: &Orbit) -> Result<Vec<Surroundings>> {
        let of_phase = |phase: &CellList| {
            self.limits.check()?;
            let mut surroundings = Surroundings::default();
            self.influence
                .of(phase, orbit.phases.new_claim())?
                .iter()
                .for_each(|(&cell, &share)| surroundings.entry(share).or_default().push(cell));
            Ok(surroundings)
        };
        orbit.phases.iter().map(of_phase).collect()
    }

    /// Returns the offsets of the second object at which the two clash, indexed by the first object's phase and then by
    /// the second's.
    fn clashes(&self, second: &Orbit) -> Result<Capped<Vec<Vec<Set<Point>>>>> {
        let all_theirs = self.surroundings(second)?;
        let mut clashes = Capped::<Vec<_>>::new(self.seen.new_claim());
        for ours in self.surroundings(self.first)? {
            let mut row = Vec::new();
            for theirs in &all_theirs {
                let offsets = self.clashing_offsets(&ours, theirs)?;
                clashes.claim_for_item(size_of::<Set<Point>>() + offsets.allocation_size())?;
                row.push(offsets);
            }
            clashes.push(row)?;
        }
        Ok(clashes)
    }

    /// Returns the offsets of the second object at which some cell's next state differs from what the objects give it
    /// separately, or at which they overlap.
    fn clashing_offsets(&self, ours: &Surroundings, theirs: &Surroundings) -> Result<Set<Point>> {
        let transition = &self.influence.transition;
        let theirs: Vec<_> = theirs.iter().map(|(&share, cells)| (share, transition.fate(share), cells)).collect();
        let mut offsets = Set::default();
        for (&our_share, our_cells) in ours {
            self.limits.check()?;
            let our_fate = transition.fate(our_share);
            for &(their_share, their_fate, their_cells) in &theirs {
                // Objects that overlap have clashed before, and the sum of their shares would mean nothing.
                let overlap =
                    our_fate != 0 && their_fate != 0 || transition.have_a_cell_in_common(our_share, their_share);
                if overlap || transition.fate(our_share + their_share) != our_fate.max(their_fate) {
                    let all = our_cells.iter().flat_map(|&our| their_cells.iter().map(move |&their| minus(our, their)));
                    offsets.extend(all.filter(|&offset| self.rule.anchor(offset) == offset));
                }
            }
        }
        Ok(offsets)
    }

    /// Adds the approach that leads to a first clash, at the phases `times` and at `offset`, unless an equivalent
    /// collision has been added already.
    fn add(&mut self, second: &Orbit, orientation: Orientation, times: [i64; 2], offset: Point) -> Result<()> {
        let both = |ours: &CellList, theirs: &CellList| {
            let mut cells = ours.clone();
            cells.append(theirs.clone());
            cells
        };
        let moved = |cells: &CellList, by: Point| cells.mapped(|cell| plus(cell, by));
        let at_clash = both(&self.first.phases[times[0] as usize], &moved(&second.phases[times[1] as usize], offset));
        let turned = self.symmetries.iter().map(|map| normalised(&at_clash.mapped(|cell| map.apply(cell)), self.rule));
        let least = turned.min_by(|a, b| (&a.cells, &a.states).cmp(&(&b.cells, &b.states)));
        self.seen.claim_for_item(CellList::bytes_for(at_clash.len()))?;
        if !self.seen.with_room(1)?.insert(least.expect("every rule has the symmetry that changes nothing")) {
            return Ok(());
        }
        // Rewind by whole periods of the first object, until the two are far enough apart to be seen as separate.
        let ours = &self.first.phases[0];
        let too_near = Area::around(ours.cells.iter().copied()).grown(link_distance(self.rule));
        let mut periods_back = (0..).map(|periods| {
            let time = times[1] - times[0] - periods * self.first.period() as i64;
            let (their_periods, phase) =
                (time.div_euclid(second.period() as i64), time.rem_euclid(second.period() as i64));
            let by =
                plus(offset, plus(second.displacement_after(their_periods), self.first.displacement_after(periods)));
            let theirs = moved(&second.phases[phase as usize], by);
            (Area::around(theirs.cells.iter().copied()), phase, theirs)
        });
        let (area, phase, theirs) =
            periods_back.find(|(area, ..)| area.intersection(too_near).is_empty()).expect("their velocities differ");
        let pose = Pose::new(area.start, orientation, phase as u64);
        Ok(self
            .approaches
            .push_owning(CellList::bytes_for(at_clash.len()), || Approach { cells: both(ours, &theirs), pose })?)
    }
}
