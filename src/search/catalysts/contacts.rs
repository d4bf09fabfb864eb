//! Finds the sites at which a generation of a reaction would be the first to touch a catalyst.
//!
//! A reaction *touches* a catalyst if, in the catalyst's halo, it makes a cell by itself or changes what the catalyst would
//! make. That is decided cell by cell, so each of the 512 squares has a *patch*: the sites that it touches.
//!
//! ~~~text
//!            x = 0      x = 1      x = 2
//! y = 0     [forms...] [forms...] [forms...]      The grid has a bit for each site, which is set once the site has been
//! y = 1     [forms...] [forms...] [forms...]      touched or ruled out. A patch is a list of masks for its words.
//! ~~~

use super::stock::{Site, Stock};
use crate::error::Result;
use crate::geometry::{Area, Point, minus, plus};
use crate::kernel::bits::{Block, set_bits};
use crate::memory::Claim;
use crate::rule::TruthTable;
use crate::search::frame::{FULL_BLOCK, Frame, Square, dilated};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// The index of a site's bit in the grid.
pub(super) type Slot = usize;
/// Masks for words of the grid, each with the offset of its first byte from that of a cell.
type Patch = Box<[(isize, u64)]>;

const SQUARES: usize = 512;
/// The bit of a square that is its own cell.
const CENTRE: Square = 1 << 4;

/// The layout of the grid and the patches, which all threads share.
pub(super) struct Patches {
    /// The cells whose squares can touch a site that the search wants.
    watched: Area,
    /// The corner of the sites in the grid's first byte.
    origin: Point,
    /// The base-2 logarithms of the bytes of one place, and of one row of places.
    place_shift: u32,
    row_shift: u32,
    pub grid_bytes: usize,
    table: TruthTable,
    /// The patch of each square, for each generation of the stock's period.
    of_square: Vec<OnceLock<Patch>>,
    /// For each form, the sites that it touches by itself.
    of_form: Vec<OnceLock<Patch>>,
}

impl Patches {
    pub fn new(stock: &Stock, table: TruthTable, watched: Area, claim: &mut Claim) -> Result<Self> {
        // A site reaches a side's length beyond a watched cell, and the sites that it touches reach as far again. The last
        // word of a patch may run 8 places further.
        let covered = watched.grown(2 * stock.longest_side + 8);
        let place_shift = stock.forms.len().div_ceil(8).next_power_of_two().ilog2();
        let row_shift = place_shift + (covered.size()[0] as usize).next_power_of_two().ilog2();
        let grid_bytes = (covered.size()[1] as usize) << row_shift;
        // A form is in about one word of a patch for each cell of its halo.
        let patch_bytes = size_of::<(isize, u64)>() * stock.forms.iter().map(|form| form.halo.len()).sum::<usize>() / 8;
        claim.raise_to(
            (SQUARES * stock.period + 4 * stock.forms.len()) * (patch_bytes + size_of::<OnceLock<Patch>>()),
        )?;
        let unmade = |count: usize| std::iter::repeat_with(OnceLock::new).take(count).collect();
        let (of_square, of_form) = (unmade(SQUARES * stock.period), unmade(stock.forms.len()));
        Ok(Self { watched, origin: covered.start, place_shift, row_shift, grid_bytes, table, of_square, of_form })
    }

    /// Returns the distance in bytes between two places that are `offset` apart.
    #[inline(always)]
    fn distance(&self, [dx, dy]: Point) -> isize {
        ((dx << self.place_shift) + (dy << self.row_shift)) as isize
    }

    #[inline(always)]
    fn byte_of(&self, place: Point) -> usize {
        self.distance(minus(place, self.origin)) as usize
    }

    #[inline(always)]
    pub fn site(&self, slot: Slot) -> Site {
        let (byte, column_mask) = (slot / 8, (1 << self.row_shift) - 1);
        let place = [(byte & column_mask) >> self.place_shift, byte >> self.row_shift].map(|at| at as i64);
        Site { corner: plus(place, self.origin), form: slot & ((8 << self.place_shift) - 1) }
    }

    /// Packs some bits of the grid, which are counted from the first of a cell's, into a patch.
    fn patch(bits: BTreeSet<isize>) -> Patch {
        let mut words: Vec<(isize, u64)> = Vec::new();
        for bit in bits {
            match words.last_mut().filter(|(byte, _)| bit < 8 * byte + 64) {
                Some((byte, mask)) => *mask |= 1 << (bit - 8 * *byte),
                None => words.push((bit.div_euclid(8), 1 << bit.rem_euclid(8))),
            }
        }
        words.into()
    }

    /// Returns the sites, relative to a cell, that have it in their halos and whose own square there passes `is_touched`.
    fn sites_around(
        stock: &Stock,
        generation: u32,
        is_touched: impl Fn(Square) -> bool + Copy,
    ) -> impl Iterator<Item = Site> {
        stock.forms.iter().enumerate().flat_map(move |(number, form)| {
            let own = Frame::of(form.phases[form.phase_at(generation)].iter().copied());
            let square =
                move |cell: Point| (0..3).map(|dy| (own.bits(plus(cell, [-1, dy - 1])) & 7) << (3 * dy)).sum::<u64>();
            let touched = form.halo.iter().filter(move |&&cell| is_touched(square(cell) as Square));
            touched.map(move |&cell| Site { corner: minus([0, 0], cell), form: number })
        })
    }

