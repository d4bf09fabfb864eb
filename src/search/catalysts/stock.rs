//! The catalysts of a search in every orientation and phase, with what must stay of each.
//!
//! ~~~text
//!  h h h h . .     The *halo* is the cells that a catalyst ever has, and their neighbours. A form's cells are counted from
//!  h O O h h .     the top-left corner of its halo. The *stator* is the cells that are alive in every phase. Its *core* is
//!  h O h O h .     the part whose dead cells count as losses. A mask has a word for each row of the halo's box.
//!  h h h O h h
//!  . . h O O h
//!  . . h h h h
//! ~~~

use crate::analysis::census::short_cycle::orbit_of;
use crate::analysis::objects::names::name;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Area, CellList, Motion, Orientation, Point, minus, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::search::frame::Frame;
use crate::search::request::catalyst_goal::{CatalystGoal, check_size, not_periodic};
use crate::toolkit::find::forms::Form as Shape;
use num_integer::Integer;

/// The most forms, and the longest common period of the catalysts. The table of contacts grows with their product.
const MOST_FORMS: usize = 2048;
const LONGEST_PERIOD: u64 = 240;
/// The most cells of a catalyst that can be transparent. Only the commonest ash is ever made again in its old place.
const MOST_TRANSPARENT_CELLS: usize = 8;

/// The side of a trial of the sieve, which leaves an eater known for the generations in which it is likely to be lost.
pub(super) const TRIAL_SIDE: usize = 16;

/// The cells of one trial, with a word for each row.
pub(super) type TrialRows = [u16; TRIAL_SIDE];

/// A catalyst in one orientation, and in one phase at generation 0.
pub(super) struct Form {
    pub apgcode: String,
    pub name: Option<&'static str>,
    /// The turn and the phase that make this form from the cells of the apgcode.
    pub orientation: Orientation,
    pub phase: u64,
    /// The live cells in each generation of the period, in reading order.
    pub phases: Vec<Vec<Point>>,
    /// The live cells in each generation of the period, with a word for each row of the halo's box.
    phase_rows: Vec<Vec<u32>>,
    pub halo: Vec<Point>,
    /// The size of the halo's box.
    pub size: Point,
    /// The masks of the halo and of the core, for each row.
    pub masks: Vec<[u32; 2]>,
    /// The top-left corner of the trial that has the form in its middle.
    pub trial_corner: Point,
    /// The cells of the core, as they lie in the trial at `trial_corner`.
    pub trial_core: TrialRows,
    /// The most cells of the core that may be dead at one time.
    pub may_lose: u32,
    pub may_be_transparent: bool,
    /// The number of the form that each motion of the search's symmetry turns this into.
    images: Vec<usize>,
}

/// A form at a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site {
    /// The top-left corner of the halo.
    pub corner: Point,
    pub form: usize,
}

pub(super) struct Stock {
    pub forms: Vec<Form>,
    /// The least common multiple of the catalysts' periods.
    pub period: usize,
    /// The longest side of any form's halo.
    pub longest_side: i64,
    /// The symmetry of the whole, in the coordinates of the sites. The identity comes first.
    pub symmetry: Vec<Motion>,
}

/// Returns the core of a stator, and how many of its cells may be dead at one time. A small island may go whole, as the block of
/// eater 2 does. A larger one only ever loses an end, for which a third of its cells is enough.
fn core_of(stator: &[Point]) -> (Vec<Point>, u32) {
    /// The cells of a beehive, the largest of the common still lifes that a reaction makes again.
    const SMALL_ISLAND: usize = 6;
    let (mut rest, mut core) = (stator.to_vec(), Vec::new());
    while let Some(first) = rest.pop() {
        let (mut island, mut next) = (vec![first], 0);
        while let Some(&cell) = island.get(next) {
            island.extend(rest.extract_if(.., |other| Area::within(1).contains(minus(*other, cell))));
            next += 1;
        }
        if island.len() > SMALL_ISLAND {
            core.append(&mut island);
        }
    }
    match core.len() as u32 {
        0 => (stator.into(), stator.len().saturating_sub(1) as u32),
        cells => (core, cells / 3),
    }
}

