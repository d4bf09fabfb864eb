//! The tree in which each choice is one more catalyst, at the generation in which the reaction first touches it.
//!
//! ~~~text
//! generation  0 ............ 12 ......... 30 .......... 100
//! level 0     o--------------o------------o-------------o      The pattern alone.
//! level 1                    o------------o-----x              With a catalyst that is touched at 12, and lost at x.
//! level 2                                 o-------------o      With a second, which saves it.
//! ~~~
//!
//! A level shares all generations before its first with its parent. Its children are in the order of their contacts, and each
//! may add only sites that come later in that order, so every set of sites is reached once.
//!
//! Most catalysts *need help*: without later ones, something is lost within a few generations of their hit. Unless the search is
//! thorough, a level that needs help has no child that does too. That leaves out nothing with one or two catalysts.

use super::level::{Contact, Level, Scanner};
use super::product::{Product, Sighting};
use super::setup::Setup;
use super::stock::Site;
use super::watch::Watch;
use crate::engine::Settings;
use crate::error::{Result, Stop};
use crate::geometry::placing::Pose;
use crate::geometry::{Area, Point, minus};
use crate::limits::Limits;
use crate::memory::Claim;
use crate::search::details::reaction::{Output, PlacedCatalyst, Reaction};
use crate::search::frame::Frame;
use crate::search::request::catalyst_goal::CatalystGoal;
use crate::search::request::plan::Search;
use crate::search::tree::walk::{Candidate, Choice, Details, Node, Tree, TreeMaker};
use std::sync::Arc;

/// The choice of adding no further catalyst, which is a solution.
const STOP: Choice = Choice::MAX;
/// The choice of going on to the next page of a level's contacts, where those are more than the choices.
const NEXT_PAGE: Choice = Choice::MAX - 1;
const PAGE: usize = NEXT_PAGE as usize;
/// The generations that take about as long as a unit of a walk's work.
const GENERATIONS_PER_WORK: u64 = 4;

/// A choice that has been made.
enum Move {
    Place,
    TurnPage,
    Stop,
}

/// Prepares a search, and returns a function that makes its tree for each thread.
pub(in crate::search) fn trees(
    search: &Search,
    goal: &CatalystGoal,
    claim: &mut Claim,
    settings: &Settings,
    limits: &Limits,
) -> Result<TreeMaker> {
    let setup = Arc::new(Setup::new(search, goal, claim, settings, limits)?);
    let pool = claim.sibling();
    Ok(Box::new(move || Box::new(CatalystTree::new(setup.clone(), &pool))))
}

struct CatalystTree {
    setup: Arc<Setup>,
    scanner: Scanner,
    /// A level for each number of catalysts. Those up to `sites.len()` are in use.
    levels: Vec<Level>,
    sites: Vec<Site>,
    moves: Vec<Move>,
    /// The watches of the run under way.
    watches: Vec<Watch>,
    /// The product of the solution that was last entered.
    output: Option<Sighting>,
    /// The generations that have been stepped or scanned since the walk last asked.
    effort: u64,
    /// The limit that has cut a level short. The tree has no open node from then on.
    stop: Option<Stop>,
}

impl CatalystTree {
    pub fn new(setup: Arc<Setup>, pool: &Claim) -> Self {
        let mut levels: Vec<Level> =
            (0..=setup.goal.most as usize).map(|depth| Level::new(depth, pool.sibling())).collect();
        let stop = levels[0].run((&mut Frame::of(setup.input.iter().copied()), 0), &mut [], &setup).err();
        let (scanner, sites, moves, watches) = (Scanner::new(&setup), Vec::new(), Vec::new(), Vec::new());
        Self { setup, scanner, levels, sites, moves, watches, output: None, effort: 0, stop }
    }

    /// Marks in the grid the sites that were touched before the current level's catalyst, and those that it rules out.
    /// Then scans the level, unless that has been done.
    #[inline(always)]
    fn begin_marking(&mut self) {
        let (Setup { stock, patches, .. }, depth) = (&*self.setup, self.sites.len());
        let (above, [level, ..]) = self.levels.split_at_mut(depth) else { unreachable!("each depth has a level") };
        level.ruled_out.clear();
        level.is_marking = true;
        if let (Some(parent), Some(number)) = (above.last_mut(), level.made_for) {
            parent.mark_first(number + 1, &mut self.scanner.grid);
            for image in stock.images(self.sites[depth - 1]) {
                self.scanner.grid.rule_out_around(image, stock, patches, &mut level.ruled_out);
            }
        }
        if !level.is_scanned {
            self.stop = level.scan(above.last(), &mut self.scanner, &self.setup).err();
        }
        self.effort += level.efforts[1];
    }

