//! One level of the tree: the run with some catalysts, and the contacts at which one more is worth trying.

use super::contacts::{Grid, Marks, Slot, frontier, slots};
use super::product::Sighting;
use super::setup::Setup;
use super::sieve::{Sieve, TRIAL_GENERATIONS, Trial};
use super::stock::Site;
use super::watch::{Failure, Watch, observe};
use crate::error::Stop;
use crate::kernel::bits::Block;
use crate::memory::Claim;
use crate::search::frame::{EMPTY_BLOCK, Frame, HOME, dilated, merged};
use crate::search::request::catalyst_goal::{REST, SOON};

/// The steps of a block that take about as long as scanning one.
const STEPS_PER_SCAN: u64 = 4;

/// A site, with the first generation that touches it.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub slot: Slot,
    pub generation: u32,
}

/// The run with some catalysts, from the generation in which the last of them is touched.
pub(super) struct Level {
    /// The number of catalysts.
    pub depth: usize,
    pub start: u32,
    /// The generations from `start` on, before any failure. A level that can have no children and need not make anything
    /// keeps none.
    pub frames: Vec<Frame>,
    /// The watches of all catalysts, for each generation of `frames` in turn.
    pub watches: Vec<Watch>,
    /// For each generation that has been scanned, the cells of the home block that have been alive or next to a live one.
    reached: Vec<Block>,
    /// The first generation in which all catalysts are back.
    pub recovered: Option<u32>,
    failure: Option<Failure>,
    /// The sites that this run is the first to touch, in order.
    pub contacts: Vec<Contact>,
    /// How many of the contacts are marked in the grid.
    marked: usize,
    /// The marks of the sites that the level's catalyst rules out, and on the last level but one those of its contacts.
    pub ruled_out: Vec<Marks>,
    /// The numbers of the contacts that are worth trying.
    pub children: Vec<u32>,
    pub sightings: Vec<Sighting>,
    pub is_scanned: bool,
    pub is_spotted: bool,
    /// Whether the level's marks are in the grid.
    pub is_marking: bool,
    /// The number of the contact of the level above that this level was run for. Many tasks share the start of their paths, so
    /// a level is kept when it is left.
    pub made_for: Option<usize>,
    /// The efforts of the run and of the scan. Each is counted again when the level is reused, so that it does not depend on the thread.
    pub efforts: [u64; 2],
    /// The memory of the far blocks of `frames`. `Setup` claims that of the home blocks.
    frames_claim: Claim,
    /// The memory of `contacts`, `children` and `ruled_out`, once the run has left the home block.
    contacts_claim: Claim,
}

/// The memory in which one thread scans its levels.
pub(super) struct Scanner {
    pub grid: Grid,
    sieve: Sieve,
    helpers: Vec<Site>,
}

impl Scanner {
    pub fn new(Setup { input, stock, patches, .. }: &Setup) -> Self {
        let mut grid = Grid::new(patches);
        grid.rule_out_beside(input, stock, patches);
        Self { grid, sieve: Sieve::EMPTY, helpers: Vec::new() }
    }
}

impl Level {
    pub fn new(depth: usize, claim: Claim) -> Self {
        Self {
            depth,
            start: 0,
            frames: Vec::new(),
            watches: Vec::new(),
            reached: Vec::new(),
            recovered: None,
            failure: None,
            contacts: Vec::new(),
            marked: 0,
            ruled_out: Vec::new(),
            children: Vec::new(),
            sightings: Vec::new(),
            is_scanned: false,
            is_spotted: false,
            is_marking: false,
            made_for: None,
            efforts: [0; 2],
            frames_claim: claim.sibling(),
            contacts_claim: claim,
        }
    }

