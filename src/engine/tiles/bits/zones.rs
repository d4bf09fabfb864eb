//! Works out which windows have to be stepped again (*woken*) after a tile changes, and how much of each.
//!
//! Four windows read each tile: its own position's, and those of three neighbours. The neighbours
//! read only a strip of 16 cells, so most changes wake only some of them.
//!
//! ~~~text
//!    an aligned tile              a shifted tile
//! +------+---------+          +---------+------+
//! |corner|  rows   |          |         | col- |      Every zone is read by the tile's own window.
//! +------+---------+          |  body   | umns |      The neighbour along x also reads the columns,
//! | col- |         |          +---------+------+      the one along y the rows, and all three
//! | umns |  body   |          |  rows   |corner|      read the corner.
//! +------+---------+          +---------+------+
//! ~~~
//!
//! More than half of the woken windows have changed only within 16 cells of one side. In eight generations such a
//! change reaches at most a third of the output tile, and that third can be computed from half of the window.

use super::layout::{NEIGHBOURS, Phase};
use crate::kernel::Side;
use crate::kernel::bits::TileDifference;

/// The zones of a tile that have changed, a bit for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Zones(u8);

const CORNER: u8 = 1;
const ROWS: u8 = 2;
const COLUMNS: u8 = 4;
const BODY: u8 = 8;
/// A flag beside the zones: every window that the change wakes is stepped whole.
const UNBOUNDED: u8 = 16;

/// The extent of the changes in a window. It has a bit for each side, which is set if some change lies more than 16
/// cells from that side. The *near* sides are the two that the position's own tile touches.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reach(u8);

const NEAR_ROWS: u8 = 1;
const NEAR_COLUMNS: u8 = 2;
const FAR_ROWS: u8 = 4;
const FAR_COLUMNS: u8 = 8;
const ALL_SIDES: u8 = 15;

impl Zones {
    pub const NONE: Self = Self(0);
    /// A change that wakes only the tile's own window.
    pub const BODY: Self = Self(BODY);

    /// Returns the zones in which a tile of `phase` has changed.
    #[inline(always)]
    pub fn of(TileDifference(bands): TileDifference, phase: Phase) -> Self {
        let [north, middle, south] = [bands[0] | bands[1], bands[2] | bands[3], bands[4] | bands[5]];
        let (in_strip_rows, in_other_rows, strip_columns) = match phase {
            Phase::Aligned => (north, middle | south, 0xffff),
            Phase::Shifted => (south, middle | north, 0xffff << 32),
        };
        let zone = |zone: u8, changes: u64| zone * u8::from(changes != 0);
        let strip_rows = zone(CORNER, in_strip_rows & strip_columns) | zone(ROWS, in_strip_rows & !strip_columns);
        Self(strip_rows | zone(COLUMNS, in_other_rows & strip_columns) | zone(BODY, in_other_rows & !strip_columns))
    }

    /// Adds the flag that has the woken windows stepped whole. It is needed when the tiles that they overwrite may be
    /// stale anywhere.
    pub fn unbounded(self) -> Self {
        Self(self.0 | UNBOUNDED)
    }

    /// Returns the reach of these changes in the windows of the [`NEIGHBOURS`], and then in the tile's own window.
    #[inline(always)]
    pub fn reaches(self) -> [Reach; NEIGHBOURS + 1] {
        const TABLE: [[Reach; NEIGHBOURS + 1]; 2 * UNBOUNDED as usize] = {
            let (mut table, mut zones) = ([[Reach::NONE; NEIGHBOURS + 1]; 2 * UNBOUNDED as usize], 0);
            while zones < 2 * UNBOUNDED {
                table[zones as usize] = [
                    Reach::of(zones & (UNBOUNDED | CORNER | COLUMNS), NEAR_COLUMNS | FAR_ROWS),
                    Reach::of(zones & (UNBOUNDED | CORNER | ROWS), NEAR_ROWS | FAR_COLUMNS),
                    Reach::of(zones & (UNBOUNDED | CORNER), NEAR_ROWS | NEAR_COLUMNS),
                    Reach::of(zones, FAR_ROWS | FAR_COLUMNS),
                ];
                zones += 1;
            }
            table
        };
        TABLE[usize::from(self.0) % TABLE.len()]
    }
}

impl Reach {
    /// The window has not changed.
    pub const NONE: Self = Self(0);

    /// Returns the reach in one window of the changed `zones` that it reads from a tile. `away` has the sides of the
    /// window from which all of its part of that tile is more than 16 cells away.
    const fn of(zones: u8, away: u8) -> Self {
        if zones & !UNBOUNDED == 0 {
            return Self::NONE;
        }
        let from_near_rows = if zones & (COLUMNS | BODY) != 0 { NEAR_ROWS } else { 0 };
        let from_near_columns = if zones & (ROWS | BODY) != 0 { NEAR_COLUMNS } else { 0 };
        Self(if zones & UNBOUNDED != 0 { ALL_SIDES } else { away | from_near_rows | from_near_columns })
    }

    /// Returns the union of two reaches.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns a side of the window that all changes are within 16 cells of, if any. The window reads `phase`.
    #[inline(always)]
    pub fn side(self, phase: Phase) -> Option<Side> {
        let sides = match phase {
            Phase::Aligned => &[Side::North, Side::West, Side::South, Side::East],
            Phase::Shifted => &[Side::South, Side::East, Side::North, Side::West],
        };
        // The first side whose bit is clear.
        sides.get(self.0.trailing_ones() as usize).copied()
    }
}
