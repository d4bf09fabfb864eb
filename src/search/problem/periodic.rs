//! The problems of still lifes, oscillators and ships: in a box, or around the cells of a drawing.

use super::lattice::{Lattice, ProblemBuilder};
use super::value::{Problem, Relation};
use crate::analysis::period::cycle::prime_factors;
use crate::error::Result;
use crate::geometry::{Area, Motion, Orientation, Point, plus};
use crate::memory::Claim;
use crate::search::request::partial::KnownCells;

pub(in crate::search) use super::lattice::{CellRule, check_size};

/// A period, with how far a pattern moves in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct Cycle {
    pub rule: CellRule,
    pub period: usize,
    pub displacement: Point,
}

impl Cycle {
    fn alternates(&self) -> bool {
        self.rule.tables[0] != self.rule.tables[1]
    }

    /// Returns the cells that a pattern in `area` can affect within its period.
    fn reach_of(&self, area: Area) -> Area {
        area.grown(1).union(area.moved(self.displacement))
    }

    /// Fails if the problem of a pattern in `area` would be too large.
    pub fn check_size(&self, area: Area) -> Result<()> {
        check_size(self.rule, self.reach_of(area), self.period).map(drop)
    }

    /// Returns a lattice in which the generations of one period lie within `area`, and the next is the first again.
    fn lattice(&self, area: Area, major_axis: usize, claim: &mut Claim) -> Result<Lattice> {
        let mut lattice = Lattice::new(self.rule, self.reach_of(area), self.period, major_axis, claim)?;
        (0..self.period).for_each(|generation| lattice.confine(generation, area));
        lattice.confine(self.period, area.moved(self.displacement));
        area.points().for_each(|cell| lattice.equate((cell, 0), (plus(cell, self.displacement), self.period)));
        Ok(lattice)
    }

    /// Demands some live cells, which have no shorter period.
    fn demand_full_period(&self, builder: &mut ProblemBuilder) {
        let cells = builder.cells();
        let first_generation = || cells.iter().map(|&cell| (cell, 0));
        builder.compare(first_generation(), Relation::Differs, |_| None);
        let mut primes = prime_factors(self.period as u64);
        primes.dedup();
        for prime in primes {
            let (shorter, prime) = (self.period / prime as usize, prime as i64);
            // On a background that flashes, the same cells after an odd number of generations are no repeat.
            if self.displacement.iter().all(|distance| distance % prime == 0)
                && !(self.alternates() && shorter % 2 == 1)
            {
                let shift = self.displacement.map(|distance| distance / prime);
                // The later generation may have cells whose counterparts lie behind the lattice.
                let lattice = Area::around(cells.iter().copied());
                let behind =
                    lattice.seen_from(shift).points().filter(|&cell| !lattice.contains(cell)).map(|cell| (cell, 0));
                builder.compare(first_generation().chain(behind), Relation::Differs, |(cell, _)| {
                    Some((plus(cell, shift), shorter))
                });
            }
        }
    }

    /// Returns the problem of giving values to the unknown cells of a drawing, whose later generations lie in `area`.
    pub fn completing(&self, drawing: &KnownCells, area: Area, claim: &mut Claim) -> Result<Problem> {
        let [width, height] = area.size();
        let mut lattice = self.lattice(area, usize::from(width <= height), claim)?;
        for cell in area.points() {
            drawing.state_at(cell).into_iter().for_each(|state| lattice.fix(cell, 0, state));
        }
        let mut builder = lattice.with_steps(|_, _| true);
        self.demand_full_period(&mut builder);
        Ok(builder.finish(1))
    }
}

/// The periodic patterns in a box whose top-left cell is (0, 0).
#[derive(Clone, PartialEq, Eq)]
pub(in crate::search) struct BoxSpace {
    pub cycle: Cycle,
    pub size: [i64; 2],
    /// The rotations and reflections about the centre of the box that leave each generation as it is. They are a group.
    pub symmetries: Vec<Orientation>,
    /// Whether the middle column is empty.
    pub has_gutter: bool,
    /// The reflection that takes each generation to the one half a period later.
    pub glide: Option<Motion>,
}