    /// Runs the level from its first frame, and from the `watches` of that generation.
    #[inline(always)]
    pub fn run(&mut self, (frame, start): (&mut Frame, u32), watches: &mut [Watch], setup: &Setup) -> Result<(), Stop> {
        let Setup { goal, stock, kernel, product, .. } = setup;
        let has_children = self.depth < goal.most as usize;
        let keeps_frames = has_children || product.is_some();
        (self.start, self.recovered, self.failure) = (start, None, None);
        (self.is_scanned, self.is_spotted, self.efforts) = (false, false, [0; 2]);
        self.frames.clear();
        self.watches.clear();
        let mut far_bytes = 0;
        for generation in start.. {
            if !frame.is_at_home() {
                far_bytes += if keeps_frames { frame.far_bytes() } else { 0 };
                setup.limits.check().and(self.frames_claim.raise_to(far_bytes))?;
            }
            if keeps_frames {
                self.frames.push(frame.clone());
            }
            if has_children {
                self.watches.extend_from_slice(watches);
            }
            if generation == goal.generations || !keeps_frames && self.recovered.is_some() {
                break;
            }
            frame.step(kernel);
            self.efforts[0] += frame.block_count() as u64;
            match observe(watches, (frame, generation + 1), stock, goal) {
                Ok(true) => drop(self.recovered.get_or_insert(generation + 1)),
                Ok(false) => {}
                Err(failure) => {
                    self.failure = Some(failure);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns whether the run loses a catalyst soon after its last one is hit.
    #[inline(always)]
    pub fn needs_help(&self) -> bool {
        self.failure.is_some_and(|failure| failure.generation <= self.start + SOON)
    }

    /// Returns whether a child that needs help is a dead end.
    #[inline(always)]
    pub fn is_strict(&self, Setup { goal, .. }: &Setup) -> bool {
        self.depth + 1 == goal.most as usize || self.needs_help() && !goal.is_thorough
    }

    /// Leaves exactly the first `count` contacts marked.
    #[inline(always)]
    pub fn mark_first(&mut self, count: usize, grid: &mut Grid) {
        for contact in &self.contacts[count.min(self.marked)..count.max(self.marked)] {
            grid.toggle(contact.slot);
        }
        self.marked = count;
    }

    /// Lists the contacts, and chooses the children.
    #[inline(always)]
    pub fn scan(&mut self, parent: Option<&Self>, scanner: &mut Scanner, setup: &Setup) -> Result<(), Stop> {
        self.contacts.clear();
        self.reached.clear();
        self.children.clear();
        (self.marked, self.is_scanned) = (0, true);
        let is_strict = self.is_strict(setup);
        let failure = self.failure.filter(|_| is_strict);
        if let Some((failure, parent)) = failure.zip(parent)
            && failure.generation <= self.start + TRIAL_GENERATIONS
            && !setup.stock.is_symmetric()
            && !self.may_be_helped(failure, parent, scanner, setup)
        {
            return Ok(());
        }
        self.list_contacts(failure, parent, &mut scanner.grid, setup)?;
        if is_strict {
            let (contacts, frames, start) = (&self.contacts, &self.frames, self.start);
            self.efforts[1] += scanner.sieve.retain_lasting(
                &mut self.children,
                failure,
                setup,
                #[inline(always)]
                |number| {
                    let Contact { slot, generation } = contacts[number as usize];
                    (&frames[(generation - start) as usize], generation, setup.patches.site(slot))
                },
            );
        }
        Ok(())
    }

    /// Returns whether some site may prevent a `failure` that comes within the length of a trial. Such a site is touched
    /// in the light cone of the failure, so this is much quicker than listing all contacts.
    #[inline(always)]
    fn may_be_helped(&mut self, failure: Failure, parent: &Self, scanner: &mut Scanner, setup: &Setup) -> bool {
        let Setup { stock, patches, .. } = setup;
        let (Scanner { grid, sieve, helpers }, own_marks) = (scanner, self.ruled_out.len());
        let mut reached = parent.reached[(self.start - parent.start) as usize];
        let frontier = frontier(&mut reached, &self.frames[0]);
        let cone = |generation: u32| failure.cone(generation).expect("no catalyst is back so soon");
        if cone(self.start).intersection(HOME) != cone(self.start) || !self.frames.iter().all(Frame::is_at_home) {
            return true;
        }
        for (generation, frame) in (self.start..).zip(&self.frames) {
            let phase = generation as usize % stock.period;
            frame.for_each_square_in(
                cone(generation),
                &frontier,
                #[inline(always)]
                |cell, square| grid.touch((cell, square), phase, (stock, patches), |marks| self.ruled_out.push(marks)),
            );
        }
        helpers.clear();
        for marks in self.ruled_out.drain(own_marks..) {
            grid.clear(marks);
            for slot in slots(marks) {
                let site = patches.site(slot);
                if setup.is_inside(site) {
                    helpers.push(site);
                }
            }
        }
        // Until it is touched, a catalyst makes no difference, so each can be there from the first frame on.
        let first = &self.frames[0];
        self.efforts[1] += self.frames.len() as u64
            + sieve.retain_lasting(helpers, Some(failure), setup, |site| (first, self.start, site));
        !helpers.is_empty()
    }

    /// Lists the contacts. Those become children that are allowed, and that are near enough to prevent any `failure`.
    #[inline(always)]
    fn list_contacts(
        &mut self,
        failure: Option<Failure>,
        parent: Option<&Self>,
        grid: &mut Grid,
        setup: &Setup,
    ) -> Result<(), Stop> {
        let Setup { goal, stock, patches, .. } = setup;
        let (mut reached, mut scanned, end) = match parent {
            Some(parent) => {
                let moment = (self.start - parent.start) as usize;
                (parent.reached[moment], parent.frames[..moment].last(), u32::MAX)
            }
            None => (EMPTY_BLOCK, None, goal.first_contact.unwrap_or(u32::MAX)),
        };
        let end = end.min(goal.generations + 1 - REST);
        let is_last_parent = self.depth + 1 == goal.most as usize;
        for (generation, frame) in (self.start..end).zip(&self.frames) {
            if !frame.is_at_home() {
                let bytes = size_of_val(&*self.contacts) + size_of_val(&*self.children) + size_of_val(&*self.ruled_out);
                // A list that grows is there twice for a moment.
                setup.limits.check().and(self.contacts_claim.raise_to(2 * bytes))?;
            }
            let mut wanted = frontier(&mut reached, frame);
            self.reached.push(reached);
            // A square that has not changed touches no new still life.
            let before = scanned.replace(frame).filter(|before| before.is_at_home() && frame.is_at_home());
            if let Some(before) = before.filter(|_| stock.period == 1) {
                let changes = dilated(&merged(&before.home, &frame.home, |before, now| before ^ now));
                wanted = merged(&wanted, &changes, |frontier, changes| frontier & changes);
            }
            let cone = failure.and_then(|failure| failure.cone(generation));
            let (phase, own_marks) = (generation as usize % stock.period, self.ruled_out.len());
            frame.for_each_square(
                &wanted,
                #[inline(always)]
                |cell, square| grid.touch((cell, square), phase, (stock, patches), |marks| self.ruled_out.push(marks)),
            );
            for &marks in &self.ruled_out[own_marks..] {
                for slot in slots(marks) {
                    let site = patches.site(slot);
                    let is_child = cone.is_none_or(
                        #[inline(always)]
                        |cone| setup.reaches(site, cone),
                    ) && setup.allows(site);
                    if is_child {
                        self.children.push(self.contacts.len() as u32);
                    }
                    // The last catalyst has no scan below it, which would need the marks one by one.
                    if is_child || !is_last_parent {
                        self.contacts.push(Contact { slot, generation });
                    }
                }
            }
            if !is_last_parent {
                self.ruled_out.truncate(own_marks);
            }
            self.efforts[1] += STEPS_PER_SCAN * frame.block_count() as u64;
        }
        self.marked = if is_last_parent { 0 } else { self.contacts.len() };
        Ok(())
    }
}

impl Sieve {
    /// Removes the `items` whose sites are soon lost, or come too late for a `failure`. `placing` gives an item's site, with the
    /// frame that it joins and the generation of that. Returns the effort.
    #[inline(always)]
    fn retain_lasting<'a, T: Copy>(
        &mut self,
        items: &mut Vec<T>,
        failure: Option<Failure>,
        setup: &Setup,
        placing: impl Fn(T) -> (&'a Frame, u32, Site),
    ) -> u64 {
        let mut steps = 0;
        for &lost in &[failure, None][usize::from(failure.is_none())..] {
            steps += self.retain(
                items,
                (&setup.stock, &setup.kernel),
                #[inline(always)]
                |item| {
                    let (frame, generation, added) = placing(item);
                    let watched = lost.map_or(added, |failure| failure.site);
                    let is_soon = lost.is_none_or(|failure| failure.generation <= generation + TRIAL_GENERATIONS);
                    let may_vanish = setup.goal.transparent > 0 && setup.stock.forms[watched.form].may_be_transparent;
                    (is_soon && !may_vanish).then_some(Trial { frame, generation, added, watched })
                },
            );
        }
        steps
    }
}
