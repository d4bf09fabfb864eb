//! Spots what a reaction is to make, with no other cell next to it.

use crate::analysis::census::short_cycle::orbit_of;
use crate::analysis::objects::orbit::first_phases;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{Area, Orientation, Point, minus};
use crate::kernel::bits::set_bits;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::frame::{Frame, Target, bits_of};
use crate::search::request::catalyst_goal::Wish;
use crate::toolkit::find::forms::Form;

/// A product has to evolve as it would alone for this many generations. Sparks near it die or hit it within that time.
pub(super) const UNTOUCHED_FOR: u32 = 8;

/// The product in one orientation and phase, with the top-left corner of its box at (0, 0).
pub(super) struct ProductForm {
    pub orientation: Orientation,
    pub phase: u64,
    pub now: Target,
    /// What it is by itself after [`Product::lasts`] generations.
    pub later: Target,
}

/// A form of the product in some generation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sighting {
    pub generation: u32,
    pub form: usize,
    pub corner: Point,
}

pub(super) struct Product {
    pub forms: Vec<ProductForm>,
    /// The generations for which it has to stay untouched.
    pub lasts: u32,
    /// The only corner at which it counts, if it is the input again.
    pub place: Option<Point>,
}

impl Wish {
    /// Returns the cells that are wished for, given those of the `input`.
    pub(super) fn cells(&self, input: &[Point]) -> Vec<Point> {
        match self {
            Self::Itself => input.into(),
            Self::Cells(cells) => cells.known().map(|known| known.0).collect(),
        }
    }

    /// Returns the generations for which the product has to stay untouched. An input that is back may be hit at once, as it
    /// was at the start.
    pub(super) fn lasts(&self) -> u32 {
        if *self == Self::Itself { 0 } else { UNTOUCHED_FOR }
    }
}

impl Product {
    /// `pattern` is what the wish asks for, where it lies in the frames if that matters.
    pub fn new(wish: &Wish, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Self> {
        let (is_in_place, lasts) = (*wish == Wish::Itself, wish.lasts());
        let orbit = if is_in_place { None } else { orbit_of(pattern, settings, limits)? };
        let period = orbit.map_or(1, |orbit| orbit.period());
        let phases = first_phases(pattern, period + u64::from(lasts), settings, limits)?;
        let turns = if is_in_place { vec![Orientation::SAME] } else { pattern.rule().symmetries() };
        let forms = Form::all((0..period).zip(phases.iter()), turns, pattern.rule(), &settings.allowance(limits))?;
        let targets = |form: &Form| ProductForm {
            orientation: form.orientation,
            phase: form.phase,
            now: Target::new(&form.cells.cells),
            later: Target::new(&form.replacement(&phases[lasts as usize..], true).cells),
        };
        let place = is_in_place.then(|| Area::around(phases[0].cells.iter().copied()).start);
        Ok(Self { forms: forms.iter().map(targets).collect(), lasts, place })
    }

    /// Appends the product's sightings in one generation.
    #[inline(always)]
    pub fn spot(&self, frame: &Frame, generation: u32, sightings: &mut Vec<Sighting>) {
        let mut try_at = |form: usize, corner: Point| {
            if self.forms[form].now.is_at(corner, frame) {
                sightings.push(Sighting { generation, form, corner });
            }
        };
        if let Some(corner) = self.place {
            return try_at(0, corner);
        }
        let far_cells = if frame.is_at_home() { Vec::new() } else { frame.cells() };
        let rows = HomeRows::of(frame);
        for (number, form) in self.forms.iter().enumerate() {
            let first = form.now.first_cell().expect("the product is not empty");
            match frame.is_at_home() {
                true => rows.for_each_likely_place(&form.now, |cell| try_at(number, minus(cell, first))),
                false => far_cells.iter().for_each(|&cell| try_at(number, minus(cell, first))),
            }
        }
    }
}

/// The rows of a home block in their order, with empty ones above and below.
struct HomeRows([u64; 64 + 2 * Self::REACH]);

impl HomeRows {
    /// The furthest from a target's first cell that the quick test looks.
    const REACH: usize = 8;
    /// After this many probes, about one place in a hundred generations is left.
    const QUICK_PROBES: usize = 12;

    #[inline(always)]
    fn of(frame: &Frame) -> Self {
        Self(std::array::from_fn(|row| bits_of(&frame.home, [0, row as i64 - Self::REACH as i64])))
    }

    /// Calls `each` with every cell that passes some of a target's probes, as the target's first cell.
    #[inline(always)]
    fn for_each_likely_place(&self, target: &Target, mut each: impl FnMut(Point)) {
        let (first, mut likely) = (target.probes[0].0, [u64::MAX; 64]);
        for &(cell, is_alive) in target.probes.iter().take(Self::QUICK_PROBES) {
            let ([dx, dy], flip) = (minus(cell, first), if is_alive { 0 } else { u64::MAX });
            if dx.abs().max(dy.abs()) <= Self::REACH as i64 {
                let rows = &self.0[(Self::REACH as i64 + dy) as usize..][..64];
                for (likely, row) in likely.iter_mut().zip(rows) {
                    *likely &= (row >> dx.max(0) << (-dx).max(0)) ^ flip;
                }
            }
        }
        if likely.iter().fold(0, |any, row| any | row) != 0 {
            (0..).zip(likely).for_each(|(y, row)| set_bits(row).for_each(|x| each([x, y])));
        }
    }
}
