//! The tree in which each choice is whether the rule has a transition that the run needs for its next generation.

use super::confirm::gun_evidence;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{Orientation, Point, minus, plus};
use crate::kernel::{Kernel, Simd};
use crate::memory::Claim;
use crate::rule::isotropic::{Transitions, named_transitions, transition_of};
use crate::rule::{Rule, RuleRange};
use crate::search::details::fit::Fit;
use crate::search::frame::{FULL_BLOCK, Frame, Target, centring};
use crate::search::request::rule_goal::{Behaviour, Fate, RuleGoal};
use crate::search::request::speed::Speed;
use crate::search::tree::walk::{Candidate, Choice, Details, Node, Tree, TreeMaker};
use std::sync::Arc;

/// The cells whose squares take about as long to list as a unit of a walk's work.
const CELLS_PER_WORK: u32 = 64;

/// What all threads share.
struct Setup {
    goal: RuleGoal,
    /// The seed's cells in reading order, in the middle of the home block.
    seed: Vec<Point>,
    seed_in_place: Target,
    /// The shapes that end the run, each in reading order from its first cell.
    shapes: Vec<Vec<Point>>,
    /// The transitions that all rules of the range have, and those that any has.
    bounds: [Transitions; 2],
    /// The number of each square's transition, and the transitions that are decided along with each.
    transition_numbers: [u8; 512],
    group_of: Vec<Transitions>,
    /// Sets of births under which every pattern grows for ever: B1c, and B1e with B2a.
    explosive: [Transitions; 2],
    simd: Option<Simd>,
}

/// Returns cells that are in reading order, as seen from the first.
fn shape(cells: &[Point]) -> Vec<Point> {
    cells.iter().map(|&cell| minus(cell, cells[0])).collect()
}

/// Prepares a search, and returns a function that makes its tree for each thread.
pub(in crate::search) fn trees(
    goal: &RuleGoal,
    most_cells: u32,
    claim: &mut Claim,
    settings: &Settings,
) -> Result<TreeMaker> {
    let offset = centring(goal.seed.area());
    let seed = Frame::of(goal.seed.known().map(|(cell, _)| plus(cell, offset))).cells();
    let shapes = match &goal.fate {
        Fate::Is(_) => vec![shape(&seed)],
        Fate::Becomes(target) => Orientation::all()
            .map(|turn| shape(&Frame::of(target.known().map(|it| turn.apply(it.0))).cells()))
            .collect(),
    };
    let births = |names: &[&str]| names.iter().filter_map(|name| named_transitions(name, false)).sum();
    let groups = goal.range.groups();
    let setup = Arc::new(Setup {
        seed_in_place: Target::new(&seed),
        bounds: goal.range.bounds()?,
        transition_numbers: std::array::from_fn(|square| transition_of(square).ilog2() as u8),
        group_of: (0..Transitions::BITS).map(|it| groups.iter().filter(|&group| group >> it & 1 != 0).sum()).collect(),
        explosive: [births(&["1c"]), births(&["1e", "2a"])],
        simd: settings.simd,
        goal: goal.clone(),
        seed,
        shapes,
    });
    // Each generation of a run is kept, and in the worst case fills all that light has reached.
    let last =
        if goal.fate == Fate::Is(Behaviour::Gun) { gun_evidence(goal.generations()) } else { goal.generations() };
    let squares = |age: u32| (goal.seed.area().grown(i64::from(age) + 1).cells() as usize).min(9 * most_cells as usize);
    let bytes: usize = (0..=last).map(|age| size_of::<Generation>() + squares(age) * size_of::<OpenCell>()).sum();
    claim.raise_to(settings.threads() * bytes)?;
    Ok(Box::new(move || Box::new(RuleTree::new(&setup))))
}

/// A cell whose fate is open, with the number of its transition. No run gets further than 16 bits reach.
#[derive(Clone, Copy)]
struct OpenCell {
    cell: [i16; 2],
    transition: u8,
}

/// A generation, with what is known of the next under the range of rules that made it. That holds for any narrower range too.
struct Generation {
    frame: Frame,
    population: u32,
    /// The cells that live next under every rule of the range. It is not kept up once only one rule is left.
    certain: Frame,
    /// The cells that live next under some rules of the range, but not under all.
    open: Vec<OpenCell>,
    /// The transitions that decide the `open` cells.
    needed: Transitions,
}

/// A node: a range of rules, and how far all of them run alike.
#[derive(Clone, Copy)]
struct Level {
    bounds: [Transitions; 2],
    /// The first generation that needs a transition on which the rules differ, or the one that ends the run.
    generation: usize,
}

