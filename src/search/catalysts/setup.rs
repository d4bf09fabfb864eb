//! What the threads of a search for catalysts share.

use super::contacts::Patches;
use super::product::Product;
use super::stock::{Site, Stock};
use super::watch::Watch;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{Area, Motion, Point, plus};
use crate::kernel::Kernel;
use crate::kernel::bits::Block;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::search::frame::{Frame, centring};
use crate::search::request::catalyst_goal::{CatalystGoal, Wish};
use crate::search::request::plan::Search;
use crate::search::wording::small_rle;

/// What all threads share. All coordinates are those of the frames.
pub(super) struct Setup {
    pub goal: CatalystGoal,
    /// The offset from the user's coordinates.
    pub offset: Point,
    pub input: Vec<Point>,
    area: Option<Area>,
    pub stock: Stock,
    pub patches: Patches,
    /// What is to be made, and its RLE.
    pub product: Option<(Product, String)>,
    pub kernel: Kernel,
    pub limits: Limits,
}

/// Returns the cells of the input with their images, and the symmetry. An input that has the symmetry keeps its centre.
pub(super) fn symmetric_input(search: &Search, goal: &CatalystGoal) -> (Vec<Point>, Vec<Motion>) {
    let cells: Vec<Point> = goal.input.known().map(|known| known.0).collect();
    let about_origin = search.symmetry.unwrap_or_default().motions();
    let images = |motions: &[Motion]| {
        let mut all: Vec<Point> =
            motions.iter().flat_map(|motion| cells.iter().map(|&cell| motion.apply(cell))).collect();
        all.sort_unstable();
        all.dedup();
        all
    };
    let Area { start, end } = goal.input.area();
    let shift = Motion::translation([0, 1].map(|axis| (start[axis] + end[axis]).div_euclid(2)));
    let about_centre: Vec<Motion> = about_origin.iter().map(|&it| shift.after(it).after(shift.inverse())).collect();
    let symmetry = if images(&about_centre).len() == cells.len() { about_centre } else { about_origin };
    (images(&symmetry), symmetry)
}

impl Setup {
    pub fn new(
        search: &Search,
        goal: &CatalystGoal,
        claim: &mut Claim,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        let (rule, (input, symmetry)) = (&search.rule, symmetric_input(search, goal));
        let bounds = Area::around(input.iter().copied());
        CatalystGoal::check_extent(bounds)?;
        let (offset, reach) = (centring(bounds), bounds.grown(i64::from(goal.generations) + 1));
        let shift = Motion::translation(offset);
        let symmetry = symmetry.into_iter().map(|motion| shift.after(motion).after(shift.inverse())).collect();
        let stock = Stock::new(goal, rule, symmetry, settings, limits)?;
        // A catalyst that the reaction reaches has to be kept clear of others, which lie further out.
        let room = stock.longest_side;
        let area = goal.area().map(|area| area.intersection(reach.grown(room)));
        let area = area.map(|area| if area.is_empty() { Area::EMPTY } else { area.moved(offset) });
        let watched = area.map_or(reach.grown(room).moved(offset), |area| area.grown(1));
        let patches = Patches::new(&stock, rule.tables()[0], watched, claim)?;
        let moment_bytes = size_of::<Frame>() + size_of::<Block>() + goal.most as usize * size_of::<Watch>();
        let thread_bytes = patches.grid_bytes + 2 * ((goal.most + 1) * goal.generations) as usize * moment_bytes;
        claim.raise_to(claim.bytes() as usize + settings.threads() * thread_bytes)?;
        let input: Vec<Point> = input.into_iter().map(|cell| plus(cell, offset)).collect();
        let product = |wish: &Wish| -> Result<_> {
            let cells = wish.cells(&input).into_iter().map(Into::into);
            let pattern = Pattern::from_cells(cells)?.with_rule(rule.clone());
            Ok((Product::new(wish, &pattern, settings, limits)?, small_rle(&pattern)))
        };
        let product = goal.makes.as_ref().map(product).transpose()?;
        let kernel = Kernel::new(rule, settings.simd)?;
        Ok(Self { goal: goal.clone(), offset, input, area, stock, patches, product, kernel, limits: limits.clone() })
    }

    #[inline(always)]
    pub fn is_inside(&self, site: Site) -> bool {
        let Some(area) = self.area else { return true };
        let cells = self.stock.bounds(site).grown(-1);
        area.intersection(cells) == cells
    }

    /// Returns whether a site lies in the area, keeps clear of its own images, and is the first of those in the area.
    #[inline(always)]
    pub fn allows(&self, site: Site) -> bool {
        let is_in_the_way =
            |image: Site| image < site && self.is_inside(image) || self.patches.clash(&self.stock, site, image);
        self.is_inside(site)
            && !(self.stock.is_symmetric()
                && self.stock.images(site).any(|image| image != site && is_in_the_way(image)))
    }

    /// Returns whether the halo of a site, or of one of its images, may reach into an area.
    #[inline(always)]
    pub fn reaches(&self, site: Site, area: Area) -> bool {
        !self.stock.bounds(site).intersection(area).is_empty()
            || self.stock.is_symmetric()
                && self.stock.images(site).any(|image| !self.stock.bounds(image).intersection(area).is_empty())
    }

    /// Adds a site and its images to a frame.
    #[inline(always)]
    pub fn place(&self, site: Site, frame: &mut Frame, generation: u32) {
        for cell in self.stock.cells(site, generation) {
            frame.add(cell);
        }
        if self.stock.is_symmetric() {
            self.stock
                .images(site)
                .flat_map(|image| self.stock.cells(image, generation))
                .for_each(|cell| frame.add(cell));
        }
    }
}
