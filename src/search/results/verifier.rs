//! Runs each pattern that a method comes up with on an ordinary engine, and decides whether it is wanted.

use super::solution::Solution;
use crate::analysis::apgcode;
use crate::analysis::identify::identity::has_apgcode;
use crate::analysis::objects::apgcode::ApgcodeBuilder;
use crate::analysis::objects::disjoint_sets::DisjointSets;
use crate::analysis::objects::names::name;
use crate::analysis::objects::orbit::{Orbit, list_phases, translation};
use crate::analysis::objects::split::split;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::Result;
use crate::geometry::{Area, CellList, Orientation, Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::TruthTable;
use crate::search::backtrack::still_lifes::is_crowded;
use crate::search::catalysts::confirm::Confirmer;
use crate::search::request::plan::{Goal, Search, Wanted};
use crate::search::request::rule_goal::RuleGoal;
use crate::search::tree::frontier::Checker;
use crate::search::tree::walk::{Candidate, Details};
use crate::search::wording::does_not_work;
use crate::search::{Fit, Reaction};

/// A solution that has been run, and is wanted.
pub(in crate::search) enum Verified {
    /// The search only counts its solutions, and finds this one nowhere else.
    Counted,
    /// The `key` is shared with exactly those solutions that count as the same one.
    Listed { key: Vec<u8>, solution: Solution },
}

/// Returns whether a search is a count that reaches no solution twice, so that it needs no list.
fn only_counts(search: &Search) -> bool {
    // The trees of still lifes know only the symmetries of the square.
    let has_square_symmetries = || search.rule.symmetries().iter().all(|turn| turn.sixths == 0);
    search.wanted == Wanted::Count
        && (search.given_cells().is_some() || search.is_by_trial() || search.is_by_cells() && has_square_symmetries())
}

pub(in crate::search) struct Verifier<'a> {
    search: &'a Search,
    /// The turn that takes a method's cells to a solution.
    turn: Orientation,
    stepper: Box<dyn Stepper>,
    /// The rotations and reflections that the rule has.
    symmetries: Vec<Orientation>,
    only_counts: bool,
    confirmer: Option<Confirmer<'a>>,
    settings: Settings,
    limits: &'a Limits,
}

impl Checker for Verifier<'_> {
    type Accepted = Verified;

    /// Fails if the cells do not even repeat or become the target, which no method allows.
    fn check(&mut self, Candidate { cells, details }: Candidate) -> Result<Option<Verified>> {
        let cells = cells.mapped(|cell| self.turn.apply(cell)).in_reading_order();
        match (&self.search.goal, details, self.search.period()) {
            (Goal::Catalysts(_), Details::Reaction(reaction), _) => self.reaction(&cells, reaction),
            (Goal::Rules(goal), Details::Fit(fit), _) => self.fit(goal, fit),
            (Goal::Parent { .. }, ..) => self.ancestor(&cells),
            (.., Some(period)) => self.periodic(&cells, period.into()),
            _ => Err(does_not_work()),
        }
    }
}

impl<'a> Verifier<'a> {
    pub fn new(search: &'a Search, turn: Orientation, settings: &Settings, limits: &'a Limits) -> Result<Self> {
        let settings = settings.clone().with_threads(1);
        let stepper = stepper(&search.rule, None, &settings)?;
        Ok(Self {
            search,
            turn,
            stepper,
            symmetries: search.rule.symmetries(),
            only_counts: only_counts(search),
            confirmer: match &search.goal {
                Goal::Catalysts(goal) => Some(Confirmer::new(search, goal, &settings, limits)),
                _ => None,
            },
            settings,
            limits,
        })
    }

    /// Returns what is kept of a solution, unless its `population` is not wanted. `describe` gives its key and itself.
    fn keep(
        &self,
        population: usize,
        describe: impl FnOnce() -> Result<(Vec<u8>, Solution)>,
    ) -> Result<Option<Verified>> {
        let (Search { cells: exactly, max_population: most, .. }, population) = (self.search, population as u32);
        if exactly.is_some_and(|it| it != population) || most.is_some_and(|it| it < population) {
            return Ok(None);
        } else if self.only_counts {
            return Ok(Some(Verified::Counted));
        }
        describe().map(|(key, solution)| Some(Verified::Listed { key, solution }))
    }

    fn pattern(&self, cells: impl Iterator<Item = (Point, u8)>) -> Result<Pattern> {
        Pattern::from_states(self.search.rule.clone(), cells.map(|([x, y], state)| (x, y, state)))
    }