    /// Returns the number of the first child on the current page.
    #[inline(always)]
    fn page_start(&self) -> usize {
        PAGE * self.moves.iter().rev().take_while(|it| matches!(it, Move::TurnPage)).count()
    }

    /// Returns a generation of the run with all catalysts that are placed. It has only those that have been touched by then.
    fn frame_at(&self, generation: u32) -> Frame {
        let level = self.levels[..=self.sites.len()].iter().rfind(|level| level.start <= generation);
        let Level { start, frames, .. } = level.expect("the first level starts at 0");
        let kept = ((generation - start) as usize).min(frames.len() - 1);
        let mut frame = frames[kept].clone();
        (start + kept as u32..generation).for_each(|_| frame.step(&self.setup.kernel));
        frame
    }

    fn all_sites(&self) -> impl Iterator<Item = Site> {
        self.sites.iter().flat_map(|&site| self.setup.stock.images(site))
    }

    /// Returns whether the run is really as the levels have it. Two catalysts with a common neighbour may together change a
    /// cell before either does by itself, and three may make a cell that only the input prevents.
    fn is_as_assumed(&self) -> bool {
        let Setup { stock, kernel, input, .. } = &*self.setup;
        let overlap =
            |ours, theirs| ours != theirs && !stock.bounds(ours).intersection(stock.bounds(theirs)).is_empty();
        if !self.all_sites().any(|ours| self.all_sites().any(|theirs| overlap(ours, theirs))) {
            return true;
        }
        let alone = |generation: u32| Frame::of(self.all_sites().flat_map(|site| stock.cells(site, generation)));
        let mut frame = alone(0);
        for generation in 1..=stock.period as u32 {
            frame.step(kernel);
            if frame != alone(generation) {
                return false;
            }
        }
        input.iter().for_each(|&cell| frame.add(cell));
        let (parent, last) = (&self.levels[self.sites.len() - 1], self.levels[self.sites.len()].start);
        (0..last).for_each(|_| frame.step(kernel));
        let mut assumed = parent.frames[(last - parent.start) as usize].clone();
        self.setup.place(self.sites[self.sites.len() - 1], &mut assumed, last);
        frame == assumed
    }

    /// Returns the first sighting of the product that is owed to the catalysts, and that stays untouched.
    #[inline(always)]
    fn find_output(&mut self, product: &Product) -> Option<Sighting> {
        let levels = &mut self.levels[..=self.sites.len()];
        for level in levels.iter_mut().filter(|level| !level.is_spotted) {
            level.sightings.clear();
            for (generation, frame) in (level.start..).zip(&level.frames).skip(1) {
                product.spot(frame, generation, &mut level.sightings);
            }
            level.is_spotted = true;
        }
        let levels = &self.levels[..=self.sites.len()];
        self.effort += 2 * levels[self.sites.len()].frames.len() as u64;
        let is_output = |sighting @ &Sighting { generation, form, corner }: &Sighting| {
            let form = &product.forms[form];
            let mut catalysts = self.all_sites().flat_map(|site| self.setup.stock.cells(site, generation));
            (product.place.is_some() || !levels[0].sightings.contains(sighting))
                && !catalysts.any(|cell| form.now.has(minus(cell, corner)))
                && form.later.is_at(corner, &self.frame_at(generation + product.lasts))
        };
        let ends = levels.iter().skip(2).map(|next| next.start).chain([u32::MAX]);
        let own_sightings = levels[1..].iter().zip(ends).flat_map(|(level, end)| {
            level.sightings.iter().copied().take_while(move |sighting| sighting.generation <= end)
        });
        own_sightings.into_iter().find(is_output)
    }
}