    #[inline(always)]
    fn of_square(&self, stock: &Stock, phase: usize, square: Square) -> &Patch {
        self.of_square[phase * SQUARES + square].get_or_init(|| {
            let lives = |square| self.table.get(square);
            // A live cell in a halo has touched the catalyst at generation 0 at the latest.
            let is_inside = lives(square) || square & CENTRE != 0;
            let sites = Self::sites_around(stock, phase as u32, |own| is_inside || lives(own | square) != lives(own));
            Self::patch(sites.map(|site| 8 * self.distance(site.corner) + site.form as isize).collect())
        })
    }

    fn of_form(&self, stock: &Stock, form: usize) -> &Patch {
        self.of_form[form].get_or_init(|| {
            let mut bits = BTreeSet::new();
            for phase in 0..stock.period {
                let alone = Frame::of(stock.cells(Site { corner: [0, 0], form }, phase as u32));
                alone.for_each_square(&FULL_BLOCK, |cell, square| {
                    for &(byte, mask) in self.of_square(stock, phase, square) {
                        bits.extend(set_bits(mask).map(|bit| 8 * (self.distance(cell) + byte) + bit as isize));
                    }
                });
            }
            Self::patch(bits)
        })
    }

    /// Returns whether two catalysts are so near that they would touch each other.
    pub fn clash(&self, stock: &Stock, ours: Site, theirs: Site) -> bool {
        let are_near = !stock.bounds(ours).intersection(stock.bounds(theirs)).is_empty();
        let has_theirs = |&(byte, mask): &(isize, u64)| {
            let bit = 8 * (self.distance(minus(theirs.corner, ours.corner)) - byte) + theirs.form as isize;
            (0..64).contains(&bit) && mask >> bit & 1 != 0
        };
        are_near && self.of_form(stock, ours.form).iter().any(has_theirs)
    }
}

/// Adds a frame's live cells and their neighbours to those of the home block that have been `reached`. Returns the cells that
/// can still be in the halo of an untouched catalyst: none of its own cells has been reached.
#[inline(always)]
pub(super) fn frontier(reached: &mut Block, frame: &Frame) -> Block {
    let mut untouched = dilated(&frame.home);
    for (untouched, reached) in untouched.as_flattened_mut().iter_mut().zip(reached.as_flattened_mut()) {
        *reached |= *untouched;
        *untouched = !*reached;
    }
    dilated(&untouched)
}

/// The bits that have been set in one word of a grid, by the index of its first byte.
pub(super) type Marks = (usize, u64);

/// Returns the slots of the sites that some marks stand for.
#[inline(always)]
pub(super) fn slots((byte, bits): Marks) -> impl Iterator<Item = Slot> {
    set_bits(bits).map(move |bit| 8 * byte + bit as usize)
}

/// One thread's record of the sites that are not to be listed, since they have been touched before or are ruled out.
pub(super) struct Grid(Vec<u8>);

impl Grid {
    pub fn new(patches: &Patches) -> Self {
        Self(vec![0; patches.grid_bytes])
    }

    #[inline(always)]
    fn word(&mut self, byte: usize) -> &mut [u8; 8] {
        self.0[byte..].first_chunk_mut().expect("the grid has a margin")
    }

    /// Sets the bits of a patch at a byte, and calls `on_new` with those that were clear.
    #[inline(always)]
    fn apply(&mut self, patch: &Patch, byte: usize, mut on_new: impl FnMut(Marks)) {
        for &(offset, mask) in patch {
            let byte = byte.wrapping_add_signed(offset);
            let word = self.word(byte);
            let old = u64::from_le_bytes(*word);
            if mask & !old != 0 {
                *word = (old | mask).to_le_bytes();
                on_new((byte, mask & !old));
            }
        }
    }

    /// Sets a site's bit if it is clear, and otherwise clears it.
    #[inline(always)]
    pub fn toggle(&mut self, slot: Slot) {
        self.0[slot / 8] ^= 1 << (slot % 8);
    }

    #[inline(always)]
    pub fn clear(&mut self, (byte, bits): Marks) {
        let word = self.word(byte);
        *word = (u64::from_le_bytes(*word) & !bits).to_le_bytes();
    }

    /// Marks the sites that a placed catalyst touches, and appends the new marks to `marks`.
    #[inline(always)]
    pub fn rule_out_around(&mut self, site: Site, stock: &Stock, patches: &Patches, marks: &mut Vec<Marks>) {
        // The image of a site may lie where no other can.
        if !stock.bounds(site).intersection(patches.watched).is_empty() {
            self.apply(patches.of_form(stock, site.form), patches.byte_of(site.corner), |new| marks.push(new));
        }
    }

    /// Marks the sites that the square around a cell touches, and calls `on_new` with the new marks. `phase` is the generation's
    /// place in the stock's period.
    #[inline(always)]
    pub fn touch(
        &mut self,
        (cell, square): (Point, Square),
        phase: usize,
        (stock, patches): (&Stock, &Patches),
        on_new: impl FnMut(Marks),
    ) {
        if patches.watched.contains(cell) {
            self.apply(patches.of_square(stock, phase, square), patches.byte_of(cell), on_new);
        }
    }

    /// Marks for good the sites that have a live cell of generation 0 in their halos.
    pub fn rule_out_beside(&mut self, cells: &[Point], stock: &Stock, patches: &Patches) {
        for &cell in cells.iter().filter(|&&cell| patches.watched.contains(cell)) {
            self.apply(patches.of_square(stock, 0, CENTRE), patches.byte_of(cell), drop);
        }
    }
}
