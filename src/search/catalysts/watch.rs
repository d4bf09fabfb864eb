//! Follows the placed catalysts through their damage and recovery.

use super::stock::{Site, Stock};
use crate::geometry::Area;
use crate::search::frame::Frame;
use crate::search::request::catalyst_goal::{CatalystGoal, REST};

/// One placed catalyst.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub site: Site,
    /// The last generation in which it was damaged, or else the last before it was hit.
    last_damaged: u32,
    /// The last generation in which it was intact.
    last_intact: u32,
    /// The last generation in which it was back, or 0.
    last_back: u32,
    is_transparent: bool,
}

/// The loss of a catalyst, which ends a run.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub site: Site,
    pub generation: u32,
    /// The cells of which one has to be different at some time until then, or the same happens again.
    pub cells: Area,
    /// The box around both `cells` and the lost catalyst's halo.
    pub with_halo: Area,
    /// The last generation in which the lost catalyst was back, or 0.
    pub last_back: u32,
}

impl Failure {
    /// Returns the area that a helper has to reach into if it is touched in `generation`. From outside it, no change arrives before
    /// the loss, even at the speed of light. Returns `None` if any place will do, since all could be back before the fatal damage.
    #[inline(always)]
    pub fn cone(self, generation: u32) -> Option<Area> {
        // A helper with time to be back need not prevent the loss. It is enough that it spares the halo some earlier damage.
        let cells = if generation + REST < self.generation { self.with_halo } else { self.cells };
        (generation + REST > self.last_back).then(|| cells.grown((self.generation - generation - 1).into()))
    }
}

impl Watch {
    /// Starts to watch a catalyst that the reaction touches in `generation`, so that it is hit in the next.
    #[inline(always)]
    pub fn new(site: Site, generation: u32) -> Self {
        Self { site, last_damaged: generation, last_intact: generation, last_back: 0, is_transparent: false }
    }

    /// Looks at the next generation. Returns whether the catalyst is damaged more or for longer than it may be.
    #[inline(always)]
    fn is_overcome(&mut self, frame: &Frame, generation: u32, stock: &Stock, recovery: u32) -> bool {
        let form = &stock.forms[self.site.form];
        let (mut differences, mut lost_cells, intact) = (0, 0, stock.rows(self.site, generation));
        frame.for_each_row(
            self.site.corner,
            form.size,
            #[inline(always)]
            |y, cells| {
                let ([halo, core], cells) = (form.masks[y], cells as u32);
                differences |= cells & halo ^ intact[y];
                lost_cells += (core & !cells).count_ones();
            },
        );
        if differences != 0 {
            self.last_damaged = generation;
            return lost_cells > form.may_lose || generation - self.last_intact > recovery;
        }
        self.last_intact = generation;
        if generation - self.last_damaged >= REST {
            self.last_back = generation;
        }
        false
    }

    /// Returns the box of the dead cells of the core if they are too many, and otherwise that of the halo.
    #[inline(always)]
    fn fatal_cells(&self, frame: &Frame, stock: &Stock) -> Area {
        let (form, mut count, mut shadows) = (&stock.forms[self.site.form], 0, [0; 2]);
        frame.for_each_row(
            self.site.corner,
            form.size,
            #[inline(always)]
            |y, cells| {
                let dead = u64::from(form.masks[y][1]) & !cells;
                count += dead.count_ones();
                shadows = [shadows[0] | dead, shadows[1] | u64::from(dead != 0) << y];
            },
        );
        if count > form.may_lose {
            Area::around_shadows(shadows).moved(self.site.corner)
        } else {
            stock.bounds(self.site)
        }
    }
}

/// Shows the next generation to all `watches`. Returns whether all catalysts are back, unless one is lost.
#[inline(always)]
pub(super) fn observe(
    watches: &mut [Watch],
    (frame, generation): (&Frame, u32),
    stock: &Stock,
    goal: &CatalystGoal,
) -> Result<bool, Failure> {
    let mut are_back = true;
    for number in (0..watches.len()).rev() {
        let watch = &mut watches[number];
        let is_overcome = watch.is_overcome(frame, generation, stock, goal.recovery) && !watch.is_transparent;
        are_back &= watch.last_back == generation;
        if is_overcome {
            let Watch { site, last_back, .. } = *watch;
            let (mut cells, may_be) = (watch.fatal_cells(frame, stock), stock.forms[site.form].may_be_transparent);
            let transparent = watches.iter().filter(|other| other.is_transparent && may_be);
            if !may_be || transparent.clone().count() == goal.transparent as usize {
                // Saving one that has become transparent would let this one become so.
                cells = transparent.fold(cells, |all, other| all.union(stock.bounds(other.site)));
                return Err(Failure { site, generation, cells, with_halo: cells.union(stock.bounds(site)), last_back });
            }
            watches[number].is_transparent = true;
        }
    }
    Ok(are_back)
}