/// What a generation means for a run.
enum Verdict {
    GoesOn,
    Fails,
    /// The pattern has this period, or has become the target now, and has moved by this much.
    Succeeds(u32, Point),
}

struct RuleTree {
    setup: Arc<Setup>,
    /// The generations of the current node. Those beyond are left over, and keep their memory.
    run: Vec<Generation>,
    levels: Vec<Level>,
    most_cells: u32,
    /// The period and the displacement of the solution that was last entered.
    success: (u32, Point),
    /// The cells that have been looked at since the walk last asked.
    effort: u64,
}

impl Generation {
    const EMPTY: Self = Self { frame: Frame::EMPTY, population: 0, certain: Frame::EMPTY, open: Vec::new(), needed: 0 };

    /// Works out what is known of the next generation.
    #[inline(always)]
    fn look_ahead(&mut self, [least, most]: [Transitions; 2], setup: &Setup) {
        // A bit of a byte is quicker to test than one of two words.
        let [certain, open] = [least, most & !least].map(Transitions::to_le_bytes);
        let has = |set: &[u8; 16], transition: u8| set[usize::from(transition / 8 % 16)] >> (transition % 8) & 1 != 0;
        self.certain = self.frame.map_squares(
            &FULL_BLOCK,
            #[inline(always)]
            |cell, square| {
                let transition = setup.transition_numbers[square % 512];
                if has(&open, transition) {
                    self.needed |= 1 << transition;
                    self.open.push(OpenCell { cell: cell.map(|at| at as i16), transition });
                }
                has(&certain, transition)
            },
        );
    }

    /// Returns the open cells that the `transitions` make live.
    #[inline(always)]
    fn living(&self, transitions: Transitions) -> impl Iterator<Item = Point> {
        self.open.iter().filter(move |it| transitions >> it.transition & 1 != 0).map(|it| it.cell.map(i64::from))
    }
}

impl RuleTree {
    fn new(setup: &Arc<Setup>) -> Self {
        let frame = Frame::of(setup.seed.iter().copied());
        let mut first = Generation { frame, population: setup.seed.len() as u32, ..Generation::EMPTY };
        first.look_ahead(setup.bounds, setup);
        Self {
            setup: setup.clone(),
            run: vec![first],
            levels: Vec::new(),
            most_cells: u32::MAX,
            success: (0, [0, 0]),
            effort: 0,
        }
    }

    /// Runs a node on until it needs a decision or ends, and leaves `level` at that generation.
    #[inline(always)]
    fn advance(&mut self, level: &mut Level) -> Node {
        let [least, most] = level.bounds;
        if matches!(self.setup.goal.fate, Fate::Is(_)) && self.setup.explosive.iter().any(|births| births & !least == 0)
        {
            return Node::Dead;
        }
        let mut kernel = None;
        loop {
            let now = &self.run[level.generation];
            let fewest_next = || now.certain.population() + now.living(least).count() as u32;
            if self.most_cells != u32::MAX && kernel.is_none() && now.population.max(fewest_next()) > self.most_cells {
                return Node::Dead;
            } else if now.needed & most & !least != 0 {
                return Node::Open;
            }
            level.generation += 1;
            if level.generation == self.run.len() {
                self.run.push(Generation::EMPTY);
            }
            let [.., now, next] = &mut self.run[..=level.generation] else { unreachable!("a generation was added") };
            if let Some(kernel) = &kernel {
                next.frame.clone_from(&now.frame);
                next.frame.step(kernel);
            } else {
                next.frame.clone_from(&now.certain);
                now.living(least).for_each(|cell| next.frame.add(cell));
            }
            (next.population, next.needed) = (next.frame.population(), 0);
            next.open.clear();
            self.effort += u64::from(CELLS_PER_WORK * next.frame.block_count() as u32 + 4 * next.population);
            match self.verdict(level.generation) {
                Verdict::Fails => return Node::Dead,
                Verdict::Succeeds(period, displacement) => {
                    self.success = (period, displacement);
                    return Node::Solved;
                }
                Verdict::GoesOn if least != most => self.run[level.generation].look_ahead(level.bounds, &self.setup),
                // Only one rule is left, so the kernel can take over.
                Verdict::GoesOn if kernel.is_none() => {
                    let made = Kernel::new(&Rule::of_transitions(least), self.setup.simd);
                    kernel = Some(made.expect("the walk runs on this instruction set"));
                }
                Verdict::GoesOn => {}
            }
        }
    }