impl Tree for CatalystTree {
    #[inline(always)]
    fn list_choices(&mut self, choices: &mut Vec<Choice>) {
        if self.stop.is_some() {
            return;
        }
        let (depth, page_start) = (self.sites.len(), self.page_start());
        if depth > 0 && page_start == 0 && self.levels[depth].recovered.is_some() {
            choices.push(STOP);
        }
        if depth < self.setup.goal.most as usize {
            if !self.levels[depth].is_marking {
                self.begin_marking();
            }
            let children = self.levels[depth].children.len() - page_start;
            choices.extend(0..children.min(PAGE) as Choice);
            choices.extend((children > PAGE).then_some(NEXT_PAGE));
        }
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice) -> Node {
        if self.stop.is_some() {
            self.moves.push(Move::Stop);
            return Node::Dead;
        } else if choice == NEXT_PAGE {
            self.moves.push(Move::TurnPage);
            return Node::Open;
        } else if choice == STOP {
            self.moves.push(Move::Stop);
            let setup = self.setup.clone();
            self.output = None;
            if let Some((product, _)) = &setup.product {
                self.output = self.find_output(product);
            }
            let is_solved = self.output.is_some() == setup.product.is_some() && self.is_as_assumed();
            return if is_solved { Node::Solved } else { Node::Dead };
        }
        let (depth, parent) = (self.sites.len(), &self.levels[self.sites.len()]);
        let number = parent.children[self.page_start() + usize::from(choice)] as usize;
        let Contact { slot, generation } = parent.contacts[number];
        let (site, moment) = (self.setup.patches.site(slot), (generation - parent.start) as usize);
        let is_strict = parent.is_strict(&self.setup);
        self.moves.push(Move::Place);
        self.sites.push(site);
        if self.levels[depth + 1].made_for != Some(number) {
            let mut frame = parent.frames[moment].clone();
            self.setup.place(site, &mut frame, generation);
            self.watches.clear();
            self.watches.extend_from_slice(&parent.watches[moment * depth..][..depth]);
            self.watches.push(Watch::new(site, generation));
            self.stop = self.levels[depth + 1].run((&mut frame, generation), &mut self.watches, &self.setup).err();
            self.levels[depth + 1].made_for = Some(number);
            self.levels.get_mut(depth + 2).into_iter().for_each(|below| below.made_for = None);
        }
        let (level, is_last) = (&self.levels[depth + 1], depth + 1 == self.setup.goal.most as usize);
        self.effort += level.efforts[0];
        if is_last && level.recovered.is_none() || is_strict && level.needs_help() { Node::Dead } else { Node::Open }
    }

    #[inline(always)]
    fn leave(&mut self) {
        if let Some(Move::Place) = self.moves.pop() {
            let level = &mut self.levels[self.sites.len()];
            if std::mem::take(&mut level.is_marking) {
                level.mark_first(0, &mut self.scanner.grid);
                level.ruled_out.iter().for_each(|&marks| self.scanner.grid.clear(marks));
            }
            self.sites.pop();
        }
    }

    fn candidate(&self) -> Candidate {
        let Setup { stock, offset, input, product, .. } = &*self.setup;
        let mut sites: Vec<(Site, u32)> = Vec::new();
        for (&site, level) in self.sites.iter().zip(&self.levels[1..]) {
            for image in stock.images(site) {
                if sites.iter().all(|other| other.0 != image) {
                    sites.push((image, level.start + 1));
                }
            }
        }
        let placed = |&(site, hit): &(Site, u32)| {
            let (form, corner) = (&stock.forms[site.form], minus(Area::around(stock.cells(site, 0)).start, *offset));
            let pose = Pose::new(corner, form.orientation, form.phase);
            PlacedCatalyst { apgcode: form.apgcode.clone(), name: form.name, pose, hit }
        };
        let output =
            self.output.zip(product.as_ref()).map(|(Sighting { generation, form, corner }, (product, rle))| {
                let pose =
                    Pose::new(minus(corner, *offset), product.forms[form].orientation, product.forms[form].phase);
                Output { object: rle.clone(), generation, pose }
            });
        let recovered = self.levels[self.sites.len()].recovered.expect("only a level that has recovered can stop");
        let catalysts = sites.iter().map(placed).collect();
        let reaction = Reaction { catalysts, recovered, output, ships: None, repeat_time: None };
        let cells = sites.iter().flat_map(|&(site, _)| stock.cells(site, 0)).chain(input.iter().copied());
        let cells: Vec<Point> = cells.map(|cell| minus(cell, *offset)).collect();
        Candidate { cells: cells.into(), details: Details::Reaction(reaction.into()) }
    }

    #[inline(always)]
    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.effort) / GENERATIONS_PER_WORK + 1
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }
}
