//! Which tiles a change wakes.
//!
//! Four windows read each tile: its own position's, and those of three neighbours. The neighbours
//! read only a strip of 16 cells, so most changes wake only some of them.
//!
//! ~~~text
//!    an aligned tile              a shifted tile
//! +----+-----------+          +-----------+----+
//! | NW |  north    |          |           |east|      Every part is read by the tile's own
//! +----+-----------+          |           |    |      window. A strip is also read by the
//! |west|           |          +-----------+----+      neighbour that is named in it, and a
//! |    |           |          |   south   | SE |      corner by all three.
//! +----+-----------+          +-----------+----+
//! ~~~

use super::atlas::{Atlas, MISSING, Site, TileId};
use super::layout::{NEIGHBOURS, Phase};
use crate::error::Stop;
use crate::kernel::bits::TileDifference;

/// The columns of an aligned tile's west strip, and of a shifted tile's east strip.
const WEST_COLUMNS: u64 = 0xffff;
const EAST_COLUMNS: u64 = 0xffff << 32;
/// The two bands of eight rows that make the north strip, and the south strip.
const NORTH_BANDS: [usize; 2] = [0, 1];
const SOUTH_BANDS: [usize; 2] = [4, 5];

/// Below one queued site in this many, sorting the queue is quicker than reading all sites.
const SPARSE_QUEUE: usize = 16;

/// The windows that read a changed part of a tile.
///
/// ~~~text
/// bit 0: the neighbour along x    bit 2: the diagonal neighbour
/// bit 1: the neighbour along y    bit 3: its own
/// ~~~
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Readers(u8);

impl Readers {
    pub const NONE: Self = Self(0);
    pub const OWN: Self = Self(1 << NEIGHBOURS);

    /// For changes to a tile of `phase`.
    #[inline(always)]
    pub fn of(changes: TileDifference, phase: Phase) -> Self {
        let (strip_columns, strip_bands) = match phase {
            Phase::Aligned => (WEST_COLUMNS, NORTH_BANDS),
            Phase::Shifted => (EAST_COLUMNS, SOUTH_BANDS),
        };
        let in_any_row = changes.columns();
        let in_strip_rows = changes.0[strip_bands[0]] | changes.0[strip_bands[1]];
        let along_x = in_any_row & strip_columns != 0;
        let along_y = in_strip_rows != 0;
        let diagonal = in_strip_rows & strip_columns != 0;
        let own = in_any_row != 0;
        Self(u8::from(along_x) | u8::from(along_y) << 1 | u8::from(diagonal) << 2 | u8::from(own) << NEIGHBOURS)
    }

    #[inline(always)]
    fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 != 0
    }
}

/// A tile that was written, and who has to know.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub id: TileId,
    pub readers: Readers,
}

/// The positions that the coming visit steps, each once. Their sites have `is_queued` set.
#[derive(Default)]
pub(super) struct Queue {
    pub ids: Vec<TileId>,
}

impl Queue {
    /// Queues the readers of a change to a tile of `phase`, and adds those that are missing.
    #[inline(always)]
    pub fn wake(&mut self, atlas: &mut Atlas, change: Change, phase: Phase) -> Result<(), Stop> {
        let Site { position, neighbours, .. } = atlas.sites[change.id as usize];
        // The windows that read this tile lie opposite to the tiles that its own window reads, and so where its
        // neighbours of the other phase are.
        let [along_x, along_y, diagonal] = neighbours[phase.other()];
        let mut ids = [along_x, along_y, diagonal, change.id];

        let absent =
            u8::from(along_x == MISSING) | u8::from(along_y == MISSING) << 1 | u8::from(diagonal == MISSING) << 2;
        let to_add = Readers(change.readers.0 & absent);
        if to_add != Readers::NONE {
            for neighbour in (0..NEIGHBOURS).filter(|&neighbour| to_add.has(neighbour)) {
                ids[neighbour] = atlas.add(phase.other().neighbour(position, neighbour))?;
            }
        }

        // Each id is written, and kept only if the end then moves past it. A branch here would be
        // guessed wrong half the time.
        let mut end = self.ids.len();
        self.ids.extend(ids);
        for (bit, id) in ids.into_iter().enumerate() {
            let is_reader = change.readers.has(bit);
            let is_queued = &mut atlas.sites[id as usize].is_queued;
            self.ids[end] = id;
            end += usize::from(is_reader & !*is_queued);
            *is_queued |= is_reader;
        }
        self.ids.truncate(end);
        Ok(())
    }

    /// Puts the ids in rising order, which is the order of memory.
    pub fn sort(&mut self, sites: &[Site]) {
        if self.ids.len() * SPARSE_QUEUE < sites.len() {
            return self.ids.sort_unstable();
        }
        // Without a branch, as in `wake`. That writes one id beyond the last that is kept.
        self.ids.push(MISSING);
        let mut end = 0;
        for (id, site) in (0..).zip(sites) {
            self.ids[end] = id;
            end += usize::from(site.is_queued);
        }
        self.ids.truncate(end);
    }
}
