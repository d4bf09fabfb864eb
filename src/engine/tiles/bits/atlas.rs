//! The *atlas*: the arena of tiles, with a hash map from positions to ids and links between neighbours.
//!
//! ~~~text
//! id                    0         1         2     ...
//! sites              (unused)  position and neighbours' ids
//! cells[Aligned]      empty    48x48 cells
//! cells[Shifted]      empty    48x48 cells
//! ~~~
//!
//! Id 0 stands for every missing position. Its cells are empty, so a window is gathered the same
//! way whether or not its neighbours exist.

use super::layout::{ByPhase, NEIGHBOURS, Phase};
use super::zones::Reach;
use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::Point;
use crate::kernel::Window;
use crate::kernel::bits::Tile;
use crate::memory::Claim;
use crate::platform::pages::Pages;

/// The index of a position's site, and of its tile in each phase.
pub(super) type TileId = u32;
pub(super) const MISSING: TileId = 0;

/// The initial number of tiles: enough for a soup's whole life, so that most small runs never resize.
const FIRST_CAPACITY: usize = 64;
/// The memory of a position apart from its cells: its site, its entry in the map at the lowest load, and the lists.
const BOOKKEEPING_BYTES: usize = 176;
const POSITION_BYTES: usize = 2 * size_of::<Tile>() + BOOKKEEPING_BYTES;
/// The memory reserved per position for exporting the pattern as a tree: its leaves, and the working memory to build
/// them.
const EXPORT_BYTES: usize = 640;

/// The metadata of one position: everything but its cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    pub position: Point,
    /// The ids of the neighbours in this position's window, for each phase that the window can read.
    pub neighbours: ByPhase<[TileId; NEIGHBOURS]>,
    /// False while the id is free.
    pub is_in_use: bool,
    /// The part of this position's window that has changed, for the next visit. `NONE` if the position is not queued.
    pub reach: Reach,
}

impl Site {
    /// Returns whether the next visit steps this position.
    #[inline(always)]
    pub fn is_queued(&self) -> bool {
        self.reach != Reach::NONE
    }

    /// Returns the four tiles of this position's window. `cells` holds the tiles of `phase`, and `id` is the position's
    /// id.
    #[inline(always)]
    pub fn window<'a>(&self, id: TileId, phase: Phase, cells: &'a [Tile]) -> Window<'a> {
        let [along_x, along_y, diagonal] = self.neighbours[phase];
        let in_reading_order = match phase {
            Phase::Aligned => [id, along_x, along_y, diagonal],
            Phase::Shifted => [diagonal, along_y, along_x, id],
        };
        Window { tiles: in_reading_order.map(|id| &cells[id as usize]), in_north_west: phase == Phase::Aligned }
    }
}

/// The arena of all tiles and their sites, indexed by [`TileId`].
pub(super) struct Atlas {
    pub cells: ByPhase<Pages<Tile>>,
    pub sites: Vec<Site>,
    ids: Map<Point, TileId>,
    /// The ids of removed positions. Their cells are empty.
    free: Vec<TileId>,
    /// The memory claimed, which covers the greatest number of sites so far.
    pub claim: Claim,
}

impl Atlas {
    pub fn new(claim: Claim) -> Result<Self, Stop> {
        let pages = || Pages::new(FIRST_CAPACITY).ok_or(Stop::Memory);
        let cells = ByPhase([pages()?, pages()?]);
        Ok(Self { cells, sites: vec![Site::default()], ids: Map::default(), free: Vec::new(), claim })
    }

    /// The most sites that there is memory for.
    pub fn limit(&self) -> u64 {
        self.claim.most() / (POSITION_BYTES + EXPORT_BYTES) as u64
    }

    pub fn bytes(&self) -> u64 {
        (self.sites.len() * POSITION_BYTES) as u64
    }

    pub fn clear(&mut self) {
        for phase in Phase::BOTH {
            self.cells[phase][..self.sites.len()].fill(Tile::EMPTY);
        }
        self.sites.truncate(1);
        self.ids.clear();
        self.free.clear();
    }

    /// How many positions are in use.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Returns the ids that are in use.
    pub fn ids(&self) -> impl Iterator<Item = TileId> + '_ {
        (0..).zip(&self.sites).filter(|(_, site)| site.is_in_use).map(|(id, _)| id)
    }

    #[inline(always)]
    pub fn position(&self, id: TileId) -> Point {
        self.sites[id as usize].position
    }

    #[inline(always)]
    pub fn tile(&self, id: TileId, phase: Phase) -> &Tile {
        &self.cells[phase][id as usize]
    }

    #[inline(always)]
    pub fn tile_mut(&mut self, id: TileId, phase: Phase) -> &mut Tile {
        &mut self.cells[phase][id as usize]
    }

    /// Returns the id of a position, or [`MISSING`] if the position is not in use.
    pub fn find(&self, position: Point) -> TileId {
        self.ids.get(&position).copied().unwrap_or(MISSING)
    }

    pub fn find_or_add(&mut self, position: Point) -> Result<TileId, Stop> {
        match self.find(position) {
            MISSING => self.add(position),
            id => Ok(id),
        }
    }

    /// Adds a missing position, with empty tiles.
    pub fn add(&mut self, position: Point) -> Result<TileId, Stop> {
        let id = match self.free.pop() {
            Some(id) => id,
            None => self.append()?,
        };
        let neighbours_in =
            |phase: Phase| std::array::from_fn(|neighbour| self.find(phase.neighbour(position, neighbour)));
        let site =
            Site { position, neighbours: ByPhase(Phase::BOTH.map(neighbours_in)), is_in_use: true, reach: Reach::NONE };
        self.sites[id as usize] = site;
        self.ids.insert(position, id);
        self.set_back_links(&site, id);
        Ok(id)
    }

    /// Grows the arena by one site, and returns its id.
    fn append(&mut self) -> Result<TileId, Stop> {
        let count = self.sites.len();
        if count >= TileId::MAX as usize {
            return Err(Stop::Memory);
        }
        self.claim.raise_to((count + 1) * (POSITION_BYTES + EXPORT_BYTES))?;
        for phase in Phase::BOTH {
            if self.cells[phase].len() == count {
                self.cells[phase].resize(2 * count).ok_or(Stop::Memory)?;
            }
        }
        self.sites.push(Site::default());
        Ok(count as TileId)
    }

    /// Sets the links from a site's neighbours back to it to `id`. The two phases look in opposite directions, so the
    /// back link is in the same slot of the other phase. Writes to the site of id 0 do no harm.
    fn set_back_links(&mut self, site: &Site, id: TileId) {
        for phase in Phase::BOTH {
            for (neighbour, their_id) in site.neighbours[phase].into_iter().enumerate() {
                self.sites[their_id as usize].neighbours[phase.other()][neighbour] = id;
            }
        }
    }

    /// Removes the positions that are empty in both phases and not about to be stepped.
    pub fn remove_empty(&mut self) {
        for id in 1..self.sites.len() as TileId {
            let site = self.sites[id as usize];
            let is_empty = || Phase::BOTH.iter().all(|&phase| self.tile(id, phase).is_empty());
            if site.is_in_use && !site.is_queued() && is_empty() {
                self.sites[id as usize].is_in_use = false;
                self.ids.remove(&site.position);
                self.free.push(id);
                self.set_back_links(&site, MISSING);
            }
        }
    }
}
