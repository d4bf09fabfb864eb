//! The work queue of the tiles that the next visit steps.

use super::atlas::{Atlas, MISSING, Site, TileId};
use super::layout::{NEIGHBOURS, Phase};
use super::zones::{Reach, Zones};
use crate::error::Stop;

/// If fewer than one site in this many is queued, sorting the queue is quicker than scanning all sites.
const SPARSE_QUEUE: usize = 16;

/// A tile that was written, and the zones in which it changed.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub id: TileId,
    pub zones: Zones,
}

/// The positions that the next visit steps, each listed once. A position is queued exactly if its site's `reach` is not
/// `NONE`.
#[derive(Default)]
pub(super) struct Queue {
    pub ids: Vec<TileId>,
}

impl Queue {
    /// Queues the positions whose windows read a change to a tile of `phase`, and creates any that are missing.
    #[inline(always)]
    pub fn wake(&mut self, atlas: &mut Atlas, change: Change, phase: Phase) -> Result<(), Stop> {
        let Site { position, neighbours, .. } = atlas.sites[change.id as usize];
        // The windows that read this tile lie opposite to the tiles that its own window reads, and so where its
        // neighbours of the other phase are.
        let [along_x, along_y, diagonal] = neighbours[phase.other()];
        let mut ids = [along_x, along_y, diagonal, change.id];

        let reaches = change.zones.reaches();
        let is_to_add = |neighbour: usize| (ids[neighbour] == MISSING) & (reaches[neighbour] != Reach::NONE);
        let to_add: [bool; NEIGHBOURS] = std::array::from_fn(is_to_add);
        if to_add[0] | to_add[1] | to_add[2] {
            for neighbour in (0..NEIGHBOURS).filter(|&neighbour| to_add[neighbour]) {
                ids[neighbour] = atlas.add(phase.other().neighbour(position, neighbour))?;
            }
        }

        // Each id is written, and kept only if the end then moves past it. A branch here would be
        // guessed wrong half the time.
        let mut end = self.ids.len();
        self.ids.extend(ids);
        for (id, reach) in ids.into_iter().zip(reaches) {
            let site = &mut atlas.sites[id as usize];
            self.ids[end] = id;
            end += usize::from((reach != Reach::NONE) & !site.is_queued());
            site.reach = site.reach.with(reach);
        }
        self.ids.truncate(end);
        Ok(())
    }

    /// Puts the ids in rising order, which is the order of memory.
    pub fn sort(&mut self, sites: &[Site]) {
        if self.ids.len() * SPARSE_QUEUE < sites.len() {
            return self.ids.sort_unstable();
        }
        // This loop is branchless, like that in `wake`, so it writes one id beyond the last that is kept.
        self.ids.push(MISSING);
        let mut end = 0;
        for (id, site) in (0..).zip(sites) {
            self.ids[end] = id;
            end += usize::from(site.is_queued());
        }
        self.ids.truncate(end);
    }
}