    /// Returns a solution that stays where it is. Its key is its cells.
    fn in_place(pattern: Pattern, cells: &CellList) -> Result<(Vec<u8>, Solution)> {
        let mut key: Vec<u8> = cells.cells.iter().take(1).flatten().flat_map(|at| at.to_be_bytes()).collect();
        key.extend(pattern.key()?);
        Ok((key, Solution::unnamed(pattern, cells.len())))
    }

    fn reaction(&mut self, cells: &CellList, mut reaction: Box<Reaction>) -> Result<Option<Verified>> {
        let confirmer = self.confirmer.as_ref().expect("the search is for catalysts");
        if !confirmer.confirm(cells, &mut reaction, &mut *self.stepper)? {
            return Ok(None);
        }
        self.keep(cells.len(), || {
            reaction.catalysts.iter_mut().for_each(|it| it.name = name(&it.apgcode, &self.search.rule));
            let (mut key, solution) = Self::in_place(self.pattern(cells.iter())?, cells)?;
            // One catalyst may be the cells of two others.
            key.extend(reaction.catalysts.iter().flat_map(|catalyst| catalyst.apgcode.bytes()));
            Ok((key, Solution { reaction: Some(reaction), ..solution }))
        })
    }

    fn fit(&self, goal: &RuleGoal, fit: Box<Fit>) -> Result<Option<Verified>> {
        if !fit.confirm(goal, &self.settings, self.limits)? {
            return Ok(None);
        }
        let population = goal.seed.known().count();
        self.keep(population, || {
            let pattern = self.pattern(goal.seed.known())?.with_rule(fit.range.min_rule().clone());
            let apgcode = if goal.is_periodic() { apgcode(&pattern, &self.settings, self.limits)? } else { None };
            let name = apgcode.as_ref().and_then(|code| name(code, pattern.rule()));
            let [least, _] = fit.range.bounds()?;
            // The simplest rules come first.
            let key = [least.count_ones() as u8].into_iter().chain(least.to_be_bytes()).collect();
            Ok((key, Solution { apgcode, name, fit: Some(fit), ..Solution::unnamed(pattern, population) }))
        })
    }

    fn ancestor(&self, cells: &CellList) -> Result<Option<Verified>> {
        let Goal::Parent { target, generations, is_odd } = &self.search.goal else { unreachable!("it has no period") };
        let pattern = self.pattern(cells.iter())?.with_generation(u8::from(*is_odd))?;
        let descendant = pattern.advanced_within(&(*generations).into(), &self.settings, self.limits)?;
        match descendant.same_cells(&self.pattern(target.known())?) {
            true => self.keep(cells.len(), || Self::in_place(pattern, cells)),
            false => Err(does_not_work()),
        }
    }

    fn periodic(&mut self, cells: &CellList, period: u64) -> Result<Option<Verified>> {
        let Some(orbit) = self.orbit(cells, period)?.filter(|orbit| self.fits_box(orbit)) else {
            return Ok(None);
        };
        let Some(drawing) = self.search.given_cells() else {
            let population =
                orbit.phases.iter().step_by(self.phase_step()).map(CellList::len).min().expect("there is a phase");
            return match self.has_wanted_parts(&orbit)? {
                true => self.keep(population, || Ok(self.named(self.phase_with(population, &orbit)?, &orbit))),
                false => Ok(None),
            };
        };
        let is_drawn = |(cell, state): (Point, u8)| drawing.state_at(cell).is_none_or(|drawn| drawn == state);
        let known_cells = cells.iter().filter(|&(cell, _)| drawing.state_at(cell).is_some()).count();
        if !cells.iter().all(is_drawn) || known_cells != drawing.known().count() {
            return Err(does_not_work());
        }
        self.keep(cells.len(), || Ok(self.named(Self::in_place(self.pattern(cells.iter())?, cells)?, &orbit)))
    }

    /// Gives a periodic solution its apgcode and its name.
    fn named(&self, (key, mut solution): (Vec<u8>, Solution), orbit: &Orbit) -> (Vec<u8>, Solution) {
        if has_apgcode(&solution.pattern) {
            let mut builder = ApgcodeBuilder::new(&self.search.rule, &self.symmetries);
            for phase in orbit.phases.iter() {
                builder.add_phase(Area::around(phase.cells.iter().copied()), || phase.clone());
            }
            let apgcode = builder.finish(solution.population.into(), orbit.period(), orbit.moves());
            solution.name = name(&apgcode, &self.search.rule);
            solution.apgcode = Some(apgcode);
        }
        (key, solution)
    }