    #[inline(always)]
    fn verdict(&self, generation: usize) -> Verdict {
        let (Setup { goal, seed, shapes, .. }, now) = (&*self.setup, &self.run[generation]);
        if now.population > self.most_cells {
            return Verdict::Fails;
        } else if now.population as usize == shapes[0].len() {
            let cells = now.frame.cells();
            if shapes.contains(&shape(&cells)) {
                return self
                    .setup
                    .verdict_on_arrival(generation as u32, cells.first().map_or([0, 0], |&it| minus(it, seed[0])));
            }
        }
        // A cycle that lacks the seed is noticed within twice its age, by comparing with the last power of two.
        let earlier = &self.run[generation.next_power_of_two() / 2];
        let repeats = generation > 1
            && earlier.population == now.population
            && shape(&earlier.frame.cells()) == shape(&now.frame.cells());
        match goal.fate {
            _ if repeats || now.population == 0 => Verdict::Fails,
            Fate::Is(Behaviour::Gun) => self.verdict_on_gun(generation as u32),
            _ if generation as u32 == goal.generations() => Verdict::Fails,
            _ => Verdict::GoesOn,
        }
    }

    /// Judges a run in which the seed has to be back in its place after each period, with all cells of the period before.
    fn verdict_on_gun(&self, generation: u32) -> Verdict {
        let (goal, frame_at) = (&self.setup.goal, |generation: u32| &self.run[generation as usize].frame);
        let has_seed = |generation: u32| self.setup.seed_in_place.is_at([0, 0], frame_at(generation));
        let keeps_all = |period: u32| {
            frame_at(generation - period).cells().into_iter().all(|cell| frame_at(generation).bits(cell) & 1 != 0)
        };
        let mut may_go_on = generation < goal.generations();
        for period in (1..=generation.min(goal.generations())).filter(|&period| gun_evidence(period) >= generation) {
            if (period..=generation).step_by(period as usize).all(has_seed) {
                if gun_evidence(period) == generation && keeps_all(period) {
                    return if goal.period.is_none_or(|it| it == period) {
                        Verdict::Succeeds(period, [0, 0])
                    } else {
                        Verdict::Fails
                    };
                }
                may_go_on |= gun_evidence(period) > generation;
            }
        }
        if may_go_on { Verdict::GoesOn } else { Verdict::Fails }
    }
}

impl Setup {
    /// Judges a run that has come back to the seed or to the target for the first time, moved by `displacement`.
    fn verdict_on_arrival(&self, period: u32, displacement: Point) -> Verdict {
        let speed = Speed::of(displacement, period);
        let is_wanted = match self.goal.fate {
            Fate::Is(Behaviour::Spaceship) => {
                speed.is_some() && self.goal.speed.is_none_or(|wanted| wanted.with_period(period).ok() == speed)
            }
            Fate::Is(Behaviour::Oscillator) => speed.is_none() && period > 1,
            Fate::Is(Behaviour::StillLife) => speed.is_none(),
            Fate::Is(Behaviour::Gun) => false,
            Fate::Becomes(_) => true,
        };
        let has_period = self.goal.period.is_none_or(|wanted| wanted == period);
        if is_wanted && has_period { Verdict::Succeeds(period, displacement) } else { Verdict::Fails }
    }
}

impl Tree for RuleTree {
    /// The root has one choice, which starts the run.
    #[inline(always)]
    fn list_choices(&mut self, choices: &mut Vec<Choice>) {
        choices.extend(0..if self.levels.is_empty() { 1 } else { 2 });
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice) -> Node {
        let mut level = Level { bounds: self.setup.bounds, generation: 0 };
        if let Some(&Level { bounds: [least, most], generation }) = self.levels.last() {
            let open = self.run[generation].needed & most & !least;
            let group = self.setup.group_of[open.trailing_zeros() as usize];
            level =
                Level { bounds: if choice == 0 { [least, most & !group] } else { [least | group, most] }, generation };
        }
        let node = self.advance(&mut level);
        self.levels.push(level);
        node
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.levels.pop();
    }

    fn candidate(&self) -> Candidate {
        let (goal, (period, displacement)) = (&self.setup.goal, self.success);
        let range = RuleRange::of_bounds(self.levels[self.levels.len() - 1].bounds, goal.range.is_totalistic());
        let speed = Speed::of(displacement, period).filter(|_| matches!(goal.fate, Fate::Is(_)));
        let cells: Vec<Point> = goal.seed.known().map(|known| known.0).collect();
        Candidate { cells: cells.into(), details: Details::Fit(Fit::new(range, period, speed).into()) }
    }

    fn limit_population(&mut self, cells: u32) {
        self.most_cells = cells;
    }

    #[inline(always)]
    fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.effort) / u64::from(CELLS_PER_WORK) + 1
    }
}