impl BoxSpace {
    fn area(&self) -> Area {
        Area::sized([0, 0], self.size)
    }

    /// Returns the motion that turns the box about its centre.
    pub fn about_centre(&self, orientation: Orientation) -> Motion {
        Motion {
            orientation,
            offset: [0, 1].map(|axis| if orientation.negate[axis] { self.size[axis] - 1 } else { 0 }),
        }
    }

    /// Returns the axis along which the search advances. Backtracking is quickest if its front is the short side.
    fn major_axis(&self) -> usize {
        let mirrors = [Orientation::FLIP_X, Orientation::FLIP_Y];
        let [width, height] = [0, 1].map(|axis| self.size[axis] >> u8::from(self.symmetries.contains(&mirrors[axis])));
        usize::from(width <= height)
    }

    pub fn problem(&self, claim: &mut Claim) -> Result<Problem> {
        let (area, period) = (self.area(), self.cycle.period);
        let mut lattice = self.cycle.lattice(area, self.major_axis(), claim)?;
        let motions: Vec<Motion> = self.symmetries.iter().map(|&orientation| self.about_centre(orientation)).collect();
        for (cell, generation) in area.points().flat_map(|cell| (0..period).map(move |generation| (cell, generation))) {
            motions.iter().for_each(|motion| lattice.equate((cell, generation), (motion.apply(cell), generation)));
            if self.has_gutter && cell[0] == self.size[0] / 2 {
                lattice.fix(cell, generation, 0);
            }
            if let Some(glide) = self.glide.filter(|_| generation < period / 2) {
                let later = generation + period / 2;
                lattice.equate((cell, generation), (glide.apply(cell), later));
                lattice.equate((glide.inverse().apply(cell), generation), (cell, later));
            }
        }
        // The steps of a cell's images would be the same constraints again.
        let mut builder = lattice.with_steps(|cell, _| motions.iter().all(|motion| motion.apply(cell) >= cell));
        self.cycle.demand_full_period(&mut builder);
        self.leave_out_images(&mut builder);
        Ok(builder.finish(period))
    }

    /// Breaks the symmetries of the problem itself: keeps only solutions that touch the front of the box, and of those only
    /// the least among their mirror images and phases.
    fn leave_out_images(&self, builder: &mut ProblemBuilder) {
        let Cycle { rule, period, displacement } = self.cycle;
        let (major_axis, cells) = (self.major_axis(), builder.cells());
        let all = || cells.iter().flat_map(|&cell| (0..period).map(move |generation| (cell, generation)));
        let mirror = [Orientation::FLIP_Y, Orientation::FLIP_X][major_axis];
        let mut turns = self.symmetries.iter().copied().chain(self.glide.map(|glide| glide.orientation));
        if turns.all(|turn| turn == Orientation::SAME || turn == mirror) {
            builder.compare(all().filter(|(cell, _)| cell[major_axis] == 0), Relation::Differs, |_| None);
        }
        let mut images = vec![Motion::default()];
        if rule.is_symmetric_under(mirror)
            && self.symmetries.len() == 1
            && self.glide.is_none()
            && displacement[1 - major_axis] == 0
        {
            images.push(self.about_centre(mirror));
        }
        /// Later phases of a longer period gain little more, and each is one more comparison at every node.
        const MOST_PHASES: usize = 16;
        let phases = if displacement == [0, 0] { period.min(MOST_PHASES) } else { 1 };
        for delay in (0..phases).step_by(1 + usize::from(self.cycle.alternates())) {
            for motion in images.iter().skip(usize::from(delay == 0)) {
                builder.compare(all(), Relation::AtMost, |(cell, generation)| {
                    Some((motion.apply(cell), (generation + delay) % period))
                });
            }
        }
    }
}