    /// Runs some cells through a period. Returns `None` if they repeat sooner.
    fn orbit(&mut self, cells: &CellList, period: u64) -> Result<Option<Orbit>> {
        let rule = &self.search.rule;
        self.stepper.load_cells(&cells.seen_from(*cells.cells.first().ok_or_else(does_not_work)?))?;
        let mut phases = list_phases(&mut *self.stepper, period + 1, self.settings.claim(), self.limits)?;
        let last = phases.with_room(0)?.pop().expect("there are at least two");
        let displacement = translation(&phases[0], &last, rule).ok_or_else(does_not_work)?;
        let mut distances = displacement.map(i64::abs);
        distances.sort_unstable();
        if distances != self.search.speed().map_or([0; 2], |speed| [speed.across, speed.along].map(i64::from)) {
            return Err(does_not_work());
        }
        let mut later_phases = phases.iter().step_by(self.phase_step()).skip(1);
        let repeats_sooner = later_phases.any(|phase| translation(&phases[0], phase, rule).is_some());
        Ok((!repeats_sooner).then_some(Orbit { phases, displacement }))
    }

    /// Returns the generations between phases that are on the same background.
    fn phase_step(&self) -> usize {
        1 + usize::from(self.search.rule.alternates())
    }

    /// Returns whether some period of a ship fits the height of the search's box. A search by rows has some that do not.
    fn fits_box(&self, orbit: &Orbit) -> bool {
        let Some([_, height]) = self.search.size.filter(|_| orbit.moves()) else { return true };
        let period = orbit.period() as i64;
        let bounds: Vec<Area> =
            (0..2 * period).map(|time| Area::around(orbit.cells_after(time).map(|it| it.0))).collect();
        let fits =
            |phases: &[Area]| phases.iter().fold(phases[0], |all, &phase| all.union(phase)).size()[1] <= height.into();
        bounds.windows(period as usize).step_by(self.phase_step()).any(fits)
    }

    /// Returns whether a pattern is one object or, if pseudo still lifes are sought, several that are linked.
    fn has_wanted_parts(&self, orbit: &Orbit) -> Result<bool> {
        let rule = &self.search.rule;
        // A search by width drops repeated states, which is sound only if it wants every ship that it reaches. Objects on
        // a background that flashes cannot be told apart.
        if self.search.is_by_width() || rule.alternates() {
            return Ok(true);
        }
        let is_one_object = split(orbit, rule, self.limits)?.len() == 1;
        Ok(match self.search.goal {
            Goal::PseudoStillLife => !is_one_object && is_linked(&orbit.phases[0].cells, &rule.tables()[0]),
            _ => is_one_object,
        })
    }

    /// Returns one of the phases that have a `population`. Its key is the same in any place, phase and orientation.
    fn phase_with(&self, population: usize, orbit: &Orbit) -> Result<(Vec<u8>, Solution)> {
        let phases = orbit.phases.iter().step_by(self.phase_step());
        let mut least: Option<(Vec<u8>, Pattern)> = None;
        for phase in phases.filter(|phase| phase.len() == population) {
            let pattern = self.pattern(phase.seen_from(Area::around(phase.cells.iter().copied()).start).iter())?;
            let key = pattern.least_key(&self.symmetries, &Default::default)?;
            if least.as_ref().is_none_or(|least| key < least.0) {
                least = Some((key, pattern));
            }
        }
        let (key, pattern) = least.expect("there is a phase");
        Ok((key, Solution::unnamed(pattern, population)))
    }
}

/// Returns whether the cells of a still life, which are in reading order, all hang together through live and crowded cells.
fn is_linked(cells: &[Point], table: &TruthTable) -> bool {
    let number_of = |[x, y]: Point| cells.binary_search_by_key(&(y, x), |&[x, y]| (y, x)).ok();
    let around = |centre: Point| Area::within(1).points().map(move |offset| plus(centre, offset));
    let mut groups = DisjointSets::new(cells.len());
    for (number, &cell) in cells.iter().enumerate() {
        for centre in around(cell) {
            let square = || around(centre).fold(0, |square, cell| square << 1 | usize::from(number_of(cell).is_some()));
            if centre == cell || is_crowded(table, square()) {
                around(centre).filter_map(number_of).for_each(|other| groups.join(number, other));
            }
        }
    }
    groups.into_set_numbers().into_iter().all(|group| group == 0)
}