impl Form {
    /// Makes the form of a `shape` of a catalyst, given two periods of its `phases`.
    fn new(apgcode: &str, rule: &Rule, shape: &Shape, phases: &[CellList], is_symmetric: bool) -> Self {
        let phases: Vec<CellList> =
            (0..phases.len() / 2).map(|later| shape.replacement(&phases[later..], true)).collect();
        let bounds = Area::around(phases.iter().flat_map(|phase| phase.cells.iter().copied())).grown(1);
        let phases: Vec<Vec<Point>> =
            phases.iter().map(|it| it.seen_from(bounds.start).in_reading_order().cells).collect();
        let around = |&cell: &Point| Area::within(1).moved(cell).points();
        let halo = Frame::of(phases.iter().flatten().flat_map(around)).cells();
        let stator: Vec<Point> =
            phases[0].iter().copied().filter(|it| phases.iter().all(|all| all.contains(it))).collect();

        let (core, may_lose) = core_of(&stator);
        let rows = |cells: &Vec<Point>| -> Vec<u32> {
            let frame = Frame::of(cells.iter().copied());
            (0..bounds.size()[1]).map(|y| frame.bits([0, y]) as u32).collect()
        };
        let trial_corner = bounds.size().map(|side| (side - TRIAL_SIDE as i64) / 2);
        Self {
            phase_rows: phases.iter().map(rows).collect(),
            trial_core: Frame::of(core.iter().copied()).window(trial_corner),
            trial_corner,
            apgcode: apgcode.into(),
            name: name(apgcode, rule),
            orientation: shape.orientation,
            phase: shape.phase,
            size: bounds.size(),
            masks: rows(&halo).into_iter().zip(rows(&core)).map(Into::into).collect(),
            may_lose,
            may_be_transparent: is_symmetric && phases[0].len() <= MOST_TRANSPARENT_CELLS,
            images: Vec::new(),
            phases,
            halo,
        }
    }

    /// Returns the place of a generation in the period.
    #[inline(always)]
    pub fn phase_at(&self, generation: u32) -> usize {
        // A still life is spared the division.
        if self.phases.len() == 1 { 0 } else { generation as usize % self.phases.len() }
    }
}

impl Stock {
    pub fn new(
        goal: &CatalystGoal,
        rule: &Rule,
        symmetry: Vec<Motion>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        let (codes, are_chosen) = goal.codes();
        let (mut forms, mut period) = (Vec::new(), 1);
        for code in codes {
            let catalyst = code.parse::<Pattern>()?.with_rule(rule.clone());
            let orbit = match orbit_of(&catalyst, settings, limits)?.filter(|orbit| !orbit.moves()) {
                Some(orbit) if are_chosen || orbit.period() == 1 => orbit,
                _ if are_chosen => return Err(not_periodic(rule).about(code)),
                _ => continue,
            };
            check_size(Area::around(orbit.phases.iter().flat_map(|phase| phase.cells.iter().copied())))?;
            period = orbit.period().lcm(&period);
            if period > LONGEST_PERIOD {
                return Err(Error::TooLarge("the catalysts can have a common period of at most 240".into()));
            }
            let shapes =
                Shape::all((0..).zip(orbit.phases.iter()), rule.symmetries(), rule, &settings.allowance(limits))?;
            let is_symmetric = shapes.len() < Orientation::all().count() * orbit.phases.len();
            let twice = [&orbit.phases[..]; 2].concat();
            forms.extend(shapes.iter().map(|shape| Form::new(code, rule, shape, &twice, is_symmetric)));
            if forms.len() > MOST_FORMS {
                return Err(Error::TooLarge(
                    "the catalysts can have at most 2,048 orientations and phases in all".into(),
                ));
            }
        }
        if forms.is_empty() {
            return Err(Error::Invalid(format!(
                "none of the usual catalysts is still under {rule}; name some that are"
            )));
        }
        for number in 0..forms.len() {
            let image = |motion: &Motion| {
                let (form, turn) = (&forms[number], Motion { offset: [0, 0], ..*motion });
                let corner = turn.apply_to_area(Area::sized([0, 0], form.size)).start;
                let cells = Frame::of(form.phases[0].iter().map(|&cell| minus(turn.apply(cell), corner))).cells();
                forms.iter().position(|other| other.phases[0] == cells).expect("every orientation has a form")
            };
            forms[number].images = symmetry.iter().map(image).collect();
        }
        let longest_side = forms.iter().flat_map(|form| form.size).fold(0, i64::max);
        Ok(Self { forms, period: period as usize, longest_side, symmetry })
    }

    /// Returns whether the search has a symmetry, so that sites have images.
    #[inline(always)]
    pub fn is_symmetric(&self) -> bool {
        self.symmetry.len() > 1
    }

    /// Returns the box of a site's halo.
    #[inline(always)]
    pub fn bounds(&self, site: Site) -> Area {
        Area::sized(site.corner, self.forms[site.form].size)
    }

    /// Returns a site and its images under the symmetry. A site that lies on an axis is listed more than once.
    #[inline(always)]
    pub fn images(&self, site: Site) -> impl Iterator<Item = Site> {
        let others = self.symmetry.iter().zip(&self.forms[site.form].images).skip(1);
        let image =
            move |(motion, &form): (&Motion, _)| Site { corner: motion.apply_to_area(self.bounds(site)).start, form };
        [site].into_iter().chain(others.map(image))
    }

    /// Returns the rows of a site's box in some generation, if nothing disturbs it.
    #[inline(always)]
    pub fn rows(&self, site: Site, generation: u32) -> &[u32] {
        let form = &self.forms[site.form];
        &form.phase_rows[form.phase_at(generation)]
    }

    /// Returns the cells that a site has in some generation, if nothing disturbs it.
    #[inline(always)]
    pub fn cells(&self, site: Site, generation: u32) -> impl Iterator<Item = Point> {
        let form = &self.forms[site.form];
        form.phases[form.phase_at(generation)].iter().map(move |&cell| plus(cell, site.corner))
    }
}
